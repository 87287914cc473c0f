"""Decks as a store knows them: by an id, and as a document that every process can read."""

import json
from hashlib import sha256

from lootwright.dealing.rules import owner_of
from lootwright.errors import UsageError
from lootwright.formats.document import read_layer, to_document
from lootwright.tables import Deck
from lootwright.tables.origin import Source

_IN_PYTHON = "python"


class Edition:
    """A deck with its `id`. One with Python's own functions or objects has no `document`, and all such share an id."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        try:
            written = {key: each for key, each in to_document(deck).items() if key != "expect"}
            self.document: str | None = json.dumps(written)
        except UsageError:
            self.document = None
        self.id = _IN_PYTHON if self.document is None else sha256(self.document.encode()).hexdigest()[:12]
        self.world_rows = sorted({owner_of(name, deck) for name in deck.world_tables})
        self._touched: dict[str, list[str]] = {}

    def world_rows_of(self, table: str) -> list[str]:
        """Those that a roll of it can touch. A table with no name is in the row of the one that holds it."""
        if table not in self._touched:
            below = set(self.deck.tables_under(table)).intersection(self.deck.world_tables) if self.world_rows else ()
            self._touched[table] = sorted({owner_of(name, self.deck) for name in below})
        return self._touched[table]


def read_edition(id: str, document: str) -> Edition:
    layer = read_layer(json.loads(document), Source(f"deck {id}"))
    edition = Edition(Deck(layer.tables, layer.inputs))
    edition.id = id
    return edition
