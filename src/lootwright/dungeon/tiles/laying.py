"""`lay_tiles`, and the map that it gives."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright import limits
from lootwright.dungeon.grid.model import DungeonError
from lootwright.dungeon.planning.style import by_name
from lootwright.dungeon.planning.values import json_seed, read_size
from lootwright.dungeon.tiles.fitting import FOUND, IMPOSSIBLE, Fitter
from lootwright.dungeon.tiles.obstacles import find_obstacle
from lootwright.dungeon.tiles.segments import Segment, read_segments
from lootwright.files import FilePath
from lootwright.sampling import Seed, Stream, SumTree
from lootwright.writing import write_sealed

if TYPE_CHECKING:
    from lootwright.tables import Deck, Table

_STEPS_A_CELL = 100  # an easy map takes about 20
_SCATTERED = 8  # one cell in this many is decided first, if some stock is limited


class TileMap(NamedTuple):
    """`rows[y][x]` is a Segment. Printing it draws them."""

    seed: Seed
    rows: list[list[Segment]]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "seed": json_seed(self.seed),
            "width": len(self.rows[0]),
            "height": len(self.rows),
            "rows": [[{"item": each.name, "exits": each.exits} for each in row] for row in self.rows],
        }

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """As .json or .txt. A file that holds something else is replaced only with `force`."""
        extension = Path(path).suffix.lower()
        if extension not in (".json", ".txt"):
            raise DungeonError(f"{path}: its extension names no format of tile map", "Use .json or .txt.")
        write_sealed({path: f"{json.dumps(self.to_json()) if extension == '.json' else self}\n"}, "tile map", force)

    def __str__(self) -> str:
        lines = (line for row in self.rows for line in zip(*[each.art for each in row], strict=True))
        return "\n".join(map("".join, lines))


def lay_tiles(
    seed: Seed | None = None,
    *,
    size: tuple[int, int] | str = (5, 5),
    segments: "Mapping[str, float] | Table | Deck | FilePath | None" = None,
    table: str | None = None,
    inputs: Mapping[str, Any] | None = None,
) -> TileMap:
    """A map in which every exit meets an exit, and all segments are joined.

    `segments` is a table, or a deck that has one. An entry's exits are its name, or `exits` in its data.

    >>> print(lay_tiles(size=(3, 2), segments=dict.fromkeys("┌─┐└┘", 1)))
    ┌─┐
    └─┘
    """
    width, height = read_size(size, 1)
    if width * height > limits.TILE_CELLS:
        raise DungeonError(
            f"a map of {width}x{height} is past the limit", f"Ask for at most {limits.TILE_CELLS:,} segments in all."
        )
    stream = Stream(seed, "tiles")
    by_kind: list[list[Segment]] = [[] for _ in range(16)]
    for segment in read_segments(segments, table, by_name("inputs", inputs, '{"level": 5}')):
        by_kind[segment.kind].append(segment)
    laid = _deal(_fit(width, height, by_kind, stream), by_kind, stream)
    return TileMap(stream.seed, [laid[start : start + width] for start in range(0, len(laid), width)])


def _fit(width: int, height: int, by_kind: list[list[Segment]], stream: Stream) -> list[int]:
    cells = width * height
    heaviest = max(each.weight for alike in by_kind for each in alike)
    weights = [sum(each.weight / heaviest for each in alike) for alike in by_kind]
    later = [sum(each.weight / heaviest for each in alike if each.stock is None) for alike in by_kind]
    scarce = [min(cells, sum(each.stock or 0 for each in alike)) for alike in by_kind]
    stock = [min(cells, sum(each.stock or cells for each in alike)) for alike in by_kind]
    cannot = f"these segments make no map of {width}x{height}"
    if obstacle := find_obstacle(width, height, stock):
        raise DungeonError(f"{cannot}: {obstacle}")

    # Across the short side, so that a mistake shows soon after it is made.
    sweep = list(range(cells)) if width <= height else [y * width + x for x in range(width) for y in range(height)]
    # In a plain sweep, the first rows would take all that is scarce.
    scattered = [stream.below(cells) for _ in range(cells // _SCATTERED + 1)] if any(scarce) else []
    for order in [scattered + sweep, sweep] if scattered else [sweep]:
        fitter = Fitter(width, height, weights, later, scarce, stock)
        most_steps = limits.TILE_STEPS + _STEPS_A_CELL * cells
        outcome = fitter.search(order, stream, most_steps) if fitter.fence() else IMPOSSIBLE
        if outcome == FOUND:
            return fitter.kinds()
        if outcome == IMPOSSIBLE:
            raise DungeonError(
                f"{cannot}: however they are laid, an exit meets a wall or some are cut off",
                "Add other segments or more stock, or ask for another size.",
            )
    raise DungeonError(
        f"no map of {width}x{height} was found for these segments in {most_steps:,} steps, though one may exist",
        "Add segments with one exit and with three, or more stock; or ask for a smaller map.",
    )


def _deal(kinds: list[int], by_kind: list[list[Segment]], stream: Stream) -> list[Segment]:
    """Segments with the same exits share their cells by weight and stock."""
    laid = [by_kind[kind][0] for kind in kinds]
    shared = [cell for cell, kind in enumerate(kinds) if len(by_kind[kind]) > 1]
    stream.shuffle(shared)
    trees = {kind: SumTree([each.weight for each in alike], stream) for kind, alike in enumerate(by_kind) if alike}
    used = [[0] * len(alike) for alike in by_kind]
    for cell in shared:
        kind = kinds[cell]
        number = trees[kind].draw()
        laid[cell] = by_kind[kind][number]
        used[kind][number] += 1
        if used[kind][number] == laid[cell].stock:
            trees[kind][number] = 0
    return laid
