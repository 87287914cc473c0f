"""Is the generator even? 100,000 rolls of 1..100, written to evenness.csv and drawn as a chart."""

import csv
from collections import Counter

import lootwright as lw

dice = lw.Dice("1..100", seed=8)
counts = Counter(dice.roll() for _ in range(100_000))

with open("evenness.csv", "w", newline="") as file:
    csv.writer(file).writerows([("value", "count"), *sorted(counts.items())])

for low in range(1, 101, 10):
    total = sum(counts[value] for value in range(low, low + 10))
    print(f"{low:3}..{low + 9:<3} {'#' * (total // 200)} {total}")
