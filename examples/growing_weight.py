"""A rare item whose weight grows 5% before each roll, and resets when it drops: by formula, and by hooks."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=3)


def grow(dealer, table):
    dealer.override(table, "amulet", weight=dealer.weight(table, "amulet") * 1.05)


def reset(dealer, table, entry):
    if entry.item == "amulet":
        dealer.lift(table, "amulet")


dealer.before_roll(grow, table="by hooks")
dealer.on_hit(reset, table="by hooks")


def rolls_to_amulet(table):
    rolls = 1
    while dealer.pick(table) != "amulet":
        rolls += 1
    return rolls


waits = {table: [rolls_to_amulet(table) for _ in range(400)] for table in ("by formula", "by hooks")}
for table, counts in waits.items():
    print(f"{table}: {sum(counts) / len(counts):.1f} rolls on average")
