"""A deck's variables: whole numbers that each dealer remembers, and that a `set` assigns."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lootwright import limits
from lootwright.errors import UnknownName, UsageError, did_you_mean
from lootwright.formulas import Formula, arithmetic
from lootwright.portable import IN_PYTHON
from lootwright.tables import fields
from lootwright.tables.origin import Invalid


def checked_variables(known: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that a game assigns. Unlike a `set`, it must give whole numbers."""
    checked: dict[str, Any] = {}
    for name, value in given.items():
        check_variable(known, name)
        try:
            number = None if isinstance(value, bool) else arithmetic.exact(value)
        except arithmetic.NoValue:
            number = None
        if type(number) is not int or not -limits.VARIABLE <= number <= limits.VARIABLE:
            fix = f"Give a whole number, within {limits.VARIABLE:,} of 0."
            raise UsageError(f'variable "{name}" cannot be {arithmetic.plain(value)!r:.40}', fix)
        checked[name] = number
    return checked


def check_variable(known: Mapping[str, Any], name: str) -> None:
    if name not in known:
        cause, fix = f'the deck has no variable "{name}"', did_you_mean(name, known, "variables")
        raise UnknownName(cause, fix) if IN_PYTHON else UsageError(cause, fix)


def _first_value(key: str, value: Any) -> int:
    number = fields.formula(key, value).constant if isinstance(value, str | int | float) else None
    if type(number) is not int or abs(number) > limits.VARIABLE:
        raise Invalid(
            f"a variable is a whole number, within {limits.VARIABLE:,} of 0", "Give its first value, such as 0."
        )
    return number


def _assigned(key: str, value: Any) -> Formula:
    if isinstance(value, str) and re.match(r"\s*\w*\s*[-+*]=", value):
        raise Invalid("a set has only the new value", "Write it as in gems: gems + 5.")
    formula = fields.formula(key, value)
    if formula.constant is not None and not isinstance(formula.constant, int | Fraction):
        raise Invalid("a variable holds a whole number", "Write a number or a formula.")
    if formula.text.lstrip().startswith("+"):
        raise Invalid(f'"{formula.text.strip():.40}" would not add to the variable', "Name it, as in gems: gems + 5.")
    if formula.constant is not None and not -limits.VARIABLE <= formula.constant <= limits.VARIABLE:
        raise Invalid(f"{formula.text:.40} is past the limit of {limits.VARIABLE:,}", "Use a smaller number.")
    return formula


FIRST_VALUES = fields.named(
    fields.whole_number(0)._replace(read=_first_value, schema={"type": "integer"}), for_formulas=True
)
SET = fields.named(fields.FORMULA._replace(read=_assigned))
