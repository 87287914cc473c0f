"""Depth: a start and a goal as far apart as can be, then each room's depth and role."""

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream


def measure_depth(dungeon: Layout, request: Request, stream: Stream) -> None:
    tree = _tree_from_the_start(dungeon, request)
    start, goal = tree.order[0], _goal(dungeon, tree, request.locks > 0)

    for position in range(tree.reached):
        room = dungeon._room(tree.order[position])
        room.depth = tree.depths[room.id]
        room.role = "dead_end" if len(room.links) == 1 else "side"
    for link in reversed(dungeon.plan.hidden):
        outer, room = dungeon._room(link.first), dungeon._room(link.second)
        if tree.depths[room.id] >= 0:
            outer, room = room, outer
        room.depth = tree.depths[room.id] = outer.depth + 1
        room.role = "secret"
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
    if dungeon.entrance is None:
        dungeon.start = dungeon.middle(dungeon._room(start), occupied)
    occupied.add(dungeon.start)
    dungeon.goal = dungeon.middle(dungeon._room(goal), occupied)


def starts(dungeon: Layout, request: Request, enough: int) -> list[int]:
    """The rooms of floor 0, the best start first. A vault makes the worst, since a start is empty."""
    # The room farthest from any room is one end of a longest way, or near it where there are loops.
    tree = Tree(dungeon, _first_open_room(dungeon))
    tree.require_all()
    tree = Tree(dungeon, _goal(dungeon, tree, request.locks > 0))
    plain: list[int] = []
    vaults: list[int] = []
    for position in range(tree.reached - 1, -1, -1):
        room = dungeon._room(tree.order[position])
        if room.floor == 0:
            (vaults if room.shape == "vault" else plain).append(room.id)
            if len(plain) == enough:
                break
    return plain + vaults or [tree.order[0]]


def _tree_from_the_start(dungeon: Layout, request: Request) -> Tree:
    """Of the best start from which the goal is on the lowest floor. With locks, not every start has one."""
    for enough in 1, len(dungeon.rooms):
        for start in [dungeon.plan.start] if dungeon.plan.start >= 0 else starts(dungeon, request, enough):
            tree = Tree(dungeon, start)
            tree.require_all()
            if dungeon.floors == 1:
                return tree
            goal = _goal(dungeon, tree, request.locks > 0)
            if goal == dungeon.plan.goal or dungeon._room(goal).floor == dungeon.floors - 1:
                return tree
    raise NoFit("no lock can shut off a room of the lowest floor", "Ask for more rooms, or fewer loops or secrets.")


def _first_open_room(dungeon: Layout) -> int:
    """The first that is not secret."""
    number = 0
    while dungeon._room(number).role == "secret":
        number += 1
    return number


def _goal(dungeon: Layout, tree: Tree, behind_a_lock: bool) -> int:
    """The planned room; or the deepest of the lowest floor, the largest of equals. If asked, it can be shut off."""
    can_shut = bytearray(len(dungeon.rooms))
    best = dungeon._room(tree.order[0])
    for position in range(1, tree.reached):
        room = dungeon._room(tree.order[position])
        can_shut[room.id] = not behind_a_lock or can_shut[tree.parents[room.id]] > 0 or tree.can_lock(room.id)
        is_deeper = tree.depths[room.id] > tree.depths[best.id]
        is_better = room.floor > best.floor or (room.floor == best.floor and (is_deeper or room.size > best.size))
        if is_better and room.floor == best.floor and room.shape == "maze" != best.shape:
            is_better = 2 * tree.depths[room.id] > 3 * tree.depths[best.id]  # a corridor is a poor place for a boss
        if can_shut[room.id] and room.id == dungeon.plan.goal:
            return room.id
        if can_shut[room.id] and is_better:
            best = room
    return best.id
