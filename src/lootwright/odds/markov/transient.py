"""Transient analysis: the chance that a chain has met its goal by each roll."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.circuit.walk_loops import DUST, advance
from lootwright.odds.markov.chain import CUTS, WON, Row

_SMALL, _LARGEST_SQUARE = 120, 1_000  # states
_MOVES_IN_A_STEP = 1_000
_CELLS_IN_A_STEP, _PRODUCTS_IN_A_STEP = 50, 100_000
_STRIDE = 32


def timeline(rows: list[Row], mean_rolls: float, budget: Budget) -> "Leaps | Steps":
    """Whichever is less work."""
    size = len(rows)
    is_slow = size <= _LARGEST_SQUARE and mean_rolls * (5_000 + sum(map(len, rows))) > size**3
    return Leaps(rows, budget) if size <= _SMALL or is_slow else Steps(rows, budget)


def first_reaching(chance_by: Callable[[int], float], chance: float, start: int = 1) -> int:
    """The fewest rolls for this chance, which must be within reach."""
    low, high = 0, start
    while chance_by(high) < chance:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if chance_by(middle) < chance else (low, middle)
    return high


class Leaps:
    """For few states and any number of rolls: the matrix is squared, again and again."""

    def __init__(self, rows: list[Row], budget: Budget) -> None:
        self._budget = budget
        matrix = np.zeros((len(rows) + 1, len(rows) + 1))
        sources, targets, chances = _moves(rows)
        np.add.at(matrix, (sources, targets), chances)
        self._powers = [matrix]

    def chance_by(self, rolls: int) -> float:
        now = self._start()
        for bit in range(rolls.bit_length()):
            now = now @ self._power(bit) if rolls >> bit & 1 else now
        return float(now[-1])

    def rolls_for(self, chance: float) -> int:
        bits = 0
        while self._power(bits)[0, -1] < chance:
            bits += 1
            if bits > 1100:
                raise Inexact("it is too long a wait")
        now, rolls = self._start(), 0
        for bit in reversed(range(bits)):
            if (later := now @ self._power(bit))[-1] < chance:
                now, rolls = later, rolls + (1 << bit)
        return rolls + 1

    def _start(self) -> Any:
        return np.eye(1, len(self._powers[0]))[0]

    def _power(self, bit: int) -> Any:
        while len(self._powers) <= bit:
            size = len(self._powers[0])
            self._budget.spend(size**2 // _CELLS_IN_A_STEP + size**3 // _PRODUCTS_IN_A_STEP)
            square = self._powers[-1] @ self._powers[-1]
            square[:, :-1] *= square[:, :-1] > DUST
            self._powers.append(square / square.sum(axis=1, keepdims=True))  # or rounding would double each time
        return self._powers[bit]


class Steps:
    """For many states: one roll at a time."""

    def __init__(self, rows: list[Row], budget: Budget) -> None:
        sources, self._targets, self._shares = _moves(rows)
        self._firsts = np.searchsorted(sources, np.arange(len(rows) + 2))
        self._now = np.eye(1, len(rows) + 1)[0]
        self._chances = [0.0]
        self._budget = budget

    def chance_by(self, rolls: int) -> float:
        while len(self._chances) <= rolls and self._now[:-1].sum() > 1e-18:
            self._advance()
        return self._chances[min(rolls, len(self._chances) - 1)]

    def rolls_for(self, chance: float) -> int:
        while self._chances[-1] < chance:
            self._advance()
        return bisect_left(self._chances, chance)

    def shares_after(self, rolls: int) -> Any:
        """The chance of each state, the last being that of having won. It only goes forward."""
        while len(self._chances) <= rolls:
            self._advance(1)
        return self._now

    def _advance(self, rolls: int = _STRIDE) -> None:
        self._budget.spend(1 + rolls * (1 + len(self._shares) // _MOVES_IN_A_STEP))
        won = np.zeros(rolls)
        advance(self._now, later := np.zeros(len(self._now)), self._shares, self._firsts, self._targets, won)
        self._now = later if rolls % 2 else self._now
        self._chances += won.tolist()


def _moves(rows: list[Row]) -> tuple[Any, Any, Any]:
    """The last state is that of having won. A move that was cut off stays where it is."""
    sources = np.repeat(np.arange(len(rows) + 1), [*map(len, rows), 1])
    targets = np.array([target for row in rows for target in row] + [WON], np.intp)
    chances = np.array([chance for row in rows for chance in row.values()] + [1], float)
    targets = np.where(targets == CUTS, sources, targets)
    real = targets >= WON
    return sources[real], targets[real] % (len(rows) + 1), chances[real]
