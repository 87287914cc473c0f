tables:
  enemy:
    slots: {body: bodies, weapon: weapons}
  bodies:
    entries:
      - {item: lizard man, limits: {weapon: [spear]}}   # he has no other animations
      - {item: orc}
      - {item: skeleton}
  weapons:
    entries: [spear, axe, bow]

  level:
    slots: {tiles: tile sets, algorithm: algorithms}
  tile sets:
    entries:
      - {item: castle, limits: {algorithm: {not: [cave]}}}
      - {item: mine}
  algorithms:
    entries: [cave, maze]
