# Action RPG items. Affixes suit the base, their tiers follow the item level, and magic find has diminishing returns.
inputs: {level: 1, magic_find: 0, kind: any}
tables:
  drop:
    mode: first
    let: {luck: 1 + magic_find * 600 / (magic_find + 600) / 100}
    entries:
      - {table: rare item, chance: 2% * luck}
      - {table: magic item, chance: 15% * (1 + magic_find / 100)}
      - {table: bases}

  magic item:
    slots:
      base: bases
      prefix: {table: prefix or none, with: {kind: base.kind}}
      suffix: {table: suffixes, with: {kind: base.kind}}
    values:
      price: 2 * base.price + prefix.price + suffix.price
      damage: base.damage + prefix.damage
    text: "{prefix} {base} {suffix}"

  rare item:
    slots:
      base: bases
      affixes: {table: rare affixes, with: {kind: base.kind}}
    values: {price: 5 * base.price + affixes.price}
    text: "{omen} {edge}, {a(base)} ({join(affixes, ', ')})"

  bases:
    entries:
      - {item: Sword, weight: 4, data: {kind: weapon, price: 30, damage: 6}}
      - {item: Axe, weight: 3, when: level >= 5, data: {kind: weapon, price: 45, damage: 9}}
      - {item: Helm, weight: 4, data: {kind: armour, price: 20}}
      - {item: Amulet, data: {kind: jewel, price: 100}}

  prefix or none:
    entries: [{table: prefixes, weight: 3}, {nothing: true}]
  rare affixes:
    picks: 2..3
    distinct: [damage, defence, life, speed]  # one tier of each group
    entries: [{table: prefixes}, {table: suffixes}]

  prefixes:
    entries:
      - {item: Jagged, weight: 8, tags: [damage], when: kind == 'weapon', values: {damage: 1..3, price: 10 * damage}}
      - {item: Cruel, weight: 2, tags: [damage], when: kind == 'weapon' and level >= 20, values: {damage: 8..12, price: 20 * damage}}
      - {item: Sturdy, weight: 8, tags: [defence], when: kind == 'armour', data: {price: 15}}
      - {item: Godly, weight: 1, tags: [defence], when: kind == 'armour' and level >= 30, data: {price: 400}}
  suffixes:
    entries:
      - {item: of the Fox, weight: 8, tags: [life], data: {price: 20}}
      - {item: of the Whale, weight: 2, tags: [life], when: level >= 25, data: {price: 250}}
      - {item: of Haste, weight: 4, tags: [speed], when: kind != 'armour', data: {price: 60}}

  omen: {entries: [Grim, Storm, Raven, Dread]}
  edge: {entries: [Bite, Song, Ward, Mark]}
