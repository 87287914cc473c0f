"""Numbers the rooms from 1, in the order that a party would meet them."""

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import Cell, Hallway, Link, Room


def number_rooms(dungeon: Layout) -> list[int]:
    """Each room's number, by its id.

    The party follows a branch to its end, and side branches before the main path. It comes back to a lock once it has
    the key, and takes stairs when the floor has no more to show. Secret rooms come last, so they leave no gaps.
    """
    locks = {lock.cell: lock.key for lock in dungeon.locks}
    shut, on_the_way = {*dungeon.secrets, *dungeon.barred}, set(dungeon.main_path)
    places: dict[Link, int] = {each: at for at, each in enumerate(dungeon.hallways)}  # an order that a file keeps
    keys: dict[Room | None, list[str]] = {}
    for key in dungeon.keys:
        keys.setdefault(dungeon.room_at(key.cell), []).append(key.name)

    numbers, count = [0] * len(dungeon.rooms), 0
    start = dungeon.room_at(dungeon.start)
    ahead = [start.id] if start else []
    held: set[str] = set()
    locked: dict[str, int] = {}
    later: list[int] = []  # the next is at the end, as in the other two
    last = list(range(len(numbers)))[::-1]
    while count < len(numbers):
        room = dungeon.rooms[(ahead or later or last).pop()]
        if numbers[room.id]:
            continue
        numbers[room.id] = count = count + 1
        for name in keys.get(room, []):
            held.add(name)
            later += [locked.pop(name)] if name in locked else []
        for link in sorted(room.links, key=lambda link: (link.other(room.id) not in on_the_way, places.get(link, 0))):
            other, doors = link.other(room.id), _ends(link)
            missing = [locks[door] for door in doors if door in locks and locks[door] not in held]
            if missing:
                locked[missing[0]] = other
            elif not doors:
                later[:0] = [other]
            elif shut.isdisjoint(doors):
                ahead.append(other)
    return numbers


def _ends(link: Link) -> list[Cell]:
    if not isinstance(link, Hallway):
        return []
    hallway: Hallway = link
    return [hallway.door(link.first), hallway.door(link.second)]
