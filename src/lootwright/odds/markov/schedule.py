"""Roll after roll, where the upper tables keep a schedule: variables, such as gems, that luck below does not touch.

One chain would have a state for each pair of the schedule's and the hubs'. Here each is followed by itself. A roll is a
circuit of visits to the hubs, a hub is a sparse matrix, and each state of the schedule has a vector over the hubs'.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from lootwright.dealing.program.table import CompiledTable, Scope
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.building.snapshots import Snapshots
from lootwright.odds.building.variables import bound_in, setters_in
from lootwright.odds.circuit.nodes import Leaf, Node, Repeat
from lootwright.odds.figures import Wait
from lootwright.odds.markov.chain import Goal
from lootwright.odds.markov.hubs import counting
from lootwright.odds.question import Question, check_depth
from lootwright.tables.keys import Effect

Array = Any
_PLAIN = Effect.SETS_RATES | Effect.SETS_COUNTS | Effect.ORDERS_HITS | Effect.CHANGES_INPUTS | Effect.USES_VARIABLES
_LEFT_OUT = 1e-20  # of the players, at the end of a wait
_UNSEEN = 1e-32  # a new state with fewer of them is not followed: a tally can rise without end
_MOVES_IN_A_STEP = 500
_WON = 0  # the state of those who have met the goal


def scheduled_hubs(graph: TableGraph, observable: Observable) -> list[CompiledTable]:
    """The tables below the schedule. If there is none to keep, that is all of them."""
    needed = Slice(graph, observable)

    def is_lucky(table: CompiledTable) -> bool:
        if table.keeps_state or table.source.effects not in _PLAIN or table in graph.looping or graph.is_changed(table):
            return True
        return any(
            observable.notices(entry)
            or (entry.child is not None and (entry.inputs or entry.leads_to_parts or not graph.leads_on(entry)))
            for entry in table.entries
        ) or any(each.entry and each.name in needed.changing and not each.adds for each in setters_in(table))

    bound = {table: bound_in(table) & needed.changing for table in graph.tables}
    sets = {table: {each.name for each in setters_in(table)} & needed.changing for table in graph.tables}
    below: set[CompiledTable] = set()
    lucky = graph.tables if graph.top.has_limits else list(filter(is_lucky, graph.tables))
    while graph.under(lucky, below):
        bound_below, set_below = (set[str]().union(*[names[table] for table in below]) for names in (bound, sets))
        lucky = [table for table in graph.tables if bound[table] & set_below or sets[table] & bound_below]
    has_schedule = any(sets[table] for table in graph.tables if table not in below)
    return [table for table in graph.tables if table in below or not has_schedule]


def variables_after(question: Question, observable: Observable, budget: Budget) -> list[tuple[Scope, float]]:
    """Each set of values that the observable's variables can have once the rolls are over, with its chance."""
    schedule = Schedule(question, observable, scheduled_hubs(question.graph, observable), None, budget)
    budget.foresee(question.rolls)
    for _ in range(question.rolls):
        schedule.advance()
    return [
        (dict(zip(sorted(observable.variables), it, strict=True)), share) for it, share in schedule.shares().items()
    ]


class Schedule:
    """The players, roll after roll. The observable sees variables; or, with a goal, the drops that count towards it."""

    def __init__(
        self, question: Question, observable: Observable, hubs: list[CompiledTable], goal: Goal | None, budget: Budget
    ) -> None:
        self._question, self._goal, self._budget = question, goal, budget
        self._names = sorted(observable.variables)
        upper = counting(observable, hubs)
        upper.takes_walks = False
        self._above, self._below = (question.builder(it, False, budget, None) for it in (upper, copy(observable)))
        start = self._above.space.start
        self._states: list[tuple[Snapshots, int]] = [((), 0), (start, 0)]  # of the hubs, with what is gathered
        self._places = {(start, 0): 1}
        self._values: dict[tuple[int, ...], int] = {self._read(start): 0}  # of the variables, each with its number
        self._kinds = [0, 0]  # for each state, that number
        self._matrices: dict[CompiledTable, _Matrix] = defaultdict(_Matrix)
        self._ends: dict[Snapshots, dict[Snapshots, Node]] = {}
        self._emptied = [_WON]  # for each state, the same with nothing gathered
        self._is_cut = False
        self._first: dict[Snapshots, Array] = {start: np.array([0.0, 1.0])}
        self._now = self._first

    def advance(self) -> None:
        question, later = self._question, dict[Snapshots, Array]()
        for above, shares in self._now.items():
            if above not in self._ends:
                self._ends[above] = self._above.rolls(question.table, question.inputs, above)
            for end, node in self._ends[above].items():
                after = self._after(node, shares * node.mass)
                later[end] = _sum(later[end], after) if end in later else after
        self._now = later

    def shares(self) -> dict[tuple[int, ...], float]:
        """Of each set of values of the variables, in the order of their names. A thin tail may be left off."""
        found: dict[tuple[int, ...], float] = defaultdict(float)
        for above, shares in self._now.items():
            totals = np.bincount(self._kinds[: len(shares)], shares)
            for kind, values in self._present(above, totals):
                found[values] += float(totals[kind])
        return {values: share for values, share in found.items() if share > _LEFT_OUT * self._is_cut}

    def wait(self, holds: Callable[[Scope], object] | None) -> Wait[float]:
        """Until the goal is met, or else until the variables pass this test."""
        chances, mean, waiting = [0.0], 0.0, 1.0
        while waiting > _LEFT_OUT:
            mean += waiting
            self.advance()
            chances.append(chances[-1] + sum([self._take_out(above, it, holds) for above, it in self._now.items()]))
            self._now = {above: shares for above, shares in self._now.items() if shares.any()}
            waiting = float(sum([shares.sum() for shares in self._now.values()]))
        worst = partial(self._worst, holds) if waiting or self._is_cut else lambda: len(chances) - 1
        return Wait(mean, 1, _Listed([*chances[:-1], 1.0]), worst)

    def _worst(self, holds: Callable[[Scope], object] | None) -> int | None:
        """From the start again, following only which states can be reached, however rarely."""
        self._now, self._is_cut = self._first, False
        seen: dict[frozenset[Snapshots], dict[Snapshots, Array]] = {}
        with suppress(OverBudget):
            for rolls in count():
                if not self._now:
                    return None if self._is_cut else rolls
                before = seen.get(frozenset(self._now))
                if before and all((_sum(it, -before[above]) >= 0).all() for above, it in self._now.items()):
                    break  # those who waited then are all there again
                seen[frozenset(self._now)] = self._now
                self.advance()
                for above, shares in self._now.items():
                    self._take_out(above, shares, holds)
                self._now = {above: np.sign(shares) for above, shares in self._now.items() if shares.any()}
        return None

    def long_run(self) -> float:
        """The mean gain of a roll, over the rolls in which the players come back to where they all were."""
        gains: list[float] = []
        seen: dict[frozenset[Snapshots], tuple[int, dict[Snapshots, Array]]] = {}
        while True:
            since, before = seen.get(frozenset(self._now), (0, {}))
            if before and all(_are_alike(shares, before[above]) for above, shares in self._now.items()):
                return sum(gains[since:]) / len(gains[since:])
            seen[frozenset(self._now)] = len(gains), self._now
            self.advance()
            gains.append(self._cash_in())

    def _cash_in(self) -> float:
        """The mean of what has been gathered, which is then forgotten."""
        for snapshots, _ in self._states[len(self._emptied) :]:
            self._emptied.append(self._place(snapshots, 0))
        emptied, amounts = np.array(self._emptied), np.array([amount for _, amount in self._states])
        self._budget.spend(len(self._now) * (6 + len(emptied) // 100))
        gain = sum([shares @ amounts[: len(shares)] for shares in self._now.values()])
        self._now = {above: np.bincount(emptied[: len(it)], it) for above, it in self._now.items()}
        return float(gain)

    def _take_out(self, above: Snapshots, shares: Array, holds: Callable[[Scope], object] | None) -> float:
        """Those who are done."""
        done: Any = [_WON]
        if holds is not None:
            kinds = np.array(self._kinds[: len(shares)])
            present = self._present(above, np.bincount(kinds, shares))
            done = np.isin(kinds, [kind for kind, it in present if holds(dict(zip(self._names, it, strict=True)))])
        share = float(shares[done].sum())
        shares[done] = 0
        return share

    def _present(self, above: Snapshots, totals: Array) -> list[tuple[int, tuple[int, ...]]]:
        """Both sides may add to a variable, and each counts from its value at the start."""
        listed, kinds = list(self._values), np.flatnonzero(totals).tolist()
        self._budget.spend(6 + len(kinds) + len(self._kinds) // 100)
        added = [now - start for now, start in zip(self._read(above), listed[0], strict=True)]
        return [(kind, tuple(map(sum, zip(listed[kind], added, strict=True)))) for kind in kinds]

    def _after(self, node: Any, shares: Array) -> Array:
        self._budget.spend(1 + len(shares) // _MOVES_IN_A_STEP)
        if type(node) is Leaf:
            return self._visit(node.key, shares)
        if type(node) is Repeat:
            total = shares * node.counts.get(0, 0)
            for times in range(1, max(node.counts) + 1):
                shares = self._after(node.body, shares)
                total = _sum(total, shares * node.counts[times]) if times in node.counts else total
            return total
        total = shares * node.rest
        for chance, first, second in node.terms:
            total = _sum(total, self._after(second, self._after(first, shares)) * chance)
        return total

    def _visit(self, hub: Any, shares: Array) -> Array:
        matrix = self._matrices[hub]
        missing = matrix.missing(shares)
        self._is_cut |= any(shares[state] < _UNSEEN for state in missing)
        if new := [state for state in missing if shares[state] >= _UNSEEN]:
            matrix.add(new, [(state, *move) for state in new for move in self._moves(hub, state)])
        self._budget.spend(4 + len(matrix.chances) // _MOVES_IN_A_STEP)
        return matrix.times(shares, len(self._states))

    def _moves(self, hub: CompiledTable, state: int) -> list[tuple[int, float]]:
        goal, (snapshots, gathered), moves = self._goal, self._states[state], []
        self._budget.spend(6)
        for after, node in self._below.rolls(hub, self._question.inputs, snapshots).items():
            check_depth(self._below, node)
            for gain, share in goal.gains(node).items() if goal else [(0, 1)]:
                total = goal.add(gathered, gain) if goal else 0
                moves.append((_WON if goal and total == goal.enough else self._place(after, total), node.mass * share))
        return moves

    def _place(self, snapshots: Snapshots, gathered: int) -> int:
        place = self._places.setdefault((snapshots, gathered), len(self._states))
        if place == len(self._states):
            self._states.append((snapshots, gathered))
            self._kinds.append(self._values.setdefault(self._read(snapshots), len(self._values)))
        return place

    def _read(self, snapshots: Snapshots) -> tuple[int, ...]:
        return tuple(self._above.space.values(snapshots, self._names).values())


class _Matrix:
    """A hub's moves, from the states in which it has been rolled so far."""

    def __init__(self) -> None:
        self._sources, self._targets, self.chances = np.array([_WON]), np.array([_WON]), np.ones(1)
        self._is_known = np.ones(1)

    def missing(self, shares: Array) -> list[int]:
        self._is_known = _sum(self._is_known, np.zeros(len(shares)))
        return list(np.flatnonzero((shares > 0) > self._is_known[: len(shares)]).tolist())

    def add(self, states: list[int], moves: list[tuple[int, int, float]]) -> None:
        self._is_known[states] = 1
        columns = zip((self._sources, self._targets, self.chances), zip(*moves, strict=True), strict=True)
        self._sources, self._targets, self.chances = (np.concatenate([old, new]) for old, new in columns)

    def times(self, shares: Array, size: int) -> Array:
        return np.bincount(self._targets, self.chances * _sum(np.zeros(size), shares)[self._sources], size)


class _Listed:
    """A timeline that is known to its end."""

    def __init__(self, chances: list[float]) -> None:
        self._chances = chances

    def chance_by(self, rolls: int) -> float:
        return self._chances[min(rolls, len(self._chances) - 1)]

    def rolls_for(self, chance: float) -> int:
        return bisect_left(self._chances, chance)


def _are_alike(first: Array, second: Array) -> bool:
    """In each state, however rare, so that one which is slowly filling shows."""
    return bool((abs(_sum(first, -second)) <= 1e-12 * _sum(first, second) + _LEFT_OUT).all())


def _sum(first: Array, second: Array) -> Array:
    """A vector is only as long as the states were many when it was made."""
    short, long = sorted((first, second), key=len)
    total = long.copy()
    total[: len(short)] += short
    return total
