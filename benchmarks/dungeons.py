"""Digging and sight, against tcod."""

import random
from functools import partial
from itertools import count, cycle

import numpy
import tcod
import timing

import lootwright as lw


def dig_with_tcod(seed, size):
    """A room of random sides in each leaf of tcod's BSP, and a hallway to the last: no doors, depth or locks."""
    width, height = size
    floor = numpy.zeros((height, width), bool)
    tree = tcod.bsp.BSP(0, 0, width, height)
    tree.split_recursive(32, 8, 8, 1.5, 1.5, tcod.random.Random(seed=seed))
    leaves = [node for node in tree.pre_order() if not node.children]
    below = random.Random(seed).randrange
    last_x = last_y = None
    for leaf in leaves:
        across, down = 3 + below(leaf.width - 4), 3 + below(leaf.height - 4)
        left, top = leaf.x + 1 + below(leaf.width - across - 1), leaf.y + 1 + below(leaf.height - down - 1)
        floor[top : top + down, left : left + across] = True
        x, y = left + across // 2, top + down // 2
        if last_x is not None:
            floor[last_y, min(x, last_x) : max(x, last_x) + 1] = True
            floor[min(y, last_y) : max(y, last_y) + 1, x] = True
        last_x, last_y = x, y
    return len(leaves)


def digging(size):
    rooms = round(sum(dig_with_tcod(seed, size) for seed in range(20)) / 20)  # as many as tcod makes
    seeds = count()
    timing.compare(
        f"dungeon of {size[0]}×{size[1]}, {rooms:,} rooms, 3 locks",
        lambda: lw.dig(next(seeds), size=size, rooms=rooms, locks=3),
        {"tcod BSP": lambda: dig_with_tcod(next(seeds), size)},
        target=2,
    )


def sight(size):
    dungeon = lw.dig(1, size=size)
    clear = dungeon.transparent()
    places = cycle([dungeon.middle(room, set())[1:] for room in dungeon.rooms])

    def with_tcod(algorithm):
        x, y = next(places)
        return tcod.map.compute_fov(clear, (y, x), 10, True, algorithm)

    algorithms = "FOV_SYMMETRIC_SHADOWCAST", "FOV_SHADOW"
    timing.compare(
        f"field of view, radius 10, on {size[0]}×{size[1]}",
        lambda: dungeon.field_of_view(next(places), 10),
        {f"tcod {name}": partial(with_tcod, getattr(tcod.constants, name)) for name in algorithms},
        target=2,
    )


def growth(side):
    (seconds,) = timing.best_times(lambda: lw.dig(1, size=(side, side), locks=3))
    timing.report(f"dungeon of {side:,}×{side:,}: {timing.duration(seconds / side**2)} a cell", seconds)


def main():
    lw.dig(1)  # so that no import is timed
    for size in (80, 50), (200, 200), (500, 500):
        digging(size)
    for size in (80, 50), (200, 200):
        sight(size)
    for side in 125, 500, 2000:
        growth(side)


if __name__ == "__main__":
    timing.heading()
    main()
