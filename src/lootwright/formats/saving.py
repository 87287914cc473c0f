"""Chooses the writer for a file."""

import warnings
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.document import to_document
from lootwright.formats.kinds import KINDS, SYNTAXES, is_url, kind_of, shown_name
from lootwright.tables import Deck
from lootwright.writing import write_atomically

_SHEETS = (".csv", ".tsv", ".xlsx")


def save(deck: Deck, path: FilePath) -> None:
    """Write a deck, whole or not at all, as its extension says: a deck file, a sheet, or a database or its URL.

    Tables in `deck.unreadable` are left out, with a warning.
    """
    name = file_name(path)
    suffix = Path(name).suffix.lower()
    if (is_url(name) or KINDS.get(suffix) == "database") and kind_of(name) == "database":
        from lootwright.formats.database import write_database

        write_database(deck, name)
    elif suffix in SYNTAXES:
        write_atomically(name, deck_text(deck, SYNTAXES[suffix]))
    elif suffix in _SHEETS:
        from lootwright.formats.sheets.writer import write_sheet

        write_atomically(name, write_sheet(deck, suffix))
    else:
        known = " ".join([*SYNTAXES, *_SHEETS, ".db"])
        raise UsageError(
            f"{shown_name(name)}: not a kind of file that lootwright writes\nGive a database URL, or one of: {known}"
        )
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.500}", stacklevel=2)


def deck_text(deck: Deck, syntax: str) -> str:
    """In yaml, json or toml."""
    document = to_document(deck)
    if syntax == "json":
        from lootwright.formats.json_deck import write_json

        return write_json(document)
    if syntax == "toml":
        from lootwright.formats.toml_deck import write_toml

        return write_toml(document)
    from lootwright.formats.yaml_deck import write_yaml

    return write_yaml(document)
