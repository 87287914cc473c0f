import pickle
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright.errors import FormulaError
from lootwright.formulas import Formula
from tests.chances import assert_follows, assert_mean

SCOPE = {"level": 4, "biome": "cave", "luck": 0.1, "misses": 0, "d2x": 7}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("floor(100 * 29%)", 29),
        ("luck + 0.2 == 0.3", True),
        ("[round(2.5), round(-2.5), round(0.49), round(1.005, 2)]", (3, -2, 0, Fraction(101, 100))),
        ("[ceil(-1.5), floor(-1.5), abs(-2), -7 // 2, mod(-7, 3)]", (-1, -2, 2, -4, 2)),
        ("[min(3, level), max([1, 9]), clamp(level, 5, 6)]", (3, 9, 5)),
        ("[-2 ** 2, 2 ** -1, 2 ** 3 ** 2, 8 ** (1/3), 1 - 2 - 3]", (-4, Fraction(1, 2), 512, 2, -4)),
        ("1 <= level < 4", False),
        ("not level > 9 and biome in ['cave', \"mine\"]", True),
        ("level not in [1] or 1 / (level - 4) > 0", True),
        ("1 if level < 2 else 2 if level < 5 else 3", 2),
        ("[[1, 2], [3, 4]][1][level - 4]", 3),
        ("10 * (level > 3) + d2x", 17),
        ("[1e3, .5, 007, 25 %, TRUE, MAX(1, 2)]", (1000, Fraction(1, 2), 7, Fraction(1, 4), True, 2)),
        ("6 × 2 − 2", 10),
        ("(level)d1 + 3D1kh2 + 0d6", 6),
        ("floor(60 / (((100 + 60) / 100) ** 1 - 1))", 100),
    ],
)
def test_values(text, value):
    assert Formula(text).evaluate(SCOPE) == value


def test_diablos_no_drop():
    formula = Formula("floor(60 / (((100 + 60) / 100) ** n - 1))")
    assert [formula.evaluate({"n": n}) for n in range(1, 9)] == [100, 38, 19, 10, 6, 3, 2, 1]


@pytest.mark.parametrize(("rate", "step"), [("5%", 0.003801658303553139), ("25%", 0.08474409185231699), ("75%", 2 / 3)])
def test_dotas_constants(rate, step):
    formula = Formula(f"prd({rate})")
    assert [float(formula.evaluate({"misses": n})) for n in (0, 999)] == pytest.approx([step, 1], rel=1e-13)


arithmetic = st.recursive(
    st.integers(0, 20).map(lambda n: (str(n), f"Fraction({n})")),
    lambda inner: st.builds(
        lambda a, sign, b, form: tuple(form.format(f"{x} {sign} {y}") for x, y in zip(a, b, strict=True)),
        inner,
        st.sampled_from(["+", "-", "*", "/", "* -"]),
        inner,
        st.sampled_from(["{}", "({})"]),
    ),
)


@given(arithmetic)
def test_arithmetic_is_pythons_in_fractions(texts):
    try:
        expected = eval(texts[1], {"Fraction": Fraction})
    except ZeroDivisionError:
        with pytest.raises(FormulaError, match="division by zero"):
            Formula(texts[0])
    else:
        assert Formula(texts[0]).constant == expected


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("2 +", 4, "ends too soon"),
        ("2d6 * (level", 13, 'Add ")"'),
        ("2..5 * level", 6, "needs brackets"),
        ("1 + 2..5", 6, "needs brackets"),
        ("5..2", 2, "lower end first"),
        ("0,5", 2, "decimal point"),
        ("level % 2", 7, "mod(a, b)"),
        ("level = 2", 7, "=="),
        ("flor(2)", 1, 'Did you mean "floor"'),
        ("clamp(1, 2)", 1, "clamp(x, low, high)"),
        ("1 + 1 / (level - 4)", 7, "division by zero"),
        ("biome * 1000", 7, "is text"),
        ("biome == 3", 7, "quotes"),
        ("[1, 2][level - 5]", 7, "no index -1"),
        ("binomial(3, 25)", 13, "25%"),
        ("__import__('os')", 1, "no function"),
        ("(level).real", 8, "unexpected"),
        ("10001d6", 1, "10,000"),
        ("1d0", 1, "sides"),
        ("9 ** 9 ** 9", 3, "1,000 digits"),
        ("1e999999999", 1, "1,000 digits"),
        pytest.param("(" * 500 + "1", 51, "nested", id="brackets"),
        pytest.param("level" + "+1" * 4000, 504, "nested", id="chain"),
        pytest.param("1" * 20_000, 1, "longer", id="long"),
    ],
)
def test_errors_point_at_the_column(text, column, words):
    with pytest.raises(FormulaError) as caught:
        Formula(text).evaluate(SCOPE)
    assert words in str(caught.value)
    assert caught.value.problems[0].place.column == column


def test_a_long_run_of_misses_stays_quick_and_close():
    assert float(Formula("1.0001 ** misses").evaluate({"misses": 10**6})) == pytest.approx(1.0001**10**6, rel=1e-9)


WORDS = "level biome 0 1 2.5 1e300 d d6 kh kl2 % ( ) [ ] , .. + - * / // ** < == in not and or if else true 'a' "
WORDS += 'min( round( clamp( mod( prd( binomial( uniform( " é ٣ ²'


@settings(max_examples=1500)
@given(st.lists(st.sampled_from([*WORDS.split(), " "]), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_value_or_our_error(text):
    try:
        value = Formula(text).evaluate(SCOPE, lw.Stream(1))
    except FormulaError as error:
        assert error.problems[0].fix  # noqa: PT017
    else:
        assert isinstance(value, int | Fraction | str | tuple)


@pytest.mark.parametrize(
    ("text", "count", "sides", "rule"),
    [
        ("3d6+2", 3, 6, lambda faces: sum(faces) + 2),
        ("4d4kh3", 4, 4, lambda faces: sum(faces) - min(faces)),
        ("2d20kl", 2, 20, min),
        ("d%", 1, 100, sum),
        ("-1..2", 1, 4, lambda faces: faces[0] - 2),
        ("binomial(3, 25%)", 3, 4, lambda faces: faces.count(1)),
    ],
)
def test_dice_follow_their_faces(text, count, sides, rule):
    ways = [rule(faces) for faces in product(range(1, sides + 1), repeat=count)]
    dice = lw.Dice(text, seed=1)
    assert_follows([dice.roll() for _ in range(8_000)], {value: ways.count(value) for value in set(ways)})


def test_uniform_gives_floats():
    dice = lw.Dice("uniform(1, top)", seed=1, top=3)
    values = [dice.roll() for _ in range(2_000)]
    assert all(type(value) is float and 1 <= value < 3 for value in values)
    assert_mean(values, 2)


def test_dice_are_reproducible_and_can_be_pickled():
    dice = lw.Dice("(level)d1000", seed="x", level=2)
    twins = [pickle.loads(pickle.dumps(dice)), lw.Dice("(level)d1000", seed="x", level=2)]
    assert [twin.roll() for twin in twins] == [dice.roll()] * 2
