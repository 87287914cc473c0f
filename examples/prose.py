"""Text from tables, with a seed and with odds."""

from pathlib import Path

import lootwright as lw

deck = lw.load(Path(__file__).with_suffix(".yaml"))
dealer = deck.dealer(seed=1)
lines = [dealer.roll(table)[0].text for table in ["hoard"] * 2 + ["stranger"] * 4]
print(*lines, sep="\n")

odds = deck.odds("hoard")
print(f"A hoard is worth {odds.mean_of('worth'):.0f} gp on average, and {odds['electrum'].chance:.1%} have electrum.")
