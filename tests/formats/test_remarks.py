"""What the commands say about how they read a file."""

import json
import warnings

import pytest

import lootwright as lw


@pytest.mark.parametrize("command", [["odds"], ["roll", "--seed", "1"], ["simulate", "--seed", "1"], ["check"]])
def test_every_command_tells_a_guess_in_one_line(run, write, command):
    path = write("Ash\t60\nHorn\t90", "loot.tsv")
    said = run(command[0], path, *command[1:]).stderr
    assert said == f"{path}: Read column A as item, column B as weight (--column NAME=ROLE).\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [("Item,Weight,Price\nAsh,3,9", []), ("d2,Find\n1,Ash\n2,Horn", []), ("Ash,3\nHorn,1", ["--column", "B=weight"])],
)
def test_nothing_is_said_without_a_guess(run, write, text, options):
    result = run("odds", write(text, "loot.csv"), *options)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Roll,Item\n2-11,Ash\n12,Horn", "Rolls loot with 2d6"),
        ("Item,Weight,Menge\nAsh,1,1-3", '"Menge" as data'),
        ("Item,Weight,drop_max\nAsh,1,3", '"drop_max" as data'),
        ("Item,Qty\nAsh,3\nHorn,1", "all rows as equally likely"),
        ("Item,Weight\n2d6 nails,1", 'the count in "2d6 nails"'),
        ("Item,Weight\nRoll on Gems,1", 'no table for "Roll on Gems"'),
        ("Item,Weight\nКольцо,1".encode("cp1251"), "encoding for cp1251 (--encoding)"),
    ],
)
def test_a_guess_in_an_included_sheet_is_told(run, write, content, said):
    write(content, "loot.csv")
    result = run("odds", write("include: [loot.csv]"), "--json")
    assert said in result.stderr
    assert json.loads(result.stdout)


def test_a_table_that_could_not_be_read_is_named_with_the_reason(run, write):
    path = write("Table,Item,Weight\nimp,Ash,1\nelk,Hide,lots", "loot.csv")
    for table in (["imp"], []):
        assert 'Could not read 1 table: elk (table "elk": row 3 has "lots"' in run("odds", path, *table).stderr
    assert run("convert", path, "-").stderr.count('has "lots"') == 1


def test_python_is_warned_of_a_guess_until_it_is_settled(write):
    path = write("Item,Chance\nAsh,60%\nHorn,38%", "loot.csv")
    with pytest.warns(lw.GuessWarning, match=r"loot\.csv: .*\(98%\)"):
        lw.load(write("include: [loot.csv]"))
    with warnings.catch_warnings(action="error"):
        lw.load(path, pick="one")
        lw.load(path, **lw.describe(path))
