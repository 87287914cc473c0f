"""Vaults: each gets a plot before the other rooms, is dug as drawn, and is joined to them by its own doors."""

from lootwright.dungeon.grid.graph import Groups
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import DOOR, Cell, DungeonError, Room
from lootwright.dungeon.grid.shapes import Footprint
from lootwright.dungeon.planning.plots import Plot, wish
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import door_in, is_clear
from lootwright.dungeon.planning.vaults import SIDES, Markers, Vault, size_of
from lootwright.sampling.stream import Stream

APRON = 2  # cells round a vault's walls, so that a hallway can reach a door on any side
_LONGEST_SEARCH = 5000  # cells


class Turned:
    def __init__(self, vault: Vault, markers: Markers) -> None:
        self.vault, self.markers = vault, markers


def vault_plots(dungeon: Layout, request: Request, stream: Stream) -> list[list[Plot]]:
    """For each floor. They are dealt out in turn from a random one, among the floors that have a room to spare."""
    floors: list[list[Plot]] = [[] for _ in range(dungeon.floors)]
    counts, floor = request.rooms_per_floor, stream.integer(0, dungeon.floors - 1)
    for vault in request.vaults:
        while len(floors[floor]) >= counts[floor]:
            floor = (floor + 1) % dungeon.floors
        markers = vault.turned(stream.choice(vault.ways_to_fit(dungeon.width, dungeon.height)))
        width, height = size_of(markers)
        width, height = min(width + 2 * APRON, dungeon.width - 2), min(height + 2 * APRON, dungeon.height - 2)
        floors[floor].append(wish(Turned(vault, markers), width, height, True))
        floor = (floor + 1) % dungeon.floors
    return floors


def dig_vault(dungeon: Layout, floor: int, plot: Plot) -> Room:
    """In the middle of its plot."""
    turned: Turned = plot.shape
    vault, markers = turned.vault, turned.markers
    width, height = size_of(markers)
    left, top = plot.x + (plot.width - 1 - width) // 2, plot.y + (plot.height - 1 - height) // 2
    mask = bytes([(x, y) in markers and markers[x, y].kind == "floor" for y in range(height) for x in range(width)])
    room = dungeon._add_room(floor, left, top, Footprint("vault", width, height, mask))
    room.name, room.text = vault.name, vault.text
    doors = dungeon.plan.doors.setdefault(room.id, [])
    for (x, y), marker in markers.items():
        cell = Cell(floor, left + x, top + y)
        if marker.kind == "door":
            dungeon._bytes[dungeon.index(cell)] = DOOR
        elif marker.kind == "way in":
            dx, dy = next((dx, dy) for dx, dy in SIDES if (x - dx, y - dy) in markers)
            doors.append((dungeon.index(cell), dx + dy * dungeon.width))
        if marker.terrain:
            dungeon.set_terrain(cell, marker.terrain)
        if marker.table:
            dungeon.plan.markers.setdefault(room.id, []).append((cell, marker.table))
    room.sealed = bool(doors) or not all(marker.is_walkable for marker in markers.values())
    return room


def join_vaults(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Each drawn door leads to another room, if one can be reached. With none drawn, any wall will do."""
    if len(dungeon.plan.doors) < len(request.vaults):
        raise DungeonError('vaults are placed by the built-in step "rooms"', "Keep that step, or leave the vaults out.")
    joined = Groups(len(dungeon.rooms))
    for number, doors in dungeon.plan.doors.items():
        room = dungeon.rooms[number]
        for choices in [[door] for door in doors] or [_walls(dungeon, room)]:
            if found := _tunnel(dungeon, room, choices, joined):
                joined.join(number, found[0])
                dungeon._add_hallway(number, found[0], found[1])


def _walls(dungeon: Layout, room: Room) -> list[tuple[int, int]]:
    """Where a door could be, those near the middle of a wall first."""
    places: list[tuple[int, int, int]] = []
    for step in 1, -1, dungeon.width, -dungeon.width:
        lanes = room.height if abs(step) == 1 else room.width
        places += [(abs(2 * lane + 1 - lanes), door_in(dungeon, room, lane, step), step) for lane in range(lanes)]
    return [(door, step) for _, door, step in sorted(places) if door]


def _tunnel(dungeon: Layout, room: Room, doors: list[tuple[int, int]], joined: Groups) -> tuple[int, list[int]] | None:
    """By breadth-first search, the nearest room that is not yet joined to this one, and the way to it."""
    came_from: dict[int, int] = {}
    for door, step in doors:
        if dungeon._is_solid(door + step) and is_clear(dungeon, door, step, -step):
            came_from[door + step] = door
    pending = list(came_from)
    for index in pending:
        if len(came_from) >= _LONGEST_SEARCH:
            break
        for step in 1, -1, dungeon.width, -dungeon.width:
            ahead = index + step
            if ahead in came_from:
                continue
            if dungeon._is_solid(ahead):
                came_from[ahead] = index
                pending.append(ahead)
                continue
            other = dungeon._ids[ahead + step] if 0 <= ahead + step < len(dungeon._ids) else -1
            is_new = other >= 0 and not dungeon.rooms[other].sealed and joined.leader(other) != joined.leader(room.id)
            if is_new and is_clear(dungeon, ahead, step, step):
                path = [ahead, index]
                while path[-1] in came_from:
                    path.append(came_from[path[-1]])
                return other, path[::-1]
    return None
