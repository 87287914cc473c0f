import csv
import json
import os
import subprocess
import sys

import pytest

DECK = """inputs: {level: 1}
tables:
  boss:
    picks: 2
    entries:
      - {item: gold, weight: 3, quantity: 2d6 * level, tags: [coin]}
      - {item: "=sword\\e[31m", weight: 1}
      - {nothing: true, weight: 4}
      - {item: crown, chance: 5%}
"""
CARDS = """tables:
  room: {entries: [{table: enemy}, {nothing: true}, {item: key, stock: 2, quantity: 1d3}]}
  enemy: {slots: {body: body, arm: arm}}
  body: {entries: [orc, elf]}
  arm: {picks: 0..2, entries: [axe, bow]}
"""


def test_simulate_json(run, write):
    words = ["simulate", write(DECK), "-n", 20_000, "--rolls", 2, "--set", "level=10", "--seed", 1, "--json"]
    result = json.loads(run(*words).stdout)
    assert result["trials"] == 20_000
    assert result["items"]["crown"]["chance"] == pytest.approx(1 - 0.95**2, abs=0.01)
    assert result["items"]["gold"]["mean"] == pytest.approx(4 * 3 / 8 * 70, rel=0.02)
    assert result["items"]["gold"]["worst"] == 0
    assert json.loads(run(*words, "--workers", 2).stdout) == result


def test_simulate_keeps_names_inert(run, write):
    rows = list(csv.DictReader(run("simulate", write(DECK), "-n", 999, "--csv", "--tags").stdout.splitlines()))
    assert {(row["kind"], row["item"][:7]) for row in rows} == {
        *(("item", name) for name in ("gold", "'=sword", "crown")),
        ("tag", "coin"),
    }
    assert "\x1b" not in run("simulate", write(DECK), "-n", 999).stdout


def test_simulate_says_when_later_rolls_differ(run, write):
    assert "later rolls differ" in run("simulate", write(CARDS), "-n", 99).stdout
    assert "later rolls differ" not in run("simulate", write(DECK), "-n", 99).stdout
    assert "worst 1%" in run("simulate", write(CARDS), "-n", 99, "--rolls", 5).stdout


def test_check_statuses(run, write):
    assert run("check", write(DECK)).stdout == "Passed: no errors and no warnings, in 1 table.\n"
    unused = write(DECK.replace(" * level", ""))
    assert (run("check", unused).exit_code, run("check", unused, "--strict").exit_code) == (0, 1)
    failing = write(DECK + "expect:\n  - {table: boss, item: crown, chance: 1%..2%}\n")
    result = run("check", failing)
    assert result.exit_code == 1
    assert 'deck.yaml:11:40: error: the chance of item "crown" from "boss" is 5%, not 1%..2%' in result.stdout
    report = json.loads(run("check", failing, "--json").stdout)
    assert (report["passed"], report["remarks"][0]["kind"], report["remarks"][0]["line"]) == (False, "expect", 11)


def test_diff(run, write):
    old, new = write(DECK), write(DECK.replace("5%", "10%"), "new.yaml")
    result = run("diff", old, new)
    assert result.exit_code == 0
    assert result.stdout.splitlines()[1].split() == ["boss", "crown", "5%", "→", "10%", "×2"]
    assert json.loads(run("diff", old, new, "--json").stdout)["changes"][0]["new"]["chance"] == pytest.approx(0.1)
    assert next(csv.DictReader(run("diff", old, new, "--csv").stdout.splitlines()))["name"] == "crown"
    assert run("diff", old, new, "--exit-code", "--set", "level=2").exit_code == 1
    assert run("diff", old, old, "--exit-code").stdout == "No odds moved.\n"


def test_diff_says_where_an_edit_shows_and_exits_0_only_if_sure(run, write):
    text = "inputs: {level: 1}\ntables: {t: {entries: [junk, {item: gem, when: level >= 10, %s}]}}"
    old = write(text % "chance: 1%")
    new = write(text % "chance: 50%", "new.yaml")
    result = run("diff", old, new, "--exit-code")
    assert (result.exit_code, result.stdout.splitlines()[1].split()) == (
        1,
        ["t", "gem", "level=10", "1%", "→", "50%", "×50"],
    )
    assert json.loads(run("diff", old, new, "--json").stdout)["changes"][0]["inputs"] == {"level": 10}
    assert next(csv.DictReader(run("diff", old, new, "--csv").stdout.splitlines()))["inputs"] == "level=10"
    result = run("diff", old, write(text % "chance: 1%, data: {price: 2}", "new.yaml"), "--exit-code")
    assert (result.exit_code, result.stdout[:20]) == (1, "May give other drops")
    assert run("diff", old, write(text % "chance: 0.01", "new.yaml"), "--exit-code").exit_code == 0


def test_tune_writes_only_when_asked(run, write):
    path = write(DECK)
    assert "+ chance: 2.5%" in run("tune", path, "--item", "crown", "--until", 40).stdout
    assert path.read_text() == DECK
    result = json.loads(run("tune", path, "--tag", "coin", "--chance", "75%", "--write", "--json").stdout)
    assert (result["value"], result["written"]) == (5, str(path))
    assert path.read_text() == DECK.replace("weight: 3", "weight: 5")


@pytest.mark.parametrize("form", ["--json", "--csv"])
@pytest.mark.parametrize("text", [DECK, CARDS], ids=["plain", "cards"])
def test_audit_reads_what_roll_prints(run, write, text, form):
    deck = write(text)
    log = write(run("roll", deck, "-n", 500, "--seed", 1, form).stdout, "log")
    result = run("audit", deck, log, "--json")
    assert (result.exit_code, json.loads(result.stdout)["rolls"]) == (0, 500)


def test_audit_fails_with_status_1(run, write):
    log = write(run("roll", write(DECK.replace("5%", "2.5%")), "-n", 4_000, "--seed", 1, "--csv").stdout, "log.csv")
    result = run("audit", write(DECK), log)
    assert result.exit_code == 1
    assert "crown" in result.stdout.splitlines()[1]
    assert "does not fit" in result.stdout
    assert next(csv.DictReader(run("audit", write(DECK), log, "--csv").stdout.splitlines()))["fits"] == "False"


@pytest.mark.parametrize(
    "words",
    [
        ["simulate", "-n", 0],
        ["simulate", "--set", "lvel=2"],
        ["simulate", "--workers", 2, "--scheduler", "x"],
        ["check", "bos"],
        ["diff", "missing.yaml"],
        ["tune", "--item", "crown"],
        ["tune", "--item", "crown", "--chance", "2%", "--rolls", 0],
        ["audit", "missing.csv"],
        ["audit", "missing.csv", "--alpha", 5],
    ],
)
def test_bad_input_is_status_2(run, write, words):
    result = run(words[0], write(DECK), *words[1:])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr


def interrupted(file, trials, workers, setup="pass", after=-1):
    """The status and messages of a simulation that gets Ctrl-C once it is past this share of its work."""
    code = (
        "import os, signal, sys; from contextlib import nullcontext; from lootwright.cli import main, output;"
        f"{setup}; output.progress = lambda *_: nullcontext(lambda done: done > {after} and os.killpg(0, signal.SIGINT));"
        "main()"
    )
    words = [sys.executable, "-c", code, "simulate", file, "-n", trials, "--workers", workers]
    result = subprocess.run(list(map(str, words)), capture_output=True, text=True, start_new_session=True, timeout=60)
    return result.returncode, result.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_ends_a_simulation_cleanly(write, workers):
    assert interrupted(write(DECK), 10**11, workers) == (130, "Interrupted.\n")


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_workers_ignore_ctrl_c_if_the_command_does(write):
    assert interrupted(write(DECK), 3 * 10**6, 2, "signal.signal(signal.SIGINT, signal.SIG_IGN)", 0.3) == (0, "")


def test_diff_words_extreme_chances_as_odds_does(run, write):
    text = "tables: {t: {entries: {dust: %d, crown: 1}}}"
    shown = run("diff", write(text % 1, "old.yaml"), write(text % 9_999_999, "new.yaml")).stdout
    assert "50% → 99.99999%" in shown
    assert "50% → 0.00001%" in shown
