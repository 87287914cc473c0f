"""Renaming a table, item, slot, input or variable, with all that refers to it in the deck's own files."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from lootwright.designer.reading import Change, NeedsConsent, Reading, file_of
from lootwright.errors import FormulaError, UsageError
from lootwright.formats.editing.text import value_at
from lootwright.formulas import Formula, Template, is_name, nodes
from lootwright.formulas.condition import Condition
from lootwright.tables import Entry, Table
from lootwright.tables.expectation import Expectation
from lootwright.tables.origin import Path

Found = Iterator[tuple[Path, Any]]


def check_table_name(reading: Reading, name: str) -> None:
    if not name.strip():
        raise UsageError("a table needs a name", "Type one.")
    if name in reading.homes:
        raise UsageError(f'there is already a table "{name}"', "Choose another name.")


def rename_table(change: Change, old: str, new: str) -> None:
    reading = change.reading
    check_table_name(reading, new)
    _refuse_if_fixed(reading, old, lambda name, table: name == old or any(it == old for _, it in table.references()))
    own = reading.table(old)
    if own.get("extend") == old and sum(old in reading.map_at(it, ("tables",)) for it in reading.documents) < 2:
        raise UsageError(f'"{old}" extends a table of a deck that cannot be edited here', "Keep its name.")
    _replace(change, partial(_naming, what="table"), lambda name: new if name == old else name)
    _rename_in_texts(change, old, new)
    _rekey(change, lambda document: _under(document, "expect", ..., "mix", old), new)
    if "slots" in own:  # a card's drop has its name
        _rename_label(change, old, new)
    _rekey(change, lambda document: _under(document, "tables", old), new)


def rename_item(change: Change, old: str, new: str) -> None:
    """In every entry that gives it."""
    if not new.strip():
        raise UsageError("an item needs a name", "Type one.")
    _refuse_if_fixed(change.reading, old, lambda _, table: any(it.is_item and it.name == old for it in table.entries))
    if new != old and _is_given(change.reading, new):
        _ask_to_merge(change, old, new)
    for file in change.reading.documents:
        for path, _ in [each for each in _items(change[file].document) if each[1] == old]:
            change[file].set_value(path, new)
    _rename_label(change, old, new)


def follow_entry(change: Change, old: str, new: str, has_twin: bool) -> None:
    """When the last entry that gave an item has been renamed, limits and checks follow it.

    `has_twin` tells that another entry of its table gives the new item.
    """
    reading, deck = change.reading, change.reading.last_deck
    fixed = (table for name, table in deck.tables.items() if reading.homes.get(name) is None) if deck else ()
    is_last = not (
        any(name == old for file in reading.documents for _, name in _items(change[file].document))
        or any(entry.name == old for table in fixed for entry in table.entries)
    )
    if has_twin or (is_last and _is_given(reading, new)):
        _ask_to_merge(change, old, new)
    if is_last and not (deck and old in deck.tags):
        _rename_label(change, old, new)


def rename_slot(change: Change, file: str, path: Path, new: str) -> None:
    """Limits follow, unless another card still has a slot of the old name."""
    old, deck = str(path[-1]), change.reading.last_deck
    change[file].rename(path, new)
    _rename_in(change, file, path[:2], old, new, ("text",), ("values", ...), ("slots", ..., "with", ...))
    if not (deck and any(old in table.slots for name, table in deck.tables.items() if name != path[1])):
        _rekey(change, lambda document: _under(document, "tables", ..., "entries", ..., "limits", old), new)


def rename_input(change: Change, old: str, new: str) -> None:
    """Or a variable."""
    if not is_name(new):
        raise UsageError(f'a formula could not read the name "{new}"', "Use letters, digits and _.")
    holders = ("inputs",), ("variables",), ("tables", ..., "let")
    if any(_has(it, *holder, new) for it in change.reading.documents.values() for holder in holders):
        raise UsageError(f'formulas already read a value called "{new}"', "Choose another name.")

    def reads(_: str, table: Table) -> bool:
        return any(old in formula.names or path == ("set", old) for path, formula in table.all_formulas())

    def keys(document: Any) -> Found:
        for pattern in (
            *[("inputs",), ("variables",), ("tables", ..., "set"), ("tables", ..., "entries", ..., "set")],
            ("expect", ..., "with"),
            *[("tables", ..., it, ..., "with") for it in ("entries", "slots")],
        ):
            yield from _under(document, *pattern, old)

    _refuse_if_fixed(change.reading, old, reads)
    _replace(change, lambda document: _formulas(document, old), lambda text: _with_name(text, old, new))
    _replace(change, lambda document: _texts(document, old), lambda text: _with_name(text, old, new, Template))
    _replace(change, _conditions, lambda text: _with_name(text, old, new, Condition))
    _rekey(change, keys, new)


def _rename_label(change: Change, old: str, new: str) -> None:
    def in_condition(text: str) -> str:
        quoted = f'"{new}"' if "'" in new else f"'{new}'"
        return re.sub(rf"""((?i:count)\s*\(\s*)(['"]?){re.escape(old)}\2(?=\s*\))""", lambda it: it[1] + quoted, text)

    _replace(change, partial(_naming, what="label"), lambda name: new if name == old else name)
    _replace(change, _conditions, in_condition)


def _conditions(document: Any) -> Found:
    for key in ("event", "given"):
        yield from _under(document, "expect", ..., key)


def _is_given(reading: Reading, item: str) -> bool:
    written = (name for document in reading.documents.values() for _, name in _items(document))
    return bool(reading.last_deck and item in reading.last_deck.item_names) or item in written


def _ask_to_merge(change: Change, old: str, new: str) -> None:
    if not change.is_agreed:
        raise NeedsConsent(
            f'there is already an item "{new}"', f'Should "{old}" become the same item, and add to its odds?'
        )


def _refuse_if_fixed(reading: Reading, old: str, uses: Callable[[str, Table], bool]) -> None:
    for name, table in reading.last_deck.tables.items() if reading.last_deck else ():
        if name in reading.homes and reading.homes[name] is None and uses(name, table):
            raise UsageError(
                f'"{old}" is used in {file_of(table.origin)}, which cannot be edited here', "Keep its name."
            )


def _replace(change: Change, find: Callable[[Any], Found], renamed: Callable[[str], str]) -> None:
    for file in change.reading.documents:
        texts = {path: str(value) for path, value in find(change[file].document) if isinstance(value, str | int)}
        if values := {path: new for path, text in texts.items() if (new := renamed(text)) != text}:
            change[file].set_values(values)


def _rekey(change: Change, find: Callable[[Any], Found], new: str) -> None:
    for file in change.reading.documents:
        for path, _ in list(find(change[file].document)):
            change[file].rename(path, new)


def _under(value: Any, *pattern: Any, path: Path = ()) -> Found:
    """All that these keys lead to. `...` stands for any key or index."""
    if not pattern:
        yield path, value
    elif pattern[0] is ... and isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _under(each, *pattern[1:], path=(*path, key))
    elif isinstance(value, dict) and pattern[0] in value:
        yield from _under(value[pattern[0]], *pattern[1:], path=(*path, pattern[0]))


def _has(document: Any, *pattern: Any) -> bool:
    return any(_under(document, *pattern))


def _leaves(found: Found) -> Found:
    for path, value in found:
        if isinstance(value, dict | list):
            yield from _leaves(_under(value, ..., path=path))
        else:
            yield path, value


def _naming(document: Any, what: str) -> Found:
    """The names under each key that names a "table", or a "label"."""
    for piece, pattern in (
        (Table, ("tables", ...)),
        (Entry, ("tables", ..., "entries", ...)),
        (Expectation, ("expect", ...)),
    ):
        for name, key in piece.KEYS.items():
            if key.names == what:
                yield from (each for each in _leaves(_under(document, *pattern, name)) if "with" not in each[0][4:])


def _items(document: Any) -> Found:
    for path, entry in _under(document, "tables", ..., "entries", ...):
        item = path[-1] if isinstance(path[-1], str) else entry.get("item") if isinstance(entry, dict) else entry
        yield (*path, "item"), item


def _formulas(document: Any, name: str) -> Found:
    """Those in which the name means the input, and not a `let` that hides it."""
    for path, table in _under(document, "tables", ...):
        yield from _under(table, "set", ..., path=path)
        for found in _under(table, "let", ..., path=path):
            yield found
            if found[0][-1] == name:
                break
        else:
            for pattern in [*zip(Table.keys_shaped("formula")), ("values", ...), ("slots", ..., "with", ...)]:
                yield from _under(table, *pattern, path=path)
            yield from (each for each in _under(table, "entries", ..., path=path) if isinstance(each[0][-1], str))
            for key in Entry.keys_shaped("formula", "formulas"):
                yield from _leaves(_under(table, "entries", ..., key, path=path))


def _texts(document: Any, name: str) -> Found:
    """Those in which the name is not that of a slot, a value or a `let`."""
    for path, table in _under(document, "tables", ...):
        for place, piece in [(path, table), *_under(table, "entries", ..., path=path)]:
            if not any(_has(it, key, name) for it, key in ((table, "let"), (piece, "values"), (piece, "slots"))):
                yield from _under(piece, "text", path=place)


def _rename_in_texts(change: Change, old: str, new: str) -> None:
    """A table that a text names is a slot of that name, which values may read too."""
    deck = change.reading.last_deck
    for file in change.reading.documents if deck is None or old not in (*deck.inputs, *deck.variables) else ():
        for path, text in list(_texts(change[file].document, old)):
            if _with_name(str(text), old, "", Template, is_slot=True) != str(text):
                if not all(map(is_name, new.split(" ")[:1])) or not re.fullmatch(r"\w+( \w+)*", new):
                    raise UsageError(
                        f'a text names "{old}", and could not name "{new}"', "Use letters, digits and spaces."
                    )
                _rename_in(change, file, path[:-1], old, new, ("text",), ("values", ...))


def _rename_in(change: Change, file: str, piece: Path, old: str, new: str, *patterns: tuple[Any, ...]) -> None:
    """A slot, in these formulas of a card or an entry."""
    for pattern in patterns:
        kind = Template if pattern == ("text",) else Formula
        for path, text in list(_under(value_at(change[file].document, piece, None), *pattern, path=piece)):
            if isinstance(text, str) and (renamed := _with_name(text, old, new, kind, is_slot=True)) != text:
                change[file].set_value(path, renamed)


def _with_name(text: str, old: str, new: str, kind: type[Formula] = Formula, is_slot: bool = False) -> str:
    with suppress(FormulaError):
        names = [node for node in kind(text).nodes() if isinstance(node, nodes.Name)]
        whole = [node for node in names if node.name == old and (kind is Template or not is_slot)]
        starts = {node.offset for node in whole + [it for it in names if is_slot and it.name.startswith(f"{old}.")]}
        return re.sub(re.escape(old), lambda found: new if found.start() in starts else old, text)
    return text
