"""The parts of a deck that are edited as rows and columns: entries, slots, inputs, variables and checks."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from lootwright.designer import renaming
from lootwright.designer.cells import cell_text, cell_value, hints
from lootwright.designer.reading import Change, Reading, file_of, problems_at, told
from lootwright.errors import Problem, UsageError
from lootwright.formats.document import long_entries, written_table
from lootwright.formats.editing import EditedFile
from lootwright.formats.editing.text import value_at
from lootwright.formulas.prose import with_article
from lootwright.tables import Table
from lootwright.tables.origin import Path

KINDS = ("item", "table", "nothing")
WAYS = ("weight", "chance", "always")
Cells = Mapping[str, str]  # the texts of a row, by column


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

    @property
    def first_column(self) -> str:
        return next(iter(self.columns))

    def cells(self, row: Row) -> dict[str, str]:
        return {key: cell_text(key, value) for key, value in row.values.items() if key in self.columns}

    def mistakes(self, row: Row, problems: Iterable[Problem] | None = None) -> dict[str, str]:
        """By column: the reading's own, or these. One that belongs to no column goes to the first."""
        found: dict[str, str] = {}
        for problem in problems_at(self.reading.problems if problems is None else problems, row.file, row.path):
            key = self._column_of(problem.path[len(row.path) :])
            found.setdefault(key if key in self.columns else self.first_column, told(problem))
        return found

    def set(self, change: Change, index: int, key: str, text: str) -> None:
        """An index past the last row makes a new one."""
        if index >= len(self.rows):
            self.add(change, [{key: text}])
        elif text != self.cells(row := self.rows[index]).get(key, ""):
            self._set(change, writable(row.file), row, key, cell_value(key, text))

    def fill(self, change: Change, index: int, cells: Cells) -> None:
        """Several cells of a row that is there. Its name goes last, since the others are found by it."""
        for key in sorted(cells, key=lambda key: key == self.first_column):
            self.set(change, index, key, cells[key])

    def add(self, change: Change, rows: Iterable[Cells]) -> None:
        """Only from what the user has given, so that no made-up name gets into a file. Blank rows are passed over."""
        filled = [{key: cell_value(key, text) for key, text in cells.items() if text.strip()} for cells in rows]
        filled = [{key: value for key, value in values.items() if value is not None} for values in filled if values]
        if any(self.first_column not in values and values.get("kind") != "nothing" for values in filled):
            raise UsageError(f"a new {self.noun} needs more than this", f"Fill in its {self.first_column} first.")
        if filled:
            self._add(change[writable(self.file)], filled)

    def remove(self, change: Change, indexes: Iterable[int]) -> None:
        for row in [self.rows[index] for index in sorted(indexes, reverse=True) if index < len(self.rows)]:
            change[writable(row.file)].remove(row.path)

    def move(self, change: Change, index: int, to: int) -> None:
        if index >= len(self.rows):
            return
        row, target = self.rows[index], self.rows[max(0, min(to, len(self.rows) - 1))]
        peers = [each.path for each in self.rows if (each.file, each.path[:-1]) == (row.file, row.path[:-1])]
        if target.file != row.file or target.path not in peers:
            raise UsageError("these rows are written in different places", "Move a row among those of its own table.")
        change[writable(row.file)].move(row.path, peers.index(target.path))

    def _read_rows(self) -> Iterable[Row]:
        raise NotImplementedError

    def _add(self, file: EditedFile, rows: list[dict[str, Any]]) -> None:
        file.append(self.path, rows)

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

    def fill(self, change: Change, index: int, cells: Cells) -> None:
        """A name here makes it another entry, and is no renaming: limits and checks do not follow."""
        row = self.rows[index]
        kind, name = cells.get("kind") or row.values["kind"], cells.get("name") or row.values["name"]
        for key in sorted(cells.keys() - {"name", "kind"}, key=lambda key: (bool(cells[key]), key)):
            self.set(change, index, key, cells[key])
        if (kind, name) != (row.values["kind"], row.values["name"]):
            self._give(change[writable(row.file)], row, kind, name)

    def _add(self, file: EditedFile, rows: list[dict[str, Any]]) -> None:
        file.append(self.path, [_gives(keys.pop("kind", "item"), keys.pop("name", None)) | keys for keys in rows])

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
        kind, name = row.values["kind"], row.values["name"]
        if key == "kind":
            self._give(change[file], row, value, name)
        elif key == "name":
            self._give(change[file], row, "item" if kind == "nothing" else kind, value)
            if kind == "item" and value != name:
                has_twin = any(each.values.get("item") == value for each in self.rows)
                renaming.follow_entry(change, str(name), value, has_twin)
        else:
            path, is_short = self._lasting_path(row), isinstance(row.path[3], str)
            put(change, file, (*path, key), 1 if is_short and key == "weight" and value is None else value)
            for other in WAYS if key in WAYS and value is not None else ():
                if other != key:
                    change[file].remove((*path, other))

    def _give(self, file: EditedFile, row: Row, kind: str, name: str | None) -> None:
        path = self._lasting_path(row)
        file.set_value((*path, kind), _gives(kind, name)[kind])
        if kind != row.values["kind"]:
            file.remove((*path, row.values["kind"])).move((*path, kind), 0)

    def _lasting_path(self, row: Row) -> Path:
        """By position, since a name would not outlast the edit."""
        entries, place = row.path[:3], row.path[3]
        return *entries, place if isinstance(place, int) else list(self.reading.map_at(row.file, entries)).index(place)


class Slots(Listing):
    noun = "slot"
    columns: ClassVar = {
        "slot": "The name of a part of the card.",
        "table": "The table that fills it.",
        "with": "Inputs for that table. They may read the slots above, as in kind: base.kind.",
    }

    def _add(self, file: EditedFile, rows: list[dict[str, Any]]) -> None:
        for keys in rows:
            _check_is_new(keys["slot"], value_at(file.document, self.path, None), "a slot")
            file.set_value((*self.path, keys["slot"]), _slot(keys.get("table", keys["slot"]), keys.get("with")))

    def _read_rows(self) -> Iterable[Row]:
        name, deck = str(self.path[1]), self.reading.last_deck
        own = self.reading.table(name)
        slots = own["slots"] if isinstance(own.get("slots"), dict) else {}
        if "extend" in own and deck and name in deck.tables:
            for slot, written in written_table(deck.tables[name]).get("slots", {}).items():
                if slot not in slots:
                    yield Row(None, (*self.path, slot), _slot_cells(slot, written), str(own["extend"]))
        yield from (Row(self.file, (*self.path, slot), _slot_cells(slot, it)) for slot, it in slots.items())

    def _column_of(self, inner: Path) -> str:
        return "with" if inner[:1] == ("with",) else "table"

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        if value is None and key != "with":
            raise UsageError("a slot needs a name and a table", "Type one, or delete the row.")
        if key == "slot":
            renaming.rename_slot(change, file, row.path, value)
        else:
            now = _slot_cells("", value_at(change[file].document, row.path, None)) | {key: value}
            change[file].set_value(row.path, _slot(now.get("table"), now.get("with")))


class Inputs(Listing):
    noun = "input"
    columns: ClassVar = {"input": "The name that formulas read.", "default": "Its default, which gives its type."}
    blank: ClassVar[Any] = ""  # the value of an emptied cell
    first: ClassVar[int] = 1  # and of a new row

    def _add(self, file: EditedFile, rows: list[dict[str, Any]]) -> None:
        key, (_, value) = str(self.path[0]), self.columns
        is_first = key not in file.document
        for keys in rows:
            taken = [*(row.path[1] for row in self.rows), *file.document.get(key, ())]
            _check_is_new(keys[self.noun], taken, with_article(self.noun))
            file.set_value((key, keys[self.noun]), keys.get(value, self.first))
        if is_first and "tables" in file.document and not file.name.lower().endswith(".toml"):
            file.move((key,), list(file.document).index("tables"))

    def _read_rows(self) -> Iterable[Row]:
        for file in self.reading.documents:
            for pair in self.reading.map_at(file, self.path).items():
                yield Row(file, (*self.path, pair[0]), dict(zip(self.columns, pair, strict=True)))

    def _set(self, change: Change, file: str, row: Row, key: str, value: Any) -> None:
        if key != self.noun:
            change[file].set_value(row.path, self.blank if value is None else value)
        elif value is None:
            raise UsageError(f"{with_article(self.noun)} needs a name", "Type one, or delete the row.")
        else:
            renaming.rename_input(change, str(row.path[1]), value)


class Variables(Inputs):
    noun = "variable"
    columns: ClassVar = {"variable": "The name that formulas read and set.", "first value": "A whole number."}
    blank = first = 0


class Checks(Listing):
    noun = "check"
    columns: ClassVar = hints("check")

    def _read_rows(self) -> Iterable[Row]:
        listed = value_at(self.reading.documents.get(self.file or ""), self.path, None)
        for index, keys in enumerate(listed if isinstance(listed, list) else ()):
            yield Row(self.file, ("expect", index), keys if isinstance(keys, dict) else {})


def listing_of(reading: Reading, table: str) -> Listing:
    deck = reading.last_deck
    keys = reading.table(table)
    extends_card = "extend" in keys and deck and table in deck.tables and deck.tables[table].slots
    if "slots" in keys or extends_card or ("text" in keys and "entries" not in keys):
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
        raise UsageError("this comes from a deck that cannot be edited here", "Copy its table into your deck first.")
    return file


def add_table(change: Change, name: str, keys: dict[str, Any]) -> None:
    renaming.check_table_name(change.reading, name)
    change[change.reading.name].set_value(("tables", name), keys)


def _gives(kind: str, name: str | None) -> dict[str, Any]:
    if kind not in KINDS:
        raise UsageError(f"an entry cannot give {kind}", "Choose item, table or nothing.")
    if name is None and kind != "nothing":
        raise UsageError("an entry needs a name", "Type one in its first cell, or delete the row.")
    return {kind: True if kind == "nothing" else name}


def _slot(table: Any, inputs: Any) -> Any:
    return {"table": table, "with": inputs} if inputs else table


def _slot_cells(slot: str, written: Any) -> dict[str, Any]:
    return {**written, "slot": slot} if isinstance(written, dict) else {"slot": slot, "table": written}


def _check_is_new(name: str, taken: Any, what: str) -> None:
    if name in (taken or ()):
        raise UsageError(f'there is already {what} "{name}"', "Choose another name.")


def _entry_rows(file: str | None, path: Path, entries: Any) -> Iterable[Row]:
    if isinstance(entries, dict | list):
        places: Iterable[str | int] = entries if isinstance(entries, dict) else range(len(entries))
        for place, keys in zip(places, long_entries(entries), strict=True):
            yield _entry_row(file, (*path, place), keys)


def _entry_row(file: str | None, path: Path, keys: dict[str, Any]) -> Row:
    kind = next((each for each in KINDS if each in keys), "item")
    return Row(file, path, {**keys, "kind": kind, "name": None if kind == "nothing" else keys.get(kind)})
