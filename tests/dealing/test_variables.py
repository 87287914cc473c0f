"""What a dealer remembers in variables, and when a change shows."""

import copy
import json
import pickle
import threading

import pytest

import lootwright as lw
from lootwright import Entry, Table, limits
from tests.chances import items


def dealer_of(tables, inputs=None, **variables):
    return lw.Deck(tables, inputs, variables=variables).dealer(1)


def test_a_set_goes_in_order_and_rounds_down():
    dealer = dealer_of({"t": Table(["x"], set={"a": "(b + 7) / 2", "b": "-a / 2", "c": "a > b"})}, a=0, b=0, c=0)
    dealer.roll()
    assert dealer.variables == {"a": 3, "b": -2, "c": 1}
    assert all(type(value) is int for value in dealer.variables.values())


def test_a_table_sets_before_its_let_and_not_when_it_repeats():
    table = Table([Entry("x", quantity="seen")], set={"n": "n + 1"}, let={"seen": "10 * n"}, once=True, refill="day")
    dealer = dealer_of({"t": table}, n=0)
    assert [dealer.roll()[0].quantity for _ in range(3)] == [10] * 3
    dealer.refill("day")
    assert (dealer.roll()[0].quantity, dealer.variables["n"]) == (20, 2)


def test_an_entry_sets_after_its_own_formulas_and_before_its_table():
    entry = Entry(
        table="inner", quantity="n", with_={"level": "n"}, values={"then": "n"}, set={"n": "n + 10 * quantity"}
    )
    dealer = dealer_of({"t": [entry], "inner": [Entry("x", values={"now": "n", "level": "level"})]}, {"level": 0}, n=2)
    assert [drop.data for drop in dealer.roll("t")] == [{"then": 2, "now": 22, "level": 2}] * 2


def test_weights_stand_for_the_roll_but_each_hit_reads_afresh():
    entries = [Entry("first", when="n == 0", quantity="n + 1", set={"n": "n + 1"}), Entry("later", when="n > 0")]
    dealer = dealer_of({"t": Table(entries, picks=3), "twice": [Entry(table="t", quantity=2)]}, n=0)
    drops = dealer.roll("twice")
    assert [(drop.item, drop.quantity) for drop in drops] == [
        ("first", 1),
        ("first", 2),
        ("first", 3),
        *[("later", 1)] * 3,
    ]


@pytest.mark.parametrize("gives", [{"item": "x", "quantity": "n - 2"}, {"nothing": True, "quantity": 0}])
def test_a_hit_that_gives_nothing_sets_too(gives):
    dealer = dealer_of({"t": [Entry(**gives, set={"n": "n + 1 + quantity"})]}, n=0)
    assert (dealer.roll(), dealer.variables["n"]) == ([], 1)


@pytest.mark.parametrize("setter", ["table", "entry", "slot"])
def test_seen_from_above_what_will_be_set_counts_as_holding(setter):
    key = {"set": {"open": 1}}
    tables = {
        "top": [Entry(table="card" if setter == "slot" else "door", **key if setter == "entry" else {})],
        "door": Table([Entry("gold", when="open")], **key if setter == "table" else {}),
        "card": Table(slots={"key": Table([Entry("key", **key)]), "room": "door"}),
    }
    (drop,) = dealer_of(tables, open=0).roll("top")
    assert (drop.parts["room"][0] if setter == "slot" else drop).item == "gold"


def test_a_table_that_a_variable_shuts_is_not_live():
    dealer = dealer_of(
        {"top": [Entry(table="door", weight=1000), "dust"], "door": [Entry("gold", when="open")]}, open=0
    )
    assert {dealer.pick("top") for _ in range(20)} == {"dust"}
    dealer.variables["open"] = 1
    assert dealer.pick("top") == "gold"
    assert dealer.weight("door", "gold") == 1


def test_a_forced_roll_sets_as_any_other():
    table = Table([Entry("crown", chance="0.001%", set={"crowns": "crowns + 1"})], set={"rolls": "rolls + 1"})
    dealer = dealer_of({"t": table}, crowns=0, rolls=0)
    dealer.force("t", "crown")
    assert (items(dealer.roll()), dict(dealer.variables)) == (["crown"], {"crowns": 1, "rolls": 1})


def test_a_call_that_fails_changes_none():
    tables = {
        "t": Table([Entry("x", quantity="1 / (2 - n)", set={"hits": "hits + 1"})], set={"n": "n + 1"}),
        "two": Table(["x"], picks=2, set={"n": 50}),
        "huge": Table(["x"], set={"hits": 7, "n": f"n + {limits.VARIABLE}"}),
    }
    dealer = dealer_of(tables, n=0, hits=0)
    dealer.roll("t")
    for call, table, words in [
        (dealer.roll, "t", "division"),
        (dealer.pick, "two", "2 drops"),
        (dealer.roll, "huge", "limit"),
    ]:
        with pytest.raises(lw.RollError, match=words):
            call(table)
        assert dealer.variables == {"n": 1, "hits": 1}


@pytest.mark.parametrize("value", [1.5, "5", True, None, limits.VARIABLE + 1, float("nan"), [1]])
def test_the_game_assigns_only_whole_numbers(value):
    dealer = dealer_of({"t": ["x"]}, gems=1, pulls=2)
    with pytest.raises(lw.UsageError, match='variable "gems" cannot be'):
        dealer.variables.update(pulls=9, gems=value)
    assert dealer.variables == {"gems": 1, "pulls": 2}


def test_the_variables_are_a_mapping():
    variables = dealer_of({"t": ["x"]}, gems=1).variables
    variables["gems"] += 900.0
    assert (variables["gems"], "gem" in variables, variables.get("gem"), repr(variables)) == (
        901,
        False,
        None,
        "{'gems': 901}",
    )
    with pytest.raises(lw.UsageError, match=r'no variable "gem"(.|\n)*Did you mean "gems"'):
        variables["gem"] = 1


COUNTING = lw.Deck({"t": Table(["x"], set={"n": "n + 1"}, scope="world")}, variables={"n": 0})


def test_forks_share_them_and_other_dealers_do_not():
    world = COUNTING.dealer(0)
    dealer = COUNTING.dealer(1, world=world)
    dealer.fork("a").roll()
    twins = [copy.copy(dealer), copy.deepcopy(dealer), pickle.loads(pickle.dumps(dealer))]
    dealer.roll()
    assert [each.variables["n"] for each in (dealer, world, COUNTING.dealer(1), *twins)] == [2, 0, 0, 1, 1, 1]


def test_threads_lose_no_count():
    dealer = COUNTING.dealer(1)
    threads = [threading.Thread(target=lambda: [dealer.roll() for _ in range(3_000)]) for _ in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    assert dealer.variables["n"] == 12_000


def test_after_a_patch_one_that_is_gone_is_an_orphan_and_a_new_one_has_its_first_value():
    old = lw.Deck({"t": ["x"]}, variables={"gone": 0, "stays": 3})
    new = lw.Deck({"t": ["x"]}, variables={"new": 7, "stays": 4})
    dealer = old.dealer(1)
    dealer.variables["gone"] = -5
    with pytest.warns(UserWarning, match='variable "gone"'):
        patched = new.dealer(saved=json.loads(json.dumps(dealer.save())))
    assert (patched.variables, patched.orphans) == ({"new": 7, "stays": 3}, {"(deck)": {"variables": {"gone": -5}}})
    with pytest.warns(UserWarning, match='variable "new"'):
        assert old.dealer(saved=patched.save()).variables == {"gone": -5, "stays": 3}
    assert new.dealer(saved=lw.Deck({"t": ["x"]}).dealer(1).save()).variables == {"new": 7, "stays": 4}


@pytest.mark.parametrize("value", [0.5, "1", limits.VARIABLE + 1, None])
def test_a_damaged_variable_in_a_save(value):
    saved = COUNTING.dealer(1).save()
    saved["tables"]["(deck)"]["variables"]["n"] = value
    with pytest.raises(lw.SaveError, match="damaged"):
        COUNTING.dealer(saved=saved)


def test_explain_tells_what_was_set():
    tables = {
        "t": Table([Entry(table="card", set={"b": "a + 1"})], set={"a": 5}),
        "card": Table(slots={"part": Table(["x"])}, set={"a": 0}),
    }
    (drop,) = dealer_of(tables, a=0, b=0).explain("t")
    assert list(map(str, drop.path)) == ["t: card (pick 1, weight 1, a = 5, b = 6)", "card: card (card, a = 0)"]


def test_an_extension_adds_to_the_set():
    tables = {"base": Table(["x"], set={"a": 1, "b": 1}), "t": Table(extend="base", set={"b": "a + 1"})}
    dealer = dealer_of(tables, a=0, b=0)
    dealer.roll("t")
    assert dealer.variables == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("top", "table", "cause", "fix"),
    [
        ("{gems: 0}", "set: {gem: gem + 1}", 'there is no variable "gem"', 'Did you mean "gems"?'),
        ("{}", "set: {gems: gems + 1}", 'there is no variable "gems"', "variables: {gems: 0}"),
        ("{gems: 0}", "set: {gems: gem + 1}", 'there is no input or variable "gem"', 'Did you mean "gems"?'),
        ("{gems: 0}", "set: {level: 2}", '"level" is an input', 'use "with"'),
        ("{level: 0}", "picks: level", '"level" is both an input and a variable', "Rename"),
        ("{gems: 0}", "let: {gems: 2}", '"gems" is both a "let" and a variable', 'use "set"'),
        ("{gems: 0}", "set: {gems: +5}", "would not add", "gems + 5"),
        ("{gems: 0}", "set: {gems: \"'many'\"}", "holds a whole number", "number or a formula"),
        ("{gems: 0}", "set: {gems: 1e16}", "past the limit", "smaller"),
        ("{gems: 0}", "set: {gems: quantity}", 'no input or variable "quantity"', "Declare"),
        ("{gems: 0}", "set: {gems: gems + 5%}", "would be rounded away", "5% * gems"),
        ("{gems: 0}", "set: {gems: gems - 0.5}", "would be rounded away", "whole steps"),
        ("{gems: 0}", "set: {gems: gems += 1}", "only the new value", "gems + 5"),
        ("{gems: 0}", "set: {gems: r}\n    let: {r: 1d6}", 'cannot read "r"', 'before its "let"'),
        ("{gems: 0.5}", "picks: gems", "a variable is a whole number", "such as 0"),
        ("{gems: true}", "picks: gems", "a variable is a whole number", "such as 0"),
        ("{gems: 1e16}", "picks: gems", "within 1,000,000,000,000,000", "such as 0"),
        ("{misses: 0}", "picks: 1", 'could not read the name "misses"', "letters"),
        ("[gems]", "picks: 1", "must be a map", "variables: {gems: 0}"),
    ],
)
def test_a_mistake_gets_one_error_with_its_place(write, top, table, cause, fix):
    with pytest.raises(lw.DeckError) as caught:
        lw.load(write(f"inputs: {{level: 1}}\nvariables: {top}\ntables:\n  t:\n    {table}\n    entries: [x]\n"))
    (problem,) = caught.value.problems
    assert cause in problem.cause
    assert fix in problem.fix
    assert problem.place.line in (2, 5)


def test_a_set_reads_a_rolled_price_through_let_and_not_values():
    with pytest.raises(lw.DeckError, match='this "set" cannot read "price"'):
        dealer_of({"t": [Entry("x", values={"price": "1d6"}, set={"n": "n + price"})]}, n=0)
    entry = Entry("x", values={"price": "roll"}, set={"n": "n + roll / 1 + 0.5"})
    dealer = dealer_of({"t": Table([entry], let={"roll": "1d6"})}, n=0)
    assert sum(dealer.roll()[0].data["price"] for _ in range(9)) == dealer.variables["n"]
