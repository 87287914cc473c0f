"""One module for each file format, to and from a deck."""

from lootwright.formats.loading import load

__all__ = ["load"]
