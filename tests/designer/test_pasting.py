import pytest

from lootwright.designer.listings import Inputs, listing_of
from lootwright.designer.pasting import paste, read_block
from lootwright.designer.reading import Change
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError
from lootwright.formats.document import long_entries, to_document

DECK = """\
tables:
  chest: {entries: {axe: 1, bow: 2, cap: 3}}
  gems: {entries: [ruby]}
expect: [{table: chest, item: axe, chance: 0%..100%}]
"""
AXE, BOW, CAP = ({"item": item, "weight": weight} for item, weight in (("axe", 1), ("bow", 2), ("cap", 3)))


@pytest.fixture
def workspace(write):
    return Workspace(str(write(DECK)))


def pasted(workspace, text, index=3, key="name", **chosen):
    listing = listing_of(workspace.reading, "chest")
    paste(change := Change(workspace.reading), listing, read_block(listing, text, key)._replace(**chosen), index)
    workspace.apply("the paste", change)
    assert workspace.reading.problems == []
    return long_entries(to_document(workspace.reading.deck)["tables"]["chest"]["entries"])


@pytest.mark.parametrize(
    ("text", "roles", "is_certain", "first"),
    [
        ("Gold\t10\t1-3\nArrow\t5\t2-6", "name weight quantity", False, {"item": "Gold", "weight": 10, "quantity": "1..3"}),
        ("My loot\t\nItem\tWeight\nimp\t3\nbat\t1\nTotal\t4", "name weight", False, {"item": "imp", "weight": 3}),
        ("Gold\t10\t2\r\nArrow\t5\t4\r\n", "name weight quantity", False, {"item": "Gold", "weight": 10, "quantity": 2}),
        ("Weight\tName\n2,5\timp, red\n2\tbat\n", "weight name", True, {"item": "imp, red", "weight": 2.5}),
        ("1-5\timp\n6\tbat\n", "range name", False, {"item": "imp", "weight": 5}),
        ("2d6\tResult\n2-4\timp\n5-12\tbat\n", "range name", True, {"item": "imp", "weight": 6}),
        ("1-5 imp\n6 bat\n", "range name", False, {"item": "imp", "weight": 5}),
        ("imp,4\nbat,1", "name weight", False, {"item": "imp", "weight": 4}),
        ("Item\tChance\nimp\t1 in 8", "name chance", True, {"item": "imp", "chance": "1/8"}),
        ("Item\tChance\nimp\t12\nbat\t0.5", "name percent", False, {"item": "imp", "chance": "12%"}),
        ("Item\tChance\nimp\t75%\nbat\t25%", "name chance", False, {"item": "imp", "chance": "75%"}),
        ("Item\tMin\tMax\tPrice\nimp\t2\t4\t9", "name min max field", False, {"item": "imp", "quantity": "2..4", "data": {"Price": 9}}),
        ("Herb\tCommonness\nsage\t4", "name weight", False, {"item": "sage", "weight": 4}),
        ("Name\nimp", "name", False, {"item": "imp", "weight": 1}),
        ('"Lucky" coin\n10 arrows', "name", True, {"item": '"Lucky" coin', "weight": 1}),
        ("Gems", "name", True, {"table": "gems"}),
        ("Roll twice on gems", "name", True, {"table": "gems", "quantity": 2}),
        ("Nothing", "name", True, {"nothing": True}),
    ],
)  # fmt: skip
def test_roles_are_certain_or_else_only_suggested(workspace, text, roles, is_certain, first):
    block = read_block(listing_of(workspace.reading, "chest"), text, "name")
    assert (block.roles, block.is_certain) == (roles.split(), is_certain)
    assert pasted(workspace, text)[:4] == [AXE, BOW, CAP, first]


def test_chances_that_make_up_a_whole_table_are_suggested_as_weights(write):
    workspace = Workspace(str(write("tables: {chest: {entries: []}}")))
    assert pasted(workspace, "imp\t75%\nbat\t25%", 0) == [{"item": "imp", "weight": 75}, {"item": "bat", "weight": 25}]


def test_the_chosen_roles_are_used(workspace):
    entries = pasted(workspace, "Gold\t10\t1-3\nArrow\t5\t4-6", roles=["name", "ignore", "range"])
    assert entries[3:] == [{"item": "Gold", "weight": 3}, {"item": "Arrow", "weight": 3}]


def test_leading_blanks_keep_their_rows(workspace):
    assert pasted(workspace, "\r\n\r\n1-3\r\n", 0, "quantity") == [AXE, BOW, CAP | {"quantity": "1..3"}]


def test_names_are_written_from_the_chosen_cell_and_run_on_past_the_end(workspace):
    entries = pasted(workspace, "bow\naxe\n\ndie", 0)
    assert entries == [AXE | {"item": "bow"}, BOW | {"item": "axe"}, CAP, {"item": "die", "weight": 1}]
    assert "item: axe, chance" in workspace.reading.texts[workspace.name]


def test_columns_are_written_over_the_rows_that_are_there(workspace):
    entries = pasted(workspace, "5%\t\n\t7", 0, "chance", roles=["chance", "weight"])
    assert entries == [{"item": "axe", "chance": "5%"}, BOW | {"weight": 7}, CAP]


@pytest.mark.parametrize(
    ("text", "key", "roles", "message"),
    [
        ("1\n1\n1", "weight", ["weight"], "do not fit"),
        ("a\t1\t2", "name", ["name", "weight", ""], "column C has no role"),
        ("a\t1\t2", "name", ["name", "weight", "range"], "two columns give the weight"),
        ("a\t1\t2%", "name", ["name", "weight", "chance"], "both weight and chance"),
        ("a\t1-3\nb\t2-6", "name", ["name", "range"], "not the ranges of a die"),
        ("2027-01-03", "quantity", ["quantity"], "is a date"),
        ("[[gem]]", "name", ["name"], 'no table "gem"'),
        ("5", "odds", [], "calculated"),
        ("", "name", [], "nothing to paste"),
    ],
)
def test_a_paste_is_refused_whole(workspace, text, key, roles, message):
    with pytest.raises(UsageError, match=message):
        pasted(workspace, text, 1, key, roles=roles)
    assert workspace.unsaved == []


def test_other_listings_take_columns_as_they_stand(workspace):
    listing = Inputs(workspace.reading, workspace.name, ("inputs",))
    paste(change := Change(workspace.reading), listing, read_block(listing, "luck\t2\nbiome\tcave", "input"), 0)
    assert workspace.preview(change).deck.inputs == {"luck": 2, "biome": "cave"}
