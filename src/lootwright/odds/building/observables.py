"""What a question looks at. An observable says which drops count, and under which key."""

from collections.abc import Collection, Hashable, Set
from typing import Any

from lootwright.dealing.program.table import CompiledTable
from lootwright.formulas import Formula
from lootwright.odds.building.numbers import Counts, Numbers
from lootwright.odds.circuit.nodes import BLANK, Leaf, Node, Number
from lootwright.tables.parts import data_of, has_own


def key_of(entry: Any) -> Hashable:
    """What its item is listed as."""
    key: Hashable = entry.item if type(entry.item) is str else entry.owner.item_names.key(entry.source)
    return key


def data_likeness(entry: Any, keys: Collection[str]) -> Hashable:
    data = data_of(entry.source)
    return tuple([(name, placed.formula) for name, placed in entry.values]), *[repr(data.get(key)) for key in keys]


class Observable:
    """Sees no drop at all.

    A `mark` is what an entry hands down to its drops. By default the nearest one holds, and a card's parts do
    not get the card's. The `entry` of these methods may also stand for a drop that a dealer has kept.
    """

    sees_all = False
    has_marks = False
    is_averaged = False  # whether only means are asked for
    takes_walks = True  # whether those who read the circuit know a Walk
    lists_data = False  # whether each way that its keys of data can fall is followed, and not only their means
    card: Hashable = None  # the item whose drops it judges one by one, each with its parts
    traces = False  # whether the circuit tells the entries that lead to each drop
    watched: CompiledTable | None = None  # the table whose own entries' hits are counted, by their index
    keys: Collection[Hashable] | None = None  # if given, it notices no entries but those of these items
    tag: str | None = None  # if given, it notices no entries but those with this tag
    data_keys: Collection[str] = ()  # those of the drops' data that it looks at
    variables: frozenset[str] = frozenset()  # whose values it sees once the rolls are over
    conditions: tuple[Formula, ...] | None = None  # if given, it sees of those values only whether these hold
    blind_to: Collection[Any] = ()  # entries that are left out, with all that they give
    hubs: Collection[CompiledTable] = ()  # the tables whose rolls are only counted, with the table as the key

    @property
    def subject(self) -> Hashable:
        """Equal for two that see the same, but for their hubs."""
        seen = [(name, frozenset(it) if isinstance(it, Set) else it) for name, it in vars(self).items()]
        return type(self), *[each for each in seen if each[0] != "hubs"]

    def key(self, entry: Any, mark: Any) -> Hashable:
        """UNSEEN if this drop does not count."""
        return UNSEEN

    def may_mark(self, entry: Any) -> bool:
        return False

    def likeness(self, entry: Any) -> Hashable:
        """All that it sees in one of an item, with no mark from above. None if that is nothing."""
        key = self.key(entry, self.may_mark(entry) or None)
        return None if key is UNSEEN else (key,)

    def notices(self, entry: Any) -> bool:
        """Whether it is on account of this entry that something counts."""
        return (
            self.may_mark(entry)
            or entry.owner is self.watched
            or (entry.serial >= 0 and self.key(entry, None) is not UNSEEN)
        )

    def mark(self, entry: Any, scope: dict[str, Any], numbers: Numbers, muted: Collection[str] = ()) -> Any:
        return True if self.may_mark(entry) else None

    def under(self, mark: Any, outer: Any) -> Any:
        """An entry's own mark, together with that from above."""
        return outer if mark is None or outer is MUTED else mark

    def settled(self, mark: Any, data: Any) -> Any:
        """Once the drop's data has fallen so. With None, it falls only after the drop is counted."""
        return mark

    def muted(self, entry: Any, mark: Any) -> Collection[str]:
        """The keys of data that do not count for an entry under a mark."""
        return self.data_keys if mark is MUTED else ()

    def muting(self, mark: Any, keys: Collection[str]) -> Any:
        return MUTED if keys else mark

    def for_parts(self, card: Any, outer: Any, counted: Collection[str] = ()) -> Any:
        """A card that has a price of its own has counted that of its parts, unless it leaves them to be `counted`."""
        return self.muting(
            None, [it for it in self.data_keys if outer is MUTED or (has_own(card.source, it) and not counted)]
        )

    def leaf(self, entry: Any, mark: Any, counts: Counts) -> Node:
        key = UNSEEN if mark is MUTED else self.key(entry, mark)
        if key is UNSEEN:
            return BLANK
        return Leaf(key, counts.amounts, counts.mean * mark if self.is_averaged else counts.mean)

    def summand(self, card: Any, outer: Any, key: str, values: dict[Any, Number]) -> Node:
        """A part of a card's own value, with the chance of each size."""
        return Leaf(key, {1: 1}, sum([value * chance for value, chance in values.items()]))

    def judged(self, entry: Any, outer: Any, node: Node) -> Node:
        """A drop together with its parts."""
        return node

    def at_the_end(self, values: dict[str, int]) -> Node:
        """What its `variables` count for."""
        return BLANK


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


class Through(Tag):
    """The drops of one entry."""

    def __init__(self, entry: Any) -> None:
        self._name, self._entry = entry.name, entry

    def may_mark(self, entry: Any) -> bool:
        return entry is self._entry


class Data(Tag):
    """A number in the drops' data. Its mark is that number's mean."""

    is_averaged = True

    def __init__(self, name: str) -> None:
        self._name = name
        self.data_keys = (name,)

    def likeness(self, entry: Any) -> Hashable:
        return data_likeness(entry, self.data_keys) if self.may_mark(entry) else None

    def may_mark(self, entry: Any) -> bool:
        data = entry.has_data and entry.source.data
        return (isinstance(data, dict) and self._name in data) or any(name == self._name for name, _ in entry.values)

    def mark(self, entry: Any, scope: dict[str, Any], numbers: Numbers, muted: Collection[str] = ()) -> Any:
        return numbers.data_mean(entry, self._name, scope) if self.may_mark(entry) and not muted else None


class EntryHits(Observable):
    def __init__(self, table: CompiledTable) -> None:
        self.watched = table


class Variables(Observable):
    def __init__(self, names: Collection[str], conditions: tuple[Formula, ...] | None = None) -> None:
        self.variables, self.conditions = frozenset(names), conditions
