"""Chooses the writer for a file, and sees that nothing is lost: neither of the deck, nor of what was there."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

from lootwright.errors import DeckError, LootwrightError, UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.comparing import first_difference
from lootwright.formats.deck_files import is_plain_deck
from lootwright.formats.document import to_document
from lootwright.formats.kinds import KINDS, SYNTAXES, is_connection, kind_of, shown_name
from lootwright.formats.loading import load
from lootwright.tables import Deck
from lootwright.writing import check_replaceable, write_atomically

_SHEETS = (".csv", ".tsv", ".xlsx")


def save(deck: Deck, path: FilePath, *, force: bool = False) -> None:
    """Write a deck, whole or not at all, as its extension says: a deck file, a sheet, or a database or its URL.

    A file that holds something else, or that the deck was read from, is replaced only with `force`.
    Tables in `deck.unreadable` are left out, with a warning.
    """
    name = file_name(path)
    suffix = Path(name).suffix.lower()
    if (is_connection(name) or KINDS.get(suffix) == "database") and kind_of(name) == "database":
        from lootwright.formats.database import write_database

        write_database(deck, name, force)
    elif suffix in SYNTAXES:
        text = deck_text(deck, SYNTAXES[suffix])
        if not force:
            check_replaceable(name, "a deck with no comments", is_plain_deck, deck.files)
        write_atomically(name, text)
    elif suffix in _SHEETS:
        from lootwright.formats.sheets.writer import is_written_sheet, no_room, write_sheet

        data = write_sheet(deck, suffix)
        if loss := _loss(deck, data, suffix):
            raise no_room(loss)
        if not force:
            check_replaceable(name, "a deck that lootwright wrote as a sheet", is_written_sheet, deck.files)
        write_atomically(name, data)
        if deck.inputs:
            unused = ", ".join(deck.inputs)
            warnings.warn(
                f"a sheet has no inputs, so these, which nothing reads, are gone: {unused:.500}", stacklevel=2
            )
    else:
        known = " ".join([*SYNTAXES, *_SHEETS, ".db"])
        raise UsageError(
            f"{shown_name(name)}: not a kind of file that lootwright writes\nGive a database URL, or one of: {known}"
        )
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.500}", stacklevel=2)


def deck_text(deck: Deck, syntax: str) -> str:
    """In yaml, json or toml."""
    if syntax == "json":
        from lootwright.formats.json_deck import write_json as write
    elif syntax == "toml":
        from lootwright.formats.toml_deck import write_toml as write
    else:
        from lootwright.formats.yaml_deck import write_yaml as write

    try:
        text = write(to_document(deck))
        loss = _loss(deck, text.encode(), f".{syntax}")
    except UnicodeError:
        loss = "it has text that is not valid Unicode"
    if loss:
        fix = "A file holds text, finite numbers, true, false, null, lists, and maps whose keys are text."
        raise UsageError(f"the deck does not fit {syntax.upper()}: {loss}\n{fix}")
    return text


def _loss(deck: Deck, data: bytes, suffix: str) -> str | None:
    """What would not be the same, were this the file that is loaded."""
    with TemporaryDirectory() as folder:
        draft = Path(folder, f"deck{suffix}")
        draft.write_bytes(data)
        try:
            place = first_difference(deck, load(draft), inputs=suffix not in _SHEETS)
        except LootwrightError as error:
            cause = error.problems[0].cause if isinstance(error, DeckError) else str(error).partition("\n")[0]
            return f"it would not read back ({cause.removeprefix(f'{draft}: ')})"
    return place and f"{place} would change"
