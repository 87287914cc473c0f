"""Picks that change nothing but what is used and what is left to spend. A state is both, packed in one integer."""

from collections import defaultdict
from itertools import accumulate
from operator import mul
from typing import NamedTuple

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.nodes import BLANK, Node, mix
from lootwright.odds.circuit.walk import Walk
from lootwright.odds.circuit.walk_loops import Array

_MOVES_IN_A_STEP = 2


class Option(NamedTuple):
    """`twins` is how many unique entries it stands for, each of this weight; 0 if it can be picked again."""

    cost: int
    weight: float
    twins: int
    gift: Node


def all_picks(options: list[Option], lefts: dict[int, float], budget: Budget) -> Node | None:
    """`lefts` has the chance of each number of picks. None if a state does not fit in 62 bits."""
    options = sorted(_merged(options), key=lambda option: option.cost)
    digits = list(accumulate([option.twins + 1 for option in options], mul, initial=1))
    sets = digits[-1]
    if sets * (max(lefts) + 1) >= 2**62:
        return None
    costs, weights, twins = (np.array(column) for column in list(zip(*options, strict=True))[:3])
    units = np.array(digits)

    def state(left: Array, used: Array) -> Array:
        """What can no longer be afforded is forgotten."""
        return np.where(left < costs[0], 0, left * sets + used % units[np.searchsorted(costs, left, "right")])

    starts = state(np.array(list(lefts)), 0)
    moves = [(np.zeros_like(starts), starts, np.array(list(lefts.values()), float), np.full_like(starts, len(options)))]
    waiting: dict[int, list[Array]] = defaultdict(list)
    for left, start in zip(lefts, starts, strict=True):
        waiting[left].append([start])
    levels, bounds = [], [0, 1]
    while waiting and (left := max(waiting)) >= costs[0]:
        level = np.unique(np.concatenate(waiting.pop(left)))[::-1]
        width = int(np.searchsorted(costs, left, "right"))
        budget.spend(20 + len(level) * width // _MOVES_IN_A_STEP)
        used = level % sets
        shares = weights[:width] * (np.maximum(twins[:width], 1) - used[:, None] // units[:width] % (twins[:width] + 1))
        shares = np.column_stack([shares, ~shares.any(axis=1)])  # with nothing to pick, it ends
        rows, columns = np.nonzero(shares)
        after = left - np.append(costs[:width], left)
        targets = state(after[columns], used[rows] + np.append(units[:width] * (twins[:width] > 0), 0)[columns])
        for rest in np.unique(after).tolist():
            waiting[rest].append(targets[after[columns] == rest])
        chances = shares[rows, columns] / shares.sum(axis=1)[rows]
        moves.append((rows + bounds[-1], targets, chances, np.where(columns < width, columns, len(options))))
        levels.append(level)
        bounds.append(bounds[-1] + len(level))
    sources, targets, chances, given = map(np.concatenate, zip(*moves, strict=True))
    targets = 1 + np.searchsorted(-np.concatenate([*levels, [0]]), -targets)
    rounds = np.column_stack([bounds[:-1], bounds[1:]]).astype(np.intp)
    gifts = [*[option.gift for option in options], BLANK]
    return Walk(gifts, [sources.astype(np.intp), targets, chances, given.astype(np.intp)], rounds)


def _merged(options: list[Option]) -> list[Option]:
    """Those that can be picked again are one for each cost."""
    by_cost: dict[int, list[Option]] = defaultdict(list)
    for option in options:
        by_cost[option.cost] += [] if option.twins else [option]
    merged = [option for option in options if option.twins]
    for cost, alike in by_cost.items():
        if total := sum([option.weight for option in alike]):
            merged.append(Option(cost, total, 0, mix([(each.weight / total, each.gift, BLANK) for each in alike])))
    return merged
