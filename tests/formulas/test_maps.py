"""A map as an input, and len()."""

import enum
import json
import pickle
import re
from collections import Counter
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.formulas import Formula
from lootwright.tables.inputs import typed_input

LEVEL_UP = Path(__file__).parents[2] / "examples" / "level_up.yaml"
WEAPONS = {"whip": 100, "wand": 100, "knife": 100, "axe": 100, "cross": 80, "bible": 80, "garlic": 70, "pentagram": 60}
Weapon = enum.Enum("Weapon", "whip axe")


def choices_by_hand(levels):
    """The chance of each item being among the three, over every order in which they can be drawn."""
    has_room = len(levels) < 6
    weights = {it: each for it, each in WEAPONS.items() if (levels[it] < 5 if it in levels else has_room)}
    chances = Counter()
    for order in permutations(weights, min(3, len(weights))):
        chance, rest = Fraction(1), sum(weights.values())
        for weapon in order:
            chance, rest = chance * weights[weapon] / rest, rest - weights[weapon]
        chances.update(dict.fromkeys(order, chance))
    return chances | Counter(dict.fromkeys(["chicken", "coins"], min(1, Fraction(3 - len(weights), 2))))


@pytest.mark.parametrize(
    "held",
    [(), (5, 1), (5, 5, 5, 5, 5), (1, 2, 3, 4, 5, 0), (5, 5, 5, 5, 4, 4), (5, 5, 5, 5, 5, 2), (5, 5, 5, 5, 5, 5)],
)
def test_the_choices_of_a_level_up(held):
    levels, deck = dict(zip(WEAPONS, held, strict=False)), lw.load(LEVEL_UP)
    odds, expected = deck.odds("level up", levels=levels), choices_by_hand(levels)
    assert odds.method == "exact"
    for item in [*WEAPONS, "chicken", "coins"]:
        assert odds[item].chance == pytest.approx(float(expected[item]), abs=1e-12)
    dealer = deck.dealer(1)
    assert {drop.item for _ in range(200) for drop in dealer.roll("level up", levels=levels)} == set(expected)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("m['a']", 2), ("m['none']", 0), ("m[7]", "x"), ("m['7']", "x"), ("m['deep']['k'][1]", Fraction(1, 10))],
        *[("'zero' in m", True), ("'none' in m", False), ("7 not in m", False), ("m == m", True)],
        *[("len(m)", 4), ("len([])", 0), ("len([1, [2, 3]])", 2)],
    ],
)
def test_values(text, value):
    assert Formula(text).evaluate({"m": {"a": 2, "zero": 0, 7: "x", "deep": {"k": [0, 0.1]}}}) == value


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        *[({"weight": text}, "a map is not a number") for text in ("m", "m + 1", "max(m)", "m > 0")],
        ({"when": "m"}, "a map is not a condition"),
        ({"when": "m == 0"}, "not a map"),
        ({"when": "m[0.5] > 0"}, "cannot have the key 0.5"),
        ({"weight": "len('abc')"}, "needs a list or a map"),
        ({"text": "{m}"}, "cannot be written in text"),
        ({"values": {"v": [{"a": 1}]}}, "cannot hold a map"),
    ],
)
def test_mistakes_are_found_at_load(keys, message):
    with pytest.raises(lw.DeckError, match=message):
        lw.Deck({"t": [Entry("a", **keys)]}, {"m": {}})


@pytest.mark.parametrize(
    ("given", "message"),
    [(3, "is a map, not 3"), (["a"], "is a map"), ({"a": None}, "cannot use None"), ({1: 1, "1": 2}, '"1" twice')],
)
def test_a_wrong_input_is_refused(given, message):
    with pytest.raises(lw.UsageError, match=message):
        lw.Deck({"t": ["a"]}, {"m": {}}).dealer().roll(m=given)


def test_a_game_may_change_its_own_map():
    default = {"whip": 1}
    deck = lw.Deck({"t": [Entry(each, "levels[item]") for each in Weapon]}, {"levels": default})
    dealer, levels = deck.dealer(1), {Weapon.whip: 1}
    default.clear()
    assert dealer.pick() is dealer.pick(levels=levels) is Weapon.whip
    assert deck.odds(levels=levels)["axe"].chance == 0
    levels.update({Weapon.whip: 0, Weapon.axe: 1})
    assert dealer.pick(levels=levels) is Weapon.axe
    assert deck.odds(levels=levels)["axe"].chance == 1
    with pytest.raises(TypeError, match="never changes"):
        deck.inputs["levels"]["axe"] = 1
    assert pickle.loads(pickle.dumps(deck)).dealer(1).pick() is Weapon.whip


def test_a_function_and_a_drop_get_a_dict_of_their_own():
    values = {"copy": "m", "taken": lambda m: m.pop("a"), "own": lambda hero: hero}
    deck = lw.Deck({"t": [Entry("a", lambda m: m.get("a", 0), values=values)]}, {"m": {}, "hero": None})
    (drop,) = deck.dealer().roll(m={"a": 0.5}, hero=(hero := {1: object()}))
    assert drop.data == {"copy": {"a": 0.5}, "taken": 0.5, "own": hero}
    assert type(drop.data["copy"]) is dict
    assert deck.odds(m={"a": 1}).method == "exact"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[(each, {"fire wand": 3, "axe": 1}) for each in ("fire wand:3,axe=1", "{fire wand: 3, axe: 1}")],
        *[("", {}), ("{}", {}), ('{"a,b": [1]}', {"a,b": (1,)}), ("minecraft:stone:true", {"minecraft:stone": True})],
        *[(each, None) for each in ("whip", "a:1,a:2", "a: 1 b: 2", '{"a": 1', "{'a': 1}", "[1]", "a:", "a:NaN")],
    ],
)
def test_a_typed_map(text, value):
    if value is None:
        with pytest.raises(lw.UsageError, match='input "m"'):
            typed_input(lw.Deck({"t": ["a"]}, {"m": {}}).inputs, "m", text)
    else:
        assert typed_input(lw.Deck({"t": ["a"]}, {"m": {}}).inputs, "m", text) == value


def test_the_command_sets_and_sweeps_a_map(run):
    swept = json.loads(run("odds", LEVEL_UP, "weapon", "--sweep", "levels=whip:4,whip:5", "--json").stdout)["sweep"]
    assert [each["value"] for each in swept] == [{"whip": 4}, {"whip": 5}]
    assert swept[1]["items"]["axe"]["chance"] == pytest.approx(100 / 590)
    full = "levels=" + ",".join(f"{each}:5" for each in WEAPONS)
    assert sorted(re.findall(r"\w+", run("roll", LEVEL_UP, "--set", full).stdout)) == ["chicken", "coins"]


@pytest.mark.parametrize(
    ("when", "let"),
    [
        ("m['whip'] >= 8 and m['heart'] == 3", {}),
        ("m['class'] == 'mage' if 'class' in m else false", {}),
        ("len(m) == 6 and m[item] == 4", {}),
        ("held == 7", {"held": "len(m)"}),
        ("same['x'] * 2 == 60", {"same": "m"}),
    ],
)
def test_diff_finds_an_edit_that_shows_only_for_some_map(when, let):
    old, new = (lw.Deck({"t": Table(["a", Entry("b", n, when=when)], let=let)}, {"m": {}}) for n in (1, 3))
    change = next(each for each in lw.diff(old, new).changes if each.name == "b")
    assert (change.old.chance, change.new.chance) == (0.5, 0.75)
    assert new.odds(**json.loads(json.dumps(change.inputs)))["b"].chance == 0.75
