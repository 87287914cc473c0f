"""A sheet as SVG."""

from html import escape

from lootwright.dungeon.exports.drawing import draw_page
from lootwright.dungeon.exports.sheet import PAPER, Figure, Label
from lootwright.dungeon.planning.values import whole
from lootwright.dungeon.queries.dungeon_map import DungeonMap

_UNITS = 100  # to a cell, so that whole numbers are fine enough
_SCALE = 14


def to_svg(dungeon: DungeonMap, floor: int | None, player: bool, scale: int | None) -> str:
    pixels = _SCALE if scale is None else whole("scale", scale, 1)
    sheet = draw_page(dungeon, floor, player)
    width, height = _units(sheet.width), _units(sheet.height)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{round(sheet.width * pixels)}" height="{round(sheet.height * pixels)}" fill-rule="evenodd"'
            ' stroke-linecap="round" stroke-linejoin="round" font-family="Helvetica, Arial, sans-serif">',
            f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
            *[_figure(item) if isinstance(item, Figure) else _label(item) for item in sheet.items],
            "</svg>\n",
        ]
    )


def _figure(figure: Figure) -> str:
    path = "".join("M" + " ".join(f"{_units(x)},{_units(y)}" for x, y in line) for line in figure.lines)
    stroke = f' stroke="{figure.stroke}" stroke-width="{_units(figure.width)}"' if figure.stroke else ""
    return f'<path d="{path}" fill="{figure.fill or "none"}"{stroke}/>'


def _label(label: Label) -> str:
    anchor = ' text-anchor="middle" font-weight="bold"' if label.centred else ""
    return (
        f'<text x="{_units(label.x)}" y="{_units(label.baseline)}" font-size="{_units(label.size)}"'
        f' fill="{label.colour}"{anchor}>{escape(label.text)}</text>'
    )


def _units(cells: float) -> int:
    return round(cells * _UNITS)
