"""Pity built on one banner is spent on the other."""

from pathlib import Path

import lootwright as lw

deck = lw.load(Path(__file__).with_suffix(".yaml"))
player = deck.dealer(seed=3)
drops = [drop for pull in range(600) for drop in player.roll("queen banner" if pull % 2 else "king banner")]
print("600 pulls:", ", ".join(map(str, lw.stack(drops))))

while player.variables["pity"] < 75:
    player.roll("queen banner")
chance = player.odds("king banner").tags["five star"].chance
print(f"After 75 dry pulls on the queen's banner, a five-star on the king's has a chance of {chance:.1%}.")
