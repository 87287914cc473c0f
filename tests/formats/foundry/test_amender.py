import json
import shutil

import pytest

import lootwright as lw
from lootwright.balance.amending import write_back

JSON = """{
\t"name": "T", "formula": "<1d3|1d7>",
\t"results": [
\t\t{"text": "caf\\u00e9 \x92 🐀", "weight": <1|5>, "range": [ 1, <1|5> ], "rangeL": 1, "rangeH": <1|5>},
\t\t{"text": "b", "range": [<2,3|6,7>]<|, "weight": 2>}
\t]
}"""
YAML = """# ours
name: T
results:
  - text: >-
      a long
      one
    weight: <1|5>  # rare
    range:
      - 1
      - <1|5>
  - text: b
    range: [<2, 3|6, 7>]<|
    weight: 2>
formula: <1d3|1d7>
"""
LINE = JSON.replace("\n", "").replace('"name"', '"_id": "t", "name"')
NEDB = f'{{"_id": "t", "name": "T", "results": []}}\n{LINE}\n{{"_id":  "item"}}\n'


def side(text, index):
    """Each <old|new> as one of its sides."""
    first, *rest = text.split("<")
    return first + "".join(each.split(">", 1)[0].split("|")[index] + each.split(">", 1)[1] for each in rest)


def amend(path, position, table="T", whole=None, **keys):
    deck = lw.load(path)
    entries = list(deck.tables[table].entries)
    entries[position] = entries[position].replace(**keys)
    return write_back(deck, lw.Deck({**deck.tables, table: deck.tables[table].replace(entries=entries)}), whole=whole)


@pytest.fixture
def table(write):
    def make(formula, *results, **keys):
        listed = [{"text": text, "range": [low, high], **dict(*more)} for text, low, high, *more in results]
        return write(json.dumps({"name": "T", "formula": formula, "results": listed, **keys}), "t.json")

    return make


def stored(path, key):
    return [each.get(key) for each in json.loads(path.read_text())["results"]]


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(("name", "text"), [("t.json", JSON), ("t.yml", YAML), ("t.db", NEDB)])
def test_a_weight_moves_ranges_and_formula_and_no_other_byte(write, name, text, mark, ending):
    text = mark + text.replace("\n", ending)
    path = write(side(text, 0), name)
    written = amend(path, 0, weight=5)
    assert path.read_bytes() == side(text, 1).encode()
    assert written.notes == ['Table "T" rolls 1d7 in place of 1d3, with new ranges and with weights to match.']


def test_two_dice_become_one_and_the_others_keep_their_ways(table):
    path = table("2d6", ("high", 8, 12), ("low", 2, 6))
    amend(path, 0, weight=20)
    assert (stored(path, "range"), stored(path, "weight")) == ([[21, 35], [1, 20]], [15, 20])


def test_overlaps_stay_and_what_only_a_modifier_reaches_stays_out_of_reach(table):
    path = table("1d6", ("all", 1, 6), ("some", 3, 4), ("over", 7, 9), ("under", -2, 0))
    [note] = amend(path, 1, weight=6).notes
    assert stored(path, "range") == [[1, 10], [5, 10], [11, 13], [-2, 0]]
    assert "Do not use Normalize" in note


def test_a_table_with_no_formula_keeps_none(table):
    path = table("", ("a", 1, 1, {"weight": 2}), ("b", 1, 1))
    amend(path, 1, weight=6)
    assert (json.loads(path.read_text())["formula"], stored(path, "weight")) == ("", [2, 6])


def test_a_fraction_scales_the_table(table):
    path = table("1d2", ("a", 1, 1), ("b", 2, 2), replacement=False)
    amend(path, 0, whole="scale", weight=0.25)
    assert stored(path, "range") == [[1, 25], [26, 125]]


def test_a_result_in_a_file_of_its_own(write, tmp_path):
    write('{"_id": "t", "_key": "!tables!t", "name": "T", "formula": "1", "results": ["r"]}', "my/t.json")
    result = write('{"_key": "!tables.results!t.r", "text": "a", "weight": 1, "range": [1, 1]}', "my/r.json")
    assert "build it again" in amend(tmp_path / "my", 0, weight=3).notes[1]
    assert result.read_text() == '{"_key": "!tables.results!t.r", "text": "a", "weight": 3, "range": [1, 3]}'


@pytest.mark.parametrize(
    ("old", "quantity", "new"),
    [
        ("[[2d4]] rats", "3d6", "[[3d6]] rats"),
        ("<p>[[/r 2d4]]{2d4} @UUID[Actor.a]{rats}</p>", "2..5", "<p>[[/r 1d4+1]]{1d4+1} @UUID[Actor.a]{rats}</p>"),
        ("[[2d4]] rats", 3, "[[3]] rats"),
        ("[[2d4]] <b>rats</b>", "floor(1d6/2)", "<b>rats</b><p>× [[floor(1d6/2)]]</p>"),
        ("Potion (large)", "1d6!", "Potion (large)<p>× [[1d6x]]</p>"),
        ("Potion<p>× 2</p>", 1, "Potion"),
    ],
)
def test_a_count(table, old, quantity, new):
    path = table("1", (old, 1, 1))
    amend(path, 0, quantity=quantity)
    assert stored(path, "text") == [new]


@pytest.mark.parametrize(
    ("more", "name", "keys", "why"),
    [
        ({}, "T", {"weight": 0}, "a whole number from 1 up"),
        ({}, "T", {"weight": 2 * 10**9}, "more than 1,000,000,000 sides"),
        ({}, "T", {"quantity": "binomial(3, 0.5)"}, "Foundry cannot roll"),
        ({"type": 1, "collection": "Item", "resultId": "x"}, "T", {"quantity": 2}, "a link to a document has no count"),
        ({"range": [1, 2]}, "T#1", {"chance": "50%"}, "no chance of its own"),
        ({"range": [1, 2]}, "T", {"quantity": 2}, 'also entry 1 of "T#1"'),
        ({"drawn": True}, "T", {"weight": 2}, "marked as drawn"),
    ],
)
def test_what_cannot_be_said_there_is_refused(table, more, name, keys, why):
    path = table("1d3", ("a", 1, 1, more), ("b", 2, 2), ("c", 3, 3))
    before = path.read_bytes()
    with pytest.raises(lw.UsageError, match=why):
        amend(path, 0, name, **keys)
    assert path.read_bytes() == before


def test_a_zip_is_refused(table, tmp_path):
    table("1", ("a", 1, 1))
    with pytest.raises(lw.UsageError, match="it is in a zip"):
        amend(shutil.make_archive(tmp_path / "my", "zip", tmp_path, "t.json"), 0, weight=2)
