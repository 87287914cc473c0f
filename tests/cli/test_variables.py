"""Variables in each command, and through each format."""

import json
from pathlib import Path

import pytest

import lootwright as lw
from lootwright.formats.comparing import first_difference

EXAMPLES = Path(__file__).parents[2] / "examples"
FREE = EXAMPLES / "free_player.yaml"
GOAL = "queens >= 1 and shards >= 160"


def test_roll_assigns_first_also_in_a_save(run, tmp_path):
    state = tmp_path / "save.json"
    assert "gems = 30, pulls = 3" in run("roll", FREE, "day", "--var", "gems=60", "--state", state).stderr
    assert "gems = 0, pulls = 6" in run("roll", FREE, "day", "--state", state).stderr
    assert "gems = 130, pulls = 201" in run("roll", FREE, "day", "--state", state, "--var", "pulls = 199").stderr
    odds = run("odds", FREE, "pull", "--state", state, "--var", "pulls=399", "--item", "queen", "--json")
    assert json.loads(odds.stdout)["items"]["queen"]["chance"] == 1


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--var", "gem=5"], 'Did you mean "gems"?'),
        (["--var", "gems"], "--var gems=900"),
        (["--var", "gems=1.5"], "whole number"),
        (["--var", "gems=1", "--var", "gems=2"], "more than once"),
        (["--var", "gems=10000000000000000"], "within 1,000,000,000,000,000"),
        (["--set", "gems=5"], "Write --var gems=5."),
    ],
)
def test_a_bad_assignment(run, tmp_path, words, said):
    result = run("roll", FREE, "day", "--state", tmp_path / "save.json", *words)
    assert result.exit_code == 2
    assert said in result.stderr
    assert not (tmp_path / "save.json").exists()


def test_odds_of_a_variable(run):
    found = json.loads(run("odds", FREE, "day", "--variable", "gems", "--rolls", 3, "--var", "gems=9", "--json").stdout)
    assert (found["mean"], found["distribution"]) == (79, [{"value": 79, "chance": 1}])
    assert "81.98" in run("odds", FREE, "day", "--until-event", GOAL).stdout


@pytest.mark.slow
def test_diff_of_a_wait(run, write):
    patched = write(FREE.read_text().replace("450", "900"))
    old, new = json.loads(run("diff", FREE, patched, "day", "--until", "queen", "--json").stdout)["waits"]
    assert (old["worst"], new["worst"], new["method"]) == (64, 32, "exact")
    assert 1.9 < new["long_run"] / old["long_run"] < 2
    assert run("diff", FREE, patched, "day", "--until-event", GOAL).stdout.splitlines()[1].split()[2] == "81.98"


def test_diff_sees_first_values_order_and_what_is_stranded(write):
    text = "variables: {a: 0, b: 0}\ntables: {t: {set: {a: b + 1, b: 2}, entries: [{item: x, quantity: a}]}}"

    def diff(old, new):
        return lw.diff(write(text), write(text.replace(old, new), "new.yaml"))

    assert not diff("b + 1", "(b + 1)").differs
    assert diff("b: 0", "b: 4").changes[0].new.mean == 5
    assert diff("a: b + 1, b: 2", "b: 2, a: b + 1").changes[0].new.mean == 3
    assert [str(each) for each in diff("b: 0", "b: 0, c: 0").stranded] == []
    assert [str(each) for each in diff(text, text.replace("b", "c").replace("cles", "bles")).stranded] == [
        'variable "b"'
    ]


@pytest.mark.slow
def test_tune_a_set_for_a_share_of_players(run, write):
    deck = write(FREE.read_text())
    words = ["tune", deck, "day", "--event", GOAL, "--until", 100, "--share", "90%", "--variable", "gems"]
    assert '--in "day" (gems + 450); --in "pull" (gems - 160)' in run(*words).stderr
    assert run(*words, "--in", "day", "--write").exit_code == 0
    gems = int(lw.load(deck).tables["day"].set["gems"].text.removeprefix("gems + "))
    assert deck.read_text() == FREE.read_text().replace("gems + 450", f"gems + {gems}")
    shares = []
    for income in (gems - 1, gems):
        odds = lw.load(write(FREE.read_text().replace("450", str(income)))).odds("day")
        shares.append(odds.until(odds.event(GOAL)).chance_by(100))
    assert shares[0] < 0.9 <= shares[1]


def test_tune_an_entrys_set_and_a_chance_for_a_share():
    deck = lw.Deck({"t": [lw.Entry("x", chance="50%", set={"n": "n + 1"})]}, variables={"n": 0})
    tuning = lw.tune(deck, "t", event="n >= 100", until=20, variable="n")
    assert (tuning.entry, tuning.new, tuning.after) == ("x", "n + 10", pytest.approx(20))
    assert lw.tune(deck, "t", "x", until=2, share="19%").new == "10%"
    with pytest.raises(lw.UsageError, match="goes with a whole number of rolls"):
        lw.tune(deck, "t", "x", chance="5%", share="90%")


def test_tune_names_the_tables_that_read_what_it_sets():
    tables = {
        "t": lw.Table([lw.Entry("x", quantity="n")], set={"n": "n + 1"}),
        "spends": lw.Table(["y"], set={"n": "n - 1", "copy": "n"}),
        "shop": [lw.Entry("z", quantity="copy")],
    }
    deck = lw.Deck(tables, variables={"n": 0, "copy": 0})
    assert lw.tune(deck, "t", "x", mean=5, variable="n", within="t").also_moves == ["shop"]


def test_check(write):
    text = """
        variables: {n: 0, idle: 0, told: 0}
        tables:
          t:
            set: {n: n + 1}
            entries:
              - {item: late, when: n > 1000, quantity: 100 / n}
              - {item: never, when: 5 < n < 3}
              - {item: mark, quantity: 0, set: {told: 1}}
        expect: [{table: t, event: n == 3, rolls: 3, chance: 100%}]
    """
    remarks = lw.check(write(text)).remarks
    assert [(each.kind, each.problem.path[-1]) for each in remarks] == [
        ("never-drops", "when"),
        ("unused-variable", "idle"),
    ]


def test_audit_follows_them_through_a_log():
    deck = lw.load(EXAMPLES / "card_reward.yaml")

    def log(deck):
        dealer = deck.dealer(5)
        return [{"table": table, "item": dealer.pick(table)} for table in ["reward", "reward", "shop"] * 400]

    audit = lw.audit(deck, log(deck))
    assert (audit.passed, audit.rolls) == (True, 1200)
    assert not lw.audit(deck, log(deck.with_variables(offset=200))).passed


@pytest.mark.parametrize("suffix", [".yaml", ".json", ".toml", ".db"])
def test_a_decks_own_formats_keep_them(run, tmp_path, suffix):
    for source in (FREE, EXAMPLES / "card_reward.yaml"):
        assert run("convert", source, tmp_path / f"deck{suffix}").exit_code == 0
        assert first_difference(lw.load(source), lw.load(tmp_path / f"deck{suffix}")) is None


@pytest.mark.parametrize(
    "words", [["out.csv"], ["out.xlsx"], ["out", "--to", "minecraft"], ["out.json", "--to", "foundry"]]
)
def test_other_formats_refuse_them_by_name(run, tmp_path, words):
    result = run("convert", FREE, tmp_path / words[0], *words[1:])
    assert (result.exit_code, '"variables"' in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_an_included_deck_brings_its_own(write):
    write("variables: {a: 1, b: 2}\ntables: {t: {entries: [{item: x, quantity: a + b}]}}", "base.yaml")
    assert lw.load(write("include: base.yaml\nvariables: {b: 5}")).variables == {"a": 1, "b": 5}


def test_an_item_that_another_table_unlocks_is_told_of(run, write):
    deck = write("""
        variables: {curse: 0}
        tables:
          enemy: {entries: {rat: 3, ghost: curse}}
          trap: {entries: [{item: hex, set: {curse: curse + 1}}]}
    """)
    assert lw.sources(lw.load(deck), "ghost") == [("enemy", 0, 0)]
    assert "here or in other tables: ghost." in run("odds", deck, "--html").stdout


def test_a_summary_names_no_least_value_that_is_only_the_end_of_a_tail(run, write):
    deck = write("variables: {n: 0}\ntables: {t: {entries: [{item: x, weight: 49, set: {n: n + 1}}, y]}}")
    assert "the least" not in run("odds", deck, "--rolls", 300, "--variable", "n").stdout
