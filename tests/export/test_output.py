"""The files that an export writes, and what it refuses."""

import datetime
import enum
import gzip
import subprocess

import pytest

import lootwright as lw
from lootwright import Entry, Table, limits
from lootwright.export import javascript
from lootwright.export.runtime import Extent

DECK = "inputs: {level: 1}\ntables: {chest: {entries: {gold: level, gem: 1}}}\n"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("game.mjs", ["game.d.mts", "game.mjs"]),
        ("my.game.js", ["my.game.d.ts", "my.game.js"]),
        ("Game.cs", ["Game.cs"]),
        ("game.lua", ["game.lua"]),
        ("game.luau", ["game.luau"]),
        ("mod.pack.json", ["mod.pack.json"]),
    ],
)
def test_the_command_writes_what_the_name_says(run, write, tmp_path, name, files):
    result = run("export", write(DECK), "-o", tmp_path / name)
    assert (result.exit_code, result.stdout) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir() if path.suffix != ".yaml") == files
    assert all(str(tmp_path) not in (tmp_path / each).read_text("ascii") for each in files)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("game.py", "End it in .mjs, .js, .cs, .lua"),
        ("my game.cs", "cannot be"),
        ("class.cs", "cannot be"),
        ("System.cs", "cannot be"),
    ],
)
def test_a_name_that_will_not_do(tmp_path, name, message):
    with pytest.raises(lw.UsageError, match=message):
        lw.export_code(lw.Deck({"t": ["x"]}), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_it_replaces_its_own_files_whatever_their_line_ends_and_no_others(run, write, tmp_path):
    deck, module, types = write(DECK), tmp_path / "game.mjs", tmp_path / "game.d.mts"
    run("export", deck, "-o", module)
    module.write_bytes(b"\xef\xbb\xbf" + module.read_bytes().replace(b"\n", b"\r\n"))
    assert run("export", deck, "-o", module).exit_code == 0

    types.write_text(types.read_text() + "export type Mine = 1;\n")
    before = module.read_bytes(), types.read_bytes()
    write(DECK.replace("gem", "jewel"))
    refused = run("export", deck, "-o", module)
    assert (refused.exit_code, "game.d.mts: it holds something other than the export" in refused.stderr) == (2, True)
    assert (module.read_bytes(), types.read_bytes()) == before
    assert run("export", deck, "-o", module, "--force").exit_code == 0
    assert "jewel" in types.read_text()


@pytest.mark.slow
def test_the_same_deck_gives_the_same_text_whatever_it_has_rolled():
    used = lw.load("lootwright:fantasy")
    dealer = used.dealer(1)
    for name in used.tables:
        dealer.roll(name)
        used.items_under(name)
    assert javascript.module(used) == javascript.module(lw.load("lootwright:fantasy"))


class Gem(enum.Enum):
    RUBY = 1


def test_what_only_python_has_is_refused_by_name(tmp_path):
    def luck(level):
        return level

    entries = [
        Entry("a", luck),
        Entry(Gem.RUBY),
        Entry("b", data={"on": [datetime.date(2020, 1, 2)], 5: (1,), "odd": float("nan")}),
    ]
    deck = lw.Deck({"t": Table(entries, let={"n": luck})}, {"level": 1, "hero": None})
    with pytest.raises(lw.DeckError) as caught:
        lw.export_code(deck, tmp_path / "game.mjs")
    assert [problem.cause.removesuffix(" cannot be exported") for problem in caught.value.problems] == [
        'input "hero" cannot be exported: its default is None',
        'table "t": the Python function luck()',
        'table "t", entry 1: the Python function luck()',
        'table "t", entry 2: the Python object "RUBY" (Gem)',
        *[
            f'table "t", entry 3: the {each} in data'
            for each in ("key 5", "date datetime.date(2020, 1, 2)", "tuple (1,)", "float nan")
        ],
    ]
    assert not list(tmp_path.iterdir())


def test_a_loop_that_only_python_has_room_for_is_refused(tmp_path):
    lw.export_code(lw.Deck({"t": [Entry(table="t", weight=9), "x"]}), tmp_path / "game.mjs")
    with pytest.raises(lw.DeckError, match="so often that a roll could nest past the limit of 250"):
        lw.export_code(lw.Deck({"t": [Entry(table="t", weight=49), "x"]}), tmp_path / "game.mjs")


def test_tables_that_could_not_be_read_are_named(run, write, tmp_path):
    write(
        '{"pools": [{"rolls": 1, "entries": [{"type": "item", "name": "stone"}]}]}', "pack/data/a/loot_table/good.json"
    )
    write('{"pools": [{"rolls": 1, "entries": [{"type": "mod:odd"}]}]}', "pack/data/a/loot_table/odd.json")
    write("{}", "pack/pack.mcmeta")
    result = run("export", tmp_path / "pack", "-o", tmp_path / "game.mjs")
    assert (result.exit_code, "left out, since they could not be read: a:odd" in result.stderr) == (0, True)


def test_a_deck_too_large_for_one_assembly(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CSHARP_LETTERS", 500)
    with pytest.raises(lw.UsageError, match="more than the limit of 500 for C#"):
        lw.export_code(lw.Deck({"t": ["x"]}), tmp_path / "Game.cs")


@pytest.mark.parametrize(("extent", "most"), [(Extent.DEALER, 38_000), (Extent.DUNGEONS, 75_000)])
def test_the_runtime_is_small(program, extent, most):
    before, _, after = javascript.module(lw.Deck({"t": ["x"]}), extent).partition("const PACKED = ")
    runtime = before + "const PACKED = [];\n" + after.partition(";\n")[2]
    minified = subprocess.run(
        [program("esbuild"), "--minify", "--format=esm"], input=runtime.encode(), capture_output=True, check=True
    ).stdout
    assert 10_000 < len(gzip.compress(minified)) <= most
