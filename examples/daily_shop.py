"""A shop that every player sees alike, that a patch hardly moves, and whose one crown only one of them can get."""

import lootwright as lw


def game(goods):
    shelf = [lw.Entry(name, values={"price": "10 * 2d6"}, text=f"{name} for {{price}} gold") for name in goods]
    tables = {
        "shop": lw.Table(shelf, picks=6, distinct=True, stable=True),
        "lucky bag": [lw.Entry(table="relics"), lw.Entry("sweet", 9)],
        "relics": lw.Table([lw.Entry("crown", stock=1)], scope="world"),
        "greeting": lw.Table(["Welcome!", "Back again?", "Fine day.", "No refunds.", "Mind the cat."], cooldown=3),
    }
    return lw.Deck(tables)


def shop(deck, day):
    return deck.dealer(seed="the market").fork(day).roll("shop")


goods = [f"trinket {number}" for number in range(100)]
deck, patched = game(goods), game([*goods, "silver comb"])
print("Day 1:", ", ".join(map(str, shop(deck, 1))))
changed = sum(shop(deck, day) != shop(patched, day) for day in range(1000))
print(f"One more item in the patch changes {changed} days of 1,000.")

world = deck.dealer(seed="server 1")
players = {name: deck.dealer(seed=name, world=world) for name in ("ann", "bob", "cy")}
bags = {name: [dealer.pick("lucky bag") for _ in range(50)] for name, dealer in players.items()}
print("The crown went to", *[name for name, items in bags.items() if "crown" in items])
print(*[players["ann"].pick("greeting") for _ in range(6)])
