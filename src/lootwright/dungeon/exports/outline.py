"""The walls of a floor as closed lines, measured in cells. Round rooms come out round, and caves rough."""

import re
from collections.abc import Iterator
from math import hypot

from lootwright.dungeon.dungeon_map import DungeonMap
from lootwright.dungeon.model import Room
from lootwright.sampling import Stream

Point = tuple[float, float]
_Edge = tuple[int, int, int, int]  # a corner of the grid, and a heading that has the open cell on its right

_ROUGHNESS = 0.13


def outlines(dungeon: DungeonMap, floor: int) -> list[list[Point]]:
    """Each ends where it began, with the open side on its right."""
    stream = Stream(dungeon.seed, "outline", floor)
    edges = dict.fromkeys(_edges(dungeon.grid(floor)))
    rings = []
    for edge in list(edges):
        ring = []
        while edge in edges:
            del edges[edge]
            ring.append(edge)
            x, y, dx, dy = edge
            turns = (x + dx, y + dy, -dy, dx), (x + dx, y + dy, dx, dy), (x + dx, y + dy, dy, -dx)
            edge = next((turn for turn in turns if turn in edges or turn == ring[0]), edge)
        if ring:
            rings.append(_shape(dungeon, floor, ring, stream))
    return rings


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


def _shape(dungeon: DungeonMap, floor: int, ring: list[_Edge], stream: Stream) -> list[Point]:
    rooms = [dungeon.room_at((floor, x + (dx - dy - 1) // 2, y + (dx + dy - 1) // 2)) for x, y, dx, dy in ring]
    curved = [room if room and room.shape in ("round", "cave") else None for room in rooms]
    points: list[Point] = []
    for number, (x, y, dx, dy) in enumerate(ring):
        room, before = curved[number], curved[number - 1]
        bends = ring[number - 1][2:] != (dx, dy)
        if not (room and before) and (room or before or bends):
            points.append((x, y))
        if room and room.shape == "round":
            points += [_on_circle(room, x + dx * part, y + dy * part) for part in (0.35, 0.65)]
        elif room:
            for part in (0.3, 0.7):
                bulge = stream.uniform(-_ROUGHNESS, _ROUGHNESS)
                points.append((x + dx * part + dy * bulge, y + dy * part - dx * bulge))
    return [*points, points[0]]


def _on_circle(room: Room, x: float, y: float) -> Point:
    middle_x, middle_y = room.x + room.width / 2, room.y + room.height / 2
    stretch = room.width / 2 / (hypot(x - middle_x, y - middle_y) or 1)
    return middle_x + (x - middle_x) * stretch, middle_y + (y - middle_y) * stretch
