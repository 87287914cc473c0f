import csv
import json
from fractions import Fraction

import openpyxl
import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.errors import Problem, UsageError
from lootwright.formats.comparing import first_difference
from tests.export.players import in_python
from tests.frozen_decks import INPUTS, frozen_case
from tests.later_decks import later_case
from tests.test_frozen_decks import LATER, NUMBERS

FORMULAS = ["=1+1", "+2 sword", "-1 ring", "@cmd", "'=quoted"]


def plain_deck():
    chest = [
        Entry("Sword, long", 2.5, quantity="1..3", tags=["iron", "sharp"], data={"price": 15, "code": "007", "n": "5"}),
        Entry(table="gems", weight="1/3"),
        Entry(nothing=True),
        Entry("gems", chance="1/128", data={"weight": [1, None], "=key": "=value"}),
    ]
    halves = [Entry("nothing", chance="50%"), Entry("Total", chance="50%")]
    return lw.Deck({"chest": Table(chest, picks="1d3"), "gems": FORMULAS, "=halves": halves})


def rolls(deck):
    dealer = deck.dealer(1)
    return [[(drop.item, drop.quantity, drop.data) for drop in dealer.roll(name)] for name in list(deck.tables) * 300]


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "csv", "tsv", "XLSX", "db"])
def test_what_is_saved_rolls_the_same(tmp_path, suffix):
    deck = plain_deck()
    if suffix == "toml":  # which has no null
        deck = lw.Deck({"gems": deck.tables["gems"]})
    lw.save(deck, tmp_path / f"out.{suffix}")
    assert rolls(lw.load(tmp_path / f"out.{suffix}")) == rolls(deck)


def test_no_cell_can_be_taken_for_a_formula(tmp_path):
    lw.save(plain_deck(), tmp_path / "out.csv")
    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    lw.save(plain_deck(), tmp_path / "out.xlsx")
    kinds = {cell.data_type for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row}
    assert kinds == {"s", "n"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (Table([Entry("a", stock=1)]), 'an entry with "stock"'),
        (Table(["a"], once=True), 'has "once"'),
        (Table({"a": "level"}), 'the formula "level"'),
        (Table([" a"]), '"item" of entry 1 in table "t" would change'),
        (Table([Entry("a", data=[1])]), "data that is not a map"),
    ],
)
def test_a_deck_that_does_not_fit_a_sheet_leaves_the_file_alone(write, table, message):
    path = write("before", "out.csv")
    with pytest.raises(UsageError, match=f"does not fit a sheet: .*{message}"):
        lw.save(lw.Deck({"t": table}, {"level": 1}), path)
    assert path.read_text() == "before"


def test_an_unknown_extension(tmp_path):
    with pytest.raises(UsageError, match=r"(?s)not a kind of file that lootwright writes.*\.xlsx"):
        lw.save(plain_deck(), tmp_path / "out.ods")


def test_unreadable_tables_are_not_lost_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="left out.*: odd"):
        lw.save(lw.Deck({"a": ["x"]}, unreadable={"odd": Problem("why")}), tmp_path / "out.yaml")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "db"])
def test_names_that_a_format_has_other_uses_for(tmp_path, suffix):
    names = ["<<", "~", "null", "007", "1e3", "a: b", "# c", "&d", "*e", "!f", "- g", "é\n", "=", "'", '"', "a.b"]
    tables = {name: [Entry(name, tags=[name], data={name: {name: [name]}})] for name in names}
    lw.save(deck := lw.Deck(tables | {"all": names}), tmp_path / f"out.{suffix}")
    assert rolls(lw.load(tmp_path / f"out.{suffix}")) == rolls(deck)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "db"])
def test_random_decks_come_back_whole(tmp_path, suffix):
    for number in NUMBERS[:15]:
        deck = lw.Deck(json.loads(json.dumps(frozen_case(number)[0]).replace("null", "0")), INPUTS)  # TOML has none
        lw.save(deck, tmp_path / f"out.{suffix}")
        assert lw.load(tmp_path / f"out.{suffix}").dealer(1).roll("t0") == deck.dealer(1).roll("t0")


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "db", "csv", "xlsx"])
@pytest.mark.parametrize(
    "data", [{1: 10}, {"share": Fraction(1, 3)}, {"odd": float("nan")}, {"half": "\ud800"}], ids=str
)
def test_what_would_change_is_not_written(tmp_path, suffix, data):
    with pytest.raises(UsageError):
        lw.save(lw.Deck({"t": [Entry("a", data=data)]}), tmp_path / f"out.{suffix}")
    assert not [path for path in tmp_path.iterdir() if path.stat().st_size]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize(
    "formula", ["min(2d100,150)", "max(1,100) * 2d6", "(1..3) * 10", "4d6kh3 - 2", "binomial(3,1/2)"]
)
def test_a_formula_in_a_sheet_stays_the_same(tmp_path, suffix, formula):
    deck = lw.Deck({"t": Table([Entry("a", quantity=formula), "b"], picks=formula)})
    lw.save(deck, tmp_path / f"out.{suffix}")
    assert rolls(lw.load(tmp_path / f"out.{suffix}")) == rolls(deck)


def test_a_sheet_says_that_it_drops_inputs(tmp_path):
    with pytest.warns(UserWarning, match="gone: level"):
        lw.save(lw.Deck({"t": ["a"]}, {"level": 1}), tmp_path / "out.csv")


@pytest.mark.parametrize(
    "change",
    [
        {"weight": 3},
        {"quantity": "min(2d100, 15)"},
        {"when": "level <= 2"},
        {"tags": ["y"]},
        {"data": {"n": True}},
        {"values": {"b": "1d6", "a": "1d4"}},
        {"stock": 1},
    ],
)
def test_the_comparison_sees_every_key(change):
    keys = {
        "weight": 2,
        "quantity": "min(2d100,150)",
        "when": "level<2",
        "tags": ["x"],
        "data": {"n": 1},
        "values": {"a": "1d4", "b": "1d6"},
    }
    spaced = keys | {"weight": "4 / 2", "quantity": "min((2d100), 150)", "when": "level < 2"}
    one, same, other = (lw.Deck({"t": [Entry("a", **each)]}, {"level": 1}) for each in (keys, spaced, keys | change))
    assert first_difference(one, same) is None
    assert first_difference(one, other) == f'"{next(iter(change))}" of entry 1 in table "t"'


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["yaml", "json", "toml", "db"])
def test_parts_text_and_lasting_keys_are_written_too(tmp_path, suffix):
    for number in list(LATER)[:40]:
        tables, seed, calls = later_case(int(number))
        deck = lw.Deck(json.loads(json.dumps(tables).replace("null", "0")), INPUTS)
        lw.save(deck, tmp_path / f"out.{suffix}")
        assert in_python(lw.load(tmp_path / f"out.{suffix}"), seed, calls) == in_python(deck, seed, calls)


@pytest.mark.parametrize("table", [Table([Entry("a", text="{1d6} as")]), Table(["a"], stable=True)])
def test_a_sheet_has_no_place_for_them(tmp_path, table):
    with pytest.raises(UsageError, match=r'"text"|"stable"'):
        lw.save(lw.Deck({"t": table}), tmp_path / "out.csv")
