from collections import defaultdict
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction

import pytest

import lootwright as lw
from lootwright.balance.edits import edits_between
from lootwright.errors import UsageError
from tests.odds.brute_force import BruteForce, Clash, TooLarge, with_parts
from tests.odds.random_decks import random_case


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
    assert lw.diff(old, deck(text % 1)) == ([],) * 8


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


GATED = """inputs: {level: 1, biome: field, hard: false, perks: []}
tables:
  t: {entries: [a, {table: u, when: "%s"}]}
  u: {entries: [c, {item: b, chance: %s}]}
"""


@pytest.mark.parametrize(
    ("when", "inputs"),
    [
        ("level >= 10", {"level": 10}),
        ("level > 10 and level < 12", {"level": 11}),
        ("level * level > 5000", {"level": 71}),
        ("biome in ['cave', 'mine']", {"biome": "cave"}),
        ("hard and level == 7", {"level": 7, "hard": True}),
        ("'luck' in perks", {"perks": ["luck"]}),
    ],
)
def test_an_edit_is_shown_at_the_inputs_that_reach_it(deck, when, inputs):
    (change,) = lw.diff(deck(GATED % (when, "1%")), deck(GATED % (when, "50%")), "t").changes
    assert (change.name, change.inputs, change.old.chance, change.new.chance) == ("b", inputs, 0.005, 0.25)


def test_given_inputs_stay_and_a_default_that_moved_counts(deck):
    text = "inputs: {level: %d}\ntables: {t: {entries: [a, {item: b, when: level > 9, weight: %d}]}}"
    old, new = deck(text % (1, 1)), deck(text % (1, 2))
    assert not lw.diff(old, new, inputs={"level": 9}).differs
    assert len(lw.diff(old, new, inputs={"level": 10}).changes) == 2
    assert len(lw.diff(old, deck(text % (10, 1))).changes) == 2


def test_a_small_change_does_not_hide_a_large_one(deck):
    text = "inputs: {level: 1}\ntables: {t: {entries: [{item: a, chance: %s if level >= 10 else %s}]}}"
    changes = lw.diff(deck(text % ("1%", "1%")), deck(text % ("50%", "1.1%"))).changes
    assert [(it.inputs, it.new.chance) for it in changes if it.name == "a"] == [({"level": 10}, 0.5), ({}, 0.011)]


@pytest.mark.parametrize(("stock", "rolls"), [(1, 10), (50, 100)])
def test_more_stock_is_shown_at_the_rolls_that_reach_it(stock, rolls):
    old, new = (lw.Deck({"t": [lw.Entry("crown", chance="50%", stock=it)]}) for it in (stock, 1000))
    (change,) = lw.diff(old, new).changes
    assert (change.rolls, change.new.mean) == (rolls, pytest.approx(rolls / 2))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("entries: [{item: a, quantity: 2d6}]", "entries: [{item: a, quantity: 7}]"),
        ("entries: [{item: a, data: {price: 1}}]", "entries: [{item: a, data: {price: 2}}]"),
        ("entries: [{item: a, values: {price: 1d6}}]", "entries: [{item: a, values: {price: 1d8}}]"),
        ("entries: [{item: a, stock: 100000}]", "entries: [{item: a, stock: 200000}]"),
        ("entries: [{item: a, stock: 1}], refill: day", "entries: [{item: a, stock: 1}], refill: week"),
        ("entries: {a: 1, b: 1}", "entries: [{item: a, chance: 50%}, {item: b, chance: 50%}]"),
        ("entries: [a, {item: b, when: 'mod(level, 97) == 41 * 2 - level'}]", "entries: [a]"),
    ],
)
def test_an_edit_that_no_figure_shows_still_differs(deck, before, after):
    text = "inputs: {level: 1}\ntables: {top: {entries: [{table: t}]}, t: {%s}}"
    old, new = deck(text % before), deck(text % after)
    assert lw.diff(old, new).differs
    assert lw.diff(old, new, "top").differs


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{a: 1, b: 3}", "{b: 75, a: 25}"),
        ("[{item: a, chance: 1/4, quantity: 2d6*level}]", "[{item: a, chance: 25%, quantity: (2d6 * level)}]"),
        ("[{item: a, chance: 1%}, {item: b, always: true}]", "[{item: b, always: true}, {item: a, chance: 1%}]"),
        ("[a, b]", "[{item: a, weight: 1, id: first}, b, {item: c, when: false}]"),
    ],
)
def test_an_edit_of_spelling_is_sure_to_give_the_same(deck, before, after):
    text = "inputs: {level: 1}\ntables: {t: {entries: %s}}"
    result = lw.diff(deck(text % before), deck(text % after))
    assert (result.differs, result.unmoved) == (False, ["t"])


@pytest.mark.slow
def test_decks_that_are_called_the_same_have_the_same_outcomes():
    def outcomes(source):
        chances = defaultdict(Fraction)
        for chance, rolls, _ in BruteForce(source, 2000).outcomes("t0", 2):
            chances[tuple(tuple(sorted(drop[:2] for drop in with_parts(drops))) for drops in rolls)] += chance
        return chances

    same = 0
    for seed in range(400):
        old = random_case(seed)[0]
        new = deepcopy(old)
        for table in new["tables"].values():
            table.get("entries", []).reverse()
        with suppress(lw.DeckError, Clash, TooLarge):
            decks = [
                lw.Deck({k: lw.Table(**it) for k, it in each["tables"].items()}, old["inputs"]) for each in (old, new)
            ]
            if old != new and not edits_between(*decks, {}):
                assert outcomes(old) == outcomes(new)
                same += 1
    assert same > 30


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
