"""A sheet as PNG. Pillow draws hard edges, so the picture is drawn larger and then reduced."""

from io import BytesIO
from math import isqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lootwright import limits
from lootwright.dungeon.exports.drawing import draw_page
from lootwright.dungeon.exports.fonts import can_print, font_for
from lootwright.dungeon.exports.marks import pick_floors
from lootwright.dungeon.exports.sheet import PAPER, Figure, Label, Sheet
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.values import whole
from lootwright.dungeon.queries.dungeon_map import DungeonMap

_SCALE = 24
_MANY_CORNERS = 100
_WORKING_PIXELS = 42_000_000


def to_png(dungeon: DungeonMap, floor: int | None, player: bool, scale: int | None) -> bytes:
    floors = len(pick_floors(dungeon, floor))
    page = (max(dungeon.width, 24) + 3) * (floors * (dungeon.height + 3) + 10)  # at most, in cells
    scale = pick_scale(page, scale, _SCALE)
    return encode(paint(draw_page(dungeon, floor, player, can_print), scale))


def pick_scale(cells: int, asked: int | None, usual: int) -> int:
    """Pixels to a cell: fewer than usual on a large map."""
    if asked is None:
        return max(1, min(usual, isqrt(_WORKING_PIXELS // cells)))
    most = isqrt(limits.PICTURE_PIXELS // cells)
    if whole("scale", asked, 1) > most:
        raise DungeonError(
            f"at a scale of {asked} the picture is past the limit of {limits.PICTURE_PIXELS:,} pixels",
            f"Ask for a scale of {most} at most, for one floor at a time, or for SVG.",
        )
    return asked


def paint(sheet: Sheet, scale: int, transparent: bool = False) -> Image.Image:
    width, height = round(sheet.width * scale), round(sheet.height * scale)
    zoom = max(1, min(3, isqrt(_WORKING_PIXELS // (width * height))))
    image = Image.new("RGBA" if transparent else "RGB", (width * zoom, height * zoom), 0 if transparent else PAPER)
    pen = ImageDraw.Draw(image)
    for item in sheet.items:
        if isinstance(item, Figure):
            _paint_figure(image, pen, item, scale * zoom)
        else:
            _paint_label(pen, item, scale * zoom)
    return image.reduce(zoom) if zoom > 1 else image


def encode(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def _paint_figure(image: Image.Image, pen: ImageDraw.ImageDraw, figure: Figure, scale: int) -> None:
    lines = [[(x * scale - 0.5, y * scale - 0.5) for x, y in line] for line in figure.lines]
    if figure.fill and len(lines) == 1 and len(lines[0]) < _MANY_CORNERS:
        pen.polygon(lines[0], figure.fill)
    elif figure.fill:
        arrays = [np.array(line) for line in lines]
        points = np.concatenate(arrays)
        corner = np.floor(points.min(axis=0))  # a mask only as large as the figure, which may be one of many
        width, height = (points.max(axis=0) - corner + 2).astype(int).tolist()
        mask = _inside([line - corner for line in arrays], width, height)
        image.paste(figure.fill, (int(corner[0]), int(corner[1])), mask)
    if figure.stroke:
        width = max(1, round(figure.width * scale))
        for line in lines:
            pen.line(line, figure.stroke, width)
            for point in line if width > 4 else ():
                pen.circle(point, (width - 1) / 2, figure.stroke)


def _inside(lines: list[NDArray[np.float64]], width: int, height: int) -> Image.Image:
    """The pixels with an odd number of lines to their left.

    Pillow's polygons have no holes, and test every edge on every row, so their time grows faster than the area.
    """
    x, y = np.concatenate([line[:-1] for line in lines]).T
    next_x, next_y = np.concatenate([line[1:] for line in lines]).T
    top, bottom = np.ceil(np.sort([y, next_y], axis=0)).clip(0, height).astype(int)
    edges = np.repeat(np.arange(len(x)), bottom - top)  # each once for every row that it crosses
    rows = np.arange(len(edges)) + (bottom - np.cumsum(bottom - top))[edges]
    columns = x[edges] + (rows - y[edges]) * (next_x - x)[edges] / (next_y - y)[edges]
    flips = np.zeros((height, width + 1), bool)
    np.logical_xor.at(flips, (rows, np.ceil(columns).clip(0, width).astype(int)), True)
    return Image.fromarray(np.logical_xor.accumulate(flips[:, :width], axis=1))


def _paint_label(pen: ImageDraw.ImageDraw, label: Label, scale: int) -> None:
    size = round(label.size * scale)
    if size >= 4:
        point = label.x * scale, label.baseline * scale
        weight = size // 40 if label.centred else 0
        anchor = "ms" if label.centred else "ls"
        pen.text(point, label.text, label.colour, font_for(label.text, size), anchor, stroke_width=weight)
