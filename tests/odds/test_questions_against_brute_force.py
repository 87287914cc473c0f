"""Events, distributions of totals, mixes and sets of tags, held to the plain enumeration."""

import copy
from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import pytest

import lootwright as lw
from lootwright.odds import Estimate
from tests.odds.brute_force import BruteForce, Clash, TooLarge, with_parts, worth
from tests.odds.random_decks import random_case, random_pool_case, random_routine_case
from tests.odds.test_against_brute_force import BATCHES, check_amounts, close, quantity_of, rollable, shortcuts

pytestmark = pytest.mark.slow

__all__ = ["shortcuts"]
KINDS = [*[(first, random_case) for first in BATCHES], *[(first, random_pool_case) for first in BATCHES[::3]]]
CONDITIONS = {
    "A and B": lambda a, b, price: a and b,
    "A >= 2 or not B": lambda a, b, price: a >= 2 or not b,
    "A > B": lambda a, b, price: a > b,
    "A == 1": lambda a, b, price: a == 1,
    "total('price') > 4": lambda a, b, price: price > 4,
    "A and total('price') >= 2 * B + 3": lambda a, b, price: a and price >= 2 * b + 3,
}


def some_condition(case, random):
    """Its text, and whether it holds for some drops."""
    a, b = random.choices(sorted({*case.deck.item_names, *case.deck.tags}), k=2)
    text = random.choice([each for each in CONDITIONS if "total" not in each or "'price':" in str(case.source)])

    def holds(drops):
        every = list(with_parts(drops))
        return bool(CONDITIONS[text](quantity_of(a)(every), quantity_of(b)(every), worth(drops)))

    return text.replace("A", f"count('{a}')").replace("B", f"count('{b}')"), holds


def results(case):
    return [(chance, [drop for drops in rolls for drop in drops]) for chance, rolls, _ in case.ways]


def may_be_estimated(case):
    """An entry for a table rolls values for drops that are kept or read."""
    entries = [entry for table in case.source["tables"].values() for entry in table.get("entries", ())]
    return any("table" in entry and "values" in entry for entry in entries)


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_events_match(first, make, shortcuts):
    random, exact = Random(first), 0
    for number, case in enumerate(each for each in rollable(first, make, True) if each.deck.item_names):
        odds = case.deck.odds("t0", fractions=number % 3 == 0, max_states=50_000, **case.options)
        cards = [drop.name for _, drops in results(case) for drop in with_parts(drops) if drop.parts]
        for card in [None, random.choice(cards or sorted(case.deck.item_names))]:
            (text, holds), (given, is_given) = some_condition(case, random), some_condition(case, random)
            if random.random() < 0.5:
                given, is_given = None, lambda _: True
            ways = Counter()
            for chance, drops in results(case):
                judged = [drops] if card is None else [[drop] for drop in with_parts(drops) if drop.name == card]
                ways[any(map(holds, judged))] += chance * is_given(drops)
            event = odds.event(text, card=card, given=given)
            if not ways.total():
                with pytest.raises(lw.LootwrightError, match="cannot be given"):
                    event.chance  # noqa: B018
            elif not (may_be_estimated(case) and isinstance(event.chance, Estimate)):
                exact += 1
                expected = Fraction(ways[True], ways.total())
                assert event.chance == (expected if number % 3 == 0 or expected == 1 else close(expected)), (
                    (text, card, given),
                    case,
                )
    assert exact > 60


@pytest.mark.parametrize(("first", "make"), KINDS)
def test_distributions_of_totals_match(first, make, shortcuts):
    exact = 0
    for case in rollable(first, make, True):
        if "'price':" in str(case.source):
            expected = defaultdict(Fraction)
            for chance, drops in results(case):
                expected[worth(drops)] += chance
            found = case.deck.odds("t0", max_states=50_000, **case.options).distribution_of("price")
            if not (may_be_estimated(case) and isinstance(next(iter(found.values())), Estimate)):
                exact += 1
                assert (found, list(found)) == (close(dict(expected)), sorted(expected)), case
    assert exact > 20


@pytest.mark.parametrize(("first", "make"), KINDS[::3])
def test_waits_for_events_and_tags_match(first, make, shortcuts):
    random, exact = Random(first), 0
    for case in rollable(first, make, True):
        if not case.deck.tags or 'misses + 1"' in repr(case) or "slots" in repr(case) or "text" in repr(case):
            continue
        odds, rolls = case.deck.odds("t0", **{**case.options, "max_states": 3000}), case.options["rolls"]
        text, holds = some_condition(case, random)
        names = [*sorted(case.deck.tags)[:2], *sorted(case.deck.item_names)[:3]]
        try:
            wait, full_set = odds.until(odds.event(text)), odds.collect(names)
        except lw.LootwrightError as error:
            assert "too long to simulate" in str(error)  # noqa: PT017
            continue
        if wait.method == full_set.method == "exact":
            exact += 1
            expected = sum(chance for chance, each, _ in case.ways if any(map(holds, each)))
            assert wait.chance_by(rolls) == close(expected), (text, case)
            whole = case.shares(lambda drops: all(quantity_of(name)(drops) for name in names))  # noqa: B023
            assert full_set.chance_by(rolls) == close(whole[True]), case
    assert exact > 10


@pytest.mark.parametrize(("first", "make"), KINDS[::2])
def test_a_mix_matches_its_rolls_in_turn(first, make, shortcuts):
    random, compared = Random(first), 0
    for case in rollable(first, make):
        tables = list(case.source["tables"])
        mix = {name: random.randint(1, 2) for name in random.sample(tables, min(2, len(tables)))}
        options = case.options | {"rolls": random.randint(1, 2)}
        try:
            ways = BruteForce(case.source, 3000).outcomes(list(Counter(mix).elements()), **options)
        except (Clash, TooLarge):
            continue
        compared += 1
        odds, mixed = case.deck.odds(mix, **options), case._replace(ways=ways, options=options | mix)
        check_amounts(odds, case.deck.item_names, mixed, close)
        check_amounts(odds.tags, case.deck.tags, mixed, close)
    assert compared > 10


@pytest.mark.parametrize(("first", "make"), [*KINDS[::3], *[(first, random_routine_case) for first in BATCHES[::4]]])
def test_an_edit_moves_only_what_its_table_affects(first, make, shortcuts):
    random, spared = Random(first), 0
    for case in rollable(first, make):
        edited = copy.deepcopy(case.source)
        name, table = random.choice([(name, it) for name, it in edited["tables"].items() if "entries" in it])
        random.choice(table["entries"]).update(random.choice([{"when": "level > 1"}, {"stock": 1}, {"cooldown": 1}]))
        try:
            after = case._replace(deck=lw.Deck(edited["tables"], edited["inputs"]))
            after = after._replace(ways=BruteForce(edited, 3000).outcomes("t0", **case.options))
        except (lw.DeckError, Clash, TooLarge):
            continue
        sides = [each.deck.odds("t0", **case.options).affected_by({name}) for each in (case, after)]
        for subject in {*case.deck.item_names, *case.deck.tags}.difference(*sides[0], *sides[1]):
            assert after.shares(quantity_of(subject)) == case.shares(quantity_of(subject)), (subject, edited, case)
            spared += 1
    assert spared > 10
