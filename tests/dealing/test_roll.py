from fractions import Fraction

import pytest
from scipy.stats import pearsonr

import lootwright as lw
from lootwright import Entry, Table
from tests.chances import assert_follows, assert_mean, assert_rate, items

UNIQUE_PAIR = "entries: [{item: a, unique: true}, {item: b, unique: true}]"


@pytest.mark.parametrize(
    ("tables", "weights"),
    [
        (["t: {entries: {a: 99, b: 1 * 2}}"], {"a": 99, "b": 2}),
        (["t: {entries: {a: 1e308, b: 1e308, c: 1e308}}"], {"a": 1, "b": 1, "c": 1}),
        (["t: {entries: {z: 0, a: 1, b: 1, y: level - 5}}"], {"a": 1, "b": 1}),
        (["t: {entries: [a, {table: u}]}", "u: {entries: [b]}"], {"a": 1, "b": 1}),
        ([f"t: {{picks: 3, {UNIQUE_PAIR}}}"], {"a b": 1, "b a": 1}),
        ([f"t: {{picks: 2, {UNIQUE_PAIR}}}"], {"a b": 1, "b a": 1}),
        ([f"t: {{picks: 2, on_repeat: skip, {UNIQUE_PAIR}}}"], {"a b": 1, "b a": 1, "a": 1, "b": 1}),
        (["t: {picks: 0..2, entries: [a]}"], {"": 1, "a": 1, "a a": 1}),
        (["t: {entries: [{item: a, quantity: 1d4 / 2}]}"], {"": 1, "a": 2, "a x2": 1}),
        (["t: {entries: [{table: u, quantity: 1d2}]}", "u: {entries: [a]}"], {"a": 1, "a a": 1}),
        (["t: {picks: 2, entries: [{item: c, chance: 50%}, b, {item: a, always: true}]}"], {"a b": 1, "a b c": 1}),
        (["t: {picks: 0..1, entries: [{item: a, always: true}, {item: b, chance: 0.5}]}"], {"a": 1, "a b": 1}),
        (["t: {entries: [{item: a, chance: level * 200%}, {item: b, chance: level / 4}]}"], {"a": 3, "a b": 1}),
        (["t: {mode: first, entries: [{item: a, chance: 50%}, {item: b, chance: 50%}, c]}"], {"a": 2, "b": 1, "c": 1}),
        (["t: {mode: first, entries: [{item: a, chance: 50%, quantity: 0}, b]}"], {"": 1, "b": 1}),
        (["t: {let: {r: 2d2}, entries: [{item: a, when: r == 3}, {item: b, when: r != 3, quantity: r}]}"], {"a": 2, "b x2": 1, "b x4": 1}),
        (["t: {picks: 3, entries: [{item: a, cost: 2}, {item: b, cost: 3}, {item: c, cost: 4}]}"], {"a": 1, "b": 1}),
        # An entry for a table is live only if the table has a live entry.
        (["t: {entries: [a, b, {table: u, weight: 1e9}]}", "u: {entries: [{item: c, when: level > 1}]}"], {"a": 1, "b": 1}),
        (["t: {entries: [a, {table: u, with: {level: 2}}]}", "u: {entries: [{item: c, when: level > 1}]}"], {"a": 1, "c": 1}),
        (["t: {entries: [a, {table: u}]}", "u: {let: {r: 1d2}, entries: [{item: c, when: r == 1}]}"], {"a": 2, "c": 1, "": 1}),
        (["t: {entries: [a, {table: u, with: {biome: sea}}]}", "u: {entries: [{item: c, when: biome == 'sea'}]}"], {"a": 1, "c": 1}),
        # distinct and max_drops hold inside nested tables.
        (["t: {picks: 3, distinct: true, entries: [a, {table: u}]}", "u: {entries: [a, b]}"], {"a b": 3, "b a": 1}),
        (["t: {picks: 2, distinct: [x], entries: [{table: u, tags: [x]}, c]}", "u: {picks: 2, entries: [a]}"], {"a c": 2, "c a": 1, "c c": 1}),
        (["t: {picks: 2, entries: [{table: u}]}", "u: {picks: 2, distinct: true, entries: [a, {nothing: true}]}"], {"a a": 9, "a": 6, "": 1}),
        (["t: {picks: 9, max_drops: 3, entries: [{table: u}]}", "u: {picks: 2, entries: [{item: a, quantity: 1d1 * 5}]}", ], {"a x5 a x5 a x5": 1}),
    ],
)  # fmt: skip
def test_results(rolls, tables, weights):
    results = rolls(*tables)
    assert set(results) == set(weights)
    if len(weights) > 1:
        assert_follows(results, weights)


def test_unique_picks_go_to_the_others_by_weight(rolls):
    entries = ", ".join(
        f"{{item: {item}, weight: {weight}, unique: true}}" for item, weight in zip("abc", "721", strict=True)
    )
    results = rolls(f"t: {{picks: 2, entries: [{entries}]}}", count=20_000)
    for item, chance in zip("abc", (343 / 360, 31 / 45, 43 / 120), strict=True):
        assert_rate(sum(item in result for result in results), 20_000, chance)


def test_separate_chances(rolls):
    results = rolls("t: {entries: [{item: a, chance: 30%}, {item: b, chance: 60%}, {item: c, chance: 25%}]}")
    assert_rate(results.count(""), 3_000, 0.21)


def test_one_item_by_two_paths(deck):
    dealer = deck(
        "t: {entries: [{item: a, weight: 1}, {table: u, weight: 1}, {nothing: true, weight: 50}]}",
        "u: {entries: {a: 1, b: 255}}",
    ).dealer(2)
    paths = [drop.path for _ in range(60_000) for drop in dealer.explain("t") if drop.item == "a"]
    assert_rate(len(paths), 60_000, 257 / 13312)
    assert {tuple(step.entry for step in path) for path in paths} == {("a",), ("u", "a")}


def test_a_table_that_rolls_itself(rolls):
    results = rolls("t: {entries: [{item: a, always: true}, {table: t, chance: 1/3}]}")
    assert_mean([result.count("a") for result in results], 1.5)


def test_deep_recursion_that_is_within_the_limit(deck):
    dealer = deck("t: {entries: [a, {table: t, chance: 100%, when: level > 1, with: {level: level - 1}}]}").dealer(1)
    assert len(dealer.roll("t", level=1_900)) == 1_900
    with pytest.raises(lw.RollError, match="nested more than the limit"):
        dealer.roll("t", level=3_000)


def test_a_long_unique_list_is_a_shuffle():
    table = Table([Entry(number, weight=1 + number % 9, unique=True) for number in range(3_000)], picks=4_000, seed=1)
    assert sorted(items(table.roll())) == list(range(3_000))


def test_data_values_and_tags(deck):
    dealer = deck(
        "t: {entries: [{table: u, tags: [outer], data: {from: t, kind: any}, values: {bonus: level / 2}}]}",
        "u: {entries: [{item: a, tags: [inner], data: {kind: [gem]}, values: {size: 3d1, price: size * level}}]}",
    ).dealer(1)
    dealer.roll("t")[0].data["kind"].append("cracked")
    (drop,) = dealer.roll("t", level=5)
    assert drop.data == {"from": "t", "kind": ["gem"], "bonus": 2.5, "size": 3, "price": 15}
    assert drop.tags == {"outer", "inner"}
    assert dealer.roll("u")[0].tags == {"inner"}


FILTERED = (
    "t: {entries: [{table: u, tags: [gear]}, {item: gold, weight: 2}, {nothing: true}]}",
    "u: {entries: [sword, {item: wand, tags: [magic]}]}",
)


@pytest.mark.parametrize(
    ("options", "weights"),
    [
        ({"exclude": "gear"}, {"gold": 2, "": 1}),
        ({"exclude": ["magic", "gold"]}, {"sword": 1, "": 1}),
        ({"exclude": ["sword", "wand"]}, {"gold": 2, "": 1}),
        ({"only": ["magic"]}, {"wand": 1, "": 1}),
        ({"only": "gear", "exclude": "wand"}, {"sword": 1, "": 1}),
    ],
)
def test_filters_reach_through_nested_tables(rolls, options, weights):
    assert_follows(rolls(*FILTERED, **options), weights)


def test_python_objects_and_functions():
    sword, state = object(), {"lucky": False}
    gems = Table([Entry({"gem": "ruby"}, quantity=lambda level: level * 2)])
    entries = [Entry(sword, weight=lambda level: level < 5), Entry(table=gems, when=lambda: state["lucky"])]
    table = Table(entries, inputs={"level": 1}, seed=1)
    assert table.pick() is sword
    assert table.roll(level=5) == []
    state["lucky"] = True
    assert table.roll(level=5) == [lw.Drop({"gem": "ruby"}, 10)]


def test_an_input_may_be_any_object_for_a_function_to_read():
    table = Table([Entry("key", when=lambda player: "key" not in player)], inputs={"player": None})
    player = []
    player.append(table.pick(player=player))
    assert table.roll(player=player) == []


def test_a_list_input_that_changes_in_place_is_read_again():
    table = Table([Entry("bonus", when="'ring' in worn")], inputs={"worn": []})
    worn = []
    assert table.roll(worn=worn) == []
    worn.append("ring")
    assert table.pick(worn=worn) == "bonus"


def test_weights_follow_inputs_that_alternate(deck):
    dealer = deck("t: {entries: [{table: u}]}", "u: {entries: {low: level < 1.5, high: level >= 1.5}}").dealer(1)
    levels = [1, 2, 2, 1.25, Fraction(3, 2), 1]
    assert [dealer.pick("t", level=level) for level in levels] == ["low", "high", "high", "low", "high", "low"]


def test_inputs_may_be_given_as_a_dict(deck):
    dealer = deck("t: {entries: [{item: a, quantity: level}]}").dealer(1)
    assert [dealer.roll("t", inputs=given)[0].quantity for given in ({"level": 5}, None, {"level": 7})] == [5, 1, 7]


def test_each_table_has_its_own_stream(deck):
    game = deck("goblin: {entries: [{table: u}]}", "boss: {entries: [{table: u}]}", "u: {entries: [a, b, c, d]}")
    busy, idle = game.dealer(42), game.dealer("42")
    drops = [(busy.pick("goblin"), busy.pick("boss"))[1] for _ in range(50)]
    assert drops == [idle.pick("boss") for _ in range(50)]


def test_a_fork_starts_afresh_each_time(deck):
    dealer = deck("t: {entries: [{item: a, quantity: 1d1000000}]}").dealer(1)
    first, kept = dealer.fork(17).roll("t"), dealer.fork("17")
    dealer.roll("t")
    assert kept.roll("t") == first != kept.roll("t")
    assert first not in (dealer.fork(18).roll("t"), dealer.fork(17).fork(17).roll("t"))


def test_first_draws_are_uncorrelated(deck):
    game = deck("t: &t {entries: [{item: a, quantity: 1d1000}]}", "u: *t")
    rows = [
        [each[0].quantity for each in (d.roll("t"), d.roll("u"), d.fork(1).roll("t"), d.fork(2).roll("t"))]
        for d in map(game.dealer, range(3_000))
    ]
    t, u, one, two = zip(*rows, strict=True)
    assert min(pearsonr(*pair).pvalue for pair in [(t, u), (one, two), (t, one), (t[1:], t[:-1])]) > 0.001


def test_a_dealer_without_a_seed_tells_it(deck):
    game = deck("t: {entries: [{item: a, quantity: 1d1000000}]}")
    dealer = game.dealer()
    assert dealer.roll() == game.dealer(dealer.seed).roll()


@pytest.mark.parametrize("table", ["room", "hoard", "encounter"])
def test_watching_does_not_change_the_drops(table):
    game = lw.load("lootwright:fantasy")
    plain, explained, hooked = game.dealer(1), game.dealer(1), game.dealer(1)
    hooked.on_hit(lambda *_: None)
    for depth in list(range(15)) * 10:
        drops = plain.roll(table, depth=depth)
        assert drops == explained.explain(table, depth=depth) == hooked.roll(table, depth=depth)


def test_explain(deck):
    dealer = deck(
        "t: {entries: [{table: u, always: true}]}", "u: {entries: [{item: a, weight: 3}, {item: b, chance: 100%}]}"
    ).dealer(1)
    paths = [" > ".join(map(str, drop.path)) for drop in dealer.explain("t")]
    assert paths == ["t: u (always) > u: a (pick 1, weight 3)", "t: u (always) > u: b (chance 100%)"]
    assert dealer.roll("t")[0].path == ()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda dealer: dealer.roll("tt"), 'Did you mean "t"'),
        (lambda dealer: dealer.roll("t", levle=2), 'Did you mean "level"'),
        (lambda dealer: dealer.roll("t", level="2"), "is a number"),
        (lambda dealer: [dealer.roll("t", level=1), dealer.roll("t", level=True)], "is a number"),
        (lambda dealer: dealer.roll("t", level=float("nan")), "finite"),
        (lambda dealer: dealer.roll("t", exclude="gaer"), 'Did you mean "gear"'),
        (lambda dealer: [dealer.pick("t") for _ in range(99)], "gave 0 drops"),
    ],
)
def test_bad_calls(deck, call, words):
    with pytest.raises(lw.LootwrightError, match=words):
        call(deck(*FILTERED).dealer(1))


def test_a_formula_that_fails_in_a_roll_is_shown_at_its_place(deck):
    with pytest.raises(lw.RollError, match=r'deck.yaml:3:23: table "t": division by zero, with level = 2'):
        deck("t: {entries: {a: -1 / (level - 2)}}").dealer(1).roll("t", level=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tables", "words"),
    [
        (["t: {picks: level * 2, entries: [a]}"], "1,000,000 picks"),
        (["t: {picks: level, entries: [{table: u}]}", "u: {picks: level, entries: [a]}"], "1,000,000 drops"),
        (["t: {entries: [{table: u, quantity: level ** 9}]}", "u: {entries: [{nothing: true}]}"], "hits and nested"),
        (["t: {picks: level, entries: [{item: a, quantity: 10000d6}]}"], "dice and draws"),
    ],
)
@pytest.mark.skipif(not lw.COMPILED, reason="reaching these limits takes minutes uncompiled")
def test_limits_on_one_roll(deck, tables, words):
    with pytest.raises(lw.RollError, match=words):
        deck(*tables).dealer(1).roll("t", level=1_000_000)
