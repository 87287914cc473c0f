import json

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.odds import Estimate
from tests.odds.test_against_brute_force import quantity_of, rollable

GAME = """
inputs: {level: 1}
tables:
  goblin: {picks: 2, entries: [{table: gems, tags: [shiny]}, club]}
  gems: {entries: {ruby: 1, opal: 3}}
  dragon: {entries: [{item: ruby, quantity: 5, when: level >= 10}, scale]}
  banner: {entries: [{item: ruby, chance: misses >= 9}]}
  rat: {entries: [tail]}
"""


def test_best_first_through_nested_tables(write):
    deck = lw.load(write(GAME))
    assert lw.sources(deck, "ruby") == [("gems", 0.25, 0.25), ("goblin", 15 / 64, 0.25), ("banner", 0, 0)]
    assert lw.sources(deck, "ruby", level=10)[0] == ("dragon", 0.5, 2.5)
    assert lw.sources(deck, "shiny") == [("goblin", 0.75, 1)]


def test_cards_objects_and_tables_with_no_name():
    axe = object()
    deck = lw.Deck(
        {
            "orc": Table(slots={"arm": "arms"}),
            "arms": [Entry(table=Table([axe, "club"]))],
            "camp": [Entry(table="orc"), "tent"],
        }
    )
    assert [each[:2] for each in lw.sources(deck, axe)] == [("orc", 0.5), ("arms", 0.5), ("camp", 0.25)]
    assert [each[:2] for each in lw.sources(deck, "orc")] == [("orc", 1), ("camp", 0.5)]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:table .* is left out")
@pytest.mark.parametrize("first", [0, 700])
def test_they_match_the_enumeration(first):
    compared = 0
    for case in rollable(first):
        if case.options.keys() <= {"rolls"} and case.options.get("rolls", 1) == 1:
            for name in case.deck.items_under("t0"):
                chance = sum(share for amount, share in case.shares(quantity_of(name)).items() if amount)
                found = {each.table: each.chance for each in lw.sources(case.deck, name)}
                assert found.get("t0", 0) == pytest.approx(float(chance), rel=1e-9), case
                compared += 1
            for tag in case.deck.tags:
                for each in lw.sources(case.deck, tag) if tag not in case.deck.item_names else ():
                    amount = case.deck.odds(each.table).tags[tag]
                    assert each[1:] == pytest.approx((amount.chance, amount.mean), rel=1e-9), case
    assert compared > 30


def test_one_that_is_too_large_is_estimated_and_one_that_fails_is_named():
    shop = Table([Entry(n, n, stock=2) for n in range(1, 9)], picks=6)
    deck = lw.Deck({"shop": shop, "kit": Table(slots={"a": "shop", "b": "bare"}), "bare": [Entry("x", stock=0)]})
    with pytest.warns(UserWarning, match='table "kit" is left out'):
        [(_, chance, _)] = lw.sources(deck, 3, max_states=10)
    assert (type(chance), chance) == (Estimate, pytest.approx(deck.odds("shop")[3].chance, abs=0.03))


def test_the_command(run, write):
    path = write(GAME)
    found = json.loads(run("sources", path, "ruby", "--set", "level=10", "--json").stdout)
    assert (found["method"], found["sources"][0]) == ("exact", {"table": "dragon", "chance": 0.5, "mean": 2.5})
    assert "may let a later roll give it" in run("sources", path, "ruby").stdout
    assert 'Did you mean "ruby"' in run("sources", path, "rubby").stderr
