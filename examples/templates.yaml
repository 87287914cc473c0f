tables:
  floor:
    entries:
      - {item: gold, weight: 50}
      - {item: amulet, weight: 5, tags: [quest]}
      - {item: potion, weight: 30}
      - {item: wand, weight: 15}
