"""Counts what drops over many trials, in constant memory."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from lootwright.dealing.dealer import Dealer
from lootwright.dealing.engine.interpreter import Roll
from lootwright.dealing.program.guards import Guard
from lootwright.dealing.program.table import Scope
from lootwright.errors import RollError
from lootwright.tables import Entry
from lootwright.tables.drop import Drop
from lootwright.tables.mixes import Rolled, as_mix

Measure = Callable[[list[Drop], Mapping[str, int]], Any]  # of a trial's drops, and the variables after it
_ONE: Any = 1  # by far the commonest quantity, and turning an int into a float is slow


class Count:
    """For one item or tag: the `trials` that gave any, and the `total` and the `squares` of their quantities.

    In a detailed tally, `histogram` maps each quantity above 0 to the number of trials that gave it.
    """

    def __init__(self) -> None:
        self.trials = 0
        self.total = self.squares = self._now = 0.0
        self.histogram: dict[int, int] = {}
        self._next: Count | None = None  # in the chain of those that this trial has touched


class _Line:
    """So many rolls of a table, with its stream."""

    def __init__(self, dealer: Dealer, name: str, times: int) -> None:
        self.table, self.stream, _ = dealer._line(name)
        self.times = times


class Tally:
    """Each trial starts from the dealer's present stock and counters, which are put back unless it `goes_on`.

    The dealer's stream goes on from trial to trial: give it a fork to leave that alone too. A card counts under
    its own name, and its parts under theirs. `detailed` also counts tags and histograms. `measured` has the trials
    for which `measure` had each value. `effort` counts the rolls, hits and random numbers.
    """

    def __init__(
        self,
        dealer: Dealer,
        detailed: bool = False,
        measure: Measure | None = None,
        goes_on: bool = False,
    ) -> None:
        self.effort = 0
        self._goes_on = goes_on
        self.measured: Counter[Any] = Counter()
        self._measure = measure
        self.trials = 0
        self.empty = 0  # trials with no drop
        self.tags: dict[str, Count] = {}
        self._dealer = dealer
        self._detailed = detailed
        self._counts: list[Count] = []  # by serial
        self._touched: Count | None = None

    def run(
        self,
        table: Rolled,
        inputs: Mapping[str, Any],
        trials: int,
        rolls: int = 1,
        only: Any = None,
        exclude: Any = None,
    ) -> None:
        """Add so many trials, each of so many rolls."""
        guard = None if only is None and exclude is None else self._dealer._program.filter(only, exclude)
        try:
            lines = [_Line(self._dealer, name, times) for name, times in as_mix(self._dealer.deck, table).items()]
            self._run(lines, dict(inputs), trials, rolls, guard)
            if any(count.squares == inf for count in self._counts):
                raise OverflowError
        except OverflowError:
            raise RollError("a quantity is too large to be averaged", "Keep quantities below 1e150.") from None

    def items(self) -> list[tuple[Entry, Count]]:
        """The items that dropped, each as the first entry that gives it."""
        return [pair for pair in zip(self._dealer._program.items, self._counts, strict=False) if pair[1].trials]

    def _run(self, lines: list[_Line], inputs: Scope, trials: int, rolls: int, guard: Guard | None) -> int:
        state = self._dealer._state
        values = self._dealer._program.inputs(inputs)
        roll = Roll.__new__(Roll)
        held: list[Drop] = []
        mark = state.begin(True)
        try:
            for _trial in range(trials):
                for _roll in range(rolls):
                    for line in lines:
                        for _time in range(line.times):
                            drops = roll._run(self._dealer, state, line.stream, line.table, values, guard, False, [])
                            self.effort += 1 + roll._steps + line.stream._counter - roll._first_number
                            self._count(drops)
                            if self._measure is not None:
                                held += drops
                if self._measure is not None:
                    self.measured[self._measure(held, state.variables)] += 1
                    held = []
                self._close_trial()
                if not self._goes_on:
                    state.undo(mark)
        except BaseException:
            state.abandon(mark)
            raise
        finally:
            state.end()
        return 0

    def _count(self, drops: list[Drop]) -> int:
        for drop in drops:
            serial = drop._label.serial if drop._label.serial >= 0 else self._dealer._program.serial(Entry(drop.item))
            while serial >= len(self._counts):
                self._counts.append(Count())
            self._add(self._counts[serial], 1.0 if drop.quantity is _ONE else drop.quantity)
            if self._detailed:
                for tag in drop.tags:
                    self._add(self.tags.get(tag) or self.tags.setdefault(tag, Count()), drop.quantity)
            if drop._label.parts is not None:
                for parts in drop._label.parts.values():
                    self._count(parts)
        return 0

    def _add(self, count: Count, quantity: float) -> None:
        if count._now == 0 and quantity > 0:
            count._next, self._touched = self._touched, count
        count._now += quantity

    def _close_trial(self) -> int:
        self.trials += 1
        self.empty += self._touched is None
        while self._touched is not None:
            count = self._touched
            count.trials += 1
            count.total += count._now
            count.squares += count._now * count._now
            if self._detailed:
                count.histogram[int(count._now)] = count.histogram.get(int(count._now), 0) + 1
            self._touched, count._next, count._now = count._next, None, 0.0
        return 0
