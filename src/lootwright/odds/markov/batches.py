"""The long run of a table that only rolls another so many times, as a ten-pull does.

Batches begin in each state as often as single rolls do, unless the states go round in step with the batches. So the
chain of single rolls will serve, and it has far fewer moves.
"""

from copy import copy
from math import gcd

from lootwright.odds.budget import Budget, Inexact, NotRational
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.runs import routine
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.markov.chain import RATE, Chain, Goal
from lootwright.odds.question import Question
from lootwright.tables.graph import components


def rate_of_batches(
    question: Question, observable: Observable, goal: Goal, counts_quantity: bool, fractions: bool, budget: Budget
) -> Number | None:
    """None if it cannot be found this way."""
    tables = routine(question.graph, observable, question.table)
    single, size = copy(question), len(tables)
    single.table = tables[0]
    if size == 1 or len(set(tables)) > 1:
        return None
    try:
        chain = Chain(single, observable, goal, fractions, budget)
        if counts_quantity:
            return size * chain.solve()[RATE]
        return None if _may_keep_step(chain, size) else chain.share_of_runs(size)
    except NotRational:
        raise
    except Inexact:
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
