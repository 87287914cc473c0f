"""The whole distribution of what a circuit's drops add up to."""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from math import gcd
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget
from lootwright.odds.circuit.nodes import (
    BLANK,
    Leaf,
    Link,
    Mix,
    Node,
    Number,
    Repeat,
    Term,
    groups_under,
    is_loop,
    power,
)
from lootwright.odds.circuit.walk import Walk

Shares = dict[int, Number]  # each sum, with its chance

_NONE: Shares = {0: 1}
_PRODUCTS_IN_A_STEP = 16
_ARRAY_PRODUCTS_IN_A_STEP = 8_000
_FEW_TIMES = 4  # more are taken by doubling
_LONGEST_ARRAY = 5_000_000
# A loop has no largest sum. Its tail is followed down to the first, and settled down to the second.
_FOLLOWED, _SETTLED = 1e-32, 1e-18


class Distributions:
    """`read` gives a leaf's distribution, and `add` puts two sums together. What it works out, it remembers.

    Plain sums that are never below 0 may be held at the `most` that matters.
    """

    def __init__(
        self,
        read: Callable[[Leaf], Shares],
        budget: Budget,
        add: Callable[[int, int], int] = operator.add,
        most: int | None = None,
    ) -> None:
        self._read = read
        self._add = add if most is None else partial(add_up_to, most)
        self._is_plain, self._most = add is operator.add, most
        self._budget = budget
        self._known: dict[Node, Shares] = {}

    def of(self, root: Node) -> Shares:
        if type(root) is not Leaf and root not in self._known:
            is_shallow = all(child in self._known for child in root.children())
            self.work_out([[root]] if is_shallow else groups_under([root], self._known), {})
        return self.value(root)

    def value(self, node: Node) -> Shares:
        return self._read(node) if type(node) is Leaf else self._known.get(node, _NONE)

    def work_out(self, groups: Iterable[list[Node]], telling: dict[Node, list[Term]]) -> None:
        """`telling` may give the only terms of a Mix that can add anything."""
        for group in groups:
            if len(group) == 1:
                self._known[group[0]] = self._evaluate(group[0], telling)
            else:
                self._solve(group, telling)

    def _evaluate(self, node: Node, telling: dict[Node, list[Term]]) -> Shares:
        if type(node) is Repeat:
            return self._repeat(self.value(node.body), node.counts)
        if type(node) is Walk:
            return node.sums([self.value(gift) for gift in node.gifts], self._add, self._budget)
        if isinstance(node, Link):
            return _changed(self.value(node.body), node.label) if callable(node.label) else self.value(node.body)
        assert isinstance(node, Mix)
        terms = telling.get(node, node.terms)
        rest = node.rest
        if len(terms) < len(node.terms):
            rest = 1 - sum([term[0] for term in terms])
            if rest < 0.5:  # the subtraction may have lost digits
                told = set(map(id, terms))
                rest = node.rest + sum([term[0] for term in node.terms if id(term) not in told])
        total: Shares = {0: rest} if rest else {}
        steps = 0
        for chance, first, second in terms:
            shares = self.value(first) if second is BLANK else self._times(self.value(first), self.value(second))
            steps += len(shares)
            _add_to(total, chance, shares)
        if steps >= _PRODUCTS_IN_A_STEP:
            self._budget.spend(steps // _PRODUCTS_IN_A_STEP)
        return total

    def _times(self, first: Shares, second: Shares) -> Shares:
        if first is _NONE or second is _NONE:
            return second if first is _NONE else first
        products = len(first) * len(second)
        if products > 100 and (stride := self._stride(first, second)):
            return self._held(self._convolve(_to_array(first, stride), _to_array(second, stride)), stride)
        if products > 1_000 and (found := self._times_sparsely(first, second)):
            return found
        self._budget.spend(products // _PRODUCTS_IN_A_STEP)
        add = self._add
        total: Shares = {}
        for a, p in first.items():
            for b, q in second.items():
                both = add(a, b)
                total[both] = total.get(both, 0) + p * q
        return total

    def _times_sparsely(self, first: Shares, second: Shares) -> Shares | None:
        """For plain sums with gaps, or below 0. None unless an array can hold their range."""
        if not self._is_plain or type(next(iter(first.values()))) is not float:
            return None
        few, many = (first, second) if len(first) < len(second) else (second, first)
        least, span = min(few) + min(many), max(few) + max(many) - min(few) - min(many) + 1
        if span > min(_LONGEST_ARRAY, 20 * len(few) * len(many)):
            return None
        self._budget.spend(len(few) * (2 + len(many) // 200) + span // 200)
        lowest, row = min(many), np.zeros(span)
        places, shares = np.array([total - lowest for total in many]), np.array(list(many.values()), float)
        for total, share in few.items():
            row[places + (total + lowest - least)] += share * shares
        found = {total + least: share for total, share in _from_array(row, 1).items()}
        return found if self._most is None else _changed(found, partial(min, self._most))

    def _held(self, row: np.ndarray, stride: int) -> Shares:
        if self._most is None or (end := -(-self._most // stride)) >= len(row):
            return _from_array(row, stride)
        shares, enough = _from_array(row[:end], stride), float(row[end:].sum())
        return shares | {self._most: enough} if enough else shares

    def _repeat(self, body: Shares, counts: dict[int, Number]) -> Shares:
        if body is _NONE:
            return body
        stride = self._stride(body)
        steps = _horner_steps(counts)
        highest = steps[0][0] * max(body) if stride else 0
        if stride and highest // stride < _LONGEST_ARRAY and (self._most is None or highest <= self._most):
            return self._repeat_in_arrays(_to_array(body, stride), counts[steps[0][0]], steps, stride)
        total: Shares = {0: counts[steps[0][0]]}
        for count, fewer, chance in steps:
            total = self._times(total, power(body, count - fewer, self._times))
            if chance:
                total[0] = total.get(0, 0) + chance
        return total

    def _repeat_in_arrays(self, body: Any, first: float, steps: list[Any], stride: int) -> Shares:
        """Nothing is allocated from one step to the next, which is most of the time for a few picks."""
        size, now = 1, 0
        cells = np.zeros((2, steps[0][0] * (len(body) - 1) + 1))
        cells[0, 0] = first
        for count, fewer, chance in steps:
            is_near = count - fewer <= _FEW_TIMES
            factor = body if is_near else power(np.asarray(body), count - fewer, self._convolve)
            for _time in range(count - fewer if is_near else 1):
                if size * len(factor) > _ARRAY_PRODUCTS_IN_A_STEP:
                    self._budget.spend(size * len(factor) // _ARRAY_PRODUCTS_IN_A_STEP)
                size, now = _multiply(cells[now], size, factor, cells[1 - now]), 1 - now
            cells[now, 0] += chance
        return _from_array(cells[now, :size], stride)

    def _stride(self, *operands: Shares) -> int:
        """The step between sums, if arrays would hold them well; else 0."""
        if not self._is_plain or type(next(iter(operands[0].values()), 0)) is not float:
            return 0
        stride = gcd(*[gcd(*shares) for shares in operands])
        is_dense = [
            bool(shares) and min(shares) >= 0 and max(shares) <= stride * (200 + 30 * len(shares))
            for shares in operands
        ]
        return stride if all(is_dense) else 0

    def _convolve(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Term by term, since an FFT would drown the rare sums in its rounding."""
        if len(first) * len(second) > _ARRAY_PRODUCTS_IN_A_STEP:
            first, second = np.trim_zeros(first, "b"), np.trim_zeros(second, "b")
            self._budget.spend(len(first) * len(second) // _ARRAY_PRODUCTS_IN_A_STEP)
        return np.correlate(first, second[::-1], "full")

    def _solve(self, group: list[Node], telling: dict[Node, list[Term]]) -> None:
        links = [node for node in group if isinstance(node, Link) and is_loop(node)]
        others = [node for node in group if not is_loop(node)]
        self._known.update({link: {} for link in links})  # from below, so that no impossible sum lingers
        is_settled = False
        while not is_settled:
            self._budget.spend(4 * len(group))
            for node in others:
                self._known[node] = self._evaluate(node, telling)
            is_settled = True
            for link in links:
                before, after = self.value(link), self.value(link.body)
                some = sum(chance for total, chance in after.items() if total)
                after = {total: float(p) for total, p in after.items() if p > some * _FOLLOWED}
                moved = (abs(p - before.get(total, 0)) / p for total, p in after.items() if p > some * _SETTLED)
                is_settled &= max(moved, default=0) < 1e-14
                self._known[link] = after


class KeyDistributions:
    """For any one key of a circuit. It looks only at the nodes above that key's leaves."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._groups = groups_under([root])
        self._has_loops = any(len(group) > 1 for group in self._groups)
        self._places = {node: place for place, group in enumerate(self._groups) for node in group}
        self._above: dict[Hashable, list[tuple[Node, Term | None]]] = defaultdict(list)  # a node, or a leaf's key
        for node in self._places:
            for term in node.terms if isinstance(node, Mix) else [None]:
                children = {term[1], term[2]} if term else set(node.gifts) if type(node) is Walk else {node.body}  # type: ignore[attr-defined]
                for child in children:
                    self._above[(child.key,) if type(child) is Leaf else child].append((node, term))

    def of(self, key: Hashable, budget: Budget) -> Shares:
        """In rising order."""
        telling: dict[Node, dict[int, Term]] = {}
        waiting: list[Hashable] = [(key,)]
        for each in waiting:
            for node, term in self._above.get(each, ()):
                if node not in telling:
                    telling[node] = {}
                    waiting.append(node)
                if term is not None:
                    telling[node][id(term)] = term
        sums = Distributions(lambda leaf: leaf.amounts if leaf.key == key else _NONE, budget)
        groups = [self._groups[place] for place in sorted({self._places[node] for node in telling})]
        sums.work_out(groups, {node: list(terms.values()) for node, terms in telling.items()})
        shares = sums.value(self._root)
        if self._has_loops and any(len(group) > 1 for group in groups):
            least = _SETTLED * sum(chance for total, chance in shares.items() if total)
            shares = {total: chance for total, chance in shares.items() if chance > least}
        if len(shares) == 1:
            return dict.fromkeys(shares, 1)  # rounding must not make it less than certain
        order = sorted(shares)
        return shares.copy() if order == list(shares) else {total: shares[total] for total in order}


def add_up_to(most: int, first: int, second: int) -> int:
    return min(most, first + second)


def _horner_steps(counts: dict[int, Number]) -> list[tuple[int, int, Number]]:
    """For the sum of each count's chance times the body to that power: each count, the next below and its chance."""
    order = [count for count in sorted(counts, reverse=True) if count]
    order.append(0)
    return [(order[at], order[at + 1], counts.get(order[at + 1], 0)) for at in range(len(order) - 1)]


def _multiply(first: Any, size: int, second: Any, product: Any) -> int:
    """Gives the size of the product, without the sums that are too unlikely for a float."""
    length = size + len(second) - 1
    for place in range(length):
        product[place] = 0
    for shift in range(len(second)):
        share = second[shift]
        for place in range(size if share else 0):
            product[shift + place] += share * first[place]
    while length > 1 and not product[length - 1]:
        length -= 1
    return length


def _changed(shares: Shares, change: Callable[[int], int]) -> Shares:
    found: Shares = {}
    for total, share in shares.items():
        after = change(total)
        found[after] = found.get(after, 0) + share
    return found


def _add_to(total: Shares, chance: Number, shares: Shares) -> None:
    for value, share in shares.items():
        total[value] = total.get(value, 0) + chance * share


def _to_array(shares: Shares, stride: int) -> np.ndarray:
    row = [0.0] * (max(shares) // stride + 1)
    for value, share in shares.items():
        row[value // stride] = share
    return np.array(row, float)


def _from_array(row: np.ndarray, stride: int) -> Shares:
    shares: Shares = {}
    for place in range(len(row)):
        if row[place]:
            shares[place * stride] = float(row[place])
    return shares
