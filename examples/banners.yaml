# Two banners on one pity counter. Each rolls the same tables, and tells them who is featured.
inputs: {featured: queen}
tables:
  queen banner: {entries: [{table: pull, with: {featured: queen}}]}
  king banner: {entries: [{table: pull, with: {featured: king}}]}

  pull:
    entries:
      - {table: rarity}
      - {item: spark, chance: misses >= 199}  # every 200th pull, to trade for anyone

  rarity:
    mode: first
    entries:
      - {table: five star, chance: "0.6% + 6% * max(0, misses - 72)", tags: [five star]}
      - {item: iron blade}

  five star:
    entries:
      - {table: queen, when: featured == 'queen'}
      - {table: king, when: featured == 'king'}
      - {table: knight}

  # A hero drops once, and is shards from then on.
  queen: {mode: first, entries: [{item: storm queen, stock: 1}, {item: shard, quantity: 40}]}
  king: {mode: first, entries: [{item: ash king, stock: 1}, {item: shard, quantity: 40}]}
  knight: {mode: first, entries: [{item: ember knight, stock: 1}, {item: shard, quantity: 25}]}
