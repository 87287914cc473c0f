import pytest

import lootwright as lw
from lootwright.advice import Advice, Declare, SetOption
from lootwright.designer import advice
from lootwright.designer.cells import cell_value
from lootwright.designer.exporting import TARGETS, export
from lootwright.designer.mending import mend, mends
from lootwright.designer.reading import Change, told
from lootwright.designer.workspace import Workspace


@pytest.mark.parametrize(
    ("sheet", "labels"),
    [
        ("Herb,Bob's count\nNettle,12\nYarrow,5\n", ["Equal odds", "Bob's count as weight"]),
        ("d6,Find\n1-2,rat\n5-6,bat\n", ["Gaps in the ranges: nothing", "Gaps in the ranges: reroll"]),
        ("d6,Find\n1-4,rat\n3-6,bat\n", ["Overlapping ranges: all"]),
        ("Item,Weight\nrat,3\nbat,\ncat,2\n", ["A blank counts as: 0"]),
    ],
)
def test_what_a_reader_asks_is_offered_and_each_offer_settles_it(write, sheet, labels):
    file = write(sheet, "loot.csv")
    with pytest.raises(lw.DeckError) as caught:
        lw.load(file)
    fix = caught.value.fix
    assert "--" in fix
    assert "--" not in advice.for_page(fix)
    for label in labels:
        assert lw.load(file, **advice.offers(fix)[label].applied({})).tables


@pytest.mark.parametrize(
    ("option", "words", "is_offered"),
    [
        (SetOption("columns", "data", key="Bob's (--no)=1"), "Bob's (--no)=1 as data", True),
        (SetOption("columns", "item", key="*"), "Every column as item", True),
        (SetOption("even", True), "Equal odds", True),
        (SetOption("links", False), "Names roll tables: no", True),
        (SetOption("blank", 0), "A blank counts as: 0", True),
        (SetOption("die", example="2d10"), "Dice: 2d10", False),
        (SetOption("columns", example="NAME=item"), "Column roles", False),
        (SetOption("base", example="PACK"), "Packs under it", False),
        (SetOption("rows", "heading", key="7"), "Row 7 as heading", "rows" in advice.MAPS),
        (SetOption("force", True), "Force", False),
    ],
)
def test_an_option_becomes_its_control(option, words, is_offered):
    fix = Advice("Use ", option, ".")
    assert advice.for_page(fix) == f"Use “{words}”."
    assert advice.offers(fix) == ({words: option} if is_offered else {})


@pytest.mark.parametrize(
    "name", ["Sword (--cursed)", "Use --even", "Axe or NAME=item", "Orb, with --entry", "Cup, as in tea: hot."]
)
def test_a_name_that_looks_like_advice_stays_whole(write, name):
    text = f"tables: {{'{name}': {{entries: [b]}}, a: {{entries: [{{table: 'x{name}'}}]}}}}"
    [problem] = Workspace(str(write(text))).reading.problems
    assert told(problem) == f'There is no table "x{name}". Did you mean "{name}"?'
    assert not advice.options_named(problem.fix)


def test_a_files_name_keeps_its_case_and_no_temporary_folder_is_named():
    deck = lw.Deck({"a": ["x"]})
    with pytest.raises(lw.UsageError) as caught:
        export(deck, TARGETS["Foundry VTT"]._replace(suffix=".txt"), "my loot")
    assert advice.in_words(caught.value).startswith("my loot.txt: Foundry's")
    assert advice.in_words(lw.UsageError("it.name is odd", "Mend it.")) == "It.name is odd. Mend it."


@pytest.mark.parametrize(
    ("text", "fix"), [("a: max(1, n)", "YAML ends a value at a comma"), ("a:1", "Put a space"), ("a: [", "Write it as")]
)
def test_a_cell_that_does_not_parse_is_told_of_its_comma_or_given_an_example(text, fix):
    with pytest.raises(lw.UsageError) as caught:
        cell_value("values", text)
    assert caught.value.fix.startswith(fix)


@pytest.mark.parametrize(
    ("table", "old", "new"),
    [
        ("entries: [b, {table: gemz}]", "gemz", "gems"),
        ("entries: {b: 1, c: 2 * lick}", "lick", "luck"),
        ("entries: [b, {item: c, when: \"'lick' != 'a' and lick > 0\"}]", "lick >", "luck >"),
        ("entries: [b, {item: c, wieght: 2}]", "wieght", "weight"),
        ("entries: [b, {table: gems, with: {lick: 2}}]", "lick", "luck"),
        ("entries: [{item: c, text: 'gemz of {gemz}'}]", "{gemz}", "{gems}"),
        ("entries: [{item: c, quantity: flor(luck)}]", "flor", "floor"),
        ("slots: {stone: gemz}", "gemz", "gems"),
        ("slots: {stone: gems}, text: '{stone.nmae}'", "nmae", "name"),
        ("extend: gemz", "gemz", "gems"),
        ("entrys: [b]", "entrys", "entries"),
    ],
)
def test_a_rename_mends_the_mistake_and_nothing_else(write, table, old, new):
    text = f"inputs: {{luck: 1}}\ntables:\n  gems: {{entries: [ruby]}}\n  a: {{{table}}} # ours\n"
    workspace = Workspace(file := str(write(text)))
    problem = workspace.reading.problems[0]
    rename = mends(workspace.reading, problem)[0]
    mend(change := Change(workspace.reading), rename, problem)
    mended = workspace.preview(change)
    assert (mended.texts[file], mended.problems) == (text.replace(old, new), [])
    assert rename not in mends(mended, problem)
    with pytest.raises(lw.UsageError, match="no longer there"):
        mend(Change(mended), rename, problem)


@pytest.mark.parametrize(
    "entry", ["weight: depth", "stock: many", "with: 3", "data: 3, values: {a: 1}", "always: true"]
)
def test_no_fix_for_a_cell_is_yaml(write, entry):
    [problem, *_] = Workspace(str(write(f"tables: {{a: {{entries: [b, {{item: c, {entry}}}]}}}}"))).reading.problems
    assert ": " in problem.fix
    assert not {"{", '"'} & set(advice.for_page(problem.fix).replace('"picks"', ""))
    assert entry.partition(" ")[0] not in advice.for_page(problem.fix)


@pytest.mark.parametrize(
    ("when", "default"), [("x > 3", 1), ("x == 'cave'", "cave"), ("x in ['sea', 'bog']", "sea"), ("not x", False)]
)
def test_a_missing_input_is_made_with_the_type_that_it_is_read_as(write, when, default):
    workspace = Workspace(str(write(f'tables: {{a: {{entries: [b, {{item: c, when: "{when}"}}]}}}}')))
    [problem] = workspace.reading.problems
    assert mends(workspace.reading, problem) == [Declare("input", "x")]
    mend(change := Change(workspace.reading), Declare("input", "x"), problem)
    assert repr(workspace.preview(change).deck.inputs["x"]) == repr(default)
