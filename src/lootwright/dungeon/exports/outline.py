"""The walls of a floor as closed lines, measured in cells. Round rooms come out round, and caves rough."""

import re
from collections.abc import Collection, Iterator
from math import hypot

from lootwright.dungeon.grid.model import Cell, Room
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.sampling import Stream

Point = tuple[float, float]
_Edge = tuple[int, int, int, int]  # a corner of the grid, and a heading that has the open cell on its right

_ROUGHNESS = 0.09
_NATURAL = "cave", "cavern"


def open_grid(dungeon: DungeonMap, floor: int, solid: Collection[Cell] = ()) -> list[str]:
    """The grid as it is seen: chasms and the entrance are open, and `solid` is not."""
    rows = [list(row) for row in dungeon.grid(floor)]
    for cells in dungeon.terrain(floor).values():
        for _, x, y in cells:
            rows[y][x] = rows[y][x].strip() or "~"
    for glyph, doors in ("_", [dungeon.entrance] if dungeon.entrance else []), (" ", solid):
        for door in doors:
            if door.floor == floor:
                rows[door.y][door.x] = glyph
    return ["".join(row) for row in rows]


def outlines(dungeon: DungeonMap, floor: int, solid: Collection[Cell] = ()) -> list[list[Point]]:
    """Each ends where it began, with the open side on its right."""
    stream = Stream(dungeon.seed, "outline", floor)
    grid = open_grid(dungeon, floor, solid)

    def manner(x: int, y: int) -> Room | bool:
        """Of the wall of an open cell: the round room that it follows, or else whether it is rough."""
        room = dungeon.room_at((floor, x, y))
        if room is None:
            return dungeon.rough and grid[y][x] in "#~"
        return room if room.shape == "round" else room.shape in _NATURAL

    return [_shape(ring, [manner(*_cell(edge)) for edge in ring], stream) for ring in _rings(grid)]


def patches(dungeon: DungeonMap, cells: list[Cell]) -> list[list[Point]]:
    """The outlines of some terrain: rough, but straight where it meets a built wall."""
    floor, stream = cells[0].floor, Stream(dungeon.seed, "terrain")
    rows = [[" "] * dungeon.width for _ in range(dungeon.height)]
    for _, x, y in cells:
        rows[y][x] = "~"
    built = [room for room in dungeon.rooms if room.floor == floor and room.shape not in _NATURAL]

    def is_rough(edge: _Edge) -> bool:
        x, y = _cell(edge)
        return not any(0 <= x - room.x < room.width and 0 <= y - room.y < room.height for room in built)

    return [_shape(ring, [is_rough(ring[0])] * len(ring), stream) for ring in _rings(["".join(row) for row in rows])]


def _rings(grid: list[str]) -> Iterator[list[_Edge]]:
    edges = dict.fromkeys(_edges(grid))
    for edge in list(edges):
        ring = []
        while edge in edges:
            del edges[edge]
            ring.append(edge)
            x, y, dx, dy = edge
            turns = (x + dx, y + dy, -dy, dx), (x + dx, y + dy, dx, dy), (x + dx, y + dy, dy, -dx)
            edge = next((turn for turn in turns if turn in edges or turn == ring[0]), edge)
        if ring:
            yield ring


def _edges(grid: list[str]) -> Iterator[_Edge]:
    rock = " " * len(grid[0])
    for y, (above, row, below) in enumerate(zip([rock, *grid], grid, [*grid[1:], rock], strict=False)):
        for run in re.finditer("[^ ]+", row):
            yield run.start(), y + 1, 0, -1
            yield run.end(), y, 0, 1
            for x in range(*run.span()):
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
            points += _worn(ring[number - 1], ring[number], ring[(number + 1) % len(ring)], stream)
    return [*points, points[0]]


def _worn(before: _Edge, edge: _Edge, after: _Edge, stream: Stream) -> Iterator[Point]:
    """Two points of the curve that the middles of three edges steer, so that steps in the grid become a slope."""
    middles = [(x + dx / 2, y + dy / 2) for x, y, dx, dy in (before, edge, after)]
    for weights in (0.281, 0.688, 0.031), (0.031, 0.688, 0.281):
        bulge = stream.uniform(-_ROUGHNESS, _ROUGHNESS)
        x, y = (
            sum([weight * middle[axis] for weight, middle in zip(weights, middles, strict=True)]) for axis in (0, 1)
        )
        yield x + edge[3] * (bulge + 0.08), y - edge[2] * (bulge + 0.08)


def _on_circle(room: Room, x: float, y: float) -> Point:
    middle_x, middle_y = room.x + room.width / 2, room.y + room.height / 2
    stretch = room.width / 2 / (hypot(x - middle_x, y - middle_y) or 1)
    return middle_x + (x - middle_x) * stretch, middle_y + (y - middle_y) * stretch
