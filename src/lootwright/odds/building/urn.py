"""The picks of a pool, where a state is only how many draws each side has had.

The chance of each next draw is the race's, given only that, which makes the totals after any number of draws exactly
right. Where the rest of the roll looks at the pool, a side's entries are taken in a fixed order, so that it finds as
many gone as there are.
"""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.rules import value_key
from lootwright.odds.building.lots import Lot, lots_of
from lootwright.odds.building.pools import marks, most_rolls, pool_of
from lootwright.odds.building.sides import Drawn, Sides, sorted_into_sides
from lootwright.odds.building.states import Ends, State, mixed, repeated
from lootwright.odds.circuit.nodes import BLANK, Node, Number, Term, mix

if TYPE_CHECKING:
    from lootwright.odds.building.table_roll import Misses, TableRoll


class _Apart(NamedTuple):
    """The state of a pool that nothing else can see."""

    drawn: Drawn
    room: None = None


class Urn:
    """`place` is that of the `distinct` above which sees the pool, or None."""

    def __init__(self, roll: "TableRoll", sides: Sides, has_stock: bool, place: int | None) -> None:
        self._roll, self._sides, self._has_stock, self._place = roll, sides, has_stock, place
        self._none_drawn = (0,) * len(sides.lots)
        self._gifts: dict[Hashable, Node] = {}
        self._averages: dict[int, Node] = {}

    def picks(self, misses: "Misses", state: State, lefts: dict[int, Number]) -> Ends:
        sides, budget = self._sides, self._roll.builder.budget
        if len(sides.lots) == 1 and not sides.is_averaged and not sides.can_run_out:
            return repeated(state, lambda now: {now: self._gift(sides.lots[0][0], state)}, lefts, budget)
        if self._has_stock or self._place is not None:
            return repeated(state, partial(self._draw, misses), lefts, budget)

        def draw(now: Any) -> Any:
            terms: dict[_Apart, list[Term]] = defaultdict(list)
            for side, after, chance in sides.next_draws(now.drawn):
                terms[_Apart(after)].append((chance, self._drops(side, now.drawn, state), BLANK))
            return mixed(terms) or {now: BLANK}

        ends = repeated(_Apart(self._none_drawn), draw, lefts, budget)  # type: ignore[arg-type]
        return {state: mix([(1, node, BLANK) for node in ends.values()])}

    def _draw(self, misses: "Misses", state: State) -> Ends:
        roll, sides, space = self._roll, self._sides, self._roll.builder.space
        if self._place is None:
            drawn = state.snapshots[space.places[roll.table]].drawn or self._none_drawn
        else:
            roll.builder.budget.spend(len(sides.bits))
            drawn = tuple([(state.taken.seen[self._place] & bits).bit_count() for bits in sides.bits])
        terms: dict[State, list[Term]] = defaultdict(list)
        for side, after, chance in sides.next_draws(drawn):
            end = state
            if sides.sizes[side] < inf:
                entry = sides.stand_in(side, drawn[side])
                if roll.live_rate(entry, misses, state, True) is None:  # later slots need all that is left
                    return {state: BLANK}
                (end,) = roll.hit(entry, misses, state)
            if self._place is None and after != drawn:
                snapshot = end.snapshots[space.places[roll.table]]._replace(drawn=after)
                end = end._replace(snapshots=space.written(end.snapshots, roll.table, snapshot))
            terms[end].append((chance, self._drops(side, drawn, state), BLANK))
        return mixed(terms) or {state: BLANK}

    def _drops(self, side: int, drawn: Drawn, state: State) -> Node:
        lots = self._sides.lots[side]
        if not self._sides.is_averaged:
            return self._gift(lots[0], state)
        if drawn[0] not in self._averages:
            self._roll.builder.budget.spend(len(lots) // 4)
            shares = zip(self._sides.shares_of(drawn[0]), lots, strict=True)
            self._averages[drawn[0]] = mix([(share, self._gift(lot, state), BLANK) for share, lot in shares])
        return self._averages[drawn[0]]

    def _gift(self, lot: Lot, state: State) -> Node:
        if lot.kind not in self._gifts:
            members = lot.members if lot.kind is lot.first else {lot.first: self._roll.builder.numbers.of(1)}
            total = sum(members.values())
            terms = [(weight / total, self._roll.gift(entry, state), BLANK) for entry, weight in members.items()]
            self._gifts[lot.kind] = mix(terms)
        return self._gifts[lot.kind]


def urn_of(roll: "TableRoll", most_picks: int) -> Urn | None:
    """None if it is no pool, or if its entries are better followed one by one."""
    builder, table, guard = roll.builder, roll.table, roll.site.guard
    pool = pool_of(builder.graph, table, builder.observable, builder.count)
    if pool is None or (guard is not None and builder.graph.top.has_limits):
        return None
    if table.cooling and (not roll.is_last or builder.space.start[builder.space.places[table]].waits):
        return None
    opened = [it for it in (guard.distinct if guard else ()) if any(marks(it[1], entry) for entry in roll.weighted)]
    place, distinct = opened[0] if opened else (None, ())
    most: float = most_picks
    if pool.has_stock or (opened and pool.tops != [table]):
        most = most_rolls(builder.graph, table, pool.tops, roll.site.inputs, builder.numbers, of_picks=True)
        most = most * (builder.count or inf) if pool.has_stock and most else most
    else:
        place = None
    filters = guard and (guard.only, guard.exclude, guard.tags)
    key = table, *map(value_key, roll.scope.values()), builder.numbers.fractions, distinct, place, most, filters
    if key not in builder.graph.lots:
        builder.graph.lots[key] = lots_of(roll, distinct, place, most) if most else None
    if key not in builder.sides:
        lots = builder.graph.lots[key]
        by_side = sorted_into_sides(roll, pool, place is not None, lots, most) if lots else None
        builder.sides[key] = by_side and Sides(builder, by_side, most)
        builder.graph.urned.update([table] if by_side and len(by_side) > 1 else ())
    return Urn(roll, builder.sides[key], pool.has_stock, place) if builder.sides[key] else None
