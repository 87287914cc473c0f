inputs: {area: 10}
tables:
  camp:
    picks: 10
    entries:
      - {item: shaman, weight: 100, values: {level: area - 2}}
      - {item: shaman, weight: 200, values: {level: area - 1}}
      - {item: shaman, weight: 500, values: {level: area}}
      - {item: shaman, weight: 200, values: {level: area + 1}}
      - {item: shaman, weight: 100, values: {level: area + 2}}
      - {item: warrior, weight: 100, values: {level: area - 2}}
      - {item: warrior, weight: 200, values: {level: area - 1}}
      - {item: warrior, weight: 500, values: {level: area}}
      - {item: warrior, weight: 200, values: {level: area + 1}}
      - {item: warrior, weight: 100, values: {level: area + 2}}
      - {item: boss, weight: 1, unique: true, values: {level: 2 * area}}
  patrol:
    extend: camp
    picks: 2d4
