"""The bound on the odds of one command or call. It is counted, not timed, so every machine gives the same answer."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from lootwright import limits
from lootwright.errors import whole_number

STEPS_IN_A_STATE = 4  # a step stands for a few microseconds, and a few hundred bytes
_EFFORT_IN_A_STATE = 20  # of a simulation: hits, nested rolls and random numbers
_LEAST_EFFORT, _LEAST_STATES = 15_000, 4_000


class NotExact(Exception):
    """In place of an estimate, where none is wanted."""


class Purse:
    """What all the calculations and simulations of one command or call may spend.

    Each takes a share of what is left, so that one that is hopeless cannot starve the others.
    """

    def __init__(self, states: int) -> None:
        self.states = states
        self.spent = 0  # steps
        self.may_estimate = True
        self.too_much: dict[Hashable, int] = {}  # the states with which each kind of calculation has failed
        self.known: dict[Hashable, Any] = {}  # what was paid for, and may serve again
        self.effort_left = 4 * _EFFORT_IN_A_STATE * max(states, limits.ODDS_STATES)

    @property
    def states_left(self) -> int:
        """For the next calculation. All together have half as many again as the first."""
        return max(0, self.states - self.spent * 2 // 3 // STEPS_IN_A_STATE)

    @contextmanager
    def exactly(self) -> Iterator[None]:
        """Within it, what would be estimated raises NotExact."""
        before, self.may_estimate = self.may_estimate, False
        try:
            yield
        finally:
            self.may_estimate = before

    @property
    def most_effort(self) -> int:
        """For a simulation that would otherwise have too few trials to tell anything."""
        return max(self.effort_left, 30 * _LEAST_EFFORT)

    def effort(self, most_states: int) -> int:
        """For the next simulation, which takes what it uses from `effort_left`."""
        return max(_LEAST_EFFORT, min(self.effort_left // 4, _EFFORT_IN_A_STATE * max(most_states, _LEAST_STATES)))


_open: ContextVar[Purse | None] = ContextVar("purse", default=None)


def purse_for(max_states: int | None) -> Purse:
    """That of the command or call in progress, or else a new one."""
    return _open.get() or Purse(limits.ODDS_STATES if max_states is None else whole_number("max_states", max_states, 1))


class one_purse:
    """All the odds that are worked out within it share one budget."""

    def __init__(self, max_states: int | None = None) -> None:
        self._purse = purse_for(max_states)

    def __enter__(self) -> Purse:
        self._token = _open.set(self._purse)
        return self._purse

    def __exit__(self, *_: object) -> None:
        _open.reset(self._token)
