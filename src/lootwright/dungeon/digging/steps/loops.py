"""Loops: more hallways, each of which closes one cycle, and which leave a bridge for every lock and secret."""

from lootwright.dungeon.grid.graph import Tree
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import dig_route
from lootwright.sampling.stream import Stream

# Each round asks less of a loop than the last: the fewest and most bridges that it leads round, the most that
# its route costs, and whether it may open up a dead end, where a key could lie. A short hallway that closes
# a cycle of four to eight rooms gives a real choice of ways.
_ANY = 10**9
_ROUNDS = (
    (3, 7, 40, False),
    (2, 12, 40, False),
    (2, 12, 40, True),
    (0, 3, 60, True),
    (0, 12, 60, True),
    (0, 200, _ANY, True),
)


def dig_loops(dungeon: Layout, request: Request, stream: Stream) -> None:
    missing = request.loops
    if not missing:
        return
    tree = Tree(dungeon, 0)
    tree.require_all()
    spare = sum([tree.can_lock(room) for room in range(len(dungeon.rooms))]) - request.locks - request.secrets
    routes = request.routes(dungeon, stream)
    for fewest, most, dearest, opens_dead_ends in ((0, spare, _ANY, True),) if request.lattice else _ROUNDS:
        for route in routes:
            if route.cost > dearest:
                break
            first, second = dungeon._room(route.first), dungeon._room(route.second)
            if not opens_dead_ends and min(len(first.links), len(second.links)) == 1:
                continue
            allowed = min(most, spare // missing if fewest else spare)
            bridges = tree.bridges_between(route.first, route.second, allowed)
            if not fewest <= bridges <= allowed or second.id in first.neighbours:
                continue
            if dig_route(dungeon, route):
                tree.close_cycle(route.first, route.second)
                spare -= bridges
                missing -= 1
                if not missing:
                    return
    raise NoFit(f"these rooms have space for only {request.loops - missing} loops", "Ask for fewer loops or locks.")
