"""What a dungeon is made of: rooms, the hallways and stairs that link them, locks, keys and contents."""

from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.portable import IN_PYTHON

if TYPE_CHECKING:
    from lootwright.tables import Drop

ROCK, FLOOR, HALLWAY, DOOR = b" .#+"
TERRAIN = {"water": True, "rubble": True, "chasm": False, "lava": False}  # whether it can be walked; none blocks sight
_WITH_AXES = frozenset(["round", "pillared"])  # shapes whose doors look right only in the middle of a side


class DungeonError(UsageError):
    """A dungeon that cannot be made, read or won."""


class NoFit(DungeonError):
    """A step cannot do its job in these rooms. `dig` then starts again with others, a few times at most."""


class OffMap(DungeonError):
    """A cell that is outside the map."""


class Cell(NamedTuple):
    """A place in the grid. Wherever one is asked for, a plain (x, y) means a cell of floor 0."""

    floor: int
    x: int
    y: int


class Lock(NamedTuple):
    """A locked door, and the name of the key that opens it."""

    cell: Cell
    key: str


class Key(NamedTuple):
    cell: Cell
    name: str


class Content(NamedTuple):
    """A drop that stands in a room, and the pool that it came from."""

    cell: Cell
    pool: str
    drop: "Drop"


class Flight(NamedTuple):
    """Steps in a hallway. They climb `rise` levels on the way from `cell` to the next one, `toward`."""

    cell: Cell
    toward: Cell
    rise: int

    @property
    def downhill(self) -> tuple[int, int]:
        """The way down, as a move in x and y."""
        way = -1 if self.rise > 0 else 1
        return way * (self.toward.x - self.cell.x), way * (self.toward.y - self.cell.y)


class Room:
    """Its box holds all its floor cells, and `size` is how many there are. No route is found to a `sealed` room."""

    def __init__(self, id: int, floor: int, x: int, y: int, width: int, height: int, shape: str) -> None:
        self._place(id, floor, x, y, width, height, shape)

    def _place(self, id: int, floor: int, x: int, y: int, width: int, height: int, shape: str) -> None:
        """Compiled callers use this on a new object, which spares them boxing the numbers."""
        self.id = id
        self.floor = floor
        self.x = x
        self.y = y
        self.width = width
        self.height = height
        self.shape = shape
        self._has_axes = shape in _WITH_AXES
        self.size = 0
        self.elevation = 0
        self.depth = 0
        self.role = "side"
        self.name = self.text = ""
        self.sealed = False
        self.links: list[Link] = []
        self.contents: list[Content] = []

    @property
    def neighbours(self) -> list[int]:
        """The ids of the rooms that a hallway or stairs lead to."""
        return [link.other(self.id) for link in self.links]

    def __repr__(self) -> str:
        box = f"{self.width}x{self.height} at ({self.x}, {self.y})"
        return f"<Room {self.id}: {self.shape} {box} on floor {self.floor}, {self.role}>"

    def __reduce__(self) -> tuple[Any, ...]:
        box = self.id, self.floor, self.x, self.y, self.width, self.height, self.shape
        names = "size", "elevation", "depth", "role", "name", "text", "sealed", "links", "contents"
        return Room, box, (None, {name: getattr(self, name) for name in names})


class Link:
    """An edge of the graph of rooms. `first` and `second` are room ids."""

    def __init__(self, first: int, second: int) -> None:
        self.first = first
        self.second = second
        self._shut = False  # by a secret or a barred door, so that no way to the goal may need it

    def other(self, room: int) -> int:
        return self.second if room == self.first else self.first

    def __repr__(self) -> str:
        return f"<{type(self).__name__} between rooms {self.first} and {self.second}>"


class Hallway(Link):
    """A way from room to room. It is dug one cell wide with a door at each end, and a style may then open it up."""

    def __init__(self, first: int, second: int, path: list[int], width: int, height: int) -> None:
        self._lay(first, second, path, width, height)

    def _lay(self, first: int, second: int, path: list[int], width: int, height: int) -> None:
        self.first = first
        self.second = second
        self._shut = False
        self.text = ""
        self._path = path
        self._width = width
        self._height = height

    @property
    def cells(self) -> list[Cell]:
        """A walk along it, from the first room's wall to the second's."""
        return [cell_of(index, self._width, self._height) for index in self._path]

    def door(self, room: int) -> Cell:
        """Its cell in the wall of this room: a door, unless the style took that away."""
        return cell_of(self._path[0 if room == self.first else len(self._path) - 1], self._width, self._height)

    def __reduce__(self) -> tuple[Any, ...]:
        state = None, {"text": self.text, "_shut": self._shut}
        return Hallway, (self.first, self.second, self._path, self._width, self._height), state


class Stairs(Link):
    """From `top`, in the first room, down to `bottom`, in the second."""

    def __init__(self, first: int, second: int, top: Cell, bottom: Cell) -> None:
        self.first = first
        self.second = second
        self._shut = False
        self.top = top
        self.bottom = bottom

    def __reduce__(self) -> tuple[Any, ...]:
        return Stairs, (self.first, self.second, self.top, self.bottom)


class Plan:
    """What the earlier steps ask of the later ones. Rooms are given by id, and -1 leaves the choice open."""

    def __init__(self) -> None:
        self.start = self.goal = -1
        self.keys: dict[int, int] = {}  # a room to lock, and the room for its key
        self.kept: set[int] = set()  # rooms that are not to be secret, nor the hallways between them
        self.hidden: list[Link] = []  # the way into each secret room, the innermost first
        self.doors: dict[int, list[tuple[int, int]]] = {}  # of each vault: their indexes, and the step outward
        self.markers: dict[int, list[tuple[Cell, str]]] = {}  # of each vault: the tables to roll, and where


def cell_of(index: int, width: int, height: int) -> Cell:
    """The grid is one run of bytes: floor after floor, row after row."""
    place = index // (width * height), index % width, index // width % height
    return tuple.__new__(Cell, place) if IN_PYTHON else place  # type: ignore[return-value]
