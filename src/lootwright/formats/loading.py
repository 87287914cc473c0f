"""Chooses the reader for a file. Each is imported when it is needed, since some stand on heavy libraries."""

from os import PathLike
from typing import Any

from lootwright.errors import UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.deck_files import read_deck
from lootwright.formats.kinds import kind_of, shown_name
from lootwright.formats.options import ReaderOptions, reader_options
from lootwright.tables import Deck

_SHEET_FILES = ("text", "workbook")


def load(path: FilePath, **options: Any) -> Deck:
    """Read a deck from a file, a folder or a database URL, or a built-in one such as "lootwright:fantasy".

    The options are for sheets, included ones too, and for a database's `query`: see ReaderOptions.
    """
    name, settings = file_name(path), reader_options(options)
    kind = kind_of(name)
    if kind == "deck":
        return read_deck(name, lambda each: load(each, **options) if kind_of(each) in _SHEET_FILES else load(each))
    if kind in _SHEET_FILES or (kind == "database" and settings.query):
        return _load_sheets(name, kind, settings)
    _refuse(name, settings, *ReaderOptions._fields)
    if kind == "minecraft":
        from lootwright.formats.minecraft import read_minecraft

        return read_minecraft(name)
    if kind == "foundry":
        from lootwright.formats.foundry import read_foundry

        return read_foundry(name)
    from lootwright.formats.database import read_database

    return read_database(name)


def as_deck(source: Deck | FilePath) -> Deck:
    """For the calls that take a deck or its file."""
    if isinstance(source, Deck):
        return source
    if not isinstance(source, str | PathLike):
        raise UsageError(f"a deck is a Deck or the path of one, not this {type(source).__name__}")
    return load(source)


def _load_sheets(name: str, kind: str, settings: ReaderOptions) -> Deck:
    from lootwright.formats.diablo import is_treasure_classes, read_diablo
    from lootwright.formats.sheets.reader import read_sheets

    if kind == "text":
        from lootwright.formats.sheets.text_files import read_text_sheet

        _refuse(name, settings, "sheet", "query")
        sheets = [read_text_sheet(name, settings)]
    elif kind == "workbook":
        from lootwright.formats.sheets.workbooks import read_workbook

        _refuse(name, settings, "separator", "query")
        sheets = read_workbook(name, settings.sheet)
    else:
        from lootwright.formats.database import read_query

        _refuse(name, settings, "separator", "sheet", "header")
        sheets = [read_query(name, settings.query or "")]
    if len(sheets) == 1 and is_treasure_classes(sheets[0]):
        return read_diablo(shown_name(name), sheets[0])
    return read_sheets(shown_name(name), sheets, settings)


def _refuse(name: str, settings: ReaderOptions, *keys: str) -> None:
    """An option that would do nothing is a mistake."""
    for key in keys:
        if getattr(settings, key) != ReaderOptions._field_defaults[key]:
            raise UsageError(f'{shown_name(name)}: the option "{key}" has no use for this kind of file\nLeave it out.')
