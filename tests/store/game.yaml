inputs: {level: 1}
tables:
  pull:
    mode: first
    entries:
      - {table: five star, chance: "100% if misses >= 9 else 5%", tags: [five star]}
      - {item: blade, quantity: 1..level}
  five star:
    mode: first
    entries:
      - {item: queen, chance: "100% if misses else 50%"}
      - {item: knight}
  relic:
    scope: world
    refill: season
    entries: [{item: crown, stock: 100, chance: 50%}]
  raid:
    entries: [{item: gold, weight: 9}, {table: relic}]
  daily:
    refill: day
    entries: [{item: gem, stock: 2}]
  hero:
    slots: {weapon: pull}
    values: {power: 1d20}
    text: "a hero with {a(weapon)}"
