"""What a deck may hold that would not go the same way in another language. Each is refused by name."""

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite
from typing import Any

from lootwright import limits
from lootwright.tables import Deck
from lootwright.tables.endings import endless_tables
from lootwright.tables.origin import Finding, Invalid, Origin, deck_error


def check_portable(deck: Deck) -> None:
    if findings := [*_findings(deck), *endless_tables(deck, limits.EXPORTED_NESTING)]:
        raise deck_error(findings)


def _findings(deck: Deck) -> Iterator[Finding]:
    for name, default in deck.inputs.items():
        if not isinstance(default, int | Fraction | str | tuple | dict):
            invalid = Invalid(
                f'input "{name}" cannot be exported: its default is {default!r:.40}',
                "Give it a number, text, true, false, a date, a list or a map.",
                name,
            )
            yield Origin(deck.source, ("inputs",)).finding(invalid)
    for table in deck.tables.values():
        pieces = [(table.origin, table), *[(table.entry_origin(at), each) for at, each in enumerate(table.entries)]]
        for origin, piece in pieces:
            for path, formula in piece.formulas():  # type: ignore[attr-defined]
                if formula.is_function:
                    cause = f"the Python function {formula.text} cannot be exported"
                    yield origin.finding(Invalid(cause, "Write it as a formula.", *path))
        for at, entry in enumerate(table.entries):
            if entry.is_item and type(entry.item) is not str:
                cause = f'the Python object "{entry.name}" ({type(entry.item).__name__}) cannot be exported'
                yield table.entry_origin(at).finding(Invalid(cause, "Give its name as text.", "item"))
            for odd in _not_json(entry.data):
                fix = "Use maps with text for keys, lists, text, numbers, true and false. In a file, put it in quotes."
                yield table.entry_origin(at).finding(Invalid(f"{odd} in data cannot be exported", fix, "data"))


def _not_json(value: Any) -> Iterator[str]:
    if type(value) is dict:
        yield from (f"the key {key!r:.40}" for key in value if type(key) is not str)
    if type(value) in (dict, list):
        for each in value.values() if type(value) is dict else value:
            yield from _not_json(each)
    elif not (value is None or type(value) in (bool, int, str) or (type(value) is float and isfinite(value))):
        yield f"the {type(value).__name__} {value!r:.40}"
