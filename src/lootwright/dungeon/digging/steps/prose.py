"""Prose: a name for the place, and a look for each room and door, from those of these tables that the deck has."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import DOOR
from lootwright.dungeon.planning.known_tables import table_for
from lootwright.sampling import Stream

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.tables import Deck

_NAME, _ROOM, _DOOR, _SECRET_DOOR = "dungeon name", "room look", "door look", "secret door look"
_LIKE = {"cavern": "cave"}


def describe(
    dungeon: Layout, deck: "Deck", given: Mapping[str, Any], inputs: Mapping[int, Mapping[str, Any]], stream: Stream
) -> None:
    """`inputs` has each room's. A dealer of its own rolls the words, so they move neither drops nor a game's stock."""
    dealer = deck.dealer(seed=stream.bits())
    dungeon.name = dungeon.name or _words(dealer, given, f"{dungeon.style} name", _NAME)
    for room in dungeon.rooms:
        if not room.text and room.shape != "vault":
            room.text = _words(dealer, inputs[room.id], f"{_LIKE.get(room.shape, room.shape)} look", _ROOM)
    if table_for(deck, _DOOR, _SECRET_DOOR):
        secrets = {dungeon.index(cell) for cell in dungeon.secrets}
        for hallway in dungeon.hallways:
            ends = hallway._path[0], hallway._path[-1]
            if not hallway.text and DOOR in (dungeon._bytes[ends[0]], dungeon._bytes[ends[1]]):
                hallway.text = _words(
                    dealer, inputs[hallway.first], _DOOR if secrets.isdisjoint(ends) else _SECRET_DOOR
                )


def _words(dealer: "Dealer", inputs: Mapping[str, Any], *tables: str) -> str:
    table = table_for(dealer.deck, *tables)
    return " ".join([drop.text for drop in dealer.roll(table, **inputs)]) if table else ""
