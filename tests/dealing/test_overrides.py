"""Overrides, hooks and the game's own objects."""

import sys

import pytest

import lootwright as lw
from tests.chances import assert_follows, items

TABLES = (
    "t: {entries: [a, {item: b, when: level > 1}, {table: u}, {item: gem, chance: 0%}]}",
    "u: {entries: [{item: c, quantity: 2, stock: 1000000}]}",
)


def results(dealer):
    return ["".join(items(dealer.roll("t"))) for _ in range(1_500)]


@pytest.mark.parametrize(
    ("table", "entry", "changes", "weights"),
    [
        ("t", "a", {"weight": 3}, {"a": 3, "c": 1}),
        ("t", "b", {"enabled": True}, {"a": 1, "b": 1, "c": 1}),
        ("u", "c", {"enabled": False}, {"a": 1}),
        ("u", "c", {"weight": 0}, {"a": 1}),
        ("t", "u", {"always": True}, {"c": 1}),
        ("t", "gem", {"chance": "50%"}, {"a": 1, "c": 1, "agem": 1, "cgem": 1}),
    ],
)
def test_an_override_holds_for_one_dealer_until_it_is_lifted(deck, table, entry, changes, weights):
    game = deck(*TABLES)
    dealer = game.dealer(1)
    dealer.override(table, entry, **changes)
    drawn = results(dealer.fork(1))
    assert set(drawn) == set(weights)
    if len(weights) > 1:
        assert_follows(drawn, weights)
    untouched = results(game.dealer(1))
    assert_follows(untouched, {"a": 1, "c": 1})
    dealer.lift(table, entry)
    assert results(dealer) == untouched


def test_overrides_add_up(deck):
    dealer = deck(*TABLES).dealer(1)
    dealer.override("t", "b", weight=5)
    assert dealer.weight("t", "b") == 0
    dealer.override("t", "b", enabled=True)
    assert dealer.weight("t", "b") == 5
    dealer.lift()
    assert dealer.weight("t", "b", level=2) == 1


def test_force_reaches_a_nested_entry_and_uses_no_stock(deck):
    dealer = deck(*TABLES).dealer(1)
    dealer.force("t", "c")
    assert [dealer.roll("t") for _ in range(20)] == [[lw.Drop("c", 2)]] * 20
    assert dealer.left("u") == {"c": 1_000_000}
    dealer.lift("t", "c")
    assert set(results(dealer)) == {"a", "c"}


@pytest.mark.parametrize(
    ("entry", "changes", "words"),
    [
        ("gems", {"enabled": False}, 'Did you mean "gem"'),
        ("a", {"weight": -1}, "negative"),
        ("a", {"weight": "level"}, "not a formula"),
        ("gem", {"weight": 1}, "Override its chance"),
        ("gem", {"chance": 25}, "25%"),
    ],
)
def test_bad_overrides(deck, entry, changes, words):
    with pytest.raises(lw.LootwrightError, match=words):
        deck(*TABLES).dealer(1).override("t", entry, **changes)


def test_entries_are_found_by_their_objects():
    first, second = object(), object()
    dealer = lw.Deck({"t": [first, second]}).dealer(1)
    dealer.override("t", first, enabled=False)
    assert {dealer.pick("t") for _ in range(30)} == {second}


def test_hooks_are_called_in_order_for_nested_tables_too(deck):
    dealer, calls = deck("t: {entries: [{table: u}]}", "u: {entries: [a]}").dealer(1), []
    before = dealer.before_roll(lambda _, table: calls.append(f"before {table}"))
    dealer.on_hit(lambda _, table, entry: calls.append(f"hit {entry.name}"))
    dealer.after_roll(lambda _, table, drops: drops.append(lw.Drop("bonus")), table="u")
    assert items(dealer.roll("t")) == ["a", "bonus"]
    dealer.remove_hook(before)
    dealer.roll("u")
    assert calls == ["before t", "hit u", "before u", "hit a", "hit a"]


def test_all_that_a_failing_hook_did_is_undone(deck):
    dealer = deck(*TABLES).dealer(1)

    def meddle(dealer, table, drops):
        dealer.override("t", "a", weight=9)
        dealer.roll("u")
        raise KeyError("the game's own bug")

    dealer.after_roll(meddle, table="t")
    with pytest.raises(KeyError):
        dealer.roll("t")
    assert [list(state) for state in dealer.save()["tables"].values()] == [["stream"], ["stream"]]


def test_a_factory_gets_a_cards_parts_ready_made(deck):
    game = deck("t: {slots: {x: u, y: v}}", "u: {entries: [a]}", "v: {entries: [b]}")
    registered = []

    def build(drop):
        return (drop.part("x"), drop.part("y")) if drop.parts else drop.item.upper()

    (card,) = game.dealer(1, registry={"b": registered}, factory=build).roll("t")
    assert (card.name, card.item[0]) == ("t", "A")
    assert card.item[1] is registered
    assert game.dealer(1).roll("t")[0].part("x") == "a"


def test_one_of_two_entries_with_the_same_id_is_not_changed_with_the_other():
    purse, jackpot = lw.Entry("gold"), lw.Entry("gold", 3, quantity=100)
    dealer = lw.Deck({"t": [purse, jackpot, "rag"]}).dealer(1)
    drop = next(drop for _ in range(99) for drop in dealer.roll() if drop.quantity == 100)
    assert dealer.weight("t", drop) == 3
    for change in (lambda: dealer.override("t", drop, weight=0), lambda: dealer.force("t", jackpot)):
        with pytest.raises(lw.LootwrightError, match='several entries with the id "gold"'):
            change()
    dealer.override("t", "gold", weight=2)
    assert dealer.deck.dealer(saved=dealer.save()).odds()["gold"].chance == pytest.approx(0.8)


def test_a_saved_override_is_not_handed_to_a_new_entry_for_the_same_item():
    dealer = lw.Deck({"t": ["gold", "rag"]}).dealer(1)
    dealer.override("t", "gold", weight=3)

    def patched(**keys):
        return lw.Deck({"t": [lw.Entry("gold", 0, quantity=1000, **keys), "gold", "rag"]})

    with pytest.warns(UserWarning, match='"gold" of table "t"'):
        later = patched().dealer(saved=dealer.save())
    assert later.odds()["gold"].mean == 0.5
    assert patched(id="jackpot").dealer(saved=later.save()).odds()["gold"].mean == 0.75


@pytest.mark.filterwarnings("ignore:.*does not use")
@pytest.mark.parametrize(
    ("lifted", "left"),
    [
        ((), []),
        (("t",), ["gone"]),
        (("gone",), ["t", "t"]),
        (("t", "old"), ["gone", "t"]),
        (("t", "twice"), ["gone", "t"]),
    ],
)
def test_lift_ends_orphans_too(deck, lifted, left):
    game = deck("t: {entries: [a, old, twice]}", "gone: {entries: [a]}")
    dealer = game.dealer(1)
    for table, entry in (("t", "old"), ("t", "twice"), ("gone", "a")):
        dealer.override(table, entry, weight=9)
    dealer.force("t", "old")
    patched = deck("t: {entries: [a, twice, twice]}").dealer(saved=dealer.save())
    patched.lift(*lifted)
    tables = patched.save()["tables"]
    assert [name for name, state in tables.items() for _ in state["overrides"]] == left
    assert ("forced" in tables.get("t", {})) == (lifted in (("gone",), ("t", "twice")))
    with pytest.raises(lw.LootwrightError, match="no entry"):
        patched.lift("t", "never there")


def test_forcing_a_table_to_reach_itself_meets_the_limit_and_leaves_pythons_alone(deck):
    dealer = deck("t: {entries: [a, {table: t, chance: 10%}]}").dealer(1)
    dealer.force("t", "t")
    before = sys.getrecursionlimit()
    for call in (dealer.roll, dealer.explain, dealer.odds):
        with pytest.raises(lw.RollError, match=r"(?s)nested more than the limit.*lift"):
            call("t")
    assert sys.getrecursionlimit() == before


def test_a_deep_roll_leaves_pythons_limit_alone(deck):
    game = deck(
        "t: {entries: [{table: t, when: level < 1500, with: {level: level + 1}}, {item: a, when: level == 1500}]}"
    )
    before = sys.getrecursionlimit()
    assert game.dealer(1).pick("t", level=1100) == "a"
    assert sys.getrecursionlimit() == before
