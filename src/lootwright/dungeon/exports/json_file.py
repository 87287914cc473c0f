"""Dungeon files. Only the keys of format 1 that the first release needed are required, for ever."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from lootwright import limits
from lootwright.dungeon.dungeon_map import DungeonMap
from lootwright.dungeon.exports.recognition import FORMAT
from lootwright.dungeon.model import FLOOR, Cell, Content, DungeonError, Hallway, Key, Lock, Room
from lootwright.dungeon.proof import trace_passages
from lootwright.dungeon.request import json_seed
from lootwright.dungeon.shapes import Footprint
from lootwright.files import FilePath, read_bytes

if TYPE_CHECKING:
    from lootwright.tables import Drop

_Map = TypeVar("_Map", bound=DungeonMap)
_BOX = "floor", "x", "y", "width", "height"
_KINDS = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
_REQUIRED: Any = object()


def to_json(dungeon: DungeonMap) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "seed": json_seed(dungeon.seed),
        "width": dungeon.width,
        "height": dungeon.height,
        "floors": [{"grid": dungeon.grid(floor)} for floor in range(dungeon.floors)],
        "rooms": [_room(room) for room in dungeon.rooms],
        "hallways": [_hallway(dungeon, hallway) for hallway in dungeon.hallways],
        "start": dungeon.start._asdict(),
        "goal": dungeon.goal._asdict(),
        "main_path": list(dungeon.main_path),
        "locks": [{**lock.cell._asdict(), "key": lock.key} for lock in dungeon.locks],
        "keys": [{**key.cell._asdict(), "key": key.name} for key in dungeon.keys],
        "stairs": [{"from": stairs.top._asdict(), "to": stairs.bottom._asdict()} for stairs in dungeon.stairs],
    }


def to_json_text(dungeon: DungeonMap) -> str:
    """A line for each row, room and hallway, so that the file can be read, and compared."""
    parts = []
    for name, value in to_json(dungeon).items():
        if name == "floors":
            text = json.dumps(value, indent=1).replace("\n", "\n ")
        elif value and isinstance(value, list) and isinstance(value[0], dict):
            text = "[\n  " + ",\n  ".join(json.dumps(each, default=str) for each in value) + "\n ]"
        else:
            text = json.dumps(value)
        parts.append(f' "{name}": {text}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def read_json(path: FilePath, kind: type[_Map]) -> _Map:
    data = read_bytes(path, limits.DUNGEON_FILE_BYTES)
    try:
        return from_json(json.loads(data), kind)
    except DungeonError as error:
        raise DungeonError(f"{path}: {error.cause}", error.fix) from None
    except json.JSONDecodeError as error:
        where = f"{path}:{error.lineno}:{error.colno}"
        raise DungeonError(f"{where}: not JSON: {error.msg}", "Load a dungeon that was saved as .json.") from None
    except (ValueError, RecursionError):
        raise DungeonError(f"{path}: not JSON", "Load a dungeon that was saved as .json.") from None


def from_json(data: Any, kind: type[_Map]) -> _Map:
    top = _Fields(data, "")
    if top.get("format", int) != FORMAT:
        raise DungeonError(f"this dungeon file has format {data['format']}, not {FORMAT}", "Upgrade lootwright.")
    seed = top.get("seed", str if isinstance(data.get("seed"), str) else int)
    floors = list(top.each("floors"))
    dungeon = kind(seed, top.get("width", int), top.get("height", int), len(floors))
    grid = b"".join(_read_grid(floor, dungeon.width, dungeon.height) for floor in floors)
    _read_rooms(dungeon, top, grid)
    dungeon._bytes[:] = grid
    _read_hallways(dungeon, top)
    dungeon.start, dungeon.goal = top.inner("start").cell(dungeon), top.inner("goal").cell(dungeon)
    dungeon.main_path = top.room_ids("main_path", dungeon)
    dungeon.locks = [Lock(lock.cell(dungeon), lock.get("key", str)) for lock in top.each("locks")]
    dungeon.keys = [Key(key.cell(dungeon), key.get("key", str)) for key in top.each("keys")]
    for stairs in top.each("stairs"):
        dungeon._add_stairs(*sorted(stairs.inner(end).cell(dungeon) for end in ("from", "to")))
    return dungeon


class _Fields:
    """An object of the file, which knows where it is."""

    def __init__(self, data: Any, where: str) -> None:
        self.data = data
        self.where = where
        if not isinstance(data, dict):
            self.fail("is not an object")

    def fail(self, cause: str) -> NoReturn:
        raise DungeonError(f"{self.where.strip('.') or 'the dungeon'} {cause}", "Mend it, or save the dungeon again.")

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        value = self.data.get(key, default)
        if type(value) is not kind:
            self.fail(f'needs "{key}", {_KINDS[kind]}')
        return value

    def small(self, key: str, default: Any = _REQUIRED) -> int:
        value: int = self.get(key, int, default)
        if abs(value) >= 2**31:
            self.fail(f'has a "{key}" that is too large')
        return value

    def inner(self, key: str) -> "_Fields":
        return _Fields(self.get(key, dict), f"{self.where}.{key}")

    def each(self, key: str, default: Any = _REQUIRED) -> Iterator["_Fields"]:
        for number, data in enumerate(self.get(key, list, default)):
            yield _Fields(data, f"{self.where}.{key}[{number}]")

    def index(self, dungeon: DungeonMap, place: Any) -> int:
        try:
            return dungeon.index(place)
        except DungeonError:
            self.fail("is outside the map")

    def cell(self, dungeon: DungeonMap) -> Cell:
        return dungeon.cell(self.index(dungeon, [self.get(key, int) for key in Cell._fields]))

    def room_ids(self, key: str, dungeon: DungeonMap) -> list[int]:
        ids: list[int] = self.get(key, list, [])
        if not all(type(each) is int and 0 <= each < len(dungeon.rooms) for each in ids):
            self.fail(f'has a "{key}" that is not a list of room ids')
        return list(ids)


def _room(room: Room) -> dict[str, Any]:
    fields = {name: getattr(room, name) for name in ("id", *_BOX, "shape", "elevation", "depth", "role")}
    contents = [{"pool": pool, **cell._asdict(), **drop.to_json()} for cell, pool, drop in room.contents]
    return {**fields, "contents": contents}


def _hallway(dungeon: DungeonMap, hallway: Hallway) -> dict[str, Any]:
    cells, flight = hallway.cells, dungeon.flight(hallway)
    return {
        "floor": cells[0].floor,
        "rooms": [hallway.first, hallway.second],
        "cells": [[cell.x, cell.y] for cell in cells],
        "flight": flight and {"x": flight.cell.x, "y": flight.cell.y, "rise": flight.rise},
    }


def _read_grid(floor: _Fields, width: int, height: int) -> bytes:
    rows = floor.get("grid", list)
    if len(rows) != height:
        floor.fail(f"has {len(rows)} rows, not {height}")
    for number, row in enumerate(rows):
        if not isinstance(row, str) or len(row) > width or row.strip(" .#+"):
            floor.fail(f"has a row {number} that is not up to {width} of ' ', '.', '#' and '+'")
    return "".join(row.ljust(width) for row in rows).encode()


def _read_rooms(dungeon: DungeonMap, top: _Fields, grid: bytes) -> None:
    unclaimed = grid.count(FLOOR)
    budget = 4 * len(grid)  # boxes hardly overlap, so more area than this is a mistake
    for number, fields in enumerate(top.each("rooms")):
        floor, x, y, width, height = (fields.get(key, int) for key in _BOX)
        corner = fields.index(dungeon, (floor, x, y))
        last = fields.index(dungeon, (floor, x + width - 1, y + height - 1))
        if fields.get("id", int) != number or min(width, height) < 1:
            fields.fail(f'needs the "id" {number}, and a width and height from 1 up')
        box = b"".join(grid[start : start + width] for start in range(corner, last + 1, dungeon.width))
        mask = bytes([cell == FLOOR for cell in box])
        room = dungeon._add_room(floor, x, y, Footprint(fields.get("shape", str, "rectangle"), width, height, mask))
        unclaimed, budget = unclaimed - room.size, budget - len(box)
        if unclaimed < 0 or budget < 0:
            fields.fail("overlaps another room")
        room.elevation, room.depth = fields.small("elevation", 0), fields.small("depth", 0)
        room.role = fields.get("role", str, room.role)
        room.contents = [
            Content(each.cell(dungeon), each.get("pool", str), _read_drop(each)) for each in fields.each("contents", [])
        ]
    if dungeon._bytes.count(FLOOR) != grid.count(FLOOR):
        top.fail("has floor cells that are in no room's box")


def _read_drop(fields: _Fields) -> "Drop":
    from lootwright.tables import Drop

    parts = None
    if "parts" in fields.data:
        slots = fields.inner("parts")
        parts = {slot: [_read_drop(part) for part in slots.each(slot)] for slot in slots.data}
    text = fields.get("text", str) if "text" in fields.data else None
    return Drop(fields.get("item", str), fields.get("quantity", int, 1), fields.data.get("data"), (), parts, text)


def _read_hallways(dungeon: DungeonMap, top: _Fields) -> None:
    if "hallways" not in top.data:
        for path, rooms in list(trace_passages(dungeon)):
            if len(rooms) == 2:
                dungeon._link(rooms[0], rooms[1], path)
    for fields in top.each("hallways", []):
        floor, rooms, cells = fields.get("floor", int), fields.room_ids("rooms", dungeon), fields.get("cells", list)
        if len(rooms) != 2 or not cells or not all(type(cell) is list and len(cell) == 2 for cell in cells):
            fields.fail('needs two "rooms", and "cells" that are each [x, y]')
        dungeon._link(rooms[0], rooms[1], [fields.index(dungeon, (floor, *cell)) for cell in cells])
