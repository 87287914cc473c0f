# Three choices at a level-up. The game gives the level of each weapon that the player holds.
inputs: {levels: {}}
tables:
  level up:
    distinct: true
    entries: [{table: choice, quantity: 3}]
  choice:
    mode: first # the second is reached only when the first has run out
    entries: [{table: weapon}, {table: consolation}]
  weapon:
    entries:
      - item: whip
        weight: 100
        when: &open levels[item] < 5 and (item in levels or len(levels) < 6)
      - {item: wand, weight: 100, when: *open}
      - {item: knife, weight: 100, when: *open}
      - {item: axe, weight: 100, when: *open}
      - {item: cross, weight: 80, when: *open}
      - {item: bible, weight: 80, when: *open}
      - {item: garlic, weight: 70, when: *open}
      - {item: pentagram, weight: 60, when: *open}
  consolation:
    entries: {chicken: 1, coins: 1}
