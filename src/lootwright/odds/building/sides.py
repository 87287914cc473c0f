"""A pool's lots, sorted into the few sides that a question can tell apart, and the chance of each side's next draw."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from math import comb, inf, prod
from typing import TYPE_CHECKING

from lootwright.dealing.program.table import CompiledEntry
from lootwright.odds.building.lots import Lot
from lootwright.odds.building.pools import Pool, is_marked_unevenly
from lootwright.odds.building.race import WIDEST_RATIO, Clock, Race, Rings
from lootwright.odds.circuit.nodes import Number

if TYPE_CHECKING:
    from lootwright.odds.building.builder import Builder
    from lootwright.odds.building.table_roll import TableRoll

_FEW_SETS = 300  # so many states are listed sooner than a race is run
_MOST_SIDES = 12
Drawn = tuple[int, ...]  # by side


class Sides:
    """It `is_averaged` if lots of several kinds make one side, which is right for means alone."""

    def __init__(self, builder: "Builder", lots: list[list[Lot]], most: float) -> None:
        self.lots, self._builder = lots, builder
        self.sizes = [sum([lot.size for lot in side]) for side in lots]
        self.is_averaged = len({lot.kind for lot in lots[0]}) > 1
        self.can_run_out = inf not in self.sizes and sum(self.sizes) <= most
        self.bits = [sum([lot.bit for lot in side]) for side in lots]
        self._most = min(most, sum(self.sizes))
        self.is_markov = _is_markov(lots)
        self._draws: dict[Drawn, list[tuple[int, Drawn, Number]]] = {}

    def next_draws(self, drawn: Drawn) -> list[tuple[int, Drawn, Number]]:
        """Each side that can be next, with what is then drawn, and its chance."""
        if drawn not in self._draws:
            weights = self._weights(drawn)
            total = sum(weights)
            self._draws[drawn] = found = []
            for side, weight in enumerate(weights):
                counts = self.sizes[side] < inf or not self.is_markov
                if weight:
                    found.append((side, (*drawn[:side], drawn[side] + counts, *drawn[side + 1 :]), weight / total))
        return self._draws[drawn]

    def shares_of(self, draw: int) -> list[float]:
        """Of each lot in one draw, where all are one side."""
        shares = [max(self._turns[lot.clock][draw] * lot.count, 1e-300) for lot in self.lots[0]]
        total = sum(shares)
        return [share / total for share in shares]

    def stand_in(self, side: int, draw: float) -> CompiledEntry:
        """The entry that is taken to go in one of a side's draws."""
        for lot in self.lots[side]:
            if (draw := draw - lot.size) < 0:
                break
        return lot.first

    def _weights(self, drawn: Drawn) -> Sequence[Number]:
        if len(self.lots) == 1:
            return [self._builder.numbers.of(drawn[0] < self.sizes[0])]
        if not self.is_markov:
            self._builder.budget.spend(len(drawn) ** 2 // 2)
            return self._race.next_ring(self._rings, drawn)
        return [
            side[0].clock.weight * (size - count) if size < inf else sum([lot.clock.weight for lot in side])
            for side, size, count in zip(self.lots, self.sizes, drawn, strict=True)
        ]

    @cached_property
    def _race(self) -> Race:
        clocks, races = sorted(_clocks([lot for side in self.lots for lot in side]).items()), self._builder.graph.races
        if (key := (*clocks, self._most)) not in races:
            races[key] = Race(Counter(dict(clocks)), int(self._most))
        race: Race = races[key]
        return race

    @cached_property
    def _rings(self) -> list[Rings]:
        return [self._race.side(_clocks(side), self._builder.budget) for side in self.lots]

    @cached_property
    def _turns(self) -> dict[Clock, list[float]]:
        return {clock: self._race.turns(clock, self._builder.budget) for clock in _clocks(self.lots[0])}


def sorted_into_sides(
    roll: "TableRoll", pool: Pool, is_seen_above: bool, lots: list[Lot], most: float
) -> list[list[Lot]] | None:
    """None if that would not be right, or would save nothing."""
    builder = roll.builder
    by_kind: dict[Hashable, list[Lot]] = defaultdict(list)
    for lot in lots:
        kinds = builder.needed.kinds(lot.members)
        kind = kinds.pop() if len(kinds) == 1 else lot.first
        by_kind[kind].append(Lot(lot.members, lot.clock, lot.count, lot.bit, kind))
    lots = [lot for alike in by_kind.values() for lot in alike]
    if all(lot.size == inf for lot in lots):  # no stock can run out in time, so none need be followed
        return list(by_kind.values()) if pool.has_stock else None
    parted = [
        side
        for alike in by_kind.values()
        for side in ([lot for lot in alike if lot.size < inf], [lot for lot in alike if lot.size == inf])
        if side
    ]
    if _is_markov(parted) and not (builder.observable.is_averaged and len(parted) > _MOST_SIDES):
        return parted if len(parted) < len(lots) else None
    has_endless = any(lot.size == inf for lot in lots)
    if has_endless and roll.table.refills_when_empty:
        return None
    if len(by_kind) == 1:
        return [lots]
    if (has_endless and (is_seen_above or most == inf)) or (pool.has_stock and builder.count is None):
        return None
    clocks = _clocks(lots)
    if builder.numbers.fractions or max(clocks).weight > min(clocks).weight * WIDEST_RATIO:
        return None
    if builder.observable.is_averaged:
        sides = [lots]
    elif (pool.has_stock or is_seen_above) and is_marked_unevenly(builder.graph, roll.table, pool, builder.observable):
        return None
    else:
        sides = list(by_kind.values())
    if len(sides) > _MOST_SIDES:
        return None
    finite = [int(lot.size) for lot in lots if lot.size < inf]
    draws = int(min(most, sum(finite)))
    return sides if min(prod(size + 1 for size in finite), comb(len(finite) + draws, draws)) > _FEW_SETS else None


def _is_markov(sides: list[list[Lot]]) -> bool:
    """Whether the counts alone settle the weights, so that no race is needed."""
    return all(
        all(lot.size == inf for lot in side) or {lot.clock for lot in side} == {Clock(side[0].clock.weight, 1)}
        for side in sides
    )


def _clocks(lots: list[Lot]) -> Counter[Clock]:
    clocks: Counter[Clock] = Counter()
    for lot in lots:
        clocks[lot.clock] += lot.count
    return clocks
