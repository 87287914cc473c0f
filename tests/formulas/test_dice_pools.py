"""Dice that explode, reroll and count, and Fate dice: against every way that they can fall, and published figures."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import lootwright as lw
from lootwright.errors import FormulaError
from lootwright.formulas import Formula, is_name
from lootwright.formulas.outcomes import mean, outcomes
from tests.chances import assert_follows


def listed(count, faces, total, rerolls=()):
    die = [again if face in rerolls else face for face, again in product(faces, repeat=2)]
    ways = Counter(map(total, product(die, repeat=count)))
    return {value: Fraction(number, ways.total()) for value, number in ways.items()}


D6 = range(1, 7)
CASES = {
    "2d6r1": listed(2, D6, sum, [1]),
    "2d6r<3": listed(2, D6, sum, [1, 2]),
    "2D6R<=3 + 1": listed(2, D6, lambda faces: sum(faces) + 1, [1, 2, 3]),
    "d6r>5": listed(1, D6, sum, [6]),
    "4dF": listed(4, (-1, 0, 1), sum),
    "3dfkl2": listed(3, (-1, 0, 1), lambda faces: sum(sorted(faces)[:2])),
    "3d4r1kh2": listed(3, range(1, 5), lambda faces: sum(sorted(faces)[1:]), [1]),
    "3d6cs>=5": listed(3, D6, lambda faces: sum(face >= 5 for face in faces)),
    "(1 + 1)d(6)r1cs6": listed(2, D6, lambda faces: faces.count(6), [1]),
    "2d6cs<3 > 0": listed(2, D6, lambda faces: min(faces) < 3),
    "1d6!=3": {True: Fraction(5, 6), False: Fraction(1, 6)},
}


@pytest.mark.parametrize("text", CASES)
def test_the_odds_and_the_rolls(text):
    assert outcomes(Formula(text), {}) == CASES[text]
    dice = lw.Dice(text, seed=1)
    assert_follows([dice.roll() for _ in range(6000)], CASES[text])


def test_an_exploding_die():
    chances = outcomes(Formula("1d6!"), {})
    assert [chances.get(total, 0) for total in (5, 6, 7, 12, 13)] == [
        Fraction(1, 6),
        0,
        Fraction(1, 36),
        0,
        Fraction(1, 216),
    ]
    assert sum(chances.values()) == 1
    dice = lw.Dice("1d6!", seed=1)
    assert_follows(
        [min(dice.roll(), 13) for _ in range(9000)],
        {total: chances[total] for total in range(1, 12) if total != 6} | {13: Fraction(1, 36)},
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [("1d6!", 4.2), ("3d2!", 9), ("2d6r<3", 25 / 3), ("6d10!cs>=8", 2), ("1d4r1!", 23 / 8 + 5 / 16 * 10 / 3)],
)
def test_means(text, expected):
    assert mean(Formula(text), {}) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    "text", ["1d1!", "4d6!kh3", "4d6kh3cs>3", "2d6!r1", "2d6r1r2", "2d6cs", "2d6r", "2d6!!", "1d6!>4"]
)
def test_what_is_refused(text):
    with pytest.raises(FormulaError):
        Formula(text)


def test_an_input_may_still_be_called_df():
    assert (is_name("df"), is_name("dF"), Formula("2 * df").evaluate({"df": 3})) == (True, True, 6)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("1d4x", "1d4!"),
        ("2d6r", "2d6r1"),
        ("2d6r<3", "2d6r<3"),
        ("4df + 5", "4dF + 5"),
        ("3d10x10cs>=8 + 1", "3d10!cs>=8 + 1"),
    ],
)
def test_foundry_rolls_them(write, theirs, ours):
    results = [{"type": "text", "text": "low", "range": [1, 2]}, {"type": "text", "text": "high", "range": [3, 999]}]
    deck = lw.load(write(str({"name": "t", "formula": theirs, "results": results}).replace("'", '"'), "table.json"))
    assert deck.odds("t")["low"].chance == pytest.approx(
        sum(chance for total, chance in outcomes(Formula(ours), {}).items() if total <= 2)
    )
