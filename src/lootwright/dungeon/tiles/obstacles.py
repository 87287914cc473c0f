"""Reasons, found by counting, why some segments can make no map of some size."""

from itertools import product

from lootwright.dungeon.tiles.segments import COMPASS, exits_of

_WAYS = "north", "east", "south", "west"


def find_obstacle(width: int, height: int, stock: list[int]) -> str | None:
    """The cause and the fix. `stock` is by kind, and is no more than there are cells."""
    cells = width * height
    kinds = [kind for kind in range(16) if stock[kind]]
    if cells == 1:
        return "a lone segment's exits would meet nothing\nAsk for a map of two cells or more."
    if sum(stock) < cells:
        return f"it has {cells:,} cells, and the stock is {sum(stock):,}\nAdd stock, or ask for a smaller map."
    for x, y in product(sorted({0, width // 2, width - 1}), sorted({0, height // 2, height - 1})):
        inward = (y > 0) | (x < width - 1) << 1 | (y < height - 1) << 2 | (x > 0) << 3
        if all(kind & ~inward for kind in kinds):
            return f"at ({x}, {y}) each would have an exit off the map\nAdd one with only the exits {exits_of(inward)}."
    for way in range(4):
        if (width if way % 2 else height) > 1 and not any(kind >> way & 1 for kind in kinds):
            return f"none has an exit to the {_WAYS[way]}\nAdd one with the exit {COMPASS[way]}."

    counts = {kind.bit_count() for kind in kinds}
    if cells % 2 and all(count % 2 for count in counts):
        return "each has an odd number of exits, so one exit is always left over\nAsk for an even width or height."
    if cells % 2 and len(counts) == 1:
        return (
            "with two exits each they make a ring, which has an even number of cells\nAsk for an even width or height."
        )
    exits, empty = 0, cells
    for kind in sorted(kinds, key=int.bit_count, reverse=True):
        exits += kind.bit_count() * min(stock[kind], empty)
        empty -= min(stock[kind], empty)
    if exits < 2 * (cells - 1):
        return f"it takes {2 * (cells - 1):,} exits to join it, and they have {exits:,}\nAdd segments with more exits."
    return None
