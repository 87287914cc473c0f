"""Loops: more hallways, each of which closes one cycle, and which leave a bridge for every lock."""

from lootwright.dungeon.graph import Tree
from lootwright.dungeon.layout import Layout
from lootwright.dungeon.model import NoFit
from lootwright.dungeon.plan import Plan
from lootwright.dungeon.routes import dig_route, find_routes
from lootwright.sampling.stream import Stream

# The fewest and most bridges that a loop may lead round. A loop through four to eight rooms gives a
# real choice of ways, so those come first; the others serve when there are too few.
_ROUNDS = (3, 7), (2, 12), (0, 3), (0, 12), (0, 200)


def dig_loops(dungeon: Layout, plan: Plan, stream: Stream) -> None:
    missing = plan.loops
    if not missing:
        return
    tree = Tree(dungeon, 0)
    tree.require_all()
    spare = sum([tree.can_lock(room) for room in range(len(dungeon.rooms))]) - plan.locks
    routes = find_routes(dungeon, stream, bool(plan.lattice))
    for fewest, most in ((0, spare),) if plan.lattice else _ROUNDS:
        for route in routes:
            allowed = min(most, spare // missing if fewest else spare)
            bridges = tree.bridges_between(route.first, route.second, allowed)
            if not fewest <= bridges <= allowed or route.second in dungeon._room(route.first).neighbours:
                continue
            if dig_route(dungeon, route):
                tree.close_cycle(route.first, route.second)
                spare -= bridges
                missing -= 1
                if not missing:
                    return
    raise NoFit(f"these rooms have space for only {plan.loops - missing} loops\nAsk for fewer loops or locks.")
