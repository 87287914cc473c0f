"""Depth: a start and a goal as far apart as can be, then each room's depth and role."""

from lootwright.dungeon.graph import Tree
from lootwright.dungeon.layout import Layout
from lootwright.dungeon.request import Request
from lootwright.sampling.stream import Stream


def measure_depth(dungeon: Layout, request: Request, stream: Stream) -> None:
    # The room farthest from any room is one end of a longest way, or near it where there are loops.
    tree = Tree(dungeon, 0)
    tree.require_all()
    tree = Tree(dungeon, _goal(dungeon, tree, request.locks > 0))
    start = tree.order[0]
    for position in range(tree.reached):
        if dungeon._room(tree.order[position]).floor == 0:
            start = tree.order[position]
    tree = Tree(dungeon, start)
    goal = _goal(dungeon, tree, request.locks > 0)

    for number in range(tree.reached):
        room = dungeon._room(number)
        room.depth = tree.depths[number]
        room.role = "dead_end" if len(room.links) == 1 else "side"
    dungeon.main_path = []
    number = goal
    while number >= 0:
        dungeon.main_path.append(number)
        dungeon._room(number).role = "main"
        number = tree.parents[number]
    dungeon.main_path.reverse()
    dungeon._room(goal).role = "goal"
    dungeon._room(start).role = "start"

    occupied = dungeon.occupied()
    dungeon.start = dungeon.middle(dungeon._room(start), occupied)
    occupied.add(dungeon.start)
    dungeon.goal = dungeon.middle(dungeon._room(goal), occupied)


def _goal(dungeon: Layout, tree: Tree, behind_a_lock: bool) -> int:
    """The deepest room of the lowest floor, and the largest of equals; if asked, of those that can be shut off."""
    can_shut = bytearray(tree.reached)
    best = dungeon._room(tree.order[0])
    for position in range(1, tree.reached):
        room = dungeon._room(tree.order[position])
        can_shut[room.id] = not behind_a_lock or can_shut[tree.parents[room.id]] or tree.can_lock(room.id)
        is_deeper = tree.depths[room.id] > tree.depths[best.id]
        is_better = room.floor > best.floor or (room.floor == best.floor and (is_deeper or room.size > best.size))
        if can_shut[room.id] and is_better:
            best = room
    return best.id
