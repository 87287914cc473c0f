from collections import Counter
from fractions import Fraction as F

import pytest

from lootwright.errors import FormulaError
from lootwright.formulas import Formula
from lootwright.formulas.outcomes import TooManyOutcomes, mean, outcomes, whole_outcomes


@pytest.mark.parametrize(
    "text",
    [
        "round(3 * U)",
        "ceil(2 - U * 5)",
        "10 * round(U / 2, 1)",
        "min(2, 1 + 4 * U) + max(0, 1)",
        "clamp(6 * U, 1.5, 4)",
        "abs(4 * U - 1)",
        "5 if 0.2 < U <= 0.5 else 1",
        "(10 * U) // 3",
        "mod(10 * U, 4)",
        "-(U * 3) + 4",
        "1 + (3 * U in [1, 2])",
        "1 + (3 * U not in [1, 2, 'x'])",
        "1 + (3 * U == 1)",
    ],
)
def test_rounding_a_uniform_is_exact(text):
    """Every break lies on the grid, so its midpoints give the exact shares."""
    on_grid = Counter(Formula(text.replace("U", "u")).evaluate({"u": F(2 * n + 1, 240)}) // 1 for n in range(120))
    expected = {value: F(count, 120) for value, count in on_grid.items()}
    assert whole_outcomes(Formula(text.replace("U", "uniform(0, 1)")), {}) == expected


@pytest.mark.parametrize("text", ["uniform(0, 1) / 0", "uniform(0, 1) == 'a'"])
def test_a_mistake_is_not_taken_for_too_many_outcomes(text):
    with pytest.raises(FormulaError):
        outcomes(Formula(text), {})


def test_a_uniform_with_dice():
    assert outcomes(Formula("floor(uniform(0, 1d2))"), {}) == {0: F(3, 4), 1: F(1, 4)}
    assert mean(Formula("max(1, uniform(0, 2)) * 1d3"), {}) == F(5, 2)


@pytest.mark.parametrize(
    "text", ["uniform(0, 1)", "floor(uniform(0, 1) + uniform(0, 1))", "floor(uniform(1, 3) ** 2)", "1 / uniform(-1, 2)"]
)
def test_what_is_not_spread_evenly_is_not_listed(text):
    with pytest.raises(TooManyOutcomes):
        outcomes(Formula(text), {})
