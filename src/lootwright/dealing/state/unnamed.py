"""Finds a saved table again by what it holds, where its name is only its place: "chest/2" or "goal#1".

A save has a sketch of each such table: a digest of all its traits, and the smallest hashes of single ones (MinHash).
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from lootwright.dealing.state.kept import each_written
from lootwright.tables import Deck
from lootwright.tables.fields import name_of
from lootwright.tables.graph import components
from lootwright.tables.keys import Frozen
from lootwright.tables.matching import matched

_PLACE = re.compile(r"[/#][0-9]+'*(?=[/#]|$)")
_GONE = "/gone"  # after the name of a saved table that the deck no longer has, since another may take its place
_HASHES_SAVED = 16


class _Traits(NamedTuple):
    digest: str
    hashes: frozenset[str]

    @property
    def sketch(self) -> list[str]:
        return [self.digest, *sorted(self.hashes)[:_HASHES_SAVED]]

    def likeness(self, sketch: list[str]) -> float:
        """The share of traits that they have in common, among those that the sketch could show."""
        saved = set(sketch[1:])
        last = max(saved) if len(saved) == _HASHES_SAVED else "~"
        return len(saved & self.hashes) / max(1, len(saved.union(each for each in self.hashes if each <= last)))


_KNOWN: WeakKeyDictionary[Deck, dict[str, dict[str, _Traits]]] = WeakKeyDictionary()


def sketches(deck: Deck, tables: Iterable[str]) -> dict[str, list[str]]:
    """Of the unnamed tables in and beside these. Those with no state are there so that none is taken for another."""
    owners = dict.fromkeys(_owner(name, deck) for name in tables)
    return {name: traits.sketch for owner in owners for name, traits in _family(deck, owner).items()}


def renamed(deck: Deck, tables: dict[str, Any]) -> dict[str, Any]:
    """A save's tables, with each unnamed one under the name that it has now. Only those that are gone keep a sketch."""
    families: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, saved in tables.items():
        if "sketch" in saved:
            families[_owner(name, deck)][name] = saved["sketch"]
    names: dict[str, str] = {}
    for owner, family in families.items():
        found = _matched(family, _family(deck, owner))
        for name in found:
            del tables[name]["sketch"]
        names |= found
        for name in sorted(family.keys() - found.keys()):
            names[name] = name
            while not name.endswith(_GONE) and (names[name] in tables or names[name] in deck.tables):
                names[name] += _GONE
    if not names:
        return tables
    moved = {names.get(name, name): _with_names(saved, names) for name, saved in tables.items()}
    used = {id for saved in moved.values() for key in ("hits", "misses", "overrides") for id in saved.get(key, ())}
    return {name: saved for name, saved in moved.items() if saved.keys() - {"sketch"} or name in used}


def _matched(saved: Mapping[str, list[str]], present: Mapping[str, _Traits]) -> dict[str, str]:
    """Tables that are alike are told apart by those that hold them, so each round settles one more level."""
    found: dict[str, str] = {}
    for _ in {name.count("/") for name in saved}:
        found = _match_once(saved, present, found)
    return found


def _match_once(
    saved: Mapping[str, list[str]], present: Mapping[str, _Traits], holders: Mapping[str, str]
) -> dict[str, str]:
    """Unchanged tables first, and then the most alike. Among equals, the holder stays, or else the order."""
    homes = {name: holders.get(_holder(name)) for name in sorted(saved, key=_order) if saved[name]}
    olds, news = list(homes), list(present)
    before = [(saved[old][0], homes[old]) for old in olds]
    now = [(present[new].digest, _holder(new)) for new in news]
    found = {olds[old]: news[new] for new, old in matched(before, now, lambda it: it, lambda it: it[0]).items()}
    free = present.keys() - found.values()
    pairs = [(-present[new].likeness(saved[old]), old, new) for old in homes if old not in found for new in free]
    pairs.sort(key=lambda pair: (pair[0], homes[pair[1]] != _holder(pair[2]), _order(pair[1]), _order(pair[2])))
    for likeness, old, new in pairs:
        if likeness and old not in found and new in free:
            found[old] = new
            free.remove(new)
    return found


def _holder(name: str) -> str:
    return name.rpartition("/")[0]


def _with_names(saved: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """An entry for a table has that table's name as its id, and a card has it as its item."""
    for key in saved.keys() & {"hits", "misses", "overrides"}:
        saved[key] = {names.get(id, id): state for id, state in saved[key].items()}
    drops = list(each_written(saved.get("kept", [])))
    for holder in [saved.get("forced", {}), *drops, *(drop.get("entry", {}) for drop in drops)]:
        holder.update({key: names.get(holder[key], holder[key]) for key in holder.keys() & {"table", "id", "item"}})
    return saved


def _owner(name: str, deck: Deck) -> str:
    """The named table that an unnamed one is in; for any other, itself."""
    starts = (name[: place.start()] for place in _PLACE.finditer(name))
    return next((start for start in starts if start in deck.tables), name)


def _order(name: str) -> list[tuple[int, str]]:
    return [(len(part), part) for part in re.split("[/#]", name)]


def _family(deck: Deck, owner: str) -> dict[str, _Traits]:
    """The unnamed tables in a named one, in order."""
    known = _KNOWN.setdefault(deck, {})
    if owner not in known:
        known[owner] = _described(deck, owner) if owner in deck.tables else {}
    return known[owner]


def _described(deck: Deck, owner: str) -> dict[str, _Traits]:
    def members(name: str) -> list[str]:
        return [child for child in deck.children(name) if child != owner == _owner(child, deck)]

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
    hashes = {name: frozenset(map(_hash, traits[name])) for name in sorted(traits, key=_order)}
    return {name: _Traits(_hash(" ".join(sorted(each))), each) for name, each in hashes.items()}


def _keys_of(piece: Frozen, id: str) -> set[str]:
    keys = {key: value for key, value in piece.given.items() if key not in ("item", "table", "entries", "slots")}
    return {id, *(f"{id} {key} {json.dumps(value, default=_word, skipkeys=True)}" for key, value in keys.items())}


def _word(thing: Any) -> str | None:
    """The same in every process."""
    return None if isinstance(thing, set | frozenset) else getattr(thing, "text", None) or name_of(thing)


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
