"""Dungeon files. Only the keys of format 1 that the first release needed are required, for ever.

A dungeon that format 1 can hold is written in it, so that the programs which read only that keep working.
"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from lootwright import limits
from lootwright.dungeon.grid.layout import check_size
from lootwright.dungeon.grid.model import FLOOR, ROCK, TERRAIN, Cell, Content, DungeonError, Hallway, Key, Lock, Room
from lootwright.dungeon.grid.shapes import Footprint, cut_out
from lootwright.dungeon.planning.values import json_seed
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.dungeon.queries.proof import trace_passages
from lootwright.files import FilePath, read_bytes
from lootwright.portable import Whole
from lootwright.sampling import Seed

if TYPE_CHECKING:
    from lootwright.tables import Drop

FORMAT = 2
_LARGEST = 0x7FFFFFFF
_Map = TypeVar("_Map", bound=DungeonMap)
_BOX = "floor", "x", "y", "width", "height"
_KINDS = {int: "a whole number", str: "text", list: "a list", dict: "an object", bool: "true or false"}


def to_json(dungeon: DungeonMap) -> dict[str, Any]:
    is_plain = dungeon.style == "rooms" and all(room.shape != "vault" for room in dungeon.rooms)
    has_more = bool(dungeon.secrets or dungeon.barred or dungeon._terrain or dungeon.entrance or dungeon.rough)
    is_first = is_plain and not has_more
    data: dict[str, Any] = {
        "format": 1 if is_first else FORMAT,
        "seed": json_seed(dungeon.seed),
        **_words("name", dungeon.name),
        "width": dungeon.width,
        "height": dungeon.height,
        "floors": [_floor(dungeon, floor, is_first) for floor in range(dungeon.floors)],
        "rooms": [_room(dungeon, room, is_first) for room in dungeon.rooms],
        "hallways": [_hallway(dungeon, hallway) for hallway in dungeon.hallways],
        "start": _place(dungeon.start),
        "goal": _place(dungeon.goal),
        "main_path": list(dungeon.main_path),
        "locks": [{**_place(lock.cell), "key": lock.key} for lock in dungeon.locks],
        "keys": [{**_place(key.cell), "key": key.name} for key in dungeon.keys],
        "stairs": [{"from": _place(stairs.top), "to": _place(stairs.bottom)} for stairs in dungeon.stairs],
    }
    if is_first:
        return data
    return {
        **data,
        "style": dungeon.style,
        "rough": dungeon.rough,
        "entrance": _place(dungeon.entrance) if dungeon.entrance else None,
        "secrets": [_place(cell) for cell in dungeon.secrets],
        "barred": [_place(cell) for cell in dungeon.barred],
    }


def to_json_text(dungeon: DungeonMap) -> str:
    """A line for each row, room and hallway, so that the file can be read, and compared."""
    parts = []
    for name, value in to_json(dungeon).items():
        if name == "floors":
            text = "[\n" + ",\n".join(map(_floor_text, value)) + "\n ]"
        elif value and isinstance(value, list) and isinstance(value[0], dict):
            text = "[\n  " + ",\n  ".join(json.dumps(each, default=str) for each in value) + "\n ]"
        else:
            text = json.dumps(value)
        parts.append(f' "{name}": {text}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def read_json(path: FilePath, make: Callable[[Seed, int, int, int], _Map]) -> _Map:
    data = read_bytes(path, limits.DUNGEON_FILE_BYTES)
    try:
        return from_json(json.loads(data), make)
    except DungeonError as error:
        raise DungeonError(f"{path}: {error.cause}", error.fix) from None
    except json.JSONDecodeError as error:
        where = f"{path}:{error.lineno}:{error.colno}"
        raise DungeonError(f"{where}: not JSON: {error.msg}", "Load a dungeon that was saved as .json.") from None
    except (ValueError, RecursionError):
        raise DungeonError(f"{path}: not JSON", "Load a dungeon that was saved as .json.") from None


def from_json(data: Any, make: Callable[[Seed, int, int, int], _Map]) -> _Map:
    """`make` gives an empty dungeon of a seed, a width, a height and floors."""
    top = _Fields(data, "")
    if not 1 <= top.get("format", int) <= FORMAT:
        raise DungeonError(f"this dungeon file has format {data['format']}, not 1 or {FORMAT}", "Upgrade lootwright.")
    seed = top.get("seed", str if isinstance(data.get("seed"), str) else int)
    width, height, floors = top.get("width", int), top.get("height", int), len(top.get("floors", list))
    check_size(width, height, floors)
    made = make(seed, width, height, floors)
    _fill(made, top)
    return made


def _fill(dungeon: DungeonMap, top: "_Fields") -> None:
    floors = top.each("floors")
    grid = "".join(_read_grid(floor, dungeon.width, dungeon.height) for floor in floors).encode()
    _read_rooms(dungeon, top, grid)
    dungeon._bytes[:] = grid
    _read_hallways(dungeon, top)
    dungeon.start, dungeon.goal = top.inner("start").cell(dungeon), top.inner("goal").cell(dungeon)
    dungeon.main_path = top.room_ids("main_path", dungeon)
    dungeon.locks = [Lock(lock.cell(dungeon), lock.get("key", str)) for lock in top.each("locks")]
    dungeon.keys = [Key(key.cell(dungeon), key.get("key", str)) for key in top.each("keys")]
    for stairs in top.each("stairs"):
        upper, lower = sorted(stairs.inner(end).cell(dungeon) for end in ("from", "to"))
        dungeon._add_stairs(upper, lower)
    dungeon.name, dungeon.style = top.get("name", str, ""), top.get("style", str, "rooms")
    dungeon.rough = top.get("rough", bool, False)
    dungeon.entrance = None if top.data.get("entrance") is None else top.inner("entrance").cell(dungeon)
    dungeon.secrets = [door.cell(dungeon) for door in top.each("secrets", [])]
    dungeon.barred = [door.cell(dungeon) for door in top.each("barred", [])]
    for number, floor in enumerate(floors):
        _read_terrain(dungeon, number, floor)


class _Fields:
    """An object of the file, which knows where it is."""

    def __init__(self, data: Any, where: str) -> None:
        self.data = data
        self.where = where
        if not isinstance(data, dict):
            self.fail("is not an object")

    def fail(self, cause: str) -> NoReturn:
        raise DungeonError(f"{self.where.strip('.') or 'the dungeon'} {cause}", "Mend it, or save the dungeon again.")

    def get(self, key: str, kind: type, default: Any = None) -> Any:
        value = self.data.get(key, default)
        if type(value) is not kind:
            self.fail(f'needs "{key}", {_KINDS[kind]}')
        return value

    def small(self, key: str, default: Any = None) -> int:
        value: Whole = self.get(key, int, default)
        if abs(value) > _LARGEST:
            self.fail(f'has a "{key}" that is too large')
        return value

    def inner(self, key: str) -> "_Fields":
        return _Fields(self.get(key, dict), f"{self.where}.{key}")

    def each(self, key: str, default: Any = None) -> list["_Fields"]:
        listed: list[Any] = self.get(key, list, default)
        return [_Fields(data, f"{self.where}.{key}[{number}]") for number, data in enumerate(listed)]

    def index(self, dungeon: DungeonMap, place: Any) -> int:
        try:
            return dungeon.index(place)
        except DungeonError:
            self.fail("is outside the map")

    def cell(self, dungeon: DungeonMap) -> Cell:
        return dungeon.cell(self.index(dungeon, [self.get(key, int) for key in ("floor", "x", "y")]))

    def rows(self, key: str, *parts: str) -> list[list[int]]:
        """A list of lists of so many whole numbers."""
        rows: list[Any] = self.get(key, list)
        if not all(type(row) is list and len(row) == len(parts) and all(map(_is_small, row)) for row in rows):
            self.fail(f'needs "{key}" that are each [{", ".join(parts)}]')
        return rows

    def room_ids(self, key: str, dungeon: DungeonMap) -> list[int]:
        ids: list[Any] = self.get(key, list, [])
        if not all(type(each) is int and 0 <= each < len(dungeon.rooms) for each in ids):
            self.fail(f'has a "{key}" that is not a list of room ids')
        return list(ids)


def _is_small(value: Any) -> bool:
    return type(value) is int and abs(value) <= _LARGEST


def _words(key: str, text: str) -> dict[str, Any]:
    return {key: text} if text else {}


def _place(cell: Cell) -> dict[str, Any]:
    return {"floor": cell.floor, "x": cell.x, "y": cell.y}


def _floor_text(floor: dict[str, Any]) -> str:
    terrain = f',\n   "terrain": {json.dumps(floor["terrain"])}' if "terrain" in floor else ""
    return '  {\n   "grid": [\n    ' + ",\n    ".join(map(json.dumps, floor["grid"])) + f"\n   ]{terrain}\n  }}"


def _floor(dungeon: DungeonMap, floor: int, is_first: bool) -> dict[str, Any]:
    if is_first:
        return {"grid": dungeon.grid(floor)}
    terrain = {name: [[x, y] for _, x, y in cells] for name, cells in dungeon.terrain(floor).items()}
    return {"grid": dungeon.grid(floor), "terrain": terrain}


def _room(dungeon: DungeonMap, room: Room, is_first: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "id": room.id,
        "floor": room.floor,
        "x": room.x,
        "y": room.y,
        "width": room.width,
        "height": room.height,
        "shape": room.shape,
        "elevation": room.elevation,
        "depth": room.depth,
        "role": room.role,
        **_words("name", room.name),
        **_words("text", room.text),
        "contents": [{"pool": pool, **_place(cell), **drop.to_json()} for cell, pool, drop in room.contents],
    }
    if not is_first and (runs := dungeon._runs(room)):
        fields["runs"] = runs
    return fields


def _hallway(dungeon: DungeonMap, hallway: Hallway) -> dict[str, Any]:
    cells, flight = hallway.cells, dungeon.flight(hallway)
    return {
        "floor": cells[0].floor,
        "rooms": [hallway.first, hallway.second],
        "cells": [[cell.x, cell.y] for cell in cells],
        "flight": {"x": flight.cell.x, "y": flight.cell.y, "rise": flight.rise} if flight else None,
        **_words("text", hallway.text),
    }


def _read_grid(floor: _Fields, width: int, height: int) -> str:
    rows: list[Any] = floor.get("grid", list)
    if len(rows) != height:
        floor.fail(f"has {len(rows)} rows, not {height}")
    for number, row in enumerate(rows):
        if not isinstance(row, str) or len(row) > width or row.strip(" .#+"):
            floor.fail(f"has a row {number} that is not up to {width} of ' ', '.', '#' and '+'")
    return "".join(row.ljust(width) for row in rows)


def _read_rooms(dungeon: DungeonMap, top: _Fields, grid: bytes) -> None:
    unclaimed = grid.count(FLOOR)
    budget = 40 * len(grid)  # boxes overlap only in a maze, and not this much
    for number, fields in enumerate(top.each("rooms")):
        floor, x, y, width, height = [fields.small(key) for key in _BOX]
        corner = fields.index(dungeon, (floor, x, y))
        fields.index(dungeon, (floor, x + width - 1, y + height - 1))
        if fields.get("id", int) != number or min(width, height) < 1:
            fields.fail(f'needs the "id" {number}, and a width and height from 1 up')
        box = cut_out(grid, dungeon.width, corner, width, height)
        mask = bytes(_read_runs(fields, box) if "runs" in fields.data else box)
        room = dungeon._add_room(floor, x, y, Footprint(fields.get("shape", str, "rectangle"), width, height, mask))
        unclaimed, budget = unclaimed - room.size, budget - len(box)
        if unclaimed < 0 or budget < 0:
            fields.fail("overlaps another room")
        room.elevation, room.depth = fields.small("elevation", 0), fields.small("depth", 0)
        room.role = fields.get("role", str, room.role)
        room.name, room.text = fields.get("name", str, ""), fields.get("text", str, "")
        room.contents = [
            Content(each.cell(dungeon), each.get("pool", str), _read_drop(each)) for each in fields.each("contents", [])
        ]
    if dungeon._bytes.count(FLOOR) != grid.count(FLOOR):
        top.fail("has floor cells that are in no room's box")


def _read_runs(room: _Fields, box: bytearray) -> bytearray:
    """The room's box, with nothing outside its runs."""
    left, top, width, height = [room.small(key) for key in _BOX[1:]]
    own = bytearray(len(box))
    for x, y, length in room.rows("runs", "x", "y", "length"):
        if not (0 <= y - top < height and 0 <= x - left < x - left + length <= width):
            room.fail("has a run outside its box")
        first = (y - top) * width + x - left
        own[first : first + length] = box[first : first + length]
    return own


def _read_terrain(dungeon: DungeonMap, number: int, floor: _Fields) -> None:
    terrain = _Fields(floor.get("terrain", dict, {}), f"{floor.where}.terrain")
    for name in terrain.data:
        if name not in TERRAIN:
            terrain.fail(f'has "{name}", which is none of {", ".join(TERRAIN)}')
        for x, y in terrain.rows(name, "x", "y"):
            index = terrain.index(dungeon, (number, x, y))
            if (dungeon._bytes[index] != ROCK) != TERRAIN[name]:
                terrain.fail(
                    f"has {name} at ({x}, {y}), where the grid needs {'floor' if TERRAIN[name] else 'a space'}"
                )
            dungeon._terrain[index] = name


def _read_drop(fields: _Fields) -> "Drop":
    from lootwright.tables import Drop

    parts: dict[str, list[Drop]] | None = None
    if "parts" in fields.data:
        slots = fields.inner("parts")
        parts = {slot: [_read_drop(part) for part in slots.each(slot)] for slot in slots.data}
    text = fields.get("text", str) if "text" in fields.data else None
    tags = fields.get("tags", list, [])
    if not all(type(tag) is str for tag in tags):
        fields.fail('has "tags" that are not all text')
    return Drop(fields.get("item", str), fields.get("quantity", int, 1), fields.data.get("data"), tags, parts, text)


def _read_hallways(dungeon: DungeonMap, top: _Fields) -> None:
    if "hallways" not in top.data:
        for path, rooms in trace_passages(dungeon):
            if len(rooms) == 2:
                dungeon._link(rooms[0], rooms[1], path)
    for fields in top.each("hallways", []):
        floor, rooms, cells = fields.get("floor", int), fields.room_ids("rooms", dungeon), fields.get("cells", list)
        if len(rooms) != 2 or not cells or not all(type(cell) is list and len(cell) == 2 for cell in cells):
            fields.fail('needs two "rooms", and "cells" that are each [x, y]')
        hallway = dungeon._link(rooms[0], rooms[1], [fields.index(dungeon, (floor, *cell)) for cell in cells])
        hallway.text = fields.get("text", str, "")
