"""Everyday questions with too many states to list, and the methods that answer them, each against a slower one."""

from fractions import Fraction as F
from math import comb, inf, prod

import numpy as np
import pytest

from lootwright import Deck, Entry, Table
from lootwright.odds import Estimate, progress
from lootwright.odds.building.builder import Builder
from lootwright.odds.markov import chain, full_set, hitting_time
from lootwright.purse import one_purse
from tests.odds.test_odds import near, one


def goods(size, name="item", **keys):
    """Weights go 1 to 7 in turn. A key may be a function of the entry's place."""
    keys = {"weight": lambda at: 1 + at % 7, **keys}
    return [Entry(f"{name} {at}", **{k: v(at) if callable(v) else v for k, v in keys.items()}) for at in range(size)]


def gacha(**more):
    pull = [
        Entry(table="five", chance="100% if misses >= 19 else 4%"),
        Entry(table="four", chance="100% if misses >= 4 else 10%"),
        Entry("scrap", quantity="1..2"),
    ]
    five = Table([Entry("queen", chance="100% if misses else 50%"), Entry(table="standard")], mode="first")
    tables = {"standard": goods(4, "standard", weight=1), "four": goods(3, "four")}
    return Deck({"pull": Table(pull, mode="first"), "five": five, **tables, **more})


@pytest.fixture
def rolls_built(monkeypatch):
    """Each roll of a table that the builder followed."""
    followed, roll = [], Builder._roll
    monkeypatch.setattr(Builder, "_roll", lambda self, table, *more: followed.append(table) or roll(self, table, *more))
    return followed


def test_distinct_through_nested_tables():
    top = Table([Entry(table=name, weight=weight) for name, weight in zip("abc", (6, 3, 1), strict=True)])
    odds = Deck({"top": top.replace(picks=4, distinct=True), **{name: goods(20, name) for name in "abc"}}).odds("top")
    assert (odds.method, odds["b 0"].chance) == ("exact", near(0.0159735150393))
    assert sum(each.chance for each in odds.values()) == near(4)


def test_distinct_through_slots():
    card = Table(slots={f"slot{at}": "pool" for at in range(6)}, distinct=True)
    odds = Deck({"top": card, "pool": goods(40)}).odds("top")
    assert (odds.method, odds["item 0"].chance, len(odds)) == ("exact", near(0.0414328613756), 41)


def test_a_box():
    deck = one(goods(12, weight="left", stock=lambda at: 1 + 3 * at))
    odds = deck.odds(rolls=10)
    assert (odds.method, odds["item 1"].chance) == ("exact", near(0.178485511437))
    hypergeometric = {n: F(comb(4, n) * comb(206, 10 - n), comb(210, 10)) for n in range(5)}
    assert deck.odds(rolls=10, fractions=True)["item 1"].distribution == hypergeometric
    assert (odds.until("item 0").mean, odds.until("item 0").worst) == (near(105.5), 210)


def test_a_box_that_a_dealer_has_begun():
    dealer = one(goods(12, weight="left", stock=lambda at: 1 + 3 * at)).dealer(3)
    drawn = [dealer.roll()[0].name for _ in range(60)].count("item 5")
    assert dealer.odds(rolls=20)["item 5"].mean == near(20 * (16 - drawn) / 150)


def test_a_budget_with_unique_entries():
    entries = goods(30, weight=lambda at: 1 + at % 3, cost=lambda at: 1 + at % 9, unique=lambda at: at < 10)
    odds = one(entries, picks=50).odds()
    assert (odds.method, odds["item 2"].chance) == ("exact", near(0.448190180989))
    assert odds.paths("item 2")[0].mean == near(0.448190180989)


def test_a_pool_that_drains_gives_the_last_of_its_items_last():
    """An item is the last if its clock outlasts all the others'."""
    odds = one(goods(40, stock=1)).odds()
    times = np.linspace(0, 60, 600_001)
    last = np.trapezoid(np.exp(-times) * prod(1 - np.exp(-(1 + at % 7) * times) for at in range(1, 40)), times)
    wait = odds.until("item 0")
    assert (wait.method, wait.worst, 1 - wait.chance_by(39)) == ("exact", 40, pytest.approx(last, rel=1e-7))


def test_a_bag_that_refills_gives_each_item_its_share():
    rates = one(goods(30, stock=2), refill="empty").odds().long_runs()
    assert (len(rates), {type(rate) for rate in rates.values()}) == (30, {float})
    assert rates == dict.fromkeys(rates, near(1 / 30))


def test_a_set_of_separate_chances():
    wait = one([Entry(f"item {at}", chance=f"1/{50 + 13 * at}") for at in range(30)]).odds().collect()
    assert (wait.method, wait.mean) == ("exact", near(1160.93640632))
    assert wait.chance_by(300) == near(prod(1 - (1 - 1 / (50 + 13 * at)) ** 300 for at in range(30)))


@pytest.mark.parametrize("rarest", [3, 700, 10**9])
def test_a_set_in_parts_is_the_set_as_a_whole(rarest, monkeypatch):
    chances = [Entry("pet", chance=f"1/{rarest}"), Entry("jar", chance="1/40"), Entry("bones", chance="100%")]
    deck = one([*goods(9), *chances], picks="1..2")
    whole = deck.odds().collect()
    monkeypatch.setattr(full_set, "MOST_FRACTIONS", 0)
    parts = deck.odds().collect()
    assert (parts.mean, parts.p90, parts.chance_by(60)) == (near(whole.mean), whole.p90, near(whole.chance_by(60)))


def test_a_large_total():
    wait = one([Entry("gold", quantity="10..100")]).odds().until("gold", 100_000)
    overshoot = (np.mean(np.arange(10, 101) ** 2) - 55) / 110  # by the renewal theorem
    assert (wait.method, wait.mean, wait.worst) == ("exact", near((100_000 + overshoot) / 55), 10_000)


@pytest.mark.slow
@pytest.mark.parametrize("quantity", ["10..30", "6 * 1d4", "7", "1d6!", "(0..1) * 900 + 1"])
@pytest.mark.parametrize("chance", ["100%", "30%", "1e-9"])
def test_a_renewal_is_the_chain(quantity, chance, monkeypatch):
    odds = one([Entry("gold", quantity=quantity, chance=chance)]).odds()
    renewed = odds.until("gold", 115)
    monkeypatch.setattr(hitting_time, "_FEW_COPIES", inf)
    chained = odds.until("gold", 115)
    assert (renewed.mean, renewed.median, renewed.worst) == (near(chained.mean), near(chained.median), chained.worst)
    for rolls in (1, chained.median // 2, chained.median, chained.p99):
        assert renewed.chance_by(rolls) == pytest.approx(chained.chance_by(rolls), rel=1e-9, abs=1e-25)


def test_items_that_are_alike_are_collected_by_their_number(monkeypatch):
    names = ["queen", *[f"standard {at}" for at in range(4)], "four 0"]
    lumped = gacha().odds("pull").collect(names)
    monkeypatch.setattr(hitting_time, "stand_ins", lambda _: {})
    listed = gacha().odds("pull").collect(names)
    assert (lumped.mean, lumped.p90, lumped.chance_by(9)) == (near(listed.mean), listed.p90, near(listed.chance_by(9)))


def test_many_rolls_follow_each_state_once(rolls_built):
    odds, wait = gacha().odds("pull", rolls=300), gacha().odds("pull").until("queen", 9)
    rolls_built.clear()
    shares = odds["queen"].distribution
    assert len(rolls_built) < 300
    assert sum(chance for copies, chance in shares.items() if copies >= 9) == near(wait.chance_by(300))
    assert (odds["queen"].chance, odds["queen"].mean) == (1, near(sum(n * p for n, p in shares.items())))
    assert odds.paths("queen")[0].mean == near(odds["queen"].mean)


@pytest.mark.slow
@pytest.mark.parametrize(("item", "copies"), [("queen", 3), ("four 1", 1), ("scrap", 11)])
def test_a_wait_in_batches_is_that_of_whole_batches(item, copies):
    ten = [Entry(table="pull", quantity=6)]
    deck = gacha(ten=ten, hidden=[*ten, Entry("never", chance=0)])
    short, long = (deck.odds(table).until(item, copies) for table in ("ten", "hidden"))
    assert (short.mean, short.p90, short.worst) == (near(long.mean), long.p90, long.worst)
    assert short.chance_by(2) == near(long.chance_by(2))


def test_a_long_run_by_mixing_is_that_by_elimination(monkeypatch):
    odds = one(goods(12), cooldown=2).odds()
    monkeypatch.setattr(chain, "_FEW_STATES", inf)
    eliminated = odds.long_runs()
    monkeypatch.setattr(chain, "_FEW_STATES", 0)
    monkeypatch.setattr(chain.Chain, "solve", None)
    assert (odds.long_runs(), sum(eliminated.values())) == (near(eliminated), near(1))


@pytest.mark.parametrize("ask", [lambda odds: odds["item 0"].chance, lambda odds: odds.until("item 0", 9).mean])
def test_too_many_states_are_foreseen(ask):
    with one_purse() as purse:
        assert isinstance(ask(one(goods(6, weight=lambda at: f"{1 + at} + misses")).odds(rolls=20)), Estimate)
    assert purse.spent < 150_000


def test_only_the_item_that_is_asked_for_is_calculated():
    hard = goods(6, "hard", weight=lambda at: f"{1 + at} + misses")
    odds = one([*hard, Entry("easy", chance="10%", stock=2)]).odds(rolls=20, max_states=30_000)
    assert (odds["easy"].chance, odds.until("easy").mean, odds.reasons_met) == (near(1 - 0.9**20), near(10), [])
    assert (odds.method, odds["easy"].method, odds["hard 0"].method) == ("estimated", "exact", "estimated")
    assert odds.reasons_met == [odds.reason]


def test_long_work_tells_how_far_it_has_come():
    shares = []
    with progress.listening(shares.append):
        assert len(one(goods(40, stock=1)).odds(rolls=9)) == 40
    assert (shares == sorted(shares), len(shares) >= 40, 0.9 < shares[-1] <= 1) == (True, True, True)


@pytest.mark.slow
def test_what_is_too_much_for_fractions_is_still_exact():
    odds = one(goods(40, stock=1)).odds(rolls=9, fractions=True, max_states=20_000)
    assert (odds.method, sum(each.chance for each in odds.values())) == ("exact", near(9))


def test_totals_with_wide_gaps_are_those_of_fractions():
    entries = goods(9, quantity="1..9", data=lambda at: {"price": [997, -41, 5000][at % 3] + 13 * at})
    floats, fractions = (one(entries, picks=2).odds(fractions=it) for it in (False, True))
    assert floats.distribution_of("price") == near(
        {at: float(p) for at, p in fractions.distribution_of("price").items()}
    )


@pytest.mark.parametrize("prices", [[0.05, 0.25, 1.5, 12], [7, 1000, 3001, 20_000]])
def test_a_total_that_is_held_at_its_ceiling_has_the_same_chance(prices):
    odds = one(goods(4, quantity="1..3", data=lambda at: {"price": prices[at]})).odds(rolls=5)
    least = 7 * prices[-1]
    expected = sum(chance for total, chance in odds.distribution_of("price").items() if total >= least)
    assert odds.event(f"total('price') >= {least}").chance == near(expected)


@pytest.mark.slow
def test_the_long_run_of_a_long_round_with_pity():
    pull = [Entry(table="legends", chance="100% if misses >= 39 else 4%")]
    odds = Deck({"pull": pull, "legends": Table(goods(60, weight=1, stock=1), refill="empty")}).odds("pull")
    rate = odds.long_run("item 7")
    assert (type(rate), rate) == (float, near(0.04 / (1 - 0.96**40) / 60))


def test_a_formula_that_no_roll_comes_to_fails_no_question_about_a_pool():
    top = [Entry(table="pool", chance="100%", quantity=5), Entry(table="pool", when="n > 0", quantity="6 / n")]
    odds = Deck({"top": Table(top, distinct=True), "pool": goods(14)}, {"n": 0}).odds("top")
    assert (odds.method, sum(each.chance for each in odds.values())) == ("exact", near(5))


def test_a_price_that_rounds_the_sum_of_four_rolled_affixes():
    """Their sums have 157 values, though the affixes can fall in 2.5 million ways."""
    deck = Deck(
        {
            "ring": Table(slots={"mods": "mods"}, values={"price": "floor(mods.price / 4)"}),
            "mods": Table([Entry("mod", values={"price": "1d40"})], picks=4),
        }
    )
    price = deck.odds("ring", max_states=50_000).mean_of("price")
    assert (type(price), price) == (float, pytest.approx(82 / 4 - 3 / 8))


def test_later_parts_that_differ_only_in_text_add_up_alike():
    mods = [Entry(name, data={"price": price, "kind": name}) for name, price in zip("abcd", (1, 1, 1, 2), strict=True)]
    ring = Table(slots={"mods": "twice"}, values={"price": "mods.price if mods.kind == 'a' else 9"})
    deck = Deck({"ring": ring, "twice": Table([Entry(table="mods")], picks=2), "mods": mods})
    assert deck.odds("ring").distribution_of("price") == pytest.approx({2: 3 / 16, 3: 1 / 16, 9: 3 / 4})
