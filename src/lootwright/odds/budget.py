"""The bound on the work of one calculation, which it takes from the purse of its command."""

from collections.abc import Hashable
from math import inf

from lootwright.odds import progress
from lootwright.purse import STEPS_IN_A_STATE, Purse

_TELLING_LEVEL = 100  # states; the cost of a smaller one is mostly that of what is done only once
_FORECAST_LEVELS = 30
_FIRST_FEW = 16  # states of a level, likewise
_DEAR_STATE = 500  # steps; one such tells enough
_MARGIN = 3  # growth may stop short, as where pity makes a drop certain
_LIKELY = 0.7  # later states find more work done
_STEPS_IN_A_REPORT = 20_000


class Inexact(Exception):
    """The odds cannot be calculated, and must be estimated. Its text says why, as the end of a sentence."""


class OverBudget(Inexact):
    """Another way to the same answer may yet fit."""


class NotRational(Inexact):
    """It can be calculated in floats, though not in fractions."""


class Budget:
    """Of one calculation. A state is a place that a roll can be in, and a step is a move from one to the next."""

    def __init__(self, states: int, purse: Purse | None = None) -> None:
        self._purse = purse or Purse(states)
        self._followed: Hashable = None
        self.renew(states)

    @classmethod
    def from_purse(cls, purse: Purse, most: float = inf, least: int = 0) -> "Budget":
        return cls(max(least, int(min(most, purse.states_left))), purse)

    def renew(self, states: int) -> None:
        self.states = states
        self.steps_left = states * STEPS_IN_A_STATE
        self._next_report = max(0, self.steps_left - _STEPS_IN_A_REPORT)

    @property
    def states_left(self) -> int:
        return self.steps_left // STEPS_IN_A_STATE

    @property
    def spent(self) -> int:
        return self.states * STEPS_IN_A_STATE - self.steps_left

    def spend(self, steps: int) -> None:
        """Before the work, where its size is known. Work that is refused costs nothing."""
        if self.steps_left - steps < self._next_report:
            if steps > self.steps_left:
                raise self.exceeded()
            self._next_report = max(0, self.steps_left - _STEPS_IN_A_REPORT)
            progress.report(1 - self.states_left / max(1, self.states))  # it ends there at the latest
        self.steps_left -= steps
        self._purse.spent += steps

    def foresee(self, steps: int) -> None:
        """Give up now on work that is sure not to fit."""
        if steps > self.steps_left:
            raise self.exceeded()

    def follow(self, memory: Hashable) -> None:
        """Give up now if an earlier calculation had as many states for the same stock and counters, and failed."""
        if self._purse.too_much.get(memory, -1) >= self.states:
            raise self.exceeded()
        self._followed = memory

    def exceeded(self) -> OverBudget:
        if self._followed is not None:
            self._purse.too_much[self._followed] = self.states
        return OverBudget("it has too many states")


class Growth:
    """Gives up early on work that goes level by level, if the way that its levels grow shows that it will not fit.

    The ratio of one level to the next is taken to go on falling as it last did, which as a rule errs on the small side.
    """

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._sizes = [0, 0]
        self._steps_left = self._steps_left_then = self._steps_left_now = budget.steps_left
        self._done = 0

    def enter(self, size: int, levels: int, most: float = inf) -> None:
        """A level of so many states, which is the first of so many more, with at `most` so many states in all."""
        before, last = self._sizes
        if before and last >= _TELLING_LEVEL:
            ratio, states, coming = size / last, 0.0, float(size)
            fall = min(1, ratio * before / last)
            for _ in range(min(levels, _FORECAST_LEVELS)):
                states += coming
                ratio *= fall
                coming = min(coming * ratio, 1e30)
            steps_in_a_state = (self._steps_left - self._budget.steps_left) / last
            self._budget.foresee(int(min(states, most) * steps_in_a_state / _MARGIN))
        self._budget.foresee(size)
        self._sizes, self._steps_left, self._done = [last, size], self._budget.steps_left, 0

    def step(self, later: int = 0) -> None:
        """Before each state of the level, when so many `later` ones are known. The last few tell what the rest cost."""
        self._done += 1
        last_steps, self._steps_left_now = self._steps_left_now - self._budget.steps_left, self._budget.steps_left
        if self._done > 1 and last_steps > _DEAR_STATE:
            self._budget.foresee((self._sizes[1] - self._done) * last_steps // _FIRST_FEW)
        if self._done == _FIRST_FEW:
            self._steps_left_then = self._budget.steps_left
        elif self._done % (4 * _FIRST_FEW) == _FIRST_FEW:
            steps_in_a_state = (self._steps_left_then - self._budget.steps_left) / (4 * _FIRST_FEW)
            self._steps_left_then = self._budget.steps_left
            self._budget.foresee(int((self._sizes[1] - self._done + later) * steps_in_a_state * _LIKELY))
