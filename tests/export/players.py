"""Plays a game's calls in Python, on Node and on Mono. Each gives a step for each call: what it gave, and the save after.

A game is a deck, a seed and calls, as in frozen_decks.py. Many go to one process, which has one copy of the runtime.
"""

import json
import subprocess
import warnings
from pathlib import Path

import lootwright as lw
from lootwright.export import csharp, javascript
from lootwright.export.packing import packed
from lootwright.export.runtime import runtime
from lootwright.export.translator import CSharp, JavaScript

HERE = Path(__file__).parent


def written(drop):
    parts = [[slot, [written(part) for part in parts]] for slot, parts in drop.parts.items()]
    return [drop.name, drop.quantity, drop.data, sorted(drop.tags), parts]


def in_python(deck, seed, calls):
    dealer, steps = deck.dealer(seed), []
    for method, arguments, keywords in calls:
        given = None
        try:
            if method == "restore":
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    dealer = deck.dealer(saved=json.loads(json.dumps(arguments[0] if arguments else dealer.save())))
                given = [str(each.message) for each in caught]
            elif method == "fork":
                dealer = dealer.fork(*arguments, **keywords)
            elif method == "roll in kept fork":
                given = [written(drop) for drop in dealer.fork(arguments[0], keep=True).roll(arguments[1])]
            elif method == "roll each":
                given = [[written(drop) for drop in dealer.roll(table)] for table in arguments[0]]
            elif method in ("roll", "explain"):
                given = [written(drop) for drop in dealer.roll(*arguments, **keywords)]
            elif method == "pick":
                given = dealer.pick(*arguments, default=None, **keywords)
            else:
                given = getattr(dealer, method)(*arguments, **keywords)
        except lw.LootwrightError as error:
            given = {"error": type(error).__name__}
        steps.append(json.loads(json.dumps([given, dealer.save()])))
    return steps


class Player:
    def play(self, games):
        lines = [json.dumps([packed(deck, self.fields), seed, calls]) for deck, seed, calls in games]
        done = subprocess.run(self.command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr[:3000]
        return [json.loads(line) for line in done.stdout.split("\n") if line]


class Node(Player):
    def __init__(self, folder, node):
        """The face becomes a function of the packed deck."""
        self.fields = runtime(JavaScript).fields
        before, _, after = javascript.module(lw.Deck({"t": ["x"]})).partition("const PACKED = ")
        face = (
            after.partition(";\n")[2].replace("export class Dealer", "return class Dealer").partition("\nexport {")[0]
        )
        script = folder / "player.mjs"
        script.write_text(f"{before}function dealerOf(PACKED) {{{face}}}\n{(HERE / 'player.mjs').read_text()}")
        self.command = [node, script]


class Mono(Player):
    def __init__(self, folder, compile_csharp):
        self.fields = runtime(CSharp).fields
        (folder / "Game.cs").write_text(csharp.source(lw.Deck({"t": ["x"]}), "Game"))
        self.command = compile_csharp(folder / "Game.cs", HERE / "Player.cs")
