"""The long run of a table that only rolls another so many times, as a ten-pull does.

Batches begin in each state as often as single rolls do, unless the states go round in step with the batches. So the
chain of single rolls will serve, and it has far fewer moves.
"""

from copy import copy
from math import gcd

from lootwright.dealing.plan import Plan
from lootwright.odds.budget import Budget, Inexact, NotRational
from lootwright.odds.chain import RATE, Chain, Goal
from lootwright.odds.circuit import Number
from lootwright.odds.lenses import Lens
from lootwright.odds.question import Question
from lootwright.tables.graph import components

_LARGEST = 1_000


def rate_of_batches(
    question: Question, lens: Lens, goal: Goal, counts_quantity: bool, fractions: bool, budget: Budget
) -> Number | None:
    """None if it cannot be found this way."""
    single, size = copy(question), 1
    while batch := _batch(single, lens):
        single.plan, size = batch[0], size * batch[1]
    if not 1 < size <= _LARGEST:
        return None
    try:
        chain = Chain(single, lens, goal, fractions, budget)
        if counts_quantity:
            return size * chain.solve()[RATE]
        return None if _may_keep_step(chain, size) else chain.share_of_runs(size)
    except NotRational:
        raise
    except Inexact:
        return None


def _batch(question: Question, lens: Lens) -> tuple[Plan, int] | None:
    """The table that it rolls and how often, if that is all that it does."""
    plan, survey = question.plan, question.survey
    if len(plan.rules) != 1 or plan in survey.looping:
        return None
    if plan.keeps_state or plan.let or plan.max_drops or plan.distinct or plan.has_limits or plan.takes_first:
        return None
    rule = plan.rules[0]
    if rule.child is None or not survey.leads_on(rule) or lens.may_mark(rule):
        return None
    if rule.when or rule.rate or rule.quantity or rule.inputs or rule.values or rule.unique or plan.fixed_picks < 0:
        return None
    entry = rule.entry
    if entry.always:
        return rule.child, max(0, rule.fixed_quantity)
    if entry.is_weighted and plan.is_surely_live:
        return rule.child, plan.fixed_picks // rule.cost * max(0, rule.fixed_quantity)
    return None


def _may_keep_step(chain: Chain, size: int) -> bool:
    """Whether some states go round with a period that shares a factor with the size."""
    for group in components([0], chain.targets):
        members, found, depths, period = set(group), group[:1], {group[0]: 0}, 0
        for state in found:
            for target in members.intersection(chain.rows[state]):
                if target not in depths:
                    depths[target] = depths[state] + 1
                    found.append(target)
                period = gcd(period, depths[state] + 1 - depths[target])
        if period and gcd(period, size) > 1:
            return True
    return False
