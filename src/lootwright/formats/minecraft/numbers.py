"""Number providers. The game asks one for a whole number or for a real one, and the two differ."""

import math
from collections.abc import Callable
from typing import Any

from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft.ids import short_id
from lootwright.formats.minecraft.logic import Test, bounded, choose, plus, term
from lootwright.formats.minecraft.world import World
from lootwright.formulas import as_formula
from lootwright.formulas.outcomes import TooManyOutcomes, outcomes

_SIGNS_OF_NEGATIVE = ("-", "score_", "storage_", "environment_", "luck")
_SIGNS_OF_RANDOM = ("binomial(", "..", "uniform(")


class Numbers:
    """Makes formulas of providers. `test` reads a condition."""

    def __init__(self, world: World, test: Callable[[Any], Test]) -> None:
        self.world = world
        self.test = test

    def whole(self, provider: Any) -> str:
        if (known := constant(provider)) is not None:
            return str(math.floor(known + 0.5))
        match _kind(provider):
            case "uniform":
                low, high = (self.whole(field(provider, key, object)) for key in ("min", "max"))
                if _is_whole(low) and _is_whole(high):
                    return low if int(low) >= int(high) else f"{low}..{high}"
                if is_random(low):
                    raise Unreadable(
                        'a "uniform" number whose "min" is random cannot be expressed', "Make it a number."
                    )
                return bounded(f"{term(low)}..max({low}, {high})")
            case "sum":
                return f"floor({self.real(provider)})"
            case "score" if "scale" in provider:
                return f"round({self.real(provider)})"
        return self._either_kind(provider, is_whole=True)

    def real(self, provider: Any) -> str:
        if (known := constant(provider)) is not None:
            return str(int(known) if known == int(known) else known)
        match _kind(provider):
            case "uniform":
                low, high = (constant(field(provider, key, object)) for key in ("min", "max"))
                if low is None or high is None:
                    raise Unreadable(
                        'a real "uniform" number whose ends vary cannot be expressed', "Make them numbers."
                    )
                return f"uniform({low}, {high})" if low < high else self.real(low)
            case "sum":
                return bounded(" + ".join(term(self.real(each)) for each in field(provider, "summands", list))) or "0"
            case "score" if (scale := field(provider, "scale", int | float, 1)) != 1:
                return f"{term(self._either_kind(provider, is_whole=True))} * {scale}"
        return self._either_kind(provider, is_whole=False)

    def steady(self, provider: Any) -> str:
        if is_random(value := self.real(provider)):
            raise Unreadable("a chance or a bound that is itself random cannot be expressed", "Make it a number.")
        return value

    def per_level(self, provider: Any, level: str) -> str:
        """The level times a real number, rounded. Where it can, it draws half steps, whose odds are exact."""
        if _kind(provider) == "uniform":
            low, high = (constant(field(provider, key, object)) for key in ("min", "max"))
            if low is not None and high is not None and low < high and low % 1 == high % 1 == 0:
                halves = f"(1..max(1, {2 * int(high - low)} * {level})) // 2"
                return plus(f"{int(low)} * {level}" if low else "0", halves)
        return choose(f"{level} > 0", f"round({level} * {term(self.real(provider))})", "0")

    def bounds(self, limit: Any) -> tuple[str | None, str | None]:
        """The ends of a range of whole numbers. Either may be open."""
        is_range = isinstance(limit, dict) and (_kind(limit) == "uniform" or limit.keys() & {"min", "max"})
        ends = [limit.get(key) for key in ("min", "max")] if is_range else [limit, limit]
        low, high = (None if end is None else self.whole(end) for end in ends)
        return low, high

    def _either_kind(self, provider: Any, is_whole: bool) -> str:
        """A provider whose own providers are of the kind that it is asked for."""
        self.world.pack.count_step()
        read, folder = (self.whole, "context_int_provider") if is_whole else (self.real, "context_float_provider")
        match kind := _kind(provider):
            case "named":
                return read(self.world.pack.referred(provider, folder, "number_provider"))
            case "binomial":
                trials = at_least_zero(self.whole(field(provider, "n", object)))
                return bounded(f"binomial({trials}, {share(self.real(field(provider, 'p', object)))})")
            case "score" | "storage" | "environment_attribute":
                return self._looked_up(kind, provider, read)
            case "conditional":
                passes = self.test(field(provider, "condition", object)).drawn
                return choose(passes, read(field(provider, "on_true", object)), read(provider.get("on_false", 0)))
            case "number_dispatcher":
                value = read(provider.get("default", 0))
                for each in reversed(field(provider, "cases", list)):
                    given = read(field(each, "number_provider" if "number_provider" in each else "value", object))
                    value = choose(self.test(field(each, "condition", object)).drawn, given, value)
                return value
            case "weighted_list":
                weighted = field(provider, "distribution", list)
                return _one_of([(read(field(each, "data", object)), field(each, "weight", int)) for each in weighted])
            case "from_int":
                return self.whole(field(provider, "input", object))
            case "from_float":
                return _truncated(self.real(field(provider, "input", object)))
            case "abs" | "negate" | "floor" | "ceil" | "round" | "truncate":
                value = read(field(provider, "input", object))
                return _truncated(value) if kind == "truncate" else f"{'-' if kind == 'negate' else kind}({value})"
            case "add" | "mul" | "min" | "max" | "avg":
                inputs = self.world.pack.each_of(folder, field(provider, "inputs", object))
                return bounded(_aggregate(kind, [term(read(each)) for each in inputs], is_whole))
            case "sub" | "div" | "mod" | "floor_div" | "floor_mod" | "pow":
                keys = ("base", "exponent") if kind == "pow" else ("left", "right")
                left, right = (term(read(field(provider, key, object))) for key in keys)
                return bounded(_binary(kind, left, right, is_whole))
        raise Unreadable(f'the number provider "{kind}" cannot be expressed', "Use another of the base game's.")

    def _looked_up(self, kind: str, provider: dict[str, Any], read: Callable[[Any], str]) -> str:
        if kind == "score":
            name = self.world.score(field(provider, "score", str), provider.get("target"))
        elif kind == "storage":
            name = self.world.input(f"storage {field(provider, 'storage', str)} {field(provider, 'path', str)}", 0)
        else:
            name = self.world.input(f"environment {short_id(field(provider, 'attribute', str))}", 0)
        if (fallback := read(provider.get("fallback", 0))) == "0":
            return name
        return choose(self.world.input(f"{name}_unset", False), fallback, name)


def chance_that(condition: str) -> str:
    """How likely a condition on random numbers is."""
    formula = as_formula(condition)
    try:
        if not formula.names:
            return str(outcomes(formula, {}, 100_000).get(True, 0))
    except TooManyOutcomes:
        pass
    raise Unreadable("this check on a random number cannot be expressed", 'Use "random_chance".')


def constant(provider: Any) -> float | None:
    if isinstance(provider, float) and abs(provider) < 2**63:  # nearly all are
        return provider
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
    return f"max(0, {formula})" if _may_be_negative(formula) else formula


def is_random(formula: str) -> bool:
    return any(sign in formula for sign in _SIGNS_OF_RANDOM)


def _may_be_negative(formula: str) -> bool:
    return any(sign in formula for sign in _SIGNS_OF_NEGATIVE)


def _one_of(weighted: list[tuple[str, int]]) -> str:
    """A coin chooses between the halves, so that a long list makes a shallow formula."""
    weighted = [each for each in weighted if each[1] > 0]
    if not weighted:
        raise Unreadable('a "weighted_list" has no weight above 0', "Add one.")
    if len(weighted) == 1:
        return weighted[0][0]
    first, second = weighted[: len(weighted) // 2], weighted[len(weighted) // 2 :]
    coin = Test(chance=f"{sum(each for _, each in first)} / {sum(each for _, each in weighted)}")
    return choose(coin.drawn, _one_of(first), _one_of(second))


def _aggregate(kind: str, terms: list[str], is_whole: bool) -> str:
    if not terms:
        raise Unreadable(f'"{kind}" has no inputs', "Add one.")
    if len(terms) == 1 or kind in ("min", "max"):
        return terms[0] if len(terms) == 1 else f"{kind}({', '.join(terms)})"
    joined = (" * " if kind == "mul" else " + ").join(terms)
    return _binary("div", f"({joined})", str(len(terms)), is_whole) if kind == "avg" else joined


def _binary(kind: str, left: str, right: str, is_whole: bool) -> str:
    if kind == "sub":
        return f"{left} - {right}"
    if not (known := as_formula(right).constant) or (kind == "pow" and (known < 0 or known % 1)):
        wanted = "its exponent is a whole number from 1 up" if kind == "pow" else "it divides by a number other than 0"
        raise Unreadable(f'"{kind}" cannot be expressed unless {wanted}', "Make it one.")
    if kind == "div":
        return _truncated(f"{left} / {right}") if is_whole else f"{left} / {right}"
    if kind == "mod" and _may_be_negative(left + right):  # Java's has the sign of the left
        return f"{left} - {right} * {term(_truncated(f'{left} / {right}'))}"
    return {"pow": f"({left}) ** {right}", "floor_div": f"{left} // {right}"}.get(kind, f"mod({left}, {right})")


def _truncated(value: str) -> str:
    if not _may_be_negative(value):
        return f"floor({value})"
    if is_random(value):
        raise Unreadable(
            "a random number that may be below 0 cannot be rounded towards 0", 'Use "floor_div" or "floor".'
        )
    return choose(f"{term(value)} < 0", f"ceil({value})", f"floor({value})")


def _kind(provider: Any) -> str:
    if isinstance(provider, dict):
        return short_id(field(provider, "type", str, "uniform"))
    return "named" if isinstance(provider, str) else "constant"


def _is_whole(formula: str) -> bool:
    return formula.lstrip("-").isdigit()
