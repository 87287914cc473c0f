"""What an entry for a table hands down holds whether or not anything else guards the roll."""

import lootwright as lw
from lootwright import Entry, Table


def names(deck, seed, **filters):
    return [drop.name for drop in deck.dealer(seed).roll("top", **filters)]


def test_distinct_sees_the_tags_of_the_entry_above():
    deck = lw.Deck({"top": [Entry(table="gems", tags="rare")], "gems": Table(["a", "b"], picks=3, distinct=["rare"])})
    assert len(names(deck, 1)) == len(names(deck, 1, only="rare")) == 1


def test_a_card_that_its_entry_forbids_is_not_live():
    top = [Entry(table="knight", limits={"hand": {"not": ["bow"]}}), Entry("peasant")]
    deck = lw.Deck({"top": top, "knight": Table(slots={"hand": "arms"}), "arms": ["bow"]})
    assert all(names(deck, seed) == ["peasant"] for seed in range(20))


def test_a_distinct_table_that_reaches_itself_runs_dry():
    deck = lw.Deck({"top": Table(["a", "b", Entry(table="top", quantity=2)], picks=5, distinct=True)})
    assert all(sorted(names(deck, seed)) == ["a", "b"] for seed in range(20))


def test_a_later_slot_counts_on_the_refill_of_a_pool_that_was_just_emptied():
    pool = Table(
        [Entry("gem", always=True, stock=1), Entry("dust", chance="100%", limits={"b": ["gem"]})], refill="empty"
    )
    card = lw.Deck({"top": Table(slots={"a": "pool", "b": "pool"}), "pool": pool}).dealer(1).roll("top")[0]
    assert [[drop.name for drop in card.parts[slot]] for slot in "ab"] == [["gem", "dust"], ["gem"]]
