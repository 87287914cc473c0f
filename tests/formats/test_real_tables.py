"""Other people's tables, against answers that were worked out without lootwright."""

import csv
from functools import cache

import pytest

import lootwright as lw
from lootwright.formats.document import to_document

GOAL = "foundry/unversioned-Character_Goal_093f68d2fa077bd0.json"
GIZMOS = "foundry/v13-RollTable_Common_Gizmos_LZAegIgfJlRWtPRl.json"
DMG = "sheets/jennis0-dmg_random_magic_items.csv"
ANSWERS = [
    ("minecraft/26.2.zip", "chests/simple_dungeon", "minecraft:enchanted_golden_apple", 0.027521469193),
    ("minecraft/26.2.zip", "chests/simple_dungeon", "minecraft:bone", 37 / 64),
    ("minecraft/26.2.zip", "chests/desert_pyramid", "minecraft:diamond", 0.059376595366),
    ("minecraft/26.2.zip", "chests/end_city_treasure", "minecraft:diamond", 0.203826059748),
    ("minecraft/1.20.1", "chests/simple_dungeon", "minecraft:bone", 37 / 64),
    ("minecraft/26.3-snapshot-9.zip", "chests/simple_dungeon", "minecraft:bone", 37 / 64),
    ("diablo2/treasureclassex.txt", "Runes 1", "r01", 3 / 5),
    (GIZMOS, None, "Portable Hologram Projector", 2 / 36),
    ("foundry/v12-iron-flask.json", None, "Deva", 1 / 100),
    ("foundry/v9-common_loot.json", None, "Ladder (10-foot)", 1 / 105),
    ("foundry/v9-nested", None, "Nothing happens.", 19 / 20),
    (GOAL, None, "Obtain an object", (0.816**0.5 - 0.9) / 0.1),  # p = 3% + 5% * (2p - p²)
    ("sheets/lootgen-magic-A.csv", None, "Potion of healing", 0.5),
    ("sheets/lootgen-magic-A.csv", None, "Driftglobe", 0.01),
    ("sheets/minion-injury.csv", None, "Arm", 5 / 36),
    ("sheets/jendave-goods-csv.csv", None, "Cloth", 1 / 12),
    ("sheets/mtang-Rarity_Weight.csv", None, "Common", 55 / 107),
    ("sheets/jhawke-loot_table.csv", "orc_loot", "Torn Shirt", 0.2),
    ("sheets/jhawke-loot_table.csv", "orc_loot", "Tiny Gem", 0.05),
    ("sheets/darthrick-magic_item_tables.xlsx", "Table A", "Potion of Healing", 0.5),
    ("sheets/darthrick-magic_item_tables.xlsx", "Table E", "Sovereign glue", 0.02),
    (DMG, "Magic Item Table A", "Driftglobe", 0.01),
    (DMG, "Magic Item Table G", "Figurine of wondrous power (Onyx dog)", 0.03 * 2 / 8),
    (DMG, "Individual Treasure: Challenge 0–4", "PP: 1d6 (3)", 0.05),
    ("sheets/krool-rarity_drop_weights.csv", "Items_Weight", "Common", 0.6),
    ("sheets/krool-rarity_drop_weights.csv", "Yellow_Weight", "Legendary", 0.02),
]


@pytest.fixture(scope="module")
def real(shared):
    return cache(lambda path, **options: lw.load(shared / "real" / path, **options))


@pytest.fixture(scope="module")
def through_yaml(real, tmp_path_factory):
    @cache
    def convert(path):
        lw.save(real(path), out := tmp_path_factory.mktemp("trip") / "deck.yaml")
        return lw.load(out)

    return convert


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize(("path", "table", "item", "chance"), ANSWERS)
def test_right_answers_before_and_after_yaml(real, through_yaml, path, table, item, chance):
    for deck in (real(path), through_yaml(path)):
        assert deck.odds(deck.table_name(table))[item].chance == pytest.approx(chance, abs=1e-11)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:left out")
@pytest.mark.parametrize("path", dict.fromkeys(each[0] for each in ANSWERS))
def test_yaml_keeps_every_rule_of_every_table(real, through_yaml, path):
    assert to_document(through_yaml(path)) == to_document(real(path))


def test_every_vanilla_table_loads_and_rolls(real):
    deck = real("minecraft/26.2.zip")
    names = [name for name in deck.tables if "#" not in name]
    assert (len(names), dict(deck.unreadable)) == (1355, {})
    dealer = deck.dealer(1)
    dropped = {drop.item for name in names for drop in dealer.roll(name, looting=3, fortune=3, silk_touch=1)}
    assert {"minecraft:stone", "minecraft:oak_door", "minecraft:white_wool"} <= dropped
    assert deck.odds("chests/simple_dungeon")["minecraft:bone"].mean == pytest.approx(3.375)


@pytest.mark.parametrize("path", ["26.2.zip", "1.20.1", "26.3-snapshot-9.zip"])
def test_fishing_with_luck(real, path):
    odds = real(f"minecraft/{path}").odds("gameplay/fishing", luck=3)
    assert odds["minecraft:cod"].chance == pytest.approx(82 / 97 * 0.6)
    assert odds["minecraft:saddle"].chance == pytest.approx(11 / 97 / 6)


def test_the_snapshot_names_what_it_lacks(real):
    deck = real("minecraft/26.3-snapshot-9.zip")
    assert list(deck.unreadable) == ["minecraft:entities/creeper"]
    with pytest.raises(lw.DeckError, match="#minecraft:creeper_drop_music_discs"):
        deck.odds("entities/creeper")


@pytest.mark.parametrize("players", [1, 7])
@pytest.mark.parametrize(("file", "table"), [("bloodraven", "Blood Raven (H)"), ("izual", "Izual (H)")])
def test_diablo_matches_dropcalc(real, shared, file, table, players):
    with open(shared / f"real/diablo2/{file}_BOSS_HELL_{players}_{players}.tsv", newline="") as lines:
        expected = {item: float(chance) for item, _, chance in csv.reader(lines, delimiter="\t") if item != "gld"}
    odds = real("diablo2/treasureclassex.txt").odds(table, players=players, party=players)
    assert {item: odds[item].chance for item in odds if item != "gld"} == pytest.approx(expected, abs=1e-6)


def test_twelve_on_two_dice(real):
    deck = real(GIZMOS)
    last = deck.tables["Common Gizmos"].entries[-1]
    assert deck.odds("Common Gizmos")[last.name].chance == pytest.approx(1 / 36)


def test_character_goal_rolls_itself_twice(real):
    odds = real(GOAL).odds("Character Goal")
    assert sum(odds[item].mean for item in odds) == pytest.approx(0.95 / 0.9)


def test_common_loot_runs_out(real):
    dealer = real("foundry/v9-common_loot.json").dealer(1)
    items = [drop.item for _ in range(105) for drop in dealer.roll("Common Loot")]
    assert len(items) == len(set(items)) == 107
    assert dealer.roll("Common Loot") == []


def test_nested_tables_link_by_name(real):
    odds = real("foundry/v9-nested").odds("Wild Magic Surge Variant")
    assert odds["You recover all your expended spell slots."].chance == pytest.approx(1 / 20 * 3 / 20 / 100)


def test_starship_encounters_names_a_missing_table(real):
    with pytest.raises(lw.DeckError, match=r'"Alien Vessel".*is not here'):
        real("foundry/v13-RollTable_Starship_Encounters_0P5LyoYFAYuAZvyR.json")


def test_every_titled_table_of_the_long_sheet(real):
    deck = real(DMG)
    assert (len([name for name in deck.tables if "#" not in name]), dict(deck.unreadable)) == (34, {})
    data = deck.tables["Treasure Hoard: Challenge 0–4"].entries[1].data
    assert (data["Gems or Art Objects"], data["Coins"]["GP"]) == ("2d6 (7) 10 gp gems", "2d6 × 10 (70)")


def test_a_weight_and_a_chance_on_one_row(real, shared):
    with pytest.raises(lw.DeckError, match='"weight" and "drop_chance" both give the odds of row 2'):
        real("sheets/towen-loot_tables.csv")
    deck = lw.load(shared / "real/sheets/towen-loot_tables.csv", columns={"drop_chance": "keep"})
    assert deck.odds("forest_zone_loot")["longsword_uncommon"].mean == pytest.approx(1 / 3 * 0.3 * 1.5)


def test_quality_is_not_taken_for_a_weight(real):
    with pytest.raises(lw.DeckError, match="equally likely, use --even"):
        real("sheets/komi-Waffen.csv")
    entries = real("sheets/komi-Waffen.csv", even=True).tables["komi-Waffen"].entries
    assert {each.weight.constant for each in entries} == {1}
    assert entries[0].data["Qualität 1 (schrott) bis 5 (sehr gut)"] == 1
