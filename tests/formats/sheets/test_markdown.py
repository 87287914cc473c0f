from fractions import Fraction

import pytest

import lootwright as lw

TABLE = "| d4 | Find | / |---|---| / | 1-3 | Rope | / | 4 | Ruby |"
ROPE = {"Rope": Fraction(3, 4), "Ruby": Fraction(1, 4)}


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "d4 | Find / --- | --- / 1-3 | Rope / 4 | Ruby",
        f"--- / tags: [a, b] / --- / # Cellar / Roll once. / {TABLE} / That is all.",
        "> [!note] Cellar / > | d4 | Find | / > |-|-| / > | 1-3 | Rope | / > | 4 | Ruby |",
        "| `dice: 1d4` | **Find** | / |:-:|:--| / | **1–3** | [Rope](rope.md) | / | 4 | *[[Gems/Ruby.md#Red\\|Ruby]]* |",
        "| d4 | Find | / |---|---| / | 1-3 | [[Rope]] | / | 4 | [[red stone|Ruby]] |",
        "| | | / |---|---| / | 1-3 | Rope | / | 4 | Ruby |",
        "| 1-3 | Rope | / |---|---| / | 4 | Ruby |",
        "| d4 | Find | / |---| / | 1-3 | Rope | / | 4 | Ruby |",
        "| d4 | Find | d4 | Find | / |-|-|-|-| / | 1-3 | Rope | 4 | Ruby |",
        f"{TABLE} /  / ``` / | d2 | Code | / |-|-| / | 1-2 | Nail | / ``` /  / - a note / - another",
        f"# Cellar (d4) /  / {TABLE} /  / - a note / - another",
        "# Cellar / - 1-3: Rope / - 4: Ruby",
        "1. Rope / 1. Rope /  / 1. Rope / 1. Ruby /    - worth a lot",
        "**1-3.** Rope  / **4.** *Ruby*",
        TABLE.replace(" / ", "\r\n"),
    ],
)
def test_a_note_as_people_write_it(sheet, shares, text):
    deck = sheet(text, "cellar.md")
    assert (list(deck.tables), deck.unreadable) == (["cellar"], {})
    assert shares(deck) == ROPE


def test_tables_are_named_by_block_id_title_or_heading(sheet):
    other = TABLE.replace("Find", "Weather")
    deck = sheet(f"# A / {TABLE} / ^first /  / ## Attic / {TABLE} /  / **Shed** /  / {TABLE} /  / {other}", "a.md")
    assert list(deck.tables) == ["first", "Attic", "Find", "Weather"]


def test_a_cell_too_many_is_not_dropped(sheet):
    with pytest.raises(lw.DeckError, match=r"a\.md:4.*row 4 has 3 cells"):
        sheet(TABLE.replace("Ruby", "Ruby | or Opal"), "a.md")


@pytest.mark.parametrize(
    ("cell", "mean"),
    [("`dice: [[a#^gems]]`", 1), ("![[#^gems]]", 1), ("`dice: 3[[a^gems]]`", 3), ("Roll twice on [[#Gem stones]]", 2)],
)
def test_a_link_rolls_a_block(sheet, cell, mean):
    deck = sheet(
        f"|d2|Find| / |-|-| / |1|{cell}| / |2|Dust| / ^top /  / # Gem stones / - Opal / - Jet /  / ^gems", "a.md"
    )
    assert deck.odds("top")["Opal"].mean == mean / 4


def test_a_link_may_name_a_column(sheet):
    deck = sheet(
        "|Who| / |-| / |`dice: [[a#^npc]]\\|Trade`| / ^top /  / |Name|Trade| / |-|-| / |Ash|smith| / |Elm|cook| / ^npc",
        "a.md",
    )
    assert {item: each.chance for item, each in deck.odds("top").items()} == {"smith": 0.5, "cook": 0.5}


def test_a_note_rolls_others_of_its_vault(write, tmp_path):
    (tmp_path / ".obsidian").mkdir()
    write(TABLE.replace(" / ", "\n") + "\n^cellar", "places/House.md")
    note = write("|d2|Find|\n|-|-|\n|1|`dice: [[house#^cellar]]`|\n|2|Dust|", "games/Night.md")
    write("No tables here.", "Diary.md")
    assert lw.load(note).odds("Night")["Rope"].chance == 0.375
    vault = lw.load(tmp_path)
    assert sorted(vault.tables) == ["House:cellar", "Night"]
    assert vault.odds("cellar")["Rope"].chance == 0.75


def test_a_link_to_a_missing_block_refuses_its_table(sheet):
    with pytest.raises(lw.DeckError, match='no table "gems"'):
        sheet(TABLE.replace("Ruby", "`dice: [[Gone#^gems]]`"), "a.md")


def test_a_link_among_words_is_told(sheet):
    deck = sheet(TABLE.replace("Ruby", "a box of `dice: [[Gone#^gems]]`"), "a.md")
    assert "Rolls no table" in deck.source.remarks[0]


@pytest.mark.parametrize(
    ("file", "table", "item", "chance"),
    [
        ("table.md", None, "Rope", 0.5),
        ("block-id.md", "cellar", "Rope", 0.75),
        ("block-id.md", "attic", "Moth", 0.5),
        ("obsidian-links.md", "animal", "mole", 0.35),
        ("obsidian-links.md", "animal", "wasp", 0.15),
        ("map.json", None, "coin", 0.9),
        ("list.json", None, "coin", 0.9),
    ],
)
def test_files_that_once_went_wrong(shared, file, table, item, chance):
    assert lw.load(shared / "faults/sheets" / file).odds(table)[item].chance == pytest.approx(chance)


def test_prose_is_no_table(sheet):
    with pytest.raises(lw.UsageError, match="holds no table and no list"):
        sheet("# Diary / It rained, and rained. / Then it stopped.", "a.md")
