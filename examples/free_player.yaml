# 450 gems a day buy pulls. Every 200th pull adds a queen, and a second queen becomes shards.
variables: {gems: 0, pulls: 0, queens: 0, shards: 0}
tables:
  day:
    set: {gems: gems + 450, shards: shards + 1}
    entries: [{table: pull, quantity: gems // 160}]
  pull:
    set: {gems: gems - 160, pulls: pulls + 1}
    entries: [{table: rarity}, {table: hero, chance: "mod(pulls, 200) == 0"}]
  rarity:
    mode: first
    entries:
      - {table: five star, chance: "0.6% + 6% * max(0, misses - 72)"}
      - {item: dust}
  five star:
    mode: first
    entries:
      - {table: hero, chance: "100% if misses >= 1 else 50%"}
      - {item: knight}
  hero:
    entries: [{item: queen, set: {shards: shards + 40 * (queens > 0), queens: queens + 1}}]
