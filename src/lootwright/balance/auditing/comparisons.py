"""The tests of an audit, and their correction for being many."""

from math import sqrt
from typing import NamedTuple


class Comparison(NamedTuple):
    """One test of the log against the deck. `p_value` is corrected for the number of tests, and 0 is impossible.

    By `test`, `observed` and `expected` are: for "rate", the rolls with such a drop; for "rate when likelier" and
    "rate when rarer", those among the rolls that had a higher or lower chance of it; for "quantity", its mean
    quantity in a roll that has it; for "total", its whole quantity; for "roll", the rolls that the deck cannot give.
    """

    table: str
    kind: str
    name: str
    test: str
    observed: float
    expected: float
    p_value: float
    fits: bool = True


def corrected(comparisons: list[Comparison], alpha: float) -> list[Comparison]:
    """By Holm's method, which holds however the tests depend on each other. The worst comes first."""

    def badness(each: Comparison) -> tuple[float, float]:
        return each.p_value, -round(abs(each.observed - each.expected) / sqrt(1 + each.expected), 9)

    results, highest = [], 0.0
    for rank, each in enumerate(sorted(comparisons, key=badness)):
        highest = max(highest, min(1.0, each.p_value * (len(comparisons) - rank)))
        results.append(each._replace(p_value=highest, fits=highest > alpha))
    return results
