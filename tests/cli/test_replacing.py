"""A command replaces only what it wrote, and nobody has changed since."""

import csv
import errno
import json
import os
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import openpyxl
import pytest
from PIL import Image

import lootwright as lw

DECK = "tables: {enemy: {entries: {rat: 3, bat: 1}}}\n"
DUNGEON = ("dungeon", "--seed", 1, "--size", "40x24", "--floors", 2, "--locks", 2, "--loops", 1, "-o")
DECKS = [("convert", "deck.yaml", f"out.{suffix}") for suffix in ("yaml", "json", "toml", "csv", "tsv", "xlsx")]
MAPS = [
    (*DUNGEON, f"out.{suffix}")
    for suffix in ("json", "txt", "svg", "png", "md", "html", "tmx", "dd2vtt", "foundry.json")
]
OTHERS = [("tiles", "-o", f"out.{suffix}") for suffix in ("json", "txt")]
OTHERS += [("odds", "deck.yaml", "--plot", f"out.{suffix}") for suffix in ("png", "svg")]
OTHERS += [("export", "deck.yaml", "-o", f"Out.{suffix}") for suffix in ("cs", "mjs")]
OTHERS += [
    ("convert", "--to", "foundry", "deck.yaml", "out.json"),
    ("convert", "--to", "minecraft", "deck.yaml", "out.zip"),
]
WRITERS = DECKS + MAPS + OTHERS


def named(words):
    return f"{words[0]} {words[-1]}"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write(DECK)


def assert_refused(run, words, path, message="holds something other than"):
    before = path.read_bytes()
    result = run(*words)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert message in result.stderr
    assert "--force" in result.stderr
    assert run(*words, "--force").exit_code == 0
    assert path.read_bytes() != before


@pytest.mark.slow
@pytest.mark.parametrize("words", WRITERS, ids=named)
def test_it_replaces_its_own_file_and_no_other(run, write, words):
    assert_refused(run, words, write("Buy milk\n", words[-1]))
    assert run(*words).exit_code == 0
    write("", words[-1])
    assert run(*words).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("words", WRITERS, ids=named)
def test_it_leaves_the_file_of_another_command(run, tmp_path, words):
    for other in WRITERS:
        if other is not words and other[-1] == words[-1]:
            assert run(*other, "--force").exit_code == 0
            assert_refused(run, words, tmp_path / words[-1])


@pytest.mark.slow
@pytest.mark.parametrize("words", [each for each in WRITERS if each[-1] != "out.zip"], ids=named)
def test_it_leaves_its_own_file_once_any_of_it_is_changed(run, tmp_path, words):
    run(*words)
    written = (path := tmp_path / words[-1]).read_bytes()
    for place in (0, len(written) // 2, len(written) - 1):
        path.write_bytes(written[:place] + bytes([written[place] ^ 1]) + written[place + 1 :])
        assert_refused(run, words, path)
    path.write_bytes(written + b"# The innkeeper lies.\n")
    assert_refused(run, words, path)


@pytest.mark.slow
@pytest.mark.parametrize("words", [each for each in WRITERS if each[-1][4:] not in ("png", "xlsx", "zip")], ids=named)
def test_other_line_ends_are_no_change(run, tmp_path, words):
    run(*words)
    for end in (b"\n", b"\r\n"):
        path = tmp_path / words[-1]
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", end))
        assert run(*words).exit_code == 0


@pytest.mark.slow
def test_a_seal_leaves_each_format_whole(run, tmp_path):
    for words in WRITERS:
        run(*words, "--force")
        path = tmp_path / words[-1]
        if path.suffix in (".json", ".dd2vtt"):
            assert {"$comment", "flags"} & json.loads(path.read_text("utf-8")).keys()
        elif path.suffix in (".svg", ".tmx"):
            assert len(ElementTree.parse(path).getroot())
        elif path.suffix == ".png":
            Image.open(path).verify()  # which checks each chunk's checksum
        elif path.suffix == ".xlsx":
            assert openpyxl.load_workbook(path).active["C2"].value == "rat"
    with open("out.csv", encoding="utf-8-sig", newline="") as sheet:
        assert [(row["item"], row["weight"]) for row in csv.DictReader(sheet)] == [("rat", "3"), ("bat", "1")]
    assert run("odds", "out.csv").stderr == ""
    assert lw.load("out.csv").tables["enemy"].entries[0].data is None


@pytest.mark.parametrize("suffix", ["yaml", "json", "toml"])
def test_a_deck_that_was_written_by_hand_is_left(run, write, suffix):
    text = '[tables.mine]\nentries = ["x"]' if suffix == "toml" else '{"tables": {"mine": {"entries": ["x"]}}}'
    assert_refused(run, ("convert", "deck.yaml", f"out.{suffix}"), write(text, f"out.{suffix}"))


def test_a_database_is_left_once_its_deck_is_changed(run, tmp_path):
    words = "convert", "deck.yaml", "out.db"
    run(*words)
    with closing(sqlite3.connect("out.db", isolation_level=None)) as database:
        database.execute("ALTER TABLE lootwright_entries ADD COLUMN icon TEXT DEFAULT 'a.png'")
        assert run(*words).exit_code == 0
        database.execute("UPDATE lootwright_entries SET weight = 9")
    assert_refused(run, words, tmp_path / "out.db")


@pytest.mark.parametrize(("name", "picture"), [("out.tmx", "out.tiles.png"), ("out.foundry.json", "out.foundry.png")])
@pytest.mark.parametrize("is_new", [True, False])
def test_a_pair_is_written_whole_or_not_at_all(run, tmp_path, monkeypatch, name, picture, is_new):
    if not is_new:
        run(*DUNGEON, name, "--scale", 8)
    before, replace = {path: path.read_bytes() for path in tmp_path.iterdir()}, os.replace

    def fail_for_the_second(draft, target):
        if target.name == name:
            raise OSError(errno.EIO, "Input/output error")
        replace(draft, target)

    monkeypatch.setattr(os, "replace", fail_for_the_second)
    assert "Nothing was changed" in run(*DUNGEON, name, "--scale", 9).stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert (tmp_path / picture in before) != is_new


@pytest.mark.slow
def test_every_dungeon_is_known_again(tmp_path):
    for seed in range(25):
        dungeon = lw.dig(seed, deck="lootwright:scifi", size=(45, 30), floors=1 + seed % 2, locks=seed % 5, loops=1)
        for suffix in ("txt", "md", "svg", "json"):
            dungeon.save(tmp_path / f"out.{suffix}", player=seed % 3 == 0 and suffix in ("txt", "svg"))
    assert lw.Dungeon.load(tmp_path / "out.json").seed == 24


@pytest.mark.parametrize(
    "content",
    [
        {"pools": []},
        {"results": []},
        {"name": "package"},
        {"tables": ["users"]},
        [1],
        {"format": 1, "seed": 1, "fork": [], "tables": {}},
    ],
)
def test_other_json_is_not_a_deck(run, write, content):
    assert_refused(run, DECKS[1], write(json.dumps(content), "out.json"))


@pytest.mark.parametrize(
    "change", [lambda book: book.create_sheet("Budget"), lambda book: book.active.append(["=1+1"])]
)
def test_a_workbook_that_has_more(run, tmp_path, change):
    run(*DECKS[-1])
    change(book := openpyxl.load_workbook("out.xlsx"))
    book.save("out.xlsx")
    assert_refused(run, DECKS[-1], tmp_path / "out.xlsx")


def test_a_picture_where_the_tile_set_would_go(run, tmp_path):
    Image.new("RGB", (9, 9)).save("out.tiles.png")
    assert_refused(run, (*DUNGEON, "out.tmx"), tmp_path / "out.tiles.png")


def test_one_refusal_stops_all_the_files(run, write, tmp_path):
    write("notes", "b.txt")
    assert run(*DUNGEON, "a.json", "-o", "b.txt").exit_code == 2
    assert not (tmp_path / "a.json").exists()


def test_what_is_read_is_not_replaced(run, write, tmp_path):
    write("include: [middle.yaml]\ntables: {top: {entries: [x]}}", "top.yaml")
    write("include: [deck.yaml]", "middle.yaml")
    assert_refused(run, ("convert", "top.yaml", "deck.yaml"), tmp_path / "deck.yaml", "being read")
    run("convert", "deck.yaml", "x.json")
    assert_refused(run, ("dungeon", "--deck", "x.json", "-o", "x.json"), tmp_path / "x.json")
    write(json.dumps(json.loads((tmp_path / "x.json").read_text())), "x.json")
    assert_refused(run, ("dungeon", "--from", "x.json", "-o", "x.json"), tmp_path / "x.json", "being read")
    run("convert", "deck.yaml", "h.db")
    words = ("convert", "h.db", "sqlite:///./h.db", "--query", "SELECT item FROM lootwright_entries")
    assert_refused(run, words, tmp_path / "h.db", "being read")


def test_new_leaves_a_stranger_with_the_schemas_name(run, write, tmp_path):
    path = write("{}", "lootwright.schema.json")
    assert_refused(run, ("new", "a.yaml"), path)
    assert run("new", "b.yaml").exit_code == 0


def test_python_keeps_the_same_rule(write, tmp_path, monkeypatch):
    deck = lw.Deck({"more": ["x"]}, include=[lw.load("deck.yaml")])
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(lw.LootwrightError, match="being read"):
        lw.save(deck, tmp_path / "deck.yaml")
    for save in (
        lambda *path, **force: lw.save(deck, *path, **force),
        deck.dealer(1).save,
        lw.dig(1).save,
        lw.lay_tiles(1).save,
    ):
        path = write('{"name": "package"}', "other.json")
        with pytest.raises(lw.LootwrightError, match="force=True"):
            save(path)
        save(path, force=True)
        save(path)


def test_a_save_replaces_one_that_was_cut_short_but_not_a_later_one(write):
    dealer = lw.Deck({"t": ["x"]}).dealer(1)
    text = json.dumps(dealer.save())
    dealer.save(path := write(text[:-5], "save.json"))
    assert json.loads(path.read_text()) == dealer.save()
    with pytest.raises(lw.LootwrightError, match="other than a dealer's save"):
        dealer.save(write(json.dumps(dealer.save() | {"format": 99}), "save.json"))
