import csv
import json
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import click
import pytest

import lootwright as lw
from lootwright import cli

DECK = """
inputs: {level: 1, hard: false, biome: cave}
tables:
  chest:
    entries:
      - {item: gold, always: true, quantity: 1d1000 * level, data: {kind: coin}}
      - {item: "=SUM(A1)", chance: 100%, when: hard and biome == '007'}
"""
POOL = "tables: {t: {entries: [" + ", ".join(f"{{item: c{n}, stock: 1}}" for n in range(200)) + "]}}"
COMMAND = [sys.executable, "-m", "lootwright"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def test_json_lines_are_the_librarys_rolls(run, write):
    result = run("roll", write(DECK), "-n", 3, "--seed", 42, "--set", "level=2", "--json")
    dealer = lw.load(write(DECK)).dealer(42)
    expected = [
        [{"item": "gold", "quantity": dealer.roll(level=2)[0].quantity, "data": {"kind": "coin"}}] for _ in range(3)
    ]
    assert [json.loads(line) for line in result.stdout.splitlines()] == expected
    assert (result.exit_code, result.stderr) == (0, "")


def test_the_seed_that_is_told_repeats_the_roll(run, write):
    first = run("roll", write(DECK), "--explain")
    assert "  chest: gold (always)" in first.stdout
    assert run("roll", write(DECK), "--explain", "--seed", first.stderr.split()[1]).stdout == first.stdout


def test_csv_cells_stay_text(run, write):
    result = run("roll", write(DECK), "--csv", "--set", "hard=Yes", "--set", "biome=007")
    assert [row["item"] for row in csv.DictReader(result.stdout.splitlines())] == ["gold", "'=SUM(A1)"]


def test_names_cannot_steer_a_terminal(run, write):
    assert run("roll", write('tables: {t: {entries: ["\\e[2Jx"]}}')).stdout == "?[2Jx\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "levl=2"], 'Did you mean "level"'),
        (["--set", "level=high"], "is a number"),
        (["--set", "level"], "NAME=VALUE"),
        (["chets"], 'Did you mean "chest"'),
        (["--json", "--csv"], "Choose one"),
        (["-n", "-1"], "-n"),
        (["--state", "no/such/folder.json"], "no such folder"),
    ],
)
def test_bad_input_has_status_2(run, write, words, message):
    result = run("roll", write(DECK), *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_state_file_goes_on(run, write, tmp_path):
    parts = [run("roll", write(POOL), "-n", 5, "--seed", 1, "--state", tmp_path / "s.json").stdout for _ in range(3)]
    assert "".join(parts) == run("roll", write(POOL), "-n", 15, "--seed", 1).stdout


def test_a_roll_that_fails_is_not_made_again_for_ever(run, write, tmp_path):
    deck = write('tables: {t: {entries: [{item: a, quantity: "6 / (1d6 - 1)", stock: 99}]}}')
    results = [run("roll", deck, "-n", 3, "--seed", 1, "--state", tmp_path / "s.json") for _ in range(20)]
    assert {each.exit_code for each in results[10:]} == {0, 2}
    shown = sum(each.stdout.count("\n") for each in results)
    assert lw.load(deck).dealer(saved=tmp_path / "s.json").left("t") == {"a": 99 - shown}


@pytest.mark.parametrize("text", ['{"format": 1, "se', '{"format": 9, "seed": 1}', ""])
def test_a_damaged_or_newer_save_is_left_untouched(run, write, text):
    save = write(text, "s.json")
    result = run("roll", write(POOL), "--state", save)
    assert (result.exit_code, result.stdout, save.read_text()) == (2, "", text)


def test_a_patch_is_reported(run, write, tmp_path):
    run("roll", write(POOL), "--state", tmp_path / "s.json")
    result = run("roll", write(DECK), "--state", tmp_path / "s.json")
    assert result.exit_code == 0
    assert "state that this deck does not use" in result.stderr


@pytest.mark.slow
def test_commands_at_once_lose_no_update(write, tmp_path):
    words = [*COMMAND, "roll", write(POOL), "-n", "25", "--state", tmp_path / "s.json"]
    running = [subprocess.Popen(words, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    assert len({card for each in running for card in each.communicate()[0].split()}) == 200


@posix_only
@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_kill_while_saving_leaves_the_old_save(run, write, tmp_path, call):
    words = ["roll", write(POOL), "--state", tmp_path / "s.json"]
    run(*words)
    before = (tmp_path / "s.json").read_bytes()
    script = f"import os, lootwright.cli as cli; os.{call} = lambda *_: os.kill(os.getpid(), 9); cli.main()"
    killed = subprocess.run([sys.executable, "-c", script, *words], capture_output=True)
    assert (killed.returncode, killed.stdout, (tmp_path / "s.json").read_bytes()) == (-9, b"", before)
    assert run(*words).exit_code == 0


@posix_only
def test_a_full_disk_leaves_the_old_save(run, write, tmp_path):
    words = ["roll", write(POOL), "-n", "90", "--state", tmp_path / "s.json"]
    run(*words)
    before = (tmp_path / "s.json").read_bytes()
    script = "import resource as r, lootwright.cli as cli; r.setrlimit(r.RLIMIT_FSIZE, (99, 99)); cli.main()"
    result = subprocess.run([sys.executable, "-B", "-c", script, *words], capture_output=True, text=True)
    assert (result.returncode, result.stdout, (tmp_path / "s.json").read_bytes()) == (2, "", before)
    assert "Nothing was changed" in result.stderr
    assert not list(tmp_path.glob("*.tmp"))


@posix_only
@pytest.mark.parametrize(
    ("stop", "status"), [(lambda p: p.stdout.close(), 0), (lambda p: p.send_signal(signal.SIGINT), 130)]
)
def test_a_closed_pipe_or_an_interrupt_ends_quietly(write, stop, status):
    words = [*COMMAND, "roll", write(DECK), "-n", "1000000000"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        stop(process)
        if not process.stdout.closed:
            process.stdout.read()
        assert process.stderr.read().strip() in (b"", b"Interrupted.")
    assert process.returncode == status


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("words", [["--version"], ["roll", "lootwright:starter", "--json"]])
def test_output_that_is_full_or_closed(words):
    with open("/dev/full", "w") as full:
        result = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (2, "the output: No space left on device\n")
    result = subprocess.run([*COMMAND, *words], stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert (result.returncode, result.stderr) == (0, b"")


def test_version_names_the_build(run):
    assert run("--version").stdout == f"lootwright {lw.__version__} ({'' if lw.COMPILED else 'un'}compiled)\n"


def test_new_writes_a_deck_that_rolls_and_never_overwrites(run, tmp_path):
    path = tmp_path / "deck.yaml"
    assert run("new", path).exit_code == 0
    assert "gold" in run("roll", path).stdout
    path.write_text("mine")
    assert (run("new", path).exit_code, path.read_text()) == (2, "mine")


def test_cards_lists_parts_and_limits(run, write):
    path = write(
        "tables: {enemy: {slots: {body: b, weapon: w}}, w: {entries: [spear, axe]},"
        " b: {entries: [{table: reptiles, limits: {weapon: {not: [axe]}}}, orc]}, reptiles: {entries: [lizard]}}"
    )
    assert "    lizard: weapon not axe\n" in run("cards", path).stdout
    body = json.loads(run("cards", path, "--json").stdout)["cards"]["enemy"]["body"]
    assert {part["item"]: part["limits"] for part in body} == {"orc": [], "lizard": [{"weapon": {"not": ["axe"]}}]}


def test_rolling_loads_no_heavy_library(write):
    script = (
        "import sys, lootwright as lw; assert len([m for m in sys.modules if 'lootwright' in m]) == 1;"
        f"lw.load({str(write(DECK))!r}).dealer().roll(); import lootwright.cli.roll;"
        "print({'numpy', 'scipy', 'rich', 'sqlalchemy', 'matplotlib'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_json_has_tags(run, write):
    deck = write("tables: {t: {slots: {s: u}}, u: {entries: [{item: a, tags: [y, x]}]}}")
    part = {"item": "a", "quantity": 1, "data": {}, "tags": ["x", "y"]}
    assert json.loads(run("roll", deck, "--json").stdout) == [
        {"item": "t", "quantity": 1, "data": {}, "parts": {"s": [part]}}
    ]


def test_windows_leaves_a_dollar_in_an_argument(monkeypatch, capsys, write):
    deck = write("tables: {$HOME: {entries: [a]}}")
    monkeypatch.setattr(sys, "argv", ["lootwright", "roll", str(deck), "$HOME", "--seed", "1"])
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(cli, "gc", SimpleNamespace(set_threshold=id, freeze=int))
    with pytest.raises(SystemExit):
        cli.main()
    assert capsys.readouterr().out == "a\n"


def test_csv_has_the_tags(run, write):
    deck = write("tables: {t: {entries: [{table: u, tags: [rare]}]}, u: {entries: [{item: gem, tags: [blue]}]}}")
    assert run("roll", deck, "--csv").stdout == 'roll,item,quantity,slot,data,tags\n1,gem,1,,,"blue, rare"\n'
