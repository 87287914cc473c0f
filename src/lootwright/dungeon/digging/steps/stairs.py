"""Stairs: one staircase between each two floors, far from where the last one came down."""

from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit, Room
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_FLOOR = model.FLOOR


def dig_stairs(dungeon: Layout, request: Request, stream: Stream) -> None:
    arrival = 0
    landing = -1
    for floor in range(dungeon.floors - 1):
        tree = Tree(dungeon, arrival)
        top = -1
        for attempt in range(2 * tree.reached):
            room = dungeon._room(tree.order[tree.reached - 1 - attempt % tree.reached])
            if room.floor == floor:
                top = find_spot(dungeon, room, landing, attempt < tree.reached, stream)
                if top >= 0:
                    break
        if top < 0:
            raise NoFit(f"no room of floor {floor} lies above one of floor {floor + 1}", "Let two overlap.")
        arrival = dungeon.add_stairs(dungeon.cell(top)).second
        landing = top + dungeon.width * dungeon.height


def find_spot(dungeon: Layout, room: Room, taken: int, in_the_open: bool, stream: Stream) -> int:
    """A cell of this room with a room below it, or -1. In the open, it has floor all round it on both."""
    area = dungeon.width * dungeon.height
    found = -1
    count = 0
    for y in range(room.y, room.y + room.height):
        first = room.floor * area + y * dungeon.width + room.x
        for index in range(first, first + room.width):
            if dungeon._owners[index] != room.id or dungeon._owners[index + area] < 0 or index == taken:
                continue
            if not in_the_open or (_is_open(dungeon, index) and _is_open(dungeon, index + area)):
                count += 1
                if stream._below(count) == 0:
                    found = index
    return found


def _is_open(dungeon: Layout, index: int) -> bool:
    return (
        dungeon.width <= index < len(dungeon._grid) - dungeon.width
        and dungeon._grid[index - 1] == dungeon._grid[index + 1] == _FLOOR
        and dungeon._grid[index - dungeon.width] == dungeon._grid[index + dungeon.width] == _FLOOR
    )
