"""What a roll gives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.errors import UsageError, did_you_mean
from lootwright.portable import IN_PYTHON, PythonOnly, Whole
from lootwright.tables.fields import name_of

if TYPE_CHECKING:
    from lootwright.tables.entry import Entry, Limit

try:
    import cython
except ImportError:
    from lootwright import uncompiled as cython  # type: ignore[no-redef]


class Step(NamedTuple):
    """One link of the path behind a drop: in this table, this entry was hit in this way."""

    table: str
    entry: str
    how: str

    def __str__(self) -> str:
        return f"{self.table}: {self.entry} ({self.how})"


class Label:
    """What the drops of one entry have in common. They share it, so a drop that differs takes a copy.

    `serial` numbers the item in its deck, and `limits` are the pairs of a slot and a Limit that it brings to a card.
    """

    __slots__ = ("_recent", "entry", "item", "limits", "parts", "path", "serial", "tags", "text")

    def __init__(
        self,
        item: Any,
        entry: "Entry | None" = None,
        tags: frozenset[str] = frozenset(),
        limits: "tuple[tuple[str, Limit], ...]" = (),
        serial: int = -1,
        parts: dict[str, list["Drop"]] | None = None,
    ) -> None:
        self.item = item
        self.entry = entry
        self.tags = tags
        self.limits = limits
        self.serial = serial
        self.parts = parts
        self.text: str | None = None
        self.path: PythonOnly[tuple[Step, ...]] = ()
        self._recent: tuple[Label, Label] | None = None

    def copy(self) -> "Label":
        twin = Label(self.item, self.entry, self.tags, self.limits, self.serial, self.parts)
        twin.text, twin.path = self.text, self.path
        return twin

    def under(self, outer: "Label") -> "Label":
        """With the tags and limits of a table entry above it."""
        recent = self._recent
        if recent is None or recent[0] is not outer:
            merged = self.copy()
            merged.tags, merged.limits = self.tags | outer.tags, self.limits + outer.limits
            recent = self._recent = (outer, merged)
        return recent[1]


@cython.freelist(64)
@cython.cclass
class Drop:
    """An `item` and its `quantity`, with `data` and `tags`. A card's drop is named after the card, and has `parts`."""

    __slots__ = ("_data", "_label", "quantity")

    def __init__(
        self,
        item: Any,
        quantity: Whole = 1,
        data: Any = None,
        tags: Iterable[str] = (),
        parts: Mapping[str, list["Drop"]] | None = None,
        text: str | None = None,
    ) -> None:
        self.quantity: Whole = quantity
        self._data = data
        self._label = Label(item, None, frozenset(tags), (), -1, None if parts is None else dict(parts))
        self._label.text = text

    @property
    def item(self) -> Any:
        return self._label.item

    @item.setter
    def item(self, item: Any) -> None:
        self._own_label().item = item

    @property
    def name(self) -> str:
        """The item's name in the deck, also when `item` is an object of the game's own."""
        entry = self._label.entry
        return (name_of(self.item) or type(self.item).__name__) if entry is None else entry.name

    @property
    def text(self) -> str:
        """Its entry's or card's text, filled; or with none, its name."""
        return self.name if self._label.text is None else self._label.text

    @property
    def has_text(self) -> bool:
        return self._label.text is not None

    @property
    def entry(self) -> Any:
        """The Entry that gave it."""
        return self._label.entry

    @property
    def tags(self) -> frozenset[str]:
        """Its entry's, and those of the table entries above it."""
        return self._label.tags

    @property
    def path(self) -> tuple[Step, ...]:
        """The tables and picks behind it, if it came from dealer.explain()."""
        return self._label.path

    @path.setter
    def path(self, path: tuple[Step, ...]) -> None:
        self._own_label().path = path

    @property
    def data(self) -> Any:
        """This drop's own copy of the entry's data, with its values. An empty dict if there is none."""
        if self._data is None:  # copied on first use, since most drops are never asked
            entry = self._label.entry
            self._data = {} if entry is None or entry.data is None else copy_data(entry.data)
        return self._data

    @data.setter
    def data(self, data: Any) -> None:
        self._data = data

    @property
    def parts(self) -> dict[str, list["Drop"]]:
        """Each slot's drops. Empty unless this is a card."""
        return self._label.parts or {}

    def part(self, slot: str) -> Any:
        """The only item in a slot."""
        if slot not in self.parts:
            raise UsageError(f'"{self.name}" has no slot "{slot}"', did_you_mean(slot, self.parts, "slots"))
        if len(self.parts[slot]) != 1:
            raise UsageError(f'slot "{slot}" has {len(self.parts[slot])} drops, not one', f'Use .parts["{slot}"].')
        return self.parts[slot][0].item

    def copy(self) -> "Drop":
        """The same item, with data and parts of its own."""
        twin = Drop.__new__(Drop)
        twin.quantity, twin._data, twin._label = self.quantity, copy_data(self._data), self._label
        if self.parts:
            twin._own_label().parts = {slot: [part.copy() for part in parts] for slot, parts in self.parts.items()}
        return twin

    def to_json(self) -> dict[str, Any]:
        """As a dungeon file has it, and as `lootwright roll --json` prints it."""
        fields = {"item": self.name, "quantity": self.quantity, "data": self.data}
        if self.has_text:
            fields["text"] = self.text
        if self.tags:
            fields["tags"] = sorted(self.tags)
        if self.parts:
            fields["parts"] = {slot: [part.to_json() for part in each] for slot, each in self.parts.items()}
        if IN_PYTHON and self.path:
            fields["path"] = [step._asdict() for step in self.path]
        return fields

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Drop):
            return NotImplemented
        mine = (self.item, self.quantity, self.data, self.parts, label_of(self).text)
        return mine == (other.item, other.quantity, other.data, other.parts, label_of(other).text)

    def __str__(self) -> str:
        if self.has_text:
            is_told = self.quantity == 1 or re.search(rf"(?<![\w.]){self.quantity}(?![\d.])", self.text)
            return self.text if is_told else f"{self.text} x{self.quantity}"
        text = self.name if self.quantity == 1 else f"{self.name} x{self.quantity}"
        parts = [f"{slot}: {' + '.join(map(str, drops))}" for slot, drops in self.parts.items() if drops]
        return f"{text} ({', '.join(parts)})" if parts else text

    def __repr__(self) -> str:
        extras = [f", {key}={getattr(self, key)!r}" for key in ("data", "parts") if getattr(self, key) != {}]
        extras += [f", text={self.text!r}"] * self.has_text
        return f"Drop({self.item!r}, {self.quantity}{''.join(extras)})"

    def __reduce__(self) -> tuple[Any, ...]:
        label = self._label
        return _rebuilt, (
            self.item,
            self.entry,
            self.quantity,
            self.data,
            self.tags,
            label.parts,
            self.path,
            label.text,
        )

    def _own_label(self) -> Label:
        self._label = self._label.copy()
        return self._label


def with_parts(drops: Iterable[Drop], slot: str = "") -> Iterator[tuple[str, Drop]]:
    """Each drop and then its parts, as the odds count them, with a part's slot as in "leader/weapon"."""
    for drop in drops:
        yield slot, drop
        for name, parts in drop.parts.items():
            yield from with_parts(parts, f"{slot}/{name}" if slot else name)


def set_text(drop: Drop, text: str) -> None:
    drop._own_label().text = text


def quantities_in(drops: Iterable[Drop]) -> dict[str, int]:
    """By name, parts included."""
    quantities: dict[str, int] = {}
    for _, drop in with_parts(drops):
        quantities[drop.name] = quantities.get(drop.name, 0) + drop.quantity
    return quantities


def label_of(drop: Drop) -> Label:
    return drop._label


def labelled(label: Label, quantity: Whole, data: Any = None) -> Drop:
    drop = Drop.__new__(Drop)
    drop._label, drop.quantity, drop._data = label, quantity, data
    return drop


def _rebuilt(
    item: Any, entry: Any, quantity: int, data: Any, tags: Any, parts: Any, path: Any, text: Any = None
) -> Drop:
    drop = labelled(Label(item, entry, tags, parts=parts), quantity, data)
    label_of(drop).path, label_of(drop).text = path, text
    return drop


def copy_data(value: Any) -> Any:
    """A deep copy, which is quick for what a file can hold."""
    if value is None or type(value) is str or type(value) is int or type(value) is float:
        return value
    if type(value) is dict:
        return {key: copy_data(each) for key, each in value.items()}
    if type(value) is list:
        return [copy_data(each) for each in value]
    return deepcopy(value) if IN_PYTHON else value
