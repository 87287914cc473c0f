"""A region's cells, laid out as its description says: a row for each entry, and a role for each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lootwright.advice import SetOption, advise, joined
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import Region
from lootwright.formats.sheets import cells, layouts
from lootwright.formats.sheets.description import CHANCES, ODDS, RANGES, rows_by_kind
from lootwright.formats.sheets.grid import Row, Sheet, letter


@dataclass(eq=False)
class Column:
    index: int
    name: str  # its heading, or else its letter
    rows: Sequence[Row] = field(repr=False)
    role: str = ""

    @cached_property
    def cells(self) -> list[str]:
        """Those that are not blank."""
        return [cell for row in self.rows if not cells.is_blank(cell := row.cell(self.index))]

    @cached_property
    def is_numeric(self) -> bool:
        sample = self.cells[:1000]
        return sum(map(cells.is_numeric, sample)) * 2 > len(sample)

    @property
    def is_id(self) -> bool:
        return self.name.lower().endswith("id")

    @property
    def says_item(self) -> bool:
        return "item" in cells.words(self.name).split()

    def says(self, row: Row) -> bool:
        return not cells.is_blank(row.cell(self.index))

    def option(self, role: str) -> SetOption:
        return SetOption("columns", role, self.name)

    def doubt(self, cause: str, cases: dict[str, str]) -> Unreadable:
        """`cases` are the roles that it may have, each with when it would."""
        return Unreadable(
            cause, joined(" ", (advise("If {}, use {}.", it, self.option(at)) for at, it in cases.items()))
        )


class Part(NamedTuple):
    """One table's share of a block. `label` tells it from the others, and is "" if there are none."""

    label: str
    rows: list[Row]
    odds: Column | None
    item: Column | None


class Block:
    def __init__(self, sheet: Sheet, region: Region) -> None:
        self.sheet, self.region = sheet, region
        self.kinds = rows_by_kind(sheet, region.rows)
        self.header, self.rows, self.spare = layouts.lay_out(sheet, region, self.kinds)
        self.columns: list[Column] = []
        names: set[str] = set()
        for index in range(max((len(row.cells) for row in [*self.rows, self.header] if row), default=0)):
            if self.heading(index) or any(row.cell(index) for row in self.rows):
                name = self.heading(index) or letter(index)
                names.add(name := f"{name} ({letter(index)})" if name in names else name)
                self.columns.append(Column(index, name, self.rows, region.columns.get(name, "")))

    def heading(self, index: int) -> str:
        """Programs often write their header as a comment."""
        return (
            re.sub(r"^(?:# |//+ ?)(?=[a-z]\w*$)", "", " ".join(self.header.cell(index).split())) if self.header else ""
        )

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def one(self, *roles: str) -> Column | None:
        return next(iter(self.having(*roles)), None)

    def of_kind(self, *kinds: str) -> list[Row]:
        return [row for row, kind in self.kinds if kind in kinds]

    @cached_property
    def captions(self) -> list[str]:
        """All that stands above it, nearest first."""
        above = [row.filled[0] for row in self.of_kind("title", "note") if row.number < self.rows[0].number]
        return [self.title, *reversed(above), *self.sheet.captions, self.sheet.name]

    @cached_property
    def title(self) -> str:
        start, stop = layouts.column_spans(self.region)[0]
        said = [cell for row in self.of_kind("title")[-1:] for cell in row.cells[start:stop] if cell]
        return re.sub(r"(?i)^table: *", "", said[0]).rstrip(": ") if said else ""

    @property
    def odds(self) -> list[Column]:
        """Several columns of one kind are a table each."""
        return self.having(*RANGES) or self.having("weight") or self.having(*CHANCES)

    @property
    def has_odds(self) -> bool:
        return bool(self.having(*ODDS, "item-weight", "item-chance"))

    def groups(self) -> dict[str, list[Row]]:
        """The rows of each table. A blank in a column of tables means the one above; several such make one name."""
        columns, is_typed = self.having("table"), self.one("type")
        groups: dict[str, list[Row]] = {}
        spellings: dict[str, str] = {}
        names = [""] * len(columns)
        for row in self.rows:
            own = [row.cell(each.index) for each in columns]
            if any(own) and not is_typed:
                own = [cell and spellings.setdefault(cells.plain(cell).rstrip("."), cell) for cell in own]
            names = [cell or above for cell, above in zip(own, names, strict=True)]
            if columns and not any(names):
                cause = f'row {row.number} names no table in column "{columns[0].name}"'
                raise Unreadable(cause, "Fill it in.", self.sheet.place(row))
            if not any(own) or len(row.filled) > 1:
                groups.setdefault(" ".join(filter(None, names)), []).append(row)
        if not groups:
            raise Unreadable("there are no rows under the header", "Add one for each item.")
        return groups

    def parts(self) -> Iterator[Part]:
        """A table for each group of rows, column of odds and column of items."""
        items, every, absent = self.having("item", "packed"), self.odds, list[Column | None]([None])
        for group, rows in self.groups().items():
            for odds in every or absent:
                for item in items or absent:
                    labels = [group, odds and every[1:] and odds.name, item and items[1:] and item.name]
                    own = [row for row in rows if row.cell(item.index)] if item and items[1:] and not odds else rows
                    yield Part(" ".join(str(each) for each in labels if each), own, odds, item)

    def range_text(self, row: Row, column: Column) -> str:
        text, end = row.cell(column.index), self.one("to")
        return f"{text}-{row.cell(end.index)}" if end and row.cell(end.index) else text
