"""Tables that are still as a pack gave them go back as that pack has them, with the files that they need."""

from typing import Any, NamedTuple

from lootwright.formats.comparing import same_table
from lootwright.formats.harvest import owner
from lootwright.formats.minecraft.layout import File
from lootwright.formats.minecraft.overlays import declared, newest_supported
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.packaging import OLDER_TABLES, Era, as_json, era_of, versions_from, versions_of
from lootwright.formats.minecraft.reader import PackHarvest, Reading
from lootwright.formats.options import reader_options
from lootwright.tables import Deck


class Copies(NamedTuple):
    tables: dict[str, str]  # the path of each
    files: dict[str, bytes]
    changed: dict[str, str]  # the paths of the pack's other tables
    era: Era
    versions: dict[str, Any] | None
    span: str = ""  # those in words


def copies_in(deck: Deck) -> Copies:
    source = next((each for each in reversed(deck.sources) if isinstance(each, PackHarvest)), None)
    reading = source and Reading(source.location, reader_options(source.options).base)
    files = {name: reading.pack.table_file(name) for name in deck.tables if ":" in name} if reading else {}
    if not reading or _is_ours(reading.pack) or not (found := {name: file for name, file in files.items() if file}):
        return Copies({}, {}, {}, Era.SINGULAR, None)
    pack, top = reading.pack, reading.pack.top
    edited = {owner(name) for name in deck.tables if not same_table(deck, reading.deck, name)}
    era = era_of(pack, next(iter(found.values())))
    versions, span = versions_of(pack, era), "the same versions as the pack that was read"
    if "overlays" in versions:  # only the files of its newest version were read
        newest = int(newest_supported(versions)[0])
        versions = versions_from(newest, newest) | {"overlays": versions["overlays"]}
        span = f"the newest version that the pack which was read supports (format {newest})"
    paths = {name: top.path_of(file) for name, file in found.items()}
    kept = {name: path for name, path in paths.items() if name not in edited}
    by_path: dict[str, list[File]] = {}
    for file in dict.fromkeys([*pack.consulted, *map(found.__getitem__, kept)] if kept else []):
        by_path.setdefault(top.path_of(file), []).append(file)
    contents = {path: _contents(pack, each) for path, each in by_path.items()}
    return Copies(kept, contents, {name: paths[name] for name in edited & paths.keys()}, era, versions, span)


def _is_ours(pack: Pack) -> bool:
    """Whether it was written for both schemas, as it then is again."""
    return list(declared(pack.top.bundle, pack.top.roots[0])) == [OLDER_TABLES]


def _contents(pack: Pack, files: list[File]) -> bytes:
    """Only a tag has several files: one from each pack, lowest first."""
    if len(files) == 1:
        return files[0].layout.bundle.read(files[0].name)
    merged: dict[str, Any] = {}
    for tag in map(pack.document, files):
        merged = {"replace": True} if tag.get("replace") else merged
        merged |= {key: merged.get(key, []) + tag[key] for key in ("values", "remove") if key in tag}
    return as_json(merged)
