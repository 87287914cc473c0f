"""Whether a deck that was written and read back is still the same, in every key."""

from collections.abc import Iterator, Mapping
from typing import Any

from lootwright.formulas import Formula, arithmetic
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.keys import Frozen


def first_difference(deck: Deck, again: Deck, inputs: bool = True) -> str | None:
    """Where they differ, as words for a message."""
    return next(_differences(deck, again, inputs), None)


def same_table(deck: Deck, other: Deck, name: str) -> bool:
    table, twin = deck.tables.get(name), other.tables.get(name)
    return (table is twin is not None) or not any(_table_differences(name, table, twin))


def _differences(deck: Deck, again: Deck, inputs: bool) -> Iterator[str]:
    for name in {**deck.inputs, **again.inputs} if inputs else ():
        if not _same(deck.inputs.get(name, ...), again.inputs.get(name, ...)):
            yield f'input "{name}"'
    for name in {**deck.variables, **again.variables}:
        if deck.variables.get(name) != again.variables.get(name):
            yield f'variable "{name}"'
    if not _same(deck.expect, again.expect):
        yield '"expect"'
    for name in {**deck.tables, **again.tables}:
        yield from _table_differences(name, deck.tables.get(name), again.tables.get(name))


def _table_differences(name: str, table: Table | None, other: Table | None) -> Iterator[str]:
    if table is None or other is None or len(table.entries) != len(other.entries):
        yield f'table "{name}"'
        return
    yield from (f'"{key}" of table "{name}"' for key in keys_that_differ(table, other))
    for number, (entry, twin) in enumerate(zip(table.entries, other.entries, strict=True), 1):
        yield from (f'"{key}" of entry {number} in table "{name}"' for key in keys_that_differ(entry, twin))


def keys_that_differ(piece: Frozen, other: Frozen) -> Iterator[str]:
    for key in {**piece.given, **other.given}:
        if key != "entries" and not _same(_meaning(piece, key), _meaning(other, key)):
            yield key.rstrip("_")


def _meaning(piece: Frozen, key: str) -> Any:
    """A key's value, without what makes no difference to any roll."""
    value = piece.given.get(key, getattr(piece, key)) if key == "slots" else getattr(piece, key)
    if key == "slots" or piece.KEYS[key.rstrip("_")].kind.shape == "formulas":
        return list(value.items())  # they are rolled in this order
    if isinstance(piece, Entry) and key == "data":
        return None if piece.nothing or value == {} else value
    if isinstance(piece, Table) and key == "picks" and not any(each.is_weighted for each in piece.entries):
        return value if value.is_random else None
    is_count = key in ("picks", "quantity") and value.constant is not None
    return arithmetic.floor(value.constant) if is_count else value


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Formula) and isinstance(other, Formula):
        return one == other or one.tree() == other.tree()
    if isinstance(one, Frozen) and isinstance(other, Frozen):
        return not any(keys_that_differ(one, other))
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        return one.keys() == other.keys() and all(_same(value, other[key]) for key, value in one.items())
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)
