"""What the cells of a column show about it, whatever its heading says."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from lootwright.formats.sheets import cells

Span = tuple[float, float]
_WHOLES = (1, 100, 1000, 10_000)
_DIE_SIZES = (4, 6, 8, 10, 12, 20, 100)


def add_up(groups: Iterable[Sequence[str]]) -> bool:
    """Whether each group of numbers makes the same whole, such as 1 or 100, but for rounding."""
    wholes = list(_WHOLES)
    for group in groups:
        total = Fraction(0)
        for cell, times in Counter(group).items():
            if amount := cells.any_amount(cell):
                total += amount.value * times
            elif not cells.is_blank(cell):
                return False
        if not (wholes := [whole for whole in wholes if abs(total - whole) * 500 <= whole]):
            return False
    return True


def follow_on(lows: Sequence[str], highs: Sequence[str] = ()) -> bool:
    """Whether each range starts just after the last one ends, or anew after the top of a die."""
    runs = _runs(lows, highs or lows)
    is_unbroken = all(after[0] == before[1] + 1 for run in runs for before, after in pairwise(run))
    are_dice = len(runs) == 1 or all(run[0][0] == 1 and run[-1][1] in _DIE_SIZES for run in runs)
    return 0 < len(runs) < len(lows) and is_unbroken and are_dice


def are_percentile(ranges: Sequence[str]) -> bool:
    """Whether they rise from 1 to 100, once or several times. They may have gaps."""
    runs = _runs(ranges, ranges)
    return 0 < len(runs) < len(ranges) and all(run[0][0] == 1 and run[-1][1] == 100 for run in runs)


def are_ranges(column: Sequence[str]) -> bool:
    """Whether they are the ranges of a die, in any order, as against counts such as 1-3."""
    ordered = sorted(column, key=lambda cell: cells.die_range(cell) or (0, 0))
    return any(map(cells.is_span, column)) and (follow_on(column) or follow_on(ordered) or are_percentile(column))


def _runs(lows: Sequence[str], highs: Sequence[str]) -> list[list[Span]]:
    """The ranges, cut wherever they stop rising. None at all, if a cell is no range."""
    runs: list[list[Span]] = []
    for low, high in zip(map(cells.die_range, lows), map(cells.die_range, highs), strict=False):
        if not low or not high or len(lows) != len(highs):
            return []
        if not runs or low[0] <= runs[-1][-1][0]:
            runs.append([])
        runs[-1].append((low[0], high[1]))
    return runs
