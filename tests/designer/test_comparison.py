import pytest

import lootwright as lw
from lootwright.designer.comparison import former_table, item_changes, pair_entries


def entries(text):
    return [lw.Entry(word[0], int(word[1:])) for word in text.split()]


@pytest.mark.parametrize(
    ("new", "pairs"),
    [
        ("b2 z1 b3", [(1, False), (0, False), (2, False)]),
        ("b3 b2 a1", [(2, False), (1, False), (0, False)]),
        ("a9 b2 b7", [(0, True), (1, False), (2, True)]),
        ("z9 b2 b3", [(None, True), (1, False), (2, False)]),
    ],
    ids=["renamed and moved", "twins swapped", "reweighted", "replaced"],
)
def test_each_entry_is_compared_with_what_it_was(new, pairs):
    assert pair_entries(entries("a1 b2 b3"), entries(new)) == pairs


def test_new_names_are_no_edits_but_rules_above_an_item_are():
    def deck(table, item, chance):
        return lw.Deck(
            {"top": [{"table": table}, {"table": "rare", "chance": chance}], table: [item, "ore"], "rare": ["gem"]}
        )

    saved, now = deck("old", "axe", "1%"), deck("new", "axe", "1% + misses / 9")
    assert former_table(saved, now, "new") == "old"
    assert item_changes(saved, now, "top").edited & now.item_names.keys() == {"gem"}
    assert item_changes(saved, deck("old", "hatchet", "1%"), "top") == ({"hatchet": "axe"}, set())
