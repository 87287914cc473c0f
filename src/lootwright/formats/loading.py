"""Chooses the reader for a file. Each is imported when it is needed, since some stand on heavy libraries."""

import os

from lootwright.files import FilePath
from lootwright.formats.deck_files import read_deck
from lootwright.formats.kinds import kind_of
from lootwright.tables import Deck


def load(path: FilePath) -> Deck:
    """Read a deck from a file or a folder, or a built-in one such as "lootwright:fantasy"."""
    name = os.fspath(path)
    if kind_of(name) == "minecraft":
        from lootwright.formats.minecraft import read_minecraft

        return read_minecraft(name)
    return read_deck(name, load)
