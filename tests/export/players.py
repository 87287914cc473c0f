"""Plays a game's calls in Python, and in each other language. Each gives a step for each call: what it gave, and the save after.

A game is a deck, a seed and calls, as in frozen_decks.py. Many go to one process, which has one copy of the runtime.
"""

import json
import os
import shutil
import subprocess
import warnings
from pathlib import Path

import lootwright as lw
from lootwright.export.packing import pack

HERE = Path(__file__).parent
BARE = lw.Deck({"t": ["x"]})
LUAS = "lua5.1", "lua5.4", "luajit", "luau"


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
            elif method == "extend":
                deck = extended(deck, *arguments)
                with warnings.catch_warnings(action="ignore"):
                    dealer = deck.dealer(saved=dealer.save())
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


def extended(deck, name, entries):
    """As a deck file would extend it."""
    more, tables = [lw.Entry(each) if isinstance(each, str) else lw.Entry(**each) for each in entries], {}
    place = len(deck.tables[name].entries)
    for each in [name, *deck._heirs.get(name, ())]:
        own = deck.tables[each].entries
        tables[each] = deck.tables[each].replace(entries=[*own[:place], *more, *own[place:]])
    later = deck.with_tables({**deck.tables, **tables})
    later._heirs = deck._heirs
    return later


class Player:
    def share_of(self, games):
        """The numbers of those that it plays."""
        return range(len(games))

    def play(self, games):
        lines = [json.dumps([pack(deck), seed, calls]) for deck, seed, calls in games]
        return self.answer(lines)

    def answer(self, lines):
        done = subprocess.run(self.command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stderr[:3000]
        return [json.loads(line) for line in done.stdout.split("\n") if line]


class Node(Player):
    def __init__(self, folder, node, script="player"):
        lw.export_code(BARE, folder / "game.mjs", dungeons=script == "digger")
        self.command = [node, shutil.copy(HERE / f"{script}.mjs", folder)]


class Mono(Player):
    def __init__(self, folder, compile_csharp, script="player"):
        lw.export_code(BARE, folder / "Game.cs", dungeons=script == "digger")
        self.command = compile_csharp(folder / "Game.cs", HERE / f"{script.title()}.cs")


class Lua(Player):
    """Luau cannot read, so the lines are written into the script."""

    def __init__(self, folder, lua, script="player"):
        name = "game.luau" if lua.endswith("luau") else "game.lua"
        (self.file,) = lw.export_code(BARE, folder / name, dungeons=script == "digger")
        self.parts = (
            self.file.read_text().rpartition("return game")[0],
            (HERE / f"{script}.lua").read_text() + "return 0",
        )
        self.command = [lua, self.file]

    def share_of(self, games):
        """Lua is slow, so of many games each runtime takes a tenth."""
        if len(games) < 40 or os.environ.get("LOOTWRIGHT_EVERY_GAME"):
            return range(len(games))
        return range(LUAS.index(Path(self.command[0]).name), len(games), 10)

    def answer(self, lines):
        self.file.write_text("local INPUT = [=====[{}]=====]\n".format("\n".join(lines)).join(self.parts))
        return super().answer([])


def printed(*words, cwd=None):
    done = subprocess.run(words, capture_output=True, encoding="utf-8", cwd=cwd, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
