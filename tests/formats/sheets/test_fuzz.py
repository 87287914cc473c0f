import csv
import io
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright.errors import UsageError
from lootwright.formats.options import ROLES

WORDS = "Item Weight Chance % Table Type Min Max From To Qty Picks Tags Roll d6 2d6 d100 Subtable Monster Total table id item_id Number"
VALUES = (
    "a b Gem: 0 1 2 3 6 00 1-3 4-6 5+ 50% 0.5 1,5 1,000 1/3 -1 — 1e999 1d0 [[a]] nothing 2024-01-05 # --- =1 ^a int 2dF"
)
TEXT = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn", "Co"]), max_size=6)
CELLS = st.sampled_from([*WORDS.split(), *VALUES.split(), *[""] * 12, "Roll twice", "x (roll d6)", "1 y"]) | TEXT
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "even": st.just(True),
        "header": st.booleans(),
        "blank": st.sampled_from([0, 1]),
        "gaps": st.sampled_from(["nothing", "reroll"]),
        "overlaps": st.just("all"),
        "die": st.sampled_from(["d6", "x", "1d6/2"]),
        "columns": st.dictionaries(st.sampled_from("AB*"), st.sampled_from(ROLES), max_size=2),
    },
)
NAMES = CELLS.filter(str.strip).filter(str.isascii)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


def saved(folder, rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    (folder / "loot.csv").write_bytes(text.getvalue().encode("utf-8-sig"))
    return folder / "loot.csv"


@settings(max_examples=400)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=7), OPTIONS)
def test_any_grid_gives_a_deck_or_a_message(folder, rows, options):
    try:
        deck = lw.load(saved(folder, rows), **options)
    except lw.LootwrightError as error:
        message = str(error)
    else:
        assert deck.tables
        return
    assert "loot.csv" in message


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.from_regex(r"Z[a-z]{2,6}([ ,;'] ?[a-z]{1,4})?", fullmatch=True),
        st.integers(1, 99999),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([[], [["Loot of the north, part 2"], []]]),
    st.booleans(),
)
def test_weights_survive_any_way_of_saving(folder, shares, weights, separator, mark, title, is_reversed):
    rows = [
        ["Item", "Weight"],
        *([name, f"{weight // 100}{mark}{weight % 100:02}"] for name, weight in weights.items()),
    ]
    deck = lw.load(saved(folder, title + [row[::-1] if is_reversed else row for row in rows], separator))
    assert shares(deck) == {name: Fraction(weight, sum(weights.values())) for name, weight in weights.items()}


@settings(max_examples=150)
@given(
    st.dictionaries(
        NAMES,
        st.dictionaries(NAMES, st.fractions(1, 99), min_size=1, max_size=3),
        min_size=1,
        max_size=3,
    )
)
def test_a_sheet_that_was_written_reads_back(folder, shares, tables):
    deck = lw.Deck(tables)
    (folder / "out.csv").unlink(missing_ok=True)
    with suppress(UsageError):
        lw.save(deck, folder / "out.csv")
    if (folder / "out.csv").exists():
        again = lw.load(folder / "out.csv")
        assert {name: shares(again, name) for name in again.tables} == {name: shares(deck, name) for name in tables}
