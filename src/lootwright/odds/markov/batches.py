"""A table that only rolls another so many times, as a ten-pull does. The chain of single rolls has far fewer moves.

A wait for a total ends with the batch in which it is reached. In the long run, batches begin in each state as often as
single rolls do, unless the states go round in step with the batches.
"""

from copy import copy
from math import gcd

from lootwright.odds.budget import Budget, Inexact, NotRational
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.runs import routine
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.figures import Wait
from lootwright.odds.markov.chain import Chain, Goal
from lootwright.odds.question import Question
from lootwright.tables.graph import components

_LONGEST_WAIT = 2_000  # in single rolls, on average; the mean in batches is summed over all of it


class _Batches:
    def __init__(self, single: Wait[Number], size: int) -> None:
        self._single, self._size = single, size

    def chance_by(self, rolls: int) -> float:
        return self._single.chance_by(rolls * self._size)

    def rolls_for(self, chance: float) -> int | None:
        return self.enough_for(self._single.rolls_for(chance))

    def enough_for(self, rolls: int | None) -> int | None:
        return rolls and -(-rolls // self._size)


def singly(question: Question, observable: Observable) -> tuple[Question, int]:
    """The question about the table that it rolls, and how often it does. Otherwise itself, and 1."""
    tables = routine(question.graph, observable, question.table)
    if len(tables) == 1 or len(set(tables)) > 1:
        return question, 1
    single = copy(question)
    single.table = tables[0]
    return single, len(tables)


def wait_in_batches(single: Wait[Number], size: int) -> Wait[Number] | None:
    """None if it cannot be found this way."""
    if single.mean > _LONGEST_WAIT or single.chance_by(40 * _LONGEST_WAIT) < 1 - 1e-11:
        return None
    batches = _Batches(single, size)
    last = batches.rolls_for(1 - 1e-10) or 0
    mean = sum([1 - batches.chance_by(rolls) for rolls in range(last)])
    return Wait(mean, 1, batches, lambda: batches.enough_for(single.worst))


def rate_of_batches(
    question: Question, observable: Observable, goal: Goal, counts_quantity: bool, fractions: bool, budget: Budget
) -> Number | None:
    """None if it cannot be found this way."""
    single, size = singly(question, observable)
    if size == 1:
        return None
    try:
        chain = Chain(single, observable, goal, fractions, budget)
        if counts_quantity:
            return size * chain.rate()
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
