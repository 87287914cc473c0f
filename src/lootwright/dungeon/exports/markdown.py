"""The key to the rooms, for a game master to read beside the map."""

import json
from collections.abc import Iterator

from lootwright.dungeon.dungeon_map import DungeonMap
from lootwright.dungeon.exports.marks import key_letters, pick_floors, title
from lootwright.dungeon.model import Cell, Content, Hallway, Link, Room
from lootwright.escaping import inert_markdown

_ROLES = {
    "start": "the start",
    "goal": "the goal",
    "main": "on the main path",
    "dead_end": "a dead end",
    "vault": "a vault",
}
_SHAPES = {"round": "A round room", "cave": "A cave", "pillared": "A pillared hall"}


def to_markdown(dungeon: DungeonMap, floor: int | None) -> str:
    letters = key_letters(dungeon)
    named = {name: f"{inert_markdown(name)} key ({letter})" for name, letter in letters.items()}
    locks = {lock.cell: named[lock.key] for lock in dungeon.locks}
    keys: dict[Room | None, list[str]] = {}
    for key in dungeon.keys:
        keys.setdefault(dungeon.room_at(key.cell), []).append(named[key.name])

    lines = [
        f"# {inert_markdown(title(dungeon))}",
        "",
        f"{len(dungeon.rooms)} rooms. Sizes are in squares, and north is up.",
    ]
    if dungeon.main_path:
        lines += ["", f"The main path leads through rooms {', '.join(map(str, dungeon.main_path))}."]
    if dungeon.locks:
        lines += ["", "| key | lies in room | opens the way to room |", "|---|---|---|"]
        found_in = {name: room.id for room, names in keys.items() if room for name in names}
        behind = {hallway.door(room): room for hallway in dungeon.hallways for room in (hallway.first, hallway.second)}
        lines += [f"| {name} | {found_in.get(name, '')} | {behind.get(cell, '')} |" for cell, name in locks.items()]
    for number in pick_floors(dungeon, floor):
        lines += ["", f"## Floor {number}"]
        for room in dungeon.rooms:
            if room.floor == number:
                lines += _room(dungeon, room, locks, keys.get(room, []))
    return "\n".join(lines) + "\n"


def _room(dungeon: DungeonMap, room: Room, locks: dict[Cell, str], keys: list[str]) -> Iterator[str]:
    role = f", {_ROLES[room.role]}" if room.role in _ROLES else ""
    yield from ("", f"### Room {room.id}{role}", "")
    shape = _SHAPES.get(room.shape, "A room")
    yield f"{shape} of {room.width} by {room.height}, at depth {room.depth} and elevation {room.elevation}."
    yield ""
    for key in keys:
        yield f"- **Key:** the {key}"
    for content in room.contents:
        yield _content(content)
    for link in room.links:
        yield _exit(dungeon, room, link, locks)


def _content(content: Content) -> str:
    data = content.drop.data
    pairs = [f"{name}: {_value(value)}" for name, value in data.items()] if isinstance(data, dict) else [_value(data)]
    details = f" ({inert_markdown(', '.join(pairs))})" if pairs else ""
    return f"- **{inert_markdown(content.pool.capitalize())}:** {inert_markdown(str(content.drop))}{details}"


def _exit(dungeon: DungeonMap, room: Room, link: Link, locks: dict[Cell, str]) -> str:
    other = dungeon.rooms[link.other(room.id)]
    if not isinstance(link, Hallway):
        return f"- Stairs {'down' if other.floor > room.floor else 'up'} to room {other.id}, on floor {other.floor}"
    door = link.door(room.id)
    inward = {"North": (0, 1), "South": (0, -1), "West": (1, 0), "East": (-1, 0)}
    cells = {cell[1:] for cell in dungeon.room_cells(room)}
    wall = next((name for name, (dx, dy) in inward.items() if (door.x + dx, door.y + dy) in cells), "A")
    notes = [f"{wall} door to room {other.id}"]
    if other.elevation != room.elevation:
        notes.append(f"by steps {'up' if other.elevation > room.elevation else 'down'}")
    for cell, where in ((door, ""), (link.door(other.id), " at the far end")):
        if cell in locks:
            notes.append(f"**locked{where}:** needs the {locks[cell]}")
    return "- " + ", ".join(notes)


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
