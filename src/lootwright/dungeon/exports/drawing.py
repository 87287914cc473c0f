"""Lays a dungeon out on a sheet, in the manner of a printed adventure's map."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import cos, pi, sin
from unicodedata import east_asian_width

from lootwright.dungeon.exports.marks import (
    GROUNDS,
    INWARD,
    KINDS,
    SCALE,
    Mark,
    entrance_side,
    find_flights,
    find_marks,
    pick_floors,
    room_labels,
    title,
)
from lootwright.dungeon.exports.outline import Point, length_of, open_grid, outlines, patches, spans
from lootwright.dungeon.exports.sheet import INK, PAPER, Sheet, box
from lootwright.dungeon.exports.symbols import door_lines, draw_doors, draw_mark, draw_stairwell, draw_steps
from lootwright.dungeon.grid.model import TERRAIN, Cell
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.sampling import Stream

_MARGIN, _HEADING, _LEGEND_ROW = 1.5, 2.0, 1.8
_ROCK_TINT = "#ebe6dc"
_SHORES = {"water": "#5b9bc4", "rubble": "#a39a8a", "lava": "#b23a16"}
_NARROWEST = 24  # cells, so that the heading fits
_LARGEST_HATCHED = 50_000  # cells; on a larger map the strokes would be too fine to see


def draw_page(
    dungeon: DungeonMap, floor: int | None, player: bool, can_print: Callable[[str], bool] = lambda text: True
) -> Sheet:
    """The floors one under another, each with a heading, and then a legend."""
    dungeon = dungeon.without_secrets() if player else dungeon
    titles = title(dungeon, player), title(dungeon, True), title(dungeon, player, named=False)
    name = next(filter(can_print, titles), "Dungeon")[:80]
    floors, marks = pick_floors(dungeon, floor), find_marks(dungeon, player)
    width = max(dungeon.width, _NARROWEST)
    sheet = Sheet(width + 2 * _MARGIN, 0)
    top = _MARGIN / 2
    for number in floors:
        sheet.origin = _MARGIN, top
        heading = name + (f", floor {number}" if dungeon.floors > 1 else "")
        sheet.write(0.3, _HEADING / 4, heading, min(1.3, 1.7 * width / _letter_widths(heading)), centred=False)
        sheet.origin = floor_origin(dungeon, top)
        draw_floor(sheet, dungeon, number, marks[number])
        for cell, text in [] if player else room_labels(dungeon, number, _taken(dungeon, marks[number]), 0.76):
            x, y, half = cell.x + round(len(text) * 0.76) / 2, cell.y + 0.5, 0.33 * len(text) + 0.1
            if (room := dungeon.room_at(cell)) and room.shape == "maze":  # whose walls would run through it
                sheet.draw([box(x - half, y - 0.6, x + half, y + 0.6)], PAPER, INK, 0.05)
            sheet.write(x, y, text, 1.15)
        top += _HEADING + dungeon.height + 1
    sheet.origin = _MARGIN, top
    kinds = {mark.kind for number in floors for mark in marks[number]}
    kinds.update([ground for number in floors for ground in dungeon.terrain(number)])
    kinds.update(["door" for number in floors if list(find_doors(dungeon, number))])
    kinds.update(["steps down" for number in floors if find_flights(dungeon, number)])
    sheet.height = top + _draw_legend(sheet, kinds, width) + _MARGIN / 2
    return sheet


def draw_table(dungeon: DungeonMap, floors: list[int]) -> Sheet:
    """The picture for a virtual tabletop: the floors one under another, with nothing marked but stairs."""
    sheet = Sheet(dungeon.width, dungeon.height * len(floors))
    marks = find_marks(dungeon, player=True)
    for place, number in enumerate(floors):
        sheet.origin = 0, place * dungeon.height
        stairs = [mark for mark in marks[number] if mark.kind in ("up", "down")]
        draw_floor(sheet, dungeon, number, stairs, dungeon.secrets)
    return sheet


def floor_origin(dungeon: DungeonMap, top: float = _MARGIN / 2) -> Point:
    """Where a floor's first cell is on the sheet, in cells. By default, that of the floor at the top."""
    return _MARGIN + max(0, _NARROWEST - dungeon.width) / 2, top + _HEADING


def draw_floor(sheet: Sheet, dungeon: DungeonMap, floor: int, marks: list[Mark], solid: Sequence[Cell] = ()) -> None:
    """The cells of `solid` are drawn as rock."""
    walls = outlines(dungeon, floor, solid)
    is_maze = any(room.shape == "maze" for room in dungeon.rooms)  # where even an open bay looks like a room
    for rock in [box(0, 0, dungeon.width, dungeon.height)] if is_maze else list(filter(_is_pocket, walls)):
        sheet.draw([rock], _ROCK_TINT)
    sheet.draw(walls, "", _ROCK_TINT, 1.3)
    if dungeon.width * dungeon.height * dungeon.floors <= _LARGEST_HATCHED:
        sheet.draw(list(_hatching(walls, Stream(dungeon.seed, "hatching", floor))), "", "#8f877a", 0.05)
    sheet.draw(walls, PAPER)
    terrain = dungeon.terrain(floor)
    for name in sorted(terrain, key=lambda name: not TERRAIN[name]):
        sheet.draw(patches(dungeon, terrain[name]), GROUNDS[name].colour, _SHORES.get(name, INK), 0.08)
    seen, walked = open_grid(dungeon, floor, solid), dungeon.grid(floor)
    squares = [_merged(row, walked[y], True) for y, row in enumerate(seen)] if seen != walked else seen
    sheet.draw(list(_grid_lines(squares, dungeon.rough)), "", "#ccc7bc", 0.045)
    sheet.draw(walls, "", INK, 0.2)
    if dungeon.entrance and dungeon.entrance.floor == floor:
        _open_entrance(sheet, dungeon, dungeon.entrance)
    secrets = {(x + 0.5, y + 0.5) for level, x, y in dungeon.secrets if level == floor}
    doors = list(find_doors(dungeon, floor))
    draw_doors(sheet, [door_lines(x, y, is_upright) for x, y, is_upright in doors if (x, y) not in secrets])
    for flight in find_flights(dungeon, floor):
        down_x, down_y = flight.downhill
        draw_steps(sheet, flight.cell.x + 0.5, flight.cell.y + 0.5, down_x, down_y)
    for mark in reversed(marks):  # so that contents do not cover keys or stairs
        if mark.kind == "start" and not dungeon.entrance:
            draw_stairwell(sheet, mark.cell.x + 0.5, mark.cell.y + 0.5)
        draw_mark(sheet, mark, mark.cell.x + 0.5, mark.cell.y + 0.5)


def find_doors(dungeon: DungeonMap, floor: int) -> Iterator[tuple[float, float, bool]]:
    """The middle of each, and whether it is upright."""
    for y, row in enumerate(dungeon.grid(floor)):
        for x, end in spans(r"\+", row):
            yield x + 0.5, y + 0.5, row[end : end + 1].strip() != ""


def _letter_widths(text: str) -> int:
    """Exported code has its own."""
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def _is_pocket(wall: list[Point]) -> bool:
    """Whether it goes round more rock than a pillar. Left white, that would look like a room."""
    twice_the_area = 0.0
    for (x, y), (next_x, next_y) in list(pairwise(wall)):
        twice_the_area += next_x * y - x * next_y
    return twice_the_area > 2


def _taken(dungeon: DungeonMap, marks: list[Mark]) -> set[Cell]:
    """Where a room's number would be covered."""
    taken = {mark.cell for mark in marks}
    if not dungeon.entrance:
        level, x, y = dungeon.start
        taken.update([Cell(level, x + dx, y + dy) for dx, dy in INWARD.values()])
    return taken


def _open_entrance(sheet: Sheet, dungeon: DungeonMap, entrance: Cell) -> None:
    """Rubs out the wall across its outer end."""
    dx, dy = INWARD[entrance_side(dungeon)]
    x, y = entrance.x + 0.5 - dx * 0.85, entrance.y + 0.5 - dy * 0.85
    across, down = 0.4 + 0.1 * abs(dx), 0.4 + 0.1 * abs(dy)
    sheet.draw([box(x - across, y - down, x + across, y + down)], PAPER)


def _grid_lines(grid: list[str], rough: bool) -> Iterator[list[Point]]:
    """Round every open cell, to be drawn over by straight walls. Where walls are rough, only between open cells."""
    letters = [list(row) for row in grid]
    columns = ["".join([row[x] for row in letters]) for x in range(len(grid[0]))]
    for turned, rows in ((False, grid), (True, columns)):
        for level in range(1, len(rows)):
            for start, end in spans("[^ ]+", _merged(rows[level - 1], rows[level], rough)):
                yield [(level, start), (level, end)] if turned else [(start, level), (end, level)]


def _merged(one: str, other: str, needs_both: bool) -> str:
    """A row that is open where both are, or else where either is."""
    return "".join([a if (a < b) == needs_both else b for a, b in zip(one, other, strict=True)])


def _hatching(walls: list[list[Point]], stream: Stream) -> Iterator[list[Point]]:
    """Tufts of three strokes along the rock side of the walls, each turned against the last."""
    angle = 0.0
    for wall in walls:
        ahead = 0.0
        for (x, y), (next_x, next_y) in list(pairwise(wall)):
            length = length_of(next_x - x, next_y - y)
            while ahead < length:
                along_x, along_y = (next_x - x) / length, (next_y - y) / length
                out = stream.uniform(0.3, 0.42)
                middle_x, middle_y = x + along_x * ahead + along_y * out, y + along_y * ahead - along_x * out
                angle += stream.uniform(pi / 3, 2 * pi / 3)
                across, down = cos(angle), sin(angle)
                for shift in (-0.17, 0.0, 0.17):
                    half = stream.uniform(0.2, 0.3)
                    left, top = middle_x - down * shift, middle_y + across * shift
                    yield [(left - across * half, top - down * half), (left + across * half, top + down * half)]
                ahead += 0.56
            ahead -= length


def _draw_legend(sheet: Sheet, kinds: set[str], width: float) -> float:
    """Gives its height."""
    x, y = 0.0, _LEGEND_ROW / 2
    for name in [*[name for name in ("door", "steps down", *KINDS, *GROUNDS) if name in kinds], SCALE]:
        text = KINDS[name].legend if name in KINDS else name
        length = 3 + 0.45 * len(text)
        if x + length > width + 1:
            x, y = 0, y + _LEGEND_ROW
        if name == "door":
            draw_doors(sheet, [door_lines(x + 0.8, y, True)])
        elif name in KINDS:
            draw_mark(sheet, Mark(name, Cell(0, 0, 0), KINDS[name].colour, "A"), x + 0.8, y)
        elif name == "steps down":
            draw_steps(sheet, x + 0.8, y, 1, 0)
        else:
            fill = GROUNDS[name].colour if name in GROUNDS else PAPER
            sheet.draw([box(x + 0.3, y - 0.5, x + 1.3, y + 0.5)], fill, _SHORES.get(name, INK))
        sheet.write(x + 1.9, y, text, 0.9, centred=False)
        x += length
    return y + _LEGEND_ROW / 2
