"""Items built from parts, and stable shops, beside the Python that a game would write for them."""

import math
import random
from hashlib import blake2b
from itertools import count

from timing import best_times, compare, heading, report

import lootwright as lw
from lootwright import Entry, Table

KINDS = ["sword", "bow", "helm", "boots", "ring", "staff"]
BASES = [(f"{kind} {n}", kind, 10 * n + 10) for kind in KINDS for n in range(5)]


def affixes(side, groups):
    """Each with its name, group, least level, weight and the kinds that it suits. Ten tiers to a group."""
    return [
        (f"{side} {group}.{tier}", f"{side} {group}", 8 * tier, 100 - 9 * tier, [*KINDS, *KINDS][group % 6 :][:4])
        for group in range(groups)
        for tier in range(10)
    ]


def item_deck(groups):
    tables = {"bases": [Entry(name, data={"kind": kind, "price": price}) for name, kind, price in BASES]}
    for side in ("prefix", "suffix"):
        entries = [
            Entry(name, weight, tags=[group], when=f"level >= {least} and kind in {kinds}", values={"price": "1..20"})
            for name, group, least, weight, kinds in affixes(side, groups)
        ]
        tables[side] = Table(entries, picks="1..3", distinct=[f"{side} {group}" for group in range(groups)])
    slots = {"base": "bases"} | {side: {"table": side, "with": {"kind": "base.kind"}} for side in ("prefix", "suffix")}
    price = {"price": "2 * base.price + prefix.price + suffix.price"}
    tables["item"] = Table(slots=slots, values=price, text="{prefix} {base} of {suffix}")
    return lw.Deck(tables, {"level": 60, "kind": "ring"})


def item_by_hand(sides, level=60):
    base, kind, price = random.choice(BASES)
    price, words = 2 * price, []
    for side in sides:
        pool, names = [each for each in side if level >= each[2] and kind in each[4]], []
        for _ in range(random.randint(1, 3)):
            name, group, *_ = random.choices(pool, [each[3] for each in pool])[0]
            pool = [each for each in pool if each[1] != group]
            price += random.randint(1, 20)
            names.append(name)
        words.append(" ".join(names))
    return f"{words[0]} {base} of {words[1]}", price


def shop_by_hand(goods, day):
    """Weighted rendezvous hashing."""

    def clock(name):
        number = int.from_bytes(blake2b(f"{day} {name}".encode(), digest_size=6).digest())
        return -math.log((number + 1) / 2**48) / goods[name]

    return sorted(goods, key=clock)[:6]


def items():
    for groups in (18, 180):
        deck, sides = item_deck(groups), [affixes(side, groups) for side in ("prefix", "suffix")]
        names = {"dealer": deck.dealer(1), "by_hand": item_by_hand, "sides": sides}
        peers = {"Python by hand": ("by_hand(sides)", names)}
        compare(
            f"an item of {20 * groups:,} affixes, with its price and name", ("dealer.roll('item')", names), peers, 2
        )


def shops():
    for size in (100, 1_000, 10_000):
        goods = {f"item {n}": 1 + n % 7 for n in range(size)}
        stable, plain = (lw.Deck({"shop": Table(goods, picks=6, distinct=True, stable=it)}) for it in (True, False))
        names = {"stable": stable.dealer(1), "plain": plain.dealer(1), "by_hand": shop_by_hand, "goods": goods}
        names["days"] = count()
        peers = {"Python with hashlib": ("by_hand(goods, next(days))", names)}
        compare(f"a day's six of a stable shop of {size:,}", ("stable.fork(next(days)).roll()", names), peers, 2)
    report("the last, if it is not stable", *best_times(("plain.fork(next(days)).roll()", names)))


if __name__ == "__main__":
    heading()
    items()
    shops()
