tables:
  wasteful:
    picks: 10
    on_repeat: skip   # picking the relics again wastes the pick
    entries:
      - {table: coins}
      - {table: relics, unique: true, tags: [relic]}
      - {table: gems}
  generous:
    picks: 10         # by default, that pick goes to the others
    entries:
      - {table: coins}
      - {table: relics, unique: true, tags: [relic]}
      - {table: gems}
  coins: {entries: [copper, silver, gold]}
  relics: {entries: [chalice, mask, horn]}
  gems: {entries: [ruby, opal, jade]}
