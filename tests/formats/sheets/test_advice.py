"""Files whose reading is hard to guess. Each is read right, or else what is said of it leads to the right odds."""

from itertools import combinations

import pytest

import lootwright as lw
from lootwright.advice import SetOption, remedies

# A file, a table, and for some items the chance, or the chance and the mean.
RIGHT_AT_ONCE = [
    ("short-of-100.csv", None, {"Pup": 60 / 99.1}),
    ("several-lists.yml", "several-lists", {"nail": 0.56, "twine": 0.21, "pear": 0.18, "haste": 0.35, "anvil": 0.12}),
    ("trailing-count.md", None, {"candle": (0.8, 2.3)}),
    ("short-link.md", "Plain Loot Table (1d4)", {"Rope": 0.75, "Pearl": 0.125, "Silk": 0.125}),
    ("no-rule-line.md", None, {"Flint": 0.75}),
    ("one-is-certain.yml", "HEN", {"FEATHER": (1, 2)}),
    ("one-point-zero.json", None, {"shell": (1, 2)}),
    ("key-named-loot.json", "loot", {"plain": 0.6}),
    ("bold-numbers.md", "bold-numbers", {"A goat.": 1 / 3}),
    ("bold-numbers.md", "Town", {"A crier.": 1 / 2}),
    ("page-number.txt", None, {"A goat bleats": 0.25, "A crow lands": 0.25}),
    ("rate-per-column.csv", "weak", {"coins": (1, 7), "gear_rate": 0.2, "potion_rate": 0.3}),
    ("hash-name.csv", None, {"# 1 Fan": 0.75}),
    ("packets.json", "fancy packet seeds", {"melon": 50 / 98}),
    ("tier-odds-by-level.json", "2", {"1": 0.6, "2": 0.3, "3": 0.1}),
    ("label-beside-type.json", "crab", {"Shells": 0.75, "Pearls": 0.25}),
    ("second-heading-row.csv", None, {"Eile": 0.6, "Panzer": 0.3, "Egel": 0.1}),
]
RIGHT_BY_ADVICE = [
    ("three-headers.csv", "g1", {"11": (0.5, 1)}),
    ("test-then-pick.csv", "imp", {"fork": 0.425, "horn": 0.225}),
    ("packed-cell.csv", "1", {"501": (1, 20)}),
    ("one-in-n.json", None, {"Pebble": 49_999 / 50_000 * 199 / 200 / 4, "Meteor": 1 / 50_000}),
    ("coin-columns.csv", None, {"Copper": (0.3, 0.3 * 10.5), "Silver": (0.7, 0.7 * 7)}),
    ("item-and-subtable.csv", "chest", {"Rope": 0.5, "Ruby": 0.5, "Axe": 0.5}),
    ("label-beside-type.json", "eel", {"Shells": 0.8, "Net": 0.2}),
]


def is_right(deck, table, answers):
    if table and table not in deck.tables:
        return False
    odds = deck.odds(table)
    for item, answer in answers.items():
        if item not in odds or odds[item].chance != pytest.approx(answer[0] if isinstance(answer, tuple) else answer):
            return False
        if isinstance(answer, tuple) and odds[item].mean != pytest.approx(answer[1]):
            return False
    return True


def follow(path, table, answers, rounds=3):
    """The options that give the right odds, of those that are offered: one or two at a time."""
    tried = [{}]
    for _ in range(rounds + 1):
        offered = []
        for options in tried:
            try:
                deck = lw.load(path, **options)
            except lw.DeckError as error:
                advice = [each.fix for each in error.problems]
            else:
                if is_right(deck, table, answers):
                    return options
                advice = [*deck.source.remarks, *(each.fix for each in deck.unreadable.values())]
            ways = [
                way for each in advice for way in remedies(each) if isinstance(way, SetOption) and way.value is not None
            ]
            offered += [way.applied(options) for way in ways]
            offered += [second.applied(first.applied(options)) for first, second in combinations(ways, 2)]
        tried = list({repr(each): each for each in offered}.values())
    return None


@pytest.mark.parametrize(("file", "table", "answers"), RIGHT_AT_ONCE)
def test_a_file_that_can_tell_is_read_right(shared, file, table, answers):
    assert is_right(lw.load(shared / "faults/files" / file), table, answers)


@pytest.mark.parametrize(("file", "table", "answers"), RIGHT_BY_ADVICE)
def test_advice_leads_to_the_right_odds(shared, file, table, answers):
    assert follow(shared / "faults/files" / file, table, answers)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("short-of-100.csv", "(99.1%)"),
        ("packets.json", "(98%)"),
        ("coins-beside.json", 'Left out "gold_min", "gold_max"'),
        ("coins-beside.json", '"min_difficulty" as data'),
        ("flat-rates.json", 'Left out "goldPercent", "silverPercent"'),
        ("page-number.txt", "Left out row 3"),
        ("no-item-column.csv", '"Price" as item'),
    ],
)
def test_what_bears_on_the_odds_is_told(shared, file, said):
    assert said in " ".join(lw.load(shared / "faults/files" / file).source.remarks)


def test_an_empty_column_of_items_is_named(shared):
    with pytest.raises(lw.DeckError, match="row 2 has no item"):
        lw.load(shared / "faults/files/blank-item-column.csv")


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Item,Chance / a,60% / b,38%", {"a": 60 / 98}),
        ("Item,Chance / a,60 / b,20", {"a": 0.75}),
        ("Item,Weight / a,3 / # b,1", {"# b": 0.25}),
        ("Item,Weight / a,3 / b,1 / a note of mine,see below", {"a": 0.75}),
        ("Item,Weight,Menge / a,1,1-3", {"a": (1, 2)}),
        ("Item,Qty / a,2 / b,1", {"a": (1, 2), "b": 1}),
        ("Item,Weight / 2d6 nails,1", {"2d6 nails": 1}),
        ("d2,Item / 1,Idol (roll d4) / -,1-3: a / -,4: b / 2,c / Made,by hand", {"a": 3 / 8}),
        ("d6,Item / 1-2,a / 5-6,b", {"a": 1 / 3}),
        ("Item;Weight / a;1.000 / b;1000", {"a": 0.5}),
    ],
)
def test_the_other_reading_is_offered(write, text, answers):
    assert follow(write(text.replace(" / ", "\n"), "loot.csv"), None, answers)


@pytest.mark.parametrize(
    ("pick", "first", "second", "empty"),
    [
        ("each", 0.5, 0.25, 0.375),
        ("one", 2 / 3, 1 / 3, 0),
        ("one-or-none", 0.5, 0.25, 0.25),
        ("first", 0.5, 0.125, 0.375),
        ("rarest", 0.375, 0.25, 0.375),
    ],
)
def test_each_way_of_picking(sheet, pick, first, second, empty):
    deck = sheet("Item,Chance / a,50% / b,25%", pick=pick)
    odds = deck.odds()
    assert (odds["a"].chance, odds["b"].chance, odds.empty) == pytest.approx((first, second, empty))
    assert deck.source.remarks == []
    assert sheet("Item,Chance,Picks / a,50%,2 / b,25%,", pick=pick).odds("loot")["b"].mean == pytest.approx(2 * second)


def test_chances_past_the_whole_cannot_share_a_pick_with_nothing(sheet):
    with pytest.raises(lw.DeckError, match="add up to 105%"):
        sheet("Item,Chance / a,80% / b,25%", pick="one-or-none")


def test_a_row_gives_all_that_it_holds(sheet):
    text = 'Weight,ItemList,Gold,Bonus / 1,"501:2,502:1-3",2d6, / 3,501:1,0,gems /  / gems / Item,Weight / Opal,1'
    odds = sheet("chest / " + text, columns={"Gold": "item-quantity", "Bonus": "extra-table"}).odds("chest")
    assert {item: odds[item].mean for item in odds} == pytest.approx(
        {"501": 1.25, "502": 0.5, "Gold": 1.75, "Opal": 0.75}
    )


def test_advice_keeps_the_columns_that_were_taken_for_tables(write):
    rows = ["kind,tier,item_id,chance", *(f"{k},{t},{i}{t},{c}%" for k in "xy" for t in "12" for i, c in ("a9", "b5"))]
    assert follow(write("\n".join(rows), "loot.csv"), "y 2", {"a2": 0.09}, rounds=1)


@pytest.mark.parametrize(
    ("text", "table", "empty", "is_told"),
    [
        ("Orc / Item,Chance / a,33% / b,33% / c,33% /  / Bat / Item,Chance / d,100% / e,5%", "Orc", 0, True),
        ("Monster,Item,Chance / orc,a,60% / orc,b,38% / bat,c,100% / bat,d,2%", "orc", 0.4 * 0.62, True),
        ("Monster,Item,Chance / orc,a,60% / orc,b,10% / bat,c,100% / bat,d,2%", "orc", 0.4 * 0.9, False),
        ("Monster,Item,Chance / orc,a,60% / orc,b,40% / bat,c,58% / bat,d,40% / rat,e,100%", "bat", 0, True),
    ],
)
def test_a_table_near_the_whole_is_told_whatever_stands_beside_it(sheet, text, table, empty, is_told):
    deck = sheet(text)
    assert deck.odds(table).empty == pytest.approx(empty)
    assert (f"{table} (" in " ".join(deck.source.remarks)) == is_told


def test_a_row_that_is_certain_is_never_scaled(sheet):
    assert sheet("Monster,Item,Chance / orc,a,60% / orc,b,40% / bat,c,100% / bat,d,2%").odds("bat")["c"].chance == 1
