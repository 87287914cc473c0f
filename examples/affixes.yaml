inputs: {item_level: 1}
tables:
  magic item:
    slots: {base: bases, affixes: affixes}
  bases:
    entries: [sword, ring, helm]
  affixes:
    picks: 1..3
    distinct: [damage, life, speed]   # at most one from each group
    entries:
      - {item: sharp, tags: [damage]}
      - {item: deadly, tags: [damage], when: item_level >= 20}
      - {item: of the ox, tags: [life]}
      - {item: of the titan, tags: [life], when: item_level >= 30}
      - {item: swift, tags: [speed]}

  encounter:
    picks: 12   # with costs, the picks are a budget
    entries:
      - {item: rat, cost: 1}
      - {item: orc, cost: 3}
      - {item: troll, cost: 8}
