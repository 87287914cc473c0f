"""A dungeon as the page shows it, and as files to download."""

import re
from collections.abc import Mapping
from functools import partial
from secrets import token_hex
from typing import Any, NamedTuple

from lootwright.designer.exporting import Download, download
from lootwright.designer.trials import describe
from lootwright.dungeon import Dungeon, dig
from lootwright.dungeon.exports.drawing import floor_origin
from lootwright.dungeon.exports.room_key import Line, RoomKey
from lootwright.dungeon.grid.model import DungeonError, Room
from lootwright.dungeon.planning.known_tables import table_for
from lootwright.dungeon.planning.pools import POOLS
from lootwright.tables import Deck

SECRET_FORMATS = ".json", ".md"  # they have no players' version


class RoomCard(NamedTuple):
    number: int  # as on the map
    boxes: list[tuple[float, float, int, int]]  # on the picture, in cells
    heading: str
    look: str
    exits: list[Line]
    contents: list[tuple[str, str, tuple[str, ...]]]  # each pool, its drop in words, and the data of a card's parts


class Picture(NamedTuple):
    svg: str
    summary: str
    rooms: list[RoomCard]


def pool_tables(deck: Deck | None) -> list[str]:
    """If they are in doubt it gives their names, so that digging comes to say why."""
    try:
        return [table for name in POOLS if deck and (table := table_for(deck, name))]
    except DungeonError:
        return list(POOLS)


def draw(request: Mapping[str, Any], floor: int, player: bool) -> Picture:
    """`request` holds the arguments of dig(). The players' picture comes with nothing about its rooms."""
    dungeon = dig(**request)
    if player:
        return Picture(dungeon.to_svg(floor=floor, player=True), "", [])
    left, top = floor_origin(dungeon)
    cards: list[RoomCard] = []
    for room, number, heading, look, lines, exits in RoomKey(dungeon).sections(floor):
        keys: list[tuple[str, ...]] = [()] * (len(lines) - len(room.contents))  # they come first, and have no parts
        parts = keys + [describe(each.drop).parts for each in room.contents]
        contents = [(*line, told) for line, told in zip(lines, parts, strict=True)]
        boxes = [(left + x, top + y, width, height) for x, y, width, height in _boxes(dungeon, room)]
        cards.append(RoomCard(number, boxes, heading, f"{look} Depth {room.depth}.", exits, contents))
    summary = f"Rooms: {len(dungeon.rooms)}. On the main path: {len(dungeon.main_path)}."
    return Picture(dungeon.to_svg(floor=floor), summary, cards)


def export(request: Mapping[str, Any], extension: str, floor: int | None, player: bool) -> Download:
    """With no `floor` it has them all."""
    dungeon = dig(**request)
    floor = None if extension == ".json" else floor
    player = player or extension == ".dd2vtt"  # whose picture is always theirs
    # From the seed, players could make the whole map.
    words = ["dungeon", "players" if player else "seed-" + re.sub(r"\W+", "-", str(request["seed"]))[:40]]
    if extension == ".foundry.json":  # their browsers fetch its picture by name, from a folder that has others
        words[1] = f"scene-{token_hex(3)}"
    if dungeon.floors > 1:
        words.append("all-floors" if floor is None else f"floor-{floor}")
    return download("-".join(words) + extension, partial(dungeon.save, floor=floor, player=player))


def _boxes(dungeon: Dungeon, room: Room) -> list[tuple[int, int, int, int]]:
    """A stretch of maze winds through the boxes of others, so it has one for each of its cells."""
    if room.shape != "maze":
        return [(room.x, room.y, room.width, room.height)]
    cells = ((room.x + x, room.y + y) for x in range(room.width) for y in range(room.height))
    return [(x, y, 1, 1) for x, y in cells if dungeon.room_at((room.floor, x, y)) is room]
