"""Enemies and levels, built from parts that fit. `lootwright cards cards.yaml` lists the limits."""

from pathlib import Path

import lootwright as lw


def dig_cave():
    return "a winding cave"


def dig_maze():
    return "a tight maze"


deck = lw.load(Path(__file__).with_suffix(".yaml"))
dealer = deck.dealer(seed=13, registry={"cave": dig_cave, "maze": dig_maze})

enemies = [card for _ in range(300) for card in dealer.roll("enemy")]
levels = [card for _ in range(300) for card in dealer.roll("level")]
for enemy, level in zip(enemies[:3], levels, strict=False):
    print(f"{enemy}, in {level.part('algorithm')()} of {level.part('tiles')} tiles")
