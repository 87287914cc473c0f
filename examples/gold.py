"""Gold that follows the levels of the area, the monster and the player."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer()
(gold,) = dealer.roll("purse", area=20, monster=22, player=24)
print(gold)
