"""One module for each file format, to and from a deck."""

from lootwright.formats.kinds import is_deck_file
from lootwright.formats.loading import load

__all__ = ["is_deck_file", "load"]
