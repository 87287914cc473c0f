"""Items with names and prices, and what magic find is worth."""

from pathlib import Path

import lootwright as lw

deck = lw.load(Path(__file__).with_suffix(".yaml"))
dealer = deck.dealer(seed=1)
items = [dealer.roll(table, level=30)[0] for table in ["magic item"] * 4 + ["rare item"] * 2]
for item in items:
    print(f"{item.text}: {item.data['price']} gold")

worth = {find: deck.odds("drop", level=30, magic_find=find).mean_of("price") for find in (0, 100, 300)}
for find, price in worth.items():
    print(f"With {find}% magic find, a drop is worth {price:.1f} gold.")
