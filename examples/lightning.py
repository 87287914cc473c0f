"""Lightning jumps to an enemy that is known only at run time. Nearer ones are likelier."""

from dataclasses import dataclass

import lootwright as lw


@dataclass
class Enemy:
    name: str
    distance: int


enemies = [Enemy("orc", 100), Enemy("bat", 400), Enemy("troll", 500)]
print("struck:", lw.choice(enemies, weight=lambda enemy: 600 - enemy.distance).name)

# For many draws, or enemies that come and go, keep a Distribution.
targets = lw.Distribution(enemies, weight=lambda enemy: 600 - enemy.distance, seed=10)
for enemy in enemies:
    print(f"{enemy.name}: {targets.probability(enemy):.1%}")
