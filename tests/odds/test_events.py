"""Events, totals and mixes: their faces, their mistakes and their estimates."""

from fractions import Fraction as F

import pytest

import lootwright as lw
from lootwright import Deck, Entry, Table
from tests.odds.test_odds import holds, near, one

AFFIXES = [
    Entry("of life", tags="life", values={"price": "1d2"}),
    Entry("of fire", tags="fire", data={"price": 10}),
    Entry("of dust", 2, data={"price": -0.5}),
]
DECK = Deck(
    {
        "kill": Table([Entry(table="ring"), Entry("gold", data={"price": 0.1}, quantity=3)], picks=2),
        "ring": Table(slots={"first": "affixes", "second": "affixes"}, distinct=True),
        "affixes": AFFIXES,
    },
    {"level": 2},
)
BOTH = "count('life') and count('fire')"


def test_both_in_one_kill_on_one_item_and_given_another():
    odds = DECK.odds("kill", fractions=True)
    assert DECK.odds("ring", fractions=True).event(BOTH).chance == F(1, 6)
    assert odds.event(BOTH, card="ring").chance == 1 - F(11, 12) ** 2
    assert odds.event(BOTH).chance == 1 - F(11, 12) ** 2 + 2 * F(5, 24) ** 2
    assert odds.event(BOTH, card="ring", given="count(ring) == 1").chance == F(1, 6)
    assert odds.event('COUNT( "gold" ) >= 3 * level').chance == F(1, 4)
    assert odds.until(odds.event(BOTH, card="ring"), 2).mean == 2 / (1 - F(11, 12) ** 2)


def test_totals_are_exact_decimals():
    assert one([Entry("a", data={"price": 0.1})]).odds(rolls=3).event("total('price') == 0.3").chance == 1
    shares = DECK.odds("ring", fractions=True).distribution_of("price")
    assert shares == {0.5: F(5, 24), 1.5: F(5, 24), 9.5: F(5, 12), 11: F(1, 12), 12: F(1, 12)}


def test_a_rare_event_keeps_its_digits():
    odds = one([Entry("a", chance=1e-8), Entry("b", chance=1e-7)]).odds()
    assert odds.event("count('a') and count('b')").chance == near(1e-15)
    assert odds.event("count('b')", given="count('a')").chance == near(1e-7)


def test_an_event_of_a_table_that_reaches_itself():
    odds = one([Entry("a", chance="100%", data={"price": 2}), Entry(table="t", chance="1/3")]).odds("t")
    assert odds.event("count('a') >= 3").chance == near(1 / 9) == odds.event("total('price') > 4").chance
    assert odds.distribution_of("price")[6] == near(2 / 27)


def test_a_card_inside_a_card_of_its_own_name_is_judged_too():
    more = [Entry(table="box", chance="1/2", when="depth < 4", with_={"depth": "depth + 1"}), Entry(nothing=True)]
    deck = Deck({"box": Table(slots={"coin": "coin", "more": "more"}), "coin": ["coin"], "more": more}, {"depth": 0})
    odds = deck.odds("box")
    assert odds.event("count('coin') == 1", card="box").chance == near(1)
    assert odds.event("count('coin') == 3", card="box").chance == near(1 / 4)


@pytest.mark.slow
def test_what_cannot_be_calculated_is_simulated():
    dealer, exact = DECK.dealer(1), DECK.odds({"kill": 2, "ring": 1})
    dealer.before_roll(lambda *_: None)
    odds = dealer.odds({"kill": 2, "ring": 1}, call_hooks=True, max_states=20_000)
    for ask in [
        lambda odds: odds.event(BOTH, card="ring", given="count('gold')").chance,
        lambda odds: odds.distribution_of("price")[10.7],
        lambda odds: odds.mean_of("price"),
        lambda odds: odds.until(odds.event(BOTH, card="ring")).mean,
        lambda odds: odds.long_run(odds.event(BOTH)),
        lambda odds: odds.collect(["life", "fire", "gold"]).mean,
    ]:
        assert holds(ask(odds), ask(exact))


def test_a_mix_rolls_a_table_whose_entries_all_wait():
    deck = Deck({"boss": [Entry("crown", cooldown=2)], "rat": ["tail"]})
    odds = deck.odds({"rat": 2, "boss": 1}, rolls=7)
    assert (odds.table, odds["crown"].distribution, odds["tail"].mean) == ("2 × rat + 1 × boss", {3: 1}, 14)
    assert (odds.until("crown", 2).worst, odds.long_run("crown")) == (4, near(1 / 3))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda odds: odds.event("count('lfe')"), r'no item or tag "lfe"(?s:.*)Did you mean "life"'),
        (lambda odds: odds.event("total('prize')"), 'Did you mean "price"'),
        (lambda odds: odds.event("life"), r"write count\('life'\)"),
        (lambda odds: odds.event("'life'").chance, "neither true nor false"),
        (lambda odds: odds.event("count(of life)"), "one name, in quotes"),
        (lambda odds: odds.event("count('life') > 1d2"), "cannot roll dice"),
        (lambda odds: odds.event("cuont('life')"), 'Did you mean "count"'),
        (lambda odds: odds.event(lambda drops: True), "an event is text"),
        (lambda odds: odds.event(BOTH, card="rign"), 'Did you mean "ring"'),
        (lambda odds: odds.event("1 / count('life')").chance, "division by zero"),
        (lambda odds: odds.event(BOTH, given="count('gold') == 1").chance, "never happens"),
        (lambda odds: odds.until(odds.event(BOTH, given=BOTH)), 'Join the two with "and"'),
        (lambda _: one([Entry("a", data={"kind": "x"})]).odds().distribution_of("kind"), '"kind" is not a number'),
        (lambda _: DECK.odds({"kil": 1}), 'Did you mean "kill"'),
        (lambda _: DECK.odds({"kill": 1.5}), 'the rolls of "kill" must be a whole number'),
        (lambda _: DECK.odds({"kill": 0}), "has no rolls"),
        (lambda _: Deck({"t": [Entry("a", when="count('a')")]}), 'no function "count"'),
    ],
)
def test_mistakes(ask, message):
    with pytest.raises(lw.LootwrightError, match=message):
        ask(DECK.odds("kill"))
