"""Sampling without replacement as a race of exponential clocks, so that no set of entries need be listed.

Give each entry a clock that rings after an exponential time, at the rate of its weight: the order of the rings is
that of the draws. Sort the clocks into a few sides. The chance that a side rings next, when each has rung so many
times, is then an integral over time. Against the logarithm of time it is smooth and dies away at both ends, so a sum
over even steps gives it to the last digits.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import lgamma, log, sqrt
from typing import NamedTuple

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.nodes import power

Rings = np.ndarray  # by kind, count and time. Kind 0: so many have rung by then. Kind 1: the last of them rings then
WIDEST_RATIO = 1e40  # of weights
_CELLS_KEPT = 6_000_000
_CELLS_IN_A_STEP = 4
_PRODUCTS_IN_A_STEP = 1_000


class Clock(NamedTuple):
    weight: float
    rings: int  # how often it can ring, each time at the same rate; 0 for no end


class Race:
    """Of so many clocks of each kind, up to the `most` rings that matter. It serves any division into sides."""

    def __init__(self, clocks: Counter[Clock], most: int) -> None:
        self._clocks, self._most = clocks, most
        self._kinds = list(clocks)
        self._total = sum([clock.weight * count for clock, count in clocks.items()])
        step = min(0.2, 0.5 / sqrt(most))
        logs = np.arange(-5.6, log((50 + 3 * most) * self._total / min(clocks).weight), step)
        bend = np.exp(-logs - 2)  # hurries through the first instants, in which little can happen
        self._times, self._widths = np.exp(logs - bend), step * (1 + bend)
        self._cells = 2 * (most + 1) * len(logs)
        self._part = lru_cache(max(8, _CELLS_KEPT // self._cells))(self._worked_out)  # most halves come again

    def side(self, clocks: Counter[Clock], budget: Budget) -> Rings:
        is_product = len(clocks) > 1 or next(iter(clocks)).rings > 1
        budget.foresee(self._cells // _CELLS_IN_A_STEP)
        products = self._cells * (1 + self._most * is_product * min(3, len(clocks)))
        budget.spend(len(self._kinds) // 8 + products // _PRODUCTS_IN_A_STEP)
        return self._part(0, tuple([clocks.get(kind, 0) for kind in self._kinds]))

    def next_ring(self, sides: Sequence[Rings], rung: Sequence[int]) -> list[float]:
        """For each side, the chance that all have rung so often and that it is the next. Above 0, if it can be."""
        silent = [side[0, count] for side, count in zip(sides, rung, strict=True)]
        found = []
        for place, (side, count) in enumerate(zip(sides, rung, strict=True)):
            others = self._widths
            for row in silent[:place] + silent[place + 1 :]:
                others = others * row
            found.append(max(float(side[1, count + 1] @ others), 1e-300) if count + 1 < side.shape[1] else 0.0)
        return found

    def turns(self, clock: Clock, budget: Budget) -> list[float]:
        """The chance that the first ring, the second and so on, is that of one given clock of this kind."""
        own, rest = self.side(Counter([clock]), budget), self._clocks - Counter([clock])
        others = (self.side(rest, budget) if rest else self._part(0, (0,)))[0]
        found = np.zeros(own.shape[1] + len(others))
        for count, row in enumerate(own[1, 1:] * self._widths @ others.T):
            found[count : count + len(row)] += row
        return list(found.tolist())

    def _worked_out(self, first: int, counts: tuple[int, ...]) -> Rings:
        if not any(counts):
            return np.stack([np.ones((1, len(self._times))), np.zeros((1, len(self._times)))])
        if len(counts) == 1:
            return self._alike(self._kinds[first], counts[0])
        half = len(counts) // 2
        halves = [(first, counts[:half]), (first + half, counts[half:])]
        parts = [self._part(*each) for each in halves if any(each[1])]
        return parts[0] if len(parts) == 1 else self._both(*parts)

    def _alike(self, clock: Clock, count: int) -> Rings:
        means = self._times * (clock.weight / self._total)
        if not clock.rings:
            return _poisson(means * count, self._most)
        if clock.rings > 1:
            return power(_stopped(means, clock.rings, self._most), count, self._both)
        rung = np.arange(min(count, self._most) + 1)[:, None]
        ways = np.cumsum(np.log([1, *((count - rung[:-1, 0]) / rung[1:, 0])]))[:, None]
        chances = np.exp(ways + rung * np.log(-np.expm1(-means)) - (count - rung) * means)
        return np.stack([chances, np.vstack([0 * means, chances[:-1] * (count - rung[:-1]) * means])])

    def _both(self, first: Rings, second: Rings) -> Rings:
        if first.shape[1] > second.shape[1]:
            first, second = second, first
        size = min(first.shape[1] + second.shape[1] - 1, self._most + 1)
        rings = np.zeros((2, size, first.shape[2]))
        for count in range(first.shape[1]):
            end = min(size, count + second.shape[1])
            rings[:, count:end] += first[0, count] * second[:, : end - count]
            rings[1, count:end] += first[1, count] * second[0, : end - count]
        return rings


def _poisson(means: np.ndarray, most: int) -> Rings:
    counts = np.arange(most + 1)[:, None]
    rung = np.exp(counts * np.log(means) - means - np.array([[lgamma(count + 1)] for count in range(most + 1)]))
    return np.stack([rung, rung * counts])


def _stopped(means: np.ndarray, stock: int, most: int) -> Rings:
    """A Poisson process that stops at its stock."""
    if stock > most:
        return _poisson(means, most)
    rings = _poisson(means, stock + 40 + 10 * int(sqrt(stock)))
    fewer = rings[0, :stock].sum(axis=0)
    rings[0, stock] = np.where(fewer < 0.5, 1 - fewer, rings[0, stock:].sum(axis=0))  # whichever keeps its digits
    return rings[:, : stock + 1].copy()
