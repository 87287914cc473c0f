"""The search for a kind of segment for each cell, such that exits meet and all is joined.

Each cell keeps the kinds that may still go there, as 16 bits, and a choice narrows its neighbours' in turn.
A map falls apart exactly when its walls close a ring, so the search joins the corners that each new wall
runs between, and refuses a wall whose corners are joined already. With all 15 kinds it never backs up.
"""

from array import array

from lootwright.sampling.stream import Stream

FOUND, IMPOSSIBLE, GAVE_UP = range(3)

_HAVING = array("i", [sum(1 << kind for kind in range(16) if kind >> way & 1) for way in range(4)])
_DEAD_ENDS = 1 << 1 | 1 << 2 | 1 << 4 | 1 << 8
_PATIENCE = 200  # failures, with no progress, before the latest choices are thrown away


class _Stack:
    """Of small numbers. A list would take ten times the memory."""

    def __init__(self) -> None:
        self._array = array("i", [0] * 64)
        self._items = self._array
        self.length = 0

    def push(self, first: int, second: int) -> None:
        if self.length == len(self._items):
            self._array = self._array * 2
            self._items = self._array
        self._items[self.length] = first
        self._items[self.length + 1] = second
        self.length += 2

    def pop(self) -> int:
        self.length -= 1
        return self._items[self.length]


class Fitter:
    """By kind: `weights` while `scarce` segments of it are left, `later_weights` after, and the `stock` in all."""

    def __init__(
        self,
        width: int,
        height: int,
        weights: list[float],
        later_weights: list[float],
        scarce: list[int],
        stock: list[int],
    ) -> None:
        self._width = width
        self._height = height
        self._weights = array("d", [*weights, *later_weights])
        self._scarce = array("i", scarce)
        self._stock = array("i", stock)
        self._used = array("i", [0] * 16)
        self._options = array("i", [0xFFFF]) * (width * height)
        self._corners = array("i", [-1]) * ((width + 1) * (height + 1))  # a leader holds minus its group's size
        self._having = _HAVING
        self._undo = _Stack()  # pairs of a cell, or a corner's complement, and what it held
        self._changed: list[int] = []
        self._spent = 0  # kinds whose stock has just run out
        # A joined map has at most two dead ends, and one more for each exit that a segment has beyond two.
        self._most_ends = 2 + sum(stock[kind] * max(0, int.bit_count(kind) - 2) for kind in range(16))
        self.steps = 0

    def kinds(self) -> list[int]:
        return [_lowest(options) for options in self._options]

    def fence(self) -> bool:
        """Rule out exits that would leave the map, and kinds that there are none of."""
        present = sum([1 << kind for kind in range(16) if self._stock[kind]])
        for cell in range(self._width * self._height):
            allowed = present
            for way in range(4):
                if self._beside(cell, way) < 0:
                    allowed &= ~self._having[way]
            if not self._narrow(cell, allowed):
                return False
        return self._settle()

    def search(self, order: list[int], stream: Stream, most_steps: int) -> int:
        """Decide the cells in this order. It is IMPOSSIBLE only if every way has been tried."""
        choices = _Stack()  # each is a place in the order, a length of the undo list, a cell and a kind
        place = farthest = failures = 0
        retreat = 1
        blamed = -1  # a cell where nothing fitted goes first, so that backing up stops at the true cause
        while self.steps < most_steps:
            while place < len(order):
                cell = order[place]
                if not _is_decided(self._options[cell]):
                    break
                place += 1
            if place == len(order):
                return FOUND
            if place > farthest:
                farthest, failures, retreat = place, 0, 1
            if blamed >= 0 and _is_decided(self._options[blamed]):
                blamed = -1
            cell = order[place] if blamed < 0 else blamed
            kind = self._pick(cell, stream)
            choices.push(place, self._undo.length)
            choices.push(cell, kind)
            if self._narrow(cell, 1 << kind) and self._settle():
                continue
            blamed = cell
            while True:
                failures += 1
                if not choices.length:
                    return IMPOSSIBLE
                kind, cell = choices.pop(), choices.pop()
                self._go_back(choices.pop())
                place = choices.pop()
                if self._narrow(cell, ~(1 << kind)) and self._settle():
                    break
            if failures > _PATIENCE and choices.length:
                kept = max(0, choices.length - 4 * retreat)
                choices.length = kept + 2
                self._go_back(choices.pop())
                place = choices.pop()
                retreat = 2 * retreat if kept else 1
                failures, blamed = 0, -1
        return GAVE_UP

    def _pick(self, cell: int, stream: Stream) -> int:
        options = self._options[cell]
        total = 0.0
        for kind in range(16):
            total += self._weight(kind) if options >> kind & 1 else 0
        point = stream.random() * total
        for kind in range(16):
            point -= self._weight(kind) if options >> kind & 1 else 0
            if point < 0:
                return kind
        return _lowest(options)

    def _weight(self, kind: int) -> float:
        return self._weights[kind if self._used[kind] < self._scarce[kind] else kind + 16]

    def _beside(self, cell: int, way: int) -> int:
        x, y = cell % self._width, cell // self._width
        x += (way == 1) - (way == 3)
        y += (way == 2) - (way == 0)
        return y * self._width + x if 0 <= x < self._width and 0 <= y < self._height else -1

    def _narrow(self, cell: int, allowed: int) -> bool:
        """False if that leaves no kind, uses stock that is not there, or cuts the map in two."""
        self.steps += 1
        before = self._options[cell]
        after = before & allowed
        if after == before or not after:
            return after != 0
        self._undo.push(cell, before)
        self._options[cell] = after
        self._changed.append(cell)
        if _is_decided(after):
            kind = _lowest(after)
            self._used[kind] += 1
            if self._used[kind] > self._stock[kind]:
                return False
            if self._used[kind] == self._stock[kind]:
                self._spent |= after
            if after & _DEAD_ENDS:
                ends = self._used[1] + self._used[2] + self._used[4] + self._used[8]
                if ends > self._most_ends:
                    return False
                if ends == self._most_ends:
                    self._spent |= _DEAD_ENDS
        for way in range(4):
            if before & self._having[way] and not after & self._having[way]:
                other = self._beside(cell, way)
                if other >= 0 and self._options[other] & self._having[way ^ 2] and not self._wall(cell, way):
                    return False
        return True

    def _settle(self) -> bool:
        """Pass each change on, until there is no more."""
        while self._changed or self._spent:
            if not self._changed:
                spent, self._spent = self._spent, 0
                for cell in range(self._width * self._height):
                    if not _is_decided(self._options[cell]) and not self._narrow(cell, ~spent):
                        return False
                continue
            cell = self._changed.pop()
            for way in range(4):
                other, facing = self._beside(cell, way), self._having[way ^ 2]
                allowed = facing if self._options[cell] & self._having[way] else 0
                allowed |= ~facing if self._options[cell] & ~self._having[way] else 0
                if other >= 0 and not self._narrow(other, allowed):
                    return False
        return True

    def _wall(self, cell: int, way: int) -> bool:
        x, y = cell % self._width + (way == 1), cell // self._width + (way == 2)
        first, second = self._leader(x, y), self._leader(x + 1 - way % 2, y + way % 2)
        if first == second:
            return False
        if self._corners[first] > self._corners[second]:
            first, second = second, first
        self._undo.push(~first, self._corners[first])
        self._undo.push(~second, self._corners[second])
        self._corners[first] += self._corners[second]
        self._corners[second] = first
        return True

    def _leader(self, x: int, y: int) -> int:
        """The rim is one wall, so corner 0 stands for all of its corners."""
        corner = y * (self._width + 1) + x if 0 < x < self._width and 0 < y < self._height else 0
        while self._corners[corner] >= 0:
            corner = self._corners[corner]
        return corner

    def _go_back(self, length: int) -> None:
        self._changed.clear()
        self._spent = 0
        while self._undo.length > length:
            before, cell = self._undo.pop(), self._undo.pop()
            if cell < 0:
                self._corners[~cell] = before
                continue
            if _is_decided(self._options[cell]):
                self._used[_lowest(self._options[cell])] -= 1
            self._options[cell] = before


def _is_decided(options: int) -> bool:
    return options & (options - 1) == 0


def _lowest(options: int) -> int:
    kind = 0
    while not options >> kind & 1:
        kind += 1
    return kind
