"""Each feature through Python and through the command, at a usual size and at ten times that."""

import contextlib
import json
import random
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from budgets import COMMAND, measure
from timing import duration

import lootwright as lw

# What is timed, its words for the command, and its call on `deck`. {n} is 1 or 10, and so is the deck's scale.
FEATURES = [
    ("load", "cards deck.yaml", "lw.load('deck.yaml')"),
    ("10,000 rolls", "roll deck.yaml top -n {n}0000 --json", "[dealer.roll('top') for _ in range({n}0000)]"),
    ("go on from a save", "roll deck.yaml top --state save.json", "deck.dealer(saved='save.json').save('save.json')"),
    ("odds", "odds deck.yaml top --json", "[each.chance for each in deck.odds('top').values()]"),
    ("rolls until an item", "odds deck.yaml top --until 'relic 0'", "deck.odds('top').until('relic 0').p99"),
    ("simulate 100,000", "simulate deck.yaml top -n {n}00000", "lw.simulate(deck, 'top', trials={n}00000)"),
    ("check", "check deck.yaml", "lw.check(deck)"),
    ("diff", "diff deck.yaml new.yaml top", "lw.diff(deck, lw.load('new.yaml'), 'top')"),
    (
        "tune",
        "tune deck.yaml top --item 'item 0.0' --chance 0.1%",
        "lw.tune(deck, 'top', item='item 0.0', chance='0.1%')",
    ),
    ("audit 10,000 rolls", "audit deck.yaml log.jsonl common", "lw.audit(deck, 'log.jsonl', 'common')"),
    ("convert to JSON", "convert deck.yaml out.json", "lw.save(deck, 'out.json')"),
    (
        "a stocked dungeon, 100×40",
        "dungeon --seed 1 --size {n}00x40 --locks 2 --json",
        "lw.dig(1, size=({n}00, 40), locks=2, deck=fantasy)",
    ),
    (
        "the same, as PNG",
        "dungeon --seed 1 --size {n}00x40 --scale 20 -o map.png",
        "lw.dig(1, size=({n}00, 40), deck=fantasy).to_png(scale=20)",
    ),
    ("a tile map, 50×40", "tiles --seed 1 --size 50x{n4}0", "lw.lay_tiles(1, size=(50, {n4}0))"),
]
SCRIPT = """
import time, lootwright as lw
deck, fantasy = lw.load('deck.yaml'), lw.load('lootwright:fantasy')
dealer, times = deck.dealer(1), []
for _ in range(2):
    started = time.process_time()
    {call}
    times.append(time.process_time() - started)
open('seconds', 'w').write(str(min(times)))
"""


def write_inputs(scale):
    """20 or 200 tables of 25 entries with dice, conditions and data, under a table with stock and pity."""
    chooser = random.Random(scale)

    def entry(name):
        extras = [{}, {}, {"quantity": "1d4"}, {"when": "level >= 2"}, {"data": {"price": chooser.randrange(99)}}]
        return {"item": name, "weight": chooser.randrange(1, 99)} | chooser.choice(
            extras[: 2 if name == "item 0.0" else 5]
        )

    pools = {f"pool {t}": {"entries": [entry(f"item {t}.{n}") for n in range(25)]} for t in range(20 * scale)}
    relics = [{"item": f"relic {n}", "chance": "prd(2%)"} for n in range(2)]
    top = [{"table": "common", "chance": "100%"}, *relics, {"item": "crown", "chance": "1%", "stock": 1}]
    common = {"picks": "1d3", "entries": [{"table": name} for name in pools]}
    document = {"inputs": {"level": 3}, "tables": {"top": {"entries": top}, "common": common, **pools}}
    for name, picks in (("new", "1d4"), ("deck", "1d3")):
        common["picks"] = picks
        Path("source.json").write_text(json.dumps(document))
        lw.save(lw.load("source.json"), f"{name}.yaml")
    dealer = lw.load("deck.yaml").dealer(1)
    rolls = (json.dumps([drop.to_json() for drop in dealer.roll("common")]) for _ in range(10_000 * scale))
    Path("log.jsonl").write_text("\n".join(rolls))
    dealer.roll("top")
    dealer.save("save.json")


def timed(scale):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        with ProcessPoolExecutor(1) as other:  # a child's peak memory starts from this process's
            other.submit(write_inputs, scale).result()
        for _, words, call in FEATURES:
            sizes = {"n": scale, "n4": 4 * scale}
            measure([sys.executable, "-c", SCRIPT.format(call=call.format(**sizes))])
            seconds, megabytes = measure([*COMMAND, *shlex.split(words.format(**sizes))])
            yield duration(float(Path("seconds").read_text())), f"{duration(seconds)}, {megabytes:.0f} MB"


if __name__ == "__main__":
    print("| feature | Python | ×10 | command | ×10 |\n|---|---|---|---|---|")
    for (name, _, _), usual, large in zip(FEATURES, list(timed(1)), list(timed(10)), strict=True):
        print(f"| {name} | {usual[0]} | {large[0]} | {usual[1]} | {large[1]} |")
