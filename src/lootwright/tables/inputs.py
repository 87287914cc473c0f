"""A deck's inputs: the default of each gives its type."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lootwright.errors import AT_KEY, FormulaError, UsageError, did_you_mean
from lootwright.formulas import as_formula, exact, plain
from lootwright.formulas.arithmetic import NoValue
from lootwright.portable import IN_PYTHON
from lootwright.tables import fields
from lootwright.tables.origin import Invalid

_ROLL_OPTIONS = ("only", "exclude")
_KINDS: dict[Any, str] = {bool: "true or false", int: "a number", Fraction: "a number", str: "text", tuple: "a list"}


def read_default(name: str, value: Any) -> Any:
    if name in _ROLL_OPTIONS:
        raise Invalid(f'"{name}" is an option of roll(), so it cannot name an input', "Rename it.", name, offset=AT_KEY)
    return fields.named(fields.ANYTHING._replace(read=_default), for_formulas=True).read("inputs", {name: value})[name]


def _default(key: str, value: Any) -> Any:
    """Other objects, and None, are for Python functions to read: such an input takes anything."""
    if not isinstance(value, int | float | Fraction | str | list | tuple):
        return value
    try:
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
        except NoValue as error:
            raise UsageError(f'input "{name}": {error.cause}', error.fix) from None
        if kind is not None and kind != ("text" if isinstance(checked[name], str) else _KINDS.get(type(checked[name]))):
            raise _wrong_kind(name, value, defaults)
    return checked


def typed_input(defaults: Mapping[str, Any], name: str, text: str) -> Any:
    """An input's value from text that a person typed, as in --set level=20."""
    kind = _kind(defaults, name)
    if kind == "text":
        return text
    try:
        if kind == "true or false":
            return fields.switch(name, text)
        if kind == "a list" and not text.strip().startswith("["):
            return [_number_or_text(each.strip()) for each in text.split(",") if each.strip()]
        value = as_formula(text).constant
    except (Invalid, FormulaError):
        value = None
    if value is None and kind is not None:
        raise _wrong_kind(name, text, defaults)
    return text if value is None else value


def _number_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _kind(defaults: Mapping[str, Any], name: str) -> str | None:
    if name not in defaults:
        raise UsageError(f'the deck has no input "{name}"', did_you_mean(name, defaults, "inputs"))
    return _KINDS.get(type(defaults[name]))


def _wrong_kind(name: str, value: Any, defaults: Mapping[str, Any]) -> UsageError:
    example = json.dumps(plain(defaults[name])) if IN_PYTHON else f"{plain(defaults[name])!r}"
    return UsageError(
        f'input "{name}" is {_kind(defaults, name)}, not {plain(value)!r:.40}', f"Its default is {example}."
    )
