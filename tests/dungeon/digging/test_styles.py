import json
import pickle
from collections import Counter
from statistics import mean

import pytest
import tcod

import lootwright as lw
from lootwright.dungeon import STYLES, DungeonError, NoFit, RoomStreamer, Style
from tests.dungeon.any_style import BRIDGE, judge, walk
from tests.dungeon.walker import Map

every_style = pytest.mark.parametrize("style", STYLES)
FULL = {"size": (60, 40), "floors": 2, "locks": 3, "loops": 1, "secrets": 3, "vaults": [BRIDGE]}


def world_of(dungeon):
    return Map(dungeon.to_json() | {"rooms": []})


def secret_cell(data):
    room = next(room for room in data["rooms"] if room["role"] == "secret")
    return {"x": room["x"] + room["width"] // 2, "y": room["y"] + room["height"] // 2}


def dead_ends(dungeon):
    world = world_of(dungeon)
    return sum(len(world.beside(cell)) == 1 for cell in world.cells)


@pytest.mark.slow
@every_style
def test_a_walker_finds_no_fault_in_a_saved_dungeon(style):
    counts = walk(style, range(60))
    assert min(counts[name] for name in ("locks", "loops", "secrets", "vaults", "floors")) > 5


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda data: data["keys"][0].update(data["goal"], x=data["goal"]["x"] + 1), "behind its own door"),
        (lambda data: data["locks"][0].update(data["barred"].pop()), "a way round a lock"),
        (lambda data: data["keys"][0].update(secret_cell(data)), "a key needs a secret"),
        (lambda data: data["hallways"].pop(), "the grid and the graph differ"),
    ],
)
def test_the_walker_can_fail(spoil, fault):
    data = lw.dig(1, style="cycles", secrets=1).to_json()
    judge(json.dumps(data), size=(80, 50), locks=1, secrets=1)
    spoil(data)
    with pytest.raises(AssertionError, match=fault):
        judge(json.dumps(data), size=(80, 50), locks=1, secrets=1)


@every_style
@pytest.mark.parametrize("size", [(10, 10), (42, 16), (200, 7), (24, 24)])
def test_whether_a_request_fits_does_not_depend_on_the_seed(style, size):
    def is_met(seed):
        try:
            return bool(lw.dig(seed, style=style, size=size, locks=2, loops=2, secrets=2).rooms)
        except DungeonError as error:
            assert error.fix  # noqa: PT017
            assert not isinstance(error, NoFit)  # noqa: PT017
            return False

    assert len({is_met(seed) for seed in range(8)}) == 1


def test_a_seed_whose_attempts_all_fail_gets_the_witness():
    def refuse_all_seeds(dungeon, request, stream):
        if stream.seed != "witness":
            raise NoFit("refused")

    style = STYLES["caves"].derive("stubborn", after={"rooms": refuse_all_seeds})
    first, second = (lw.dig(seed, style=style, locks=1, deck="lootwright:fantasy") for seed in (1, 2))
    first.verify()
    assert (first.seed, first.grid()) == (1, second.grid())
    assert [room.contents for room in first.rooms] != [room.contents for room in second.rooms]


@every_style
def test_sight_paths_streaming_and_copies(style):
    dungeon = lw.dig(2, style=style, **FULL)
    walked = dungeon.path(dungeon.start, dungeon.goal, keys=dungeon.keys)
    assert set(walked).isdisjoint(dungeon.secrets + dungeon.barred)
    assert dungeon.path(dungeon.start, dungeon.goal, keys=[]) is None
    streamer = RoomStreamer(dungeon)
    for floor, x, y in walked[::3]:
        streamer.move((floor, x, y))
        assert streamer.loaded >= dungeon.visible_rooms((floor, x, y))
        clear, algorithm = dungeon.transparent(floor), tcod.constants.FOV_SYMMETRIC_SHADOWCAST
        ours = dungeon.field_of_view((floor, x, y))
        near = slice(max(y - 8, 0), y + 9), slice(max(x - 8, 0), x + 9)
        assert (ours == tcod.map.compute_fov(clear, (y, x), 0, True, algorithm))[near].all()
    assert pickle.loads(pickle.dumps(dungeon)).to_json() == dungeon.to_json()
    assert lw.Dungeon.from_json(dungeon.to_json()).to_json() == dungeon.to_json()


@pytest.mark.parametrize("style", ["caves", "maze", "halls", "cycles"])
def test_the_entrance_leads_to_the_start(style):
    dungeons = [lw.dig(seed, style=style, locks=2) for seed in range(30)]
    assert mean(dungeon.entrance is not None for dungeon in dungeons) > 0.9
    for dungeon in (each for each in dungeons if each.entrance):
        [inside] = world_of(dungeon).beside(dungeon.entrance)
        assert {dungeon.room_at(cell) for cell in dungeon.path(inside, dungeon.start)} <= {
            None,
            dungeon.room_at(dungeon.start),
        }


def test_caves_wind_and_have_doors_only_at_locks():
    dungeons = [lw.dig(seed, style="caves", locks=2) for seed in range(20)]
    assert {"".join(each.grid()).count("+") for each in dungeons} == {2}
    ways = [hallway.cells for each in dungeons for hallway in each.hallways]
    assert mean(len({cell.x for cell in way}) > 1 < len({cell.y for cell in way}) for way in ways) > 0.7
    assert {name for each in dungeons for name in each.terrain()} == {"water", "chasm"}
    assert lw.dig(1, style="caves", options={"water": 0, "chasms": "0%"}).terrain() == {}


def test_a_chasm_stops_a_walk_but_not_sight():
    dungeon = lw.dig(1, style="caves", options={"chasms": 1})
    edges = [cell for cell in dungeon.terrain()["chasm"] if dungeon[cell.x - 1, cell.y] == "."]
    crossings = [((x - 1, y), (x + 2, y)) for _, x, y in edges if dungeon.terrain_at((x + 1, y)) == "chasm"]
    assert {dungeon[cell] for cell in dungeon.terrain()["chasm"]} == {" "}
    assert len(crossings) > 5
    for here, there in crossings:
        assert dungeon.line_of_sight(here, there)
        assert len(dungeon.path(here, there) or "rock or chasm") > 4


@pytest.mark.parametrize("loops", [0, 3])
def test_a_maze_with_no_rooms_fills_the_map_and_has_only_the_loops_asked_for(loops):
    dungeon = lw.dig(1, style="maze", size=(61, 41), rooms=0, locks=3, loops=loops, options={"dead_ends": 1})
    world = world_of(dungeon)
    assert {room.shape for room in dungeon.rooms} == {"maze"}
    assert mean((0, x, y) in world.cells for x in range(1, 61, 2) for y in range(1, 41, 2)) > 0.99
    assert sum(len(world.beside(cell)) for cell in world.cells) // 2 == len(world.cells) - 1 + loops


def test_the_share_of_dead_ends_that_stay():
    every, half, none = (
        dead_ends(lw.dig(1, style="maze", size=(151, 151), rooms=0, options={"dead_ends": share}))
        for share in (1, 0.5, 0)
    )
    assert half / every == pytest.approx(0.5, abs=0.08)
    assert none / every < 0.04


def test_halls_have_wide_corridors_archways_and_symmetry():
    def likeness(symmetry):
        dungeon = lw.dig(3, style="halls", rooms=31, options={"symmetry": symmetry})
        boxes = {(room.x, room.y, room.width, room.height) for room in dungeon.rooms}
        return mean((x, 2 * dungeon.start.y + 1 - y - height, width, height) in boxes for x, y, width, height in boxes)

    assert likeness(1) > 0.75 > likeness(0)
    dungeon = lw.dig(3, style="halls")
    assert min(min(room.width, room.height) for room in dungeon.rooms if room.shape == "corridor") >= 3
    assert Counter(dungeon[hallway.cells[0]] for hallway in dungeon.hallways).keys() == {"+", "#"}


@pytest.mark.parametrize("seed", range(20))
def test_a_cycle_has_two_routes_with_the_key_on_one_and_a_shortcut_home(seed):
    dungeon = lw.dig(seed, style="cycles")
    world, [lock], [key], [bar] = world_of(dungeon), dungeon.locks, dungeon.keys, dungeon.barred
    home, goal = dungeon.room_at(dungeon.start), dungeon.room_at(dungeon.goal)
    assert lock.cell == goal.links[0].door(goal.id)
    for hallway in dungeon.hallways:
        assert hallway in goal.links or dungeon.goal in world.reach({bar, hallway.cells[0]})
    assert dungeon.goal in world.reach({bar, *dungeon.room_cells(dungeon.room_at(key.cell))})
    [shortcut] = [hallway for hallway in home.links if hallway.door(home.id) == bar]
    assert dungeon.rooms[shortcut.other(home.id)].depth > 1


def test_a_style_of_ones_own():
    def in_a_row(dungeon, request, stream):
        for number in range(request.rooms):
            dungeon.add_room((1 + 8 * number, 1), (5, request.options["breadth"]))

    def all_alike(dungeon):
        return [f"room {room.id} differs" for room in dungeon.rooms if room.size != dungeon.rooms[0].size]

    steps = {**STYLES["rooms"].steps, "rooms": in_a_row}
    train = Style("train", steps, options={"breadth": 3}, invariants=[all_alike])
    dungeon = lw.dig(1, style=train, size=(60, 9), rooms=6, locks=2, secrets=1, options={"breadth": 5})
    judge(json.dumps(dungeon.to_json()), size=(60, 9), rooms=6, locks=2, secrets=1)
    train.verify(dungeon)
    assert (lw.Dungeon.from_json(dungeon.to_json()).style, dungeon.rooms[0].size) == ("train", 25)
    with pytest.raises(DungeonError, match="room 1 differs"):
        train.verify(lw.dig(1))


@pytest.mark.parametrize("style", ["caves", "halls", "cycles"])
def test_plain_rooms_break_each_styles_invariant(style):
    with pytest.raises(DungeonError):
        STYLES[style].verify(lw.dig(1))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"style": "cave"}, 'Did you mean "caves"'),
        ({"style": ["caves"]}, "there is no style"),
        ({"options": {"water": 1}}, "It has none"),
        ({"style": "maze", "options": {"deadends": 1}}, 'Did you mean "dead_ends"'),
        ({"style": "maze", "options": {"dead_ends": 50}}, "from 0 to 1"),
        ({"style": "maze", "options": 3}, "options is a dict"),
        ({"style": "maze", "rooms": 500}, "at most 104 rooms"),
        ({"style": "halls", "sides": "2d4"}, "no use for sides"),
        ({"style": "caves", "rooms": 0}, "from 1 up"),
        ({"style": "cycles", "rooms": 5}, "at least 7 rooms"),
        ({"style": "cycles", "size": (200, 7)}, "two rows"),
        ({"secrets": -1}, "secrets must be"),
        ({"rooms": 3, "secrets": 3}, "only 2 doors can be secret"),
    ],
)
def test_bad_requests(request_, message):
    with pytest.raises(DungeonError, match=message):
        lw.dig(1, **request_)
