"""The odds and the dealer are both held to a plain enumeration, over random decks.

Set LOOTWRIGHT_RANDOM_DECKS to try more than the default.
"""

import json
import os
from collections import Counter, defaultdict
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import inf
from typing import NamedTuple

import pytest
from scipy.stats import binom

import lootwright as lw
from lootwright.odds import Estimate, by_item, entry_odds
from lootwright.odds.budget import Inexact
from lootwright.odds.building import picks, race, sides, urn
from lootwright.odds.question import Question
from tests.odds.brute_force import BruteForce, Clash, TooLarge, has_mistake, with_parts, worth
from tests.odds.random_decks import random_case, random_pool_case

pytestmark = pytest.mark.slow

DECKS = int(os.environ.get("LOOTWRIGHT_RANDOM_DECKS", 1400))
BATCHES = range(0, DECKS, 100)


class Case(NamedTuple):
    source: dict
    deck: lw.Deck
    options: dict
    ways: list | None  # None if a card can clash

    def __repr__(self):
        return json.dumps([self.source, self.options])

    def shares(self, measure):
        """The distribution of a function of all the drops, parts included."""
        shares = defaultdict(Fraction)
        for chance, rolls, _ in self.ways:
            shares[measure([drop for drops in rolls for drop in with_parts(drops)])] += chance
        return shares


@cache
def cases(first, make=random_case, lists_prices=False):
    found = []
    for seed in range(first, first + 100):
        source, options = make(seed)
        if has_mistake(source):
            with pytest.raises(lw.DeckError):
                lw.Deck(**source)
            continue
        deck = lw.Deck(**source)
        try:
            found.append(Case(source, deck, options, BruteForce(source, 3000, lists_prices).outcomes("t0", **options)))
        except Clash:
            found.append(Case(source, deck, options, None))
        except TooLarge:
            continue
    assert len(found) > (50 if make is random_case else 25)
    return found


def rollable(first, *how):
    return [case for case in cases(first, *how) if case.ways is not None]


def quantity_of(name):
    return lambda drops: sum(drop.quantity for drop in drops if drop.name == name or name in drop.tags)


def mean(shares):
    return sum(value * chance for value, chance in shares.items())


def close(expected):
    if isinstance(expected, dict):
        return {key: close(value) for key, value in expected.items()}
    return pytest.approx(float(expected), rel=1e-9, abs=0)


def check_certain(chance, expected, case):
    """Rounding may not make a certain event less so."""
    assert expected != 1 or chance == 1, case


def check_amounts(amounts, names, case, same):
    assert set(amounts) == {name for name in names if case.shares(quantity_of(name)).get(0) != 1}, case
    for name in names:
        shares, amount = case.shares(quantity_of(name)), amounts[name]
        assert amount.distribution == same(dict(shares)), (name, case)
        assert (amount.chance, amount.mean) == (same(1 - shares[0]), same(mean(shares))), (name, case)
        check_certain(amount.chance, 1 - shares[0], case)


@pytest.mark.parametrize("first", BATCHES)
def test_odds_match(first):
    for number, case in enumerate(rollable(first)):
        fractions = number % 2 == 0
        same = (lambda expected: expected) if fractions else close
        odds = case.deck.odds("t0", fractions=fractions, **case.options)
        assert odds.method == "exact", case
        check_amounts(odds, case.deck.item_names, case, same)
        check_amounts(odds.tags, case.deck.tags, case, same)
        assert odds.empty == same(case.shares(len)[0]), case
        check_certain(odds.empty, case.shares(len)[0], case)
        if "price" in repr(case):
            total = sum(chance * worth(drops) for chance, rolls, _ in case.ways for drops in rolls)
            assert odds.mean_of("price") == same(total), case


@pytest.mark.parametrize("first", BATCHES)
def test_odds_match_item_by_item(first, monkeypatch):
    monkeypatch.setattr(by_item, "_FIRST_TRY", -1000)
    for case in rollable(first):
        odds = case.deck.odds("t0", **case.options)
        assert odds.method == "exact", case
        check_amounts(odds, case.deck.item_names, case, close)
        assert odds.empty == close(case.shares(len)[0]), case


@pytest.fixture
def shortcuts(monkeypatch):
    """Takes each shortcut that is meant for large tables, wherever it may be taken. Counts how often."""
    taken = Counter()
    monkeypatch.setattr(by_item, "_FIRST_TRY", -1000)
    monkeypatch.setattr(sides, "_FEW_SETS", 0)
    monkeypatch.setattr(picks, "_FEW_HANDS", 0)
    for owner, name in [(race.Race, "next_ring"), (race.Race, "turns"), (urn.Urn, "_draw"), (picks, "all_picks")]:
        work = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, work=work, name=name: taken.update([name]) or work(*given))
    return taken


@pytest.mark.parametrize("first", BATCHES[::2])
def test_pools_match(first, shortcuts):
    for case in rollable(first, random_pool_case):
        odds, rolls = case.deck.odds("t0", **case.options), case.options["rolls"]
        check_amounts(odds, case.deck.item_names, case, close)
        check_amounts(odds.tags, case.deck.tags, case, close)
        assert (odds.method, odds.empty) == ("exact", close(case.shares(len)[0])), case
        if "price" in repr(case):
            total = sum(chance * worth(drops) for chance, each, _ in case.ways for drops in each)
            assert odds.mean_of("price") == close(total), case
        for name in [*list(odds)[:1], *list(odds.tags)[:1]] if "slots" not in repr(case) else ():
            enough = case.shares(lambda drops: quantity_of(name)(drops) >= 2)  # noqa: B023
            assert odds.until(name, 2).chance_by(rolls) == close(enough[True]), case
    assert len(shortcuts) == 4


@pytest.mark.parametrize("first", BATCHES[1::3])
def test_shortcuts_match_on_any_deck(first, shortcuts):
    for case in rollable(first):
        odds = case.deck.odds("t0", **case.options)
        check_amounts(odds, case.deck.item_names, case, close)
        check_amounts(odds.tags, case.deck.tags, case, close)


def figures_of(deck, options, **more):
    """All that the shortcuts for pools bear on. A card's own question looks at the first drop that it has."""
    odds = deck.odds("t0", **options, **more)
    names = [*sorted(deck.item_names), *sorted(deck.tags)]
    found = {name: odds.amount(name).distribution for name in names}
    found["event"] = odds.event(f"count('{names[0]}') or count('{names[-1]}') >= 2").chance
    found["card"] = odds.event(f"count('{names[-1]}') == 1", card=names[0]).chance
    if any(each.data for table in deck.tables.values() for each in table.entries):
        found |= {"mean": odds.mean_of("price"), "totals": odds.distribution_of("price")}
    return found


@pytest.mark.parametrize("first", BATCHES[1::4])
def test_pools_too_large_to_enumerate_match_their_sets(first, shortcuts, monkeypatch):
    compared = 0
    for seed in range(first, first + 100):
        source, options = random_pool_case(seed)
        deck = lw.Deck(source["tables"], source["inputs"])
        listed = None
        with monkeypatch.context() as patch, suppress(lw.RollError, Inexact):
            patch.setattr(urn, "pool_of", lambda *_: None)
            patch.setattr(picks, "_FEW_HANDS", inf)
            patch.setattr(Question, "answer", lambda _, calculate, __: calculate(False))
            listed = figures_of(deck, options, max_states=10_000)
        if listed is not None:
            assert figures_of(deck, options) == close(listed), (source, options)
            compared += 1
    assert compared > 60


@pytest.mark.parametrize("first", BATCHES)
def test_entry_odds_match(first):
    for case in rollable(first):
        if case.options == {"rolls": 1}:
            for index, amount in enumerate(entry_odds(case.deck, "t0", fractions=True)):
                assert amount.chance == sum(chance for chance, _, hits in case.ways if index in hits), case
                assert amount.mean == sum(chance * hits.count(index) for chance, _, hits in case.ways), case


@pytest.mark.parametrize("first", BATCHES)
def test_routes_match(first):
    for case in rollable(first):
        if not any(key in repr(case) for key in ("slots", "text", "once")):
            odds = case.deck.odds("t0", fractions=True, **case.options)
            for name in list(odds)[:2]:
                means = Counter()
                for chance, rolls, _ in case.ways:
                    for drop in (drop for drops in rolls for drop in drops if drop.name == name):
                        means[drop.route] += chance * drop.quantity
                routes = odds.paths(name, 1000)
                assert [route.mean for route in routes] == sorted(means.values(), reverse=True), case
                assert sum(route.share for route in routes) == 1, case


@pytest.mark.parametrize("first", BATCHES[::4])
def test_waits_match(first):
    asked, compared = 0, Counter()
    for case in rollable(first):
        odds = case.deck.odds("t0", **{**case.options, "max_states": 3000})
        names, rolls = list(odds)[-2:], case.options["rolls"]
        if names and 'misses + 1"' not in repr(case) and odds.method == "exact":
            asked += 1
            try:
                wait, full_set = odds.until(names[0], 2), odds.collect(names)
            except lw.LootwrightError as error:
                if "cannot be filled" in str(error) or "too long to simulate" in str(error):  # in a later roll
                    continue
                raise
            compared.update(wait=wait.method == "exact", full_set=full_set.method == "exact")
            if wait.method == "exact":
                enough = case.shares(lambda drops: quantity_of(names[0])(drops) >= 2)  # noqa: B023
                assert wait.chance_by(rolls) == close(enough[True]), case
                check_certain(wait.chance_by(rolls), enough[True], case)
            if full_set.method == "exact":
                whole = case.shares(lambda drops: {drop.name for drop in drops} >= set(names))  # noqa: B023
                assert full_set.chance_by(rolls) == close(whole[True]), case
                check_certain(full_set.chance_by(rolls), whole[True], case)
    assert min(compared["wait"], compared["full_set"]) > max(20, 0.8 * asked)


def with_loop(source, **keys):
    """Its last table may roll itself twice more."""
    *_, (name, table) = source["tables"].items()
    again = {"table": name, "chance": "1/500", "quantity": 2, "id": "again", **keys}
    tables = source["tables"] | {name: table | {"entries": [again, *table["entries"]]}}
    return lw.Deck({name: lw.Table(**table) for name, table in tables.items()}, source["inputs"] | {"depth": 0})


@pytest.mark.parametrize("first", BATCHES[::3])
def test_an_endless_loop_matches_one_that_is_unrolled(first):
    compared = 0
    for case in rollable(first):
        if "misses" not in repr(case) and "slots" not in repr(case) and "once" not in repr(case):
            endless, unrolled = (
                with_loop(case.source, **keys).odds("t0", max_states=20_000, **case.options)
                for keys in ({}, {"when": "depth < 6", "with": {"depth": "depth + 1"}})
            )
            if unrolled.method == "exact" != endless.method and "cooldown" in repr(case):  # which has more states
                endless = with_loop(case.source).odds("t0", **case.options)
            for name in unrolled if unrolled.method == "exact" else ():
                compared += 1
                assert endless.method == "exact", case
                figures = [
                    (each[name].chance, each[name].mean, each[name].distribution.get(1, 0))
                    for each in (endless, unrolled)
                ]
                for one, other in zip(*figures, strict=True):  # a distribution may be past this small budget
                    assert Estimate in (type(one), type(other)) or one == pytest.approx(other, abs=1e-11), case
    assert compared


@pytest.mark.parametrize("first", BATCHES[::3])
def test_an_override_matches_the_deck_that_says_the_same(first):
    for case in rollable(first):
        *_, (name, table) = case.source["tables"].items()
        entry, *others = table["entries"]
        if "weight" in entry and "misses" not in str(entry):
            dealer = case.deck.dealer(1)
            dealer.override(name, entry["id"], weight=7, enabled=True)
            edited = {key: value for key, value in entry.items() if key != "when"} | {"weight": 7}
            source = {**case.source, "tables": case.source["tables"] | {name: table | {"entries": [edited, *others]}}}
            try:
                ways = BruteForce(source, 3000).outcomes("t0", **case.options)
            except (Clash, TooLarge):
                continue
            check_amounts(dealer.odds("t0", **case.options), case.deck.item_names, case._replace(ways=ways), close)


def brute_result(drops):
    return tuple(
        (drop.name, drop.quantity, drop.tags, tuple((slot, brute_result(each)) for slot, each in drop.parts or ()))
        for drop in drops
    )


def dealt_result(drops):
    return tuple(
        (drop.name, drop.quantity, drop.tags, tuple((slot, dealt_result(each)) for slot, each in drop.parts.items()))
        for drop in drops
    )


@pytest.mark.parametrize("first", BATCHES)
def test_dealer_matches(first):
    trials = 300
    for case in rollable(first):
        chances = Counter()
        for chance, rolls, _ in case.ways:
            chances[tuple(map(brute_result, rolls))] += chance
        filters = {key: value for key, value in case.options.items() if key != "rolls"}
        dealers = (case.deck.dealer(seed) for seed in range(first * trials, (first + 1) * trials))
        seen = Counter(
            tuple(dealt_result(dealer.roll("t0", **filters)) for _ in range(case.options["rolls"]))
            for dealer in dealers
        )
        assert seen.keys() <= chances.keys(), case
        counts, shares = [seen[result] for result in chances], [float(each) for each in chances.values()]
        tails = [*binom.cdf(counts, trials, shares), *binom.sf([count - 1 for count in counts], trials, shares)]
        assert min(tails) > 1e-9, case


@pytest.mark.parametrize("first", [*BATCHES[:4], *BATCHES[7:10]])
def test_a_roll_that_can_clash_has_no_odds(first):
    clashing = [case for case in cases(first) if case.ways is None]
    assert clashing
    for case in clashing:
        with pytest.raises(lw.RollError, match="cannot be filled"):
            case.deck.odds("t0", **case.options)
