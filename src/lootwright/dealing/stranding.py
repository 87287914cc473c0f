"""The state that a patch would strand: what one deck keeps, and the next has no place for."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from lootwright.dealing.dealer import Dealer
from lootwright.dealing.program.deck import program_of
from lootwright.dealing.state import unnamed
from lootwright.dealing.state.save_format import BY_ID, FORMAT, OF_DECK
from lootwright.dealing.state.saves import as_saved, resume
from lootwright.formats.comparing import same_table
from lootwright.tables import Deck
from lootwright.tables.graph import parents, reachable

_WORDS = {
    "hits": "stock",
    "misses": "pity",
    "waits": "cooldown",
    "overrides": "override",
    "forced": "forcing",
    "kept": "kept result",
}
_SHOWN = 10
KEEP_IT = (
    "To rename an entry and keep its state, give it the old name as its id: {item: tiara, id: crown}. "
    "A variable must keep its name."
)


class Strand(NamedTuple):
    """`key` is a save's, such as "hits". A kept result has no `id`."""

    table: str
    key: str
    id: str = ""

    def __str__(self) -> str:
        if self.key == "variables":
            return f'variable "{self.id}"'
        entry = f'"{self.id}" in ' * bool(self.id)
        return f'the {_WORDS[self.key]} of {entry}table "{self.table}"'


def listed(strands: Collection[Strand]) -> str:
    more = f"; and {len(strands) - _SHOWN:,} more" * (len(strands) > _SHOWN)
    return "; ".join(map(str, list(strands)[:_SHOWN])) + more


def stranded(old: Deck | None, new: Deck, tables: Mapping[str, Any], of_world: bool) -> list[Strand]:
    """Of a player's or the world's saved tables. What `old` had already set aside does not count."""
    if old is not None:
        before = _dealer(old, tables, of_world)
        before._state.orphans = None
        tables = as_saved(before, lasting=True)["tables"]
    after = _dealer(new, tables, of_world)
    aside = after.orphans
    if old is not None and "variables" in (gone := aside.get(OF_DECK, {})):  # one that never moved is no loss
        gone["variables"] = {name: it for name, it in gone["variables"].items() if it != old.variables[name]}
    if of_world:  # where a table is no longer the world's, no player will look at what the world had in it
        every = as_saved(after, lasting=True)["tables"]
        aside |= {name: every[name] for name in every if name in new.tables and name not in new.world_tables}
    return list(_strands(aside))


def at_risk(old: Deck, new: Deck, with_overrides: bool = False) -> list[Strand]:
    """All that would be stranded, were every stock drawn on and every counter moved."""
    edited = [name for name in old.tables if not same_table(old, new, name)]
    tables = {name: _fullest(old, name) for name in reachable(edited, parents(old.tables, old.children).__getitem__)}
    for name, sketch in unnamed.sketches(program_of(old), tables).items():
        tables[name] = {**_fullest(old, name), "sketch": sketch}
    found = [Strand(OF_DECK, "variables", name) for name in old.variables if name not in new.variables]
    for of_world in (False, True):
        own = {name: it for name, it in tables.items() if (name in old.world_tables) == of_world}
        found += stranded(None, new, own, of_world)
    return [each for each in found if with_overrides or each.key != "overrides"]


def _fullest(deck: Deck, name: str) -> dict[str, Any]:
    table = program_of(deck).table(name)
    holders = {"hits": table.stocked, "misses": table.counters, "waits": table.cooling, "overrides": table.entries}
    state: dict[str, Any] = {
        key: {it.id: {"enabled": True} if key == "overrides" else 1 for it in entries if it.source.lasting_id}
        for key, entries in holders.items()
    }
    if table.once:
        state["kept"] = [{"item": item, "quantity": 1} for item in sorted(deck.items_under(name))]
    return state


def _dealer(deck: Deck, tables: Mapping[str, Any], of_world: bool) -> Dealer:
    dealer = Dealer(deck, 0, world=None if of_world else Dealer(deck, 0))
    resume(dealer, {"format": FORMAT, "seed": 0, "fork": [], "tables": tables}, "")
    return dealer


def _strands(tables: Mapping[str, Any]) -> Iterator[Strand]:
    for name, state in tables.items():
        table = name.removesuffix(unnamed.GONE)
        yield from (Strand(table, key, id.removesuffix(unnamed.GONE)) for key in BY_ID for id in state.get(key, ()))
        yield from [Strand(table, "kept")] if "kept" in state else ()
        yield from [Strand(table, "forced", state["forced"]["id"])] if "forced" in state else ()
