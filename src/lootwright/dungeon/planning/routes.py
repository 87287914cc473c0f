# cython: cdivision=True
"""Where hallways could go: straight between rooms that face each other, or round one bend.

It works from the grid alone, so it serves rooms of any shape, and those of a user's own step.
"""

from array import array

from lootwright.dungeon.grid import model
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Room
from lootwright.sampling.stream import Stream

_ROCK, _FLOOR, _DOOR = model.ROCK, model.FLOOR, model.DOOR
_ZERO, _UNSET = array("i", [0]), array("i", [-1])

# Costs, against 3 for a cell of a straight hallway.
_CORNER = 16  # of a door in a room's corner
_CHANCE = 14  # the most that is added at random
_NARROW = 6  # of a gap in a wall that is shared for only a cell or two
_GAP = 20  # what each of its rooms adds to the spread of a gap's random cost, unless its shape has a figure of its own
_GAP_COSTS = {"corridor": 0, "nave": 0, "maze": 27}


class Route:
    """From the door `start` to the door `end`, by way of `bend`. A straight one bends at its end."""

    first: int
    second: int
    start: int
    bend: int
    end: int
    cost: int


def find_routes(layout: Layout, stream: Stream, lattice: bool) -> list[Route]:
    """The best first. In a lattice they run from middle to middle, in the order that the rooms were dug."""
    routes: list[Route] = []
    for number in range(len(layout.rooms)):
        room = layout._room(number)
        _add_straight(layout, room, True, lattice, routes)
        _add_straight(layout, room, False, lattice, routes)
    if not lattice:
        _add_bent(layout, routes)
    for route in routes:
        route.cost = max(route.first, route.second) if lattice else route.cost + stream._below(_CHANCE)
    return _cheapest_first(routes)


def find_gaps(layout: Layout, stream: Stream, lattice: bool) -> list[Route]:
    """Routes of one cell, through the middle of each wall that two rooms share. Those of corridors come first."""
    walls: dict[int, list[int]] = {}
    count, width, owners = len(layout.rooms), layout.width, layout._owners
    latest = _UNSET * count  # the room that each was last found beside, since a look in `walls` takes far longer
    latest_walls: list[list[int]] = [[]] * count
    for way in range(2):
        step = width if way else 1
        for index in range(width, len(layout._grid) - width):
            here, there = owners[index - step], owners[index + step]
            # Whether they are two rooms, in one test that seldom holds: in a maze, its parts could each go either way.
            if here | there | (here ^ there) - 1 >= 0 and _is_gap(layout, index, step):
                here, there = min(here, there), max(here, there)
                if there >= count:
                    layout._room(there)  # which says what is wrong
                if latest[here] != there:
                    latest[here], latest_walls[here] = there, walls.setdefault(here * count + there, [])
                cells = latest_walls[here]
                cells.append(index)
    routes: list[Route] = []
    for pair, cells in walls.items():
        door = cells[len(cells) // 2]
        first, second = layout._room(pair // count), layout._room(pair % count)
        spread = _GAP_COSTS.get(first.shape, _GAP) + _GAP_COSTS.get(second.shape, _GAP)
        cost = stream._below(spread * spread + 1) // 64
        cost += (spread > 0) + (_NARROW if len(cells) < 3 else 0)
        routes.append(_route(first.id, second.id, door, door, door, cost))
    return _cheapest_first(routes)


def dig_route(layout: Layout, route: Route) -> bool:
    """Make it a hallway, unless it would now touch another, even at a corner, or one of its rooms is sealed."""
    if layout._room(route.first).sealed or layout._room(route.second).sealed:
        return False
    if route.start == route.end:
        step = 1 if layout._owners[route.start + 1] >= 0 else layout.width
        if not (_is_gap(layout, route.start, step) and is_clear(layout, route.start, step, step)):
            return False
        layout._add_hallway(route.first, route.second, [route.start])
        return True
    first_step = _step(layout, route.start, route.bend)
    last_step = first_step if route.bend == route.end else _step(layout, route.bend, route.end)
    if not (
        is_clear(layout, route.start, first_step, -first_step) and is_clear(layout, route.end, last_step, last_step)
    ):
        return False
    path = [route.start]
    index = route.start + first_step
    step = first_step
    while index != route.end:
        if not layout._is_solid(index):
            return False
        path.append(index)
        if index == route.bend:
            step = last_step
        index += step
    path.append(route.end)
    layout._add_hallway(route.first, route.second, path)
    return True


def _cheapest_first(routes: list[Route]) -> list[Route]:
    """A counting sort, which keeps the order of equals."""
    dearest = 0
    for route in routes:
        dearest = max(dearest, route.cost)
    places = _ZERO * (dearest + 2)
    for route in routes:
        places[route.cost + 1] += 1
    for cost in range(dearest):
        places[cost + 1] += places[cost]
    ordered = list(routes)
    for route in routes:
        ordered[places[route.cost]] = route
        places[route.cost] += 1
    return ordered


def _step(layout: Layout, start: int, end: int) -> int:
    size = 1 if abs(end - start) < layout.width else layout.width
    return size if end > start else -size


def _is_gap(layout: Layout, index: int, step: int) -> bool:
    """Whether this cell is rock, with rock on both sides of one who passes it by `step`."""
    side = layout.width if step == 1 else 1
    return layout._grid[index] == layout._grid[index - side] == layout._grid[index + side] == _ROCK


def is_clear(layout: Layout, door: int, step: int, inward: int) -> bool:
    """Whether no other door or hallway is at the corners of this door, on its room's side, or next along its wall."""
    side = layout.width if abs(step) == 1 else 1
    for way in range(-1, 2, 2):
        corner, along = layout._grid[door + inward + way * side], door + 2 * way * side
        if corner not in (_ROCK, _FLOOR) or (0 <= along < len(layout._grid) and layout._grid[along] == _DOOR):
            return False
    return True


def _route(first: int, second: int, start: int, bend: int, end: int, cost: int) -> Route:
    route = Route.__new__(Route)
    route.first, route.second, route.cost = first, second, cost
    route.start, route.bend, route.end = start, bend, end
    return route


def door_in(layout: Layout, room: Room, lane: int, step: int) -> int:
    """The cell just past the room's last floor cell in a row or column of its box, going by `step`; or 0."""
    corner = (room.floor * layout.height + room.y) * layout.width + room.x
    if abs(step) == 1:
        length, index = room.width, corner + lane * layout.width
    else:
        length, index = room.height, corner + lane
    if step > 0:
        index += (length - 1) * step
    for _ in range(length):
        if layout._owners[index] == room.id:
            return index + step
        index -= step
    return 0


def reach_from(layout: Layout, door: int, step: int) -> int:
    """How many cells from this door onward are rock, with rock on both sides, short of the map's rim."""
    x, y = door % layout.width, door // layout.width % layout.height
    if not (0 < x < layout.width - 1 and 0 < y < layout.height - 1):
        return 0
    if abs(step) == 1:
        side = layout.width
        most = layout.width - 1 - x if step > 0 else x
    else:
        side = 1
        most = layout.height - 1 - y if step > 0 else y
    for length in range(most):
        if layout._grid[door] != _ROCK or layout._grid[door - side] != _ROCK or layout._grid[door + side] != _ROCK:
            return length
        door += step
    return most


def _add_straight(layout: Layout, room: Room, east: bool, lattice: bool, routes: list[Route]) -> None:
    """The best straight route to each room that lies east, or south, of this one."""
    step = 1 if east else layout.width
    side = layout.width if east else 1
    lanes = room.height if east else room.width
    best: Route | None = None
    best_score = 0
    for lane in range(lanes):
        door = 0 if lattice and lane != lanes // 2 else door_in(layout, room, lane, step)
        length = reach_from(layout, door, step) if door else 0
        landing = door + length * step
        if length < 3 or layout._owners[landing] < 0:
            continue
        other = layout._room(layout._owners[landing])
        line = (room.y if east else room.x) + lane
        here, there = _off_middle(room, line, east), _off_middle(other, line, east)
        cost = 3 * length + _door_cost(layout, room, door - step, side, here)
        cost += _door_cost(layout, other, landing, side, there)
        score = cost + 2 * min(here, there) + max(here, there)
        if best is None or best.second != other.id:
            best = _route(room.id, other.id, 0, 0, 0, 0)
            routes.append(best)
        elif score >= best_score:
            continue
        best_score = score
        best.start, best.bend, best.end, best.cost = door, landing - step, landing - step, cost


def _off_middle(room: Room, line: int, east: bool) -> int:
    """In half cells."""
    return abs(2 * line + 1 - (2 * room.y + room.height if east else 2 * room.x + room.width))


def _door_cost(layout: Layout, room: Room, inside: int, side: int, off_middle: int) -> int:
    cost = 6 * off_middle if room._has_axes else 0
    if layout._grid[inside - side] != _FLOOR or layout._grid[inside + side] != _FLOOR:
        cost += _CORNER
    return cost


def _add_bent(layout: Layout, routes: list[Route]) -> None:
    """Lines go out from the middle of each wall. Where an upright one meets a level one, there is a route."""
    uprights = _ZERO * (layout.width * layout.height * layout.floors)  # the door of the line through a cell
    for room in layout.rooms:
        for way in range(2):
            step = layout.width if way else -layout.width
            door = door_in(layout, room, room.width // 2, step)
            for distance in range(2, reach_from(layout, door, step) - 1):
                bend = door + distance * step
                if uprights[bend] and abs(uprights[bend] - bend) < distance * layout.width:
                    break
                uprights[bend] = door
    for room in layout.rooms:
        for way in range(2):
            step = 1 if way else -1
            door = door_in(layout, room, room.height // 2, step)
            for distance in range(2, reach_from(layout, door, step) - 1):
                bend = door + distance * step
                end = uprights[bend]
                if end:
                    other = layout._owners[end + _step(layout, bend, end)]
                    if other != room.id:
                        length = distance + abs(end - bend) // layout.width + 1
                        routes.append(_route(room.id, other, door, bend, end, 2 * length))
