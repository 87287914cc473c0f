# `lw.dig` stocks the rooms from enemy, boss, treasure and trap. The game itself rolls `remains`.
inputs: {floor: 0}
tables:
  enemy:
    refill: floor                           # one ogre to a floor
    entries:
      - {item: rat, weight: 6 - 2 * floor, data: {glyph: r, damage: 1d2}, values: {health: 1d3}}
      - {item: goblin, weight: 4, data: {glyph: g, damage: 1d4}, values: {health: 1d4 + 3 + floor}}
      - {item: skeleton, weight: 3 * floor, data: {glyph: s, damage: 1d6}, values: {health: 2d4 + 4}}
      - {item: ogre, weight: 2 * floor, stock: 1, data: {glyph: O, damage: 2d4}, values: {health: 2d6 + 12}}
  boss:
    entries:
      - {item: lich, data: {glyph: L, damage: 2d6, health: 36}}
      - {item: bone dragon, data: {glyph: D, damage: 1d10, health: 44}}
  trap:
    entries:
      - {item: dart trap, weight: 3, data: {glyph: ^, damage: 1d3}}
      - {item: spiked pit, weight: floor, data: {glyph: ^, damage: 1d6}}

  treasure:
    picks: 1d2
    entries:
      - {table: gold, weight: 3}
      - {table: potion, weight: 4}
      - {table: gear, weight: 4}
  remains:
    entries:
      - {table: gold, chance: 50%}
      - {table: potion, chance: prd(30%)}   # no long droughts
      - {table: gear, chance: 10%}

  gold:
    entries:
      - {item: gold, quantity: (floor + 2)d6, data: {glyph: $}}
  potion:
    entries:
      - {item: healing potion, weight: 3, data: {glyph: "!", heals: 2d6 + 8}}
      - {item: murky potion, weight: 1, data: {glyph: "!", heals: 2d6 + 8, visions: 30}}
  gear:                                     # each is found once at most
    entries:
      - {item: short sword, weight: 4, stock: 1, data: {glyph: ), damage: 1d6 + 1, rank: 1}}
      - {item: war axe, weight: 3 * floor, stock: 1, data: {glyph: ), damage: 2d6, rank: 2}}
      - {item: runeblade, weight: floor, stock: 1, data: {glyph: ), damage: 2d6 + 3, rank: 3}}
      - {item: leather coat, weight: 3, stock: 1, data: {glyph: "[", armour: 1}}
      - {item: chain mail, weight: 2 * floor, stock: 1, data: {glyph: "[", armour: 2}}
