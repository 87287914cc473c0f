"""What an unnamed table holds: a digest of all its traits, and the smallest hashes of single ones (MinHash)."""

import json
import re
from hashlib import blake2b
from typing import Any, NamedTuple

from lootwright.tables import Deck
from lootwright.tables.fields import name_of
from lootwright.tables.graph import components
from lootwright.tables.keys import Frozen

_PLACE = r"[0-9]+'*"
_HASHES_SAVED = 16


class Traits(NamedTuple):
    digest: str
    hashes: frozenset[str]

    @property
    def sketch(self) -> list[str]:
        return [self.digest, *sorted(self.hashes)[:_HASHES_SAVED]]

    def likeness(self, sketch: list[str]) -> float:
        """The share of traits that they have in common, among those that the sketch could show."""
        saved = set(sketch[1:])
        last = max(saved) if len(saved) == _HASHES_SAVED else "~"
        shown = [each for each in self.hashes if each <= last]  # in any order
        return len(saved & self.hashes) / max(1, len(saved.union(shown)))


def owner_of(name: str, deck: Deck) -> str:
    """The named table that an unnamed one is in; for any other, itself."""
    steps = _steps(name)
    end = len(steps[0])
    for step in steps[1:]:
        if re.fullmatch(_PLACE, step) and name[:end] in deck.tables:
            return name[:end]
        end += 1 + len(step)
    return name


def order(name: str) -> list[tuple[int, str]]:
    return [(len(step), step) for step in _steps(name)]


def described(deck: Deck, owner: str) -> dict[str, Traits]:
    """The unnamed tables in a named one, in order."""

    def members(name: str) -> list[str]:
        return [child for child in deck.children(name) if child != owner == owner_of(child, deck)]

    names = [name for group in components([owner], members) for name in group]  # each after those that it holds
    holders = {entry.table: entry for name in names for entry in deck.tables[name].entries}
    traits: dict[str, set[str]] = {name: set() for name in names[:-1]}
    for name in names[:-1]:
        table = deck.tables[name]
        found: set[str] = set()
        for slot, child in table.slots.items():
            found |= {f"{slot}: {each}" for each in traits.get(child, [child])}
        for entry in table.entries:
            if entry.table in traits:
                found |= traits[entry.table]
            else:
                found |= _keys_of(entry, entry.lasting_id or entry.name)
        first = min(found, default="")  # tables with no entry in common are not alike, whatever their own keys
        traits[name] = found.union(*[_keys_of(each, first) for each in (table, holders.get(name)) if each])
    hashes = {name: frozenset(map(_hash, traits[name])) for name in sorted(traits, key=order)}
    return {name: Traits(_hash(" ".join(sorted(each))), each) for name, each in hashes.items()}


def _steps(name: str) -> list[str]:
    return name.replace("#", "/").split("/")


def _keys_of(piece: Frozen, id: str) -> set[str]:
    keys = {key: value for key, value in piece.given.items() if key not in ("item", "table", "entries", "slots")}
    return {id, *(f"{id} {key} {json.dumps(value, default=_word, skipkeys=True)}" for key, value in keys.items())}


def _word(thing: Any) -> str | None:
    """The same in every process."""
    return None if isinstance(thing, set | frozenset) else getattr(thing, "text", None) or name_of(thing)


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
