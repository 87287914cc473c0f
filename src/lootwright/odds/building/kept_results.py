"""The result of a `once` table, as far as the question can see it."""

from collections import defaultdict
from collections.abc import Hashable
from functools import reduce
from typing import Any

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.distributions import Distributions
from lootwright.odds.circuit.nodes import BLANK, Leaf, Node, Number, Repeat, is_blank, mix

Totals = Any  # the quantity of each key, as a frozenset of pairs; or 0 for no drop


class KeptResults:
    """Results that add up to the same are one state, whatever their order and whatever else they hold."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._sums = Distributions(self._read, budget, self._add)
        self._nodes: dict[Totals, Node] = {0: BLANK}
        self._numbers: dict[Hashable, int] = {}  # so that the order of the keys is the same in every process

    def split(self, node: Node) -> list[tuple[Number, Node]]:
        """Each result that a roll can have, with its chance."""
        return [(node.mass * share, self._node(totals)) for totals, share in self._sums.of(node).items()]

    def _read(self, leaf: Leaf) -> dict[Totals, Number]:
        self._numbers.setdefault(leaf.key, len(self._numbers))
        return {frozenset([(leaf.key, amount)]): chance for amount, chance in leaf.amounts.items()}

    def _add(self, first: Totals, second: Totals) -> Totals:
        if not (first and second):
            return first or second
        self._budget.spend(1)
        totals: dict[Hashable, int] = defaultdict(int, first)
        for key, amount in second:
            totals[key] += amount
        return frozenset(totals.items())

    def _node(self, totals: Totals) -> Node:
        if totals not in self._nodes:
            self._budget.spend(1 + len(totals))
            ordered = sorted(totals, key=lambda pair: self._numbers[pair[0]])
            leaves: list[Node] = [Leaf(key, {amount: 1}, amount) for key, amount in ordered]
            self._nodes[totals] = reduce(lambda first, second: mix([(1, first, second)]), leaves)
        return self._nodes[totals]


def afresh(node: Node) -> Node:
    """The same drops, given that they came. A repeat has the same mean as a new roll."""
    return BLANK if is_blank(node) else Repeat(node, {1: 1})
