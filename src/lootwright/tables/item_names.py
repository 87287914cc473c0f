"""What items are listed as in results, where a Python object cannot stand for itself."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from typing import Any

from lootwright.portable import can_hash
from lootwright.tables.deck import Deck
from lootwright.tables.entry import Entry


class ItemNames:
    """Different Python objects of one name are told apart by a number, in the order of the deck."""

    def __init__(self, deck: Deck) -> None:
        self._deck = deck

    def of(self, item: Any, otherwise: str) -> str:
        return item if type(item) is str else self._names.get(_identity(item), otherwise)

    def key(self, entry: Entry) -> Hashable:
        """Its item; or a name for it, if it cannot be a key."""
        key: Hashable = entry.item if can_hash(entry.item) else self.of(entry.item, entry.name)
        return key

    @cached_property
    def listed(self) -> set[str]:
        return set(self._names.values())

    @cached_property
    def _names(self) -> dict[Hashable, str]:
        entries = [entry for table in self._deck.tables.values() for entry in table.entries if entry.is_item]
        names = {_identity(entry.item): entry.name for entry in entries}
        uses, numbers = Counter(names.values()), Counter[str]()
        for identity, name in names.items():
            if uses[name] > 1 and identity != (name,):
                numbers[name] += 1
                names[identity] = f"{name} ({numbers[name]})"
        return names


def _identity(item: Any) -> Hashable:
    return (item,) if can_hash(item) else (ItemNames, id(item))
