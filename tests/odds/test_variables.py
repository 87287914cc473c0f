"""Decks that remember, with their right answers; and how few states their questions need."""

from fractions import Fraction
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.odds import Estimate
from lootwright.purse import one_purse
from tests.chances import assert_mean

EXAMPLES = Path(__file__).parents[2] / "examples"
QUEEN_AND_SHARDS = "queens >= 1 and shards >= 160"


def test_a_rarity_offset():
    deck = lw.load(EXAMPLES / "card_reward.yaml")
    odds = deck.odds("reward")
    assert odds.until("rare").mean == pytest.approx(19.969591375, abs=1e-9)
    assert 1 / odds.long_run("rare") == pytest.approx(19.969591375, abs=1e-9)
    shop = deck.with_variables(offset=7).odds("shop", rolls=50)
    assert (shop["rare"].mean, shop.variables["offset"].distribution) == (pytest.approx(5), {7: 1})
    assert not shop.changes_over_time


def test_a_free_players_days():
    odds = lw.load(EXAMPLES / "free_player.yaml").odds("day")
    with one_purse() as purse:
        wait = odds.until(odds.event(QUEEN_AND_SHARDS))
    assert (wait.method, wait.mean) == ("exact", pytest.approx(81.981680373, abs=1e-9))
    assert (wait.median, wait.p90, wait.p99, wait.worst) == (80, 95, 112, 120)
    assert purse.spent < 60_000


def test_a_free_players_dealer_waits_as_long():
    def days(dealer):
        while not (dealer.variables["queens"] and dealer.variables["shards"] >= 160):
            yield dealer.roll("day")

    deck = lw.load(EXAMPLES / "free_player.yaml")
    assert_mean([len(list(days(deck.dealer(seed)))) for seed in range(400)], 81.981680373)


def test_a_free_players_long_run():
    """450 gems are 2.8125 pulls. A queen comes with every 200th, and once in 93.445998 by luck."""
    rate = lw.load(EXAMPLES / "free_player.yaml").odds("day").long_run("queen", mean=True)
    assert not isinstance(rate, Estimate)
    assert rate == pytest.approx(450 / 160 * (1 / 200 + 1 / (1.5 * 62.2973320396)), rel=1e-10)


def test_banners_share_a_pity_and_not_their_coins():
    deck = lw.load(EXAMPLES / "banners.yaml")
    assert deck.odds("queen banner").until("storm queen").mean == pytest.approx(93.445998, abs=1e-6)
    in_turn = deck.odds({"queen banner": 1, "king banner": 1, "standard banner": 0})
    assert in_turn.long_run("five star") == pytest.approx((2 - 0.006) / 62.2973320396, rel=1e-9)  # some rounds give two
    player = deck.dealer(1)
    while not player.misses("queen or not")["queen"]:  # until a lost 50/50
        player.roll("queen banner")
    player.variables["pity"] = 89
    player.roll("standard banner")
    assert player.odds("king banner")["ash king"].chance == 0.5
    assert player.odds("standard banner").tags["five star"].chance == pytest.approx(0.006)
    assert player.odds("queen banner")["ember knight"].chance == 0


def test_bad_luck_on_any_boss_counts_on_all():
    week = dict.fromkeys(["wyrm", "lich", "hydra", "golem", "kraken"], 1)
    odds = lw.load(EXAMPLES / "bosses.yaml").odds(week, fractions=True)
    assert odds["mount"].chance == 1 - Fraction(99 * 98 * 97 * 96 * 95, 100**5)
    assert odds.variables["dry"].distribution[5] == 1 - odds["mount"].chance
    assert odds.until("mount").worst == 20


def deck_of(*entries, **keys):
    return lw.Deck({"t": Table(entries, **keys)}, variables={"n": 0, "other": 0})


@pytest.mark.parametrize(
    ("chance", "rate"),
    [("50% if n >= 10 else 1%", 1 / 2), ("mod(n, 7) == 0", 1 / 7), ("n > 3 and mod(n, 4) < 1", 1 / 4), ("1% * n", 1)],
)
def test_a_count_with_no_end_is_held_or_reduced(chance, rate):
    deck = deck_of(Entry("x", chance=chance), set={"n": "n + 1d2", "other": "other + 1d1000 * n"})
    found = deck.odds(max_states=2_000).long_run("x")
    assert (type(found), found) == (float, pytest.approx(rate))


def test_one_that_can_fall_is_not_held():
    deck = deck_of(
        Entry("x", chance="n >= 2", set={"n": "n - 2"}),
        Entry("y", chance="100%", set={"n": "n + 3 * (other == 0)", "other": 1}),
    )
    assert deck.with_variables(n=40).odds(rolls=30)["x"].mean == 21


def test_a_table_that_only_adds_is_built_once():
    deck = lw.Deck({"t": Table({f"i{at}": at + 1 for at in range(300)}, set={"n": "n + 1"})}, variables={"n": 0})
    with one_purse() as purse:
        assert deck.odds(rolls=500).event("n == 500 and count('i0') == 0").chance == pytest.approx(
            (1 - 1 / 45150) ** 500
        )
    assert purse.spent < 50_000


@pytest.mark.slow
def test_one_that_grows_without_bound_is_estimated_within_the_budget():
    deck = deck_of(Entry("x", chance="50% if n > other else 0%"), set={"n": "n + 1d6", "other": "other + 1d4"})
    with one_purse(5_000):
        rate, later = deck.odds().long_run("x"), deck.odds(rolls=200).variables["n"]
        assert isinstance(rate, Estimate)
        assert rate.interval[0] <= 0.5 <= rate.interval[1]
        assert isinstance(later.mean, Estimate)
        assert later.mean.interval[0] <= 700 <= later.mean.interval[1]
        with pytest.raises(lw.UsageError, match="too long to simulate"):
            deck.odds().until(deck.odds().event("n < other - 1000"))


def test_an_estimated_event_reads_the_variables():
    dealer = deck_of(Entry("x", chance="50%", set={"n": "n + 1"})).dealer(1)
    dealer.before_roll(lambda *_: None)
    odds = dealer.odds(rolls=2, call_hooks=True, max_states=2_000)
    for figure, expected in [(odds.event("n == 2").chance, 0.25), (odds.until(odds.event("n >= 3")).mean, 6)]:
        assert figure.interval[0] <= expected <= figure.interval[1]
    assert lw.simulate(dealer.deck, "t", trials=50, rolls=3, event="n == count('x')").event.chance == 1


def test_mistakes_in_a_question():
    odds = deck_of("x").odds()
    with pytest.raises(lw.UsageError, match='no variable "others"'):
        odds.variables["others"]
    with pytest.raises(lw.LootwrightError, match=r'no input or variable "others"(.|\n)*Did you mean "other"'):
        odds.event("others > 1")
    with pytest.raises(lw.UsageError, match="no part of one card"):
        odds.event("n > 1", card="x")


@pytest.mark.parametrize(
    ("income", "copies", "worst"), [("90 + 1d4 * 10", 1, 144), (115, 7, 877), ("160 * (1d2 - 1)", 1, None)]
)
def test_the_worst_wait_is_found_however_rare(income, copies, worst):
    hero = Entry("hero", chance="0.6% + 6% * max(0, pity - 73)", set={"pity": 0})
    tables = {
        "day": Table([Entry(table="pull", quantity="gems // 160")], set={"gems": f"gems + {income}"}),
        "pull": Table([Entry(table="rarity")], set={"gems": "gems - 160"}),
        "rarity": Table([hero], set={"pity": "pity + 1"}),
    }
    wait = lw.Deck(tables, variables={"gems": 0, "pity": 0}).odds("day").until("hero", copies)
    assert (wait.method, wait.worst) == ("exact", worst)
