"""A deck's quantities, picks and weights, as number providers and as functions on the count."""

import math
from fractions import Fraction
from typing import Any

from lootwright.formats.minecraft.translator.conditions import Conditions, score_of, tested, unfit
from lootwright.formats.minecraft.translator.shapes import (
    SURVIVAL,
    Json,
    Unfit,
    decimal,
    like,
    names_in,
    value_of,
    whole_of,
)
from lootwright.formulas.nodes import Name, Node

LARGEST_COUNT = 2**24  # the game holds a count in a 32-bit float
LARGEST_WEIGHT = 2**31 - 2**10  # of a whole pool: the game adds up weights in an int, after rounding each to a float
_MOST_DICE = 100  # each is a function
_ORE = "max(1, 0..(fortune + 1))"
_HALVES = "(1..max(1, B * looting)) // 2"


def provider(node: Node) -> Any:
    """The number provider that draws the same whole number, or None."""
    if (value := whole_of(node)) is not None:
        return _checked(value)
    if ends := _ends(node):
        return uniform(*ends)
    if (parts := like(node, "binomial(A, B)")) and (chance := value_of(parts[1])) is not None:
        trials = provider(parts[0])
        return trials and {"type": "minecraft:binomial", "n": trials, "p": decimal(min(1, max(0, chance)))}
    if isinstance(node, Name) and (score := score_of(node.name)):
        return {"type": "minecraft:score", "score": score[0], "target": score[1]}
    return None


def uniform(low: int, high: int) -> Any:
    return _checked(low) if low == high else {"type": "minecraft:uniform", "min": _checked(low), "max": _checked(high)}


def weight_and_quality(node: Node) -> tuple[Fraction, int]:
    if (value := value_of(node)) is not None:
        return Fraction(max(0, value)), 0
    for pattern, sign in (("floor(A + B * luck)", 1), ("floor(A - B * luck)", -1)):
        if parts := like(node, pattern):
            weight, quality = map(whole_of, parts)
            if weight is None or quality is None:
                raise Unfit("a weight and a quality are whole numbers in the game", "Round them.")
            return Fraction(weight), sign * quality
    raise Unfit("the game's weights are numbers, or change with luck", 'Use a number, or "floor(10 + 2 * luck)".')


def function(kind: str, **keys: Any) -> Json:
    return {"function": f"minecraft:{kind}", **keys}


def count_functions(node: Node, conditions: Conditions) -> list[Json]:
    """Those that make a stack of one into a stack of this many."""
    if (value := value_of(node)) is not None:
        return [] if math.floor(value) == 1 else [function("set_count", count=_checked(math.floor(value)))]
    return _counting(node, conditions)


def _counting(node: Node, conditions: Conditions) -> list[Json]:
    if (found := provider(node)) is not None:
        return [] if found == 1 else [function("set_count", count=found)]
    if dice := _dice(node):
        return [function("set_count", count=dice[0]), *[function("set_count", count=it, add=True) for it in dice[1:]]]
    if like(node, _ORE):
        return [_bonus("ore_drops")]
    for pattern, last in (
        (f"binomial(A, {SURVIVAL})", [function("explosion_decay")]),
        (f"A * {_ORE}", [_bonus("ore_drops")]),
        ("max(0, A)", []),
    ):
        if parts := like(node, pattern):
            return _counting(parts[0], conditions) + last
    for pattern, end in (("min(A, B)", "max"), ("max(A, B)", "min"), ("min(B, A)", "max"), ("max(B, A)", "min")):
        if (parts := like(node, pattern)) and (limit := whole_of(parts[1])) is not None:
            return [*_counting(parts[0], conditions), function("limit_count", limit={end: limit})]
    if parts := like(node, "B if A else C"):
        then = _counting(parts[1], conditions)
        restart = [] if then and is_setting(then[0]) else [function("set_count", count=1)]
        return _counting(parts[2], conditions) + _only_if(restart + then, conditions.when(parts[0]))
    if (parts := like(node, "A + B")) and not _may_be_negative(parts[0]):  # the game would take that for 0
        return _counting(parts[0], conditions) + _adding(parts[1], conditions)
    if (parts := like(node, "A - B")) and (taken := whole_of(parts[1])) is not None and taken > 0:
        return [*_counting(parts[0], conditions), function("set_count", count=-taken, add=True)]
    if "looting" in names_in(node) or "fortune" in names_in(node):
        return [function("set_count", count=0), *_adding(node, conditions)]
    raise unfit(node)


def is_setting(found: Json) -> bool:
    """Whether a function always gives a new count, whatever the old one."""
    kind = str(found.get("function", found.get("type"))).removeprefix("minecraft:")
    return kind == "set_count" and not any(found.get(key) for key in ("add", "conditions", "condition"))


def _adding(node: Node, conditions: Conditions) -> list[Json]:
    if (found := provider(node)) is not None or _dice(node):
        return [function("set_count", count=each, add=True) for each in _dice(node) or [found] if each]
    if (per_level := _per_looting(node)) is not None:
        return [function("enchanted_count_increase", enchantment="minecraft:looting", count=per_level)]
    if most := _wholes(node, "0..(A * fortune)") or (like(node, "0..fortune") and [1]):
        return [_bonus("uniform_bonus_count", bonusMultiplier=most[0])]
    if parts := like(node, "binomial(fortune + A, B)"):
        extra, chance = whole_of(parts[0]), value_of(parts[1])
        if extra is not None and chance is not None:
            return [_bonus("binomial_with_bonus_count", extra=extra, probability=decimal(chance))]
    if parts := like(node, "B if A else 0"):
        return _only_if(_adding(parts[1], conditions), conditions.when(parts[0]))
    if (parts := like(node, "A + B")) and not _may_be_negative(parts[0]):
        return _adding(parts[0], conditions) + _adding(parts[1], conditions)
    raise unfit(node)


def _per_looting(node: Node) -> Any:
    """The real number that the game multiplies by the level, and rounds."""
    if like(node, "looting"):
        return 1
    if found := _wholes(node, "A * looting") or _wholes(node, "looting * A"):
        return found[0]
    if found := _wholes(node, f"A * looting + {_HALVES}") or _wholes(node, _HALVES):
        least, halves = [0, *found][-2:]
        return {"type": "minecraft:uniform", "min": least, "max": decimal(least + Fraction(halves, 2))}
    if parts := like(node, "round(looting * A) if looting > 0 else 0"):
        ends = [value_of(each) for each in like(parts[0], "uniform(A, B)") or parts * 2]
        if None not in ends:
            low, high = map(decimal, ends)
            return low if low == high else {"type": "minecraft:uniform", "min": low, "max": high}
    return None


def _only_if(functions: list[Json], conditions: list[Json]) -> list[Json]:
    """Each gets the conditions, since a "sequence" can have none."""
    return [tested(each, conditions) for each in functions]


def _bonus(formula: str, **parameters: Any) -> Json:
    keys = {"parameters": parameters} if parameters else {}
    return function("apply_bonus", enchantment="minecraft:fortune", formula=f"minecraft:{formula}", **keys)


def _wholes(node: Node, pattern: str) -> list[int]:
    """The parts of a formula that is like the pattern, if all are whole numbers."""
    found = [whole_of(each) for each in like(node, pattern)]
    return [] if None in found else [each for each in found if each is not None]


def _ends(node: Node) -> list[int]:
    """Of a formula that draws each whole number in a range alike."""
    if ends := _wholes(node, "(A)..(B)") or _wholes(node, "1d(A)"):
        return [1, *ends][-2:]
    for pattern, sign in (("A + B", 1), ("B + A", 1), ("A - B", -1)):
        if (parts := like(node, pattern)) and (step := whole_of(parts[1])) is not None:
            return [end + sign * step for end in _ends(parts[0])]
    return []


def _dice(node: Node) -> list[Any]:
    found = _wholes(node, "(A)d(B)")
    return [uniform(1, found[1]) for _ in range(found[0])] if found and found[0] <= _MOST_DICE else []


def _may_be_negative(node: Node) -> bool:
    if like(node, "max(0, A)"):
        return False
    if not node.operands:
        return (whole_of(node) or 0) < 0 or any(map(score_of, names_in(node)))
    return bool(like(node, "A - B")) or any(map(_may_be_negative, node.operands))


def _checked(count: int) -> int:
    if abs(count) > LARGEST_COUNT:
        raise Unfit(f"the game cannot count exactly past {LARGEST_COUNT:,}", "Use a smaller number.")
    return count
