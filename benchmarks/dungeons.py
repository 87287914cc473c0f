"""Digging and sight, against tcod; caves and mazes against rot.js, if Node finds the package rot-js."""

import random
import shutil
import subprocess
from functools import partial
from itertools import count, cycle

import numpy
import tcod
import timing

import lootwright as lw

ROT_SCRIPT = """
const ROT = require("rot-js");
const put = (map) => {
  const grid = new Uint8Array(map._width * map._height);
  return (x, y, value) => { grid[y * map._width + x] = value; };
};
let seed = 1, best = Infinity;
for (let round = 0; round < 7; round++) {
  const before = process.cpuUsage();
  let calls = 0, spent;
  do {
    ROT.RNG.setSeed(seed++);
    WORK
    calls++;
    spent = process.cpuUsage(before);
  } while (spent.user + spent.system < 60000);
  best = Math.min(best, (spent.user + spent.system) / 1e6 / calls);
}
console.log(best);
"""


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
        target=2.5,
    )


def rot_time(work):
    """The least CPU seconds that Node takes for this, once it is warm; or None without rot.js."""
    script = ROT_SCRIPT.replace("WORK", work)
    done = subprocess.run(["node", "-e", script], capture_output=True, text=True) if shutil.which("node") else None
    return float(done.stdout) if done and done.returncode == 0 else None


def against_rot(name, request, peer, work, target):
    seeds = count()
    rounds = [(*timing.best_times(lambda: lw.dig(next(seeds), **request)), rot_time(work)) for _ in range(3)]
    ours = min(each[0] for each in rounds)
    if rounds[0][1] is None:
        timing.report(name, ours)
        return
    theirs = min(each[1] for each in rounds)
    ratio = theirs / ours
    timing.report(name, ours, f"{peer} {timing.duration(theirs)}", f"{ratio:.1f}×", f"{target}×", ratio >= target)


def styles():
    for width, height in (80, 50), (200, 200):
        work = f"const map = new ROT.Map.Cellular({width}, {height}); map.randomize(0.5);"
        work += " for (let step = 0; step < 4; step++) map.create(); map.connect(put(map), 1);"
        request = {"style": "caves", "size": (width, height), "locks": 3}
        against_rot(f"caves of {width}×{height}, 3 locks", request, "rot.js Cellular", work, 10)
    work = "const map = new ROT.Map.EllerMaze(201, 201); map.create(put(map));"
    request = {"style": "maze", "size": (201, 201), "locks": 3}
    bare = request | {"rooms": 0, "options": {"dead_ends": 1}}
    against_rot("maze of 201×201, 3 locks", bare, "rot.js EllerMaze", work, 1)
    against_rot("the same, with 113 rooms and fewer dead ends", request, "rot.js EllerMaze", work, 1)
    seeds = count()
    for style in "halls", "cycles":
        for size in (80, 50), (200, 200):
            work = partial(lw.dig, style=style, size=size, locks=3)
            (seconds,) = timing.best_times(lambda work=work: work(next(seeds)))
            timing.report(f"{style} of {size[0]}×{size[1]}, 3 locks", seconds)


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
    styles()
    for size in (80, 50), (200, 200):
        sight(size)
    for side in 125, 500, 2000:
        growth(side)


if __name__ == "__main__":
    timing.heading()
    main()
