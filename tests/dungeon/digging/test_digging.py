import copy
import os
import pickle
import random
import re
import subprocess
import sys
from collections import Counter
from statistics import mean

import pytest

import lootwright as lw
from lootwright.dungeon import STEPS, DungeonError, NoFit, Room
from tests.dungeon.walker import judge

# Set it to 10000 for the full walk, which takes over a minute.
SEEDS = int(os.environ.get("LOOTWRIGHT_DUNGEON_SEEDS", "400"))
THRONE = "..###..\n.......\n..#.#..\n.......\n##...##"


def mixed_request(seed):
    """From roomy to as full as is allowed, with locks and loops up to their limits too."""
    chance = random.Random(seed)
    size = chance.choice(
        [(chance.randint(5, 70), chance.randint(5, 45)), (80, 50), (42, 16), (200, 7), (9, 60), (24, 24)]
    )
    floors = chance.choice([1, 1, 1, 2, 3])
    most = ((size[0] + 1) // 6) * ((size[1] + 1) // 6) * floors
    usual = min(most, max(floors, size[0] * size[1] * floors // chance.randint(100, 400)))
    rooms = chance.choice([usual, usual, usual, chance.randint(floors, min(most, 60))])
    locks = chance.choice([0, 1, 2, 3, 5, chance.randint(0, min(rooms, 12))])
    loops = chance.choice([0, 1, 2, 4, chance.randint(0, rooms)])
    return {"size": size, "rooms": rooms, "floors": floors, "locks": locks, "loops": loops}


def dig_what_fits(seed, request, **more):
    """Takes each error's advice."""
    for _ in range(3):
        try:
            return lw.dig(seed, **request, **more)
        except DungeonError as error:
            assert not isinstance(error, NoFit)  # noqa: PT017
            count, noun = re.search(r"at most (\d+) (\w+?)s?\b", str(error)).groups()
            request[noun + "s"] = int(count)
    raise AssertionError(f"the advice does not help: {request}")


@pytest.mark.slow
def test_a_walker_finds_no_fault_in_mixed_requests():
    for seed in range(SEEDS):
        request = mixed_request(seed)
        dungeon = dig_what_fits(seed, request)
        try:
            judge(dungeon.to_json(), **request)
            dungeon.verify()
        except (AssertionError, DungeonError) as error:
            raise AssertionError(f"seed {seed}, {request}") from error


@pytest.mark.slow
def test_the_last_resort_meets_every_request_that_is_accepted():
    def refuse(dungeon, request, stream):
        if not request.lattice:
            raise NoFit("refused")

    for seed in range(SEEDS // 2):
        request = mixed_request(seed)
        judge(dig_what_fits(seed, request, after={"rooms": refuse}).to_json(), **request)


@pytest.mark.parametrize("size", [(10, 10), (42, 16), (200, 7), (7, 200), (20, 20), (33, 47), (80, 50)])
def test_one_room_for_every_100_cells_fits(size):
    rooms = size[0] * size[1] // 100
    for seed in range(10):
        judge(lw.dig(seed, size=size, rooms=rooms).to_json(), size=size, rooms=rooms)
        lw.dig(seed, size=size).verify()


def test_too_many_rooms_is_an_error_that_says_what_fits():
    with pytest.raises(DungeonError, match="at most 9 rooms, or for a map of 35x35"):
        lw.dig(1, size=(20, 20), rooms=30)
    judge(lw.dig(1, size=(20, 20), rooms=9).to_json(), size=(20, 20), rooms=9)
    judge(lw.dig(1, size=(35, 35), rooms=30).to_json(), size=(35, 35), rooms=30)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"size": (4, 50)}, "width must be a whole number from 5 up"),
        ({"size": "80 by 50"}, "such as 80x50"),
        ({"size": 80}, "such as 80x50"),
        ({"size": (10**30, 50)}, "at most 2,000"),
        ({"size": (2000, 2000), "floors": 5}, "1 to 4 floors"),
        ({"floors": 10**30}, "1 to 100 floors"),
        ({"floors": 0}, "floors must be"),
        ({"rooms": 0}, "rooms must be"),
        ({"rooms": 2.5}, "rooms must be"),
        ({"rooms": 10**30}, "at most 104 rooms"),
        ({"rooms": 2, "floors": 3}, "at least 3 rooms"),
        ({"rooms": 3, "locks": 3}, "at most 2 locks, or for 4 rooms"),
        ({"rooms": 4, "locks": 1, "loops": 1}, "at most 0 loops, or for 5 rooms"),
        ({"size": (200, 7), "loops": 1}, "at most 0 loops, or for a larger map"),
        ({"locks": -1}, "locks must be"),
        ({"seed": 1.5}, "a seed or key"),
        ({"sides": "2d"}, "2d"),
        ({"sides": "'wide'"}, "Give dice"),
        ({"sides": (9, 3)}, "longest side"),
        ({"shapes": {"rond": 1}}, 'Did you mean "round"'),
        ({"shapes": {"round": 0}}, "weight"),
        ({"shapes": {"...\n###\n...": 1}}, "several pieces"),
        ({"shapes": {"..x...": 1}}, "cannot hold 'x'"),
        ({"shapes": {"..": 1}}, "at least 5"),
        ({"shapes": {"." * 90: 1}}, "92x3"),
        ({"shapes": {"." * 10**5 + "\n" * 10**5: 1}}, "larger than any map"),
        ({"replace": {"hallway": print}}, 'Did you mean "hallways"'),
        ({"after": {"rooms": 3}}, "not a function"),
        ({"inputs": {"level": 3}}, "need a deck"),
    ],
)
def test_bad_requests(request_, message):
    with pytest.raises(lw.LootwrightError, match=message):
        lw.dig(**request_)


def test_the_default_number_of_rooms_follows_the_area_and_makes_space_for_locks():
    assert len(lw.dig(1, size=(160, 100)).rooms) == pytest.approx(4 * len(lw.dig(1).rooms), rel=0.1)
    assert len(lw.dig(1, sides="1d3+2").rooms) > 2 * len(lw.dig(1).rooms)
    assert len(lw.dig(1, size=(20, 20), locks=4, loops=1).locks) == 4


def test_a_large_map_is_sound():
    dungeon = lw.dig(3, size=(500, 500), rooms=2300, locks=40, loops=200)
    dungeon.verify()
    assert len(dungeon.hallways) == 2299 + 200


def test_the_map_does_not_depend_on_the_hash_seed_or_the_clock():
    script = (
        "import time, lootwright as lw\n"
        "lw.dig\n"
        "for name in ('time', 'monotonic', 'perf_counter', 'process_time'): delattr(time, name)\n"
        "print(lw.dig('keep', size=(500, 500), locks=5, loops=5).to_json())"
    )
    maps = {
        subprocess.run(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True, check=True
        ).stdout
        for seed in "12"
    }
    assert len(maps) == 1


def test_seeds():
    assert lw.dig(42).grid() == lw.dig("42").grid() != lw.dig(43).grid()
    unseeded = lw.dig()
    assert lw.dig(unseeded.seed).to_json() == unseeded.to_json()


def test_with_two_rooms_and_one_lock_the_key_is_on_the_starts_side():
    for seed in range(50):
        dungeon = lw.dig(seed, size=(30, 14), rooms=2, locks=1)
        assert dungeon.room_at(dungeon.keys[0].cell) is dungeon.room_at(dungeon.start)
        assert dungeon.path(dungeon.start, dungeon.goal, keys=[]) is None


@pytest.mark.slow
def test_no_lock_is_avoided_by_a_second_staircase():
    def second_staircase(dungeon, request, stream):
        used = {dungeon.stairs[0].first, dungeon.stairs[0].second}
        tops = [
            cell
            for room in dungeon.rooms
            if room.floor == 0 and room.id not in used
            for cell in dungeon.room_cells(room)
        ]
        dungeon.add_stairs(stream.choice([top for top in tops if dungeon[1, top.x, top.y] == "."]))

    for seed in range(30):
        dungeon = lw.dig(seed, rooms=30, floors=2, locks=4, loops=1, after={"stairs": second_staircase})
        judge(dungeon.to_json(), size=(80, 50), rooms=30, floors=2, locks=4, loops=2)


def test_maps_fill_their_space_with_short_hallways_and_a_far_goal():
    dungeons = [lw.dig(seed, locks=3) for seed in range(100)]
    lengths = [len(hallway.cells) for dungeon in dungeons for hallway in dungeon.hallways]
    assert mean(lengths) < 6
    assert max(lengths) < 30
    assert min(dungeon.walkable().mean() for dungeon in dungeons) > 0.3
    for dungeon in dungeons:
        assert dungeon.room_at(dungeon.goal).depth == max(room.depth for room in dungeon.rooms)
        assert {room.id for room in dungeon.rooms if len(room.links) == 1} == {
            dungeon.main_path[0],
            dungeon.main_path[-1],
            *[room.id for room in dungeon.dead_ends],
        }
    in_dead_ends = [dungeon.room_at(key.cell) in dungeon.dead_ends for dungeon in dungeons for key in dungeon.keys]
    assert mean(in_dead_ends) > 0.95
    assert 0.15 < sum(len(dungeon.flights) for dungeon in dungeons) / len(lengths) < 0.35


def test_the_goal_is_on_the_lowest_floor():
    assert {lw.dig(seed, floors=3, locks=2).goal.floor for seed in range(30)} == {2}


@pytest.mark.parametrize("sides", [(3, 10), "round(3d8 / 3) + 2"])
def test_sides_make_a_bell(sides):
    rooms = lw.dig(1, size=(900, 900), rooms=2000, sides=sides, shapes={"rectangle": 1}).rooms
    counts = Counter(side for room in rooms for side in (room.width, room.height))
    assert sorted(counts) == list(range(3, 11))
    assert {side for side, _ in counts.most_common(2)} == {6, 7}
    assert max(counts[3], counts[10]) < counts[6] / 15


@pytest.mark.parametrize("shape", ["round", "cave", "pillared", THRONE])
def test_each_shape_makes_sound_dungeons(shape):
    request = {"size": (60, 40), "rooms": 12, "locks": 2, "loops": 2}
    shapes = Counter()
    for seed in range(25):
        dungeon = lw.dig(seed, shapes={shape: 1}, **request)
        judge(dungeon.to_json(), **request)
        for room in dungeon.rooms:
            shapes[room.shape] += 1
            assert room.size == len(dungeon.room_cells(room))
            if room.shape == "template":
                rows = dungeon.grid()[room.y : room.y + room.height]
                assert [re.sub("[^.]", "#", row[room.x : room.x + room.width]) for row in rows] == THRONE.split()
            elif room.shape in ("round", "pillared"):
                assert room.size < room.width * room.height
    assert shapes["template" if shape == THRONE else shape] > 0.85 * shapes.total()


def test_stock_limits_a_shape():
    shapes = lw.Table([lw.Entry(THRONE, weight=100, stock=1), lw.Entry("rectangle")])
    for seed in range(10):
        assert Counter(room.shape for room in lw.dig(seed, rooms=12, shapes=shapes).rooms)["template"] == 1


def test_watching_shows_each_step_and_changes_nothing():
    stages = {}
    dungeon = lw.dig(5, floors=2, locks=2, loops=2, watch=stages.__setitem__)
    assert list(stages) == list(STEPS)
    counts = [(len(stage.hallways), len(stage.stairs), len(stage.locks)) for stage in stages.values()]
    tree = len(dungeon.rooms) - 2
    assert counts[:4] == [(0, 0, 0), (tree, 0, 0), (tree, 1, 0), (tree + 2, 1, 0)]
    assert stages["locks"].to_json() == dungeon.to_json() == lw.dig(5, floors=2, locks=2, loops=2).to_json()
    assert "@" not in stages["rooms"].to_text()


def test_a_step_that_draws_numbers_does_not_move_the_others():
    noisy = lw.dig(5, locks=2, after={"rooms": lambda dungeon, request, stream: stream.bits()})
    assert noisy.to_json() == lw.dig(5, locks=2).to_json()


def test_the_other_steps_work_on_a_users_rooms():
    def corners(dungeon, request, stream):
        for corner in [(1, 1), (20, 12), (40, 2), (38, 22)]:
            dungeon.add_room(corner, THRONE if corner == (1, 1) else (6, 5))

    dungeon = lw.dig(1, size=(50, 30), locks=2, replace={"rooms": corners})
    judge(dungeon.to_json(), size=(50, 30), rooms=4, locks=2)


def test_rooms_that_cannot_be_joined_give_an_error_after_a_few_attempts():
    attempts = []

    def huddled(dungeon, request, stream):
        attempts.append([dungeon.add_room((1, 1), (3, 3)), dungeon.add_room((5, 1), (3, 3))])

    with pytest.raises(NoFit, match="three cells of rock"):
        lw.dig(1, replace={"rooms": huddled})
    assert len(attempts) < 20


@pytest.mark.parametrize("step", ["rooms", "hallways", "depth"])
@pytest.mark.parametrize(
    "spoil",
    [list.clear, list.reverse, list.pop, lambda rooms: rooms.append(Room(len(rooms), 9, 9999, 9, 9, 9, "cave"))],
)
def test_a_step_that_spoils_the_list_of_rooms_gets_an_error(step, spoil):
    with pytest.raises(DungeonError):
        lw.dig(1, floors=2, locks=2, loops=1, after={step: lambda dungeon, request, stream: spoil(dungeon.rooms)})


def test_digging_by_hand_is_checked():
    dungeon = lw.Dungeon(1, 20, 10)
    dungeon.add_room((1, 1), (3, 3))
    dungeon.add_room((8, 1), (3, 3))
    for corner in [(0, 5), (4, 1), (18, 5), (30, 30)]:
        with pytest.raises(DungeonError):
            dungeon.add_room(corner, (3, 3))
    for cells in [[(4, 2), (5, 2), (6, 2)], [(4, 2), (6, 2), (7, 2)], [(4, 2), (4, 3), (5, 3), (6, 3), (7, 3)], []]:
        with pytest.raises(DungeonError, match="a hallway"):
            dungeon.add_hallway(cells)
    dungeon.add_hallway([(x, 2) for x in range(4, 8)])
    assert dungeon.grid()[2].strip() == "...+##+..."
    assert dungeon.rooms[0].neighbours == [1]


def test_copies_are_equal_and_apart():
    dungeon = lw.dig(2, floors=2, locks=2, loops=1)
    for twin in (copy.deepcopy(dungeon), pickle.loads(pickle.dumps(dungeon))):
        assert twin.to_json() == dungeon.to_json()
        assert twin.visible_rooms(twin.start) == dungeon.visible_rooms(dungeon.start)
        assert twin.hallways[0] in twin.rooms[twin.hallways[0].first].links
        twin.rooms[0].depth += 1
        assert twin.to_json() != dungeon.to_json()


@pytest.mark.slow
@pytest.mark.parametrize("size", [(9, 5), (17, 13), (40, 30)])
def test_a_template_with_always_is_never_missing(size):
    drawn = "\n".join(["." * size[0]] * size[1])
    shapes = lw.Table([lw.Entry(drawn, always=True, stock=1), "rectangle", "round"])
    for seed in range(200):
        dungeon = lw.dig(seed, shapes=shapes, rooms=24, locks=1)
        assert [(room.width, room.height) for room in dungeon.rooms if room.shape == "template"] == [size]
        if seed < 10:
            judge(dungeon.to_json(), size=(80, 50), rooms=24, locks=1)


def test_a_named_shape_with_always_is_never_missing():
    shapes = lw.Table([lw.Entry("pillared", always=True, stock=2), "rectangle"])
    for seed in range(30):
        assert [room.shape for room in lw.dig(seed, shapes=shapes, rooms=70).rooms].count("pillared") == 2
