"""The key to the rooms in words, for the formats that set it beside a map."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from lootwright.dungeon.exports.marks import INWARD, SCALE, entrance_side, key_letters
from lootwright.dungeon.grid.model import Cell, Content, Hallway, Room
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.errors import counted
from lootwright.portable import IN_PYTHON

_FEET = 5  # to a square
_ROLES = {
    "start": "the start",
    "goal": "the goal",
    "main": "on the main path",
    "dead_end": "a dead end",
    "vault": "a locked dead end",
    "secret": "secret",
}
_SHAPES = {
    "round": "A round room",
    "cave": "A cave",
    "cavern": "A cavern",
    "pillared": "A pillared hall",
    "corridor": "A corridor",
    "nave": "A hall",
}
_GROUNDS = {
    "water": "Water covers part of the floor.",
    "rubble": "Rubble lies across the floor.",
    "chasm": "A chasm splits the floor.",
    "lava": "Lava fills part of it.",
}


class Line(NamedTuple):
    label: str
    text: str


class Section(NamedTuple):
    """`look` has only what the party sees on coming in."""

    room: Room
    number: int
    heading: str
    look: str
    contents: list[Line]
    exits: list[Line]


class RoomKey:
    def __init__(self, dungeon: DungeonMap) -> None:
        self.dungeon = dungeon
        self.numbers: list[int] = dungeon.numbers
        self._named: dict[str, str] = {name: f"{name} key ({letter})" for name, letter in key_letters(dungeon).items()}
        self._locks: dict[Cell, str] = {lock.cell: self._named[lock.key] for lock in dungeon.locks}
        self._secrets: set[Cell] = set(dungeon.secrets)
        self._barred: set[Cell] = set(dungeon.barred)
        self._keys: dict[Room | None, list[str]] = {}
        for key in dungeon.keys:
            self._keys.setdefault(dungeon.room_at(key.cell), []).append(self._named[key.name])

    def introduction(self) -> list[str]:
        dungeon = self.dungeon
        lines = [f"{counted(len(dungeon.rooms), 'room')}. {SCALE}, and north is up."]
        if dungeon.main_path:
            way_in = (
                f"The entrance is in the {entrance_side(dungeon)}, and leads"
                if dungeon.entrance
                else "Stairs lead down from outside"
            )
            path = ", ".join(str(self.numbers[room]) for room in dungeon.main_path)
            lines.append(f"{way_in} into room 1. The main path leads through rooms {path}.")
        return lines

    def locks(self) -> list[tuple[str, str, str]]:
        """Each key, the room where it lies, and the room to which it opens the way."""
        found_in = {name: self.numbers[room.id] for room, names in self._keys.items() if room for name in names}
        behind = {
            hallway.door(room): self.numbers[room]
            for hallway in self.dungeon.hallways
            for room in sorted((hallway.first, hallway.second), key=lambda room: self.numbers[room])
        }
        return [(name, str(found_in.get(name, "")), str(behind.get(cell, ""))) for cell, name in self._locks.items()]

    def sections(self, floor: int) -> Iterator[Section]:
        rooms = [room for room in self.dungeon.rooms if room.floor == floor]
        for room in sorted(rooms, key=lambda room: self.numbers[room.id]):
            number = self.numbers[room.id]
            heading = ", ".join(filter(None, [f"Room {number}", room.name, _ROLES.get(room.role)]))
            contents = [Line("Key", f"the {name}.") for name in self._keys.get(room, [])]
            contents += [_content(each) for each in room.contents]
            yield Section(room, number, heading, self._look(room), contents, list(self._exits(room)))

    def _look(self, room: Room) -> str:
        dungeon, width, height = self.dungeon, _FEET * room.width, _FEET * room.height
        size = f"{width} ft across" if room.shape == "round" else f"{width} by {height} ft"
        words = f"{_SHAPES.get(room.shape, 'A room')}, {'about ' if room.shape.startswith('cave') else ''}{size}."
        if room.shape == "maze":
            return f"A stretch of winding corridors. {_sentence(room.text)}".strip()
        box = [(room.floor, room.x + x, room.y + y) for x in range(room.width) for y in range(room.height)]
        grounds = set(map(dungeon.terrain_at, box)) if dungeon._terrain else set()
        return " ".join(
            filter(None, [words, _sentence(room.text), *[_GROUNDS[it] for it in _GROUNDS if it in grounds]])
        )

    def _exits(self, room: Room) -> Iterator[Line]:
        dungeon = self.dungeon
        if room is dungeon.room_at(dungeon.start):
            yield (
                Line(_capital(entrance_side(dungeon)), "the way out.")
                if dungeon.entrance
                else Line("Up", "stairs lead outside.")
            )
        for link in sorted(room.links, key=lambda link: self.numbers[link.other(room.id)]):
            other = dungeon.rooms[link.other(room.id)]
            if isinstance(link, Hallway):
                yield self._hallway(room, other, link)
            else:
                way = "Down" if other.floor > room.floor else "Up"
                yield Line(way, f"stairs lead to room {self.numbers[other.id]}, on floor {other.floor}.")

    def _hallway(self, room: Room, other: Room, hallway: Hallway) -> Line:
        dungeon, near, far = self.dungeon, hallway.door(room.id), hallway.door(other.id)
        is_gap = near == far
        sides = [(name, Cell(near.floor, near.x + dx, near.y + dy)) for name, (dx, dy) in INWARD.items()]
        wall = next((name for name, cell in sides if cell in dungeon and dungeon.room_at(cell) is room), "exit")
        has_secret = not self._secrets.isdisjoint((near, far))
        door = "a door" if has_secret or not hallway.text else hallway.text
        if near in self._secrets:
            way = f"a secret door ({hallway.text})" if hallway.text else "a secret door"
        elif dungeon[near] == "+":
            way = door
        else:
            way = "a passage" if not is_gap else "an opening" if room.shape == "maze" else "an archway"
        text = f"{way} leads to room {self.numbers[other.id]}"
        if other.elevation != room.elevation:
            text += f", by steps {'up' if other.elevation > room.elevation else 'down'}"
        if dungeon[near] != "+" and dungeon[far] == "+" and far not in self._secrets:
            text += f", and ends at {door}"
        notes = [f"{text}."]
        for cell, where in ((near, "It"), (far, "The far door"))[: 2 - is_gap]:
            if cell in self._locks:
                notes.append(f"{where} is locked, and needs the {self._locks[cell]}.")
            if cell in self._barred:
                notes.append(f"{where} is barred, and opens only from {'the other' if cell == near else 'this'} side.")
        if far in self._secrets and not is_gap:
            hint = "" if room.role == "secret" else ", so the players' map omits this way"
            notes.append(f"The far door is secret{hint}.")
        return Line(_capital(wall), " ".join(notes))


def _content(content: Content) -> Line:
    """Figures go in brackets, and data in words follows in sentences."""
    data = content.drop.data
    pairs = {str(name): _value(value) for name, value in data.items()} if isinstance(data, dict) else {"": _value(data)}
    told = {name: text for name, text in pairs.items() if name == "note" or text.count(" ") > 1}
    figures = ", ".join(f"{name}: {text}" if name else text for name, text in pairs.items() if name not in told)
    sentences = [_sentence(text if name in ("note", "") else f"{name}: {text}") for name, text in told.items()]
    first = str(content.drop) + (f" ({figures})" if figures else "")
    return Line(_capital(content.pool), " ".join([_ended(first), *sentences]))


def _sentence(text: str) -> str:
    return _ended(_capital(text))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _ended(text: str) -> str:
    return text if not text or text.rstrip("\"'”’»」』")[-1:] in list(".!?…。！？") else f"{text}."


def _value(value: object) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, default=str) if IN_PYTHON else f"{value!r}"
