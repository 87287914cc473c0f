"""Every way that the entries of one table can be hit, in one roll whose `let` is known."""

from collections import defaultdict
from collections.abc import Hashable
from functools import partial
from typing import TYPE_CHECKING, Any

from lootwright.dealing.override import NO_OVERRIDE
from lootwright.dealing.plan import Plan, Rule
from lootwright.dealing.weighing import exact_rate
from lootwright.odds.circuit import BLANK, Leaf, Node, Number, Term, mix, repeat
from lootwright.odds.counters import ceiling, is_off_for_good
from lootwright.odds.ledger import Page
from lootwright.odds.numbers import Scope
from lootwright.odds.states import Ends, Site, State, changed, mixed, then

if TYPE_CHECKING:
    from lootwright.odds.walk import Walk

# A state, and what only this roll of this table needs to know:
#   counted  a bit for each counter whose entry was hit
#   used     a bit for each unique entry that was picked
#   wasted   the cost and weight of each of those that keeps its weight
Hand = tuple[State, int, int, tuple[tuple[int, Number], ...]]
Misses = tuple[int, ...]  # as they were when the roll began


class Turn:
    def __init__(self, walk: "Walk", plan: Plan, site: Site, scope: Scope, is_watched: bool) -> None:
        self._walk = walk
        self._plan = plan
        self._site = site
        self._scope = scope
        self._is_watched = is_watched
        self._place = walk.ledger.places.get(plan, -1)
        record = walk.survey.memory.records.get(plan)
        self._overrides = (record and record.overrides) or {}
        self._rates: dict[Hashable, Any] = {}
        self._always: list[Rule] = []
        self._weighted: list[Rule] = []
        self._chances: list[Rule] = []
        self._counters: list[tuple[Rule, float]] = []
        for rule in walk.relevance.rules_of(plan):
            self._sort(rule)
        self._cheapest = min([rule.cost for rule in self._weighted], default=0)
        self._dearest = max([rule.cost for rule in self._weighted], default=0)
        self._twins = walk.relevance.twins(plan, walk.lens) if plan.needs_checks or site.guard is not None else {}

    def ends(self, state: State) -> Ends:
        budget = self._walk.budget
        misses = state.pages[self._place].misses if self._plan.counters else ()
        hands: dict[Any, Node] = {(state, 0, 0): BLANK}  # a state, `counted`, and the picks used or whether it is over
        for rule in self._always:
            hands = then(hands, partial(self._hit_always, rule, misses), budget)
        if self._weighted:
            hands = self._picks(hands, misses)
        elif self._always:
            hands = changed(hands, lambda hand: (*hand[:2], 0))
        for rule in self._chances:
            hands = then(hands, partial(self._try, rule, misses), budget)
        return changed(hands, self._count_misses)

    def _sort(self, rule: Rule) -> None:
        if rule.counter >= 0:
            if self._walk.survey.has_fixed_inputs and is_off_for_good(rule, self._scope, self._overrides):
                return
            self._counters.append((rule, ceiling(rule)))
        is_always = self._overrides.get(rule.index, NO_OVERRIDE).is_always(rule.entry)
        if self._plan.takes_first or not (is_always or rule.entry.chance is None):
            group = self._chances
        else:
            group = self._always if is_always else self._weighted
        if rule.reads_misses or rule.reads_left:
            group.append(rule)
        elif (rate := self._evaluate(rule, self._scope, group is self._weighted)) is not None:
            self._rates[rule] = rate
            group.append(rule)

    def _evaluate(self, rule: Rule, scope: Scope, is_weight: bool) -> Any:
        """A weight; or the chances of a hit and of none. None if it is switched off."""
        rate = exact_rate(rule, scope, self._overrides.get(rule.index, NO_OVERRIDE), False)
        if rate is None:
            return None
        numbers = self._walk.numbers
        return numbers.weight(rate) if is_weight else (numbers.of(rate), numbers.of(1 - rate)) if rate else None

    def _live_rate(self, rule: Rule, misses: Misses, state: State, is_weight: bool) -> Any:
        """None unless it is live."""
        left = 1 if rule.stock < 0 else state.pages[self._place].left[rule.shelf]
        if not left:
            return None
        rate = self._rates.get(rule)
        if rate is None:
            count = 0 if rule.counter < 0 else misses[rule.counter]
            key = rule, count, left
            if key not in self._rates:
                self._rates[key] = self._evaluate(rule, rule.with_state(self._scope, count, left), is_weight)
            rate = self._rates[key]
        walk, site = self._walk, self._site
        if rate is None or (site.guard is None and (rule.child is None or walk.survey.leads_on(rule))):
            return rate
        scope = self._scope_of(rule, misses, state)
        return rate if walk.ledger.can_give(rule, site, scope, state.pages, state.taken) else None

    def _scope_of(self, rule: Rule, misses: Misses, state: State) -> Scope:
        if not rule.gives_by_state:
            return self._scope
        left = 1 if rule.stock < 0 else state.pages[self._place].left[rule.shelf]
        return rule.with_state(self._scope, 0 if rule.counter < 0 else misses[rule.counter], left)

    def _hit(self, rule: Rule, misses: Misses, state: State) -> Ends:
        scope = self._scope_of(rule, misses, state)
        if rule.stock >= 0:
            page, shelf = state.pages[self._place], rule.shelf
            left = (*page.left[:shelf], page.left[shelf] - 1, *page.left[shelf + 1 :])
            state = State(self._walk.ledger.written(state.pages, self._plan, Page(left, *page[1:])), *state[1:])
        ends = self._walk.give(rule, self._site, scope, state)
        if self._is_watched:
            return {end: mix([(1, Leaf(rule.index, {1: 1}, 1), node)]) for end, node in ends.items()}
        return ends

    def _hit_always(self, rule: Rule, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, spent = hand
        if state.room == 0 or self._live_rate(rule, misses, state, False) is None:
            return {hand: BLANK}
        counted |= _bit(rule.counter)
        return {(end, counted, spent + rule.cost): node for end, node in self._hit(rule, misses, state).items()}

    def _try(self, rule: Rule, misses: Misses, hand: Any) -> dict[Any, Node]:
        state, counted, is_over = hand
        rate = None if is_over or state.room == 0 else self._live_rate(rule, misses, state, False)
        if rate is None:
            return {hand: BLANK}
        counted |= _bit(rule.counter)
        terms = {
            (end, counted, int(self._plan.takes_first)): [(rate[0], node, BLANK)]
            for end, node in self._hit(rule, misses, state).items()
        }
        if rate[1]:
            terms.setdefault(hand, []).append((rate[1], BLANK, BLANK))
        return mixed(terms)

    def _picks(self, hands: dict[Any, Node], misses: Misses) -> dict[Any, Node]:
        """Works down from the most picks left to the fewest, so that all the ways to a hand are in before it plays."""
        walk, plan = self._walk, self._plan
        picks = walk.numbers.fixed(plan.fixed_picks) if plan.fixed_picks >= 0 else None
        counts = (picks or walk.numbers.counts(plan.picks, self._scope)).every
        done: dict[Any, list[Term]] = defaultdict(list)
        levels: dict[int, dict[Hand, list[Term]]] = defaultdict(lambda: defaultdict(list))
        known: dict[Hashable, dict[tuple[int, Hand], Node]] = {}

        def moves(hand: Hand, left: int) -> dict[tuple[int, Hand], Node]:
            is_last = left < 2 * self._cheapest
            key = hand, min(left, self._dearest), is_last
            found = known.get(key)
            if found is None:
                found = self._moves(hand, left, misses, is_last)
                if not hand[2] or len(known) < 10_000:
                    known[key] = found
            return found

        def is_steady(hand: Hand, found: dict[tuple[int, Hand], Node]) -> bool:
            return len(found) == 1 and next(iter(found))[1] == hand

        for (state, counted, spent), before in hands.items():
            hand: Hand = (state, counted, 0, ())
            found = moves(hand, max(counts) - spent)
            if is_steady(hand, found) and max(counts) - spent >= 2 * self._cheapest:
                (((cost, _), node),) = found.items()
                times: dict[int, Number] = defaultdict(int)
                for count, chance in counts.items():
                    times[max(0, count - spent) // cost] += chance
                done[state, counted, 0].append((1, before, repeat(node, times)))
            else:
                for count, chance in counts.items():
                    levels[max(0, count - spent)][hand].append((chance, before, BLANK))

        while levels:
            left = max(levels)
            level = levels.pop(left)
            for index, (hand, terms) in enumerate(level.items()):
                before = mix(terms)
                found = moves(hand, left)
                if not index:
                    walk.budget.foresee(len(level) * len(found) // 2)
                walk.budget.spend(1 + len(found))
                if not found:
                    done[hand[0], hand[1], 0].append((1, before, BLANK))
                elif left >= 2 * self._cheapest and is_steady(hand, found):
                    (((cost, _), node),) = found.items()
                    done[hand[0], hand[1], 0].append((1, before, repeat(node, {left // cost: 1})))
                else:
                    for (cost, after), node in found.items():
                        if left - cost < self._cheapest:
                            done[after[0], after[1], 0].append((1, before, node))
                        else:
                            levels[left - cost][after].append((1, before, node))
        return mixed(done)

    def _moves(self, hand: Hand, left: int, misses: Misses, is_last: bool) -> dict[tuple[int, Hand], Node]:
        """What one pick can cost and lead to. After the last, what was used no longer matters."""
        state, counted, used, wasted = hand
        if state.room == 0 or left < self._cheapest:
            return {}
        options: dict[Hashable, list[Any]] = {}  # of twins, the first stands for all, so that they share states
        for rule in self._weighted:
            if rule.cost <= left and not (used and used >> rule.index & 1):
                weight = self._live_rate(rule, misses, state, True)
                if weight is not None:
                    key: Hashable = rule
                    if rule in self._twins:
                        key = self._twins[rule], rule.stock >= 0 and state.pages[self._place].left[rule.shelf]
                    options.setdefault(key, [rule, weight, 0])[2] += 1
        self._walk.budget.spend(len(self._weighted) // 8)
        wastes = [(cost, weight) for cost, weight in wasted if cost <= left]
        total = sum([weight * twins for _, weight, twins in options.values()]) + sum([weight for _, weight in wastes])

        terms: dict[Any, list[Term]] = defaultdict(list)
        for rule, weight, twins in options.values():
            rest: Any = (0, ()) if is_last else (used, wasted)
            if rule.unique and not is_last:
                keeps = tuple(sorted((*wasted, (rule.cost, weight)))) if self._plan.skips_repeats else ()
                rest = used | 1 << rule.index, keeps
            share = weight * twins / total
            for end, node in self._hit(rule, misses, state).items():
                terms[rule.cost, (end, counted | _bit(rule.counter), *rest)].append((share, node, BLANK))
        for cost, weight in wastes:
            terms[cost, hand].append((weight / total, BLANK, BLANK))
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
        pages = self._walk.ledger.written(state.pages, self._plan, Page(page.left, tuple(misses), page.kept))
        return State(pages, *state[1:])


def _bit(place: int) -> int:
    return 0 if place < 0 else 1 << place
