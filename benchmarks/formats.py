"""Loading outside formats, at a usual size and at ten times that."""

import tempfile
from functools import partial
from pathlib import Path

import timing

import lootwright as lw

VANILLA = Path(__file__).parent.parent.parent / "shared/real/minecraft/26.2.zip"


def main():
    timing.heading()
    if VANILLA.exists():
        [seconds] = timing.best_times(partial(lw.load, VANILLA))
        timing.report("load Minecraft's 1,355 tables", seconds, target="2 s", met=seconds < 2)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (1_000, 10_000):
            lines = (f"table {row // 50},item {row},{row % 97}.5,{row}\n" for row in range(rows))
            (sheet := Path(folder, "loot.csv")).write_text("Table,Item,Weight,Price\n" + "".join(lines))
            for suffix in (".csv", ".xlsx", ".db"):
                if suffix != ".csv":
                    lw.save(lw.load(sheet), sheet.with_suffix(suffix))
                [seconds] = timing.best_times(partial(lw.load, sheet.with_suffix(suffix)))
                timing.report(f"load {rows:,} rows of {suffix}", seconds)


if __name__ == "__main__":
    main()
