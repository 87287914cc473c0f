"""Entries, tables, decks and drops, and their validation."""

from lootwright.tables.deck import Deck
from lootwright.tables.drop import Drop, Step
from lootwright.tables.entry import Entry
from lootwright.tables.stacking import stack
from lootwright.tables.table import Table

__all__ = ["Deck", "Drop", "Entry", "Step", "Table", "stack"]
