"""JSON or YAML of a game's own making. Each list or map in it that looks like a table is read as a sheet."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lootwright.errors import counted
from lootwright.files import read_bytes
from lootwright.formats.bundles import parse_document
from lootwright.formats.deck_files import is_foreign
from lootwright.formats.harvest import Names, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import shapes
from lootwright.formats.sheets.grid import Budget, Sheet, rows_of
from lootwright.formats.sheets.headings import CHANCES, NO_DROP, ODDS, dice_in, meaning, words
from lootwright.formats.sheets.reader import read_sheets
from lootwright.formats.sheets.records import (
    GUESSED_WEIGHT,
    KEY,
    VALUE,
    Record,
    flattened,
    is_cell,
    odds_key,
    records_of,
)
from lootwright.tables import Deck, Entry, Table

# A key that only says that a table is under it, and so is no part of its name.
_HOLDS_ROWS = re.compile(
    r"(?:(?:possible|loot|drop|roll|random|item|weighted) )*"
    r"(?:entries|items|results|outcomes|rows|options|choices|values|contents|prizes|cards|tables?|pools?|list|data"
    r"|weights|chances|rates|probabilities|odds|drops|loot|rewards)"
)
_HOLDS_DROPS = re.compile(r"\b(?:drops?|loot|rewards?)\b")
_ALWAYS = re.compile(r"\b(?:always|guaranteed|fixed)\b")
_BEARS_ON_ODDS = re.compile(
    r"pity|roll|pick|draw|pull|count|size|cards|unique|replace|condition|^(?:min|max|num)\b(?! (?:stack|level|hp))"
)
_DECK_RULES = {*Entry.KEYS, *Table.KEYS} - {"item", "table", "weight", "chance", "quantity", "tags", "id", "entries"}
_DECK_RULES -= {"picks", "cost", "data", "text", "values"}  # a sheet has these too, or they are common for data
_TITLES = ("table", "item", "owner", "place", "id")


@dataclass(eq=False)
class _Table:
    names: list[str]  # of what it lies in, outermost first
    rows: list[Record]  # a cell may be another _Table
    is_sure: bool  # that it is a random table, and not a list of something else
    is_part: bool = False  # of the table of the same names
    captions: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)  # keys beside it that may bear on its odds


def claims(path: str, document: object) -> bool:
    """Not a deck's tables that only lack "tables:" above them, if they have rules that a sheet has not."""
    found = _tables_in(document, [], [Path(path).stem], {})
    has_rules = any(key in _DECK_RULES for table in found for key in table.left_out)
    return bool(found) and not (
        has_rules and isinstance(document, dict) and not any(map(is_foreign, document.values()))
    )


def read(path: str, options: ReaderOptions) -> Deck:
    found = _tables_in(parse_document(read_bytes(path), path), [], [Path(path).stem], {})
    names = _names(found, Path(path).stem)
    _find_odds_by_shape(found, options)
    named = {cell.casefold() for each in found if each.is_sure for cell in _texts(each)}
    kept = [each for each in found if each.is_sure or (each.names[-1:] and each.names[-1].casefold() in named)] or found
    budget = Budget(path)
    first, *rest = (_sheet(each, names, path, budget) for each in kept)
    remarks = [f"Read as plain data, not as a deck: {counted(len(kept), 'table')}."]
    if guessed := [names[each] for each in kept if GUESSED_WEIGHT in each.rows[0]]:
        remarks.append(f"Took the numbers of {some_of(guessed, 3)} for weights (--column weight=ROLE).")
    if skipped := [names[each] for each in found if not each.is_sure and each not in kept]:
        remarks.append(f"Skipped {some_of(skipped, 3)}, where no odds are named.")
    if left_out := [f'"{key}"' for each in kept for key in each.left_out]:
        remarks.append(f"Left out {some_of(left_out)}, which may bear on the odds.")
    return read_sheets(path, [first._replace(remarks=remarks), *rest], options)


def _find_odds_by_shape(tables: list[_Table], options: ReaderOptions) -> None:
    """A key that adds up to a whole in most of the lists that have it holds weights, in whatever language."""
    by_key: dict[str, list[_Table]] = {}
    for table in (each for each in tables if not odds_key(each.rows)):
        for key, value in table.rows[0].items():
            table.is_sure |= key in options.columns
            if type(value) in (int, float) and not meaning(key):
                by_key.setdefault(key, []).append(table)
    for key, having in by_key.items():
        columns = [[str(row.get(key, "")) for row in each.rows] for each in having if len(each.rows) > 1]
        whole = sum(shapes.add_up([each]) and len(set(each) - {"0"}) > 1 for each in columns)
        for table in having if whole * 2 >= len(columns) > 0 else ():
            table.is_sure, table.roles = True, table.roles or {key: "weight"}


def _tables_in(value: Any, names: list[str], keys: list[str], holder: Record) -> list[_Table]:
    """The outermost comes first. `holder` is the map that has the value, whose other keys may be about it."""
    if is_cell(value):
        return []
    records = records_of(value, keys)
    odds = records and odds_key(records)
    if records and odds and not _are_owners(records, odds):
        return _with_odds(records, odds, names, keys, holder)
    if records and all(map(str.isdigit, records[0])) and isinstance(value, list):  # rows with no headings
        return [_table(records, names, holder, bool(_HOLDS_ROWS.fullmatch(words(keys[-1]))))]
    inner = list(_members(value, names, keys))
    if isinstance(value, dict) and (gate := _gate(value)) and inner and len(_outermost(inner)) == 1:
        inner[0].is_part = True
        inner[0].left_out = [key for key in inner[0].left_out if key != gate]
        return [_Table(inner[0].names, [{"subtable": inner[0], gate: value[gate]}], True), *inner]
    if any(each.is_sure for each in inner) or not records or (inner and not _is_listing(records)):
        return inner
    said = words(keys[-1]) if keys[1:] else ""
    if _ALWAYS.search(said):
        records = [{**record, "separate chance": "100%"} for record in records]
    is_sure = _ALWAYS.search(said) or _HOLDS_DROPS.search(said) or any(map(dice_in, [*keys[-1:], *_dice(holder)]))
    return [_table(records, names, holder, bool(is_sure))]


def _members(value: Any, names: list[str], keys: list[str]) -> Iterator[_Table]:
    if isinstance(value, list):
        for number, member in enumerate(value, 1):
            title = isinstance(member, dict) and (_title(member) or ("" if len(member) == 1 else None))
            own = [] if title == "" or (len(value) == 1 and not title) else [title or str(number)]
            yield from _tables_in(member, [*names, *own], keys, {})
    else:
        for key, member in value.items():
            is_plain = _HOLDS_ROWS.fullmatch(words(key)) and sum(not is_cell(each) for each in value.values()) == 1
            yield from _tables_in(member, names if is_plain else [*names, key], [*keys, key], value)


def _with_odds(records: list[Record], odds: str, names: list[str], keys: list[str], holder: Record) -> list[_Table]:
    """A row that holds a table rolls it, as a tier of rarity does. A monster's drops are a table of their own."""
    rows, inner = [], []
    shares = [str(record.get(odds, "")) for record in records]
    are_apart = meaning(odds) in CHANCES and not shapes.add_up([shares])
    for number, record in enumerate(records, 1):
        row, own = dict(record), [*names, _title(record) or str(record.get("roll", number))]
        for key, value in record.items():
            about = {name: each for name, each in record.items() if name != odds and meaning(name) != "quantity"}
            found = [] if is_cell(value) else _tables_in(value, [*own, key], [*keys[:1], key], about)
            holds_rows = _HOLDS_ROWS.fullmatch(words(key)) or key == "result"
            if not found or not (holds_rows or found[0].is_sure):
                continue
            inner += found
            del row[key]
            if "subtable" in row or len(_outermost(found)) > 1 or (_HOLDS_DROPS.search(words(key)) and _title(record)):
                continue
            row = {name: each for name, each in row.items() if meaning(name) != "picks"} | {"subtable": found[0]}
            found[0].names, found[0].is_sure, found[0].is_part = own, True, are_apart
            if are_apart:  # it may be asked about alone, and then has its chance
                inner.append(_Table(own, [{"subtable": found[0], odds: record.get(odds)}], True))
        rows.append(row)
    is_told = any(meaning(word) in ODDS or _HOLDS_DROPS.search(word) for key in keys[1:] for word in words(key).split())
    return [_table(rows, names, holder, is_told or odds not in (GUESSED_WEIGHT, VALUE)), *inner]


def _table(records: list[Record], names: list[str], holder: Record, is_sure: bool) -> _Table:
    table = _Table(names, records, is_sure, captions=_dice(holder))
    odds = odds_key(records) or ""
    for key, value in holder.items():
        said = words(key)
        if not is_cell(value) or value in (None, "") or _dice({key: value}):
            continue
        if meaning(key) == "picks" or re.fullmatch(r"(?:num|number of) (?:rolls|picks|draws)|roll count", said):
            table.rows = [{**record, "picks": value} for record in table.rows]
        elif NO_DROP.search(said) and meaning(key) == meaning(odds) == "weight":
            table.rows = [*table.rows, {_naming_key(records[0]): "nothing", odds: value}]
        elif meaning(key) in (*ODDS, "unclear") or _BEARS_ON_ODDS.search(said) or key in _DECK_RULES:
            table.left_out.append(key)
    table.left_out += dict.fromkeys(key for record in records for key in record if key in _DECK_RULES)
    return table


def _are_owners(records: list[Record], odds: str) -> bool:
    """A monster's "drop chance", or a table's "die", is about the rows beside it, and not about that record."""
    is_about_rows = _dice({odds: records[0].get(odds)}) or (
        meaning(odds) != "weight" and _HOLDS_DROPS.search(words(odds))
    )
    return bool(is_about_rows) and all(
        _title(record)
        and any(not is_cell(value) and _HOLDS_ROWS.fullmatch(words(key)) for key, value in record.items())
        for record in records
    )


def _gate(holder: Record) -> str | None:
    """The key of the chance that the table beside it is rolled at all."""
    gates = (key for key in holder if meaning(key) in CHANCES and odds_key([{key: holder[key]}]))
    return next(gates, None)


def _outermost(tables: list[_Table]) -> list[_Table]:
    rolled = {id(row["subtable"]) for each in tables for row in each.rows if "subtable" in row}
    return [each for each in tables if id(each) not in rolled]


def _is_listing(records: list[Record]) -> bool:
    """Things with names, whose lists are about them, as against owners of tables."""
    return not any(_HOLDS_ROWS.fullmatch(words(key)) and not is_cell(each) for key, each in records[0].items()) and any(
        is_cell(each) for key, each in records[0].items() if key not in (KEY, "name")
    )


def _dice(holder: Record) -> list[str]:
    said = {key: value for key, value in holder.items() if re.search(r"dic?e|roll|formula", key.lower())}
    texts = (f"d{value}" if key.lower() == "die" and type(value) is int else value for key, value in said.items())
    return [text for text in texts if isinstance(text, str) and dice_in(text)]


def _title(record: Record) -> str:
    texts = {key: str(value) for key, value in record.items() if type(value) in (str, int) and value != ""}
    ranked = [key for role in _TITLES for key in texts if meaning(key) == role]
    loose = [key for key in texts if isinstance(record[key], str) and len(texts[key]) < 60 and not meaning(key)]
    ids = [key for key in texts if key.lower().endswith("id")]
    return next((texts[key] for key in [*([KEY] * (KEY in texts)), *ranked, *ids, *loose]), "")


def _naming_key(record: Record) -> str:
    return next((key for key in record if meaning(key) in ("item", "item id")), next(iter(record)))


def _texts(table: _Table) -> Iterator[str]:
    return (cell for row in table.rows for cell in row.values() if isinstance(cell, str))


def _names(tables: list[_Table], stem: str) -> dict[_Table, str]:
    """Each with as few of the names around it as tell it from the others."""
    ways = {}
    for table in tables:
        spoken = [name for name in table.names if not _HOLDS_ROWS.fullmatch(words(name))]
        endings = [spoken[-count:] for count in range(1, len(spoken) + 1)]
        ways[table] = list(dict.fromkeys(" ".join(each) or stem for each in [*(endings or [[]]), table.names]))
    uses = Counter(way for table in tables if not table.is_part for way in ways[table])
    fresh, names = Names(), {}
    for table in tables:
        name = next((way for way in ways[table] if uses[way] == 1 and not way.isdigit()), ways[table][-1])
        names[table] = fresh.fresh(name + "#entries" * table.is_part)
    return names


def _sheet(table: _Table, names: dict[_Table, str], path: str, budget: Budget) -> Sheet:
    """The first record is row 1."""
    flat = [
        flattened({key: names[cell] if isinstance(cell, _Table) else cell for key, cell in row.items()})
        for row in table.rows
    ]
    headings = list(dict.fromkeys(key for row in flat for key in row))
    budget.spend(len(headings) * len(flat))
    has_header = not all(map(str.isdigit, headings))
    lines = [headings] * has_header + [[row.get(key) for key in headings] for row in flat]
    rows = rows_of(enumerate(lines, 1 - has_header), path)
    return Sheet(
        names[table],
        f"{path}[{names[table]}]",
        rows,
        has_header=has_header or None,
        captions=[names[table], *table.captions],
        roles=table.roles,
    )
