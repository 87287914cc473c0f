import json
from itertools import pairwise

import pytest

import lootwright as lw
from lootwright.errors import UsageError

GAME = """# Our drops.
inputs: {level: 1}
tables:
  boss:
    picks: 2
    entries:
      - {table: arms, weight: 30, tags: [arm]}   # keep me
      - {nothing: true, weight: 70}
      - {item: crown, chance: 1/200}
      - {item: ring, chance: 0.25}
      - {item: gem, chance: "2% * level if level >= 10 else 1%"}
      - {table: relic, chance: 5%}
      - {item: gold, chance: 50%, quantity: 2d6}
  arms:
    entries: {dagger: 6, spear: 3, sword: 1, épée: level - 1}
  relic:
    entries: [idol]
"""


@pytest.mark.parametrize(
    ("item", "options", "entry", "new"),
    [
        ("crown", {"chance": "2%"}, "crown", "1/50"),
        ("crown", {"chance": "1 in 300"}, "crown", "1/300"),
        ("crown", {"until": 80}, "crown", "1/80"),
        ("crown", {"chance": "75%", "rolls": 2}, "crown", "1/2"),
        ("crown", {"chance": 0}, "crown", "0%"),
        ("crown", {"chance": "90%", "number": "1"}, "crown", "180/200"),
        ("ring", {"chance": 0.125}, "ring", "0.125"),
        ("ring", {"chance": "100%"}, "ring", "100%"),
        ("ring", {"chance": "25%"}, "ring", "0.25"),
        ("gold", {"mean": 0.7}, "gold", "10%"),
        ("idol", {"chance": "1%"}, "relic", "1%"),
        ("sword", {"mean": 0.15}, "sword", "3"),
        ("sword", {"mean": 0.1, "entry": "nothing"}, "nothing", "30"),
        ("sword", {"mean": 0.1, "within": "boss"}, "arms", "70"),
        ("sword", {"mean": 0.01, "digits": 2}, "sword", "0.15"),
        ("gem", {"chance": "30%", "inputs": {"level": 20}}, "gem", "1.5% * level if level >= 10 else 1%"),
        ("gem", {"chance": "3%", "number": "1%"}, "gem", "2% * level if level >= 10 else 3%"),
        (None, {"tag": "arm", "chance": "75%"}, "arms", "70"),
    ],
)
def test_the_answer_is_short_and_in_the_style_of_the_old_value(deck, item, options, entry, new):
    tuning = lw.tune(deck(GAME), "boss", item, **options)
    assert (tuning.entry, tuning.new) == (entry, new)


@pytest.mark.parametrize("chance", [1e-12, 1e-3, 0.3, 0.5])
def test_the_tuned_deck_has_the_odds(deck, chance):
    tuning = lw.tune(deck(GAME), "boss", "sword", chance=chance)
    assert tuning.deck.odds("boss")["sword"].chance == tuning.after == pytest.approx(chance, rel=1e-6, abs=0)
    assert tuning.before == pytest.approx(1 - 0.97**2)


@pytest.mark.slow
def test_finds_genshins_base_rate_from_its_mean_wait(gacha):
    lower = lw.tune(gacha, "pull", tag="five star", until=70)
    assert lower.new.endswith("% + 6% * max(0, misses - 72)")
    assert lw.tune(lower.deck, "pull", tag="five star", until=62.2973320396).new == lower.old


def test_finds_dotas_constant_from_its_long_run_rate():
    deck = lw.Deck({"t": [lw.Entry("crit", chance="0.1 * (misses + 1)")]})
    assert float(lw.tune(deck, "t", "crit", long_run="25%").new.split()[0]) == pytest.approx(0.0847440918, rel=3e-6)


def test_a_formula_with_no_number_is_scaled_and_a_zero_is_woken():
    deck = lw.Deck({"t": {"a": "level", "b": 10, "c": 0}}, {"level": 2})
    assert lw.tune(deck, "t", "a", chance="50%").new == "5 * level"
    assert lw.tune(deck, "t", "c", until=5).new == "3"


def test_stays_short_of_a_table_that_never_ends():
    deck = lw.Deck({"t": [lw.Entry("a", chance="100%"), lw.Entry(table="t", chance="10%")]})
    assert lw.tune(deck, "t", "a", mean=10, entry="t").new == "90%"


@pytest.mark.parametrize(
    ("item", "options", "words"),
    [
        ("sword", {"chance": "60%"}, "only go from 0% to 51%"),
        ("sword", {"chance": "100%"}, "no weight makes"),
        ("gem", {"chance": "5%"}, "stays at 1%"),
        ("sword", {"chance": 25}, "Write 25% or 0.25"),
        ("sword", {"chance": "level"}, "cannot be"),
        ("sword", {"until": 0.5}, "from 1 up"),
        ("sword", {}, "exactly one"),
        ("sword", {"chance": "1%", "mean": 1}, "exactly one"),
        ("swrod", {"chance": "1%"}, 'Did you mean "sword"'),
        ("sword", {"chance": "1%", "entry": "sper"}, 'Did you mean "spear"'),
        ("gem", {"chance": "1%", "number": "7"}, 'has no "7"'),
    ],
)
def test_what_cannot_be_done_is_explained(deck, item, options, words):
    with pytest.raises(UsageError, match=words):
        lw.tune(deck(GAME), "boss", item, **options)


def test_a_rate_that_jumps_past_the_target_is_not_passed_off():
    with pytest.raises(UsageError, match=r"jumps from 50% to 66\.6667%"):
        lw.tune(lw.Deck({"t": {"a": "floor(1 * level)", "b": 1}}, {"level": 1}), "t", "a", chance="60%")


def test_several_entries_are_not_guessed_between():
    deck = lw.Deck({"t": [lw.Entry("a", 1), lw.Entry("a", 1), lw.Entry("b", 8)]})
    with pytest.raises(UsageError, match="--position 2"):
        lw.tune(deck, "t", "a", chance="50%")
    assert lw.tune(deck, "t", "a", chance="50%", entry=1).new == "7"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_write_changes_one_value_and_no_other_byte(write, encoding):
    text = GAME.replace("\n", "\r\n")
    path = write(text.encode(encoding))
    lw.tune(lw.load(path), "boss", "sword", mean=0.15).write()
    lw.tune(lw.load(path), "boss", "crown", chance="2%").write()
    assert path.read_bytes() == text.replace("sword: 1", "sword: 3").replace("1/200", "1/50").encode(encoding)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"tables": {"t": {"entries": {"a": 1,  "b": 9}}}}'),
        ("a.toml", "[tables.t.entries]\na = 1 # ours\nb = 9\n"),
    ],
)
def test_write_json_and_toml(write, name, text):
    path = write(text, name)
    lw.tune(lw.load(path), "t", "a", chance="25%").write()
    assert path.read_text() == text.replace("1", "3")


def test_write_goes_to_the_included_file_and_reaches_tables_that_extend(write):
    genre = write("tables: {base: {entries: [a, b]}}", "genre.yaml")
    game = write("include: [genre.yaml]\ntables: {t: {extend: base, entries: [c, {table: base}]}}")
    tuning = lw.tune(lw.load(game), "t", "a", chance="60%")
    assert tuning.write() == str(genre)
    assert lw.load(game).odds("t")["a"].chance == pytest.approx(0.6, rel=1e-6)


def test_write_leaves_alone_a_changed_file_and_other_formats(write):
    path = write(GAME)
    tuning = lw.tune(lw.load(path), "boss", "crown", chance="2%")
    path.write_bytes(b"# new\n" + GAME.encode())
    with pytest.raises(UsageError, match="has changed"):
        tuning.write()
    assert path.read_bytes() == b"# new\n" + GAME.encode()
    with pytest.raises(UsageError, match="by hand"):
        lw.tune(lw.load(write('{"a": 1, "b": 9}', "t.json")), None, "a", chance="25%").write()


ALIASED = """tables:
  goblin: {entries: &common [{item: sword, weight: 3}, {item: shield, weight: 7}]}
  orc: {entries: *common}
  rat: {entries: {tail: 1, tooth: 1}}
"""


def test_a_value_that_an_alias_shares_is_not_written(write):
    path = write(ALIASED)
    with pytest.raises(UsageError, match="shared through a YAML alias"):
        lw.tune(path, "goblin", "sword", chance="50%").write()
    lw.tune(path, "rat", "tail", chance="75%").write()
    assert path.read_text() == ALIASED.replace("tail: 1", "tail: 3")


def test_a_target_out_of_reach_names_the_number_that_was_varied():
    deck = lw.Deck({"t": [lw.Entry("mount", chance="1% + 2% * misses")]})
    with pytest.raises(UsageError, match=r'"N% \+ 2% \* misses" was varied.*--number'):
        lw.tune(deck, "t", "mount", until=20)


def test_an_entry_with_limits_is_tuned_outside_its_card(deck):
    text = """tables:
      orc: {slots: {body: body, arm: arm}}
      body: {entries: [{item: elf, limits: {arm: [bow]}}, troll]}
      arm: {entries: [axe, bow]}"""
    assert lw.tune(deck(text), "body", "elf", chance="20%").new == "0.25"


@pytest.mark.parametrize("entry", ["{item: a}", "{table: bag, with: {biome: cave}}"])
def test_every_other_table_that_moves_is_named(write, run, entry):
    path = write(f"""inputs: {{biome: field}}
tables:
  base: {{entries: [{entry}, b]}}
  elite: {{extend: base, entries: [c]}}
  boss: {{extend: base, entries: [d]}}
  camp: {{entries: [{{table: base}}]}}
  bag: {{entries: [a]}}
""")
    old, tuning = lw.load(path), lw.tune(path, "elite", "a", chance="50%")
    assert sorted(tuning.also_moves) == ["base", "boss", "camp"]
    words = ["tune", path, "elite", "--item", "a", "--chance", "50%"]
    assert json.loads(run(*words, "--json").stdout)["also_moves"] == tuning.also_moves
    assert "It also moves the odds of: base, boss, camp." in run(*words, "--write").stdout
    assert {change.table for change in lw.diff(old, path).changes} == {"elite", *tuning.also_moves}
    assert not lw.diff(tuning.deck, path).differs


def test_a_tag_that_fills_its_table_is_tuned_from_above():
    def deck(quantity):
        relics = [lw.Entry("idol", 3, tags=["relic"]), lw.Entry("mask", tags=["relic"], quantity=quantity)]
        return lw.Deck({"chest": [lw.Entry("dust", 9), lw.Entry(table="relics")], "relics": relics})

    tuning = lw.tune(deck(1), "chest", tag="relic", chance="25%")
    assert (tuning.table, tuning.entry, tuning.new) == ("chest", "relics", "3")
    with pytest.raises(UsageError, match="2 entries could be tuned"):  # their weights now move the mean
        lw.tune(deck(5), "chest", tag="relic", mean=0.3)


@pytest.mark.parametrize(("top", "added"), [("Chest #1", ["Chest #1#2"]), ("chest", ["chest#4-6", "chest#4-6#1"])])
def test_the_tables_that_a_reader_added_are_not_others_that_move(top, added):
    names = ["hoard", top, *added]
    tables = {name: lw.Table([lw.Entry("dust"), lw.Entry(table=inner)]) for name, inner in pairwise(names)}
    deck = lw.Deck({**tables, added[-1]: {"dust": 1, "crown": 1}})
    assert lw.tune(deck, top, "crown", chance="5%").also_moves == ["hoard"]
