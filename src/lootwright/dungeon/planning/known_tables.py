"""Finds the tables that a dungeon knows by name, such as `enemy`, whatever format the deck came from."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from lootwright.dungeon.grid.model import DungeonError
from lootwright.portable import IN_PYTHON

if TYPE_CHECKING:
    from lootwright.tables import Deck


@lru_cache(maxsize=256)
def table_for(deck: "Deck", *names: str) -> str:
    """The first that the deck has, in any letter case or namespace, but the user's own before a built-in one; or ""."""
    found = [(name, table) for name in names for table in _spellings(deck).get(_folded(name), [])]
    if len(found) > 1:
        found = [pair for pair in found if not _is_built_in(deck, pair[1])] or found
    tables = [table for name, table in found if name == found[0][0]]
    if len(tables) > 1 and found[0][0] not in tables:
        cause = f'the tables "{tables[0]}" and "{tables[1]}" could each be the dungeon\'s "{found[0][0]}"'
        raise DungeonError(cause, "Rename one of them.")
    return found[0][0] if len(tables) > 1 else "".join(tables)


@lru_cache(maxsize=8)
def own_tables(deck: "Deck") -> dict[str, None]:
    """Those that are not as a built-in deck has them, as an ordered set."""
    return dict.fromkeys(name for name in deck.tables if not _is_built_in(deck, name))


@lru_cache(maxsize=8)
def _spellings(deck: "Deck") -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    for name in deck.tables:
        for spelling in dict.fromkeys([name, name.partition(":")[2] or name]):
            tables.setdefault(_folded(spelling), []).append(name)
    return tables


def _folded(name: str) -> str:
    return name.upper().lower()


def _is_built_in(deck: "Deck", table: str) -> bool:
    if not IN_PYTHON:
        return table in deck._built_in
    from lootwright.formats.comparing import same_table

    source = deck.tables[table].origin.source
    if source is not None and source.name in _built_in_names():
        return True
    return any(same_table(deck, _loaded(name), table) for name in _built_in_names())


@cache
def _built_in_names() -> list[str]:
    from lootwright.formats.deck_files import built_in_decks

    return built_in_decks()


@cache
def _loaded(name: str) -> "Deck":
    from lootwright.formats import load

    return load(name)
