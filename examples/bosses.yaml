# Bad luck on any of five bosses raises the chance of the mount on all of them.
variables: {dry: 0}
tables:
  boss:
    set: {dry: dry + 1}
    entries: [{item: mount, chance: 1% * dry, set: {dry: 0}}]
  wyrm: {extend: boss, entries: [scale]}
  lich: {extend: boss, entries: [dust]}
  hydra: {extend: boss, entries: [fang]}
  golem: {extend: boss, entries: [ore]}
  kraken: {extend: boss, entries: [ink]}
