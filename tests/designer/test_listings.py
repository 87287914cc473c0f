import pytest

import lootwright as lw
from lootwright.designer import renaming
from lootwright.designer.cells import cell_text, cell_value
from lootwright.designer.listings import Checks, Entries, Inputs, listing_of
from lootwright.designer.reading import Change, NeedsConsent
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError
from lootwright.formats.deck_writer import deck_text
from lootwright.formats.document import to_document
from lootwright.formats.editing.text import is_same

DECK = """\
inputs: {level: 1, levels: 2}
tables:
  hero:
    slots: {weapon: arms, body: bodies}
  bodies:
    entries:
      - {item: ogre, limits: {weapon: {not: [bow]}}, when: "level < levels"}
      - elf
  arms:
    entries: {axe: level, bow: 2}
  more arms: {extend: arms, entries: [{table: arms, with: {level: level + 1}}]}
  shadowed: {let: {level: level * 2}, entries: {ash: level}}
expect:
  - {table: arms, item: bow, with: {level: 3}, chance: 40%}
"""


@pytest.fixture(params=["yaml", "json", "toml"])
def workspace(request, write):
    text = DECK if request.param == "yaml" else deck_text(lw.load(write(DECK)), request.param)
    return Workspace(str(write(text, f"deck.{request.param}")))


def do(workspace, edit):
    change = Change(workspace.reading)
    edit(change)
    workspace.apply("the edit", change)


def type_in(workspace, table, index, **cells):
    for key, text in cells.items():
        do(
            workspace,
            lambda change, key=key, text=text: listing_of(change.reading, table).set(change, index, key, text),
        )


def tables(workspace):
    assert workspace.reading.problems == []
    return to_document(workspace.reading.deck)["tables"]


def test_every_key_of_an_entry_has_a_column():
    assert Entries.columns.keys() - {"name", "kind"} == lw.Entry.KEYS.keys() - {"item", "table", "nothing"}


def test_every_key_can_be_typed_and_shows_as_typed(workspace):
    cells = {
        **{"name": "bodies", "kind": "table", "weight": "max(1, level)", "cost": "2", "quantity": "1..3"},
        **{"unique": "true", "stock": "4", "id": "007", "when": "level > 1", "with": "level: 5", "tags": "a, b c"},
        **{"data": "price: 5, code: '5'", "values": "hp: 2d6", "limits": "body: [elf]"},
    }
    type_in(workspace, "arms", 0, **cells)
    assert tables(workspace)["arms"]["entries"][0] == {
        **{"table": "bodies", "weight": "max(1, level)", "cost": 2, "quantity": "1..3", "unique": True, "stock": 4},
        **{"id": "007", "when": "level > 1", "with": {"level": 5}, "tags": ["a", "b c"]},
        **{"data": {"price": 5, "code": "5"}, "values": {"hp": "2d6"}, "limits": {"body": ["elf"]}},
    }
    listing = listing_of(workspace.reading, "arms")
    assert listing.cells(listing.rows[0]) == cells | {"data": 'price: 5, code: "5"'}


@pytest.mark.parametrize("value", ["5", "a: b", "[x", " x", ["a, b", 2], {"a": {"b": [None, True]}}, {}, 1.5, "it's"])
def test_data_comes_back_from_its_cell(value):
    assert is_same(cell_value("data", cell_text("data", value)), value)


def test_a_chance_takes_the_place_of_a_weight_and_back(workspace):
    type_in(workspace, "arms", 1, chance="5%")
    assert tables(workspace)["arms"]["entries"][1] == {"item": "bow", "chance": "5%"}
    type_in(workspace, "arms", 1, weight="3")
    assert tables(workspace)["arms"]["entries"] == {"axe": "level", "bow": 3}


def test_a_plain_name_changes_its_kind(workspace):
    type_in(workspace, "bodies", 1, kind="nothing")
    assert tables(workspace)["bodies"]["entries"][1] == {"nothing": True}
    type_in(workspace, "bodies", 1, name="imp")
    assert tables(workspace)["bodies"]["entries"][1] == {"item": "imp"}


@pytest.mark.parametrize(("kind", "name"), [("item", "imp"), ("table", "arms"), ("nothing", "")])
def test_a_new_row_can_be_moved_and_deleted(workspace, kind, name):
    before = tables(workspace)["bodies"]
    do(workspace, lambda change: listing_of(change.reading, "bodies").add(change, [{"kind": kind, "name": name}]))
    do(workspace, lambda change: listing_of(change.reading, "bodies").move(change, 2, 0))
    assert tables(workspace)["bodies"]["entries"][0] == {kind: name or True}
    do(workspace, lambda change: listing_of(change.reading, "bodies").remove(change, [0]))
    assert tables(workspace)["bodies"] == before


def test_no_name_is_made_up(workspace):
    type_in(workspace, "bodies", 1, kind="nothing")
    for index, cells in ((1, {"kind": "item"}), (1, {"kind": "table"}), (2, {"weight": "3"})):
        with pytest.raises(UsageError, match="name"):
            type_in(workspace, "bodies", index, **cells)
    type_in(workspace, "bodies", 2, name=" ")
    assert len(workspace.history.done) == 1


def test_slots_inputs_and_checks_are_added_but_replace_none(workspace):
    def add(listing_for, **cells):
        do(workspace, lambda change: listing_for(change.reading).add(change, [cells]))

    slots, inputs = lambda it: listing_of(it, "hero"), lambda it: Inputs(it, it.name, ("inputs",))
    add(slots, slot="arms")
    add(inputs, input="luck")
    add(lambda it: Checks(it, it.name, ("expect",)), table="arms", item="axe", chance="1/3")
    for listing_for, cells in ((slots, {"slot": "body"}), (inputs, {"input": "levels"})):
        with pytest.raises(UsageError, match="already"):
            add(listing_for, **cells)
    deck = workspace.reading.deck
    assert (deck.tables["hero"].slots["arms"], deck.inputs["luck"], len(deck.expect)) == ("arms", 1, 2)


def test_an_inherited_row_is_edited_where_it_is_written(write):
    workspace = Workspace(str(write(DECK)))
    assert [row.base for row in listing_of(workspace.reading, "more arms").rows] == ["arms", "arms", ""]
    type_in(workspace, "more arms", 1, weight="5")
    assert workspace.reading.texts[workspace.name] == DECK.replace("bow: 2", "bow: 5")


@pytest.mark.parametrize(
    ("rename", "expected"),
    [
        (
            lambda it: renaming.rename_table(it, "arms", "tools"),
            DECK.replace("more arms", "@").replace("arms", "tools"),
        ),
        (lambda it: renaming.rename_item(it, "bow", "sling"), DECK.replace("bow", "sling")),
        (lambda it: listing_of(it.reading, "arms").set(it, 1, "name", "sling"), DECK.replace("bow", "sling")),
        (lambda it: listing_of(it.reading, "hero").set(it, 0, "slot", "hand"), DECK.replace("weapon", "hand")),
        (
            lambda it: renaming.rename_input(it, "level", "tier"),
            DECK.replace("level", "tier")
            .replace("tiers", "levels")
            .replace('"tier < levels"', "tier < levels")
            .replace("{tier: tier * 2}, entries: {ash: tier}", "{level: tier * 2}, entries: {ash: level}"),
        ),
    ],
    ids=["table", "item", "last entry of an item", "slot", "input"],
)
def test_references_follow_a_new_name(write, rename, expected):
    workspace = Workspace(str(write(DECK)))
    do(workspace, rename)
    assert workspace.reading.texts[workspace.name] == expected.replace("@", "more arms")
    assert workspace.reading.problems == []


def test_a_renaming_reaches_included_files_and_is_one_step(write):
    write('{"tables": {"gems": {"entries": ["ruby"]}}}', "common.json")
    workspace = Workspace(str(write("include: [common.json]\ntables: {chest: {entries: [{table: gems}]}}")))
    do(workspace, lambda change: renaming.rename_table(change, "gems", "jewels"))
    assert (list(tables(workspace)), len(workspace.unsaved)) == (["jewels", "chest"], 2)
    workspace.undo()
    assert workspace.unsaved == []


def test_a_name_that_a_built_in_deck_uses_stays(write):
    workspace = Workspace(str(write("include: [lootwright:fantasy]\ntables: {vermin: {entries: [rat]}}")))
    with pytest.raises(UsageError, match="used in lootwright:fantasy"):
        renaming.rename_table(Change(workspace.reading), "vermin", "pests")


@pytest.mark.parametrize(
    "rename",
    [
        lambda it: renaming.rename_item(it, "bow", "elf"),
        lambda it: listing_of(it.reading, "arms").set(it, 1, "name", "elf"),
        lambda it: listing_of(it.reading, "arms").set(it, 1, "name", "axe"),
    ],
)
def test_two_items_become_one_only_by_consent(write, rename):
    workspace = Workspace(str(write(DECK)))
    with pytest.raises(NeedsConsent, match="already an item"):
        do(workspace, rename)
    assert workspace.unsaved == []
    rename(change := Change(workspace.reading, is_agreed=True))
    assert "bow" not in workspace.preview(change).deck.item_names


CARD = """\
inputs: {kind: any}
tables:
  item:
    slots:
      base: bases
      prefix: {table: prefixes, with: {kind: base.kind}}
    values:
      price: 2 * base.price
    text: A {prefix} {base} of {metal} for {kind}
  bases: {entries: [{item: axe, data: {kind: arm, price: 3}}]}
  prefixes: {entries: [{item: keen, when: kind == 'arm'}]}
  metal: {entries: [tin]}
"""


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        (
            lambda it: listing_of(it.reading, "item").set(it, 0, "slot", "core"),
            {"base:": "core:", "base.": "core.", "{base}": "{core}"},
        ),
        (lambda it: renaming.rename_table(it, "metal", "fine ore"), {"metal": "fine ore"}),
        (lambda it: renaming.rename_table(it, "prefixes", "marks"), {"prefixes": "marks"}),
        (
            lambda it: renaming.rename_input(it, "kind", "sort"),
            {"{kind: any": "{sort: any", "{kind: base": "{sort: base", "{kind}": "{sort}", "kind ==": "sort =="},
        ),
        (
            lambda it: listing_of(it.reading, "item").set(it, 1, "with", "kind: base.name"),
            {"base.kind": "base.name"},
        ),
    ],
    ids=["slot", "table in a text", "table of a slot", "input", "with"],
)
def test_what_reads_a_part_follows_an_edit(write, edit, changes):
    workspace, expected = Workspace(str(write(CARD))), CARD
    do(workspace, edit)
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert tables(workspace) == to_document(lw.load(write(expected, "expected.yaml")))["tables"]


@pytest.mark.parametrize(
    ("rename", "old", "new"),
    [
        (renaming.rename_table, "chest", "box"),
        (renaming.rename_item, "ruby", "opal"),
        (renaming.rename_input, "luck", "fate"),
    ],
)
def test_events_and_mixes_follow_a_new_name(write, rename, old, new):
    deck = """inputs: {luck: 1}
tables:
  chest: {entries: [ruby, gold]}
expect:
  - mix: {chest: 2}
    event: count('ruby') > luck or count('gold')
    given: count('ruby')
    card: ruby
    chance: 0%..100%
"""
    workspace = Workspace(str(write(deck)))
    do(workspace, lambda it: rename(it, old, new))
    assert list(workspace.reading.texts.values()) == [deck.replace(old, new)]
