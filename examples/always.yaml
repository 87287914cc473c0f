tables:
  chest:
    picks: 2
    entries: [item 1, item 2, item 3, item 4, item 5, item 6]
