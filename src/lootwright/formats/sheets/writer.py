"""A deck as one sheet, if it fits: a row for each entry, in the columns that the reader knows best."""

import csv
import io
import json
import warnings
from fractions import Fraction
from pathlib import Path
from typing import Any

from lootwright.advice import Advice
from lootwright.errors import UsageError
from lootwright.escaping import inert_cell
from lootwright.formats.document import to_document
from lootwright.formats.saving import loss_in
from lootwright.formats.sheets.cells import written
from lootwright.formats.sheets.reading.entries import DATA_PREFIX, from_json
from lootwright.formulas import Formula
from lootwright.sealing import blank, sealed
from lootwright.tables import Deck, Entry
from lootwright.writing import write_sealed

_HEADINGS = ("table", "type", "item", "weight", "separate chance", "quantity", "picks", "tags")
_ENTRY_KEYS = {"item", "table", "nothing", "weight", "chance", "quantity", "tags", "data"}
_LONGEST_CELL = 32_767  # in Excel


def write(deck: Deck, path: str, force: bool) -> None:
    suffix = Path(path).suffix.lower()
    data = _sheet(deck, suffix)
    if loss := loss_in(sealed(data, suffix, "deck"), suffix, deck, inputs=False):
        raise _no_room(loss)
    write_sealed({path: data}, "deck", force, deck.files)
    if unused := ", ".join(deck.inputs):
        warnings.warn(f"a sheet has no inputs, so these, which nothing reads, are gone: {unused:.500}", stacklevel=3)


def _sheet(deck: Deck, suffix: str) -> bytes:
    rows = _rows(deck)
    if suffix == ".xlsx":
        return _workbook(rows)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
    writer.writerow([*rows[0], blank("deck")])  # an empty column, since a row would trip programs that read the sheet
    writer.writerows([*row, ""] for row in rows[1:])
    return text.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel would not read it as UTF-8


def _rows(deck: Deck) -> list[list[Any]]:
    to_document(deck)  # refuses Python objects
    if deck.variables:
        raise _no_room('it has "variables"')
    if deck.expect:
        raise _no_room('it has "expect"')
    records = []
    for name, table in deck.tables.items():
        for key in table.given.keys() - {"entries", "picks"}:
            raise _no_room(f'table "{name}" has "{key}"')
        for entry in table.entries:
            record = {"table": name, **_record(entry, name)}
            if table.picks.constant != 1 and any(each.is_weighted for each in table.entries):
                record["picks"] = _count(table.picks, name)
            records.append(record)
    used = dict.fromkeys(key for record in records for key in record)
    headings = [key for key in _HEADINGS if key in used] + [key for key in used if key not in _HEADINGS]
    if "item" not in headings:
        headings.insert(2, "item")
    return [
        [inert_cell(cell) for cell in row]
        for row in [headings, *([each.get(key, "") for key in headings] for each in records)]
    ]


def _record(entry: Entry, table: str) -> dict[str, Any]:
    for key in entry.given.keys() - _ENTRY_KEYS:
        raise _no_room(f'table "{table}" has an entry with "{key.rstrip("_")}"')
    if not isinstance(entry.data, dict | None):
        raise _no_room(f'table "{table}" has data that is not a map')
    record: dict[str, Any] = {"type": "item" if entry.is_item else "nothing" if entry.nothing else "table"}
    if not entry.nothing:
        record["item"] = entry.name
    odds = entry.chance or entry.weight
    if odds.constant is None:
        raise _no_room(f'table "{table}" has the formula "{odds.text:.40}"')
    if entry.chance is None:
        record["weight"] = _number(odds.constant)
    else:
        percent = written(Fraction(odds.constant * 100))
        record["separate chance"] = _number(odds.constant) if isinstance(percent, str) else f"{percent}%"
    if entry.quantity.constant != 1:
        record["quantity"] = _count(entry.quantity, table)
    if entry.tags:
        record["tags"] = ", ".join(entry.tags)
    for key, value in (entry.data or {}).items():
        is_plain = isinstance(value, str) and value.isprintable() and from_json(value) == value == value.strip() != ""
        record[f"{DATA_PREFIX}{key}"] = (
            value
            if is_plain or (type(value) is int and abs(value) < 1e15)
            else json.dumps(value, ensure_ascii=False, default=float)
        )
    return record


def _number(value: Any) -> int | float | str:
    """A spreadsheet would take 1/3 for a date, and keeps only 15 digits."""
    number, exact = written(Fraction(value)), Fraction(value)
    is_safe = not isinstance(number, str) and Fraction(f"{number:.15g}") == exact
    return number if is_safe else f"{exact.numerator} in {exact.denominator}"


def _count(formula: Formula, table: str) -> int | str:
    if formula.names:
        raise _no_room(f'table "{table}" has the formula "{formula.text:.40}"')
    return formula.text if formula.constant is None else int(formula.constant)


def _workbook(rows: list[list[Any]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    for cell in (cell for row in rows for cell in row if isinstance(cell, str)):
        if len(cell) > _LONGEST_CELL or ILLEGAL_CHARACTERS_RE.search(cell):
            raise _no_room(f'"{cell:.40}" is too long for a cell, or has a control character')
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("tables")
    for row in rows:
        sheet.append([None if cell == "" else cell for cell in row])
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _no_room(why: str) -> UsageError:
    fix = Advice("Write it as YAML, JSON or TOML, or to a database.", page="Keep it as a deck, or export it as code.")
    return UsageError(f"the deck does not fit a sheet: {why}", fix)
