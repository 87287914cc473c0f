"""A game starts from the fantasy deck. The genre's `room` table then uses the game's enemies and treasure."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=14)
rooms = [dealer.roll("room", depth=2) for _ in range(500)]
for room in rooms[:5]:
    print(", ".join(map(str, room)))
