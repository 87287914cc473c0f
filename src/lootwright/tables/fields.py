"""Reading the value of one key, whether it was typed in a file or given in Python."""

import re
from collections.abc import Iterable, Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

from lootwright.advice import Advice
from lootwright.errors import AT_KEY, FormulaError, did_you_mean
from lootwright.formulas import Formula, Template, as_formula, is_name, nodes, plain
from lootwright.portable import IN_PYTHON
from lootwright.tables.keys import Kind, Reader
from lootwright.tables.origin import Invalid

STATE_NAMES = frozenset({"misses", "left"})
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def unknown_keys(given: Iterable[Any], known: Iterable[str], otherwise: str = "") -> list[Invalid]:
    """`otherwise` is the fix for one that is like no known key."""
    fixes = {key: did_you_mean(key, known, "keys", otherwise) for key in given if key not in known}
    return [Invalid(f'unknown key "{key}"', fix, str(key), offset=AT_KEY) for key, fix in fixes.items()]


def write_a_map(key: str) -> Advice:
    return Advice(f"Write {key}: {{name: value}}.", page="Write it as name: value.")


def name_of(item: Any) -> str | None:
    """What an item is called in filters, limits, output and saves. None if it has no lasting name."""
    if isinstance(item, str):
        return str.__str__(item)
    if not IN_PYTHON:
        return str(item)
    for attribute in ("name", "__name__"):
        name = item.get(attribute) if isinstance(item, Mapping) else getattr(item, attribute, None)
        if isinstance(name, str):
            return name
    text = str(item)
    return None if " at 0x" in text else text


def anything(key: str, value: Any) -> Any:
    return value


def text(key: str, value: Any) -> str:
    if isinstance(value, bool | int | float):
        return str(value).lower()
    if not isinstance(value, str | Enum) or not str(value).strip():
        if key == "slots":
            raise Invalid("a slot names one table", "Put its parts in a table, as in slots: {weapon: weapons}.")
        raise Invalid(f"{key} must be a name", _as_in("Write one word or phrase", key, "sword"))
    return name_of(value) or ""


def texts(key: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and "," in value:
        raise Invalid(f"{key} looks like a list without brackets", f"Write [{value}].")
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    listed = value if isinstance(value, list | tuple) else [value]
    return tuple(dict.fromkeys(text(key, each) for each in listed))


def switch(key: str, value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _SWITCH_WORDS:
        raise Invalid(f"{key} is neither true nor false", "Write true or false.")
    return _SWITCH_WORDS[word]


def one_of(*words: str) -> Kind:
    def read(key: str, value: Any) -> str:
        if (word := str(value).strip().lower()) not in words:
            raise Invalid(f'{key} cannot be "{value}"', did_you_mean(value, words, "choices"))
        return word

    return Kind("name", read, {"enum": words})


def whole_number(least: int) -> Kind:
    def read(key: str, value: Any) -> int:
        number = formula(key, value).constant
        if type(number) is not int or not least <= number <= 10**12:
            raise Invalid(f"{key} must be a whole number from {least} up", _as_in("Write a number", key, "3"))
        return number

    return Kind("whole", read, {"type": ["integer", "string"], "minimum": 0})


def formula(key: str, value: Any) -> Formula:
    """One in which dice are allowed."""
    if isinstance(value, Mapping):
        raise Invalid(f"{key} must be a number or a formula", "Put the formula in quotes.")
    try:
        parsed = as_formula(str.__str__(value) if isinstance(value, str) else value)
    except FormulaError as error:
        if not isinstance(value, str) or value.strip().lower().lstrip("+-.") not in ("inf", "nan"):
            raise Invalid.of(error) from None
        raise Invalid(f"{key} {value} is not a finite number", "Use a finite number.") from None
    if parsed.names and parsed.text.strip().lower().lstrip("+-") in ("inf", "infinity", "nan"):
        raise Invalid(f"{key} {value} is not a finite number", "Use a finite number.")
    return parsed


def template(key: str, value: Any) -> Template:
    if isinstance(value, Template):
        return value
    if isinstance(value, Mapping | list):
        raise Invalid(f"{key} must be text", f'Put it in quotes, as in {key}: "{{prefix}} {{base}}".')
    try:
        return Template(str.__str__(value) if isinstance(value, str) else text(key, value))
    except FormulaError as error:
        raise Invalid.of(error) from None


def steady_formula(key: str, value: Any) -> Formula:
    parsed = formula(key, value)
    if parsed.is_random:
        offset = next(node.offset for node in parsed.nodes() if isinstance(node, nodes.Random))
        raise Invalid(
            f"dice and ranges are not allowed in {key}",
            'Roll them in the table\'s "let", or compare, as in 2 <= level <= 5.',
            offset=offset,
            place=parsed.place(offset),
        )
    return parsed


def amount(read: Reader, most: float, fix: str) -> Kind:
    """A formula that, if it is a literal, must be a number from 0 to `most`."""

    def read_amount(key: str, value: Any) -> Formula:
        parsed: Formula = read(key, value)
        if parsed.constant is None:
            return parsed
        if type(parsed.constant) not in (int, Fraction):
            raise Invalid(f"{key} {parsed.text} is not a number", _fix_for_no_number(parsed))
        if parsed.constant < 0:
            raise Invalid(f"{key} {parsed.text} is negative", fix)
        if parsed.constant > most:
            raise Invalid(f"{key} {parsed.text:.40} is more than the limit of {most:,}", "Use a smaller number.")
        return parsed

    return Kind("formula", read_amount, {"type": ["number", "string"], "minimum": 0})


def _fix_for_no_number(parsed: Formula) -> str:
    match parsed.constant:
        case (int(low), int(high)):
            return f"For a range, write {low}..{high}."
    return "Write a number or a formula."


_any_chance = amount(steady_formula, float("inf"), "A chance is from 0 to 100%.")


def chance(key: str, value: Any) -> Formula:
    if odds := re.fullmatch(r"\s*([0-9]+) in ([0-9]+)\s*", str(value)):
        raise Invalid(f'chance "{value}" is not a formula', f"Write {odds[1]}/{odds[2]}.")
    parsed: Formula = _any_chance.read(key, value)
    number, written = parsed.constant, parsed.text.strip()
    if written == "1":
        raise Invalid("chance 1 could mean 1% or 100%", "Write 1% or 100%.")
    if number is not None and number > 1:
        if number > 100 or "%" in written:
            raise Invalid(f"chance {written:.40} is more than 100%", "A chance is from 0 to 100%.")
        raise Invalid(f"chance {written} is more than 1", f"Write {plain(number)}% or {float(number / 100):g}.")
    return parsed


def named(kind: Kind, *, for_formulas: bool = False) -> Kind:
    """A map of names to values. `for_formulas`: formulas must be able to read the names."""

    def read_named(key: str, value: Any) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise Invalid(f"{key} must be a map of names to values", write_a_map(key))
        values = {}
        for name, each in value.items():
            name = text(key, name)
            if for_formulas and (not is_name(name) or name in STATE_NAMES):
                fix = 'Use letters, digits and _, and no word that formulas already use, such as "d6" or "left".'
                raise Invalid(f'a formula could not read the name "{name}"', fix, name, offset=AT_KEY)
            try:
                values[name] = kind.read(key, each)
            except Invalid as invalid:
                invalid.problem = invalid.problem._replace(path=(name, *invalid.problem.path))
                raise
        return values

    schema = {"type": "object", "additionalProperties": kind.schema}
    return Kind("formulas" if kind.shape == "formula" else "map", read_named, schema)


def _as_in(fix: str, key: str, example: str) -> Advice:
    return Advice(f"{fix}, as in ", Advice(f"{key}: ", page=""), f"{example}.")


ANYTHING = Kind("data", anything, {})
NAME = Kind("name", text, {"type": ["string", "number", "boolean"]})
NAMES = Kind("names", texts, {"anyOf": [NAME.schema, {"type": "array", "items": NAME.schema}]})
SWITCH = Kind("switch", switch, {"type": "boolean"})
FORMULA = Kind("formula", formula, {"type": ["string", "number", "boolean", "array"]})
STEADY_FORMULA = FORMULA._replace(read=steady_formula)
TEMPLATE = Kind("text", template, {"type": ["string", "number", "boolean"]})
CHANCE = Kind("formula", chance, {"type": ["number", "string"], "minimum": 0, "maximum": 1})
