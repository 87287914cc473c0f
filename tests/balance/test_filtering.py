"""The chances that an audit gives each roll are held to the brute-force enumeration, over random decks."""

from collections import Counter, defaultdict
from fractions import Fraction
from random import Random

import pytest

import lootwright as lw
from lootwright.balance.auditing import circuits
from tests.odds.brute_force import BruteForce, Clash, TooLarge, with_parts
from tests.odds.random_decks import ITEMS, random_case


def histories(seeds):
    """Decks, each with the chance of each pair of rolls as a log with joined drops shows them."""
    for seed in seeds:
        source, _ = random_case(seed)
        try:
            deck = lw.Deck({name: lw.Table(**table) for name, table in source["tables"].items()}, source["inputs"])
            ways = BruteForce(source, 2000).outcomes("t0", 2)
        except (lw.DeckError, Clash, TooLarge):
            continue
        chances = defaultdict(Fraction)
        for chance, rolls, _ in ways:
            chances[tuple(joined(with_parts(drops)) for drops in rolls)] += chance
        yield deck, chances, Random(seed)


def joined(drops):
    return tuple(sorted(sum((Counter({drop.name: drop.quantity}) for drop in drops), Counter()).items()))


def audited(deck, rolls):
    return lw.audit(deck, [[lw.Drop(*pair) for pair in roll] for roll in rolls], "t0", rolls=len(rolls))


@pytest.mark.slow
def test_each_roll_has_its_chances_given_the_rolls_before():
    compared = 0
    for deck, chances, random in histories(range(250)):
        rolls = random.choice(sorted(chances))
        after = {pair[1]: chance for pair, chance in chances.items() if pair[0] == rolls[0]}
        result = audited(deck, rolls)
        assert all(each.p_value for each in result.comparisons)
        for each in result.comparisons:
            if (each.kind, each.test) == ("item", "rate") and not any("estimates" in it for it in result.notes):
                first = sum(chance for pair, chance in chances.items() if each.name in dict(pair[0]))
                second = sum(chance for roll, chance in after.items() if each.name in dict(roll)) / sum(after.values())
                assert each.expected == pytest.approx(first + second)
                compared += 1
    assert compared > 150


@pytest.mark.slow
@pytest.mark.parametrize("is_laid_out", [True, False])
def test_a_log_is_impossible_just_if_no_way_gives_it(monkeypatch, is_laid_out):
    def refuse(*_):
        raise circuits.Inexact

    if not is_laid_out:
        monkeypatch.setattr(circuits.Circuits, "step", refuse)
    verdicts = Counter()
    for deck, chances, random in histories(range(250, 400)):
        firsts, seconds = zip(*sorted(chances), strict=True)
        extra = joined([*(lw.Drop(*pair) for pair in random.choice(seconds)), lw.Drop(random.choice(ITEMS))])
        for second in (random.choice(firsts), random.choice(seconds), extra):
            rolls = random.choice(firsts), second
            is_possible = all(each.p_value for each in audited(deck, rolls).comparisons)
            assert is_possible == (rolls in chances)
            verdicts[is_possible] += 1
    assert min(verdicts[True], verdicts[False]) > 80


def test_a_loop_that_can_come_back_with_no_drop():
    deck = lw.Deck({"t": [lw.Entry("a", stock=2), "b", lw.Entry(table="t"), lw.Entry(table="t", quantity=2, stock=1)]})
    assert lw.audit(deck, [["a", "b"], ["a"], ["b"]]).passed
    assert not lw.audit(deck, [["a", "b"], ["a", "b"]]).passed
