"""The shapes of rooms: which cells of a box are floor."""

from functools import lru_cache

from lootwright import limits
from lootwright.dungeon.grid.model import FLOOR, DungeonError
from lootwright.sampling.stream import Stream

_FLOOR = FLOOR
_FEWEST_CELLS = 5  # for the start, the goal, a key and two stairs


class Footprint:
    """`mask` has a byte for each cell of the box, row by row: 1 for floor. A rectangle needs none."""

    def __init__(self, shape: str, width: int, height: int, mask: bytes | None) -> None:
        if mask is not None and len(mask) != width * height:
            raise DungeonError(f"a room of {width}x{height} needs a mask of {width * height} cells")
        self.shape = shape
        self.width = width
        self.height = height
        self.mask = mask


def rectangle(width: int, height: int) -> Footprint:
    footprint = Footprint.__new__(Footprint)
    footprint.shape, footprint.width, footprint.height, footprint.mask = "rectangle", width, height, None
    return footprint


@lru_cache(maxsize=64)
def disc(diameter: int) -> Footprint:
    offsets = list(range(1 - diameter, diameter, 2))
    mask = bytes([x * x + y * y <= diameter * (diameter - 1) for y in offsets for x in offsets])
    return Footprint("round", diameter, diameter, mask)


@lru_cache(maxsize=256)
def pillared(width: int, height: int) -> Footprint:
    """A row of pillars along each long side. Both sides are odd, so that the rows end alike."""
    length, breadth = max(width, height), min(width, height)
    inset = 1 if breadth < 9 else 2
    mask = bytearray(b"\1") * (width * height)
    for along in range(inset, length - inset, 2):
        for across in (inset, breadth - 1 - inset):
            mask[across * width + along if width > height else along * width + across] = 0
    return Footprint("pillared", width, height, bytes(mask))


def cave(width: int, height: int, stream: Stream) -> Footprint:
    """Noise that thins toward the rim, smoothed by a majority rule. Only what joins the middle is kept."""
    span = width + 2  # a border of rock saves all tests of bounds
    cells = bytearray(span * (height + 2))
    middle = (height // 2 + 1) * span + width // 2 + 1
    for y in range(height):
        down = (2 * y + 1 - height) / height
        for x in range(width):
            across = (2 * x + 1 - width) / width
            # Not in one line: Cython evaluates what is stored in a bytearray more than once.
            is_floor = stream.random() < 0.84 - 0.26 * (across * across + down * down)
            cells[(y + 1) * span + x + 1] = is_floor
    return _worn("cave", cells, span, middle)


def cavern(width: int, height: int, lobed: bool, stream: Stream) -> Footprint:
    """A cave of several lobes, which overlap near the middle of the box. A large one may keep columns of rock."""
    if not lobed:
        return Footprint("cavern", width, height, None)
    span = width + 2
    cells = bytearray(span * (height + 2))
    for lobe in range(3 + (width + height) // 5):
        across, down = between(stream, 2, max(2, width * 3 // 8)), between(stream, 2, max(2, height * 3 // 8))
        middle_x = between(stream, across - 1, width - across) if lobe else width // 2
        middle_y = between(stream, down - 1, height - down) if lobe else height // 2
        for y in range(max(middle_y - down, 0), min(middle_y + down + 1, height)):
            for x in range(max(middle_x - across, 0), min(middle_x + across + 1, width)):
                right, below = (x - middle_x) / across, (y - middle_y) / down
                if stream.random() < 1.9 - 1.25 * (right * right + below * below):
                    cells[(y + 1) * span + x + 1] = 1
    for _ in range(width * height // 90):
        column = between(stream, 2, height - 2) * span
        column += between(stream, 2, width - 2)
        for y in range(3):
            for x in range(3):
                cells[column + y * span + x] = 0
    return _worn("cavern", cells, span, (height // 2 + 1) * span + width // 2 + 1)


def bell(low: int, high: int, stream: Stream) -> int:
    """`stream.bell`, for compiled loops."""
    return low - 1 + (stream._dice(3, high - low + 1) + 1) // 3


def between(stream: Stream, low: int, high: int) -> int:
    """Both ends included: `stream.integer`, for compiled loops."""
    drawn = stream._below(high - low + 1)
    return low + drawn


def template(text: str, it: str = "a room template", its: str = "a room template's") -> Footprint:
    """A room drawn in text, with `.` for floor, and `#` or a space for rock. Errors call it `it` and `its`."""
    if strays := sorted(set(text) - set(".# \r\n")):
        raise DungeonError(f"{it} cannot hold {strays[0]!r}", "Draw floor with '.', and rock with '#' or a space.")
    floor = text.count(".")
    if floor < _FEWEST_CELLS:
        raise DungeonError(f"{it} has {floor} floor cells", f"Draw at least {_FEWEST_CELLS}, with '.'.")
    rows = ["", *text.splitlines(), ""]
    span = max([len(row) for row in rows]) + 2
    if max(span, len(rows)) > limits.DUNGEON_SIDE:
        raise DungeonError(f"{it} is larger than any map", f"Keep its sides under {limits.DUNGEON_SIDE:,}.")
    is_floor = [glyph == "." for row in rows for glyph in f" {row}".ljust(span)]
    cells = bytearray(is_floor)
    footprint = _piece("template", cells, span, is_floor.index(True))
    if cells.count(1):
        raise DungeonError(f"{its} floor is in several pieces", "Join them side by side with '.'.")
    return footprint


def cut_out(grid: bytes, span: int, corner: int, width: int, height: int) -> bytearray:
    """The mask of a box that lies inside a grid, whose rows have the length `span`."""
    mask = bytearray(width * height)
    for y in range(height):
        for x in range(width):
            if grid[corner + y * span + x] == _FLOOR:
                mask[y * width + x] = 1
    return mask


def _worn(shape: str, cells: bytearray, span: int, middle: int) -> Footprint:
    grown = bytearray(len(cells))
    for _ in range(2):
        for y in range(1, len(cells) // span - 1):
            for index in range(y * span + 1, (y + 1) * span - 1):
                around = cells[index - span - 1] + cells[index - span] + cells[index - span + 1]
                around += cells[index - 1] + cells[index] + cells[index + 1]
                around += cells[index + span - 1] + cells[index + span] + cells[index + span + 1]
                grown[index] = around // 5
        cells, grown = grown, cells
    for y in range(-1, 2):
        for x in range(-1, 2):
            cells[middle + y * span + x] = 1
    return _piece(shape, cells, span, middle)


def _piece(shape: str, cells: bytearray, span: int, origin: int) -> Footprint:
    """The cells of value 1 that join the origin, in their tightest box. They are left with the value 2."""
    left = right = origin % span
    top = bottom = origin // span
    pending = [origin]
    while pending:
        # A whole run of a row is taken at once, and one cell of each run above and below it is queued.
        first = last = pending.pop()
        if cells[first] != 1:
            continue
        while cells[first - 1] == 1:
            first -= 1
        while cells[last + 1] == 1:
            last += 1
        for index in range(first, last + 1):
            cells[index] = 2
            for side in range(2):
                beside = index + span if side else index - span
                if cells[beside] == 1 and (index == first or cells[beside - 1] == 0):
                    pending.append(beside)
        left, right = min(left, first % span), max(right, last % span)
        top, bottom = min(top, first // span), max(bottom, first // span)
    width, height = right - left + 1, bottom - top + 1
    mask = bytearray(width * height)
    for y in range(height):
        for x in range(width):
            mask[y * width + x] = cells[(top + y) * span + left + x] // 2
    return Footprint(shape, width, height, bytes(mask))
