"""Writes a deck with the writer of its format, and sees that nothing of it is lost."""

import warnings
from pathlib import Path

from lootwright.errors import LootwrightError, UsageError
from lootwright.files import FilePath, file_name
from lootwright.formats.addresses import is_connection, shown_name
from lootwright.formats.comparing import first_difference
from lootwright.formats.loading import load_quietly
from lootwright.formats.registry import FORMATS, format_of, module
from lootwright.tables import Deck


def save(deck: Deck, path: FilePath, *, force: bool = False) -> None:
    """Write a deck, whole or not at all, as its extension says: a deck file, a sheet, or a database or its URL.

    A file that holds something else, or that the deck was read from, is replaced only with `force`.
    Tables in `deck.unreadable` are left out, with a warning.
    """
    name = file_name(path)
    writers = {suffix: each.writer for each in FORMATS.values() for suffix in each.written_suffixes}
    writer = FORMATS[format_of(name)].writer if is_connection(name) else writers.get(Path(name).suffix.lower())
    if not writer:
        fix = f"Give a database URL, or one of: {' '.join(writers)}"
        raise UsageError.at(shown_name(name), "not a kind of file that lootwright writes", fix)
    module(writer).write(deck, name, force)
    warn_of_unreadable(deck)


def warn_of_unreadable(deck: Deck) -> None:
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.500}", stacklevel=3)


def loss_in(data: bytes, suffix: str, deck: Deck, inputs: bool = True) -> str | None:
    """What of the deck would not be the same, were this the file that is loaded."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        draft = Path(folder, f"deck{suffix}")
        draft.write_bytes(data)
        try:
            place = first_difference(deck, load_quietly(draft), inputs)
        except LootwrightError as error:
            return f"it would not read back ({error.cause_within(draft)})"
    return place and f"{place} would change"
