"""What one row gives, apart from how likely it is."""

import json
import re
from typing import Any

from lootwright.errors import DeckError, FormulaError
from lootwright.formats.die_tables import counted_item
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.column import Column
from lootwright.formats.sheets.columns import NOTHING_TYPES, TABLE_TYPES, Columns
from lootwright.formats.sheets.grid import Number, Row
from lootwright.formats.sheets.headings import words
from lootwright.formats.sheets.links import Link, Links
from lootwright.formats.sheets.shares import Shares, mark_of
from lootwright.formulas import as_formula
from lootwright.tables import Entry

DATA_PREFIX = "data."  # of a heading whose cells are JSON, or else text
_NOTHING = re.compile(r"(?i)\(?(?:nothing|no ?drop|no loot)\)?\.?")
_INSTRUCTION = re.compile(
    r"(?i).{0,200}\bdice\S{0,4}: ?\w*\[\[|re-?roll\b|roll (?:on|again|once|twice|thrice|\S+ times)\b"
)
_NOT_A_NUMBER = re.compile(r"^[-+]?0[0-9]|^\+|[/%a-df-z]|[0-9]{16}")  # such as a code, 007, or a bonus, +1


class RowReader:
    def __init__(self, columns: Columns, links: Links) -> None:
        self.links = links
        self.options, self.sheet = columns.options, columns.block.sheet
        self.roles = {column.role: column for column in columns.all}
        self.marks = {each.index: self._count_mark(each) for each in columns.having("quantity", "min", "max", "picks")}
        self.data = [(column, self._data_mark(column)) for column in columns.having("data")]
        self.lead = columns.block.lead
        keep = columns.one("keep")
        self.keep = keep and Shares(keep, [columns.block.rows], self.sheet, self.options)
        self.linked: dict[str, bool] = {}  # the tables that cells roll, and whether any was only named
        self.counted: dict[str, None] = {}  # the cells that were taken for a count and a name
        self._counts_in_names = self.options.links and not columns.having("quantity", "min", "max", "type")
        self.unfollowed: dict[int, str] = {}  # by row: cells that say to roll, but were kept as items

    def entry(self, row: Row, item: Column | None, table: str, **odds: Any) -> Entry:
        try:
            gives = self._gives(row, item, table)
            if gives is None:
                return Entry(nothing=True, **odds)
            link = gives if isinstance(gives, Link) else None
            tags = [tag.strip() for tag in re.split("[,;|]", self._cell(row, "tags")) if tag.strip()]
            keys, times = ({"table": link.table}, link.times) if link else ({"item": gives}, "1")
            if isinstance(gives, str) and self._counts_in_names and (count := counted_item(gives)):
                keys, times = {"item": count[1]}, cells.quantity(count[0], ".")
                self.counted[gives] = None
            quantity = self._quantity(row, times)
            return Entry(**keys, **odds, quantity=quantity, tags=tags or None, data=self._data(row) or None)
        except DeckError as error:
            raise Unreadable(
                f"row {row.number}: {error.problems[0].cause}", error.problems[0].fix, self.sheet.place(row)
            ) from None
        except Unreadable as error:
            error.place = self.sheet.place(row)
            raise

    def count(self, row: Row, role: str) -> str:
        """A cell of quantity, min, max or picks, as a formula. "" if it is blank."""
        if not (cell := self._cell(row, role)):
            return ""
        column = self.roles[role]
        formula = cells.quantity(cell, self.marks[column.index])
        try:
            if not as_formula(formula).names and not cells.is_date(cell) and not cell.endswith("%"):
                return formula
        except FormulaError:
            pass
        kind = "a date: a spreadsheet turns 1-3 into one" if cells.is_date(cell) else "not a count"
        fix = f"Write it as 3, 1-3 or 2d6. If the column is something else, use {column.option('data')}."
        raise Unreadable(
            f'row {row.number} has "{cell:.40}" in column "{column.name}", which is {kind}', fix, self.sheet.place(row)
        )

    def _cell(self, row: Row, role: str) -> str:
        cell = row.cell(self.roles[role].index) if role in self.roles else ""
        return "" if cells.is_blank(cell) else cell

    def _gives(self, row: Row, item: Column | None, table: str) -> str | Link | None:
        text, kind = str(row.cell(item.index)) if item else "", words(self._cell(row, "type"))
        if subtable := self._cell(row, "subtable"):
            return Link(self.links.named(subtable))
        if kind in TABLE_TYPES:
            return Link(self.links.named(text))
        if kind in NOTHING_TYPES:
            return None
        if item is None and "subtable" not in self.roles:
            parts = [(each.name, row.cell(each.index)) for each, _ in self.data]
            return "; ".join(f"{name}: {cell}" for name, cell in parts if not cells.is_blank(cell)) or None
        if not text:
            raise Unreadable(
                f"row {row.number} has no item", 'Name one, or write "nothing", or "total" for a row of sums.'
            )
        if kind == "item":
            return text
        if cells.is_blank(text) or _NOTHING.fullmatch(text):
            return None
        if self.options.links and (link := self.links.find(text, table)):
            self.linked[link.table] = self.linked.get(link.table, False) or link.is_by_name
            return link
        if self.options.links and _INSTRUCTION.match(text):
            self.unfollowed[row.number] = text
        return text

    def _quantity(self, row: Row, times: str) -> str | None:
        low, high = self.count(row, "min"), self.count(row, "max")
        if high and not low:
            low = "1"
        span = f"{_operand(low)}..{_operand(high)}" if high and high != low else low
        factors = [each for each in (self.count(row, "quantity") or span, times) if each not in ("", "1")]
        if self.keep and (chance := self.keep.value(row)) != 1:
            factors.append(f"binomial(1, {cells.written(chance)})")
        return factors[0] if len(factors) == 1 else " * ".join(map(_operand, factors)) or None

    def _count_mark(self, column: Column) -> str:
        """Nobody gives a count to three decimal places, so 1,000 is a thousand."""
        if self.options.decimal or cells.decimal_mark(column.cells, self.sheet.separator):
            return mark_of(column, self.sheet, self.options)
        return "." if any("," in cell for cell in column.cells) else ","

    def _data_mark(self, column: Column) -> str | None:
        """None if its numbers are ambiguous: they stay text."""
        try:
            return mark_of(column, self.sheet, self.options)
        except Unreadable:
            return None

    def _data(self, row: Row) -> dict[str, Any]:
        data: dict[str, Any] = dict(self.lead)
        for column, mark in self.data:
            cell = row.cell(column.index)
            if column.name.lower().startswith(DATA_PREFIX) and cell:
                data[column.name[len(DATA_PREFIX) :]] = from_json(cell)
            elif not cells.is_blank(cell):
                is_number = isinstance(cell, Number) or (mark and not _NOT_A_NUMBER.search(cells.plain(cell)))
                number = cells.amount(cell, mark or ".") if is_number else None
                value = cells.written(number.value) if number else None
                data[column.name] = (
                    value
                    if isinstance(value, int | float)
                    else {"true": True, "false": False}.get(cell.lower(), str(cell))
                )
        return data


def from_json(cell: str) -> Any:
    try:
        value = json.loads(cell)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return str(cell)
    return value


def _operand(formula: str) -> str:
    return formula if formula.isalnum() or formula.startswith("binomial") else f"({formula})"
