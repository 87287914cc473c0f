# A treasure hoard and a stranger, in words. Try: lootwright roll examples/prose.yaml stranger -n 5
tables:
  hoard:
    slots: {coins: coins, art: art pile}
    values: {worth: coins.quantity + art.worth}
    text: "{capital(container)} holds {coins}, and {join(art, ' and ')}. In all, {worth} gp."
  coins:
    entries: [{item: gold, quantity: 3d6! * 10, text: "{quantity} gold coins"}]
  art pile:
    picks: 1d2
    entries:
      - {item: art object, values: {worth: material.worth * 2d6}, text: "{a(material)} {object} worth {worth} gp"}
  container: {entries: [an iron chest, a rotting sack, a sealed urn]}
  object: {entries: [comb, mask, chalice, idol]}
  material:
    entries:
      - {item: ivory, weight: 3, data: {worth: 5}}
      - {item: jade, weight: 2, data: {worth: 10}}
      - {item: electrum, data: {worth: 25}}

  stranger:
    text: "{name} is {a(trade)} of {18 + 4d12} who {quirk}."
  name:
    text: "{capital(join(syllables, ''))}"
  syllables: {picks: 2..3, distinct: true, entries: [ka, ri, mor, en, thu, va, lis]}
  trade: {cooldown: 2, entries: [innkeeper, smuggler, archivist, farrier]}
  quirk:
    entries:
      - never sits down
      - {item: in debt, text: "owes {2d6 * 100} gp to {name}"}
      - {item: collector, text: "would kill for {a(material)} {object}"}
