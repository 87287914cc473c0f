"""A deck's inputs: the default of each gives its type."""

import json
import re
from collections.abc import Mapping
from datetime import date
from fractions import Fraction
from typing import Any

from lootwright.errors import AT_KEY, FormulaError, UsageError, did_you_mean
from lootwright.formulas import as_formula, dates, exact, plain
from lootwright.formulas.arithmetic import NoValue, not_a_date
from lootwright.portable import IN_PYTHON, FrozenDict
from lootwright.tables import fields
from lootwright.tables.origin import Invalid

_ROLL_OPTIONS = ("only", "exclude")
_KINDS: dict[Any, str] = {
    bool: "true or false",
    int: "a number",
    Fraction: "a number",
    str: "text",
    tuple: "a list",
    FrozenDict: "a map",
}


def read_default(name: str, value: Any) -> Any:
    if name in _ROLL_OPTIONS:
        raise Invalid(f'"{name}" is an option of roll(), so it cannot name an input', "Rename it.", name, offset=AT_KEY)
    return fields.named(fields.ANYTHING._replace(read=_default), for_formulas=True).read("inputs", {name: value})[name]


def _default(key: str, value: Any) -> Any:
    """Other objects, and None, are for Python functions to read: such an input takes anything."""
    if not isinstance(value, int | float | Fraction | str | list | tuple | Mapping | date):
        return value
    try:
        if isinstance(value, str) and re.fullmatch(dates.PATTERN, value) and not dates.is_date(value):
            raise not_a_date(value)
        return exact(value)
    except NoValue as error:
        raise Invalid(error.cause, error.fix) from None


def checked_inputs(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The given inputs as exact values, if the deck has them and their types fit."""
    checked = {}
    for name, value in given.items():
        kind = _kind(defaults, name)
        try:
            checked[name] = value if kind is None else exact(value)
            if kind == "a date" and isinstance(checked[name], str):
                if dates.is_date(checked[name]):
                    continue
                raise not_a_date(checked[name])
        except NoValue as error:
            raise UsageError(f'input "{name}": {error.cause}', error.fix) from None
        if kind is not None and kind != ("text" if isinstance(checked[name], str) else _KINDS.get(type(checked[name]))):
            if kind != "a map" or checked[name] != ():
                raise _wrong_kind(name, value, defaults)
            checked[name] = exact({})  # Lua and PHP write an empty map as []
    return checked


def typed_input(defaults: Mapping[str, Any], name: str, text: str) -> Any:
    """An input's value from text that a person typed, as in --set level=20."""
    kind = _kind(defaults, name)
    if kind == "text":
        return text
    if kind in ("a date", "a map"):
        return checked_inputs(defaults, {name: text.strip() if kind == "a date" else _typed_map(name, text)})[name]
    try:
        if kind == "true or false":
            return fields.switch(name, text)
        if kind == "a list" and not text.strip().startswith("["):
            return [_number_or_text(each.strip()) for each in text.split(",") if each.strip()]
        value = as_formula(text).constant
    except (Invalid, FormulaError):
        value = None
    if (value is None or isinstance(value, str)) and kind is not None:
        raise _wrong_kind(name, text, defaults)
    return text if value is None else value


def _typed_map(name: str, text: str) -> Any:
    """JSON, or pairs such as whip: 3, axe: 1. A key may have a colon of its own, as in minecraft:stone."""
    if isinstance(whole := _number_or_text(text), dict):
        return whole
    listed = text.strip().removeprefix("{").removesuffix("}").split(",")
    pairs = [re.fullmatch(r"""([^][{}"'=]+)[:=]([^][{}"'=:]+)""", each.strip()) for each in listed if each.strip()]
    found = {pair[1].strip(): pair[2].strip() for pair in pairs if pair and not re.search(r":\s", pair[1])}
    if len(found) < len(pairs):
        fix = 'Give each key once, as in whip:3,axe:1, or write JSON: {"whip": 3, "axe": 1}.'
        raise UsageError(f'input "{name}" is a map, not {text!r:.40}', fix)
    return {key: _number_or_text(each) for key, each in found.items()}


def _number_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _kind(defaults: Mapping[str, Any], name: str) -> str | None:
    if name not in defaults:
        raise UsageError(f'the deck has no input "{name}"', did_you_mean(name, defaults, "inputs"))
    return "a date" if dates.is_date(defaults[name]) else _KINDS.get(type(defaults[name]))


def _wrong_kind(name: str, value: Any, defaults: Mapping[str, Any]) -> UsageError:
    example = json.dumps(plain(defaults[name])) if IN_PYTHON else f"{plain(defaults[name])!r}"
    return UsageError(
        f'input "{name}" is {_kind(defaults, name)}, not {plain(value)!r:.40}', f"Its default is {example}."
    )
