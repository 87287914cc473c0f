"""Decks in SQL databases, through SQLAlchemy."""

from lootwright.extras import require

require("sql")

from lootwright.formats.database.storage import read, write  # noqa: E402

__all__ = ["read", "write"]
