from fractions import Fraction as F

import pytest

import lootwright as lw


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("d100,Item / 01–95,Dust / 96–00,Gem", F(1, 20)),
        ("d%,Item / 01 - 99,Dust / 00,Gem", F(1, 100)),
        ("Roll,Item / 00-89,Dust / 90-99,Gem", F(1, 10)),
        ("d100,Item / 00,Gem / 01-99,Dust", F(1, 100)),
        ("1-9,Dust / 0,Gem", F(1, 10)),
        ("2-11,Dust / 12,Gem", F(1, 36)),
        ("3-17,Dust / 18,Gem", F(1, 216)),
        ("Roll (2d6),Item / 7,Gem / 6 or less,Dust / 8+,Dust", F(1, 6)),
        ("d12+d8,Item / 2-19,Dust / 20,Gem", F(1, 96)),
        ("d66,Item / 11-56,Dust / 61-66,Gem", F(1, 6)),
        ("11-56,Dust / 61-66,Gem", F(1, 6)),
        ("4dF,Item / -4 to 3,Dust / +4,Gem", F(1, 81)),
        ("2dF,Item / −2,Gem / -1,Dust / 0,Dust / 1-2,Dust", F(1, 9)),
        ("Wurf;Fund / 1-5;Dust / 6;Gem", F(1, 6)),
        ("Result,Item / 1-5,Dust / 6,Gem", F(1, 6)),
        ("Dust,1-5 / Gem,6", F(1, 6)),
        ("From,To,Item / 1,7,Dust / 8,8,Gem", F(1, 8)),
        ("Min,Max,Item / 1,7,Dust / 8,10,Gem", F(3, 10)),
        ("1,Dust / 2,Dust / 3,Gem", F(1, 3)),
        ("d6 Find / 1–4 Dust / 5 Dust / 6 Gem", F(1, 6)),
        ("1. Dust / 2. Gem", F(1, 2)),
        ("d4,Item,d4,Item / 1,Dust,3,Dust / 2,Dust,4,Gem", F(1, 4)),
        ("d6,Item,Chance / 1-5,Dust,83.3% / 6,Gem,16.7%", F(1, 6)),
        ("Wreck / d6,Item / 1-5,Dust / 6,Gem /  / * Reroll at sea.", F(1, 6)),
    ],
)
def test_ranges_give_the_dice_s_own_odds(sheet, shares, text, share):
    assert shares(sheet(text), "loot") == {"Gem": share, "Dust": 1 - share}


def test_a_gap_names_its_row_and_both_ways_out(sheet, shares):
    text = "d10,Item / 1-4,Dust / 7-10,Gem"
    with pytest.raises(lw.DeckError, match=r"(?s)loot.csv:3: .*no row has 5-6 of d10.*--gaps nothing or --gaps reroll"):
        sheet(text)
    assert shares(sheet(text, gaps="nothing")) == {"Dust": F(2, 5), None: F(1, 5), "Gem": F(2, 5)}
    assert shares(sheet(text, gaps="reroll")) == {"Dust": F(1, 2), "Gem": F(1, 2)}


def test_an_overlap_names_both_rows(sheet):
    text = "d6,Item / 1-4,Dust / 4-6,Gem"
    with pytest.raises(lw.DeckError, match=r"(?s)rows 2 and 3 both have 4.*--overlaps all"):
        sheet(text)
    odds = sheet(text, overlaps="all").odds("loot")
    assert (odds["Dust"].chance, odds["Gem"].chance) == pytest.approx((4 / 6, 3 / 6))


@pytest.mark.parametrize(
    ("text", "message", "die", "share"),
    [
        ("2-19,Dust / 20,Gem", "run from 2 to 20", "2d10", F(1, 100)),
        ("1-18,Dust / 19+,Gem", "open at one end", "d20", F(1, 10)),
        ("d6,Item / 1-5,Dust / 6-8,Gem", "past what d6 can roll", "d6", F(1, 6)),
        ("d6,Item / 1-6,Dust / 7,Gem", "past what d6 can roll", "d6+1", F(1, 6)),
        ("1-90,Dust / 91-95,Gem", "run from 1 to 95", "d95", F(1, 19)),
    ],
)
def test_dice_that_are_in_doubt_are_asked_for(sheet, shares, text, message, die, share):
    with pytest.raises(lw.DeckError, match=rf"(?s){message}.*--die"):
        sheet(text)
    assert shares(sheet(text, die=die))["Gem"] == share


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d6,Item / 05-Jan,Dust / 6,Gem", "turns 1-5 into a date"),
        ("d6,Item / 5-1,Dust / 6,Gem", '"5-1", which is not a range'),
        ("d6,Item / 1-6,Dust / ,Gem", "row 3 has no range"),
        ("d100,Item / 1-50,Dust", "no row has 51-100"),
        ("1-999999999,Dust / 1,Gem", "rows 1 and 2 both have 1"),
    ],
)
def test_a_bad_range_is_named(sheet, text, message):
    with pytest.raises(lw.DeckError, match=message):
        sheet(text)


def test_indented_rows_are_a_roll_within_the_roll(sheet):
    deck = sheet("d4\tItem / 1-3\tDust / 4\tIdol (roll d6) / \t1–5 Clay idol / \t6 Jade idol", "loot.tsv")
    assert deck.odds("loot")["Jade idol"].chance == pytest.approx(1 / 24)


def test_a_result_in_several_columns_is_one_drop(sheet):
    deck = sheet("d4,Copper,Gold / 1-2,3d6,— / 3,1d6,1d4 / 4,—,—")
    assert [(each.name, each.data) for each in deck.tables["loot"].entries] == [
        ("Copper: 3d6", {"Copper": "3d6"}),
        ("Copper: 1d6; Gold: 1d4", {"Copper": "1d6", "Gold": "1d4"}),
        ("nothing", None),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["Rats", "Lights, again", "Wolves"],
        ["Rats, big ones", "Lights, again", "Wolves, three, hungry"],
        ["Rats; run", "Lights; hide", "Wolves"],
        ["Rats", "1,000 gold", "Wolves"],
    ],
)
def test_numbered_lines_may_have_punctuation(sheet, shares, lines):
    deck = sheet("Rumours (d6) / 1. {} / 2-5. {} / 6. {}".format(*lines), "loot.txt")
    assert shares(deck) == dict(zip(lines, [F(1, 6), F(4, 6), F(1, 6)], strict=True))


def test_wrapped_lines_are_joined(sheet, shares):
    text = (
        "Flotsam / d4 Find / 1 A crate of figs, / all rotten. / 2-3 An oar from the / Gull. / 4 A doll with / one eye."
    )
    assert shares(sheet(text, "loot.txt")) == {
        "A crate of figs, all rotten.": F(1, 4),
        "An oar from the Gull.": F(1, 2),
        "A doll with one eye.": F(1, 4),
    }


def test_a_stray_line_is_named(sheet):
    text = "1 An oar / 2 A net, torn / {} / 3 A doll / 4 A fig"
    with pytest.raises(lw.DeckError, match=r"loot\.txt:3: .*row 3"):
        sheet(text.format("Rare"), "loot.txt")
    assert sheet(text.format(12), "loot.txt").source.remarks[-1] == 'Left out row 3 ("12").'


def test_columns_of_ranges_under_other_headings_are_asked_about(sheet, shares):
    text = "Item,Low,Level 5+ / Dust,01-95,01-50 / Gem,96-00,51-00"
    with pytest.raises(lw.DeckError, match=r"--column Low=range, --column 'Level 5\+=range'"):
        sheet(text)
    deck = sheet(text, columns={"Low": "range", "Level 5+": "range"})
    assert [shares(deck, name)["Gem"] for name in deck.tables] == [F(1, 20), F(1, 2)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("4d6kh3,Result / 3-10,a / 11-18,b", F(349, 1296)),
        ("2d20kh1,Result / 1-10,a / 11-20,b", F(1, 4)),
        ("Encounter d4+d8,Result / 2-4,a / 5-12,b", F(6, 32)),
        ("Encounters (d4+d8) / Roll,Result / 2-4,a / 5-12,b", F(6, 32)),
        ("Roll 2d6 / Roll,Result / 4 or less,a / 5+,b", F(1, 6)),
        ("Goblins (2d4 appear) / Roll,Result / 1-5,a / 6-20,b", F(1, 4)),
        ("d20 - Loot drops / Roll,Result / 1-5,a / 6-20,b", F(1, 4)),
        ("The best 2d4 + more / d20,Result / 1-5,a / 6-20,b", F(1, 4)),
    ],
)
def test_dice_that_a_heading_or_title_names(sheet, shares, text, first):
    assert shares(sheet(text))["a"] == first


@pytest.mark.parametrize(
    "top",
    [
        "d20 + CR,Result",
        "4d6 drop lowest,Result",
        "4d6dl1,Result",
        "d20 (advantage),Result",
        "Roll (d20) with disadvantage,Result",
        "Treasure (d20 + level) / Roll,Result",
        "Reaction (2d10) / Roll,Result",
    ],
)
def test_dice_that_are_in_doubt_are_not_guessed(sheet, shares, top):
    text = f"{top} / 1-10,a / 11-20,b"
    with pytest.raises(lw.DeckError, match="--die"):
        sheet(text)
    assert shares(sheet(text, die="2d20kh1"))["a"] == F(1, 4)


@pytest.mark.parametrize(("totals", "gaps"), [((1, 61, 91), "above"), ((60, 90, 100), "below")])
def test_rows_with_only_one_end(sheet, shares, totals, gaps):
    text = "d100,Item / {},Rope / {},Lamp / {},Ruby".format(*totals)
    with pytest.raises(lw.DeckError, match=f"--gaps {gaps}"):
        sheet(text)
    assert [float(each) for each in shares(sheet(text, gaps=gaps)).values()] == [0.6, 0.3, 0.1]


def test_each_column_of_percentile_ranges_is_a_table(sheet, shares):
    deck = sheet("Ape,01-40,— / Bat,41-00,01-10 / Cod,—,11-00")
    assert [float(shares(deck, table)["Bat"]) for table in deck.tables] == [0.6, 0.1]


def test_halves_side_by_side_with_no_header(sheet, shares):
    assert shares(sheet("1-2,a,7-8,d / 3-4,b,9-10,e / 5-6,c,11-12,f"))["f"] * 6 == 1
