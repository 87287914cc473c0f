"""What a hit gives: a drop, a nested table's rolls, a card, or a kept result."""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing import cards, guards
from lootwright.dealing.guards import NO_GUARD, Taken
from lootwright.dealing.plan import Plan, Rule
from lootwright.odds.circuit import BLANK, Leaf, Link, Node, Term, is_blank, mix
from lootwright.odds.ledger import Kept
from lootwright.odds.lenses import UNSEEN
from lootwright.odds.numbers import Counts, Scope
from lootwright.odds.states import Ends, Site, State, changed, mixed, repeated, then
from lootwright.odds.tidying import Tidier

if TYPE_CHECKING:
    from lootwright.odds.walk import Walk


class Giving:
    def __init__(self, walk: "Walk") -> None:
        self._walk = walk
        self._lens = walk.lens
        self._numbers = walk.numbers
        self._tidier = Tidier(walk.survey)
        self._seats: dict[Hashable, cards.Seat] = {}

    def give(self, rule: Rule, site: Site, scope: Scope, state: State) -> Ends:
        """What follows from a hit, once its stock is taken."""
        if rule.child is None and rule.serial < 0:
            return {self._admitted(rule, site, state): BLANK}
        if rule.child is not None and rule.child not in self._walk.relevance.plans:
            return {state: BLANK}
        if rule.quantity is None:
            counts = self._numbers.fixed(rule.fixed_quantity)
        else:
            counts = self._numbers.counts(rule.quantity, scope)
        if not counts.amounts:
            return {state: BLANK}
        mark = self._lens.mark(rule, scope, self._numbers) if self._lens.has_marks else None
        if rule.child is None:
            ends = self._drop(rule, site, state, counts, mark)
        else:
            ends = self._nested(rule, site, scope, state, counts, mark)
        return self._traced(ends, rule) if self._lens.traces else ends

    def card(self, plan: Plan, site: Site, state: State) -> Ends:
        assert plan.card is not None
        seat: Any = None
        taken = state.taken
        if site.guard is not None or not self._walk.survey.is_surely_live(plan):
            seat, taken = cards.open_card(plan, site.inputs, site.guard, taken)
            if not isinstance(taken, Taken):
                return {state: BLANK}
            seat = self._seats.setdefault((plan, site), seat)  # guards that lead to the same seats are equal
        filled: dict[tuple[State, Any], Node] = {(State(state.pages, taken, None, state.log), ()): BLANK}
        for slot, child in plan.slots:
            filled = then(filled, partial(self._fill, plan, slot, child, seat, site.inputs), self._walk.budget)
            seat = seat and seat.guard.ahead

        def closed(ending: tuple[State, Any]) -> State:
            end, parts = ending
            log = None if state.log is None else (Kept(plan.card, 1, frozenset(), (), None, parts),)
            taken = self._tidier.tidy(end.taken.within(site.guard or NO_GUARD))
            return State(end.pages, taken, state.room and state.room - 1, log)

        leaf = self._leaf(plan.card, site.mark, self._numbers.fixed(1))
        return {end: mix([(1, leaf, node)]) for end, node in changed(filled, closed).items()}

    def force(self, rule: Rule, site: Site, state: State) -> Ends:
        terms: dict[State, list[Term]] = defaultdict(list)
        for scope, chance in self._numbers.scopes(rule.plan, site.inputs):
            for end, node in self.give(rule, site, rule.with_state(scope, 0, max(0, rule.stock)), state).items():
                terms[end].append((chance, node, BLANK))
        return mixed(terms)

    def give_again(self, drops: tuple[Kept, ...], site: Site, state: State) -> Ends:
        node: Node = BLANK
        for kept in drops:
            taken = state.taken if site.guard is None else guards.admit_kept(site.guard, state.taken, kept.drop())
            if state.room != 0 and isinstance(taken, Taken):
                state = _after_drop(state._replace(taken=self._tidier.tidy(taken)), kept)
                node = mix([(1, node, self._kept_node(kept, site.mark))])
        return {state: node}

    def _fill(self, card: Plan, slot: str, child: Plan, seat: Any, inputs: Scope, so_far: Any) -> dict[Any, Node]:
        state, parts = so_far
        if seat is not None:
            self._walk.ledger.must_fit(card, seat, state.pages, state.taken)
        ends = self._walk.table(child, self._walk.site(inputs, seat and seat.guard, None), state)
        if self._lens.traces:
            ends = self._traced(ends, (card, slot))
        if state.log is None:
            return {(end, parts): node for end, node in ends.items()}
        return {(end._replace(log=()), (*parts, (slot, end.log))): node for end, node in ends.items()}

    def _kept_node(self, kept: Kept, mark: Any) -> Node:
        node = self._leaf(kept.rule, _nearest(kept.mark, mark), self._numbers.fixed(kept.quantity))
        for _, parts in kept.parts or ():
            for part in parts:
                node = mix([(1, node, self._kept_node(part, None))])
        return node

    def _drop(self, rule: Rule, site: Site, state: State, counts: Counts, mark: Any) -> Ends:
        end = self._admitted(rule, site, state)
        if state.log is not None:
            terms: dict[State, list[Term]] = {}
            self._walk.budget.spend(len(counts.every))
            for quantity, chance in counts.every.items():
                leaf = self._leaf(rule, _nearest(mark, site.mark), self._numbers.fixed(quantity))
                kept = Kept(rule, quantity, rule.tags, rule.limits, mark)
                terms[_after_drop(end, kept) if quantity else state] = [(chance, leaf if quantity else BLANK, BLANK)]
            return mixed(terms)
        if state.room is not None:
            end = _after_drop(end, None)
        leaf = self._leaf(rule, _nearest(mark, site.mark), counts)
        if not counts.none:
            return {end: leaf}
        terms = {end: [(counts.some, leaf, BLANK)]}
        terms.setdefault(state, []).append((counts.none, BLANK, BLANK))
        return mixed(terms)

    def _nested(self, rule: Rule, site: Site, scope: Scope, state: State, counts: Counts, mark: Any) -> Ends:
        assert rule.child is not None
        guard = guards.through(site.guard or NO_GUARD, rule) if site.guard is not None or rule.needs_guard else None
        if rule.inputs or guard is not site.guard or mark is not None:
            site = self._walk.site(rule.child_inputs(site.inputs, scope), guard, _nearest(mark, site.mark))
        ends = repeated(state, partial(self._walk.table, rule.child, site), counts.every, self._walk.budget)
        if state.log is None:
            return ends

        def passed_down(end: State) -> State:
            old, new = state.log or (), (end.log or ())[len(state.log or ()) :]
            drops = [
                each._replace(
                    tags=each.tags | rule.tags, limits=each.limits + rule.limits, mark=_nearest(each.mark, mark)
                )
                for each in new
            ]
            return end._replace(log=(*old, *drops))

        return changed(ends, passed_down)

    def _admitted(self, rule: Rule, site: Site, state: State) -> State:
        if site.guard is not None:
            taken = guards.admit_rule(site.guard, state.taken, rule)
            if taken is not state.taken and isinstance(taken, Taken):
                return State(state.pages, self._tidier.tidy(taken), state.room, state.log)
        return state

    def _leaf(self, rule: Any, mark: Any, counts: Counts) -> Node:
        key = self._lens.key(rule, mark)
        if key is UNSEEN:
            return BLANK
        return Leaf(key, counts.amounts, counts.mean if mark is None else counts.mean * self._lens.worth(mark))

    def _traced(self, ends: Ends, label: Any) -> Ends:
        return {end: node if is_blank(node) else Link(node, label) for end, node in ends.items()}


def _after_drop(state: State, kept: Any) -> State:
    return State(
        state.pages, state.taken, state.room and state.room - 1, None if state.log is None else (*state.log, kept)
    )


def _nearest(mark: Any, outer: Any) -> Any:
    return outer if mark is None else mark
