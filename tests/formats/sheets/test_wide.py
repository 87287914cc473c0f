from fractions import Fraction

import pytest

import lootwright as lw

IMP = {"ash": Fraction(3, 4), "horn": Fraction(1, 4)}


@pytest.mark.parametrize(
    "text",
    [
        "Monster,Item 1,Weight 1,Item 2,Weight 2 / imp,ash,3,horn,1 / elk,hide,1,,",
        "名,道具1,概率1,道具2,概率2 / string,string,int,string,int / key,item1,item1chance,item2,item2chance / imp,ash,750,horn,250 / elk,hide,1000,null,null",
        "Id,DropChance1,DropItemID1,DropChance2,DropItemID2 / imp,7500,ash,2500,horn / elk,10000,hide,0,0",
        "table,ash,horn,hide / imp,75,25, / elk,,,100",
        "table,price,ash,horn,hide,pity / imp,300,75,25,,90 / elk,10,,,100,0",
        "Table,Text,Weight,Item,Food / imp,ash,3,X, / imp,horn,1,,X / elk,hide,1,,X",
        "table_id,kind,ref,weight / imp,mat,ash,3 / imp,mat,horn,1 / elk,gear,hide,1",
        "commodity,group,freq / ash,imp,3 / horn,imp,1 / horn,elk,9",
    ],
)
def test_a_table_in_each_row_or_group(sheet, shares, text):
    deck = sheet(text)
    assert list(deck.tables) == ["imp", "elk"]
    assert shares(deck, "imp") == IMP
    assert deck.source.remarks or text.startswith("Monster")  # whose headings tell all


def test_no_drop_is_a_slot_of_its_own(sheet, shares):
    assert shares(sheet("Monster,NoDrop,Item1,Weight1,Item2,Weight2 / imp,2,ash,1,horn,1"))[None] == Fraction(1, 2)


def test_a_chance_in_each_column(sheet, shares):
    deck = sheet("zone,gem chance,key chance,boss hp / cave,0.5,0.1,90 / moor,0.2,0.3,40")
    assert shares(deck, "cave") == {"gem chance": Fraction(1, 2), "key chance": Fraction(1, 10)}


def test_numbered_columns_of_odds_alone_are_a_table_each(sheet):
    assert list(sheet("Item,Weight 1,Weight 2 / ash,1,2 / horn,3,4").tables) == ["Weight 1", "Weight 2"]


def test_chances_out_of_a_large_number(sheet):
    text = "Item,Chance / ash,2500 / horn,10"
    with pytest.raises(lw.DeckError, match="--out-of 10000"):
        sheet(text)
    assert sheet(text, out_of=10_000).odds()["horn"].chance == pytest.approx(0.001)


def test_columns_that_end_at_different_rows_are_lists(sheet, shares):
    deck = sheet("Weather,NPCs / Sun,Smith / Rain,Cook / ,Guard")
    assert (len(shares(deck, "Weather")), len(shares(deck, "NPCs"))) == (2, 3)


def test_among_tables_that_do_not_add_up_99_percent_is_not_rounded(sheet):
    deck = sheet("Monster,Item,Chance / imp,a,0.48 / imp,b,0.26 / imp,c,0.25 / elk,a,0.5 / elk,b,0.1")
    assert deck.odds("imp")["a"].chance == pytest.approx(0.48)


@pytest.mark.parametrize(
    "text",
    [
        "Ding,Szansa,Xp / ash,30%,5 / horn,10%,9",
        "物品,概率,数量 / ash,0.3,1 / horn,0.1,2",
        "Item,Szansa,Xp / ash,30%,5 / horn,10%,9",
    ],
)
def test_chances_are_known_by_their_look(sheet, shares, text):
    assert shares(sheet(text)) == {"ash": Fraction(3, 10), "horn": Fraction(1, 10)}


def test_sentences_with_many_commas_are_a_list(sheet):
    deck = sheet(
        "You gain 50,000 XP, and a hat / You sleep, for a day / You fall, and rise, and fall, again / Rain", "a.txt"
    )
    assert len(deck.odds()) == 4


@pytest.mark.parametrize(
    "text", ["ash: 3 / horn: 1", "# mine / ash!!3 / horn!!1", "ash - 75% / horn - 25%", "ash = 3 / horn = 1"]
)
def test_lines_that_end_with_a_number(sheet, shares, text):
    assert shares(sheet(text, "a.txt")) == IMP
    assert len(shares(sheet(text, "a.txt", separator="none"))) == 2
    assert "ash" not in shares(sheet(text, "a.txt", separator="none"))


def test_one_drop_for_each_of_many_owners(sheet):
    text = "id,{},probability,item_id / 1,8,0.5,70 / 2,3,0.4,70 / 3,5,0.3,70 / 4,9,0.6,71"
    assert sheet(text.format("drop_monster")).odds("3")["70"].chance == 0.4
    with pytest.raises(lw.DeckError, match='"wer" may divide the rows'):
        sheet(text.format("wer"))


def test_a_list_of_percentages_is_not_even(sheet):
    with pytest.raises(lw.DeckError, match="may be their chance"):
        sheet("Box / 60% - tea / 40% - rice", "a.txt")


def test_a_wrapped_line_may_start_with_a_number(sheet, shares):
    deck = sheet("1-2 You sleep for / 24 hours at once. / 3 You wake. / 4 You eat.", "a.txt")
    assert shares(deck)["You sleep for 24 hours at once."] == Fraction(1, 2)
