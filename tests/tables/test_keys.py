"""A key that is described once is known everywhere, and is never passed over by the odds."""

import pytest

import lootwright as lw
import lootwright.odds  # before any key is made up, since it lists them once
from lootwright.formats.database import schema
from lootwright.formats.json_schema import json_schema
from lootwright.tables import fields
from lootwright.tables.keys import Effect, Key


@pytest.fixture
def with_key(monkeypatch):
    """Describes one more key, as Entry's body would, and gives a deck that uses it."""

    def describe(effects):
        key = Key(fields.whole_number(0), "Rolls to wait.", None, effects)
        monkeypatch.setitem(lw.Entry.KEYS, "wait", key)
        if effects:
            monkeypatch.setitem(lw.Entry._EFFECTS, "wait", effects)
        entry = lw.Entry("a")
        vars(entry)["wait"] = 2
        return lw.Deck({"ten": [lw.Entry(table="t", quantity=10)], "t": [entry, "b"], "other": ["c"]})

    return describe


@pytest.mark.slow
@pytest.mark.parametrize("effect", list(Effect))
def test_a_key_that_the_odds_do_not_follow_makes_estimates(with_key, effect):
    deck = with_key(effect)
    for table in ("ten", "t"):
        odds = deck.odds(table, max_states=1_000)
        assert (odds.method, odds.reason) == ("estimated", '"wait" can only be simulated')
        assert odds.until("a").method == odds["a"].method == "estimated"
    assert deck.odds("other").method == "exact"
    assert deck.odds("t").method == "estimated"  # with the whole budget, by way of the work that "other" left
    assert deck.odds("other").method == "exact"
    assert deck.odds("t", max_states=1_000).changes_over_time == (effect is Effect.KEEPS_STATE)


def test_a_key_with_no_effect_leaves_the_odds_exact_and_has_its_column_and_schema(with_key):
    assert with_key(Effect.NONE).odds("t").method == "exact"
    assert schema._columns(lw.Entry.KEYS)["wait"] == ("wait", "whole")
    assert json_schema()["definitions"]["entry"]["properties"]["wait"]["description"] == "Rolls to wait."


def test_a_key_that_is_switched_off_has_no_effect():
    table = lw.Table([lw.Entry("a", unique=False, limits={}), lw.Entry("b", stock=0)], once=False, distinct=False)
    assert [piece.effects for piece in (table, *table.entries)] == [Effect.NONE, Effect.NONE, Effect.KEEPS_STATE]
