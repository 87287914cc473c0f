"""The entrance: a straight way in from the rim of the map, to a room that is far from the goal."""

from lootwright.dungeon.layout import Layout
from lootwright.dungeon.model import HALLWAY, Room
from lootwright.dungeon.request import Request
from lootwright.dungeon.routes import door_in, is_clear, reach_from
from lootwright.dungeon.steps.depth import starts
from lootwright.sampling.stream import Stream

_LONG = 14  # cells; a room that is farther in is taken only if no other has a way out


def dig_entrance(dungeon: Layout, request: Request, stream: Stream) -> None:
    """If no room has a clear way out, there is none, and stairs lead down to the start."""
    best: list[int] = []
    for number in [dungeon.plan.start] if dungeon.plan.start >= 0 else starts(dungeon, request):
        way = way_out(dungeon, dungeon.rooms[number])
        if way and (not best or len(way) < len(best)):
            best = way
            if len(best) <= _LONG:
                break
    if best:
        inside, *tunnel, rim = best
        for index in tunnel:
            dungeon._bytes[index] = HALLWAY
        dungeon.start, dungeon.entrance = dungeon.cell(inside), dungeon.cell(rim)
        dungeon.plan.start = dungeon._ids[inside]


def way_out(dungeon: Layout, room: Room) -> list[int]:
    """From a cell of the room to one of the rim: short, and near the middle of a wall. Empty if there is none."""
    if room.shape == "vault":
        return []
    width = dungeon.width
    stairs = {dungeon.index(each.top) for each in dungeon.stairs}
    ways = []
    for step in -1, 1, -width, width:
        lanes = room.height if abs(step) == 1 else room.width
        for lane in range(lanes):
            door = door_in(dungeon, room, lane, step)
            x, y = door % width, door // width
            length = x if step == -1 else width - 1 - x if step == 1 else y if step < 0 else dungeon.height - 1 - y
            if door and reach_from(dungeon, door, step) == length and door - step not in stairs:
                ways.append((length + 2 * abs(2 * lane + 1 - lanes), door, step, length))
    for _, door, step, length in sorted(ways):
        way = list(range(door - step, door + (length + 1) * step, step))
        if (not length or is_clear(dungeon, door, step, -step)) and dungeon._terrain.keys().isdisjoint(way):
            return way
    return []


def entrance_way(dungeon: Layout) -> list[int]:
    """The cells between the start and the entrance, from the inside out."""
    if dungeon.entrance is None:
        return []
    inside, rim = dungeon.index(dungeon.start), dungeon.index(dungeon.entrance)
    step = (1 if dungeon.start.y == dungeon.entrance.y else dungeon.width) * (1 if rim > inside else -1)
    return list(range(inside + step, rim, step))
