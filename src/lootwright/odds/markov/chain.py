"""Roll after roll as a Markov chain: how long until a goal is met, and the rate in the long run."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from functools import cache, cached_property
from math import gcd, inf, lcm
from typing import Any, NamedTuple

import numpy as np

from lootwright.odds.budget import Budget, Growth, Inexact, NotRational
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.snapshots import Snapshots
from lootwright.odds.circuit.certainty import NEARLY_CERTAIN
from lootwright.odds.circuit.distributions import Shares
from lootwright.odds.circuit.nodes import Node, Number
from lootwright.odds.question import Question, check_depth
from lootwright.tables.graph import components

Row = dict[int, Number]  # the chance of each next state; and under the keys below, what the move brings
WON, STUCK = -1, -2  # ways out of the chain
ROLLS, GAIN, RATE, CUTS = -3, -4, -5, -6  # tallies

_STEPS_IN_A_ROLL = 6
_CUT_EARLY, _CUT_LATE, _EARLY_STATES = 1e-280, 1e-40, 2_000
_MOST_CUTS = 1e-25
_FEW_STATES, _MIXING_ROLLS = 200, 300


class Goal(NamedTuple):
    """What is being gathered. A roll `gains` some, `add` puts two amounts together, and `enough` ends the wait.

    It `is_of_totals` if it makes no difference which roll gave what.
    """

    gains: Callable[[Node], Shares]
    add: Callable[[int, int], int]
    enough: int | None
    is_of_totals: bool = False


class Chain:
    """`rows` has a row for each state, the first being the start. A state is the snapshots and what is gathered.

    A counter can rise without end. States that are too unlikely to show in any digit are cut off, and tallied.
    """

    def __init__(
        self,
        question: Question,
        observable: Observable,
        goal: Goal,
        fractions: bool,
        budget: Budget,
        cuts: bool = True,
    ) -> None:
        self._shares: dict[tuple[int, int, Number], Number] = {}
        self.rows: list[Row] = []
        self._question = question
        self.budget = budget
        self._builder = question.builder(observable, fractions, budget, inf if goal.is_of_totals else None)
        self._builder.claim(goal.enough)
        self._cuts = cuts and (goal.enough is not None or self._builder.most_states == inf)  # the long run meets all
        self._gains = goal.gains
        self._snapshots = {self._builder.space.start: 0}
        self._listed = [self._builder.space.start]
        self._moves: dict[int, list[tuple[int, int, Number]]] = {}
        self._places: dict[tuple[int, int], int] = {(0, 0): 0}
        self._explore(goal)

    def _look_ahead(self, rolls: int, telling: Number) -> None:
        """Make each state's gain the chance of any that tells, in so many rolls from it. For a goal with no end."""
        barren = self._barren_moves(telling) if rolls > 1 else []
        self.budget.spend(len(self.rows) // 4 + rolls * (len(barren) + sum(map(len, barren))) // 16)
        any_of = cache(lambda gain: telling * sum([(1 - telling) ** before for before in range(gain)]))
        gains = first = self._expected(any_of)
        for _ in range(rolls - 1):
            gains = [
                now + sum([chance * gains[target] for target, chance in moves])
                for now, moves in zip(first, barren, strict=True)
            ]
        self._set_gains(gains)

    def _expected(self, worth: Callable[[Any], Number]) -> list[Number]:
        moves = [self._moves[snapshots] for snapshots, _ in self._places]
        return [sum([chance * worth(gain) for _, gain, chance in each if gain]) for each in moves]

    def _set_gains(self, gains: list[Number]) -> None:
        for row, gain in zip(self.rows, gains, strict=True):
            row[GAIN] = gain

    @cached_property
    def mean_gain(self) -> Number:
        """Of a roll in the long run. For a goal with no end."""
        self._set_gains(self._expected(lambda gain: gain))
        return self._rate()

    @property
    def keeps_order(self) -> bool:
        """Whether it is right about which roll gives what, even if its goal asked only for totals."""
        return all(sides.is_markov for sides in self._builder.sides.values() if sides)

    @property
    def gathered(self) -> list[int]:
        """In each state."""
        return [amount for _, amount in self._places]

    def share_of_runs(self, rolls: int, stride: int, telling: Number) -> Number:
        """In the long run, of the runs of so many rolls that begin at a multiple of `stride`: the share that gains.

        Each gain counts only with the chance `telling`.
        """
        if (key := (rolls, stride, telling)) not in self._shares:
            self._shares[key] = self._share_of_runs(*key)
        return self._shares[key]

    def _in_phases(self, stride: int) -> tuple["Chain", list[tuple[int, int]]]:
        """A chain that gains only at each multiple of `stride`; and for each of its states, ours and the phase."""
        if stride == 1:
            return self, [(state, 0) for state in range(len(self.rows))]
        phased, states, places = copy(self), [(0, 0)], {(0, 0): 0}
        phased.rows = []
        for state, phase in states:
            self.budget.spend(1 + len(self.rows[state]) // 4)
            row: Row = {}
            for target, chance in self.rows[state].items():
                after = target, (phase + 1) % stride
                if target >= 0 and places.setdefault(after, len(states)) == len(states):
                    states.append(after)
                row[places.get(after, target)] = chance * stride * (not phase) if target == GAIN else chance
            phased.rows.append(row)
        return phased, states

    def _share_of_runs(self, rolls: int, stride: int, telling: Number) -> Number:
        """Rounding does not hide that all gain."""
        self._look_ahead(rolls, telling)
        phased, states = self._in_phases(stride)
        share = phased._rate()
        if not NEARLY_CERTAIN < share < 1:
            return min(share, 1)
        barren, dry = self._barren_moves(telling), set[int]()
        for group in map(set, components([0], phased.targets)):
            if all(group.issuperset(phased.targets(state)) for state in group):  # the others are left for good
                dry |= {state for state, phase in map(states.__getitem__, group) if not phase}
        for _ in range(rolls):
            dry = {target for state in dry for target, _ in barren[state]}
        return share if dry or any(CUTS in row for row in self.rows) else 1

    def _rate(self) -> Number:
        """The mean of the rows' gains in the long run.

        It lies between the least and the greatest that any state can expect so many rolls on. Where states mix quickly,
        those meet far sooner than the states could be eliminated.
        """
        if (
            len(self.rows) > _FEW_STATES
            and not self._builder.numbers.fractions
            and not any(CUTS in it for it in self.rows)
        ):
            moves = [
                (state, to, chance) for state, row in enumerate(self.rows) for to, chance in row.items() if to >= 0
            ]
            sources, targets, chances = map(np.array, zip(*moves, strict=True))
            gains = np.array([row.get(GAIN, 0) for row in self.rows], float)
            for _ in range(_MIXING_ROLLS):
                self.budget.spend(4 + len(moves) // 500)
                gains = (gains + 3 * np.bincount(sources, chances * gains[targets])) / 4  # or a cycle would never mix
                if gains.max() <= gains.min() * (1 + 1e-12):
                    return float(gains[0])
        return self.solve()[RATE]

    @cached_property
    def period(self) -> int:
        """After which its states can come again, wherever they go round."""
        periods = [1]
        for group in components([0], self.targets):
            members, found, depths, period = set(group), group[:1], {group[0]: 0}, 0
            for state in found:
                for target in members.intersection(self.rows[state]):
                    if target not in depths:
                        depths[target] = depths[state] + 1
                        found.append(target)
                    period = gcd(period, depths[state] + 1 - depths[target])
            periods.append(period or 1)
        return lcm(*periods)

    def targets(self, state: int) -> list[int]:
        return [target for target in self.rows[state] if target >= 0]

    def solve(self) -> Row:
        """From the start: the chance of each way out, and the mean of each tally up to then.

        States are eliminated one by one, with no subtraction, so even the rarest goal keeps its digits.
        """
        rows = [{**row, ROLLS: 1} for row in self.rows]
        sources: dict[int, list[int]] = defaultdict(list)
        for state, row in enumerate(rows):
            for target in row:
                if target > state:
                    sources[target].append(state)
        filled = 0  # new moves, which take memory
        for state in reversed(range(len(rows))):
            row = rows.pop()
            row.pop(state, None)
            leaving = sum([chance for target, chance in row.items() if target >= STUCK])
            if not leaving:  # it always comes back here
                row, leaving = {STUCK: 1, RATE: _ratio(row.get(GAIN, 0), row[ROLLS]), CUTS: row.get(CUTS, 0)}, 1
            self.budget.spend(1 + len(sources[state]) * len(row) // 16 + filled // 4)
            filled = 0
            for source in sources.pop(state):
                above = rows[source]
                share = above.pop(state) / leaving
                for target, chance in row.items():
                    if target in above:
                        above[target] += share * chance
                    else:
                        above[target] = share * chance
                        filled += 1
                        if target > source:
                            sources[target].append(source)
        if row.get(CUTS, 0) > _MOST_CUTS * leaving:
            raise Inexact("a counter has no end of states")
        if CUTS in row and row.get(STUCK, 0) < _MOST_CUTS * leaving:  # only at the edge of what was followed
            row.pop(STUCK, None)
        return {key: _ratio(value, leaving) for key, value in row.items()}

    def _barren_moves(self, telling: Number) -> list[list[tuple[int, Number]]]:
        """For each state, where the rolls that gain nothing lead, and their chances."""
        places = self._places
        return [
            [
                (places[after, 0], chance * (1 - telling) ** gain if gain else chance)
                for after, gain, chance in self._moves[snapshots]
                if not (gain and telling == 1) and (after, 0) in places
            ]
            for snapshots, _ in places
        ]

    def _explore(self, goal: Goal) -> None:
        places = self._places
        states = [(0, 0, 1.0)]  # the snapshots' number, what is gathered, and the chance of the way that found it
        growth, level_end, depth = Growth(self.budget), 0, 0
        for snapshots, gathered, likelihood in states:
            if len(self.rows) == level_end:  # it is taken to go on for twice as many rolls again
                level_end, depth = len(states), depth + 1
                most = self._builder.most_states * ((goal.enough or 0) + 1) - len(self.rows)
                growth.enter(level_end - len(self.rows), 2 * depth, most)
            growth.step(len(states) - level_end)
            row: Row = {}
            moves = self._moves.get(snapshots) or self._moves_from(snapshots)
            self.budget.spend(1 + len(moves))
            for after, gain, chance in moves:
                total = goal.add(gathered, gain) if gain and goal.enough is not None else gathered
                target = WON if total == goal.enough else places.get((after, total))
                if target is None:
                    is_new = after not in self._moves
                    if (
                        is_new
                        and self._cuts
                        and likelihood * chance < (_CUT_EARLY if len(self._moves) < _EARLY_STATES else _CUT_LATE)
                    ):
                        if self._builder.numbers.fractions:
                            raise NotRational
                        target = CUTS
                    else:
                        target = places[after, total] = len(states)
                        states.append((after, total, likelihood * chance if is_new else likelihood))
                row[target] = row[target] + chance if target in row else chance
            self.rows.append(row)

    def _moves_from(self, snapshots: int) -> list[tuple[int, int, Number]]:
        self.budget.spend(_STEPS_IN_A_ROLL)
        question, number = self._question, self._builder.numbers.of
        moves = self._moves[snapshots] = []
        for after, node in self._builder.rolls(question.table, question.inputs, self._listed[snapshots]).items():
            check_depth(self._builder, node)
            place = self._number(after)
            moves += [(place, gain, number(node.mass) * share) for gain, share in self._gains(node).items()]
        return moves

    def _number(self, snapshots: Snapshots) -> int:
        place = self._snapshots.setdefault(snapshots, len(self._snapshots))
        if place == len(self._listed):
            self._listed.append(snapshots)
        return place


def _ratio(part: Number, whole: Number) -> Number:
    return part if whole == 1 else part / whole
