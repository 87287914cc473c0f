"""The entrance: a straight way in from the rim of the map, to a room that is far from the goal."""

from lootwright.dungeon.digging.steps.depth import starts
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import HALLWAY, Room
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import door_in, is_clear, reach_from
from lootwright.sampling.stream import Stream

_MOST_TRIED = 500  # rooms
_LONG = 14  # cells; a room that is farther in is taken only if no other has a way out


def dig_entrance(dungeon: Layout, request: Request, stream: Stream) -> None:
    """If no room has a clear way out, there is none, and stairs lead down to the start."""
    best: list[int] = []
    for number in [dungeon.plan.start] if dungeon.plan.start >= 0 else starts(dungeon, request, _MOST_TRIED):
        way = way_out(dungeon, dungeon.rooms[number])
        if way and (not best or len(way) < len(best)):
            best = way
            if len(best) <= _LONG:
                break
    if best:
        inside, rim = best[0], best[len(best) - 1]
        for index in best[1 : len(best) - 1]:
            dungeon._bytes[index] = HALLWAY
        dungeon.start, dungeon.entrance = dungeon.cell(inside), dungeon.cell(rim)
        dungeon.plan.start = dungeon._ids[inside]


def way_out(dungeon: Layout, room: Room) -> list[int]:
    """From a cell of the room to one of the rim: short, and near the middle of a wall. Empty if there is none."""
    if room.shape == "vault":
        return []
    width = dungeon.width
    stairs = {dungeon.index(each.top) for each in dungeon.stairs}
    ways: list[tuple[int, int, int, int]] = []
    for side in range(4):
        step = (width if side & 2 else 1) * (1 if side & 1 else -1)
        lanes = room.height if abs(step) == 1 else room.width
        for lane in range(lanes):
            door = door_in(dungeon, room, lane, step)
            x, y = door % width, door // width % dungeon.height
            length = x if step == -1 else width - 1 - x if step == 1 else y if step < 0 else dungeon.height - 1 - y
            if door and reach_from(dungeon, door, step) == length and door - step not in stairs:
                ways.append((length + 2 * abs(2 * lane + 1 - lanes), door, step, length))
    for _, door, step, length in sorted(ways):
        way = list(range(door - step, door + (length + 1) * step, step))
        if (not length or is_clear(dungeon, door, step, -step)) and not [it for it in way if it in dungeon._terrain]:
            return way
    return []


def entrance_way(dungeon: Layout) -> list[int]:
    """Its cells from the outside in, and last the cell of the room that it leads to. Empty if there is none."""
    if dungeon.entrance is None:
        return []
    _, x, y = dungeon.entrance
    step = 1 if x == 0 else -1 if x == dungeon.width - 1 else dungeon.width if y == 0 else -dungeon.width
    way = [dungeon.index(dungeon.entrance) + step]
    while dungeon._bytes[way[len(way) - 1]] == HALLWAY:
        way.append(way[len(way) - 1] + step)
    return way
