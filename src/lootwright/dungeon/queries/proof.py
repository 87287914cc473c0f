"""Proves that a dungeon is sound by walking its grid. Nothing that the steps worked out is trusted."""

from collections import Counter
from collections.abc import Iterator

from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import DOOR, FLOOR, HALLWAY, Cell
from lootwright.dungeon.queries.walking import Walker, cells_with


def find_faults(layout: Layout) -> list[str]:
    faults = list(_misplaced(layout))  # the other checks need everything to stand where it can
    return faults or [
        *_bad_doors(layout),
        *_bad_hallways(layout),
        *(list(_bad_locks(layout)) or _needed_secrets(layout)),
    ]


def trace_passages(layout: Layout) -> list[tuple[list[int], list[int]]]:
    """Each piece of hallway and doors: its cells, in order if it has no fork, and the rooms that it opens into."""
    walker = Walker(layout, stairs=False)
    passages: list[tuple[list[int], list[int]]] = []
    for index in cells_with(layout, FLOOR):
        walker.bar(index)
    for index in cells_with(layout, DOOR) + cells_with(layout, HALLWAY):
        if cells := walker.flood(index):
            beside = [other for cell in cells for other in walker.neighbours(cell) if layout._bytes[other] == FLOOR]
            passages.append((cells, list(dict.fromkeys(layout._ids[other] for other in beside))))
    return passages


def _at(cell: Cell) -> str:
    return f"({cell.x}, {cell.y}) on floor {cell.floor}"


def _misplaced(layout: Layout) -> Iterator[str]:
    things = [("the start", layout.start), ("the goal", layout.goal)]
    things += [(f"the {key.name} key", key.cell) for key in layout.keys]
    things += [("a staircase", end) for stairs in layout.stairs for end in (stairs.top, stairs.bottom)]
    for name, cell in things:
        if layout[cell] == " ":
            yield f"{name} at {_at(cell)} is in rock"
    if layout.start.floor != 0:
        yield f"the start at {_at(layout.start)} is not on the top floor"
    if layout.goal.floor != layout.floors - 1:
        yield f"the goal at {_at(layout.goal)} is not on the lowest floor"
    for lock in layout.locks:
        if layout[lock.cell] != "+":
            yield f"the {lock.key} lock at {_at(lock.cell)} is not on a door"
    for kind, doors in ("secret", layout.secrets), ("barred", layout.barred):
        for cell in doors:
            if layout[cell] != "+":
                yield f"the {kind} door at {_at(cell)} is not on a door"
    for cell, count in Counter(lock.cell for lock in layout.locks).items():
        if count > 1:
            yield f"the door at {_at(cell)} has {count} locks"
    for stairs in layout.stairs:
        if stairs.top[1:] != stairs.bottom[1:] or abs(stairs.top.floor - stairs.bottom.floor) != 1:
            yield f"the stairs at {_at(stairs.top)} do not line up with the next floor"
    locks, keys = Counter(lock.key for lock in layout.locks), Counter(key.name for key in layout.keys)
    for name in locks | keys:
        if not locks[name] == keys[name] == 1:
            yield f'"{name}" names {keys[name]} keys and {locks[name]} locks, not one of each'


def _bad_doors(layout: Layout) -> Iterator[str]:
    walker = Walker(layout, stairs=False)
    for door in cells_with(layout, DOOR):
        beside = walker.neighbours(door)
        if len(beside) != 2 or sum(beside) != 2 * door:
            yield f"the door at {_at(layout.cell(door))} does not stand in a wall"
        elif any(layout._bytes[other] == DOOR for other in beside):
            yield f"the door at {_at(layout.cell(door))} is beside another"


def _bad_hallways(layout: Layout) -> Iterator[str]:
    joined: Counter[tuple[int, ...]] = Counter()
    way_in = [] if layout.entrance is None else Walker(layout, stairs=False).neighbours(layout.index(layout.entrance))
    if layout.entrance is not None and not way_in:
        yield f"the entrance at {_at(layout.entrance)} leads nowhere"
    for cells, rooms in trace_passages(layout):
        if len(rooms) == 2:
            joined[tuple(sorted(rooms))] += 1
        elif len(rooms) != 1 or not (_is_inner_door(layout, cells) or any(index in cells for index in way_in)):
            yield f"the hallway at {_at(layout.cell(cells[0]))} has {len(rooms)} ways out, not 2"
    listed = Counter(tuple(sorted((hallway.first, hallway.second))) for hallway in layout.hallways)
    listed = Counter({ends: count for ends, count in listed.items() if ends[0] != ends[1]})
    for first, second in joined - listed:
        yield f"the grid joins rooms {first} and {second}, and the graph does not"
    for first, second in listed - joined:
        yield f"the graph joins rooms {first} and {second}, and the grid does not"


def _is_inner_door(layout: Layout, cells: list[int]) -> bool:
    """Or a hallway that leads back to the room that it left."""
    doors = [index for index in cells if layout._bytes[index] == DOOR]
    return len(doors) == min(len(cells), 2)


def _bad_locks(layout: Layout) -> Iterator[str]:
    reached, held, faced = _play(layout, [])
    for cell, name in layout.locks:
        if faced[name] > 1:
            yield f"there is a way round the {name} lock at {_at(cell)}"
        elif faced[name] and name not in held:
            yield f"the {name} key cannot be reached before its lock"
    if not reached[layout.index(layout.goal)]:
        yield "the goal cannot be reached"
    if lost := [index for glyph in (FLOOR, HALLWAY, DOOR) for index in cells_with(layout, glyph) if not reached[index]]:
        yield f"{len(lost):,} cells cannot be reached, the first at {_at(layout.cell(min(lost)))}"


def _needed_secrets(layout: Layout) -> Iterator[str]:
    if layout.secrets or layout.barred:
        reached, _, _ = _play(layout, layout.secrets + layout.barred)
        for name, cell in ("the goal", layout.goal), *[(f"the {key.name} key", key.cell) for key in layout.keys]:
            if not reached[layout.index(cell)]:
                yield f"{name} cannot be reached without a secret or a barred door"


def _play(layout: Layout, shut: list[Cell]) -> tuple[bytearray, set[str], Counter[str]]:
    """The cells reached, the keys found and the locks met. A key is never used up, so their order cannot matter."""
    walker = Walker(layout)
    doors = {lock.key: layout.index(lock.cell) for lock in layout.locks}
    for door in (*doors.values(), *map(layout.index, shut)):
        walker.bar(door)
    keys_at: dict[int, list[str]] = {}
    for key in layout.keys:
        keys_at.setdefault(layout.index(key.cell), []).append(key.name)
    locks_beside: dict[int, list[str]] = {}
    for name, door in doors.items():
        for index in walker.neighbours(door):
            locks_beside.setdefault(index, []).append(name)

    reached = bytearray(len(layout._bytes))
    held: set[str] = set()
    faced: Counter[str] = Counter()  # from how many sides each lock has been met, not counting through it
    pending = [(layout.index(layout.start), "")]
    while pending:
        origin, through = pending.pop()
        for index in walker.flood(origin):
            reached[index] = True
            if index not in keys_at and index not in locks_beside:
                continue
            met = [name for name in locks_beside.get(index, ()) if (index, name) != (origin, through)]
            held.update(keys_at.get(index, ()))
            faced.update(met)
            for name in (*keys_at.get(index, ()), *met):
                if name in held and faced[name] and not reached[doors[name]]:
                    reached[doors[name]] = True
                    pending += [(other, name) for other in walker.neighbours(doors[name])]
    return reached, held, faced
