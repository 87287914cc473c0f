"""Number providers. The game asks one for a whole number or for a real one, and the two differ."""

import math
from typing import Any

from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft.ids import short_id
from lootwright.formats.minecraft.logic import choose, plus, term
from lootwright.formats.minecraft.world import World
from lootwright.formulas import as_formula
from lootwright.formulas.outcomes import TooManyOutcomes, outcomes


def whole(provider: Any, world: World) -> str:
    kind = _kind(provider)
    if kind == "uniform":
        low, high = (whole(field(provider, key, object), world) for key in ("min", "max"))
        if _is_whole(low) and _is_whole(high):
            return low if int(low) >= int(high) else f"{low}..{high}"
        if _is_random(provider["min"]):
            raise Unreadable('a "uniform" number whose "min" is random cannot be expressed', "Make it a number.")
        return f"{term(low)}..max({low}, {high})"
    value = real(provider, world)
    if (known := constant(provider)) is not None:
        return str(math.floor(known + 0.5))
    return value if kind == "binomial" else f"{'floor' if kind == 'sum' else 'round'}({value})"


def real(provider: Any, world: World) -> str:
    kind = _kind(provider)
    if (known := constant(provider)) is not None:
        return str(int(known) if known == int(known) else known)
    if kind == "uniform":
        low, high = (constant(field(provider, key, object)) for key in ("min", "max"))
        if low is None or high is None:
            raise Unreadable('a real "uniform" number whose ends vary cannot be expressed', "Make them numbers.")
        return f"uniform({low}, {high})" if low < high else real(low, world)
    if kind == "binomial":
        trials = at_least_zero(whole(field(provider, "n", object), world))
        return f"binomial({trials}, {share(real(field(provider, 'p', object), world))})"
    if kind == "score":
        score = world.score(field(provider, "score", str), provider.get("target"))
        scale = field(provider, "scale", int | float, 1)
        return score if scale == 1 else f"{score} * {scale}"
    if kind == "sum":
        return " + ".join(term(real(each, world)) for each in field(provider, "summands", list)) or "0"
    raise Unreadable(f'the number provider "{kind}" cannot be expressed', "Use constant, uniform, binomial or score.")


def steady(provider: Any, world: World) -> str:
    if _is_random(provider):
        raise Unreadable("a chance or a bound that is itself random cannot be expressed", "Make it a number.")
    return real(provider, world)


def per_level(provider: Any, level: str, world: World) -> str:
    """The level times a real number, rounded. Where it can, it draws half steps, whose odds are exact."""
    if _kind(provider) == "uniform":
        low, high = (constant(field(provider, key, object)) for key in ("min", "max"))
        if low is not None and high is not None and low < high and low % 1 == high % 1 == 0:
            halves = f"(1..max(1, {2 * int(high - low)} * {level})) // 2"
            return plus(f"{int(low)} * {level}" if low else "0", halves)
    return choose(f"{level} > 0", f"round({level} * {term(real(provider, world))})", "0")


def bounds(limit: Any, world: World) -> tuple[str | None, str | None]:
    """The ends of a range of whole numbers. Either may be open."""
    ends = [limit.get(key) for key in ("min", "max")] if isinstance(limit, dict) else [limit, limit]
    low, high = (None if end is None else whole(end, world) for end in ends)
    return low, high


def chance_that(condition: str) -> str:
    """How likely a condition on random numbers is."""
    formula = as_formula(condition)
    try:
        if not formula.names:
            return str(outcomes(formula, {}, 100_000).get(True, 0))
    except TooManyOutcomes:
        pass
    raise Unreadable('this "value_check" on a random number cannot be expressed', 'Use "random_chance".')


def constant(provider: Any) -> float | None:
    if _kind(provider) != "constant":
        return None
    value: float = field(provider if isinstance(provider, dict) else {"value": provider}, "value", int | float)
    return value


def share(formula: str) -> str:
    """A chance that is a plain number, held to 0..1 as the game's comparison holds it."""
    try:
        return "1" if float(formula) >= 1 else "0" if float(formula) <= 0 else formula
    except ValueError:
        return formula if formula.startswith("clamp(") else f"clamp({formula}, 0, 1)"


def at_least_zero(formula: str) -> str:
    """Only a minus sign, a score or luck can make a count negative."""
    may_be_negative = "-" in formula or "score_" in formula or "luck" in formula
    return f"max(0, {formula})" if may_be_negative else formula


def _kind(provider: Any) -> str:
    return short_id(field(provider, "type", str, "uniform")) if isinstance(provider, dict) else "constant"


def _is_random(provider: Any) -> bool:
    kind = _kind(provider)
    return any(map(_is_random, field(provider, "summands", list))) if kind == "sum" else kind in ("uniform", "binomial")


def _is_whole(formula: str) -> bool:
    return formula.lstrip("-").isdigit()
