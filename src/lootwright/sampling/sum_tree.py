# cython: always_allow_keywords=False
"""A tree of partial sums, eight to a node: for weights that change between draws."""

from array import array

from lootwright.portable import Word
from lootwright.sampling.sampler import Sampler

_ONE_ZERO = array("d", [0.0])


class SumTree(Sampler):
    """Building costs O(n), a draw O(log n), and a new weight O(log n).

    A node is always added up afresh from its children. So sums never drift, and draws depend only on the
    present weights, not on the changes that led to them.

    >>> tree = SumTree([1e16, 1])
    >>> tree[0] = 0
    >>> tree.total, tree.draw()
    (1.0, 1)
    """

    def draw(self) -> int:
        """One index."""
        return self._draw()  # Python calls a method faster if it is not inherited

    def _tree(self, weights: list[float]) -> Sampler:
        return SumTree(weights, self.stream)

    def _build(self) -> int:
        # Level 0 holds the parents of the weights, and the last level holds the root.
        self._measure()
        counts = [(self._size >> 3) + 1]
        while counts[len(counts) - 1] > 1:
            counts.append((counts[len(counts) - 1] + 7) >> 3)
        self._levels = len(counts)
        self._starts: array[int] = array("q", [0]) * self._levels
        end = 0
        for level in range(self._levels):
            self._starts[level] = end
            end += (counts[level] + 7) >> 3 << 3
        self._nodes: array[float] = _ONE_ZERO * end
        for level in range(self._levels):
            count = counts[level]
            for index in range(count):
                self._total = self._add_up(level, index)
        return 0

    def _set(self, index: int, weight: float) -> int:
        self._weights[index] = weight
        for level in range(self._levels):
            index >>= 3
            self._total = self._add_up(level, index)
        if not 1e-200 < self._total < 1e200 and (self._total != 0 or self._scale < 1):
            self._build()
        return 0

    def _child(self, level: int, index: int) -> float:
        if level == 0:
            return self._weights[index] * self._scale
        return self._nodes[self._starts[level - 1] + index]

    def _add_up(self, level: int, index: int) -> float:
        first = index << 3
        total = (
            (self._child(level, first) + self._child(level, first + 1))
            + (self._child(level, first + 2) + self._child(level, first + 3))
        ) + (
            (self._child(level, first + 4) + self._child(level, first + 5))
            + (self._child(level, first + 6) + self._child(level, first + 7))
        )
        self._nodes[self._starts[level] + index] = total
        return total

    def _locate(self, bits: Word) -> int:
        target = (bits >> 11) * 1.1102230246251565e-16 * self._total
        index = 0
        for level in range(self._levels - 1, -1, -1):
            first = index = index << 3
            running = passed = 0.0
            for child in range(7):
                running += self._child(level, first + child)
                beyond = running <= target
                index += beyond
                passed = running if beyond else passed
            while self._child(level, index) == 0:  # rounding can carry the target past the last weight
                index -= 1
                passed = 0.0
            target -= passed
        return index
