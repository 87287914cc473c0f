"""All that can be asked of a dungeon: its grid, sight and paths."""

from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING, Any, Self

from lootwright.dungeon.grid.layout import Layout, Place
from lootwright.dungeon.grid.model import DOOR, ROCK, TERRAIN, Cell, DungeonError, Flight, Hallway, Key, Room
from lootwright.dungeon.queries import sight
from lootwright.dungeon.queries.numbering import number_rooms
from lootwright.dungeon.queries.sight import Closed
from lootwright.dungeon.queries.walking import Walker, find_path
from lootwright.errors import as_whole
from lootwright.portable import IN_PYTHON, Unchecked

if TYPE_CHECKING:
    from numpy import bool_, int32, uint8
    from numpy.typing import NDArray

_FAULTS_SHOWN = 10


class DungeonMap(Layout):
    """What the exports draw from."""

    @property
    def dead_ends(self) -> list[Room]:
        """The rooms with one way in, other than the start's and the goal's."""
        return [room for room in self.rooms if room.role in ("dead_end", "vault")]

    @property
    def numbers(self) -> list[int]:
        """By room id, the number that maps and keys give each room: from 1, in the order met."""
        return number_rooms(self)

    @property
    def flights(self) -> list[Flight]:
        """The steps in each hallway whose rooms differ in elevation."""
        return [flight for hallway in self.hallways if (flight := self.flight(hallway))]

    def flight(self, hallway: Hallway) -> Flight | None:
        """Its steps, on a straight stretch near its middle, and facing its second room."""
        rise = self.rooms[hallway.second].elevation - self.rooms[hallway.first].elevation
        if not rise or len(cells := hallway.cells) < 3:
            return None
        bends = [before.x != after.x and before.y != after.y for before, after in zip(cells, cells[2:], strict=False)]
        best = min(range(1, len(cells) - 1), key=lambda at: (bends[at - 1], abs(2 * at + 1 - len(cells))))
        return Flight(cells[best], cells[best + 1], rise)

    def terrain(self, floor: int = 0) -> dict[str, list[Cell]]:
        """The cells of each kind that a floor has."""
        first = self._floor_start(floor)
        cells = sorted(index for index in self._terrain if first <= index < first + self.width * self.height)
        found = {name: [self.cell(index) for index in cells if self._terrain[index] == name] for name in TERRAIN}
        return {name: each for name, each in found.items() if each}

    def without_secrets(self) -> Self:
        """For drawing what players know: secret doors, and all that lies behind them, are rock. It shares `rooms`.

        So is a way that leads only to a secret door, since its blind end would give the door away.
        """
        if not self.secrets:
            return self
        walker, known = Walker(self), copy(self)
        if not IN_PYTHON:  # where a copy shares the grid
            known._grid = known._bytes = self._bytes[:]
            known._owners = known._ids = self._ids[:]
        doors = list(map(self.index, self.secrets))
        for door in doors:
            walker.bar(door)
        open_room = next((room.id for room in self.rooms if room.role != "secret"), 0)
        seen = set(walker.flood(self.index(self.start if self[self.start] != " " else self.room_cells(open_room)[0])))
        behind = [index for door in doors for origin in walker.neighbours(door) for index in walker.flood(origin)]
        hidden = set(behind + doors) | self._blind_ways()
        for room in [self.rooms[number] for number in sorted({self._ids[index] for index in behind}) if number >= 0]:
            if room.shape == "maze":  # whose box may hold other rooms, and their chasms
                continue
            box = [
                self.index((room.floor, room.x + x, room.y + y)) for x in range(room.width) for y in range(room.height)
            ]
            hidden.update([index for index in box if index in self._terrain and index not in seen])
        for index in hidden:  # in any order
            known._bytes[index], known._ids[index] = ROCK, -1
        known._terrain = {index: name for index, name in self._terrain.items() if index not in hidden}
        known.hallways = [each for each in self.hallways if not hidden.issuperset(each._path)]
        known.secrets = []
        return known

    def verify(self) -> None:
        """Prove from the grid that all of it can be reached, and no lock avoided; or raise a DungeonError."""
        if faults := self.faults():
            raise DungeonError("\n".join(faults))

    def faults(self) -> list[str]:
        """The first few things that verify() would find wrong, a line for each."""
        from lootwright.dungeon.queries.proof import find_faults

        faults = find_faults(self)
        more = [f"... and {len(faults) - _FAULTS_SHOWN:,} more."] if len(faults) > _FAULTS_SHOWN else []
        return faults[:_FAULTS_SHOWN] + more

    def path(
        self, origin: Place, target: Place, *, keys: Unchecked[Iterable[str | Key] | None] = None
    ) -> list[Cell] | None:
        """A shortest walk, with both ends; None if there is none. Given `keys`, other locks bar the way.

        So do secret and barred doors then, until the game takes them out of `secrets` and `barred`.
        """
        return find_path(self, origin, target, None if keys is None else _key_names(keys))

    def field_of_view(self, origin: Place, radius: int | None = None, *, closed: Closed = False) -> "NDArray[bool_]":
        """The cells of its floor that show from here, walls included, and are nearer than `radius`.

        Doors are open, but for those in `closed`; True closes them all. One in `secrets` is always shut.
        """
        return sight.field_of_view(self, origin, radius, closed)

    def line_of_sight(self, origin: Place, target: Place, radius: int | None = None, *, closed: Closed = False) -> bool:
        """Whether the target is in the field of view."""
        return sight.line_of_sight(self, origin, target, radius, closed)

    def visible_rooms(self, origin: Place, radius: int | None = None, *, closed: Closed = False) -> set[int]:
        """The ids of the rooms with a floor cell in the field of view."""
        return sight.visible_rooms(self, origin, radius, closed)

    def grid(self, floor: int = 0) -> list[str]:
        """The rows of a floor, as in a dungeon file."""
        first = self._floor_start(floor)
        starts = list(range(first, first + self.width * self.height, self.width))
        return [self._bytes[start : start + self.width].decode() for start in starts]

    def cells(self, floor: int = 0) -> "NDArray[uint8]":
        """A read-only view of a floor's character codes."""
        return self._view(self._bytes, floor)

    def room_ids(self, floor: int = 0) -> "NDArray[int32]":
        """A read-only view of which room each cell is in; -1 for none."""
        return self._view(self._ids, floor)

    def walkable(self, floor: int = 0) -> "NDArray[bool_]":
        """True wherever there is no rock: a cost array for tcod's path finders."""
        return self.cells(floor) != ROCK  # type: ignore[no-any-return]

    def transparent(self, floor: int = 0, *, closed: Closed = False) -> "NDArray[bool_]":
        """True wherever light passes: what tcod's `compute_fov` takes."""
        clear = self.walkable(floor)
        for cells in self.terrain(floor).values():
            for _, x, y in cells:
                clear[y, x] = True
        doors = sight.read_closed(self, closed)
        if doors is True:
            clear &= self.cells(floor) != DOOR
        elif doors:
            for door in map(self.cell, doors):
                clear[door.y, door.x] &= door.floor != floor or self[door] != "+"
        return clear

    def __contains__(self, place: Place) -> bool:
        """Whether a cell is on the map, as rock or not."""
        return self._locate(place) >= 0

    __iter__ = None  # or Python would try dungeon[0], dungeon[1] and so on

    def _blind_ways(self) -> set[int]:
        """The hallways of secret doors; and the corridors of a maze that lead to nothing else."""
        walker = Walker(self, stairs=False)
        ways = list(map(self.index, self.secrets))
        blind = set(ways)
        for index in ways:
            beside = [other for other in walker.neighbours(index) if self._ids[other] < 0 and other not in blind]
            blind.update(beside)
            ways += beside
        corridors = {self.index(cell) for room in self.rooms if room.shape == "maze" for cell in self.room_cells(room)}
        corridors = corridors - self._taken()
        corridors.update([each._path[0] for each in self.hallways if len(each._path) == 1])
        for index in ways:
            for end in [other for other in walker.neighbours(index) if other in corridors and other not in blind]:
                if sum(other not in blind for other in walker.neighbours(end)) == 1:
                    blind.add(end)
                    ways.append(end)
        return blind

    def _floor_start(self, floor: Any) -> int:
        if as_whole(floor) is None or not 0 <= floor < self.floors:
            raise DungeonError(f"there is no floor {floor!r}", f"Floors count from 0 to {self.floors - 1}.")
        return self.index((floor, 0, 0))

    def _view(self, cells: Any, floor: int) -> "NDArray[Any]":
        import numpy

        top = self._floor_start(floor) // self.width
        return numpy.asarray(memoryview(cells).toreadonly()).reshape(-1, self.width)[top : top + self.height]


def _key_names(keys: Any) -> set[str]:
    several = isinstance(keys, Iterable) and not (isinstance(keys, str) or (IN_PYTHON and isinstance(keys, Key)))
    names = [key.name if IN_PYTHON and isinstance(key, Key) else key for key in (keys if several else [keys])]
    for name in names:
        if not isinstance(name, str):
            raise DungeonError(f"{name!r} is not a key", 'Give names, such as "red", or some of dungeon.keys.')
    return set(names)
