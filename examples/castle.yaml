tables:
  enemy:
    entries:
      - {table: orcs, weight: 3}
      - {table: elders, weight: 1}   # no longer picked once it is drained
  orcs:
    entries:
      - {table: warriors, weight: 2}
      - {item: orc shaman, weight: 1}
  warriors:
    entries: [orc axeman, orc spearman]
  elders:
    refill: zone
    entries:
      - {item: orc elder, stock: 2}

  banner:
    once: true
    entries: [red wolf, black sun, white tower]
  room:
    entries:
      - {item: armoury, stock: 1}
      - {item: chapel, stock: 1}
      - {item: kitchen, stock: 1}
      - {item: library, stock: 1}
