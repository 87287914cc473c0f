"""Every way that the entries of one table can be hit, in one roll whose `let` is known."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.rules import NO_OVERRIDE, exact_rate, value_key
from lootwright.errors import RollError
from lootwright.odds.building.counters import ceiling, is_off_for_good
from lootwright.odds.building.picks import Picks, bit
from lootwright.odds.building.snapshots import Snapshot
from lootwright.odds.building.states import Ends, Site, State, changed, mixed, then
from lootwright.odds.building.urn import Urn, urn_of
from lootwright.odds.circuit.nodes import BLANK, Leaf, Node, mix

if TYPE_CHECKING:
    from lootwright.odds.building.builder import Builder

Misses = tuple[int, ...]  # as they were when the roll began
_LONGEST_LOOK = 2_000  # counts of misses


class TableRoll:
    def __init__(
        self, builder: "Builder", table: CompiledTable, site: Site, scope: Scope, is_watched: bool, is_distinct: bool
    ) -> None:
        """`is_distinct` makes each item unique."""
        self.builder = builder
        self.table = table
        self.site = site
        self.scope = scope
        self._is_watched = is_watched
        self._place = builder.space.places.get(table, -1)
        table_state = builder.graph.dealer_state.tables.get(table)
        self._overrides = (table_state and table_state.overrides) or {}
        self._rates, sortings = self._shared_work()
        self._by_waiting: dict[State, dict[Any, Node]] = {}
        self._urns: dict[int, Urn | None] = {}
        entries = tuple(builder.needed.entries_of(table))
        if entries not in sortings:
            sortings.clear()  # questions about one table come in a row
            sortings[entries] = self._sorted(entries)
        self._always, self.weighted, self._chances, counters = sortings[entries]
        builder.budget.spend(2 + len(entries) // 3)
        self.is_last = bool(table.cooling) and table not in builder.graph.overlooked and builder.most_rolls(table) <= 1
        self._counters = [(entry, 0 if self._stays_alike(entry, most) else most) for entry, most in counters]
        self._plentiful = set(filter(self._is_plentiful, table.stocked))
        self.unique = {entry for entry in self.weighted if entry.unique or (is_distinct and entry.serial >= 0)}
        self._has_state = table.needs_checks or is_distinct or site.guard is not None

    def _shared_work(self) -> tuple[dict[Hashable, Any], dict[Hashable, Any]]:
        """Its rates, and its entries as they were last sorted. They serve item after item."""
        builder, table = self.builder, self.table
        if builder.observable.sees_all and not builder.dead_ends:
            return {}, {}
        key = table, builder.numbers.fractions, *[value_key(self.scope[name]) for name in table.rate_names]
        rates, sortings = builder.graph.rates.setdefault(key, ({}, {}))
        return rates, sortings

    @cached_property
    def twins(self) -> dict[CompiledEntry, int]:
        return self.builder.needed.twins(self.table, self.builder.observable) if self._has_state else {}

    @cached_property
    def _cooling_twins(self) -> list[list[int]]:
        kinds: dict[int, list[int]] = defaultdict(list)
        for entry, kind in self.twins.items() if self.site.guard is None else ():
            kinds[kind] += [entry.index] * (entry.cooldown > 0 and entry.stock < 0)
        return [twins for twins in kinds.values() if len(twins) > 1]

    def urn(self, state: State, most_picks: int) -> Urn | None:
        if not self._has_state or self._is_watched or self.builder.observable.sees_all:
            return None
        if state.room is not None or state.log is not None:
            return None
        if most_picks not in self._urns:
            self._urns[most_picks] = None
            with suppress(RollError):  # it tries formulas in cases that no roll may come to
                self._urns[most_picks] = urn_of(self, most_picks)
        return self._urns[most_picks]

    def ends(self, state: State) -> Ends:
        if not self.table.cooling or self.table in self.builder.graph.looping or self.site.guard is not None:
            return changed(self._hands(state), partial(self._count_misses, None))
        snapshot = state.snapshots[self._place]  # its hits depend on which entries wait, but not on how long
        alike = snapshot._replace(waits=frozenset([(index, 1) for index, _ in snapshot.waits]))
        state = state._replace(snapshots=self.builder.space.written(state.snapshots, self.table, alike))
        if state not in self._by_waiting:
            self._by_waiting[state] = self._hands(state)
        return changed(self._by_waiting[state], partial(self._count_misses, snapshot.waits))

    def _hands(self, state: State) -> dict[Any, Node]:
        budget = self.builder.budget
        misses = state.snapshots[self._place].misses if self.table.counters else ()
        hands: dict[Any, Node] = {(state, 0, 0): BLANK}  # a state, `counted`, and the picks used or whether it is over
        for entry in self._always:
            hands = then(hands, partial(self._hit_always, entry, misses), budget)
        if self.weighted:
            table, numbers = self.table, self.builder.numbers
            picks = (
                numbers.fixed(table.fixed_picks) if table.fixed_picks >= 0 else numbers.counts(table.picks, self.scope)
            )
            hands = Picks(self, misses).play(hands, picks.every)
        elif self._always:
            hands = changed(hands, lambda hand: (*hand[:2], 0))
        for entry in self._chances:
            hands = then(hands, partial(self._try, entry, misses), budget)
        return hands

    def _sorted(self, entries: tuple[CompiledEntry, ...]) -> tuple[list[Any], ...]:
        """Those that may be live, by the way that they are hit; and each counter with its ceiling."""
        ways: dict[str, list[Any]] = {"always": [], "weight": [], "chance": [], "counter": []}
        for entry in entries:
            if entry.counter >= 0:
                if self.builder.graph.has_fixed_inputs and is_off_for_good(entry, self.scope, self._overrides):
                    continue
                ways["counter"].append((entry, ceiling(entry)))
            way = entry.way
            if entry.index in self._overrides:
                way = self.table.source.way_of(entry.source, self._overrides[entry.index].always)
            if entry.reads_misses or entry.reads_left or self.rate(entry, 0, 0, way == "weight") is not None:
                ways.get(way, ways["chance"]).append(entry)
        return tuple(ways.values())

    def _stays_alike(self, entry: CompiledEntry, ceiling: float) -> bool:
        """Whether the rolls that are asked about are too few for its counter to make any difference."""
        builder = self.builder
        if entry.reads_left or entry.gives_by_state or self.table.let or not builder.graph.has_fixed_inputs:
            return False
        highest = builder.space.start[self._place].misses[entry.counter] + builder.most_rolls(self.table)
        if highest >= min(ceiling, _LONGEST_LOOK):
            return False
        with suppress(RollError):  # no roll may come to that count
            rates = set()
            for misses in range(int(highest) + 1):
                builder.budget.spend(1)
                rates.add(exact_rate(entry, entry.with_state(self.scope, misses, 1), NO_OVERRIDE, False))
                if len(rates) > 1:
                    return False
            return True
        return False

    def _is_plentiful(self, entry: CompiledEntry) -> bool:
        """Whether the rolls that are asked about are too few to use up its stock, which nothing reads."""
        builder, table = self.builder, self.table
        if entry in builder.graph.endless:
            return True
        if entry.stock < 2 or entry.reads_left or entry.gives_by_state or table.fixed_picks < 0:
            return False
        if table in builder.graph.overlooked:  # a card looks ahead
            return False
        left = builder.space.start[self._place].left[entry.shelf]
        return bool(left > builder.most_rolls(table) * max(1, table.fixed_picks))

    def rate(self, entry: CompiledEntry, misses: int, left: int, is_weight: bool) -> Any:
        """A weight; or the chances of a hit and of none. None if it is switched off."""
        key = (entry, misses, left) if entry.reads_misses or entry.reads_left else entry
        rate = self._rates.get(key, self)
        if rate is self:
            scope = self.scope if key is entry else entry.with_state(self.scope, misses, left)
            rate = self._rates[key] = self._evaluate(entry, scope, is_weight)
        return rate

    def _evaluate(self, entry: CompiledEntry, scope: Scope, is_weight: bool) -> Any:
        rate = exact_rate(entry, scope, self._overrides.get(entry.index, NO_OVERRIDE), False)
        if rate is None:
            return None
        numbers = self.builder.numbers
        return numbers.weight(rate) if is_weight else (numbers.of(rate), numbers.of(1 - rate)) if rate else None

    def noted(self, entry: CompiledEntry) -> int:
        """What a hit adds to `counted`: a bit for its counter, and one for its cooldown, unless this roll `is_last`."""
        return bit(entry.counter) | bit(
            len(self.table.counters) + entry.index if entry.cooldown and not self.is_last else -1
        )

    def left(self, entry: CompiledEntry, state: State) -> int:
        return 1 if entry.stock < 0 else state.snapshots[self._place].left[entry.shelf]

    def live_rate(self, entry: CompiledEntry, misses: Misses, state: State, is_weight: bool) -> Any:
        """None unless it is live."""
        left = self.left(entry, state)
        if not left or (entry.cooldown and entry.index in _waiting(state.snapshots[self._place].waits)):
            return None
        rate = self._rates.get(entry) or self.rate(
            entry, 0 if entry.counter < 0 else misses[entry.counter], left, is_weight
        )
        builder, site = self.builder, self.site
        if rate is None or (site.guard is None and (entry.child is None or builder.graph.leads_on(entry))):
            return rate
        if self.table is builder.graph.mix:
            return rate
        builder.budget.spend(1 + (len(entry.child.entries) // 16 if entry.child else 0))
        scope = self._scope_of(entry, misses, state)
        is_live = builder.space.supposing(state.snapshots).can_give(entry, site.inputs, scope, site.guard, state.taken)
        return rate if is_live else None

    def stays_live(self, entry: CompiledEntry) -> bool:
        """Whether it is live in every state, and its hit is sure to end."""
        graph = self.builder.graph
        if entry.reads_misses or entry.stock >= 0 or entry.cooldown or self.site.guard is not None:
            return False
        return entry.child is None or (graph.leads_on(entry) and entry.child not in graph.looping)

    def _scope_of(self, entry: CompiledEntry, misses: Misses, state: State) -> Scope:
        if not entry.gives_by_state:
            return self.scope
        left = self.left(entry, state)
        return entry.with_state(self.scope, 0 if entry.counter < 0 else misses[entry.counter], left)

    def hit(self, entry: CompiledEntry, misses: Misses, state: State) -> Ends:
        scope = self._scope_of(entry, misses, state)
        if entry.stock >= 0 and entry not in self._plentiful:
            self.builder.budget.spend(self.builder.width // 100)
            snapshot, shelf = state.snapshots[self._place], entry.shelf
            left = (*snapshot.left[:shelf], snapshot.left[shelf] - 1, *snapshot.left[shelf + 1 :])
            state = State(
                self.builder.space.written(state.snapshots, self.table, Snapshot(left, *snapshot[1:])), *state[1:]
            )
        ends = self.builder.hits.give(entry, self.site, scope, state)
        if self._is_watched:
            return {end: mix([(1, Leaf(entry.index, {1: 1}, 1), node)]) for end, node in ends.items()}
        return ends

    def gift(self, entry: CompiledEntry, state: State) -> Node:
        """The drops of a live entry whose hit has no bearing on the state, but for using the entry up."""
        site = self.builder.site(self.site.inputs, None, self.site.mark)
        (node,) = self.builder.hits.give(entry, site, self.scope, state).values()
        return node

    def _hit_always(self, entry: CompiledEntry, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, spent = hand
        if state.room == 0 or self.live_rate(entry, misses, state, False) is None:
            return {hand: BLANK}
        counted |= self.noted(entry)
        return {(end, counted, spent + entry.cost): node for end, node in self.hit(entry, misses, state).items()}

    def _try(self, entry: CompiledEntry, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, is_over = hand
        rate = None if is_over or state.room == 0 else self.live_rate(entry, misses, state, False)
        if rate is None:
            return {hand: BLANK}
        counted |= self.noted(entry)
        terms = {
            (end, counted, int(self.table.takes_first)): [(rate[0], node, BLANK)]
            for end, node in self.hit(entry, misses, state).items()
        }
        if rate[1]:
            terms.setdefault(hand, []).append((rate[1], BLANK, BLANK))
        return mixed(terms)

    def _count_misses(self, true_waits: Any, hand: Any) -> State:
        state: State = hand[0]
        if not self._counters and not self.table.cooling:
            return state
        snapshot = state.snapshots[self._place]
        misses = list(snapshot.misses)
        for entry, most in self._counters:
            is_gone = entry.stock >= 0 and not snapshot.left[entry.shelf] and not self.table.refills_when_empty
            misses[entry.counter] = (
                0 if is_gone or hand[1] >> entry.counter & 1 else min(misses[entry.counter] + 1, most)
            )
        waits = {index: wait - 1 for index, wait in true_waits or snapshot.waits if wait > 1}
        cooled = hand[1] >> len(self.table.counters)
        while cooled:
            index = cooled.bit_length() - 1
            waits[index] = self.table.entries[index].cooldown
            cooled ^= 1 << index
        for twins in self._cooling_twins if waits else ():  # which of them waits makes no difference
            waits |= zip(twins, sorted([waits.pop(index) for index in twins if index in waits]), strict=False)
        self.builder.budget.spend(1 + len(waits) // 4)
        after = Snapshot(snapshot.left, tuple(misses), None, frozenset(waits.items()), snapshot.drawn)
        snapshots = self.builder.space.written(state.snapshots, self.table, after)
        return State(snapshots, *state[1:])


@lru_cache(maxsize=4)
def _waiting(waits: frozenset[tuple[int, int]]) -> dict[int, int]:
    return dict(waits)
