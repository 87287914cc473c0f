"""Room sides from 1 to 10, as the mean of three dice: mostly middling, and now and then extreme."""

from collections import Counter

import lootwright as lw

stream = lw.Stream(15, "rooms")
sides = Counter(stream.bell(1, 10, dice=3) for _ in range(20_000))  # in a deck: round(3d10 / 3)
for side in range(1, 11):
    print(f"{side:2} {'#' * (sides[side] // 100)} {sides[side]}")
