"""One module for each file format, to and from a deck."""

from lootwright.formats.kinds import is_deck_file, shown_name
from lootwright.formats.loading import load
from lootwright.formats.saving import save

__all__ = ["is_deck_file", "load", "save", "shown_name"]
