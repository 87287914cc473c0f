"""A renewal process: the rolls until a large total, when each roll is like the last.

Only the rolls that gain something are followed. How many of the others come between them is binomial.
"""

from math import gcd, sqrt
from typing import NamedTuple

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.distributions import Shares
from lootwright.odds.markov.transient import first_reaching

_DUST = 1e-32  # chances below it are dropped
_PRODUCTS_IN_A_STEP = 8_000
_CELLS_IN_A_STEP = 4


class _Sums(NamedTuple):
    """The chance of each total from the `least` up, after so many `gains`."""

    gains: int
    least: int
    chances: np.ndarray

    @property
    def most(self) -> int:
        return self.least + len(self.chances) - 1


class Renewal:
    """`shares` is the distribution of one roll's gain, which is sometimes above 0."""

    def __init__(self, shares: Shares, enough: int, budget: Budget) -> None:
        self._budget = budget
        gains = {min(gain, enough): 0.0 for gain in shares if gain}
        for gain, chance in shares.items():
            if gain:
                gains[min(gain, enough)] += chance
        self._none, self._some = float(shares.get(0, 0)), sum(gains.values())
        self.worst = None if 0 in shares else -(-enough // min(gains))
        stride = gcd(*[gain for gain in gains if gain < enough]) or enough
        least, most = (-(-end(gains) // stride) for end in (min, max))
        budget.spend((most - least) // _CELLS_IN_A_STEP)
        one = _Sums(1, least, np.zeros(most - least + 1))
        for gain, chance in gains.items():
            one.chances[-(-gain // stride) - least] += chance / self._some
        self._first, chances = self._gains_needed(one, -(-enough // stride))
        self._done = np.cumsum(chances) / chances.sum()  # within the first number of gains, and so on
        self.mean = float(self._first + np.arange(len(chances)) @ chances / chances.sum()) / self._some

    def chance_by(self, rolls: int) -> float:
        middle = min(rolls, int(rolls * self._some))
        reach = int(13 * sqrt(middle * self._none) + 80) if self._none else 0
        low, high = (max(0, middle - reach), min(rolls, middle + reach)) if reach else (rolls, rolls)
        if high < self._first or low >= self._first + len(self._done):
            return float(high >= self._first)
        counts = np.arange(low, high)
        logs = np.log((float(rolls) - counts) / (counts + 1) * (self._some / self._none)) if reach else counts
        binomial = np.concatenate([[0], np.cumsum(logs)])
        binomial = np.exp(binomial - binomial.max())
        places = np.clip(np.arange(low, high + 1) - self._first + 1, 0, len(self._done))
        return float(binomial @ np.concatenate([[0], self._done])[places] / binomial.sum())

    def rolls_for(self, chance: float) -> int:
        return first_reaching(self.chance_by, chance, int(self.mean) + 1)

    def _gains_needed(self, one: _Sums, enough: int) -> tuple[int, np.ndarray]:
        """The fewest that can be enough, and the chance of each number from there on. It gets there by doubling."""
        powers = [one]
        while 2 * powers[-1].most < enough:
            powers.append(self._both(powers[-1], powers[-1]))
        now = _Sums(0, 0, np.ones(1))
        for leap in reversed(powers):
            while now.most + leap.most < enough:
                now = self._both(now, leap)
        first, chances = now.gains + 1, []
        while len(now.chances):
            now = self._both(now, one)
            short = max(0, enough - now.least)
            chances.append(now.chances[short:].sum())
            now = now._replace(chances=now.chances[:short])
        return first, np.array(chances)

    def _both(self, first: _Sums, second: _Sums) -> _Sums:
        self._budget.spend(8 + len(first.chances) * (64 + len(second.chances)) // _PRODUCTS_IN_A_STEP)
        chances = np.convolve(first.chances, second.chances)
        kept = np.flatnonzero(chances > _DUST)
        low, high = (int(kept[0]), int(kept[-1]) + 1) if len(kept) else (0, 0)
        return _Sums(first.gains + second.gains, first.least + second.least + low, chances[low:high])
