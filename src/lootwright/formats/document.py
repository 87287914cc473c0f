"""The shape that YAML, JSON and TOML decks share: maps, lists and scalars, to and from tables."""

import json
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from lootwright.advice import remedies
from lootwright.errors import UsageError
from lootwright.formats.options import CHOICES, ReaderOptions, reader_options
from lootwright.formulas import Formula, Template, plain
from lootwright.tables import Deck, Entry, Table, fields
from lootwright.tables.deck import Layer
from lootwright.tables.entry import Limit
from lootwright.tables.expectation import Bounds, Expectation
from lootwright.tables.keys import Frozen, Key, Kind
from lootwright.tables.origin import Invalid, Origin, Source
from lootwright.tables.variables import FIRST_VALUES


def read_include(key: str, value: Any) -> tuple[str, dict[str, Any]]:
    """A file's name, and the options that it is read with."""
    if not isinstance(value, dict):
        return fields.text(key, value), {}
    if "file" not in value:
        raise Invalid("this include names no file", "Write it as in {file: herbs.csv, columns: {Commonness: weight}}.")
    options = typed({name: each for name, each in value.items() if name != "file"})
    return fields.text("file", value["file"]), reader_options(options).given()


_OPTIONS: dict[str, Any] = {key: {"enum": [*CHOICES[key]]} if key in CHOICES else {} for key in ReaderOptions._fields}
_SHEET = {"properties": {"file": fields.NAME.schema, **_OPTIONS}, "required": ["file"], "additionalProperties": False}
_FILE = {"anyOf": [fields.NAME.schema, {"type": "object", **_SHEET}]}
_TABLES = fields.named(Kind("map", fields.anything, {"$ref": "#/definitions/table"}))
_CHECKS = Kind("data", fields.anything, {"type": "array", "items": {"$ref": "#/definitions/check"}})
DECK_KEYS = {
    "include": Key(
        Kind("names", read_include, {"anyOf": [_FILE, {"type": "array", "items": _FILE}]}),
        "Files to start from, relative to this one; or lootwright:fantasy or lootwright:scifi. A sheet takes options.",
        example="common.yaml, lootwright:fantasy",
    ),
    "inputs": Key(fields.named(fields.ANYTHING), "What formulas may read. The default gives the type."),
    "variables": Key(FIRST_VALUES, "Whole numbers that each dealer remembers, with their first values."),
    "tables": Key(_TABLES, "The tables, by name."),
    "expect": Key(_CHECKS, "Checks on the deck's own odds, for lootwright check."),
    "$schema": Key(fields.NAME, "Where editors find this schema."),
    "$comment": Key(fields.NAME, "Any remark, since JSON has no comments."),
}
_FORMULA_KEYS = frozenset(key for piece in (Entry, Table) for key in piece.keys_shaped("formula", "formulas"))
JSON_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]{0,999})(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


class Literal(str):
    """A scalar without quotes that JSON would not read as text. As a name or a formula it stays as typed."""

    __slots__ = ()


def typed(value: Any) -> Any:
    """With each Literal as JSON would read it."""
    if isinstance(value, dict):
        return {str(key): typed(each) for key, each in value.items()}
    if isinstance(value, list):
        return [typed(each) for each in value]
    return json.loads(value) if isinstance(value, Literal) and JSON_LITERAL.fullmatch(value) else value


def read_layer(document: Any, source: Source) -> Layer:
    """A document's tables, inputs and variables. Mistakes go to the source, and reading goes on."""
    top = Origin(source)
    document = _map(document, top, "a deck", "tables: {chest: {entries: {sword: 3, shield: 1}}}")
    top.report(fields.unknown_keys(document, DECK_KEYS, 'If this is a table, put it under "tables:".'))
    inputs = _map(document.get("inputs", {}), top.inside("inputs"), "inputs", "inputs: {level: 1}")
    variables = _map(document.get("variables", {}), top.inside("variables"), "variables", "variables: {gems: 0}")
    tables = _map(document.get("tables", {}), top.inside("tables"), "tables", "tables: {chest: {entries: ...}}")
    return Layer(
        {str(name): _table(keys, top.inside("tables", str(name))) for name, keys in tables.items()},
        _data(inputs, top.inside("inputs")),
        {},
        source,
        _data(variables, top.inside("variables")),
    )


def read_expectations(document: Any, source: Source) -> list[Expectation]:
    listed = document.get("expect", []) if isinstance(document, dict) else []
    if not isinstance(listed, list):
        Origin(source).report([Invalid("expect must be a list", "Put a dash before each check.", "expect")])
        return []
    found = []
    for index, keys in enumerate(listed):
        origin = Origin(source, ("expect", index))
        if keys := _map(keys, origin, "a check", "{table: boss, item: crown, chance: 0.4%..0.6%}"):
            found.append(Expectation({**keys, "with": _data(keys.get("with", {}), origin.inside("with"))}, origin))
    return found


def to_document(deck: Deck) -> dict[str, Any]:
    """The whole deck as plain values, with its includes and extensions worked in."""
    document = {
        "inputs": {name: plain(value) for name, value in deck.inputs.items()},
        "variables": dict(deck.variables),
        "tables": {name: written_table(table) for name, table in deck.tables.items()},
        "expect": [_written_keys(each) for each in deck.expect],
    }
    return {key: value for key, value in document.items() if value}


def written_table(table: Table) -> dict[str, Any]:
    given = _written_keys(table)
    keys = {key: given[key] for key in Table.READERS if key in given}
    entries = keys.get("entries", [])
    if entries and not table.mode and all(each.keys() - {"weight"} == {"item"} for each in entries):
        weights = {each["item"]: each.get("weight", 1) for each in entries}
        if len(weights) == len(entries):
            keys["entries"] = weights
    return keys


def long_entries(entries: Any) -> list[dict[str, Any]]:
    """A document's entries, each as a map of its keys, whichever short form they were written in."""
    if isinstance(entries, dict):
        return [{"item": item, "weight": weight} for item, weight in entries.items()]
    return [each if isinstance(each, dict) else {"item": each} for each in entries]


def _map(value: Any, origin: Origin, what: str, example: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    origin.report([Invalid(f"{what} must be a map of keys to values", f"Write it as in {example}.")])
    return {}


def _table(keys: Any, origin: Origin) -> Table:
    keys = _map(keys, origin, "a table", "{entries: {sword: 3, shield: 1}}")
    fix = "" if keys.keys() & Table.READERS.keys() else 'If these are items, put them under "entries:".'
    unknown = fields.unknown_keys(keys, Table.READERS, fix)
    are_items = fix and unknown and not remedies(unknown[0].problem.fix)  # and no misspelt key
    origin.report(unknown[:1] if are_items else unknown)
    known = _known(keys, Table.READERS)
    entries = known.get("entries")
    if isinstance(entries, dict | list):
        places: Iterable[str | int] = map(str, entries) if isinstance(entries, dict) else range(len(entries))
        known["entries"] = [
            _entry(keys, origin.inside("entries", place))
            for place, keys in zip(places, long_entries(entries), strict=True)
        ]
    elif unknown and entries is None and not known.keys() & {"slots", "text"}:
        known["entries"] = [Entry(nothing=True)]  # a misspelt "entries" is one mistake, not two
    return Table(**known, origin=origin)


def _entry(keys: dict[str, Any], origin: Origin) -> Entry:
    known = {Entry.ATTRIBUTES[key]: value for key, value in _known(keys, Entry.ATTRIBUTES).items()}
    if len(known) < len(keys):
        fix = "For an item and its weight, leave out the dash, or write - {item: sword, weight: 3}."
        origin.report(fields.unknown_keys(keys, Entry.ATTRIBUTES, fix if len(keys) == 1 else ""))
        if not known.keys() & {"item", "table", "nothing"}:
            known["item"] = "?"
    if keys.get("item", "") is None:
        origin.inside("item").report([Invalid("item is null", 'Name one, or write "nothing": true.')])
    if "item" in known:
        try:
            known["item"] = fields.text("item", known["item"])
        except Invalid as invalid:
            origin.inside("item").report([invalid])
    if "data" in known:
        known["data"] = _data(known["data"], origin.inside("data"))
    return Entry(**known, origin=origin)


def _known(keys: dict[str, Any], known: Mapping[str, Any]) -> dict[str, Any]:
    """JSON's null is read as in YAML, where it is the word."""
    values: dict[str, Any] = {
        key: Literal("null") if value is None else value for key, value in keys.items() if key in known
    }
    for key in _FORMULA_KEYS.intersection(values):
        values[key] = _as_formula(values[key])
    for slot, each in values["slots"].items() if isinstance(values.get("slots"), dict) else ():
        if isinstance(each, dict) and "with" in each:
            values["slots"] = {**values["slots"], slot: {**each, "with": _as_formula(each["with"])}}
    return values


def _as_formula(value: Any) -> Any:
    """Where a formula belongs, `[1d6, level]` is one, though YAML has split it into a list."""
    if isinstance(value, dict):
        return {name: _as_formula(each) for name, each in value.items()}
    if isinstance(value, list):
        return f"[{', '.join(str(_as_formula(each)) for each in value)}]"
    return value


def _data(value: Any, origin: Origin) -> Any:
    if isinstance(value, dict):
        return {str(key): _data(each, origin.inside(key)) for key, each in value.items()}
    if isinstance(value, list):
        return [_data(each, origin.inside(index)) for index, each in enumerate(value)]
    if isinstance(value, Literal):
        value = json.loads(value) if JSON_LITERAL.fullmatch(value) else float(value)
    if isinstance(value, float) and not abs(value) < float("inf"):
        origin.report([Invalid(f"{value} is not a finite number", "Use a finite number, or put it in quotes.")])
        return 0
    return value.isoformat() if hasattr(value, "isoformat") else value  # TOML has dates


def _written_keys(piece: Frozen) -> dict[str, Any]:
    given = piece.given
    if not isinstance(given.get("item", ""), str):
        raise UsageError(f"the item {given['item']!r:.40} is a Python object, which a file cannot hold")
    return {key.rstrip("_"): _written(given[key]) for key in piece.READERS if key in given}


def _written(value: Any) -> Any:
    if isinstance(value, Template):
        return value.text
    if isinstance(value, Formula):
        if value.is_function:
            raise UsageError(f"{value.text} is a Python function, which a file cannot hold")
        if JSON_LITERAL.fullmatch(value.text) and json.dumps(literal := json.loads(value.text)) == value.text:
            return literal
        return value.text
    if isinstance(value, Entry):
        return _written_keys(value)
    if isinstance(value, Limit):
        return value.written()
    if isinstance(value, Bounds):
        return value.text
    if isinstance(value, Mapping):
        return {str(key): _written(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_written(each) for each in value]
    if not isinstance(value, str | int | float | Fraction | None):
        raise UsageError(f"{value!r:.40} is a Python object, which a file cannot hold")
    return plain(value)
