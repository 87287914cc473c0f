import json

import pytest
from click.testing import CliRunner

import lootwright as lw
from lootwright.cli import lootwright


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(lootwright, arguments, catch_exceptions=False)


def test_it_writes_a_tidy_deck_and_says_how_it_read_each_column(run, write, tmp_path):
    write("Wreck\nd6,Item,Qty,Price\n1-5,Rope,2-4,\n6,Comb,,90\n", "in.csv")
    result = run("convert", "in.csv", "out.yaml")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.splitlines() == [
        "- file: in.csv",
        "  separator: comma",
        "  regions:",
        "  - name: in",
        "    rows: {1: title, 2: header, 3-: entry}",
        "    columns: {d6: range, Item: item, Qty: quantity, Price: data}",
        "    die: d6",
        "    links: names",
        "# Left out: row 1 (title): Wreck",
        "Wrote 1 table to out.yaml.",
    ]
    tidy = "tables:\n  in:\n    entries:\n"
    tidy += "    - {item: Rope, weight: 5, quantity: 2..4}\n    - {item: Comb, data: {Price: 90}}\n"
    assert (tmp_path / "out.yaml").read_text().partition("\n")[2] == run("convert", "in.csv", "-").stdout == tidy


def test_the_option_that_a_message_names_works_in_any_command(run, write):
    write("Herb,How common\nNettle,1\nMoonwort,0\n", "in.csv")
    refused = run("convert", "in.csv", "out.yaml")
    assert refused.exit_code == 2
    assert "--column 'How common=weight'" in refused.stderr
    rolled = run("roll", "in.csv", "-n", "20", "--json", "--column", "How common=weight")
    assert {json.loads(line)[0]["item"] for line in rolled.stdout.splitlines()} == {"Nettle"}
    assert "has no role" in run("roll", "in.csv", "--column", "weight").stderr


def test_tables_that_cannot_be_read_are_named(run, write):
    write("Table,Item,Weight\na,Gem,1\nb,Rope,\nc,b,1\n", "in.csv")
    result = run("convert", "in.csv", "out.json")
    assert "row 3 has no weight" in result.stderr
    assert "Left out, since they could not be read: b, c" in result.stderr
    assert list(lw.load("out.json").tables) == ["a"]


def test_it_does_not_replace_what_it_reads(run, write):
    path = write("# keep me\ntables: {a: {entries: [x]}}")
    assert run("convert", "deck.yaml", "./deck.yaml").exit_code == 2
    assert path.read_text().startswith("# keep me")


def test_through_a_database_and_a_query(run, write):
    write("tables: {a: {entries: {x: 3, y: 1}}}")
    assert run("convert", "deck.yaml", "sqlite:///game.db").exit_code == 0
    result = run("convert", "game.db", "-", "--query", "SELECT item, weight * 2 AS weight FROM lootwright_entries")
    assert result.stdout == "tables:\n  query:\n    entries:\n      x: 6\n      y: 2\n"


def test_a_cell_cannot_drive_the_terminal(run, write):
    write("Item,Weight,\x1b[2JNote\nGem,1,a\n" + "Rope,1,a plain note\n" * 9, "in.csv")
    result = CliRunner().invoke(lootwright, ["convert", "in.csv", "-"], color=True)
    assert "[2JNote" in result.stderr
    assert "\x1b" not in result.output


def test_only_its_help_lists_the_reader_options(run):
    assert "--gaps [nothing|reroll|above|below]" in run("convert", "--help").stdout
    assert "--gaps" not in run("roll", "--help").stdout


def test_it_says_when_chances_were_scaled(run, write, tmp_path):
    def report(last):
        source = write(f"Item,Chance\na,33%\nb,33%\nc,{last}%", "a.csv")
        return run("convert", str(source), str(tmp_path / f"{last}.yaml")).output

    assert "(99%) do not add up to 100%, but were scaled" in report(33)
    assert "scaled" not in report(34)
