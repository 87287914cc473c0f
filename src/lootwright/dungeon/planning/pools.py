"""What a dungeon is stocked from: a deck, its inputs, and the tables that are its pools."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.known_tables import own_tables, table_for
from lootwright.dungeon.planning.request import Stocking
from lootwright.dungeon.planning.style import by_name
from lootwright.dungeon.planning.values import read_chance, read_pair, whole
from lootwright.dungeon.planning.vaults import VAULT_TABLE, has_vaults
from lootwright.errors import did_you_mean
from lootwright.portable import IN_PYTHON

if TYPE_CHECKING:
    from lootwright.tables import Deck

POOLS = {"boss": 0.0, "treasure": 0.2, "enemy": 0.55, "trap": 0.2}  # the chance in an ordinary room
DEPTH_RANGE = "depth_range"  # an input, for the difficulty that a deck is written for
_UNSTOCKED = Stocking()


def can_stock(deck: "Deck") -> bool:
    """With no pools but the usual ones. A mistake in a vault is an error."""
    return has_vaults(deck) or any(table_for(deck, name) for name in POOLS)


def read_stocking(source: Any, given_inputs: Any, given_pools: Any, difficulty: Any) -> Stocking:
    """The deck, its inputs, the pools that it has and the game's dealer, checked before any digging."""
    if source is None:
        if given_inputs or given_pools or difficulty:
            raise DungeonError("inputs, pools and difficulty need a deck", "Give one, such as lootwright:fantasy.")
        return _UNSTOCKED
    from lootwright.dealing import Dealer

    dealer: Dealer | None = source if isinstance(source, Dealer) else None
    deck = _read_deck(source) if dealer is None else dealer.deck
    inputs = by_name("inputs", given_inputs, '{"level": 5}')
    pools = by_name("pools", given_pools, '{"trap": 0.5}')
    for name in inputs:
        if name not in deck.inputs:
            raise DungeonError(f'the deck has no input "{name}"', did_you_mean(name, deck.inputs, "inputs"))
    for name in pools:
        if not table_for(deck, name):
            raise DungeonError(f'the deck has no table "{name}"', did_you_mean(name, deck.tables, "tables"))
    usual = {table: name for name in POOLS if (table := table_for(deck, name))}
    if not (pools or usual or has_vaults(deck)):
        fix = _how_to_stock(deck.top_tables or list(deck.tables))
        raise DungeonError("the deck has no table to stock rooms from", fix)
    chances = {name: POOLS[name] for name in usual.values()}
    for name, chance in pools.items():
        pool = usual.get(table_for(deck, name), name)
        chances[pool] = read_chance(f'the chance of pool "{pool}"', chance)
    if IN_PYTHON:
        _warn_if_unused(deck, chances)
    return Stocking(deck, inputs, chances, dealer, _read_difficulty(difficulty, deck, inputs))


def _read_deck(given: Any) -> "Deck":
    from lootwright.formats import load
    from lootwright.tables import Deck

    deck: Any = load(given) if IN_PYTHON and isinstance(given, str | PathLike) else given
    if not isinstance(deck, Deck):
        raise DungeonError(f"deck is a Deck, or the path of one, or a Dealer, not this {type(deck).__name__}")
    return deck


def _how_to_stock(tables: Iterable[str]) -> str:
    example = next((name for name in tables), "altar")
    how = f'--pool "{example}=50%"' if IN_PYTHON else f"pools: {{ {example!r}: 0.5 }}; or dig it empty"
    return f"Rename tables to any of {', '.join(POOLS)}; or make them pools, as in {how}."


def _warn_if_unused(deck: "Deck", pools: Iterable[str]) -> None:
    """A deck that includes a built-in one always has pools, so a misnamed table would go unnoticed."""
    if DEPTH_RANGE in deck.inputs:
        from lootwright.tables.graph import reachable

        own = own_tables(deck)
        tops = [table_for(deck, name) for name in (*pools, VAULT_TABLE)]
        used = reachable(filter(None, tops), deck.children)
        if own and own.keys().isdisjoint(used) and not any(it.casefold().endswith((" name", " look")) for it in own):
            warnings.warn(f"None of the deck's own tables stocks the dungeon. {_how_to_stock(own)}", stacklevel=4)


def _read_difficulty(given: Any, deck: "Deck", inputs: Mapping[str, Any]) -> tuple[int, int] | None:
    if given is None:
        given = inputs.get(DEPTH_RANGE, deck.inputs.get(DEPTH_RANGE))
        if given is None or "depth" in inputs:
            return None
    if isinstance(given, str) and given == "off":
        return None
    ends = read_pair(given, "..")
    if not ends:
        raise DungeonError(f"{given!r:.40} is not a difficulty", "Give a range, such as 0..12, or off.")
    if "depth" not in deck.inputs:
        raise DungeonError('difficulty sets the input "depth", and the deck has none', "Declare it, and read it.")
    if "depth" in inputs:
        raise DungeonError('difficulty sets the input "depth", which is given too', "Leave out one or the other.")
    return whole("the difficulty at the start", ends[0]), whole("the difficulty in the deepest room", ends[1])
