import json

import pytest

import lootwright as lw
from lootwright.dungeon import STYLES, DungeonError, Vault
from tests.dungeon.any_style import BRIDGE, DECK, judge

HOOK = Vault(".....\n.####\n..###", name="hook")
DECK_FILE = """\
include: [lootwright:fantasy]
tables:
  idol: {entries: [jade idol]}
  vaults:
    picks: 0
    entries:
      - item: shrine
        always: true
        text: "A shrine of {1d4 + 1} gods"
        data:
          legend: {i: {table: idol, terrain: water}}
          plan: |
            ##+##
            #...#
            #.i.#
            #####
      - {item: closet, chance: 50%, data: {plan: "...\\n..."}}
"""


def the_vault(dungeon):
    [room] = [room for room in dungeon.rooms if room.shape == "vault"]
    return room


def drawn(dungeon, room):
    rows = dungeon.grid(room.floor)[room.y : room.y + room.height]
    return tuple(row[room.x : room.x + room.width].replace("#", " ") for row in rows)


@pytest.mark.parametrize("style", STYLES)
def test_a_large_required_vault_is_never_missing(style):
    hall = Vault("\n".join(["." * 17] * 13), name="hall")
    for seed in range(40):
        assert the_vault(lw.dig(seed, style=style, vaults=[hall], locks=1)).size == 17 * 13


def test_it_is_turned_and_mirrored_in_all_eight_ways_unless_told_not_to():
    def looks(vault):
        dungeons = [lw.dig(seed, size=(40, 30), vaults=[vault]) for seed in range(60)]
        return {tuple(row.replace("+", " ") for row in drawn(each, the_vault(each))) for each in dungeons}

    assert len(looks(HOOK)) == 8
    assert looks(Vault(".....\n.####\n..###", turn=False)) == {(".....", ".    ", "..   ")}


@pytest.mark.parametrize("style", STYLES)
def test_markers_terrain_and_doors_are_where_they_were_drawn(style):
    for seed in range(10):
        dungeon = lw.dig(seed, style=style, vaults=[BRIDGE], deck=DECK)
        room = the_vault(dungeon)
        inside = "".join(drawn(dungeon, room))
        assert (room.size, inside.count("+")) == (20, 1)
        assert (
            sum(
                0 <= x - room.x < room.width and 0 <= y - room.y < room.height for _, x, y in dungeon.terrain()["chasm"]
            )
            == 4
        )
        along = 1 if room.width == 9 else 2
        corner, middle = (0, room.x, room.y), (0, room.x + room.width // 2, room.y + room.height // 2)
        [orc] = [each.cell for each in room.contents if each.pool == "enemy"]
        assert (orc[along] - corner[along] in (0, 8), orc[3 - along]) == (True, middle[3 - along])
        for door in (link.door(room.id) for link in room.links):
            assert (dungeon[door], door[along] - corner[along] in (-1, 9), door[3 - along]) == (
                "+",
                True,
                middle[3 - along],
            )


def test_a_deck_file_holds_vaults(write):
    deck, closets = lw.load(write(DECK_FILE)), 0
    for seed in range(40):
        dungeon = lw.dig(seed, deck=deck)
        [shrine] = [room for room in dungeon.rooms if room.name == "shrine"]
        [idol] = [each for each in shrine.contents if each.pool == "idol"]
        assert (idol.drop.item, shrine.text[:12], len(shrine.links)) == ("jade idol", "A shrine of ", 1)
        assert dungeon.terrain_at(idol.cell) == "water" or "water" in map(dungeon.terrain_at, dungeon.occupied())
        closets += any(room.name == "closet" for room in dungeon.rooms)
    assert 10 < closets < 30


def test_an_older_table_of_that_name_is_left_alone():
    gold = lw.Entry("gold", data={"lore": "Old coins.\nVery old..."})
    assert lw.dig(1, deck=lw.Deck({"enemy": ["orc"], "vaults": [gold]})).grid() == lw.dig(1).grid()


def test_a_vault_that_is_not_required_gives_way():
    huge = Vault("\n".join(["." * 27] * 27), chance=0.999)
    judge(json.dumps(lw.dig(1, size=(30, 30), rooms=4, vaults=[huge]).to_json()), size=(30, 30), rooms=4)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"size": (10, 10)}, "It needs one of 11x5"),
        ({"size": (14, 8), "rooms": 2}, "leave no space for the others"),
        ({"rooms": 1, "vaults": [BRIDGE, BRIDGE]}, "2 vaults must be among 1 room"),
        ({"vaults": [BRIDGE] * 101}, "at most 100 vaults"),
        ({"vaults": ["....."]}, "a list of Vault"),
        ({"deck": lw.Deck({"boss": ["wyrm"]})}, 'vault "bridge": the deck has no table "enemy"'),
        ({"replace": {"rooms": lambda dungeon, *_: dungeon.add_room((1, 1), (3, 3))}}, "Keep that step"),
    ],
)
def test_a_required_vault_that_cannot_be_had_is_refused(request_, message):
    with pytest.raises(DungeonError, match=message):
        lw.dig(1, **{"vaults": [BRIDGE]} | request_)


@pytest.mark.parametrize(
    ("plan", "legend", "message"),
    [
        ("..x...", {}, "its legend has no 'x'"),
        ("..x...", {"x": "altar"}, "Write door, {table"),
        ("..x...", {"xx": "door"}, "one character"),
        ("..x...", {"x": {"terrain": "watr"}}, 'Did you mean "water"'),
        ("...x...", {"x": {"terrain": "chasm"}}, "its floor is in several pieces"),
        ("......x", {"x": {"terrain": "lava", "table": "boss"}}, "nothing can stand"),
        ("...\n.+.\n...", {}, "row 2, column 2 does not stand in a wall"),
        ("", {}, "it has 0 floor cells"),
        ("." * 201, {}, "too large"),
        ("... ... ...", {}, "all on one line"),
        (5, {}, "its plan is not text"),
        (".....", ["x"], "its legend is"),
    ],
)
def test_bad_plans(plan, legend, message):
    with pytest.raises(DungeonError, match=message):
        Vault(plan, legend)


def test_a_mistake_in_a_rare_vault_shows_on_every_seed(write):
    deck = write(DECK_FILE.replace("chance: 50%, data: {plan", "chance: 1/9999, data: {legand: {}, plan"))
    with pytest.raises(lw.DeckError, match=r'(?s)yaml:17:.*vault "closet".*\nDid you mean "legend"'):
        lw.dig(1, deck=deck)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"map": "#+#\n...\n..."}, 'vault "crypt" has no plan'),
        ("#+#\n...\n...", 'vault "crypt" has no plan'),
        ({"plan": ".....", "turn": "no"}, "its turn is 'no'"),
    ],
)
def test_a_decks_only_vault_is_not_passed_over_for_a_slip(data, message):
    with pytest.raises(lw.DeckError, match=message):
        lw.dig(1, deck=lw.Deck({"enemy": ["orc"], "vaults": [lw.Entry("crypt", always=True, data=data)]}))


def test_what_an_always_entry_picks_from_another_table_is_required():
    halls = [lw.Entry("hall", data={"plan": "." * 40})]
    deck = lw.Deck({"vaults": [lw.Entry(table="halls", always=True)], "halls": halls})
    assert the_vault(lw.dig(1, deck=deck)).name == "hall"
    with pytest.raises(DungeonError, match="does not fit on the map"):
        lw.dig(1, size=(30, 30), deck=deck)
