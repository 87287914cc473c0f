"""Shares a floor out among its rooms. Each gets a plot of its own, so no room is ever tried and thrown away.

A plot holds its room and three more cells each way: two walls, and space for a hallway between them.
"""

from array import array
from math import isqrt

from lootwright.sampling.stream import Stream

MARGIN = 3
SMALLEST_ROOM = 3
SMALLEST_PLOT = SMALLEST_ROOM + MARGIN
_MARGIN, _SMALLEST_PLOT = MARGIN, SMALLEST_PLOT
_ZERO = array("q", [0])


class Plot:
    """What a room would like, and then what it gets. A `rigid` room cannot shrink or turn."""

    x: int
    y: int
    width: int
    height: int
    room_width: int
    room_height: int
    rigid: bool
    shape: object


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


def line_up(plots: list[Plot], width: int, height: int, columns: int, rows: int, side: int) -> None:
    """Equal plots in rows and columns, for rooms of about this side."""
    used_width = min(width + 1, columns * (side + 2 * _MARGIN))
    used_height = min(height + 1, rows * (side + 2 * _MARGIN))
    for number, plot in enumerate(plots):
        row, column = divmod(number, columns)
        plot.x = (width + 1 - used_width) // 2 + column * used_width // columns
        plot.y = (height + 1 - used_height) // 2 + row * used_height // rows
        plot.width, plot.height = used_width // columns, used_height // rows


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
