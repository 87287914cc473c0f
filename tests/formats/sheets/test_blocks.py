"""Several tables in one file, and how they refer to each other."""

from fractions import Fraction as F

import pytest

import lootwright as lw

BOTH = {"Wolf": {"Pelt": F(3, 4), "Fang": F(1, 4)}, "Bat": {"Wing": F(1, 2), "Guano": F(1, 2)}}


@pytest.mark.parametrize(
    "text",
    [
        "Table,Item,Weight / Wolf,Pelt,3 / Bat,Wing,1 / WOLF,Fang,1 / Bat,Guano,1",
        "Monster,Drop,Chance / Wolf,Pelt,75% / ,Fang,25% / Bat,Wing,50% / ,Guano,50%",
        "Table,Item,Weight / Wolf,, / ,Pelt,3 / ,Fang,1 /  / Bat,, / ,Wing,1 / ,Guano,1",
        "Item,Weight,Table / Pelt,3,Wolf / Fang,1,Wolf / Wing,1,Bat / Guano,1,Bat",
        "Table,Roll,Item / Wolf,1-3,Pelt / Wolf,4,Fang / Bat,1,Wing / Bat,2,Guano",
        "Wolf / Item,Weight / Pelt,3 / Fang,1 / Bat / Item,Weight / Wing,1 / Guano,1",
        "Wolf, / Item,Weight / Pelt,3 / Fang,1 / , / Bat, / Wing,1 / Guano,1",
        "Wolf / Pelt,3 / Fang,1 /  / Bat / Wing,1 / Guano,1",
        "Wolf / d4,Item / 1-3,Pelt / 4,Fang / Some advice. / Bat / d2,Item / 1,Wing / 2,Guano",
        "Wolf / 1-3,Pelt / 4,Fang / Bat / 1,Wing / 2,Guano",
        "d4,Wolf / 1-3,Pelt / 4,Fang / d2,Bat / 1,Wing / 2,Guano",
        "Wolf,,,Bat, / Item,Weight,,Item,Weight / Pelt,3,,Wing,1 / Fang,1,,Guano,1",
        "d4,Wolf,,d2,Bat / 1-3,Pelt,,1,Wing / 4,Fang,,2,Guano",
        "Place,Roll,Item / Wolf,1-3,Pelt / Wolf,4,Fang / Bat,1,Wing / Bat,2,Guano",
        "Table,Number,Item / Wolf,1-75,Pelt / Wolf,76-100,Fang / Bat,1-50,Wing / Bat,51-100,Guano",
        "Table,Min,Max,Item / Wolf,1,3,Pelt / Wolf,4,4,Fang / Bat,1,3,Wing / Bat,4,6,Guano",
        "Monster,Item / Wolf,Pelt / Wolf,Pelt / Wolf,Pelt / Wolf,Fang / Bat,Wing / Bat,Guano",
        "# Wolf / |Find| / |-| / |Pelt| / |Pelt| / |Pelt| / |Fang| /  / # Bat / |Find| / |-| / |Wing| / |Guano|",
        "|d4|Find| / |-|-| / |1-3|Pelt| / |4|Fang| / ^Wolf /  / |d2|Find| / |-|-| / |1|Wing| / |2|Guano| / ^Bat",
        "Wolf: / Pelt / Pelt / Pelt / Fang / Bat: / Wing / Guano",
    ],
)
def test_layouts(sheet, shares, text):
    deck = sheet(text)
    assert {name: shares(deck, name) for name in deck.tables} == BOTH


def test_a_table_for_each_column_of_odds(sheet, shares):
    deck = sheet("Item,Easy weight,Hard weight / Dust,3,1 / Gem,1,1")
    assert [shares(deck, name)["Gem"] for name in ("Easy weight", "Hard weight")] == [F(1, 4), F(1, 2)]
    deck = sheet("Minor (d6),Major (d6),Item / 1-6,1-2,Dust / —,3-6,Gem")
    assert [shares(deck, name).get("Gem") for name in deck.tables] == [None, F(2, 3)]


def test_a_list_in_each_column(sheet):
    text = "Jobs,Quirks / Smith,Hums / Cook,"
    with pytest.raises(lw.DeckError, match=r"--column '\*=item'"):
        sheet(text)
    deck = sheet(text, columns={"*": "item"})
    assert {name: [each.item for each in table.entries] for name, table in deck.tables.items()} == {
        "Jobs": ["Smith", "Cook"],
        "Quirks": ["Hums"],
    }
    assert list(sheet("d2,Job,Quirk / 1,Smith,Hums / 2,Cook,Limps", columns={"*": "item"}).tables) == ["Job", "Quirk"]


@pytest.mark.parametrize(
    ("cell", "mean"),
    [
        ("gems", 0.5),
        ("[[Gems]]", 0.5),
        ("{Gems}", 0.5),
        ("`dice: [[Vault#^gems]]`", 0.5),
        ("table: Gems", 0.5),
        ("Roll on the Gems table", 0.5),
        ("Roll 1d4 times on Gems.", 1.25),
    ],
)
def test_a_cell_may_roll_another_table(sheet, cell, mean):
    deck = sheet(f"Table,Item,Weight / Chest,{cell},1 / Chest,Dust,1 / Gems,Opal,1")
    assert deck.odds("Chest")["Opal"].mean == pytest.approx(mean)


def test_columns_may_say_what_is_a_table(sheet, shares):
    typed = sheet("table,type,item,weight / chest,table,gems,1 / chest,item,gems,3 / gems,item,opal,1")
    assert shares(typed, "chest") == {"@gems": F(1, 4), "gems": F(3, 4)}
    apart = sheet("table,item,subtable,weight / chest,,gems,1 / chest,dust,,3 / gems,opal,,1")
    assert shares(apart, "chest") == {"@gems": F(1, 4), "dust": F(3, 4)}


def test_links_can_be_switched_off(sheet, shares):
    deck = sheet("Table,Item,Weight / Cave,Goblin,1 / Goblin,Dagger,1", links=False)
    assert shares(deck, "Cave") == {"Goblin": 1}


def test_short_lines_over_paragraphs_are_titles(sheet):
    deck = sheet(
        "Town / A bell rings twice / A dog runs by /  / Road / A cart has overturned / It starts to rain", "a.txt"
    )
    assert deck.odds("Road")["It starts to rain"].chance == 0.5
    assert len(sheet("Rope / Old lamp / Axe /  / Bow / Iron key / Map", "a.txt").item_names) == 6


def test_roll_twice(sheet):
    assert sheet("d4,Item / 1-3,Gem / 4,Roll twice").odds("loot")["Gem"].mean == pytest.approx(1.5)


def test_a_faulty_table_takes_only_its_users_with_it(sheet):
    deck = sheet("Table,Item,Weight / a,b,1 / b,[[missing]],1 / c,Gem,1 / d,Roll twice,1")
    assert list(deck.tables) == ["c"]
    with pytest.raises(lw.DeckError, match=r'loot.csv:3: table "b": there is no table "missing"'):
        deck.dealer(1).roll("a")
    with pytest.raises(lw.DeckError, match="would not end"):
        deck.dealer(1).roll("d")


def test_a_roll_that_is_not_followed_is_noted(sheet):
    deck = sheet("d4,Item / 1-2,Roll of cloth / 3,Roll on the Gems table / 4,Roll twice and keep one")
    assert deck.source.remarks == [
        'Rolls no table for "Roll on the Gems table" and 1 more, but gives the words as an item.'
    ]
