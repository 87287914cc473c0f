"""New weights, chances and quantities for the cells of a text file."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from lootwright.errors import UsageError
from lootwright.files import decode_sheet, read_bytes
from lootwright.formats.die_tables import laid_out
from lootwright.formats.drafts import Amendment, Rewrite
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.description import SHARED_PICKS
from lootwright.formats.sheets.diablo import is_treasure_classes
from lootwright.formats.sheets.files.text import text_sheets
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing import guess_description
from lootwright.formats.sheets.guessing.headings import dice_in
from lootwright.formats.sheets.reading import Reading
from lootwright.formats.sheets.reading.tables import TableReader
from lootwright.formats.sheets.splicing import NewCell, with_cells

_DIGITS = 8  # significant ones, of a share that no decimal gives exactly
_SPAN = re.compile(r"(\d+)\.\.(\d+)")


def amend(path: str, options: ReaderOptions, amendments: Sequence[Amendment]) -> Rewrite:
    sheets = text_sheets(decode_sheet(read_bytes(path), path, options.encoding)[0], path, options)
    if is_treasure_classes(sheets[0]):
        raise UsageError("Diablo's treasure classes cannot be written back", "Change it by hand.")
    readers = Reading(path, sheets, guess_description(path, sheets, options)).readers
    new: list[NewCell] = []
    notes: list[str] = []
    for name, group in groupby(amendments, lambda each: each.table):
        own = list(group)
        if (reader := readers.get(name.removesuffix("#once"))) is None:
            raise own[0].refused("it stands for several rows, or for rows within a row")
        amender = _TableAmender(reader)
        new += amender.cells(own)
        notes += amender.notes
    return Rewrite(with_cells(new, options.encoding), path, options.given(), notes)


class _TableAmender:
    def __init__(self, table: TableReader) -> None:
        self.table, self.block, self.lines = table, table.block, table.lines
        self.notes: list[str] = []

    def cells(self, amendments: list[Amendment]) -> Iterator[NewCell]:
        for each in amendments:
            if each.key == "quantity":
                yield from (cell for row in self._rows(each) for cell in self._quantity(row, each))
            elif each.value.constant is None:
                raise each.refused("a sheet holds a number there, and no formula")
        if odds := [each for each in amendments if each.key != "quantity"]:
            column = self.table.part.odds
            yield from self._ranges(column, odds) if column and self.table.die else self._shares(odds)

    def _rows(self, amendment: Amendment) -> list[Row]:
        if not (rows := self.lines[amendment.position].rows):
            raise amendment.refused("it stands for a gap, for several rows, or for rows within a row")
        return rows

    def _cell(self, row: Row, column: Column, text: str) -> NewCell:
        return NewCell(self.block.sheet, row, column.index, text)

    def _shares(self, amendments: list[Amendment]) -> Iterator[NewCell]:
        """Chances that share one pick must still add up to 100%, or they would be tried one by one."""
        values, reader = {each.position: Fraction(each.value.constant) for each in amendments}, self.table.reader
        for each in (each for each in amendments if self._rows(each) and not self.lines[each.position].odds):
            raise each.refused("the sheet has no column of odds", "Add one that is headed Weight.")
        if self.table.pick in SHARED_PICKS:
            values = {at: Fraction(each.entry.weight.constant) for at, each in enumerate(self.lines)} | values
            total = sum(values.values()) or Fraction(1)
            if total != 100:
                self.notes.append(f'The other chances of "{self.table.name}" were scaled, so that all add up to 100%.')
            values = {at: value / total for at, value in values.items()}
        for at, value in values.items():
            _, rows, column = self.lines[at]
            if column and value != reader.share(rows[0], column):
                old = rows[0].cell(column.index)
                is_one_in = column.role == "one-in" and value and old.replace(".", "").isdigit()
                text = _decimal(1 / value) if is_one_in else _share_like(old, value, reader.out_of[column])
                yield self._cell(rows[0], column, text.replace(".", reader.marks[column] or "."))

    def _ranges(self, odds: Column, amendments: list[Amendment]) -> Iterator[NewCell]:
        """The rows below move up or down, and the die gets as many faces as they need."""
        end, dice = self.block.one("to"), self.table.die
        used = [row for row in self.table.part.rows if not cells.is_blank(row.cell(odds.index))]
        spans = {row.number: cells.die_range(self.block.range_text(row, odds)) or (0, -1) for row in used}
        rows = sorted(used, key=lambda row: spans[row.number])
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
            widths[last] += each.value.constant - self.lines[each.position].entry.weight.constant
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
            self.notes.append(f'Table "{self.table.name}" is now rolled with a d{top}.')
            if (header := self.block.header) and dice_in(heading := header.cell(odds.index)):
                yield self._cell(header, odds, re.sub(r"(?<=[dD])(?:\d+|%)", str(top), heading, count=1))

    def _quantity(self, row: Row, amendment: Amendment) -> Iterator[NewCell]:
        text, item = amendment.value.text, self.table.part.item
        span = _SPAN.fullmatch(text.replace(" ", ""))
        low, high = self.block.one("min"), self.block.one("max")
        if column := self.block.one("quantity"):
            has_dashes = any(re.fullmatch(r"\d+ ?[-–] ?\d+", cell) for cell in column.cells)
            yield self._cell(row, column, f"{span[1]}-{span[2]}" if span and has_dashes else text)
        elif low and high and (span or text.isdigit()):
            yield from map(self._cell, (row, row), (low, high), span.groups() if span else (text, text))
        elif item and (count := cells.counted(row.cell(item.index))):
            yield self._cell(row, item, f"{count[1]} x{text}" if text.isdigit() else f"{text} {count[1]}")
        else:
            raise amendment.refused("the sheet has no column that could hold it", "Add one that is headed Quantity.")


def _share_like(old: str, value: Fraction, out_of: Fraction) -> str:
    """In the form that the cell had. `out_of` is the bare number that stands for 1."""
    if one_in := re.fullmatch(r"(1 ?(?:/|in) ?).+", old) if value else None:
        return one_in[1] + _decimal(1 / value)
    if old.endswith("%") or not cells.is_amount(old) or "/" in old:
        return _decimal(value * 100) + (" %" if old.endswith(" %") else "%")
    return _decimal(value * out_of)


def _decimal(value: Fraction) -> str:
    exact = cells.written(value)
    return f"{Decimal(f'{float(value):.{_DIGITS}g}' if isinstance(exact, str) else repr(exact)):f}"
