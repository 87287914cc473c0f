import random
from fractions import Fraction
from itertools import product

import numpy
import pytest
import tcod

import lootwright as lw
from lootwright.dungeon import DungeonError, RoomStreamer
from tests.dungeon.walker import Map


def rubble(seed, width=17, height=13):
    """One room strewn with pillars, and open to the rim of the map."""
    chance = random.Random(seed)
    density = chance.choice([0.05, 0.15, 0.35])
    grid = ["".join(" " if chance.random() < density else "." for _ in range(width)) for _ in range(height)]
    corner = {"floor": 0, "x": 0, "y": 0}
    size = {"width": width, "height": height}
    return lw.Dungeon.from_json(
        {"format": 1, "seed": seed, **size, "floors": [{"grid": grid}], "rooms": [{"id": 0, **corner, **size}]}
        | {"start": corner, "goal": corner, "locks": [], "keys": [], "stairs": []}
    )


def open_cells(dungeon, floor=0):
    return [(int(x), int(y)) for y, x in numpy.argwhere(dungeon.walkable(floor))]


def sees(clear, origin, target):
    """The plain rule: in each row between, the line from middle to middle may graze a wall but not cross one."""
    (x, y), across, down = origin, target[0] - origin[0], target[1] - origin[1]
    rows = max(abs(across), abs(down))
    for lean in (Fraction(1, 1000), Fraction(-1, 1000)):
        points = [(x + Fraction(across * row, rows), y + Fraction(down * row, rows)) for row in range(1, rows)]
        if all(clear[round(point[1] + lean), round(point[0] + lean)] for point in points):
            return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_sight_is_symmetric_and_follows_straight_lines(seed):
    dungeon = rubble(seed)
    cells, clear = open_cells(dungeon), dungeon.transparent()
    views = {cell: dungeon.field_of_view(cell) for cell in cells}
    for here, there in product(cells, cells):
        assert views[here][there[::-1]] == views[there][here[::-1]]
    for here, there in product(cells[::9], cells):
        assert views[here][there[::-1]] == sees(clear, here, there), (here, there)


@pytest.mark.parametrize("radius", [None, 1, 4, 10])
@pytest.mark.parametrize("closed", [False, True])
def test_the_field_of_view_is_tcods(radius, closed):
    for seed in range(4):
        dungeon = lw.dig(seed, size=(60, 40), floors=2, loops=4)
        clear = dungeon.transparent(1, closed=closed)
        for x, y in open_cells(dungeon, 1)[::7]:
            theirs = tcod.map.compute_fov(clear, (y, x), radius or 0, True, tcod.constants.FOV_SYMMETRIC_SHADOWCAST)
            ours = dungeon.field_of_view((1, x, y), radius, closed=closed)
            for row, column in numpy.argwhere(ours != theirs).tolist():
                # Far away, tcod's slopes round in floating point, and it is no longer symmetric itself.
                assert max(abs(column - x), abs(row - y)) > 20
                assert not clear[row, column] or ours[row, column] == sees(clear, (x, y), (column, row))
            assert dungeon.visible_rooms((1, x, y), radius, closed=closed) == set(dungeon.room_ids(1)[ours]) - {-1}


@pytest.mark.parametrize("seed", range(6))
def test_a_line_of_sight_agrees_with_the_field_of_view(seed):
    dungeon = rubble(seed)
    for origin, radius in product(open_cells(dungeon)[::5], (None, 6)):
        lines = [[dungeon.line_of_sight(origin, (x, y), radius) for x in range(17)] for y in range(13)]
        assert lines == dungeon.field_of_view(origin, radius).tolist()


def test_closed_doors_and_other_floors_block_sight():
    dungeon = lw.dig(1, floors=2)
    hallway = next(each for each in dungeon.hallways if len(each.cells) == 3)
    door, middle, other_door = hallway.cells
    assert dungeon.visible_rooms(middle) >= {hallway.first, hallway.second}
    assert dungeon.visible_rooms(middle, closed=True) == set()
    assert hallway.first not in dungeon.visible_rooms(middle, closed=[door])
    assert hallway.second in dungeon.visible_rooms(middle, closed=[door])
    clear = dungeon.transparent(door.floor, closed=[door])
    assert (clear[door.y, door.x], clear[other_door.y, other_door.x]) == (False, True)
    assert not dungeon.line_of_sight(dungeon.stairs[0].top, dungeon.stairs[0].bottom)


def test_a_long_hallway_does_not_exhaust_the_stack():
    dungeon = lw.Dungeon(1, 2000, 5)
    dungeon.add_room((1, 1), (3, 3))
    dungeon.add_room((1996, 1), (3, 3))
    dungeon.add_hallway((x, 2) for x in range(4, 1996))
    assert dungeon.visible_rooms((2, 2)) == {0, 1}


@pytest.mark.parametrize("place", [(80, 0), (-1, 0), (1, 0, 0), (0, 50), (1.5, 2), "here", (1,), None, (10**30, 0)])
def test_bad_cells_are_errors(place):
    dungeon = lw.dig(1)
    for ask in (dungeon.field_of_view, dungeon.room_at, lambda place: dungeon.path(dungeon.start, place)):
        with pytest.raises(DungeonError):
            ask(place)


@pytest.mark.parametrize("radius", [0, -3, 2.5, "far"])
def test_bad_radii_are_errors(radius):
    with pytest.raises(DungeonError, match="radius"):
        lw.dig(1).field_of_view((1, 1), radius)


def test_paths_are_shortest_and_take_stairs():
    dungeon = lw.dig(4, floors=2, loops=6)
    world = Map(dungeon.to_json())
    distances = world.distances(dungeon.start)
    for target in list(distances)[::41]:
        path = dungeon.path(dungeon.start, target)
        assert (path[0], path[-1], len(path)) == (dungeon.start, target, distances[target] + 1)
        assert all(path[at + 1] in world.moves[path[at]] for at in range(len(path) - 1))
    assert dungeon.path(dungeon.start, (0, 0)) is None


def test_the_keys_in_their_order_win_the_dungeon():
    dungeon = lw.dig(4, floors=2, locks=5, loops=3)
    held = []
    assert dungeon.path(dungeon.start, dungeon.goal, keys=held) is None
    for key in dungeon.keys:
        assert dungeon.path(dungeon.start, key.cell, keys=held)
        held.append(key.name)
    assert dungeon.path(dungeon.start, dungeon.goal, keys=held) == dungeon.path(dungeon.start, dungeon.goal)


def test_tcod_finds_a_path_of_the_same_length_on_our_array():
    dungeon = lw.dig(9, loops=4)
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=dungeon.walkable(), cardinal=1, diagonal=0))
    finder.add_root((dungeon.start.y, dungeon.start.x))
    assert len(finder.path_to((dungeon.goal.y, dungeon.goal.x))) == len(dungeon.path(dungeon.start, dungeon.goal))


def test_views_show_the_grid_and_cannot_change_it():
    dungeon = lw.dig(9, floors=2)
    assert [row.tobytes().decode() for row in dungeon.cells(1)] == dungeon.grid(1)
    assert dungeon.room_ids(1)[dungeon.goal.y, dungeon.goal.x] == dungeon.main_path[-1]
    assert not dungeon.cells().flags.writeable
    assert not dungeon.room_ids().flags.writeable


def test_on_a_map_of_500_rooms_few_are_loaded_and_none_in_sight_is_missing():
    dungeon = lw.dig(1, size=(200, 200), rooms=500, floors=2, loops=40)
    stops = [dungeon.start, dungeon.goal] + [dungeon.middle(room, set()) for room in dungeon.rooms[::30]]
    walk = [cell for at in range(len(stops) - 1) for cell in dungeon.path(stops[at], stops[at + 1])]
    clear = [dungeon.transparent(floor) for floor in range(2)]
    streamer, loaded, counts, visited = RoomStreamer(dungeon), set(), [], set()
    for floor, x, y in walk:
        load, unload = streamer.move((floor, x, y))
        assert loaded.isdisjoint(load)
        assert loaded.issuperset(unload)
        loaded = loaded.union(load).difference(unload)
        assert loaded == streamer.loaded
        view = tcod.map.compute_fov(clear[floor], (y, x), 0, True, tcod.constants.FOV_SYMMETRIC_SHADOWCAST)
        assert loaded >= set(dungeon.room_ids(floor)[view].tolist()) - {-1}
        counts.append(len(loaded))
        visited |= loaded
    assert len(visited) > 250
    assert max(counts) <= 20
    assert sum(counts) / len(counts) < 9


def test_pacing_in_a_doorway_loads_nothing_twice():
    dungeon = lw.dig(1)
    streamer = RoomStreamer(dungeon)
    changes = [streamer.move(cell) for cell in dungeon.hallways[0].cells[:2] * 20]
    assert not any(load or unload for load, unload in changes[2:])
