"""Decks as games write them: their work is counted and bounded, and what is exact is right."""

import os
import subprocess
import sys
from fractions import Fraction
from math import inf

import pytest

import lootwright as lw
from benchmarks.game_decks import Game
from lootwright import Deck, Entry, Table, limits
from lootwright.estimate import method_of
from lootwright.odds import by_item
from lootwright.odds.markov import hitting_time
from lootwright.odds.pity import pities
from lootwright.purse import STEPS_IN_A_STATE, one_purse
from tests.odds.test_large_questions import goods
from tests.odds.test_odds import near

WHOLE_PURSE = limits.ODDS_STATES * STEPS_IN_A_STATE * 3 // 2


def banner(hard=6, spark=9, stock=1):
    queen = Table([Entry("queen", stock=stock), Entry("shard", quantity=40)], mode="first")
    five = Table([Entry(table="queen or shards", chance="100% if misses else 50%"), Entry("knight")], mode="first")
    rarity = [Entry(table="five", chance=f"100% if misses >= {hard - 1} else 5%", tags=["five star"]), Entry("blade")]
    pull = [Entry(table="rarity"), Entry(table="queen or shards", id="spark", chance=f"misses >= {spark - 1}")]
    day = [Entry(table="pull", quantity="2..4", chance="100%"), Entry("gold", chance="100%")]
    return Deck(
        {"day": day, "pull": pull, "rarity": Table(rarity, mode="first"), "five": five, "queen or shards": queen}
    )


def rotation():
    return Table(goods(30, "offer", weight=lambda at: 1 + at), picks=4, distinct=True, cooldown=3)


def test_a_kept_shop_is_followed_only_as_far_as_is_seen(shared):
    with one_purse() as purse:
        odds = lw.load(shared / "faults/decks/once-shop.yaml").odds("shop", rolls=7)
        figures = odds["f1"].chance, odds["t1"].mean, odds.long_run("t1"), odds.until("f1").ever
    assert (odds.method, figures) == ("exact", pytest.approx((0.4, 3.5, 0.5, 0.4)))
    assert purse.spent < 20_000


def test_a_banner_with_a_spark_and_shards_has_an_exact_page(shared, run):
    file = shared / "faults/decks/banner.yaml"
    odds = lw.load(file).odds("pull")
    assert odds.long_run("three star") == near(odds.long_run("iron blade")) == pytest.approx(0.8594, abs=5e-5)
    with one_purse() as purse:
        page = run("odds", file, "--html").stdout
    assert "storm queen" in page
    assert "~" not in page
    assert "cannot be calculated" not in page
    assert purse.spent < WHOLE_PURSE


def test_a_diff_of_lists_tries_few_inputs(shared, write):
    old = shared / "faults/decks/level-up.yaml"
    with one_purse() as purse:
        found = lw.diff(old, write(old.read_text().replace("sling, weight: 40", "sling, weight: 60")))
    assert (found.changes[0].name, found.incomplete) == ("sling", [])
    assert purse.spent < 50_000


@pytest.mark.parametrize("table", ["pull", "day"])
@pytest.mark.parametrize(
    ("name", "copies", "stock"), [("queen", 1, 1), ("queen", 3, 7), ("shard", 50, 1), ("five star", 1, 2)]
)
def test_a_wait_in_parts_is_that_of_the_whole_chain(table, name, copies, stock, monkeypatch):
    found = banner(stock=stock).odds(table).until(name, copies)
    monkeypatch.setattr(hitting_time, "composed_wait", lambda *_: None)
    monkeypatch.setattr(hitting_time, "unseen_stock", lambda *_: set())
    whole = banner(stock=stock).odds(table).until(name, copies)
    assert (found.mean, found.worst, found.p90) == (near(whole.mean), whole.worst, whole.p90)
    assert [found.chance_by(rolls) for rolls in range(12)] == [near(whole.chance_by(rolls)) for rolls in range(12)]


def test_a_spark_does_not_multiply_the_states_of_pity():
    with one_purse() as purse:
        wait = banner(90, 300, 7).odds("day").until("queen", 7)
        found = pities(banner(90, 300, 7), "day", {})
    assert (wait.method, wait.worst) == ("exact", 450)  # 900 pulls: five queens by pity, and three by the spark
    assert {each.entry: each.wait.worst for each in found}["five"] == 45
    assert purse.spent < 150_000  # the whole chain has over 300,000 states


def test_a_wait_for_more_than_the_stock_never_ends():
    with one_purse() as purse:
        wait = banner(90, 300).odds("day").until("queen", 2)
    assert (wait.method, wait.mean, wait.ever, wait.median) == ("exact", inf, 0, None)
    assert purse.spent < 1_000


@pytest.mark.parametrize(("stock", "is_left_out"), [(1_000, True), (80, True), (20, False)])
def test_stock_is_left_out_of_a_wait_only_where_it_cannot_show(stock, is_left_out):
    deck = Deck({"boss": [Entry("crown", stock=1), Entry("cape", stock=stock), Entry("gold", 8)]})
    with one_purse() as purse:
        wait = deck.odds().until("crown")
    run_out = Fraction(1, 2) ** stock  # before the crown; then a crown is 1 in 9, and not 1 in 10
    assert (wait.mean, wait.worst) == (pytest.approx(float(10 - run_out), rel=1e-14), None)
    assert (purse.spent < 200) == is_left_out


def test_a_box_that_runs_out_leaves_the_long_run():
    box = [Entry(f"prize {at}", "left", stock=50) for at in range(12)]
    chest = [Entry("relic", chance="100% if misses >= 49 else 0%")]
    deck = Deck({"quest": [Entry(table="box", weight=9), Entry(table="chest"), "gold"], "box": box, "chest": chest})
    odds = deck.odds("quest")
    with one_purse() as purse:
        assert (odds.long_run("gold"), odds.long_run("relic", mean=True)) == (near(1 / 2), near(1 / 100))
    assert purse.spent < 5_000


def test_a_diff_calculates_only_what_its_edit_affects():
    day = [Entry(table="shop", chance="100%"), Entry(table="chest", chance="100%")]
    old, new = (Deck({"day": day, "shop": rotation(), "chest": {"gem": gem, "gold": 9}}) for gem in (1, 3))
    found = lw.diff(old, new, "day", rolls=7)
    assert ({(each.name, each.method) for each in found.changes}, found.incomplete) == (
        {("gem", "exact"), ("gold", "exact")},
        [],
    )


def test_what_does_not_fit_is_estimated_within_the_budget():
    with one_purse() as purse:
        odds = Deck({"shop": rotation()}).odds(rolls=7)
        rates = odds.long_runs()
        assert (odds.method, method_of(*rates.values())) == ("estimated", "estimated")
    assert sum(rates.values()) == pytest.approx(4)
    assert max(rate.interval[1] - rate.interval[0] for rate in rates.values()) < 0.02
    assert purse.spent < WHOLE_PURSE


@pytest.mark.slow
@pytest.mark.parametrize("seed", [20029, 20064, 20104, 20144, 20183])
def test_each_command_keeps_to_one_budget(seed, run, tmp_path):
    """The generator's dearest decks. Past the budget, each table may still read its own entries a few times."""
    for name, words in Game(seed).commands(tmp_path).items():
        if words[0] not in ("roll", "audit"):
            with one_purse() as purse:
                result = run(*words)
            assert result.exit_code == 0 or name in ("wait", "tune", "check"), result.stderr
            assert purse.spent < WHOLE_PURSE * 1.1, name


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="uses a timer's signal")
@pytest.mark.parametrize(
    "command",
    [
        "odds DECK --rolls 7",
        "odds DECK --until offer7 --copies 2",
        "odds DECK --html",
        "diff DECK PATCH",
        "tune DECK --item offer7 --rolls 7 --chance 30%",
    ],
)
def test_ctrl_c_stops_a_long_calculation(command, write):
    offers = ", ".join(f"offer{at}: {1 + at}" for at in range(30))
    text = f"tables: {{shop: {{picks: 4, distinct: true, cooldown: %d, entries: {{{offers}}}}}}}"
    files = {"DECK": write(text % 3), "PATCH": write(text % 4, "patch.yaml")}
    words = [files.get(word, word) for word in [*command.split(), "--max-states", str(10**12)]]
    code = (
        "import signal; from lootwright.cli import main;"
        "signal.signal(signal.SIGVTALRM, signal.default_int_handler); signal.setitimer(signal.ITIMER_VIRTUAL, 1.5);"
        "main()"
    )
    result = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (130, "Interrupted.\n")


def test_the_generators_decks_load():
    for game in map(Game, range(60)):
        tables = {name: Table(**keys) for name, keys in game.tables.items()}
        assert Deck(tables, game.inputs, variables=game.variables).tables.keys() >= game.features.keys()


def test_a_long_run_does_not_starve_a_pages_first_rolls(run, write):
    box = ", ".join(f"{{item: prize {at}, weight: left, stock: {20 + at}}}" for at in range(14))
    skills = ", ".join(f"skill {at}: {1 + at}" for at in range(20))
    text = f"tables: {{box: {{refill: empty, entries: [{box}]}}, level: {{picks: 4, distinct: true, entries: {{{skills}}}}}}}"
    box_section, level_section = run("odds", write(text), "--html", "--max-states", 20_000).stdout.split("<h2")[1:3]
    assert ("~" in box_section, "skill 0" in level_section, "~" in level_section) == (True, True, False)


def test_an_entry_with_parts_is_no_hub():
    name = Table([Entry("Fang", chance="misses >= 3"), "Blade"], mode="first")
    odds = Deck({"loot": [Entry("sword", text="{name}"), "gold"], "name": name}).odds("loot")
    assert (odds.long_run("Fang"), odds.until("Fang").mean) == (near(1 / 8), near(8))


def test_items_that_were_alike_differ_once_one_is_kept(monkeypatch):
    monkeypatch.setattr(by_item, "_FIRST_TRY", -1000)
    dealer = Deck({"shop": Table([Entry(table="shelf")], once=True), "shelf": [*"abcdef"]}).dealer(1)
    (drop,) = dealer.roll("shop")
    odds, kept = dealer.odds("shop"), [float(name == drop.name) for name in "abcdef"]
    assert [odds[name].chance for name in "abcdef"] == [odds.long_run(name) for name in "abcdef"] == kept
