"""Halls: a building whose rooms share walls. Bays follow one another along an axis, each with a wing on either side.

A plot here holds its room and the walls before it and above it, so plots that touch share a wall. `x` runs along
the axis and `y` across it, until a room is dug.
"""

from math import isqrt
from typing import NamedTuple

from lootwright.dungeon.digging.steps.doors import remove_doors
from lootwright.dungeon.digging.steps.vaults import dig_vault, vault_plots
from lootwright.dungeon.grid.layout import Layout
from lootwright.dungeon.grid.model import HALLWAY, ROCK, NoFit, Room
from lootwright.dungeon.grid.shapes import Footprint, disc, pillared
from lootwright.dungeon.planning.plots import reserve
from lootwright.dungeon.planning.request import Request
from lootwright.sampling.stream import Stream

_SMALLEST = 4  # a plot's side
_USUAL_AREA = 80  # of a plot in a wing
_AREA_FOR_A_ROOM = 150  # a building is no larger than this for each, however large the map
_OPEN_SHAPES = "corridor", "nave"


class _Part(NamedTuple):
    x: int
    y: int
    length: int
    breadth: int
    shape: str = "rectangle"

    @property
    def capacity(self) -> int:
        return (self.length // _SMALLEST) * (self.breadth // _SMALLEST)

    def turned(self) -> "_Part":
        return _Part(self.y, self.x, self.breadth, self.length, self.shape)


def build(dungeon: Layout, request: Request, stream: Stream) -> None:
    """The start is at the front of the first floor. Each floor below runs back the other way, to the goal."""
    vaults = vault_plots(dungeon, request, stream)
    backward = stream.coin()
    for floor, count in enumerate(request.rooms_per_floor):
        boxes = reserve(vaults[floor], dungeon.width, dungeon.height, stream, True)
        for plot in vaults[floor]:
            dig_vault(dungeon, floor, plot)
        if not (count := count - len(vaults[floor])):
            continue
        if not boxes:
            raise NoFit("the vaults leave no space for the building")
        x, y, width, height = max(boxes, key=lambda box: box[2] * box[3])
        site = _Part(x, y, width - 2, height - 2)
        level = site.length >= site.breadth
        site = site if level else site.turned()
        parts, bays = _building(site, count, request.options["symmetry"], stream)
        if floor == 0:
            dungeon.plan.start = len(dungeon.rooms)
        if floor == dungeon.floors - 1 and (bays > 1 or floor):
            dungeon.plan.goal = len(dungeon.rooms) + bays - 1
        for part in parts:
            if backward != (floor % 2 == 1) and not vaults[floor]:
                part = part._replace(x=2 * site.x + site.length - part.x - part.length)
            _dig(dungeon, floor, part if level else part.turned())


def open_archways(dungeon: Layout, request: Request, stream: Stream) -> None:
    """Corridors and naves open into each other, three cells wide where the wall allows."""
    grid, owners = dungeon._bytes, dungeon._ids
    for hallway in remove_doors(dungeon, _both_are_open):
        gap, ends = hallway._path[0], {hallway.first, hallway.second}
        step, side = (1, dungeon.width) if owners[gap + 1] >= 0 else (dungeon.width, 1)
        jambs = [gap - side, gap + side]
        if all({owners[jamb - step], owners[jamb + step]} == ends and grid[2 * jamb - gap] == ROCK for jamb in jambs):
            for jamb in jambs:
                grid[jamb] = HALLWAY


def _both_are_open(room: Room, beyond: Room) -> bool:
    return room.shape in _OPEN_SHAPES and beyond.shape in _OPEN_SHAPES


def _dig(dungeon: Layout, floor: int, part: _Part) -> None:
    width, height, shape = part.length - 1, part.breadth - 1, part.shape
    has_pillars = min(width, height) >= 7 and width % 2 == height % 2 == 1
    if shape == "round":
        footprint = disc(width)
    elif has_pillars and (shape == "nave" or (shape == "rectangle" and width * height >= 110)):
        footprint = Footprint(
            "pillared" if shape == "rectangle" else shape, width, height, pillared(width, height).mask
        )
    else:
        footprint = Footprint(shape, width, height, None)
    dungeon._add_room(floor, part.x + 1, part.y + 1, footprint)


def _building(site: _Part, count: int, symmetry: float, stream: Stream) -> tuple[list[_Part], int]:
    """Its rooms, and how many of the first of them lie on the axis."""
    breadth = min(site.breadth, max(12, isqrt(count * _AREA_FOR_A_ROOM * site.breadth // site.length))) // 2 * 2
    length = min(site.length, max(14, count * _AREA_FOR_A_ROOM // breadth))
    x, axis = site.x + (site.length - length) // 2, site.y + site.breadth // 2
    half = breadth // 2
    has_wings = half >= 2 + _SMALLEST
    bays = count
    if has_wings:
        bays = min([count, max(3, length // max(13, breadth // 4) + stream.integer(0, 1)), length // 6])
    spine = _spine(x, axis, length, half, max(bays, 1), count, stream)
    wings = [_Part(bay.x, bay.y + bay.breadth, bay.length, axis + half - bay.y - bay.breadth) for bay in spine]
    pairs, odd = divmod(count - len(spine), 2)
    parts = list(spine)
    shares = _share(wings, [bay.shape for bay in spine], pairs + odd, stream)
    for wing, share in zip(wings, shares, strict=True):
        if not share:
            continue
        deep_enough = -(-share // (wing.length // _SMALLEST)) * _SMALLEST
        area = share * stream.integer(_USUAL_AREA * 3 // 4, _USUAL_AREA * 3 // 2)
        depth = max([deep_enough, 6, area // wing.length])
        wing = wing._replace(breadth=min(wing.breadth, depth))
        near = far = _wing(wing, share, stream)
        if odd or not stream.coin(symmetry):
            if odd and share > 1:
                wing = wing._replace(breadth=max(min(deep_enough, wing.breadth), wing.breadth * (share - 1) // share))
            far, odd = _wing(wing, share - odd, stream), 0
        parts += near + [part._replace(y=2 * axis - part.y - part.breadth) for part in far]
    return parts, len(spine)


def _spine(x: int, axis: int, length: int, half: int, bays: int, count: int, stream: Stream) -> list[_Part]:
    """A porch, then corridors and naves by turns, and last a sanctum. All have an odd breadth, to share an axis."""
    if length < bays * _SMALLEST:
        raise NoFit("the rooms do not fit along the building")
    first_is_nave = stream.coin(0.3)
    shapes = ["nave" if (bay % 2 == 1) == first_is_nave else "corridor" for bay in range(bays)]
    shapes[0], shapes[-1] = "nave", "rectangle"
    weights = [stream.integer(3, 5), *[stream.integer(8, 14) for _ in range(bays - 1)]]
    weights[-1] = stream.integer(5, 7)
    spare, total = length - bays * _SMALLEST, sum(weights)
    spine: list[_Part] = []
    widest = half - _SMALLEST if count > bays else half
    for bay, weight in enumerate(weights):
        shape = shapes[bay]
        extra = spare * weight // total // 2 * 2
        spare, total, bay_length = spare - extra, total - weight, _SMALLEST + extra
        if shape == "corridor":
            reach = 2 if half < 16 or stream.coin(0.7) else 3
        elif bay == 0 < bays - 1:
            reach = stream.integer(3, 5)
        else:
            reach = stream.integer(5, 8)
        reach = max(2, min([reach, widest, half // 2 + 1]))
        if bay == bays - 1 > 1 and 8 <= bay_length <= min(2 * half, 18) and count < 4 * bays * half and stream.coin():
            shape, reach = "round", bay_length // 2
        spine.append(_Part(x, axis - reach, bay_length, 2 * reach, shape))
        x += bay_length
    return spine


def _share(wings: list[_Part], shapes: list[str], count: int, stream: Stream) -> list[int]:
    """How many rooms each wing has. Most stand along the corridors, and a round room has none beside it."""
    spaces = [
        0
        if shapes[bay] == "round"
        else wing.length * wing.breadth * stream.integer(3, 5) * (2 if 0 < bay < len(wings) - 1 else 1)
        for bay, wing in enumerate(wings)
    ]
    shares = [
        min(count * space // (sum(spaces) or 1), wing.capacity) for space, wing in zip(spaces, wings, strict=True)
    ]
    for _ in range(count - sum(shares)):
        left = [spaces[bay] // (share + 1) * (share < wings[bay].capacity) for bay, share in enumerate(shares)]
        if not any(left):
            raise NoFit("the rooms do not fit in the building's wings")
        shares[left.index(max(left))] += 1
    return shares


def _wing(part: _Part, count: int, stream: Stream) -> list[_Part]:
    """Rooms that fill a part which is entered from above. If they are many, a corridor runs down between them."""
    if count <= 1:
        return [part][:count]
    x, y, length, breadth, _ = part
    side = (length - _SMALLEST) // 2
    left, right = _Part(x, y, side, breadth), _Part(x + side + _SMALLEST, y, length - _SMALLEST - side, breadth)
    if count >= 4 and breadth >= 11 and side > _SMALLEST and left.capacity >= count // 2:
        near = [each.turned() for each in _wing(right.turned(), count // 2, stream)]
        far = near if count % 2 and left.length == right.length else None
        far = far or [each.turned() for each in _wing(left._replace(x=right.x).turned(), (count - 1) // 2, stream)]
        mirrored = [each._replace(x=left.x + left.length + right.x - each.x - each.length) for each in far]
        return [_Part(x + side, y, _SMALLEST, breadth, "corridor"), *near, *mirrored]
    for across in (True, False) if 4 * length >= 3 * breadth else (False, True):
        whole = part if across else part.turned()
        abreast, before = whole.breadth // _SMALLEST, (count + stream.integer(0, 1)) // 2
        for before in before, max(abreast, before - before % abreast):  # noqa: B020
            least, most = -(-before // abreast) * _SMALLEST, whole.length + (before - count) // abreast * _SMALLEST
            if least <= most and before < count:
                cut = min(max(whole.length * before // count + stream.integer(-1, 1), least), most)
                halves = whole._replace(length=cut), whole._replace(x=whole.x + cut, length=whole.length - cut)
                first, second = halves if across else (halves[0].turned(), halves[1].turned())
                return _wing(first, before, stream) + _wing(second, count - before, stream)
    raise NoFit("the rooms do not fit in the building's wings")
