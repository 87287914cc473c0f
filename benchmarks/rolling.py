"""Sampling, dice and rolls, beside the peers. Needs the "bench" extra."""

import random
import warnings
from itertools import accumulate

import Fortuna
import numpy
import vose
from digit_bin_index import DigitBinIndex
from scipy.stats.sampling import DiscreteAliasUrn
from timing import best_times, compare, duration, heading, report

import lootwright as lw
from lootwright import Entry, Table

warnings.filterwarnings("ignore", ".*round-off error")  # SciPy's, on building its table


def samplers():
    weights = {size: numpy.random.default_rng(size).uniform(0.001, 0.999, size) for size in (16, 1_000, 1_000_000)}
    for size in (16, 1_000):
        names = {"ours": lw.AliasTable(weights[size], 1), "peer": vose.Sampler(weights[size])}
        compare(f"one draw, {size:,} weights", ("ours.draw()", names), {"vose": ("peer.sample()", names)}, 1.8)
    for size, each in weights.items():
        names = {"ours": lw.AliasTable(each, 1), "vose": vose.Sampler(each), "urn": DiscreteAliasUrn(each)}
        peers = {"vose": ("vose.sample(k=100_000)", names), "SciPy": ("urn.rvs(100_000)", names)}
        compare(f"batch draws, {size:,} weights, each", ("ours.draws(100_000)", names), peers, 5, 100_000)
    for size in (1_000, 1_000_000):
        names = {"lw": lw, "vose": vose, "Urn": DiscreteAliasUrn, "weights": weights[size]}
        peers = {"vose": ("vose.Sampler(weights)", names), "SciPy": ("Urn(weights)", names)}
        compare(f"build an alias table, {size:,} weights, each", ("lw.AliasTable(weights)", names), peers, 1.2, size)
    for size, target in ((1_000, 3), (1_000_000, 2)):
        _changing_weights(weights[size].round(3).tolist(), target)


def _changing_weights(weights, target):
    tree, index = lw.SumTree(weights, 1), DigitBinIndex()
    for item, weight in enumerate(weights):
        index.add(item, weight)
    chooser = random.Random(1)
    changes = [(chooser.randrange(len(weights)), chooser.randrange(1, 1000) / 1000) for _ in range(50_000)]

    def ours():
        for item, weight in changes:
            tree[item] = weight
            tree.draw()

    def peer():
        for item, weight in changes:
            index.remove(item, weights[item])
            index.add(item, weight)
            weights[item] = weight
            index.select()

    compare(
        f"change a weight and draw, {len(weights):,} weights", ours, {"digit-bin-index": peer}, target, len(changes)
    )


def rolls():
    pools = {f"pool {n}": {f"item {n}.{k}": k + 1 for k in range(20)} for n in range(3)}
    top = Table([Entry(nothing=True, weight=40), *(Entry(table=name, weight=20) for name in pools)], picks=3)
    scaled = {f"{name} by level": {item: f"{k} + level" for item, k in pool.items()} for name, pool in pools.items()}
    top_scaled = [
        Entry(nothing=True, weight="40 * level"),
        *(Entry(table=name, weight="20 + level") for name in scaled),
    ]
    deck = lw.Deck({"top": top, "scaled": Table(top_scaled, picks=3), **pools, **scaled}, {"level": 1})

    choosers = [Fortuna.RelativeWeightedChoice([(w, item) for item, w in pool.items()]) for pool in pools.values()]
    fortuna = Fortuna.RelativeWeightedChoice([(40, None), *((20, chooser) for chooser in choosers)])
    lists = [None, *((list(pool), list(pool.values())) for pool in pools.values())]
    names = {"dealer": deck.dealer(1), "fortuna": fortuna, "choices": random.choices, "lists": lists}
    peers = {
        "Fortuna": ("[item for _ in range(3) if (item := fortuna())]", names),
        "random.choices": ("[choices(*pool)[0] for pool in choices(lists, (40, 20, 20, 20), k=3) if pool]", names),
    }
    compare("`dealer.roll`, 3 picks over nothing and three tables of 20", ("dealer.roll('top')", names), peers, 12)
    formulas, fixed = best_times(("dealer.roll('scaled', level=1)", names), ("dealer.roll('top')", names))
    ratio = formulas / fixed
    report("the same, with formulas for weights", formulas, "", f"{ratio:.1f}× the fixed", "at most 3×", ratio <= 3)

    names = {"dice": lw.Dice("3d6+2", seed=1), "roll": Fortuna.dice}
    compare("dice, `3d6+2`", ("dice.roll()", names), {"Fortuna": ("roll(3, 6) + 2", names)}, 2)


class PlainBanner:
    """Two counters and random.choices, as a game would have it without a library."""

    def __init__(self):
        self.since_five = self.since_four = 0

    def tier(self, five, four):
        return random.choices(("five", "four", "three"), (five, (1 - five) * four, (1 - five) * (1 - four)))[0]

    def pull(self):
        five = min(1, 0.006 + 0.06 * max(0, self.since_five - 72))
        tier = self.tier(five, 1 if self.since_four >= 9 else 0.051)
        self.since_five = 0 if tier == "five" else self.since_five + 1
        self.since_four = 0 if tier == "four" else self.since_four + 1
        return tier


class TunedBanner(PlainBanner):
    def tier(self, five, four):
        return "five" if random.random() < five else "four" if random.random() < four else "three"


class PlainPool:
    def __init__(self, stock):
        self.stock, self.cards, self.left = stock, range(len(stock)), list(stock)

    def draw(self):
        if not any(self.left):
            self.left = list(self.stock)
        card = random.choices(self.cards, self.left)[0]
        self.left[card] -= 1
        return card


def state():
    five = Entry("five", chance="0.6% + 6% * max(0, misses - 72)")
    four = Entry("four", chance="100% if misses >= 9 else 5.1%")
    deck = lw.Deck({"pull": Table([five, four, "three"], mode="first")})
    names = {"dealer": deck.dealer(1), "plain": PlainBanner(), "tuned": TunedBanner()}
    ours = ("dealer.roll('pull')", names)
    compare("a pity pull", ours, {"Python with random.choices": ("plain.pull()", names)}, 5)
    compare("a pity pull", ours, {"Python with random.random": ("tuned.pull()", names)}, 2)

    five = Entry("five", chance="0.6% + 6% * max(0, pity - 73)", set={"pity": 0})
    pull = Table([five, four, "three"], mode="first", set={"pity": "pity + 1"})
    shared = {"dealer": lw.Deck({"pull": pull}, variables={"pity": 0}).dealer(1)}
    own, misses = best_times(("dealer.roll('pull')", shared), ours)
    ratio, peer = f"{own / misses:.2f}× the time", f"with `misses` {duration(misses)}"
    report("that pull, with its pity in a variable", own, peer, ratio, "at most 1.3×", own <= 1.3 * misses)

    for size in (10, 1_000, 100_000):
        stock = [1 + card % 3 for card in range(size)]
        cards = [Entry(f"card {card}", weight="left", stock=count) for card, count in enumerate(stock)]
        deck = lw.Deck({"pool": Table(cards, refill="empty")})
        names = {"dealer": deck.dealer(1), "plain": PlainPool(stock), "deck": deck}
        names["dealer"].roll("pool")
        peers = {"Python with random.choices": ("plain.draw()", names)}
        compare(f"a draw from a draining pool of {size:,}", ("dealer.roll('pool')", names), peers, 5)
    (seconds,) = best_times(("deck.dealer(42)", names))
    report("a new dealer, for that deck", seconds, target="2 µs", met=seconds < 2e-6)

    small, large = best_times(_alternating_drain(1_000), _alternating_drain(10_000))
    name = "a pool of 10,000, drained while an input alternates"
    report(name, large, "", f"{large / small:.1f}× a tenth of it", "at most 13×", large <= 13 * small)


def _alternating_drain(size):
    cards = [Entry(f"card {card}", weight=f"{1 + card % 5} + level", stock=1) for card in range(size)]
    deck = lw.Deck({"pool": Table(cards)}, {"level": 1})

    def drain():
        dealer = deck.dealer(1)
        for draw in range(size):
            dealer.roll("pool", level=draw % 2)

    return drain


def constraints():
    """Beside the loop that a game would write: draw, and draw again until the result is allowed."""
    items, weights = [f"item {n}" for n in range(40)], [1 + n % 7 for n in range(40)]
    totals = list(accumulate(weights))

    def distinct():
        chosen = []
        while len(chosen) < 4:
            if (item := random.choices(items, cum_weights=totals)[0]) not in chosen:
                chosen.append(item)
        return chosen

    deck = lw.Deck({"top": Table(dict(zip(items, weights, strict=True)), picks=4, distinct=True)})
    compare("4 `distinct` picks of 40", ("dealer.roll()", {"dealer": deck.dealer(1)}), {"a retry loop": distinct}, 2)

    bodies, weapons, hats = ([f"{kind} {n}" for n in range(8)] for kind in ("body", "weapon", "hat"))
    allowed = {body: weapons[n : n + 4] for n, body in enumerate(bodies) if n % 2}
    totals_of_8 = totals[:8]

    def card():
        body = random.choices(bodies, cum_weights=totals_of_8)[0]
        while (weapon := random.choices(weapons, cum_weights=totals_of_8)[0]) not in allowed.get(body, weapons):
            pass
        return {"body": body, "weapon": weapon, "hat": random.choices(hats, cum_weights=totals_of_8)[0]}

    def table(names):
        limits = [{"weapon": allowed[name]} if name in allowed else None for name in names]
        return [Entry(name, weight, limits=own) for name, weight, own in zip(names, weights, limits, strict=False)]

    slots = {"body": table(bodies), "weapon": table(weapons), "hat": table(hats)}
    deck = lw.Deck({"enemy": Table(slots={name: name for name in slots}), **slots})
    compare(
        "a card of three slots, with limits", ("dealer.roll()", {"dealer": deck.dealer(1)}), {"a retry loop": card}, 2
    )


if __name__ == "__main__":
    heading()
    samplers()
    rolls()
    state()
    constraints()
