# With save-1.json: a deck and a save as users stored them. Never edit either; add new files beside them.
inputs: {level: 1}
tables:
  chest:
    picks: 1d3
    entries:
      - {table: cards, weight: 4}
      - {item: gold, weight: 3, quantity: 2d6 * level}
      - {item: crown, weight: 1 + misses, stock: 3}
      - {table: hero, chance: prd(20%)}
  cards:
    refill: empty
    entries:
      - {item: ace, weight: left, stock: 4}
      - {item: joker, id: red joker, stock: 1}
      - {item: joker, id: black joker, stock: 1}
  hero:
    once: true
    refill: zone
    slots: {body: bodies, weapon: weapons}
  bodies:
    entries:
      - {item: lizard, tags: [scaled], limits: {weapon: [spear]}, values: {hp: 3d6}}
  weapons:
    entries: [spear, axe]
  shop:
    entries: [bread, rope]
