"""Caves: passages worn wide, blind side ways, pools and chasms. None of it changes which rooms join which."""

from array import array

from lootwright.dungeon.digging.steps.doors import remove_doors
from lootwright.dungeon.digging.steps.entrance import entrance_way
from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Room
from lootwright.dungeon.grid.shapes import between
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_ROCK, _FLOOR, _HALLWAY, _DOOR = model.ROCK, model.FLOOR, model.HALLWAY, model.DOOR
_NO_PASSAGE = array("i", [0])
_WIDEST = 2  # the square of a passage's radius
_SMALLEST_CRACKED = 55  # cells of a room


class _Erosion:
    """Wears rock away round one passage at a time, but never so that it touches anything but its own open ends."""

    def __init__(self, dungeon: Layout, stream: Stream) -> None:
        self.dungeon = dungeon
        self.stream = stream
        self.passages: array[int] = _NO_PASSAGE * len(dungeon._bytes)  # the number of each cell's passage
        self.number = 0
        self.first = self.second = -1  # the rooms that it may touch

    def widen(self, path: list[int], first: int, second: int) -> None:
        self.number += 1
        self.first, self.second = first, second
        for index in path:
            self.passages[index] = self.number
        reach = between(self.stream, -1, 1)
        for position in range(len(path)):
            reach = min(max(reach + between(self.stream, -1, 1), -2), _WIDEST)
            is_mouth = position == 0 or position == len(path) - 1
            self.wear_round(path[position], max(reach, 1) if is_mouth else reach)
        self.first = self.second = -1
        for _ in range(2 + len(path) // 3):
            self.burrow(path[between(self.stream, 0, len(path) - 1)])

    def wear_round(self, middle: int, reach: int) -> None:
        """The nearest cells first, so that each joins one that is open. With a reach of 0 or less, one at most."""
        width = self.dungeon.width
        if reach <= 0:
            self.wear(middle + (width if between(self.stream, 0, 1) else 1) * between(self.stream, -1, 1))
        for steps in range(1, 3):
            for y in range(-1, 2):
                for x in range(-1, 2):
                    if abs(x) + abs(y) == steps and x * x + y * y <= reach:
                        self.wear(middle + y * width + x)

    def burrow(self, index: int) -> None:
        """A blind side way. It goes on until it would break through, and is dug only if it gets somewhere."""
        width, free = self.dungeon.width, 0
        cells: list[int] = []
        ahead = (2 * between(self.stream, 0, 1) - 1) * (width if between(self.stream, 0, 1) else 1)
        aside = (2 * between(self.stream, 0, 1) - 1) * (width + 1 - abs(ahead))
        for _ in range(between(self.stream, 7, 16)):
            turn = between(self.stream, 0, 7)
            index += ahead if turn < 5 else aside
            if turn == 0:
                aside = -aside
            if self.dungeon._is_solid(index):
                free += 1
            elif free or not self.may_wear(index):
                break
            cells.append(index)
        if free >= 4:
            for index in cells:
                self.wear(index)
            for index in cells:
                self.wear_round(index, between(self.stream, -2, 1))

    def may_wear(self, index: int) -> bool:
        dungeon, width = self.dungeon, self.dungeon.width
        if not (0 < index < len(dungeon._grid) and 0 < index % width < width - 1):
            return False
        if not 0 < index // width % dungeon.height < dungeon.height - 1:
            return False
        has_terrain = len(dungeon._terrain) > 0
        for y in range(-1, 2):
            for near in range(index + y * width - 1, index + y * width + 2):
                glyph, owner = dungeon._grid[near], dungeon._owners[near]
                if glyph == _DOOR or (glyph == _HALLWAY and self.passages[near] != self.number):
                    return False
                if (glyph == _FLOOR and self.first != owner != self.second) or (
                    has_terrain and near in dungeon._terrain
                ):
                    return False
        return True

    def wear(self, index: int) -> None:
        dungeon, width = self.dungeon, self.dungeon.width
        if not (0 <= index < len(dungeon._grid) and dungeon._grid[index] == _ROCK and self.may_wear(index)):
            return
        beside = _HALLWAY in (dungeon._grid[index - 1], dungeon._grid[index + 1])
        if beside or _HALLWAY in (dungeon._grid[index - width], dungeon._grid[index + width]):
            dungeon._grid[index] = _HALLWAY
            self.passages[index] = self.number


def erode(dungeon: Layout, request: Request, stream: Stream) -> None:
    remove_doors(dungeon, _always)
    dungeon.rough = True
    erosion = _Erosion(dungeon, stream)
    if len(way := entrance_way(dungeon)) > 1:
        inside = way.pop()
        erosion.widen(way, dungeon._ids[inside], -1)
    for hallway in dungeon.hallways:
        path = hallway._path
        first = -1 if dungeon._bytes[path[0]] == _DOOR else hallway.first
        second = -1 if dungeon._bytes[path[len(path) - 1]] == _DOOR else hallway.second
        erosion.widen(path, first, second)


def flood_and_crack(dungeon: Layout, request: Request, stream: Stream) -> None:
    """The options give the share of the larger rooms that have a chasm, and of the rest that have a pool."""
    water, chasms = float(request.options["water"]), float(request.options["chasms"])
    kept = dungeon._taken()
    for hallway in dungeon.hallways:
        for mouth in hallway._path[0], hallway._path[len(hallway._path) - 1]:
            kept.update((mouth - 1, mouth + 1, mouth - dungeon.width, mouth + dungeon.width))
    for number in range(len(dungeon.rooms)):
        room = dungeon._room(number)
        if room.shape == "vault":
            continue
        if room.size >= _SMALLEST_CRACKED and stream.random() < chasms:
            _crack(dungeon, room, kept, stream)
        elif stream.random() < water:
            _flood(dungeon, room, stream)


def _always(room: Room, beyond: Room) -> bool:
    return True


def _flood(dungeon: Layout, room: Room, stream: Stream) -> None:
    """Three slanting ovals that overlap."""
    radius = max(2, min(room.width, room.height) // 3)
    middle_x = between(stream, room.width // 4, room.width * 3 // 4)
    middle_y = between(stream, room.height // 4, room.height * 3 // 4)
    corner = (room.floor * dungeon.height + room.y) * dungeon.width + room.x
    for _ in range(3):
        slant = 2 * between(stream, 0, 1) - 1
        for y in range(room.height):
            for x in range(room.width):
                index = corner + y * dungeon.width + x
                across, down = x - middle_x, y - middle_y
                is_near = across * across + down * down + slant * across * down < radius * radius - radius // 2
                if is_near and dungeon._owners[index] == room.id:
                    dungeon._terrain[index] = "water"
        middle_x += between(stream, -radius, radius)
        middle_y += between(stream, -radius, radius)
        radius = max(2, radius - 1)


def _crack(dungeon: Layout, room: Room, kept: set[int], stream: Stream) -> None:
    """Across the room, from both walls inward. What would cut the room in two stays, and is its bridge."""
    upright = room.width >= room.height
    along = dungeon.width if upright else 1
    across = 1 if upright else dungeon.width
    length, breadth = (room.height, room.width) if upright else (room.width, room.height)
    corner = (room.floor * dungeon.height + room.y) * dungeon.width + room.x
    bridge, middle = between(stream, length // 3, 2 * length // 3), between(stream, breadth // 3, breadth // 2)
    lean = 2 * between(stream, 0, 1) - 1
    lanes: list[int] = []
    for _ in range(length):
        middle = min(max(middle + (lean if between(stream, 0, 2) == 0 else 0), 1), breadth - 4)
        lanes.append(middle)
    for line in [*range(bridge), *range(length - 1, bridge, -1)]:
        middle = lanes[line]
        for lane in range(middle, middle + (3 if breadth > 9 else 2)):
            index = corner + line * along + lane * across
            if lane >= 0 and dungeon._owners[index] == room.id and index not in kept and _can_spare(dungeon, index):
                dungeon._fill(index)
                dungeon._terrain[index] = "chasm"


def _can_spare(dungeon: Layout, index: int) -> bool:
    """Whether the floor cells beside this one are joined round it."""
    pieces = 0
    ahead, aside = 1, dungeon.width
    for _ in range(4):
        side, following = dungeon._grid[index + ahead], dungeon._grid[index + aside]
        corner = dungeon._grid[index + ahead + aside]
        pieces += side == _FLOOR and not (corner == _FLOOR and following == _FLOOR)
        ahead, aside = aside, -ahead
    return pieces <= 1
