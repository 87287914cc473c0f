"""A picture as a list of figures and labels, measured in cells. SVG and PNG are both made from it."""

from math import cos, sin, tau
from typing import NamedTuple

from lootwright.dungeon.exports.outline import Point

INK, PAPER = "#26221e", "#ffffff"


class Figure(NamedTuple):
    """Lines with round ends. If it is filled, a closed line inside another makes a hole."""

    lines: list[list[Point]]
    fill: str
    stroke: str
    width: float


class Label(NamedTuple):
    """Its point is at the middle of the text, or at its left end."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    centred: bool

    @property
    def baseline(self) -> float:
        return self.y + 0.36 * self.size


class Sheet:
    """What is drawn is moved by `origin`."""

    def __init__(self, width: float, height: float) -> None:
        self.width = width
        self.height = height
        self.origin: Point = (0, 0)
        self.items: list[Figure | Label] = []

    def draw(self, lines: list[list[Point]], fill: str = "", stroke: str = "", width: float = 0.07) -> None:
        left, top = self.origin
        if lines:
            self.items.append(Figure([[(left + x, top + y) for x, y in line] for line in lines], fill, stroke, width))

    def write(self, x: float, y: float, text: str, size: float, colour: str = INK, centred: bool = True) -> None:
        self.items.append(Label(self.origin[0] + x, self.origin[1] + y, text, size, colour, centred))


def box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def star(x: float, y: float, radii: list[float]) -> list[Point]:
    """Corners at even angles from the top, each at its own distance."""
    turn = tau / len(radii)
    corners = [(x + radius * sin(turn * at), y - radius * cos(turn * at)) for at, radius in enumerate(radii)]
    return [*corners, corners[0]]


def circle(x: float, y: float, radius: float) -> list[Point]:
    return star(x, y, [radius] * 20)
