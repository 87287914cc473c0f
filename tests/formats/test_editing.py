import copy
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lootwright.errors import DeckError, UsageError
from lootwright.formats import editing
from lootwright.formats.document import long_entries
from lootwright.formats.editing.text import is_same, value_at


def apply(edit, name, text, path, *arguments):
    file = editing.EditedFile(name, text)
    if edit == "insert":
        last = len(value_at(file.append(path[:-1], arguments).document, path[:-1])) - 1
        return file.move((*path[:-1], last), path[-1]).text
    return getattr(file, edit)(path, *arguments).text


YAML = """\
# Our deck
tables:
  # The first boss
  boss:   # hard
    picks: 2
    entries:
      # money
      - {item: gold,  weight: 3}  # plenty
      - item: crown  # rare
        chance: 1%
      - épée  # plain
  arms:
    entries:
      dagger: 6  # common
      # two hands
      spear: 3
  tiny: {entries: {a: 1, b: 2}}
# The end
"""
TOML = """\
# Our deck
[tables.boss]   # hard
picks = 2
entries = [
  # money
  {item = "gold",  weight = 3},  # plenty
  {item = "crown", chance = "1%"},  # rare
  "épée",  # plain
]

[tables.arms.entries]
dagger = 6  # common
# two hands
"spear" = 3

[[tables.tiny.entries]]
item = "a"  # first
[[tables.tiny.entries]]
item = "b"
"""
JSON = """\
{"tables": {
\t"boss": {
\t\t"picks": 2,
\t\t"entries": [
\t\t\t{"item": "gold",  "weight": 3.50},
\t\t\t{"item": "crown", "chance": "1%"},
\t\t\t"épée"
\t\t]
\t},
\t"arms": {"entries": {"dagger": 6, "spear": 3}},
\t"tiny": {"entries": {"a": 1, "b": 2}}
}}
"""
TEXTS = {"deck.yaml": YAML, "deck.toml": TOML, "deck.json": JSON}
BOSS, ARMS = ("tables", "boss", "entries"), ("tables", "arms", "entries")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("syntax", "edit", "arguments", "old", "new"),
    [
        ("yaml", "set_value", ((*BOSS, 0, "weight"), 4.5), "weight: 3}", "weight: 4.5}"),
        ("yaml", "set_value", ((*BOSS, 0, "when"), "max(1, a)"), "weight: 3}", "weight: 3, when: 'max(1, a)'}"),
        ("yaml", "set_value", ((*BOSS, 1, "stock"), 1), "1%\n", "1%\n        stock: 1\n"),
        ("yaml", "set_value", ((*BOSS, 2, "weight"), 2), "- épée", "- {item: épée, weight: 2}"),
        ("yaml", "set_value", ((*ARMS, "dagger", "weight"), 7), "dagger: 6", "dagger: 7"),
        ("yaml", "set_value", ((*ARMS, 0, "item"), "a: b"), "dagger: 6", "'a: b': 6"),
        (
            "yaml",
            "set_value",
            ((*ARMS, "spear", "stock"), 1),
            "dagger: 6  # common\n      # two hands\n      spear: 3",
            "- {item: dagger, weight: 6}  # common\n      # two hands\n      - {item: spear, weight: 3, stock: 1}",
        ),
        ("yaml", "set_value", (("inputs", "level"), 1), "2}}\n", "2}}\ninputs:\n  level: 1\n"),
        ("yaml", "remove", ((*BOSS, 1),), "      - item: crown  # rare\n        chance: 1%\n", ""),
        ("yaml", "remove", ((*BOSS, 0, "weight"),), ",  weight: 3", ""),
        ("yaml", "remove", ((*BOSS, 0),), "      # money\n      - {item: gold,  weight: 3}  # plenty\n", ""),
        ("yaml", "remove", ((*ARMS, 1),), "      # two hands\n      spear: 3\n", ""),
        ("toml", "remove", ((*BOSS, 0),), '  # money\n  {item = "gold",  weight = 3},  # plenty\n', ""),
        ("toml", "remove", ((*ARMS, 1),), '# two hands\n"spear" = 3\n', ""),
        ("yaml", "insert", ((*ARMS, 1), {"item": "axe", "weight": 2}), "common\n", "common\n      axe: 2\n"),
        (
            "yaml",
            "move",
            ((*ARMS, 1), 0),
            "dagger: 6  # common\n      # two hands\n      spear: 3",
            "# two hands\n      spear: 3\n      dagger: 6  # common",
        ),
        ("yaml", "rename", (("tables", "boss"), "king"), "  boss:", "  king:"),
        ("toml", "set_value", ((*BOSS, 0, "weight"), 4), "weight = 3", "weight = 4"),
        ("toml", "set_value", ((*ARMS, "dagger", "weight"), "level"), "dagger = 6", 'dagger = "level"'),
        ("toml", "rename", (("tables", "tiny"), "so small"), "tables.tiny", 'tables."so small"'),
        (
            "toml",
            "move",
            ((*ARMS, 1), 0),
            'dagger = 6  # common\n# two hands\n"spear" = 3',
            '# two hands\n"spear" = 3\ndagger = 6  # common',
        ),
        ("json", "set_value", ((*BOSS, 1, "chance"), "2%"), "1%", "2%"),
        ("json", "insert", ((*BOSS, 3), {"nothing": True}), '"épée"', '"épée",\n\t\t\t{"nothing": true}'),
        ("json", "remove", ((*BOSS, 2),), ',\n\t\t\t"épée"', ""),
    ],
)
def test_only_what_was_edited_changes(syntax, edit, arguments, old, new, newline):
    text = TEXTS[f"deck.{syntax}"]
    assert old in text
    edited = apply(edit, f"deck.{syntax}", text.replace("\n", newline), *arguments)
    assert edited == text.replace(old, new).replace("\n", newline)


SECTIONS = """\
# Our deck
[tables.a]
entries = ["axe"]

# About b
[tables.b.entries]
bow = 1

# ---- Rare ----

# About cap
[[tables.c.entries]]
item = "cap"

# About die
[[tables.c.entries]]  # loaded
item = "die"

# The end
"""
CAP, DIE = (
    '# About cap\n[[tables.c.entries]]\nitem = "cap"\n',
    '# About die\n[[tables.c.entries]]  # loaded\nitem = "die"\n',
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edit", "arguments", "old", "new"),
    [
        ("remove", (("tables", "a"),), '[tables.a]\nentries = ["axe"]\n', ""),
        ("remove", (("tables", "b"),), "# About b\n[tables.b.entries]\nbow = 1\n\n", ""),
        ("remove", (("tables", "c"),), f"{CAP}\n{DIE}\n", ""),
        ("remove", (("tables", "c", "entries", 0),), f"{CAP}\n", ""),
        ("remove", (("tables", "c", "entries", 1),), f"{DIE}\n", ""),
        ("move", (("tables", "c", "entries", 0), 1), f"{CAP}\n{DIE}", f"{DIE}\n{CAP}"),
        ("set_value", (("tables", "a", "picks"), 2), '["axe"]\n', '["axe"]\npicks = 2\n'),
        ("set_value", (("tables", "c", "entries", 0, "weight"), 2), CAP, f"{CAP}weight = 2\n"),
    ],
)
def test_the_comments_above_a_toml_header_are_its_own(edit, arguments, old, new, newline):
    assert old in SECTIONS
    edited = apply(edit, "d.toml", SECTIONS.replace("\n", newline), *arguments)
    assert edited == SECTIONS.replace(old, new).replace("\n", newline)


def test_the_last_section_of_a_list_can_be_removed():
    text = apply("remove", "d.toml", SECTIONS.replace(DIE, ""), ("tables", "c", "entries", 0))
    assert editing.parse("d.toml", text)["tables"]["c"] == {"entries": []}
    assert re.findall("#.*", text) == ["# Our deck", "# About b", "# ---- Rare ----", "# The end"]


@pytest.mark.parametrize("other", ["  # - {item: old}", "  # old: 3", "    # stock: one day"])
def test_a_comment_that_is_not_about_a_row_outlasts_it(other):
    kept = f"tables:\n a:\n  entries:\n  - item: axe\n{other}\n"
    assert apply("remove", "d.yaml", f"{kept}  # mine\n  - bow\n", ("tables", "a", "entries", 1)) == kept


SHARED = """\
tables:
  a:
    entries: &all
      - &gem {item: gem, weight: &w 2}  # first
      - {item: ore, weight: *w}
  b:
    entries: *all
  c:
    entries:
      - {<<: *gem, stock: 1}  # merged
"""


@pytest.mark.parametrize(("table", "index"), [("a", 0), ("a", 1), ("b", 0), ("b", 1), ("c", 0)])
def test_an_alias_does_not_carry_an_edit_elsewhere(table, index):
    edited = apply("set_value", "d.yaml", SHARED, ("tables", table, "entries", index, "weight"), 9)
    tables = editing.parse("d.yaml", edited)["tables"]
    nines = [(name, at) for name in tables for at, it in enumerate(tables[name]["entries"]) if it["weight"] == "9"]
    assert nines == [(table, index)]
    assert re.findall("#.*", edited) == ["# first", "# merged"]


@pytest.mark.parametrize(
    ("name", "text"), [("a.yaml", ""), ("a.yaml", "# Ours"), ("a.yaml", "tables: {}"), ("a.json", "{}"), ("a.toml", "")]
)
def test_a_deck_from_nothing(name, text):
    edited = apply("insert", name, text, ("tables", "chest", "entries", 0), {"item": "007"})
    assert editing.parse(name, edited) == {"tables": {"chest": {"entries": [{"item": "007"}]}}}
    assert ("# Ours" in edited) == ("# Ours" in text)


def test_mistakes_are_refused():
    with pytest.raises(UsageError, match="there already"):
        apply("rename", "d.yaml", YAML, ("tables", "boss"), "arms")
    with pytest.raises(UsageError, match=r"nothing at tables\.boss\.entries\.9"):
        apply("set_value", "d.yaml", YAML, (*BOSS, 9, "weight"), 1)
    with pytest.raises(DeckError, match="twice"):
        apply("set_value", "d.yaml", "tables: {}\ntables: {}", ("inputs", "a"), 1)
    with pytest.raises(UsageError, match="no null"):
        apply("set_value", "d.toml", TOML, (*BOSS, 0, "data"), None)


NAMES = st.sampled_from(
    ["axe", "spear", "no", "007", "a: b", "x, y", "it's", 'a "b"', "é😀", "- x", "[z]", "5", "a\nb"]
)
VALUES = st.one_of(NAMES, st.integers(0, 99), st.just(True), st.lists(NAMES, max_size=2), st.just({"k": [1.5]}))


@settings(max_examples=60)
@given(st.data())
@pytest.mark.parametrize("name", TEXTS)
def test_any_run_of_edits_matches_the_same_edits_of_plain_lists(name, data):
    def tables_of(text):
        return {key: long_entries(each["entries"]) for key, each in editing.parse(name, text)["tables"].items()}

    text = TEXTS[name]
    model = copy.deepcopy(tables_of(text))
    for _ in range(5):
        table = data.draw(st.sampled_from(sorted(model)))
        entries, path = model[table], ("tables", table, "entries")
        index, other = (data.draw(st.integers(0, len(entries) - 1)) for _ in range(2))
        action = data.draw(st.sampled_from(["set", "item", "insert", "move", "rename", "remove"]))
        comments = sorted(re.findall(r"#[\w ]+", text))
        if action in ("set", "item"):
            key = "item" if action == "item" else data.draw(st.sampled_from(["weight", "data"]))
            entries[index][key] = data.draw(VALUES if key == "data" else NAMES)
            text = apply("set_value", name, text, (*path, index, key), entries[index][key])
        elif action == "insert":
            entries.insert(index, {"item": data.draw(NAMES), "weight": 2})
            text = apply("insert", name, text, (*path, index), entries[index])
        elif action == "move":
            entries.insert(other, entries.pop(index))
            text = apply("move", name, text, (*path, index), other)
        elif action == "rename" and (new := data.draw(NAMES)) not in model:
            model[new] = model.pop(table)
            text = apply("rename", name, text, path[:2], new)
        elif action == "remove" and len(entries) > 1:
            del entries[index]
            text, comments = apply("remove", name, text, (*path, index)), None
        assert is_same(tables_of(text), model), json.dumps(model)
        assert comments in (None, sorted(re.findall(r"#[\w ]+", text))), text


@pytest.mark.parametrize("name", TEXTS)
def test_many_edits_at_once_are_the_same_as_one_at_a_time(name):
    values = {(*BOSS, 0, "item"): "coin", (*ARMS, "spear"): 4}
    entries = [{"item": "axe", "weight": 2}, {"item": "bow", "weight": 1}]
    text = TEXTS[name]
    for path, value in values.items():
        text = apply("set_value", name, text, path, value)
    for table in (BOSS, ARMS):
        for entry in entries:
            text = apply("insert", name, text, (*table, 99), entry)
    at_once = editing.EditedFile(name, TEXTS[name]).set_values(values).append(BOSS, entries).append(ARMS, entries)
    assert at_once.text == text != TEXTS[name]


def test_a_value_that_needs_quotes_keeps_the_kind_that_it_had():
    text = 'tables:\n  t:\n    entries:\n      - {item: a, weight: "max(1, 2)"}\n'
    edited = apply("set_value", "deck.yaml", text, ("tables", "t", "entries", 0, "weight"), "max(1, 3)")
    assert edited == text.replace("2", "3")
