"""E-values: bets against the deck on each roll, at the odds that the deck gave just before it.

Each bet is fair if the deck is true. So, by Ville's inequality, a stake grows to 1/p with a chance of at most p,
whenever the players stop. A bet on an event multiplies its odds by a tilt, and the stake is spread over many tilts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate
from math import exp, log, sqrt

import numpy as np

from lootwright.balance.auditing.comparisons import Comparison
from lootwright.balance.auditing.subjects import Subjects
from lootwright.balance.measures import EMPTY
from lootwright.odds.circuit.fixed_point import Array

_TILTS = np.outer([-1, 1], 0.02 * 1.5 ** np.arange(15)).ravel()  # logarithms
_BANDS = 256  # of chances, each an eighth of a unit of log-odds wide
_CUTS = (0.1, 0.3, 0.5, 0.7, 0.9)  # the bets on a quantity are that it lies above these quantiles
CERTAIN = 1 - 1e-9


class Evidence:
    """That of one table. Rolls whose chances are in one band are pooled, which can only lower an e-value."""

    def __init__(self, table: str, subjects: Subjects) -> None:
        self._table, self._subjects = table, subjects
        self._cells = np.arange(len(subjects.listed)) * (_BANDS + 1)  # each subject's, with the band that it is now in
        self._open = np.zeros((3, len(self._cells)))  # the rolls in those cells, the sum of their chances, the hits
        self._closed: list[tuple[Array, Array]] = []
        self._quantities: dict[int, Array] = defaultdict(lambda: np.zeros((3, len(_CUTS) + 1)))

    def add_rolls(self, chances: Array, rolls: int, hits: Mapping[int, int]) -> None:
        """So many rolls, each with these chances, and how many of them had each subject."""
        bounded = chances.clip(1e-7, 1 - 1e-7)
        bands = (np.log(bounded / (1 - bounded)) * 8 + _BANDS / 2).clip(0, _BANDS - 1).astype(int)
        bands[chances >= CERTAIN] = _BANDS
        cells = self._cells - self._cells % (_BANDS + 1) + bands
        if (moved := np.flatnonzero(cells != self._cells)).size:
            self._closed.append((self._cells[moved], self._open[:, moved]))
            self._cells, self._open[:, moved] = cells, 0
            if len(self._closed) > 1_000:
                self._closed = [self._pooled()]
        self._open[0] += rolls * (chances > 0)
        self._open[1] += rolls * chances
        self._open[2, list(hits)] += list(hits.values())

    def add_quantities(self, item: int, shares: Mapping[int, float], seen: Counter[int]) -> None:
        """`shares` is the distribution that these totals came from; that of 0 is left aside."""
        values = sorted(value for value, share in shares.items() if value and share)
        if len(values) > 1:
            below = list(accumulate(shares[value] for value in values))
            count, chances = seen.total(), np.array(below[:-1]) / below[-1]
            cuts = abs(chances[:, None] - _CUTS).argmin(axis=0).tolist()
            mean = sum([value * shares[value] for value in values]) / below[-1]
            self._quantities[item] += [
                [count] * (len(cuts) + 1),
                [*(count * (1 - chances[cuts])), count * mean],
                [
                    *(sum([times for value, times in seen.items() if value > values[cut]]) for cut in cuts),
                    sum([float(value) * times for value, times in seen.items()]),
                ],
            ]

    def comparisons(self) -> Iterator[Comparison]:
        self._closed.append((self._cells, self._open))
        cells, sums = self._pooled()
        numbers, bands = np.divmod(cells, _BANDS + 1)
        starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
        gains = _gains(*sums) * (bands < _BANDS)[:, None]
        overall = _spread(np.add.reduceat(gains, starts)).tolist() if starts else []
        for start, end, e_value in zip(starts, [*starts[1:], len(cells)], overall, strict=False):
            if bands[start] < _BANDS:
                yield self._rate(numbers[start], e_value, bands[start:end], sums[:, start:end], gains[start:end])
        for item, (counts, expected, observed) in self._quantities.items():
            p_value = _p_value(_spread(_gains(counts[:-1], expected[:-1], observed[:-1]).ravel()))
            means = float(observed[-1] / counts[-1]), float(expected[-1] / counts[-1])
            yield Comparison(self._table, *self._subjects.listed[item], "quantity", *means, p_value)

    def _rate(self, number: int, overall: float, bands: Array, sums: Array, gains: Array) -> Comparison:
        """Half the stake is on the rate as a whole, and half on its being off in other ways above and below a band.

        The second half is what finds an input that is ignored, or pity that comes late.
        """
        subject, test, e_value = self._subjects.listed[number], "rate", overall
        if len(bands) > 1:
            lower = gains.cumsum(axis=0)
            lower, upper = _spread(lower[:-1]), _spread(lower[-1] - lower[:-1])
            splits = np.logaddexp(lower, 0) + np.logaddexp(upper, 0) + np.log(np.diff(bands) / _BANDS / 4)
            whole = overall + log(2 - (bands[-1] - bands[0]) / _BANDS)  # bands with no roll beyond them split nothing
            e_value = np.logaddexp(whole, np.logaddexp.reduce(splits)) - log(2)
            if splits[best := splits.argmax()] > max(whole, 3):
                is_upper = upper[best] > lower[best]
                sums = sums[:, best + 1 :] if is_upper else sums[:, : best + 1]
                test = "rate when likelier" if is_upper != (subject == EMPTY) else "rate when rarer"
        rolls, expected, observed = sums.sum(axis=1).tolist()
        if subject == EMPTY:
            expected, observed = rolls - expected, rolls - observed
        return Comparison(self._table, *subject, test, int(observed), expected, _p_value(e_value))

    def _pooled(self) -> tuple[Array, Array]:
        cells, places = np.unique(np.concatenate([cells for cells, _ in self._closed]), return_inverse=True)
        sums = np.array([np.bincount(places, row) for row in np.hstack([sums for _, sums in self._closed])])
        return cells[sums[0] > 0], sums[:, sums[0] > 0]


def total_p_value(shares: Mapping[int, float], rolls: int, total: int) -> float:
    """The same bets on the sum of so many rolls. `shares` are the chances of the quantities above 0 in one."""
    if not shares or total > rolls * max(shares) or (len(shares) == 1 and total % max(shares)):
        return 0.0 if total else 1.0
    values, chances = np.array([0, *shares], float), np.array([max(1e-300, 1 - sum(shares.values())), *shares.values()])
    tilts = _TILTS / sqrt(values**2 @ chances / chances[1:].sum())
    return _p_value(_spread(tilts * total - rolls * np.logaddexp.reduce(np.outer(tilts, values) + np.log(chances), 1)))


def _gains(rolls: Array, expected: Array, hits: Array) -> Array:
    """The logarithm of what each tilt's stake is multiplied by, in a row for each pool of rolls."""
    return np.outer(hits, _TILTS) - rolls[:, None] * np.log1p(np.outer(expected / rolls, np.expm1(_TILTS)))


def _spread(gains: Array) -> Array:
    return np.logaddexp.reduce(gains, axis=-1) - log(gains.shape[-1])


def _p_value(log_e_value: float) -> float:
    return exp(-min(max(log_e_value, 0), 690))
