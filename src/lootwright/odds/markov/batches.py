"""The long run of a table that only rolls another so many times, as a ten-pull does.

Batches begin in each state as often as single rolls do, unless the states go round in step with the batches. So the
chain of single rolls will serve, and it has far fewer moves.
"""

from copy import copy
from math import gcd

from lootwright.dealing.program.table import CompiledTable
from lootwright.odds.budget import Budget, Inexact, NotRational
from lootwright.odds.building.observables import Observable
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.markov.chain import RATE, Chain, Goal
from lootwright.odds.question import Question
from lootwright.tables.graph import components
from lootwright.tables.keys import Effect

_LARGEST = 1_000


def rate_of_batches(
    question: Question, observable: Observable, goal: Goal, counts_quantity: bool, fractions: bool, budget: Budget
) -> Number | None:
    """None if it cannot be found this way."""
    single, size = copy(question), 1
    while batch := _batch(single, observable):
        single.table, size = batch[0], size * batch[1]
    if not 1 < size <= _LARGEST:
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


def _batch(question: Question, observable: Observable) -> tuple[CompiledTable, int] | None:
    """The table that it rolls and how often, if that is all that it does."""
    table, graph = question.table, question.graph
    if len(table.entries) != 1 or table in graph.looping:
        return None
    if table.facts.own_effects not in Effect.SETS_RATES | Effect.SETS_COUNTS or table.has_limits:
        return None
    entry = table.entries[0]
    if entry.child is None or not graph.leads_on(entry) or observable.may_mark(entry):
        return None
    if entry.when or entry.rate or entry.quantity or entry.values or table.fixed_picks < 0:
        return None
    source = entry.source
    if source.always:
        return entry.child, max(0, entry.fixed_quantity)
    if source.is_weighted and table.is_surely_live:
        return entry.child, table.fixed_picks // entry.cost * max(0, entry.fixed_quantity)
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
