import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import sqrt

import pytest

import lootwright as lw
from lootwright.balance import trials, workers
from lootwright.errors import RollError, UsageError

CHEST = lw.Deck(
    {"chest": lw.Table([lw.Entry("gold", 6, quantity="2d6", tags="coin"), lw.Entry("gem", 1), lw.Entry(nothing=True)])}
)


def near(chance, trials):
    return pytest.approx(chance, abs=4.5 * sqrt(chance * (1 - chance) / trials))


def figures(result):
    return result.empty, [(name, each.chance, each.mean_interval, each.distribution) for name, each in result.items()]


def test_agrees_with_rogues_published_rates(shared):
    rogue = lw.load(shared / "real" / "rogue.yaml")
    trials = 2_000_000 if lw.COMPILED else 100_000
    thing = lw.simulate(rogue, "thing", trials=trials, seed=1)
    for item, rate in {"potion of healing": 0.0338, "plate mail": 0.0035, "ring of adornment": 0.0004}.items():
        assert thing[item].chance == near(rate, trials)
    level = lw.simulate(rogue, "level", trials=20_000, seed=1)
    assert sum(each.mean for each in level.values()) == pytest.approx(3.24, abs=0.045)


@pytest.mark.slow
def test_agrees_with_genshins_figures(gacha):
    first = lw.simulate(gacha, "pull", trials=300, rolls=90, seed=1)
    assert first.tags["five star"].unluckiest() == 1
    assert first.changes_over_time
    long = lw.simulate(gacha, "pull", trials=4, rolls=50_000, seed=1)
    assert 50_000 / long.tags["five star"].mean == pytest.approx(62.2973320396, rel=0.03)
    assert 50_000 / long["storm queen"].mean == pytest.approx(93.445998, rel=0.045)


@pytest.mark.parametrize(("rate", "step"), [(0.05, 0.003801658303553139), (0.25, 0.08474409185231699), (0.75, 2 / 3)])
def test_agrees_with_dotas_figures(rate, step):
    deck = lw.Deck({"attack": [lw.Entry("crit", chance=f"prd({rate})")]})
    assert lw.simulate(deck, trials=50_000, seed=1)["crit"].chance == near(step, 50_000)
    assert lw.simulate(deck, trials=2, rolls=25_000, seed=1)["crit"].mean / 25_000 == near(rate, 50_000)


def test_each_trial_is_a_new_dealer():
    deck = lw.Deck({"boss": [lw.Entry("crown", chance="50%", stock=1)]})
    result = lw.simulate(deck, trials=20_000, rolls=3, seed=1)
    assert result["crown"].chance == near(7 / 8, 20_000)
    assert result["crown"].mean == result["crown"].chance == pytest.approx(1 - result.empty)


def test_a_card_counts_under_its_name_and_its_parts_under_theirs():
    deck = lw.Deck({"enemy": lw.Table(slots={"left": "arm", "right": "arm"}), "arm": ["claw"]})
    assert {name: each.mean for name, each in lw.simulate(deck, trials=10).items()} == {"claw": 2, "enemy": 1}


def test_intervals_hold_the_truth_about_95_times_in_100():
    results = [lw.simulate(CHEST, trials=200, seed=seed) for seed in range(300)]
    chances = sum(low <= 1 / 8 <= high for low, high in (each["gem"].chance_interval for each in results))
    means = sum(low <= 5.25 <= high for low, high in (each["gold"].mean_interval for each in results))
    assert 272 <= chances <= 296
    assert 272 <= means <= 296


def test_the_unluckiest_are_quantiles_of_the_total():
    gold = lw.simulate(lw.Deck({"t": [lw.Entry("gold", quantity="1..100")]}), seed=1, detailed=True)["gold"]
    assert [gold.unluckiest(share) for share in (0, 0.005, 0.255, 1)] == [1, 1, 26, 100]
    assert sum(gold.distribution.values()) == pytest.approx(1)
    with pytest.raises(UsageError, match="detailed=True"):
        lw.simulate(CHEST, trials=10)["gold"].unluckiest()


def test_what_never_dropped_is_zero_and_what_the_deck_lacks_is_an_error():
    result = lw.simulate(CHEST, trials=100, exclude="coin", seed=1)
    assert list(result) == ["gem"]
    assert "gold" not in result
    assert result["gold"].chance == 0
    with pytest.raises(KeyError):
        result["silver"]


def test_items_are_looked_up_as_in_odds():
    result = lw.simulate(lw.Deck({"t": {"minecraft:bread": 1}}), trials=10)
    assert "bread" in result
    assert result["bread"] is result["minecraft:bread"]
    assert [result.get(other) for other in ("cake", "", None, object())] == [None] * 4
    with pytest.raises(lw.LootwrightError, match='Did you mean "bread"'):
        result["braed"]


def test_objects_of_one_name_are_counted_apart():
    first, second = {"name": "orc"}, {"name": "orc", "big": True}
    result = lw.simulate(lw.Deck({"t": [lw.Entry(first, 3), lw.Entry(second, 1)]}), trials=5_000, seed=1)
    assert list(result) == ["orc (1)", "orc (2)"]
    with pytest.raises(KeyError, match="several items"):
        result["orc"]
    assert result[second].chance == near(0.25, 5_000)


def test_the_seed_that_it_tells_repeats_it():
    first = lw.simulate(CHEST, trials=500, rolls=2)
    assert figures(lw.simulate(CHEST, trials=500, rolls=2, seed=first.seed)) == figures(first)


def test_the_result_is_the_same_for_any_workers(gacha):
    options = {"trials": 1_500, "rolls": 90, "seed": 7}  # three chunks, the last one short
    done = []
    alone = figures(lw.simulate(gacha, "pull", **options))
    assert figures(lw.simulate(gacha, "pull", workers=2, progress=done.append, **options)) == alone
    assert done == [728 / 1_500, 1_456 / 1_500, 1]
    with ThreadPoolExecutor(3) as threads:
        assert figures(lw.simulate(gacha, "pull", executor=threads, **options)) == alone


@pytest.fixture
def new_cluster():
    try:
        from distributed import LocalCluster
    except ImportError:
        (pytest.fail if os.environ.get("LOOTWRIGHT_REQUIRE_TOOLS") else pytest.skip)('needs the "dask" extra')
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    quiet = {"scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    return lambda workers: LocalCluster(n_workers=workers, threads_per_worker=1, **local, **quiet)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_result(run, pytestconfig, new_cluster):
    words = ["simulate", pytestconfig.rootpath / "examples/gacha.yaml", "pull", "-n", 1_500, "--rolls", 90, "--seed", 7]
    with new_cluster(0) as cluster:
        assert "has no workers" in run(*words, "--scheduler", cluster.scheduler_address).stderr
        cluster.scale(2)
        cluster.wait_for_workers(2)
        remote = run(*words, "--json", "--scheduler", cluster.scheduler_address)
    assert remote.exit_code == 0
    assert remote.stdout == run(*words, "--json").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("harm", "words"),
    [(lambda it: it.scale(0), "has lost all its workers"), (lambda it: it.close(), "was lost")],
    ids=["worker", "scheduler"],
)
def test_a_cluster_that_fails_midway_is_an_error(monkeypatch, new_cluster, harm, words):
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 2)
    once = cache(lambda: harm(cluster))
    with new_cluster(1) as cluster, pytest.raises(lw.LootwrightError, match=words):
        lw.simulate(CHEST, trials=10**11, executor=cluster.scheduler_address, progress=lambda _: once())


def test_errors_come_back_from_workers():
    deck = lw.Deck({"t": lw.Table([lw.Entry("gold", quantity="1 / (roll - 2)")], let={"roll": "1d1000"})})
    with pytest.raises(RollError, match="division by zero"):
        lw.simulate(deck, workers=2, seed=1)
    with pytest.raises(UsageError, match="cannot be sent to workers"):
        lw.simulate(lw.Deck({"t": {"gold": lambda: 1}}), workers=2)


@pytest.mark.parametrize("options", [{"trials": 0}, {"trials": 1.5}, {"rolls": 10**7}, {"workers": 0}])
def test_bad_numbers_are_refused(options):
    with pytest.raises(UsageError, match="whole number"):
        lw.simulate(CHEST, **options)


def test_quantities_are_exact_until_they_are_too_many(monkeypatch):
    deck = lw.Deck({"t": [lw.Entry("gold", quantity="123456 + 1d6")]})
    assert lw.simulate(deck, trials=500, seed=1, detailed=True)["gold"].unluckiest() == 123_457
    monkeypatch.setattr(trials, "_MOST_QUANTITIES", 5)
    with ThreadPoolExecutor(1) as thread:
        for executor in (None, thread):
            assert lw.simulate(deck, trials=500, detailed=True, executor=executor)["gold"].distribution == {123_500: 1}


def test_memory_does_not_grow_with_trials():
    def peak(trials):
        tracemalloc.start()
        lw.simulate(CHEST, trials=trials, detailed=True)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(70_000) < peak(1_000) + 20_000


def test_the_command_loads_no_heavy_library(write):
    code = (
        "import sys; from lootwright.cli import lootwright; lootwright(sys.argv[1:], standalone_mode=False);"
        "assert not {'numpy', 'scipy', 'rich', 'lootwright.odds'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, "simulate", write("tables: {t: {entries: [a]}}")], check=True)
