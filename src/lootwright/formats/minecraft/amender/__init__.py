"""Takes new weights, chances and quantities back to the files of a pack."""

import os
from collections.abc import Iterator, Sequence

from lootwright.formats.drafts import Amendment, Rewrite
from lootwright.formats.harvest import Unreadable, owner, some_of
from lootwright.formats.minecraft.amender.changes import Changes
from lootwright.formats.minecraft.amender.overrides import override
from lootwright.formats.minecraft.amender.text import Change, changed, paths_in
from lootwright.formats.minecraft.layout import File
from lootwright.formats.minecraft.overlays import older_versions
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.reader import Reading
from lootwright.formats.minecraft.translator.counts import LARGEST_WEIGHT
from lootwright.formats.options import ReaderOptions


def amend(path: str, options: ReaderOptions, amendments: Sequence[Amendment]) -> Rewrite:
    reading = Reading(path, options.base)
    pack, implied = reading.pack, list(_implied(reading, amendments))
    _check_totals(reading, [*amendments, *implied])
    files, left = _amended_files(reading, amendments), list[str]()
    for version in older_versions(pack.top.bundle, pack.top.roots[0]):
        older = Reading(pack.top.location, options.base, version)
        alike = [each for each in amendments if _is_alike(reading, older, each)]
        left += [owner(each.table) for each in amendments if each not in alike and each.table in older.harvest.tables]
        labels = {os.path.abspath(file.label) for file in files}
        for file, data in _amended_files(older, alike).items():
            if file.layout is older.pack.top and os.path.abspath(file.label) not in labels:
                files[File(pack.top, file.name)] = data
    in_place = {file.label: files.pop(file) for file in list(files) if file.layout is pack.top and not pack.top.is_zip}
    rewrite = override(pack, path, options.base, files) if files else Rewrite({}, path, {"base": list(options.base)})
    forms = some_of(reading.harvest.tables[each.table].entries[each.position].name for each in implied)
    notes = [f"The same entry of the file also gives {forms}, for which the change holds too."] if implied else []
    if left:
        notes.append(f"For older versions, the pack has other forms of {some_of(dict.fromkeys(left))}, which stay.")
    return rewrite._replace(files={**in_place, **rewrite.files}, notes=[*notes, *rewrite.notes], implied=implied)


def _amended_files(reading: Reading, amendments: Sequence[Amendment]) -> dict[File, bytes]:
    return {
        file: changed(file.layout.bundle.read(file.name), file.label, reading.pack.document(file), changes)
        for file, changes in _changes_by_file(reading, amendments).items()
    }


def _is_alike(reading: Reading, older: Reading, amendment: Amendment) -> bool:
    """Whether an overlay has the same entries there, and the same value to change."""
    tables = [each.harvest.tables.get(amendment.table) for each in (reading, older)]
    rows = [table and [(it.name, getattr(it, amendment.key)) for it in table.entries] for table in tables]
    return rows[0] == rows[1]


def _implied(reading: Reading, amendments: Sequence[Amendment]) -> Iterator[Amendment]:
    """One entry of a file may be several in the deck: an item's forms, such as raw and cooked, or a tag's members."""
    asked = {each[:3] for each in amendments}
    sources = {entry: source.entry for entry, source in reading.provenance.items() if source.entry}
    sharing: dict[tuple[str, int], list[int]] = {}
    for name in {each.table for each in amendments}:
        for position, entry in enumerate(reading.harvest.tables[name].entries):
            sharing.setdefault((name, id(sources.get(entry, entry))), []).append(position)
    for amendment in amendments:
        name, position, key, _ = amendment
        entries = reading.harvest.tables[name].entries
        source = sources.get(entries[position], entries[position])
        for at in sharing[name, id(source)]:
            if (name, at, key) not in asked and getattr(entries[at], key) == getattr(entries[position], key):
                if isinstance(source, dict) and source.get("expand"):
                    why = f"{len(sharing[name, id(source)])} entries share it in the file, as the members of a tag"
                    raise amendment.refused(why, "Give them all the same value, or list them in the file by hand.")
                asked.add((name, at, key))
                if key != "quantity" or not entries[at].nothing:
                    yield amendment._replace(position=at)


def _check_totals(reading: Reading, amendments: Sequence[Amendment]) -> None:
    weights = {each[:2]: each for each in amendments if each.key == "weight"}
    for name, amendment in {each.table: each for each in weights.values()}.items():
        entries = enumerate(reading.harvest.tables[name].entries)
        formulas = (weights[name, at].value if (name, at) in weights else each.weight for at, each in entries)
        if sum(each.constant or 0 for each in formulas) > LARGEST_WEIGHT:
            raise amendment.refused("the weights of a pool must add up to less than 2**31", "Use smaller ones.")


def _changes_by_file(reading: Reading, amendments: Sequence[Amendment]) -> dict[File, list[Change]]:
    finder, homes = Changes(reading), _homes(reading.pack, amendments)
    found: dict[File, list[Change]] = {}
    made: dict[tuple[int, str | int], list[Change]] = {}
    for amendment in amendments:
        try:
            changes = finder.of(amendment)
        except Unreadable as error:
            raise amendment.refused(error.cause, error.fix) from None
        if not changes or (earlier := made.setdefault((id(changes[0].holder), changes[0].key), changes)) is changes:
            for each in changes:
                found.setdefault(homes[id(each.holder)], []).append(each)
        elif [each[1:] for each in earlier] != [each[1:] for each in changes]:
            raise amendment.refused("another entry has the same number in the file, and is given a different value")
    return found


def _homes(pack: Pack, amendments: Sequence[Amendment]) -> dict[int, File]:
    """The file of each JSON object. A table with functions on another's drops has that one's entries too."""
    files = {pack.table_file(owner(each.table)) for each in amendments} | pack.consulted.keys()
    return {identity: file for file in files if file for identity, _ in paths_in(pack.document(file))}
