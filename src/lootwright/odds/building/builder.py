"""Every way that a roll can go, as a circuit. It follows docs/rules.md, step for step with the dealer's Roll."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from functools import cached_property, partial
from math import inf, prod
from operator import attrgetter
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope, Sets
from lootwright.dealing.rules import guards, value_key
from lootwright.errors import RollError
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.effects import check_followed
from lootwright.odds.building.hits import Hits
from lootwright.odds.building.kept_results import KeptResults, afresh
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.part_data import keys_read
from lootwright.odds.building.pools import most_rolls
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.building.snapshots import Kept, Snapshot, Snapshots, StateSpace, most_snapshots
from lootwright.odds.building.states import Ends, Site, State, changed, mixed, repeated, then
from lootwright.odds.building.table_roll import TableRoll
from lootwright.odds.circuit import fixed_point
from lootwright.odds.circuit.nodes import BLANK, Leaf, Link, Node, Number, Term, mix
from lootwright.tables.parts import data_of

TOO_DEEP = object()  # the key of rolls that were nested too deep to follow
_DEEPEST = 300
_LEVELS_ON_THE_STACK = 32
_MOST_PASSES = 150
_WORTH_SHARING = 200  # steps
_BY_ITEM = attrgetter("entry.serial", "quantity")
_WIDTH_OF_A_STEP = 64  # numbers in a state, which take as long to copy and compare as the rest of a step


class _Deeper(Exception):
    """A roll that is too deep for the stack. Its arguments are that roll, and its depth."""


class Builder:
    """A table is followed once for each state that it can be rolled in, and only as far as the observable needs.

    With a `count`, only the totals of up to so many rolls of the top table are asked about, not which roll gave what.
    """

    def __init__(
        self, graph: TableGraph, observable: Observable, fractions: bool, budget: Budget, count: float | None = None
    ) -> None:
        self.count = count
        self.graph = graph
        self.observable = observable
        self.budget = budget
        self.numbers = Numbers(fractions, budget)
        self.keys_read = keys_read(graph.reading, observable.data_keys)
        if observable.lists_data:
            self.keys_read |= {*observable.data_keys}
        self.needed = Slice(graph, observable)
        self.space = StateSpace(graph, observable, self.numbers, self.needed)
        self.is_cut = False  # whether any way was too deep to follow
        self.hits = Hits(self)
        self.dead_ends: Container[CompiledEntry] = ()  # nothing is asked past a hit of these, so one stands for all
        self.shared: dict[Hashable, Any] | None = None  # with other builders for the same observable
        self.sides: dict[Hashable, Any] = {}  # of pools, which serve slot after slot
        self._sites: dict[Hashable, Site] = {}
        self._table_rolls: dict[Hashable, list[tuple[TableRoll, Any]]] = {}
        self._rolled: dict[Hashable, Ends] = {}
        self._unbounded: dict[Hashable, tuple[int, int, Ends]] = {}  # rolls that did not use up their room
        self._drafts: dict[Hashable, Ends | None] = {}  # this pass's rolls of looping tables; None while open
        self._loops: dict[Hashable, Ends] = {}
        self._opened: list[Hashable] = []  # the open drafts on the stack
        self._has_grown = False
        self._depth = self._first_depth = 0
        self._inputs: Scope = {}  # of the top table
        self._most_rolls: dict[CompiledTable, float] = {}
        self._kept_results = KeptResults(budget)
        self.width = _WIDTH_OF_A_STEP + sum(
            [4 + len(it.left) + len(it.misses) for it in self.space.start[: len(graph.stateful)]]
        )
        self.width += 2 * len(graph.variables)

    def rolls(self, table: CompiledTable, inputs: Scope, snapshots: Snapshots, count: int = 1) -> dict[Snapshots, Node]:
        """The snapshots that so many rolls can leave, with the ways to each.

        A table that reaches itself is taken to end in the states that it was last seen to end in, until a pass
        finds no more.
        """
        check_followed(table)
        self._inputs = inputs
        step = partial(self._from_the_top, table, self.site(inputs, self.graph.guard, None))
        for _ in range(_MOST_PASSES):
            self._has_grown = False
            ends = repeated(
                State(snapshots, guards.NOTHING_TAKEN, None, None), step, self.numbers.fixed(count).every, self.budget
            )
            if not self._has_grown:
                self._close_loops(ends)
                if not ends:
                    raise Inexact(fixed_point.ENDLESS)
                return self._ended(changed(ends, lambda end: end.snapshots))
            self._drafts.clear()
        raise Inexact("a table that reaches itself has no end of states")

    @cached_property
    def most_states(self) -> float:
        """Between rolls."""
        tables = prod([most_snapshots(table, self.needed.entries_of(table)) for table in self.graph.stateful])
        return tables * self.space.most_values

    def most_rolls(self, table: CompiledTable) -> float:
        """In all that is asked about."""
        if table not in self._most_rolls:
            graph, most = self.graph, inf
            if self.count is not None and not (graph.looping or graph.dealer_state.is_overridden):
                with suppress(RollError):  # it tries formulas that no roll may come to
                    most = self.count * max(1, most_rolls(graph, table, [graph.top], self._inputs, self.numbers, False))
            self._most_rolls[table] = most
        return self._most_rolls[table]

    def claim(self, *question: Hashable) -> None:
        """Tells the budget what it will follow, so that no other item or table tries what was too much."""
        if not self.observable.sees_all and self.needed.memory:
            memory = self.needed.memory, frozenset(self.needed.changing), self.observable.conditions
            self.budget.follow((memory, type(self.observable).__name__, self.numbers.fractions, *question))

    @cached_property
    def folds_logs(self) -> bool:
        """Whether nothing looks at a slot's drops one by one, so that they may be added up as they come."""
        handed = {key for it in self.graph.entries if it.child for key in (*data_of(it.source), *it.source.values)}
        return not self.needed.logged and "tags" not in self.keys_read and handed.isdisjoint(self.keys_read)

    @cached_property
    def _sorts_logs(self) -> bool:
        """Whether no rule can tell in which order the drops of a kept result came."""
        return not self.graph.reading and self.needed.logged.isdisjoint(self.graph.overlooked)

    def joined(self, log: tuple[Kept, ...], more: tuple[Kept, ...]) -> tuple[Kept, ...]:
        if len(log) == len(more) == 1 and self.folds_logs:
            both = log[0].folded(more[0], "quantity" in self.keys_read)
            return log + more if both is None else (both,)
        return log + more

    def site(self, inputs: Scope, guard: Any, mark: Any) -> Site:
        key = tuple([value_key(value) for value in inputs.values()]), guard, mark
        return self._sites.get(key) or self._sites.setdefault(key, Site(inputs, guard, mark))

    def table(self, table: CompiledTable, site: Site, state: State) -> Ends:
        """One roll of a table. It sees only its own share of the state, so that like cases are worked out once."""
        if table not in self.needed.tables:
            return {state: BLANK}
        if table in self.observable.hubs:
            return {state: Leaf(table, {1: 1}, 1)}
        snapshots, taken, room, log = state
        if snapshots and (site.guard is None or site.guard.ahead is None):
            snapshots = self.space.seen_from(table, snapshots)
        if snapshots is state.snapshots and not log and room is None:
            return self._remembered(table, site, state)
        ends = self._bounded(table, site, State(snapshots, taken, room, log and ()))

        def widened(end: State) -> State:
            is_whole = snapshots is state.snapshots
            merged = end.snapshots if is_whole else self.space.widened(table, end.snapshots, state.snapshots)
            return State(merged, end.taken, end.room, self.joined(log, end.log) if log and end.log else log or end.log)

        if snapshots is state.snapshots and not log:
            return ends
        self.budget.spend(len(ends) * self.width // _WIDTH_OF_A_STEP)
        return changed(ends, widened)

    def _from_the_top(self, table: CompiledTable, site: Site, state: State) -> Ends:
        """However deep the nesting: a deeper roll is done first, and those above it then start again and find it."""
        tasks: list[tuple[Callable[[], Ends], int, list[Hashable]]] = [(partial(self.table, table, site, state), 0, [])]
        while True:
            roll, depth, opened = tasks.pop()
            for key in opened:
                del self._drafts[key]
            self._depth = self._first_depth = depth
            self._opened = opened = []
            try:
                ends = roll()
            except _Deeper as deeper:
                tasks += [(roll, depth, opened), (deeper.args[0], deeper.args[1], [])]
            else:
                if not tasks:
                    return changed(ends, self._held) if self.needed.changing else ends

    def _held(self, end: State) -> State:
        return State(self.space.held(end.snapshots), *end[1:])

    def _ended(self, ends: dict[Snapshots, Node]) -> dict[Snapshots, Node]:
        if not self.observable.variables:
            return ends
        self.budget.spend(len(ends))
        seen = {end: self.observable.at_the_end(self.space.values(end, self.observable.variables)) for end in ends}
        return {end: mix([(1, node, seen[end])]) for end, node in ends.items()}

    def with_variables(self, scope: Scope, state: State) -> Scope:
        return {**scope, **self.space.values(state.snapshots, self.graph.variables)}

    def assigned(self, sets: Sets, scope: Scope, state: State) -> Ends:
        """Every way that a `set` can go."""
        ways = {state.snapshots: self.numbers.of(1)}
        for name, placed in [each for each in sets if self.space.follows(each[0])]:
            later: dict[Snapshots, Number] = defaultdict(int)
            for snapshots, chance in ways.items():
                read = {**scope, **self.space.values(snapshots, placed.variables)}
                for value, share in self.numbers.wholes(placed, read).items():
                    later[self.space.assigned(snapshots, name, value)] += chance * share
            ways = later
        return {State(snapshots, *state[1:]): mix([(chance, BLANK, BLANK)]) for snapshots, chance in ways.items()}

    def _bounded(self, table: CompiledTable, site: Site, state: State) -> Ends:
        """A roll that never used up its room is the same with any room that it does not fill."""
        if state.room is None or table in self.graph.looping:
            return self._remembered(table, site, state)
        key = table, site, state.snapshots, state.taken, state.log
        if key in self._unbounded and self._unbounded[key][1] < state.room:
            room, _, ends = self._unbounded[key]
            return {State(*end[:2], end.room + state.room - room, end.log): node for end, node in ends.items()}  # type: ignore[operator]
        ends = self._remembered(table, site, state)
        if least := min(end.room for end in ends):  # type: ignore[type-var]
            self._unbounded[key] = state.room, state.room - least, ends
        return ends

    def _remembered(self, table: CompiledTable, site: Site, state: State) -> Ends:
        if table is self.observable.watched and not self._depth:  # its hits count, unlike those of its nested rolls
            return self._roll(table, site, state)
        key = table, site, state
        ends = self._rolled.get(key)
        if ends is not None:
            return ends
        is_looping = table in self.graph.looping
        if is_looping and key in self._drafts:
            draft = self._drafts[key]
            return self._loops.setdefault(key, {}) if draft is None else draft
        if is_looping and self._depth >= _DEEPEST:
            self.is_cut = True
            return {state: Leaf(TOO_DEEP, {1: 1}, 1)}
        if self._depth >= self._first_depth + _LEVELS_ON_THE_STACK:
            raise _Deeper(partial(self._remembered, table, site, state), self._depth)
        if not is_looping:
            ends = self._rolled[key] = self._shared_roll(table, site, state)
            return ends
        self._drafts[key] = None
        self._opened.append(key)
        ends = self._drafts[key] = self._roll(table, site, state)
        self._opened.pop()
        if key in self._loops and not ends.keys() <= self._loops[key].keys():
            self._has_grown = True
            self._loops[key] = {end: Link() for end in {**self._loops[key], **ends}}
        return ends

    def _shared_roll(self, table: CompiledTable, site: Site, state: State) -> Ends:
        """Where nothing bears on it but the inputs, it is the same under any table that is asked about."""
        is_free = site.guard is None and site.mark is None and state.room is None and state.log is None
        if self.shared is None or not is_free or table in self.needed.above_memory:
            return self._roll(table, site, state)
        key = table, *[value_key(value) for value in site.inputs.values()]
        if key in self.shared:
            node, urned = self.shared[key]
            self.graph.urned |= urned
            return {state: node}
        steps_left = self.budget.steps_left
        ends = self._roll(table, site, state)
        if steps_left - self.budget.steps_left > _WORTH_SHARING and ends.keys() == {state}:
            self.shared[key] = ends[state], {*self.graph.urned}
        return ends

    def _close_loops(self, last: Ends) -> None:
        for key, links in self._loops.items():
            for end, link in links.items() if key in self._drafts else ():
                link.body = (self._drafts[key] or {})[end]  # type: ignore[attr-defined]
                link.mass = 1 if len(links) == 1 else None
        if self._loops:
            roots = [node for ends in (last, *self._drafts.values()) for node in (ends or {}).values()]
            fixed_point.settle(roots, self.numbers.fractions, self.budget)
        self._rolled.update(self._drafts)  # type: ignore[arg-type]
        self._drafts.clear()
        self._loops.clear()

    def _roll(self, table: CompiledTable, site: Site, state: State) -> Ends:
        self.budget.spend(1)
        table_state = self.graph.dealer_state.tables.get(table)
        snapshot: Snapshot | None = state.snapshots[self.space.places[table]] if table.keeps_state else None
        forced = None if table_state is None else table_state.forced
        self._depth += 1
        if forced is None and snapshot is not None and snapshot.kept is not None:
            ends = (
                self.hits.give_again(snapshot.kept, site, state) if snapshot.again is None else {state: snapshot.again}
            )
        elif forced is None:
            ends = self._afresh(table, site, state)
        else:
            ends = then(
                self.assigned(table.sets, site.inputs, state), partial(self.hits.force, forced, site), self.budget
            )
        self._depth -= 1
        self.budget.spend(len(ends) * self.width // _WIDTH_OF_A_STEP)
        return ends

    def _afresh(self, table: CompiledTable, site: Site, state: State) -> Ends:
        is_logged = table in self.needed.logged
        inner = state._replace(log=()) if is_logged else state
        roll = self._entries if table.card is None else self._card
        if table.sets:
            ends = then(self.assigned(table.sets, site.inputs, inner), partial(roll, table, site), self.budget)
        else:
            ends = roll(table, site, inner)
        if inner.log is not None and self._sorts_logs:
            ends = changed(ends, lambda end: end._replace(log=tuple(sorted(end.log, key=_BY_ITEM))))
        if is_logged or table.refills_when_empty:
            return changed(ends, partial(self._put_away, table, state.log is not None))
        return self._keep(table, ends) if table.once else ends

    def _card(self, table: CompiledTable, site: Site, state: State) -> Ends:
        return self.hits.card(
            table, site, self.with_variables(site.inputs, state) if table.variables else site.inputs, state
        )

    def _keep(self, table: CompiledTable, ends: Ends) -> Ends:
        """Where no rule looks at the drops of a `once` table."""
        is_last = self.most_rolls(table) <= 1
        place, kept = self.space.places[table], {}
        for end, node in ends.items():
            if is_last or self.observable.is_averaged or self.observable.traces:
                results = [(BLANK if is_last else afresh(node), node)]
            else:
                results = [(it, mix([(chance, it, BLANK)])) for chance, it in self._kept_results.split(node)]
            for again, ways in results:
                snapshot = end.snapshots[place]._replace(kept=(), again=again)
                kept[end._replace(snapshots=self.space.written(end.snapshots, table, snapshot))] = ways
        return kept

    def _entries(self, table: CompiledTable, site: Site, state: State) -> Ends:
        room = state.room
        if table.max_drops and (room is None or table.max_drops < room):
            state = state._replace(room=table.max_drops)
        seen = len(state.taken.seen)
        is_plainly_distinct = site.guard is None and self.graph.is_plainly_distinct(table)
        if guards.adds_distinct(site.guard, table) and not is_plainly_distinct:
            guard, taken = guards.open_distinct(site.guard, state.taken, table)
            site, state = self.site(site.inputs, guard, site.mark), state._replace(taken=taken)
        read = self.space.values(state.snapshots, table.variables) if table.variables else {}
        is_watched = table is self.observable.watched and self._depth == 1
        key = table, site, is_watched, *read.values()
        if key not in self._table_rolls:
            known = {**site.inputs, **read} if read else site.inputs
            scopes = self.numbers.scopes(table, known) if table.let else [(known, 1)]
            self._table_rolls[key] = [
                (TableRoll(self, table, site, scope, is_watched, is_plainly_distinct), chance)
                for scope, chance in scopes
            ]
        if table.let:
            terms: dict[State, list[Term]] = defaultdict(list)
            for roll, chance in self._table_rolls[key]:
                for end, node in roll.ends(state).items():
                    terms[end].append((chance, node, BLANK))
            ends = mixed(terms)
        else:
            ends = self._table_rolls[key][0][0].ends(state)

        def closed(end: State) -> State:
            rest = None if room is None else room - (state.room - end.room)  # type: ignore[operator]
            return State(end.snapshots, end.taken.close_distinct(seen), rest, end.log)

        return changed(ends, closed) if table.max_drops or table.distinct is not None else ends

    def _put_away(self, table: CompiledTable, is_logged: bool, end: State) -> State:
        snapshot = end.snapshots[self.space.places[table]]
        if table.refills_when_empty and not any(snapshot.left):
            snapshot = snapshot.refilled(table)
        elif table.once:
            snapshot = snapshot._replace(kept=end.log)
        return State(
            self.space.written(end.snapshots, table, snapshot), end.taken, end.room, end.log if is_logged else None
        )
