"""Every example runs, and gives the right answer."""

import contextlib
import csv
import re
import runpy
from pathlib import Path

import pytest

import lootwright as lw
from tests.chances import assert_follows, assert_mean, assert_rate, items

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    results = {}

    def run(name):
        if name not in results:
            folder = tmp_path_factory.mktemp(name)
            with contextlib.chdir(folder):
                results[name] = runpy.run_path(str(EXAMPLES / f"{name}.py")) | {"folder": folder}
        return results[name]

    return run


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_it_runs_and_prints(example, name, capsys):
    example(name)
    assert capsys.readouterr().out.strip()


def test_always(example):
    ran = example("always")
    for number in range(1, 7):
        assert_rate(sum(f"item {number}" in roll for roll in ran["before"]), 5_000, 11 / 36)
    assert_follows(map(tuple, ran["after"]), {("item 6", f"item {number}"): 1 for number in range(1, 6)})


def test_unique(example):
    rolls = example("unique")["rolls"]
    assert max(sum("relic" in drop.tags for drop in roll) for each in rolls.values() for roll in each) == 1
    assert_mean([len(roll) for roll in rolls["wasteful"]], 7.6493)
    assert {len(roll) for roll in rolls["generous"]} == {10}


@pytest.mark.parametrize("table", ["by formula", "by hooks"])
def test_growing_weight(example, table):
    assert_mean(example("growing_weight")["waits"][table], 53.067)


def test_goblins(example):
    ran = example("goblins")
    assert len({id(goblin) for goblin in ran["camp"]}) == 10
    assert {type(goblin) for goblin in ran["camp"]} == {ran["Goblin"]}
    dealer = ran["deck"].dealer(1)
    camps = [dealer.roll("camp", area=7) for _ in range(20_000)]
    bosses = [[drop.data["level"] for drop in camp if drop.item == "boss"] for camp in camps]
    assert_rate(bosses.count([14]), 20_000, 0.0045341)
    assert bosses.count([14]) + bosses.count([]) == 20_000
    levels = [drop.data["level"] for camp in camps for drop in camp if drop.item == "shaman"]
    assert_follows(levels, {5: 1, 6: 2, 7: 5, 8: 2, 9: 1})
    assert {len(dealer.roll("patrol")) for _ in range(500)} == set(range(2, 9))


def test_gold(example):
    assert example("gold")["gold"] == lw.Drop("gold", 198)


def test_templates(example):
    ran = example("templates")
    assert_follows([item["glyph"] for item in ran["items"]], {"!": 2, "/": 1})
    assert sum("cursed" in item["effects"] for item in [*ran["items"], *ran["TEMPLATES"].values()]) == 1
    assert {item["glyph"] for item in ran["forced"]} == {"/"}
    assert {item["glyph"] for item in ran["lifted"]} == {"!", "/"}


def test_evenness(example):
    with open(example("evenness")["folder"] / "evenness.csv") as file:
        values = [int(row["value"]) for row in csv.DictReader(file) for _ in range(int(row["count"]))]
    assert (len(values), min(values), max(values)) == (100_000, 1, 100)
    assert_follows(values, dict.fromkeys(range(1, 101), 1))


def test_hallucination(example):
    ran = example("hallucination")
    assert ran["loot"] == ran["sober_loot"]
    assert {glyph for view, _ in ran["frames"] for glyph in view} == {".", *ran["GLYPHS"]}
    assert len({message for _, message in ran["frames"]}) == 2


def test_lightning(example):
    ran = example("lightning")
    assert [ran["targets"].probability(enemy) for enemy in ran["enemies"]] == [0.625, 0.25, 0.125]
    assert_follows([enemy.name for enemy in ran["targets"].draws(5_000)], {"orc": 5, "bat": 2, "troll": 1})


def test_castle(example):
    ran = example("castle")
    assert [zone.count("orc elder") for zone in ran["zones"]] == [2, 2, 2]
    assert {enemy for zone in ran["zones"] for enemy in zone[40:]} == {"orc axeman", "orc spearman", "orc shaman"}
    assert len(set(ran["banners"])) == 1
    assert sorted(ran["rooms"]) == ["armoury", "chapel", "kitchen", "library"]


def test_cards(example):
    ran = example("cards")
    pairs = {(body, weapon): 1 for body in ("orc", "skeleton") for weapon in ("spear", "axe", "bow")}
    enemies = [(card.part("body"), card.part("weapon")) for card in ran["enemies"]]
    assert_follows(enemies, {**pairs, ("lizard man", "spear"): 3})
    levels = {(card.part("tiles"), card.part("algorithm")) for card in ran["levels"]}
    assert levels == {("castle", ran["dig_maze"]), ("mine", ran["dig_maze"]), ("mine", ran["dig_cave"])}


def test_genre(example):
    found = {item for room in example("genre")["rooms"] for item in items(room)}
    assert {"clockwork crab", "giant rat", "pearl", "covered pit"} <= found
    assert "gold" not in found


def test_room_sides(example):
    sides = example("room_sides")["sides"]
    assert {side for side, _ in sides.most_common(2)} == {5, 6}
    assert {side for side, _ in sides.most_common()[-2:]} == {1, 10}
    assert len(sides) == 10


def test_affixes(example):
    ran = example("affixes")
    affixes = [card.parts["affixes"] for card in ran["items"]]
    assert {len(each) for each in affixes} == {1, 2, 3}
    assert all(len({drop.tags for drop in each}) == len(each) for each in affixes)
    assert {drop.item for each in affixes for drop in each} == {"sharp", "deadly", "of the ox", "swift"}
    costs = {"rat": 1, "orc": 3, "troll": 8}
    assert {sum(costs[item] for item in items(each)) for each in ran["encounters"]} == {12}


@pytest.mark.slow
def test_gacha_season(example):
    ran = example("gacha_season")
    assert ran["deck"].odds("pull").until("legend").mean == pytest.approx(30, abs=0.1)
    assert (ran["fair"].passed, ran["stale"].passed) == (True, False)
    assert not ran["season"].exists()


def test_itemisation(example):
    ran = example("itemisation")
    dealer = ran["deck"].dealer(2)
    prices = [dealer.roll("drop", level=30, magic_find=300)[0].data["price"] for _ in range(20_000)]
    assert_mean(prices, ran["worth"][300])
    items = [dealer.roll("magic item", level=1)[0].text for _ in range(500)]
    assert {"Jagged Sword of Haste", "Sturdy Helm of the Fox", "Amulet of Haste"} <= set(items)
    assert not [text for text in items if "Sturdy Sword" in text or "Cruel" in text or "  " in text]


def test_banners(example):
    ran = example("banners")
    stacks = lw.stack(lw.Drop(drop.item, drop.quantity) for drop in ran["drops"])
    counts = {drop.item: drop.quantity for drop in stacks}
    assert (counts["spark"], counts["shard"] > 0) == (3, True)
    assert max(counts.get(hero, 0) for hero in ("storm queen", "ash king", "ember knight")) == 1
    assert ran["chance"] == pytest.approx(0.186)


def test_daily_shop(example):
    ran = example("daily_shop")
    assert_rate(ran["changed"], 1000, 6 / 101)
    assert sum(items.count("crown") for items in ran["bags"].values()) == 1


def test_prose(example):
    ran = example("prose")
    assert re.fullmatch(
        r"An? [a-z ]+ holds \d+ gold coins, and an? .+ worth \d+ gp\. In all, \d+ gp\.", ran["lines"][0]
    )
    assert ran["odds"].method == "exact"
    assert ran["odds"].mean_of("worth") == pytest.approx(30 * 4.2 + 1.5 * 7 * 10)
