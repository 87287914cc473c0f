"""What is known of a block's columns while their roles are found."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import CHANCES, ODDS
from lootwright.formats.sheets.grid import Row, letter
from lootwright.formats.sheets.guessing.headings import TOTAL, meaning

_HUGE = Fraction(10**100)  # a larger number might not fit a float
Proposals = Iterator[tuple[Column, str]]  # what a rule gives: roles for some columns


class Evidence:
    """Until all is settled, a column's role may be a hint at one, as `meaning` gives it."""

    def __init__(self, block: Block) -> None:
        self.block, self.region, self.all = block, block.region, block.columns
        self.having, self.one = block.having, block.one
        self.given: dict[Column, str] = {}  # by the user, who names a column by its heading, or else by its letter
        self.matched = {"*"}  # keys of the region's `columns`
        by_name = {each.name: [each] for each in self.all}
        for key, role in self.region.columns.items():
            named = by_name.get(key) or [each for each in self.all if words(each.name) == words(key) != ""]
            for column in named or [each for each in self.all if letter(each.index) == key.strip().upper()]:
                self.given[column] = role
                self.matched.add(key)
        for column in self.all if "*" in self.region.columns else ():
            if meaning(column.name) not in ODDS and not (column is self.all[0] and column.is_numeric):
                self.given.setdefault(column, self.region.columns["*"])

    @cached_property
    def entries(self) -> list[Row]:
        """The rows that are evidence: not totals, nor stray lines."""
        rows = [row for row in self.block.rows if len(row.filled) > 1]
        return [row for row in rows if not any(TOTAL.fullmatch(cell) for cell in row.filled[:3])]

    def values(self, column: Column) -> list[str]:
        return [cell for row in self.entries if (cell := row.cell(column.index))]

    def meaning(self, column: Column) -> str:
        return meaning(self.block.heading(column.index))

    def is_total(self, row: Row) -> bool:
        names = [row.cell(each.index) for each in self.having("item", "subtable")]
        is_named = any(map(TOTAL.fullmatch, names)) or (TOTAL.fullmatch(row.cell(self.all[0].index)) and not any(names))
        return bool(is_named and self.all[1:]) and not any(row.cell(it.index) for it in self.having("range", "type"))

    def false_totals(self, totals: list[Row]) -> list[Row]:
        """Those whose odds are not the sum of the entries above, nor of those since the last total. Soma is a drink."""
        if not (totals and (column := self.one("weight", *CHANCES))):
            return [row for row in totals if not self.is_total(row)]
        false: list[Row] = []
        whole, since, summing = 0.0, 0.0, {row.number for row in totals}
        for row in sorted([*self.block.rows, *totals], key=lambda row: row.number):
            value = float(min(it.value, _HUGE)) if (it := cells.any_amount(row.cell(column.index))) else 0.0
            if row.number not in summing:
                whole, since = whole + value, since + value
                continue
            is_sum = not value or any(math.isclose(value, each, rel_tol=0.02) for each in (whole, since))
            false += [] if is_sum and self.is_total(row) else [row]
            since = 0.0
        return false
