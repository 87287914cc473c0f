from collections import Counter
from fractions import Fraction

import numpy
import pytest

import lootwright as lw
from lootwright.dungeon import DungeonError
from tests.dungeon.walker import judge

REQUEST = {"size": (80, 50), "rooms": 30, "floors": 2, "locks": 3, "loops": 2}


def deck_of(**tables):
    plain = {"enemy": ["orc"], "boss": ["dragon"], "treasure": ["gold"], "trap": ["pit"]}
    return lw.Deck(plain | tables, inputs={"depth": 0, "floor": 0, "size": 0, "role": "", "level": 1})


def contents(dungeon, pool):
    return [(room, each.drop) for room in dungeon.rooms for each in room.contents if each.pool == pool]


@pytest.mark.slow
@pytest.mark.parametrize("genre", ["lootwright:fantasy", "lootwright:scifi"])
def test_the_genre_decks_stock_free_cells(genre):
    deck = lw.load(genre)
    pools = Counter()
    for seed in range(15):
        dungeon = lw.dig(seed, deck=deck, **REQUEST)
        judge(dungeon.to_json(), **REQUEST)
        assert {room.role for room, _ in contents(dungeon, "boss")} == {"goal"}
        assert dungeon.room_at(dungeon.start).contents == []
        doors = {cell for hallway in dungeon.hallways for cell in hallway.cells}
        for floor, x, y in (each.cell for room in dungeon.rooms for each in room.contents):
            assert doors.isdisjoint((floor, x + dx, y + dy) for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)))
        pools.update(each.pool for room in dungeon.rooms for each in room.contents)
    assert pools.keys() == {"enemy", "boss", "treasure", "trap"}


def test_the_deck_does_not_change_the_layout():
    def layout(deck):
        data = lw.dig(3, deck=deck, **REQUEST).to_json()
        rooms = [room | {"contents": [], "text": ""} for room in data["rooms"]]
        return data | {"name": "", "rooms": rooms, "hallways": [each | {"text": ""} for each in data["hallways"]]}

    assert layout(None) == layout(deck_of()) == layout("lootwright:fantasy")


def test_changing_one_pool_leaves_what_the_others_give():
    enemies = {"orc": 1, "rat": 1, "bat": 1}
    decks = deck_of(enemy=enemies), deck_of(enemy=enemies, treasure=lw.Table({"gem": 1, "ore": 2}, picks=3))
    first, second = ([(room.id, drop) for room, drop in contents(lw.dig(3, deck=deck), "enemy")] for deck in decks)
    assert first == second != []


def test_tables_read_the_room():
    names = "depth", "floor", "size", "role"
    deck = deck_of(enemy=[lw.Entry("orc", values={name: name for name in (*names, "level")})])
    enemies = contents(lw.dig(3, deck=deck, inputs={"level": 7}, pools={"enemy": 1}, **REQUEST), "enemy")
    assert len(enemies) == 29
    for room, drop in enemies:
        assert drop.data == {name: getattr(room, name) for name in names} | {"level": 7}


@pytest.mark.parametrize(("event", "expected"), [(None, [2, 0]), ("floor", [2, 2]), ("room", [28, 30])])
def test_rooms_and_floors_refill(event, expected):
    deck = deck_of(enemy=lw.Table([lw.Entry("elder", stock=2)], picks=3, refill=event))
    enemies = contents(lw.dig(3, deck=deck, pools={"enemy": 1}, **REQUEST), "enemy")
    assert [sum(room.floor == floor for room, _ in enemies) for floor in range(2)] == expected


def test_dead_ends_reward_the_walk_and_ordinary_rooms_follow_the_chances():
    dungeon = lw.dig(1, size=(400, 400), deck=deck_of(altar=["altar"]), pools={"altar": 0.1, "trap": 0})
    assert {room for room, _ in contents(dungeon, "treasure")} > set(dungeon.dead_ends)
    assert len(contents(dungeon, "enemy")) / len(dungeon.rooms) == pytest.approx(0.55, abs=0.05)
    assert len(contents(dungeon, "altar")) / len(dungeon.rooms) == pytest.approx(0.1, abs=0.03)
    assert contents(dungeon, "trap") == []


def test_a_dealer_shares_its_stock_with_the_dungeons_that_it_stocks():
    elders = lw.Table([lw.Entry("elder", stock=2)], refill="floor")
    dealer = deck_of(treasure=[lw.Entry("crown", stock=1)], enemy=elders).dealer(seed=1, factory=lambda d: [d.name])
    first, second = (lw.dig(seed, deck=dealer) for seed in (1, 2))
    assert [drop.item for _, drop in contents(first, "treasure")] == [["crown"]]
    assert contents(second, "treasure") == dealer.roll("treasure") == []
    assert len(contents(first, "enemy")) == len(contents(second, "enemy")) == 2
    assert [drop.item for _, drop in contents(lw.Dungeon.from_json(first.to_json()), "treasure")] == ["crown"]


def test_stocking_leaves_a_dealers_own_streams_alone():
    deck = deck_of(enemy=[lw.Entry("orc", quantity="1d1000")])
    dealer = deck.dealer(seed=1)
    first = lw.dig(1, deck=dealer).to_json()
    assert dealer.roll("enemy") == deck.dealer(seed=1).roll("enemy")
    assert lw.dig(1, deck=dealer).to_json() == first != lw.dig(1, deck=deck.dealer(seed=2)).to_json()


@pytest.mark.parametrize("half", [Fraction(1, 2), numpy.float32(0.5)])
def test_a_pools_chance_is_any_number(half):
    assert str(lw.dig(1, deck=deck_of(), pools={"trap": half})) == str(lw.dig(1, deck=deck_of(), pools={"trap": 0.5}))


def test_a_full_dungeon_loses_no_drop(tmp_path):
    dungeon = lw.dig(1, size=(5, 5), deck=deck_of(treasure=lw.Table(["gold"], picks=50)))
    dungeon.verify()
    assert Counter(each.pool for each in dungeon.rooms[0].contents) == {"boss": 1, "treasure": 50, "trap": 1}
    assert len({each.cell for each in dungeon.rooms[0].contents}) == 7
    dungeon.save(tmp_path / "map.tmx")
    assert (tmp_path / "map.tmx").read_text().count('name="drop"') == 52


@pytest.mark.parametrize("pool", ["boss", "treasure"])  # in the deepest room, and in one of the first
@pytest.mark.parametrize("seed", range(4))
def test_what_a_room_cannot_hold_goes_to_another(pool, seed):
    hoard = lw.Table([lw.Entry(f"relic {number}", stock=1) for number in range(200)], picks=200)
    dungeon = lw.dig(seed, deck=deck_of(**{pool: hoard}), **REQUEST)
    judge(dungeon.to_json(), **REQUEST)
    assert sorted(drop.item for _, drop in contents(dungeon, pool)) == sorted(each.item for each in hoard.entries)
    cells = [each.cell for room in dungeon.rooms for each in room.contents]
    assert len(set(cells)) == len(cells)
    assert dungeon.room_at(dungeon.start).contents == []


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"deck": lw.Deck({"chest": ["gold"]})}, "boss, treasure, enemy, trap"),
        ({"deck": deck_of(), "inputs": {"levle": 2}}, 'Did you mean "level"'),
        ({"deck": deck_of(), "pools": {"enemi": 0.5}}, 'Did you mean "enemy"'),
        ({"deck": deck_of(), "pools": {"enemy": 50}}, "from 0 to 1"),
        ({"deck": deck_of(), "pools": ["trap"]}, "pools is a dict"),
        ({"deck": deck_of(), "inputs": ["level"]}, "inputs is a dict"),
        ({"deck": 3}, "a Deck, or the path"),
    ],
)
def test_bad_stock_is_refused(request_, message):
    with pytest.raises(DungeonError, match=message):
        lw.dig(1, **request_)


def test_a_pools_chance_may_be_written_as_in_a_deck():
    def dug(chance):
        return str(lw.dig(1, deck=deck_of(), pools={"trap": chance}))

    assert dug("50%") == dug("1/2") == dug(".5") == dug(0.5) != dug("1")
    for bad in ("often", "1d2", "50", "1/0", "true", ""):
        with pytest.raises(lw.LootwrightError, match="from 0 to 1"):
            dug(bad)


def depths_given(**request):
    deck = deck_of(enemy=[lw.Entry("orc", values={"depth": "depth"})])
    dungeon = lw.dig(1, floors=10, size=(40, 30), deck=deck, pools={"enemy": 1}, **request)
    return sorted((room.depth, drop.data["depth"]) for room, drop in contents(dungeon, "enemy"))


def test_difficulty_scales_depth_from_the_start_to_the_deepest_room():
    assert all(depth == given for depth, given in depths_given())
    scaled = depths_given(difficulty=(3, 9))
    assert scaled == depths_given(difficulty="3..9")
    assert all(abs(given - 3 - 6 * depth / scaled[-1][0]) <= 0.5 for depth, given in scaled)
    assert (scaled[0][1], scaled[-1][1]) == (3, 9)


def test_the_built_in_decks_keep_their_horrors_for_the_lower_floors():
    def first_floor_of_a_horror(deck, **request):
        dungeons = [lw.dig(seed, floors=10, deck=deck, **request) for seed in range(3)]
        horrors = {entry.name for entry in deck.tables["horrors"].entries}
        return min(room.floor for each in dungeons for room, drop in contents(each, "enemy") if drop.name in horrors)

    fantasy = lw.load("lootwright:fantasy")
    assert first_floor_of_a_horror(fantasy) == first_floor_of_a_horror(lw.Deck(include=[fantasy])) >= 5
    assert first_floor_of_a_horror(fantasy, difficulty="off") <= 1


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"difficulty": (0, 5)}, "need a deck"),
        ({"difficulty": "hard", "deck": deck_of()}, "such as 0..12"),
        ({"difficulty": (0, 2.5), "deck": deck_of()}, "whole number"),
        ({"difficulty": (0, 5), "deck": lw.Deck({"enemy": ["orc"]})}, "the deck has none"),
        ({"difficulty": (0, 5), "deck": deck_of(), "inputs": {"depth": 2}}, "given too"),
    ],
)
def test_bad_difficulty(request_, message):
    with pytest.raises(DungeonError, match=message):
        lw.dig(1, **request_)


def stock(dungeon):
    return [(each.cell, each.pool, each.drop.text) for room in dungeon.rooms for each in room.contents]


NOTES = "## Enemy\n\n| d2 | Foe |\n|-|-|\n| 1-2 | newt |\n\n## TREASURE\n\n| d2 | Find |\n|-|-|\n| 1-2 | comb |\n"


def test_a_pool_may_have_any_letter_case_and_comes_before_a_built_in_one(write):
    for deck in (write(NOTES, "notes.md"), write("include: [notes.md, lootwright:fantasy]")):
        given = {(pool, text) for _, pool, text in stock(lw.dig(1, deck=deck)) if pool in ("enemy", "treasure")}
        assert given == {("enemy", "newt"), ("treasure", "comb")}
        assert "newt" not in [text for *_, text in stock(lw.dig(1, deck=deck, pools={"Enemy": 0}))]
    with pytest.raises(DungeonError, match='"Enemy" and "ENEMY" could each be'):
        lw.dig(1, deck=lw.Deck({"Enemy": ["a"], "ENEMY": ["b"]}))


def test_advice_on_tables_of_other_names_leads_to_their_drops(write):
    notes = write(NOTES.replace("Enemy", "Monsters").replace("TREASURE", "Finds"), "notes.md")
    with pytest.raises(DungeonError, match='--pool "Monsters=50%"'):
        lw.dig(1, deck=notes)
    with pytest.warns(UserWarning, match='own tables stocks the dungeon.*--pool "Monsters=50%"'):
        lw.dig(1, deck=write("include: [notes.md, lootwright:fantasy]"))
    assert {text for *_, text in stock(lw.dig(1, deck=notes, pools={"Monsters": "50%"}))} == {"newt"}


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "db"])
def test_a_deck_stocks_a_seed_alike_in_any_format(write, tmp_path, suffix):
    deck = lw.load(write("include: [lootwright:fantasy]\ntables: {dungeon name: {entries: [Mine]}}", "own.yaml"))
    lw.save(deck, copy := tmp_path / f"copy.{suffix}")
    dungeons = [lw.dig(3, style="caves", floors=3, deck=each) for each in (deck, copy)]
    assert (dungeons[0].to_json(), dungeons[1].name) == (dungeons[1].to_json(), "Mine")
    assert stock(dungeons[0]) == stock(lw.dig(3, style="caves", floors=3, deck=deck, difficulty=(0, 12)))
