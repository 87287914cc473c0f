"""Whatever a user types gets an answer or one of our own errors. For a long run: --hypothesis-profile long."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw

ODD = st.text(st.characters(exclude_categories=["Cs"]), max_size=3)
FORMULA = "base base.name base.price base.tags gems level quantity price 0 1 2.5 1e99 50% 1d6 1d6! 4dF 1..3 'x' 'gem' + - * / // ** == >= , ( ) [ ] . if else and not in"
KEYS = "item name weight chance rate min max rolls drops items entries pools results table die roll id tags key subtable 1 2 1-3 4-6 guaranteed no_drop_weight"
CELLS = st.sampled_from(
    [None, True, 0, 1, 2, 50, 100, -1, 0.5, 1e30, "", "a", "b", "-", "5%", "1-3", "2d6", "1/8", "[[a]]"]
)
DOCUMENTS = st.recursive(
    CELLS,
    lambda it: st.lists(it, max_size=4) | st.dictionaries(st.sampled_from([*KEYS.split(), ""]), it, max_size=4),
    max_leaves=20,
)
LINES = [
    "|d4|Find|",
    "|a|b|c|",
    "|-|-|",
    "-|-",
    "|1-3|x|",
    "|4|y|",
    "|4|`dice: [[#^a]]`|",
    "|1|![[a#^b]]\\|Find|",
    "||",
    "|",
    "^a",
    "^b",
]
LINES += [
    "# T (d4)",
    "**T**",
    "- x",
    "- 1-2 y ^b",
    "1. z",
    "    - w",
    "> |1|q|",
    "```",
    "---",
    "",
    "",
    "<div>",
    "[[",
    "-",
]


def phrases(words, joiner=" "):
    return st.lists(st.sampled_from(words) | ODD, max_size=9).map(joiner.join)


def deck_with(text):
    gems = [lw.Entry("gem", data={"price": 3}, tags="red"), lw.Entry(nothing=True)]
    card = lw.Table(slots={"base": "gems"}, values={"price": "base.price"}, text=text)
    return lw.Deck({"card": card, "gems": gems}, {"level": 1})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@given(
    st.lists(
        phrases([*FORMULA.split(), "a(", "join(", "capital("]).map("{{{}}}".format)
        | st.sampled_from(["{{", "}}", "{", "}", " "]),
        max_size=3,
    )
)
def test_a_template(pieces):
    with suppress(lw.LootwrightError):
        (drop,) = deck_with("".join(pieces)).dealer(1).roll("card")
        assert isinstance(drop.text, str)


@given(
    phrases([*FORMULA.split(), "count('gem')", "count('red')", "total('price')", "count(", "total("]),
    st.sampled_from([None, "card", "gem"]),
)
def test_an_event(condition, card):
    with suppress(lw.LootwrightError):
        assert 0 <= deck_with("x").odds("card", rolls=2).event(condition, card=card).chance <= 1


@given(DOCUMENTS)
def test_plain_data(folder, document):
    (folder / "a.json").write_text(json.dumps(document))
    with suppress(lw.LootwrightError):
        assert lw.load(folder / "a.json").tables


@given(phrases(LINES, "\n"))
def test_a_note(folder, text):
    (folder / "a.md").write_text(text, "utf-8")
    with suppress(lw.LootwrightError):
        assert lw.load(folder / "a.md").tables
