"""The shapes that answers come in."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import inf
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from lootwright.advice import Advice
from lootwright.errors import UsageError, whole_number
from lootwright.estimate import Estimate, Interval, Method, method_of
from lootwright.odds.budget import Inexact
from lootwright.odds.circuit.certainty import NEARLY_CERTAIN
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.events import Wanted
from lootwright.odds.question import Answer
from lootwright.tables import Step

if TYPE_CHECKING:
    import typing_extensions

    # Of chances and means: a float, unless fractions are asked for.
    Value = typing_extensions.TypeVar("Value", bound=float | Fraction, default=float, covariant=True)
else:
    Value = TypeVar("Value")


class Amount(Generic[Value]):
    """How much of an item or tag drops: the `chance` of at least one, and the `mean` quantity."""

    def __init__(self, chance: Number, mean: Number, distribution: Callable[[], dict[int, Number]]) -> None:
        self.chance: Value = chance
        self.mean: Value = mean
        self._distribution: Any = distribution

    @property
    def distribution(self) -> dict[int, Value]:
        """The chance of each total quantity, 0 included, in rising order."""
        shares = self._distribution
        if callable(shares):
            self._distribution = shares = shares()
        return shares  # type: ignore[no-any-return]

    @property
    def method(self) -> Method:
        return method_of(self.chance)

    @property
    def chance_interval(self) -> Interval | None:
        """None if it is exact."""
        return getattr(self.chance, "interval", None)

    @property
    def mean_interval(self) -> Interval | None:
        return getattr(self.mean, "interval", None)

    def __repr__(self) -> str:
        return f"Amount(chance={self.chance!r}, mean={self.mean!r})"


class Event(Generic[Value]):
    """A condition on the drops. Its `chance` is calculated when it is first read. until() takes it too."""

    def __init__(self, wanted: Wanted, chance: Callable[[], Number]) -> None:
        self.wanted = wanted
        self._chance = chance

    @cached_property
    def chance(self) -> Value:
        chance: Value = self._chance()
        return chance

    @property
    def method(self) -> Method:
        return method_of(self.chance)

    def __repr__(self) -> str:
        return f"Event({self.wanted.test.condition.text!r})"


class Timeline(Protocol):
    def chance_by(self, rolls: int) -> float: ...
    def rolls_for(self, chance: float) -> Any: ...


class Wait(Generic[Value]):
    """How many rolls it takes.

    `ever` is the chance that the wait ends at all. If it may not, the `mean` is infinite. `median`, `p90` and `p99`
    are the rolls within which so many players are done, and `worst` those within which all are; each is None if
    there is no such number.
    """

    def __init__(self, mean: Number, ever: Number, timeline: Timeline, worst: Callable[[], int | None]) -> None:
        self.mean: Value = mean
        self.ever: Value = ever
        self.method = method_of(mean)
        self._timeline = timeline
        self._worst = worst
        self.median, self.p90, self.p99 = map(self._rolls_for, (0.5, 0.9, 0.99))

    @cached_property
    def worst(self) -> int | None:
        return self._worst()

    def chance_by(self, rolls: int) -> float:
        """The chance of being done within so many rolls."""
        rolls = whole_number("rolls", rolls, 0)
        chance = self._within_budget(self._timeline.chance_by, rolls) if rolls and self.ever else 0.0
        if isinstance(chance, Estimate) or chance < NEARLY_CERTAIN:
            return chance
        return 1.0 if chance >= 1 or (self.worst or inf) <= rolls else chance

    def rolls_for(self, chance: float) -> int | None:
        """The fewest rolls that give this chance of being done. None if no number does."""
        if not isinstance(chance, int | float) or not 0 < chance <= 1:
            raise UsageError(f"a chance is above 0 and at most 1, not {chance!r:.40}")
        return self.worst if chance == 1 else self._within_budget(self._rolls_for, chance)

    def __repr__(self) -> str:
        return f"<Wait: mean {float(self.mean):.6g}, median {self.median}, 99% within {self.p99} ({self.method})>"

    def _rolls_for(self, chance: float) -> int | None:
        chance *= 1 - 1e-13  # so that rounding does not hide a chance that is met exactly
        return self._timeline.rolls_for(chance) if chance < self.ever else None

    def _within_budget(self, work: Callable[[Any], Answer], argument: Any) -> Answer:
        try:
            return work(argument)
        except Inexact as error:
            fix = Advice("Raise max_states.", page="Ask for less.")
            raise UsageError(f"that is too far ahead to calculate: {error}", fix) from None


class Route(NamedTuple, Generic[Value]):
    """One way to an item: the `mean` quantity that comes by it, and its `share` of the item's."""

    steps: tuple[Step, ...]
    share: Value
    mean: Value

    def __str__(self) -> str:
        return " > ".join([self.steps[0].table, *(step.entry for step in self.steps)]) if self.steps else "(kept)"


def largest_first(figure: Number) -> float:
    """A key to sort by, under which figures that differ only by rounding keep their order."""
    return -float(f"{float(figure):.12g}")


def quantiles(distribution: Mapping[Any, Number], shares: Iterable[float]) -> dict[float, Any]:
    """For each share of results, the least total that they do not pass. The distribution is in rising order."""
    totals, below = list(distribution), list(accumulate(map(float, distribution.values())))
    # A sum of floats may fall just short of the share that it equals, and a thin tail may have been left off.
    return {share: totals[bisect_left(below, share * (1 - 1e-12), hi=len(below) - 1)] for share in shares}
