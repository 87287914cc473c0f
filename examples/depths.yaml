# `dig` stocks each level from enemy, boss and treasure. The game itself rolls `remains` and `blow`.
inputs: {depth: 0, power: 1}
tables:
  enemy:
    entries:
      - {item: rat, weight: "max(0, 6 - depth)", data: {glyph: r, power: 1}, values: {health: 1d3}}
      - {item: goblin, weight: 3, data: {glyph: g, power: 2}, values: {health: 1d4 + depth // 2}}
      - {item: troll, weight: depth // 3, data: {glyph: T, power: 4}, values: {health: 2d4 + depth}}
  boss:
    entries: [{item: warden, data: {glyph: W}, values: {health: 6 + depth, power: 2 + depth // 4}}]
  treasure:
    entries:
      - {item: gold, weight: 6, quantity: (1 + depth)d6, data: {glyph: $}}
      - {item: potion, weight: 4, data: {glyph: "!"}, values: {heals: 2d4 + 4}}
      - {item: whetstone, weight: 2, data: {glyph: ), power: 1}}
      - {item: runeblade, weight: depth / 4, stock: 1, data: {glyph: ), power: 5}}   # one in the whole game
  remains:
    entries: [{table: treasure, chance: prd(30%)}]
  blow:
    entries: [{item: damage, chance: 75%, quantity: 1..power}]
