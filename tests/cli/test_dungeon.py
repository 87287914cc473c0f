import json
import os
import re
import subprocess
import sys

import pytest

import lootwright as lw
from lootwright.dungeon import STYLES
from tests.dungeon.walker import judge


def test_with_no_options_it_prints_a_stocked_dungeon_and_a_seed_that_gives_it_again(run):
    first = run("dungeon")
    seed = re.match(r"Dungeon, seed (\d+)\n", first.stdout)[1]
    assert (first.exit_code, first.stderr) == (0, "")
    assert "& boss" in first.stdout
    assert "\x1b" not in first.stdout
    assert run("dungeon", "--seed", seed).stdout == first.stdout


def test_json_is_what_python_gives(run):
    words = "--seed 7 --size 60x40 --rooms 20 --floors 2 --locks 3 --loops 2 --deck lootwright:scifi --json"
    request = {"size": (60, 40), "rooms": 20, "floors": 2, "locks": 3, "loops": 2}
    data = json.loads(run("dungeon", *words.split()).stdout)
    assert data == lw.dig(7, deck="lootwright:scifi", **request).to_json()
    assert data["seed"] == 7
    judge(data, **request)


def test_a_style_with_its_options_secrets_and_difficulty(run):
    words = "--seed 7 --style maze --option dead_ends=20% --rooms 0 --secrets 2 --difficulty 2..5 --json"
    request = {"options": {"dead_ends": 0.2}, "rooms": 0, "secrets": 2, "difficulty": (2, 5)}
    expected = lw.dig(7, style="maze", deck="lootwright:fantasy", **request).to_json()
    assert json.loads(run("dungeon", *words.split()).stdout) == expected


def test_the_help_names_every_style_and_option(run):
    text = " ".join(run("dungeon", "--help").stdout.split())
    assert ", ".join(STYLES) in text
    assert ", ".join(f"{name} ({style.name})" for style in STYLES.values() for name in style.options) in text


@pytest.mark.parametrize(
    ("command", "unused"), [("dungeon", "digging.styles queries.proof exports.json_file"), ("tiles", "digging exports")]
)
def test_a_command_loads_only_what_it_uses(command, unused):
    words = [sys.executable, "-v", "-m", "lootwright", command]
    log = subprocess.run(words, capture_output=True, check=True).stderr.decode(errors="replace")
    loaded = set(re.findall(r"import 'lootwright\.dungeon\.([\w.]+)'", log))
    assert loaded & {"grid.model", *unused.split()} == {"grid.model"}


def test_a_pdf_comes_from_the_page(run):
    assert "print the .html page" in run("dungeon", "-o", "map.pdf").stderr


def test_the_steps_of_a_foundry_scene_are_scenes(run, tmp_path):
    run("dungeon", "--size", "20x12", "--scale", 2, "--steps", "-o", tmp_path / "map.foundry.json")
    assert "walls" in json.loads((tmp_path / "map.1-rooms.foundry.json").read_text())


def test_shapes_sides_pools_and_inputs(run, write):
    deck = write("inputs: {level: 1}\ntables: {altar: {entries: [{item: altar, quantity: level}]}}")
    cross = write("#.#\r\n...\r\n#.#\r\n", "cross.txt")
    words = ["--shape", "round=3", "--shape", cross, "--sides", 5, "--pool", "altar=100%", "--set", "level=4"]
    rooms = json.loads(run("dungeon", "--seed", 1, "--rooms", 20, "--deck", deck, *words, "--json").stdout)["rooms"]
    assert {(room["shape"], room["width"]) for room in rooms} == {("round", 5), ("template", 3)}
    assert {each["quantity"] for room in rooms for each in room["contents"]} == {4}


def test_empty_rooms(run):
    assert json.loads(run("dungeon", "--seed", "a", "--empty", "--json").stdout) == lw.dig("a").to_json()


def test_files_are_written_and_a_saved_dungeon_is_drawn_again(run, tmp_path):
    result = run("dungeon", "--locks", 1, "-o", tmp_path / "a.json", "-o", tmp_path / "a.svg")
    dungeon = lw.Dungeon.load(tmp_path / "a.json")
    assert (result.stdout, result.stderr) == ("", f"seed: {dungeon.seed}\n")
    assert (tmp_path / "a.svg").read_text().startswith(dungeon.to_svg())
    assert run("dungeon", "--from", tmp_path / "a.json", "--player").stdout == dungeon.to_text(player=True) + "\n"


def test_a_saved_dungeon_that_cannot_be_won_fails(run, write):
    data = lw.dig(1, locks=1).to_json()
    data["keys"][0] |= data["goal"]
    result = run("dungeon", "--from", write(json.dumps(data), "bad.json"))
    assert result.exit_code == 1
    assert "bad.json: the red key cannot be reached before its lock" in result.stderr


def test_steps(run, tmp_path):
    text = run("dungeon", "--seed", 1, "--steps").stdout
    assert re.findall(r"After step \d-(\w+)", text) == list(lw.dungeon.STEPS)
    assert text.endswith(run("dungeon", "--seed", 1).stdout)
    run("dungeon", "--seed", 1, "--steps", "-o", tmp_path / "map.txt")
    assert len(list(tmp_path.iterdir())) == 9
    assert "+#" not in (tmp_path / "map.1-rooms.txt").read_text()
    assert "+#" in (tmp_path / "map.2-hallways.txt").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_the_same_map_in_colour(run):
    words = ["dungeon", "--seed", "1", "--size", "120x12"]
    script = (
        "import pty, sys; pty.spawn([sys.executable, '-c', 'from lootwright.cli import main; main()', *sys.argv[1:]])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm-256color"}
    shown = subprocess.run(
        [sys.executable, "-c", script, *words],
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    ).stdout
    assert "38;" in shown
    assert re.sub(r"\x1b\[[\d;]*m", "", shown) == run(*words).stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--size 20x20 --rooms 30", "at most 9 rooms"),
        ("--size big", "such as 80x50"),
        ("--rooms 0", "from 1 up"),
        ("--floors 0", "from 1 up"),
        ("--style cave", 'Did you mean "caves"'),
        ("--style maze --option dead_ends", "dead_ends=20%"),
        ("--empty --difficulty 0..3", "no use for"),
        ("--shape cav", 'Did you mean "cave"'),
        ("--shape cave=lots", "has no number"),
        ("--shape cave=-1", "weight"),
        ("--shape missing.txt", "cannot be read"),
        ("--pool trap=50", "from 0 to 1"),
        ("--set dept=3", 'Did you mean "depth"'),
        ("--deck missing.yaml", "missing.yaml"),
        ("--empty --deck lootwright:scifi", "no use for"),
        ("--json --player", "Leave out"),
        ("--from a.json --seed 1", "Leave out"),
        ("--floor 1", "no floor 1"),
        ("-o a.svg -o a.gif", "names no format"),
    ],
)
def test_bad_input(run, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    result = run("dungeon", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []
