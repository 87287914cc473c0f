import json
from collections import Counter

import pytest

import lootwright as lw


def text(name, low, high=None, **keys):
    return {"type": "text", "text": name, "range": [low, high or low], **keys}


@pytest.fixture
def world(write, tmp_path):
    """Loads a folder with the table "T", and any others."""

    def load(formula, *results, others=(), **keys):
        for index, document in enumerate([{"name": "T", "formula": formula, "results": results, **keys}, *others]):
            write(json.dumps(document), f"world/{index}.json")
        write('{"name": "A folder", "type": "RollTable"}', "world/_folder.json")
        return lw.load(tmp_path / "world")

    return load


def chances(deck):
    odds = deck.odds("T")
    return pytest.approx({name: odds[name].chance for name in odds if odds[name].chance})


@pytest.mark.parametrize(
    ("formula", "high", "chance"),
    [
        ("2D6", 12, 1 / 36),
        ("1d4 + 1[luck]", 5, 1 / 4),
        ("2d6kh", 6, 11 / 36),
        ("4d6dl1", 18, 21 / 1296),
        ("2d4dh", 4, 1 / 16),
    ],
)
def test_odds_come_from_the_formula_and_not_from_weights(world, formula, high, chance):
    assert chances(world(formula, text("low", 1, high - 1), text("top", high, weight=99))) == {
        "top": chance,
        "low": 1 - chance,
    }


def test_weights_count_when_there_is_no_formula(world):
    assert chances(world("", text("a", 1, weight=3), text("b", 1))) == {"a": 0.75, "b": 0.25}


def test_a_gap_or_a_drawn_result_is_rolled_again(world):
    assert chances(world("1d10", text("a", 1, 3), text("b", 4), text("c", 5, drawn=True))) == {"a": 0.75, "b": 0.25}


def test_overlapping_ranges_give_both(world):
    deck = world("1d4", text("a", 1, 3), text("b", 3, 4))
    assert chances(deck) == {"a": 0.75, "b": 0.5}
    dealer = deck.dealer(1)
    assert {"".join(drop.item for drop in dealer.roll("T")) for _ in range(50)} == {"a", "ab", "b"}


def test_without_replacement_each_result_comes_once(world):
    deck = world("1d6", text("a", 1, 3), text("b", 3, 4), text("c", 5), text("d", 5), text("e", 6), replacement=False)
    for seed in range(20):
        dealer = deck.dealer(seed)
        for _ in range(2):
            rolls = [dealer.roll("T") for _ in range(6)]
            assert Counter(drop.item for drops in rolls for drop in drops) == Counter("abcde")
            assert [bool(drops) for drops in rolls] == sorted(map(bool, rolls), reverse=True)
            dealer.refill("reset")


def test_a_link_to_a_spent_table_keeps_its_range(world):
    inner = {"name": "Inner", "formula": "1", "replacement": False, "results": [text("x", 1)]}
    deck = world("1d2", text("a", 1), text("Inner", 2, type=1, collection="RollTable"), others=[inner])
    dealer = deck.dealer(1)
    dealer.roll("Inner")
    assert dealer.odds("T")["a"].chance == pytest.approx(0.5)


@pytest.mark.parametrize(
    "link",
    [
        {"type": 1, "collection": "RollTable", "resultId": "lost", "text": "Inner"},
        {"type": 2, "documentCollection": "my.stuff", "documentId": "id1", "text": "Old name"},
        {"type": "pack", "documentCollection": "my.roll-tables", "documentId": "lost", "text": "Inner"},
        {"type": "document", "documentUuid": "Compendium.my.stuff.RollTable.id1", "name": "Old name"},
    ],
)
def test_links_in_each_version(world, link):
    inner = {"_id": "id1", "name": "Inner", "formula": "1d2", "results": [text("x", 1), text("y", 2)]}
    assert chances(world("1d1", {"range": [1, 1], **link}, others=[inner])) == {"x": 0.5, "y": 0.5}


@pytest.mark.parametrize(
    "result",
    [
        {"type": "text", "documentUuid": "RollTable.id1"},
        {"type": "document", "documentUuid": "Compendium.my.stuff.Item.id1"},
        {"type": 1, "collection": "Actor", "resultId": "id1"},
    ],
)
def test_a_table_s_id_alone_makes_no_link(world, result):
    inner = {"_id": "id1", "name": "Inner", "formula": "1", "results": [text("x", 1)]}
    assert chances(world("1", {"range": [1, 1], "name": "Flask", **result}, others=[inner])) == {"Flask": 1}


def test_a_drawn_result_is_not_lost(world):
    deck = world("1d2", text("a", 1, drawn=True), text("b", 2), replacement=False)
    dealer = deck.dealer(1)
    dealer.roll("T")
    dealer.refill("reset")
    assert {dealer.pick("T"), dealer.pick("T")} == {"a", "b"}
    assert deck.source.remarks == ["Put back the results that were already drawn from T."]


@pytest.mark.parametrize("name", ["[[2d4]] rats", "[[/r 2d4]] rats"])
def test_an_inline_roll_before_a_name_is_its_quantity(world, name):
    assert world("1", text(name, 1)).odds("T")["rats"].mean == pytest.approx(5)


def test_a_name_is_the_text_without_its_markup(world):
    described = "<p>A <b>cursed</b> @UUID[Item.a1]{Sword} &amp; [[1d4]] rats</p>"
    [drop] = world("1", {"range": [1, 1], "name": "", "description": described, "img": "a.svg"}).dealer(1).roll("T")
    assert (drop.item, drop.data) == ("A cursed Sword & [[1d4]] rats", {"description": described, "img": "a.svg"})


@pytest.mark.parametrize(
    ("formula", "result", "message"),
    [
        ("1d6xo", text("a", 1), 'the dice "1d6xo"'),
        ("1d20 + @luck", text("a", 1), 'the dice "1d20 + @luck"'),
        ("1d6", {"text": "a"}, '"range" is missing'),
        ("1d6", text("a", "one"), '"range" cannot be'),
        (
            "1d6",
            text("Gone", 1, type="document", documentUuid="RollTable.x"),
            'the table "Gone" (x), which is not here',
        ),
        ("1d6", text("T", 1, 6, type=1, collection="RollTable"), "would not end"),
    ],
)
def test_a_faulty_table_is_refused_alone(world, formula, result, message):
    deck = world(formula, result, others=[{"name": "Fine", "formula": "1", "results": [text("x", 1)]}])
    assert list(deck.tables) == ["Fine"]
    assert message in str(deck.unreadable["T"])


def test_a_table_that_rolls_itself_twice_need_not_be_named(world):
    again = text("T", 4, type=1, collection="RollTable")
    deck = world("1d4", text("a", 1, 3), again, again)
    assert deck.odds(deck.table_name())["a"].mean == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("written", "item", "mean"),
    [
        ("@UUID[Compendium.my.gear.Item.a1]{Rope}", "Rope", 1),
        ("@Compendium[my.gear.St. Elmo's fire]", "St. Elmo's fire", 1),
        ("@Item[Rope] or @UUID[Item.gone]", "Rope or gone", 1),
        ("Fall &amp;Reference[condition=prone apply=false]", "Fall prone", 1),
        ("&Reference[prone]{Knocked down}", "Knocked down", 1),
        ("Take [[/damage 2d6[fire]]]{a burn}", "Take a burn", 1),
        ("@Damage[(2d6)[fire]]{Flames}", "Flames", 1),
        ("<p>[[2d4]] @UUID[Actor.a1]{rats}</p>", "rats", 5),
        ("[[/r 2d4]]{2d4} rats", "rats", 5),
        ("[[/r 2d4]]{2d4 rats}", "rats", 5),
        ("[[/r 2d4]]{Some} rats", "Some rats", 1),
        ("[[2d4]] x 10 gp", "gp", 50),
        ("[[3]] rats", "rats", 3),
        ("[[1d4]] days of rain", "[[1d4]] days of rain", 1),
        ("Potion (large)<p>× [[1d4 + 1]]</p>", "Potion (large)", 3.5),
        (7, "7", 1),
    ],
)
def test_links_and_labels_read_as_a_player_sees_them(world, written, item, mean):
    odds = world("1", text(written, 1)).odds("T")
    assert {name: odds[name].mean for name in odds} == {item: pytest.approx(mean)}


def test_a_count_of_no_name_is_nothing(world):
    assert chances(world("1d2", text("<p>× 2</p>", 1), text("<i></i><p>× 2</p>", 1), text("a", 2))) == {"a": 0.5}


def test_a_helper_takes_no_table_s_name(world):
    other = {"name": "T#1", "formula": "1", "results": [text("x", 1)]}
    deck = world("1", text("a", 1), text("b", 1), others=[other])
    assert (chances(deck), list(deck.odds("T#1"))) == ({"a": 1, "b": 1}, ["x"])
