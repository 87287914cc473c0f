"""A sheet as rows of text, whatever file it came from."""

import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from functools import reduce
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.advice import SetOption
from lootwright.errors import Place, UsageError
from lootwright.escaping import inert_cell
from lootwright.formats.harvest import LeftOut

NOWHERE = 10**9  # the place of a cell that a layout adds


class Number(str):
    """A cell that was stored as a number, so its point is a decimal point."""

    __slots__ = ()


class Row(NamedTuple):
    number: int
    cells: Sequence[str]
    places: Sequence[int] = ()  # where each cell is in the file's row, if they have been rearranged

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def place(self, index: int) -> int:
        return self.places[index] if index < len(self.places) else NOWHERE if self.places else index

    def rearranged(self, indexes: Sequence[int]) -> "Row":
        return Row(self.number, [*map(self.cell, indexes)], [*map(self.place, indexes)] if self.places else indexes)

    def with_cell(self, index: int, text: str) -> "Row":
        return self._replace(cells=[*self.cells[:index], text, *self.cells[index + 1 :]])

    def continued(self, more: "Row") -> "Row":
        """With the rest of its text, which was wrapped onto another line."""
        last = max(index for index, cell in enumerate(self.cells) if cell)
        return self.with_cell(last, " ".join([self.cells[last], *more.filled]))

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Sheet(NamedTuple):
    name: str  # of its table, if it has only one
    label: str  # what messages call it
    rows: list[Row]  # without the empty ones
    separator: str = ""  # in a text file
    has_header: bool | None = None
    merged: Container[tuple[int, int]] = ()  # the row's number and column's index of each copy of a merged cell
    captions: Sequence[str] = ()  # what stands above it, outside its rows: first its title
    is_markdown: bool = False
    is_named: bool = False  # as in a workbook, whose other sheets have rows of the same numbers
    roles: Mapping[str, str] = {}  # by heading, as evidence from outside the sheet suggests
    # The first sheet of a file speaks for it:
    remarks: Sequence[str] = ()
    left_out: Sequence[LeftOut] = ()  # what is on no sheet
    options: Mapping[str, Any] = {}  # for the whole file, such as its separator

    def option(self, row: Row, kind: str) -> SetOption:
        return SetOption("rows", kind, f"{self.name}!{row.number}" if self.is_named else str(row.number))

    def place(self, row: Row) -> Place:
        return Place(self.label, row.number, 0, " | ".join(row.cells[:40]).strip(" |"))


class Budget:
    """Counts the cells of one file."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cells = 0

    def spend(self, cells: int) -> None:
        self.cells += cells
        if self.cells > limits.SHEET_CELLS:
            fix = "Split it, or delete the stray cells that lie far from the tables."
            raise UsageError.at(self.name, f"has more than the limit of {limits.SHEET_CELLS:,} cells", fix)


def rows_of(numbered: Iterable[tuple[int, Iterable[Any]]], name: str) -> list[Row]:
    """Short rows count as wide as the widest, since every column is read for every row."""
    rows, width = [], 0
    for number, values in numbered:
        cells = [_text(value) for value in values]
        if any(cells):
            rows.append(Row(number, cells))
            width = max(width, len(cells))
            Budget(name).spend(width * len(rows))
    return rows


def letter(index: int) -> str:
    """A column's name in a spreadsheet."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def letter_index(name: str) -> int:
    return reduce(lambda before, each: before * 26 + ord(each) - ord("A") + 1, name.upper(), 0) - 1


def _text(value: Any) -> str:
    if isinstance(value, Number):
        return value
    if isinstance(value, str):
        text = value.strip()
        if not text.isascii():
            text = unicodedata.normalize("NFC", text).replace("\xa0", " ").strip("\ufeff\u200b")
        return text[1:] if text.startswith("'") and inert_cell(text[1:]) == text else text
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Decimal):  # a spreadsheet shows 15 digits, and the rest are noise
        return Number(f"{value:.15g}" if isinstance(value, float) else value)
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, timedelta) else str(getattr(value, "value", value))
