import subprocess
import sys

import pytest

import lootwright as lw
from lootwright.errors import UsageError
from lootwright.formats import is_deck_file

MINECRAFT = '{"pools": [{"rolls": 1, "entries": [{"type": "item", "name": "my:gem"}]}]}'
FOUNDRY = '{"name": "loot", "formula": "1", "results": [{"text": "my:gem", "range": [1, 1]}]}'
DECK = '{"tables": {"loot": {"entries": ["my:gem"]}}}'


@pytest.mark.parametrize(
    ("text", "name", "is_deck"),
    [
        (DECK, "loot.json", True),
        (DECK, "loot.YML", True),
        (DECK, "data/my/loot_table/loot.json", True),
        (MINECRAFT, "loot.json", False),
        (FOUNDRY, "loot.json", False),
        (f"[{FOUNDRY}]", "loot.json", False),
        ("my:gem", "loot.txt", False),
    ],
)
def test_a_file_is_known_by_its_name_and_content(write, text, name, is_deck):
    path = write(text, name)
    assert is_deck_file(path) == is_deck
    assert lw.load(path).dealer(1).pick("loot") == "my:gem"
    including = write(f"include: [{name}]\ntables: {{top: {{entries: [{{table: loot}}]}}}}", "top.yaml")
    assert lw.load(including).dealer(1).pick("top") == "my:gem"


def test_what_can_be_edited(tmp_path):
    assert is_deck_file(tmp_path / "new.json")
    assert not any(map(is_deck_file, [tmp_path, "lootwright:fantasy", "sqlite:///a.json"]))


def test_what_cannot_be_read(write, tmp_path):
    with pytest.raises(UsageError, match="holds no Minecraft loot tables, Foundry"):
        lw.load(tmp_path)
    with pytest.raises(UsageError, match=r"(?s)not a kind of file.*\.xlsx"):
        lw.load(write("", "old.xls"))
    with pytest.raises(UsageError, match='"die" has no use'):
        lw.load(write(FOUNDRY, "a.json"), die="d6")


def test_options_reach_an_included_sheet(write):
    write("Item,Price\ngem,5", "loot.csv")
    assert lw.load(write("include: [loot.csv]"), even=True).dealer(1).pick("loot") == "gem"


def test_an_encoding_can_be_named(write):
    sheet = write("Item,Weight\nΞίφος,1".encode("cp1253"), "loot.csv")
    assert list(lw.load(sheet, encoding="cp1253").item_names) == ["Ξίφος"]
    deck = lw.load(write("include: [loot.csv]\ntables: {a: {entries: [épée]}}"), encoding="cp1253")
    assert set(deck.item_names) == {"Ξίφος", "épée"}
    with pytest.raises(UsageError, match="not in the encoding ascii"):
        lw.load(sheet, encoding="ascii")
    for wrong in ("greeek", "hex", 7):
        with pytest.raises(UsageError, match="there is no encoding"):
            lw.load(sheet, encoding=wrong)


def test_a_deck_file_cannot_open_a_connection(write, tmp_path):
    with pytest.raises(lw.DeckError, match="not a file's name"):
        lw.load(write(f"include: ['sqlite:///{tmp_path}/a.db']"))


def test_values_that_other_programs_write_are_named(write):
    with pytest.raises(lw.DeckError, match="item is null"):
        lw.load(write('{"tables": {"a": {"entries": [{"item": null}]}}}', "a.json"))
    with pytest.raises(lw.DeckError, match='"False" is text'):
        lw.load(write("inputs: {hard: False}\ntables: {a: {entries: [{item: x, when: hard}]}}"))


def test_a_deck_file_loads_no_other_format_s_library(write):
    heavy = "{'sqlalchemy', 'clevercsv', 'python_calamine', 'openpyxl', 'chardet', 'lootwright.formats.minecraft'}"
    code = f"import sys, lootwright; lootwright.load(sys.argv[1]); print({heavy} & sys.modules.keys())"
    result = subprocess.run([sys.executable, "-c", code, write(DECK)], capture_output=True, text=True, check=True)
    assert result.stdout == "set()\n"
