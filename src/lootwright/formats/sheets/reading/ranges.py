"""A column of die ranges, as weights."""

import re
from collections.abc import Sequence

from lootwright.advice import SetOption, advise
from lootwright.formats.die_tables import Stretch, stretches
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import Region
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import Row, Sheet

_DIGIT_DICE = {"d44": "1d4 * 10 + 1d4", "d66": "1d6 * 10 + 1d6", "d88": "1d8 * 10 + 1d8"}
_DIGIT_DICE["d666"] = "1d6 * 100 + 1d6 * 10 + 1d6"
Written = Sequence[tuple[Row, str]]  # rows, each with the text of its range


def range_weights(written: Written, dice: str, sheet: Sheet, region: Region) -> dict[tuple[int, ...], int]:
    """The weight of each set of rows that one total gives. The empty set is a gap."""
    spans = read_ranges(written, sheet)
    found = totals_of(dice, _closed_up(spans, region.gaps) if region.gaps in ("above", "below") else spans)
    weights: dict[tuple[int, ...], int] = {}
    for index, stretch in enumerate(found):
        if not stretch.rows and region.gaps is None:
            near = written[next((each.rows[0] for each in [*found[index:], *found[index::-1]] if each.rows), 0)][0]
            ways = SetOption("gaps", "nothing"), SetOption("gaps", "reroll"), SetOption("die")
            fix = advise("Mend the ranges, or use {} or {}. If the dice are others, use {}.", *ways)
            if all(low == high for low, high in spans):
                more = "{} If each number is where its row starts, use {}; where it ends, {}."
                fix = advise(more, fix, SetOption("gaps", "above"), SetOption("gaps", "below"))
            cause = f"no row has {_totals(stretch)} of {dice}, next to row {near.number}"
            raise Unreadable(cause, fix, sheet.place(near))
        if len(stretch.rows) > 1 and region.overlaps is None:
            first, second = (written[row][0] for row in stretch.rows[:2])
            fix = advise("Mend the ranges, or use {} to give every row with the total.", SetOption("overlaps", "all"))
            cause = f"rows {first.number} and {second.number} both have {_totals(stretch)}"
            raise Unreadable(cause, fix, sheet.place(second))
        if stretch.rows or region.gaps == "nothing":
            weights[stretch.rows] = weights.get(stretch.rows, 0) + stretch.ways
    return weights


def read_ranges(written: Written, sheet: Sheet) -> list[tuple[float, float]]:
    spans = [_span(row, text, sheet) for row, text in written]
    if len(spans) > 1 and spans[0] == (100, 100) and spans[1][0] == 1:
        spans[0] = (0, 0)
    if len(spans) > 1 and spans[-1] == (0, 0) and spans[-2][1] == 9:
        spans[-1] = (10, 10)  # as a d10 shows it
    return spans


def totals_of(dice: str, spans: Sequence[tuple[float, float]] = ()) -> list[Stretch]:
    """A Fate die shows -1, 0 or 1. Percentile dice are read from 00 to 99, if the ranges start there."""
    formula = re.sub(r"(?i)\b([0-9]{1,3})df\b", r"(\1d3 - 2 * \1)", _DIGIT_DICE.get(dice.lower(), dice))
    is_from_zero = re.fullmatch(r"1?d(?:10{1,3}|%)", dice) and spans and min(spans)[0] == 0
    return stretches(f"{formula} - 1" if is_from_zero else formula, spans)


def _closed_up(spans: list[tuple[float, float]], taker: str | None) -> list[tuple[float, float]]:
    """Each gap goes to the row above it, or to the one below."""
    if taker == "above":
        starts = [low for low, _ in spans[1:]] + [cells.OPEN]
        return [(low, max(high, start - 1)) for (low, high), start in zip(spans, starts, strict=True)]
    ends = [-cells.OPEN] + [high for _, high in spans[:-1]]
    return [(min(low, end + 1), high) for (low, high), end in zip(spans, ends, strict=True)]


def _span(row: Row, text: str, sheet: Sheet) -> tuple[float, float]:
    span = cells.signed_range(text)
    if span and span[0] <= span[1]:
        return span
    if cells.is_date(text):
        cause = f'row {row.number} has the date "{text}" for a range: a spreadsheet turns 1-5 into a date'
        raise Unreadable(cause, "Format the column as text, and type the range again.", sheet.place(row))
    cause = f'row {row.number} has "{text:.40}", which is not a range' if text else f"row {row.number} has no range"
    fix = "Write it as 7, 01-05 or 19+. If the column is something else, say so with {}; if the row is no entry, {}."
    raise Unreadable(cause, advise(fix, SetOption("columns"), sheet.option(row, "ignore")), sheet.place(row))


def _totals(stretch: Stretch) -> str:
    return str(stretch.low) if stretch.low == stretch.high else f"{stretch.low}-{stretch.high}"
