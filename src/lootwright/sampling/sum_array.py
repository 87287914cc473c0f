"""Running totals and a binary search: the cheapest to build, for a few draws."""

from array import array

from lootwright.portable import Word
from lootwright.sampling.sampler import Sampler
from lootwright.sampling.sum_tree import SumTree

_ONE_ZERO = array("d", [0.0])


class SumArray(Sampler):
    """Building costs O(n), a draw O(log n), and the first draw after any new weights O(n).

    >>> SumArray([0, 5, 0]).draw()
    1
    """

    def _tree(self, weights: list[float]) -> Sampler:
        return SumTree(weights, self.stream)

    def _build(self) -> int:
        self._measure()
        self._sums = _ONE_ZERO * (self._size + 1)
        running = 0.0
        for index in range(self._size):
            running += self._weights[index] * self._scale
            self._sums[index + 1] = running
        return 0

    def _locate(self, bits: Word) -> int:
        # The last index whose running total is not past the target, which is always below the total.
        target = (bits >> 11) * 1.1102230246251565e-16 * self._total
        low = 0
        span = self._size
        while span > 1:
            half = span >> 1
            low += half * (self._sums[low + half] <= target)
            span -= half
        return low
