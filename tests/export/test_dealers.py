"""What the random decks do not reach. Each game is played on Node and on Mono, and must go as it does in Python."""

import json
import struct
from itertools import permutations
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.export.unpacking import FUNCTIONS
from lootwright.formulas import parser
from tests.dealing.test_saves import DECK, STORED, spots
from tests.dealing.test_unnamed import box, spent

EXAMPLES = Path(__file__).parents[2] / "examples"
ROLL_ERROR, USAGE_ERROR, SAVE_ERROR = ({"error": name} for name in ("RollError", "UsageError", "SaveError"))


def call(method, *arguments, **keywords):
    return method, list(arguments), keywords


def rolls(table, times, **inputs):
    return [call("roll", table, **inputs)] * times


def values_of(agree, formula, *given, default=1):
    deck = lw.Deck({"t": [Entry("x", values={"v": formula})]}, {"x": default})
    (results,) = agree((deck, 1, [call("roll", "t", x=each) for each in given]))
    return [each if isinstance(each, dict) else each[0][2]["v"] for each in results]


def test_arithmetic_is_exact(agree):
    assert values_of(agree, "floor(100 * x)", 0.29, 0.57, 1.005) == [29, 57, 100]
    assert values_of(agree, "[x + 0.2 == 0.3, (80 * x) ** (1/3)]", 0.1) == [[True, 2]]
    assert values_of(agree, "floor(1.05 ** (x + 1) * 10 ** 30)", 9) == [21**10 * 10**30 // 20**10]
    assert values_of(agree, "1 / x", 0, 3) == [ROLL_ERROR, 1 / 3]


def test_every_operation(agree):
    formulas = [
        *[f"x {sign} y" for sign in ("+", "-", "*", "/", "//", "**", "<", "<=", ">", ">=", "==", "!=", "and", "or")],
        *[f"{name}(x, y)" for name in ("min", "max", "round", "mod", "uniform", "binomial")],
        *[f"{name}(x)" for name in ("floor", "ceil", "round", "abs", "not ", "-", "+")],
        *["clamp(x, -1, y)", "[x, y][x]", "x in [1, y]", "x not in [true, y]", "max([x, y])", "x..y", "(x)d(y)", "x%"],
        *["[x, [y]] == [1, [true]]", "x * 2 ** 53 + y", "x * 2 ** 62 - y * 2 ** 62", "x ** y * 10 ** 49 // 1"],
    ]
    tables = {f"t{at}": [Entry("x", values={"v": each})] for at, each in enumerate(formulas)}
    numbers = [0, 1, -1, 2, 7, -3, 0.5, -2.5, 1e-7, 2**31, 2**53 - 1, -(2**53) + 1, 1e300]
    games = [
        (deck, x, [call("roll", "t", x=x, y=y) for x in numbers for y in numbers])
        for x, deck in enumerate(lw.Deck({"t": table}, {"x": 1, "y": 1}) for table in tables.values())
    ]
    assert all(any(isinstance(each, list) for each in results) for results in agree(*games))
    assert {function for _, function in parser._OPERATORS.values()} <= set(FUNCTIONS)
    assert {each[0] for each in parser._FUNCTIONS.values() if not isinstance(each[0], type)} <= set(FUNCTIONS)


def test_a_float_counts_as_the_decimal_that_it_prints_as(agree):
    stream = lw.Stream("floats")
    floats = [struct.unpack("d", struct.pack("Q", stream.bits() >> 2))[0] for _ in range(300)]
    floats += [stream.random() * 10 ** stream.integer(-5, 15) for _ in range(300)] + [
        2.0**-at for at in range(0, 1075, 4)
    ]
    floats += [5e-324, 2.2250738585072014e-308, 1e23, 0.3, 1e21, 1e-7, 9007199254740993.0, -0.1]
    assert [each[0] for each in values_of(agree, "[x * 1, x / 3, x * 10 ** 340 // 1]", *floats)[:-8]] == floats[:-8]


def test_prd_and_pity(agree):
    rates = ["0.001%", "1%", "25%", "2/3", "90%"]
    deck = lw.Deck({rate: [Entry("crit", chance=f"prd({rate})")] for rate in rates})
    calls = [each for rate in rates for each in [call("roll", rate), call("weight", rate, "crit")] * 20]
    (results,) = agree((deck, 7, calls))
    assert round(min(results[81:120:2]), 4) == 0.0847


def test_seeds_and_keys(agree):
    seeds = [
        0,
        -5,
        2**53 - 1,
        "",
        "42",
        "é剑😀",
        "\ud800",
        "a\0b",
        '"\\\n',
        *["x" * size for size in (118, 119, 120, 247, 900)],
    ]
    deck = lw.Deck({"t": [Entry("x", quantity="1..(10 ** 40)")]})
    calls = [
        call("roll", "t"),
        call("restore"),
        call("fork", "😀"),
        call("fork", 7),
        call("roll", "t"),
        call("restore"),
        call("roll", "t"),
    ]
    assert len({str(results) for results in agree(*[(deck, seed, calls) for seed in seeds])}) == len(seeds)


def test_a_roll_that_fails_uses_no_stock_and_moves_no_counter(agree):
    entries = [
        Entry("gem", chance="100%", stock=5),
        Entry("pity", chance="misses / 99"),
        Entry("dust", quantity="1 / x"),
    ]
    deck = lw.Deck({"t": entries}, {"x": 1})
    (results,) = agree(
        (
            deck,
            1,
            [call("roll", "t"), call("roll", "t", x=0), call("pick", "t"), call("left", "t"), call("misses", "t")],
        )
    )
    assert results[1:] == [ROLL_ERROR, ROLL_ERROR, {"gem": 4}, {"pity": 1}]


def test_the_limits_on_a_roll(agree):
    deck = lw.Deck({"many": Table(["x"], picks="x")}, {"x": 1})
    (results,) = agree((deck, 1, [call("roll", "many", x=10**9), call("pick", "many")]))
    assert results == [{"error": "EndlessRoll"}, "x"]


def test_rolls_nest_up_to_a_limit_that_the_stack_has_room_for(agree, player):
    deeper = Entry(table="t", when="x > 0", with_={"x": "x - 1"})
    deck = lw.Deck({"t": Table([deeper, "bottom"], mode="first")}, {"x": 1})
    assert agree((deck, 1, [call("pick", "t", x=249)])) == [["bottom"]]
    assert player.play([(deck, 1, [call("pick", "t", x=250)])])[0][0][0] == {"error": "EndlessRoll"}


def test_calls_that_are_wrong(agree):
    deck = lw.Deck(
        {"a:t": [Entry("x", weight="x"), Entry("y", chance="5%"), Entry("z", always=True, cost=0)]},
        {"x": 1, "on": True},
    )
    wrong = [
        *[
            call("roll", "u"),
            call("roll", "t", y=1),
            call("roll", "t", x="1"),
            call("roll", "t", x=True),
            call("roll", "t", on=1),
        ],
        *[
            call("roll", "t", x=None),
            call("roll", "t", x=[1]),
            call("roll", "t", only=["w"]),
            call("refill", "zone"),
            call("put_back", "t", "x"),
        ],
        *[
            call("override", "t", "w", weight=1),
            call("override", "t", "x", chance=0.5),
            call("override", "t", "z", always=False),
        ],
        *[call("override", "t", "x", weight=each) for each in (-1, "x", True, "1/0", "1e999")],
        *[call("override", "t", "y", chance=each) for each in ("1", 25, "101%")],
    ]
    rates = [
        each
        for rate in (0.1, 1e-9, "1/3", "2.5%", "100%", 0)
        for each in (call("override", "t", "y", chance=rate), call("weight", "t", "y"))
    ]
    (results,) = agree((deck, 1, [*wrong, *rates, call("roll")]))
    assert results[: len(wrong)] == [USAGE_ERROR] * len(wrong)
    assert results[len(wrong) + 1 :: 2] == [0.1, 1e-9, 1 / 3, 0.025, 1, 0]


def test_kept_forks_and_kept_numbers_that_json_would_round(agree):
    hoard = Entry(
        "gold", quantity="10 ** 30 + 1d6", values={"worth": "2 ** 53 + 1d6"}, data={"__proto__": {"1": [None, 0.1]}}
    )
    deck = lw.Deck({"t": Table([hoard], once=True), "u": [Entry("x", quantity="1d100")]})
    calls = [call("roll", "t"), call("roll in kept fork", "north", "u"), call("restore")] * 2
    (results,) = agree((deck, 1, calls))
    assert results[0] == results[3]
    assert results[1] != results[4]


def test_large_tables(agree):
    """With so many columns, the low half of a draw comes to matter."""
    wide = Table({f"item {at}": 1 + at % 7 for at in range(30_000)}, picks=150_000)
    pool = Table([Entry(f"item {at}", weight="left", stock=1 + at % 3) for at in range(700)], picks=400, refill="empty")
    extreme = Table({"a": 1e308, "b": 1e308, "c": 5e-324}, picks=9)
    deck = lw.Deck(
        {"wide": wide, "pool": pool, "all": Table([Entry(table="pool")], picks=2, distinct=True), "extreme": extreme}
    )
    (results,) = agree(
        (deck, 1, [*rolls("wide", 1), *rolls("pool", 3), call("restore"), *rolls("all", 2), *rolls("extreme", 2)])
    )
    assert len(results[0]) == 150_000


def test_a_stored_save_goes_on(agree):
    calls = [each for table in ("chest", "hero", "shop", "cards") * 8 for each in rolls(table, 1, level=2)]
    (results,) = agree((DECK, 1, [call("restore", json.loads((STORED / "save-1.json").read_text())), *calls]))
    assert [drop[0] for drops in results[1:] for drop in drops] == [
        text.split(" x")[0].split(" (")[0] for text in json.loads((STORED / "save-1-future.json").read_text())
    ]


def test_a_players_save_needs_a_world(agree):
    deck = lw.Deck({"t": Table([Entry("crown", stock=1)], scope="world")})
    saved = deck.dealer(2, world=deck.dealer(1)).save()
    calls = [call("restore", saved), call("roll", "t"), call("join", 2), call("restore", saved), call("roll", "t")]
    ((alone, _, _, warnings, drops),) = agree((deck, 1, calls))
    assert (alone, warnings, drops) == (SAVE_ERROR, [], [])


def test_any_change_to_a_save_is_met_as_in_python(agree):
    text, calls = json.dumps({**json.loads((STORED / "save-1.json").read_text()), "format": 2}), []
    for spot in range(len(list(spots(json.loads(text))))):
        for value in [None, True, -1, 7, 1.5, "", "chest", "1/0", [], ["x"], {}, {"x": 1}]:
            holder, key = list(spots(saved := json.loads(text)))[spot]
            holder[key] = value
            calls += [call("restore", saved), call("roll", "hero"), call("roll", "shop")]
    (results,) = agree((DECK, 1, calls))
    assert 50 < results.count(SAVE_ERROR) < len(calls) / 3 - 50


def test_state_follows_a_patch(agree):
    boxes = [box("crown"), box("crown", weight=2), box("crown", stock=9), box("crown", "gem")]
    saved = spent(boxes, 1, 2, 4, 0)
    patches = [[boxes[at] for at in order] for order in permutations(range(4))]
    patches += [boxes[1:], ["rock", box("crown", "gem", "jug"), box("crown", stock=8)], ["rock"]]
    results = agree(
        *[
            (
                lw.Deck({"t": each}),
                1,
                [call("restore", saved), *rolls("t", 3), call("restore"), call("lift"), call("refill", table="t")],
            )
            for each in patches
        ]
    )
    assert [bool(each[0]) for each in results] == [False] * 24 + [True] * 3


def every_table(deck):
    return deck, "all", [call("roll each", list(deck.tables) * 3), call("restore")] * 2


@pytest.mark.parametrize(
    "name",
    [
        "lootwright:fantasy",
        *sorted(path.name for path in EXAMPLES.glob("*.yaml")),
        "formats/crypt_pack",
        "formats/tavern",
        "formats/wreck.csv",
    ],
)
def test_the_examples(agree, name):
    deck = lw.load(name if ":" in name else EXAMPLES / name)
    assert any(isinstance(drops, list) and drops for drops in agree(every_table(deck))[0][0])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name",
    [
        "minecraft/26.2.zip",
        "diablo2/treasureclassex.txt",
        "foundry/v9-nested",
        "sheets/darthrick-magic_item_tables.xlsx",
        "rogue.yaml",
    ],
)
def test_other_peoples_tables(agree, shared, name):
    deck = lw.load(shared / "real" / name)
    assert any(isinstance(drops, list) and drops for drops in agree(every_table(deck))[0][0])


def test_a_power_near_1(agree):
    assert values_of(agree, "(1 - (1 - 1e-60) ** x) * 1e60", 2.5) == [2.5]


def test_any_letter_takes_the_same_article_and_capital(agree):
    letters = [chr(code) for code in range(0x41, 0x2D00) if chr(code).lower() != chr(code).upper()]
    words = [start + letter + end for letter in letters for start, end in (("", "ksir"), ("u", "e"), ("un", "c"))]
    deck = lw.Deck({"t": [Entry("x", text="{a(x)} {capital(x)}")]}, {"x": ""})
    (results,) = agree((deck, 1, [call("roll", "t", x=word) for word in ["İksir", *words]]))
    assert results[0][0][5] == "an İksir İksir"
