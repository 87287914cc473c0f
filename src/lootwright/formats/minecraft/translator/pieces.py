"""Putting pools and entries together, with no more nesting than they need."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

from lootwright.formats.drafts import as_whole_numbers
from lootwright.formats.minecraft.translator.conditions import condition, tested
from lootwright.formats.minecraft.translator.counts import LARGEST_WEIGHT
from lootwright.formats.minecraft.translator.shapes import Json, Unfit, decimal
from lootwright.formulas import Formula
from lootwright.formulas.outcomes import Chance, TooManyOutcomes, whole_outcomes

EMPTY: Json = {"type": "minecraft:empty"}
_RIVALRY = {"conditions", "children", "weight", "quality"}  # keys by which an entry may be passed over
_Outcome = TypeVar("_Outcome")
_MOST_OUTCOMES = 1_000  # each is an entry


def pool(entries: list[Json], rolls: Any = 1) -> Json:
    return {"rolls": rolls, "entries": entries}


def as_entry(pools: list[Json]) -> Json:
    """One entry that gives what these pools do, and is always there to be picked."""
    match pools:
        case []:
            return EMPTY
        case [{"rolls": 1, "entries": [dict(only)], **rest}] if not rest and not only.keys() & _RIVALRY:
            return only
    return {"type": "minecraft:loot_table", "value": {"pools": pools}}


def first_of(children: list[Json]) -> Json:
    return children[0] if len(children) == 1 else {"type": "minecraft:alternatives", "children": children}


def one_of(choices: list[tuple[Json, Chance]]) -> list[Json]:
    """The entries of a pool. Where whole weights would be too large, each is tried in turn."""
    if weights := as_whole_numbers([share for _, share in choices], LARGEST_WEIGHT):
        return [entry | {"weight": weight} for (entry, _), weight in zip(choices, weights, strict=True)]
    children, left = [], Fraction(1)
    for entry, share in choices[:-1]:
        children.append(tested(entry, [condition("random_chance", chance=decimal(share / left))]))
        left -= share
    return [first_of([*children, choices[-1][0]])]


def listed(formula: Formula, listing: Callable[..., dict[_Outcome, Chance]]) -> dict[_Outcome, Chance]:
    if formula.names:
        raise Unfit("its dice depend on an input", "Use plain dice.")
    try:
        shares = listing(formula, {})
    except TooManyOutcomes:
        shares = {}
    if not 0 < len(shares) <= _MOST_OUTCOMES:
        raise Unfit(f"it has more than {_MOST_OUTCOMES:,} results, and is no range or sum of dice", "Use a range.")
    return shares


def drawn(formula: Formula) -> dict[int, Chance]:
    """Each count that a formula gives, with its chance."""
    counts: dict[int, Chance] = {}
    for count, share in sorted(listed(formula, whole_outcomes).items()):
        counts[max(0, count)] = counts.get(max(0, count), 0) + share
    return counts
