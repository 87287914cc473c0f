"""Ten picks, of which at most one is a relic."""

from pathlib import Path

import lootwright as lw

dealer = lw.load(Path(__file__).with_suffix(".yaml")).dealer(seed=2)
rolls = {table: [dealer.roll(table) for _ in range(5_000)] for table in ("wasteful", "generous")}
for table, results in rolls.items():
    print(f"{table}: {sum(map(len, results)) / len(results):.2f} items on average")
