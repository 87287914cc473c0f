"""Stocking: enemies, traps, treasure and a boss, rolled from a deck. It never changes the layout."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import cycle
from numbers import Real
from os import PathLike
from typing import TYPE_CHECKING, Any

from lootwright.dungeon.layout import Layout
from lootwright.dungeon.model import Cell, Content, DungeonError, Hallway, Room
from lootwright.dungeon.request import Request, by_name
from lootwright.errors import FormulaError, did_you_mean
from lootwright.sampling import Stream

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.tables import Deck, Drop

Surplus = dict[int, list[tuple[str, "Drop"]]]  # by the id of a full room, the pools and drops that were meant for it

POOLS = {"boss": 0.0, "treasure": 0.2, "enemy": 0.55, "trap": 0.2}  # the chance in an ordinary room
_CERTAIN = {"goal": ("boss", "treasure"), "vault": ("treasure",), "dead_end": ("treasure",)}
ROOM_INPUTS = "depth", "floor", "size", "role"


def read_stocking(
    deck: Any, inputs: Mapping[str, Any] | None, pools: Mapping[str, float | str] | None
) -> tuple["Deck | None", Mapping[str, Any], Mapping[str, float], "Dealer | None"]:
    """The deck, its inputs, the pools that it has and the game's dealer, checked before any digging."""
    if deck is None:
        if inputs or pools:
            raise DungeonError("inputs and pools need a deck", "Give one, such as lootwright:fantasy.")
        return None, {}, {}, None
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
        if name not in deck.tables:
            raise DungeonError(f'the deck has no table "{name}"', did_you_mean(name, deck.tables, "tables"))
    found = {name: _chance(name, chance) for name, chance in {**POOLS, **pools}.items() if name in deck.tables}
    if not found:
        raise DungeonError(
            "the deck has no table to stock rooms from",
            f"Name one of its tables {', '.join(POOLS)}; or include lootwright:fantasy, which has them all.",
        )
    return deck, inputs, found, dealer


def stock_rooms(dungeon: Layout, request: Request, stream: Stream) -> None:
    deck = request.deck
    if deck is None:
        return
    dealer = deck.dealer(seed=stream.bits()) if request.dealer is None else request.dealer.fork(stream.bits())
    occupied = dungeon.occupied()
    # With streams of their own, a change to one pool does not move the others to different rooms.
    chances = {pool: stream.fork(f"pool {pool}") for pool in request.pools}
    goal = dungeon.room_at(dungeon.goal)
    floor = -1
    rooms = sorted(dungeon.rooms, key=lambda room: (room.floor, room.depth))
    surplus: Surplus = {}
    for room in rooms:
        for event in ("room", "floor") if room.floor != floor else ("room",):
            if event in deck.events:
                dealer.refill(event)
        floor = room.floor
        inputs = {name: getattr(room, name) for name in ROOM_INPUTS if name in deck.inputs} | dict(request.inputs)
        role = "goal" if room is goal else room.role  # a lone room is the start too
        pools = [
            pool
            for pool, chance in request.pools.items()
            if chances[pool].coin(chance) or pool in _CERTAIN.get(role, ())
        ]
        if not pools or role == "start":
            continue
        free = _free_cells(dungeon, room, occupied, stream)
        for pool in pools:
            if pool == "boss":
                free.sort(key=lambda cell: -abs(cell.x - dungeon.goal.x) - abs(cell.y - dungeon.goal.y))
            for drop in dealer.roll(pool, **inputs):
                if free:
                    room.contents.append(Content(free.pop(), pool, drop))
                else:
                    surplus.setdefault(room.id, []).append((pool, drop))
            if pool == "boss":
                stream.shuffle(free)
    if surplus:
        _find_room(dungeon, [room for room in rooms if room.role != "start" or room is goal], surplus, stream)


def _find_room(dungeon: Layout, rooms: list[Room], surplus: Surplus, stream: Stream) -> None:
    """A drop may be the only one of its kind, so it goes on to the next room with space, or back from the last.

    When no room has space, the rest are piled on the cells that have something.
    """
    occupied = dungeon.occupied()
    waiting: deque[tuple[str, Drop]] = deque()
    for room in rooms + rooms[::-1]:
        waiting += surplus.pop(room.id, ())
        for cell in _free_cells(dungeon, room, occupied, stream)[: len(waiting)] if waiting else ():
            room.contents.append(Content(cell, *waiting.popleft()))
            occupied.add(cell)
    piles = [(room, each.cell) for room in rooms for each in room.contents]
    goal = [(room, dungeon.goal) for room in rooms if room is dungeon.room_at(dungeon.goal)]
    for (room, cell), (pool, drop) in zip(cycle(piles or goal), waiting):
        room.contents.append(Content(cell, pool, drop))


def _chance(pool: str, given: Any) -> float:
    chance = given
    if isinstance(given, str):
        from lootwright.formulas import as_formula

        with suppress(FormulaError):
            chance = as_formula(given).constant
    if isinstance(chance, bool) or not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
        fix = "Give a number from 0 to 1, as in 0.25, 25% or 1/4."
        raise DungeonError(f'the chance of pool "{pool}" is {given!r:.40}', fix)
    return float(chance)


def _free_cells(dungeon: Layout, room: Room, occupied: set[Cell], stream: Stream) -> list[Cell]:
    """In a random order. The cell inside each door stays clear."""
    doors = [link.door(room.id) for link in room.links if isinstance(link, Hallway)]
    ways_in = {(x + dx, y + dy) for _, x, y in doors for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1))}
    cells = [cell for cell in dungeon.room_cells(room) if cell not in occupied and cell[1:] not in ways_in]
    stream.shuffle(cells)
    return cells
