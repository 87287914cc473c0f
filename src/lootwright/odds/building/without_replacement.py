"""Sampling without replacement: how many of the picks go to one side, when some entries can be picked only once.

No set of entries is listed.
Give each entry a clock that rings after an exponential time, at the rate of its weight: the order of the rings is
that of the picks. The chances are then integrals over the time of the last pick. Against the logarithm of time they
are smooth and die away at both ends, so a sum over even steps gives them to the last digits.
"""

from functools import lru_cache
from math import lgamma, log, sqrt
from typing import NamedTuple

import numpy as np

from lootwright.odds.budget import Budget

Clocks = np.ndarray  # by kind, count and time. Kind 0: so many have rung by then. Kind 1: the last of them rings then
MOST_PICKS = 60
WIDEST_RATIO = 1e40  # of weights


class Grid(NamedTuple):
    picks: int
    start: float
    step: float
    size: int
    chunk: int  # so many entries are worked out together, and remembered as one

    @property
    def times(self) -> np.ndarray:
        return np.exp(self.start + self.step * np.arange(self.size))


def picks_won(entries: list[tuple[float, bool, bool]], picks: int, budget: Budget) -> dict[int, float]:
    """Each entry is its weight, whether it is unique, and whether it is on our side."""
    total = sum(weight for weight, _, _ in entries)
    if all(is_unique for _, is_unique, _ in entries):
        picks = min(picks, len(entries))
    if not picks:
        return {0: 1.0}
    step = min(0.2, 0.5 / sqrt(picks))
    start, end = log(1e-14), log((50 + 3 * picks) * total / min(weight for weight, _, _ in entries))
    grid = Grid(picks, start, step, int((end - start) / step) + 1, len(entries) // 16 + 1)
    budget.spend(picks * picks * grid.size * len(entries).bit_length() // 500)
    ours, theirs = (
        _both(
            _unique(
                tuple([weight / total * (is_unique and side == wanted) for weight, is_unique, side in entries]), grid
            ),
            _endless(
                sum(weight for weight, is_unique, side in entries if side == wanted and not is_unique) / total, grid
            ),
        )
        for wanted in (True, False)
    )
    chances = (ours[1] * theirs[0, ::-1] + ours[0] * theirs[1, ::-1]).sum(axis=1)
    return {count: chance for count, chance in enumerate((chances / chances.sum()).tolist()) if chance}


@lru_cache(maxsize=192)  # from one item to the next, most halves are the same
def _unique(weights: tuple[float, ...], grid: Grid) -> Clocks:
    if len(weights) > grid.chunk and any(weights):
        half = len(weights) // 2
        return _both(_unique(weights[:half], grid), _unique(weights[half:], grid))
    clocks = np.zeros((2, grid.picks + 1, grid.size))
    clocks[0, 0] = 1
    for rings in np.outer([weight for weight in weights if weight], grid.times):
        silent, before = np.exp(-rings), clocks[:, :-1]
        clocks = clocks * silent
        clocks[:, 1:] -= before * np.expm1(-rings)
        clocks[1, 1:] += before[0] * rings * silent
    return clocks


def _endless(weight: float, grid: Grid) -> Clocks:
    """The entries that can be picked again ring as a Poisson process."""
    if not weight:
        return _unique((), grid)
    rings = weight * grid.times
    rung = np.array([np.exp(count * np.log(rings) - rings - lgamma(count + 1)) for count in range(grid.picks + 1)])
    return np.stack([rung, rung * np.arange(grid.picks + 1)[:, None]])


def _both(first: Clocks, second: Clocks) -> Clocks:
    size = first.shape[1]
    clocks = np.zeros(first.shape)
    for count in range(size):
        clocks[:, count:] += first[0, count] * second[:, : size - count]
        clocks[1, count:] += first[1, count] * second[0, : size - count]
    return clocks
