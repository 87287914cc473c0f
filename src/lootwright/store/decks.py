"""Decks as a store knows them: by an id, and as a document that every process can read."""

import json
from collections.abc import Mapping
from functools import cache, cached_property
from hashlib import sha256
from typing import Any

from lootwright.dealing.rules import owner_of
from lootwright.dealing.state.save_format import OF_DECK
from lootwright.errors import DeckError, UsageError
from lootwright.formats.comparing import first_difference
from lootwright.formats.document import read_layer, to_document
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.fields import name_of
from lootwright.tables.keys import Effect
from lootwright.tables.origin import Source


class Edition:
    """A deck with its `id`. That of a deck with Python's own functions or objects knows those only by their names."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck
        try:
            written = {key: each for key, each in to_document(deck).items() if key != "expect"}
            self._written: str | None = json.dumps(written)
        except UsageError:
            self._written = None
        outline = self._written or json.dumps(
            [deck.inputs, deck.tables, *[deck.variables] * bool(deck.variables)], default=_outline, skipkeys=True
        )
        self.id = sha256(outline.encode()).hexdigest()[:12]
        self.world_rows = sorted({owner_of(name, deck) for name in deck.world_tables})
        self.under = cache(self._under)
        self.stateful_under = cache(lambda table: frozenset(filter(self._keeps_state, self.under(table))))
        self.world_rows_of = cache(self._world_rows_of)

    @cached_property
    def document(self) -> str | None:
        """None unless another process would read the same deck from it."""
        try:
            again = self._written and read_edition(self.id, self._written).deck
        except DeckError:
            return None
        return self._written if again and not first_difference(self.deck.with_tables(self.deck.tables), again) else None

    @cached_property
    def stateful(self) -> frozenset[str]:
        return frozenset(filter(self._keeps_state, [*self.deck.tables, *[OF_DECK] * bool(self.deck.variables)]))

    def _under(self, table: str) -> frozenset[str]:
        """Where a save has all that a roll of it can read or change."""
        if table not in self.deck.tables:
            return frozenset()
        uses_variables = Effect.USES_VARIABLES in self.deck.analysis.of(table).effects
        return frozenset([*self.deck.tables_under(table), *[OF_DECK] * uses_variables])

    def _keeps_state(self, table: str) -> bool:
        return table == OF_DECK or Effect.KEEPS_STATE in self.deck.analysis.of(table).own_effects

    def _world_rows_of(self, table: str) -> list[str]:
        """Those that a roll of it can touch. A table with no name is in the row of the one that holds it."""
        return sorted({owner_of(name, self.deck) for name in self.under(table).intersection(self.deck.world_tables)})


def read_edition(id: str, document: str) -> Edition:
    edition = Edition(read_layer(json.loads(document), Source(f"deck {id}")).deck())
    edition.id = id
    return edition


def _outline(thing: Any) -> Any:
    """The same in every process."""
    if isinstance(thing, Entry | Table):
        return dict(thing.given) | ({"item": thing.lasting_id} if isinstance(thing, Entry) else {})
    return dict(thing) if isinstance(thing, Mapping) else getattr(thing, "text", None) or name_of(thing)
