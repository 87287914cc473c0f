"""Rooms: each rolls its sides and picks its shape, gets a plot, and shrinks if the plot is too small."""

from lootwright.dungeon.digging.steps.vaults import Turned, dig_vault, vault_plots
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import NoFit
from lootwright.dungeon.grid.shapes import Footprint, bell, cave, cavern, disc, pillared, rectangle
from lootwright.dungeon.planning.plots import MARGIN, SMALLEST_ROOM, Plot, line_up, share_floor
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_MARGIN, _SMALLEST_ROOM = MARGIN, SMALLEST_ROOM
_SMALLEST_SHAPE = 5  # a room any narrower is a plain rectangle


def dig_rooms(dungeon: Layout, request: Request, stream: Stream) -> None:
    plots = _wishes(dungeon, request, stream)
    counts, lattice = request.rooms_per_floor, bool(request.lattice)
    vaults = vault_plots(dungeon, request, stream) if request.vaults else None
    first = 0
    for floor, count in enumerate(counts):
        share = plots[first : first + count]
        first += count
        if vaults and vaults[floor]:
            share = _with_vaults(share, vaults[floor], lattice, stream)
        if lattice:
            rows = -(-counts[0] // request.lattice)
            side = sum([plot.room_width for plot in plots]) // len(plots)
            line_up(share, dungeon.width, dungeon.height, request.lattice, rows, side)
        else:
            share_floor(share, dungeon.width, dungeon.height, stream)
        for plot in share:
            if vaults and isinstance(plot.shape, Turned):
                dig_vault(dungeon, floor, plot)
            else:
                _dig_room(dungeon, floor, plot, lattice, stream)


def _with_vaults(plots: list[Plot], vaults: list[Plot], lattice: bool, stream: Stream) -> list[Plot]:
    """They take the places of rooms that are not required."""
    spare = [plot for plot in plots if not plot.required]
    if lattice or len(spare) < len(vaults):
        raise NoFit("there is no space for the vaults")
    plots = [plot for plot in plots if plot.required] + vaults + spare[len(vaults) :]
    stream.shuffle(plots)
    return plots


def _wishes(dungeon: Layout, request: Request, stream: Stream) -> list[Plot]:
    ends: tuple[int, int] = request.sides if isinstance(request.sides, tuple) else (0, 0)
    low, high = ends
    plots: list[Plot] = []
    required = list(request.required)
    for shape in request.shapes(stream, request.rooms):
        plot = Plot.__new__(Plot)
        plot.shape = shape
        plot.required = len(required) > 0 and shape in required
        drawn: Footprint | None = shape if isinstance(shape, Footprint) else None
        plot.rigid = plot.required or drawn is not None
        if drawn is not None:
            width, height = drawn.width, drawn.height
        elif high:
            width, height = bell(low, high, stream), bell(low, high, stream)
        else:
            width, height = request.roll_side(stream), request.roll_side(stream)
        if shape == "rectangle":
            pass
        elif shape == "round":
            width = height = (width + height) // 2 | 1
        elif shape == "pillared":
            width, height = max(width | 1, _SMALLEST_SHAPE + 2), max(height | 1, _SMALLEST_SHAPE + 2)
        elif shape == "cave":  # it wears away at the rim
            width, height = width + 2, height + 2
        elif shape == "cavern":
            width, height = width + 4, height + 4
        if plot.required:
            required.remove(shape)
            if drawn is None:
                width, height = max(width, _SMALLEST_SHAPE), max(height, _SMALLEST_SHAPE)
        plot.room_width = min(max(width, _SMALLEST_ROOM), dungeon.width - 2)
        plot.room_height = min(max(height, _SMALLEST_ROOM), dungeon.height - 2)
        plots.append(plot)
    return plots


def _dig_room(dungeon: Layout, floor: int, plot: Plot, lattice: bool, stream: Stream) -> None:
    free_width, free_height = plot.width - _MARGIN, plot.height - _MARGIN
    footprint = _footprint(plot, free_width, free_height, lattice, stream)
    if plot.required and footprint.shape == "rectangle" != plot.shape:
        raise NoFit(f"there is no space for a required room of {plot.room_width}x{plot.room_height}")
    if lattice:  # then all the rooms of a row or a column face each other
        x, y = free_width // 2 - footprint.width // 2, free_height // 2 - footprint.height // 2
    else:
        x, y = bell(0, free_width - footprint.width, stream), bell(0, free_height - footprint.height, stream)
    dungeon._add_room(floor, plot.x + 1 + x, plot.y + 1 + y, footprint)


def _footprint(plot: Plot, free_width: int, free_height: int, lattice: bool, stream: Stream) -> Footprint:
    width, height = plot.room_width, plot.room_height
    if isinstance(plot.shape, Footprint):
        drawn: Footprint = plot.shape
        if drawn.width <= free_width and drawn.height <= free_height and not lattice:
            return drawn
    elif (width > free_width or height > free_height) and (width > height) != (free_width > free_height):
        width, height = height, width
    width, height = min(width, free_width), min(height, free_height)
    if plot.shape == "rectangle":
        return rectangle(width, height)
    if plot.shape == "cavern":
        if not (lattice or plot.required or stream._below(4) == 0):  # most leave space for passages to wind
            width, height = max(min(width, 6), width * 3 // 4), max(min(height, 6), height * 3 // 4)
        return cavern(width, height, not lattice and min(width, height) >= _SMALLEST_SHAPE, stream)
    if min(width, height) >= _SMALLEST_SHAPE:
        if plot.shape == "round":
            return disc(min(width, height) - 1 | 1)  # an odd width has a middle cell for each door
        if plot.shape == "cave" and not lattice:
            return cave(width, height, stream)
        if plot.shape == "pillared" and not lattice and min(width, height) >= _SMALLEST_SHAPE + 2:
            return pillared(width - 1 | 1, height - 1 | 1)
    return rectangle(width, height)
