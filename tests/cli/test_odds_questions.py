"""Events and mixes by command, a whole deck's page, and a sweep's chart."""

import json
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.cli.test_odds import CHEST, GACHA, HOSTILE, chest, hostile

__all__ = ["chest", "hostile"]
ITEMS = Path(__file__).parents[2] / "examples" / "itemisation.yaml"


def answer(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_events(chest):
    found = answer(chest("chest --event \"count('gold') and count('gem')\" --json"))
    assert (found["method"], found["event"]["chance"]) == ("exact", pytest.approx(0.25))
    found = answer(chest("chest --event 'total(price) > 3' --card gold --given 'count(ruby)' --json"))
    assert found["event"]["chance"] == pytest.approx(0.125 / 0.4375)
    assert answer(chest("chest --until-event 'count(ruby) == 2' --json"))["until"]["mean"] == pytest.approx(16)
    swept = answer(chest("chest --event 'count(ruby) == 2' --sweep level=1,3 --json"))["sweep"]
    assert [each["event"]["chance"] for each in swept] == pytest.approx([1 / 16, 1 / 4])


def test_a_distribution_of_totals(chest):
    found = answer(chest("chest --distribution-of price --json"))
    shares = {each["total"]: each["chance"] for each in found["distribution"]}
    assert shares == pytest.approx({0: 1 / 4, 3: 1 / 4, 6: 5 / 16, 9: 1 / 8, 12: 1 / 16})
    assert found["mean"] == pytest.approx(4.5)


@pytest.mark.parametrize("mix", ["chest=2,gems=1", "' chest = 2 , gems=1,'", "chest=2 --mix gems=1"])
def test_a_mix(chest, mix):
    assert answer(chest(f"--mix {mix} --json"))["items"]["ruby"]["mean"] == pytest.approx(2)
    assert answer(chest(f"--mix {mix} --collect --item gem --item gold --json"))["collect"]["mean"] == pytest.approx(
        16 / 15 + 256 / 175 - 256 / 255
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--mix chest", 'cannot read "chest"'),
        ("--mix chest=1,000", 'cannot read "000"'),
        ("--mix chest=0.5", "a whole number of rolls"),
        ("--mix chest=1,chest=2", "twice"),
        ("gems --mix chest=1", "as gems=1"),
        ("--card gold", "--card goes with --event"),
        ("--until-event 1 --given 1", "no use for --given"),
        ("--event 1 --until gold", "one question at a time"),
    ],
)
def test_mistakes(chest, words, message):
    result = chest(words)
    assert (result.exit_code, result.stdout, message in result.stderr) == (2, "", True), result.stderr


def test_simulate_and_tune(run, write):
    words = shlex.split("--mix chest=2 --event 'count(ruby) >= 2' --json")
    seen = answer(run("simulate", write(CHEST), *words, "--seed", 1))["event"]
    assert seen["chance_interval"][0] - 0.002 < 67 / 256 < seen["chance_interval"][1] + 0.002
    tuned = answer(run("tune", write(CHEST), *words, "--chance", "50%", "--entry", "gems"))
    assert (tuned["entry"], tuned["before"], tuned["after"]) == ("gems", pytest.approx(67 / 256), pytest.approx(0.5))


def rows(page, after):
    """The cells of each row, from a heading to the next."""
    section = re.split("<h[23]", page[page.index(f">{after}</h") :])[0]
    return [re.sub("<[^>]+>", "|", row).replace("||", "|").strip("|") for row in re.findall("<tr>.*</tr>", section)]


@pytest.mark.slow
def test_a_page_has_each_table_with_its_pity_and_each_item_with_its_sources(run):
    page = run("odds", GACHA, "--html").stdout
    assert "storm queen||0.3%|333|1.07%" in rows(page, "pull")
    assert "five star|1.605%|62.3|76|80|90" in rows(page, "pull")
    assert [row.split("|")[0] for row in rows(page, "storm queen")] == ["table", "five star", "ten pull", "pull"]
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))
    assert not re.search("src=|<link|<script|http|examples", page)


def test_a_page_keeps_parts_apart_and_says_what_other_tables_set(run):
    page = run("odds", ITEMS, "--html", "--set", "level=30").stdout
    assert [row.split("|")[0] for row in rows(page, "magic item")][:3] == ["item", "magic item", "part"]
    assert "level = 30" in page
    assert page.count("Other tables roll it with their own kind.") == 4


def test_names_on_a_page_stay_text(run, hostile):
    page = run("odds", hostile, "--html").stdout
    assert (HOSTILE[0] in page, "<t>" in page, "&lt;script&gt;" in page) == (False, False, True)


def test_a_page_leaves_out_a_table_that_can_fail(run, write):
    deck = "inputs: {n: 1}\ntables:\n  a: {entries: [{item: x, stock: 2}], refill: empty}\n  b: {entries: {y: 1 / n}}\n"
    result = run("odds", write(deck), "--html", "--set", "n=0")
    assert (result.exit_code, 'table "b" is left out' in result.stderr) == (0, True)
    assert ("Stock, for each player: x 2." in result.stdout, ">y<" in result.stdout) == (True, False)


def test_a_chart_keeps_what_moves_and_parts_apart(run, write, tmp_path):
    steady = [{"item": f"steady {at}", "chance": "50%"} for at in range(25)]
    tables = {
        "top": {"entries": [*steady, {"item": "rising", "chance": "level%"}, {"table": "card", "chance": "100%"}]},
        "card": {"slots": {"gem": "gems"}},
        "gems": {"entries": {"ruby": "level", "glass": 5}},
    }
    file = write(json.dumps({"inputs": {"level": 1}, "tables": tables}), "deck.json")
    assert run("odds", file, "top", "--sweep", "level=1..9", "--plot", tmp_path / "out.svg").exit_code == 0
    panels = [each for each in ElementTree.parse(tmp_path / "out.svg").iter() if each.get("id", "").startswith("axes")]
    drops, parts = ({text.strip() for text in panel.itertext()} for panel in panels)
    assert ("rising" in drops, "steady 0" in drops, "ruby" in drops) == (True, False, False)
    assert {"ruby", "glass", "parts of cards"} <= parts


def test_many_totals_are_shown_as_percentiles(run, write, tmp_path):
    file = write("tables: {t: {entries: [{item: gem, values: {price: 1..1000}}]}}")
    text = run("odds", file, "--distribution-of", "price", "--plot", tmp_path / "out.png").stdout
    assert re.findall(r"^(50%|99.9%|all) +(\S+)", text, re.MULTILINE) == [
        ("50%", "500"),
        ("99.9%", "999"),
        ("all", "1,000"),
    ]


def test_a_sweep_goes_on_where_what_is_given_never_happens(chest):
    swept = answer(chest("chest --event 'count(gold)' --given 'count(ruby)' --sweep level=0,1 --json"))["sweep"]
    assert [each["event"]["chance"] for each in swept] == [None, pytest.approx(4 / 7)]
