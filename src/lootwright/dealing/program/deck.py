"""All that is worked out once for a deck, and shared by its dealers."""

from collections.abc import Hashable
from threading import Lock
from typing import TYPE_CHECKING, Any

from lootwright.dealing.program.guards import Guard
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.errors import UsageError, did_you_mean
from lootwright.portable import IN_PYTHON
from lootwright.tables import Deck, Entry
from lootwright.tables.fields import name_of
from lootwright.tables.graph import components
from lootwright.tables.inputs import checked_inputs
from lootwright.tables.item_names import ItemNames

if TYPE_CHECKING:
    from lootwright.dealing.state.sketches import Traits

_REMEMBERED = 1024


def program_of(deck: Deck) -> "Program":
    program: Program = vars(deck).get("_program") or vars(deck).setdefault("_program", Program(deck))
    return program


class Program:
    """A table is compiled when it is first needed, so a large deck costs only for what is rolled."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        self.tables: dict[str, CompiledTable] = {}
        self.defaults: Scope = dict(deck.inputs)
        self.variables: Scope = dict(deck.variables)  # their first values
        self.names = ItemNames(deck)
        self.items: list[Entry] = []  # by serial, the first entry that gives each
        self.families: dict[str, dict[str, Traits]] = {}  # by each named table, the unnamed ones in it
        self.memo: dict[str, Any] = {}  # for what other packages work out, and keep as long as the deck
        self._serials: dict[Hashable, int] = {}
        self._known_inputs: dict[Hashable, dict[str, Any]] = {}
        self._known_filters: dict[Hashable, Guard] = {}
        self._recent_inputs: tuple[dict[str, Any], dict[str, Any]] = ({}, self.defaults)
        self._lock = Lock()

    def table(self, name: str | None) -> CompiledTable:
        name = self.deck.table_name(name)
        if IN_PYTHON and name not in self.tables:
            with self._lock:
                self.compile([name])
        return self.tables[name]

    def inputs(self, given: Scope) -> Scope:
        """All the inputs of a roll. Equal calls get the same dict, by which tables know their weights again."""
        recent = self._recent_inputs
        if given is recent[0] or _are_identical(given, recent[0]):
            return recent[1]
        if IN_PYTHON and "inputs" in given and "inputs" not in self.defaults:  # as the other calls take them
            given = {**(given.pop("inputs") or {}), **given}
        for value in given.values():
            if type(value) not in (int, str, bool, float):  # it could change, or not be hashable
                return self._checked(given)
        key = (*given.items(), *[type(value) for value in given.values()])
        inputs = self._known_inputs.get(key)
        if inputs is None:
            inputs = _remember(self._known_inputs, key, self._checked(given))
        self._recent_inputs = (given, inputs)
        return inputs

    def _checked(self, given: Scope) -> Scope:
        inputs = {**self.defaults, **checked_inputs(self.defaults, given)}
        if IN_PYTHON:
            for source in self.deck.sources:
                source.check_inputs(inputs)
        return inputs

    def filter(self, only: Any, exclude: Any) -> Guard:
        key = (None if only is None else _names(only), frozenset() if exclude is None else _names(exclude))
        guard = self._known_filters.get(key)
        if guard is None:
            for name in sorted(key[1].union(key[0] or ())):
                if name not in self.deck.tags and name not in self.deck.item_names:
                    fix = did_you_mean(name, [*self.deck.tags, *self.deck.item_names], "tags and items")
                    raise UsageError(f'the deck has no tag or item "{name}"', fix)
            guard = _remember(self._known_filters, key, Guard(key[0], key[1]))
        return guard

    def find(self, table_name: str | None, wanted: Any, nested: bool = False) -> list[CompiledEntry]:
        """The entries of a table that have this id, or give this. With `nested`, those of the nearest table."""
        top = self.table(table_name)
        name = wanted.name if IN_PYTHON and isinstance(wanted, Entry) else name_of(wanted)
        tables = [top]
        for table in tables:
            if IN_PYTHON and isinstance(wanted, Entry):
                found = [
                    entry
                    for entry in table.entries_with_id(wanted.lasting_id or "") or table.entries
                    if entry.source is wanted
                ]
            elif not IN_PYTHON or isinstance(wanted, str):
                found = table.entries_with_id(str(name)) or [entry for entry in table.entries if entry.name == name]
            else:
                found = [entry for entry in table.entries if _gives(entry, wanted)]
            if found:
                return found
            if nested and table is top:
                tables += [self.tables[each] for each in self.deck.tables_under(top.name)[1:]]
        if not isinstance(wanted, str) and name is not None:
            return self.find(table_name, name, nested)  # an object that was made from the item, and has its name
        fix = did_you_mean(name, [entry.id for table in tables for entry in table.entries], "entries")
        raise UsageError(f'table "{top.name}" has no entry "{name}"', fix)

    def serial(self, entry: Entry) -> int:
        try:
            serial = self._serials.setdefault(entry.item, len(self.items))
        except TypeError:
            serial = self._serials.setdefault((Program, id(entry.item)), len(self.items))
        if serial == len(self.items):
            self.items.append(entry)
        return serial

    def serial_by_name(self, name: str) -> int:
        """For exported code, where every item is text."""
        return self._serials.setdefault(name, len(self._serials))

    def compile(self, tops: list[str]) -> None:
        """These tables, and all that they reach."""
        tables = self.tables.copy()
        for group in components([top for top in tops if top not in tables], self._uncompiled):
            for name in group:
                tables[name] = CompiledTable(name, self.deck.tables[name], self.deck.analysis.of(name), self.names)
            for name in group:
                tables[name].link(self.deck, tables, self.serial)
            _find_shortcuts([tables[name] for name in group])
        self.tables = tables  # other threads see only finished tables

    def _uncompiled(self, name: str) -> list[str]:
        return [child for child in self.deck.children(name) if child not in self.tables]


def _find_shortcuts(group: list[CompiledTable]) -> None:
    """Find which checks these tables, which all reach each other, can do without."""
    own = set(group)
    for table in group:
        table.needs_checks = table.keeps_state or table.is_stable or any(map(_needs_checks, table.entries))
        table.only_picks = _only_picks(table)
    for entry in [entry for table in group for entry in table.entries]:
        if entry.child is None:
            entry.is_bare = (entry.fixed_quantity or 0) >= 1 and not (entry.values or entry.text or entry.sets)
            continue
        is_bare = entry.fixed_quantity == 1 and not (entry.inputs or entry.limits or entry.owner.let)
        is_bare &= not (entry.sets or entry.gives_by_variables)
        entry.follows_inputs = not (entry.inputs or entry.child.reaches_state or entry.child.calls_functions)
        entry.is_shortcut = (
            is_bare and entry.child.only_picks and entry.child.fixed_picks == 1 and entry.child not in own
        )


def _only_picks(table: CompiledTable) -> bool:
    is_bare = table.source.given.keys() <= {"entries", "picks"} and table.fixed_picks >= 0 and not table.needs_checks
    is_bare &= not table.variables
    return is_bare and table.is_surely_live and all(entry.source.is_weighted for entry in table.entries)


def _needs_checks(entry: CompiledEntry) -> bool:
    leads_on = entry.child is None or (entry.child.is_surely_live and not entry.needs_guard)
    return entry.unique or entry.cost != 1 or not leads_on


def _are_identical(given: Scope, known: Scope) -> bool:
    if len(given) != len(known):
        return False
    for name, value in given.items():
        other = known.get(name)
        if other is None or (value is not other and (type(value) is not type(other) or value != other)):
            return False
    return True


def _gives(entry: CompiledEntry, thing: Any) -> bool:
    return entry.source.is_item and entry.item is thing


def _names(things: Any) -> frozenset[str]:
    listed = things if isinstance(things, list | tuple | set | frozenset) else [things]
    return frozenset([name_of(each) or type(each).__name__ for each in listed])


def _remember(known: dict[Hashable, Any], key: Hashable, value: Any) -> Any:
    if len(known) >= _REMEMBERED:
        known.clear()
    known[key] = value
    return value
