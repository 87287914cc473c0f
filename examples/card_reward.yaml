# Each common card makes a rare one likelier. The shop has the same luck, and does not move it.
variables: {offset: -5}
tables:
  reward:
    let: {roll: d100}
    entries:
      - {item: rare, when: roll <= 3 + offset, set: {offset: -5}}
      - {item: uncommon, when: 3 + offset < roll <= 40 + offset}
      - {item: common, when: roll > 40 + offset, set: {offset: "min(offset + 1, 40)"}}
  shop:
    let: {roll: d100}
    entries:
      - {item: rare, when: roll <= 3 + offset}
      - {item: uncommon, when: 3 + offset < roll <= 40 + offset}
      - {item: common, when: roll > 40 + offset}
