"""New weights, chances and quantities for the cells of a text file."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from lootwright.errors import UsageError
from lootwright.files import decode_sheet, read_bytes
from lootwright.formats.die_tables import counted_item, laid_out
from lootwright.formats.drafts import Amendment, Rewrite
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.column import Column
from lootwright.formats.sheets.diablo import is_treasure_classes
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.headings import dice_in
from lootwright.formats.sheets.reader import gather
from lootwright.formats.sheets.splicing import NewCell, with_cells
from lootwright.formats.sheets.tables import BlockReader, Part
from lootwright.formats.sheets.text_files import text_sheets
from lootwright.tables import Table

_DIGITS = 8  # significant ones, of a share that no decimal gives exactly
_SPAN = re.compile(r"(\d+)\.\.(\d+)")


def amend(path: str, options: ReaderOptions, amendments: Sequence[Amendment]) -> Rewrite:
    sheets = text_sheets(decode_sheet(read_bytes(path), path, options.encoding)[0], path, options)
    if is_treasure_classes(sheets[0]):
        raise UsageError("Diablo's treasure classes cannot be written back", "Change it by hand.")
    parts: dict[str, tuple[BlockReader, Part]] = {}
    tables = gather(path, sheets, options, parts=parts).tables
    new: list[NewCell] = []
    notes: list[str] = []
    for name, group in groupby(amendments, lambda each: each.table):
        own = list(group)
        if (home := name.removesuffix("#once")) not in parts:
            raise own[0].refused("it stands for several rows, or for rows within a row")
        amender = _TableAmender(home, tables[name], *parts[home])
        new += amender.cells(own)
        notes += amender.notes
    given = {key: value for key, value in options._asdict().items() if value != ReaderOptions._field_defaults[key]}
    return Rewrite(with_cells(new, options.encoding), path, given, notes)


class _TableAmender:
    def __init__(self, name: str, table: Table, reader: BlockReader, part: Part) -> None:
        self.name, self.table, self.reader, self.part = name, table, reader, part
        self.columns = reader.columns
        self.is_by_range = part.odds is not None and part.odds.role in ("range", "from")
        self.notes: list[str] = []

    def cells(self, amendments: list[Amendment]) -> Iterator[NewCell]:
        for each in amendments:
            if each.key == "quantity":
                yield from (cell for row in self._rows(each) for cell in self._quantity(row, each))
            elif each.value.constant is None:
                raise each.refused("a sheet holds a number there, and no formula")
        if not (odds := [each for each in amendments if each.key != "quantity"]):
            return
        if self.part.odds is None:
            raise odds[0].refused("the sheet has no column of odds", "Add one that is headed Weight.")
        yield from (self._ranges if self.is_by_range else self._shares)(self.part.odds, odds)

    def _rows(self, amendment: Amendment) -> list[Row]:
        """Rows with no odds, or with ranges, are one entry where they give the same."""
        if self.part.odds and not self.is_by_range:
            return [self.part.rows[amendment.position]]
        if not (rows := self._rows_giving.get(repr(self.table.entries[amendment.position].replace(weight=None)))):
            raise amendment.refused("it stands for a gap, for several rows, or for rows within a row")
        return rows

    @cached_property
    def _rows_giving(self) -> dict[str, list[Row]]:
        rows: dict[str, list[Row]] = {}
        for row in self._used:
            rows.setdefault(repr(self.reader.row_reader.entry(row, self.part.item, self.name)), []).append(row)
        return rows

    @property
    def _used(self) -> list[Row]:
        odds = self.part.odds
        return [row for row in self.part.rows if not odds or not cells.is_blank(row.cell(odds.index))]

    def _cell(self, row: Row, column: Column, text: str) -> NewCell:
        return NewCell(self.reader.sheet, row, column.index, text)

    def _shares(self, odds: Column, amendments: list[Amendment]) -> Iterator[NewCell]:
        """Chances that share one pick must still add up to 100%, or they would be tried one by one."""
        values = {each.position: Fraction(each.value.constant) for each in amendments}
        if odds.role != "weight" and amendments[0].key == "weight":
            values = {at: Fraction(each.weight.constant) for at, each in enumerate(self.table.entries)} | values
            total = sum(values.values()) or Fraction(1)
            if total != 100:
                self.notes.append(f'The other chances of "{self.name}" were scaled, so that all add up to 100%.')
            values = {at: value / total for at, value in values.items()}
        for at, value in values.items():
            row = self.part.rows[at]
            column = self.reader.odds_column(row, odds)
            shares = self.reader.shares_of(column)
            if value != shares.value(row):
                text = _share_like(row.cell(column.index), value, shares.scale)
                yield self._cell(row, column, text.replace(".", shares.mark))

    def _ranges(self, odds: Column, amendments: list[Amendment]) -> Iterator[NewCell]:
        """The rows below move up or down, and the die gets as many faces as they need."""
        end, dice = self.columns.one("to"), self.reader.readings[odds.name].removeprefix("range of ")
        spans = {row.number: cells.die_range(self.reader.range_text(row, odds)) or (0, -1) for row in self._used}
        rows = sorted(self._used, key=lambda row: spans[row.number])
        widths = {number: high - low + 1 for number, (low, high) in spans.items()}
        faces = re.fullmatch(r"1?d(\d+|%)", dice)
        if (
            not faces
            or dice in ("d44", "d66", "d88", "d666")
            or sum(widths.values()) != int(faces[1].replace("%", "100"))
        ):
            raise amendments[0].refused(f"its ranges are not those of one die with no gap, but of {dice}")
        for each in amendments:
            last = self._rows(each)[-1].number
            widths[last] += each.value.constant - self.table.entries[each.position].weight.constant
            if widths[last] < 1:
                raise each.refused(f"row {last} would have no range left", "Delete that row by hand.")
        ranges = laid_out([int(widths[row.number]) for row in rows])
        dash = next((match[1] for cell in odds.cells if (match := re.fullmatch(r"\d+(\D+)\d+", cell))), "-")
        padding = max((len(match[0]) for cell in odds.cells if (match := re.match(r"0\d+", cell))), default=1)
        for row, (low, high) in zip(rows, ranges, strict=True):
            first, second = (f"{total:0{padding}}" for total in (low, high))
            if (low, high) != spans[row.number] or (high == 100 != ranges[-1][1]):  # which may be written 00
                yield self._cell(row, odds, first if end or low == high else f"{first}{dash}{second}")
                yield from [self._cell(row, end, second)] if end else ()
        if (top := ranges[-1][1]) != max(high for _, high in spans.values()):
            self.notes.append(f'Table "{self.name}" is now rolled with a d{top}.')
            if (header := self.columns.block.header) and dice_in(heading := header.cell(odds.index)):
                yield self._cell(header, odds, re.sub(r"(?<=[dD])(?:\d+|%)", str(top), heading, count=1))

    def _quantity(self, row: Row, amendment: Amendment) -> Iterator[NewCell]:
        text, item = amendment.value.text, self.part.item
        span = _SPAN.fullmatch(text.replace(" ", ""))
        low, high = self.columns.one("min"), self.columns.one("max")
        if column := self.columns.one("quantity"):
            has_dashes = any(re.fullmatch(r"\d+ ?[-–] ?\d+", cell) for cell in column.cells)
            yield self._cell(row, column, f"{span[1]}-{span[2]}" if span and has_dashes else text)
        elif low and high and (span or text.isdigit()):
            yield from map(self._cell, (row, row), (low, high), span.groups() if span else (text, text))
        elif item and (count := counted_item(row.cell(item.index))):
            yield self._cell(row, item, f"{text} {count[1]}")
        else:
            raise amendment.refused("the sheet has no column that could hold it", "Add one that is headed Quantity.")


def _share_like(old: str, value: Fraction, scale: Fraction) -> str:
    """In the form that the cell had. `scale` is what a bare number of its column stands for."""
    if one_in := re.fullmatch(r"(1 ?(?:/|in) ?).+", old) if value else None:
        return one_in[1] + _decimal(1 / value)
    if old.endswith("%") or not cells.is_amount(old) or "/" in old:
        return _decimal(value * 100) + (" %" if old.endswith(" %") else "%")
    return _decimal(value / scale)


def _decimal(value: Fraction) -> str:
    exact = cells.written(value)
    return f"{Decimal(f'{float(value):.{_DIGITS}g}' if isinstance(exact, str) else repr(exact)):f}"
