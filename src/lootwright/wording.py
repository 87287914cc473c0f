"""Chances and means as a person reads them. A fraction stays a fraction, and an estimate shows that it is one."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from math import inf, isfinite
from typing import Any

from lootwright.estimate import Estimate

_LONGEST_FRACTION = 10**1000


def percent(chance: Any) -> str:
    """What is not certain never shows as 100%, nor what is possible as 0%."""
    if isinstance(chance, Estimate) and chance.interval[1] <= 1 < chance + _margin(chance):
        low, high = chance.interval  # as ±, it would reach past 100%
        return f"~{_percent(float(chance))} ({_percent(low)} to {_percent(high)})"
    return _shown(chance, _percent)


def number(value: Any) -> str:
    return "never" if value is None else _shown(value, rounded)


def one_in(chance: Any) -> str:
    return rounded(1 / float(chance), 3) if float(chance) else ""


def rounded(value: float, digits: int = 4) -> str:
    if not isfinite(value):
        return "endless"
    if value and not 1e-7 <= abs(value) < 1e18:
        return f"{value:.{digits}g}"
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{Decimal(f'{value:.{digits}g}'):,f}"


def as_json(fields: dict[str, Any]) -> dict[str, Any]:
    """Each as a plain number, with its fraction or its interval beside it. What is infinite is null."""
    found: dict[str, Any] = {}
    for name, value in fields.items():
        found[name] = _plain(value)
        if is_fraction(value):
            found[f"{name}_fraction"] = str(value)
        elif isinstance(value, Estimate):
            found[f"{name}_interval"] = [_plain(end) for end in value.interval]
    return found


def is_fraction(value: Any) -> bool:
    return isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < _LONGEST_FRACTION


def _plain(value: Any) -> Any:
    return value if value is None or isinstance(value, int) else float(value) if isfinite(value) else None


def _shown(value: Any, write: Callable[..., str]) -> str:
    if is_fraction(value):
        return str(value)
    if not isinstance(value, Estimate):
        return write(float(value))
    margin = _margin(value)
    return f"~{write(float(value))}" + (f" ±{write(margin, 2)}" if margin < inf else "")


def _margin(estimate: Estimate) -> float:
    return float(max(estimate - estimate.interval[0], estimate.interval[1] - estimate))


def _percent(chance: float, digits: int = 4) -> str:
    while chance < 1 and rounded(100 * chance, digits) == "100":
        if digits == 12:
            return ">99.9999999999%"
        digits += 1
    return rounded(100 * chance, digits) + "%"
