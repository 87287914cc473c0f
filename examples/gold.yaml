inputs: {area: 1, monster: 1, player: 1}
tables:
  purse:
    entries:
      - {item: gold, quantity: 10 * area + (monster - area) + (area - player)}
