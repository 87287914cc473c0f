"""How often audit fails fair logs, and catches faulty ones: `python -m tests.balance.audit_study [LOGS]`."""

import sys

import lootwright as lw
from lootwright import Entry, Table


def banner(rate="0.6%", soft=72, even="50%"):
    """The one in the examples, with room for faults."""
    pull = [
        Entry(table="five", chance=f"{rate} + 6% * max(0, misses - {soft})"),
        Entry(table="four", chance="100% if misses >= 9 else 5.1%"),
        "blade",
    ]
    five = [Entry("prize", chance=f"100% if misses else {even}"), Entry(table="standard")]
    tables = {"t": Table(pull, mode="first"), "five": Table(five, mode="first")}
    return lw.Deck({**tables, "standard": list("abc"), "four": list("wxyz")})


def deck(*entries, tables=(), **keys):
    return lw.Deck({"t": Table(list(entries), **keys), **dict(tables)}, {"level": 1})


def chest(chance, quantity="2d6"):
    return deck(Entry("gold", quantity=quantity), Entry(nothing=True), Entry("prize", chance=chance))


DECKS = {
    "plain": chest("5%"),
    "inputs": chest("level * 2%", "1d6 * level"),
    "pity": banner(),
    "stock": deck(Entry("prize", stock=1), Entry("gem", 3, stock=4), Entry("dust", 20), picks="1d2"),
    "hidden pity": deck(
        Entry(table="box", chance="prd(15%)"), "dust", tables={"box": {"dust": 2, "prize": 1}}, mode="first"
    ),
    "cards": deck(
        Entry(table="orc", quantity="1d2"),
        tables={
            "orc": Table(slots={"left": "arms", "right": "arms"}),
            "arms": [Entry("axe", 9, limits={"right": ["axe", "prize"]}), Entry("bow", 9), "prize"],
        },
    ),
    "loop": deck(Entry("gold", 12, quantity="1d3"), "prize", Entry(table="t", weight=3, quantity=2)),
    "function": deck(Entry("prize", chance=lambda misses: min(1, 0.01 * (1 + misses))), "dust", mode="first"),
}


def has_prize(drops):
    return any(drop.name == "prize" or any(map(has_prize, drop.parts.values())) for drop in drops)


# Whether a player goes on, given whether each roll so far had the prize.
STOPS = {
    "after 40 rolls": lambda won: len(won) < 40,
    "at the prize": lambda won: not any(won[-1:]),
    "after 15 misses": lambda won: (len(won) < 15 or any(won[-15:])) and len(won) < 100,
    "when ahead": lambda won: len(won) < 60 and sum(won) * 12 <= len(won),
}


def played(game, goes_on, players, seed=0):
    """Each roll has a level from 1 to 10, if the deck reads one."""
    log = []
    for player in range(players):
        dealer, won = game.dealer(f"{seed} {player}"), []
        while goes_on(won):
            inputs = {"level": 1 + len(log) % 10} if game.inputs else {}
            drops = dealer.roll("t", **inputs)
            log.append({"player": player, "drops": drops, **inputs})
            won.append(has_prize(drops))
    return log


def rolls(count):
    return lambda won: len(won) < count


FAULTS = {  # the deck, the game, when a player stops, and the players
    "a 5% rate is halved, 3,000 rolls": (chest("5%"), chest("2.5%"), rolls(3_000), 1),
    "a 5% rate is a quarter low, 5,000 rolls": (chest("5%"), chest("3.75%"), rolls(5_000), 1),
    "a 5% rate is a quarter low, 10,000 rolls": (chest("5%"), chest("3.75%"), rolls(10_000), 1),
    "level * 2% is a flat 11%, 1,000 rolls": (chest("level * 2%"), chest("11%"), rolls(1_000), 1),
    "level * 2% is inverted, 300 rolls": (chest("level * 2%"), chest("(11 - level) * 2%"), rolls(300), 1),
    "2d6 is 2..12, 1,000 rolls": (chest("5%"), chest("5%", "2..12"), rolls(1_000), 1),
    "soft pity starts 2 pulls late, 200 players": (banner(), banner(soft=74), STOPS["at the prize"], 200),
    "soft pity starts 1 pull late, 200 players": (banner(), banner(soft=73), STOPS["at the prize"], 200),
    "a 50/50 is 30/70, 200 players": (banner(), banner(even="30%"), STOPS["at the prize"], 200),
}


def main(logs=15):
    p_values = []
    for name, fair in DECKS.items():
        for stop, goes_on in STOPS.items():
            found = [lw.audit(fair, played(fair, goes_on, 30, f"{stop} {seed}"), "t") for seed in range(logs)]
            p_values += [result.comparisons[0].p_value for result in found]
            print(f"{name}, stopping {stop}: {sum(not result.passed for result in found)} of {logs} fail", flush=True)
    for alpha in (0.01, 0.1):
        print(f"At alpha {alpha}, {sum(p_value <= alpha for p_value in p_values)} of {len(p_values)} fair logs fail.")
    for name, (fair, game, goes_on, players) in FAULTS.items():
        caught = sum(not lw.audit(fair, played(game, goes_on, players, seed), "t").passed for seed in range(2 * logs))
        print(f"{name}: {caught} of {2 * logs} fail", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
