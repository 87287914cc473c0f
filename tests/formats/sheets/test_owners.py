"""A column that says whose drop a row is, under a heading that does not tell."""

from fractions import Fraction as F

import pytest

import lootwright as lw


@pytest.mark.parametrize(
    ("text", "table", "expected"),
    [
        (
            "loot_id,item_id,chance / imp,horn,0.3 / imp,ash,0.1 / elk,hide,0.5",
            "imp",
            {"horn": F(3, 10), "ash": F(1, 10)},
        ),
        ("chance,item_id,drop_id / 0.3,ash,imp / 0.1,horn,imp / 0.5,hide,elk", "elk", {"hide": F(1, 2)}),
        ("who,item,chance / imp,ash,0.3 / elk,ash,0.6", "elk", {"ash": F(3, 5)}),
        ("id,item_id,weight / 1,7,80 / 1,8,20 / 2,7,40 / 2,9,60", "1", {"7": F(4, 5), "8": F(1, 5)}),
        ("id,item,weight / imp,ash,3 / imp,horn,1 / elk,ash,1", "imp", {"ash": F(3, 4), "horn": F(1, 4)}),
        ("id,objid,prob / 1,7,0.3 / 1,8,0.1 / 2,7,0.2", "2", {"7": F(1, 5)}),
        ("Enemy,Stuff,Chance / imp,horn,30% / imp,ash,10% / elk,hide,80%", "elk", {"hide": F(4, 5)}),
        ("Who,What,Weight / imp,horn,80 / ,ash,20 / elk,hide,40 / ,hoof,60", "imp", {"horn": F(4, 5), "ash": F(1, 5)}),
        (
            "Item,Weight,Who / horn,80,imp / ash,20,imp / hide,40,elk / ash,60,elk",
            "imp",
            {"horn": F(4, 5), "ash": F(1, 5)},
        ),
        (
            "Table,Level,Item,Weight / imp,1,horn,80 / imp,1,ash,20 / imp,2,horn,40 / imp,2,ash,60",
            "imp 2",
            {"horn": F(2, 5), "ash": F(3, 5)},
        ),
    ],
)
def test_the_cells_show_the_owner(sheet, shares, text, table, expected):
    deck = sheet(text)
    assert shares(deck, table) == expected
    assert "as table" in deck.source.remarks[0] or text.startswith("Enemy")  # whose heading tells


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("id,item,chance / 1,ash,0.3 / 2,ash,0.1 / 3,horn,0.2", F(1, 5)),
        ("uid,item,chance / a7,ash,0.3 / f2,horn,0.2", F(1, 5)),
        ("id,name,qty,chance / 7,ash,1,0.3 / 7,ash,5,0.1 / 8,horn,1,0.2", F(1, 5)),
        ("item_id,name,chance / 7,ash,0.3 / 7,soot,0.1 / 8,horn,0.2", F(1, 5)),
        ("Tier,Item,Weight / low,ash,60 / low,soot,30 / high,horn,10", F(1, 10)),
        ("Item,Weight,Price / horn,50,1 / ash,50,1 / hide,50,2 / hoof,50,2", F(1, 4)),
        ("Item,Chance,Rarity / ash,100%,always / horn,50%,common / hide,50%,common", F(1, 2)),
        ("Name,Quality,Weight / ash,fine,1 / ash,poor,1 / ash,wet,1 / horn,fine,1", F(1, 4)),
    ],
)
def test_other_columns_leave_it_one_table(sheet, shares, text, share):
    assert shares(sheet(text), "loot")["horn"] == share


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("id,item,weight / imp,ash,3 / imp,horn,1 / elk,hide,1", "id"),
        ("Item,Weight,Enemy / ash,3,imp / horn,1,imp / hide,1,elk", "Enemy"),
        ("Who,What,Weight / imp,ash,3 / imp,horn,1 / elk,hide,1", "Who"),
        ("loot_id,item_id,weight / imp,ash,30 / imp,horn,10 / elk,hide,60", "loot_id"),
        ("ItemTier,Item,Weight / imp,ash,3 / imp,horn,1 / elk,hide,1", "ItemTier"),
        ("spawner_id,item,chance / imp,ash,0.75 / elk,hide,0.5", "spawner_id"),
    ],
)
def test_where_both_are_likely_it_asks(sheet, shares, text, column):
    with pytest.raises(lw.DeckError, match=f"--column {column}=table"):
        sheet(text)
    assert shares(sheet(text, columns={column: "table"}), "imp")["ash"] == F(3, 4)


def test_an_owner_may_share_its_name_with_an_item(sheet, shares):
    deck = sheet("Source,Item,Chance / Stone,Stone,90% / Stone,Flint,20% / Vein,Stone,40%")
    assert shares(deck, "Vein") == {"Stone": F(2, 5)}
