"""Writing back to a text file. Minecraft's and Foundry's files are tested with their formats."""

import json

import pytest

import lootwright as lw
from lootwright.balance.amending import NotWhole


def edited(deck, table, position, **keys):
    entries = list(deck.tables[table].entries)
    entries[position] = entries[position].replace(**keys)
    return lw.Deck({**deck.tables, table: deck.tables[table].replace(entries=entries)})


@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ("Item,Weight / ash,3 / horn,1", {"weight": 2.5}, "Item,Weight / ash,3 / horn,2.5"),
        (
            'Item , Weight /  / "ash,\nwet" , 1 / horn , "1" ',
            {"weight": 4},
            'Item , Weight /  / "ash,\nwet" , 1 / horn , "4" ',
        ),
        ("sep=; / Item;Weight / ash;0,5 / horn;1", {"weight": 2.25}, "sep=; / Item;Weight / ash;0,5 / horn;2,25"),
        ('Item,Weight / ash,"0,5" / horn,1', {"weight": 2.25}, 'Item,Weight / ash,"0,5" / horn,"2,25"'),
        ("Item,Chance / ash,50% / horn,10 %", {"chance": 0.125}, "Item,Chance / ash,50% / horn,12.5 %"),
        ("Item,Chance / ash,0.5 / horn,0.1", {"chance": "2%"}, "Item,Chance / ash,0.5 / horn,0.02"),
        ("Item,Percent / ash,50 / horn,10", {"chance": "2%"}, "Item,Percent / ash,50 / horn,2"),
        ("Item,Odds / ash,1/2 / horn,1 in 8", {"chance": "2%"}, "Item,Odds / ash,1/2 / horn,1 in 50"),
        ("Item,Chance / ash,75% / horn,25%", {"weight": 50}, "Item,Chance / ash,60% / horn,40%"),
        ("Item,Chance / ash,75% / horn,25%", {"weight": 37.5}, "Item,Chance / ash,66.666667% / horn,33.333333%"),
        ("Item,Weight,Qty / ash,1,2-4 / horn,1", {"quantity": "1..3"}, "Item,Weight,Qty / ash,1,2-4 / horn,1,1-3"),
        ("Item,Weight,Qty / ash,1,2 / horn,1,", {"quantity": "1..3"}, "Item,Weight,Qty / ash,1,2 / horn,1,1..3"),
        (
            "Item,Weight,Min,Max / ash,1,1,1 / horn,1,1,1",
            {"quantity": "2..5"},
            "Item,Weight,Min,Max / ash,1,1,1 / horn,1,2,5",
        ),
        ("Item,Weight / ash,1 / 2d6 horns,1", {"quantity": "1d4"}, "Item,Weight / ash,1 / 1d4 horns,1"),
        (
            "d100,Find / 01–05,ash / 06,horn / 07–00,gem",
            {"weight": 3},
            "d102,Find / 01–05,ash / 06–08,horn / 09–102,gem",
        ),
        ("From,To,Item / 1,2,ash / 3,5,horn / 6,6,gem", {"weight": 1}, "From,To,Item / 1,2,ash / 3,3,horn / 4,4,gem"),
        ("1-2 ash / 3 horn / 4 gem", {"weight": 3}, "1-2 ash / 3-5 horn / 6 gem"),
        (
            "|d4|Find| / |-|-| / |1-3|ash| / | **4** |horn|",
            {"weight": 3},
            "|d6|Find| / |-|-| / |1-3|ash| / | **4-6** |horn|",
        ),
        (
            "Monster,Item1,Weight1,Item2,Weight2 / loot,ash,1,horn,1",
            {"weight": 3},
            "Monster,Item1,Weight1,Item2,Weight2 / loot,ash,1,horn,3",
        ),
    ],
)
def test_only_the_cell_changes(write, before, keys, after):
    path = write(before.replace(" / ", "\r\n"), "loot.csv")
    deck = lw.load(path)
    assert lw.write_back(deck, edited(deck, "loot", 1, **keys)).files == [str(path)]
    assert path.read_bytes() == after.replace(" / ", "\r\n").encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_the_encoding_stays(write, encoding):
    path = write("Item,Weight\nКольцо,3\nМеч,1\n".encode(encoding), "loot.csv")
    lw.tune(path, item="Меч", chance="50%").write()
    assert path.read_bytes() == "Item,Weight\nКольцо,3\nМеч,3\n".encode(encoding)


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("Item,Chance / ash,50% / horn,10%", {"chance": "50%"}, "would not read back as wanted"),
        ("2d6,Find / 2-6,ash / 7-12,horn", {"weight": 3}, "not those of one die"),
        ("ash / horn", {"weight": 3}, "no column of odds"),
        ("Item,Weight / ash,1 / horn,1", {"quantity": 3}, "no column that could hold it"),
        ("Item,Weight / ash,1 / horn,1", {"item": "gem"}, 'change to "item"'),
        ("Item,Weight / ash,1 / horn,1", {"weight": None, "chance": "5%"}, "cannot be written back"),
    ],
)
def test_what_does_not_fit_writes_nothing(write, text, keys, cause):
    path = write(text.replace(" / ", "\n"), "loot.csv")
    deck, before = lw.load(path), path.read_bytes()
    with pytest.raises(lw.UsageError, match=cause):
        lw.write_back(deck, edited(deck, "loot", 1, **keys))
    assert path.read_bytes() == before


def test_a_file_that_has_changed_is_left_alone(write):
    path = write("Item,Weight\nash,3\nhorn,1", "loot.csv")
    tuning = lw.tune(path, item="horn", chance="50%")
    path.write_text("Item,Weight\nhorn,1\nash,3")
    with pytest.raises(lw.UsageError, match="changed since it was read"):
        tuning.write()


def test_an_included_sheet_is_written_with_the_options_that_read_it(run, write):
    sheet = write("Herb,Commonness\nash,3\nhorn,1\n", "herbs.csv")
    deck = write("include: [herbs.csv]\ntables: {top: {entries: [{table: herbs}]}}")
    result = run("tune", deck, "top", "--item", "horn", "--chance", "50%", "--write", "--column", "Commonness=weight")
    assert result.exit_code == 0, result.stderr
    assert sheet.read_text() == "Herb,Commonness\nash,3\nhorn,3\n"


def test_whole_weights_are_offered(run, write):
    path = write("d4,Find\n1-3,ash\n4,horn\n", "loot.csv")
    asked = ("tune", path, "--item", "horn", "--chance", "45%", "--write")
    refusal = run(*asked)
    assert "--whole nearest (weight 2: 40%) or --whole scale (weight 2455, and the others × 1000" in refusal.stderr
    assert (refusal.exit_code != 0, path.read_text()) == (True, "d4,Find\n1-3,ash\n4,horn\n")
    answer = json.loads(run(*asked, "--whole", "nearest", "--json").stdout)
    assert (answer["value"], answer["after"]) == (2, pytest.approx(0.4))
    assert path.read_text() == "d5,Find\n1-3,ash\n4-5,horn\n"


def test_a_table_is_scaled_only_on_request(write):
    path = write("d4,Find\n1-3,ash\n4,horn\n", "loot.csv")
    deck = lw.load(path)
    with pytest.raises(NotWhole):
        lw.write_back(deck, edited(deck, "loot", 1, weight=1.5))
    lw.write_back(deck, edited(deck, "loot", 1, weight=1.5), whole="scale")
    assert path.read_text() == "d45,Find\n1-30,ash\n31-45,horn\n"


@pytest.mark.parametrize("name", ["loot", "more"])
def test_a_row_that_a_deck_extends_is_not_taken_for_one_of_its_own_entries(write, name):
    sheet = write("Item,Weight\nash,3\nhorn,1\n", "loot.csv")
    deck = write(f"include: [loot.csv]\ntables: {{{name}: {{extend: loot, entries: [gem]}}}}")
    before = sheet.read_text(), deck.read_text()
    with pytest.raises(lw.UsageError, match=f'table "{name}"'):
        lw.tune(deck, name, "ash", chance="80%").write()
    assert (sheet.read_text(), deck.read_text()) == before


@pytest.mark.parametrize("own", ["entries: {gem: 1, ash: 4}", "extend: loot, entries: [gem]"])
@pytest.mark.parametrize("way", ["nearest", "scale"])
def test_a_deck_file_needs_no_whole_weights(write, own, way):
    write("d4,Find\n1-3,ash\n4,horn\n", "loot.csv")
    deck = write(f"include: [loot.csv]\ntables: {{loot: {{{own}}}}}")
    lw.tune(deck, "loot", "gem", chance="45%").made_whole(way).write()
    assert lw.load(deck).odds("loot")["gem"].chance == pytest.approx(0.45)


@pytest.mark.parametrize("other", ["Box", "Chest"])
def test_a_name_with_a_number_sign_is_checked_like_any_other(write, other):
    text = f"Table,Item,Chance\n{other},gem,100%\nChest#1,ash,{{}}%\nChest#1,horn,{{}}%\n"
    path = write(text.format(75, 25), "loot.csv")
    lw.tune(path, "Chest#1", "horn", chance="40%").write()
    assert path.read_text() == text.format(60, 40)
    deck = lw.load(path := write(text.format(50, 10), "loot.csv"))
    with pytest.raises(lw.UsageError, match="would not read back as wanted"):
        lw.write_back(deck, edited(deck, "Chest#1", 1, chance="50%"))
