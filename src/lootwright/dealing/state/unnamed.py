"""Finds a saved table again by its sketch, where its name is only its place: "chest/2" or "goal#1"."""

from collections.abc import Iterable, Mapping
from typing import Any

from lootwright.dealing.program.deck import Program
from lootwright.dealing.state.kept import each_written
from lootwright.dealing.state.save_format import BY_ID
from lootwright.dealing.state.sketches import Traits, described, order, owner_of
from lootwright.portable import IN_PYTHON
from lootwright.tables.matching import matched

GONE = "/gone"  # after the name of a saved table that the deck no longer has, since another may take its place


def family(program: Program, owner: str) -> dict[str, Traits]:
    """The unnamed tables in a named one, in order. An exported deck has them all worked out."""
    if IN_PYTHON and owner not in program.families and owner in program.deck.tables:
        program.families[owner] = described(program.deck, owner)
    return program.families.get(owner, {})


def sketches(program: Program, tables: Iterable[str]) -> dict[str, list[str]]:
    """Of the unnamed tables in and beside these. Those with no state are there so that none is taken for another."""
    owners = dict.fromkeys(owner_of(name, program.deck) for name in tables)
    return {name: traits.sketch for owner in owners for name, traits in family(program, owner).items()}


def renamed(program: Program, tables: dict[str, Any]) -> dict[str, Any]:
    """A save's tables, with each unnamed one under the name that it has now. Only those that are gone keep a sketch."""
    families: dict[str, dict[str, list[str]]] = {}
    for name, saved in tables.items():
        if "sketch" in saved:
            families.setdefault(owner_of(name, program.deck), {})[name] = saved["sketch"]
    names: dict[str, str] = {}
    for owner, sketched in families.items():
        found = _matched(sketched, family(program, owner))
        for name in found:
            del tables[name]["sketch"]
        names.update(found)
        for name in sorted(sketched.keys() - found.keys()):
            names[name] = name
            while not name.endswith(GONE) and (names[name] in tables or names[name] in program.deck.tables):
                names[name] += GONE
    if not names:
        return tables
    moved = {names.get(name, name): _with_names(saved, names) for name, saved in tables.items()}
    used = {id for saved in moved.values() for key in BY_ID for id in saved.get(key, ())}
    return {name: saved for name, saved in moved.items() if saved.keys() - {"sketch"} or name in used}


def _matched(saved: Mapping[str, list[str]], present: Mapping[str, Traits]) -> dict[str, str]:
    """Tables that are alike are told apart by those that hold them, so each round settles one more level."""
    found: dict[str, str] = {}
    for _ in range(len({name.count("/") for name in saved})):
        found = _match_once(saved, present, found)
    return found


def _match_once(
    saved: Mapping[str, list[str]], present: Mapping[str, Traits], holders: Mapping[str, str]
) -> dict[str, str]:
    """Unchanged tables first, and then the most alike. Among equals, the holder stays, or else the order."""
    homes = {name: holders.get(_holder(name)) for name in sorted(saved, key=order) if saved[name]}
    olds, news = list(homes), list(present)
    before = [(saved[old][0], homes[old]) for old in olds]
    now = [(present[new].digest, _holder(new)) for new in news]
    found = {olds[old]: news[new] for new, old in matched(before, now, lambda it: it, lambda it: it[0]).items()}
    lost, free = [old for old in homes if old not in found], present.keys() - set(found.values())
    pairs = [(-present[new].likeness(saved[old]), old, new) for old in lost for new in sorted(free)]
    pairs = sorted(pairs, key=lambda it: (it[0], homes[it[1]] != _holder(it[2]), order(it[1]), order(it[2])))
    for likeness, old, new in pairs:
        if likeness and old not in found and new in free:
            found[old] = new
            free.remove(new)
    return found


def _holder(name: str) -> str:
    return name.rpartition("/")[0]


def _with_names(saved: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """An entry for a table has that table's name as its id, and a card has it as its item."""
    for key in saved.keys() & set(BY_ID):  # in any order
        saved[key] = {names.get(id, id): state for id, state in saved[key].items()}
    drops = each_written(saved.get("kept", []))
    for holder in [saved.get("forced", {}), *drops, *(drop.get("entry", {}) for drop in drops)]:
        holder.update({key: names.get(holder[key], holder[key]) for key in ("table", "id", "item") if key in holder})
    return saved
