"""`item` in an entry's formulas."""

import pickle
from contextlib import suppress

import pytest

import lootwright as lw
from lootwright import Entry, Table

AMOUNT = "1d(5 if item == 'a' else 1)"


def test_entries_that_share_a_formula_each_have_their_own_value():
    keys = {"weight": "3 if item == 'a' else 1", "quantity": AMOUNT, "values": {"n": "item"}, "text": "{a(item)}"}
    made = lw.Deck({"t": [Entry(name, **keys) for name in "ab"]})
    for deck in (made, pickle.loads(pickle.dumps(made))):
        assert [deck.odds()[name].mean for name in "ab"] == pytest.approx([0.75 * 3, 0.25])
        assert [(drop.text, drop.data) for drop in deck.dealer().roll(only="b")] == [("a b", {"n": "b"})]


def test_it_names_a_table_or_nothing_and_a_function_may_read_it():
    entries = [Entry(table="u", weight="w[item]"), Entry(nothing=True, weight=lambda w, item: w[item])]
    assert lw.Deck({"t": entries, "u": ["a"]}, {"w": {"u": 1, "nothing": 3}}).odds("t")["a"].chance == 0.25


@pytest.mark.parametrize(
    ("keys", "let", "others", "text", "data"),
    [
        ({}, {}, {}, "a", {"v": "a"}),
        ({}, {"item": "'let'"}, {}, "let", {"v": "let"}),
        ({}, {}, {"item": ["table"]}, "table", {"v": "a"}),
        ({"data": {"item": 7}}, {}, {}, "7", {"item": 7, "v": "a"}),
        ({"values": {"item": "capital(item)", "v": "item"}}, {}, {}, "A", {"item": "A", "v": "A"}),
    ],
)
def test_another_meaning_comes_first(keys, let, others, text, data):
    entry = Entry("a", **{"text": "{item}", "values": {"v": "item"}, **keys})
    (drop,) = lw.Deck({"t": Table([entry], let=let), **others}).dealer().roll("t")
    assert (drop.text, drop.data) == (text, data)


def test_a_bare_word_in_with_stays_text():
    deck = lw.Deck({"t": [Entry(table="u", with_={"kind": "item"})], "u": [Entry("a", text="{kind}")]}, {"kind": ""})
    assert deck.dealer().roll("t")[0].text == "item"


def test_it_is_bound_again_in_another_deck():
    first = lw.Deck({"t": [Entry("a", text="{item}")]})
    decks = [
        lw.Deck({"t": [first.tables["t"].entries[0].replace(item="b")]}),
        lw.Deck(inputs={"item": "input"}, include=[first]),
        lw.Deck({"item": ["table"]}, include=[first]),
        first,
    ]
    assert [deck.dealer().roll("t")[0].text for deck in decks] == ["b", "input", "table", "a"]


@pytest.mark.parametrize("keys", ["weight: item", "weight: item + 1", "quantity: (item)d6", "chance: prd(item)"])
def test_a_mistake_is_shown_in_its_place(keys, write):
    with pytest.raises(lw.DeckError, match=r"deck.yaml:4:.*not a number") as caught:
        lw.load(write(f"tables:\n  t:\n    entries:\n      - {{item: a, {keys}}}\n"))
    assert len(caught.value.problems) == 1


def test_each_entry_is_checked():
    with pytest.raises(lw.DeckError, match="division by zero"):
        lw.Deck({"t": [Entry(name, "1 / w[item]") for name in "ab"]}, {"w": {"a": 1}})


def test_similar_items_are_no_misspelling():
    entries = [Entry(name, when="item in owned") for name in ("fire wand", "fire wands")]
    assert not [each for each in lw.check(lw.Deck({"t": entries}, {"owned": {}})).remarks if each.kind == "misspelt"]


@pytest.mark.parametrize("target", ["minecraft", "foundry", "csv"])
@pytest.mark.parametrize(
    ("keys", "inputs"),
    [
        ({"quantity": AMOUNT}, {}),
        ({"weight": "3 if item == 'a' else 1"}, {}),
        ({"when": "item != 'a'"}, {}),
        ({"when": "score_x[item] < 5"}, {"score_x": {}}),
        ({"quantity": "1 + len(score_x)"}, {"score_x": {}}),
        ({"when": "score_now < 2027-03-01"}, {"score_now": "2027-01-01"}),
        ({"when": "block_day != 2027-03-01"}, {"block_day": "2027-01-01"}),
    ],
)
def test_another_format_refuses_or_is_right(target, keys, inputs, tmp_path):
    deck = lw.Deck({"t": [*[Entry(name, **keys) for name in "ab"], "c"]}, inputs)
    path = tmp_path / {"minecraft": "pack", "foundry": "tables.json", "csv": "tables.csv"}[target]
    with suppress(lw.UsageError, lw.DeckError):
        lw.save(deck, path) if target == "csv" else lw.convert(deck, path, to=target)
    if path.exists():
        assert not inputs
        again = lw.load(path).odds()
        means = {name.removeprefix("minecraft:"): again[name].mean for name in again}
        assert means == pytest.approx({name: deck.odds()[name].mean for name in deck.odds()})
