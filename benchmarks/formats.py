"""Loading and writing outside formats, at a usual size and at ten times that."""

import json
import tempfile
from functools import partial
from itertools import cycle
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
            _notes_and_data(Path(folder), rows)
            _writing(Path(folder), sheet, rows)


def _notes_and_data(folder, rows):
    tables = {f"table {n}": [(f"item {n}.{k}", k % 7 + 1) for k in range(50)] for n in range(rows // 50)}
    note = "".join(
        f"## {name}\n\n| Item | Weight |\n|---|---|\n"
        + "".join(f"| **{item}** | {weight} |\n" for item, weight in each)
        for name, each in tables.items()
    )
    data = {
        name: {"drops": [{"item": item, "weight": weight} for item, weight in each]} for name, each in tables.items()
    }
    for file, text in (("note.md", note), ("data.json", json.dumps(data))):
        (folder / file).write_text(text)
        [seconds] = timing.best_times(partial(lw.load, folder / file))
        timing.report(f"load {rows:,} rows of {Path(file).suffix}", seconds)


def _writing(folder, sheet, rows):
    deck, chances = lw.load(sheet), cycle(["5%", "6%"])
    [seconds] = timing.best_times(lambda: lw.tune(sheet, "table 1", "item 51", chance=next(chances)).write())
    timing.report(f"load, tune and write back, {rows:,} rows of .csv", seconds)
    for game, file in (("minecraft", "pack.zip"), ("foundry", "tables.json")):
        [seconds] = timing.best_times(partial(lw.convert, deck, folder / file, to=game))
        timing.report(f"convert {rows:,} rows to {game.capitalize()}, with the check of their odds", seconds)


if __name__ == "__main__":
    main()
