"""What a question looks at. An observable says which drops count, and under which key."""

from collections.abc import Collection, Hashable
from typing import Any

from lootwright.dealing.program.table import CompiledTable
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.circuit.nodes import Number
from lootwright.tables.parts import has_own


def key_of(entry: Any) -> Hashable:
    """What its item is listed as."""
    key: Hashable = entry.item if type(entry.item) is str else entry.owner.item_names.key(entry.source)
    return key


class Observable:
    """Sees no drop at all.

    A `mark` is what an entry for a table hands down to its drops. The nearest one holds, and a card's parts do
    not get the card's. The `entry` of these methods may also stand for a drop that a dealer has kept.
    """

    sees_all = False
    has_marks = False
    traces = False  # whether the circuit tells the entries that lead to each drop
    watched: CompiledTable | None = None  # the table whose own entries' hits are counted, by their index
    keys: Collection[Hashable] | None = None  # if given, it notices no entries but those of these items
    tag: str | None = None  # if given, it notices no entries but those with this tag
    data_keys: Collection[str] = ()  # those of the drops' data that it looks at

    def key(self, entry: Any, mark: Any) -> Hashable:
        """UNSEEN if this drop does not count."""
        return UNSEEN

    def may_mark(self, entry: Any) -> bool:
        return False

    def notices(self, entry: Any) -> bool:
        """Whether it is on account of this entry that something counts."""
        return (
            self.may_mark(entry)
            or entry.owner is self.watched
            or (entry.serial >= 0 and self.key(entry, None) is not UNSEEN)
        )

    def mark(self, entry: Any, scope: dict[str, Any], numbers: Numbers) -> Any:
        return True if self.may_mark(entry) else None

    def stands_for_parts(self, card: Any) -> bool:
        """A card that has a price of its own has counted that of its parts."""
        return any(has_own(card.source, name) for name in self.data_keys)

    def worth(self, mark: Any) -> Number:
        """What one of it adds to the mean."""
        return 1


UNSEEN = object()
MUTED = object()  # the mark on the parts of a card that stands for them. No nearer one takes its place


class Items(Observable):
    """These items, or all of them."""

    def __init__(self, keys: Collection[Hashable] | None = None, traces: bool = False) -> None:
        self.keys = keys
        self.sees_all = keys is None
        self.traces = traces

    def key(self, entry: Any, mark: Any) -> Hashable:
        key = key_of(entry)
        return key if self.keys is None or key in self.keys else UNSEEN


class AnyDrop(Observable):
    def key(self, entry: Any, mark: Any) -> Hashable:
        return True


class Tag(Observable):
    has_marks = True

    def __init__(self, tag: str) -> None:
        self.tag = self._name = tag

    def key(self, entry: Any, mark: Any) -> Hashable:
        return UNSEEN if mark is None else self._name

    def may_mark(self, entry: Any) -> bool:
        return self.tag in entry.tags


class Data(Tag):
    """A number in the drops' data. Its mark is that number's mean."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.data_keys = (name,)

    def may_mark(self, entry: Any) -> bool:
        data = entry.has_data and entry.source.data
        return (isinstance(data, dict) and self._name in data) or any(name == self._name for name, _ in entry.values)

    def mark(self, entry: Any, scope: dict[str, Any], numbers: Numbers) -> Any:
        return numbers.data_mean(entry, self._name, scope) if self.may_mark(entry) else None

    def worth(self, mark: Any) -> Number:
        return mark


class EntryHits(Observable):
    def __init__(self, table: CompiledTable) -> None:
        self.watched = table
