"""Decks with variables: the odds and the dealer, held to the plain enumeration."""

from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy.stats import binom

import lootwright as lw
from lootwright.odds import Estimate, entry_odds
from lootwright.odds.markov import hitting_time, long_run
from tests.odds.brute_force import BruteForce, Clash, TooLarge, with_parts, worth
from tests.odds.random_decks import random_schedule_case, random_variable_case
from tests.odds.test_against_brute_force import (
    BATCHES,
    brute_result,
    check_amounts,
    close,
    dealt_result,
    mean,
    quantity_of,
    rollable,
    shortcuts,
)
from tests.odds.test_long_run_against_brute_force import amount_of, in_the_end

pytestmark = pytest.mark.slow

__all__ = ["shortcuts"]
KINDS = [(first, random_variable_case) for first in BATCHES[::3]] + [(it, random_schedule_case) for it in BATCHES[::7]]
EVENTS = {
    "u >= 2": lambda u, v, dropped: u >= 2,
    "u > v": lambda u, v, dropped: u > v,
    "mod(u, 2) == 1 and v > 0": lambda u, v, dropped: u % 2 == 1 and v > 0,
    "v >= 3": lambda u, v, dropped: v >= 3,
    "count('NAME') and u < 2": lambda u, v, dropped: dropped and u < 2,
}


def ways_of(case, **changes):
    return BruteForce(case.source, 6000).ways("t0", **case.options | changes)


def some_event(case, random):
    """Its text, and whether it holds for some variables and drops."""
    name, text = random.choice(sorted(case.deck.item_names) or [""]), random.choice([*EVENTS])
    text = text if name else "u >= 2"
    return text.replace("NAME", name), lambda values, drops: bool(
        EVENTS[text](**values, dropped=amount_of(name)(drops))
    )


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_all_items_at_once_match(first, make):
    for case in rollable(first, make):
        odds = case.deck.odds("t0", fractions=True, **case.options)
        assert odds.method == "exact", case
        check_amounts(odds, case.deck.item_names, case, lambda expected: expected)
        if "price" in repr(case):
            total = sum(chance * worth(drops) for chance, rolls, _ in case.ways for drops in rolls)
            assert odds.mean_of("price") == total, case
        for index, amount in enumerate(entry_odds(case.deck, "t0")) if case.options == {"rolls": 1} else ():
            assert amount.mean == close(sum(chance * hits.count(index) for chance, _, hits in case.ways)), case


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_item_by_item_matches(first, make, shortcuts):
    for case in rollable(first, make):
        odds = case.deck.odds("t0", **case.options)
        check_amounts(odds, case.deck.item_names, case, close)
        check_amounts(odds.tags, case.deck.tags, case, close)
        assert (odds.method, odds.empty) == ("exact", close(case.shares(len)[0])), case


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_variables_and_events_match(first, make, shortcuts):
    random = Random(first)
    for number, case in enumerate(rollable(first, make)):
        odds, ways = case.deck.odds("t0", fractions=number % 3 == 0, **case.options), ways_of(case)
        for name, amount in odds.variables.items():
            shares = defaultdict(Fraction)
            for chance, world, _ in ways:
                shares[world.variables[name]] += chance
            assert amount.distribution == close(dict(shares)), (name, case)
            assert amount.mean == pytest.approx(mean(shares), abs=1e-12), (name, case)
        text, holds = some_event(case, random)
        expected = sum(chance for chance, world, rolls in ways if holds(world.variables, sum(rolls, ())))
        assert odds.event(text).chance == close(expected), (text, case)


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_dealer_matches(first, make):
    trials = 200
    for case in rollable(first, make):
        chances, seen = Counter(), Counter()
        for chance, world, rolls in ways_of(case):
            chances[tuple(map(brute_result, rolls)), *world.variables.values()] += chance
        filters = {key: value for key, value in case.options.items() if key != "rolls"}
        for dealer in map(case.deck.dealer, range(trials)):
            rolls = tuple(dealt_result(dealer.roll("t0", **filters)) for _ in range(case.options["rolls"]))
            seen[rolls, *dealer.variables.values()] += 1
        assert seen.keys() <= chances.keys(), case
        counts, shares = [seen[result] for result in chances], [float(each) for each in chances.values()]
        tails = [*binom.cdf(counts, trials, shares), *binom.sf([count - 1 for count in counts], trials, shares)]
        assert min(tails) > 1e-9, case


def done_by(case, rolls, gain, enough):
    """The chance of having gained enough by each roll. It merges equal worlds, so as to reach further."""
    brute = BruteForce(case.source, 20_000)
    filters = {key: value for key, value in case.options.items() if key != "rolls"}
    waiting, done = {None: (Fraction(1), brute.start, 0)}, [0]
    for _ in range(rolls):
        later = {}
        for chance, brute.start, had in waiting.values():
            for share, world, (drops,) in brute.ways("t0", 1, **filters):
                if (total := had + gain(world.variables, drops)) < enough:
                    key = repr((world[:5], total))
                    later[key] = (later.get(key, [0])[0] + chance * share, world._replace(**FRESH), total)
        waiting = later
        done.append(1 - sum(chance for chance, _, _ in waiting.values()))
    return done


FRESH = {"seen": frozenset(), "parts": (), "bans": (), "own_hits": (), "handed": ()}


def by_schedule(module, monkeypatch):
    """A list of what it gives from now on: None where there is no schedule."""
    given, original = [], module._by_schedule
    monkeypatch.setattr(module, "_by_schedule", lambda *it: given.append(original(*it)) or given[-1])
    return given


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_waits_match(first, make, monkeypatch):
    random, compared, scheduled = Random(first), 0, by_schedule(hitting_time, monkeypatch)
    for case in rollable(first, make)[:40]:
        odds = case.deck.odds("t0", max_states=2_000, **case.options)
        (text, holds), name = some_event(case, random), random.choice(sorted(case.deck.item_names) or [None])
        asked = [(odds.event(text), 1, holds), (name, 2, lambda _, drops: amount_of(name)(drops))]  # noqa: B023
        for sought, copies, gain in asked[: 1 + bool(name)]:
            try:
                expected, wait = done_by(case, 6, gain, copies), odds.until(sought, copies)
            except (Clash, TooLarge, lw.RollError, lw.UsageError):  # as one with no end, and no end of states
                continue
            if wait.method == "exact":
                assert [wait.chance_by(rolls) for rolls in range(7)] == pytest.approx(expected, abs=1e-12), (
                    text,
                    name,
                    case,
                )
                assert expected[6] < 1 or (wait.worst, wait.mean) == (expected.index(1), close(7 - sum(expected)))
                compared += 1
    assert compared > 25
    assert make is random_variable_case or sum(map(bool, scheduled)) > 10


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_long_runs_match(first, make, monkeypatch):
    compared, scheduled = 0, by_schedule(long_run, monkeypatch)
    for case in rollable(first, make):
        if 'misses + 1"' in repr(case) or "* misses" in repr(case):
            continue
        try:
            moves = BruteForce(case.source, 4000).moves("t0", **{k: v for k, v in case.options.items() if k != "rolls"})
        except (Clash, TooLarge):
            continue
        odds, shares = case.deck.odds("t0", **case.options), in_the_end(moves)
        for name in sorted({*case.deck.item_names, *case.deck.tags}):
            gains = [sum(chance for chance, drops, _ in it if quantity_of(name)(with_parts(drops))) for it in moves]
            found = odds.long_run(name)
            assert not isinstance(found, Estimate), (name, case)
            assert found == pytest.approx(shares @ np.array(gains, float), abs=1e-11), (name, case)
            compared += 1
    assert compared > 20
    assert make is random_variable_case or sum(map(bool, scheduled)) > 10
