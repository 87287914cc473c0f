"""Walks over the grid: to the four neighbours, and along stairs both ways."""

from array import array

from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout, Place
from lootwright.dungeon.grid.model import Cell

_ROCK = model.ROCK
_UNSET = array("i", [-1])


class Walker:
    """Floods outward, and never enters a cell twice. `came_from` is -1 where it has not been."""

    def __init__(self, layout: Layout, stairs: bool = True) -> None:
        self.layout = layout
        self.came_from: array[int] = _UNSET * len(layout._bytes)
        self._stairs: dict[int, list[int]] = {}
        for each in layout.stairs if stairs else []:
            top, bottom = layout.index(each.top), layout.index(each.bottom)
            self._stairs.setdefault(top, []).append(bottom)
            self._stairs.setdefault(bottom, []).append(top)

    def bar(self, index: int) -> None:
        self.came_from[index] = index

    def neighbours(self, index: int) -> list[int]:
        """The open cells one move away."""
        width, height = self.layout.width, self.layout.height
        x, y = index % width, index // width % height
        found: list[int] = []
        if x + 1 < width and self.layout._grid[index + 1] != _ROCK:
            found.append(index + 1)
        if x > 0 and self.layout._grid[index - 1] != _ROCK:
            found.append(index - 1)
        if y + 1 < height and self.layout._grid[index + width] != _ROCK:
            found.append(index + width)
        if y > 0 and self.layout._grid[index - width] != _ROCK:
            found.append(index - width)
        if self._stairs and index in self._stairs:
            found += self._stairs[index]
        return found

    def flood(self, origin: int, until: int = -1) -> list[int]:
        """The cells newly reached, nearest first."""
        if self.came_from[origin] >= 0 or self.layout._grid[origin] == _ROCK:
            return []
        self.bar(origin)
        reached = [origin]
        for index in reached:
            if index == until:
                break
            for other in self.neighbours(index):
                if self.came_from[other] < 0:
                    self.came_from[other] = index
                    reached.append(other)
        return reached


def cells_with(layout: Layout, glyph: int) -> list[int]:
    found: list[int] = []
    for index in range(len(layout._grid)):
        if layout._grid[index] == glyph:
            found.append(index)
    return found


def find_path(layout: Layout, origin: Place, target: Place, keys: set[str] | None) -> list[Cell] | None:
    walker = Walker(layout)
    first, index = layout.index(origin), layout.index(target)
    for lock in layout.locks:
        if keys is not None and lock.key not in keys:
            walker.bar(layout.index(lock.cell))
    for door in [] if keys is None else layout.secrets + layout.barred:
        walker.bar(layout.index(door))
    if index not in walker.flood(first, index):
        return None
    path = [layout.cell(index)]
    while index != first:
        index = walker.came_from[index]
        path.append(layout.cell(index))
    return path[::-1]
