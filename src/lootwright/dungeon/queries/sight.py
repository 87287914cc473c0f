"""Sight by symmetric shadowcasting: one open cell sees another exactly when that one sees it back.

Each quarter of the view is swept row by row, outward. Slopes are fractions of whole numbers, so no
rounding can differ between two directions, or two machines.
"""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout, Place
from lootwright.dungeon.grid.model import DungeonError
from lootwright.errors import as_whole

if TYPE_CHECKING:
    from numpy import bool_, ndarray
    from numpy.typing import NDArray

_ROCK, _DOOR = model.ROCK, model.DOOR
_FARTHEST = 10_000  # past any map's corner

Closed = bool | Iterable[Place]


def read_closed(layout: Layout, closed: Any) -> bool | set[int]:
    """All doors, none, or the indexes of some. A secret door is always among them."""
    if isinstance(closed, Iterable):
        return {layout.index(door) for door in (*closed, *layout.secrets)}
    if closed is not None and closed not in (False, True):
        raise DungeonError(f"closed is True, False or a list of cells, not {closed!r}")
    return read_closed(layout, ()) if layout.secrets and not closed else bool(closed)


class _Sweep:
    origin: int
    radius: int
    closed: set[int] | None
    ahead: int
    side: int
    last_row: int
    first_column: int
    last_column: int

    def aim(self, layout: Layout, origin: Place, radius: int | None, closed: Closed) -> None:
        if radius is not None and not ((type(radius) is int or as_whole(radius)) and radius > 0):
            raise DungeonError(f"a radius is a whole number from 1 up, or None for no limit, not {radius!r}")
        self.layout = layout
        self.origin = layout.index(origin)
        self.radius = _FARTHEST if radius is None or radius > _FARTHEST else radius
        doors = closed if isinstance(closed, bool) and not layout.secrets else read_closed(layout, closed)
        self.all_closed = doors is True
        self.closed = None if isinstance(doors, bool) else doors
        self.has_terrain = len(layout._terrain) > 0

    def face(self, quarter: int) -> None:
        """East, west, south or north."""
        width, height = self.layout.width, self.layout.height
        x, y = self.origin % width, self.origin // width % height
        if quarter < 2:
            self.ahead = 1 if quarter == 0 else -1
            self.last_row = width - 1 - x if quarter == 0 else x
            self.side, self.first_column, self.last_column = width, -y, height - 1 - y
        else:
            self.ahead = width if quarter == 2 else -width
            self.last_row = height - 1 - y if quarter == 2 else y
            self.side, self.first_column, self.last_column = 1, -x, width - 1 - x
        self.last_row = min(self.last_row, self.radius - 1)

    def look_around(self) -> None:
        self.see(self.origin)
        for quarter in range(4):
            self.face(quarter)
            self.sweep(1, -1, 1, 1, 1)

    def sweep(self, row: int, low: int, low_run: int, high: int, high_run: int) -> None:
        """All that shows from this row on, between the slopes low/low_run and high/high_run."""
        while row <= self.last_row:
            # The slopes are at least -1, so adding `row` keeps these divisions off negative numbers.
            first = (2 * row * (low + low_run) + low_run) // (2 * low_run) - row
            last = (2 * row * (high + high_run) + high_run - 1) // (2 * high_run) - row
            first, last = max(first, self.first_column), min(last, self.last_column)
            reach = self.radius * self.radius - row * row
            index = self.origin + row * self.ahead + first * self.side
            is_open = any_open = False
            end, end_run = high, high_run
            start, start_run = low, low_run
            for column in range(first, last + 1):
                if _blocks(self, index):
                    shows = True
                    if is_open:
                        end, end_run = 2 * column - 1, 2 * row
                    is_open = False
                else:
                    shows = column * low_run >= row * low and column * high_run <= row * high
                    if not is_open and column != first:
                        if any_open:  # the view splits here: finish the part before the wall
                            self.sweep(row + 1, start, start_run, end, end_run)
                        start, start_run, end, end_run = 2 * column - 1, 2 * row, high, high_run
                    is_open = any_open = True
                if shows and column * column < reach:
                    self.see(index)
                index += self.side
            if not any_open:
                return
            row, low, low_run, high, high_run = row + 1, start, start_run, end, end_run

    def see(self, index: int) -> None:
        raise NotImplementedError


class _Cells(_Sweep):
    seen: bytearray
    floor_start: int

    def see(self, index: int) -> None:
        self.seen[index - self.floor_start] = 1


class _Rooms(_Sweep):
    seen: set[int]
    latest: int

    def see(self, index: int) -> None:
        owner = self.layout._owners[index]
        if owner >= 0 and owner != self.latest:
            self.latest = owner
            self.seen.add(owner)


class _Target(_Sweep):
    target: int
    seen: bool

    def see(self, index: int) -> None:
        self.seen = self.seen or index == self.target


def field_of_view(layout: Layout, origin: Place, radius: int | None, closed: Closed) -> "NDArray[bool_]":
    return _as_array()((layout.height, layout.width), bool, cells_in_view(layout, origin, radius, closed))


def cells_in_view(layout: Layout, origin: Place, radius: int | None, closed: Closed) -> bytearray:
    """A byte for each cell of the floor, row by row."""
    sweep = _Cells.__new__(_Cells)
    sweep.aim(layout, origin, radius, closed)
    area = layout.width * layout.height
    sweep.floor_start = sweep.origin - sweep.origin % area
    sweep.seen = bytearray(area)
    sweep.look_around()
    return sweep.seen


def visible_rooms(layout: Layout, origin: Place, radius: int | None, closed: Closed) -> set[int]:
    sweep = _Rooms.__new__(_Rooms)
    sweep.aim(layout, origin, radius, closed)
    sweep.seen, sweep.latest = set(), -1
    sweep.look_around()
    return sweep.seen


def line_of_sight(layout: Layout, origin: Place, target: Place, radius: int | None, closed: Closed) -> bool:
    """The same sweep, narrowed to the slopes that pass near the target."""
    sweep = _Target.__new__(_Target)
    sweep.aim(layout, origin, radius, closed)
    sweep.target = layout.index(target)
    sweep.seen = sweep.target == sweep.origin
    here, there = layout.cell(sweep.origin), layout.cell(sweep.target)
    across, down = there.x - here.x, there.y - here.y
    for quarter in range(4):
        row = (across if quarter < 2 else down) * (-1 if quarter % 2 else 1)
        column = down if quarter < 2 else across
        if here.floor == there.floor and row > 0 and abs(column) <= row:
            sweep.face(quarter)
            sweep.last_row = min(sweep.last_row, row)
            sweep.sweep(1, max(column - 1, -row), row, min(column + 1, row), row)
    return sweep.seen


def _blocks(sweep: _Sweep, index: int) -> bool:
    cell = sweep.layout._grid[index]
    if cell == _DOOR:
        return sweep.all_closed or (sweep.closed is not None and index in sweep.closed)
    return cell == _ROCK and not (sweep.has_terrain and index in sweep.layout._terrain)


@cache
def _as_array() -> "type[ndarray]":
    """NumPy loads on first use, and an import statement costs too much to run on every call."""
    from numpy import ndarray

    return ndarray
