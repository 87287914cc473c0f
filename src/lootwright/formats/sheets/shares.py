"""Columns of weights and chances, as exact numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import fsum

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.cells import Amount
from lootwright.formats.sheets.column import Column
from lootwright.formats.sheets.grid import Row, Sheet

_WHOLE, _PERCENT = Fraction(1), Fraction(1, 100)
_SCALES = _PERCENT, Fraction(1, 1000), Fraction(1, 10_000), Fraction(1, 1_000_000)
_MOST_ROUNDING = 0.01
_IN_WORDS = {"always": 1, "guaranteed": 1, "never": 0}


class Shares:
    """One column's numbers. `groups` are the rows of each table, since a column has the same units in all of them.

    `apart` has every chance tried on its own.
    """

    def __init__(
        self, column: Column, groups: Sequence[Sequence[Row]], sheet: Sheet, options: ReaderOptions, apart: bool = False
    ) -> None:
        self.column, self.sheet, self.options = column, sheet, options
        self.mark = mark_of(column, sheet, options)
        self.amounts = {cell: self._amount(cell) for cell in column.cells}
        found = [[each for row in rows if (each := self.amounts.get(row.cell(column.index)))] for rows in groups]
        self.scale = self._scale([amounts for amounts in found if amounts])
        self._all_fill = all(self._fill(amounts, self.scale) for amounts in found if amounts)
        self._row_count = sum(map(len, groups))
        # A table's chances share one pick if they add up to 100%. Otherwise they are tried one by one.
        self._separate = {
            row.number
            for rows, amounts in zip(groups, found, strict=True)
            if column.role != "weight"
            and (apart or column.role in ("separate", "keep") or not self._is_one_pick(amounts))
            for row in rows
        }
        self._is_rescaled = column.role != "weight" and any(
            abs(self._total(amounts, self.scale) - 1) > 1e-12
            for rows, amounts in zip(groups, found, strict=True)
            if amounts and not self.is_separate(rows[0])
        )

    def is_separate(self, row: Row) -> bool:
        return row.number in self._separate

    def value(self, row: Row) -> Fraction:
        cell, name = row.cell(self.column.index), self.column.name
        what = "weight" if self.column.role == "weight" else "chance"
        if cells.is_blank(cell):
            if self.options.blank is None:
                fix = "Fill it in, or say what a blank means: --blank 0 leaves such rows out."
                raise Unreadable(f'row {row.number} has no {what} in column "{name}"', fix, self.sheet.place(row))
            found: Amount | None = Amount(Fraction(str(self.options.blank)), False, Fraction(0))
        else:
            found = self.amounts[cell]
        if found is None or found.value < 0:
            kind = "a date: a spreadsheet turns 1/8 into one" if cells.is_date(cell) else f"not a {what}"
            form = "a number from 0 up" if what == "weight" else "it as 25%, 0.25 or 1/4"
            fix = f"Write {form}. If the column is something else, use {self.column.option('data')}."
            raise Unreadable(
                f'row {row.number} has "{cell:.40}" in column "{name}", which is {kind}', fix, self.sheet.place(row)
            )
        value = found.value if found.is_share else found.value * self.scale
        if value > 1 and what == "chance":
            fix = f"Mend it. If these are weights, use {self.column.option('weight')}."
            raise Unreadable(
                f'row {row.number} has "{cell}" in column "{name}", which is more than 100%', fix, self.sheet.place(row)
            )
        return value

    @property
    def reading(self) -> str:
        if self.column.role == "weight":
            return "weight"
        units = {_WHOLE: "as written", _PERCENT: "in percent"}.get(self.scale, f"out of {1 / self.scale}")
        units += ", but scaled to 100% where rounding misses it" * self._is_rescaled
        if self.is_mixed:
            return f"chance {units}, one row to a roll where a table adds up to 100%, else each row tried on its own"
        return f"chance {units}, " + ("each row tried on its own" if self._separate else "one row to a roll")

    @property
    def is_mixed(self) -> bool:
        """Whether some of its tables share a pick, and others do not."""
        return self.column.role != "weight" and 0 < len(self._separate) < self._row_count

    def _is_one_pick(self, amounts: list[Amount]) -> bool:
        """Among tables that do not add up, one that comes to 99% is not rounded."""
        is_near = abs(self._total(amounts, self.scale) - 1) <= _MOST_ROUNDING / 2
        return self._all_fill or (len(amounts) > 1 and is_near and self._fill(amounts, self.scale))

    def _amount(self, cell: str) -> Amount | None:
        if self.column.role != "weight" and (said := cells.plain(cell)) in _IN_WORDS:
            return Amount(Fraction(_IN_WORDS[said]), True, Fraction(0))
        return cells.amount(cell[1:].strip() if cell[0] in "~≈" else cell, self.mark)

    def _scale(self, groups: list[list[Amount]]) -> Fraction:
        """What a bare number is multiplied by."""
        column = self.column
        bare = [each.value for amounts in groups for each in amounts if not each.is_share and each.value]
        has_signs = any(cell.endswith("%") for cell in column.cells)
        if column.role == "weight" and bare and has_signs:
            raise Unreadable(f'column "{column.name}" mixes percentages and plain numbers', "Write them all alike.")
        if not bare or column.role in ("weight", "fraction"):
            return _WHOLE
        if self.options.out_of:
            return 1 / Fraction(str(self.options.out_of))
        if column.role == "percent" and column.is_given:
            return _PERCENT
        for unit in _SCALES:
            if all(self._fill(each, unit) for each in groups):
                return unit
        if max(bare) > 1:
            if column.role != "chance":
                return _PERCENT
            other = f"{column.option('weight')} for weights"
            if max(bare) > 100:
                cause = f'column "{column.name}" has {cells.written(max(bare))}, which is more than 100%'
                raise Unreadable(cause, f"Say what its chances are out of, as in --out-of 10000, or use {other}.")
        else:
            if scale := self._small_scale(groups, min(bare), has_signs):
                return scale
            other = f"{column.option('fraction')} if 1 is 100%"
        example = cells.written(max(bare))
        cause = f'{example} in column "{column.name}" may or may not mean {example}%'
        raise Unreadable(cause, f"Use {column.option('percent')} if it does, or {other}.")

    def _small_scale(self, groups: list[list[Amount]], least: Fraction, has_signs: bool) -> Fraction | None:
        """For a column in which no number is above 1. None if 0.5 could be 50% as well as 0.5%."""
        fills = all(self._fill(amounts, _WHOLE) for amounts in groups)
        if self.column.role == "percent":
            return None if fills else _PERCENT
        return _WHOLE if least < 1 and (fills or not has_signs) else None

    @staticmethod
    def _fill(amounts: list[Amount], scale: Fraction) -> bool:
        """Whether they add up to 100%, but for rounding."""
        rounding = fsum(float(each.precision) * (1.0 if each.is_share else float(scale)) for each in amounts)
        allowed = min(rounding, _MOST_ROUNDING) if len(amounts) > 2 else 0
        return abs(Shares._total(amounts, scale) - 1) <= 1e-12 + allowed

    @staticmethod
    def _total(amounts: list[Amount], scale: Fraction) -> float:
        return fsum(
            float(min(each.value, Fraction(10**12))) * (1.0 if each.is_share else float(scale)) for each in amounts
        )


def mark_of(column: Column, sheet: Sheet, options: ReaderOptions) -> str:
    """The column's decimal mark."""
    if options.decimal:
        return "," if options.decimal == "comma" else "."
    if mark := cells.decimal_mark(column.cells, sheet.separator):
        return mark
    example = next(cell for cell in column.cells if not cells.decimal_mark([cell], sheet.separator))
    cause = f'"{example:.40}" in column "{column.name}" may have a decimal mark or a thousands separator'
    raise Unreadable(cause, "Say which mark is the decimal one: --decimal point or --decimal comma.")
