"""A dealer's chances, held to its exact odds."""

from math import sqrt
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import Entry, Table
from tests.odds.random_decks import random_case, random_pool_case, random_routine_case, random_variable_case
from tests.odds.test_against_brute_force import BATCHES, rollable

EXAMPLES = Path(__file__).parents[2] / "examples"


def compared(dealer, table, **options):
    """Its method, once it is found to agree with the odds, and to have changed nothing."""
    before, found = dealer.save(), dealer.chances(table, **options)
    assert dealer.save() == before
    odds = dealer.odds(table, **options)
    for shares, amounts in ((found.items, odds), (found.tags, odds.tags)):
        expected = {name: amount.chance for name, amount in amounts.items()}
        if found.method == "exact":
            assert shares == pytest.approx(expected, rel=1e-9, abs=1e-16)
        assert shares.keys() <= expected.keys()
        assert all(abs(shares.get(name, 0) - it) <= 0.005 + 5 * sqrt(it / 500) for name, it in expected.items())
        assert list(shares.values()) == pytest.approx(sorted(shares.values(), reverse=True))
    return found.method


@pytest.mark.slow
@pytest.mark.parametrize("first", BATCHES[::4])
@pytest.mark.parametrize("make", [random_case, random_pool_case, random_routine_case, random_variable_case])
def test_random_decks(first, make):
    methods = []
    for seed, case in enumerate(rollable(first, make)):
        filters = {key: value for key, value in case.options.items() if key != "rolls"}
        dealer, twin = case.deck.dealer(seed), case.deck.dealer(seed)
        for _ in range(case.options["rolls"]):
            try:
                methods.append(compared(dealer, "t0", **filters))
            except AssertionError as error:
                raise AssertionError(case) from error
            assert dealer.roll("t0", **filters) == twin.roll("t0", **filters)
    assert methods.count("exact") > 0.9 * len(methods)


@pytest.mark.parametrize(
    ("file", "table"),
    [
        ("gacha", "pull"),
        ("banners", "king banner"),
        ("cards", "enemy"),
        ("level_up", "level up"),
        ("free_player", "day"),
    ],
)
def test_examples_as_play_goes_on(file, table):
    dealer = lw.load(EXAMPLES / f"{file}.yaml").dealer(1)
    for _ in range(4):
        assert compared(dealer, table) == "exact"
        for _ in range(25):
            dealer.roll(table)


def test_independent_hits_are_not_branched():
    gems = Table({f"gem {at}": at + 1 for at in range(200)})
    rare = [
        Entry(f"relic {at}", chance=10.0**-at, quantity="12d6 - 41", values={"hp": "uniform(1, 9)"})
        for at in range(1, 16)
    ]
    chest = Table([Entry(table=gems, tags=["gem"]), Entry(nothing=True, weight=9), *rare[:3]], picks="1d3 * 20")
    assert compared(lw.Deck({"chest": chest}).dealer(1), "chest") == "exact"
    assert lw.Deck({"t": [rare[-1].replace(quantity=1), *gems.entries]}).dealer(1).chances().items["relic 15"] == 1e-15


@pytest.mark.parametrize(
    "table",
    [
        Table([Entry(f"gem {at}", at + 1, unique=True) for at in range(40)], picks=6),
        Table([Entry("x", 5), Entry(table="t", quantity=2), Entry("y", 5)]),
        Table([Entry("x", quantity="uniform(0, 2)")]),
        Table([Entry("x", chance=lambda: 0.25)]),
    ],
)
def test_past_its_bound_it_estimates(table):
    assert compared(lw.Deck({"t": table}).dealer(1), "t") == "estimated"


def test_overrides_the_world_and_hooks():
    deck = lw.Deck({"t": Table([Entry("crown", stock=1), "dust"], scope="world", stable=True)})
    dealer, calls = deck.dealer(1, world=(world := deck.dealer(0))), []
    world.override("t", "crown", weight=3)
    assert dealer.chances() == ("exact", {"crown": 0.75, "dust": 0.25}, {})
    dealer.on_hit(lambda *_: calls.append(1))
    assert (dealer.chances(exclude="dust"), calls) == (("without hooks", {"crown": 1}, {}), [])
    assert world.left("t") == {"crown": 1}


def test_a_roll_that_can_fail_raises_and_changes_nothing():
    dealer = lw.Deck(
        {"t": Table([Entry("x", stock=1, quantity="1 / (2 - n)")], set={"n": "1d2"})}, variables={"n": 0}
    ).dealer(1)
    with pytest.raises(lw.RollError, match="division"):
        dealer.chances()
    assert (dealer.left("t"), dealer.variables) == ({"x": 1}, {"n": 0})
