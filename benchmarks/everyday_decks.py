"""Decks as games have them, each with a question that a designer asks. Weights go 1 to 7 in turn, unless given."""

from parts import item_deck

import lootwright as lw
from lootwright import Entry, Table

QUESTIONS = {}  # by name: what makes the deck and asks it, giving a number or the odds of every item


def question(name):
    return lambda ask: QUESTIONS.setdefault(name, ask)


def goods(size, name="item", **keys):
    """A key may be a function of the entry's place."""
    return [
        Entry(
            f"{name} {at}", **{"weight": 1 + at % 7} | {key: it(at) if callable(it) else it for key, it in keys.items()}
        )
        for at in range(size)
    ]


def rolled(**weights):
    return [Entry(table=name, weight=weight) for name, weight in weights.items()]


def one(entries, **keys):
    return lw.Deck({"top": Table(entries, **keys)})


def tiers(sizes, weights, **keys):
    names = [f"tier{at}" for at in range(len(sizes))]
    top = Table(rolled(**dict(zip(names, weights, strict=True))), **keys)
    return lw.Deck({"top": top, **{name: goods(size, name) for name, size in zip(names, sizes, strict=True)}})


def box(kinds=12):
    return one(goods(kinds, weight="left", stock=lambda at: 1 + 3 * at))


def gacha(four_stars=30):
    pull = [
        Entry(table="five", chance="0.6% + 6% * max(0, misses - 72)", tags="five star"),
        Entry(table="four", chance="100% if misses >= 9 else 5.1%", tags="four star"),
        Entry(table="three"),
    ]
    five = [Entry("featured", chance="100% if misses else 50%"), Entry(table="standard")]
    tables = {"top": Table(pull, mode="first"), "five": Table(five, mode="first")}
    sizes = {"standard": 7, "four": four_stars, "three": 13}
    return lw.Deck(tables | {name: goods(size, name, weight=1) for name, size in sizes.items()})


def monsters(size, unique, budget):
    return one(goods(size, weight=lambda at: 1 + at % 3, cost=lambda at: 1 + at % 9, unique=unique), picks=budget)


@question("`distinct`, 4 picks over three tables of 20")
def _():
    return tiers([20, 20, 20], [6, 3, 1], picks=4, distinct=True).odds("top")


@question("a card of 6 `distinct` slots over one table of 40")
def _():
    card = Table(slots={f"slot{at}": "pool" for at in range(6)}, distinct=True)
    return lw.Deck({"top": card, "pool": goods(40)}).odds("top")


@question("a box of 12 kinds, 10 rolls")
def _():
    return box().odds(rolls=10)


@question("the box: rolls until its rarest")
def _():
    return box().odds().until("item 0").mean


@question("a budget of 50 over 30 monsters, 10 `unique`")
def _():
    return monsters(30, lambda at: at < 10, 50).odds()


@question("all of 30 separate chances")
def _():
    return one([Entry(f"item {at}", chance=f"1/{50 + 13 * at}") for at in range(30)]).odds().collect().mean


@question("a shop of 20, stock 3 each, 6 picks")
def _():
    return one(goods(20, stock=3), picks=6).odds()


@question("a gacha with two counters and 51 items, 180 rolls")
def _():
    return gacha().odds("top", rolls=180)


@question("the gacha: a full set of its seven standard five-stars")
def _():
    return gacha().odds("top").collect([f"standard {at}" for at in range(7)]).mean


@question("rolls until 100,000 gold, at 10..100 a drop")
def _():
    return one([Entry("gold", quantity="10..100")]).odds().until("gold", 100_000).mean


@question("too many states: six weights that follow `misses`, 20 rolls")
def _():
    return one(goods(6, weight=lambda at: f"{1 + at} + misses")).odds(rolls=20)


# Those above have a target of a second, or two for the last. Those below are other sizes and keys.


@question("a card reward: 3 of 75, in three rarities")
def _():
    return tiers([20, 36, 19], [60, 37, 3], picks=3, distinct=True).odds("top")


@question("a booster: 10 distinct of 101 commons, 3 of 80 uncommons, a rare")
def _():
    slots = {"commons": Table(goods(101, "common", weight=1), picks=10, distinct=True)}
    slots["uncommons"] = Table(goods(80, "uncommon", weight=1), picks=3, distinct=True)
    slots["rare"] = Table(goods(68, "rare", weight=lambda at: 1 + (at >= 15)))
    return lw.Deck({"top": [Entry(table=name, chance="100%") for name in slots], **slots}).odds("top")


@question("a level-up choice: 3 to 5 of 120 perks in 8 schools")
def _():
    return tiers([15] * 8, range(1, 9), picks="3..5", distinct=True).odds("top")


@question("a party: 4 distinct slots over 150 heroes in 3 ranks")
def _():
    ranks = {f"rank{at}": goods(50, f"rank{at}") for at in range(3)}
    card = Table(slots={f"slot{at}": "hero" for at in range(4)}, distinct=True)
    return lw.Deck({"top": card, "hero": rolled(rank0=70, rank1=25, rank2=5), **ranks}).odds("top")


@question("an item of 360 affixes in 36 groups")
def _():
    return item_deck(18).odds("item")


@question("that item's mean price")
def _():
    return item_deck(18).odds("item").mean_of("price")


@question("a rare item: 4 to 6 of 96 affixes in 24 groups")
def _():
    groups = [f"group {at}" for at in range(24)]
    return one(goods(96, tags=lambda at: [groups[at // 4]]), picks="4..6", distinct=groups).odds()


@question("a box of 100 prizes in 8 kinds, 50 rolls")
def _():
    stocks = [1, 2, 3, 5, 9, 15, 25, 40]
    return one(goods(8, weight="left", stock=stocks.__getitem__)).odds(rolls=50)


@question("a box of 300 in 24 kinds: rolls until two of its second")
def _():
    return one(goods(24, weight="left", stock=lambda at: 1 + at)).odds().until("item 1", 2).mean


@question("a bag of seven shapes that refills, 30 rolls")
def _():
    return one(goods(7, weight=1, stock=1), refill="empty").odds(rolls=30)


@question("letter tiles: 7 of 100 in 27 kinds")
def _():
    stocks = [9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1, 2]
    return one(goods(27, weight="left", stock=stocks.__getitem__), picks=7).odds()


@question("an item pool of 200 that drains, 12 rolls")
def _():
    return one(goods(200, stock=1)).odds(rolls=12)


@question("a pool of 40 that drains: rolls until one")
def _():
    return one(goods(40, stock=1)).odds().until("item 3").mean


@question("an auto-battler's shop: 5 of 58 units in five costs, with stock")
def _():
    sizes, stocks = [13, 13, 13, 11, 8], [29, 22, 18, 12, 10]
    pools = {f"cost{at}": goods(sizes[at], f"cost{at}", weight="left", stock=stocks[at]) for at in range(5)}
    top = Table(rolled(**dict(zip(pools, [19, 30, 35, 15, 1], strict=True))), picks=5)
    return lw.Deck({"top": top, **pools}).odds("top")


@question("a shop of 60, stock 1 to 5, 10 picks")
def _():
    return one(goods(60, stock=lambda at: 1 + at % 5), picks=10).odds()


@question("a raid's budget of 120 over 45 monsters, 8 `unique`")
def _():
    return monsters(45, lambda at: at % 6 == 0, 120).odds()


@question("a wave's budget of 30 over 24 monsters, 12 `unique`")
def _():
    return monsters(24, lambda at: at % 2 == 0, 30).odds()


@question("a boss's log: all of 18 weighted drops and 6 separate chances")
def _():
    rare = [Entry(f"rare {at}", chance=f"1/{128 + 97 * at}") for at in range(6)]
    return one([*goods(18), *rare]).odds().collect().mean


@question("an album of 200 stickers in three rarities, five to a pack")
def _():
    return one(goods(200, weight=lambda at: 1 if at < 20 else 3 if at < 70 else 6), picks=5).odds().collect().mean


@question("all of 60 unlike trophies, one to a roll")
def _():
    return one(goods(60, weight=lambda at: 1000 / (3 + at))).odds().collect().mean


@question("the gacha: 900 rolls")
def _():
    return gacha().odds("top", rolls=900)


@question("the gacha: rolls until seven of one four-star")
def _():
    return gacha().odds("top").until("four 0", 7).mean


@question("the gacha: every long-run rate")
def _():
    return gacha().odds("top").long_runs()["four 0"]


@question("a pet at 1/3,000 with bad-luck protection, 5,000 kills")
def _():
    pet = Entry("pet", chance="(1 + misses // 1000) / 3000")
    return one([*goods(25), pet]).odds(rolls=5000)


@question("three procs with `prd`, 200 hits")
def _():
    return one([Entry(f"proc {at}", chance=f"prd({at}%)") for at in (5, 15, 25)]).odds(rolls=200)


@question("30 rooms, none among the last three, 10 rolls")
def _():
    return one(goods(30), cooldown=3).odds(rolls=10)


@question("12 events, four with a cooldown of 5, 50 rolls")
def _():
    return one(goods(12, cooldown=lambda at: 5 * (at < 4))).odds(rolls=50)


@question("a stable daily shop: 6 of 300")
def _():
    return one(goods(300, weight=lambda at: 1 + at % 23), picks=6, distinct=True, stable=True).odds()


@question("40 chances, at most 6 drops, with 5 world uniques")
def _():
    top = [Entry(f"item {at}", chance=f"1/{3 + at}") for at in range(40)] + [Entry(table="relics", chance="2%")]
    return lw.Deck({"top": Table(top, max_drops=6), "relics": Table(goods(5, "relic", stock=1), scope="world")}).odds(
        "top", rolls=20
    )


@question("rolls until a million coins, from exploding dice")
def _():
    return one([Entry("coins", 3, quantity="20 * 3d6!"), Entry(nothing=True)]).odds().until("coins", 10**6).mean


@question("two given affixes on one item of 360")
def _():
    return item_deck(18).odds("item").event("count('prefix 3.5') and count('suffix 2')", card="item").chance


@question("the distribution of that item's price")
def _():
    return min(item_deck(18).odds("item").distribution_of("price").values())


@question("the gacha: days to all its five-stars, at 12 pulls and a free four-star a day")
def _():
    return gacha().odds({"top": 12, "four": 1}).collect(["featured", *[f"standard {at}" for at in range(7)]]).mean
