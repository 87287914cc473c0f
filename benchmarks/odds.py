"""Exact odds beside icepool and GGanalysis, and on large decks. Run: python benchmarks/odds.py"""

import gc
from fractions import Fraction
from pathlib import Path
from random import Random
from time import process_time

import icepool
from GGanalysis import DualPityModel
from GGanalysis.games import genshin_impact
from timing import best_times, compare, duration, heading, report

import lootwright as lw
from lootwright import Entry, Table
from lootwright.dealing.program.deck import program_of


def afresh(deck):
    """The deck, without the odds that it remembers."""
    program_of(deck).memo.clear()
    return deck


def chest(size):
    random = Random(size)
    rows = [(f"item {at}", random.randint(1, 30), random.randint(1, 3), random.randint(3, 8)) for at in range(size)]
    entries = [Entry(name, weight, quantity=f"{low}..{high}") for name, weight, low, high in rows]
    deck = lw.Deck({"chest": Table(entries, picks="3..8")})
    total = sum(weight for _, weight, _, _ in rows)

    def ours():
        return {name: amount.distribution for name, amount in afresh(deck).odds("chest").items()}

    def theirs():
        picks = icepool.Die(range(3, 9))
        return {
            name: picks @ icepool.Die([0, icepool.Die(range(low, high + 1))], times=[total - weight, weight])
            for name, weight, low, high in rows
        }

    for name, die in theirs().items():
        for quantity, chance in ours()[name].items() if name == "item 0" else ():
            assert abs(Fraction(chance) / die.probability(quantity) - 1) < 1e-9
    compare(f"every item's distribution, chest of {size}", ours, {"icepool": theirs}, 30)


def gacha():
    deck = lw.load(Path(__file__).parent.parent / "examples" / "gacha.yaml")

    def ours():
        return afresh(deck).odds("pull").until("storm queen", 7)

    def theirs():
        return DualPityModel(genshin_impact.PITY_5STAR, [0, 0.5, 1])(item_num=7).exp

    assert abs(ours().mean - theirs()) < 1e-6
    own, peer = best_times(ours, theirs)
    name = "pulls until seven featured five-stars, with quantiles"
    report(name, own, f"GGanalysis {duration(peer)}", f"{peer / own:.2f}×", "1×", own <= peer)


def free_player():
    deck = lw.load(Path(__file__).parent.parent / "examples" / "free_player.yaml")

    def ours():
        odds = afresh(deck).odds("day")
        return odds.until(odds.event("queens >= 1 and shards >= 160"))

    def days(random):
        gems = pulls = queens = misses = day = 0
        is_due = False
        while not queens or day + 40 * (queens - 1) < 160:
            day, gems = day + 1, gems + 450
            while gems >= 160:
                gems, pulls, misses = gems - 160, pulls + 1, misses + 1
                if random() < 0.006 + 0.06 * max(0, misses - 73):
                    is_queen = is_due or random() < 0.5
                    misses, is_due, queens = 0, not is_queen, queens + is_queen
                queens += pulls % 200 == 0
        return day

    def theirs():
        random = Random(1).random
        return sum(days(random) for _ in range(5_000)) / 5_000

    assert ours().method == "exact"
    assert abs(ours().mean - theirs()) < 0.6
    compare("a free player's days, with quantiles", ours, {"5,000 players in a Python loop": theirs}, 3)


def large(name, tables, children):
    """Tables of 20 entries, of which `children` gives those that are tables."""
    random = Random(1)

    def table(at):
        entries = [
            Entry(table=f"t{child}", weight=random.randint(1, 99)) for child in children(at, random) if child < tables
        ]
        entries += [Entry(f"item {at}.{n}", random.randint(1, 99), quantity="1..3") for n in range(20 - len(entries))]
        return Table(entries, picks="1..2")

    source = {f"t{at}": table(at) for at in range(tables)}
    for what, names in (("the top table", ["t0"]), ("every table", source)):
        deck = lw.Deck(source)
        gc.collect()  # or it would pay for the row before
        start = process_time()
        assert all(deck.odds(each).method == "exact" for each in names)
        seconds = process_time() - start
        target = tables / 1000
        report(f"{what} of {tables:,}, {name}, first call", seconds, target=f"under {target:g} s", met=seconds < target)


def tree(at, _):
    return range(4 * at + 1, 4 * at + 5)


if __name__ == "__main__":
    heading()
    chest(20)
    chest(200)
    gacha()
    free_player()
    large("as a tree", 1_000, tree)
    large("as a tree", 10_000, tree)
    large("as a web", 1_000, lambda at, random: random.sample(range(at + 1, 1_040), 3))
