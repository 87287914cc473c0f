import pytest

import lootwright as lw
from lootwright.errors import UsageError


def moved(result):
    return [(each.table, each.name) for each in result.changes]


def test_a_doubled_weight_and_its_side_effect():
    result = lw.diff(lw.Deck({"t": {"dust": 99, "crown": 1}}), lw.Deck({"t": {"dust": 99, "crown": 2}}))
    figures = {each.name: (each.old.chance, each.new.chance) for each in result.changes}
    assert figures == {"crown": pytest.approx((0.01, 2 / 101)), "dust": pytest.approx((0.99, 99 / 101))}
    assert result.changes[0].name == "crown"


def test_largest_first_by_points_or_by_ratio():
    old, new = lw.Deck({"t": {"a": 50, "b": 30, "c": 19, "d": 1}}), lw.Deck({"t": {"a": 100, "b": 30, "c": 19, "e": 1}})
    assert [each.name for each in lw.diff(old, new).changes] == ["a", "b", "c", "d", "e"]
    assert [each.name for each in lw.diff(old, new, relative=True).changes] == ["d", "e", "b", "c", "a"]


def test_a_change_reaches_the_tables_above_and_no_other(deck):
    text = "tables: {boss: {entries: [{table: arms}]}, arms: {entries: {axe: %d, bow: 1}}, rat: {entries: [tail]}}"
    old, new = deck(text % 1), deck(text % 3)
    assert {table for table, _ in moved(lw.diff(old, new))} == {"boss", "arms"}
    assert sorted(moved(lw.diff(old, new, "boss"))) == [("boss", "axe"), ("boss", "bow")]
    assert lw.diff(old, deck(text % 1)) == ([], [], [], [], [])


def test_quantities_tags_and_empty_rolls(deck):
    text = "tables: {t: {entries: [{item: gold, chance: %s, quantity: %s, tags: coin}]}}"
    old = deck(text % ("1/2", "2d6"))
    richer = lw.diff(old, deck(text % ("1/2", "4d6"))).changes
    assert {each.kind: (each.old.mean, each.new.mean) for each in richer} == dict.fromkeys(
        ["tag", "item"], pytest.approx((3.5, 7))
    )
    assert ("empty", 0.75) in [(each.kind, each.new.chance) for each in lw.diff(old, deck(text % ("1/4", 7))).changes]


def test_pity_that_the_first_roll_hides(deck):
    text = "tables: {t: {entries: [{item: rare, chance: 100%% if misses >= %d else 10%%}]}}"
    (change,) = lw.diff(deck(text % 9), deck(text % 4)).changes
    assert change.old.chance == change.new.chance
    assert (change.old.long_run, change.new.long_run) == pytest.approx((0.1 / (1 - 0.9**10), 0.1 / (1 - 0.9**5)))


def test_an_edit_that_these_inputs_hide_is_still_named(deck):
    text = "inputs: {level: %d}\ntables: {t: {entries: [a, {item: b, when: level > 9, weight: %d}]}}"
    old, new = deck(text % (1, 1)), deck(text % (1, 2))
    assert (lw.diff(old, new).changes, lw.diff(old, new).unmoved) == ([], ["t"])
    assert len(lw.diff(old, new, inputs={"level": 10}).changes) == 2
    assert len(lw.diff(old, deck(text % (10, 1))).changes) == 2


def test_stock_shows_over_several_rolls():
    old, new = (lw.Deck({"t": [lw.Entry("crown", chance="50%", stock=stock)]}) for stock in (1, 2))
    assert [(each.old.mean, each.new.mean) for each in lw.diff(old, new, rolls=2).changes] == [(0.75, 1)]


def test_tables_that_come_and_go():
    result = lw.diff(lw.Deck({"t": ["a"], "old": ["b"]}), lw.Deck({"t": ["a"], "new": ["b"]}))
    assert (result.added, result.removed) == (["new"], ["old"])
    with pytest.raises(UsageError, match="no table of the same name"):
        lw.diff(lw.Deck({"t": ["a"]}), lw.Deck({"u": ["a"], "v": ["a"]}))


def test_two_sheets_are_compared_whatever_their_names(deck):
    old, new = deck("item,weight\na,1\nb,1\n", "may.csv"), deck("item,weight\na,3\nb,1\n", "june.csv")
    assert {each.name: each.new.chance for each in lw.diff(old, new).changes} == {"a": 0.75, "b": 0.25}


def test_estimates_are_marked():
    old, new = (
        lw.Deck({"t": lw.Table([lw.Entry("a", quantity=f"1d10000000 // {top}")])}) for top in (6000000, 8000000)
    )
    result = lw.diff(old, new)
    assert {each.method for each in result.changes} == {"estimated"}
    assert result.incomplete == ["t"]
