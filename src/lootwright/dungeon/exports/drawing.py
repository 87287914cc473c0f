"""Lays a dungeon out on a sheet, in the manner of a printed adventure's map."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import cos, hypot, pi, sin

from lootwright.dungeon.dungeon_map import DungeonMap
from lootwright.dungeon.exports.marks import KINDS, Mark, find_flights, find_marks, pick_floors, room_labels, title
from lootwright.dungeon.exports.outline import Point, outlines
from lootwright.dungeon.exports.sheet import INK, PAPER, Sheet
from lootwright.dungeon.exports.symbols import door_lines, draw_doors, draw_mark, draw_steps
from lootwright.dungeon.model import Cell
from lootwright.sampling import Stream

_MARGIN, _HEADING, _LEGEND_ROW = 1.5, 2.0, 1.8
_NARROWEST = 24  # cells, so that the heading fits
_LARGEST_HATCHED = 50_000  # cells; on a larger map the strokes would be too fine to see


def draw_page(dungeon: DungeonMap, floor: int | None, player: bool) -> Sheet:
    """The floors one under another, each with a heading, and then a legend."""
    floors, marks = pick_floors(dungeon, floor), find_marks(dungeon, player)
    width = max(dungeon.width, _NARROWEST)
    sheet = Sheet(width + 2 * _MARGIN, 0)
    top = _MARGIN / 2
    for number in floors:
        sheet.origin = _MARGIN, top
        heading = title(dungeon, player)[:60] + (f", floor {number}" if dungeon.floors > 1 else "")
        sheet.write(0.3, _HEADING / 2, heading, min(1.3, 1.7 * width / len(heading)), centred=False)
        sheet.origin = floor_origin(dungeon, top)
        draw_floor(sheet, dungeon, number, marks[number], labelled=not player)
        top += _HEADING + dungeon.height + 1
    sheet.origin = _MARGIN, top
    kinds = {mark.kind for number in floors for mark in marks[number]}
    has_steps = any(any(find_flights(dungeon, number)) for number in floors)
    sheet.height = top + _draw_legend(sheet, kinds, has_steps, width) + _MARGIN / 2
    return sheet


def floor_origin(dungeon: DungeonMap, top: float = _MARGIN / 2) -> Point:
    """Where a floor's first cell is on the sheet, in cells. By default, that of the floor at the top."""
    return _MARGIN + max(0, _NARROWEST - dungeon.width) / 2, top + _HEADING


def draw_floor(sheet: Sheet, dungeon: DungeonMap, floor: int, marks: list[Mark], labelled: bool) -> None:
    walls = outlines(dungeon, floor)
    sheet.draw(walls, "", "#ebe6dc", 1.3)
    if dungeon.width * dungeon.height * dungeon.floors <= _LARGEST_HATCHED:
        sheet.draw(list(_hatching(walls, Stream(dungeon.seed, "hatching", floor))), "", "#8f877a", 0.05)
    sheet.draw(walls, PAPER)
    sheet.draw(list(_grid_lines(dungeon.grid(floor))), "", "#ccc7bc", 0.045)
    sheet.draw(walls, "", INK, 0.2)
    draw_doors(sheet, [door_lines(*door) for door in find_doors(dungeon, floor)])
    for flight in find_flights(dungeon, floor):
        draw_steps(sheet, flight.cell.x + 0.5, flight.cell.y + 0.5, *flight.downhill)
    for mark in reversed(marks):  # so that contents do not cover keys or stairs
        draw_mark(sheet, mark, mark.cell.x + 0.5, mark.cell.y + 0.5)
    if labelled:
        taken = {mark.cell for mark in marks}
        for cell, text in room_labels(dungeon, floor, taken, 0.76):
            sheet.write(cell.x + round(len(text) * 0.76) / 2, cell.y + 0.5, text, 1.15)


def find_doors(dungeon: DungeonMap, floor: int) -> Iterator[tuple[float, float, bool]]:
    """The middle of each, and whether it is upright."""
    for y, row in enumerate(dungeon.grid(floor)):
        for door in re.finditer(r"\+", row):
            yield door.start() + 0.5, y + 0.5, row[door.end() : door.end() + 1].strip() != ""


def _grid_lines(grid: list[str]) -> Iterator[list[Point]]:
    """Round every open cell. Those along a straight wall are then drawn over."""
    for turned, rows in ((False, grid), (True, ["".join(column) for column in zip(*grid, strict=True)])):
        for level, (above, below) in enumerate(pairwise(rows), 1):
            for run in re.finditer("[^ ]+", "".join(map(max, above, below))):
                yield [(level, end) if turned else (end, level) for end in run.span()]


def _hatching(walls: list[list[Point]], stream: Stream) -> Iterator[list[Point]]:
    """Tufts of three strokes along the rock side of the walls, each turned against the last."""
    angle = 0.0
    for wall in walls:
        ahead = 0.0
        for (x, y), (next_x, next_y) in pairwise(wall):
            length = hypot(next_x - x, next_y - y)
            while ahead < length:
                along_x, along_y = (next_x - x) / length, (next_y - y) / length
                out = stream.uniform(0.3, 0.42)
                middle_x, middle_y = x + along_x * ahead + along_y * out, y + along_y * ahead - along_x * out
                angle += stream.uniform(pi / 3, 2 * pi / 3)
                across, down = cos(angle), sin(angle)
                for shift in (-0.17, 0, 0.17):
                    half = stream.uniform(0.2, 0.3)
                    left, top = middle_x - down * shift, middle_y + across * shift
                    yield [(left - across * half, top - down * half), (left + across * half, top + down * half)]
                ahead += 0.56
            ahead -= length


def _draw_legend(sheet: Sheet, kinds: set[str], has_steps: bool, width: float) -> float:
    """Gives its height."""
    x, y = 0.0, _LEGEND_ROW / 2
    for name in ["door", *["steps down"] * has_steps, *[name for name in KINDS if name in kinds]]:
        text = KINDS[name].legend if name in KINDS else name
        length = 3 + 0.45 * len(text)
        if x + length > width + 1:
            x, y = 0, y + _LEGEND_ROW
        if name == "door":
            draw_doors(sheet, [door_lines(x + 0.8, y, True)])
        elif name in KINDS:
            draw_mark(sheet, Mark(name, Cell(0, 0, 0), KINDS[name].colour, "A"), x + 0.8, y)
        else:
            draw_steps(sheet, x + 0.8, y, 1, 0)
        sheet.write(x + 1.9, y, text, 0.9, centred=False)
        x += length
    return y + _LEGEND_ROW / 2
