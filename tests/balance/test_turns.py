"""The odds, the checks, the probes and the Minecraft writer agree on where a formula changes."""

from fractions import Fraction as F

import pytest

import lootwright as lw
from lootwright.balance.landmarks import inputs_read
from lootwright.estimate import Estimate
from lootwright.formats.minecraft.translator.conditions import Conditions
from lootwright.formats.minecraft.translator.shapes import Unfit
from lootwright.formulas import Formula
from lootwright.formulas.outcomes import outcomes
from lootwright.odds.building.counters import changes_in


def deck_with(when, **inputs):
    return lw.Deck({"t": [{"item": "gem", "when": when}, "dust"]}, inputs)


def ranges(text):
    (test,) = Conditions({"score_x": 0}).when(Formula(text.replace("X", "score_x")).root)
    return [each["scores"]["x"] for each in test.get("terms", [test])]


@pytest.mark.parametrize(
    ("text", "turns", "holding", "share_up_to_10"),
    [
        ("X > 5", [5], [{"min": 6}], F(1, 2)),
        ("2 * X > 10", [5], [{"min": 6}], F(1, 2)),
        ("X in [3, 7]", [3, 7], [{"min": 3, "max": 3}, {"min": 7, "max": 7}], 0),
        ("X + 5", [-5], [{"max": -6}, {"min": -4}], 1),
        ("abs(X - 4) < 2", [2, 4, 6], [{"min": 3, "max": 5}], F(2, 5)),
        ("min(X, 5) > 2", [2, 5], [{"min": 3}], F(4, 5)),
        ("clamp(X, 0, 5) > 2", [0, 2, 5], [{"min": 3}], F(4, 5)),
    ],
)
def test_all_find_the_same_turns(text, turns, holding, share_up_to_10):
    when = text.replace("X", "x")
    assert changes_in(Formula(when), "x").ceiling == max(0, turns[-1] + 1)
    assert sorted(inputs_read(deck_with(f"true and {when}", x=0), "t")["x"].turns) == turns
    assert ranges(text) == holding
    assert outcomes(Formula(f"not ({text.replace('X', 'uniform(0, 10)')})"), {}).get(False, 0) == share_up_to_10
    for condition, is_dead in ((when, False), (f"({when}) and not ({when})", True)):
        assert ("never-drops" in [each.kind for each in lw.check(deck_with(condition, x=0)).remarks]) == is_dead


@pytest.mark.parametrize("text", ["mod(X, 2)", "X // 3", "X * X > 30"])
def test_a_writer_refuses_what_is_not_sure(text):
    with pytest.raises(Unfit):
        ranges(text)


def test_an_enchantment_has_few_enough_levels_to_try_them_all():
    conditions = Conditions({"looting": 0})
    assert conditions.when(Formula("looting // 3").root) == conditions.when(Formula("looting >= 3").root)


def test_a_search_goes_on_where_nothing_is_sure():
    assert inputs_read(deck_with("x * x > 30", x=0), "t")["x"].turns == [5]


def test_a_search_finds_the_step_that_is_tested():
    assert 79 in inputs_read(deck_with("clamp(x, 0, 100) // 10 == 7", x=0), "t")["x"].turns


def test_a_list_is_not_taken_for_a_number():
    assert not lw.check(deck_with("min(x) < 3 and max(x) > 10", x=[1, 20])).remarks


def test_each_input_has_its_own_words():
    read = inputs_read(deck_with("biome == 'cave' and sky == 'rain'", biome="sea", sky="sun"), "t")
    assert (read["biome"].words, read["sky"].words) == (["cave"], ["rain"])


def test_a_counter_is_held_where_its_slope_ends():
    deck = lw.Deck({"t": [{"item": "gem", "chance": "min(1/2, 1/4 + misses / 4)"}]})
    assert deck.odds("t", fractions=True).long_run("gem") == F(2, 5)


@pytest.mark.parametrize("chance", ["min(50%, 5% + misses / 1e8)", "5% + clamp(misses, 0, 1e7) / 1e8"])
def test_a_slope_that_ends_out_of_reach_leaves_the_long_run_exact(chance):
    rate = lw.Deck({"t": [{"item": "gem", "chance": chance}]}).odds("t").long_run("gem")
    assert not isinstance(rate, Estimate)
    assert rate == pytest.approx(0.05, rel=1e-4)
