"""Which shapes the rooms have: by weight, or from a table."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from numbers import Real
from typing import Any

from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.grid.shapes import Footprint, template
from lootwright.dungeon.planning.plots import most_plots
from lootwright.errors import did_you_mean
from lootwright.portable import IN_PYTHON
from lootwright.sampling import AliasTable, Stream

Shape = str | Footprint
ShapePicker = Callable[[Stream, int], list[Shape]]

SHAPES = {"rectangle": 12, "round": 3, "cave": 3, "pillared": 2}
SHAPE_NAMES = *SHAPES, "cavern"
_EXAMPLE = "{'rectangle': 12, 'round': 3}"


def read_shapes(given: Any, size: tuple[int, int]) -> tuple[ShapePicker, tuple[Shape, ...]]:
    """From weights by shape, or from a Table, whose stock can limit a shape. Also gives those that it has `always`."""
    if given is None:
        return _USUAL, ()
    if isinstance(given, str | list | tuple):
        names: list[Any] = [given] if isinstance(given, str) else list(given)
        return _by_weight(tuple(_read_shape(name, size) for name in names), tuple(1.0 for _ in names)), ()
    if isinstance(given, Mapping):
        shapes = tuple(_read_shape(name, size) for name in given)
        return _by_weight(shapes, tuple(_read_weight(weight) for weight in given.values())), ()
    if IN_PYTHON:
        from lootwright.tables import Table

        if isinstance(given, Table):
            return _from_table(given, size)
    raise DungeonError(f"shapes is a Table, or weights such as {_EXAMPLE}, not this {type(given).__name__}")


def _from_table(shapes: Any, size: tuple[int, int]) -> tuple[ShapePicker, tuple[Shape, ...]]:
    from lootwright.tables import Deck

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


@lru_cache(maxsize=16)
def _by_weight(shapes: tuple[Shape, ...], weights: tuple[float, ...]) -> ShapePicker:
    """The same shapes give the same function, so that a request can be known again."""
    if not any(weights):
        raise DungeonError("no shape has a weight above 0", f"Give weights such as {_EXAMPLE}.")
    return partial(_pick, shapes, list(weights))


def _pick(shapes: tuple[Shape, ...], weights: list[float], stream: Stream, count: int) -> list[Shape]:
    table = AliasTable(weights, stream)
    return [shapes[table.draw()] for _ in range(count)]


def _read_weight(weight: Any) -> float:
    is_number = isinstance(weight, Real) or hasattr(weight, "is_finite")  # as a Decimal has
    if isinstance(weight, bool) or not (is_number and 0 <= float(weight) <= 1e308):
        raise DungeonError(f"a shape's weight is a number from 0 up, not {weight!r:.40}", f"Write it as in {_EXAMPLE}.")
    return float(weight)


def _read_shape(name: Any, size: tuple[int, int]) -> Shape:
    if isinstance(name, str) and name in SHAPE_NAMES:
        return str(name)
    if not isinstance(name, str) or not name.count("."):
        raise DungeonError(f'there is no shape "{name}"', did_you_mean(name, SHAPE_NAMES, "shapes"))
    footprint = template(name)
    width, height = footprint.width + 2, footprint.height + 2
    if width > size[0] or height > size[1]:
        raise DungeonError("a room template does not fit on the map", f"It needs one of {width}x{height} or more.")
    return footprint


_USUAL = _by_weight(tuple(SHAPES), tuple(float(weight) for weight in SHAPES.values()))
