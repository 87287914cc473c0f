"""Against the decimal module, whose results seeds have always had."""

from decimal import Context, Overflow
from fractions import Fraction

import pytest

import lootwright as lw
from lootwright.formulas import arithmetic
from lootwright.formulas.powers import significant

WORKING, RESULT = (Context(prec=digits, Emax=1000, Emin=-1000) for digits in (60, 50))


def as_decimal(value):
    return WORKING.divide(value.numerator, value.denominator)


def reference(base, exponent):
    try:
        found = Fraction(RESULT.plus(WORKING.power(as_decimal(base), as_decimal(exponent))))
    except Overflow:
        return None
    return found if abs(found) < 10**1000 else None


def ours(base, exponent):
    try:
        return arithmetic.power(base, exponent)
    except arithmetic.NoValue:
        return None


def test_random_powers():
    stream = lw.Stream("powers")
    for _ in range(3000):
        base = Fraction(*[1 + stream.below(10 ** stream.choice([1, 2, 5, 70, 300])) for _ in "ab"])
        exponent = Fraction(2 * stream.integer(-300, 300) + 1, 2 * stream.choice([1, 2, 5, 7, 50, 10**65]))
        if abs(base - 1) > 1e-9 and abs(exponent) > 1e-9:
            assert ours(base, exponent) == reference(base, exponent), (base, exponent)


@pytest.mark.parametrize("zeros", [5, 19, 20, 21, 45, 60, 300, 900])
def test_a_result_near_1_keeps_the_digits_of_its_distance(zeros):
    fine, tiny = Context(prec=2_000), Fraction(3, 10**zeros)
    for base, exponent in [(1 - tiny, Fraction(5, 2)), (1 + tiny, 10**4), (Fraction(1, 3), tiny), (1 - tiny, 1 / tiny)]:
        right = fine.power(*[fine.divide(each.numerator, each.denominator) for each in (base, exponent)])
        assert abs((1 - ours(base, exponent)) / (1 - Fraction(right)) - 1) < 1e-25
    deck = lw.Deck({"t": [lw.Entry("comet", chance="1 - (1 - 1e-60) ** 2.5"), lw.Entry("star", chance="1 - (1 - 1e-70) ** 50 * (1 - 1e-70) ** 50")]})  # fmt: skip
    assert [deck.odds()[name].chance for name in ("comet", "star")] == pytest.approx([2.5e-60, 1e-68], rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("base", "exponent"),
    [
        *[("8", "1/3"), ("1/4", "73/2"), ("1/4", "71/2"), ("100", "3/2"), ("1", "1e900"), ("0", "1/2"), ("2", "1e-1100")],
        *[("1.05", "20000"), ("-1.0001", "20001"), ("-1.0001", "-20000"), ("0.5", "1e500"), ("2", "1e500")],
        *[("10", "999.5"), ("10", "1000.5"), ("10", "-1030.5"), ("10", "-1049.2"), ("10", "-1049.5"), ("0.1", "20000")],
        ("1." + "0" * 58 + "1", "1e61"),
    ],
)  # fmt: skip
def test_exact_results_ties_and_the_ends_of_the_range(base, exponent):
    base, exponent = (each.numerator if each.denominator == 1 else each for each in map(Fraction, (base, exponent)))
    assert ours(base, exponent) == reference(base, exponent)


def test_a_half_goes_to_the_even_side():
    assert [significant(Fraction(text), 2) for text in ("125", "135", "-0.0995", "0.1251", "0")] == [
        120,
        140,
        Fraction("-0.1"),
        Fraction("0.13"),
        0,
    ]
