"""What each table, entry and item was at the last save, though it may have been renamed or moved since."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from lootwright.tables import Deck, Entry, Table
from lootwright.tables.graph import reachable
from lootwright.tables.matching import matched

_GIVES = ("item", "table", "entries", "slots")


class Pair(NamedTuple):
    """`was` is an entry's place in the saved table, or None for a new entry."""

    was: int | None
    is_edited: bool


class ItemChanges(NamedTuple):
    former: dict[str, str]  # the saved name of each item that has been renamed
    edited: set[str]  # those with an edit on the way to them


def former_table(saved: Deck, deck: Deck, name: str) -> str | None:
    """A table that is gone has been renamed to this one if it alone has the same rows."""
    if name in saved.tables:
        return name
    gone = (each for each in saved.tables if each not in deck.tables)
    alike = [each for each in gone if _row_names(saved, each) == _row_names(deck, name)]
    return alike[0] if len(alike) == 1 else None


def pair_entries(old: Sequence[Entry], new: Sequence[Entry]) -> list[Pair]:
    """By name and keys; then by name; then by keys, for a renaming. Position proves nothing, since rows move."""
    old_keys, new_keys = ([(entry.name, _keys(entry)) for entry in side] for side in (old, new))
    was = matched(old_keys, new_keys, lambda it: it, lambda it: it[0], lambda it: it[1])
    return [Pair(was.get(at), at not in was or old_keys[was[at]][1] != new_keys[at][1]) for at in range(len(new))]


def item_changes(saved: Deck, deck: Deck, *tops: str) -> ItemChanges:
    former: dict[str, str] = {}
    edited: set[str] = set()
    edited_tables: list[str] = []
    for name in reachable(tops, deck.children):
        if (old_name := former_table(saved, deck, name)) is None:
            continue
        old, table = saved.tables[old_name], deck.tables[name]
        if table.slots and old_name != name:  # a card's drop has its name
            former[name] = old_name
        if _keys(old) != _keys(table):
            edited_tables.append(name)
        for entry, (was, is_edited) in zip(table.entries, pair_entries(old.entries, table.entries), strict=True):
            if is_edited and entry.table is not None:
                edited_tables.append(entry.table)
            elif is_edited:
                edited.add(entry.name)
            elif was is not None and entry.is_item and entry.name not in saved.item_names:
                former[entry.name] = old.entries[was].name
    for name in reachable(edited_tables, deck.children):
        edited.update(_row_names(deck, name), [name])
    claims = Counter(former.values())
    return ItemChanges(
        {new: old for new, old in former.items() if old not in deck.item_names and claims[old] == 1}, edited
    )


def _row_names(deck: Deck, name: str) -> set[str]:
    table = deck.tables[name]
    return {entry.name for entry in table.entries if entry.table != name} | table.slots.keys()


def _keys(piece: Entry | Table) -> Hashable:
    """Its rules, apart from the names of what it gives. A weight of 1 is the same as none."""
    given = {key: str(getattr(value, "text", value)) for key, value in piece.given.items() if key not in _GIVES}
    return frozenset({*given.items(), *[(key, "") for key in _GIVES if key in piece.given]} - {("weight", "1")})
