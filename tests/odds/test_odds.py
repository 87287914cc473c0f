"""The face of the odds: look-ups, dealers, precision, large cases and estimates."""

import math
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction as F
from functools import partial
from itertools import cycle
from math import comb, e, inf, log, sqrt
from random import Random
from types import SimpleNamespace

import pytest

import lootwright as lw
from lootwright import Deck, Entry, Table
from lootwright.errors import UsageError
from lootwright.odds import Estimate, entry_odds, sweep
from lootwright.odds.building import picks as picking
from lootwright.odds.building.observables import Items
from lootwright.odds.question import Question
from lootwright.wording import percent


def one(entries, inputs=None, **keys):
    return Deck({"t": Table(entries, **keys)}, inputs)


def near(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


def holds(estimate, truth):
    """Within twice the interval, so that no seed is needed to be lucky."""
    low, high = estimate.interval
    return isinstance(estimate, Estimate) and abs(truth - estimate) <= max(high - low, 1e-12) < inf


def test_what_cannot_drop_is_found_but_not_listed():
    odds = one([Entry("sword", 1), Entry("shield", 3), Entry("crown", when="level > 5")], {"level": 1}).odds()
    assert list(odds) == ["shield", "sword"]
    assert (odds["crown"].chance, odds["crown"].distribution) == (0, {0: 1})
    assert ("crown" in odds, "sword" in odds, "axe" in odds, odds.get("axe")) == (False, True, False, None)
    with pytest.raises(lw.LootwrightError, match='no item "swrod"\nDid you mean "sword"'):
        odds["swrod"]


def test_namespaces_and_objects():
    class Monster:
        name = "orc"

    orc = Monster()
    odds = one([orc, 7, [1, 2], "mod:gem", "a:ore", "b:ore"]).odds(fractions=True)
    assert [odds[each].chance for each in (orc, "orc", 7, "7", [1, 2], "gem")] == [F(1, 6)] * 6
    assert orc in list(odds)
    with pytest.raises(UsageError, match="a:ore, b:ore"):
        odds["ore"]


def test_inputs_named_like_options():
    deck = one([Entry("a", quantity="rolls + level")], {"rolls": 1, "level": 0})
    assert deck.odds(inputs={"rolls": 5}, rolls=2, level=1)["a"].mean == 12
    assert [odds["a"].mean for odds in sweep(deck, "t", "rolls", [1, 2], rolls=2).values()] == [2, 4]
    assert [odds["a"].mean for odds in sweep(deck, "t", "level", [1, 2], level=9).values()] == [2, 3]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda deck: deck.odds(rolls=0), "rolls must be a whole number from 1 up"),
        (lambda deck: deck.odds(rolls=1.5), "rolls must be a whole number"),
        (lambda deck: deck.odds(levle=2), 'Did you mean "level"'),
        (lambda deck: deck.odds().until("a", 0), "copies must be a whole number"),
        (lambda deck: deck.odds().until("rar"), 'Did you mean "rare"'),
        (lambda deck: deck.odds().until("a").rolls_for(50), "at most 1"),
        (lambda deck: deck.odds().tags["rar"], 'no tag "rar"'),
        (lambda deck: deck.odds().mean_of("colur"), 'Did you mean "colour"'),
        (lambda deck: deck.odds().mean_of("colour"), '"colour" is not a number'),
        (lambda deck: deck.odds(exclude="a").collect(), "nothing to collect"),
        (lambda deck: deck.odds(level=0), "entry 1: division by zero"),
    ],
)
def test_bad_questions(ask, message):
    with pytest.raises(lw.LootwrightError, match=message):
        ask(one([Entry("a", quantity="1d4 / level * 4", tags="rare", data={"colour": "red"})], {"level": 1}))


def test_a_dealer_is_asked_as_it_stands_and_left_alone():
    deck = Deck(
        {
            "t": [
                Entry(table="bag", always=True, cost=0),
                Entry("pity", chance="misses / 4"),
                Entry(table="flag", chance="100%"),
            ],
            "bag": [Entry(name, stock=1) for name in "abc"],
            "flag": Table(
                [Entry(name, tags="flag", values={"price": "1..1000"}) for name in ("red", "blue")], once=True
            ),
        }
    )
    dealer = deck.dealer(1, factory=lambda drop: drop.name.upper())
    first, flag = dealer.roll("t")
    saved = dealer.save()
    odds = dealer.odds("t", fractions=True)
    assert dealer.save() == saved
    dealer.roll("t")  # the lazy figures are still those of the moment of asking
    assert {item: odds[item].chance for item in odds} == {flag.name: 1, "pity": F(1, 4)} | dict.fromkeys(
        {*"abc"} - {first.name}, F(1, 2)
    )
    assert (odds.tags["flag"].chance, odds.mean_of("price")) == (1, flag.data["price"])
    assert (odds.until(first.name).ever, odds.until(first.name).median, odds.until("pity").worst) == (0, None, 4)
    assert odds.changes_over_time


def test_a_forced_entry():
    dealer = Deck({"t": ["a", Entry(table="u")], "u": ["b", Entry("c", quantity="1d2", stock=0, tags="x")]}).dealer(1)
    dealer.force("t", "c")
    odds = dealer.odds("t")
    assert (list(odds), odds["c"].distribution, odds.tags["x"].mean) == (["c"], {1: 0.5, 2: 0.5}, 1.5)
    assert odds.until("c").mean == odds.long_run("c") == 1


def test_the_rarest_chances_keep_their_digits():
    deck = Deck(
        {"t": Table([Entry(table="u"), Entry("x", unique=True)], picks="2..4"), "u": {"rare": 1, "common": 10**15}}
    )
    floats, fractions = deck.odds("t", rolls=3), deck.odds("t", rolls=3, fractions=True)
    assert floats["rare"].chance == near(float(fractions["rare"].chance))
    assert floats["rare"].distribution == {n: near(float(p)) for n, p in fractions["rare"].distribution.items()}
    assert deck.odds("u")["common"].distribution[0] == near(1e-15)
    assert one([Entry("a", 10**15), Entry(nothing=True)]).odds().empty == near(1e-15)
    wait = deck.odds("u").until("rare")
    assert (wait.mean, wait.median, wait.chance_by(10)) == (near(1e15), near(log(2) * 1e15), near(1e-14))
    assert deck.odds("u", rolls=10**15)["rare"].chance == near(1 - 1 / e)


def test_a_branching_loop():
    """With z the chance of no "a": z = 1/4 + z * z / 4."""
    odds = one([Entry("a", 2, quantity=10**9), Entry("b"), Entry(table="t", quantity=2)]).odds("t", fractions=True)
    assert (odds["a"].chance, odds["a"].mean) == (near(sqrt(3) - 1), 10**9)
    assert odds["a"].distribution[0] == near(2 - sqrt(3))
    assert odds.until("a").mean == near(1 / (sqrt(3) - 1))


@pytest.mark.parametrize("fractions", [True, False])
def test_a_loop_with_state(fractions):
    odds = one([Entry("crown", stock=1, chance="1/2"), Entry(table="t", chance="1/3")]).odds("t", fractions=fractions)
    assert odds["crown"].chance == odds["crown"].mean == (F(3, 5) if fractions else near(0.6))
    assert float(odds.until("crown").mean) == near(5 / 3)


def test_a_loop_that_goes_ever_deeper():
    deck = one([Entry("a", chance="100%"), Entry(table="t", chance="1 / (2 + d)", with_={"d": "d + 1"})], {"d": 0})
    assert deck.odds("t", fractions=True)["a"].mean == near(e - 1)


def test_deep_nesting_needs_little_stack():
    """Sixty tables in a ring, each with an item: a roll goes on to the next nine times in ten."""
    ring = {f"t{n}": [Entry(f"i{n}"), Entry(table=f"t{(n + 1) % 60}", weight=9)] for n in range(60)}
    assert Deck(ring).odds("t0", fractions=True)["i59"].chance == F(9, 10) ** 59 / 10 / (1 - F(9, 10) ** 60)
    code = """
import threading, lootwright as lw, lootwright.odds
threading.stack_size(2**19)
deck = lw.Deck({"t": [lw.Entry("a", chance="100%"), lw.Entry(table="t", chance="50%", with_={"d": "d + 1"})]}, {"d": 0})
threading.Thread(target=lambda: print(round(deck.odds("t")["a"].mean, 9))).start()"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "2.0\n"


def test_a_loop_that_its_inputs_make_endless_is_an_error():
    deck = one([Entry("a", chance="50%"), Entry(table="t", chance="p")], {"p": 0.5})
    with pytest.raises(lw.RollError, match="nested more than"):
        deck.odds("t", p=1)


def test_a_draining_pool_of_twins():
    odds = one([Entry(f"c{n}", stock=1) for n in range(200)], refill="empty").odds(rolls=30)
    assert (odds.method, len(odds), odds["c150"].distribution) == ("exact", 200, {0: near(0.85), 1: near(0.15)})
    assert (odds.until("c7").mean, odds.until("c7").worst) == (near(100.5), 200)
    assert odds.long_runs() == dict.fromkeys(odds, near(1 / 200))


def test_many_one_offs_do_not_multiply():
    odds = one([Entry(f"c{n}", chance=f"1/{n}", stock=1) for n in range(2, 42)]).odds(rolls=20)
    assert (odds.method, odds["c40"].chance, odds.long_runs()) == ("exact", near(1 - (39 / 40) ** 20), {})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_race_gives_what_listing_the_sets_does(seed, monkeypatch):
    random = Random(seed)
    weights = [random.choice([1, 2, 7, 40, 1e-12]) for _ in range(6)]
    entries = [
        Entry(f"i{n}", weight, unique=seed % 2 == 1 or random.random() < 0.7, tags=["x"] * (n % 2), quantity=2)
        for n, weight in enumerate(weights)
    ]
    deck = one(
        [*entries, *[Entry(nothing=True)] * (seed % 3 == 0)], picks=random.choice([2, 4, "0..8"]), distinct=seed > 8
    )
    listed = deck.odds(fractions=True)
    monkeypatch.setattr("lootwright.odds.building.sides._FEW_SETS", 0)
    monkeypatch.setattr("lootwright.odds.by_item._FIRST_TRY", -1000)
    raced = deck.odds()
    for name in [*listed, "x"]:
        assert raced.amount(name).distribution == {
            n: near(float(p)) for n, p in listed.amount(name).distribution.items()
        }


def test_a_shop_of_many_unlike_wares():
    odds = one({f"i{n}": n for n in range(1, 61)}, picks=12, distinct=True).odds()
    assert (odds.method, sum(each.chance for each in odds.values()), odds.empty) == ("exact", near(12), 0)


def test_waits_of_many_copies():
    wait = one({"a": 1, "b": 3}).odds().until("a", 300)
    assert wait.mean == near(1200)
    assert wait.chance_by(1100) == near(
        float(sum(F(comb(1100, k) * 3 ** (1100 - k), 4**1100) for k in range(300, 1101)))
    )
    assert wait.chance_by(wait.p90 - 1) < 0.9 <= wait.chance_by(wait.p90)


def test_a_wait_that_may_never_end():
    wait = one({"a": 3, "b": 1}, once=True).odds().until("a", 2)
    assert (wait.ever, wait.mean, wait.median, wait.p90, wait.worst, wait.chance_by(9)) == (
        0.75,
        inf,
        2,
        None,
        None,
        0.75,
    )


def test_the_long_run_counts_rolls_or_quantity():
    odds = one([Entry("a", chance="100% if misses else 50%", quantity="1..3")]).odds(fractions=True)
    assert (odds.long_run("a"), odds.long_run("a", mean=True)) == (F(2, 3), F(4, 3))


def test_a_counter_that_is_switched_off_or_never_resets():
    entries = [Entry("a", "1 + misses", when="level > 1"), Entry("b", "1 if misses < 3 else 0"), Entry("c")]
    odds = one(entries, {"level": 1}).odds(fractions=True)
    assert (odds.long_run("b"), odds.long_run("c")) == (0, 1)


def test_a_counter_with_no_ceiling_is_cut_where_it_cannot_show():
    inner = Table([Entry("prize", chance="1/2", when="misses >= 1"), Entry(nothing=True)])
    deck = Deck({"t": [Entry(table="u", chance="(1 + misses) / (2 + 2 * misses)")], "u": inner})
    assert deck.odds("t").until("prize").mean == near(6)


def test_collecting_includes_what_only_drops_later():
    assert one([Entry("a", chance="100%"), Entry("b", chance="100%", when="misses >= 2")]).odds().collect().worst == 3


@pytest.mark.slow
def test_hooks_make_estimates():
    dealer = one([Entry("a", tags="x", data={"price": 2}), Entry("b"), Entry("c", 1e-12)]).dealer(1)
    dealer.before_roll(lambda dealer, table: dealer.override(table, "a", weight=3))
    odds = dealer.odds(max_states=20_000, call_hooks=True)
    assert (odds.method, odds["a"].method, dealer.weight("t", "a")) == ("estimated", "estimated", 1)
    assert "hooks" in odds.reason
    wait = odds.until("b")
    pairs = [(odds["a"].chance, 0.75), (odds["a"].mean, 0.75), (odds["a"].distribution[0], 0.25), (odds.empty, 0)]
    pairs += [
        (odds.tags["x"].chance, 0.75),
        (odds.mean_of("price"), 1.5),
        (odds.long_run("b"), 0.25),
        (odds["c"].chance, 0),
    ]
    pairs += [(wait.mean, 4), (wait.chance_by(2), 7 / 16), (wait.median, 3), (odds.collect(["a", "b"]).mean, 13 / 3)]
    pairs += [(entry_odds(dealer, "t", max_states=20_000, call_hooks=True)[1].chance, 0.25)]
    assert all(holds(*pair) for pair in pairs), pairs
    assert odds["c"].chance_interval[1] > 0
    assert odds.collect(["a", "b"]).worst is None
    assert dealer.odds(max_states=20_000, call_hooks=True)["a"].chance == odds["a"].chance
    for question in (odds.paths, odds.until):
        with pytest.raises(UsageError, match="cannot be calculated, since Python hooks"):
            question("c")


def test_past_the_budget_odds_are_estimated():
    deck = one([Entry(f"i{n}", n, stock=2) for n in range(1, 7)], picks=6)
    exact, estimated = deck.odds(), deck.odds(max_states=50)
    assert (exact.method, exact["i1"].chance_interval) == ("exact", None)
    assert (estimated.method, estimated.reason) == ("estimated", "it has too many states")
    assert all(holds(estimated[item].mean, exact[item].mean) for item in exact)


def test_trials_that_all_agree_still_have_an_interval():
    low, high = one([Entry("a", quantity=lambda: 2)]).odds(max_states=1)["a"].mean_interval
    assert low < 2 < high


def test_a_set_that_is_too_much_to_calculate_or_simulate():
    odds = one([Entry(f"i{n}", f"1/{2**n + 1}") for n in range(30)]).odds(max_states=1000)
    with pytest.raises(UsageError, match="too long to simulate"):
        odds.collect()


def test_a_function_is_exact_only_where_dice_are_not_allowed():
    assert one([Entry("a", lambda level: level), "b"], {"level": 3}).odds()["a"].chance == 0.75
    assert one([Entry("a", quantity=lambda: 2)]).odds(max_states=1).method == "estimated"


@pytest.mark.slow
def test_a_wide_range_is_exact():
    gold = one([Entry("gold", quantity="0..60000")]).odds()["gold"]
    assert (gold.method, gold.chance, gold.mean) == ("exact", near(60000 / 60001), near(30000))


def test_values_may_read_earlier_ones():
    values = {"size": "1d4", "other": "uniform(0, 1) * uniform(0, 1)", "price": "size * size + uniform(0, 1)"}
    assert one([Entry("a", values=values, quantity=2)]).odds(fractions=True).mean_of("price") == 16


def test_kept_work_never_changes_an_answer():
    tables = {
        f"t{n}": Table([Entry(f"i{n}", "level"), *[Entry(table=f"t{k}") for k in range(n + 1, 8)]], picks=2)
        for n in range(8)
    }
    deck = Deck(tables, {"level": 1})
    asks = [(f"t{n}", level) for level in (1, 2) for n in (3, 0, 7, 1)] * 3

    def chances(deck, table, level):
        return {item: each.chance for item, each in deck.odds(table, level=level).items()}

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(lambda ask: chances(deck, *ask), asks))
    assert answers == [near(chances(pickle.loads(pickle.dumps(deck)), *ask)) for ask in asks]


def test_plain_odds_load_no_heavy_library():
    code = "import sys, lootwright as lw; lw.Deck({'t': ['a']}).odds().until('a'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"scipy", "matplotlib"}.isdisjoint(modules)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("chance", "worst"), [("prd(2%)", 1_613), ("prd(1%)", 6_409), ("1 - 0.9 / (1 + misses)", None)]
)
def test_a_worst_case_that_is_too_unlikely_to_count_is_still_found(chance, worst):
    assert lw.Deck({"t": [lw.Entry("a", chance=chance)]}).odds().until("a").worst == worst


@pytest.mark.parametrize("rolls", [1, 3])
def test_all_long_runs_at_once_are_those_of_each_item(rolls):
    gems = lw.Table([lw.Entry("opal", stock=1), lw.Entry("jade", weight=3)])
    entries = [lw.Entry(table=lw.Table({"rag": 3, "bone": 1})), lw.Entry(table=gems, chance="50%")]
    odds = lw.Deck({"t": [*entries, lw.Entry("crown", chance="prd(10%)")]}).odds("t", rolls=rolls)
    expected = {"rag": 0.75, "bone": 0.25, "jade": 0.5, "crown": 0.1}
    assert odds.long_runs() == pytest.approx(expected) == {item: odds.long_run(item) for item in expected}


def batches(pull, wrapper):
    """The same batch twice: as a table that only rolls another, and with an entry that hides this."""
    entry, picks = wrapper
    hidden = Table([entry, Entry("never", chance=0)], picks=picks)
    return Deck({"batch": Table([entry], picks=picks), "hidden": hidden, "pull": pull})


@pytest.mark.parametrize(
    "wrapper",
    [
        (Entry(table="pull", quantity=4), 1),
        (Entry(table="pull", quantity=3, always=True), 2),
        (Entry(table="pull", cost=2), 5),
        (Entry(table="pull", quantity=2, unique=True), 3),
        (Entry(table="pull", quantity=2, chance=0.5), 1),
        (Entry(table="pull", quantity=0), 2),
    ],
)
@pytest.mark.parametrize(
    "pull",
    [
        Table([Entry("gem", chance="100% if misses >= 4 else 10%"), Entry("ore", quantity="1..2")], mode="first"),
        Table([Entry("gem", chance="100% if misses >= 5 else 0%"), Entry("ore")], mode="first"),  # it goes round
        Table([Entry("gem", stock=1), Entry("coal", stock=2), Entry("ore")], refill="empty"),
        Table([Entry("gem", stock=3), Entry("ore")]),
    ],
)
def test_the_long_run_of_a_batch_is_that_of_its_whole_rolls(pull, wrapper):
    deck = batches(pull, wrapper)
    short, long = (deck.odds(table, fractions=True) for table in ("batch", "hidden"))
    for item in ("gem", "ore"):
        for mean in (False, True):
            assert isinstance(short.long_run(item, mean=mean), F)
            assert short.long_run(item, mean=mean) == long.long_run(item, mean=mean)


def test_an_estimated_long_run_does_not_reach_past_certainty():
    dealer = one([Entry("ore")]).dealer(1)
    dealer.before_roll(lambda *_: None)
    rate = dealer.odds(max_states=1, call_hooks=True).long_run("ore")
    assert rate.interval == (near(1 - 3 / 840), 1)  # the rule of three
    assert percent(rate) == "~100% (99.64% to 100%)"


def costly(size, picks, twins=1):
    entries = [Entry(f"i{at}", 1 + at // twins, cost=1 + at // twins % 4, unique=True) for at in range(size)]
    return one(entries, picks=picks)


def test_too_many_sets_of_unique_entries_are_foreseen(monkeypatch):
    monkeypatch.setattr(picking.Picks, "_play_level", None)
    assert costly(60, 25).odds(max_states=20_000).method == "estimated"


@pytest.mark.parametrize(("size", "picks", "twins"), [(13, 6, 1), (12, 40, 1), (24, 7, 3), (30, 3, 2)])
def test_foresight_never_refuses_what_fits(monkeypatch, size, picks, twins):
    question, lens = Question(costly(size, picks, twins), "t", {}), Items({"i0"})
    with monkeypatch.context() as patch:
        patch.setattr(picking.Picks, "_foresee", lambda *_: None)
        budget = question.budget()
        question.circuit(lens, False, budget)
    budget.renew(question.max_states - budget.states_left)
    question.circuit(lens, False, budget)
    assert budget.states_left == 0


def test_tables_that_share_many_items_have_the_same_odds_in_any_order():
    random = Random(1)
    tables = {
        f"t{at}": Table(
            [Entry(table=f"t{child}") for child in random.sample(range(at + 1, 70), 3) if child < 60]
            + [Entry(f"{at}.{n}", n + 1) for n in range(30)],
            picks="1..2",
        )
        for at in range(60)
    }
    deck = Deck(tables)
    together = {name: deck.odds(name) for name in tables}
    for name in ("t1", "t2", "t9"):
        alone = Deck(tables).odds(name)
        assert {item: (each.chance, each.mean) for item, each in together[name].items()} == {
            item: near((each.chance, each.mean)) for item, each in alone.items()
        }


@pytest.mark.parametrize("max_states", [1, 10**6])
def test_objects_of_one_name_that_cannot_be_hashed_have_their_own_odds(max_states):
    weak, strong, rat = {"name": "orc", "level": 1}, {"name": "orc", "level": 5}, {"name": "rat"}
    odds = one([Entry(weak, 6), Entry(strong, 3), Entry(rat, 1)]).odds(max_states=max_states, rolls=2)
    assert list(odds) == ["orc (1)", "orc (2)", "rat"]
    assert [odds[each].mean for each in (weak, strong, "rat")] == pytest.approx([1.2, 0.6, 0.2], abs=0.15)
    with pytest.raises(KeyError, match="several items"):
        odds["orc"]
    if max_states > 1:
        assert (odds[strong].chance, odds.until(strong).mean) == near((0.51, 1 / 0.3))


def test_an_item_that_pity_does_not_touch_stays_exact():
    deck = one([Entry("gold", chance="50%"), Entry("mount", chance="0.1% + 0.01% * misses")])
    odds = deck.odds(rolls=3_000, max_states=3_000)
    assert (odds.method, odds["mount"].method, odds["gold"].method) == ("estimated", "estimated", "exact")
    assert odds["gold"].mean == near(1500)


def test_hooks_are_called_only_when_asked():
    dealer, calls = one(["a", "b"]).dealer(1), []
    dealer.on_hit(lambda *_: calls.append(1))
    with pytest.warns(UserWarning, match="call_hooks=True"):
        unasked = dealer.odds()
    refused = dealer.odds(call_hooks=False)
    assert (unasked.method, refused.method) == ("without hooks", "exact")
    assert (unasked["a"].chance, refused.until("a").mean, calls) == (0.5, 2, [])


@pytest.mark.parametrize("meddle", [lambda game: game.roll("t"), lambda game: game.override("t", "a", weight=9)])
def test_a_hook_cannot_change_the_real_dealer_while_odds_are_estimated(meddle):
    dealer = one([Entry("a", stock=5), "b"]).dealer(1)
    dealer.before_roll(lambda *_: meddle(dealer))
    with pytest.raises(UsageError, match="its first argument"):
        dealer.odds(call_hooks=True)
    assert dealer.save()["tables"] == {}


DIE = random.Random(1)
STEPS = cycle([True, False])
WEIGHTS = {1: 3}


def coin():
    return DIE.random() < 0.5


def triple(level):
    return max(1, math.floor(3 * level))


class Mode(Enum):
    HARD = 3


@dataclass(slots=True)
class Hero:
    level: int = 3
    mode: Mode = Mode.HARD

    @property
    def lucky(self):
        return coin()

    @property
    def power(self):
        return self.level


class Fate:
    def __getitem__(self, key):
        return coin()


HERO, FATE = Hero(), Fate()
GAME = SimpleNamespace(party=[HERO])


@pytest.mark.parametrize(
    "when",
    [
        *(lambda: DIE.random() < 0.5, lambda: coin(), lambda: next(STEPS), lambda toss: toss(), partial(coin)),
        *(lambda: HERO.lucky, lambda: GAME.party[0].lucky, lambda: FATE["now"]),
    ],
)
def test_a_function_that_may_be_random_is_not_taken_at_its_word(when):
    game = lw.Deck(
        {"t": [Entry(table="u", chance="100%")], "u": [Entry("a", when=when), Entry(nothing=True, weight=1e-9)]},
        {"toss": None},
    )
    odds = game.odds("t", toss=coin, max_states=20_000)
    assert (odds.method, "may be random" in odds.reason) == ("estimated", True)
    assert 0.45 < odds["a"].chance < 0.55


@pytest.mark.parametrize(
    "weight",
    [
        *(lambda level: 3 * level, triple, lambda level: WEIGHTS.get(level, 0), lambda level: abs(triple(level))),
        *(lambda: GAME.party[0].level, lambda: HERO.power, lambda: HERO.mode.value * (HERO.mode is Mode.HARD)),
    ],
)
def test_a_function_of_plain_arithmetic_is_exact(weight):
    odds = lw.Deck({"t": {"a": weight, "b": 1}}, {"level": 1}).odds()
    assert (odds.method, odds["a"].chance) == ("exact", 0.75)


def test_an_estimated_set_leaves_out_no_item_that_never_came_up():
    def chest(**rare):
        return lw.Deck({"t": Table(["a", "b", Entry("rare", 2e-6, **rare)], picks=lambda: 1)}, {"level": 1})

    with pytest.raises(UsageError, match='"rare" never came up'):
        chest().odds(max_states=20_000).collect()
    assert holds(chest(when="level > 1").odds(max_states=20_000).collect().mean, 3)


@pytest.mark.parametrize("ways", [3, 6, 7, 10, 49])
def test_what_is_certain_is_exactly_certain(ways):
    entries = [Entry("a", weight, quantity=2, tags="x") for weight in range(1, ways)]
    game = lw.Deck(
        {"t": [*entries, Entry(table="t", weight=0.7)], "none": [Entry("a", n, quantity=0) for n in range(1, ways)]}
    )
    odds = game.odds("t")
    assert odds["a"].chance == odds.tags["x"].chance == odds.long_run("a") == game.odds("none").empty == 1
    assert (odds["a"].distribution, odds.until("a").chance_by(1)) == ({2: 1}, 1)


def test_every_ten_pull_is_certain_and_what_is_not_stays_below():
    pull = [Entry("rare", chance="1 if misses >= 9 else 7%"), Entry("common")]
    game = lw.Deck({"ten": [Entry(table="pull", quantity=10)], "pull": Table(pull, mode="first")})
    assert game.odds("ten").long_run("rare") == game.odds("ten")["rare"].chance == 1
    assert one({"a": 1, "b": 1e-13}).odds()["a"].chance < 1


def test_an_only_path_has_all_of_its_item(shared):
    odds = lw.load(shared / "real/rogue.yaml").odds("level")
    only = [routes[0].share for routes in map(odds.paths, odds) if len(routes) == 1]
    assert len(only) > 50
    assert set(only) == {1}


@pytest.mark.slow
def test_a_loop_through_a_distinct_table():
    bag = Table(["ruby", "opal", Entry(table="chest")], picks=2, distinct=True)
    game = lw.Deck({"chest": ["gold", Entry(table="bag", quantity=2)], "bag": bag})
    for table in game.tables:
        odds, seen = game.odds(table), lw.simulate(game, table, trials=20_000, seed=1)
        assert odds.method == "exact"
        assert {item: odds[item].chance for item in odds} == pytest.approx(
            {item: seen[item].chance for item in seen}, abs=0.015
        )


def test_entries_that_are_tried_in_order_cannot_swap_places():
    turns = Table(["bread", Entry("egg", chance="50%"), "gruel"], mode="first", cooldown=1)
    odds = Deck({"day": [Entry(table="meal"), Entry("feast", stock=1)], "meal": turns}).odds("day")
    assert odds.long_run("egg") == near(1 / 4)  # half of the rolls in which bread sits out
