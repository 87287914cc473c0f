import math

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.dealing.engine import race
from tests.chances import assert_follows, assert_rate

GOODS = [Entry(f"good {at}", 1 + at % 3, quantity="1d4", values={"price": "3d6"}) for at in range(100)]


def days(entries, count=600, **keys):
    dealer = lw.Deck({"shop": Table(entries, stable=True, **keys), "box": Table(["a", "b", "c"], picks="1d3")}).dealer(
        1
    )
    return [dealer.roll("shop") for _ in range(count)]


def test_a_new_item_takes_one_slot_on_the_days_that_it_comes_up_and_changes_nothing_else():
    goods = [each.replace(weight=1) for each in GOODS]
    before, after = (
        days(each, 4000, picks=6, distinct=True) for each in (goods, [*goods[:50], Entry("new"), *goods[50:]])
    )
    changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
    assert_rate(len(changed), 4000, 6 / 101)
    assert all([drop for drop in new if drop.item != "new"] == old[:5] for old, new in changed)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"picks": "1d6"},
        {"picks": 5, "distinct": True},
        {"picks": 9, "max_drops": 9, "let": {"x": "1d6"}},
        {"picks": 5, "on_repeat": "skip"},
    ],
)
@pytest.mark.parametrize(
    "edited",
    [
        Entry("it", 4),
        Entry("it", 9, unique=True, cost=2),
        Entry("it", chance="10%", quantity="2d6"),
        Entry(table="box", tags=["it"], weight=5),
    ],
)
def test_an_edit_changes_only_the_rolls_that_hit_its_entry(keys, edited):
    others = [
        *GOODS[:20],
        Entry("lucky", chance="30%", quantity="1d9"),
        Entry(nothing=True, weight=9),
        Entry("one", unique=True, weight=8),
    ]
    heavier = edited.replace(**{"chance": "20%"} if edited.chance else {"weight": 12})
    versions = [
        days(each, **keys)
        for each in (others, [edited, *others], [*others, edited], [*others[:7], heavier, *others[7:]])
    ]
    unhit = [
        rolls
        for rolls in zip(*versions, strict=True)
        if not any("it" in (drop.item, *drop.tags) for drops in rolls for drop in drops)
    ]
    assert 50 < len(unhit) < 560
    assert all(rolls[0] == rolls[1] == rolls[2] == rolls[3] for rolls in unhit)


def test_picks_follow_the_weights_and_days_are_independent():
    picks = [tuple(drop.item for drop in drops) for drops in days({"a": 1, "b": 2, "c": 5}, 20_000, picks=2)]
    weights = {"a": 1, "b": 2, "c": 5}
    pairs = {(x, y): weights[x] * weights[y] for x in weights for y in weights}
    assert_follows(picks, pairs)
    assert_follows([(first[0], second[0]) for first, second in zip(picks[::2], picks[1::2], strict=True)], pairs)


def test_it_takes_one_number_of_the_stream_whatever_it_holds():
    def after(shop):
        deck = lw.Deck(
            {"t": [Entry(table="shop", chance="100%"), Entry("die", chance="100%", quantity="1d1000")], "shop": shop}
        )
        return deck.dealer(1).roll("t")[-1]

    assert after(Table(GOODS, picks=9, stable=True)) == after(Table(["x"], stable=True))


@pytest.mark.skipif(lw.COMPILED, reason="only the uncompiled module shows its helpers")
def test_the_logarithm():
    for uniform in [2**-53, 1e-9, 0.1, 0.29, 0.3, 0.5, 0.9, 1 - 2**-53]:
        assert race._exponential(uniform) == pytest.approx(-math.log(1 - uniform), rel=1e-15)


@pytest.mark.parametrize("entries", [["a", "a"], [Entry(table=Table(["a"]))]])
def test_each_entry_needs_an_id(entries):
    with pytest.raises(lw.DeckError, match="stable table"):
        Table(entries, stable=True)
