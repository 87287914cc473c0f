"""Elevation: now and then a room lies a level above or below the one before it, on the same floor."""

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_HIGHEST = 2
_ONE_IN = 4  # hallways has steps


def raise_rooms(dungeon: Layout, request: Request, stream: Stream) -> None:
    tree = Tree(dungeon, 0)
    for position in range(1, tree.reached):
        room = dungeon._room(tree.order[position])
        parent = dungeon._room(tree.parents[room.id])
        if parent.floor == room.floor:
            rise = 0
            if stream._below(_ONE_IN) == 0:
                rise = 1 if stream._below(2) else -1
            room.elevation = parent.elevation + (rise if abs(parent.elevation + rise) <= _HIGHEST else -rise)
