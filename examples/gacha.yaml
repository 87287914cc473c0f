# A banner with soft pity, hard pity and a 50/50, by the rules that OneBST's GGanalysis models for Genshin Impact.
tables:
  ten pull:
    entries:
      - {table: pull, quantity: 10}

  pull:
    mode: first
    entries:
      # 0.6% up to pull 73, then 6 points more each pull, so the ninetieth is certain.
      - {table: five star, chance: "0.6% + 6% * max(0, misses - 72)", tags: [five star]}
      # Certain after nine pulls without one, unless a five-star takes its place.
      - {table: four star, chance: "100% if misses >= 9 else 5.1%", tags: [four star]}
      - {item: iron blade, tags: [three star]}

  five star:
    mode: first
    entries:
      # This table is rolled only for a five-star, so one miss is one lost 50/50.
      - {item: storm queen, chance: "100% if misses else 50%"}
      - {table: standard}

  standard:
    entries: [ember knight, tide oracle, stone warden]

  four star:
    entries: [ranger, alchemist, duelist, bard]
