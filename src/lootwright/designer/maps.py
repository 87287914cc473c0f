"""A dungeon as the page shows it, and as files to download."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from lootwright.designer.exporting import Download, download
from lootwright.designer.trials import Dropped, describe
from lootwright.dungeon import Dungeon, dig
from lootwright.dungeon.exports.drawing import floor_origin
from lootwright.dungeon.model import Hallway, Room

SECRET_FORMATS = ".json", ".md"  # they have no players' version


class RoomCard(NamedTuple):
    id: int
    box: tuple[float, float, int, int]  # on the picture, in cells
    role: str
    facts: str
    ways: list[str]  # out of it, with their locks and stairs
    contents: list[tuple[str, Dropped]]  # each with its pool


class Picture(NamedTuple):
    svg: str
    summary: str
    rooms: list[RoomCard]


def draw(request: Mapping[str, Any], floor: int, player: bool) -> Picture:
    """`request` holds the arguments of dig(). The players' picture comes with nothing about its rooms."""
    dungeon = dig(**request)
    if player:
        return Picture(dungeon.to_svg(floor=floor, player=True), "", [])
    left, top = floor_origin(dungeon)
    cards = []
    for room in dungeon.rooms:
        if room.floor == floor:
            facts = f"{room.shape.capitalize()}, {room.width} × {room.height}, depth {room.depth}"
            keys = [key.name for key in dungeon.keys if dungeon.room_at(key.cell) is room]
            contents = [("key", Dropped(f"the {name} key", "", [])) for name in keys]
            contents += [(content.pool, describe(content.drop)) for content in room.contents]
            box = left + room.x, top + room.y, room.width, room.height
            cards.append(RoomCard(room.id, box, room.role, facts, _ways(dungeon, room), contents))
    summary = f"Rooms: {len(dungeon.rooms)}. On the main path: {len(dungeon.main_path)}."
    return Picture(dungeon.to_svg(floor=floor), summary, cards)


def export(request: Mapping[str, Any], extension: str, floor: int | None, player: bool) -> Download:
    """With no `floor` it has them all."""
    dungeon = dig(**request)
    floor = None if extension == ".json" else floor
    player = player or extension == ".dd2vtt"  # whose picture is always theirs
    # From the seed, players could make the whole map.
    words = ["dungeon", "players" if player else "seed-" + re.sub(r"\W+", "-", str(request["seed"]))[:40]]
    if dungeon.floors > 1:
        words.append("all-floors" if floor is None else f"floor-{floor}")
    return download("-".join(words) + extension, partial(dungeon.save, floor=floor, player=player))


def _ways(dungeon: Dungeon, room: Room) -> list[str]:
    locks = {lock.cell: lock.key for lock in dungeon.locks}
    ways = []
    for link in sorted(room.links, key=lambda link: link.other(room.id)):
        other = dungeon.rooms[link.other(room.id)]
        if isinstance(link, Hallway):
            rise = other.elevation - room.elevation
            notes = [f"steps {'up' if rise > 0 else 'down'}"] * bool(rise)
            notes += [f"locked: needs the {locks[cell]} key" for cell in link.cells if cell in locks]
            ways.append(", ".join([f"To room {other.id}", *notes]))
        else:
            ways.append(
                f"Stairs {'down' if other.floor > room.floor else 'up'} to room {other.id}, on floor {other.floor}"
            )
    return ways
