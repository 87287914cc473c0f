"""Changes a weight or a count in the JSON, YAML or NeDB file that a table came from, and keeps every other byte."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lootwright import limits
from lootwright.errors import DeckError
from lootwright.files import decode, encoded_like, read_bytes
from lootwright.formats.die_tables import laid_out, stretches
from lootwright.formats.drafts import Amendment, Rewrite
from lootwright.formats.editing.text import Unsuited
from lootwright.formats.editing.yaml_editor import JsonEditor, YamlEditor
from lootwright.formats.foundry.dice import to_foundry
from lootwright.formats.foundry.links import link_of
from lootwright.formats.foundry.markup import with_count
from lootwright.formats.foundry.packs import how_to_unpack
from lootwright.formats.foundry.reader import RollTables, dice_and_ranges
from lootwright.formats.foundry.storage import Spot, Stored
from lootwright.formats.json_deck import JsonSource
from lootwright.formats.options import ReaderOptions
from lootwright.formats.yaml_deck import YamlSource
from lootwright.tables.origin import Path

Change = tuple[Spot, Any]


def amend(path: str, options: ReaderOptions, amendments: Sequence[Amendment]) -> Rewrite:
    source = RollTables(path)
    changes: list[Change] = []
    weighted = defaultdict(list)
    for amendment in amendments:
        table, indexes = _results_of(source, amendment)
        if amendment.key == "weight":
            weighted[amendment.table].append(amendment)
        else:
            _check_all_agree(source, amendment, amendments)
            changes.append(_recounted(table, indexes, amendment))
    notes = []
    for name, each in weighted.items():
        table, weights = source.stored[name], _weights(source, name, each)
        changes += _laid_anew(table, source.rows[name][1], weights)
        notes.append(_note(name, table, source.rows[name][1], weights))
    if any("_key" in source.stored[source.rows[each.table][0]].document for each in amendments):
        notes.append("Foundry reads the pack that is built from these sources, so build it again.")
    try:
        return Rewrite(_files(changes), path, {}, notes)
    except (Unsuited, DeckError, UnicodeError):
        raise amendments[0].refused("its file is laid out in a way that cannot be edited safely") from None


def _results_of(source: RollTables, amendment: Amendment) -> tuple[Stored, tuple[int, ...]]:
    owner, rows = source.rows[amendment.table]
    table = source.stored[owner]
    if source.is_zip:
        raise amendment.refused("it is in a zip", "Unzip the module, and give its folder.")
    if table.spot.is_leveldb:
        fix = f"Unpack it, and give the new folder: {how_to_unpack(table.spot.file)}"
        raise amendment.refused("it is in a LevelDB pack", fix)
    if amendment.position >= len(rows):
        raise amendment.refused("it stands for no result")
    if amendment.key == "chance" or (amendment.key == "weight" and amendment.table != owner):
        why = f"a result has a range, and no {amendment.key} of its own"
        raise amendment.refused(why, f'Change a weight of "{owner}".')
    if amendment.key == "quantity" and not source.tables[amendment.table].entries[amendment.position].is_item:
        raise amendment.refused("only an item has a count there")
    return table, rows[amendment.position]


def _check_all_agree(source: RollTables, amendment: Amendment, amendments: Sequence[Amendment]) -> None:
    """Where ranges overlap, one result is several entries."""
    owner, rows = source.rows[amendment.table]
    for name, (other_owner, others) in source.rows.items():
        for position, together in enumerate(others if other_owner == owner else ()):
            is_twin = together == rows[amendment.position] and source.tables[name].entries[position].is_item
            if is_twin and amendment._replace(table=name, position=position) not in amendments:
                why = f'its range overlaps another, so the same result is also entry {position + 1} of "{name}"'
                raise amendment.refused(why, "Give both the same quantity, or change it in Foundry.")


def _recounted(table: Stored, indexes: tuple[int, ...], amendment: Amendment) -> Change:
    result = table.document["results"][indexes[0]]
    if link_of(result) and result.get("text"):
        raise amendment.refused("before version 13, a link to a document has no count")
    if (dice := to_foundry(amendment.value)) is None:
        raise amendment.refused(f'Foundry cannot roll "{amendment.value.text}"', "Use dice and whole numbers.")
    if (counted := with_count(result, dice)) is None:
        raise amendment.refused("its text has no place for a count")
    return table.results[indexes[0]].inside(counted[0]), counted[1]


def _weights(source: RollTables, name: str, amendments: list[Amendment]) -> list[int]:
    weights = [entry.weight.constant for entry in source.tables[name].entries[: len(source.rows[name][1])]]
    for amendment in amendments:
        weight = weights[amendment.position] = amendment.value.constant
        if weight is None or weight % 1 or weight < 1:
            fix = "Give one. To take a result out, delete it in Foundry."
            raise amendment.refused("a weight there is a whole number from 1 up", fix)
    if sum(weights) > limits.SIDES:
        raise amendments[0].refused(f"its die would have more than {limits.SIDES:,} sides", "Use smaller weights.")
    document = source.stored[name].document
    if document.get("replacement") is not False and any(each.get("drawn") for each in document["results"]):
        raise amendments[0].refused("some of its results are marked as drawn", "Reset the table in Foundry first.")
    return [int(each) for each in weights]


def _laid_anew(table: Stored, rows: list[tuple[int, ...]], weights: list[int]) -> Iterator[Change]:
    """Rows are in the order of their first totals, so those that share a result follow on."""
    dice, old_ranges = dice_and_ranges(table.document)
    ranges: dict[int, tuple[int, int]] = {}
    for together, (low, high) in zip(rows, laid_out(weights), strict=True):
        ranges |= {index: (ranges.get(index, (low,))[0], high) for index in together}
    totals = stretches(dice, [])[0]
    for index, (result, spot) in enumerate(zip(table.document["results"], table.results, strict=True)):
        if index in ranges:
            low, high = ranges[index]
            if result.get("weight", 1) != high - low + 1:
                yield spot.inside("weight"), high - low + 1
        elif table.document.get("formula"):  # only a modifier reaches it, and that stays so
            is_below = old_ranges[index][1] < totals.low
            shift = 1 - totals.low if is_below else sum(weights) - min(totals.high, old_ranges[index][0] - 1)
            low, high = (int(end + shift) for end in old_ranges[index])
        else:
            continue
        if isinstance(ends := result.get("range"), list) and len(ends) == 2:
            yield from ((spot.inside("range", at), end) for at, end in enumerate((low, high)) if ends[at] != end)
        yield from ((spot.inside(key), end) for key, end in (("rangeL", low), ("rangeH", high)) if key in result)
    if table.document.get("formula") and dice != f"1d{sum(weights)}":
        yield table.spot.inside("formula"), f"1d{sum(weights)}"


def _note(name: str, table: Stored, rows: list[tuple[int, ...]], weights: list[int]) -> str:
    old, new = table.document.get("formula"), f"1d{sum(weights)}"
    rolls = f"rolls {new}" + (f" in place of {old}" if old and old != new else "")
    note = f'Table "{name}" {rolls}, with new ranges and with weights to match.'
    if sorted(index for together in rows for index in together) != list(range(len(table.results))) or any(
        len(together) > 1 for together in rows
    ):
        note += " Do not use Normalize on it: some of its ranges overlap, or lie beyond the die."
    return note


def _files(changes: list[Change]) -> dict[str, bytes]:
    values: dict[str, dict[int, dict[Path, Any]]] = defaultdict(lambda: defaultdict(dict))
    for spot, value in changes:
        values[spot.file][spot.line][spot.path] = value
    files = {}
    for file, lines in values.items():
        data = read_bytes(file)
        pieces = [data] if 0 in lines else data.split(b"\n")  # a NeDB pack has a document on each line
        for line, each in lines.items():
            pieces[line - 1] = _edited(file, pieces[line - 1], each)
        files[file] = b"\n".join(pieces)
    return files


def _edited(file: str, data: bytes, values: Mapping[Path, Any]) -> bytes:
    text = decode(data, file)
    is_yaml = file.lower().endswith((".yaml", ".yml"))
    editor = YamlEditor(YamlSource(file, text), None) if is_yaml else JsonEditor(JsonSource(file, text), None)
    return encoded_like(editor.replace_all(values), text, data)
