from itertools import product

import pytest

import lootwright as lw

HEADER = "Treasure Class,Picks,Unique,NoDrop,Item1,Prob1,Item2,Prob2,Mystery,*note"

RESURRECTED = "Treasure Class,Picks,NoDrop,Item1,Prob1,Item2,Prob2,Item3,Prob3,"


@pytest.fixture
def classes(write):
    def load(*rows, header=HEADER):
        text = "\r\n".join([header, *rows]).replace(",", "\t").replace(";", ",")
        return lw.load(write(text, "TreasureClassEx.txt"))

    return load


@pytest.mark.parametrize(("players", "no_drop"), list(enumerate([100, 38, 19, 10, 6, 3, 2, 1], 1)))
def test_no_drop_shrinks_with_the_party(classes, players, no_drop):
    odds = classes("Zombie,1,,100,gld,21,weap3,39").odds("Zombie", players=players, party=players)
    assert odds["gld"].chance == pytest.approx(21 / (60 + no_drop))


def test_a_player_outside_the_party_counts_half(classes):
    deck = classes("Zombie,1,,100,gld,21,weap3,39")
    assert [deck.odds("Zombie", players=n)["gld"].chance for n in (2, 3)] == pytest.approx([21 / 160, 21 / 98])


def test_negative_picks_go_in_order_and_stop_at_six(classes):
    dealer = classes("Pile,5,,,key,1", "Champ,-3,,9,tsc,2,amu,5", "Boss,-4,,,Pile,1,rin,3").dealer(1)
    assert [drop.item for drop in dealer.roll("Champ")] == ["tsc", "tsc", "amu"]
    assert [drop.item for drop in dealer.roll("Boss")] == ["key"] * 5 + ["rin"]


def test_the_cap_counts_items_and_not_picks(classes):
    assert classes("Boss,7,,1,rin,1").odds("Boss")["rin"].mean == pytest.approx(3.5 - 1 / 128)


def test_the_slots_end_at_the_first_empty_one(classes):
    assert list(classes("Fine,1,,,gld,1", "Late,1,,,,,rin,1").item_names) == ["gld"]


@pytest.mark.parametrize(("players", "party"), [(0, 1), (9, 1), (2, 3), (3, 0), (2.5, 1)])
def test_a_game_that_cannot_be_is_refused(classes, run, tmp_path, players, party):
    read = classes("Zombie,1,,100,gld,21", "Rune,1,,,r01,1", "Champ,-1,,,tsc,1")
    for deck, name in product([read, lw.Deck(include=[read])], read.tables):
        with pytest.raises(lw.UsageError, match="A game has 1 to 8 players"):
            dict(deck.odds(name, players=players, party=party))
        with pytest.raises(lw.UsageError, match="A game has 1 to 8 players"):
            deck.dealer(1).roll(name, players=players, party=party)
    settings = "--set", f"players={players}", "--set", f"party={party}"
    result = run("roll", tmp_path / "TreasureClassEx.txt", "Rune", *settings)
    assert result.exit_code == 2
    assert f"players cannot be {players} with a party of {party}" in result.stderr


def test_settings_and_quality_are_data(classes):
    [drop] = classes('Boss,1,983,,"gld;mul=1280",1,,,,rich', "Boss,1,,,rin,1").dealer(1).roll("Boss")
    assert (drop.item, drop.data) == ("gld", {"Boss": {"unique": 983}, "mul": 1280})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bad,1,,,rin,1,,,cond(x)", 'the column "mystery" may change the odds'),
        ("Bad,1,,,Later,1", '"Later", which is not above it'),
        ("Bad,one,,,rin,1", 'picks "one" is not a whole number'),
    ],
)
def test_a_faulty_class_is_refused_with_its_users(classes, row, message):
    deck = classes(row, "User,1,,,Bad,1", "Later,1,,,rin,1")
    assert list(deck.tables) == ["Later"]
    assert message in str(deck.unreadable["User"])
    assert deck.unreadable["User"].place.line == 2


def means(deck, name, **inputs):
    odds = deck.odds(name, **inputs)
    return pytest.approx({item: odds[item].mean for item in odds if odds[item].mean})


SEASONS = "firstLadderSeason,lastLadderSeason"
HERALD = "cond('MonsterTestElite'; herald)*(stat('heraldtier'.accr) >3) "


@pytest.mark.parametrize(
    ("columns", "cells", "holding", "failing"),
    [
        ("ladder,noAlwaysSpawn", "1,1", [{"ladder": True}], [{}]),
        (
            SEASONS,
            "2,3",
            [{}, {"season": 4}, {"ladder": True, "season": 2}],
            [{"season": 3}, {"ladder": True, "season": 1}],
        ),
        (SEASONS, "2,", [{"ladder": True}], [{}, {"season": 99}]),
        ("QuestFlag,QuestFlagEx", ",40", [{"quest_40": True}], [{}]),
        ("QuestFlag,QuestFlagEx", "26,", [{}, {"classic": True, "quest_26": True}], [{"classic": True}]),
        (
            "ConditionCalc",
            HERALD,
            [{"herald": True, "heraldtier": 4}],
            [{"herald": True, "heraldtier": 3}, {"heraldtier": 4}],
        ),
        (
            "ConditionCalc",
            "\"cond('Difficulty'; hell)*(cond('Desecrated')==0)\"",
            [{"hell": True}],
            [{}, {"hell": True, "terrorized": True}],
        ),
        ("ConditionCalc", "cond('Difficulty'; normal)", [{}], [{"nightmare": True}]),
    ],
)
def test_a_class_whose_condition_fails_leaves_the_roll(classes, columns, cells, holding, failing):
    deck = classes(f"Charm,1,,cm3,1,,,,,{cells}", "Boss,1,,Charm,1,gld,3", header=RESURRECTED + columns)
    for inputs in holding:
        assert means(deck, "Boss", **inputs) == {"cm3": 0.25, "gld": 0.75}
    for inputs in failing:
        assert means(deck, "Boss", **inputs) == {"gld": 1}
        assert deck.dealer(1).roll("Charm", **inputs) == []
    assert "Some classes depend on these inputs" in deck.source.remarks[0]


def test_the_prob_that_leaves_counts_neither_for_no_drop_nor_for_picks(classes):
    rows = ["Charm,1,,cm3,1,,,,,1", "Ring,1,,rin,1", "Zombie,1,100,Charm,40,gld,60", "Only,1,5,Charm,1"]
    rows += ["Champ,-3,,Charm,2,Ring,2,tsc,2", "Wrap,-1,,Charm,1", "Above,1,,Wrap,1,gld,1"]
    deck = classes(*rows, header=RESURRECTED + "ladder")
    assert means(deck, "Zombie", players=2, party=2) == {"gld": 60 / 98}
    assert means(deck, "Zombie", players=2, party=2, ladder=True) == {"gld": 60 / 133, "cm3": 40 / 133}
    assert means(deck, "Only") == {}
    assert means(deck, "Champ") == {"rin": 2, "tsc": 1}
    assert means(deck, "Champ", ladder=True) == {"cm3": 2, "rin": 1}
    assert means(deck, "Above") == {"gld": 0.5}  # Wrap has no condition of its own


@pytest.mark.parametrize(
    "calculation", ["rand(0;1)", "cond('IsClass'; ama)", "3 > 2 > 1", "stat('level'.accr) / 2", "1) + (1"]
)
def test_another_calculation_is_refused(classes, calculation):
    deck = classes(f"Bad,1,,rin,1,,,,,{calculation}", "Fine,1,,rin,1", header=RESURRECTED + "ConditionCalc")
    assert "ConditionCalc has" in deck.unreadable["Bad"].cause
    assert list(deck.inputs) == ["players", "party"]
