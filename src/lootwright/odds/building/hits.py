"""What a hit gives: a drop, a nested table's rolls, a card, or a kept result."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import partial
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.rules import cards, guards, handing
from lootwright.odds.building.card_roll import CardRoll, Filling
from lootwright.odds.building.numbers import Counts
from lootwright.odds.building.part_data import Data, data_outcomes
from lootwright.odds.building.snapshots import Kept
from lootwright.odds.building.states import Ends, Site, State, changed, mixed, repeated, then
from lootwright.odds.building.symmetry import Symmetry
from lootwright.odds.circuit.nodes import BLANK, Link, Node, Term, is_blank, mix

if TYPE_CHECKING:
    from lootwright.odds.building.builder import Builder


class Hits:
    def __init__(self, builder: "Builder") -> None:
        self._builder = builder
        self._observable = builder.observable
        self._numbers = builder.numbers
        self._symmetry = Symmetry(builder.graph)
        self._stand_ins: dict[str | None, CompiledEntry] = {}
        self._seats: dict[Hashable, cards.Seat] = {}

    def give(self, entry: CompiledEntry, site: Site, scope: Scope, state: State) -> Ends:
        """What follows from a hit, once its stock is taken."""
        if entry.gives_by_variables:
            scope = self._builder.with_variables(scope, state)
        if entry.sets:
            return self._with_sets(entry, scope, state, partial(self._give, entry, site, scope))
        return self._give(entry, site, scope, None, state)

    def _with_sets(
        self, entry: CompiledEntry, scope: Scope, state: State, rest: Callable[[Counts, State], Ends]
    ) -> Ends:
        """Its `set`, and then the `rest` of the hit, which must have the same quantity."""
        builder, counts = self._builder, self.counts(entry, scope)
        if not entry.sets_by_quantity:
            return then(builder.assigned(entry.sets, scope, state), partial(rest, counts), builder.budget)
        terms: dict[State, list[Term]] = defaultdict(list)
        for quantity, chance in counts.every.items():
            assigned = builder.assigned(entry.sets, {**scope, "quantity": quantity}, state)
            for end, node in then(assigned, partial(rest, self._numbers.fixed(quantity)), builder.budget).items():
                terms[end].append((chance, node, BLANK))
        return mixed(terms)

    def _give(self, entry: CompiledEntry, site: Site, scope: Scope, counts: Counts | None, state: State) -> Ends:
        if entry.child is None and entry.serial < 0:
            return {self._admitted(entry, site, state): BLANK}
        if entry.child is not None and entry.child not in self._builder.needed.tables:
            return {state: BLANK}
        if entry.leads_to_parts and entry.child is not None:
            ends = self.card(entry.child, site, scope, state)
            return self._traced(ends, entry) if self._observable.traces else ends
        counts = counts or self.counts(entry, scope)
        if not counts.amounts:
            return {state: BLANK}
        if entry.child is None:
            ends = self._drop(entry, site, scope, self._admitted(entry, site, state), counts)
            if self._observable.card is not None:
                ends = {end: self._observable.judged(entry, site.mark, node) for end, node in ends.items()}
            ends = _or_none(ends, counts, state)
        else:
            ends = self._nested(entry, site, scope, state, counts)
        return self._traced(ends, entry) if self._observable.traces else ends

    def card(self, table: CompiledTable, site: Site, scope: Scope, state: State) -> Ends:
        assert table.card is not None
        if table.card.sets:
            return self._with_sets(table.card, scope, state, partial(self._card, table, site, scope))
        return self._card(table, site, scope, self.counts(table.card, scope), state)

    def _card(self, table: CompiledTable, site: Site, scope: Scope, counts: Counts, state: State) -> Ends:
        assert table.card is not None
        if not counts.amounts:
            return {state: BLANK}
        seat: Any = None
        taken = state.taken
        if site.guard is not None or not self._builder.graph.is_surely_live(table):
            seat, taken = cards.open_card(table, site.inputs, site.guard, taken)
            if not isinstance(taken, guards.Taken):
                return {state: BLANK}
            seat = self._seats.setdefault((table, site), seat)  # guards that lead to the same seats are equal

        def closed(filling: Filling) -> Filling:
            taken = self._symmetry.canonical(filling.state.taken.within(site.guard))
            return Filling(State(filling.state.snapshots, taken, state.room, state.log), *filling[1:])

        roll = CardRoll(self._builder, table, site, scope, counts, state.log is not None)
        own = self._builder.site(site.inputs, site.guard, self._observable.muting(site.mark, roll.counted_keys))
        terms: dict[State, list[Term]] = defaultdict(list)
        for filling, node in changed(roll.fillings(State(state.snapshots, taken, None, None), seat), closed).items():
            read = {**scope, **dict(filling.read)} if filling.read else scope
            for end, leaf in self._drop(table.card, own, read, filling.state, counts, filling.parts).items():
                terms[end].append((1, leaf, node))
        ends = {end: self._observable.judged(table.card, site.mark, node) for end, node in mixed(terms).items()}
        return _or_none(ends, counts, state)

    def force(self, entry: CompiledEntry, site: Site, state: State) -> Ends:
        terms: dict[State, list[Term]] = defaultdict(list)
        for scope, chance in self._numbers.scopes(entry.owner, self._builder.with_variables(site.inputs, state)):
            for end, node in self.give(entry, site, entry.with_state(scope, 0, max(0, entry.stock)), state).items():
                terms[end].append((chance, node, BLANK))
        return mixed(terms)

    def give_again(self, drops: tuple[Kept, ...], site: Site, state: State) -> Ends:
        node: Node = BLANK
        for kept in drops:
            taken = state.taken if site.guard is None else guards.admit_kept(site.guard, state.taken, kept.drop())
            if state.room != 0 and isinstance(taken, guards.Taken):
                log = None if state.log is None else (*state.log, kept)
                state = _after_drop(state._replace(taken=self._symmetry.canonical(taken)), log)
                node = mix([(1, node, self._kept_node(kept, site.mark))])
        return {state: node}

    def counts(self, entry: CompiledEntry, scope: Scope) -> Counts:
        numbers = self._numbers
        return numbers.fixed(entry.fixed_quantity) if entry.quantity is None else numbers.counts(entry.quantity, scope)

    def _mark(self, entry: CompiledEntry, scope: Scope, muted: Collection[str] = ()) -> Any:
        return self._observable.mark(entry, scope, self._numbers, muted) if self._observable.has_marks else None

    def _kept_node(self, kept: Kept, mark: Any) -> Node:
        observable = self._observable
        node = observable.leaf(kept.entry, observable.under(kept.mark, mark), self._numbers.fixed(kept.quantity))
        for _, parts in kept.parts or ():
            for part in parts:
                node = mix([(1, node, self._kept_node(part, observable.for_parts(kept.entry, mark)))])
        return observable.judged(kept.entry, mark, node)

    def _drop(
        self, entry: CompiledEntry, site: Site, scope: Scope, state: State, counts: Counts, parts: Any = None
    ) -> Ends:
        """Given that its quantity is above 0."""
        observable, mark = self._observable, site.mark
        if state.log is None:
            if observable.has_marks:
                mark = observable.under(self._mark(entry, scope, observable.muted(entry, mark)), mark)
            return {state if state.room is None else _after_drop(state, None): observable.leaf(entry, mark, counts)}
        mark = self._mark(entry, scope)
        terms: dict[State, list[Term]] = defaultdict(list)
        datas = data_outcomes(entry, scope, self._builder.keys_read, self._numbers)
        self._builder.budget.spend(len(counts.amounts) * len(datas))
        for (quantity, chance), (data, share) in product(counts.amounts.items(), datas.items()):
            own = observable.settled(mark, data)
            leaf = observable.leaf(entry, observable.under(own, site.mark), self._numbers.fixed(quantity))
            kept = self._logged(Kept(entry, quantity, entry.tags, entry.limits, own, data, parts))
            terms[_after_drop(state, self._builder.joined(state.log, (kept,)))].append((chance * share, leaf, BLANK))
        return mixed(terms)

    def _nested(self, entry: CompiledEntry, site: Site, scope: Scope, state: State, counts: Counts) -> Ends:
        assert entry.child is not None
        mark = self._mark(entry, scope)
        if state.log is not None:
            mark = self._observable.settled(mark, None)
        guard = guards.through(site.guard, entry) if site.guard is not None or entry.needs_guard else None
        if guard is not None and guard.hands:
            guard = handing.handed_down(guard, entry, site.inputs)
        if entry.inputs or guard is not site.guard or mark is not None:
            inputs = entry.child_inputs(site.inputs, scope)
            site = self._builder.site(inputs, guard, self._observable.under(mark, site.mark))
        ends = repeated(state, partial(self._builder.table, entry.child, site), counts.every, self._builder.budget)
        if state.log is None or self._builder.folds_logs:
            return ends

        datas = data_outcomes(entry, scope, self._builder.keys_read, self._numbers)
        terms: dict[State, list[Term]] = defaultdict(list)
        for end, node in ends.items():
            new = (end.log or ())[len(state.log) :]
            self._builder.budget.spend(len(datas) ** len(new) - 1)
            for given in product(datas.items(), repeat=len(new)):  # its values are rolled for each drop
                drops = [
                    self._logged(self._under(entry, mark, data, each))
                    for each, (data, _) in zip(new, given, strict=True)
                ]
                terms[end._replace(log=(*state.log, *drops))].append((prod(share for _, share in given), node, BLANK))
        return mixed(terms)

    def _logged(self, kept: Kept) -> Kept:
        """Where no table keeps its result, drops that no card can tell apart are one."""
        if self._builder.needed.logged:
            return kept
        keys = self._builder.keys_read
        entry = self._stand_ins.setdefault(kept.entry.name if "name" in keys else None, kept.entry)
        tags = kept.tags if "tags" in keys else frozenset()
        return Kept(entry, kept.quantity if "quantity" in keys else 1, tags, (), None, kept.data)

    def _admitted(self, entry: CompiledEntry, site: Site, state: State) -> State:
        if site.guard is not None:
            taken = guards.admit_entry(site.guard, state.taken, entry)
            if taken is not state.taken and isinstance(taken, guards.Taken):
                return State(state.snapshots, self._symmetry.canonical(taken), state.room, state.log)
        return state

    def _under(self, entry: CompiledEntry, mark: Any, data: Data, kept: Kept) -> Kept:
        """A drop as it comes out of an entry for a table."""
        merged = frozenset({**dict(data), **dict(kept.data)}.items())
        mark = self._observable.under(kept.mark, mark)
        return kept._replace(tags=kept.tags | entry.tags, limits=kept.limits + entry.limits, mark=mark, data=merged)

    def _traced(self, ends: Ends, label: Any) -> Ends:
        return {end: node if is_blank(node) else Link(node, label) for end, node in ends.items()}


def _or_none(ends: Ends, counts: Counts, state: State) -> Ends:
    """With the chance that the quantity is below 1."""
    if not counts.none:
        return ends
    terms: dict[State, list[Term]] = {end: [(counts.some, node, BLANK)] for end, node in ends.items()}
    terms.setdefault(state, []).append((counts.none, BLANK, BLANK))
    return mixed(terms)


def _after_drop(state: State, log: tuple[Kept, ...] | None) -> State:
    return State(state.snapshots, state.taken, state.room and state.room - 1, log)
