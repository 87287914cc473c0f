"""What a game is likely to hand to `dig` and to a dungeon either works, or is refused with the fix."""

import numpy
import pytest

import lootwright as lw
from lootwright.dungeon import DungeonError

DUNGEON = lw.dig(1, floors=2, locks=2)


def test_keys_are_names_or_keys_in_any_order():
    def walk(keys):
        return DUNGEON.path(DUNGEON.start, DUNGEON.goal, keys=keys)

    assert walk([]) is None
    assert walk(DUNGEON.keys) == walk(iter(["blue", "red"])) == walk(None)
    assert DUNGEON.path(DUNGEON.start, DUNGEON.locks[0].cell, keys=DUNGEON.keys[0])[-1] == DUNGEON.locks[0].cell


def test_in_tells_whether_a_cell_is_on_the_map():
    cells = [DUNGEON.goal, (0, 0), (79, 49), (80, 0), (0, -1), (2, 0, 0)]
    assert [cell in DUNGEON for cell in cells] == [True, True, True, False, False, False]


def test_a_room_may_be_given_by_its_id():
    assert DUNGEON.room_cells(3) == DUNGEON.room_cells(numpy.int32(3)) == DUNGEON.room_cells(DUNGEON.rooms[3])


@pytest.mark.parametrize(
    "look",
    [
        lambda closed: DUNGEON.field_of_view(DUNGEON.start, closed=closed),
        lambda closed: DUNGEON.transparent(closed=closed),
    ],
)
def test_the_ways_to_close_doors_agree(look):
    doors = numpy.argwhere(DUNGEON.cells() == ord("+"))[:, ::-1]
    assert look(None).tolist() == look(False).tolist() != look(True).tolist()
    assert look(numpy.True_).tolist() == look(doors).tolist() == look(True).tolist()


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ({"shapes": "cave"}, {"shapes": {"cave": 1}}),
        ({"shapes": ["cave", "round"]}, {"shapes": {"cave": 1, "round": 1}}),
        ({"sides": numpy.int64(5)}, {"sides": "5"}),
    ],
)
def test_short_forms_dig_the_same(short, full):
    assert lw.dig(1, **short).grid() == lw.dig(1, **full).grid()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lw.dig(1, sides="3-9"), r"as in 3\.\.9"),
        (lambda: lw.dig(1, watch=True), "watch is a function"),
        (lambda: lw.dig(1, after=[print]), "after is a dict"),
        (lambda: lw.dig(1, replace=print), "replace is a dict"),
        (lambda: DUNGEON.path(DUNGEON.start, DUNGEON.goal, keys=DUNGEON.locks), "is not a key"),
        (lambda: DUNGEON.field_of_view(DUNGEON.start, closed=7), "closed is True, False or a list"),
        (lambda: DUNGEON.room_cells(-1), "there is no room -1"),
        (lambda: DUNGEON.grid(2), "there is no floor 2"),
        (lambda: DUNGEON.walkable(-1), "there is no floor -1"),
        (lambda: DUNGEON.rooms[0] in DUNGEON, "is not a cell"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(DungeonError, match=message):
        call()
