"""Tables that are read by rolling dice and finding the row whose range holds the total."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm
from typing import NamedTuple

from lootwright import limits
from lootwright.errors import FormulaError
from lootwright.formats.harvest import Unreadable
from lootwright.formulas import as_formula
from lootwright.formulas.outcomes import TooManyOutcomes, outcomes

_COUNTED = re.compile(r"([0-9]{1,3}d[0-9]{1,3}(?: ?[-+*x×] ?[0-9][0-9,]{0,8})?) ([^\W\d_]+(?:[-'’ ][^\W\d_]+){0,3})")
_NOT_A_NAME = re.compile(r"(?i)\b(?:and|or|plus|with|per|times|x|damage|(?:round|turn|minute|hour|day|week|year)s?)\b")


class Stretch(NamedTuple):
    """Totals, from `low` to `high`, that all give the same rows."""

    low: int | Fraction
    high: int | Fraction
    ways: int  # of rolling one of them
    rows: tuple[int, ...]


def stretches(dice: str, ranges: Sequence[tuple[float, float]]) -> list[Stretch]:
    """All that the dice can show, in order. A stretch with no rows is a gap, and one with several an overlap."""
    totals, ways_before = _totals(dice)
    spans = [(bisect_left(totals, low), bisect_right(totals, high)) for low, high in ranges]
    edges = sorted({0, len(totals), *(edge for span in spans if span[0] < span[1] for edge in span)})
    rows: list[list[int]] = [[] for _ in edges]
    shared = 0
    for row, (start, end) in enumerate(spans):
        covered = range(bisect_left(edges, start), bisect_left(edges, end)) if start < end else ()
        if (shared := shared + max(0, len(covered) - 1)) > limits.OVERLAPS:
            raise Unreadable(f"its ranges overlap more than the limit of {limits.OVERLAPS:,} times", "Split it.")
        for index in covered:
            rows[index].append(row)
    return [
        Stretch(totals[start], totals[end - 1], ways_before[end] - ways_before[start], tuple(rows[index]))
        for index, (start, end) in enumerate(pairwise(edges))
    ]


def laid_out(weights: Sequence[int]) -> list[tuple[int, int]]:
    """Ranges that follow on, each as wide as its weight. That of a weight of 0 ends before it starts."""
    return [(start, end - 1) for start, end in pairwise(accumulate(weights, initial=1))]


def counted_item(result: str) -> tuple[str, str] | None:
    """The dice and the name of a result such as "2d6 gold". Dice in a sentence count something else."""
    match = _COUNTED.fullmatch(result)
    return (match[1], match[2]) if match and not _NOT_A_NAME.search(match[2]) else None


def _totals(dice: str) -> tuple[Sequence[int | Fraction], Sequence[int]]:
    """In order; and for each, the ways to roll less. One die may have too many faces to list."""
    if (die := re.fullmatch(r"(?i)1?d([1-9][0-9]{0,17})", dice)) and (faces := int(die[1])) <= limits.SIDES:
        return range(1, faces + 1), range(faces + 1)
    try:
        formula = as_formula(dice)
        chances = {} if formula.names else outcomes(formula, {})
    except (FormulaError, TooManyOutcomes):
        chances = {}
    totals = sorted(total for total in chances if type(total) is int or type(total) is Fraction)
    if not chances or len(totals) < len(chances):
        fix = "Use dice, numbers and arithmetic, as in 2d6 + 1 or 4d6kh3, with at most a million totals."
        raise Unreadable(f'the odds of the dice "{dice:.60}" cannot be worked out', fix)
    whole = lcm(*(chance.denominator for chance in chances.values()))
    return totals, [0, *accumulate(int(chances[total] * whole) for total in totals)]
