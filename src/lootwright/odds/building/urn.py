"""The picks of a pool, with its entries sorted into the few sides that the question can tell apart.

A state is how many draws each side has had. The chance of each next draw is the race's, given only that, which makes
the totals after any number of draws exactly right. Where the rest of the roll looks at the pool, a side's entries are
taken in a fixed order, so that it finds as many gone as there are.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from math import comb, inf, isclose, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry
from lootwright.dealing.rules import guards, value_key
from lootwright.odds.building.pools import Pool, is_marked_unevenly, marks, most_draws, pool_of
from lootwright.odds.building.race import WIDEST_RATIO, Clock, Race, Rings
from lootwright.odds.building.states import Ends, State, mixed, repeated
from lootwright.odds.circuit.nodes import BLANK, Node, Number, Term, mix

if TYPE_CHECKING:
    from lootwright.odds.building.table_roll import Misses, TableRoll

_FEW_SETS = 300  # so many states are listed sooner than a race is run
_MOST_SIDES = 12
Drawn = tuple[int, ...]  # by side


class Lot(NamedTuple):
    """Entries that are used up together, with their weights. They are `count` clocks of one kind."""

    members: dict[CompiledEntry, Number]
    clock: Clock
    count: int  # type: ignore[assignment]
    kind: Hashable = None  # equal for those whose drops the question cannot tell apart

    @property
    def first(self) -> CompiledEntry:
        return next(iter(self.members))

    @property
    def size(self) -> float:
        return self.clock.rings * self.count or inf


class _Apart(NamedTuple):
    """The state of a pool that nothing else can see."""

    drawn: Drawn
    room: None = None


class Urn:
    """`place` is that of the `distinct` above which sees the pool, or None."""

    def __init__(self, roll: "TableRoll", pool: Pool, place: int | None, sides: list[list[Lot]], most: float) -> None:
        self._roll, self._pool, self._place, self._sides = roll, pool, place, sides
        self._sizes = [sum([lot.size for lot in side]) for side in sides]
        self._most = min(most, sum(self._sizes))
        self._is_markov = _is_markov(sides)
        self._is_averaged = len({lot.kind for lot in sides[0]}) > 1
        self._is_shared = pool.has_stock or place is not None
        self._can_run_out = inf not in self._sizes and sum(self._sizes) <= most
        self._gifts: dict[Hashable, Node] = {}
        self._draws: dict[Drawn, list[tuple[int, Drawn, Number, Node]]] = {}

    def picks(self, misses: "Misses", state: State, lefts: dict[int, Number]) -> Ends:
        budget = self._roll.builder.budget
        if len(self._sides) == 1 and not self._is_averaged and not self._can_run_out:
            return repeated(state, lambda now: {now: self._gift(self._sides[0][0], state)}, lefts, budget)
        if self._is_shared:
            return repeated(state, partial(self._draw, misses), lefts, budget)

        def draw(now: Any) -> Any:
            terms: dict[_Apart, list[Term]] = defaultdict(list)
            for _, after, chance, gift in self._next(now.drawn, state):
                terms[_Apart(after)].append((chance, gift, BLANK))
            return mixed(terms) or {now: BLANK}

        ends = repeated(_Apart((0,) * len(self._sides)), draw, lefts, budget)  # type: ignore[arg-type]
        return {state: mix([(1, node, BLANK) for node in ends.values()])}

    def _draw(self, misses: "Misses", state: State) -> Ends:
        roll, space = self._roll, self._roll.builder.space
        if self._place is None:
            drawn = state.snapshots[space.places[roll.table]].drawn or (0,) * len(self._sides)
        else:
            drawn = tuple([(state.taken.seen[self._place] & bits).bit_count() for bits in self._bits])
        terms: dict[State, list[Term]] = defaultdict(list)
        for side, after, chance, gift in self._next(drawn, state):
            end = state
            if self._sizes[side] < inf:
                entry = _lot_at(self._sides[side], drawn[side]).first
                if roll.live_rate(entry, misses, state, True) is None:  # later slots need all that is left
                    return {state: BLANK}
                (end,) = roll.hit(entry, misses, state)
            if self._place is None and after != drawn:
                snapshot = end.snapshots[space.places[roll.table]]._replace(drawn=after)
                end = end._replace(snapshots=space.written(end.snapshots, roll.table, snapshot))
            terms[end].append((chance, gift, BLANK))
        return mixed(terms) or {state: BLANK}

    def _next(self, drawn: Drawn, state: State) -> list[tuple[int, Drawn, Number, Node]]:
        """Each side that can be next: what is then drawn, its chance, and its drops."""
        if drawn not in self._draws:
            weights = self._weights(drawn)
            total = sum(weights)
            found = self._draws[drawn] = []
            for side, weight in enumerate(weights):
                if weight:
                    counts = self._sizes[side] < inf or not self._is_markov
                    after = (*drawn[:side], drawn[side] + counts, *drawn[side + 1 :])
                    gift = (
                        self._average(drawn[0], state) if self._is_averaged else self._gift(self._sides[side][0], state)
                    )
                    found.append((side, after, weight / total, gift))
        return self._draws[drawn]

    def _weights(self, drawn: Drawn) -> Sequence[Number]:
        if len(self._sides) == 1:
            return [self._roll.builder.numbers.of(drawn[0] < self._sizes[0])]
        if not self._is_markov:
            self._roll.builder.budget.spend(len(drawn) ** 2 // 2)
            return self._race.next_ring(self._rings, drawn)
        return [
            side[0].clock.weight * (size - count) if size < inf else sum([lot.clock.weight for lot in side])
            for side, size, count in zip(self._sides, self._sizes, drawn, strict=True)
        ]

    def _gift(self, lot: Lot, state: State) -> Node:
        if lot.kind not in self._gifts:
            members = lot.members if lot.kind is lot.first else {lot.first: self._roll.builder.numbers.of(1)}
            total = sum(members.values())
            terms = [(weight / total, self._roll.gift(entry, state), BLANK) for entry, weight in members.items()]
            self._gifts[lot.kind] = mix(terms)
        return self._gifts[lot.kind]

    def _average(self, draw: int, state: State) -> Node:
        """Right for means alone, which do not depend on what came together."""
        lots, turns = self._sides[0], self._turns
        self._roll.builder.budget.spend(len(lots) // 4)
        shares = [max(turns[lot.clock][draw] * lot.count, 1e-300) for lot in lots]
        total = sum(shares)
        return mix([(share / total, self._gift(lot, state), BLANK) for share, lot in zip(shares, lots, strict=True)])

    @cached_property
    def _race(self) -> Race:
        clocks, races = _clocks([lot for side in self._sides for lot in side]), self._roll.builder.graph.races
        clocks = Counter(dict(sorted(clocks.items())))
        key = *clocks.items(), self._most
        if key not in races:
            races[key] = Race(clocks, int(self._most))
        race: Race = races[key]
        return race

    @cached_property
    def _rings(self) -> list[Rings]:
        return [self._race.side(_clocks(side), self._roll.builder.budget) for side in self._sides]

    @cached_property
    def _turns(self) -> dict[Clock, list[float]]:
        return {clock: self._race.turns(clock, self._roll.builder.budget) for clock in _clocks(self._sides[0])}

    @cached_property
    def _bits(self) -> list[int]:
        """For each side, those that its entries set in what the `distinct` has seen."""
        guard, place = self._roll.site.guard, self._place
        empty = guards.Taken((0,) * guard.open)
        taken: list[list[Any]] = [[guards.admit_entry(guard, empty, lot.first) for lot in side] for side in self._sides]
        return [sum([each.seen[place] for each in side]) for side in taken]


def urn_of(roll: "TableRoll", most_picks: int) -> Urn | None:
    """None if it is no pool, or if its entries are better followed one by one."""
    builder, table, guard = roll.builder, roll.table, roll.site.guard
    pool = pool_of(builder.graph, table, builder.observable, builder.count)
    if pool is None or (guard is not None and builder.graph.top.has_limits):
        return None
    opened = [it for it in (guard.distinct if guard else ()) if any(marks(it[1], entry) for entry in roll.weighted)]
    place, distinct = opened[0] if opened else (None, ())
    most: float = most_picks
    if pool.has_stock or (opened and pool.tops != [table]):
        most = most_draws(builder.graph, table, pool, roll.site.inputs, builder.numbers)
        most = most * (builder.count or inf) if pool.has_stock and most else most
    else:
        place = None
    filters = guard and (guard.only, guard.exclude, guard.tags)
    key = table, *map(value_key, roll.scope.values()), builder.numbers.fractions, distinct, place is None, most, filters
    if key not in builder.graph.lots:
        builder.graph.lots[key] = _lots(roll, distinct, place is not None, most) if most else None
    lots = builder.graph.lots[key]
    sides = _sides(roll, pool, place is not None, lots, most) if lots else None
    builder.graph.urned.update([table] if sides is not None and len(sides) > 1 else ())
    return None if sides is None else Urn(roll, pool, place, sides, most)


def _lots(roll: "TableRoll", distinct: Any, is_seen_above: bool, most: float) -> list[Lot] | None:
    builder, guard = roll.builder, roll.site.guard
    start = State(builder.space.start, None, None, None)
    is_filtered = guard is not None and (guard.exclude or guard.only is not None)
    lots, together = [], defaultdict[Hashable, dict[CompiledEntry, Number]](dict)
    for entry in roll.weighted:
        left = roll.left(entry, start)
        if left < entry.stock and roll.table.refills_when_empty:
            return None
        weight = roll.rate(entry, 0, left, True) if left else None
        if weight is None or (is_filtered and not _passes(guard, entry)):
            continue
        found = marks(distinct, entry) if distinct else ()
        if found:
            if len(found) > 1 or entry.serial < 0 or builder.hits.counts(entry, roll.scope).none:
                return None
            together[found[0]][entry] = weight
        elif entry in roll.unique:
            if is_seen_above:
                return None
            lots.append(Lot({entry: weight}, Clock(weight, 1), 1))
        elif entry.stock < 0 or not entry.reads_left:
            lots.append(Lot({entry: weight}, Clock(weight, left if entry.stock >= 0 and left <= most else 0), 1))
        elif _follows_stock(roll, entry, left, int(min(left, most))):
            lots.append(Lot({entry: weight}, Clock(roll.rate(entry, 0, 1, True), 1), left))
        else:
            return None
    return lots + [Lot(members, Clock(sum(members.values()), 1), 1) for members in together.values()]


def _passes(guard: guards.Guard, entry: CompiledEntry) -> bool:
    return isinstance(guards.admit_entry(guard, guards.Taken((0,) * guard.open), entry), guards.Taken)


def _follows_stock(roll: "TableRoll", entry: CompiledEntry, left: int, draws: int) -> bool:
    """Whether its weight is in proportion to what is left, so that each of the stock is a clock."""
    roll.builder.budget.spend(draws // 4)
    unit = roll.rate(entry, 0, 1, True)
    lefts = range(max(1, left - draws), left + 1)
    return bool(unit) and all(isclose((roll.rate(entry, 0, it, True) or 0) / unit, it, rel_tol=1e-15) for it in lefts)


def _sides(roll: "TableRoll", pool: Pool, is_seen_above: bool, lots: list[Lot], most: float) -> list[list[Lot]] | None:
    builder = roll.builder
    by_kind: dict[Hashable, list[Lot]] = defaultdict(list)
    for lot in lots:
        kinds = builder.needed.kinds(lot.members)
        kind = kinds.pop() if len(kinds) == 1 else lot.first
        by_kind[kind].append(Lot(lot.members, lot.clock, lot.count, kind))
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


def _lot_at(side: list[Lot], draw: float) -> Lot:
    for lot in side:
        if (draw := draw - lot.size) < 0:
            break
    return lot
