"""A command replaces only what it could have written itself."""

import json

import openpyxl
import pytest
from PIL import Image

import lootwright as lw

DECK = "tables: {enemy: {entries: {rat: 3, bat: 1}}}\n"
DUNGEON = ("dungeon", "--seed", 1, "--size", "40x24", "--floors", 2, "--locks", 2, "--loops", 1, "-o")
DECKS = [("convert", "deck.yaml", f"out.{suffix}") for suffix in ("yaml", "json", "toml", "csv", "tsv", "xlsx")]
MAPS = [(*DUNGEON, f"out.{suffix}") for suffix in ("json", "txt", "svg", "png", "md", "tmx", "dd2vtt")]
OTHERS = [("tiles", "-o", f"out.{suffix}") for suffix in ("json", "txt")]
OTHERS += [("odds", "deck.yaml", "--plot", f"out.{suffix}") for suffix in ("png", "svg")]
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


@pytest.mark.parametrize("words", WRITERS, ids=named)
def test_it_replaces_its_own_file_and_no_other(run, write, words):
    assert_refused(run, words, write("Buy milk\n", words[-1]))
    assert run(*words).exit_code == 0
    write("", words[-1])
    assert run(*words).exit_code == 0


@pytest.mark.parametrize("words", WRITERS, ids=named)
def test_it_leaves_the_file_of_another_command(run, tmp_path, words):
    for other in WRITERS:
        if other is not words and other[-1] == words[-1]:
            assert run(*other, "--force").exit_code == 0
            assert_refused(run, words, tmp_path / words[-1])


@pytest.mark.parametrize(
    "words", [each for each in DECKS + MAPS if each[-1][4:] in ("yaml", "toml", "csv", "txt", "md")], ids=named
)
def test_it_leaves_its_own_file_once_notes_are_added(run, tmp_path, words):
    run(*words)
    with open(tmp_path / words[-1], "a", encoding="utf-8") as file:
        file.write("# The innkeeper lies.\n")
    assert_refused(run, words, tmp_path / words[-1])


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
