"""A table that only rolls another so many times, as a ten-pull does. The chain of single rolls has far fewer moves.

A wait for a total ends with the batch in which it is reached.
"""

from copy import copy

from lootwright.odds.building.observables import Observable
from lootwright.odds.building.runs import routine
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.figures import Wait
from lootwright.odds.question import Question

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
