"""What an audit compares, and the tests by which it does so."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from lootwright.balance.measures import Subject, items_of
from lootwright.tables import Deck
from lootwright.tables.graph import reachable

_MOST_GROUPS = 200
_BINS = 10
_LEAST_IN_BIN = 20  # expected drops; with fewer, the chi-square tail is too thin


class Comparison(NamedTuple):
    """One test of the log against the deck. `p_value` is corrected for the number of tests, and 0 is impossible.

    By `test`, `observed` and `expected` are: for "rate", the rolls with such a drop; for "quantity", its mean
    quantity in those; for "total", its whole quantity; for "drought", the longest run of rolls without it.
    """

    table: str
    kind: str
    name: str
    test: str
    observed: float
    expected: float
    p_value: float
    fits: bool = True


def corrected(comparisons: Iterable[Comparison], alpha: float) -> list[Comparison]:
    """By Holm's method, which holds however the tests depend on each other. The worst comes first."""
    ordered = sorted(comparisons, key=lambda each: each.p_value)
    results, highest = [], 0.0
    for rank, each in enumerate(ordered):
        highest = max(highest, min(1.0, each.p_value * (len(ordered) - rank)))
        results.append(each._replace(p_value=highest, fits=highest > alpha))
    return results


def groups_of(deck: Deck, table: str) -> dict[Subject, frozenset[str]]:
    """The items of each tag and nested table. Together they can show a fault that each is too rare to show."""
    names = reachable([table], deck.children)
    below = {name: items_of(deck, name) for name in names[1 : _MOST_GROUPS + 1]}
    groups: dict[Subject, set[str]] = {}
    for entry in (entry for name in names for entry in deck.tables[name].entries if not entry.nothing):
        for tag in entry.tags:
            groups.setdefault(Subject("tag", tag), set()).update(
                [entry.name] if entry.is_item else below.get(entry.table, ())
            )
    groups.update({Subject("table", name): set(items) for name, items in below.items()})
    cards = {name for name in names if deck.tables[name].slots}
    distinct: dict[frozenset[str], Subject] = {}
    for subject, items in groups.items():
        if len(items - cards) > 1 and len(distinct) < _MOST_GROUPS:
            distinct.setdefault(frozenset(items - cards), subject)
    return {subject: items for items, subject in distinct.items()}


@lru_cache(maxsize=4096)  # a large deck has many items with the same chance and count
def binomial_p(hits: int, trials: int, chance: float) -> float:
    from scipy.stats import binomtest

    return max(float(binomtest(hits, trials, min(1.0, chance)).pvalue), 1e-300)


def quantities_p(observed: Counter[int], shares: Mapping[int, float], noise: float = 0.0) -> float | None:
    """Chi-square over runs of quantities that are about equally likely. None if there are too few to test.

    `shares` need not add up to 1. If they were measured, `noise` is the log's size over that of their sample.
    """
    from scipy.stats import chi2

    count = observed.total()
    scale = count / sum(shares.values())
    least = max(_LEAST_IN_BIN, count / _BINS / 2)
    bins = [[0.0, 0.0]]
    for quantity in sorted(shares.keys() | observed.keys()):
        if bins[-1][0] >= least:
            bins.append([0.0, 0.0])
        bins[-1][0] += shares.get(quantity, 0.0) * scale
        bins[-1][1] += observed[quantity]
    if len(bins) > 1 and bins[-1][0] < _LEAST_IN_BIN:
        bins[-2:] = [[a + b for a, b in zip(*bins[-2:], strict=True)]]
    if len(bins) < 2:
        return None
    statistic = sum((seen - expected) ** 2 / expected for expected, seen in bins)
    return max(float(chi2.sf(statistic / (1 + noise), len(bins) - 1)), 1e-300)


def mean_of(shares: Mapping[int, float]) -> float:
    return sum(quantity * share for quantity, share in shares.items()) / (sum(shares.values()) or 1)
