"""What was asked of `dig`, checked and with its defaults filled in. Every step can read it."""

import re
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cache, lru_cache, partial
from math import floor, isqrt
from numbers import Integral, Real
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright import limits
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.grid.shapes import Footprint, template
from lootwright.dungeon.planning.capacity import check_fit, rooms_for, share_out
from lootwright.dungeon.planning.plots import MARGIN, SMALLEST_PLOT, SMALLEST_ROOM, most_plots
from lootwright.dungeon.planning.style import Style, by_name
from lootwright.errors import FormulaError, counted, did_you_mean, whole_number
from lootwright.sampling import AliasTable, Seed, Stream, seed_text

if TYPE_CHECKING:
    from lootwright.dealing import Dealer
    from lootwright.dungeon.planning.vaults import Vault
    from lootwright.formulas import Formula
    from lootwright.tables import Deck

Shape = str | Footprint
ShapePicker = Callable[[Stream, int], list[Shape]]

SHAPES = {"rectangle": 12, "round": 3, "cave": 3, "pillared": 2}
SHAPE_NAMES = *SHAPES, "cavern"
_USUAL_SIDE = 8
_LARGEST_USUAL_SIDE = 15


class Stocking(NamedTuple):
    deck: "Deck | None" = None
    inputs: Mapping[str, Any] = MappingProxyType({})
    pools: Mapping[str, float] = MappingProxyType({})
    dealer: "Dealer | None" = None  # the game's own, if it was given in place of a deck
    difficulty: tuple[int, int] | None = None


class Request(NamedTuple):
    style: Style
    options: Mapping[str, Any]
    rooms: int
    floors: int
    locks: int
    loops: int
    secrets: int
    sides: "tuple[int, int] | Formula"
    shapes: ShapePicker
    required: tuple[Shape, ...]  # the shapes that must not give way to a rectangle
    vaults: tuple["Vault", ...]
    deck: "Deck | None"
    inputs: Mapping[str, Any]
    pools: Mapping[str, float]
    dealer: "Dealer | None"
    difficulty: tuple[int, int] | None
    lattice: int = 0  # columns, in the last attempt, when rooms stand in a lattice

    @property
    def rooms_per_floor(self) -> list[int]:
        return share_out(self.rooms, self.floors)

    def roll_side(self, stream: Stream) -> int:
        """The length of one side of a room, before it is cut to fit."""
        return stream.bell(*self.sides) if isinstance(self.sides, tuple) else _roll(self.sides, stream)


def whole(name: str, value: Any, least: int = 0) -> int:
    return whole_number(name, value, least, None, DungeonError)


def read_chance(what: str, given: Any) -> float:
    """A number from 0 to 1, or that in text, as a deck would have it."""
    chance = given
    if isinstance(given, str):
        from lootwright.formulas import as_formula

        with suppress(FormulaError):
            chance = as_formula(given).constant
    if isinstance(chance, bool) or not (isinstance(chance, Real) and 0 <= float(chance) <= 1):
        raise DungeonError(f"{what} is {given!r:.40}", "Give a number from 0 to 1, as in 0.25, 25% or 1/4.")
    return float(chance)


def read_options(style: Style, given: Any) -> Mapping[str, Any]:
    """An option whose default is a float is a share, from 0 to 1."""
    if given is None:
        return style.options
    options = dict(style.options)
    for name, value in by_name("options", given, '{"dead_ends": 0.2}').items():
        if name not in options:
            fix = did_you_mean(name, options, "options") if options else "It has none. Name the style that has it."
            raise DungeonError(f'the style {style.name} has no option "{name}"', fix)
        options[name] = read_chance(f"the option {name}", value) if isinstance(options[name], float) else value
    return options


def json_seed(seed: Seed) -> Seed:
    """42 and "42" are one seed, so files give it one way: as a number, if every JSON reader would keep that whole."""
    text = seed_text(seed)
    return int(text) if re.fullmatch("0|-?[1-9][0-9]{0,15}", text) and abs(int(text)) < 2**53 else text


def read_size(size: Any, least: int) -> tuple[int, int]:
    """From (80, 50) or "80x50"."""
    try:
        width, height = map(int, size.lower().replace("×", "x").split("x")) if isinstance(size, str) else size
    except (TypeError, ValueError):
        raise DungeonError(f"{size!r} is not a size", "Give a width and a height, such as 80x50.") from None
    return whole("the width", width, least), whole("the height", height, least)


def count_rooms(
    style: Style,
    size: tuple[int, int],
    floors: int,
    rooms: int | None,
    locks: int,
    loops: int,
    secrets: int,
    sides: Any,
    vaults: int,
) -> tuple[int, "tuple[int, int] | Formula"]:
    """The number of rooms and their sides. Each follows the other, if only one is given."""
    width, height = size
    usual, fewest = _USUAL_SIDE, style.fewest_rooms
    if sides is not None:
        sides, usual = _read_sides(sides)
    if not fewest:
        locks = loops = secrets = 0
    bridges = locks + secrets  # each needs a hallway that is on no loop
    if rooms is None:
        pitch = max(usual + MARGIN + 2 + style.spacing, SMALLEST_PLOT)
        least = pitch if fewest else 0
        fill = max(width + 1, least) * max(height + 1, least) // (pitch * pitch)
        needed = fewest * floors + (bridges + 2 * (loops + vaults) if fewest > 1 else 0)
        rooms = min(max(floors * fill, needed, vaults + (fewest if vaults else 0)), floors * most_plots(width, height))
        if bridges or loops:
            rooms = rooms_for(width, height, floors, rooms, bridges, loops) or rooms
    rooms = whole("rooms", rooms, min(fewest, 1))
    if fewest > 1 and rooms < fewest * floors:
        raise DungeonError(
            f"the style {style.name} needs {fewest} rooms on each floor",
            f"Ask for at least {fewest * floors} rooms, on a map with space for them, such as 40x25.",
        )
    check_fit(width, height, floors, rooms if fewest else max(rooms, floors), locks, loops)
    if rooms < vaults:
        raise DungeonError(f"{counted(vaults, 'vault')} must be among {counted(rooms, 'room')}", "Ask for more rooms.")
    if sides is None:
        each = width * height * floors * 7 // (8 * max(rooms, 1))
        side = max(isqrt(each), each // min(width, height))
        usual = min(max(side - MARGIN - style.spacing, SMALLEST_ROOM + 1), _LARGEST_USUAL_SIDE)
        sides = max(usual // 4, 2), 2 * usual - max(usual // 4, 2)
    return rooms, sides


def _read_sides(sides: Any) -> tuple["tuple[int, int] | Formula", int]:
    """Also gives the usual length."""
    if isinstance(sides, tuple | list) and len(sides) == 2:
        low = min(whole("the shortest side", sides[0], 1), limits.DUNGEON_SIDE)
        high = min(whole("the longest side", sides[1], low), limits.DUNGEON_SIDE)
        return (low, high), (low + high) // 2
    from lootwright.formulas import Formula

    if not isinstance(sides, Formula | str | Integral):
        raise DungeonError(f"{sides!r} does not give the sides of rooms", 'Give dice, such as "2d4+2", or (3, 12).')
    formula = sides if isinstance(sides, Formula) else Formula(str(sides))
    sample = Stream("sides")
    lengths = [_roll(formula, sample) for _ in range(64)]
    if max(lengths) == 1 and formula.evaluate({}, sample) < 1:
        raise DungeonError(f"the sides of rooms, {sides}, come to less than 1", "For a range, write it as in 3..9.")
    return formula, sum(lengths) // 64


def _roll(sides: "Formula", stream: Stream) -> int:
    side = sides.evaluate({}, stream)
    if isinstance(side, str | bool | list | tuple):
        raise DungeonError(f"the sides of rooms came to {side!r}", 'Give dice, such as "2d4+2".')
    return int(min(max(floor(side), 1), limits.DUNGEON_SIDE))


def read_shapes(shapes: Any, size: tuple[int, int]) -> tuple[ShapePicker, tuple[Shape, ...]]:
    """From weights by shape, or from a Table, whose stock can limit a shape. Also gives those that it has `always`."""
    if shapes is None:
        return _USUAL_SHAPES, ()
    if isinstance(shapes, str):
        shapes = [shapes]
    if isinstance(shapes, list | tuple):
        return _by_weight(tuple(_read_shape(name, size) for name in shapes), *[1] * len(shapes)), ()
    if isinstance(shapes, Mapping):
        if not all(isinstance(weight, Hashable) for weight in shapes.values()):
            raise DungeonError(f"each shape's weight is a number, as in {SHAPES}")
        return _by_weight(tuple(_read_shape(name, size) for name in shapes), *shapes.values()), ()
    from lootwright.tables import Deck, Table

    if not isinstance(shapes, Table):
        raise DungeonError(f"shapes is a Table, or weights such as {SHAPES}, not this {type(shapes).__name__}")
    deck = Deck({"shapes": shapes})
    read = cache(partial(_read_shape, size=size))
    required = [
        read(name)
        for table in deck.tables.values()
        for entry in table.entries
        if entry.always
        for name in ([entry.name] if entry.is_item else sorted(deck.items_under(entry.tables[0])))
        for _ in range(min(entry.stock or 1, most_plots(*size)))
    ]

    def pick(stream: Stream, count: int) -> list[Shape]:
        dealer = deck.dealer(seed=stream.bits())
        names = [dealer.pick("shapes") for _ in range(count)]
        stream.shuffle(names)  # or what has little stock would all be in the first corner
        return [read(name) for name in names]

    return pick, tuple(required)


@lru_cache(maxsize=16, typed=True)
def _by_weight(shapes: tuple[Shape, ...], *weights: float) -> ShapePicker:
    """The same shapes give the same function, so that a request can be known again."""

    def pick(stream: Stream, count: int) -> list[Shape]:
        draw = AliasTable(weights, stream).draw
        return [shapes[draw()] for _ in range(count)]

    return pick


def _read_shape(name: Any, size: tuple[int, int]) -> Shape:
    if isinstance(name, str) and name in SHAPE_NAMES:
        return str(name)
    if not isinstance(name, str) or "." not in name:
        raise DungeonError(f'there is no shape "{name}"', did_you_mean(name, SHAPE_NAMES, "shapes"))
    footprint = template(name)
    width, height = footprint.width + 2, footprint.height + 2
    if width > size[0] or height > size[1]:
        raise DungeonError("a room template does not fit on the map", f"It needs one of {width}x{height} or more.")
    return footprint


_USUAL_SHAPES = _by_weight(tuple(SHAPES), *SHAPES.values())
