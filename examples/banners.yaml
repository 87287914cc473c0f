# Two banners share one pity, and each has its own 50/50. The standard banner has neither.
variables: {pity: 0, pulls: 0}
tables:
  queen banner:
    set: {pity: pity + 1, pulls: pulls + 1}
    entries:
      - {table: queen rarity}
      - {item: spark, chance: "mod(pulls, 200) == 0"}  # to trade for anyone
  king banner:
    set: {pity: pity + 1, pulls: pulls + 1}
    entries:
      - {table: king rarity}
      - {item: spark, chance: "mod(pulls, 200) == 0"}
  standard banner:
    entries: [{table: knight, weight: 6, tags: [five star]}, {item: iron blade, weight: 994}]

  queen rarity:
    mode: first
    entries:
      - {table: queen or not, chance: &soft "0.6% + 6% * max(0, pity - 73)", tags: [five star], set: {pity: 0}}
      - {item: iron blade}
  king rarity:
    mode: first
    entries:
      - {table: king or not, chance: *soft, tags: [five star], set: {pity: 0}}
      - {item: iron blade}

  queen or not: {mode: first, entries: [{table: queen, chance: "100% if misses else 50%"}, {table: knight}]}
  king or not: {mode: first, entries: [{table: king, chance: "100% if misses else 50%"}, {table: knight}]}

  # A hero drops once, and is shards from then on.
  queen: {mode: first, entries: [{item: storm queen, stock: 1}, {item: shard, quantity: 40}]}
  king: {mode: first, entries: [{item: ash king, stock: 1}, {item: shard, quantity: 40}]}
  knight: {mode: first, entries: [{item: ember knight, stock: 1}, {item: shard, quantity: 25}]}
