"""The game's conditions, as tests on inputs and chances."""

import json
import re
from typing import Any

from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft import numbers
from lootwright.formats.minecraft.ids import listed, short_id
from lootwright.formats.minecraft.logic import TRUE, Test, all_of, any_of, both, choose, term
from lootwright.formats.minecraft.world import ENTITIES, World, between

_VALUE_CHECKS = ("value_check", "int_value_check", "float_value_check")
_HINT_OF_CHANCE = re.compile(r"(?i)chance|random|probab|percent|odds|luck|dice|(?<![a-z])(?:roll|rate|rarity|rng|term)")
_NUMBER = re.compile(r"[-\d.,/% ]+")


def conditions_of(holder: dict[str, Any], world: World) -> Test:
    """The test of a pool, an entry or a function, in the older schema or the newer."""
    if "conditions" not in holder and "condition" not in holder:
        return Test()
    return _test([holder[key] for key in ("conditions", "condition") if key in holder], world)


def numbers_in(world: World) -> numbers.Numbers:
    """Since 26.3, a number may depend on a condition, as a condition may on a number."""
    return numbers.Numbers(world, lambda condition: _test(condition, world))


def survival(world: World) -> str:
    """The chance that one item outlasts the explosion, if there is one."""
    return f"1 / max(1, {world.input('explosion_radius', 0)})"


def _test(condition: Any, world: World) -> Test:
    world.pack.count_step()
    if isinstance(condition, list):
        return all_of([_test(each, world) for each in condition])
    if isinstance(condition, str):
        return _test(world.pack.referred(condition, "predicate"), world)
    kind = short_id(field(condition, "condition", str, None) or field(condition, "type", str))
    match kind:
        case "all_of":
            return all_of(_terms(condition, world))
        case "any_of" | "alternative":
            return any_of(_terms(condition, world))
        case "inverted":
            return _test(field(condition, "term", object), world).inverted()
        case "reference":
            return _test(field(condition, "name", str), world)
    if kind in _VALUE_CHECKS:
        return _value_check(kind, condition, world)
    chance = _chance(kind, condition, world)
    return Test(_fact(kind, condition, world)) if chance is None else Test(chance=chance)


def _terms(condition: dict[str, Any], world: World) -> list[Test]:
    return [
        _test(each, world) for each in world.pack.each_of("predicate", field(condition, "terms", list | str | dict))
    ]


def _value_check(kind: str, condition: dict[str, Any], world: World) -> Test:
    read = numbers_in(world).real if kind == "float_value_check" else numbers_in(world).whole
    value = term(read(field(condition, "value", object)))
    if kind == "value_check":
        holds = _bounded(value, condition, "range", world)
    elif isinstance(wanted := field(condition, "test", object), dict) and "type" not in wanted:
        holds = between(value, *(term(read(wanted[key])) if key in wanted else None for key in ("min", "max")))
    else:
        holds = f"{value} == {term(read(wanted))}"
    return Test(chance=numbers.chance_that(holds)) if numbers.is_random(holds) else Test(holds)


def _chance(kind: str, condition: dict[str, Any], world: World) -> str | None:
    match kind:
        case "random_chance":
            return numbers.share(numbers_in(world).steady(field(condition, "chance", object)))
        case "random_chance_with_looting":
            base, step = (field(condition, key, int | float) for key in ("chance", "looting_multiplier"))
            return numbers.share(f"{base} + {step} * {world.level('looting')}")
        case "random_chance_with_enchanted_bonus":
            level = world.level(field(condition, "enchantment", str))
            enchanted = _by_level(field(condition, "enchanted_chance", object), level)
            plain = field(condition, "unenchanted_chance", int | float)
            return numbers.share(choose(f"{level} <= 0", str(plain), enchanted))
        case "table_bonus":
            level = world.level(field(condition, "enchantment", str))
            chances = [numbers.share(numbers_in(world).steady(each)) for each in field(condition, "chances", list)]
            if not chances:
                raise Unreadable('"table_bonus" has no chances', "Add one for each level.")
            return f"[{', '.join(chances)}][min({level}, {len(chances) - 1})]"
        case "survives_explosion":
            return survival(world)
    return None


def _fact(kind: str, condition: dict[str, Any], world: World) -> str:
    predicate = condition.get("predicate", {})
    match kind:
        case "killed_by_player":
            by_player = world.input("killed_by_player", False)
            return f"not {by_player}" if field(condition, "inverse", bool, False) else by_player
        case "match_tool":
            return world.matches("tool", predicate)
        case "block_state_property":
            return world.state("block", condition.get("properties", {}))
        case "match_block":  # as with block_state_property, the block is taken to be the one whose state is tested
            skipped = ("type", "condition", "blocks" if "state" in condition else "")
            return world.matches("block", {key: each for key, each in condition.items() if key not in skipped})
        case "environment_attribute_check":
            return world.matches("environment", {field(condition, "attribute", str): field(condition, "value", object)})
        case "damage_source_properties":
            return world.matches("damage", predicate)
        case "entity_properties":
            entity = field(condition, "entity", str)
            subject = ENTITIES.get(entity, entity)
            if condition.get("predicate") == {}:
                return world.input(f"{subject or 'entity'}_present", False)
            return world.matches(subject, predicate)
        case "location_check":
            return _location(condition, world)
        case "weather_check":
            return world.matches("", {key: condition[key] for key in ("raining", "thundering") if key in condition})
        case "time_check":
            time, period = world.input("time", 0), field(condition, "period", int, None)
            return _bounded(f"mod({time}, {period})" if period else time, condition, "value", world)
        case "entity_scores":
            scores = field(condition, "scores", dict)
            return both([_bounded(world.score(name, condition.get("entity")), scores, name, world) for name in scores])
    return _switch(kind, condition, world)


def _switch(kind: str, condition: dict[str, Any], world: World) -> str:
    """For a mod's condition that shows no sign of being random: no such word, no number, no condition inside it."""
    settings = {
        key: each for key, each in condition.items() if key != ("condition" if "condition" in condition else "type")
    }
    values = [each for value in settings.values() for each in listed(value)]
    is_plain = all(isinstance(each, bool) or (isinstance(each, str) and not _NUMBER.fullmatch(each)) for each in values)
    if ":" not in kind or not is_plain or _HINT_OF_CHANCE.search(kind + json.dumps(settings)):
        why = ": it may be random" if ":" in kind else ""
        fix = "Remove it, or use a condition of the base game."
        raise Unreadable(f'the condition "{kind}" cannot be expressed{why}', fix)
    switch = world.question(kind, settings)
    world.mods_switches[switch] = None
    return switch


def _location(condition: dict[str, Any], world: World) -> str:
    predicate = field(condition, "predicate", dict, {})
    offsets = [field(condition, f"offset{axis}", int, 0) for axis in "XYZ"]
    if not any(offsets):
        return world.matches("", predicate)
    half = field(field(predicate, "block", dict, {}), "state", dict, {}).get("half")
    if list(predicate) == ["block"] and (offsets, half) in (([0, 1, 0], "upper"), ([0, -1, 0], "lower")):
        return world.input("other_half_present", False)
    return world.matches("at_" + "_".join(str(each).replace("-", "minus") for each in offsets), predicate)


def _bounded(value: str, holder: dict[str, Any], key: str, world: World) -> str:
    low, high = numbers_in(world).bounds(field(holder, key, object))
    return TRUE if low is high is None else between(term(value), low and term(low), high and term(high))


def _by_level(value: Any, level: str) -> str:
    if not isinstance(value, dict):
        return str(numbers.constant(value))
    kind = short_id(field(value, "type", str))
    match kind:
        case "linear":
            base, step = (field(value, key, int | float) for key in ("base", "per_level_above_first"))
            return f"{base} + {step} * ({level} - 1)"
        case "levels_squared":
            return f"{level} ** 2 + {field(value, 'added', int | float)}"
        case "clamped":
            low, high = (field(value, key, int | float) for key in ("min", "max"))
            return f"clamp({_by_level(value.get('value'), level)}, {low}, {high})"
        case "fraction":
            above, below = (term(_by_level(value.get(key), level)) for key in ("numerator", "denominator"))
            return choose(f"{below} != 0", f"{above} / {below}", "0")
        case "exponent":
            base, power = (term(_by_level(value.get(key), level)) for key in ("base", "power"))
            return f"{base} ** {power}"
        case "lookup":
            values = [numbers.constant(each) for each in field(value, "values", list)]
            return choose(
                f"{level} <= {len(values)}", f"{values}[{level} - 1]", _by_level(value.get("fallback"), level)
            )
    raise Unreadable(f'the level-based value "{kind}" cannot be expressed', 'Use "linear" or "lookup".')
