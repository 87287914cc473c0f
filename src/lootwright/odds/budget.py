"""The bound on the work of one calculation. It is counted, not timed, so every machine gives the same answer."""

_STEPS_IN_A_STATE = 4


class Inexact(Exception):
    """The odds cannot be calculated, and must be estimated. Its text says why, as the end of a sentence."""


class OverBudget(Inexact):
    """Another way to the same answer may yet fit."""


class NotRational(Inexact):
    """It can be calculated in floats, though not in fractions."""


class Budget:
    """A state is a place that a roll can be in. A step is a move from one to the next, or work of that size."""

    def __init__(self, states: int) -> None:
        self.renew(states)

    def renew(self, states: int) -> None:
        self.states = states
        self.steps_left = states * _STEPS_IN_A_STATE

    @property
    def states_left(self) -> int:
        return self.steps_left // _STEPS_IN_A_STATE

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self.exceeded()

    def foresee(self, steps: int) -> None:
        """Give up now on work that is sure not to fit."""
        if steps > self.steps_left:
            raise self.exceeded()

    def exceeded(self) -> OverBudget:
        return OverBudget(f"it has more than {self.states:,} states")
