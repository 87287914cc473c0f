"""Hitting times, such as the rolls until an item, an event or a full set."""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache, partial
from math import inf, prod

from lootwright.errors import RollError, UsageError
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.observables import Items, Observable
from lootwright.odds.building.slicing import Slice
from lootwright.odds.building.totals import Several
from lootwright.odds.by_item import stand_ins
from lootwright.odds.circuit.distributions import Distributions, Shares, add_up_to
from lootwright.odds.circuit.nodes import Leaf, Node, Number
from lootwright.odds.events import Total, Wanted
from lootwright.odds.figures import Wait
from lootwright.odds.joint import Outcomes
from lootwright.odds.markov.batches import singly, wait_in_batches
from lootwright.odds.markov.chain import CUTS, ROLLS, STUCK, WON, Chain, Goal, Row
from lootwright.odds.markov.full_set import full_set
from lootwright.odds.markov.renewal import Renewal
from lootwright.odds.markov.transient import timeline
from lootwright.odds.question import Question, figures
from lootwright.tables.graph import components

_WORST_STATES = 70_000  # enough to follow prd(1%) until it is certain
_FEW_COPIES = 100


def until(question: Question, sought: Observable | Wanted, copies: int, fractions: bool) -> Wait[Number]:
    budget = question.budget()
    observable, gains = gains_of(sought, partial(capped, copies), copies, budget)
    if copies > _FEW_COPIES and not Slice(question.graph, observable).remembers:
        shares = gains(question.circuit(observable, False, budget, rolls=1))
        if any(shares) and not (fractions and copies * len(shares) < budget.states_left):
            renewal = Renewal(shares, copies, budget)
            return Wait(renewal.mean, 1, renewal, lambda: renewal.worst)
    goal = Goal(gains, partial(add_up_to, copies), copies, is_of_totals=not isinstance(sought, Wanted))
    return _wait(question, observable, goal, fractions, budget)


def collect(question: Question, totals: list[Total], fractions: bool) -> Wait[Number]:
    has_tags, budget = any(total.kind == "tag" for total in totals), question.budget()
    keys: list[Hashable] = [total if has_tags else total.key for total in totals]
    observable = Several(totals) if has_tags else Items(set(keys))
    if not Slice(question.graph, observable).remembers and not question.graph.looping:
        root = question.circuit(observable, True, budget, rolls=1)
        chances = [chance for chance, _ in figures(root, True, budget).values()]
        if len(chances) < len(keys):
            return _wait(question, Observable(), Goal(lambda _: {0: 1}, operator.or_, 1), fractions, budget)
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


def _wait(question: Question, observable: Observable, goal: Goal, fractions: bool, budget: Budget) -> Wait[Number]:
    single, size = singly(question, observable)
    if size > 1 and goal.is_of_totals and not fractions and question.graph.stateful:
        with suppress(UsageError):  # it is too far ahead to sum
            if found := wait_in_batches(_wait(single, observable, goal, False, budget), size):
                return found
    chain = Chain(question, observable, goal, fractions, budget)
    solved = chain.solve()
    may_not_end = STUCK in solved
    return Wait(
        inf if may_not_end else solved[ROLLS],
        solved.get(WON, 0) if may_not_end else 1,
        timeline(chain.rows, float(solved.get(ROLLS, 0)), budget),
        partial(_worst, question, observable, goal, chain.rows),
    )


def _worst(question: Question, observable: Observable, goal: Goal, rows: list[Row]) -> int | None:
    """A counter may make a drop certain long after the wait has become too unlikely to follow."""
    if _longest([{key: chance for key, chance in row.items() if key != CUTS} for row in rows]) is None:
        return None
    if any(CUTS in row for row in rows):
        try:
            rows = Chain(question, observable, goal, False, question.budget(_WORST_STATES), False).rows
        except (Inexact, RollError):
            return None
    return _longest(rows)


def _longest(rows: list[Row]) -> int | None:
    """The most rolls that the chain can take; None if it can go round."""
    longest = {WON: 0}
    for state, *others in components([0], lambda state: [target for target in rows[state] if target >= 0]):
        if others or state in rows[state]:
            return None
        longest[state] = 1 + max([longest[target] for target in rows[state]], default=0)
    return longest[0]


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
