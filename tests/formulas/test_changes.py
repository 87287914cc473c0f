"""What is claimed of where a formula changes is held to its value at every point of a range."""

import random
from collections import Counter
from fractions import Fraction as F
from math import inf

import pytest

from lootwright.errors import FormulaError
from lootwright.formulas import Formula
from lootwright.formulas.changes import Changes, Line, Piece, Unknown, wholes_near
from lootwright.formulas.outcomes import outcomes

FORMS = [
    *("A + B", "A - B", "A * K", "A * B", "A / K", "K / A", "-A", "abs(A)", "A ** 2", "[K, K, K][A]"),
    *("min(A, B)", "max(A, K, B)", "clamp(A, -2, 6)", "clamp(K, A, B)"),
    *("floor(A)", "ceil(A)", "round(A)", "round(A, -1)", "A // K", "mod(A, K)", "mod(x, K)", "mod(K, A)"),
    *("A > B", "A <= K", "A == K", "A != B", "K < A <= B", "A in [K, K]", "A not in [K, 'a']"),
    *("not A", "A and B", "A or B", "A if B else K", "K if A > K else B"),
]
NUMBERS = ["0", "1", "2", "3", "5", "8", "(-3)", "0.5", "2.5"]
POINTS = [*range(-30, 31), *(F(top, 4) for top in range(-41, 42, 6))]


def random_formula(chooser, depth):
    if not depth:
        return chooser.choice([*["x"] * 9, "y", "y", "2", "1d2"])
    parts = (
        chooser.choice(NUMBERS)
        if it == "K"
        else f"({random_formula(chooser, chooser.randrange(depth))})"
        if it in "AB"
        else it
        for it in chooser.choice(FORMS)
    )
    return "".join(parts)


def result(formula, **scope):
    try:
        return outcomes(formula, scope) if formula.is_random else {formula.evaluate(scope): 1}
    except FormulaError:
        return "fails"


def changes_of(text, **keys):
    return Changes(Formula(text).root, "x", **keys)


@pytest.mark.parametrize("keys", [{}, {"scope": {"y": 3}}, {"within": Piece(-9, 14)}], ids=["free", "known", "bounded"])
def test_every_claim_holds_at_every_point(keys):
    chooser, claims = random.Random(str(keys)), Counter()
    for _ in range(300):
        try:
            formula = Formula(random_formula(chooser, 3))
        except FormulaError:
            continue
        changes, y = Changes(formula.root, "x", **keys), 3 if "scope" in keys else chooser.randint(-2, 6)
        results = {x: result(formula, x=x, y=y) for x in POINTS}
        for low, high, shape in changes.pieces:
            inside = {x: each for x, each in results.items() if low < x < high}
            if not isinstance(shape, Unknown):
                expected = {x: {shape.at(x) if isinstance(shape, Line) else shape: 1} for x in inside}
                assert inside == expected, formula
            elif shape.period == 1:
                assert all(each == inside[min(inside)] for each in inside.values()), formula
            elif shape.period:
                assert all(inside.get(x + shape.period, each) == each for x, each in inside.items()), formula
            claims[min(shape.period, 2) if isinstance(shape, Unknown) else isinstance(shape, Line) * "line"] += 1
        if "within" not in keys and changes.ceiling < inf:
            held = result(formula, x=changes.ceiling, y=y)
            assert all(each == held for x, each in results.items() if x >= changes.ceiling), formula
        if "within" not in keys and changes.is_stepped:
            tried = [result(formula, x=x, y=y) for x in wholes_near(changes.turns or [0])]
            assert all(each in tried for x, each in results.items() if x % 1 == 0), formula
    assert min(claims[kind] for kind in ("", "line", 0, 1, *[2] * ("within" not in keys))) >= 10


@pytest.mark.parametrize(
    ("text", "turns", "is_stepped", "ceiling", "period"),
    [
        ("y + 1d6", [], True, 0, 1),
        ("x >= 89", [89], True, 90, 1),
        ("x < -3", [-3], True, 0, 1),
        ("2 * x > 15 and y", [F(15, 2)], True, 8, 1),
        ("x in [3, 7]", [3, 7], True, 8, 1),
        ("min(50%, 5% + x * 1%)", [45], False, 46, 1),
        ("(min(x, 4))d6", [4], False, 5, 1),
        ("1 if x > 9 else x ** 2", [9], False, 10, 1),
        ("max(0, x - 72)", [72], False, inf, 0),
        ("x > y", [], False, inf, 0),
        ("x * x > 30", [], False, inf, 0),
        ("mod(x, 200) == 0", [], False, inf, 200),
        ("mod(2 * x + 1, 8) + y * mod(x, 6)", [], False, inf, 12),
        ("x > 50 and mod(x, 10) == y", [50], False, inf, 10),
        ("mod(x, 10) + x", [], False, inf, 0),
        ("mod(x, 1)", [], False, inf, 2),
        ("x * 1e999 > 5e999", [5], True, 6, 1),
        ("(x - 20) * 1e999 > 0", [], False, inf, 0),
    ],
)
def test_what_is_sure(text, turns, is_stepped, ceiling, period):
    changes = changes_of(text)
    assert (changes.turns, changes.is_stepped, changes.ceiling, changes.period) == (turns, is_stepped, ceiling, period)


@pytest.mark.parametrize("text", ["min(x) > 3", "3 in x", "'a' in x", "x == [1, 2]", "x in [[1], [2]]", "x[0] > 1"])
def test_nothing_is_sure_of_what_may_be_a_list(text):
    assert not changes_of(text).is_stepped


@pytest.mark.parametrize(
    ("text", "words", "is_stepped"),
    [
        ("x == 'cave' and y == 'rain'", ["cave"], True),
        ("x not in ['cave', 'mine']", ["cave", "mine"], True),
        ("x == ('cave' if y else 'mine')", ["cave", "mine"], False),
        ("capital(x) == 'Cave'", ["Cave"], False),
        ("'fire' in x", ["fire"], False),
    ],
)
def test_words(text, words, is_stepped):
    changes = changes_of(text)
    assert (list(changes.words), changes.is_stepped) == (words, is_stepped)


def test_what_cannot_be_solved_is_left_to_a_search():
    assert [meeting.at for meeting in changes_of("x > 4 and x * x > 30").meetings] == [4, None, None]


def test_a_python_function_is_not_run():
    assert Changes(Formula(lambda x: 1 / 0).root, "x").ceiling == inf


def test_the_work_is_bounded():
    text = "x"
    for _ in range(13):
        text = f"abs(2 * {text} - 1)"
    assert len(changes_of(text).pieces) < 2_500
    assert len(changes_of(" + ".join(["(x > 1)"] * 240)).pieces) == 2
