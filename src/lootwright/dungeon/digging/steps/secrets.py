"""Secrets: doors that hide a room at the end of a branch, or a loop. The later steps work with what is left."""

from collections import deque

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway, NoFit, Room
from lootwright.dungeon.planning.request import Request
from lootwright.errors import counted
from lootwright.sampling.stream import Stream


def hide_doors(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Two in three hide a room, if there are enough. A small one is taken first, and one behind another last."""
    kept = {dungeon.plan.start, *dungeon.plan.kept}
    loops = [each for each in _loops(dungeon) if not {each.first, each.second} <= kept]
    stream.shuffle(loops)
    rooms = list(dungeon.rooms)
    stream.shuffle(rooms)
    rooms.sort(key=lambda room: (room.id == dungeon.plan.goal, room.shape == "maze", room.size // 30))
    ends = deque(rooms)
    for number in range(request.secrets):
        if number % 3 == 2 and loops:
            _hide_loop(dungeon, loops.pop())
        elif not _hide_room(dungeon, ends, kept):
            if not loops:
                raise NoFit(f"only {counted(number, 'door')} can be secret and leave a way to win")
            _hide_loop(dungeon, loops.pop())


def _loops(dungeon: Layout) -> list[Hallway]:
    """Hallways that can all be done without."""
    needed = set(Tree(dungeon, 0).entrances)
    return [hallway for hallway in dungeon.hallways if hallway not in needed and not hallway._shut]


def _hide_loop(dungeon: Layout, hallway: Hallway) -> None:
    hallway._shut = True
    dungeon.secrets.append(hallway.door(hallway.first))


def _hide_room(dungeon: Layout, ends: deque[Room], kept: set[int]) -> bool:
    while ends:
        room = ends.popleft()
        ways = [link for link in room.links if dungeon.rooms[link.other(room.id)].role != "secret"]
        if len(ways) == 1 and isinstance(way := ways[0], Hallway) and room.id not in kept and room.role != "secret":
            outer = dungeon.rooms[way.other(room.id)]
            way._shut = True
            room.role = "secret"
            dungeon.secrets.append(way.door(outer.id))
            dungeon.plan.hidden.append(way)
            ends.append(outer)
            return True
    return False
