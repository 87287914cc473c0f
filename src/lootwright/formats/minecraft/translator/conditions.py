"""A deck's `when` and `chance`, as the game's conditions. A list of them passes if all do."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby
from typing import Any

from lootwright.formats.minecraft.translator.names import ids_of, is_id
from lootwright.formats.minecraft.translator.shapes import (
    SURVIVAL,
    Json,
    Unfit,
    decimal,
    is_steady,
    like,
    names_in,
    value_of,
)
from lootwright.formulas.arithmetic import truth
from lootwright.formulas.changes import Changes, wholes_near
from lootwright.formulas.dates import is_date
from lootwright.formulas.nodes import Apply, Node

NEVER = [{"condition": "minecraft:random_chance", "chance": 0}]
LARGEST_LEVEL = 255  # of an enchantment
_LEVELS = range(LARGEST_LEVEL + 1)
_FLAGS = ("on_fire", "baby", "sneaking", "sprinting", "swimming")
_WEAPONS = {"looting": ("attacker", "minecraft:looting"), "smelts_loot": ("direct_attacker", "#minecraft:smelts_loot")}
_ENCHANTMENTS = ("fortune", "silk_touch", *_WEAPONS)
_TYPES = {"entity_type": "this", "attacker_type": "attacker", "direct_attacker_type": "direct_attacker"}
_HOLDERS = {"attacker": "attacker", "direct_attacker": "direct_attacker", "player": "attacking_player"}
_FIX = "Use a number, or an input that the game has, such as looting, killed_by_player or score_level."


class Conditions:
    """`block` is the one whose table is being written, if any. `type_key` is the key for an entity's type."""

    def __init__(self, inputs: Mapping[str, Any], type_key: str = "entity_type") -> None:
        self.inputs = inputs
        self.type_key = type_key
        self.block = ""
        self.tests_types = False

    def when(self, node: Node) -> list[Json]:
        if (value := value_of(node)) is not None:
            return [] if value else NEVER
        if parts := like(node, "A and B"):
            return all_of(*map(self.when, parts))
        if parts := like(node, "A or B"):
            return any_of(*map(self.when, parts))
        if parts := like(node, "not A"):
            return inverted(self.when(parts[0]))
        if parts := like(node, "B if A else C"):
            return _either_way(*map(self.when, parts))
        if (parts := like(node, "(B if A else C) > 0")) and None not in (values := list(map(value_of, parts[1:]))):
            return _either_way(self.when(parts[0]), *[[] if each > 0 else NEVER for each in values])
        if parts := like(node, "binomial(1, A) == 1"):
            return self.chance(parts[0])
        if not is_steady(node) or len(names := names_in(node)) > 1 or names[0] not in self.inputs:
            raise unfit(node)
        return self._about(names[0], node)

    def chance(self, node: Node) -> list[Json]:
        if (value := value_of(node)) is not None:
            return [] if value >= 1 else [condition("random_chance", chance=decimal(max(0, value)))]
        if names_in(node) in (["looting"], ["fortune"]) and is_steady(node):
            return [_by_level(names_in(node)[0], node)]
        if like(node, SURVIVAL):
            return [condition("survives_explosion")]
        if parts := like(node, "A / max(1, explosion_radius)") or like(node, "A * B"):
            if all(0 <= (value_of(each) or 0) <= 1 for each in parts):
                return all_of(*map(self.chance, parts), [condition("survives_explosion")] * (len(parts) == 1))
        elif parts := like(node, "B if A else C"):
            return _either_way(self.when(parts[0]), self.chance(parts[1]), self.chance(parts[2]))
        elif parts := like(node, "1 - A"):
            return inverted(self.chance(parts[0]))
        elif parts := like(node, "clamp(A, 0, 1)"):
            return self.chance(parts[0])
        raise unfit(node)

    def _about(self, name: str, node: Node) -> list[Json]:
        """A test of one input. It is tried on the values at which it could turn, or on every level."""
        changes = Changes(Apply(0, truth, node), name)
        match self.inputs[name]:
            case bool():
                true, false = (bool(value_of(node, {name: each})) for each in (True, False))
                return _either_way(self._switch(name, node), [] if true else NEVER, [] if false else NEVER)
            case str() if changes.is_stepped and changes.words and not any(map(is_date, changes.words)):
                others = bool(value_of(node, {name: "\0"}))
                texts = [each for each in changes.words if bool(value_of(node, {name: each})) != others]
                return inverted(self._among(name, texts, node)) if others else self._among(name, texts, node)
            case int() | Fraction() if changes.is_stepped or name in _ENCHANTMENTS:
                points = wholes_near(changes.turns or [0]) if changes.is_stepped else list(_LEVELS)
                return any_of(*[self._between(name, *ends, node) for ends in _stretches(name, node, points)])
        raise unfit(node)

    def _switch(self, name: str, node: Node) -> list[Json]:
        if name == "killed_by_player":
            return [condition(name)]
        if name in ("raining", "thundering"):
            return [condition("weather_check", **{name: True})]
        if name in _FLAGS:
            return [_entity("this", {"flags": {f"is_{name}": True}})]
        if name == "silk_touch":
            return _enchanted(name, {"min": 1})
        return self._state(name, "true", node)

    def _among(self, name: str, texts: list[str], node: Node) -> list[Json]:
        if name.startswith("block_"):
            return any_of(*[self._state(name, each, node) for each in texts])
        if name not in ("tool", "biome", *_TYPES, "vehicle_type"):
            raise unfit(node)
        for text in texts:
            if not is_id(text):
                raise Unfit(f'"{text}" is not an id', 'Write it as the game does, as in "iron_sword".')
        if not (ids := ids_of(texts)):
            return NEVER
        if name == "tool":
            return [condition("match_tool", predicate={"items": ids})]
        if name == "biome":
            return [condition("location_check", predicate={"biomes": ids})]
        self.tests_types = True
        typed = {self.type_key: ids}
        return [_entity(_TYPES[name], typed) if name in _TYPES else _entity("this", {"vehicle": typed})]

    def _between(self, name: str, low: int | None, high: int | None, node: Node) -> list[Json]:
        ends = {key: end for key, end in (("min", low), ("max", high)) if end is not None}
        if name in _ENCHANTMENTS:
            if high is not None and high < 0:
                return NEVER
            if low is None or low <= 0:  # an enchantment that is absent has no level to test
                return [] if high is None else inverted(_enchanted(name, {"min": high + 1}))
            return _enchanted(name, ends)
        if score := score_of(name):
            return [condition("entity_scores", entity=score[1], scores={score[0]: ends})]
        return self._state(name, str(low) if low == high else {key: str(end) for key, end in ends.items()}, node)

    def _state(self, name: str, value: Any, node: Node) -> list[Json]:
        if not name.startswith("block_"):
            raise unfit(node)
        if not self.block:
            raise Unfit(f'it reads "{name}", and the game must know of which block', 'Name the table "blocks/ITS_ID".')
        return [condition("block_state_property", block=self.block, properties={name.removeprefix("block_"): value})]


def condition(kind: str, **keys: Any) -> Json:
    return {"condition": f"minecraft:{kind}", **keys}


def tested(holder: Json, conditions: list[Json]) -> Json:
    return holder | {"conditions": conditions + holder.get("conditions", [])} if conditions else holder


def all_of(*terms: list[Json]) -> list[Json]:
    return NEVER if NEVER in terms else [each for term in terms for each in term]


def any_of(*terms: list[Json]) -> list[Json]:
    possible = [each for each in terms if each != NEVER]
    if [] in possible or len(possible) < 2:
        return min(possible, key=len, default=NEVER)
    singles = map(_single, possible)
    flat = [term for each in singles for term in (each["terms"] if each["condition"].endswith("any_of") else [each])]
    return [condition("any_of", terms=flat)]


def inverted(terms: list[Json]) -> list[Json]:
    if terms in ([], NEVER):
        return [] if terms else NEVER
    return [only["term"] if "term" in (only := _single(terms)) else condition("inverted", term=only)]


def score_of(name: str) -> tuple[str, str] | None:
    """The objective that an input stands for, and the entity that holds it."""
    if not name.startswith("score_"):
        return None
    objective, _, holder = name.removeprefix("score_").partition("_of_")
    return (objective, _HOLDERS[holder]) if holder in _HOLDERS else None if holder else (objective, "this")


def unfit(node: Node) -> Unfit:
    names = " and ".join(f'"{name}"' for name in names_in(node))
    return Unfit(f"the game has no way to read {names} like this" if names else "the game has no such number", _FIX)


def _either_way(test: list[Json], then: list[Json], otherwise: list[Json]) -> list[Json]:
    return any_of(all_of(test, then), all_of(inverted(test), otherwise))


def _single(terms: list[Json]) -> Json:
    return terms[0] if len(terms) == 1 else condition("all_of", terms=terms)


def _entity(which: str, predicate: Json) -> Json:
    return condition("entity_properties", entity=which, predicate=predicate)


def _enchanted(name: str, levels: Json) -> list[Json]:
    holder, enchantment = _WEAPONS.get(name, ("", f"minecraft:{name}"))
    item = {"predicates": {"minecraft:enchantments": [{"enchantments": enchantment, "levels": levels}]}}
    return [_entity(holder, {"equipment": {"mainhand": item}}) if holder else condition("match_tool", predicate=item)]


def _stretches(name: str, node: Node, points: list[int]) -> Iterator[tuple[int | None, int | None]]:
    """The ranges of whole numbers for which it holds. None is an open end."""
    for holds, group in groupby(points, lambda point: bool(value_of(node, {name: point}))):
        if holds:
            run = list(group)
            yield None if run[0] == points[0] else run[0], None if run[-1] == points[-1] else run[-1]


def _by_level(name: str, node: Node) -> Json:
    chances = [min(1, max(0, value_of(node, {name: level}))) for level in _LEVELS]
    base, step = chances[1], chances[2] - chances[1]
    is_linear = all(each == min(1, max(0, base + step * more)) for more, each in enumerate(chances[1:]))
    while len(chances) > 2 and chances[-1] == chances[-2]:
        chances.pop()
    listed = list(map(decimal, chances))
    if name == "fortune":
        return condition("table_bonus", enchantment="minecraft:fortune", chances=listed)
    enchanted = {"type": "minecraft:lookup", "values": listed[1:], "fallback": listed[-1]}
    if is_linear:
        enchanted = {"type": "minecraft:linear", "base": decimal(base), "per_level_above_first": decimal(step)}
    keys = {"enchantment": "minecraft:looting", "unenchanted_chance": listed[0], "enchanted_chance": enchanted}
    return condition("random_chance_with_enchanted_bonus", **keys)
