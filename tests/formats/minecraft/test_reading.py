"""Each construct, against odds worked out from the game's rules."""

from fractions import Fraction as F

import pytest

import lootwright as lw
from tests.formats.minecraft.packs import (
    BY_PLAYER,
    between,
    bonus,
    chance,
    count,
    item,
    looting,
    means,
    nested,
    pool,
    table,
)


def test_every_pool_is_rolled(pack):
    deck = pack(pool(item("a", weight=3), {"type": "empty"}, rolls=between(1, 3)), pool(item("b", count(2.5))))
    assert means(deck) == {"a": 1.5, "b": 3}
    assert deck.odds("t")["minecraft:a"].chance == pytest.approx(1 - (1 / 4 + 1 / 16 + 1 / 64) / 3)


def test_luck_changes_rolls_and_weights(pack):
    deck = pack(pool(item("a", weight=3, quality=-2), item("b", quality=1), bonus_rolls=0.5))
    assert means(deck) == {"a": 3 / 4, "b": 1 / 4}
    assert means(deck, luck=0.5) == {"a": 2 / 3, "b": 1 / 3}
    assert means(deck, luck=3) == {"b": 2}
    assert means(deck, luck=-3) == {}


def test_an_entry_s_chance_is_drawn_before_each_pick(pack):
    deck = pack(pool(item("a", conditions=[chance(0.5)]), item("b"), rolls=2))
    assert means(deck) == {"a": 0.5, "b": 1.5}
    assert deck.odds("t")["minecraft:a"].chance == pytest.approx(1 - 0.75**2)


def test_a_pool_s_chance_is_drawn_once(pack):
    odds = pack(pool(item("a"), rolls=3, conditions=[chance(0.25)])).odds("t")["minecraft:a"]
    assert (odds.chance, odds.mean) == pytest.approx((0.25, 0.75))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("alternatives", {"a": 1 / 4, "b": 1 / 4, "c": 1 / 2}),
        ("group", {"a": 1 / 6, "b": 5 / 12, "c": 5 / 12}),
        ("sequence", {"a": 1 / 6, "b": 1 / 6, "c": 2 / 3}),
    ],
)
def test_composites_offer_their_children_to_the_pick(pack, kind, expected):
    children = [item("a", conditions=[chance(0.5)]), item("b")]
    assert means(pack(pool({"type": kind, "children": children}, item("c")))) == expected


def test_alternatives_go_on_when_an_inner_one_fails(pack):
    inner = {"type": "alternatives", "children": [item("a", conditions=[BY_PLAYER, chance(0.25)])]}
    deck = pack(pool({"type": "alternatives", "children": [inner, item("b")]}))
    assert means(deck) == {"a": 0.25, "b": 0.75}
    assert means(deck, killed_by_player=False) == {"b": 1}


def test_logic_over_chances(pack):
    either = {"condition": "any_of", "terms": [chance(0.5), chance(0.2), {"condition": "inverted", "term": BY_PLAYER}]}
    deck = pack(
        pool(item("a"), conditions=[either]), pool(item("b"), conditions=[{"condition": "inverted", "term": either}])
    )
    assert means(deck) == {"a": 0.6, "b": 0.4}
    assert means(deck, killed_by_player=False) == {"a": 1}


@pytest.mark.parametrize(
    "inner", [table(), table(pool(item("b"), conditions=[{"condition": "weather_check", "raining": True}]))]
)
def test_a_table_with_nothing_to_give_keeps_its_weight(pack, inner):
    deck = pack(
        pool(item("a"), nested("inner"), nested(inner), nested("inner", functions=[count(2)])),
        files={"loot_table/inner": inner},
    )
    assert means(deck) == {"a": 1 / 4}


def test_functions_reach_nested_drops_from_the_inside_out(pack):
    inner = table(pool(item("a", count(5)), rolls=2), functions=[count(1, add=True)])
    entry = nested("inner", functions=[{"function": "limit_count", "limit": {"max": 4}}])
    deck = pack(pool(entry, functions=[count(3, add=True)]), files={"loot_table/inner": inner})
    assert means(deck) == {"a": 14}
    assert deck.odds("inner")["minecraft:a"].mean == 12


def test_tags(pack):
    files = {
        "tags/item/all": {"values": ["a", "#more", {"id": "#gone", "required": False}]},
        "tags/items/more": {"values": ["b", "a"]},
    }
    assert means(pack(pool({"type": "tag", "name": "all", "expand": True}, item("c")), files=files)) == dict.fromkeys(
        "abc", 1 / 3
    )
    assert means(pack(pool({"type": "tag", "name": "all", "expand": False}, item("c")), files=files)) == dict.fromkeys(
        "abc", 1 / 2
    )


@pytest.mark.parametrize(
    ("functions", "inputs", "expected"),
    [
        ([count({"type": "binomial", "n": 2, "p": 0.5})], {}, {0: F(1, 4), 1: F(1, 2), 2: F(1, 4)}),
        ([count(between(3, 1))], {}, {3: 1}),
        ([looting(between(0, 1))], {}, {1: 1}),
        ([looting(between(0, 1))], {"looting": 3}, {1: F(1, 6), 2: F(1, 3), 3: F(1, 3), 4: F(1, 6)}),
        ([looting(between(1, 2))], {"looting": 1}, {2: F(1, 2), 3: F(1, 2)}),
        ([count(between(-1, 0)), looting(1)], {"looting": 1}, {1: 1}),
        ([count(5), looting(1, limit=2)], {}, {5: 1}),
        ([count(5), looting(1, limit=2)], {"looting": 1}, {2: 1}),
        ([count(2), bonus("ore_drops")], {"fortune": 2}, {2: F(1, 2), 4: F(1, 4), 6: F(1, 4)}),
        ([bonus("uniform_bonus_count", bonusMultiplier=2)], {"fortune": 1}, dict.fromkeys((1, 2, 3), F(1, 3))),
        ([bonus("binomial_with_bonus_count", extra=1, probability=0.25)], {}, {1: F(3, 4), 2: F(1, 4)}),
        ([count(2), {"function": "explosion_decay"}], {"explosion_radius": 2}, {0: F(1, 4), 1: F(1, 2), 2: F(1, 4)}),
        ([count(4, conditions=[chance(0.25)])], {}, {1: F(3, 4), 4: F(1, 4)}),
        ([count({"type": "score", "target": "this", "score": "kills", "scale": 0.5})], {"score_kills": 5}, {3: 1}),
        (
            [{"type": "sequence", "functions": [count(0)], "condition": chance(0.1)}],
            {},
            {0: F(1, 10), 1: F(9, 10)},
        ),
        ([{"function": "sequence", "functions": [count(2)], "conditions": [chance(0.1)]}], {}, {2: 1}),
    ],
)
def test_counts(pack, functions, inputs, expected):
    odds = pack(pool(item("a", *functions))).odds("t", **inputs)["minecraft:a"]
    assert odds.mean == pytest.approx(float(sum(n * p for n, p in expected.items())))
    assert {n: p for n, p in dict(odds.distribution).items() if p} == pytest.approx(
        {n: float(p) for n, p in expected.items()}
    )


def test_functions_that_change_the_item(pack):
    smelt = {
        "function": "furnace_smelt",
        "conditions": [
            {"condition": "entity_properties", "entity": "this", "predicate": {"flags": {"is_on_fire": True}}}
        ],
    }
    swap = {"function": "set_item", "item": "gem", "conditions": [chance(0.25)]}
    recipe = {"type": "minecraft:smelting", "ingredient": "sand", "result": {"id": "glass"}}
    pools = [
        pool(item("beef", smelt)),
        pool(item("sand", smelt)),
        pool(item("book", {"function": "enchant_randomly"})),
        pool(item("dust", count(4), swap)),
    ]
    deck = pack(*pools, files={"recipe/glass": recipe})
    rest = {"enchanted_book": 1, "gem": 1, "dust": 3}
    assert means(deck) == {"beef": 1, "sand": 1, **rest}
    assert means(deck, on_fire=True) == {"cooked_beef": 1, "glass": 1, **rest}


def test_other_functions_are_kept_in_data(pack):
    potion = {"function": "minecraft:set_potion", "id": "minecraft:healing"}
    assert pack(pool(item("potion", potion))).dealer(1).roll("t")[0].data == {"functions": [potion]}


def test_the_newer_schema(pack):
    fails = {
        "type": "filtered",
        "item_filter": {"predicates": {"minecraft:map_id": {}}},
        "on_fail": {"type": "discard"},
    }
    entry = {"type": "item", "name": "chart", "modifier": [{"type": "exploration_map"}, fails, "double"]}
    files = {
        "item_modifier/double": {"type": "set_count", "count": 2},
        "predicate/half": {"type": "random_chance", "chance": 0.5},
    }
    deck = pack(pool(entry, condition={"type": "all_of", "terms": ["half", {"type": "killed_by_player"}]}), files=files)
    assert means(deck) == {"chart": 1}
    assert means(deck, structure_found=False) == {}


SILK = {"enchantments": "minecraft:silk_touch", "levels": {"min": 1}}


@pytest.mark.parametrize(
    ("condition", "inputs"),
    [
        (
            {"condition": "match_tool", "predicate": {"predicates": {"minecraft:enchantments": [SILK]}}},
            {"silk_touch": 1},
        ),
        (
            {"condition": "match_tool", "predicate": {"enchantments": [{"enchantment": "silk_touch"}]}},
            {"silk_touch": 1},
        ),
        ({"condition": "match_tool", "predicate": {"items": ["minecraft:shears"]}}, {"tool": "shears"}),
        ({"condition": "match_tool", "predicate": {"items": "#axes"}}, {"tool_in_axes": True}),
        (
            {"condition": "block_state_property", "properties": {"age": "7", "lit": "true"}},
            {"block_age": 7, "block_lit": True},
        ),
        ({"condition": "block_state_property", "properties": {"age": {"min": "2"}}}, {"block_age": 3}),
        ({"condition": "location_check", "predicate": {"biomes": "jungle"}}, {"biome": "minecraft:jungle"}),
        (
            {"condition": "entity_properties", "entity": "killer", "predicate": {"type": "wolf"}},
            {"attacker_type": "wolf"},
        ),
        (
            {"condition": "entity_properties", "entity": "this", "predicate": {"nbt": "{Boss:1b}"}},
            {"nbt_boss_1b": True},
        ),
        ({"condition": "entity_scores", "scores": {"kills": {"min": 3}}}, {"score_kills": 3}),
        ({"condition": "time_check", "value": {"min": 5, "max": 9}, "period": 10}, {"time": 17}),
        ({"condition": "table_bonus", "enchantment": "fortune", "chances": [0, 1]}, {"fortune": 3}),
        ({"condition": "random_chance_with_looting", "chance": 0, "looting_multiplier": 0.5}, {"looting": 3}),
    ],
)
def test_the_world_is_asked_through_inputs(pack, condition, inputs):
    deck = pack(pool(item("a"), conditions=[condition]))
    assert deck.inputs.keys() == inputs.keys()
    assert means(deck) == {}
    assert means(deck, **inputs) == {"a": 1}


def test_a_check_on_a_random_number(pack):
    check = {"condition": "value_check", "value": between(1, 10), "range": {"max": 3}}
    assert means(pack(pool(item("a"), conditions=[check]))) == {"a": 0.3}


@pytest.mark.parametrize(
    ("faulty", "message"),
    [
        (pool(item("a", {"function": "mod:triple"})), 'the function "mod:triple"'),
        (pool(item("a", conditions=[{"condition": "mod:moon", "odds": "low"}])), 'the condition "mod:moon"'),
        (pool({"type": "slots"}), 'the entry type "slots"'),
        (pool(item("a"), rolls={"type": "mod:players"}), 'the number provider "mod:players"'),
        (pool(item("a", {"function": "furnace_smelt"})), "makes of minecraft:a is not known"),
        (pool(item("a", wieght=3)), 'Did you mean "weight"'),
        (pool(item("a", weight="3")), "\"weight\" cannot be '3'"),
        (pool(nested("gone")), 'the loot table "minecraft:gone" is not here'),
        (pool(nested("../../x")), "is not here"),
        (pool({"type": "tag", "name": "gone"}), 'the item tag "#minecraft:gone" is not here'),
        (pool(item("a"), nested("t")), "refers to itself"),
        (pool(nested("t", functions=[count(1)])), "refers to itself"),
        (pool(item("a"), conditions=[{"condition": "reference", "name": "loop"}]), "nested past the limit"),
        (pool(item("a"), rolls=1e9), "more than the limit"),
        (pool(item("a"), rolls=between(1, 10**400)), '"max" cannot be 1000'),
        (7, "7 stands where an object"),
    ],
)
def test_what_cannot_be_expressed_refuses_only_the_tables_it_affects(pack, faulty, message):
    files = {"loot_table/user": table(pool(nested("t"))), "loot_table/fine": table(pool(item("b")))}
    deck = pack(faulty, files={**files, "predicate/loop": {"condition": "reference", "name": "loop"}})
    assert deck.dealer(1).pick("fine") == "minecraft:b"
    for name in ("t", "user"):
        with pytest.raises(lw.DeckError, match=r't\.json: table "minecraft:t"') as error:
            deck.dealer(1).roll(name)
        assert message in str(error.value)


def test_a_sum_is_rounded_down(pack):
    assert means(pack(pool(item("a"), rolls={"type": "sum", "summands": [2, 0.75]}))) == {"a": 2}


@pytest.mark.parametrize(
    ("name", "function", "expected"),
    [
        ("book", {"function": "enchant_randomly"}, {"enchanted_book": 0.75}),
        ("book", {"function": "enchant_with_levels", "levels": 5}, {"enchanted_book": 0.75}),
        ("book", {"function": "set_enchantments"}, {"enchanted_book": 1.5}),
        ("bow", {"function": "enchant_randomly"}, {"bow": 1.5}),
        ("cod", {"function": "furnace_smelt", "use_input_count": False}, {"cooked_cod": 0.75}),
        ("cod", {"function": "furnace_smelt"}, {"cooked_cod": 1.5}),
    ],
)
def test_some_functions_start_a_stack_of_one(pack, name, function, expected):
    assert means(pack(pool(item(name, count(between(0, 3)), function)))) == expected


def test_each_holder_has_its_own_score(pack):
    test = {"condition": "entity_scores", "entity": "killer", "scores": {"xp": {"min": 1}}}
    own, fixed = ({"type": "score", "score": "xp", "target": each} for each in ("this", {"name": "#bank"}))
    deck = pack(pool(item("a", count(own), conditions=[test])), pool(item("b", count(fixed))))
    assert means(deck, score_xp=5) == {}
    assert means(deck, score_xp=5, score_xp_of_attacker=1, score_xp_of_bank=2) == {"a": 5, "b": 2}
