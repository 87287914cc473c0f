"""What a roll gives."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from lootwright.errors import UsageError, did_you_mean
from lootwright.tables.fields import name_of


class Step(NamedTuple):
    """One link of the path behind a drop: in this table, this entry was hit in this way."""

    table: str
    entry: str
    how: str

    def __str__(self) -> str:
        return f"{self.table}: {self.entry} ({self.how})"


class Drop:
    """An `item` and its `quantity`, with `data` and `tags`.

    `entry` is the entry that gave it, and `path` is filled in by dealer.explain(). A card's drop is named
    after the card, and has `parts`.
    """

    __slots__ = ("_data", "_limits", "_parts", "_serial", "entry", "item", "path", "quantity", "tags")

    def __init__(
        self,
        item: Any,
        quantity: int = 1,
        data: Any = None,
        tags: Iterable[str] = (),
        parts: Mapping[str, list["Drop"]] | None = None,
    ) -> None:
        self.item = item
        self.quantity = quantity
        self.entry: Any = None
        self.tags = frozenset(tags)
        self.path: tuple[Step, ...] = ()
        self._data = data
        self._parts = None if parts is None else dict(parts)
        self._limits: Any = ()  # what it brings to a card: pairs of a slot and a Limit
        self._serial = -1  # the item's number in its deck

    @property
    def name(self) -> str:
        """The item's name in the deck, also when `item` is an object of the game's own."""
        name: str = (name_of(self.item) or type(self.item).__name__) if self.entry is None else self.entry.name
        return name

    @property
    def data(self) -> Any:
        """This drop's own copy of the entry's data, with its values. An empty dict if there is none."""
        if self._data is None:  # copied on first use, since most drops are never asked
            self._data = {} if self.entry is None or self.entry.data is None else copy_data(self.entry.data)
        return self._data

    @data.setter
    def data(self, data: Any) -> None:
        self._data = data

    @property
    def parts(self) -> dict[str, list["Drop"]]:
        """Each slot's drops. Empty unless this is a card."""
        return {} if self._parts is None else self._parts

    def part(self, slot: str) -> Any:
        """The only item in a slot."""
        if slot not in self.parts:
            raise UsageError(f'"{self.name}" has no slot "{slot}"\n{did_you_mean(slot, self.parts, "slots")}')
        if len(self.parts[slot]) != 1:
            raise UsageError(f'slot "{slot}" has {len(self.parts[slot])} drops, not one\nUse .parts["{slot}"].')
        return self.parts[slot][0].item

    def copy(self) -> "Drop":
        """The same item, with data and parts of its own."""
        twin = Drop(self.item, self.quantity, copy_data(self._data), self.tags)
        twin.entry, twin.path, twin._limits, twin._serial = self.entry, self.path, self._limits, self._serial
        if self._parts is not None:
            twin._parts = {slot: [part.copy() for part in parts] for slot, parts in self._parts.items()}
        return twin

    def to_json(self) -> dict[str, Any]:
        """As `lootwright roll --json` prints it."""
        fields = {"item": self.name, "quantity": self.quantity, "data": self.data}
        if self._parts is not None:
            fields["parts"] = {slot: [part.to_json() for part in parts] for slot, parts in self._parts.items()}
        if self.path:
            fields["path"] = [step._asdict() for step in self.path]
        return fields

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Drop):
            return NotImplemented
        return all([getattr(self, key) == getattr(other, key) for key in ("item", "quantity", "data", "parts")])  # noqa: C419

    def __str__(self) -> str:
        text = self.name if self.quantity == 1 else f"{self.name} x{self.quantity}"
        parts = [f"{slot}: {' + '.join(map(str, drops))}" for slot, drops in self.parts.items() if drops]
        return f"{text} ({', '.join(parts)})" if parts else text

    def __repr__(self) -> str:
        extras = [f", {key}={getattr(self, key)!r}" for key in ("data", "parts") if getattr(self, key) != {}]
        return f"Drop({self.item!r}, {self.quantity}{''.join(extras)})"

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.item, self.quantity, self.data, self.tags, self._parts)
        return Drop, fields, (None, {"entry": self.entry, "path": self.path})


def copy_data(value: Any) -> Any:
    """A deep copy, which is quick for what a file can hold."""
    if value is None or type(value) is str or type(value) is int or type(value) is float:
        return value
    if type(value) is dict:
        return {key: copy_data(each) for key, each in value.items()}
    if type(value) is list:
        return [copy_data(each) for each in value]
    return deepcopy(value)
