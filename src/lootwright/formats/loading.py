"""Chooses the reader for a file."""

import os
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.files import FilePath
from lootwright.formats.deck_files import SYNTAXES, file_path, read_deck
from lootwright.tables import Deck


def load(path: FilePath) -> Deck:
    """Read a deck from a file, or a built-in one such as "lootwright:fantasy"."""
    name = os.fspath(path)
    if Path(file_path(name)).suffix.lower() in SYNTAXES:
        return read_deck(name, load)
    raise UsageError(f"{name}: not a kind of file that lootwright reads\nUse one of: {' '.join(SYNTAXES)}")
