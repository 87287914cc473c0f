"""Hitting times, such as the rolls until an item, an event or a full set."""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, partial
from math import inf, prod

from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.idle_stock import most_ever, outlasting_stock, unseen_stock
from lootwright.odds.building.observables import Items, Observable, Tag
from lootwright.odds.building.slicing import Slice
from lootwright.odds.building.totals import Several
from lootwright.odds.by_item import stand_ins
from lootwright.odds.circuit.distributions import Distributions, Shares, add_up_to
from lootwright.odds.circuit.nodes import Leaf, Node, Number
from lootwright.odds.events import Total, Wanted
from lootwright.odds.figures import Wait
from lootwright.odds.joint import Outcomes
from lootwright.odds.markov.chain import ROLLS, STUCK, WON, Chain, Goal
from lootwright.odds.markov.composed_wait import composed_wait
from lootwright.odds.markov.full_set import full_set
from lootwright.odds.markov.renewal import Renewal
from lootwright.odds.markov.schedule import Schedule, scheduled_hubs
from lootwright.odds.markov.transient import timeline
from lootwright.odds.markov.worst import worst_wait
from lootwright.odds.question import Question, figures

_NEVER = Goal(lambda _: {0: 1}, operator.or_, 1)
_FEW_COPIES = 100


def until(question: Question, sought: Observable | Wanted, copies: int, fractions: bool) -> Wait[Number]:
    budget = question.budget()
    observable, gains = gains_of(sought, partial(capped, copies), copies, budget)
    if isinstance(sought, Observable) and (graph := question.graph).stateful:
        if most_ever(graph, sought) < copies:
            return _wait(question, Observable(), _NEVER, fractions, budget)
        unseen = unseen_stock(graph, sought) if isinstance(sought, Tag) and copies == 1 else set()
        question = question.supposing(
            unseen, set() if fractions or copies > _FEW_COPIES else outlasting_stock(graph, sought, copies)
        )
    if copies > _FEW_COPIES and not Slice(question.graph, observable).remembers:
        shares = gains(question.circuit(observable, False, budget, rolls=1))
        if any(shares) and not (fractions and copies * len(shares) < budget.states_left):
            renewal = Renewal(shares, copies, budget)
            return Wait(renewal.mean, 1, renewal, lambda: renewal.worst)
    goal = Goal(gains, partial(add_up_to, copies), copies, is_of_totals=not isinstance(sought, Wanted))
    if question.graph.setters and not fractions:
        with suppress(OverBudget, RecursionError):  # as where the wait may never end, which a chain can tell
            if found := _by_schedule(question, sought, goal, question.budget(budget.states // 2)):
                return found
        budget.renew(question.budget().states)
    return _wait(question, observable, goal, fractions, budget, is_sum=copies <= _FEW_COPIES)


def _by_schedule(question: Question, sought: Observable | Wanted, goal: Goal, budget: Budget) -> Wait[Number] | None:
    seen = sought if isinstance(sought, Observable) else sought.variables_alone if goal.enough == 1 else None
    if seen is None or question.table in (hubs := scheduled_hubs(question.graph, seen)):
        return None
    if isinstance(sought, Observable):
        return Schedule(question, seen, hubs, goal, budget).wait(None)
    return Schedule(question, seen, hubs, None, budget).wait(partial(sought.outcome, []))


def collect(question: Question, totals: list[Total], fractions: bool) -> Wait[Number]:
    has_tags, budget = any(total.kind == "tag" for total in totals), question.budget()
    keys: list[Hashable] = [total if has_tags else total.key for total in totals]
    observable = Several(totals) if has_tags else Items(set(keys))
    if not Slice(question.graph, observable).remembers and not question.graph.looping:
        root = question.circuit(observable, True, budget, rolls=1)
        chances = [chance for chance, _ in figures(root, True, budget).values()]
        if len(chances) < len(keys):
            return _wait(question, Observable(), _NEVER, fractions, budget)
        found = full_set(root, keys, budget)
        return Wait(found.mean(fractions), 1, found, lambda: 1 if min(chances) == 1 else None)
    kinds = _alike(question, keys)
    budget.foresee(len(keys) * prod(len(kind) + 1 for kind in kinds))
    bits = {key: 1 << place for place, key in enumerate(key for kind in kinds for key in kind)}
    spans = [(bits[kind[0]], sum([bits[key] for key in kind])) for kind in kinds]

    @cache
    def lumped(held: int) -> int:
        """Of items that are alike, only how many are held matters."""
        return sum([(lowest << (held & span).bit_count()) - lowest for lowest, span in spans])

    gains = Distributions(lambda leaf: {bits.get(leaf.key, 0): 1}, budget, operator.or_).of
    goal = Goal(gains, lambda held, gain: lumped(held | gain), (1 << len(keys)) - 1, is_of_totals=True)
    return _wait(question, observable, goal, fractions, budget)


def gains_of(
    sought: Observable | Wanted, read: Callable[[Leaf], Shares], most: int | None, budget: Budget
) -> tuple[Observable, Callable[[Node], Shares]]:
    """An event gains 1 in a roll in which it happens."""
    if isinstance(sought, Observable):
        return sought, Distributions(read, budget, operator.add if most else _add_means, most).of
    outcomes = Outcomes(sought, budget)
    return outcomes.observable, outcomes.shares


def _alike(question: Question, keys: list[Hashable]) -> list[list[Hashable]]:
    """Items that could swap places in any state."""
    twins, kinds = stand_ins(question), defaultdict(list)
    for key in keys:
        has_state = any(entry.stock >= 0 or entry.cooldown for entry in question.graph.giving.get(key, ()))
        kinds[(key,) if has_state else twins.get(key, key)].append(key)
    return list(kinds.values())


def _wait(
    question: Question, observable: Observable, goal: Goal, fractions: bool, budget: Budget, is_sum: bool = False
) -> Wait[Number]:
    if goal.is_of_totals and not fractions and (found := composed_wait(question, observable, goal, is_sum, budget)):
        return found
    chain = Chain(question, observable, goal, fractions, budget)
    solved = chain.solve()
    may_not_end = STUCK in solved
    return Wait(
        inf if may_not_end else solved[ROLLS],
        solved.get(WON, 0) if may_not_end else 1,
        timeline(chain.rows, float(solved.get(ROLLS, 0)), budget),
        partial(worst_wait, question, observable, goal, chain.rows),
    )


def capped(most: int, leaf: Leaf) -> Shares:
    if leaf.key is TOO_DEEP:
        return {0: 1}
    if most == 1:
        return {1: 1}
    shares: Shares = {}
    for amount, chance in leaf.amounts.items():
        shares[min(amount, most)] = shares.get(min(amount, most), 0) + chance
    return shares


def _add_means(first: Number, second: Number) -> Number:
    """They are not whole numbers, so no array can hold them."""
    return first + second


def mean_gain(leaf: Leaf) -> Shares:
    return {0 if leaf.key is TOO_DEEP else leaf.mean: 1}
