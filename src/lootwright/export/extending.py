"""Adds plain entries to a compiled table, as `extend` in a deck file would. It runs in the exported code.

A program's shortcuts never change what a seed gives. So where a new entry could spoil one, it is only switched off.
"""

from fractions import Fraction
from functools import partial
from typing import Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.program.override import plain_rate
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, salt_of
from lootwright.errors import UsageError, did_you_mean
from lootwright.formulas import Formula
from lootwright.tables import Entry
from lootwright.tables.drop import Label
from lootwright.tables.graph import reachable

_KINDS = {
    **{"item": "text", "table": "text", "weight": "", "chance": "", "quantity": "a whole number, from 0 up"},
    **{
        "stock": "a whole number, from 0 up",
        "unique": "true or false",
        "tags": "a list of texts",
        "data": "what JSON can hold",
    },
}


def extend(program: Program, name: Any, entries: Any) -> None:
    """For a program that has not rolled. An error leaves it half done."""
    table = program.table(name)
    if table.card is not None:
        raise UsageError(
            f'table "{table.name}" is a card, which has no entries', "Extend the table of one of its slots."
        )
    if not isinstance(entries, list):
        raise UsageError(
            f'table "{table.name}": the new entries must be a list', 'Write [{ item: "comet", weight: 2 }].'
        )
    place = len(table.entries)
    for each in [table.name, *program.deck._heirs.get(table.name, [])]:
        if each in program.tables:
            _insert(program, program.tables[each], place, entries)


def _insert(program: Program, table: CompiledTable, place: int, entries: list[Any]) -> None:
    """A table that extends another has its own entries after those."""
    added: list[CompiledEntry] = []
    for given in entries:
        try:
            added.append(_entry(program, table, _checked(given)))
        except UsageError as error:
            raise UsageError(f'table "{table.name}", new entry {len(added) + 1}: {error.cause}', error.fix) from None
    end = len(table.entries) - len(added)
    table.entries = [*table.entries[:place], *added, *table.entries[place:end]]
    table.source.entries = (*table.source.entries, *[entry.source for entry in added])
    table.stocked, table.ids = [], None
    for index, entry in enumerate(table.entries):
        entry.index = entry.key = index
        if entry.stock >= 0:
            entry.shelf = len(table.stocked)
            table.stocked.append(entry)
    table.refills_when_empty = table.source.refill == "empty" and len(table.stocked) > 0
    if any(entry.child is not None or entry.stock >= 0 or entry.unique or entry.way != "weight" for entry in added):
        _without_shortcuts(program, table, [entry.child for entry in added if entry.child is not None])


def _checked(given: Any) -> dict[str, Any]:
    keys: dict[str, Any] = given if isinstance(given, dict) else {"item": given}
    keys = {key: value for key, value in keys.items() if value is not None}
    for key, value in keys.items():
        if key not in _KINDS:
            raise UsageError(f"it cannot have the key {key!r:.40}", did_you_mean(f"{key}", _KINDS, "keys"))
        if not _fits(key, value):
            raise UsageError(f"{key} is {_KINDS[key]}, not {value!r:.40}")
    if ("item" in keys) == ("table" in keys):
        raise UsageError("an entry gives an item or a table", "Give it one of the two.")
    if "weight" in keys and "chance" in keys:
        raise UsageError("an entry has both weight and chance", "Keep one.")
    if "table" in keys and not isinstance(keys.get("data", {}), dict):
        raise UsageError("a table entry's data is added to its drops'", "Give a map.")
    return keys


def _fits(key: str, value: Any) -> bool:
    if key in ("item", "table"):
        return isinstance(value, str) and value.replace(" ", "") != "" and value.count("\n") == 0
    if key in ("quantity", "stock"):
        return type(value) is int and 0 <= value <= 1_000_000_000_000_000
    if key == "tags":
        return isinstance(value, list) and all(_fits("item", each) for each in value)
    return _is_json(value) if key == "data" else key != "unique" or isinstance(value, bool)


def _is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(each) for key, each in value.items())
    if isinstance(value, list):
        return all(_is_json(each) for each in value)
    if type(value) is float:
        return -1.7976931348623157e308 <= float(value) <= 1.7976931348623157e308
    return value is None or isinstance(value, int | str | Fraction)


def _entry(program: Program, table: CompiledTable, keys: dict[str, Any]) -> CompiledEntry:
    child = program.table(keys["table"]) if "table" in keys else None
    source: Entry = _source(keys, keys["item"] if child is None else child.name)
    source.origin = table.source.origin
    entry = CompiledEntry.__new__(CompiledEntry)
    entry.source, entry.owner, entry.child = source, table, child
    entry.name = entry.id = source.name
    entry.serial = program.serial_by_name(source.name) if child is None else -1
    entry.way, entry.cost, entry.unique = table.source.way_of(source), 1, keys.get("unique", False)
    entry.stock, entry.cooldown = keys.get("stock", -1), table.source.cooldown or 0
    entry.salt = salt_of(entry.id) if table.is_stable else 0
    entry.counter = entry.shelf = -1
    entry.tags = frozenset(keys.get("tags", ()))
    entry.limits = entry.inputs = entry.values = entry.sets = ()
    entry.label = Label(keys.get("item"), source, entry.tags, (), entry.serial)
    entry.marks_drops, entry.has_data = bool(entry.tags), source.data is not None
    entry.passes_down = entry.marks_drops or entry.has_data
    entry.fixed_quantity = keys.get("quantity", 1)
    _check_beside(table, entry, "weight" in keys)

    table.entries.append(entry)
    if entry.cooldown:
        table.cooling.append(entry)
    if entry.stock >= 0:
        table.never_stocked += entry.stock == 0
        table.keeps_state = True
    deck = program.deck
    for tag in keys.get("tags", ()):
        deck.tags[tag] = None  # type: ignore[index]
    if child is None:
        deck.item_names[entry.name] = None  # type: ignore[index]
    elif child is not table:
        deck._children[table.name] = [*deck._children[table.name], child.name]
        deck.top_tables = [name for name in deck.top_tables if name != child.name]
    return entry


def _source(keys: dict[str, Any], name: str) -> Entry:
    source = Entry.__new__(Entry)
    source.name, source.is_item = name, "item" in keys  # type: ignore[misc]
    source.table = None if source.is_item else name
    source.data, source.cost = keys.get("data"), 1
    source.weight = _constant(plain_rate("weight", keys.get("weight", 1)))
    source.chance = _constant(plain_rate("chance", keys["chance"])) if "chance" in keys else None
    return source


def _constant(number: Any) -> Formula:
    formula = Formula.__new__(Formula)
    formula.constant, formula.names = number, frozenset()
    return formula


def _check_beside(table: CompiledTable, entry: CompiledEntry, has_weight: bool) -> None:
    if has_weight and table.takes_first:
        raise UsageError('"mode: first" has no use for weight', "Give a chance, or none to make the entry certain.")
    if _needs_id(entry) and any(each.id == entry.id and _needs_id(each) for each in table.entries):
        raise UsageError(f'two entries keep state under the id "{entry.id}"', "Give the new one another name.")
    used = sum([each.cost for each in table.entries if each.way == "always" and each.when is None and each.stock < 0])
    if entry.way == "weight" and used > 0 and 0 <= table.fixed_picks <= used:
        raise UsageError('"always" entries use up every pick, so it could never drop', "Give it a chance.")


def _needs_id(entry: CompiledEntry) -> bool:
    return entry.owner.is_stable or entry.stock >= 0 or entry.cooldown > 0 or entry.counter >= 0


def _without_shortcuts(program: Program, changed: CompiledTable, children: list[CompiledTable]) -> None:
    """In the table, and in all that reach it."""
    users: dict[CompiledTable, list[CompiledTable]] = {}
    every: list[CompiledTable] = reachable(list(program.tables.values()), _below)
    for table in every:
        for child in _below(table):
            users.setdefault(child, []).append(table)
    above: list[CompiledTable] = reachable([changed], partial(_users_of, users))
    for table in above:
        table.needs_checks = table.reaches_state = True
        table.only_picks = False
        for child in children:
            table.is_surely_live = False
            table.may_set = table.may_set | child.may_set
            table.reads_drops |= child.reads_drops
        for entry in table.entries:
            entry.is_shortcut = entry.follows_inputs = False
            entry.needs_guard |= entry.child is not None and entry.marks_drops


def _users_of(users: dict[CompiledTable, list[CompiledTable]], table: CompiledTable) -> list[CompiledTable]:
    return users.get(table, [])


def _below(table: CompiledTable) -> list[CompiledTable]:
    return [*[entry.child for entry in table.entries if entry.child is not None], *[child for _, child in table.slots]]
