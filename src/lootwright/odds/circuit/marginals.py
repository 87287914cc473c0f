"""Marginals: the chance and the mean quantity of every key in a circuit, all at once.

Chances are kept as those of at least one, never as 1 minus the chance of none, so the rarest keep all their digits.
"""

from collections import ChainMap, Counter
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from lootwright.odds.budget import Budget, NotRational
from lootwright.odds.circuit import fixed_point
from lootwright.odds.circuit.certainty import NEARLY_CERTAIN, certain_keys
from lootwright.odds.circuit.fixed_point import Array
from lootwright.odds.circuit.nodes import BLANK, Leaf, Link, Mix, Node, Number, Repeat, groups_under, is_loop, power
from lootwright.odds.circuit.walk import Walk

# Keys are numbered as they are met, so those under one node lie close together.
Span = tuple[int, Array]  # the first key's number; and from it on, a row of chances and a row of means

_STEPS_IN_A_NODE, _CELLS_IN_A_STEP = 3, 400
_CELLS_KEPT = 8_000_000
_WIDE = 1_000  # cells
_MOST_REPEATS_IN_FRACTIONS = 20_000


class _Spans(dict[Node, Span]):
    """Where tables share the tables below them, a span is mostly gaps. It is `packed` without them until needed."""

    def __init__(self, spans: Iterable[tuple[Node, Span]] = ()) -> None:
        super().__init__(spans)
        self.packed: dict[Node, tuple[int, int, Array, Array]] = {}  # its start and width, and the filled columns
        self.wide: list[Node] = []  # those that are yet to be put away

    def __missing__(self, node: Node) -> Span:
        start, width, places, columns = self.packed[node]
        rows = np.zeros((2, width))
        rows[0][places], rows[1][places] = columns
        self[node] = start, rows
        self.wide.append(node)
        return start, rows

    def put_away(self) -> int:
        """Gives the cells that this frees."""
        freed = 0
        picks = {node.body for node in self.wide if type(node) is Repeat and type(node.body) is Mix}
        for node in self.wide:
            start, rows = self.pop(node)
            if node not in self.packed:
                freed += rows.size
                if node not in picks:  # later tables ask for the repeat, not for its body
                    places = np.flatnonzero(rows[0] != 0)
                    self.packed[node] = start, rows.shape[1], places, rows.take(places, axis=1)
                    freed -= 3 * len(places)
        self.wide.clear()
        return freed


class Marginals:
    """What it has worked out serves later calls, as far as memory allows."""

    def __init__(self, fractions: bool) -> None:
        self._fractions = fractions
        self._zero: Number = Fraction(0) if fractions else 0.0
        self._numbers: dict[Hashable, int] = {}
        self._keys: list[Hashable] = []
        self._spans = _Spans()
        self._cells = 0

    def of(self, root: Node, budget: Budget) -> dict[Hashable, tuple[Number, Number]]:
        """Each key that can drop, with its chance and mean."""
        start, (chances, means) = self.span(root, budget)
        found = np.flatnonzero(chances != 0)
        keys = list(map(self._keys.__getitem__, (found + start).tolist()))
        chances = np.minimum(chances[found], self._zero + 1)
        figures = dict(zip(keys, zip(chances.tolist(), means[found].tolist())))  # noqa: B905
        if nearly := [keys[place] for place in np.flatnonzero((chances > NEARLY_CERTAIN) & (chances < 1))]:
            figures |= {key: (1.0, figures[key][1]) for key in certain_keys(root, nearly)}
        return figures

    def pack(self) -> None:
        """Make room for later calls. Only for floats."""
        self._cells -= self._spans.put_away()

    def span(self, root: Node, budget: Budget) -> Span:
        if type(root) is Leaf:
            return self._mix(Mix([(1, root, BLANK)]))
        known = ChainMap[Node, Any](self._spans, self._spans.packed)
        groups = groups_under([root], known if known else ())
        uses: Counter[Node] | None = None
        for index, group in enumerate(groups):
            if len(group) > 1:
                self._solve(group, budget)
            else:
                self._spans[group[0]] = self._evaluate(group[0], budget)
            cells = self._spans[group[0]][1].size * len(group)
            self._cells += cells + 30
            if cells > _WIDE * len(group):
                self._spans.wide += group
            budget.spend(_STEPS_IN_A_NODE + cells // _CELLS_IN_A_STEP)
            if uses is not None:
                self._release(group, uses)
            elif self._cells > _CELLS_KEPT:
                uses = Counter(child for later in groups[index + 1 :] for node in later for child in node.children())
                uses[root] += 1
                self._spans = _Spans((node, self._spans[node]) for node in uses if node in known)
        span = self._spans[root]
        if uses is not None:
            self._spans, self._cells = _Spans(), 0
        return span

    def _release(self, group: list[Node], uses: Counter[Node]) -> None:
        for node in group:
            for child in node.children():
                uses[child] -= 1
                if not uses[child]:
                    del self._spans[child]

    def _evaluate(self, node: Node, budget: Budget) -> Span:
        if isinstance(node, Mix):
            return self._mix(node)
        if isinstance(node, Walk):
            return self._walk(node, budget)
        assert isinstance(node, Repeat | Link)
        body = self._known(node.body)
        return self._repeat(body, node.counts, budget) if isinstance(node, Repeat) else body

    def _known(self, node: Node) -> Span:
        return self._mix(Mix([(1, node, BLANK)])) if type(node) is Leaf or node is BLANK else self._spans[node]

    def _walk(self, walk: Walk, budget: Budget) -> Span:
        spans = [self._known(gift) for gift in walk.gifts]
        start = min([low for low, rows in spans if rows.size], default=0)
        end = max([low + rows.shape[1] for low, rows in spans if rows.size], default=0)
        budget.spend(len(spans) * (end - start) // 16)
        gifts = np.full((2, len(spans), end - start), self._zero)
        for place, (low, rows) in enumerate(spans):
            if rows.size:
                gifts[:, place, low - start : low - start + rows.shape[1]] = rows
        return start, np.stack([walk.chances(gifts[0], budget), np.array(walk.visits, gifts.dtype) @ gifts[1]])

    def _mix(self, node: Mix) -> Span:
        spans, numbers = self._spans, self._numbers
        chances: dict[int, Number] = {}  # of the leaves, which are too many to add to an array one by one
        means: dict[int, Number] = {}
        shares: dict[Node, Number] = {}
        pairs = []
        for term in node.terms:
            chance, first, second = term
            for child in (first,) if second is BLANK else (first, second):
                if type(child) is not Leaf:
                    shares[child] = shares.get(child, 0) + chance
                    continue
                number = numbers.get(child.key)
                if number is None:
                    number = numbers[child.key] = len(numbers)
                    self._keys.append(child.key)
                chances[number] = chances.get(number, 0) + chance
                means[number] = means.get(number, 0) + chance * child.mean
            if second is not BLANK:
                pairs.append(term)

        for chance, first, second in pairs:  # a key that both give was counted twice
            if type(second) is not Leaf:
                first, second = second, first
            if type(second) is Leaf:
                chances[numbers[second.key]] -= chance * self._chance_at(first, numbers[second.key])
        filled = [(spans[child], share) for child, share in shares.items() if spans[child][1].size]
        start = min([*chances, *[span[0] for span, _ in filled]], default=0)
        end = max([max(chances, default=-1) + 1, *[span[0] + span[1].shape[1] for span, _ in filled]])
        rows = np.full((2, end - start), self._zero)
        if chances:
            rows[:, [number - start for number in chances]] = list(chances.values()), list(means.values())
        for (low, child_rows), share in filled:
            rows[:, low - start : low - start + child_rows.shape[1]] += share * child_rows
        for chance, first, second in pairs:
            if type(first) is not Leaf and type(second) is not Leaf:
                (a, rows_a), (b, rows_b) = spans[first], spans[second]
                low, high = max(a, b), min(a + rows_a.shape[1], b + rows_b.shape[1])
                if low < high:
                    both = rows_a[0, low - a : high - a] * rows_b[0, low - b : high - b]
                    rows[0, low - start : high - start] -= chance * both
        return start, rows

    def _chance_at(self, node: Node, number: int) -> Number:
        if type(node) is Leaf:
            return int(self._numbers[node.key] == number)
        start, rows = self._spans[node]
        return rows.item(0, number - start) if 0 <= number - start < rows.shape[1] else 0

    def _repeat(self, body: Span, counts: dict[int, Number], budget: Budget) -> Span:
        start, (chances, means) = body
        budget.spend(len(counts) * (1 + chances.size // _CELLS_IN_A_STEP))
        if self._fractions and max(counts) > _MOST_REPEATS_IN_FRACTIONS:
            raise NotRational
        rows = np.full((2, chances.size), self._zero)
        so_far, done = rows[0].copy(), 0
        for count in sorted(counts):
            so_far = _either(so_far, power(chances, count - done, _either)) if count > done else so_far
            rows[0] += counts[count] * so_far
            done = count
        rows[1] = means * sum([count * share for count, share in counts.items()])
        return start, rows

    def _solve(self, group: list[Node], budget: Budget) -> None:
        """Nodes that reach each other. They all hold the same keys."""
        links = [node for node in group if isinstance(node, Link) and is_loop(node)]
        others = [node for node in group if not is_loop(node)]
        self._spans.update(dict.fromkeys(links, (0, np.full((2, 0), self._zero))))
        self._spans.update((node, self._evaluate(node, budget)) for node in others)
        start, whole = self._mix(Mix([(1, node, BLANK) for node in others]))

        def sweep(guesses: Array) -> Array:
            self._spans.update((link, (start, rows)) for link, rows in zip(links, guesses, strict=True))
            self._spans.update((node, self._evaluate(node, budget)) for node in others)
            bodies = np.full(guesses.shape, self._zero)
            for rows, link in zip(bodies, links, strict=True):
                low, body = self._spans[link.body]
                rows[:, low - start : low - start + body.shape[1]] = body
            return bodies

        def row_sweep(row: int) -> fixed_point.Sweep:
            return lambda guesses: sweep(np.stack([guesses * (row == 0), guesses * (row == 1)], axis=1))[:, row]

        shape = len(links), whole.shape[1]
        means = fixed_point.solve_linear(row_sweep(1), shape, group, self._fractions, budget)  # means always add
        chances = fixed_point.least_solution(row_sweep(0), shape, group, self._fractions, budget)
        sweep(np.stack([chances, means], axis=1))


def _either(first: Array, second: Array) -> Array:
    return first + (1 - first) * second
