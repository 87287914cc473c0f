"""Stocking: enemies, traps, treasure and a boss, rolled from a deck. It never changes the layout."""

import warnings
from collections import deque
from collections.abc import Iterable, Mapping
from itertools import cycle
from os import PathLike
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.digging.steps.prose import describe
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Content, DungeonError, Hallway, Room
from lootwright.dungeon.planning.known_tables import own_tables, table_for
from lootwright.dungeon.planning.request import Request, Stocking, read_chance, whole
from lootwright.dungeon.planning.style import by_name
from lootwright.dungeon.planning.vaults import VAULT_TABLE, Vault, from_drops, has_vaults
from lootwright.errors import did_you_mean
from lootwright.sampling import Seed, Stream

if TYPE_CHECKING:
    from lootwright.tables import Deck, Drop

Surplus = dict[int, list[tuple[str, "Drop"]]]  # by the id of a full room, the pools and drops that were meant for it

POOLS = {"boss": 0.0, "treasure": 0.2, "enemy": 0.55, "trap": 0.2}  # the chance in an ordinary room
_CERTAIN = {"goal": ("boss", "treasure"), "vault": ("treasure",), "dead_end": ("treasure",), "secret": ("treasure",)}
DEPTH_RANGE = "depth_range"  # an input, for the difficulty that a deck is written for
_UNSTOCKED = Stocking()
ROOM_INPUTS = "depth", "floor", "size", "role"


def read_stocking(deck: Any, inputs: Any, pools: Any, difficulty: Any) -> Stocking:
    """The deck, its inputs, the pools that it has and the game's dealer, checked before any digging."""
    if deck is None:
        if inputs or pools or difficulty:
            raise DungeonError("inputs, pools and difficulty need a deck", "Give one, such as lootwright:fantasy.")
        return _UNSTOCKED
    from lootwright.dealing import Dealer
    from lootwright.formats import load
    from lootwright.tables import Deck

    dealer = deck if isinstance(deck, Dealer) else None
    if dealer is not None:
        deck = dealer.deck
    elif isinstance(deck, str | PathLike):
        deck = load(deck)
    if not isinstance(deck, Deck):
        raise DungeonError(f"deck is a Deck, or the path of one, or a Dealer, not this {type(deck).__name__}")
    inputs = by_name("inputs", inputs, '{"level": 5}')
    pools = by_name("pools", pools, '{"trap": 0.5}')
    for name in inputs:
        if name not in deck.inputs:
            raise DungeonError(f'the deck has no input "{name}"', did_you_mean(name, deck.inputs, "inputs"))
    for name in pools:
        if not table_for(deck, name):
            raise DungeonError(f'the deck has no table "{name}"', did_you_mean(name, deck.tables, "tables"))
    usual = {table: name for name in POOLS if (table := table_for(deck, name))}
    given = {name: POOLS[name] for name in usual.values()}
    given |= {usual.get(table_for(deck, name), name): chance for name, chance in pools.items()}
    found = {name: read_chance(f'the chance of pool "{name}"', chance) for name, chance in given.items()}
    if not found and not has_vaults(deck):
        raise DungeonError("the deck has no table to stock rooms from", _how_to_stock(deck.top_tables or deck.tables))
    _warn_if_unused(deck, found)
    return Stocking(deck, inputs, found, dealer, _read_difficulty(difficulty, deck, inputs))


def _how_to_stock(tables: Iterable[str]) -> str:
    example = next(iter(tables), "altar")
    return f'Rename tables to any of {", ".join(POOLS)}; or make them pools, as in --pool "{example}=50%".'


def _warn_if_unused(deck: "Deck", pools: Iterable[str]) -> None:
    """A deck that includes a built-in one always has pools, so a misnamed table would go unnoticed."""
    if DEPTH_RANGE in deck.inputs:
        from lootwright.tables.graph import reachable

        own = own_tables(deck)
        tops = [table_for(deck, name) for name in (*pools, VAULT_TABLE)]
        used = reachable(filter(None, tops), deck.children)
        if own and own.keys().isdisjoint(used) and not any(it.casefold().endswith((" name", " look")) for it in own):
            warnings.warn(f"None of the deck's own tables stocks the dungeon. {_how_to_stock(own)}", stacklevel=4)


def roll_vaults(stocking: Stocking, seed: Seed) -> list[tuple[Vault, bool]]:
    """One roll of the deck's table of vaults, and whether each is required."""
    if stocking.deck is None or not has_vaults(stocking.deck):
        return []
    bits = Stream(seed, "dungeon vaults").bits()
    dealer = stocking.deck.dealer(seed=bits) if stocking.dealer is None else stocking.dealer.fork(bits)
    return from_drops(dealer.roll(table_for(stocking.deck, VAULT_TABLE), **stocking.inputs), stocking.deck)


def stock_rooms(dungeon: Layout, request: Request, stream: Stream) -> None:
    deck = request.deck
    if deck is None:
        return
    dealer = deck.dealer(seed=stream.bits()) if request.dealer is None else request.dealer.fork(stream.bits())
    occupied = set(map(dungeon.index, dungeon.occupied()))
    # With streams of their own, a change to one pool does not move the others to different rooms.
    chances = {pool: stream.fork(f"pool {pool}") for pool in request.pools}
    goal = dungeon.room_at(dungeon.goal)
    floor = -1
    rooms = sorted(dungeon.rooms, key=lambda room: (room.floor, room.depth))
    deepest = max([room.depth for room in rooms], default=0)
    surplus: Surplus = {}
    every_input: dict[int, dict[str, Any]] = {}
    for room in rooms:
        for event in ("room", "floor") if room.floor != floor else ("room",):
            if event in deck.events:
                dealer.refill(event)
        floor = room.floor
        inputs = every_input[room.id] = _inputs(room, deepest, deck, request)
        role = "goal" if room is goal else room.role  # a lone room is the start too
        pools = [
            pool
            for pool, chance in request.pools.items()
            if chances[pool].coin(chance) or pool in _CERTAIN.get(role, ())
        ]
        markers = dungeon.plan.markers.get(room.id, [])
        if role == "start":
            pools = []
        elif markers:  # they are its stock, but a goal keeps its boss
            pools = [pool for pool in pools if pool == "boss" and role == "goal" and pool not in dict(markers).values()]
        if not pools and not markers:
            continue
        taken = occupied | {dungeon.index(cell) for cell, _ in markers} if markers else occupied
        free = _free_cells(dungeon, room, taken, stream)
        for marked, pool in [*markers, *[(None, pool) for pool in pools]]:
            if pool == "boss":
                free.sort(key=lambda index: -_from_goal(dungeon, index))
            for drop in dealer.roll(table_for(deck, pool), **inputs):
                if marked and dungeon.index(marked) not in occupied:
                    room.contents.append(Content(marked, pool, drop))
                    marked = None
                elif free:
                    room.contents.append(Content(dungeon.cell(free.pop()), pool, drop))
                else:
                    surplus.setdefault(room.id, []).append((pool, drop))
            if pool == "boss":
                stream.shuffle(free)
    if surplus:
        _find_room(dungeon, [room for room in rooms if room.role != "start" or room is goal], surplus, stream)
    describe(dungeon, deck, request.inputs, every_input, stream.fork("prose"))


def _inputs(room: Room, deepest: int, deck: "Deck", request: Request) -> dict[str, Any]:
    inputs = {name: getattr(room, name) for name in ROOM_INPUTS if name in deck.inputs}
    if request.difficulty:
        low, high = request.difficulty
        inputs["depth"] = low + (2 * (high - low) * room.depth + deepest) // (2 * deepest) if deepest else low
    return inputs | dict(request.inputs)


def _read_difficulty(given: Any, deck: "Deck", inputs: Mapping[str, Any]) -> tuple[int, int] | None:
    if given is None:
        given = inputs.get(DEPTH_RANGE, deck.inputs.get(DEPTH_RANGE))
        if given is None or "depth" in inputs:
            return None
    if isinstance(given, str) and given == "off":
        return None
    try:
        low, high = map(int, given.split("..")) if isinstance(given, str) else given
    except (TypeError, ValueError):
        raise DungeonError(f"{given!r:.40} is not a difficulty", "Give a range, such as 0..12, or off.") from None
    if "depth" not in deck.inputs:
        raise DungeonError('difficulty sets the input "depth", and the deck has none', "Declare it, and read it.")
    if "depth" in inputs:
        raise DungeonError('difficulty sets the input "depth", which is given too', "Leave out one or the other.")
    return whole("the difficulty at the start", low), whole("the difficulty in the deepest room", high)


def _find_room(dungeon: Layout, rooms: list[Room], surplus: Surplus, stream: Stream) -> None:
    """A drop may be the only one of its kind, so it goes on to the next room with space, or back from the last.

    When no room has space, the rest are piled on the cells that have something.
    """
    occupied = set(map(dungeon.index, dungeon.occupied()))
    waiting: deque[tuple[str, Drop]] = deque()
    for room in rooms + rooms[::-1]:
        waiting += surplus.pop(room.id, ())
        for index in _free_cells(dungeon, room, occupied, stream)[: len(waiting)] if waiting else ():
            room.contents.append(Content(dungeon.cell(index), *waiting.popleft()))
            occupied.add(index)
    piles = [(room, each.cell) for room in rooms for each in room.contents]
    goal = [(room, dungeon.goal) for room in rooms if room is dungeon.room_at(dungeon.goal)]
    for (room, cell), (pool, drop) in zip(cycle(piles or goal), waiting):
        room.contents.append(Content(cell, pool, drop))


def _free_cells(dungeon: Layout, room: Room, occupied: set[int], stream: Stream) -> list[int]:
    """Their indexes, in a random order. The cell inside each door stays clear."""
    cells = dungeon._indexes(room, occupied)
    for link in room.links:
        if isinstance(link, Hallway):
            door = link._path[0 if link.first == room.id else -1]
            for way_in in door + 1, door - 1, door + dungeon.width, door - dungeon.width:
                if 0 <= way_in < len(dungeon._ids) and dungeon._ids[way_in] == room.id and way_in in cells:
                    cells.remove(way_in)
    stream.shuffle(cells)
    return cells


def _from_goal(dungeon: Layout, index: int) -> int:
    return abs(index % dungeon.width - dungeon.goal.x) + abs(index // dungeon.width % dungeon.height - dungeon.goal.y)
