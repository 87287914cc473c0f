"""A deck and its dealer as JavaScript, C# or Lua, translated from the Python that rolls it here."""

from lootwright.export.output import export_code

__all__ = ["export_code"]
