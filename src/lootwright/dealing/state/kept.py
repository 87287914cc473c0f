"""The result that a `once` table keeps, to and from plain JSON."""

from collections.abc import Iterator, Mapping
from typing import Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.errors import SaveError
from lootwright.tables import Drop, Entry
from lootwright.tables.drop import Label, copy_data, label_of, labelled
from lootwright.tables.entry import Limit


def saved_id(entry: CompiledEntry, lasting: bool, is_shared: bool = False) -> str:
    """Unless it must be `lasting`, an entry with no name is filed under its position."""
    if lasting and (is_shared or entry.source.lasting_id is None):
        raise SaveError(
            f'table "{entry.owner.name}", entry {entry.index + 1}: it has no name of its own to save it under',
            'Give it one, as in Entry(item, id="crown").',
        )
    return entry.id


def entry_at(program: Program, place: Mapping[str, Any]) -> CompiledEntry | None:
    if "index" in place:
        return program.table(place["table"]).entries[int(place["index"])]
    entries = (
        program.table(place["table"]).entries_with_id(place["id"]) if place["table"] in program.deck.tables else []
    )
    return entries[0] if entries else None


def written_drop(drop: Drop, table: CompiledTable, program: Program, lasting: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {"item": drop.name, "quantity": drop.quantity}
    if lasting and not _is_json(drop.data):
        fields["typed_data"] = _typed(drop.data)
    else:
        fields["data"] = copy_data(drop.data)
    if type(drop.item) is not str:
        entry = program.find(table.name, drop.entry or drop.item, nested=True)[0]
        is_shared = any(each.item is not entry.item for each in entry.owner.entries_with_id(entry.id))
        place = {"id": saved_id(entry, lasting, is_shared)} if lasting else {"index": entry.index}
        fields["entry"] = {"table": entry.owner.name, **place}
    elif drop.name not in program.deck.items_under(table.name):
        fields["added"] = True  # by a hook, so it is no sign of a patch that the table cannot give it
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
    """Raises LookupError if it is a Python object that the deck no longer has."""
    source = Entry(fields["item"])
    if "entry" in fields:
        entry = entry_at(program, fields["entry"])
        if entry is None or not entry.source.is_item:
            raise LookupError
        source = entry.source
    parts = {slot: [read_drop(each, program) for each in drops] for slot, drops in fields.get("parts", ())}
    limits = tuple((slot, Limit(tuple(names), refused)) for slot, names, refused in fields.get("limits", ()))
    label = Label(source.item, source, frozenset(fields.get("tags", ())), limits, program.serial(source), parts or None)
    data = _untyped(fields["typed_data"]) if "typed_data" in fields else copy_data(fields.get("data"))
    return labelled(label, fields["quantity"], data)


def with_parts(kept: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for fields in kept:
        yield fields
        for _, parts in fields.get("parts", ()):
            yield from with_parts(parts)


def withdrawn(kept: list[dict[str, Any]], table: str, program: Program) -> list[dict[str, Any]]:
    """The drops and parts that the table can no longer give."""
    known = program.deck.items_under(table)
    return [each for each in with_parts(kept) if not (each["item"] in known or "entry" in each or "added" in each)]


def _is_json(value: Any) -> bool:
    """JSON would turn a tuple into a list, and any key into text."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(each) for key, each in value.items())
    return all(map(_is_json, value)) if isinstance(value, list) else not isinstance(value, tuple)


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {"map": [[_typed(key), _typed(each)] for key, each in value.items()]}
    if isinstance(value, tuple):
        return {"tuple": list(map(_typed, value))}
    return list(map(_typed, value)) if isinstance(value, list) else value


def _untyped(value: Any) -> Any:
    match value:
        case {"map": list(pairs)}:
            return {_untyped(key): _untyped(each) for key, each in pairs}
        case {"tuple": list(values)}:
            return tuple(map(_untyped, values))
    return list(map(_untyped, value)) if isinstance(value, list) else value
