"""A season of a gacha: write the banner, tune it, publish its rates, and audit what the servers dealt."""

import csv
import tempfile
from pathlib import Path

import lootwright as lw

BANNER = """\
tables:
  pull:
    mode: first
    entries:
      # The fiftieth pull without a legend is certain.
      - {table: legends, chance: "100% if misses >= 49 else 1%", tags: [legend]}
      - {item: silver charm, chance: 10%}
      - {item: tin charm}
  legends:
    entries: {frost empress: 2, old knight: 1, sea witch: 1}
expect:
  - {table: pull, tag: legend, until: 29.9..30.1}   # what the studio promises
"""


def write_log(deck, path):
    """Stands in for the game's servers."""
    with open(path, "w", newline="", encoding="utf-8") as file:
        log = csv.writer(file)
        log.writerow(["player", "pull", "item"])
        for player in range(100):
            dealer = deck.dealer(seed=player)
            log.writerows([player, pull, dealer.pick("pull")] for pull in range(1, 101))
    return path


with tempfile.TemporaryDirectory() as name:
    season = Path(name)
    banner = season / "banner.yaml"
    banner.write_text(BANNER, encoding="utf-8")
    draft = lw.load(banner)
    print("The draft:", lw.check(draft).errors[0].problem.cause)

    tuning = lw.tune(draft, "pull", tag="legend", until=30, digits=3)
    tuning.write()
    deck = lw.load(banner)
    print(f"Tuned to {tuning.new}. The check passes: {lw.check(deck).passed}")
    for change in lw.diff(draft, deck, "pull").changes:
        print(f"  {change.name}: {change.old.chance:.2%} to {change.new.chance:.2%}")

    players = lw.simulate(deck, "pull", trials=2_000, rolls=100, seed=1)
    print("Legends in 100 pulls, for the unluckiest 1%:", players.tags["legend"].unluckiest(0.01))

    odds = deck.odds("pull")
    rows = [f"| {item} | {odds[item].chance:.3%} | {odds.long_run(item):.3%} |" for item in odds]
    rates = "\n".join(["| item | first pull | with pity |", "|---|---|---|", *rows])
    (season / "rates.md").write_text(rates, encoding="utf-8")
    print(rates)

    fair = lw.audit(deck, write_log(deck, season / "fair.csv"))
    print("Servers with the tuned banner fit it:", fair.passed)
    stale = lw.audit(deck, write_log(draft, season / "stale.csv"))
    worst = stale.failures[0]
    print(f"Servers still on the draft do not: {worst.observed} of {worst.name}, where {worst.expected:.0f} were due")
