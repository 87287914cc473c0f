"""Locks and keys.

Only a bridge is locked, so no loop or stairs lead round a lock. The locks are taken nearest first, and each
key goes in a room that the keys before it have opened, so the dungeon can be won. Each key has a room to
itself: every lock opens at least one more.
"""

from array import array

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import DungeonError, Hallway, Key, Lock, NoFit, Room
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

KEY_NAMES = "red", "blue", "green", "gold", "purple", "orange", "teal", "pink"
_RANKS = {"dead_end": 0, "vault": 0, "side": 1, "main": 2, "start": 2, "goal": 3}  # as places for a key
_ZERO = array("i", [0])


def place_locks(dungeon: Layout, request: Request, stream: Stream) -> None:
    if not request.locks:
        return
    start, goal = dungeon.room_at(dungeon.start), dungeon.room_at(dungeon.goal)
    if start is None or goal is None:
        raise DungeonError("locks need a start and a goal", "Set both to cells of rooms, in an earlier step.")
    tree = Tree(dungeon, start.id)
    tree.require_all()
    locked = _choose(dungeon, tree, goal.id, request.locks, stream)

    # A zone is what one lock opens. The first is open from the start.
    zones: list[list[Room]] = [[start]]
    zone_of = _ZERO * len(dungeon.rooms)
    for position in range(1, tree.reached):
        number = tree.order[position]
        zone_of[number] = len(zones) if locked[number] else zone_of[tree.parents[number]]
        if locked[number]:
            zones.append([])
        zones[zone_of[number]].append(dungeon._room(number))

    # The last of each list is the deepest room of the newest zone.
    hiding_places: list[list[Room]] = [[], [], [], []]
    occupied = dungeon.occupied()
    for number in range(request.locks):
        for room in zones[number]:
            hiding_places[_RANKS.get(room.role, 2)].append(room)
        planned = dungeon.plan.keys.get(zones[number + 1][0].id, -1)
        if planned >= 0 and tree.depths[dungeon._room(planned).id] >= 0 and zone_of[planned] <= number:
            room = dungeon._room(planned)
        else:
            room = next(filter(None, hiding_places)).pop()
        lap, colour = divmod(number, len(KEY_NAMES))
        name = f"{KEY_NAMES[colour]} {lap + 1}" if lap else KEY_NAMES[colour]
        dungeon.keys.append(Key(dungeon.middle(room, occupied), name))
        occupied.add(dungeon.keys[number].cell)
        room = zones[number + 1][0]
        link = tree.entrances[room.id]
        assert isinstance(link, Hallway)
        entrance: Hallway = link
        dungeon.locks.append(Lock(entrance.door(room.id), name))
        if room.role == "dead_end":
            room.role = "vault"


def _choose(dungeon: Layout, tree: Tree, goal: int, count: int, stream: Stream) -> bytearray:
    """Flags the rooms whose entrance is locked: those planned, and up to two in three on the way to the goal."""
    ends_behind = _ZERO * len(dungeon.rooms)
    for position in range(tree.reached - 1, 0, -1):
        number = tree.order[position]
        ends_behind[number] += len(dungeon._room(number).links) == 1
        ends_behind[tree.parents[number]] += ends_behind[number]

    on_the_way: list[int] = []
    number = goal
    while number >= 0:
        if tree.can_lock(number):
            on_the_way.append(number)
        number = tree.parents[number]

    # The door nearest to the goal comes first. The others share out the dead ends, where keys will lie.
    locked = bytearray(len(dungeon.rooms))
    ends = ends_behind[tree.order[0]]
    wanted = count - count // 3
    missing = count
    for number in dungeon.plan.keys:
        if missing and tree.can_lock(dungeon._room(number).id):
            locked[number] = True
            missing -= 1
    for number in on_the_way:
        placed = count - missing
        if locked[number]:
            continue
        if not placed or (placed < wanted and ends > ends_behind[number] > placed * ends // wanted):
            locked[number] = True
            missing -= 1

    vaults: list[int] = []
    others: list[int] = []
    for number in range(len(dungeon.rooms)):
        if missing and tree.can_lock(number) and not locked[number]:
            (vaults if len(dungeon._room(number).links) == 1 else others).append(number)
    if len(vaults) + len(others) < missing:
        fit = count - missing + len(vaults) + len(others)
        raise NoFit(f"only {fit} hallways have no way round them", "Ask for fewer locks or loops.")
    for _ in range(missing):
        rooms = vaults or others
        position = stream._below(len(rooms))
        locked[rooms[position]] = True
        rooms[position] = rooms[len(rooms) - 1]
        rooms.pop()
    return locked
