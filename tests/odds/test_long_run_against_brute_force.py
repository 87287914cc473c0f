"""The long run and the mean wait, held to a matrix of every world that the plain enumeration reaches."""

from contextlib import suppress
from math import inf

import numpy as np
import pytest

import lootwright as lw
from lootwright.odds import Estimate
from lootwright.odds.building import builder
from lootwright.purse import one_purse
from tests.odds.brute_force import BruteForce, Clash, TooLarge, with_parts
from tests.odds.random_decks import random_case, random_routine_case
from tests.odds.test_against_brute_force import BATCHES, check_amounts, close, quantity_of, rollable, shortcuts

pytestmark = pytest.mark.slow

__all__ = ["shortcuts"]
KINDS = [(first, make) for first in BATCHES[::3] for make in (random_case, random_routine_case)]


def with_moves(first, make):
    for case in rollable(first, make):
        if 'misses + 1"' not in repr(case):
            filters = {key: value for key, value in case.options.items() if key != "rolls"}
            try:
                yield case, BruteForce(case.source, 6000).moves("t0", **filters)
            except (Clash, TooLarge):
                continue


def matrix(moves, is_counted=lambda _: True):
    chances = np.zeros((len(moves), len(moves)))
    for world, ways in enumerate(moves):
        for chance, drops, after in ways:
            chances[world, after] += chance * is_counted(drops)
    return chances


def in_the_end(moves):
    """The share of rolls that begin in each world. To stay put half the time changes none, and ends every cycle."""
    power = (matrix(moves) + np.eye(len(moves))) / 2
    for _ in range(30):
        power = power @ power
        power /= power.sum(axis=1, keepdims=True)
    return power[0]


def amount_of(name):
    return lambda drops: quantity_of(name)(with_parts(drops))


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_long_runs_match(first, make):
    compared = 0
    for number, (case, moves) in enumerate(with_moves(first, make)):
        odds, shares = case.deck.odds("t0", fractions=number % 4 == 0, **case.options), in_the_end(moves)
        for name in sorted({*case.deck.item_names, *case.deck.tags}):
            for mean, counted in ((False, bool), (True, int)):
                gains = [sum(chance * counted(amount_of(name)(drops)) for chance, drops, _ in it) for it in moves]
                found = odds.long_run(name, mean=mean)
                assert not isinstance(found, Estimate), (name, mean, case)
                assert found == pytest.approx(shares @ np.array(gains, float), abs=1e-11), (name, mean, case)
                compared += 1
    assert compared > 200


def while_waiting(moves, amount, copies):
    """The chances of the moves between pairs of an amount short of the copies, and a world."""
    gaining = [matrix(moves, lambda drops, gain=gain: amount(drops) == gain) for gain in range(copies)]
    return np.block([[gaining[to - had] * (to >= had) for to in range(copies)] for had in range(copies)])


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_whole_waits_match(first, make):
    compared = 0
    for number, (case, moves) in enumerate(with_moves(first, make)):
        odds, copies = case.deck.odds("t0", **case.options), 1 + number % 3
        for name in [*sorted(case.deck.item_names)[:3], *sorted(case.deck.tags)]:
            wait, power = odds.until(name, copies), while_waiting(moves, amount_of(name), copies)
            waiting = [np.eye(len(power))[0]]
            for _ in range(100):
                waiting.append(waiting[-1] @ power)
            assert wait.chance_by(9) == pytest.approx(1 - waiting[9].sum(), abs=1e-12), (name, copies, case)
            assert wait.worst == next((at for at, it in enumerate(waiting) if not it.any()), None), (name, copies, case)
            rolls = np.eye(len(power))
            for _ in range(20):
                rolls, power = rolls + power @ rolls, power @ power
            assert wait.ever == pytest.approx(1 - power[0].sum(), abs=1e-8), (name, copies, case)
            if wait.ever == 1:
                assert wait.mean == close(rolls[0].sum()), (name, copies, case)
                compared += 1
    assert compared > 15


@pytest.mark.parametrize("first", BATCHES[::3])
def test_the_first_rolls_of_routines_match(first):
    for case in rollable(first, random_routine_case):
        odds = case.deck.odds("t0", **case.options)
        check_amounts(odds, case.deck.item_names, case, close)
        check_amounts(odds.tags, case.deck.tags, case, close)


@pytest.mark.parametrize(("first", "make"), KINDS[:4])
def test_what_the_tables_of_one_command_share_changes_nothing(first, make, shortcuts, monkeypatch):
    def figures(case):
        for table in reversed(case.deck.tables):
            with suppress(lw.RollError):
                odds = case.deck.odds(table, **case.options)
                for name in sorted({*case.deck.item_names, *case.deck.tags}):
                    yield from (odds.amount(name).chance, odds.amount(name).mean, odds.long_run(name))

    monkeypatch.setattr(builder, "_WORTH_SHARING", -1)
    for case, _ in with_moves(first, make):
        with one_purse(10**6):
            shared = list(figures(case))
        with monkeypatch.context() as patch:
            patch.setattr(builder, "_WORTH_SHARING", inf)
            for one, other in zip(shared, figures(case), strict=True):
                assert Estimate in (type(one), type(other)) or one == close(other), case
