"""What holds of each built-in style, read from the finished dungeon."""

from collections.abc import Iterator

from lootwright.dungeon.grid.graph import Groups
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway


def doors_only_where_needed(dungeon: Layout) -> Iterator[str]:
    needed = {*dungeon.secrets, *[lock.cell for lock in dungeon.locks]}
    for hallway in dungeon.hallways:
        for room in dungeon.rooms[hallway.first], dungeon.rooms[hallway.second]:
            if dungeon[door := hallway.door(room.id)] == "+" and door not in needed and room.shape != "vault":
                yield f"room {room.id} has a door that no lock or secret needs"


def corridors_are_narrow(dungeon: Layout) -> Iterator[str]:
    for room in dungeon.rooms:
        cells = {cell[1:] for cell in dungeon.room_cells(room)} if room.shape == "maze" else set()
        if any({(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= cells for x, y in cells):
            yield f"a corridor of room {room.id} is two cells wide"


def rooms_share_walls(dungeon: Layout) -> Iterator[str]:
    for hallway in dungeon.hallways:
        if len(hallway.cells) > 1 and not _has_a_vault(dungeon, hallway):
            yield f"rooms {hallway.first} and {hallway.second} are joined through more than a wall"


def each_floor_has_a_ring(dungeon: Layout) -> Iterator[str]:
    joined, shut = Groups(len(dungeon.rooms)), {*dungeon.secrets, *dungeon.barred}
    open_ways = [each for each in dungeon.hallways if shut.isdisjoint(each.cells)]
    rings = {dungeon.rooms[each.first].floor for each in open_ways if not joined.join(each.first, each.second)}
    for floor in range(dungeon.floors):
        if floor not in rings or not any(door.floor == floor for door in dungeon.barred):
            yield f"floor {floor} lacks its two routes, or its shortcut"


def _has_a_vault(dungeon: Layout, hallway: Hallway) -> bool:
    return "vault" in (dungeon.rooms[hallway.first].shape, dungeon.rooms[hallway.second].shape)
