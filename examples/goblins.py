"""Groups of goblins around the area's level, each a fresh object of the game's own class."""

from dataclasses import dataclass
from pathlib import Path

import lootwright as lw


@dataclass
class Goblin:
    kind: str
    level: int


deck = lw.load(Path(__file__).with_suffix(".yaml"))
dealer = deck.dealer(seed=4, factory=lambda drop: Goblin(drop.item, **drop.data))

camp = [drop.item for drop in dealer.roll("camp", area=7)]
patrol = [drop.item for drop in dealer.roll("patrol", area=7)]
print("camp:", camp)
print("patrol:", patrol)
