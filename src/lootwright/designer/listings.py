"""The parts of a deck that are edited as rows and columns: entries, slots, inputs and checks."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, ClassVar, NamedTuple

from lootwright.designer import renaming
from lootwright.designer.cells import cell_text, cell_value, hints
from lootwright.designer.reading import Change, Reading, file_of, told
from lootwright.errors import UsageError
from lootwright.formats.document import long_entries, written_table
from lootwright.formats.editing_text import value_at
from lootwright.tables import Table
from lootwright.tables.origin import Path

KINDS = ("item", "table", "nothing")
_WAYS = ("weight", "chance", "always")


class Row(NamedTuple):
    """`file` is None if it cannot be edited. `base` names the table that it is inherited from."""

    file: str | None
    path: Path
    values: dict[str, Any]
    base: str = ""


class Listing:
    """The rows as one reading has them. Edits go into a Change."""

    noun: ClassVar[str]
    columns: ClassVar[dict[str, str]]  # each with what it means

    def __init__(self, reading: Reading, file: str | None, path: Path) -> None:
        self.reading = reading
        self.file = file
        self.path = path
        self.rows = list(self._read_rows())

    def cells(self, row: Row) -> dict[str, str]:
        return {key: cell_text(key, value) for key, value in row.values.items() if key in self.columns}

    def mistakes(self, row: Row) -> dict[str, str]:
        """By column. One that belongs to no column goes to the first."""
        found: dict[str, str] = {}
        for problem in self.reading.problems_at(row.file, row.path):
            key = self._column_of(problem.path[len(row.path) :])
            found.setdefault(key if key in self.columns else next(iter(self.columns)), told(problem))
        return found

    def set(self, change: Change, index: int, key: str, text: str) -> None:
        if index >= len(self.rows) or key not in self.columns:
            raise UsageError(f"there is no such {self.noun}\nAdd it first.")
        row = self.rows[index]
        if text != self.cells(row).get(key, ""):
            self._set(change, writable(row.file), row, key, cell_value(key, text))

    def add(self, change: Change, kind: str = "") -> None:
        raise NotImplementedError

    def remove(self, change: Change, indexes: Iterable[int]) -> None:
        for row in [self.rows[index] for index in sorted(indexes, reverse=True)]:
            change[writable(row.file)].remove(row.path)

    def move(self, change: Change, index: int, to: int) -> None:
        row, target = self.rows[index], self.rows[max(0, min(to, len(self.rows) - 1))]
        peers = [each.path for each in self.rows if (each.file, each.path[:-1]) == (row.file, row.path[:-1])]
        if target.file != row.file or target.path not in peers:
            raise UsageError("these rows are written in different places\nMove a row among those of its own table.")
        change[writable(row.file)].move(row.path, peers.index(target.path))

    def _read_rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def _column_of(self, inner: Path) -> str:
        return str(inner[0]) if inner else ""

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        put(change, file, (*row.path, key), value)


class Entries(Listing):
    noun = "entry"
    columns: ClassVar = {
        "name": "The item that it gives, or the table that it rolls.",
        "kind": "What it gives: an item, a roll of another table, or nothing.",
        **{key: hint for key, hint in hints("entry").items() if key not in KINDS},
    }

    def add(self, change: Change, kind: str = "") -> None:
        if kind == "table":
            entry: dict[str, Any] = {"table": spare_table(change, str(self.path[1]))}
        elif kind == "nothing":
            entry = {"nothing": True}
        else:
            entry = {"item": fresh("new item", [row.values["name"] for row in self.rows])}
        self.extend(change, [entry])

    def extend(self, change: Change, entries: Sequence[dict[str, Any]]) -> None:
        change[writable(self.file)].append(self.path, entries)

    def _read_rows(self) -> Iterable[Row]:
        name, deck = str(self.path[1]), self.reading.last_deck
        own = self.reading.table(name)
        if self.file and "extend" in own and deck and name in deck.tables:
            yield from self._inherited(deck.tables[name])
        yield from _entry_rows(self.file, self.path, own.get("entries"))

    def _inherited(self, table: Table) -> Iterable[Row]:
        written = long_entries(written_table(table).get("entries", []))
        listed: list[tuple[str, Path]] = []
        for entry, keys in zip(table.entries, written, strict=True):
            file, path = file_of(entry.origin), entry.origin.path[:3]
            if file is None or file not in self.reading.documents:
                yield _entry_row(None, entry.origin.path, keys)._replace(base=str(file or ""))
            elif (file, path) not in (*listed, (self.file, self.path)):
                listed.append((file, path))
                rows = _entry_rows(file, path, value_at(self.reading.documents[file], path, None))
                yield from (row._replace(base=str(path[1])) for row in rows)

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        path = (*row.path[:3], _position(self.reading, row))  # a name would not outlast the edit
        kind, name = row.values["kind"], row.values["name"]
        if key == "name" and value is None:
            raise UsageError("an entry needs a name\nType one, or delete the row.")
        if key == "name" and kind != "nothing":
            change[file].set_value((*path, kind), value)
            if kind == "item":
                renaming.follow_last_item(change, str(name), value)
        elif key in ("name", "kind"):
            new, name = (value, name) if key == "kind" else ("item", value)
            if new not in KINDS:
                raise UsageError(f"an entry cannot give {new}\nChoose item, table or nothing.")
            name = name or ("new item" if new == "item" else spare_table(change, str(self.path[1])))
            change[file].set_value((*path, new), True if new == "nothing" else name)
            change[file].remove((*path, kind)).move((*path, new), 0)
        else:
            is_short = isinstance(row.path[3], str)
            put(change, file, (*path, key), 1 if is_short and key == "weight" and value is None else value)
            for other in _WAYS if key in _WAYS and value is not None else ():
                if other != key:
                    change[file].remove((*path, other))


class Slots(Listing):
    noun = "slot"
    columns: ClassVar = {"slot": "The name of a part of the card.", "table": "The table that fills it."}

    def add(self, change: Change, kind: str = "") -> None:
        slot = fresh("part", [row.values["slot"] for row in self.rows])
        change[writable(self.file)].set_value((*self.path, slot), spare_table(change, str(self.path[1])))

    def _read_rows(self) -> Iterable[Row]:
        name, deck = str(self.path[1]), self.reading.last_deck
        own = self.reading.table(name)
        slots = own["slots"] if isinstance(own.get("slots"), dict) else {}
        if "extend" in own and deck and name in deck.tables:
            for slot, table in deck.tables[name].slots.items():
                if slot not in slots:
                    yield Row(None, (*self.path, slot), {"slot": slot, "table": table}, str(own["extend"]))
        yield from (Row(self.file, (*self.path, slot), {"slot": slot, "table": it}) for slot, it in slots.items())

    def _column_of(self, inner: Path) -> str:
        return "table"

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        if value is None:
            raise UsageError("a slot needs a name and a table\nType one, or delete the row.")
        if key == "table":
            change[file].set_value(row.path, value)
        else:
            renaming.rename_slot(change, file, row.path, value)


class Inputs(Listing):
    noun = "input"
    columns: ClassVar = {"input": "The name that formulas read.", "default": "Its default, which gives its type."}

    def add(self, change: Change, kind: str = "") -> None:
        name = fresh("level", [row.values["input"] for row in self.rows], "_")
        edited = change[writable(self.file)]
        is_first = "inputs" not in edited.document
        edited.set_value(("inputs", name), 1)
        if is_first and "tables" in edited.document and not edited.name.lower().endswith(".toml"):
            edited.move(("inputs",), list(edited.document).index("tables"))

    def _read_rows(self) -> Iterable[Row]:
        for file in self.reading.documents:
            for name, default in self.reading.map_at(file, self.path).items():
                yield Row(file, ("inputs", name), {"input": name, "default": default})

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        if key == "default":
            change[file].set_value(row.path, "" if value is None else value)
        elif value is None:
            raise UsageError("an input needs a name\nType one, or delete the row.")
        else:
            renaming.rename_input(change, str(row.path[1]), value)


class Checks(Listing):
    noun = "check"
    columns: ClassVar = hints("check")

    def add(self, change: Change, kind: str = "") -> None:
        tables = self.reading.last_deck.tables if self.reading.last_deck else {}
        pairs = ((name, entry.name) for name, table in tables.items() for entry in table.entries if entry.is_item)
        table, item = next(pairs, ("table", "item"))
        change[writable(self.file)].append(self.path, [{"table": table, "item": item, "chance": "0%..100%"}])

    def _read_rows(self) -> Iterable[Row]:
        listed = value_at(self.reading.documents.get(self.file or ""), self.path, None)
        for index, keys in enumerate(listed if isinstance(listed, list) else ()):
            yield Row(self.file, ("expect", index), keys if isinstance(keys, dict) else {})


def listing_of(reading: Reading, table: str) -> Listing:
    deck = reading.last_deck
    keys = reading.table(table)
    extends_card = "extend" in keys and deck and table in deck.tables and deck.tables[table].slots
    if "slots" in keys or extends_card:
        return Slots(reading, reading.homes[table], ("tables", table, "slots"))
    return Entries(reading, reading.homes[table], ("tables", table, "entries"))


def put(change: Change, file: str, path: Path, value: Any) -> None:
    """None takes the key away."""
    if value is None:
        change[file].remove(path)
    else:
        change[file].set_value(path, value)


def writable(file: str | None) -> str:
    if file is None:
        raise UsageError("this comes from a deck that cannot be edited here\nCopy its table into your deck first.")
    return file


def fresh(name: str, taken: Iterable[Any], joint: str = " ") -> str:
    used = set(map(str, taken))
    return next(each for each in (name if at == 1 else f"{name}{joint}{at}" for at in count(1)) if each not in used)


def add_table(change: Change, name: str, keys: dict[str, Any]) -> None:
    renaming.check_table_name(change.reading, name)
    change[change.reading.name].set_value(("tables", name), keys)


def new_table(change: Change, name: str) -> str:
    add_table(change, name, {"entries": [{"item": "new item"}]})
    return name


def spare_table(change: Change, user: str) -> str:
    """One for a new row to name: the last that nothing uses yet and that does not lead back, or else a new one."""
    reading = change.reading
    spare = [name for name, users in reading.users.items() if not users and not reading.children(name)]
    spare = [name for name in spare if name != user and reading.homes[name]]
    return spare[-1] if spare else new_table(change, fresh("new table", reading.homes))


def _entry_rows(file: str | None, path: Path, entries: Any) -> Iterable[Row]:
    if isinstance(entries, dict | list):
        places: Iterable[str | int] = entries if isinstance(entries, dict) else range(len(entries))
        for place, keys in zip(places, long_entries(entries), strict=True):
            yield _entry_row(file, (*path, place), keys)


def _entry_row(file: str | None, path: Path, keys: dict[str, Any]) -> Row:
    kind = next((each for each in KINDS if each in keys), "item")
    return Row(file, path, {**keys, "kind": kind, "name": None if kind == "nothing" else keys.get(kind)})


def _position(reading: Reading, row: Row) -> int:
    place = row.path[3]
    return place if isinstance(place, int) else list(reading.map_at(row.file, row.path[:3])).index(place)
