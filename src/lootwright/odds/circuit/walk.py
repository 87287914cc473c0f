"""A part of a circuit with too many states for a node each: a Markov chain with rewards, kept in arrays."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.nodes import BLANK, Leaf, Node, Number
from lootwright.odds.circuit.walk_loops import Array, pull_chances, pull_sums, spread

_PRODUCTS_IN_A_STEP = 4_000
_CELLS_IN_A_STEP = 4


class Walk(Node):
    """It begins in state 0. Each move has a source, a target, a chance and the place of its drops among the `gifts`.

    In each of the `rounds`, a state from the first number up to the second makes one move, and any other stays.
    Moves are in the order of their sources. Every state that a round names has some, whose chances add up to 1.
    """

    def __init__(self, gifts: list[Node], moves: Sequence[Array], rounds: Array) -> None:
        Node.__init__(self, 1)
        self.gifts = gifts
        self._sources, self._targets, self._chances, self._given = moves
        self._rounds = rounds
        self._size = int(max(self._targets.max(), self._sources[-1])) + 1
        self._firsts = np.searchsorted(self._sources, np.arange(self._size + 1))  # each state's first move
        self._moves_made = int((self._firsts[rounds[:, 1]] - self._firsts[rounds[:, 0]]).sum())

    def children(self) -> Sequence[Node]:
        return [gift for gift in self.gifts if type(gift) is not Leaf and gift is not BLANK]

    @cached_property
    def visits(self) -> list[Number]:
        """How often each gift is given, on average."""
        gifts = np.zeros(len(self.gifts), self._chances.dtype)
        now, moving = np.zeros((2, self._size), self._chances.dtype)
        now[0] = 1
        spread(now, moving, gifts, self._chances, self._firsts, self._targets, self._given, self._rounds)
        return list(gifts.tolist())

    def chances(self, of_gifts: Array, budget: Budget) -> Array:
        """Each key's chance, from a row of them for each gift. Keys whose columns are equal are worked out once."""
        places: dict[Any, int] = {}
        kinds = [places.setdefault(column, len(places)) for column in map(tuple, of_gifts.T.tolist())]
        columns = np.array(list(places), of_gifts.dtype).reshape(len(places), len(self.gifts)).T.copy()
        values, new = self._cells(len(places), self._moves_made * (2 + len(places)), budget)
        pull_chances(values, new, columns, self._chances, self._firsts, self._targets, self._given, self._rounds)
        return values[0, kinds]

    def certain(self, of_gifts: list[int], every: int) -> int:
        """The bits that are set on every way."""
        kind = np.int64 if every < 2**63 else object
        bits, values = np.array(of_gifts, kind), np.zeros(self._size, kind)
        for low, high in self._rounds[::-1].tolist() if any(of_gifts) else ():
            moves = slice(self._firsts[low], self._firsts[high])
            found = bits[self._given[moves]] | values[self._targets[moves]]
            values[low:high] = np.bitwise_and.reduceat(found, self._firsts[low:high] - moves.start)
        return int(values[0])

    def sums(self, of_gifts: list[dict[Any, Number]], add: Callable[[Any, Any], Any], budget: Budget) -> dict[Any, Any]:
        """The distribution of the sum, from that of each gift."""
        gains = {gain: place for place, gain in enumerate({gain: None for shares in of_gifts for gain in shares})}
        places: dict[Any, int] = {0: 0}
        added: list[list[int]] = []  # for each sum, where each gain takes it
        widths = []  # how many sums there can be before each round, from the last
        for _ in range(len(self._rounds)):
            widths.append(len(places))
            new = list(places)[len(added) :] if len(places) > len(added) else []
            budget.spend(len(new) * len(gains) // 4)
            added += [[places.setdefault(add(total, gain), len(places)) for gain in gains] for total in new]
        lengths = np.array([0, *map(len, of_gifts)], np.intp)
        products = self._moves_made * int(lengths[1:][self._given].mean() * np.mean(widths))
        values, new = self._cells(len(places), products, budget)
        values[:, 0] = 1
        shares = np.array([share for each in of_gifts for share in each.values()], values.dtype)
        which = np.array([gains[gain] for each in of_gifts for gain in each], np.intp)
        gifts = lengths.cumsum(), which, np.array(added, np.intp).T.copy(), np.array([*widths, len(places)], np.intp)
        moves = self._firsts, self._targets, self._given, self._rounds
        pull_sums(values, new, shares, self._chances, *moves, *gifts)
        return {total: share for total, share in zip(places, values[0].tolist(), strict=True) if share}

    def _cells(self, width: int, products: int, budget: Budget) -> Array:
        slowness = 1_000 if self._chances.dtype == object else 1  # of fractions
        budget.spend(self._size * width // _CELLS_IN_A_STEP + products * slowness // _PRODUCTS_IN_A_STEP)
        return np.zeros((2, self._size, width), self._chances.dtype)
