import enum
import pickle
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from lootwright import Entry, Table
from lootwright.tables.graph import components, reachable


def load(write, tables):
    return lw.load(write(f"inputs: {{level: 1}}\ntables: {{{tables}}}"))


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ("t: {entries: {a: -1}}", "weight -1 is negative"),
        ("t: {entries: {a: .inf}}", "not a finite number"),
        ("t: {entries: {a: NaN}}", "not a finite number"),
        ("t: {entries: {a: 1e999}}", "more than the limit"),
        ("t: {entries: {a: true}}", "not a number"),
        ("t: {entries: {a: 0, b: 0}}", "all weights are 0"),
        ("t: {entries: {a: 1d6}}", "not allowed in weight"),
        ("t: {entries: {a: levle}}", 'Did you mean "level"'),
        ("t: {entries: {a: left}}", 'needs its "stock"'),
        ("t: {entries: {a: 1 / (level - 1)}}", "division by zero"),
        ("t: {entries: [{sword: 3}]}", "leave out the dash"),
        ("t: {entries: [{item: a, chance: 1 in 20}]}", "Write 1/20"),
        ("t: {entries: [{item: a, quantity: [1, 5]}]}", "write 1..5"),
        ("t: {entries: [{item: a, quantity: 4d6dl1}]}", "4d6kh3"),
        ("t: {refill: emtpy, entries: [{item: a, stock: 1}]}", 'Did you mean "empty"'),
        ("t: {slots: {a: [x, y]}}", "a slot names one table"),
        ("t: {entries: []}", "no entries"),
        ("t: {entires: [a]}", 'Did you mean "entries"'),
        ("t: {a: 3, b: 1}", 'under "entries:"'),
        ("t: {picks: misses, entries: [a]}", "Only an entry's formulas"),
        ("t: {picks: 2000000, entries: [a]}", "limit of 1,000,000"),
        ("t: {let: {d6: 1}, entries: [a]}", 'could not read the name "d6"'),
        ("t: {entries: [{item: a, chance: 1}]}", "Write 1% or 100%"),
        ("t: {entries: [{item: a, chance: 120%}]}", "more than 100%"),
        ("t: {entries: [{item: a, chance: 5%, weight: 2}]}", "both weight and chance"),
        ("t: {entries: [{item: a, table: t}]}", "both item and table"),
        ("t: {entries: [{weight: 2}]}", "must say what it gives"),
        ("t: {entries: [{item: a, quantity: 1-3}]}", "write 1..3"),
        ("t: {entries: [{item: a, cost: 0}]}", "never end"),
        ("t: {entries: [{item: a, stock: 1.5}]}", "whole number"),
        ("t: {entries: [{item: a, unique: maybe}]}", "true or false"),
        ("t: {entries: [{item: a, when: \"'x'\"}]}", "not a condition"),
        ("t: {entries: [{item: a, tags: 'x, y'}]}", "Write [x, y]"),
        ("t: {entries: [{item: a, stock: 1}, {item: a, weight: 1 + misses}]}", 'an "id" of its own'),
        ("t: {entries: [{table: wepons}]}, weapons: {entries: [a]}", 'Did you mean "weapons"'),
        ("t: {entries: [{table: u, with: {lvel: 2}}]}, u: {entries: [a]}", 'Did you mean "level"'),
        ("t: {entries: [{table: u, with: {level: \"'x'\"}}]}, u: {entries: [a]}", "is a number"),
        ("t: {entries: [{item: a, always: true}, b]}", '"chance: 100%"'),
        ("t: {picks: 1d2, entries: [{item: a, always: true, cost: 2}, b]}", 'Raise "picks" to 3'),
        ("t: {mode: first, picks: 2, entries: [a]}", "no picks"),
        ("t: {mode: first, entries: {a: 2}}", "no use for weight"),
        ("t: {distinct: [fier], entries: [{item: a, tags: [fire]}]}", 'Did you mean "fire"'),
        ("t: {slots: {x: u}, entries: [a]}, u: {entries: [a]}", 'both "slots" and "entries"'),
        ("t: {slots: {hand: u}}, u: {entries: [{item: a, limits: {hnad: [a]}}]}", 'Did you mean "hand"'),
        ("t: {slots: {x: u}}, u: {entries: [{item: spear, limits: {x: [spaer]}}]}", 'Did you mean "spear"'),
        ("t: {extend: t, entries: [a]}", 'no table "t" to extend'),
        ("t: {extend: u}, u: {extend: t}", "in a circle"),
        ("t: {entries: [{table: t}]}", "would not end"),
        ("t: {slots: {x: t}}", "would not end"),
        ("t: {picks: 2, entries: [{table: t, unique: true}, {item: x, unique: true}]}", "would not end"),
        ("t: {picks: 3, entries: [{table: t, unique: true}, {item: x, weight: 99, unique: true, cost: 2}]}", "not end"),
        ("t: {max_drops: 3, entries: [{table: t, chance: 100%}, {item: x, chance: 100%}]}", "would not end"),
        ("t: {max_drops: 3, entries: [x, {table: u}]}, u: {entries: [{table: u, quantity: 3}, {table: t}]}", "not end"),
        ("t: {entries: [a, {table: t, quantity: 2}]}", "would not end"),
        ("t: {picks: 1d3, entries: [a, {table: u}]}, u: {entries: [{table: t}]}", "would not end"),
        (
            "t: {let: {r: 1d4}, entries: [{table: t, when: r > 2, quantity: 2}, {item: a, when: r <= 2}]}",
            "would not end",
        ),
        ("t: {entries: [{table: t, always: true, with: {level: level + 1}}]}", "would not end"),
    ],
)
def test_mistakes(write, tables, words):
    with pytest.raises(lw.DeckError) as caught:
        load(write, tables)
    assert words in str(caught.value)
    assert all(problem.place.line == 2 and problem.fix for problem in caught.value.problems)


@pytest.mark.parametrize(
    "tables",
    [
        "t: {entries: [{item: a, weight: 5}, {table: t, weight: 4, quantity: 2}]}",
        "t: {entries: [a, {table: t, chance: 99%}]}",
        "t: {entries: [a, {table: t, chance: 100%, stock: 3}]}",
        "t: {entries: [a, {table: t, chance: 100%, quantity: 2, when: level < 5, with: {level: level + 1}}]}",
        "t: {max_drops: 3, entries: [{table: u, always: true}, {table: t, chance: 100%}]}, u: {entries: [a]}",
        "t: {max_drops: 3, entries: [{table: u}]}, u: {entries: [a, {table: t, chance: 100%}]}",
        "t: {distinct: true, entries: [{table: u, always: true}, {table: t, chance: 100%}]}, u: {entries: [a]}",
        "t: {once: true, entries: [a, {table: t, quantity: 3}]}",
        "t: {picks: 2, on_repeat: skip, entries: [{table: t, unique: true}, {item: a, unique: true}]}",
        "t: {picks: 3, entries: [{table: t, cost: 2, weight: 4}, a]}",
        "t: {max_drops: 4, entries: [a, {table: t, chance: 100%}]}",
        "t: {let: {r: d100}, entries: [{table: t, when: r > 95, quantity: 2}, {item: a, when: r <= 95}]}",
        "t: {entries: [{item: z, always: true, stock: 1}, a]}",
        "t: {entries: [{item: z, weight: 1 / (level - 1), when: level > 1}, a]}",
    ],
)
def test_tables_that_only_look_wrong(write, tables):
    dealer = load(write, tables).dealer(1)
    assert "a" in [drop.item for _ in range(5) for drop in dealer.roll("t")]


def test_the_limit_on_nesting():
    def chain(length):
        return {str(n): [Entry(table=str(n + 1))] for n in range(1, length)} | {str(length): ["a"]}

    assert lw.Deck(chain(100)).dealer(1).pick("1") == "a"
    with pytest.raises(lw.DeckError, match="limit of 100 deep"):
        lw.Deck(chain(5_000))


def test_the_limits_on_extending_and_on_slots():
    with pytest.raises(lw.DeckError, match="limit of 1,000,000 entries"):
        lw.Deck({"base": range(1_001)} | {str(n): Table(extend="base") for n in range(1_000)})
    with pytest.raises(lw.DeckError, match="limit of 100 slots"):
        Table(slots={str(n): "u" for n in range(101)})


def test_python_mistakes_name_the_table_and_entry():
    with pytest.raises(lw.DeckError, match='table "t", entry 2: there is no input "lvl"'):
        lw.Deck({"t": ["a", Entry("b", weight=lambda lvl: 1)]}, {"level": 1})
    with pytest.raises(lw.DeckError, match="weight -1 is negative"):
        Table({"a": -1})


def test_python_can_say_what_a_file_can(write):
    entries = [{"table": "u", "with": {"level": 3}}, Entry("a", chance="1/2", quantity=lw.Dice("2d6"))]
    built = lw.Deck({"t": Table(entries, picks="1d3"), "u": {"x": "level", "y": 1}}, {"level": 1})
    read = load(
        write,
        "t: {picks: 1d3, entries: [{table: u, with: {level: 3}}, {item: a, chance: 1/2, quantity: 2d6}]},"
        "u: {entries: {x: level, y: 1}}",
    )
    rolls = [[dealer.roll() for _ in range(40)] for dealer in (built.dealer(1), read.dealer(1))]
    assert rolls[0] == rolls[1]


def test_enums_may_name_tables_and_items():
    names = enum.StrEnum("names", {"TOP": "top", "INNER": "inner", "AXE": "axe"})
    deck = lw.Deck({names.TOP: [Entry(table=names.INNER)], "inner": {"entries": [names.AXE, "bow"], "picks": 1}})
    dealer = deck.dealer(1)
    assert {dealer.pick(names.TOP, exclude="bow") for _ in range(9)} == {names.AXE}
    assert dealer.pick("top", exclude="axe") == "bow"
    assert deck.odds(names.TOP)[names.AXE].chance == 0.5


@pytest.mark.parametrize(
    "call",
    [
        lambda: Table([("sword", 3), ("shield", 1)]),
        lambda: Entry("a", data=threading.Lock()),
        lambda: lw.load({"tables": {}}),
        lambda: lw.Deck({"t": ["a"]}).dealer().save(3),
        lambda: lw.Deck({"t": ["a"]}).dealer().roll(["t"]),
        lambda: lw.Stream(1).choice({"a": 1}),
        lambda: lw.Distribution("ab")["c"],
    ],
)
def test_slips_in_python_get_our_error(call):
    with pytest.raises(lw.LootwrightError):
        call()


def test_a_deck_never_changes():
    data = {"price": [1]}
    deck = lw.Deck({"t": [Entry("a", data=data)]})
    data["price"].append(2)
    with pytest.raises(AttributeError, match="override"):
        deck.tables["t"].entries[0].weight = 5
    with pytest.raises(TypeError):
        deck.tables["u"] = Table(["b"])
    assert (
        deck.dealer(1).roll() == pickle.loads(pickle.dumps(deck)).dealer(1).roll() == [lw.Drop("a", 1, {"price": [1]})]
    )


def test_which_table_is_meant():
    deck = lw.Deck({"mod:top": [Entry(table="mod:inner")], "mod:inner": ["a"]})
    assert [deck.table_name(name) for name in (None, "inner")] == ["mod:top", "mod:inner"]
    with pytest.raises(lw.LootwrightError, match="say which table\nThe tables are: a, b"):
        lw.Deck({"a": ["x"], "b": ["y"]}).table_name()


@pytest.mark.parametrize("genre", ["fantasy", "scifi"])
def test_genre_decks_fill_every_default_pool_at_any_depth(genre):
    dealer = lw.load(f"lootwright:{genre}").dealer(1)
    for depth in [*range(16), 500]:
        for pool in ("enemy", "boss", "treasure", "trap"):
            assert {len(dealer.roll(pool, depth=depth)) for _ in range(40)} == {1}
    health = [sum(dealer.roll("enemy", depth=depth)[0].data["hp"] for _ in range(200)) for depth in (0, 6, 12)]
    assert health[0] * 2 < health[1] < health[2]


@given(st.lists(st.lists(st.integers(0, 7), max_size=3), min_size=8, max_size=8))
def test_components_are_those_that_reach_each_other(links):
    groups = components(range(8), links.__getitem__)
    reach = [set(reachable([node], links.__getitem__)) for node in range(8)]
    assert sorted(node for group in groups for node in group) == list(range(8))
    done = set()
    for group in groups:
        done.update(group)
        assert set(group) == {node for node in reach[group[0]] if group[0] in reach[node]}
        assert reach[group[0]] <= done
