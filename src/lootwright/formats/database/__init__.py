"""Decks in SQL databases, through SQLAlchemy."""

from lootwright.formats.database.storage import read_database, read_query, write_database

__all__ = ["read_database", "read_query", "write_database"]
