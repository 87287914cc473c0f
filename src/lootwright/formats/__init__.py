"""One module for each file format, to and from a deck."""

from lootwright.formats.addresses import shown_name
from lootwright.formats.loading import describe, load
from lootwright.formats.registry import is_deck_file
from lootwright.formats.saving import save

__all__ = ["describe", "is_deck_file", "load", "save", "shown_name"]
