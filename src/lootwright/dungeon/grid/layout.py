"""The grid and the graph of rooms, and the ways to change them that keep the two in step."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import index as as_integer
from typing import Any

from lootwright import limits
from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.model import Cell, DungeonError, Hallway, Key, Lock, Plan, Room, Stairs, cell_of
from lootwright.dungeon.grid.shapes import Footprint, template
from lootwright.errors import as_whole, did_you_mean
from lootwright.portable import IN_PYTHON, Unchecked, Whole
from lootwright.sampling.stream import Seed

_ROCK, _FLOOR, _HALLWAY, _DOOR = model.ROCK, model.FLOOR, model.HALLWAY, model.DOOR
_NO_ROOM = array("i", [-1])
_CORNER = Cell(0, 0, 0)
_STATE = "rooms", "hallways", "stairs", "locks", "keys", "start", "goal", "main_path", "secrets", "barred"
_STATE_OF_STYLES = "style", "name", "rough", "entrance", "_terrain"

Place = Unchecked[Sequence[int]]


def check_size(width: Whole, height: Whole, floors: Whole) -> None:
    side, most_floors, cells = limits.DUNGEON_SIDE, limits.DUNGEON_FLOORS, limits.DUNGEON_CELLS
    if not (0 < width <= side and 0 < height <= side):
        raise DungeonError(f"a map of {width}x{height} is past the limit", f"Each side is at most {side:,} cells.")
    fit = min(most_floors, cells // (width * height))
    if not 0 < floors <= fit:
        raise DungeonError(
            f"{floors:,} floors of {width}x{height} are past the limit of {most_floors} floors and {cells:,} cells",
            f"Ask for 1 to {fit} floors.",
        )


class Layout:
    """The data of a Dungeon. Methods with an underscore take trusted values."""

    def __init__(self, seed: Seed, width: int, height: int, floors: int = 1) -> None:
        check_size(width, height, floors)
        self.seed = seed
        self.width = width
        self.height = height
        self.floors = floors
        self.rooms: list[Room] = []
        self.hallways: list[Hallway] = []
        self.stairs: list[Stairs] = []
        self.locks: list[Lock] = []
        self.keys: list[Key] = []
        self._start: Cell = _CORNER  # rock, until a step has chosen it
        self._goal: Cell = _CORNER
        self.main_path: list[int] = []
        self.secrets: list[Cell] = []
        self.barred: list[Cell] = []  # doors that open only from their hallway
        # On the rim, and rock in the grid. Without one, stairs lead down to the start.
        self.entrance: Cell | None = None
        self.style, self.name = "rooms", ""
        self.rough = False  # whether the hallways are natural passages
        self.plan = Plan()
        self._terrain: dict[int, str] = {}
        self._bytes: bytearray = bytearray(b" ") * (width * height * floors)
        self._ids: array[int] = _NO_ROOM * (width * height * floors)
        self._grid: bytearray = self._bytes  # compiled, these two are C views of the two above
        self._owners: array[int] = self._ids

    @property
    def start(self) -> Cell:
        return self._start

    @start.setter
    def start(self, place: Place) -> None:
        self._start = self.cell(self.index(place))

    @property
    def goal(self) -> Cell:
        return self._goal

    @goal.setter
    def goal(self, place: Place) -> None:
        self._goal = self.cell(self.index(place))

    def index(self, place: Place) -> int:
        """Where a cell is in the grid, counting floor after floor and row after row."""
        index = self._locate(place)
        if index < 0:
            raise model.OffMap(
                f"{tuple(place)!r} is outside the map\nIt is {self.width}x{self.height},"
                f" with floors 0 to {self.floors - 1}. A cell is (x, y) or (floor, x, y)."
            )
        return index

    def _locate(self, place: Place) -> int:
        """-1 if it is off the map."""
        if IN_PYTHON:
            try:
                return self._index_of(place)
            except (TypeError, ValueError, OverflowError):
                pass
        elif isinstance(place, list) and len(place) in (2, 3):
            is_whole = type(place[0]) is int and type(place[1]) is int and type(place[len(place) - 1]) is int
            if is_whole:
                return self._index_of(place)
        raise DungeonError(f"{place!r} is not a cell", "Give whole numbers: (x, y) or (floor, x, y).")

    def _index_of(self, place: Sequence[int]) -> int:
        if len(place) == 2:
            floor = 0
            x, y = place
        else:
            floor, x, y = place
        if 0 <= floor < self.floors and 0 <= x < self.width and 0 <= y < self.height:
            return (as_integer(floor) * self.height + as_integer(y)) * self.width + as_integer(x)
        return -1

    def cell(self, index: int) -> Cell:
        """The reverse of `index`."""
        return cell_of(index, self.width, self.height)

    def __getitem__(self, place: Place) -> str:
        """The character of a cell: a space for rock, `.` for room floor, `#` a hallway and `+` a door."""
        return chr(self._bytes[self.index(place)])

    def terrain_at(self, place: Place) -> str | None:
        """Such as "water" on a floor cell, or "chasm" on one that the grid has as rock."""
        return self._terrain.get(self.index(place))

    def set_terrain(self, place: Place, name: str) -> None:
        """On an open cell. One that can then no longer be walked leaves the grid, and its room."""
        index = self.index(place)
        if name not in model.TERRAIN:
            raise DungeonError(f'there is no terrain "{name}"', did_you_mean(name, model.TERRAIN, "kinds"))
        if self._grid[index] == _ROCK:
            raise DungeonError(f"{tuple(place)!r} is rock", "Put terrain on an open cell.")
        self._terrain[index] = name
        if not model.TERRAIN[name]:
            self._fill(index)

    def room_at(self, place: Place) -> Room | None:
        owner = self._ids[self.index(place)]
        return None if owner < 0 else self._room(owner)

    def room_cells(self, room: Room | int) -> list[Cell]:
        """The floor cells of a room, which may be given by its id."""
        if not isinstance(room, Room):
            number = as_whole(room)
            if number is None or not 0 <= number < len(self.rooms):
                raise DungeonError(f"there is no room {room!r}", f"Give a Room, or an id below {len(self.rooms)}.")
            room = self.rooms[number]
        return [self.cell(index) for index in self._indexes(room, set())]

    def occupied(self) -> set[Cell]:
        """The cells of the start, the goal, stairs, keys and contents."""
        cells = {self.start, self.goal}
        cells.update([key.cell for key in self.keys])
        for stairs in self.stairs:
            cells.update((stairs.top, stairs.bottom))
        for room in self.rooms:
            for content in room.contents:
                cells.add(content.cell)
        return cells

    def _taken(self) -> set[int]:
        """The indexes of the occupied cells."""
        return {self.index(cell) for cell in self.occupied()}  # in any order

    def middle(self, room: Room, occupied: set[Cell]) -> Cell:
        """The floor cell nearest to the middle of a room, other than those given."""
        room = self._room(room.id)
        corner = (room.floor * self.height + room.y) * self.width + room.x
        index = corner + room.height // 2 * self.width + room.width // 2
        if self._owners[index] == room.id and (cell := self.cell(index)) not in occupied:
            return cell
        passed: list[int] = []
        while True:
            best = nearest = -1
            for y in range(room.height):
                for x in range(room.width):
                    index = corner + y * self.width + x
                    across, down = x - room.width // 2, y - room.height // 2
                    distance = across * across + down * down
                    if (best < 0 or distance < nearest) and self._owners[index] == room.id:  # noqa: SIM102
                        if not passed or index not in passed:
                            best, nearest = index, distance
            if best < 0:
                raise model.NoFit(f"room {room.id} has no free cell\nMake it larger.")
            cell = self.cell(best)
            if cell not in occupied:
                return cell
            passed.append(best)

    def add_room(self, corner: Place, shape: tuple[int, int] | str) -> Room:
        """Dig a room from its top left corner. `shape` is a (width, height), or a template in text."""
        footprint = template(shape) if isinstance(shape, str) else Footprint("rectangle", *shape, None)
        floor, x, y = self.cell(self.index(corner))
        width, height = footprint.width, footprint.height
        if min(width, height) < 1 or not self._is_rock(floor, x - 1, y - 1, x + width, y + height):
            raise DungeonError(
                f"a room of {width}x{height} does not fit at ({x}, {y})", "It needs rock all round it, inside the map."
            )
        return self._add_room(floor, x, y, footprint)

    def add_hallway(self, cells: Iterable[Place]) -> Hallway:
        """Dig through rock along these cells. The first and the last become doors, each beside a room."""
        path = [self.index(cell) for cell in cells]
        places = [self.cell(index) for index in path]
        apart = [abs(a.x - b.x) + abs(a.y - b.y) + 2 * abs(a.floor - b.floor) for a, b in pairwise(places)]
        if len(path) < 3 or set(apart) != {1} or len(set(path)) < len(path):
            raise DungeonError("a hallway is three or more cells, each beside the one before")
        beside = [[(floor, x + dx, y + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))] for floor, x, y in places]
        touched = [[cell for cell in around if self[cell] != " "] for around in beside]
        ends = [self.room_at(cells[0]) if len(cells) == 1 else None for cells in (touched[0], touched.pop())]
        if ends[0] is None or ends[1] is None or any(touched[1:]) or {self[cell] for cell in places} != {" "}:
            raise DungeonError("a hallway runs through rock, and touches nothing but a room at each end")
        return self._add_hallway(ends[0].id, ends[1].id, path)

    def add_stairs(self, top: Place) -> Stairs:
        """Stairs from a cell of a room to the same cell of the floor below, which is in a room too."""
        floor, x, y = self.cell(self.index(top))
        return self._add_stairs(Cell(floor, x, y), Cell(floor + 1, x, y))

    def _add_stairs(self, top: Cell, bottom: Cell) -> Stairs:
        above, below = self.room_at(top), self.room_at(bottom)
        if above is None or below is None:
            raise DungeonError(f"stairs at ({top.x}, {top.y}) need a room at both ends")
        stairs = Stairs(above.id, below.id, top, bottom)
        self.stairs.append(stairs)
        above.links.append(stairs)
        below.links.append(stairs)
        return stairs

    def _indexes(self, room: Room, but: set[int]) -> list[int]:
        """Of a room's floor cells, row by row."""
        found = []
        for y in range(room.y, room.y + room.height if self._holds(room) else 0):
            first = (room.floor * self.height + y) * self.width + room.x
            for index in range(first, first + room.width):
                if self._owners[index] == room.id and index not in but:
                    found.append(index)
        return found

    def _runs(self, room: Room) -> list[list[int]]:
        """Its floor as [x, y, length], if its box holds some of another room's."""
        runs: list[list[int]] = []
        is_shared = False
        for y in range(room.y, room.y + room.height if self._holds(room) else 0):
            first, length = (room.floor * self.height + y) * self.width, 0
            for x in range(room.x, room.x + room.width + 1):
                owner = self._owners[first + x] if x < room.x + room.width else -1
                is_shared |= 0 <= owner != room.id
                if owner == room.id:
                    length += 1
                elif length:
                    runs.append([x - length, y, length])
                    length = 0
        return runs if is_shared else []

    def _add_room(self, floor: int, x: int, y: int, footprint: Footprint) -> Room:
        number, width, mask = len(self.rooms), footprint.width, footprint.mask
        room = Room.__new__(Room)
        room._place(number, floor, x, y, width, footprint.height, footprint.shape)
        size = 0
        for row in range(footprint.height):
            first = (floor * self.height + y + row) * self.width + x
            for column in range(width):
                if mask is None or mask[row * width + column]:
                    self._grid[first + column] = _FLOOR
                    self._owners[first + column] = number
                    size += 1
        room.size = size
        self.rooms.append(room)
        return room

    def _add_hallway(self, first: int, second: int, path: list[int]) -> Hallway:
        for index in path:
            self._grid[index] = _HALLWAY
        first_door, last_door = path[0], path[len(path) - 1]
        self._grid[first_door] = self._grid[last_door] = _DOOR
        return self._link(first, second, path)

    def _link(self, first: int, second: int, path: list[int]) -> Hallway:
        hallway = Hallway.__new__(Hallway)
        hallway._lay(first, second, path, self.width, self.height)
        self.hallways.append(hallway)
        self._room(first).links.append(hallway)
        self._room(second).links.append(hallway)
        return hallway

    def _remove_hallway(self, hallway: Hallway) -> None:
        """It stays in `hallways`, which the caller mends once for all that it removes."""
        for index in hallway._path:
            self._grid[index] = _ROCK
        self._room(hallway.first).links.remove(hallway)
        self._room(hallway.second).links.remove(hallway)

    def _fill(self, index: int) -> None:
        if self._owners[index] >= 0:
            room = self._room(self._owners[index])
            room.size -= 1
        self._grid[index] = _ROCK
        self._owners[index] = -1

    def _room(self, number: int) -> Room:
        """Checked, since a user's step can change the list, and compiled code does not look at bounds."""
        room = self.rooms[number] if 0 <= number < len(self.rooms) else None
        if room is None or room.id != number or not self._holds(room):
            raise DungeonError(
                f"room {number} is missing, or is not this map's",
                "A step adds rooms with add_room, and neither removes nor reorders them.",
            )
        return room

    def _holds(self, room: Room) -> bool:
        return (
            0 <= room.floor < self.floors
            and 0 <= room.x < self.width
            and 0 <= room.y < self.height
            and 0 < room.width <= self.width - room.x
            and 0 < room.height <= self.height - room.y
        )

    def _is_solid(self, index: int) -> bool:
        """Whether a hallway could pass through this cell: it is rock, with rock all round."""
        if not 0 <= index < len(self._grid):
            return False
        x, row = index % self.width, index // self.width
        y = row % self.height
        return self._is_rock(row // self.height, x - 1, y - 1, x + 1, y + 1)

    def _is_rock(self, floor: int, left: int, top: int, right: int, bottom: int) -> bool:
        """Whether this box, both ends included, is inside the map and solid."""
        if left < 0 or top < 0 or right >= self.width or bottom >= self.height:
            return False
        has_terrain = len(self._terrain) > 0
        for y in range(top, bottom + 1):
            first = (floor * self.height + y) * self.width
            for index in range(first + left, first + right + 1):
                if self._grid[index] != _ROCK or (has_terrain and index in self._terrain):
                    return False
        return True

    def __reduce__(self) -> tuple[Any, ...]:
        state = self._bytes, self._ids, [getattr(self, name) for name in (*_STATE, *_STATE_OF_STYLES)]
        return type(self), (self.seed, self.width, self.height, self.floors), state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._bytes[:], self._ids[:], values = state
        for name, value in zip((*_STATE, *_STATE_OF_STYLES), values, strict=False):
            setattr(self, name, value)
