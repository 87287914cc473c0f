# Each rule of a roll, for the catalogue of seeds. Add tables; never change these.
inputs: {level: 1}
tables:
  plain:
    picks: 3
    entries: [{table: gear, weight: 3, tags: [gear]}, {nothing: true, weight: 2}, {item: gold, quantity: 2d6 * level}]
  gear:
    entries: [{item: axe, weight: 0.1}, {item: bow, weight: 0.7}, {item: wand, weight: level ** 0.5 / 9, tags: [rare]}]
  separate:
    let: {luck: 1d4}
    entries:
      - {item: bone, always: true, values: {size: "uniform(0, luck)"}}
      - {table: gear, chance: luck / 5, with: {level: level + luck}}
      - {table: separate, chance: 20%}
  first:
    mode: first
    entries: [{item: a, chance: prd(15%)}, {item: b, chance: 1/3, when: level > 2}, c]
  unique:
    picks: 2..6
    entries: [{item: a, unique: true, weight: 500}, {item: b, cost: 2}, {table: gear, unique: true}]
  skip:
    picks: 4
    on_repeat: skip
    entries: [{item: a, unique: true, weight: 3}, {item: b, weight: 1.1 ** misses}, c]
  distinct:
    picks: 5
    distinct: true
    max_drops: 4
    entries: [{table: plain}, {table: pool}]
  pool:
    refill: empty
    entries: [{item: a, weight: left, stock: 3}, {item: b, stock: 2, tags: [rare]}, {item: c, weight: 0.3}]
  card:
    slots: {body: bodies, weapon: gear, banner: banner}
  bodies:
    entries: [{item: elf, limits: {weapon: [bow]}}, {item: orc, limits: {weapon: {not: [rare]}}}, man]
  banner:
    once: true
    entries: [red, green, blue]
