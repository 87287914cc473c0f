import json
import random
from collections import Counter
from itertools import product

import pytest

import lootwright as lw
from lootwright.dungeon import DungeonError

MOVES = {"N": (0, -1, "S"), "E": (1, 0, "W"), "S": (0, 1, "N"), "W": (-1, 0, "E")}
FIFTEEN = ["".join(ways) for ways in product(*[("", way) for way in MOVES]) if any(ways)]


def with_exits(*counts):
    return {exits: 1 for exits in FIFTEEN if len(exits) in counts}


def is_sound(rows):
    cells = {(x, y): exits for y, row in enumerate(rows) for x, exits in enumerate(row)}
    reached, pending = {(0, 0)}, [(0, 0)]
    for x, y in pending:
        for dx, dy, back in map(MOVES.get, cells[x, y]):
            if back not in cells.get(other := (x + dx, y + dy), ""):
                return False
            if other not in reached:
                reached.add(other)
                pending.append(other)
    return len(reached) == len(cells)


def exits_in(tiles):
    return [[segment.exits for segment in row] for row in tiles.rows]


def every_map(width, height):
    """By trying each way to open and shut the walls between cells."""
    walls = [(x, y, "E") for x in range(width - 1) for y in range(height)]
    walls += [(x, y, "S") for x in range(width) for y in range(height - 1)]
    for opened in product((False, True), repeat=len(walls)):
        ways = {(x, y): set() for x in range(width) for y in range(height)}
        for (x, y, way), is_open in zip(walls, opened, strict=True):
            if is_open:
                dx, dy, back = MOVES[way]
                ways[x, y].add(way)
                ways[x + dx, y + dy].add(back)
        rows = [["".join(way for way in MOVES if way in ways[x, y]) for x in range(width)] for y in range(height)]
        if is_sound(rows):
            yield rows


def test_c6_every_exit_meets_an_exit_and_every_segment_is_reachable():
    used = set()
    for seed in range(300):
        rows = exits_in(lw.lay_tiles(seed))
        assert [len(row) for row in rows] == [5] * 5
        assert is_sound(rows)
        used.update(*rows)
    assert used == set(FIFTEEN)


@pytest.mark.parametrize("size", [(1, 2), (2, 1), (1, 40), (3, 50), (120, 90)])
def test_any_size(size):
    rows = exits_in(lw.lay_tiles(1, size=size))
    assert (len(rows[0]), len(rows)) == size
    assert is_sound(rows)


@pytest.mark.parametrize("counts", [(1, 2, 3), (2, 3, 4), (2,), (1, 2), (1, 3), (2, 4)])
def test_narrow_sets_of_segments(counts):
    for seed in range(3):
        rows = exits_in(lw.lay_tiles(seed, size=(10, 8), segments=with_exits(*counts)))
        assert is_sound(rows)
        assert {len(exits) for row in rows for exits in row} <= set(counts)


@pytest.mark.parametrize("size", [(3, 3), (4, 2)])
def test_it_finds_a_map_exactly_when_there_is_one(size):
    needs = [Counter(exits for row in rows for exits in row) for rows in every_map(*size)]
    chance = random.Random(1)
    outcomes = Counter()
    for seed in range(200):
        stock = Counter({exits: chance.choice([0, 0, 1, 1, 2, 9]) for exits in FIFTEEN})
        table = lw.Table([lw.Entry(exits, stock=count) for exits, count in stock.items()])
        possible = any(need <= stock for need in needs)
        outcomes[possible] += 1
        if possible:
            rows = exits_in(lw.lay_tiles(seed, size=size, segments=table))
            assert is_sound(rows)
            assert Counter(exits for row in rows for exits in row) <= stock
        else:
            with pytest.raises(DungeonError, match="make no map"):
                lw.lay_tiles(seed, size=size, segments=table)
    assert min(outcomes[True], outcomes[False]) > 30


def test_weights_count():
    def share(weight):
        rows = exits_in(lw.lay_tiles(1, size=(40, 40), segments=dict.fromkeys(FIFTEEN, 1) | {"NESW": weight}))
        return sum(row.count("NESW") for row in rows) / 1600

    assert 0 == share(0) < share(0.1) < share(1) < 0.2 < 0.6 < share(100)


def test_segments_with_the_same_exits_share_by_weight():
    table = lw.Table([*FIFTEEN, lw.Entry("bridge", 3, data={"exits": ["north", "south"]})])
    names = Counter(segment.name for row in lw.lay_tiles(1, size=(90, 90), segments=table).rows for segment in row)
    assert names["bridge"] / names["NS"] == pytest.approx(3, rel=0.2)


def test_a_scarce_segment_may_be_anywhere(write):
    others = ", ".join(f"{{item: {exits}}}" for exits in FIFTEEN)
    deck = lw.load(
        write(f"tables: {{halls: {{entries: [{others}, {{item: shrine, weight: 99, stock: 1, data: {{exits: N}}}}]}}}}")
    )
    rows = Counter()
    for seed in range(200):
        tiles = lw.lay_tiles(seed, size=(8, 8), segments=deck)
        (y,) = [y for y, row in enumerate(tiles.rows) for segment in row if segment.name == "shrine"]
        rows[y] += 1
    assert sorted(rows) == list(range(1, 8))
    assert max(rows.values()) < 50


def test_drawing_and_saving(tmp_path):
    tiles = lw.lay_tiles(1, size=(2, 1))
    assert str(tiles) == "████████████\n██        ██\n████████████"
    tiles.save(tmp_path / "map.json")
    assert json.loads((tmp_path / "map.json").read_text())["rows"] == [[{"item": way, "exits": way} for way in "EW"]]
    art = [lw.Entry("gate", data={"exits": "E", "art": ["##", "#."]}), lw.Entry("W", data={"art": "##\n.#"})]
    assert str(lw.lay_tiles(1, size="2x1", segments=lw.Table(art))) == "####\n#..#"


@pytest.mark.parametrize(
    ("size", "segments", "message"),
    [
        ((1, 1), None, "a lone segment"),
        ((0, 5), None, "from 1 up"),
        ((2000, 2000), None, "at most 1,000,000"),
        ((5, 5), lw.Table([lw.Entry(exits, stock=1) for exits in FIFTEEN]), "25 cells, and the stock is 15"),
        ((5, 5), with_exits(3, 4), r"at \(0, 0\).*\n.*only the exits ES"),
        ((5, 5), {"E": 1, "W": 1}, "none has an exit to the north"),
        ((5, 5), with_exits(1, 3), "one exit is always left over"),
        ((5, 5), with_exits(2), "a ring"),
        ((4, 4), with_exits(1), "30 exits to join it, and they have 16"),
        ((4, 4), dict.fromkeys("┌┐└┘", 1), "however they are laid"),
        ((5, 5), {"cellar": 1}, 'segment "cellar" has no exits'),
        ((5, 5), lw.Table([lw.Entry("NE", stock=0)]), "no segment that can be laid"),
        ((5, 5), {"NE": 1, "┌": 1}, 'art of segment "┌" is 1x1'),
        ((5, 5), lw.Table([lw.Entry("NE", chance="50%")]), "not an item with a weight"),
    ],
)
def test_errors_say_why(size, segments, message):
    with pytest.raises(lw.LootwrightError, match=message):
        lw.lay_tiles(1, size=size, segments=segments)


def test_the_search_is_bounded(monkeypatch):
    monkeypatch.setattr("lootwright.limits.TILE_STEPS", 0)
    table = lw.Table([lw.Entry(exits, stock=1 if len(exits) > 2 else None) for exits in FIFTEEN])
    with pytest.raises(DungeonError, match="though one may exist"):
        lw.lay_tiles(1, size=(40, 40), segments=table)
