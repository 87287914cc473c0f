"""Magic items with one to three affixes, and encounters that spend a budget."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=16)
items = [card for _ in range(500) for card in dealer.roll("magic item", item_level=25)]
encounters = [dealer.roll("encounter") for _ in range(500)]
for item, encounter in zip(items[:4], encounters, strict=False):
    print(f"{item}, guarded by {', '.join(map(str, encounter))}")
