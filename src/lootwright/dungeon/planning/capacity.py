"""What fits on a map, whatever the seed.

Rooms in a lattice can always be joined to all their neighbours, so a request is accepted if some lattice
meets it. That lattice is also `dig`'s last resort, which is why an accepted request never fails.
"""

from functools import lru_cache
from math import isqrt

from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.plots import SMALLEST_PLOT, most_plots
from lootwright.errors import counted


def share_out(rooms: int, floors: int) -> list[int]:
    each, extra = divmod(rooms, floors)
    return [each + 1] * extra + [each] * (floors - extra)


def lattice_for(width: int, height: int, floors: int, rooms: int, locks: int, loops: int) -> int:
    """The columns of a lattice that meets the request, as near to the map's shape as may be; or 0."""
    if locks > rooms - floors:
        return 0
    counts = share_out(rooms, floors)
    fewest, most = _columns(width, height, counts[0])
    natural = min(max(max(1, isqrt(counts[0] * width // height)), fewest), most)
    for away in range(most + 1 - fewest):
        for columns in (natural + away, natural - away):
            if fewest <= columns <= most and (not loops or _most_loops(counts, columns, locks) >= loops):
                return columns
    return 0


def rooms_for(width: int, height: int, floors: int, fewest: int, locks: int, loops: int) -> int:
    """A count of rooms from `fewest` up that leaves space for the locks and loops; or 0."""
    most = floors * most_plots(width, height)
    low, high = fewest, most + 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if lattice_for(width, height, floors, middle, locks, loops) else (middle + 1, high)
    return low if low <= most else 0


@lru_cache(maxsize=64)
def check_fit(width: int, height: int, floors: int, rooms: int, locks: int, loops: int) -> None:
    """Raises an error that says what would fit."""
    most = floors * most_plots(width, height)
    if floors <= rooms <= most and lattice_for(width, height, floors, rooms, locks, loops):
        return
    space = f"{width}x{height}" + (f" with {floors} floors" if floors > 1 else "")
    if rooms < floors:
        raise DungeonError("each floor needs a room", f"Ask for at least {counted(floors, 'room')}.")
    if rooms > most:
        side = SMALLEST_PLOT * (isqrt(-(-rooms // floors) - 1) + 1) - 1
        raise DungeonError(
            f"{rooms:,} rooms do not fit on a map of {space}",
            f"Ask for at most {counted(most, 'room')}, or for a map of {side}x{side} or more.",
        )
    enough = rooms_for(width, height, floors, rooms, locks, loops)
    otherwise = f", or for {enough:,} rooms." if enough else ", or for a larger map and more rooms."
    if locks > rooms - floors:
        raise DungeonError(
            f"{counted(rooms, 'room')} on {counted(floors, 'floor')} cannot have {counted(locks, 'lock')}:"
            f" each needs a hallway of its own",
            f"Ask for at most {counted(rooms - floors, 'lock')}{otherwise}",
        )
    counts = share_out(rooms, floors)
    fewest, most = _columns(width, height, counts[0])
    fit = max(_most_loops(counts, columns, locks) for columns in range(fewest, most + 1))
    given = counted(rooms, "room") + (f" and {counted(locks, 'lock')}" if locks else "")
    raise DungeonError(
        f"a map of {space} and {given} has no space for {counted(loops, 'loop')}",
        f"Ask for at most {counted(fit, 'loop')}{otherwise}",
    )


def _columns(width: int, height: int, rooms: int) -> tuple[int, int]:
    """The fewest and the most."""
    most_rows = (height + 1) // SMALLEST_PLOT
    return -(-rooms // most_rows), min(rooms, (width + 1) // SMALLEST_PLOT)


def _most_loops(counts: list[int], columns: int, locks: int) -> int:
    """Loops fill the lattice from its first room on, and stop while each lock still has a hallway."""
    spare = sum(counts) - len(counts) - locks
    loops = 0
    for count in counts:
        looped = min(count, spare + 1)
        spare -= looped - 1
        loops += looped - min(columns, looped) - (looped - 1) // columns
    return loops
