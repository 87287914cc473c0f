"""Each test breaks a sound dungeon in one way, and `verify` must say so."""

import pytest

import lootwright as lw
from lootwright.dungeon import Cell, DungeonError, Key, Lock

GRID = [
    "                 ",
    " ...+#+...+#+... ",
    " ...   ...   ... ",
    " ...   ...   ... ",
    "  +     +        ",
    "  #     #        ",
    "  +     +        ",
    " ...   ...       ",
    " ...   ...       ",
    "                 ",
]


def at(x, y, **more):
    return {"floor": 0, "x": x, "y": y, **more}


def small(dug=(), **changes):
    """A file with only the keys that the format requires."""
    rows = [list(row) for row in GRID]
    for x, y, text in dug:
        rows[y][x : x + len(text)] = text
    boxes = [(1, 1, 3), (7, 1, 3), (13, 1, 3), (1, 7, 2), (7, 7, 2)]
    return lw.Dungeon.from_json(
        {
            "format": 1,
            "seed": 1,
            "width": 17,
            "height": 10,
            "floors": [{"grid": ["".join(row) for row in rows]}],
            "rooms": [at(x, y, id=number, width=3, height=height) for number, (x, y, height) in enumerate(boxes)],
            "start": at(2, 2),
            "goal": at(14, 2),
            "locks": [at(6, 1, key="red"), at(12, 1, key="blue")],
            "keys": [at(2, 8, key="red"), at(8, 8, key="blue")],
            "stairs": [],
        }
        | changes
    )


def test_a_sound_dungeon_passes():
    dungeon = small()
    dungeon.verify()
    assert sorted(dungeon.rooms[1].neighbours) == [0, 2, 4]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"keys": [at(8, 2, key="red"), at(8, 8, key="blue")]}, "the red key cannot be reached before its lock"),
        ({"keys": [at(2, 8, key="red"), at(14, 3, key="blue")]}, "the goal cannot be reached"),
        ({"keys": [at(2, 8, key="red")]}, '"blue" names 0 keys and 1 locks'),
        ({"keys": [at(0, 0, key="red"), at(8, 8, key="blue")]}, "the red key at .* is in rock"),
        ({"locks": [at(5, 1, key="red"), at(12, 1, key="blue")]}, "red lock .* is not on a door"),
        ({"locks": [at(6, 1, key="red"), at(6, 1, key="blue")]}, "has 2 locks"),
        ({"dug": [(4, 8, "+#+")]}, "a way round the red lock"),
        ({"dug": [(10, 3, "+#+")]}, "a way round the blue lock"),
        ({"dug": [(3, 5, "#####")]}, "has 4 ways out"),
        ({"dug": [(5, 1, "+")]}, "is beside another"),
        ({"dug": [(4, 2, "#")]}, "does not stand in a wall"),
        ({"dug": [(14, 7, "##")]}, "2 cells cannot be reached"),
        ({"hallways": []}, "the grid joins rooms 0 and 1, and the graph does not"),
        ({"stairs": [{"from": at(1, 7), "to": at(7, 7)}]}, "do not line up"),
    ],
)
def test_faults_are_found(changes, fault):
    with pytest.raises(DungeonError, match=fault):
        small(**changes).verify()


def test_stairs_round_a_lock_are_found():
    found = 0
    for seed in range(20):
        dungeon = lw.dig(seed, floors=2, locks=1)
        goal_room = dungeon.room_at(dungeon.goal)
        if tops := [top for _, x, y in dungeon.room_cells(goal_room) if dungeon[top := (0, x, y)] == "."]:
            dungeon.add_stairs(tops[0])
            with pytest.raises(DungeonError, match="a way round the red lock"):
                dungeon.verify()
            found += 1
    assert found > 10


def test_a_lock_on_any_door_of_a_loop_is_found():
    dungeon = lw.dig(1, size=(30, 30), rooms=4, loops=1, shapes={"rectangle": 1})
    on_loop = [
        each for each in dungeon.hallways if all(len(dungeon.rooms[end].links) > 1 for end in (each.first, each.second))
    ]
    assert len(on_loop) >= 3
    for hallway in on_loop:
        dungeon.locks, dungeon.keys = [Lock(hallway.cells[0], "red")], [Key(Cell(*dungeon.start), "red")]
        with pytest.raises(DungeonError, match="a way round"):
            dungeon.verify()


@pytest.mark.parametrize(
    ("seeds", "request_"),
    [
        ([117, 121, 185], {"style": "caves", "size": (40, 30), "rooms": 6, "secrets": 2}),
        (range(30), {"size": (23, 11), "rooms": 3}),
    ],
)
def test_the_goal_is_on_the_lowest_floor_though_few_doors_can_be_locked(seeds, request_):
    for seed in seeds:
        dungeon = lw.dig(seed, floors=2, locks=1, **request_)
        assert (dungeon.goal.floor, dungeon.path(dungeon.start, dungeon.goal, keys=[])) == (1, None)
        dungeon.verify()
    dungeon.start, dungeon.goal = dungeon.goal, dungeon.start
    with pytest.raises(DungeonError, match=r"not on the top floor\nthe goal at .* is not on the lowest floor"):
        dungeon.verify()
