"""Markdown notes, with the links of Obsidian and its Dice Roller: one note and those that it rolls, or a folder."""

import os
from collections import Counter
from functools import cached_property
from pathlib import Path

from lootwright.files import decode_sheet, read_bytes
from lootwright.formats.bundles import Bundle, check_size
from lootwright.formats.harvest import LeftOut, Names
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.files.markdown import ROLLED_LINK, NoteTable, note_tables
from lootwright.formats.sheets.grid import Row, Sheet
from lootwright.formats.sheets.reader import read_sheets
from lootwright.tables import Deck

SUFFIXES = ".md", ".markdown"


def claims(path: str, document: object) -> bool:
    return bool(Bundle(path).names(SUFFIXES))


def read(path: str, options: ReaderOptions) -> Deck:
    """Of a folder."""
    vault = _Vault(path, options)
    for name in vault.files.values():
        vault.open(name)
    return read_sheets(path, vault.sheets(), options)


def note_sheets(text: str, path: str, options: ReaderOptions) -> list[Sheet]:
    vault = _Vault(_root(path), options)
    vault.add(path, text, "")
    return vault.sheets()


class _Vault:
    """A table of the note that was asked for has its own name. Any other has its note's before it: Zoo:land."""

    def __init__(self, root: str, options: ReaderOptions) -> None:
        self.root, self.options = root, options
        self.tables: list[tuple[str, str, NoteTable]] = []  # each with its name and its file
        self.by_id: dict[str, dict[str, tuple[str, NoteTable]]] = {}  # for each file that is open
        self.names = Names()
        self.size = 0
        self.left_out: list[LeftOut] = []

    @cached_property
    def files(self) -> dict[str, str]:
        """By the path that a link would give."""
        names = sorted(Bundle(self.root).names(SUFFIXES), key=lambda name: name.count("/"))
        return {name.rpartition(".")[0].casefold(): os.path.join(self.root, name) for name in names}

    @cached_property
    def by_stem(self) -> dict[str, str]:
        return {name.rpartition("/")[2]: file for name, file in reversed(self.files.items())}

    def open(self, path: str) -> None:
        if os.path.abspath(path) not in self.by_id:
            data = read_bytes(path)
            self.size += len(data)
            check_size(self.root, self.size)
            self.add(path, decode_sheet(data, path, self.options.encoding)[0], Path(path).stem)

    def add(self, path: str, text: str, space: str) -> None:
        by_id = self.by_id[os.path.abspath(path)] = {}
        tables, lines = note_tables(text, path)
        self.left_out += [
            LeftOut(f"line {line}{f' of {space}' * bool(space)}", "", "a list or table in prose") for line in lines
        ]
        titles = Counter(each.title for each in tables)
        for table in tables:
            title = (titles[table.title] == 1 and table.title) or table.subject or table.title
            own = table.block_id or (title if len(tables) > 1 else "")
            name = self.names.fresh(":".join(filter(None, [space, own])) or Path(path).stem)
            self.tables.append((name, path, table))
            by_id[table.block_id.casefold()] = name, table

    def sheets(self) -> list[Sheet]:
        sheets, columns = [], dict[str, Sheet]()
        for name, path, table in self.tables:  # which grow, as links open other notes
            sheet = table.sheet(name, path)
            rows = [
                Row(row.number, [self._linked(cell, path, columns) if "[[" in cell else cell for cell in row.cells])
                for row in sheet.rows
            ]
            sheets.append(sheet._replace(rows=rows, left_out=self.left_out))
        return [*sheets, *columns.values()]

    def _linked(self, cell: str, path: str, columns: dict[str, Sheet]) -> str:
        """As a sheet words a link. One that names a column rolls that column alone."""
        if not (link := ROLLED_LINK.fullmatch(cell)):
            return cell
        times, note, block_id, heading = link.groups()
        file = self._file(note.strip().casefold().removesuffix(".md"), path)
        self.open(file)
        name, table = self.by_id[os.path.abspath(file)].get(block_id.casefold(), (f"{note}#^{block_id}", None))
        if table and not table.is_list and (heading := (heading or "").strip()) in table.rows[0].filled:
            at, name = table.rows[0].cells.index(heading), f"{name}#{heading}"
            is_die = all(row.cell(0)[:1].isdigit() for row in table.rows[1:]) and at > 0
            rows = [Row(row.number, [*row.cells[:is_die], row.cell(at)]) for row in table.rows if row.cell(at)]
            columns[name] = Sheet(name, file, rows, has_header=True, is_named=True)
        return f"Roll {times} times on [[{name}]]" if times else f"[[{name}]]"

    def _file(self, note: str, linker: str) -> str:
        """A note that is not in the vault may be this one, under the name that it had there."""
        if note in ("", Path(linker).stem.casefold()):
            return linker
        return self.files.get(note) or self.by_stem.get(note.rpartition("/")[2], linker)


def _root(path: str) -> str:
    """The vault that a note is in, or else its folder."""
    folders = Path(os.path.abspath(path)).parents
    vault = next((each for each in folders if (each / ".obsidian").is_dir()), folders[0])
    return os.path.normpath(os.path.join(path, os.path.relpath(vault, path)))
