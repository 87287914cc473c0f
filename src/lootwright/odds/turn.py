"""Every way that the entries of one table can be hit, in one roll whose `let` is known."""

from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing.override import NO_OVERRIDE
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.weighing import exact_rate
from lootwright.odds.circuit import BLANK, Leaf, Node, mix
from lootwright.odds.counters import ceiling, is_off_for_good
from lootwright.odds.ledger import Page
from lootwright.odds.numbers import Scope
from lootwright.odds.picking import Picking, bit
from lootwright.odds.states import Ends, Site, State, changed, mixed, then

if TYPE_CHECKING:
    from lootwright.odds.walk import Walk

Misses = tuple[int, ...]  # as they were when the roll began


class Turn:
    def __init__(self, walk: "Walk", plan: Plan, site: Site, scope: Scope, is_watched: bool, is_distinct: bool) -> None:
        """`is_distinct` makes each item unique."""
        self.walk = walk
        self._plan = plan
        self._site = site
        self._scope = scope
        self._is_watched = is_watched
        self._place = walk.ledger.places.get(plan, -1)
        record = walk.survey.memory.records.get(plan)
        self._overrides = (record and record.overrides) or {}
        self._rates: dict[Hashable, Any] = {}
        self._always: list[Rule] = []
        self.weighted: list[Rule] = []
        self._chances: list[Rule] = []
        self._counters: list[tuple[Rule, float]] = []
        for rule in walk.relevance.rules_of(plan):
            self._sort(rule)
        self.unique = {rule for rule in self.weighted if rule.unique or (is_distinct and rule.serial >= 0)}
        has_state = plan.needs_checks or is_distinct or site.guard is not None
        self.twins = walk.relevance.twins(plan, walk.lens) if has_state else {}
        self.can_race = (
            bool(self.unique) and site.guard is None and not walk.numbers.fractions and walk.survey.can_race(plan)
        )

    def ends(self, state: State) -> Ends:
        budget = self.walk.budget
        misses = state.pages[self._place].misses if self._plan.counters else ()
        hands: dict[Any, Node] = {(state, 0, 0): BLANK}  # a state, `counted`, and the picks used or whether it is over
        for rule in self._always:
            hands = then(hands, partial(self._hit_always, rule, misses), budget)
        if self.weighted:
            plan, numbers = self._plan, self.walk.numbers
            picks = (
                numbers.fixed(plan.fixed_picks) if plan.fixed_picks >= 0 else numbers.counts(plan.picks, self._scope)
            )
            hands = Picking(self, misses).play(hands, picks.every)
        elif self._always:
            hands = changed(hands, lambda hand: (*hand[:2], 0))
        for rule in self._chances:
            hands = then(hands, partial(self._try, rule, misses), budget)
        return changed(hands, self._count_misses)

    def _sort(self, rule: Rule) -> None:
        if rule.counter >= 0:
            if self.walk.survey.has_fixed_inputs and is_off_for_good(rule, self._scope, self._overrides):
                return
            self._counters.append((rule, ceiling(rule)))
        is_always = self._overrides.get(rule.index, NO_OVERRIDE).is_always(rule.entry)
        if self._plan.takes_first or not (is_always or rule.entry.chance is None):
            group = self._chances
        else:
            group = self._always if is_always else self.weighted
        if rule.reads_misses or rule.reads_left:
            group.append(rule)
        elif (rate := self._evaluate(rule, self._scope, group is self.weighted)) is not None:
            self._rates[rule] = rate
            group.append(rule)

    def _evaluate(self, rule: Rule, scope: Scope, is_weight: bool) -> Any:
        """A weight; or the chances of a hit and of none. None if it is switched off."""
        rate = exact_rate(rule, scope, self._overrides.get(rule.index, NO_OVERRIDE), False)
        if rate is None:
            return None
        numbers = self.walk.numbers
        return numbers.weight(rate) if is_weight else (numbers.of(rate), numbers.of(1 - rate)) if rate else None

    def left(self, rule: Rule, state: State) -> int:
        return 1 if rule.stock < 0 else state.pages[self._place].left[rule.shelf]

    def live_rate(self, rule: Rule, misses: Misses, state: State, is_weight: bool) -> Any:
        """None unless it is live."""
        left = self.left(rule, state)
        if not left:
            return None
        rate = self._rates.get(rule)
        if rate is None:
            count = 0 if rule.counter < 0 else misses[rule.counter]
            key = rule, count, left
            if key not in self._rates:
                self._rates[key] = self._evaluate(rule, rule.with_state(self._scope, count, left), is_weight)
            rate = self._rates[key]
        walk, site = self.walk, self._site
        if rate is None or (site.guard is None and (rule.child is None or walk.survey.leads_on(rule))):
            return rate
        scope = self._scope_of(rule, misses, state)
        return rate if walk.ledger.can_give(rule, site, scope, state.pages, state.taken) else None

    def stays_live(self, rule: Rule) -> bool:
        """Whether it is live in every state, and its hit is sure to end."""
        survey = self.walk.survey
        if rule not in self._rates or rule.stock >= 0 or self._site.guard is not None:
            return False
        return rule.child is None or (survey.leads_on(rule) and rule.child not in survey.looping)

    def _scope_of(self, rule: Rule, misses: Misses, state: State) -> Scope:
        if not rule.gives_by_state:
            return self._scope
        left = self.left(rule, state)
        return rule.with_state(self._scope, 0 if rule.counter < 0 else misses[rule.counter], left)

    def hit(self, rule: Rule, misses: Misses, state: State) -> Ends:
        scope = self._scope_of(rule, misses, state)
        if rule.stock >= 0:
            page, shelf = state.pages[self._place], rule.shelf
            left = (*page.left[:shelf], page.left[shelf] - 1, *page.left[shelf + 1 :])
            state = State(self.walk.ledger.written(state.pages, self._plan, Page(left, *page[1:])), *state[1:])
        ends = self.walk.giving.give(rule, self._site, scope, state)
        if self._is_watched:
            return {end: mix([(1, Leaf(rule.index, {1: 1}, 1), node)]) for end, node in ends.items()}
        return ends

    def _hit_always(self, rule: Rule, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, spent = hand
        if state.room == 0 or self.live_rate(rule, misses, state, False) is None:
            return {hand: BLANK}
        counted |= bit(rule.counter)
        return {(end, counted, spent + rule.cost): node for end, node in self.hit(rule, misses, state).items()}

    def _try(self, rule: Rule, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, is_over = hand
        rate = None if is_over or state.room == 0 else self.live_rate(rule, misses, state, False)
        if rate is None:
            return {hand: BLANK}
        counted |= bit(rule.counter)
        terms = {
            (end, counted, int(self._plan.takes_first)): [(rate[0], node, BLANK)]
            for end, node in self.hit(rule, misses, state).items()
        }
        if rate[1]:
            terms.setdefault(hand, []).append((rate[1], BLANK, BLANK))
        return mixed(terms)

    def _count_misses(self, hand: Any) -> State:
        state: State = hand[0]
        if not self._counters:
            return state
        page = state.pages[self._place]
        misses = list(page.misses)
        for rule, most in self._counters:
            is_gone = rule.stock >= 0 and not page.left[rule.shelf] and not self._plan.refills_when_empty
            misses[rule.counter] = 0 if is_gone or hand[1] >> rule.counter & 1 else min(misses[rule.counter] + 1, most)
        pages = self.walk.ledger.written(state.pages, self._plan, Page(page.left, tuple(misses), page.kept))
        return State(pages, *state[1:])
