import csv

import openpyxl
import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.errors import Problem, UsageError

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
        (Table([" a"]), "that a cell would change"),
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
