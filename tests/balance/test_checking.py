import random
from itertools import product

import pytest

import lootwright as lw
from lootwright.errors import DeckError

INPUTS = "inputs: {level: 1, biome: cave, hard: false}\n"


@pytest.fixture
def remarks(deck):
    """Those of one kind, on a table called t and any others."""

    def find(kind, table, others=""):
        report = lw.check(deck(f"{INPUTS}tables: {{t: {table}, {others}}}"))
        return [f"{each.level}: {each.problem.cause}" for each in report.remarks if each.kind == kind]

    return find


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("{entries: [a, {item: x, weight: 0}]}", "warning"),
        ("{entries: [a, {item: x, stock: 0}]}", '"stock" is 0'),
        ("{entries: [a, {item: x, chance: 0%}]}", '"chance" is 0'),
        ("{entries: [a, {item: x, when: false}]}", '"when" is false'),
        ("{entries: [a, {item: x, quantity: 0.5}]}", "always below 1"),
        ("{entries: [a, {item: x, quantity: 1d4 - 4}]}", "always below 1"),
        ("{entries: [a, {item: x, when: level > 10 and level < 5}]}", "error"),
        ("{entries: [a, {item: x, when: hard and not hard}]}", "never true"),
        ("""{entries: [a, {item: x, when: "biome == 'cave' and biome in ['mine', 'sea']"}]}""", "never true"),
        ("{entries: [a, {item: x, when: level > 5, weight: 1 if level <= 5 else 0}]}", "at the same time"),
        ("{let: {r: 2d6}, entries: [a, {item: x, when: r == 1}]}", "never true"),
        ("{let: {r: 1d6, s: 7 - r}, entries: [a, {item: x, when: r == s}]}", "never true"),
        ("{entries: [a, {item: x, stock: 3, weight: left - 3}]}", "never above 0"),
        ("{entries: [a, {item: x, when: misses < 0}]}", "never true"),
        ("{picks: 1d4, entries: [a, {item: x, cost: 5}]}", "costs 5"),
        ("{picks: 4, entries: [a, {item: b, always: true}, {item: x, cost: 4}]}", "more than 3"),
        ("{mode: first, entries: [a, x]}", '"a" comes before it'),
        ("{max_drops: 1, entries: [{item: a, chance: 100%}, {item: x, chance: 5%}]}", "ruled out"),
    ],
)
def test_entries_that_can_never_drop(remarks, table, words):
    (remark,) = remarks("never-drops", table)
    assert '"x" can never drop' in remark
    assert words in remark


@pytest.mark.parametrize(
    "table",
    [
        "{entries: [a, {item: x, when: level >= 60}]}",
        "{entries: [a, {item: x, when: 4 < level < 5}]}",
        "{entries: [a, {item: x, when: level * level == 1369}]}",
        "{entries: [a, {item: x, weight: level - 1}]}",
        """{entries: [a, {item: x, when: "biome not in ['cave', 'mine']"}]}""",
        "{entries: [a, {item: x, when: hard}]}",
        "{entries: [a, {item: x, when: misses >= 89}]}",
        "{entries: [a, {item: x, chance: misses * 1%}]}",
        "{entries: [a, {item: x, stock: 3, when: left == 3}]}",
        "{let: {r: 2d6}, entries: [a, {item: x, when: r == 12}]}",
        "{let: {r: 2d6 + level}, entries: [a, {item: x, when: r == 99}]}",
        "{let: {hard: level}, entries: [a, {item: x, when: hard == 7}]}",
        "{picks: level, entries: [a, {item: x, cost: 50}]}",
        "{picks: 2, entries: [a, {item: b, always: true, stock: 1}, {item: x, cost: 2}]}",
        "{mode: first, entries: [{item: a, stock: 1}, x]}",
        "{mode: first, entries: [{item: a, when: level < 9}, x]}",
        "{max_drops: 1, entries: [{item: a, chance: 100%, stock: 1}, {item: x, chance: 5%}]}",
    ],
)
def test_what_inputs_dice_or_state_can_wake_is_not_dead(remarks, table):
    assert remarks("never-drops", table) == []


def test_other_tables_can_wake_an_entry(remarks):
    assert not remarks(
        "never-drops", "{mode: first, entries: [a, x]}", "u: {picks: 2, distinct: true, entries: [{table: t}]}"
    )
    assert not remarks("never-drops", "{entries: [a, {item: x, cost: 3}]}", "u: {extend: t, picks: 3}")


def test_a_dead_table_and_what_hides_behind_it(remarks):
    others = "u: {entries: [{table: v, stock: 0}]}, v: {entries: [x]}"
    assert 'no entry of table "u" can' in remarks("never-drops", "{entries: [a, {table: u}]}", others)[0]
    assert len(remarks("unused-table", "{entries: [a, {table: u}]}", others)) == 2


def test_cards(remarks):
    card, weapons = "{slots: {body: b, weapon: w}}", "w: {entries: [spear, axe]}"
    lizard = "b: {entries: [{item: lizard, limits: {weapon: [%s]}}]}, " + weapons
    assert ['"axe"' in each for each in remarks("never-drops", card, lizard % "spear")] == [True]
    assert remarks("unfillable-card", card, lizard % "spear") == []
    assert remarks("unfillable-card", card, lizard % "lizard")[0].startswith("error")


def test_nothing_called_dead_ever_drops():
    generator = random.Random(1)
    atoms = [
        "level > 2",
        "level <= 2",
        "level == 3",
        "hard",
        "not hard",
        "r > 4",
        "r == 2",
        "misses > 1",
        "misses == 0",
    ]

    def entry(name):
        keys = {
            "when": f"{generator.choice(atoms)} {generator.choice(['and', 'and', 'or'])} {generator.choice(atoms)}",
            "quantity": generator.choice(["r - 4", "1d2 - 1", "level - 2", f"1 if {generator.choice(atoms)} else 0"]),
            "stock": generator.randrange(3),
        }
        keys = {key: value for key, value in keys.items() if generator.random() < 0.4}
        return lw.Entry(name, **keys, **generator.choice([{}, {}, {"cost": 3}, {"always": True}, {"chance": "50%"}]))

    dead = 0
    for seed in range(150):
        try:
            rule = generator.choice([{"picks": "1d3"}, {"picks": 2}, {"mode": "first"}, {"picks": 3, "max_drops": 1}])
            table = lw.Table([entry(name) for name in "abcd"], let={"r": "1d4"}, **rule)
            deck = lw.Deck({"t": table}, {"level": 1, "hard": False})
        except DeckError:
            continue
        names = ["abcd"[each.problem.path[3]] for each in lw.check(deck).remarks if each.kind == "never-drops"]
        dead += len(names)
        for level, hard in product((1, 2.5, 3, 4), (False, True)) if names else ():
            dropped = lw.simulate(deck, trials=20, rolls=6, seed=seed, inputs={"level": level, "hard": hard})
            assert not set(dropped) & set(names), table.entries
    assert dead > 100


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("{picks: 3, entries: [{item: a, unique: true}, {item: b, unique: true}]}", "only 2"),
        ("{picks: 1..4, entries: [{item: a, stock: 3}]}", "only 3"),
        ("{picks: 4, distinct: true, entries: [a, {table: u}]}", '"distinct" allows only 2'),
        ("{picks: 3, distinct: [p, q], entries: [{item: a, tags: p}, {table: u, tags: q}]}", "only 2"),
        ("{picks: 3, max_drops: 2, entries: [a, b]}", '"max_drops" allows only 2'),
        ("{picks: 3, entries: [{item: a, chance: 5%}]}", "go unused"),
        ("{picks: 7, entries: [{item: a, cost: 2}, {item: b, cost: 4}]}", "multiple of 2"),
        ("{picks: 2, entries: [{item: a, unique: true}, {item: b, unique: true}]}", None),
        ("{picks: 3, on_repeat: skip, entries: [{item: a, unique: true}]}", None),
        ("{picks: 3, distinct: true, entries: [a, {nothing: true}]}", None),
        ("{picks: 3, distinct: [p], entries: [{item: a, tags: p}, b]}", None),
        ("{picks: 9, max_drops: 2, entries: [a, {nothing: true}]}", None),
        ("{picks: level, entries: [{item: a, unique: true}]}", None),
    ],
)
def test_picks_that_can_never_be_filled(remarks, table, words):
    found = remarks("unfilled-picks", table, "u: {entries: [a, b]}")
    assert [words in each for each in found] == [True] if words else found == []


@pytest.mark.parametrize(
    ("table", "count"),
    [
        ("{picks: 10, entries: [a, {item: x, weight: 1 + misses}]}", 1),
        ("{picks: level, entries: [a, {item: x, chance: 100% if misses > 8 else 1%}]}", 1),
        ("{picks: 1, entries: [a, {item: x, weight: 1 + misses}]}", 0),
        ("{picks: 3, entries: [a, {item: x, chance: prd(5%)}]}", 0),
    ],
)
def test_misses_in_a_table_of_several_picks(remarks, table, count):
    assert [each.split(":")[0] for each in remarks("misses", table)] == ["warning"] * count


def test_unused_inputs_and_lets(remarks):
    table = "{let: {biome: 1d2, spare: 1d6}, entries: [{table: u, when: biome == 1, with: {hard: true}}]}"
    others = "u: {entries: [{item: a, quantity: level}]}"
    assert [each.split('"')[1] for each in remarks("unused-input", table, others)] == ["biome", "hard"]
    assert [each.split('"')[3] for each in remarks("unused-let", table, others)] == ["spare"]


def test_items_that_look_like_something_else(remarks):
    found = remarks("mistaken-item", "{entries: {nothing: 5, u: 1, t: 1, sword: 3}}", "u: {entries: [{item: t}]}")
    assert [each.split('"')[3] for each in found] == ["nothing", "u"]


def test_unused_tables(deck, write):
    write("tables: {library: {entries: [z]}}", "genre.yaml")
    tables = "base: {entries: [a]}, boss: {extend: base, entries: [{table: u}]}, u: {entries: [b]}, old: {entries: [c]}"
    game = deck(f"include: [genre.yaml]\ntables: {{{tables}}}")
    (note,) = lw.check(game).remarks
    assert note.level == "note"
    assert 'uses "boss", "old",' in note.problem.cause
    assert [each.problem.path for each in lw.check(game, "boss").warnings] == [("tables", "old")]


BOSS = """inputs: {level: 1}
tables:
  boss:
    entries: [{item: crown, chance: level / 4000, tags: rare}, {item: gold, quantity: 2d6}]
expect:
  - {table: boss, %s}
"""


@pytest.mark.parametrize(
    ("check", "failure"),
    [
        ("item: crown, with: {level: 20}, chance: 0.4%..0.6%", None),
        ("item: crown, with: {level: 20}, chance: 0.4% to 0.5%", None),
        ("tag: rare, with: {level: 20}, until: 200", None),
        ("item: gold, rolls: 3, mean: 21", None),
        ("item: crown, with: {level: 30}, chance: 0.4%..0.6%", 'from "boss" with level=30 is 0.75%, not 0.4%..0.6%'),
        ("item: crown, with: {level: 24.0001}, chance: 0.4%..0.6%", "is 0.60000"),
        ("item: crown, with: {level: 0}, until: 1..1000", "is endless"),
        ("item: gold, rolls: 3, mean: 7", "in 3 rolls is 21, not 7"),
    ],
)
def test_expectations(deck, check, failure):
    report = lw.check(deck(BOSS.replace("%s", check)))
    assert report.passed == (failure is None)
    assert [(failure in str(each), each.problem.place.line) for each in report.remarks] == [(True, 6)] * bool(failure)


def test_an_estimate_fails_only_if_it_is_clearly_out():
    def levels(bounds):
        table = lw.Table([lw.Entry("a", quantity="1d10000000 // 6000001")])
        deck = lw.Deck({"t": table}, expect=[{"table": "t", "item": "a", "chance": bounds}])
        return [each.level for each in lw.check(deck).remarks]

    assert levels("1%..2%") == ["error"]
    assert levels("1%..40%") == ["warning"]  # the truth is 40%


@pytest.mark.parametrize("name", ["lootwright:fantasy", "lootwright:scifi"])
def test_the_built_in_decks_are_clean(name):
    report = lw.check(lw.load(name))
    assert report.errors == report.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "ends"),
    [
        (lw.Table([lw.Entry(table="t", chance="100%"), "a", lw.Entry("b", chance="50%")], distinct=True), False),
        (lw.Table([lw.Entry(table="t"), lw.Entry("a", stock=5), lw.Entry(nothing=True, chance="100%")]), False),
        (lw.Table([lw.Entry(table="t", chance="100%"), "a", "b"], distinct=True), True),
    ],
)
def test_a_loop_that_loads_is_tried(table, ends):
    assert ("endless" not in [remark.kind for remark in lw.check(lw.Deck({"t": table})).errors]) == ends
