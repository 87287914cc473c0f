# A deck is a set of tables. Roll it, and see its exact odds:
#   lootwright roll deck.yaml -n 5
#   lootwright odds deck.yaml --set level=12

# To start from ready-made enemies, bosses, treasure and traps, remove the "#" below.
# include: [lootwright:fantasy]

# What formulas may read, with defaults. The game gives others: dealer.roll("goblin", level=12)
inputs: {level: 1}

tables:
  goblin:
    picks: 1d3                          # how many times the weighted entries are drawn from
    entries:
      - {table: weapons, weight: 30}    # 30 picks in 100 roll another table
      - {nothing: true, weight: 70}
      # A chance drops on its own, beside the picks.
      - {item: gold, chance: 100%, quantity: 2d6 * level}
      # The chance rises with each miss, and is 10% in the long run.
      - {item: potion, chance: prd(10%)}
      # Only one is ever found, and not before level 10.
      - {item: crown, chance: 1/200, stock: 1, when: level >= 10, data: {price: 5000}}

  weapons:
    # Short for items with weights. A formula with a comma in it needs quotes.
    entries:
      dagger: 6
      spear: 3
      sword: "min(level, 10)"
