# cython: always_allow_keywords=False
"""Walker's alias method: the fastest draws, for weights that stay as they are."""

from array import array
from collections.abc import MutableSequence

from lootwright.portable import Word
from lootwright.sampling.sampler import Sampler
from lootwright.sampling.sum_tree import SumTree

_MASK_32 = 0xFFFFFFFF
_MASK_64 = 0xFFFFFFFFFFFFFFFF
_ONE_CELL = array("Q", [0])
_ONE_INDEX = array("I", [0])


class AliasTable(Sampler):
    """Building costs O(n), a draw O(1), and the first draw after any new weights O(n).

    >>> AliasTable([0, 5, 0]).draw()
    1
    """

    def draw(self) -> int:
        """One index."""
        return self._draw()  # Python calls a method faster if it is not inherited

    def cells(self) -> list[tuple[float, int]]:
        """For each of the n equally likely columns: its chance of keeping a draw, and who gets the rest."""
        self._ready()
        cells = [self._cells[index] for index in range(self._size)]
        return [((cell & ~self._alias_bits) / 2**64, cell & self._alias_bits) for cell in cells]

    def _tree(self, weights: list[float]) -> Sampler:
        return SumTree(weights, self.stream)

    def _build(self) -> int:
        # A cell is one word: a threshold, with the alias in the low bits, which no draw can resolve anyway.
        self._measure()
        if self._total == 0:
            return 0
        size = self._size
        self._alias_bits: int = (1 << size.bit_length()) - 1
        high_bits = _MASK_64 ^ self._alias_bits
        weights = self._weights
        scale = self._scale
        factor = size / self._total
        cells = _ONE_CELL * size
        order = _ONE_INDEX * size

        # Light columns go to the front and heavy ones to the back, with no branch to mispredict.
        lights = 0
        heavy = size - 1
        for index in range(size):
            is_light = weights[index] * scale * factor < 1
            order[lights] = index
            order[heavy] = index
            lights += is_light
            heavy -= not is_light
        if lights == size:  # equal weights, rounded down
            lights -= 1

        heavy = size - 1
        giver = order[heavy]
        rest = weights[giver] * scale * factor
        for light in range(lights):
            taker = order[light]
            share = weights[taker] * scale * factor
            threshold = int(share * 18446744073709551616.0)
            cells[taker] = threshold & high_bits | giver
            rest -= 1 - share
            while rest < 1 and heavy > lights:  # the giver is light now, and takes from the next one
                heavy -= 1
                taker = giver
                giver = order[heavy]
                threshold = int(max(rest, 0.0) * 18446744073709551616.0)
                cells[taker] = threshold & high_bits | giver
                rest = weights[giver] * scale * factor - (1 - rest)
        for index in range(lights, heavy + 1):
            cells[order[index]] = order[index]
        self._cells: array[Word] = cells
        return 0

    def _locate(self, bits: Word) -> int:
        # bits * size has 96 bits: the high ones choose the column, and the low 64 toss its coin.
        size = self._size
        column = ((bits >> 32) * size + ((bits & _MASK_32) * size >> 32)) >> 32
        cell = self._cells[column]
        alias = cell & self._alias_bits
        stays = (bits * size & _MASK_64 | self._alias_bits) < cell
        return alias ^ (alias ^ column) * stays

    def _locate_all(self, out: MutableSequence[int], start: int, stop: int) -> None:
        # As in Sampler, but here the compiler can inline the look-up.
        for index in range(start, stop):
            out[index] = AliasTable._locate(self, out[index])
