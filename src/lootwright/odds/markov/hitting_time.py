"""Hitting times, such as the rolls until an item or a full set; and rates in the long run."""

import operator
from collections.abc import Hashable
from copy import copy
from functools import partial
from math import inf

from lootwright.errors import RollError
from lootwright.odds.budget import Budget, Inexact
from lootwright.odds.building.builder import TOO_DEEP
from lootwright.odds.building.observables import Items, Observable
from lootwright.odds.circuit.distributions import Shares
from lootwright.odds.circuit.nodes import Leaf, Number
from lootwright.odds.figures import Wait
from lootwright.odds.markov.batches import rate_of_batches
from lootwright.odds.markov.chain import CUTS, RATE, ROLLS, STUCK, WON, Chain, Goal, Row
from lootwright.odds.markov.coupon_collector import Coupons
from lootwright.odds.markov.transient import timeline
from lootwright.odds.question import Question, figures
from lootwright.tables.graph import components

_WORST_STATES = 70_000  # enough to follow prd(1%) until it is certain


def until(question: Question, observable: Observable, copies: int, fractions: bool) -> Wait[Number]:
    return _wait(question, observable, Goal(partial(_capped, copies), partial(_add_up_to, copies), copies), fractions)


def collect(question: Question, keys: list[Hashable], fractions: bool) -> Wait[Number]:
    observable, budget = Items(set(keys)), question.budget()
    builder = question.builder(observable, True, budget)
    if not builder.needed.remembers:
        root = question.circuit(observable, True, budget, rolls=1) if not question.graph.looping else None
        chances = [] if root is None else [chance for chance, _ in figures(root, True, budget).values()]
        if root is not None and len(chances) < len(keys):
            return _wait(question, Observable(), Goal(lambda _: {0: 1}, operator.or_, 1), fractions)
        if root is not None:
            coupons = Coupons(root, keys, budget)
            return Wait(coupons.mean(fractions), 1, coupons, lambda: 1 if min(chances) == 1 else None)
    budget.foresee(len(keys) << len(keys))
    bits = {key: 1 << place for place, key in enumerate(keys)}
    goal = Goal(lambda leaf: {bits.get(leaf.key, 0): 1}, operator.or_, (1 << len(keys)) - 1)
    return _wait(question, observable, goal, fractions)


def long_run(
    question: Question, observable: Observable, counts_quantity: bool, budget: Budget, fractions: bool
) -> Number:
    budget.spend(len(question.graph.entries) // 8)
    if question.graph.lasting.isdisjoint(question.graph.noticed(observable)):
        return 0
    if counts_quantity:
        goal = Goal(lambda leaf: {0 if leaf.key is TOO_DEEP else leaf.mean: 1}, operator.add, None)
    else:
        goal = Goal(partial(_capped, 1), operator.or_, None)
    trial = copy(budget)  # the usual way keeps its whole budget
    rate = rate_of_batches(question, observable, goal, counts_quantity, fractions, trial)
    if rate is not None:
        budget.steps_left = trial.steps_left
        return rate
    try:
        chain = Chain(question, observable, goal, fractions, budget)
        return chain.solve()[RATE] if counts_quantity else chain.share_of_runs(1)
    except Inexact:
        budget.steps_left = min(budget.steps_left, trial.steps_left)  # or each item that shares it would try again
        raise


def _wait(question: Question, observable: Observable, goal: Goal, fractions: bool) -> Wait[Number]:
    budget = question.budget()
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
            rows = Chain(question, observable, goal, False, Budget(min(question.max_states, _WORST_STATES)), False).rows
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


def _capped(most: int, leaf: Leaf) -> Shares:
    if leaf.key is TOO_DEEP:
        return {0: 1}
    if most == 1:
        return {1: 1}
    shares: Shares = {}
    for amount, chance in leaf.amounts.items():
        shares[min(amount, most)] = shares.get(min(amount, most), 0) + chance
    return shares


def _add_up_to(most: int, first: int, second: int) -> int:
    return min(most, first + second)
