import contextlib
import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright import limits
from lootwright.formats.deck_files import STARTER, read_deck
from lootwright.formats.document import DECK_KEYS, to_document
from lootwright.formats.json_schema import json_schema

ROOT = Path(__file__).parents[2]
OUR_DECKS = [*sorted(STARTER.parent.glob("*.yaml")), *sorted((ROOT / "examples").glob("*.yaml"))]


def error_of(path):
    with pytest.raises(lw.LootwrightError) as caught:
        lw.load(path)
    return str(caught.value).replace(f"{path.parent}/", "").replace(f"{path.parent}\\", "")


def test_the_form_of_an_error(write):
    path = write("tables:\n  goblin:\n    entries:\n      - {item: crown, chance: 25}\n", "game.yaml")
    assert error_of(path).splitlines() == [
        'game.yaml:4:31: table "goblin": chance 25 is more than 1',
        "  - {item: crown, chance: 25}",
        "                          ^",
        "Write 25% or 0.25.",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", 'tables:\r\n  é:\r\n    pikcs: 2\r\n    entries:\r\n    - {table: gone}\r\n    - {item: é, weight: "2 * lvl"}'),
        ("a.json", '{"tables":\n\t{"\\ud83d\\ude00":\n\t{"pikcs": 2,\n"entries": [\n{"table": "gone"},\n{"item": "é", "weight": "2 * lvl"}]}}}'),
        ("a.toml", '\n[tables."é"]\npikcs = 2\nentries = [\n{table = "gone"},\n{item = "é", weight = "2 * lvl"}]'),
    ],
)  # fmt: skip
def test_all_mistakes_are_listed_at_their_places(write, name, text):
    with pytest.raises(lw.DeckError) as caught:
        lw.load(write(text, name))
    places = [problem.place for problem in caught.value.problems]
    assert [(each.line, each.text[each.column - 1 :].strip('"')[:3]) for each in places] == [
        (3, "pik"),
        (5, "gon"),
        (6, "lvl"),
    ]


def test_the_three_formats_give_the_same_deck(write):
    files = [
        write("inputs: {x: 1.5}\ntables: {t: {picks: 2, entries: [{item: 7, chance: 0.25, unique: true, data: {n: 1}}]}}"),
        write('{"inputs": {"x": 1.5}, "tables": {"t": {"picks": 2, "entries": [{"item": 7, "chance": 0.25, "unique": true, "data": {"n": 1}}]}}}', "d.JSON"),
        write("inputs = {x = 1.5}\n[tables.t]\npicks = 2\n[[tables.t.entries]]\nitem = 7\nchance = 0.25\nunique = true\ndata.n = 1", "d.toml"),
    ]  # fmt: skip
    entry = {"item": "7", "chance": 0.25, "unique": True, "data": {"n": 1}}
    expected = {"inputs": {"x": 1.5}, "tables": {"t": {"picks": 2, "entries": [entry]}}}
    assert [to_document(lw.load(each)) for each in files] == [expected] * 3


def test_names_stay_as_typed(write):
    names = ["no", "007", "1:30", "null", "1.10", "true", "~", "2024-01-01"]
    entries = "".join(f"\n    - {{item: {name}, always: yes}}" for name in names)
    assert [drop.item for drop in lw.load(write(f"tables:\n  1:\n    entries:{entries}")).dealer().roll("1")] == names


def test_data_is_text_unless_json_would_read_it_otherwise(write):
    deck = lw.load(write("tables: {t: {entries: [{item: a, data: [no, 007, 1e3, '5', -2, true, True, null, .5]}]}}"))
    assert deck.dealer().roll()[0].data == ["no", "007", 1000.0, "5", -2, True, "True", None, ".5"]


def test_a_list_where_a_formula_belongs_is_that_formula(write):
    entry = """{item: a, quantity: "prices[1]", values: {spot: [2d1, [true, "'x'"]]}}"""
    deck = lw.load(write(f"tables: {{t: {{let: {{prices: [5, 10]}}, entries: [{entry}]}}}}"))
    assert deck.dealer().roll() == [lw.Drop("a", 10, {"spot": [2, [True, "x"]]})]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(write, encoding):
    assert lw.load(write("tables: {t: {entries: [Épée brûlée]}}".encode(encoding))).dealer().pick() == "Épée brûlée"


def test_anchors_and_merges(write):
    deck = lw.load(write("tables: {t: {entries: [&a {item: a, quantity: 2, always: true}, {<<: *a, item: b}]}}"))
    assert deck.dealer().roll() == [lw.Drop("a", 2), lw.Drop("b", 2)]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("a.yaml", "tables: {t: {entries: {gold: 1,000}}}", "write numbers as 1000"),
        ("a.yaml", "tables: {t: {entries: {sword:3}}}", "Put a space after the colon: sword: 3"),
        ("a.yaml", "tables: {t: {entries: [{item: a, weight: max(1, level)}]}}", '"max(1, level)"'),
        ("a.yaml", "tables:\n  t:\n    entries:\n      gold: 1,000", "no thousands separator"),
        ("a.yaml", "tables:\n  t:\n    entries:\n      gold:", '"gold" has no value'),
        ("a.yaml", "tables: {t: {entries: {a: 1, a: 2}}}", '1:30: "a" is there twice'),
        ("a.json", '{"tables": {"t": {"entries": {"a": 1, "a": 2}}}}', '1:39: "a" is there twice'),
        ("a.toml", "[tables.t.entries]\na = 1\na = 2\n", "a.toml:3"),
        ("a.yaml", "tables:\n\tt: 1", "tabs"),
        ("a.yaml", "tables: {t: [", "not valid YAML"),
        ("a.yaml", "tables: {}\n---\ntables: {}", "one document"),
        ("a.yaml", "tables: !!python/object/apply:os.getcwd []", "no YAML tags"),
        ("a.yaml", "tables: &loop [*loop]", "no finished anchor"),
        ("a.yaml", "", "no tables"),
        ("a.yaml", "sword", "must be a map"),
        ("a.yaml", "goblin: {entries: [{item: a, unique: true}]}", 'put it under "tables:"'),
        ("a.json", '{"tables": {"t": {"entries": {"a": NaN}}}}', "not a finite number"),
        ("a.json", '{"tables": {"t": {"entries": {"a": null}}}}', "null"),
        ("a.json", '{"tables": {,}}', "not valid JSON"),
        ("a.toml", "[tables.t]\nentries = [{item = 'a', chance = 25%}]", 'chance = "25%"'),
        pytest.param("a.yaml", LAUGHS, "aliases repeat more than the limit", id="aliases"),
        pytest.param("a.yaml", "a: " + "[" * 500, "nested more than the limit", id="deep yaml"),
        pytest.param("a.json", '{"tables": ' + "[" * 100_000, "nested more than the limit", id="deep json"),
        pytest.param("a.toml", "a = " + "[" * 100_000, "nested more than the limit", id="deep toml"),
    ],
)
def test_files_that_cannot_be_read(write, name, text, words):
    message = error_of(write(text, name))
    assert message.startswith(name)
    assert words in message


def test_a_missing_or_huge_file(tmp_path):
    assert "cannot be read" in error_of(tmp_path / "a.yaml")
    with open(tmp_path / "a.yaml", "wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "larger than the limit" in error_of(tmp_path / "a.yaml")


def test_includes_are_relative_and_may_use_each_others_names(write):
    write(
        "tables: {weapons: {entries: [{item: axe, quantity: level}]}, card: {slots: {x: weapons, y: weapons}}}",
        "lib/base.yaml",
    )
    write("include: [base.yaml]\ntables: {weapons: {extend: weapons, picks: 2}}", "lib/more.yaml")
    write('include = "base.yaml"\ntables.big = {extend = "weapons", max_drops = 1}', "lib/other.toml")
    deck = lw.load(
        write(
            "include: [lib/more.yaml, lib/other.toml]\ninputs: {level: 3}\ntables: {card: {extend: card, slots: {y: big}}}"
        )
    )
    assert str(deck.dealer().roll()[0]) == "card (x: axe x3 + axe x3, y: axe x3)"


def test_a_mistake_in_an_included_file_is_shown_there(write):
    write("tables:\n  u: {entries: {a: -1}}", "common.yaml")
    assert error_of(write("include: [common.yaml]")).startswith('common.yaml:2:20: table "u"')


@pytest.mark.parametrize(
    ("include", "words"),
    [("other.yaml", "in a circle"), ("gone.yaml", "cannot be read"), ("lootwright:fantsy", '"lootwright:fantasy"')],
)
def test_bad_includes(write, include, words):
    write("include: [deck.yaml]", "other.yaml")
    message = error_of(write(f"include: [{include}]"))
    assert ".yaml:1:11: " in message
    assert words in message


def test_the_schema_has_every_key():
    schema = json.loads(json.dumps(json_schema()))
    assert schema["properties"].keys() == set(DECK_KEYS)
    assert schema["definitions"]["table"]["properties"].keys() == lw.Table.READERS.keys()
    assert schema["definitions"]["entry"]["properties"].keys() == lw.Entry.KEYS.keys()
    for entry in ({"item": "a", "wieght": 1}, {"item": "a", "chance": 25}, {"weight": 1}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({"tables": {"t": {"entries": [entry]}}}, schema)


@pytest.mark.parametrize("path", OUR_DECKS, ids=lambda path: path.name)
def test_our_decks_fit_the_schema(path):
    jsonschema.validate(yaml.safe_load(path.read_text("utf-8")), json.loads(json.dumps(json_schema())))
    assert lw.load(path).tables


values = st.recursive(
    st.sampled_from(["t", "u", "a", "level", "left", "misses", "1d3", "50%", "first", "skip", "empty", "", 0, 1, 2, -1, 0.5, True, None]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["level", "a", "not"]), inner, max_size=2),
    max_leaves=3,
)  # fmt: skip
entries = st.builds(
    dict.__or__,
    st.sampled_from([{"item": "a"}, {"table": "t"}, {"table": "u"}, {"nothing": True}]),
    st.dictionaries(st.sampled_from(list(lw.Entry.KEYS)), values, max_size=2),
)
tables = st.builds(
    dict.__or__,
    st.fixed_dictionaries({"entries": st.lists(entries, min_size=1, max_size=2)}),
    st.dictionaries(st.sampled_from(list(lw.Table.READERS)), values, max_size=1),
)


@settings(max_examples=800)
@given(tables, st.dictionaries(st.sampled_from(["inputs", "expect", "tables"]), values, max_size=1))
def test_any_document_gives_a_deck_or_our_error(table, keys):
    text = json.dumps({"inputs": {"level": 1}, "tables": {"t": table, "u": {"entries": ["a"]}}} | keys)
    with contextlib.suppress(lw.DeckError, lw.RollError):
        deck = read_deck("fuzz.yaml", lw.load, lambda _: text)
        assert all(drop.quantity >= 1 for drop in deck.dealer(1).roll("t"))


@pytest.mark.parametrize("line", ["- item:\xa0coin", "\xa0\xa0- coin", "-\xa0coin"])
def test_a_no_break_space_is_named(write, line):
    with pytest.raises(lw.DeckError, match=r":4:\d+: this is a no-break space"):
        lw.load(write(f"tables:\n  t:\n    entries:\n      {line}\n"))
    assert list(lw.load(write("tables: {t: {entries: [10\xa0gp, 'a:\xa0b']}}")).item_names) == ["10\xa0gp", "a:\xa0b"]
