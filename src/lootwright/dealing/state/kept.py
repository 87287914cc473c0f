"""The result that a `once` table keeps, to and from plain JSON."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.state.save_format import LARGEST_PLAIN, damaged
from lootwright.errors import SaveError
from lootwright.portable import IN_PYTHON
from lootwright.tables import Deck, Drop, Entry
from lootwright.tables.drop import Label, copy_data, label_of, labelled
from lootwright.tables.entry import Limit

_PLAIN = (dict, list, tuple, str, int, float, bool)


def saved_id(entry: CompiledEntry, lasting: bool, is_shared: bool = False) -> str:
    """Unless it must be `lasting`, an entry with no name is filed under its position."""
    if IN_PYTHON and lasting and (is_shared or entry.source.lasting_id is None):
        raise SaveError(
            f'table "{entry.owner.name}", entry {entry.index + 1}: it has no name of its own to save it under',
            'Give it one, as in Entry(item, id="crown").',
        )
    return entry.id


def entry_at(program: Program, place: Mapping[str, Any]) -> CompiledEntry | None:
    if IN_PYTHON and "index" in place:
        return program.table(place["table"]).entries[int(place["index"])]
    entries = (
        program.table(place["table"]).entries_with_id(place["id"]) if place["table"] in program.deck.tables else []
    )
    return entries[0] if entries else None


def written_drop(drop: Drop, table: CompiledTable, program: Program, lasting: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "item": drop.name,
        "quantity": str(drop.quantity) if _is_long(drop.quantity) else drop.quantity,
    }
    if lasting and not _is_json(drop.data):
        fields["typed_data"] = _typed(drop.data)
    else:
        fields["data"] = copy_data(drop.data)
    if IN_PYTHON and type(drop.item) is not str:
        entry = program.find(table.name, drop.entry or drop.item, nested=True)[0]
        is_shared = any(each.item is not entry.item for each in entry.owner.entries_with_id(entry.id))
        place = {"id": saved_id(entry, lasting, is_shared)} if lasting else {"index": entry.index}
        fields["entry"] = {"table": entry.owner.name, **place}
    elif drop.name not in program.deck.items_under(table.name):
        fields["added"] = True  # by a hook, so it is no sign of a patch that the table cannot give it
    if drop.has_text:
        fields["text"] = drop.text
    if drop.tags:
        fields["tags"] = sorted(drop.tags)
    if limits := label_of(drop).limits:
        fields["limits"] = [[slot, list(limit.names), limit.refused] for slot, limit in limits]
    if drop.parts:
        fields["parts"] = [
            [slot, [written_drop(each, table, program, lasting) for each in parts]]
            for slot, parts in drop.parts.items()
        ]
    return fields


def read_drop(fields: Mapping[str, Any], program: Program) -> Drop:
    item = fields["item"]
    source: Entry | None = Entry(item) if IN_PYTHON else None
    if IN_PYTHON and "entry" in fields and (entry := entry_at(program, fields["entry"])):
        item, source = entry.item, entry.source
    parts = {slot: [read_drop(each, program) for each in drops] for slot, drops in fields.get("parts", ())}
    limits = tuple((slot, Limit(tuple(names), refused)) for slot, names, refused in fields.get("limits", ()))
    serial = program.serial(source) if IN_PYTHON and source else program.serial_by_name(item)
    label = Label(item, source, frozenset(fields.get("tags", ())), limits, serial, parts or None)
    label.text = fields.get("text")
    data = _untyped(fields["typed_data"], program.deck) if "typed_data" in fields else copy_data(fields.get("data"))
    return labelled(label, Fraction(fields["quantity"]).numerator, data)


def has_its_objects(kept: list[dict[str, Any]], program: Program) -> bool:
    """Whether the deck still has each of the Python objects among these."""
    entries = [entry_at(program, each["entry"]) for each in each_written(kept) if "entry" in each]
    return all(entry is not None and entry.source.is_item for entry in entries)


def each_written(kept: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each drop, and then its parts."""
    found = []
    for fields in kept:
        found.append(fields)
        for _, parts in fields.get("parts", ()):
            found += each_written(parts)
    return found


def withdrawn(kept: list[dict[str, Any]], table: str, program: Program) -> list[dict[str, Any]]:
    """The drops and parts that the table can no longer give."""
    known = program.deck.items_under(table)
    return [each for each in each_written(kept) if not (each["item"] in known or "entry" in each or "added" in each)]


def _is_json(value: Any) -> bool:
    """JSON would turn a tuple into a list, any key into text, and a subclass into its base."""
    if type(value) is dict:
        return all(type(key) is str and _is_json(each) for key, each in value.items())
    if type(value) is list:
        return all(_is_json(each) for each in value)
    return not (type(value) is tuple or _is_long(value) or (IN_PYTHON and _is_subclassed(value)))


def _is_long(value: Any) -> bool:
    return type(value) is int and abs(value) > LARGEST_PLAIN


def _is_subclassed(value: Any) -> bool:
    return isinstance(value, _PLAIN) and type(value) not in _PLAIN


def _typed(value: Any) -> Any:
    typed = value
    if isinstance(value, dict):
        typed = {"map": [[_typed(key), _typed(each)] for key, each in value.items()]}
    elif isinstance(value, list):
        typed = [_typed(each) for each in value]
    elif isinstance(value, tuple):
        typed = {"tuple": [_typed(each) for each in value]}
    elif _is_long(value):
        typed = {"whole": str(value)}
    return {"like": typed, "type": type(value).__name__} if IN_PYTHON and _is_subclassed(value) else typed


def _untyped(value: Any, deck: Deck) -> Any:
    if isinstance(value, list):
        return [_untyped(each, deck) for each in value]
    if not isinstance(value, dict):
        return value
    if type(value.get("map")) is list and all(type(pair) is list and len(pair) == 2 for pair in value["map"]):
        return {_untyped(key, deck): _untyped(each, deck) for key, each in value["map"]}
    if type(value.get("tuple")) is list:
        return tuple(_untyped(value["tuple"], deck))
    if type(value.get("whole")) is str and re.fullmatch("-?[0-9]{1,4000}", value["whole"]):
        return Fraction(value["whole"]).numerator
    if "like" not in value or "type" not in value:
        raise damaged("", "a kept result")
    plain = _untyped(value["like"], deck)
    return _like(plain, value["type"], deck) if IN_PYTHON else plain


def _like(plain: Any, type_name: str, deck: Deck) -> Any:
    """Loading a save imports no class, so this takes the equal value of that type from the deck's data, if any."""
    values = [entry.data for table in deck.tables.values() for entry in table.entries if entry.data is not None]
    for value in values:
        values += (
            [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, tuple | list) else ()
        )
    return copy_data(next((each for each in values if type(each).__name__ == type_name and each == plain), plain))
