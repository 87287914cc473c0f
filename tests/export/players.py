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
from lootwright.export.translator import CSharp, JavaScript

HERE = Path(__file__).parent


def written(drop):
    parts = [[slot, [written(part) for part in parts]] for slot, parts in drop.parts.items()]
    return [drop.name, drop.quantity, drop.data, sorted(drop.tags), parts, drop.text]


def in_python(deck, seed, calls):
    dealer, world, steps = deck.dealer(seed), None, []
    for method, arguments, keywords in calls:
        given = None
        try:
            if method == "restore":
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always")
                    dealer = deck.dealer(
                        saved=json.loads(json.dumps(arguments[0] if arguments else dealer.save())), world=world
                    )
                given = [str(each.message) for each in caught]
            elif method == "join":
                world, given = world or dealer, (world or dealer).save()
                dealer = deck.dealer(*arguments, world=world)
            elif method == "fork":
                dealer = dealer.fork(*arguments, **keywords)
            elif method == "roll in kept fork":
                given = [written(drop) for drop in dealer.fork(arguments[0], keep=True).roll(arguments[1])]
            elif method == "roll each":
                given = [[written(drop) for drop in dealer.roll(table)] for table in arguments[0]]
            elif method in ("roll", "explain"):
                given = [written(drop) for drop in dealer.roll(*arguments, **keywords)]
            elif method == "assign":
                dealer.variables[arguments[0]] = arguments[1]
                given = dealer.variables[arguments[0]]
            elif method == "pick":
                given = dealer.pick(*arguments, default=None, **keywords)
            else:
                given = getattr(dealer, method)(*arguments, **keywords)
        except lw.LootwrightError as error:
            given = {"error": type(error).__name__}
        steps.append(json.loads(json.dumps([given, dealer.save()])))
    return steps


class Player:
    is_trimmed = False

    def play(self, games):
        lines = [
            json.dumps([packed(deck, self.language, self.is_trimmed)[1], seed, calls]) for deck, seed, calls in games
        ]
        done = subprocess.run(self.command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr[:3000]
        return [json.loads(line) for line in done.stdout.split("\n") if line]


class Node(Player):
    def __init__(self, folder, node, deck=None):
        """The face becomes a function of the packed deck. Given a deck, the runtime has only what that one uses."""
        self.language = JavaScript
        self.is_trimmed = deck is not None
        before, _, after = javascript.module(deck or lw.Deck({"t": ["x"]}), self.is_trimmed).partition(
            "const PACKED = "
        )
        face = after.partition(";\n")[2].replace("export class Dealer", "class Dealer").partition("\nexport {")[0]
        script = folder / "player.mjs"
        script.write_text(
            f"{before}function dealerOf(PACKED) {{{face} return Dealer; }}\n{(HERE / 'player.mjs').read_text()}"
        )
        self.command = [node, script]


class Mono(Player):
    def __init__(self, folder, compile_csharp):
        self.language = CSharp
        (folder / "Game.cs").write_text(csharp.source(lw.Deck({"t": ["x"]}), "Game"))
        self.command = compile_csharp(folder / "Game.cs", HERE / "Player.cs")
