import json

import pytest

import lootwright as lw
from lootwright import Entry, Table
from tests.chances import assert_follows

CARD = "t: {slots: {x: xs, y: ys}}"


def leaves(drop):
    return "".join(leaves(part) for parts in drop.parts.values() for part in parts) if drop.parts else drop.item


@pytest.mark.parametrize(
    ("tables", "weights"),
    [
        # Limits hold forwards and backwards, by item and by tag.
        ([CARD, "xs: {entries: [{item: a, limits: {y: [c]}}, b]}", "ys: {entries: [c, d]}"], {"ac": 2, "bc": 1, "bd": 1}),
        ([CARD, "xs: {entries: [{item: a, tags: [big]}, b]}", "ys: {entries: [c, {item: d, limits: {x: {not: [big]}}}]}"], {"ac": 2, "bc": 1, "bd": 1}),
        # A part that would leave a later slot empty is never chosen.
        ([CARD, "xs: {entries: [{item: a, weight: 1e9, limits: {y: [e]}}, b]}", "ys: {entries: [c, d, {item: e, when: level > 1}]}"], {"bc": 1, "bd": 1}),
        (["t: {slots: {x: xs, y: ys, z: zs}}", "xs: {entries: [{item: a, limits: {z: [e]}}, b]}", "ys: {entries: [{item: c, limits: {z: [f]}}]}", "zs: {entries: [e, f]}"], {"bcf": 1}),
        # Nor one that would take the stock that it needs, unless that comes back.
        ([CARD, "xs: {entries: [{table: ys, weight: 1e9}, a, b]}", "ys: {entries: [{item: c, stock: 1}]}"], {"ac": 1, "bc": 1}),
        ([CARD, "xs: {entries: [{table: ys}, a]}", "ys: {refill: empty, entries: [{item: c, stock: 1}]}"], {"ac": 1, "cc": 1}),
        (["t: {distinct: true, slots: {x: xs, y: ys}}", "xs: {entries: [a, b, c]}", "ys: {entries: [a]}"], {"ba": 1, "ca": 1}),
        # The limits of a table entry reach its drops, and `nothing` may have some.
        ([CARD, "xs: {entries: [{table: u, limits: {y: [c]}}, {nothing: true, limits: {y: [d]}}]}", "u: {entries: [a]}", "ys: {entries: [c, d]}"], {"ac": 1, "d": 1}),
        # They hold in the nearest card that has the slot.
        (["t: {slots: {one: v, two: v}}", "v: {slots: {x: xs, y: ys}}", "xs: {entries: [{item: a, limits: {y: [c]}}, {item: b, limits: {y: [d]}}]}", "ys: {entries: [c, d]}"], {"acac": 1, "acbd": 1, "bdac": 1, "bdbd": 1}),
        (["t: {slots: {x: xs, inner: v}}", "v: {slots: {y: ys}}", "xs: {entries: [{item: a, limits: {y: [c]}}, b]}", "ys: {entries: [c, d]}"], {"ac": 2, "bc": 1, "bd": 1}),
        (["t: {slots: {inner: v, y: ys}}", "v: {slots: {x: xs}}", "xs: {entries: [{item: a, limits: {y: [c]}}, b]}", "ys: {entries: [c, d]}"], {"ac": 2, "bc": 1, "bd": 1}),
        (["t: {entries: [{table: v, limits: {y: [c]}}, z]}", "v: {slots: {y: ys}}", "ys: {entries: [c, d]}"], {"c": 1, "z": 1}),
        # An entry for a card that cannot be filled is not live.
        (["t: {entries: [{table: v}, y, z]}", "v: {slots: {x: xs}}", "xs: {entries: [{item: a, when: level > 1}]}"], {"y": 1, "z": 1}),
    ],
)  # fmt: skip
def test_parts(deck, tables, weights):
    game = deck(*tables)
    results = [leaves(game.dealer(seed).roll("t")[0]) for seed in range(600)]
    assert set(results) == set(weights)
    if len(weights) > 1:
        assert_follows(results, weights)


def test_a_kept_part_limits_the_others_after_a_save_too(deck):
    game = deck(
        "t: {slots: {y: ys, x: xs}}",
        "xs: {once: true, entries: [{item: a, limits: {y: [c]}}, {item: b, limits: {y: [d]}}]}",
        "ys: {entries: [c, d]}",
    )
    dealer = game.dealer(1)
    first = leaves(dealer.roll("t")[0])
    restored = game.dealer(saved=dealer.save())
    assert {leaves(each.roll("t")[0]) for each in (dealer, restored) for _ in range(30)} == {first}


def test_a_clash_is_named(deck):
    dealer = deck(
        "t: {slots: {body: xs, weapon: ys}}",
        "xs: {entries: [{item: lizard, limits: {weapon: [spear]}}]}",
        "ys: {entries: [axe, {item: spear, stock: 1}]}",
    ).dealer(1)
    assert str(dealer.roll("t")[0]) == "t (body: lizard, weapon: spear)"
    with pytest.raises(lw.RollError, match='slot "weapon", since "lizard" does not allow "axe" as weapon'):
        dealer.roll("t")


def test_a_long_chain_of_limits_is_searched_without_trying_every_combination():
    def slot(number):
        limits = [{f"s{number + 1}": {"not": [f"{number + 1}.{k}"]}} if number < 19 else None for k in range(8)]
        return [Entry(f"{number}.{k}", limits=limits[k]) for k in range(8)]

    tables = {f"s{number}": slot(number) for number in range(20)}
    tables["first"] = [Entry("trap", 1e9, limits={"s19": ["trap"]}), "fine"]
    dealer = lw.Deck({"t": Table(slots={name: name for name in ["first", *tables]}), **tables}).dealer(1)
    assert dealer.roll("t")[0].part("first") == "fine"


def test_cards_nest_as_deep_as_the_limit_and_can_be_saved(deck):
    game = deck(
        "top: {once: true, entries: [{table: t}]}",
        "t: {slots: {x: u}}",
        "u: {entries: [{table: t, when: level > 1, with: {level: level - 1}}, {item: a, when: level == 1}]}",
    )
    dealer = game.dealer(1)
    assert str(dealer.roll("top", level=100)[0]).count("t (") == 100
    assert game.dealer(saved=json.loads(json.dumps(dealer.save()))).save() == dealer.save()
    with pytest.raises(lw.RollError, match="cards are nested more than the limit"):
        dealer.roll("t", level=101)


@pytest.mark.slow
@pytest.mark.skipif(not lw.COMPILED, reason="reaching the limit is slow uncompiled")
def test_a_hopeless_search_ends_at_the_limit():
    game = lw.Deck({"t": Table(slots={str(n): "u" for n in range(25)}, distinct=True), "u": range(24)})
    with pytest.raises(lw.RollError, match="200,000 tries"):
        game.dealer(1).roll("t")


def test_part_needs_one_drop(deck):
    (card,) = deck("t: {slots: {affixes: u}}", "u: {picks: 2, entries: [a]}").dealer(1).roll("t")
    assert card.to_json()["parts"] == {"affixes": [{"item": "a", "quantity": 1, "data": {}}] * 2}
    with pytest.raises(lw.LootwrightError, match="2 drops"):
        card.part("affixes")
    with pytest.raises(lw.LootwrightError, match='Did you mean "affixes"'):
        card.part("affix")
