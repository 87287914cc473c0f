"""What one row gives, and the numbers in its cells."""

import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.advice import SetOption, advise, joined
from lootwright.errors import DeckError, FormulaError
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column
from lootwright.formats.sheets.description import ITEM_COLUMNS, NOTHING_TYPES, SHARES, TABLE_TYPES, out_of, setting
from lootwright.formats.sheets.grid import Number, Row
from lootwright.formats.sheets.reading.ledger import Ledger
from lootwright.formats.sheets.reading.links import Link, Links
from lootwright.formulas import as_formula
from lootwright.tables import Entry

DATA_PREFIX = "data."  # of a heading whose cells are JSON, or else text
NOTHING = re.compile(r"(?i)\(?(?:nothing|no ?drop|no loot)\)?\.?")
_INSTRUCTION = re.compile(
    r"(?i).{0,200}\bdice\S{0,4}: ?\w*\[\[|re-?roll\b|roll (?:on|again|once|twice|thrice|\S+ times)\b"
)
_NOT_A_NUMBER = re.compile(r"^[-+]?0[0-9]|^\+|[/%a-df-z]|[0-9]{16}")  # such as a code, 007, or a bonus, +1


class Gift(NamedTuple):
    """One thing that a row gives: the keys of its entry, and the column of its odds if it has its own."""

    keys: dict[str, Any]
    odds: Column | None = None


class RowReader:
    """It takes every cell through the ledger."""

    def __init__(self, block: Block, links: Links, ledger: Ledger) -> None:
        self.block, self.region, self.links, self.ledger = block, block.region, links, ledger
        self.roles = {column.role: column for column in block.columns}
        self.marks = {it: cells.MARKS[setting(self.region.decimal, it.name) or "point"] for it in block.columns}
        self.out_of = {it: Fraction(str(out_of(self.region, it.name, it.role))) for it in block.having(*SHARES)}
        self.data, self.extras = block.having("data"), block.having("extra-table", *ITEM_COLUMNS)
        self.lead: dict[str, Any] = {}
        if len(lead := block.of_kind("lead")) == 2:  # a one-row table above the header, such as a hoard's coins
            pairs = ((ledger.take(lead[0], at), ledger.take(lead[1], at)) for at, it in enumerate(lead[0].cells) if it)
            self.lead[ledger.take(lead[1], 0)] = {key: cell for key, cell in pairs if not cells.is_blank(cell)}
        self.linked: dict[str, None] = {}  # the tables that cells roll by only naming them
        self.counted: dict[str, None] = {}  # the cells that were taken for a count and a name
        self.unfollowed: dict[str, None] = {}  # those that say to roll, but were kept as items
        self._has_details = bool(self.lead or block.having("quantity", "min", "max", "tags", "data"))
        self._has_counts = self.region.links != "none" and not block.having("quantity", "min", "max", "type")

    def gifts(self, row: Row, item: Column | None, table: str) -> list[Gift]:
        try:
            found = [*self._named(row, item, table), *self._extras(row, table)]
        except Unreadable as error:
            error.place = self.block.sheet.place(row)
            raise
        if not found:
            self.ledger.excuse([row], "no drop")
        return found or [Gift({"nothing": True})]

    def entry(self, row: Row, keys: dict[str, Any], **odds: Any) -> Entry:
        if (keep := self.roles.get("keep")) and "nothing" not in keys and (chance := self.share(row, keep)) != 1:
            keys = keys | {"quantity": _product(keys.get("quantity") or "", f"binomial(1, {cells.written(chance)})")}
        try:
            return Entry(**keys, **odds)
        except DeckError as error:
            raise self.mistake(row, f"row {row.number}: {error.cause}", error.fix) from None

    def share(self, row: Row, column: Column) -> Fraction:
        """A weight, or a chance of at most 1."""
        cell, is_weight = self.ledger.take(row, column.index), column.role in ("weight", "item-weight")
        what, where = "weight" if is_weight else "chance", f'in column "{column.name}"'
        if not cells.is_blank(cell):
            found = cells.chance(cell, self.marks[column])
        elif self.region.blank is not None:
            found = cells.Amount(Fraction(str(self.region.blank)), False, Fraction(0))
        else:
            fix = advise("Fill it in, or say what a blank means: {} leaves such rows out.", SetOption("blank", 0))
            raise self.mistake(row, f"row {row.number} has no {what} {where}", fix)
        if found is None or found.value < 0 or (is_weight and cell.isalpha()):
            kind = "a date: a spreadsheet turns 1/8 into one" if cells.is_date(cell) else f"not a {what}"
            raise self._wrong(row, column, kind, "a number from 0 up" if is_weight else "it as 25%, 0.25 or 1/4")
        if is_weight:
            return found.value
        if column.role == "one-in" and found.value and not found.is_share:
            found = found._replace(value=1 / found.value, is_share=True)
        if (value := found.value if found.is_share else found.value / self.out_of[column]) > 1:
            fix = advise("Mend it. If these are weights, use {}.", column.option("weight"))
            raise self.mistake(row, f'row {row.number} has "{cell}" {where}, which is more than 100%', fix)
        return value

    def count(self, row: Row, column: Column | None) -> str:
        """A quantity or a number of picks, as a formula. "" if it is blank."""
        if not (column and (cell := self._cell(row, column))):
            return ""
        formula = cells.quantity(cell, self.marks[column] or ".")
        try:
            if not as_formula(formula).names and not cells.is_date(cell) and not cell.endswith("%"):
                return formula
        except FormulaError:
            pass
        kind = "a date: a spreadsheet turns 1-3 into one" if cells.is_date(cell) else "not a count"
        raise self._wrong(row, column, kind, "it as 3, 1-3 or 2d6")

    def mistake(self, row: Row, cause: str, fix: str) -> Unreadable:
        return Unreadable(cause, fix, self.block.sheet.place(row))

    def _wrong(self, row: Row, column: Column, kind: str, how: str) -> Unreadable:
        cause = f'row {row.number} has "{row.cell(column.index):.40}" in column "{column.name}", which is {kind}'
        fix = "Write {}. If the column is something else, use {}; if the row is no entry, {}."
        return self.mistake(row, cause, advise(fix, how, column.option("data"), self.block.sheet.option(row, "ignore")))

    def _cell(self, row: Row, column: Column | None) -> str:
        cell = self.ledger.take(row, column.index) if column else ""
        return "" if cells.is_blank(cell) else cell

    def _named(self, row: Row, item: Column | None, table: str) -> Iterator[Gift]:
        """What its cell of an item or a subtable gives, with its quantity, tags and data."""
        kind, subtable = (self._cell(row, self.roles.get(role)) for role in ("type", "subtable"))
        kind = cells.words(kind)
        text = str(self.ledger.take(row, item.index)) if item and not subtable and kind not in NOTHING_TYPES else ""
        if subtable or kind in TABLE_TYPES:
            self.ledger.excuse([row], "label", [item.index] if item else [])
            named = [{"table": self.links.named(subtable or text)}]
        elif kind in NOTHING_TYPES or (not text and self.extras):
            named = []
        elif item is None and "subtable" not in self.roles:  # the row is one result, named after its cells
            said = "; ".join(f"{each.name}: {cell}" for each in self.data if (cell := self._cell(row, each)))
            named = [{"item": said}] if said else []
        elif not text:
            fix = advise(
                'Name one, or write "nothing". If the row is no entry, use {}.', self.block.sheet.option(row, "ignore")
            )
            if others := [it.option("item") for it in self.data if row.cell(it.index) and not it.is_numeric][:3]:
                fix = advise("{} If the items are in another column, use {}.", fix, joined(" or ", others))
            raise Unreadable(f"row {row.number} has no item", fix)
        elif item and item.role == "packed":
            if not (cells.is_packed(text) or cells.is_blank(text)):
                raise self._wrong(row, item, "not items with their counts", "it as in 501:20,502:1")
            named = [{"item": it, "quantity": cells.quantity(count, ".")} for it, count in cells.PACKED.findall(text)]
        else:
            named = [{"item": text}] if kind == "item" else self._meant(text, table, self._has_counts)
        for keys in named:
            is_bare = not self._has_details and "quantity" not in keys
            yield Gift(keys if is_bare else keys | self._details(row, keys.get("quantity", "")))

    def _extras(self, row: Row, table: str) -> Iterator[Gift]:
        for column in self.extras:
            if not (cell := self._cell(row, column)) or (column.role == "item-quantity" and cell == "0"):
                continue
            is_table = column.role == "extra-table"
            for keys in [{"table": self.links.named(cell)}] if is_table else self._meant(column.name, table, False):
                count = self.count(row, column) if column.role == "item-quantity" else ""
                details = {} if is_table else self._details(row, _product(count, keys.get("quantity", "")) or "")
                yield Gift(keys | details, column if column.role in ("item-weight", "item-chance") else None)
            if not is_table and NOTHING.fullmatch(column.name) and column.role == "item-weight":
                yield Gift({"nothing": True}, column)

    def _meant(self, text: str, table: str, has_counts: bool) -> list[dict[str, str]]:
        """An item's cell may mean no drop, a roll of a table, or a count and a name."""
        if cells.is_blank(text) or NOTHING.fullmatch(text):
            return []
        link: Link | None = None if self.region.links == "none" else self.links.find(text, table)
        if link:
            self.linked |= {link.table: None} if link.is_by_name else {}
            return [{"table": link.table, "quantity": link.times}]
        if self.region.links != "none" and _INSTRUCTION.match(text):
            self.unfollowed[text] = None
        if has_counts and (count := cells.counted(text)):
            self.counted[text] = None
            return [{"item": count[1], "quantity": cells.quantity(count[0], ".")}]
        return [{"item": text}]

    def _details(self, row: Row, times: str) -> dict[str, Any]:
        low, high, quantity = (self.count(row, self.roles.get(role)) for role in ("min", "max", "quantity"))
        span = f"{_operand(low or '1')}..{_operand(high)}" if high and high != (low or "1") else low
        tags = [tag.strip() for tag in re.split("[,;|]", self._cell(row, self.roles.get("tags"))) if tag.strip()]
        return {"quantity": _product(quantity or span, times), "tags": tags or None, "data": self._data(row) or None}

    def _data(self, row: Row) -> dict[str, Any]:
        data = dict(self.lead)
        for column in self.data:
            cell, mark = self.ledger.take(row, column.index), self.marks[column]
            if column.name.lower().startswith(DATA_PREFIX) and cell:
                data[column.name[len(DATA_PREFIX) :]] = from_json(cell)
            elif not cells.is_blank(cell):
                is_number = isinstance(cell, Number) or (mark and not _NOT_A_NUMBER.search(cells.plain(cell)))
                number = cells.amount(cell, mark or ".") if is_number else None
                value = cells.written(number.value) if number else ""
                said = {"true": True, "false": False}.get(cell.lower(), str(cell))
                data[column.name] = said if isinstance(value, str) else value
        return data


def from_json(cell: str) -> Any:
    try:
        value = json.loads(cell)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return str(cell)
    return value


def _product(*formulas: str) -> str | None:
    factors = [each for each in formulas if each not in ("", "1")]
    return factors[0] if len(factors) == 1 else " * ".join(map(_operand, factors)) or None


def _operand(formula: str) -> str:
    return formula if formula.isalnum() or formula.startswith("binomial") else f"({formula})"
