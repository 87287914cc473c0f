"""A scene for Foundry VTT, in the schema of version 13: a picture, walls, doors, and a note on each room."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from urllib.parse import quote

from lootwright.dungeon.exports.drawing import draw_table, find_doors
from lootwright.dungeon.exports.marks import INWARD, pick_floors, title
from lootwright.dungeon.exports.outline import Point, outlines, patches
from lootwright.dungeon.exports.png import encode, paint, pick_scale
from lootwright.dungeon.exports.room_key import RoomKey
from lootwright.dungeon.grid.model import TERRAIN, Cell
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.sealing import blank

_CORE_VERSION = "13.341"  # Foundry migrates what it imports from this version to its own
_SCALE = 50
_GRID_SIZE = 100  # Foundry stretches the picture to the scene, so this need not be its scale
_NONE, _NORMAL = 0, 20  # how a wall stops light, sight, sound and movement
_DOOR, _SECRET_DOOR = 1, 2
_LOCKED = 2

_Wall = tuple[Point, Point, dict[str, int]]


def to_foundry(
    dungeon: DungeonMap, floor: int | None, player: bool, scale: int | None, image: str
) -> tuple[str, bytes]:
    """The scene, and its picture, which it knows by the name `image`. The floors lie one under another."""
    dungeon, floors = dungeon.without_secrets() if player else dungeon, pick_floors(dungeon, floor)
    width, height = dungeon.width, dungeon.height * len(floors)
    key = None if player else RoomKey(dungeon)
    walls, notes = [], []
    for place, number in enumerate(floors):
        top = place * dungeon.height
        for start, end, settings in (*_walls(dungeon, number), *_doors(dungeon, number, player)):
            ends = [round(_GRID_SIZE * each) for x, y in (start, end) for each in (x, top + y)]
            walls.append(
                {"c": ends, **dict.fromkeys(("light", "sight", "sound", "move"), _NORMAL), "door": 0, "ds": 0}
                | settings
            )
        # Players can read a note that has no journal entry, once they see its place. So it says only what they see.
        for section in key.sections(number) if key else ():
            _, x, y = dungeon.middle(section.room, set())
            at = {"x": round(_GRID_SIZE * (x + 0.5)), "y": round(_GRID_SIZE * (top + y + 0.5))}
            notes.append({**at, "text": f"{section.number}. {section.look}", "iconSize": 40, "fontSize": 24})
    scene: dict[str, Any] = {
        "name": title(dungeon, player=True),
        "width": width * _GRID_SIZE,
        "height": height * _GRID_SIZE,
        "padding": 0,
        "background": {"src": quote(image)},
        "grid": {"type": 1, "size": _GRID_SIZE, "distance": 5, "units": "ft"},
        "tokenVision": True,
        "walls": walls,
        "notes": notes,
        "flags": {"lootwright": {"seal": blank("dungeon")}},
        "_stats": {"coreVersion": _CORE_VERSION},
    }
    picture = paint(draw_table(dungeon, floors), pick_scale(width * height, scale, _SCALE))
    return json.dumps(scene), encode(picture)


def _walls(dungeon: DungeonMap, floor: int) -> Iterator[_Wall]:
    for ring in outlines(dungeon, floor):
        yield from ((start, end, {}) for start, end in pairwise(ring))
    for name, cells in dungeon.terrain(floor).items():
        for ring in () if TERRAIN[name] else patches(dungeon, cells):
            yield from ((start, end, {"light": _NONE, "sight": _NONE, "sound": _NONE}) for start, end in pairwise(ring))


def _doors(dungeon: DungeonMap, floor: int, player: bool) -> Iterator[_Wall]:
    locked = set() if player else {*dungeon.barred, *[lock.cell for lock in dungeon.locks]}
    secrets = set(dungeon.secrets)
    for x, y, upright in find_doors(dungeon, floor):
        across, down = (0, 0.5) if upright else (0.5, 0)
        cell = Cell(floor, int(x), int(y))
        settings = {"door": _SECRET_DOOR if cell in secrets else _DOOR, "ds": _LOCKED if cell in locked else 0}
        for dx, dy in _faces(dungeon, cell) if cell in secrets else [(0, 0)]:
            yield (x + dx / 2 - across, y + dy / 2 - down), (x + dx / 2 + across, y + dy / 2 + down), settings


def _faces(dungeon: DungeonMap, door: Cell) -> list[tuple[int, int]]:
    """A secret door lies flush with the wall of each room that hides it, or the recess would give it away."""
    beside = {(dx, dy): Cell(door.floor, door.x + dx, door.y + dy) for dx, dy in INWARD.values()}
    rooms = {way: room for way, cell in beside.items() if cell in dungeon and (room := dungeon.room_at(cell))}
    return [way for way, room in rooms.items() if room.role != "secret"] or [*rooms, (0, 0)][:1]
