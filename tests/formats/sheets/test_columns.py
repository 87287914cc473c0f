"""What each column is taken to mean, and the questions that are asked when that is in doubt."""

from fractions import Fraction as F

import pytest

import lootwright as lw
from lootwright.errors import UsageError

THREE_TO_ONE = {"Sword": F(3, 4), "Shield": F(1, 4)}


@pytest.mark.parametrize(
    "text",
    [
        "Item,Weight / Sword,3 / Shield,1",
        "WEIGHT;NAME / 3;Sword / 1;Shield",
        "item_name\tdropWeight / Sword\t0,75 / Shield\t0,25",
        "Item;Weight / Sword;1,5 / Shield;0,5",
        "Item;Weight / Sword;3.000,0 / Shield;1.000,0",
        "Item,Weight / Sword,3 000 / Shield,1 000",
        "Item,Weight / Sword,1.500 / Shield,0.5",
        "Item,Weight / Sword,3e-9 / Shield,1E-9",
        "Item,Weight / Sword,３ / Shield,１",
        "sep=; / Item;Weight / Sword;3 / Shield;1",
        "| Item | Weight | / |------|-------:| / | Sword | 3 | / | Shield | 1 |",
        "My loot /  / Item,Weight / Sword,3 /  / Shield,1 / ,, / ",
        "Exported,2024-01-05 / Version,3 / Item,Weight / Sword,3 / Shield,1",
        "# by hand, for now / Item,Weight / Sword,3 / # Axe,9 / Shield,1",
        "Item,Weight / Sword,3 / Shield,1 / Total,4",
        "Loot of the north, part 2 /  / Item;Weight / Sword;3,0 / Shield;1,0",
        "Item,Weight / Sword,3 / Item,Weight / Shield,1",
        "Item,Weight / ,(relative) / Sword,3 / Shield,1",
        "Item,Chance / Sword,75% / Shield,25 %",
        "Item,Chance / Sword,75 / Shield,25",
        "Item,Probability / Sword,0.75 / Shield,.25",
        "Item,Odds / Sword,3/4 / Shield,1 in 4",
        "Item,% / Sword,75 / Shield,25",
        "Item,Weight,Percent / Sword,3,75.0% / Shield,1,25.0%",
        "ID,Item,Weight,Weight (lb) / 1,Sword,3,10 / 2,Shield,1,6",
        "Item,Weight,Crit chance / Sword,3,5% / Shield,1,0%",
        "Item,Weight / Sword,3 / Shield,1 /  / Note: weights are relative",
        "Tier,Item,Weight / low,Sword,3 / low,Shield,1",
        "Item,Weight / string,int / Sword,3 / Shield,1",
        "Item,Weight / what drops,how often / string,float / Sword,3 / Shield,1",
        "# item,weight / Sword,3 / Shield,1",
        "# by hand, for now / Sword,3 / Shield,1",
        "Item,Number / Sword,1-75 / Shield,76-100",
        "Item,Number,Chance / Sword,1-75,75% / Shield,76-00,25%",
        "Item,Number,Percet_Chance / Sword,1-75,0.75 / Shield,76-100,0.25",
        "Fund;Wurf / Sword;1-75 / Shield;76-100",
        "Fund;Preis;Anteil / Sword;12;75 / Shield;5;25",
        "75,Sword / 25,Shield",
        "Sword,3 / Shield,1",
        "Sword,75% / Shield,25%",
        "Sword / Sword / Shield / Sword",
        "Item / Sword / Sword / Shield / Sword",
        "Item;Weight\r\nSword;3\r\nShield;1".encode("utf-16"),
    ],
)
def test_a_sheet_as_people_save_it(sheet, shares, text):
    deck = sheet(text)
    assert shares(deck, "loot") == THREE_TO_ONE
    assert len(deck.dealer(1).roll("loot")) == 1


def test_chances_that_do_not_fill_a_roll_are_separate(sheet):
    deck = sheet("Item,Drop % / Pelt,80 / Fang,60 / Eye,0.5")
    assert [each.chance.constant for each in deck.tables["loot"].entries] == [F(4, 5), F(3, 5), F(1, 200)]


def test_rounded_percentages_still_share_one_pick(sheet, shares):
    assert shares(sheet("Item,Chance / a,33.3% / b,33.3% / c,33.3%")) == dict.fromkeys("abc", F(1, 3))
    assert shares(sheet("Item,Chance / a,0.2 / b,0.3 / c,0.4")) == {"a": F(1, 5), "b": F(3, 10), "c": F(2, 5)}


def test_chances_that_happen_to_add_up_can_be_kept_apart(sheet):
    deck = sheet("Item,Chance / a,50% / b,50%", columns={"Chance": "separate"})
    assert not any(each.is_weighted for each in deck.tables["loot"].entries)


@pytest.mark.parametrize(
    ("text", "cause", "option", "options"),
    [
        ("Item,Weight / Sword,3 / Axe, / Shield,1", "row 3 has no weight", "--blank 0", {"blank": 0}),
        ("Item,Weight / Sword,3 / Shield", "row 3 has no weight", "--blank", {"blank": 1}),
        (
            "Item,Commonness / Sword,3 / Shield,1",
            "no column is headed",
            "Commonness=weight",
            {"columns": {"commonness": "weight"}},
        ),
        ("Item,Price / Sword,9 / Sword,9 / Sword,9 / Shield,1", "no column is headed", "--even", {"even": True}),
        ("Item,Chance / Sword,30 / Shield,10", "may not mean 30%", "Chance=weight", {"columns": {"B": "weight"}}),
        ("Item,Percent / Sword,0.75 / Shield,0.25", "0.75%", "=fraction", {"columns": {"Percent": "fraction"}}),
        ("Item;Weight / Sword;3.000 / Shield;1000", '"3.000"', "--decimal comma", {"decimal": "comma"}),
        ('Item,Weight / Sword,"3,000" / Shield,1000', '"3,000"', "--decimal point", {"decimal": "point"}),
        ("30,Sword / 10,Shield", "no column is headed", "=weight", {"columns": {"A": "weight"}}),
        ("Item,Weight,Bonus chance / Sword,3,5 / Shield,1,2", "may change", "=data", {"columns": {"C": "data"}}),
        ("Item,Weight,Chance / Sword,3,0.5 / Shield,1,0.1", "both give", "Chance=data", {"columns": {"C": "data"}}),
        ("Tier,Item,Weight / a,Sword,1 / a,Shield,1 / b,Sword,2", "may divide", "=data", {"columns": {"A": "data"}}),
        ("d4,Item,Weight / 1-3,Sword,2 / 4,Shield,6", "both give", "Weight=data", {"columns": {"Weight": "data"}}),
    ],
)
def test_doubt_names_the_option_that_settles_it(sheet, shares, text, cause, option, options):
    with pytest.raises(lw.DeckError) as error:
        sheet(text)
    assert cause in str(error.value)
    assert option in error.value.problems[0].fix
    assert {name: share for name, share in shares(sheet(text, **options)).items() if share} == THREE_TO_ONE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item,Weight / Sword,0,5 / Shield,1", "row 2 has 3 cells"),
        ("1-3,Weapon, +1 / 4,Shield", "row 1 has 3 cells"),
        ("Item,Weight / Sword,-3", 'row 2 has "-3"'),
        ("Item,Weight / Sword,#DIV/0!", 'row 2 has "#DIV/0!"'),
        ("Item,Weight / Sword,1/0", 'row 2 has "1/0"'),
        ("Item,Weight / Sword,0 / Shield,0", "all weights are 0"),
        ("Item,Weight / Sword,30% / Shield,5", "mixes percentages and plain numbers"),
        ("Item,Chance / Sword,30% / Shield,0.5", "may not mean 0.5%"),
        ("Item,Chance / Sword,1 / Shield,1", "may not mean 1%"),
        ("Item,Chance / Sword,150%", "more than 100%"),
        ("Item,Weight / ,3 / Shield,1", "row 2 has no item"),
        ("Item,Weight,Quantity / Sword,3,lots", 'row 2 has "lots"'),
        ("Item,Weight,Quantity / Sword,3,03-Jan", "a date"),
        ("Item,Weight,Min,Max / Sword,3,5,2", "5..2 is empty"),
        ("Item,Weight,Count,Amount / Sword,3,5,2", "both give the quantity"),
        ("Item,Weight,Guaranteed / Sword,3,yes", '"Guaranteed" may change the odds'),
        ("Item,Weight,Picks / Sword,3,1 / Shield,1,2", "rows 2 and 3 give different picks"),
        ('Item,Weight / "Sword,3 / Shield,1', "a quote is never closed"),
        ("Item,Weight,Enabled / Sword,3,yes / Axe,1,no", '"Enabled" may switch rows off'),
        ("Item,Rarity / Bones,Always / Rune,1/128", "no column is headed"),
        ("Level,Item,Weight / 1,Rat,5 / 1,Bat,3 / 2,Orc,1", '"Level" may divide'),
        ("Item,Weight / Sword,3 /  / Axe", "row 4 has no weight"),
        ("Item,Price / Sword,60 / Shield,40", "no column is headed"),
        ("Item,Level / Sword,1-50 / Shield,51-100", "no column is headed"),
        ("Item,Number / Sword,1-60 / Shield,62-100", "no row has 61"),
        ("# id,gold,gem_rate / imp,5-15,0.1 / ogre,10-40,0.3", "gem_rate=chance"),
        ("imp,5-15 / ogre,10-40", "no column is headed"),
        ("Item,Weight", "no rows"),
        ("Weight / 3 / 1", "no column of items"),
        ("", "no rows"),
    ],
)
def test_a_mistake_is_named(sheet, text, message):
    with pytest.raises(lw.DeckError, match=r"loot\.csv") as error:
        sheet(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("cell", "formula"),
    [("3", "3"), ("", "1"), ("2–5", "2..5"), ("1 to 4", "1..4"), ("x2", "2"), ('"2d6 × 1,000 (7,000)"', "2d6 * 1000")],
)
def test_quantities(sheet, cell, formula):
    deck = sheet(f"Item,Weight,Qty / Gold,1,{cell}")
    assert deck.tables["loot"].entries[0].quantity.text == formula


def test_a_row_with_dice_is_not_a_header(sheet):
    deck = sheet("Item,Quantity / Gold,2d6 / Treasure,d4 / Gem,1")
    assert [(each.item, each.quantity.text) for each in deck.tables["loot"].entries] == [
        ("Gold", "2d6"),
        ("Treasure", "d4"),
        ("Gem", "1"),
    ]


def test_a_column_of_dice_under_number_is_a_quantity(sheet):
    assert sheet("d2,Encounter,Number / 1-2,Rats,2d4").odds("loot")["Rats"].mean == pytest.approx(5)


def test_other_columns_become_data(sheet):
    deck = sheet("Item;Weight;Price;Code;Magic;Tags;Note / Sword;1;2,5;007;TRUE;iron, sharp;—")
    [drop] = deck.dealer(1).roll("loot")
    assert drop.data == {"Price": 2.5, "Code": "007", "Magic": True}
    assert deck.tables["loot"].entries[0].tags == ("iron", "sharp")


def test_a_picked_row_may_still_have_a_chance(sheet):
    deck = sheet("Item,Weight,Chance,Count / Sword,3,0.5,2 / Shield,1,1,1", columns={"Chance": "keep"})
    odds = deck.odds("loot")
    assert (odds["Sword"].chance, odds["Sword"].mean, odds["Shield"].chance) == pytest.approx((3 / 8, 3 / 4, 1 / 4))


def test_rows_may_have_a_weight_or_a_chance(sheet):
    deck = sheet("Item,Weight,Chance,Picks / Sword,3,,2 / Nothing,1,, / Gold,,100%,")
    odds = deck.odds("loot")
    assert (odds["Sword"].mean, odds["Gold"].mean) == pytest.approx((1.5, 1))
    assert "Nothing" not in deck.item_names


def test_picks_repeat_a_table_of_chances(sheet):
    assert sheet("Item,Chance,Rolls / Gem,10%,3").odds("loot")["Gem"].mean == pytest.approx(0.3)


def test_a_list_keeps_its_commas_and_numbers(sheet):
    names = ["Rope", "Weapon, +1", "10 arrows", "Torch", "20 bolts"]
    assert list(sheet(" / ".join(names), "loot.txt").item_names) == names
    assert list(sheet("Weapons / Axe / Bow", header=True).item_names) == ["Axe", "Bow"]
    assert list(sheet("Treasure / Axe", header=False).item_names) == ["Treasure", "Axe"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"Wieght": "weight"}}, 'Did you mean "Weight"'),
        ({"columns": {"Weight": "wieght"}}, 'Did you mean "weight"'),
        ({"gap": "nothing"}, 'Did you mean "gaps"'),
        ({"gaps": "skip"}, "nothing, reroll"),
        ({"blank": -1}, "from 0 up"),
        ({"query": "select 1"}, '"query" has no use'),
    ],
)
def test_a_wrong_option_is_refused(sheet, options, message):
    with pytest.raises(UsageError, match=message):
        sheet("Item,Weight / Sword,3", **options)


def test_a_header_that_is_longer_than_the_sample(sheet):
    deck = sheet(",".join(["Item,Weight", *(f"note {n}" for n in range(3000))]) + " / Sword,3")
    assert list(deck.item_names) == ["Sword"]


def test_too_many_cells(sheet):
    with pytest.raises(UsageError, match="limit of 2,000,000 cells"):
        sheet("a,1\n" * 1_000_001)


@pytest.mark.parametrize(
    ("heading", "coins", "mean"),
    [
        ("Number", "3d6 x 10", 105),
        ("Number", "1d4+1", 3.5),
        ("No.", "2–4", 3),
        ("#", "5", 5),
        ("# Appearing", "7", 7),
        ("ID", "5", 1),
    ],
)
def test_a_number_beside_the_item_is_its_quantity(sheet, heading, coins, mean):
    deck = sheet(f"d4,Treasure,{heading} / 1-2,Coins,{coins} / 3,Rope,1 / 4,Lamp,1")
    assert deck.odds("loot")["Coins"].mean == pytest.approx(mean / 2)


@pytest.mark.parametrize(
    "text",
    [
        "Item,Number,Weight / Rope,25,1 / Lamp,26,1",
        "Table,Item,Number,Weight / loot,Rope,25,1 / loot,Lamp,26,1 / other,Rope,25,1",
    ],
)
def test_a_serial_number_is_no_quantity(sheet, text):
    assert sheet(text).odds("loot")["Rope"].mean == pytest.approx(0.5)


@pytest.mark.parametrize("total", ["Summe", "Итого:", "合計", "Total %", "Total (must be 100%)", "Sum of chances"])
def test_a_row_of_totals_is_no_item(sheet, shares, total):
    deck = sheet(f"Item;Chance / Sword;75,0 % / Shield;25,0 % / {total};100 %")
    assert shares(deck) == THREE_TO_ONE
    assert all(each.is_weighted for each in deck.tables["loot"].entries)


def test_an_item_may_start_with_total(sheet, shares):
    assert shares(sheet("Item,Weight / Sword,1 / Total eclipse,1"))["Total eclipse"] == F(1, 2)


def test_chances_as_a_wiki_gives_them(sheet, shares):
    deck = sheet("Item,Drop rate / Bones,Always / Key,guaranteed / Rune,~1/50 / Gem,≈ 2.5% / Pet,Never")
    assert shares(deck) == {"Bones": 1, "Key": 1, "Rune": F(1, 50), "Gem": F(1, 40), "Pet": 0}
    with pytest.raises(lw.DeckError, match="not a weight"):
        sheet("Item,Weight / Bones,Always / Rune,3")


def test_each_table_decides_whether_its_chances_share_a_pick(write):
    rows = "Monster,Item,Chance\nOrc,Bones,100%\nOrc,Hide,50%\nChest,Sapphire,50%\nChest,Emerald,30%\nChest,Ruby,20%\n"
    deck = lw.load(write(rows, "drops.csv"))
    assert (deck.odds("Chest").empty, deck.odds("Orc")["Hide"].chance, deck.odds("Orc")["Bones"].chance) == (0, 0.5, 1)
    apart = lw.load(write(rows, "drops.csv"), columns={"Chance": "separate"})
    assert apart.odds("Chest").empty == pytest.approx(0.28)


@pytest.mark.parametrize(
    ("cell", "mean"),
    [("100 x 2-8", 500), ("1-3 × 100", 200), ("(1-4) x 10", 25), ("1-6 + 10", 13.5), ("1 to 4+4", 6.5), ("2d6-1", 6)],
)
def test_a_range_inside_a_quantity(sheet, cell, mean):
    assert sheet(f"Item,Weight,Qty / Gold,1,{cell}").odds()["Gold"].mean == pytest.approx(mean)


@pytest.mark.parametrize(
    ("cell", "mean"),
    [("min(1d200,150)", 94.125), ("max(2,500)", 500), ("min(2,000, 1d4) * 1,500", 3750), ("[10,200][1d2 - 1]", 105)],
)
def test_commas_in_a_formula_part_its_values(sheet, cell, mean):
    odds = sheet(f'Item,Weight,Qty / Gold,1,"{cell}" / Silver,1,"1,000"').odds()
    assert (odds["Gold"].mean, odds["Silver"].mean) == pytest.approx((mean / 2, 500))


def test_dice_before_a_name_are_its_quantity(sheet):
    text = "d4,Item / 1,2d6 gold / 2,1d4 x 10 iron nails / 3,1d4 rats and a cat / 4,1d6 days of rain"
    odds = sheet(text).odds()
    assert {name: odds[name].mean * 4 for name in odds} == pytest.approx(
        {"gold": 7, "iron nails": 25, "1d4 rats and a cat": 1, "1d6 days of rain": 1}
    )
    assert "2d6 gold" in sheet(text, links=False).item_names


def test_a_line_of_a_list_is_kept_as_typed(sheet):
    names = ["Rain", "A red,green or blue flag", "A purse of 1,000 coins", "Fog"]
    assert list(sheet(" / ".join(names), "loot.txt").item_names) == names


def test_an_option_that_names_headings_implies_a_header(sheet):
    assert list(sheet("Fund,Ort / Seil,Keller / Lampe,Dach", columns={"Fund": "item"}).item_names) == ["Seil", "Lampe"]


def test_numbered_items_are_not_numbered_tables(sheet, shares):
    deck = sheet("LootTableId,ItemId,Weight / 1,2,3 / 1,table: 2,1 / 2,3,1 / 2,1,1")
    assert shares(deck, "1") == {"2": F(3, 4), "@2": F(1, 4)}
