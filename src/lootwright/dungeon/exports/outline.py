"""The walls of a floor as closed lines, measured in cells. Round rooms come out round, and caves rough."""

import re
from collections.abc import Iterator, Sequence
from math import sqrt

from lootwright.dungeon.grid.model import Cell, Room
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.sampling import Stream

Point = tuple[float, float]
_Edge = tuple[int, int, int, int]  # a corner of the grid, and a heading that has the open cell on its right
_Rows = list[list[str]]

_ROUGHNESS = 0.09
_NATURAL = "cave", "cavern"


def spans(pattern: str, row: str) -> list[tuple[int, int]]:
    """Where each match begins and ends. Exported code has its own."""
    return [run.span() for run in re.finditer(pattern, row)]


def length_of(across: float, down: float) -> float:
    """Unlike hypot(), it is the same in every language."""
    return sqrt(across * across + down * down)


def open_grid(dungeon: DungeonMap, floor: int, solid: Sequence[Cell] = ()) -> list[str]:
    """The grid as it is seen: chasms and the entrance are open, and `solid` is not."""
    rows = [list(row) for row in dungeon.grid(floor)]
    for cells in dungeon.terrain(floor).values():
        for _, x, y in cells:
            rows[y][x] = rows[y][x].strip() or "~"
    if dungeon.entrance and dungeon.entrance.floor == floor:
        rows[dungeon.entrance.y][dungeon.entrance.x] = "_"
    for cell in solid:
        if cell.floor == floor:
            rows[cell.y][cell.x] = " "
    return ["".join(row) for row in rows]


def outlines(dungeon: DungeonMap, floor: int, solid: Sequence[Cell] = ()) -> list[list[Point]]:
    """Each ends where it began, with the open side on its right."""
    stream = Stream(dungeon.seed, "outline", floor)
    grid = [list(row) for row in open_grid(dungeon, floor, solid)]
    return [_shape(ring, [_manner(dungeon, floor, grid, edge) for edge in ring], stream) for ring in list(_rings(grid))]


def patches(dungeon: DungeonMap, cells: list[Cell]) -> list[list[Point]]:
    """The outlines of some terrain: rough, but straight where it meets a built wall."""
    floor, stream = cells[0].floor, Stream(dungeon.seed, "terrain")
    rows = [[" "] * dungeon.width for _ in range(dungeon.height)]
    for _, x, y in cells:
        rows[y][x] = "~"
    built = [room for room in dungeon.rooms if room.floor == floor and room.shape not in _NATURAL]
    rings = list(_rings(rows))
    return [_shape(ring, [not _is_within(built, ring[0])] * len(ring), stream) for ring in rings]


def _manner(dungeon: DungeonMap, floor: int, grid: _Rows, edge: _Edge) -> Room | bool:
    """Of a wall: the round room that it follows, or else whether it is rough."""
    x, y = _cell(edge)
    room = dungeon.room_at((floor, x, y))
    if room is None:
        return dungeon.rough and grid[y][x] in "#~"
    return room if room.shape == "round" else room.shape in _NATURAL


def _is_within(rooms: list[Room], edge: _Edge) -> bool:
    x, y = _cell(edge)
    return any(0 <= x - room.x < room.width and 0 <= y - room.y < room.height for room in rooms)


def _rings(grid: _Rows) -> Iterator[list[_Edge]]:
    edges = dict.fromkeys(_edges(grid))
    for edge in list(edges):
        ring: list[_Edge] = []
        while edge in edges:
            del edges[edge]
            ring.append(edge)
            x, y, dx, dy = edge
            turns = (x + dx, y + dy, -dy, dx), (x + dx, y + dy, dx, dy), (x + dx, y + dy, dy, -dx)
            edge = next((turn for turn in turns if turn in edges or turn == ring[0]), edge)
        if ring:
            yield ring


def _edges(grid: _Rows) -> Iterator[_Edge]:
    rock = [" "] * len(grid[0])
    for y, row in enumerate(grid):
        above, below = grid[y - 1] if y else rock, grid[y + 1] if y + 1 < len(grid) else rock
        for start, end in spans("[^ ]+", "".join(row)):
            yield start, y + 1, 0, -1
            yield end, y, 0, 1
            for x in range(start, end):
                if above[x] == " ":
                    yield x, y, 1, 0
                if below[x] == " ":
                    yield x + 1, y + 1, -1, 0


def _cell(edge: _Edge) -> tuple[int, int]:
    x, y, dx, dy = edge
    return x + (dx - dy - 1) // 2, y + (dx + dy - 1) // 2


def _shape(ring: list[_Edge], manners: "list[Room | bool]", stream: Stream) -> list[Point]:
    points: list[Point] = []
    for number, (x, y, dx, dy) in enumerate(ring):
        manner, before = manners[number], manners[number - 1]
        bends = ring[number - 1][2:] != (dx, dy)
        if not (manner and before) and (manner or before or bends):
            points.append((x, y))
        if isinstance(manner, Room):
            points += [_on_circle(manner, x + dx * part, y + dy * part) for part in (0.35, 0.65)]
        elif manner:
            points += list(_worn(ring[number - 1], ring[number], ring[(number + 1) % len(ring)], stream))
    return [*points, points[0]]


def _worn(before: _Edge, edge: _Edge, after: _Edge, stream: Stream) -> Iterator[Point]:
    """Two points of the curve that the middles of three edges steer, so that steps in the grid become a slope."""
    middles = [(x + dx / 2, y + dy / 2) for x, y, dx, dy in (before, edge, after)]
    for weights in (0.281, 0.688, 0.031), (0.031, 0.688, 0.281):
        bulge = stream.uniform(-_ROUGHNESS, _ROUGHNESS)
        x = y = 0.0
        for weight, middle in zip(weights, middles, strict=True):
            x, y = x + weight * middle[0], y + weight * middle[1]
        yield x + edge[3] * (bulge + 0.08), y - edge[2] * (bulge + 0.08)


def _on_circle(room: Room, x: float, y: float) -> Point:
    middle_x, middle_y = room.x + room.width / 2, room.y + room.height / 2
    stretch = room.width / 2 / (length_of(x - middle_x, y - middle_y) or 1.0)
    return middle_x + (x - middle_x) * stretch, middle_y + (y - middle_y) * stretch
