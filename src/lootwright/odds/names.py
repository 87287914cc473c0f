"""Finds what a caller means by an item, a tag or a key of data."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from functools import cached_property
from typing import Any

from lootwright.advice import Advice
from lootwright.dealing.rules import program_of
from lootwright.errors import UnknownName, UsageError, did_you_mean
from lootwright.odds.building.observables import Items, Observable, Tag
from lootwright.tables import Deck, Drop, Entry
from lootwright.tables.parts import data_of


class Names:
    def __init__(self, deck: Deck) -> None:
        self._deck = deck
        self._key_of: Callable[[Entry], Hashable] = program_of(deck).names.key

    def item(self, item: Any, listed: Container[Hashable]) -> Hashable:
        """The item itself, its name, or its name without a namespace."""
        if type(item) is str and item in listed:
            return item
        entry = Entry(item)
        key = self._key_of(entry)
        if key in listed or key in self._keys.get(entry.name, ()):
            return key
        matches = self._keys.get(entry.name) or self._short_keys.get(entry.name, {})
        if len(matches) == 1:
            return next(iter(matches))
        if matches:
            fix = did_you_mean("", [each for each in matches if isinstance(each, str)], "choices")
            fix = "Look it up by the object itself." if entry.name in self._keys else fix
            raise UnknownName(f'the deck has several items called "{entry.name}"', fix)
        fix = did_you_mean(entry.name, [*self._short_keys, *self._keys], "items")
        raise UnknownName(f'the deck has no item "{entry.name}"', fix)

    def subject(self, name: Any, listed: Container[Hashable]) -> tuple[Hashable, Observable]:
        """An item; or else a tag."""
        try:
            key = self.item(name, listed)
        except KeyError:
            deck = self._deck
            if not isinstance(name, str) or name not in deck.tags:
                fix = did_you_mean(name, [*deck.item_names, *deck.tags], "items and tags")
                if isinstance(name, str) and name in self._data_keys:
                    total = Advice(f"ask for --distribution-of {name}", page=f"study the total of {name}")
                    fix = Advice("For that number in data, ", total, f", or an event on total('{name}').")
                elif isinstance(name, str) and re.search(r"(count|total) *\(", name):
                    event = Advice("use --event or --until-event; or in Python, odds.event()", page="study An event")
                    fix = Advice("For an event, ", event, ".")
                raise UsageError(f'the deck has no item or tag "{name}"', fix) from None
            return name, Tag(name)
        return key, Items({key})

    def of(self, drop: Drop) -> Hashable:
        """What a drop is listed as."""
        entry = drop.entry or Entry(drop.item)
        return entry.item if type(entry.item) is str else self._key_of(entry)

    def tag(self, tag: Any) -> str:
        if not isinstance(tag, str) or tag not in self._deck.tags:
            raise UnknownName(f'the deck has no tag "{tag}"', did_you_mean(tag, self._deck.tags, "tags"))
        return tag

    def check_data_key(self, key: str) -> None:
        if key not in self._data_keys:
            raise UsageError(f'no entry has "{key}" in its data', did_you_mean(key, self._data_keys, "keys"))

    @cached_property
    def _data_keys(self) -> dict[str, None]:
        entries = [each for table in self._deck.tables.values() for each in table.pieces]
        return {str(name): None for entry in entries for name in (*entry.values, *data_of(entry))}

    @cached_property
    def _keys(self) -> dict[str, dict[Hashable, None]]:
        keys: dict[str, dict[Hashable, None]] = defaultdict(dict)
        for name, table in self._deck.tables.items():
            for entry in [Entry(name)] if table.slots else table.entries:
                if entry.is_item:
                    keys[entry.name][self._key_of(entry)] = None
        return dict(keys)

    @cached_property
    def _short_keys(self) -> dict[str, dict[Hashable, None]]:
        keys: dict[str, dict[Hashable, None]] = {}
        for name, each in self._keys.items():
            if short := name.partition(":")[2]:
                keys.setdefault(short, {}).update(each)
        return keys
