"""Chooses the reader for a file. Each is imported when it is needed, since some stand on heavy libraries."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from lootwright.errors import UsageError
from lootwright.files import FilePath, file_name, read_bytes
from lootwright.formats.deck_files import read_deck
from lootwright.formats.kinds import kind_of, shown_name
from lootwright.formats.options import ReaderOptions, reader_options
from lootwright.tables import Deck

_SHEET_FILES = ("text", "workbook")


def load(path: FilePath, **options: Any) -> Deck:
    """Read a deck from a file, a folder or a database URL, or a built-in one such as "lootwright:fantasy".

    The options are for sheets, included ones too, and for a database's `query`: see ReaderOptions.
    """
    return load_with_remarks(path, **options)[0]


def load_with_remarks(path: FilePath, **options: Any) -> tuple[Deck, list[str]]:
    """The deck, and a line for each of its files about which a reader has guessed."""
    name, loader = file_name(path), _Loader(reader_options(options))
    deck = loader.load(name, kind_of(name), loader.settings)
    return deck, [f"{shown_name(file)}: {' '.join(said)}" for file, said in loader.remarks.items() if said]


def as_deck(source: Deck | FilePath) -> Deck:
    """For the calls that take a deck or its file."""
    if isinstance(source, Deck):
        return source
    if not isinstance(source, str | PathLike):
        raise UsageError(f"a deck is a Deck or the path of one, not this {type(source).__name__}")
    return load(source)


class _Loader:
    def __init__(self, settings: ReaderOptions) -> None:
        self.settings = settings
        self.remarks: dict[str, list[str]] = {}

    def load(self, name: str, kind: str, settings: ReaderOptions) -> Deck:
        if kind == "deck":
            return read_deck(name, self._included)
        if kind in _SHEET_FILES or (kind == "database" and settings.query):
            deck = self._sheets(name, kind, settings)
        else:
            _refuse(name, settings, *ReaderOptions._fields)
            deck = _reader(kind)(name)
        self.remarks.setdefault(name, []).extend(getattr(deck.source, "remarks", ()))
        return deck

    def _included(self, name: str) -> Deck:
        kind = kind_of(name)
        settings = self.settings if kind == "text" else self.settings._replace(encoding=None)
        return self.load(name, kind, settings if kind in _SHEET_FILES else ReaderOptions())

    def _sheets(self, name: str, kind: str, settings: ReaderOptions) -> Deck:
        from lootwright.formats.diablo import is_treasure_classes, read_diablo
        from lootwright.formats.sheets.reader import read_sheets

        if kind == "text":
            from lootwright.formats.sheets.text_files import decode_sheet, text_sheet

            _refuse(name, settings, "sheet", "query")
            text, encoding = decode_sheet(read_bytes(name), name, settings.encoding)
            if not (settings.encoding or encoding.startswith("utf") or text.isascii()):
                self.remarks[name] = [f"Took its encoding for {encoding} (--encoding)."]
            sheets = [text_sheet(text, name, settings)]
        elif kind == "workbook":
            from lootwright.formats.sheets.workbooks import read_workbook

            _refuse(name, settings, "separator", "encoding", "query")
            sheets = read_workbook(name, settings.sheet)
        else:
            from lootwright.formats.database import read_query

            _refuse(name, settings, "separator", "encoding", "sheet", "header")
            sheets = [read_query(name, settings.query or "")]
        if len(sheets) == 1 and is_treasure_classes(sheets[0]):
            return read_diablo(shown_name(name), sheets[0])
        return read_sheets(shown_name(name), sheets, settings)


def _reader(kind: str) -> Callable[[str], Deck]:
    if kind == "minecraft":
        from lootwright.formats.minecraft import read_minecraft

        return read_minecraft
    if kind == "foundry":
        from lootwright.formats.foundry import read_foundry

        return read_foundry
    from lootwright.formats.database import read_database

    return read_database


def _refuse(name: str, settings: ReaderOptions, *keys: str) -> None:
    """An option that would do nothing is a mistake."""
    for key in keys:
        if getattr(settings, key) != ReaderOptions._field_defaults[key]:
            raise UsageError(f'{shown_name(name)}: the option "{key}" has no use for this kind of file\nLeave it out.')
