include: [lootwright:fantasy]
tables:
  enemy:            # the genre's enemies, and one of our own
    extend: enemy
    entries: {clockwork crab: 10}
  treasure:         # in place of the genre's treasure
    entries: {pearl: 3, brass gear: 1}
