"""What a hit gives: a drop, a nested table's rolls, a card, or a kept result."""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.rules import cards, guards
from lootwright.odds.building.numbers import Counts
from lootwright.odds.building.observables import UNSEEN
from lootwright.odds.building.snapshots import Kept
from lootwright.odds.building.states import Ends, Site, State, changed, mixed, repeated, then
from lootwright.odds.building.symmetry import Symmetry
from lootwright.odds.circuit.nodes import BLANK, Leaf, Link, Node, Term, is_blank, mix

if TYPE_CHECKING:
    from lootwright.odds.building.builder import Builder


class Hits:
    def __init__(self, builder: "Builder") -> None:
        self._builder = builder
        self._observable = builder.observable
        self._numbers = builder.numbers
        self._symmetry = Symmetry(builder.graph)
        self._seats: dict[Hashable, cards.Seat] = {}

    def give(self, entry: CompiledEntry, site: Site, scope: Scope, state: State) -> Ends:
        """What follows from a hit, once its stock is taken."""
        if entry.child is None and entry.serial < 0:
            return {self._admitted(entry, site, state): BLANK}
        if entry.child is not None and entry.child not in self._builder.needed.tables:
            return {state: BLANK}
        if entry.quantity is None:
            counts = self._numbers.fixed(entry.fixed_quantity)
        else:
            counts = self._numbers.counts(entry.quantity, scope)
        if not counts.amounts:
            return {state: BLANK}
        mark = self._observable.mark(entry, scope, self._numbers) if self._observable.has_marks else None
        if entry.child is None:
            ends = self._drop(entry, site, state, counts, mark)
        else:
            ends = self._nested(entry, site, scope, state, counts, mark)
        return self._traced(ends, entry) if self._observable.traces else ends

    def card(self, table: CompiledTable, site: Site, state: State) -> Ends:
        assert table.card is not None
        seat: Any = None
        taken = state.taken
        if site.guard is not None or not self._builder.graph.is_surely_live(table):
            seat, taken = cards.open_card(table, site.inputs, site.guard, taken)
            if not isinstance(taken, guards.Taken):
                return {state: BLANK}
            seat = self._seats.setdefault((table, site), seat)  # guards that lead to the same seats are equal
        filled: dict[tuple[State, Any], Node] = {(State(state.snapshots, taken, None, state.log), ()): BLANK}
        for slot, child in table.slots:
            filled = then(filled, partial(self._fill, table, slot, child, seat, site.inputs), self._builder.budget)
            seat = seat and seat.guard.ahead

        def closed(ending: tuple[State, Any]) -> State:
            end, parts = ending
            log = None if state.log is None else (Kept(table.card, 1, frozenset(), (), None, parts),)
            taken = self._symmetry.canonical(end.taken.within(site.guard or guards.NO_GUARD))
            return State(end.snapshots, taken, state.room and state.room - 1, log)

        leaf = self._leaf(table.card, site.mark, self._numbers.fixed(1))
        return {end: mix([(1, leaf, node)]) for end, node in changed(filled, closed).items()}

    def force(self, entry: CompiledEntry, site: Site, state: State) -> Ends:
        terms: dict[State, list[Term]] = defaultdict(list)
        for scope, chance in self._numbers.scopes(entry.owner, site.inputs):
            for end, node in self.give(entry, site, entry.with_state(scope, 0, max(0, entry.stock)), state).items():
                terms[end].append((chance, node, BLANK))
        return mixed(terms)

    def give_again(self, drops: tuple[Kept, ...], site: Site, state: State) -> Ends:
        node: Node = BLANK
        for kept in drops:
            taken = state.taken if site.guard is None else guards.admit_kept(site.guard, state.taken, kept.drop())
            if state.room != 0 and isinstance(taken, guards.Taken):
                state = _after_drop(state._replace(taken=self._symmetry.canonical(taken)), kept)
                node = mix([(1, node, self._kept_node(kept, site.mark))])
        return {state: node}

    def _fill(
        self, card: CompiledTable, slot: str, child: CompiledTable, seat: Any, inputs: Scope, so_far: Any
    ) -> dict[Any, Node]:
        state, parts = so_far
        if seat is not None:
            self._builder.space.supposing(state.snapshots).must_fit(card, seat, state.taken)
        ends = self._builder.table(child, self._builder.site(inputs, seat and seat.guard, None), state)
        if self._observable.traces:
            ends = self._traced(ends, (card, slot))
        if state.log is None:
            return {(end, parts): node for end, node in ends.items()}
        return {(end._replace(log=()), (*parts, (slot, end.log))): node for end, node in ends.items()}

    def _kept_node(self, kept: Kept, mark: Any) -> Node:
        node = self._leaf(kept.entry, _nearest(kept.mark, mark), self._numbers.fixed(kept.quantity))
        for _, parts in kept.parts or ():
            for part in parts:
                node = mix([(1, node, self._kept_node(part, None))])
        return node

    def _drop(self, entry: CompiledEntry, site: Site, state: State, counts: Counts, mark: Any) -> Ends:
        end = self._admitted(entry, site, state)
        if state.log is not None:
            terms: dict[State, list[Term]] = {}
            self._builder.budget.spend(len(counts.every))
            for quantity, chance in counts.every.items():
                leaf = self._leaf(entry, _nearest(mark, site.mark), self._numbers.fixed(quantity))
                kept = Kept(entry, quantity, entry.tags, entry.limits, mark)
                terms[_after_drop(end, kept) if quantity else state] = [(chance, leaf if quantity else BLANK, BLANK)]
            return mixed(terms)
        if state.room is not None:
            end = _after_drop(end, None)
        leaf = self._leaf(entry, _nearest(mark, site.mark), counts)
        if not counts.none:
            return {end: leaf}
        terms = {end: [(counts.some, leaf, BLANK)]}
        terms.setdefault(state, []).append((counts.none, BLANK, BLANK))
        return mixed(terms)

    def _nested(self, entry: CompiledEntry, site: Site, scope: Scope, state: State, counts: Counts, mark: Any) -> Ends:
        assert entry.child is not None
        guard = (
            guards.through(site.guard or guards.NO_GUARD, entry)
            if site.guard is not None or entry.needs_guard
            else None
        )
        if entry.inputs or guard is not site.guard or mark is not None:
            site = self._builder.site(entry.child_inputs(site.inputs, scope), guard, _nearest(mark, site.mark))
        ends = repeated(state, partial(self._builder.table, entry.child, site), counts.every, self._builder.budget)
        if state.log is None:
            return ends

        def passed_down(end: State) -> State:
            old, new = state.log or (), (end.log or ())[len(state.log or ()) :]
            drops = [
                each._replace(
                    tags=each.tags | entry.tags, limits=each.limits + entry.limits, mark=_nearest(each.mark, mark)
                )
                for each in new
            ]
            return end._replace(log=(*old, *drops))

        return changed(ends, passed_down)

    def _admitted(self, entry: CompiledEntry, site: Site, state: State) -> State:
        if site.guard is not None:
            taken = guards.admit_entry(site.guard, state.taken, entry)
            if taken is not state.taken and isinstance(taken, guards.Taken):
                return State(state.snapshots, self._symmetry.canonical(taken), state.room, state.log)
        return state

    def _leaf(self, entry: Any, mark: Any, counts: Counts) -> Node:
        key = self._observable.key(entry, mark)
        if key is UNSEEN:
            return BLANK
        return Leaf(key, counts.amounts, counts.mean if mark is None else counts.mean * self._observable.worth(mark))

    def _traced(self, ends: Ends, label: Any) -> Ends:
        return {end: node if is_blank(node) else Link(node, label) for end, node in ends.items()}


def _after_drop(state: State, kept: Any) -> State:
    return State(
        state.snapshots, state.taken, state.room and state.room - 1, None if state.log is None else (*state.log, kept)
    )


def _nearest(mark: Any, outer: Any) -> Any:
    return outer if mark is None else mark
