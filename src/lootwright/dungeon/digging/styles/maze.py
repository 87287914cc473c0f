# cython: cdivision=True
"""Mazes: corridors on the odd rows and columns, by recursive backtracking from many places at once.

What grows from each place is a stretch: a room of the shape "maze". The shared steps join stretches and rooms
through their walls, so the maze has no loops but those asked for, and a lock in it cannot be walked round.
"""

from array import array
from math import isqrt

from lootwright.dungeon.digging.steps.doors import remove_doors
from lootwright.dungeon.digging.steps.vaults import APRON, dig_vault, vault_plots
from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit, Room
from lootwright.dungeon.grid.shapes import bell, between, rectangle
from lootwright.dungeon.planning.plots import MARGIN, share_floor, wish
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_ROCK, _FLOOR = model.ROCK, model.FLOOR
_ZERO = array("i", [0])
_FEWEST_CELLS = 5  # of a stretch: for the start, the goal, a key and two stairs
_STRAIGHT_ON = 2  # times in 16, before any other way is thought of

# For each set of open ways, as bits, twelve draws that are shared evenly among them.
_OPEN = [[way for way in range(4) if ways >> way & 1] or [0] for ways in range(16)]
_CHOICES = bytes([ways[draw % len(ways)] for ways in _OPEN for draw in range(12)])


def dig_rooms(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Spread over the floor, each on the corridors' rows and columns."""
    vaults = vault_plots(dungeon, request, stream)
    for floor, count in enumerate(request.rooms_per_floor):
        side = isqrt(dungeon.width * dungeon.height // max(count, 1))
        width, height = min(side, dungeon.width - 2), min(side, dungeon.height - 2)
        plots = vaults[floor] + [wish(None, width, height, False) for _ in range(count - len(vaults[floor]))]
        stream.shuffle(plots)
        if plots:
            share_floor(plots, dungeon.width, dungeon.height, stream)
        for plot in plots:
            if plot.shape:
                dig_vault(dungeon, floor, plot)
            else:
                x, width = _odd_span(plot.x, plot.width, request, stream)
                y, height = _odd_span(plot.y, plot.height, request, stream)
                dungeon._add_room(floor, x, y, rectangle(width, height))


def dig_corridors(dungeon: Layout, request: Request, stream: Stream) -> None:
    ways = request.locks + request.secrets + 2 * request.loops + 2 * bool(request.loops)
    needed = 1 + (max(ways - request.rooms, 0) + dungeon.floors - 1) // dungeon.floors
    for floor in range(dungeon.floors):
        rooms = len(dungeon.rooms)
        carver = _Carver(dungeon, floor, stream)
        carver.carve(max(needed, isqrt(dungeon.width * dungeon.height) // 6))
        if len(dungeon.rooms) == rooms and not request.rooms_per_floor[floor]:
            raise NoFit("there is no space for a corridor")


def prune(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Fills in the dead ends that are not to stay, back to where they branch off. Then opens the corridors' doors."""
    staying: float = request.options["dead_ends"]
    width, grid = dungeon.width, dungeon._grid
    kept = bytearray(len(grid))
    for index in dungeon._taken():  # in any order
        kept[index] = 1
    ends: list[int] = []
    for floor in range(dungeon.floors if staying < 1 else 0):
        for y in range(floor * dungeon.height + 1, (floor + 1) * dungeon.height - 1, 2):
            for index in range(y * width + 1, (y + 1) * width - 1, 2):
                if _only_way(dungeon, index) and stream.random() >= staying:
                    ends.append(index)
    for index in ends:
        room = dungeon._room(dungeon._owners[index])
        while room.shape == "maze" and room.size > _FEWEST_CELLS and not kept[index]:
            step = _only_way(dungeon, index)
            if not step or dungeon._owners[index + step] != room.id:
                break
            grid[index], dungeon._owners[index] = _ROCK, -1
            room.size -= 1
            index += step
    remove_doors(dungeon, _both_are_corridors)


class _Carver:
    """Works on a lattice of the floor's odd cells, with a border round it."""

    columns: int
    rows: int
    span: int

    def __init__(self, dungeon: Layout, floor: int, stream: Stream) -> None:
        self.dungeon = dungeon
        self.floor = floor
        self.stream = stream
        self.columns, self.rows = (dungeon.width - 1) // 2, (dungeon.height - 1) // 2
        self.span = self.columns + 2
        self.begun = 0
        self.free = bytearray(self.span * (self.rows + 2))
        self.came_by = bytearray(self.span * (self.rows + 2))  # the way into each, and 4 where a stretch began

    def survey(self) -> None:
        for row in range(1, self.rows + 1):
            for node in range(row * self.span + 1, row * self.span + self.columns + 1):
                self.free[node] = 1
        for room in self.dungeon.rooms:
            if room.floor == self.floor:
                self.keep_clear(room, APRON + 1 if room.shape == "vault" else 1)

    def keep_clear(self, room: Room, margin: int) -> None:
        for y in range(max(room.y - margin, 0) | 1, min(room.y + room.height + margin, 2 * self.rows), 2):
            for x in range(max(room.x - margin, 0) | 1, min(room.x + room.width + margin, 2 * self.columns), 2):
                self.free[(y // 2 + 1) * self.span + x // 2 + 1] = 0

    def carve(self, count: int) -> None:
        """The stretches take turns, so that they grow to like sizes. Then others start in what they could not reach."""
        self.survey()
        stretches: list[_Stretch] = []
        for _ in range(8 * count):
            node = between(self.stream, 1, self.rows) * self.span
            node += between(self.stream, 1, self.columns)
            if len(stretches) < count and (stretch := self.begin(node)):
                stretches.append(stretch)
        growing = stretches
        while growing:
            growing = [stretch for stretch in growing if self.grow(stretch, 24)]
        for node in range(self.span, len(self.free) - self.span):
            if self.free[node] and (stretch := self.begin(node)):
                self.grow(stretch, 2 * len(self.free))
                stretches.append(stretch)
        for stretch in stretches:
            width, height = 2 * (stretch.right - stretch.left) + 1, 2 * (stretch.bottom - stretch.top) + 1
            room = Room(stretch.id, self.floor, 2 * stretch.left - 1, 2 * stretch.top - 1, width, height, "maze")
            room.size = stretch.size
            self.dungeon.rooms.append(room)

    def begin(self, node: int) -> "_Stretch | None":
        """With its first cells, if there is space for them."""
        ways = self.ways_from(node) if self.free[node] else 0
        if not ways & (ways - 1):
            return None
        stretch = _Stretch.__new__(_Stretch)
        stretch.id, stretch.node, stretch.size = len(self.dungeon.rooms) + self.begun, node, 1
        stretch.left = stretch.right = stretch.column = node % self.span
        stretch.top = stretch.bottom = stretch.row = node // self.span
        self.begun += 1
        self.free[node], self.came_by[node] = 0, 4
        index = self.index_of(stretch.column, stretch.row)
        self.dungeon._grid[index], self.dungeon._owners[index] = _FLOOR, stretch.id
        while stretch.size < _FEWEST_CELLS:
            self.grow(stretch, 1)
        return stretch

    def grow(self, stretch: "_Stretch", moves: int) -> bool:
        """On to a free cell, or else back the way that it came. False once it is hemmed in at its beginning."""
        dungeon, node, column, row = self.dungeon, stretch.node, stretch.column, stretch.row
        index = self.index_of(column, row)
        for _ in range(moves):
            ways, way = self.ways_from(node), self.came_by[node]
            if ways:
                draw = self.stream._below(16 * 12)
                if not (draw & 15 < _STRAIGHT_ON and ways >> way & 1):
                    way = _CHOICES[ways * 12 + (draw >> 4)]
            elif way == 4:
                return False
            else:
                way ^= 1
            sign = 1 - 2 * (way & 1)
            down = sign * (way >> 1)
            across = sign - down
            step = across + down * dungeon.width
            node, column, row, index = node + across + down * self.span, column + across, row + down, index + 2 * step
            if ways:
                self.free[node], self.came_by[node] = 0, way
                dungeon._grid[index] = dungeon._grid[index - step] = _FLOOR
                dungeon._owners[index] = dungeon._owners[index - step] = stretch.id
                stretch.size += 2
                stretch.left, stretch.right = min(stretch.left, column), max(stretch.right, column)
                stretch.top, stretch.bottom = min(stretch.top, row), max(stretch.bottom, row)
        stretch.node, stretch.column, stretch.row = node, column, row
        return True

    def ways_from(self, node: int) -> int:
        """A bit each for east, west, south and north."""
        ways = self.free[node + 1] | self.free[node - 1] << 1
        return ways | self.free[node + self.span] << 2 | self.free[node - self.span] << 3

    def index_of(self, column: int, row: int) -> int:
        return (self.floor * self.dungeon.height + 2 * row - 1) * self.dungeon.width + 2 * column - 1


class _Stretch:
    """Where it is growing, and its box, in the lattice."""

    id: int
    size: int
    node: int
    column: int
    row: int
    left: int
    right: int
    top: int
    bottom: int


def _odd_span(start: int, length: int, request: Request, stream: Stream) -> tuple[int, int]:
    """Where a room's side begins in its plot, and how long it is: both odd."""
    sides = request.sides
    side = bell(sides[0], sides[1], stream) if isinstance(sides, tuple) else request.roll_side(stream)
    last = (start + length - MARGIN - 1) | 1
    first = min((start + 1) | 1, last - 2)
    side = min(max(side | 1, 3), last - first + 1)
    return first + 2 * between(stream, 0, (last - first + 1 - side) // 2), side


def _only_way(dungeon: Layout, index: int) -> int:
    """The step from this floor cell to its open neighbour, if it has just one; or 0."""
    east, west = dungeon._grid[index + 1] != _ROCK, dungeon._grid[index - 1] != _ROCK
    south, north = dungeon._grid[index + dungeon.width] != _ROCK, dungeon._grid[index - dungeon.width] != _ROCK
    is_end = (east + west + south + north == 1) & (dungeon._grid[index] == _FLOOR)
    return is_end * (east - west + (south - north) * dungeon.width)


def _both_are_corridors(room: Room, beyond: Room) -> bool:
    return room.shape == beyond.shape == "maze"
