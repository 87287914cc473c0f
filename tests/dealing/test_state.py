"""Stock, counters and kept results."""

import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import Entry, Table
from tests.chances import assert_follows, assert_mean, assert_rate, items

GACHA = Path(__file__).parents[2] / "examples" / "gacha.yaml"
CARDS = "[{item: a, weight: left, stock: 2}, {item: b, weight: left, stock: 1}]"


def test_a_true_deck_of_cards(rolls):
    assert_follows(rolls(f"t: {{picks: 5, refill: empty, entries: {CARDS}}}"), {"a a b": 1, "a b a": 1, "b a a": 1})


def test_draining_and_endless_entries_mix(deck):
    game = deck("t: {picks: 2, entries: [{item: a, stock: 1, weight: 2}, b, {item: c, weight: 1 + misses}]}")
    results = ["".join(items(game.dealer(seed).roll("t"))) for seed in range(4_000)]
    assert_follows(results, {"ab": 4, "ac": 4, "ba": 2, "ca": 2, "bb": 1, "bc": 1, "cb": 1, "cc": 1})


def test_a_spent_unique_entry_still_wastes_picks(deck):
    game = deck("t: {picks: 2, on_repeat: skip, entries: [{item: a, unique: true, stock: 1}, b]}")
    results = ["".join(items(game.dealer(seed).roll("t"))) for seed in range(2_000)]
    assert_follows(results, {"a": 1, "ab": 1, "ba": 1, "bb": 1})


def test_a_drained_subtable_is_no_longer_picked(rolls):
    results = rolls(
        "t: {entries: [{table: u, weight: 1e6}, z]}", "u: {entries: [{table: v}]}", f"v: {{entries: {CARDS}}}"
    )
    assert sorted(results[:3]) == ["a", "a", "b"]
    assert set(results[3:]) == {"z"}


def test_a_table_that_comes_alive_during_a_roll_is_picked_again(rolls):
    tables = (
        "t: {picks: 3, entries: [{table: u, weight: 1e9}, {table: v}]}",
        "u: {entries: [{table: w, with: {level: 2}}]}",
        "v: {entries: [{table: w}]}",
        "w: {entries: [{item: late, when: level == 2 and misses > 0}, {item: early, when: level == 1}]}",
    )
    assert rolls(*tables, count=1) == ["early late early"]


def test_left_put_back_and_refill(deck):
    dealer = deck("t: {picks: 9, entries: [{table: u}]}", f"u: {{refill: zone, entries: {CARDS}}}").dealer(1)
    hand = dealer.roll("t")
    assert dealer.left("u") == {"a": 0, "b": 0}
    dealer.put_back("t", hand[0])
    assert dealer.roll("t") == hand[:1]
    dealer.refill("zone")
    assert dealer.left("u") == {"a": 2, "b": 1}
    with pytest.raises(lw.LootwrightError, match="has all its stock"):
        dealer.put_back("u", "b")
    with pytest.raises(lw.LootwrightError, match='Did you mean "zone"'):
        dealer.refill("zones")


def test_a_large_pool_deals_each_card_once():
    table = Table([Entry(card, stock=1) for card in range(5_000)])
    dealer = lw.Deck({"pool": table, "t": [Entry(table="pool")]}).dealer(1)
    assert sorted(dealer.pick("t") for _ in range(5_000)) == list(range(5_000))
    assert dealer.roll("t") == []


def test_once_keeps_a_result_until_a_refill(deck):
    dealer = deck(
        "t: {entries: [{table: u, tags: [outer]}]}", "u: {once: true, entries: [{item: a, values: {n: 1d1000000}}]}"
    ).dealer(1)
    first = dealer.roll("t")
    number = first[0].data.pop("n")
    assert dealer.fork(1).roll("u") == [lw.Drop("a", data={"n": number})]
    assert dealer.roll("u")[0].tags == set()
    assert dealer.roll("t", exclude="a") == []
    dealer.refill(table="u")
    assert dealer.roll("u")[0].data["n"] != number


def test_forks_share_stock(deck):
    dealer = deck("t: {entries: [{item: crown, stock: 1}]}").dealer(1)
    assert [items(dealer.fork(chest).roll("t")) for chest in (1, 1, 2)] == [["crown"], [], []]


def test_misses_count_rolls_not_picks(deck):
    dealer = deck(
        "t: {entries: [{table: u, quantity: 3}]}",
        "u: {picks: 5, entries: [b, {item: a, chance: misses >= 4, quantity: misses}]}",
    ).dealer(1)
    dealer.roll("t")
    assert dealer.misses("u") == {"a": 3}
    assert lw.Drop("a", 4) in dealer.roll("t")
    assert dealer.misses("u") == {"a": 1}


def test_hard_pity_raises_the_long_run_rate(rolls):
    results = rolls("t: {entries: [{item: a, chance: 100% if misses == 9 else 10%}]}", count=40_000)
    assert_rate(results.count("a"), 40_000, 0.15353)


@pytest.mark.parametrize("rate", [0.05, 0.25, 0.75])
def test_prd_has_its_long_run_rate(rolls, rate):
    assert_rate(rolls(f"t: {{entries: [{{item: a, chance: prd({rate})}}]}}", count=30_000).count("a"), 30_000, rate)


def test_a_ten_pull_always_has_a_rare_and_a_natural_one_resets_the_counter(rolls):
    results = rolls(
        "t: {entries: [{table: u, quantity: 10}]}",
        "u: {mode: first, entries: [{item: R, chance: 100% if misses >= 9 else 5%}, c]}",
    )
    assert all("R" in result for result in results)
    gaps = [len(gap) for gap in "".join(results).replace(" ", "").split("R")[:-1]]
    assert_follows(gaps, {gap: 0.95**gap * (0.05 if gap < 9 else 1) for gap in range(10)})


@pytest.mark.slow
def test_the_gacha_example_has_the_published_figures():
    dealer = lw.load(GACHA).dealer(1)
    pulls = [drop for _ in range(30_000 if lw.COMPILED else 5_000) for drop in dealer.roll("ten pull")]
    five_stars = [-1] + [at for at, drop in enumerate(pulls) if "five star" in drop.tags]
    featured = [-1] + [at for at, drop in enumerate(pulls) if drop.item == "storm queen"]
    waits = [later - earlier for earlier, later in pairwise(five_stars)]
    assert max(waits) <= 90
    assert_mean(waits, 62.2973320396)
    assert_mean([later - earlier for earlier, later in pairwise(featured)], 93.445998)


def test_a_roll_that_raises_moves_nothing_but_its_stream(deck):
    game = deck(
        "t: {entries: [{table: pool, always: true, quantity: 4}, {table: kept, always: true},"
        " {item: a, chance: prd(30%)}, {item: z, chance: 100%, quantity: 1 / (2 - level)}]}",
        f"pool: {{refill: empty, entries: {CARDS}}}",
        "kept: {once: true, entries: [x, y]}",
    )
    dealer = game.dealer(1)
    for _ in range(20):
        before = dealer.save()
        with pytest.raises(lw.RollError):
            dealer.roll("t", level=2)
        with pytest.raises(lw.RollError):
            dealer.pick("t")
        before["tables"].setdefault("t", {})["stream"] = dealer.save()["tables"]["t"]["stream"]
        assert dealer.save() == before
        assert dealer.roll("t") == game.dealer(saved=before).roll("t")


def test_an_empty_pick_is_a_roll(deck):
    game = deck("t: {entries: [{item: a, weight: 9}, {nothing: true}, {item: pity, weight: misses > 1e9}]}")
    catching, defaulting, rolling = (game.dealer(1) for _ in range(3))
    for _ in range(1_000):
        rolled = [drop.item for drop in rolling.roll("t")] or [None]
        try:
            picked = catching.pick("t")
        except lw.RollError:
            picked = None
        assert [picked] == [defaulting.pick("t", default=None)] == rolled
    assert catching.save() == defaulting.save() == rolling.save()
    assert catching.misses("t") == {"pity": 1_000}
    assert lw.Table([lw.Entry(nothing=True)]).pick(default="dust") == "dust"


def test_an_input_may_be_called_default():
    game = lw.Deck({"t": {"a": "default", "b": "1 - default"}}, {"default": 0})
    assert (game.dealer(1).pick("t"), game.dealer(1).pick("t", default=1)) == ("b", "a")


def refuse_b(drop):
    return 1 / (drop.name != "b")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("t: {entries: [a, {item: b, chance: 10%}]}", {}),
        ("t: {entries: [{item: a, quantity: 9 / (1d10 - 1)}]}", {}),
        ("t: {entries: {a: 9, b: 1}}", {"factory": refuse_b}),
    ],
    ids=["two drops", "a formula", "a factory"],
)
def test_no_caught_error_repeats_for_ever(deck, table, options):
    dealer, errors = deck(table).dealer(1, **options), 0
    for _ in range(1_000):
        try:
            dealer.pick("t")
        except (lw.RollError, ZeroDivisionError):
            errors += 1
    assert 60 < errors < 140


@pytest.mark.parametrize("weight", ["left * 1.5", lambda left: left], ids=["formula", "function"])
def test_threads_never_overdraw_stock(weight):
    cards = [Entry(card, weight, stock=40, values={"n": "uniform(0, 1)"}) for card in range(50)]
    dealer = lw.Deck({"t": Table(cards, picks=3)}).dealer(1)

    def drain(thread):
        own = dealer.fork(thread) if thread % 2 else dealer
        return [item for _ in range(120) for item in items(own.roll("t")) if own.left("t")]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            drawn = [item for each in pool.map(drain, range(8)) for item in each]
    finally:
        sys.setswitchinterval(interval)
    assert sorted(drawn) == sorted(list(range(50)) * 40)


def test_a_dealer_is_small_whatever_the_deck():
    game = lw.Deck({"t": [Entry(card, stock=1) for card in range(5_000)]})
    game.dealer(0).roll("t")
    tracemalloc.start()
    dealers = [game.dealer(seed) for seed in range(1_000)]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size / len(dealers) < 1_000


def test_threads_wait_for_a_roll_that_is_in_the_games_code():
    inside, most = [], []

    def slow():
        inside.append(None)
        time.sleep(0.001)
        most.append(len(inside))
        inside.pop()
        return 1

    pool = [Entry(card, stock=1) for card in range(400)]
    dealer = lw.Deck({"slow": [Entry(table="pool", quantity=slow)], "pool": pool}).dealer(1)
    with ThreadPoolExecutor(6) as threads:
        drawn = list(threads.map(dealer.pick, ["slow", "pool"] * 200))
    assert (sorted(drawn), set(most)) == (list(range(400)), {1})


def test_a_pool_drained_under_several_inputs_deals_as_a_fresh_dealer_would():
    cards = [lw.Entry(f"card {n}", weight=f"left * ({n % 5} + level)", stock=1 + n % 3) for n in range(40)]
    deck = lw.Deck({"pool": lw.Table(cards, refill="empty")}, {"level": 1})
    dealer = deck.dealer(3)
    for draw in range(400):
        level = 1 + (draw % 3 if draw < 200 else draw // 70)
        fresh = deck.dealer(saved=dealer.save())
        drops = dealer.roll("pool", level=level)
        assert drops == fresh.roll("pool", level=level)
        if draw % 17 == 0 and dealer.left("pool")[drops[0].name] == 0:
            dealer.put_back("pool", drops[0])
