"""What 26.3 adds, against values worked out from the game's rules."""

from fractions import Fraction as F

import pytest

import lootwright as lw
from tests.formats.minecraft.packs import (
    between,
    item,
    means,
    nested,
    pool,
    table,
)

RAIN = {"type": "weather_check", "raining": True}
SCORE = {"type": "score", "score": "n", "target": "this"}


def of(kind, *inputs):
    return {"type": kind, "inputs": list(inputs)}


def pair(kind, left, right):
    return {"type": kind, "left": left, "right": right}


def one(kind, value):
    return {"type": kind, "input": value}


def stack(name, value):
    return {"type": "item", "name": name, "modifier": {"type": "set_count", "count": value}}


@pytest.mark.parametrize(
    ("provider", "inputs", "expected"),
    [
        (of("add", between(1, 2), between(1, 2)), {}, {2: F(1, 4), 3: F(1, 2), 4: F(1, 4)}),
        (of("mul", between(1, 2), 3), {}, {3: F(1, 2), 6: F(1, 2)}),
        (of("max", between(1, 3), 2), {}, {2: F(2, 3), 3: F(1, 3)}),
        (of("min", 5, "four"), {}, {4: 1}),
        ({"type": "add", "inputs": "#both"}, {}, {8: 1}),
        (of("avg", 1, 4), {}, {2: 1}),
        (pair("sub", 9, pair("sub", 4, 1)), {}, {6: 1}),
        (pair("div", between(3, 4), 2), {}, {1: F(1, 2), 2: F(1, 2)}),
        (one("negate", pair("div", SCORE, 2)), {"score_n": -5}, {2: 1}),
        (one("abs", pair("floor_div", SCORE, 2)), {"score_n": -5}, {3: 1}),
        (one("abs", pair("mod", SCORE, 3)), {"score_n": -5}, {2: 1}),
        (pair("floor_mod", SCORE, 3), {"score_n": -5}, {1: 1}),
        ({"type": "pow", "base": -2, "exponent": 2}, {}, {4: 1}),
        (one("from_float", of("mul", 0.9, one("from_int", between(2, 3)))), {}, {1: F(1, 2), 2: F(1, 2)}),
        (one("from_float", one("round", 2.5)), {}, {3: 1}),
        (one("from_float", between(1, 3)), {}, {1: F(1, 2), 2: F(1, 2)}),
        ({"type": "conditional", "condition": RAIN, "on_true": 3, "on_false": 2}, {"raining": True}, {3: 1}),
        (
            {
                "type": "number_dispatcher",
                "cases": [{"condition": RAIN, "value": 2}, {"condition": "half", "value": 3}],
            },
            {},
            {0: F(1, 2), 3: F(1, 2)},
        ),
        (
            {"type": "weighted_list", "distribution": [{"data": n, "weight": n - 1} for n in range(1, 5)]},
            {},
            {2: F(1, 6), 3: F(1, 3), 4: F(1, 2)},
        ),
        (SCORE | {"fallback": 7}, {"score_n_unset": True}, {7: 1}),
        ({"type": "storage", "storage": "my:game", "path": "tier"}, {"storage_my_game_tier": 2}, {2: 1}),
    ],
)
def test_numbers(pack, provider, inputs, expected):
    files = {
        "context_int_provider/four": 4,
        "context_int_provider/same": of("add", "four"),
        "tags/context_int_provider/both": {"values": ["four", "same"]},
        "predicate/half": {"type": "random_chance", "chance": 0.5},
    }
    found = pack(pool(stack("a", provider)), files=files).odds("t", **inputs)["minecraft:a"].distribution
    assert {n: p for n, p in found.items() if p} == pytest.approx({n: float(p) for n, p in expected.items()})


@pytest.mark.parametrize("provider", [pair("div", 4, SCORE), pair("div", between(-3, 3), 2), one("sqrt", 4), of("add")])
def test_numbers_that_cannot_be_followed(pack, provider):
    with pytest.raises(lw.DeckError, match=r"cannot be|no inputs"):
        pack(pool(stack("a", provider)))


@pytest.mark.parametrize(
    ("condition", "inputs", "expected"),
    [
        ({"type": "int_value_check", "value": between(1, 4), "test": {"min": 2}}, {}, 3 / 4),
        ({"type": "int_value_check", "value": between(1, 4), "test": between(1, 2)}, {}, 1 / 4),
        ({"type": "int_value_check", "value": SCORE, "test": 3}, {"score_n": 3}, 1),
        ({"type": "float_value_check", "value": between(1, 5), "test": {"max": 2}}, {}, 1 / 4),
        ({"type": "match_block", "blocks": "wheat", "state": {"age": "7"}}, {"block_age": 7}, 1),
        ({"type": "match_block", "blocks": ["stone"]}, {"block": "stone"}, 1),
        ({"type": "match_block", "blocks": ["stone"]}, {}, 0),
        ({"type": "environment_attribute_check", "attribute": "hot", "value": True}, {"environment_hot": True}, 1),
        ({"type": "any_of", "terms": "half"}, {}, 1 / 2),
        ({"type": "any_of", "terms": "#halves"}, {}, 3 / 4),
        ({"type": "all_of", "terms": RAIN}, {"raining": True}, 1),
    ],
)
def test_conditions(pack, condition, inputs, expected):
    files = {f"predicate/{name}": {"type": "random_chance", "chance": 0.5} for name in ("half", "again")}
    deck = pack(
        pool(item("a"), condition=condition), files=files | {"tags/predicate/halves": {"values": ["half", "again"]}}
    )
    assert means(deck, **inputs) == ({"a": expected} if expected else {})


@pytest.mark.parametrize(("expand", "each"), [(False, 1 / 2), (True, 1 / 3)])
@pytest.mark.parametrize("value", [["x", table(pool(item("b")))], "#both"])
def test_a_list_of_tables(pack, value, expand, each):
    files = {"loot_table/x": table(pool(item("a"))), "loot_table/y": table(pool(item("b")))}
    deck = pack(
        pool(nested(value, expand=expand), item("c")), files=files | {"tags/loot_table/both": {"values": ["x", "y"]}}
    )
    assert means(deck) == dict.fromkeys("abc", each)


@pytest.mark.parametrize(
    "entry",
    [
        {"type": "alternatives", "children": [stack("a", 2)]},
        {"type": "group", "children": [stack("a", 2)]},
        {"type": "tag", "items": ["a"], "expand": True, "modifier": [{"type": "set_count", "count": 2}]},
    ],
)
def test_a_modifier_reaches_all_that_an_entry_offers(pack, entry):
    more = entry | {"modifier": [*entry.get("modifier", []), {"type": "set_count", "count": 1, "add": True}]}
    assert means(pack(pool(more))) == {"a": 3}


def test_an_explorer_s_map_keeps_its_item(pack):
    assert means(pack(pool({"type": "item", "name": "map", "modifier": {"type": "exploration_map"}}))) == {"map": 1}
