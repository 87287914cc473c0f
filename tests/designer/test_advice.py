import pytest

import lootwright as lw
from lootwright.designer import advice
from lootwright.designer.mending import make_missing
from lootwright.designer.reading import Change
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
    offers = {each.label: each for each in advice.offers(fix)}
    for _, key, value in map(offers.__getitem__, labels):
        assert key in advice.options_named(fix)
        assert lw.load(file, **{key: dict([value]) if key == "columns" else value}).tables


@pytest.mark.parametrize(
    ("fix", "words"),
    [
        ("Use --column 'Bob'\"'\"'s no=data' with --even.", "Use “Bob's no as data” with “Equal odds”."),
        ("Took x for tables to roll (--no-links).", "Took x for tables to roll."),
        ("Name them, as in --die 2d10.", "Name them, as in “Dice: 2d10”."),
        (
            "Give it with --base PACK, or --sheet and more.",
            "Give it with “Packs under it”, or “Only this sheet” and more.",
        ),
    ],
)
def test_an_option_becomes_its_control(fix, words):
    assert advice.for_page(fix) == words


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
    assert advice.missing_name(problem) == (["input"], "x")
    make_missing(change := Change(workspace.reading), "input", "x", problem)
    assert repr(workspace.preview(change).deck.inputs["x"]) == repr(default)
