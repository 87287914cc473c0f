"""The packs that lootwright writes: which versions they are for, their pack.mcmeta, and their zip."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from lootwright.errors import LootwrightError
from lootwright.formats.bundles import Bundle, parse_json
from lootwright.formats.harvest import Unreadable
from lootwright.formats.minecraft.ids import listed
from lootwright.formats.minecraft.layout import METADATA, File
from lootwright.formats.minecraft.overlays import newest_supported
from lootwright.formats.minecraft.pack import Pack

FORMAT_OF_1_21, FORMAT_OF_26_2, FORMAT_OF_26_3 = 48, 107, 121
OLDER_TABLES = "before_26_3"  # the overlay of a pack that is for both schemas
_LAST_WITH_OLDER_KEYS = 81
_MARK = "lootwright"  # a section of pack.mcmeta, which the game passes over
_VERSION_KEYS = ("pack_format", "supported_formats", "min_format", "max_format")


class Era(Enum):
    """The versions of the game that share a layout and a schema."""

    PLURAL = "1.20 and before"
    SINGULAR = "1.21 to 26.2"
    MODIFIERS = "26.3"

    @property
    def versions(self) -> dict[str, Any]:
        """As pack.mcmeta states them."""
        ends = {Era.PLURAL: (15, 41), Era.SINGULAR: (FORMAT_OF_1_21, FORMAT_OF_26_2)}
        return versions_from(*ends.get(self, (FORMAT_OF_26_3, FORMAT_OF_26_3)))


def versions_from(first: int, last: int, has_overlay: bool = False) -> dict[str, Any]:
    """The overlay is for the older versions, since 1.21 and 26.3 do not both accept one for the newer alone."""
    versions: dict[str, Any] = {"pack": _formats(first, last, "supported_formats")}
    if first <= _LAST_WITH_OLDER_KEYS:
        versions["pack"] = {"pack_format": first, **versions["pack"]}
    if has_overlay:
        versions["overlays"] = {"entries": [{"directory": OLDER_TABLES, **_formats(first, FORMAT_OF_26_2, "formats")}]}
    return versions


def _formats(first: int, last: int, older_key: str) -> dict[str, Any]:
    """The game wants the older key for a range that begins before format 82, and refuses it for any other."""
    older = {older_key: [first, last]} if first <= _LAST_WITH_OLDER_KEYS else {}
    return older | ({"min_format": first, "max_format": last} if last > _LAST_WITH_OLDER_KEYS else {})


def era_of(pack: Pack, file: File) -> Era:
    """By the keys of this table, or of the pack's others where it has none that tell."""
    if "/loot_tables/" in file.name:
        return Era.PLURAL
    for each in (file, *file.layout.tables.values(), *pack.top.tables.values()):
        with suppress(LootwrightError):
            for key in _keys_in(pack.document(each)):
                if key in ("functions", "conditions", "modifier", "condition"):
                    return Era.SINGULAR if key.endswith("s") else Era.MODIFIERS
    stated = _stated_versions(pack)
    return Era.MODIFIERS if stated and newest_supported(stated)[0] > FORMAT_OF_26_2 else Era.SINGULAR


def versions_of(pack: Pack, era: Era) -> dict[str, Any]:
    """The sections of pack.mcmeta for a pack that holds copies of this one's files."""
    return _stated_versions(pack) or era.versions


def metadata(versions: Mapping[str, Any], description: str, **mark: str) -> bytes:
    marked = {_MARK: mark} if mark else {}
    return as_json({**versions, "pack": {**versions["pack"], "description": description}, **marked})


def mark_of(bundle: Bundle) -> dict[str, str]:
    """What lootwright noted in a pack that it wrote. Empty for any other."""
    with suppress(LootwrightError):
        match parse_json(bundle.read(METADATA), METADATA) if bundle.has(METADATA) else None:
            case {"lootwright": dict(mark)}:
                return mark
    return {}


def as_json(document: Any) -> bytes:
    return (json.dumps(document, indent=2) + "\n").encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _stated_versions(pack: Pack) -> dict[str, Any] | None:
    """A mod may have no pack.mcmeta, or one that its build has yet to fill in."""
    with suppress(LootwrightError, Unreadable):
        if file := pack.top.root_file(METADATA):
            newest_supported(meta := pack.document(file))
            versions = {"pack": {key: meta["pack"][key] for key in _VERSION_KEYS if key in meta["pack"]}}
            return versions | ({"overlays": meta["overlays"]} if "overlays" in meta else {})
    return None


def _keys_in(holder: Any) -> Iterator[str]:
    """Those of a table, its pools and their entries."""
    if isinstance(holder, dict):
        yield from holder
        for key in ("pools", "entries", "children"):
            for each in listed(holder.get(key)):
                yield from _keys_in(each)
