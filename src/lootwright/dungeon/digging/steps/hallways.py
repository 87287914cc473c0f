"""Hallways: the shortest routes that join each floor's rooms into a tree."""

from lootwright.dungeon.grid.graph import Groups
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import dig_route
from lootwright.sampling.stream import Stream


def dig_hallways(dungeon: Layout, request: Request, stream: Stream) -> None:
    joined = Groups(len(dungeon.rooms))
    missing = len(dungeon.rooms) - dungeon.floors
    for hallway in dungeon.hallways:
        missing -= joined.join(dungeon._room(hallway.first).id, dungeon._room(hallway.second).id)
    for route in request.routes(dungeon, stream):
        if not missing:
            break
        if joined.leader(route.first) != joined.leader(route.second) and dig_route(dungeon, route):
            joined.join(route.first, route.second)
            missing -= 1
    if missing > 0:
        raise NoFit("some rooms cannot be joined by a hallway", "Leave three cells of rock between rooms.")
