"""The symbols of a map, each about a cell wide, around (x, y). They differ in outline, to print without colour."""

from lootwright.dungeon.exports.marks import INWARD, Mark
from lootwright.dungeon.exports.outline import Point
from lootwright.dungeon.exports.sheet import INK, PAPER, Sheet, box, circle, star


def draw_mark(sheet: Sheet, mark: Mark, x: float, y: float) -> None:
    kind, colour = mark.kind, mark.colour
    if kind == "start":
        sheet.draw([circle(x, y, 0.55)], colour, INK)
        sheet.draw([[(x - 0.18, y - 0.3), (x + 0.33, y), (x - 0.18, y + 0.3), (x - 0.18, y - 0.3)]], PAPER)
    elif kind == "goal":
        sheet.draw([star(x, y, [0.7, 0.3] * 5)], colour, INK)
    elif kind in ("down", "up"):
        way = 1 if kind == "down" else -1
        sheet.draw([box(x - 0.56, y - 0.56, x + 0.56, y + 0.56)], "#d9ebf6", INK, 0.09)
        treads = [(y + way * (0.2 * step - 0.3), 0.38 - 0.11 * step) for step in range(4)]
        sheet.draw([[(x - half, level), (x + half, level)] for level, half in treads], "", INK, 0.1)
    elif kind == "lock":
        sheet.draw([circle(x, y - 0.4, 0.3)], "", INK, 0.12)
        sheet.draw([box(x - 0.5, y - 0.36, x + 0.5, y + 0.56)], colour, INK)
        sheet.write(x, y + 0.1, mark.glyph, 0.85, PAPER)
    elif kind == "key":
        bit = [[(x + at, y), (x + at, y + 0.28)] for at in (0.42, 0.66)]
        sheet.draw([[(x, y), (x + 0.66, y)], *bit], "", colour, 0.16)
        sheet.draw([circle(x - 0.25, y, 0.48)], colour)
        sheet.write(x - 0.25, y, mark.glyph.upper(), 0.75, PAPER)
    elif kind == "boss":
        sheet.draw([star(x, y, [0.68, 0.44] * 9)], colour, INK)
        sheet.draw([circle(x, y, 0.17)], PAPER)
    elif kind == "enemy":
        sheet.draw([circle(x, y, 0.38)], colour, INK)
        if 1 < mark.quantity < 100:
            sheet.write(x, y, str(mark.quantity), 0.6 if mark.quantity < 10 else 0.45, PAPER)
    elif kind == "trap":
        sheet.draw([star(x, y + 0.1, [0.5] * 3)], "#fbd9a8", INK)
        sheet.draw([[(x, y - 0.1), (x, y + 0.08)], [(x, y + 0.22), (x, y + 0.23)]], "", INK, 0.08)
    elif kind == "treasure":
        sheet.draw([box(x - 0.38, y - 0.28, x + 0.38, y + 0.28)], colour, INK)
        sheet.draw([[(x - 0.38, y - 0.05), (x + 0.38, y - 0.05)], [(x, y - 0.1), (x, y + 0.08)]], "", INK)
    elif kind == "secret":
        across, down = (0.0, 0.55) if mark.name == "upright" else (0.55, 0.0)
        sheet.draw([[(x - across, y - down), (x + across, y + down)]], "", INK, 0.2)
        sheet.draw([circle(x, y, 0.42)], PAPER, colour, 0.09)
        sheet.write(x, y, "S", 0.75, colour)
    elif kind == "barred":
        across, down = (0.17, 0.72) if mark.name == "upright" else (0.72, 0.17)
        sheet.draw([box(x - across, y - down, x + across, y + down)], colour, INK, 0.09)
        sheet.draw([[(x - 0.3, y - 0.3), (x + 0.3, y + 0.3)], [(x - 0.3, y + 0.3), (x + 0.3, y - 0.3)]], "", INK, 0.12)
    elif kind == "entrance":
        dx, dy = INWARD.get(mark.name, (1, 0))
        for back in 0.1, 0.5:
            corners = (-back, -0.27), (0.3 - back, 0.0), (-back, 0.27)
            sheet.draw([[(x + dx * on - dy * off, y + dy * on + dx * off) for on, off in corners]], "", colour, 0.14)
    else:
        sheet.draw([star(x, y, [0.42] * 4)], colour, INK)


def draw_stairwell(sheet: Sheet, x: float, y: float) -> None:
    """Winding stairs from outside, round the start."""
    sheet.draw([circle(x, y, 1.1)], "#d9ebf6", INK, 0.09)
    sheet.draw([[(x, y), corner] for corner in star(x, y, [1.08] * 10)], "", INK)


def door_lines(x: float, y: float, upright: bool) -> list[Point]:
    """An upright door is one that is passed from west to east."""
    across, down = (0.17, 0.5) if upright else (0.5, 0.17)
    return box(x - across, y - down, x + across, y + down)


def draw_doors(sheet: Sheet, doors: list[list[Point]]) -> None:
    for door in doors:
        sheet.draw([door], "#e9d3ae", INK, 0.09)


def draw_steps(sheet: Sheet, x: float, y: float, down_x: int, down_y: int) -> None:
    """The treads narrow on the way down."""
    treads: list[list[Point]] = []
    for step in range(4):
        along, half = 0.24 * step - 0.36, 0.42 - 0.1 * step
        middle_x, middle_y = x + down_x * along, y + down_y * along
        treads.append(
            [(middle_x - down_y * half, middle_y - down_x * half), (middle_x + down_y * half, middle_y + down_x * half)]
        )
    sheet.draw(treads, "", INK, 0.08)
