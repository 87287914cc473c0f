import pytest

import lootwright as lw

HEADER = "Treasure Class,Picks,Unique,NoDrop,Item1,Prob1,Item2,Prob2,ConditionCalc,*note"


@pytest.fixture
def classes(write):
    def load(*rows):
        text = "\r\n".join([HEADER, *rows]).replace(",", "\t").replace(";", ",")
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


@pytest.mark.parametrize(("players", "party"), [(0, 1), (9, 1), (2, 3), (3, 0)])
def test_a_game_that_cannot_be_is_refused(classes, run, tmp_path, players, party):
    deck = classes("Zombie,1,,100,gld,21")
    with pytest.raises(lw.LootwrightError, match="1 <= party <= players <= 8"):
        deck.odds("Zombie", players=players, party=party)
    result = run("roll", tmp_path / "TreasureClassEx.txt", "--set", f"players={players}", "--set", f"party={party}")
    assert result.exit_code == 2
    assert f"players cannot be {players} with a party of {party}" in result.stderr


def test_settings_and_quality_are_data(classes):
    [drop] = classes('Boss,1,983,,"gld;mul=1280",1,,,,rich', "Boss,1,,,rin,1").dealer(1).roll("Boss")
    assert (drop.item, drop.data) == ("gld", {"Boss": {"unique": 983}, "mul": 1280})


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bad,1,,,rin,1,,,cond(x)", 'the column "conditioncalc" may change the odds'),
        ("Bad,1,,,Later,1", '"Later", which is not above it'),
        ("Bad,one,,,rin,1", 'picks "one" is not a whole number'),
    ],
)
def test_a_faulty_class_is_refused_with_its_users(classes, row, message):
    deck = classes(row, "User,1,,,Bad,1", "Later,1,,,rin,1")
    assert list(deck.tables) == ["Later"]
    assert message in str(deck.unreadable["User"])
    assert deck.unreadable["User"].place.line == 2
