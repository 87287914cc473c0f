"""Stocking: enemies, traps, treasure and a boss, rolled from a deck. It never changes the layout."""

from typing import TYPE_CHECKING, Any

from lootwright.dungeon.digging.steps.prose import describe
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Cell, Content, Hallway, Room
from lootwright.dungeon.planning.known_tables import table_for
from lootwright.dungeon.planning.request import Request, Stocking
from lootwright.dungeon.planning.vaults import VAULT_TABLE, Vault, from_drops, has_vaults
from lootwright.sampling import Seed, Stream

if TYPE_CHECKING:
    from lootwright.tables import Deck, Drop

Surplus = dict[int, list[tuple[str, "Drop"]]]  # by the id of a full room, the pools and drops that were meant for it

_CERTAIN = {"goal": ["boss", "treasure"], "vault": ["treasure"], "dead_end": ["treasure"], "secret": ["treasure"]}
ROOM_INPUTS = "depth", "floor", "size", "role"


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
    occupied = dungeon._taken()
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
            if chances[pool].coin(chance) or pool in _CERTAIN.get(role, [])
        ]
        markers = dungeon.plan.markers.get(room.id, [])
        if role == "start":
            pools = []
        elif markers:  # they are its stock, but a goal keeps its boss
            pools = [
                pool for pool in pools if pool == "boss" and role == "goal" and pool not in [it[1] for it in markers]
            ]
        if not pools and not markers:
            continue
        taken = occupied | {dungeon.index(cell) for cell, _ in markers} if markers else occupied
        free = _free_cells(dungeon, room, taken, stream)
        rolls: list[tuple[Cell | None, str]] = [*markers, *[(None, pool) for pool in pools]]
        for marked, pool in rolls:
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
    own = room.depth, room.floor, room.size, room.role
    inputs: dict[str, Any] = {name: value for name, value in zip(ROOM_INPUTS, own, strict=True) if name in deck.inputs}
    if request.difficulty:
        low, high = request.difficulty
        inputs["depth"] = low + (2 * (high - low) * room.depth + deepest) // (2 * deepest) if deepest else low
    return {**inputs, **request.inputs}


def _find_room(dungeon: Layout, rooms: list[Room], surplus: Surplus, stream: Stream) -> None:
    """A drop may be the only one of its kind, so it goes on to the next room with space, or back from the last.

    When no room has space, the rest are piled on the cells that have something.
    """
    occupied = dungeon._taken()
    waiting: list[tuple[str, Drop]] = []
    placed = 0
    for room in rooms + rooms[::-1]:
        waiting += surplus.pop(room.id, [])
        count = len(waiting) - placed
        for index in _free_cells(dungeon, room, occupied, stream)[:count] if count else []:
            room.contents.append(Content(dungeon.cell(index), *waiting[placed]))
            occupied.add(index)
            placed += 1
    piles = [(room, each.cell) for room in rooms for each in room.contents]
    piles = piles or [(room, dungeon.goal) for room in rooms if room is dungeon.room_at(dungeon.goal)]
    for number, (pool, drop) in enumerate(waiting[placed:] if piles else []):
        room, cell = piles[number % len(piles)]
        room.contents.append(Content(cell, pool, drop))


def _free_cells(dungeon: Layout, room: Room, occupied: set[int], stream: Stream) -> list[int]:
    """Their indexes, in a random order. The cell inside each door stays clear."""
    cells = dungeon._indexes(room, occupied)
    for link in room.links:
        if isinstance(link, Hallway):
            hallway: Hallway = link
            door = hallway._path[0 if link.first == room.id else -1]
            for way_in in door + 1, door - 1, door + dungeon.width, door - dungeon.width:
                if 0 <= way_in < len(dungeon._ids) and dungeon._ids[way_in] == room.id and way_in in cells:
                    cells.remove(way_in)
    stream.shuffle(cells)
    return cells


def _from_goal(dungeon: Layout, index: int) -> int:
    return abs(index % dungeon.width - dungeon.goal.x) + abs(index // dungeon.width % dungeon.height - dungeon.goal.y)
