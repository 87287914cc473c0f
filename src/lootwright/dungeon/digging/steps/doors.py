"""Takes doors away, for the styles that want fewer. Those of locks, secrets, shortcuts and vaults always stay."""

from collections.abc import Callable

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import HALLWAY, Hallway, Room


def remove_doors(dungeon: Layout, should_go: Callable[[Room, Room], bool]) -> list[Hallway]:
    """`should_go` is given a door's room, and the room beyond. Returns the hallways that are left with none."""
    needed = {
        dungeon.index(cell) for cell in (*dungeon.secrets, *dungeon.barred, *[each.cell for each in dungeon.locks])
    }
    rooms, grid = dungeon.rooms, dungeon._bytes
    opened: list[Hallway] = []
    for hallway in dungeon.hallways:
        first, second, path = rooms[hallway.first], rooms[hallway.second], hallway._path
        for door, room, beyond in (path[0], first, second), (path[-1], second, first):
            if door not in needed and room.shape != "vault" and should_go(room, beyond):
                grid[door] = HALLWAY
        if grid[path[0]] == grid[path[-1]] == HALLWAY:
            opened.append(hallway)
    return opened
