"""A dungeon in characters, with a legend."""

from collections.abc import Iterator
from itertools import groupby

from lootwright.dungeon.exports.marks import GROUNDS, KINDS, find_flights, find_marks, pick_floors, room_labels, title
from lootwright.dungeon.queries.dungeon_map import DungeonMap

Piece = tuple[str, str]  # text, and its style: "bold", a colour such as "#a08055", both or neither

_GROUND = {".": ("room", "#8a8a8a"), "#": ("hallway", "#a08055"), "+": ("door", "bold #c89b3c")}
_STEPS = "=", "bold #3c8dbc"
_LEGEND_WIDTH = 80


def to_text(dungeon: DungeonMap, floor: int | None, player: bool) -> str:
    return "\n".join("".join(text for text, _ in line) for line in styled_lines(dungeon, floor, player))


def styled_lines(dungeon: DungeonMap, floor: int | None, player: bool) -> Iterator[list[Piece]]:
    dungeon = dungeon.without_secrets() if player else dungeon
    marks = find_marks(dungeon, player)
    legend = {name: (glyph, style) for glyph, (name, style) in _GROUND.items()}
    kinds: set[str] = set()
    yield [(title(dungeon, player, named=False), "bold")]
    for number in pick_floors(dungeon, floor):
        over: dict[tuple[int, int], Piece] = {}
        for name, cells in dungeon.terrain(number).items():
            legend[name] = GROUNDS[name].glyph, GROUNDS[name].colour
            over.update({cell[1:]: legend[name] for cell in cells})
        for flight in find_flights(dungeon, number):
            over[flight.cell[1:]] = legend["steps"] = _STEPS
        for mark in marks[number]:
            over[mark.cell[1:]] = mark.glyph, f"bold {mark.colour}"
            kinds.add(mark.kind)
        for cell, text in () if player else room_labels(dungeon, number, {mark.cell for mark in marks[number]}, 1):
            over.update({(cell.x + place, cell.y): (digit, "bold") for place, digit in enumerate(text)})
        if dungeon.floors > 1:
            yield []
            yield [(f"Floor {number}", "bold")]
        for y, row in enumerate(dungeon.grid(number)):
            pieces = [
                over.get((x, y)) or (glyph, _GROUND[glyph][1] if glyph != " " else "") for x, glyph in enumerate(row)
            ]
            while pieces and pieces[-1][0] == " ":
                pieces.pop()
            runs = groupby(pieces, key=lambda piece: piece[1])
            yield [("".join(text for text, _ in run), style) for style, run in runs]
    if not player:
        legend["room number"] = "0-9", "bold"
    for name, kind in KINDS.items():
        if name in kinds:
            glyph = {"lock": "A-Z", "key": "a-z"}.get(name, kind.glyph)
            legend[kind.legend] = glyph, f"bold {kind.colour}"
    yield from _wrap(legend)


def _wrap(legend: dict[str, Piece]) -> Iterator[list[Piece]]:
    line: list[Piece] = []
    for name, sample in legend.items():
        if sum(len(text) for text, _ in (*line, sample)) + len(name) + 4 > _LEGEND_WIDTH:
            yield line
            line = []
        line += ("   " if line else "", ""), sample, (f" {name}", "")
    yield line
