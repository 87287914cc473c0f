"""Shares a floor out among its rooms. Each gets a plot of its own, so no room is ever tried and thrown away.

A plot holds its room and three more cells each way: two walls, and space for a hallway between them.
"""

from array import array
from math import isqrt
from typing import Any

from lootwright.dungeon.grid.model import NoFit
from lootwright.sampling.stream import Stream

MARGIN = 3
SMALLEST_ROOM = 3
SMALLEST_PLOT = SMALLEST_ROOM + MARGIN
_MARGIN, _SMALLEST_PLOT = MARGIN, SMALLEST_PLOT
_ZERO = array("q", [0])
_NARROWEST_REST = 10  # of what is left beside a reserved plot, if there is a choice

Box = tuple[int, int, int, int]  # x, y, width and height


class Plot:
    """What a room would like, and then what it gets. A `rigid` one cannot shrink or turn; a `required` one must fit."""

    x: int
    y: int
    width: int
    height: int
    room_width: int
    room_height: int
    rigid: bool
    required: bool
    shape: Any


def wish(shape: object, width: int, height: int, required: bool) -> Plot:
    plot = Plot.__new__(Plot)
    plot.shape, plot.room_width, plot.room_height = shape, width, height
    plot.rigid = plot.required = required
    return plot


def most_plots(width: int, height: int) -> int:
    """On a floor of this size. Plots cover one more row and column, as the rim needs no hallway."""
    return ((width + 1) // SMALLEST_PLOT) * ((height + 1) // SMALLEST_PLOT)


def divide(plots: list[Plot], width: int, height: int, stream: Stream) -> None:
    """Cut a floor in two, again and again, in proportion to what the rooms on each side would like."""
    wishes = _ZERO * (len(plots) + 1)  # running totals of area
    widest = tallest = 0
    for number in range(len(plots)):
        plot = plots[number]
        wishes[number + 1] = wishes[number] + (plot.room_width + _MARGIN) * (plot.room_height + _MARGIN)
        widest, tallest = max(widest, plot.room_width + _MARGIN), max(tallest, plot.room_height + _MARGIN)

    # A few rooms on a large map keep to its middle, or their hallways would be long.
    full_width, full_height = width + 1, height + 1
    used_width, used_height = full_width, full_height
    in_one_row = tallest >= full_height or widest >= full_width  # then all the slack goes one way
    enough = wishes[len(plots)] * (5 if in_one_row else 7) // 4
    if enough < full_width * full_height:
        used_height = min(full_height, max(tallest, isqrt(enough * full_height // full_width)))
        used_width = min(full_width, max(widest, enough // used_height))
        used_height = min(full_height, max(tallest, enough // used_width))
        if most_plots(used_width - 1, used_height - 1) < len(plots):
            used_width, used_height = full_width, full_height
    x, y = (full_width - used_width) // 2, (full_height - used_height) // 2
    _cut(plots, wishes, 0, len(plots), x, y, used_width, used_height, stream)


def share_floor(plots: list[Plot], width: int, height: int, stream: Stream) -> None:
    """Divides it. If that leaves a required room short, such rooms take their plots before the rest."""
    divide(plots, width, height, stream)
    is_short = False
    for plot in plots:
        is_short |= plot.required and min(plot.width - plot.room_width, plot.height - plot.room_height) < _MARGIN
    if not is_short:
        return
    boxes = reserve([plot for plot in plots if plot.required], width, height, stream, False)
    shares: list[list[Plot]] = [[] for _ in boxes]
    for plot in plots:
        if not plot.required:
            _roomiest(boxes, shares).append(plot)
    for box, share in zip(boxes, shares, strict=True):
        if share:
            divide(share, box[2] - 1, box[3] - 1, stream)
        for plot in share:
            plot.x, plot.y = plot.x + box[0], plot.y + box[1]


def reserve(plots: list[Plot], width: int, height: int, stream: Stream, at_the_end: bool) -> list[Box]:
    """Gives each its full size, the largest first: anywhere, or at the far end. Returns the boxes that are left."""
    boxes = [(0, 0, width + 1, height + 1)]
    for plot in sorted(plots, key=_largest_first):
        across, down = plot.room_width + _MARGIN, plot.room_height + _MARGIN
        fitting = [box for box in boxes if box[2] >= across and box[3] >= down]
        if not fitting:
            raise NoFit(f"there is no space for a required room of {plot.room_width}x{plot.room_height}")
        box: Box = min(fitting, key=_box_area) if at_the_end else stream.choice(fitting)
        x, y, box_width, box_height = box
        boxes.remove(box)
        if not at_the_end:
            left, top = stream.integer(0, box_width - across), stream.integer(0, box_height - down)
        elif width >= height:
            left, top = box_width - across, (box_height - down) // 2
        else:
            left, top = (box_width - across) // 2, box_height - down
        left, right = _rests(left, box_width - across)
        top, bottom = _rests(top, box_height - down)
        plot.x, plot.y = x + left, y + top
        plot.width, plot.height = box_width - left - right, box_height - top - bottom
        column = (plot.x, plot.width) if box_width >= box_height else (x, box_width)
        row = (y, box_height) if box_width >= box_height else (plot.y, plot.height)
        rests = [(x, row[0], left, row[1]), (plot.x + plot.width, row[0], right, row[1])]
        rests += [(column[0], y, column[1], top), (column[0], plot.y + plot.height, column[1], bottom)]
        boxes += [box for box in rests if box[2] and box[3]]
    return boxes


def line_up(plots: list[Plot], width: int, height: int, columns: int, rows: int, side: int) -> None:
    """Equal plots in rows and columns, for rooms of about this side."""
    used_width = min(width + 1, columns * (side + 2 * _MARGIN))
    used_height = min(height + 1, rows * (side + 2 * _MARGIN))
    for number, plot in enumerate(plots):
        row, column = divmod(number, columns)
        plot.x = (width + 1 - used_width) // 2 + column * used_width // columns
        plot.y = (height + 1 - used_height) // 2 + row * used_height // rows
        plot.width, plot.height = used_width // columns, used_height // rows


def _largest_first(plot: Plot) -> int:
    return -plot.room_width * plot.room_height


def _box_area(box: Box) -> int:
    return box[2] * box[3]


def _rests(before: int, slack: int) -> tuple[int, int]:
    """What is left on each side of a plot, once it has moved so as to leave no strip too narrow to use."""
    if slack < _SMALLEST_PLOT:
        return 0, 0
    if min(before, slack - before) < _NARROWEST_REST:
        before = 0 if 2 * before < slack else slack
    return before, slack - before


def _roomiest(boxes: list[Box], shares: list[list[Plot]]) -> list[Plot]:
    """The share of the box in which one more room would have the most space."""
    spaces = [
        _box_area(box) // (len(share) + 1) if len(share) < most_plots(box[2] - 1, box[3] - 1) else 0
        for box, share in zip(boxes, shares, strict=True)
    ]
    if not any(spaces):
        raise NoFit("the required rooms leave no space for the others")
    return shares[spaces.index(max(spaces))]


def _cut(
    plots: list[Plot],
    wishes: "array[int]",
    first: int,
    stop: int,
    x: int,
    y: int,
    width: int,
    height: int,
    stream: Stream,
) -> None:
    count = stop - first
    if count == 1:
        plot = plots[first]
        plot.x, plot.y, plot.width, plot.height = x, y, width, height
        return
    upright = width >= height
    length, breadth = max(width, height), min(width, height)

    # Plots come out nearest to square if the cut falls between two of the strips that would hold them.
    strips = 2
    while (2 * strips + 1) * (2 * strips + 1) * breadth < 4 * count * length:
        strips += 1
    share = (strips + stream._below(2)) // 2
    before = (count * share + stream._below(strips)) // strips
    before = min(max(before, 1), count - 1)

    abreast = breadth // _SMALLEST_PLOT
    if _least_length(before, abreast) + _least_length(count - before, abreast) > length:
        before = max(abreast, before - before % abreast)  # whole strips waste nothing
    middle = first + before
    cut = length * (wishes[middle] - wishes[first]) // (wishes[stop] - wishes[first])
    lowest, highest = (
        _wanted_length(plots, first, middle, upright),
        length - _wanted_length(plots, middle, stop, upright),
    )
    if lowest <= highest:
        cut = min(max(cut, lowest), highest)
    cut = min(max(cut, _least_length(before, abreast)), length - _least_length(count - before, abreast))
    if upright:
        _cut(plots, wishes, first, middle, x, y, cut, height, stream)
        _cut(plots, wishes, middle, stop, x + cut, y, width - cut, height, stream)
    else:
        _cut(plots, wishes, first, middle, x, y, width, cut, stream)
        _cut(plots, wishes, middle, stop, x, y + cut, width, height - cut, stream)


def _least_length(count: int, abreast: int) -> int:
    return (count + abreast - 1) // abreast * _SMALLEST_PLOT


def _wanted_length(plots: list[Plot], first: int, stop: int, upright: bool) -> int:
    """The least that lets each of these rooms keep its size, turned if it can be."""
    longest = 0
    for number in range(first, stop):
        plot = plots[number]
        if plot.rigid:
            longest = max(longest, plot.room_width if upright else plot.room_height)
        else:
            longest = max(longest, min(plot.room_width, plot.room_height))
    return longest + _MARGIN
