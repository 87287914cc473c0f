"""State in tables that are named only by their place follows the table, wherever a patch moves it."""

import json
import warnings
from itertools import permutations

import pytest

import lootwright as lw
from lootwright import Entry, Table


def box(*items, stock=3, **keys):
    return Entry(table=Table([Entry(item, stock=stock) for item in items]), **keys)


def spent(entries, *uses):
    """The save of a dealer that has rolled each nested table so many times."""
    dealer = lw.Deck({"t": entries}).dealer(1)
    for place, times in enumerate(uses, 1):
        for _ in range(times):
            dealer.roll(f"t/{place}", only="crown")
    return json.loads(json.dumps(dealer.save()))


def crowns(entries, saved):
    with warnings.catch_warnings(action="error"):
        dealer = lw.Deck({"t": entries}).dealer(saved=saved)
    return [dealer.left(name).get("crown") for name in dealer.deck.children("t")]


def test_an_entry_is_put_before_it():
    assert crowns(["rock", box("gem"), box("crown")], spent([box("crown")], 3)) == [None, 0]


@pytest.mark.parametrize("order", list(permutations(range(4))))
def test_tables_of_the_same_items_swap_places(order):
    boxes = [box("crown"), box("crown", weight=2), box("crown", stock=9), box("crown", "gem")]
    assert crowns([boxes[at] for at in order], spent(boxes, 1, 2, 4, 0)) == [[2, 1, 5, 3][at] for at in order]


def test_they_are_moved_and_edited_at_once():
    saved = spent([box("crown", "axe", "bow"), box("crown", "cap")], 1, 2)
    assert crowns(["rock", box("crown", "cap", "jug", stock=9), box("bow", "crown", "axe", weight=5)], saved) == [7, 2]


def test_large_tables_are_told_apart_by_a_sample():
    first, second = ([f"{kind} {number}" for number in range(300)] for kind in "ab")
    saved = spent([box("crown", *first), box("crown", *second)], 1, 2)
    assert len(json.dumps(saved)) < 1_000
    assert crowns([box("crown", *second[9:]), box("crown", "new", *first)], saved) == [1, 2]


def test_twins_keep_their_order():
    saved = spent([box("crown"), box("crown")], 0, 2)
    assert crowns(["rock", box("crown", stock=5), box("crown", stock=5)], saved) == [5, 3]


def test_one_that_is_removed_leaves_its_state_to_no_other_and_has_it_when_it_returns():
    boxes = [box("crown", "axe"), box("crown", "bow")]
    with pytest.warns(UserWarning, match='"crown" of table "t/1/gone"'):
        patched = lw.Deck({"t": boxes[1:]}).dealer(saved=spent(boxes, 2, 0))
    assert patched.left("t/1")["crown"] == 3
    assert crowns(boxes[::-1], patched.save()) == [3, 1]


def test_the_state_of_the_entry_and_of_deeper_tables_follows_too():
    card = Table(slots={"gem": Table([Entry("ruby", stock=2)])})
    entry = Entry(table=Table([Entry(table=card)], once=True), stock=2)
    dealer = lw.Deck({"t": [entry]}).dealer(1)
    dealer.roll("t")
    dealer.override("t", "t/1", weight=5)
    later = lw.Deck({"t": [box("crown", weight=0), entry]}).dealer(saved=dealer.save())
    assert (later.left("t"), later.left("t/2/1/gem"), later.weight("t", "t/2")) == ({"t/2": 1}, {"ruby": 1}, 5)
    assert list(map(str, later.roll("t"))) == ["t/2/1 (gem: ruby)"]


def test_a_table_that_a_reader_numbered():
    def deck(*items):
        parts = {f"t#{number}": [Entry(item, stock=1)] for number, item in enumerate(items, 1)}
        return lw.Deck({"t": [Entry(table=name) for name in parts], **parts})

    dealer = deck("crown", "gem").dealer(1)
    dealer.roll("t", only="crown")
    assert deck("gem", "crown").dealer(saved=dealer.save()).left("t#2") == {"crown": 0}


def test_a_save_of_format_1_goes_by_place():
    saved = {"format": 1, "seed": 1, "fork": [], "tables": {"t/2": {"hits": {"crown": 2}}}}
    assert crowns([box("crown"), box("crown")], saved) == [3, 1]


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("stock", [3, 4])
@pytest.mark.parametrize("order", ["ba", "cab", "b", "cb", "ca"])
def test_twins_are_told_apart_by_the_tables_that_hold_them(depth, stock, order):
    def game(names, stock):
        inner = box("crown", stock=stock)
        for _ in range(depth - 1):
            inner = Entry(table=Table([inner]))
        return lw.Deck({"t": [Entry(table=Table([inner.replace(table=copy_of(inner.table)), name])) for name in names]})

    def copy_of(table):
        return Table(
            [each.replace(table=each.table and copy_of(each.table)) if each.table else each for each in table.entries]
        )

    dealer = game("ab", 3).dealer(1)
    for place in (1, 2, 2):
        dealer.roll(f"t/{place}" + "/1" * depth)
    with warnings.catch_warnings(action="ignore"):
        later = game(order, stock).dealer(saved=dealer.save())
    used = {name: stock - later.left(f"t/{place}" + "/1" * depth)["crown"] for place, name in enumerate(order, 1)}
    assert {name: used[name] for name in order if name != "c"} == {
        name: " ab".index(name) for name in order if name != "c"
    }
