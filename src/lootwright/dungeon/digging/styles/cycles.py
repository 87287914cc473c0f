"""Cycles: each floor is planned as a graph, and that graph is then found among its rooms.

Two arms lead from home to a far room. The gate, which has the lock, opens off the end of one; its key lies halfway
down the other. A shortcut runs from the far room straight home, barred against those who come from there.
"""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

from lootwright.dungeon.digging.steps.doors import remove_doors
from lootwright.dungeon.digging.steps.entrance import way_out
from lootwright.dungeon.digging.steps.stairs import find_spot
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Hallway, NoFit, Room
from lootwright.dungeon.planning.request import Request
from lootwright.dungeon.planning.routes import dig_route
from lootwright.sampling.stream import Stream

FEWEST_ROOMS = 7
_LONGEST_RING = 60  # rooms
_LONGEST_DETOUR = 4  # hallways, in place of one
_DEAREST_ROUTE = 75

Ways = dict[int, dict[int, Hallway]]  # from each room, by the room that it leads to


class _Ring(NamedTuple):
    """Each arm runs from home to the far room."""

    key_arm: list[int]
    lock_arm: list[int]
    gate: int
    gatepost: int  # the room of the lock's arm that the gate opens off


def lay_rings(dungeon: Layout, request: Request, stream: Stream) -> None:
    """All the hallways that fit are dug, and those that no ring uses are filled in again."""
    rooms = list(dungeon.rooms)
    stream.shuffle(rooms)
    inner = {room.id for room in rooms if room.floor == 0 and not 0 < len(way_out(dungeon, room)) <= 12}
    before = list(dungeon.hallways)
    ways = _dig_all(dungeon, request, stream)
    joined = {end for hallway in before for end in (hallway.first, hallway.second)}
    used: list[Hallway] = []
    gates: dict[int, int] = {}
    landing = -1
    for floor, count in enumerate(request.rooms_per_floor):
        arrival = dungeon.rooms[dungeon._ids[landing]] if floor else None
        homes = [room for room in rooms if room.floor == floor]
        if arrival:
            homes.sort(key=lambda room: _distance(room, arrival))
        else:
            homes.sort(key=lambda room: room.id in inner or room.shape == "vault")
        no_gates = joined | {arrival.id} if arrival else joined
        ring, top = _first_ring(dungeon, ways, homes, no_gates, stream)
        spare = -(-(max(request.locks - dungeon.floors, 0) + request.secrets + request.loops) // dungeon.floors)
        wanted: int = int(count * float(request.options["ring"]))
        _lengthen(ring, ways, min([wanted, count - 1 - spare, _LONGEST_RING]), stream)
        home, far = ring.key_arm[0], ring.key_arm[-1]
        ways[home][far]._shut = True
        pairs = *pairwise(ring.key_arm), *pairwise(ring.lock_arm), (ring.gatepost, ring.gate), (home, far)
        used += [ways[first][second] for first, second in pairs]
        gates[ring.gate] = ring.key_arm[len(ring.key_arm) // 2]
        dungeon.plan.kept.update([*ring.key_arm, *ring.lock_arm, ring.gate])
        dungeon.barred.append(ways[home][far].door(home))
        dungeon.plan.start, dungeon.plan.goal = home if floor == 0 else dungeon.plan.start, ring.gate
        dungeon.rooms[ring.gate].sealed = True
        if floor < dungeon.floors - 1:
            dungeon.add_stairs(dungeon.cell(top))
            landing = top + dungeon.width * dungeon.height
    dungeon.plan.keys = dict(list(gates.items())[::-1])  # with few locks, the goal's gate comes first
    kept = {*before, *used}
    for hallway in dungeon.hallways:
        if hallway not in kept:
            dungeon._remove_hallway(hallway)
    dungeon.hallways = before + used


def thin_doors(dungeon: Layout, request: Request, stream: Stream) -> None:
    """About half of the plain ones go."""
    remove_doors(dungeon, partial(_by_a_coin, stream))


def _by_a_coin(stream: Stream, room: Room, beyond: Room) -> bool:
    return stream.coin()


def _dig_all(dungeon: Layout, request: Request, stream: Stream) -> Ways:
    ways: Ways = {room.id: {} for room in dungeon.rooms}
    for route in request.routes(dungeon, stream):
        first, second = route.first, route.second
        is_short = request.lattice or route.cost <= _DEAREST_ROUTE
        if is_short and second not in dungeon.rooms[first].neighbours and dig_route(dungeon, route):
            ways[first][second] = ways[second][first] = dungeon.hallways[-1]
    return ways


def _distance(room: Room, other: Room) -> int:
    return abs(room.x - other.x) + abs(room.y - other.y)


def _stairs(dungeon: Layout, gate: Room, stream: Stream) -> int:
    top = find_spot(dungeon, gate, -1, True, stream)
    return top if top >= 0 else find_spot(dungeon, gate, -1, False, stream)


def _first_ring(
    dungeon: Layout, ways: Ways, homes: list[Room], no_gates: set[int], stream: Stream
) -> tuple[_Ring, int]:
    """A short one, from the best home on; and where its gate has space for stairs, if there is a floor below."""
    for home in homes:
        fars = list(ways[home.id])
        stream.shuffle(fars)
        for far in sorted(fars, key=lambda far: -len(ways[far])):
            for ring in _rings(ways, home.id, far, no_gates):
                top = _stairs(dungeon, dungeon.rooms[ring.gate], stream) if home.floor < dungeon.floors - 1 else 0
                if top >= 0:
                    return ring, top
    raise NoFit("the rooms make no ring, which needs two rows of them and a map at least 11 wide and high")


def _rings(ways: Ways, home: int, far: int, no_gates: set[int]) -> list[_Ring]:
    one = _detour(ways, home, far, set())
    other = one and _detour(ways, home, far, set(one))
    rings: list[_Ring] = []
    for back in range(1, 4 if other else 0):
        for key_arm, lock_arm in (one, other), (other, one):
            post = lock_arm[max(len(lock_arm) - back, 1)]
            gates = [gate for gate in ways[post] if gate not in no_gates and gate not in one and gate not in other]
            rings += [_Ring(key_arm, lock_arm, gate, post) for gate in gates]
    return rings


def _lengthen(ring: _Ring, ways: Ways, size: int, stream: Stream) -> None:
    """Puts detours in place of hallways, mostly in the shorter arm, until the ring has about this many rooms."""
    taken = {*ring.key_arm, *ring.lock_arm, ring.gate}
    for turn in range(4 * size):
        longer_by = len(ring.lock_arm) - len(ring.key_arm)
        arm = ring.lock_arm if (longer_by > 0 if turn % 4 == 3 else longer_by < 0) else ring.key_arm
        place = stream.integer(0, len(arm) - 2)
        rooms = _detour(ways, arm[place], arm[place + 1], taken)[1:-1]
        if len(taken) - 1 + len(rooms) <= size:
            arm[place + 1 : place + 1] = rooms
            taken.update(rooms)


def _detour(ways: Ways, first: int, last: int, taken: set[int]) -> list[int]:
    """The shortest way between two neighbours through other rooms, none of them taken. Empty if it is long."""
    pending, seen = [[first]], {first, last}
    for path in pending:
        if len(path) > _LONGEST_DETOUR:
            break
        if len(path) > 1 and last in ways[path[-1]]:
            return [*path, last]
        for room in ways[path[-1]]:
            if room not in seen and room not in taken:
                seen.add(room)
                pending.append([*path, room])
    return []
