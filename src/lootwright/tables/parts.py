"""What a card's formulas read of its parts, as in base.price; and the tables that a text names."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.formulas import Formula, arithmetic, nodes, prose
from lootwright.tables.drop import Drop
from lootwright.tables.entry import Entry
from lootwright.tables.fields import STATE_NAMES
from lootwright.tables.graph import reachable
from lootwright.tables.table import Table

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

OWN_KEYS: dict[str, Any] = {"name": "", "tags": (), "quantity": 0}  # that every part has, each with its blank
_GIVES_TEXT = (prose.join, prose.with_article, prose.capital)


class Reading(NamedTuple):
    """`name` is "slot.key". `blank` is what an empty slot gives, or a part without the key."""

    name: str
    slot: str
    key: str
    blank: Any

    def of(self, drops: list[Drop]) -> Any:
        """Numbers add up, lists are joined, and text is the first's."""
        total: Any = None
        for drop in drops:
            value = _value_of(drop, self.key)
            if total is None or value is None:
                total = value if total is None else total
            elif isinstance(total, tuple) and isinstance(value, tuple):
                total = tuple(dict.fromkeys([*total, *value])) if self.key == "tags" else (*total, *value)
            elif not isinstance(total, str):
                total = arithmetic.add(total, value)
        return self.blank if total is None else total


def _value_of(drop: Drop, key: str) -> Any:
    if key == "name":
        return drop.name
    if key == "tags":
        return tuple(sorted(drop.tags))
    value = drop.quantity if key == "quantity" else drop.data.get(key) if isinstance(drop.data, dict) else None
    return None if value is None else arithmetic.exact(value)


def tables_in_text(piece: Entry | Table, known: Collection[str], tables: Collection[str]) -> tuple[str, ...]:
    """Those that it names, in order. A name that is `known`, or is one of its own values, is not a table's."""
    if piece.text is None:
        return ()
    names = [node.name for node in piece.text.nodes() if isinstance(node, nodes.Name)]
    taken = {*known, *piece.values, *STATE_NAMES, "quantity"}
    return tuple(dict.fromkeys(each for name in names if (each := slot_in(name)) not in taken and each in tables))


def slot_in(name: str) -> str:
    return name.partition(".")[0]


def readings(deck: "Deck", slots: Mapping[str, str], names: Collection[str]) -> tuple[Reading, ...]:
    """For those of the names that read a key which some part of one of these slots has."""
    found = []
    for name in sorted(names):
        slot, _, key = name.partition(".")
        if key and slots.get(slot) in deck.tables:
            blank = OWN_KEYS[key] if key in OWN_KEYS else next(_blanks(deck, slots[slot], key, set()), None)
            found += [] if blank is None else [Reading(name, slot, key, blank)]
    return tuple(found)


def givers(deck: "Deck", table: str) -> list[Entry | Table]:
    """The entries and cards that can put something in the data of a table's drops."""
    return [piece for each in _through_entries(deck, table) for piece in ([each] if each.slots else each.entries)]


def data_of(piece: Entry | Table) -> Mapping[Any, Any]:
    return piece.data if isinstance(piece, Entry) and isinstance(piece.data, dict) else {}


def has_own(piece: Entry | Table, key: str) -> bool:
    return key in piece.values or key in data_of(piece)


def is_readable(value: Any) -> bool:
    """Whether a formula could take it."""
    return (
        all(map(is_readable, value))
        if isinstance(value, list | tuple)
        else isinstance(value, str | int | float | Fraction)
    )


def gives_one_drop(deck: "Deck", table: str) -> bool:
    """Whether a roll never gives more, by its keys alone."""
    return all(map(_hits_one_entry, _through_entries(deck, table)))


def _through_entries(deck: "Deck", table: str) -> list[Table]:
    """A table, and those whose drops become its own. A card's parts do not."""

    def below(name: str) -> list[str]:
        return [entry.table for entry in deck.tables[name].entries if entry.table in deck.tables]

    return [deck.tables[name] for name in reachable([table], below)]


def _hits_one_entry(table: Table) -> bool:
    is_one_pick = table.picks.constant == 1 and all(entry.is_weighted for entry in table.entries)
    is_once_each = all(entry.table is None or entry.quantity.constant == 1 for entry in table.entries)
    is_lone = len(table.entries) == 1 and not table.entries[0].is_weighted
    return is_once_each and bool(is_one_pick or is_lone or table.mode)


def _blanks(deck: "Deck", table: str, key: str, seen: set[tuple[str, str]]) -> Iterator[Any]:
    """For each part that has the key: 0, empty text or an empty list, whichever is of its kind."""
    seen.add((table, key))
    for piece in givers(deck, table):
        if key in piece.values:
            yield _blank_of(deck, piece.values[key], piece.slots, seen)
        elif is_readable(value := data_of(piece).get(key)):
            yield _like(value)


def _blank_of(deck: "Deck", formula: Formula, slots: Mapping[str, str], seen: set[tuple[str, str]]) -> Any:
    node = formula.root
    while isinstance(node, nodes.Choice):
        node = node.operands[1]
    function = getattr(node, "function", None)
    if function is arithmetic.element and isinstance(listed := getattr(node.operands[0], "value", None), tuple):
        return _like(listed[0] if listed else 0)
    if isinstance(node, nodes.Name):
        slot, _, key = node.name.partition(".")
        if key and key not in OWN_KEYS and slots.get(slot) in deck.tables and (slots[slot], key) not in seen:
            return next(_blanks(deck, slots[slot], key, seen), 0)
        return OWN_KEYS.get(key, _like(deck.inputs.get(node.name)))
    return (
        "" if function in _GIVES_TEXT else () if function is arithmetic.make_list else _like(getattr(node, "value", 0))
    )


def _like(value: Any) -> Any:
    return "" if isinstance(value, str) else () if isinstance(value, list | tuple) else 0
