"""A wait for a total, put together from the chains of its hub's strands. `hubs.py` has those words.

What strands gather adds up, and the wait ends with the roll in which the hub has been rolled often enough.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial, reduce
from itertools import count, islice
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.building.idle_stock import ample_stock
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import Slice
from lootwright.odds.circuit.distributions import Shares, add_up_to
from lootwright.odds.circuit.nodes import Number
from lootwright.odds.circuit.walk_loops import DUST
from lootwright.odds.figures import Wait
from lootwright.odds.markov.chain import ROLLS, STUCK, WON, Chain, Goal
from lootwright.odds.markov.hubs import DIRECT, above_hubs, hubs_of, strands_of, visits_in
from lootwright.odds.markov.transient import Steps
from lootwright.odds.markov.worst import worst_wait
from lootwright.odds.question import Question

Array = Any
_LONGEST_WAIT, _LONGEST_TAIL, _BLOCK = 6_000, 200_000, 64  # in rolls; the mean is summed over all of them
_LEFT_OUT = 1e-11  # of that mean
_CELLS_IN_A_STEP = 2_000


def composed_wait(
    question: Question, observable: Observable, goal: Goal, is_sum: bool, budget: Budget
) -> Wait[Number] | None:
    """None if the top table's own chain is needed. `is_sum` tells that the goal only adds up a few gains."""
    graph = question.graph
    if not graph.stateful:
        return None
    needed, enough = Slice(graph, observable), goal.enough or 0
    hub, *others = hubs_of(graph, needed, observable)
    shares = {} if others else visits_in(above_hubs(question, observable, [hub], False, budget), [hub], budget)
    if DIRECT in shares or not any(map(any, shares)):
        hub, shares = graph.top, {(1,): 1}
    visits = {times: share for (times,), share in shares.items()}
    strands = (
        strands_of(graph, needed, observable, hub, ample_stock(graph, observable, enough)) if is_sum else [observable]
    )
    if hub is graph.top and len(strands) == 1:
        return None
    inner, pace = question.about(hub), sum([times * share for times, share in visits.items()])
    chains = [Chain(inner, strand, goal, False, budget) for strand in strands]
    amounts = _amounts(chains, enough if chains[1:] else 1, _LONGEST_WAIT * min(1, pace), budget)
    if amounts is None:
        return None

    def worst() -> int | None:
        """Each strand is sure to have given its first by some roll, its second by another, and so on."""
        sure: list[int | None] = []
        for strand, chain in zip(strands, chains, strict=True):
            levels = chain.gathered
            for amount in range(1, enough) if chains[1:] else ():
                rows = [{WON if to >= 0 and levels[to] >= amount else to: 1 for to in row} for row in chain.rows]
                part = goal._replace(add=partial(add_up_to, amount), enough=amount)
                sure.append(worst_wait(inner, strand, part, rows))
            sure.append(worst_wait(inner, strand, goal, chain.rows))
        lasts = sorted(filter(None, sure))[enough - 1 if chains[1:] else 0 :]
        return -(-lasts[0] // fewest) if lasts and (fewest := min(visits)) else None

    timeline = _Visits(amounts[:, -1], visits, budget)
    return Wait(timeline.mean(amounts[:, :-1].sum(axis=1)), 1, timeline, worst)


def _amounts(chains: list[Chain], enough: int, longest: float, budget: Budget) -> Array | None:
    """After each number of the hub's rolls, the chance of each amount up to `enough`. None if that may take long.

    It goes on until the quickest strand would have ended the wait by itself, so the rest cannot show in the mean.
    """
    means = [np.inf if STUCK in solved else solved[ROLLS] for solved in [chain.solve() for chain in chains]]
    if (mean := min(means)) > longest:
        return None
    courses = [_course(chain, enough, budget) for chain in chains]
    quickest, found, rest = courses.pop(means.index(mean)), list[Array](), mean
    while rest > mean * _LEFT_OUT:
        if len(found) * _BLOCK > _LONGEST_TAIL:
            return None
        found.append(next(quickest))
        rest -= found[-1][:, :-1].sum()
    return reduce(_together, [np.vstack(list(islice(it, len(found)))) for it in courses], np.vstack(found))


def _course(chain: Chain, enough: int, budget: Budget) -> Iterator[Array]:
    """Block after block of rolls."""
    steps, levels = Steps(chain.rows, budget), np.array([*chain.gathered, enough] if enough > 1 else [])
    for start in count(0, _BLOCK):
        if enough > 1:
            yield np.array([np.bincount(levels, steps.shares_after(rolls)) for rolls in range(start, start + _BLOCK)])
        else:
            done = np.array(list(map(steps.chance_by, range(start, start + _BLOCK))))
            yield np.column_stack([1 - done, done])


def _together(first: Array, second: Array) -> Array:
    size, total = first.shape[1], np.zeros_like(first)
    for amount in range(size):
        both = first[:, amount, None] * second
        total[:, amount:-1] += both[:, : size - 1 - amount]
        total[:, -1] += both[:, size - 1 - amount :].sum(axis=1)
    return total


class _Visits:
    """The timeline of the top table, from the chance of being `done` after each number of the hub's rolls."""

    def __init__(self, done: Array, visits: Shares, budget: Budget) -> None:
        self._done, self._visits, self._budget = done, visits, budget
        self._least, self._now = 0, np.ones(1)  # the chance of each number of the hub's rolls, from the least on
        self._past = 0.0  # and of more than `done` has
        self._chances = [0.0]

    def mean(self, waiting: Array) -> float:
        """From the chance of not being done."""
        moves = [(times, share) for times, share in self._visits.items() if times]
        self._budget.spend(len(waiting) * len(moves) // 8)
        moving, begun = sum([share for _, share in moves]), [1.0] + [0.0] * (len(waiting) + max(self._visits))
        for at in range(len(waiting)):
            begun[at] /= moving  # the mean number of rolls that begin there
            for times, share in moves:
                begun[at + times] += begun[at] * share
        return float(waiting @ begun[: len(waiting)])

    def chance_by(self, rolls: int) -> float:
        while len(self._chances) <= rolls and self._now.sum() > 1e-18:
            self._advance()
        return self._chances[min(rolls, len(self._chances) - 1)]

    def rolls_for(self, chance: float) -> int:
        while self._chances[-1] < chance and len(self._now):
            self._advance()
        return bisect_left(self._chances, chance)

    def _advance(self) -> None:
        fewest, size = min(self._visits), len(self._now)
        self._budget.spend(2 + len(self._visits) * (1 + size // _CELLS_IN_A_STEP))
        later = np.zeros(size + max(self._visits) - fewest)
        for times, share in self._visits.items():
            later[times - fewest : times - fewest + size] += share * self._now
        self._least += fewest
        done = self._done[self._least : self._least + len(later)]
        self._now = later[: len(done)] * (later[: len(done)] > DUST)
        self._past += later[len(done) :].sum()
        self._chances.append(float(self._past + self._now @ done))
