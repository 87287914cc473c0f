"""Secrets: doors that hide a room at the end of a branch, or a loop. The later steps work with what is left."""

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway, NoFit, Room
from lootwright.dungeon.planning.request import Request
from lootwright.errors import counted
from lootwright.sampling.stream import Stream


def hide_doors(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Two in three hide a room, if there are enough. A small one is taken first, and one behind another last."""
    kept = dungeon.plan.kept | {dungeon.plan.start}
    loops = [each for each in _loops(dungeon) if not {each.first, each.second} <= kept]
    stream.shuffle(loops)
    rooms = list(dungeon.rooms)
    stream.shuffle(rooms)
    rooms.sort(key=lambda room: (room.id == dungeon.plan.goal, room.shape == "maze", room.size // 30))
    tried = 0
    for number in range(request.secrets):
        is_hidden = False
        while not (is_hidden or (number % 3 == 2 and loops)) and tried < len(rooms):
            is_hidden = _hide_room(dungeon, rooms[tried], kept, rooms)
            tried += 1
        if not is_hidden:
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


def _hide_room(dungeon: Layout, room: Room, kept: set[int], waiting: list[Room]) -> bool:
    """If it is an end. The room before it may then be one, and joins those that wait to be tried."""
    ways = [link for link in room.links if dungeon.rooms[link.other(room.id)].role != "secret"]
    if len(ways) != 1 or not isinstance(ways[0], Hallway) or room.id in kept or room.role == "secret":
        return False
    way: Hallway = ways[0]
    outer = dungeon.rooms[way.other(room.id)]
    way._shut = True
    room.role = "secret"
    dungeon.secrets.append(way.door(outer.id))
    dungeon.plan.hidden.append(way)
    waiting.append(outer)
    return True
