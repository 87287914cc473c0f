import csv
import io
import json
import shlex
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from lootwright.wording import percent

GACHA = Path(__file__).parents[2] / "examples" / "gacha.yaml"
CHEST = """
inputs: {level: 1, biome: cave}
tables:
  chest:
    picks: 2
    entries:
      - {item: gold, weight: 2, quantity: 1d2, data: {price: 3}}
      - {table: gems, weight: level, tags: [gem]}
      - {nothing: true, weight: 1}
  gems:
    entries: [ruby, {item: pearl, when: biome == "sea"}]
"""
HOSTILE = ["<script>alert(1)</script>", "=SUM(A1)", "a | b *c* [d](e)", "$\\frac{$", "_hidden", "\x1b[2Jwipe"]


@pytest.fixture
def chest(run, write):
    return lambda words="": run("odds", write(CHEST), *shlex.split(words))


@pytest.fixture
def hostile(write):
    entries = [{"item": name, "weight": "level"} for name in HOSTILE]
    return write(json.dumps({"inputs": {"level": 1}, "tables": {"<t>": {"entries": entries}}}), "deck.json")


def test_the_table(chest):
    assert chest("--mean-of price").stdout.splitlines() == [
        "chest: one roll (exact)",
        "",
        "tag  chance  1 in  mean",
        "gem  43.75%  2.29   0.5",
        "",
        "item  chance  1 in  mean",
        "gold  75%     1.33   1.5",
        "ruby  43.75%  2.29   0.5",
        "",
        "Items in all, on average: 2. Nothing drops: 6.25%.",
        "Total price, on average: 4.5.",
    ]


def test_json_and_csv(chest):
    found = json.loads(chest("--json --rolls 2 --set level=5 --fractions --tags").stdout)
    assert found["method"] == "exact"
    assert found["items"]["gold"] == {
        "chance": 175 / 256,
        "chance_fraction": "175/256",
        "mean": 1.5,
        "mean_fraction": "3/2",
    }
    assert found["tags"]["gem"]["mean"] == 2.5
    assert (
        chest("--csv --item ruby --item pearl").stdout
        == "item,chance,mean,method\nruby,0.4375,0.5,exact\npearl,0.0,0.0,exact\n"
    )


def test_pity_shows_the_long_run(run):
    assert "long run" in run("odds", GACHA, "pull").stdout
    found = json.loads(run("odds", GACHA, "pull", "--json").stdout)
    assert found["items"]["storm queen"]["long_run"] == pytest.approx(1 / 93.445998)


def test_until(run):
    found = json.loads(run("odds", GACHA, "pull", "--until", "five star", "--json").stdout)
    assert found["method"] == "exact"
    assert found["until"] == {
        "mean": pytest.approx(62.2973320396),
        "median": 76,
        "p90": 80,
        "p99": 83,
        "worst": 90,
        "ever": 1,
    }


def test_a_wait_that_never_ends(chest):
    assert "It cannot happen." in chest("--until pearl").stdout
    assert json.loads(chest("--until pearl --json").stdout)["until"]["mean"] is None


def test_collect_paths_and_distribution(chest):
    assert json.loads(chest("--collect --fractions --json").stdout)["collect"]["mean_fraction"] == "268/105"
    assert "chest > gems > ruby   100%   0.5" in chest("--paths ruby").stdout
    assert (
        chest("--distribution gem --csv").stdout
        == "quantity,chance,method\n0,0.5625,exact\n1,0.375,exact\n2,0.0625,exact\n"
    )


def test_sweeps(chest):
    found = json.loads(chest("--sweep level=1..9:4 --json").stdout)["sweep"]
    assert [(each["value"], each["items"]["ruby"]["mean"]) for each in found] == [(1, 0.5), (5, 1.25), (9, 1.5)]
    rows = list(csv.DictReader(io.StringIO(chest("--sweep biome=cave,sea --item pearl --csv").stdout)))
    assert [(row["biome"], row["mean"]) for row in rows] == [("cave", "0.0"), ("sea", "0.25")]
    waits = json.loads(chest("--sweep level=0..1:0.5 --until ruby --json").stdout)["sweep"]
    assert [each["until"]["mean"] for each in waits] == [None, pytest.approx(49 / 13), pytest.approx(16 / 7)]


def test_from_a_save(run, write, tmp_path):
    deck, save = write("tables: {t: {entries: [{item: a, stock: 1}, {item: b, stock: 1}]}}"), tmp_path / "save.json"
    drawn = run("roll", deck, "--state", save).stdout.strip()
    before = save.read_bytes()
    items = json.loads(run("odds", deck, "--state", save, "--json").stdout)["items"]
    assert items == {"b" if drawn == "a" else "a": {"chance": 1, "mean": 1, "long_run": 0}}
    assert save.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("form", ["", "--json", "--csv", "--markdown", "--html"])
@pytest.mark.parametrize("question", ["", "--until a", "--collect", "--distribution a", "--sweep n=1,2"])
def test_an_estimate_says_so_in_every_form(run, write, form, question):
    deck = write(
        "inputs: {n: 1}\ntables: {t: {entries: [{item: a, quantity: '1 + uniform(0, 1) + uniform(0, 1)'}, b]}}"
    )
    text = run("odds", deck, "--max-states", 10, *form.split(), *question.split()).stdout
    assert "estimated" in text
    assert "exact" not in text
    assert {"--json": "_interval", "--csv": "_high"}.get(form, "±") in text


def test_names_stay_text(run, hostile):
    assert "\x1b" not in run("odds", hostile).stdout
    assert "'=SUM(A1)" in run("odds", hostile, "--csv").stdout
    assert r"| a \| b \*c\* \[d\](e) | 16.67% | 6 |" in run("odds", hostile, "--markdown").stdout
    parser, texts = HTMLParser(), []
    parser.handle_data = texts.append
    parser.feed(page := run("odds", hostile, "--html").stdout)
    assert set(HOSTILE[:-1]) <= set(texts)
    assert "<script" not in page


@pytest.mark.parametrize("question", [[], ["--sweep", "level=1..2"]])
def test_names_stay_text_in_a_chart(run, hostile, tmp_path, question):
    assert run("odds", hostile, *question, "--plot", tmp_path / "out.svg").exit_code == 0
    assert set(HOSTILE[:-1]) <= set(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())


@pytest.mark.parametrize(
    "question",
    [
        "--until pearl",
        "--collect",
        "--paths pearl",
        "--distribution gold",
        "--sweep level=0..2 --until ruby",
        "--sweep biome=cave,sea",
    ],
)
def test_each_question_has_a_chart(chest, tmp_path, question):
    assert chest(f"{question} --plot '{tmp_path / 'out.png'}'").exit_code == 0
    assert len(Image.open(tmp_path / "out.png").getcolors(10**6)) > 10


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--until rubby", 'Did you mean "ruby"?'),
        ("--until ruby --collect", "one question at a time"),
        ("--until ruby --rolls 3", "--until has no use for --rolls"),
        ("--copies 2", "--copies goes with --until"),
        ("--sweep level", "has no values"),
        ("--sweep level=9..1", "is empty"),
        ("--sweep level=1..99999999", "more than 10,000 values"),
        ("--sweep levle=1..2", 'Did you mean "level"?'),
        ("--sweep biome=1..2", "is text"),
        ("--plot out.jpg", ".png or an .svg"),
        ("--mean-of cost", 'no entry has "cost"'),
    ],
)
def test_bad_input(chest, words, message):
    result = chest(words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_rounding_never_hides_a_small_chance():
    assert [percent(each) for each in (1.0, 1 - 1e-9, 1 - 1e-15, 1e-8, 0.0)] == [
        "100%",
        "99.9999999%",
        ">99.9999999999%",
        "0.000001%",
        "0%",
    ]


def test_a_second_value_for_an_option_is_not_dropped(run):
    result = run("odds", "lootwright:fantasy", "enemy", "--until", "rat", "--until=goblin")
    assert (result.exit_code, result.stderr.splitlines()[0]) == (2, "--until was given more than once")
    assert (
        "--set depth was" in run("odds", "lootwright:fantasy", "enemy", "--set", "depth=1", "--set", "depth=2").stderr
    )


def test_at_least_the_smallest_quantity_is_certain(run, write):
    deck = write("tables: {t: {picks: 7, entries: [{item: a, weight: 3, quantity: 1d7}, {item: b, weight: 4}]}}")
    assert run("odds", deck, "--distribution", "a").stdout.splitlines()[3].split()[-1] == "100%"
