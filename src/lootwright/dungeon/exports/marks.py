"""What every map shows on top of the grid, and what a player's version leaves out."""

from typing import NamedTuple

from lootwright.dungeon.exports.outline import length_of
from lootwright.dungeon.grid.model import Cell, DungeonError, Flight, Key, Room
from lootwright.dungeon.planning.values import whole
from lootwright.dungeon.queries.dungeon_map import DungeonMap
from lootwright.errors import printable
from lootwright.portable import Whole


class MarkStyle(NamedTuple):
    legend: str
    glyph: str
    colour: str


KINDS = {
    "start": MarkStyle("start", "@", "#2e8b57"),
    "goal": MarkStyle("goal", "*", "#e0a100"),
    "down": MarkStyle("stairs down", ">", "#3c8dbc"),
    "up": MarkStyle("stairs up", "<", "#3c8dbc"),
    "lock": MarkStyle("lock", "A", "#d03b3b"),
    "key": MarkStyle("key", "a", "#d03b3b"),
    "boss": MarkStyle("boss", "&", "#9b30b0"),
    "enemy": MarkStyle("enemy", "!", "#c8452c"),
    "trap": MarkStyle("trap", "^", "#e07b1a"),
    "treasure": MarkStyle("treasure", "$", "#d9a521"),
    "other": MarkStyle("other", "?", "#5b8fa8"),
    "secret": MarkStyle("secret door", "%", "#7a3fa0"),
    "barred": MarkStyle("barred door", "|", "#8a5a2b"),
    "entrance": MarkStyle("entrance", "_", "#2e8b57"),
}
GROUNDS = {  # the kinds of terrain
    "water": MarkStyle("water", "~", "#b9dcf0"),
    "rubble": MarkStyle("rubble", ",", "#d6cfc2"),
    "chasm": MarkStyle("chasm", ":", "#4a4540"),
    "lava": MarkStyle("lava", ";", "#f08a4b"),
}
SCALE = "1 square = 5 ft (1.5 m)"
INWARD = {"north": (0, 1), "south": (0, -1), "west": (1, 0), "east": (-1, 0)}  # from that wall
_KEY_COLOURS = {
    "red": "#d03b3b",
    "blue": "#2f6fd6",
    "green": "#2b9348",
    "gold": "#b8860b",
    "purple": "#8e44ad",
    "orange": "#e8690b",
    "teal": "#0f9494",
    "pink": "#d6539b",
}
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_STOCKED = "boss", "enemy", "trap", "treasure"


class Mark(NamedTuple):
    kind: str
    cell: Cell
    colour: str
    glyph: str  # a lock and its key share a letter, so they match without colour too
    name: str = ""
    quantity: Whole = 1


def find_marks(dungeon: DungeonMap, player: bool) -> list[list[Mark]]:
    """For each floor."""
    marks = [_plain("start", dungeon.start)]
    for stairs in dungeon.stairs:
        marks += _plain("down", stairs.top), _plain("up", stairs.bottom)
    if dungeon.entrance:
        marks.append(_plain("entrance", dungeon.entrance)._replace(name=entrance_side(dungeon)))
    if not player:
        marks.append(_plain("goal", dungeon.goal))
        for kind, doors in ("secret", dungeon.secrets), ("barred", dungeon.barred):
            marks += [
                _plain(kind, door)._replace(name="upright" if is_upright(dungeon, door) else "across") for door in doors
            ]
        letters = key_letters(dungeon)
        locks = [Key(cell, name) for cell, name in dungeon.locks]
        for kind, things in (("lock", locks), ("key", dungeon.keys)):
            for cell, name in things:
                colour = _KEY_COLOURS.get(name.partition(" ")[0], KINDS[kind].colour)
                marks.append(Mark(kind, cell, colour, letters[name].lower() if kind == "key" else letters[name], name))
        for room in dungeon.rooms:
            for cell, pool, drop in room.contents:
                mark = _plain(pool if pool in _STOCKED else "other", cell)
                marks.append(mark._replace(name=drop.text, quantity=drop.quantity))
    floors: list[list[Mark]] = [[] for _ in range(dungeon.floors)]
    for mark in marks:
        if dungeon[mark.cell] != " " or mark.kind == "entrance":  # the start and the goal are rock, before their step
            floors[mark.cell.floor].append(mark)
    return floors


def find_flights(dungeon: DungeonMap, floor: int) -> list[Flight]:
    flights = [dungeon.flight(hallway) for hallway in dungeon.hallways if dungeon.rooms[hallway.first].floor == floor]
    return [flight for flight in flights if flight and dungeon[flight.cell] != " "]


def is_upright(dungeon: DungeonMap, door: Cell) -> bool:
    """Whether it is passed from west to east."""
    return door.x + 1 < dungeon.width and dungeon[door.floor, door.x + 1, door.y] != " "


def entrance_side(dungeon: DungeonMap) -> str:
    _, x, y = dungeon.entrance or dungeon.start
    return "west" if x == 0 else "east" if x == dungeon.width - 1 else "north" if y == 0 else "south"


def key_letters(dungeon: DungeonMap) -> dict[str, str]:
    names = dict.fromkeys([key.name for key in dungeon.keys] + [lock.key for lock in dungeon.locks])
    return {name: _LETTERS[number % len(_LETTERS)] for number, name in enumerate(names)}


def room_labels(dungeon: DungeonMap, floor: int, taken: set[Cell], cells_per_digit: float) -> list[tuple[Cell, str]]:
    """Each room's number, and the cell where it begins."""
    labels: list[tuple[Cell, str]] = []
    for room, number in zip(dungeon.rooms, dungeon.numbers, strict=True):
        if room.floor == floor:
            text = str(number)
            free = {(cell.x, cell.y) for cell in dungeon.room_cells(room) if cell not in taken}
            if place := _clearest(room, free, max(1, round(len(text) * cells_per_digit))) or _clearest(room, free, 1):
                labels.append((Cell(floor, *place), text))
    return labels


def _clearest(room: Room, free: set[tuple[int, int]], length: int) -> tuple[int, int] | None:
    """The start of a run of free cells, near the middle, and with as little round it as may be."""
    middle_x, middle_y = room.x + (room.width - length) / 2, room.y + (room.height - 1) / 2
    best: tuple[int, int] | None = None
    least = 1e9
    places = [(length_of(x - middle_x, y - middle_y), x, y) for x, y in free]  # in any order
    for distance, x, y in sorted(places):
        if distance >= least:
            break
        if all((x + step, y) in free for step in range(length)):
            sides = [(x + step, y + dy) for step in range(length) for dy in (-1, 1)] + [(x - 1, y), (x + length, y)]
            cost = distance + 2 * sum((3 if side[1] != y else 2) for side in sides if side not in free)
            if cost < least:
                best, least = (x, y), cost
    return best


def pick_floors(dungeon: DungeonMap, floor: int | None) -> list[int]:
    if floor is None:
        return list(range(dungeon.floors))
    if whole("floor", floor) >= dungeon.floors:
        raise DungeonError(f"there is no floor {floor}", f"Floors count from 0 to {dungeon.floors - 1}.")
    return [floor]


def title(dungeon: DungeonMap, player: bool = False, named: bool = True) -> str:
    """Players are not told the seed, from which they could make the whole map."""
    name = printable(dungeon.name) if named and dungeon.name else "Dungeon"
    return name if player else f"{name}, seed {printable(str(dungeon.seed))}"


def _plain(kind: str, cell: Cell) -> Mark:
    return Mark(kind, Cell(*cell), KINDS[kind].colour, KINDS[kind].glyph)
