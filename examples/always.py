"""Two picks from six equal items; then a quest makes one of them certain."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=1)
before = [[drop.item for drop in dealer.roll("chest")] for _ in range(5_000)]

dealer.override("chest", "item 6", always=True)
after = [[drop.item for drop in dealer.roll("chest")] for _ in range(5_000)]

print("before:", before[:3])
print("after: ", after[:3])
