"""Exported code, beside what a game would write by hand. Needs node, npm, mcs and mono."""

import gc
import gzip
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from timing import duration, heading, report

import lootwright as lw
from lootwright import Entry, Table

HERE = Path(__file__).parent
LUAS = {"luajit": ("LuaJIT", 0.5), "luau": ("Luau", 0.3), "lua5.4": ("Lua 5.4", 0.3)}
OTHER_WORK = {
    "inputs": "the same, with formulas for weights and eight levels in turn",
    "pity": "a pity pull",
    "pool": "a draw from a draining pool of 10",
    "card": "a card of three slots, with limits",
    "pull_chances": "`chances` of a pull over 200 items",
    "hard_chances": "`chances` of three such cards, estimated",
    "fork": "a fork and its first roll",
    "save": "a save, and a dealer from it",
}


def deck():
    pools = {f"pool {n}": {f"item {n}.{k}": k + 1 for k in range(20)} for n in range(3)}
    scaled = {f"{name} by level": {item: f"{k} + level" for item, k in pool.items()} for name, pool in pools.items()}
    five = Entry("five", chance="0.6% + 6% * max(0, misses - 72)")
    tables = {
        "top": Table([Entry(nothing=True, weight=40), *(Entry(table=name, weight=20) for name in pools)], picks=3),
        "scaled": Table(
            [Entry(nothing=True, weight="40 * level"), *(Entry(table=name, weight="20 + level") for name in scaled)],
            picks=3,
        ),
        "pull": Table([five, Entry("four", chance="100% if misses >= 9 else 5.1%"), "three"], mode="first"),
        "pool": Table([Entry(f"card {n}", weight="left", stock=1 + n % 3) for n in range(10)], refill="empty"),
        "race": Table([Entry("orc", limits={"weapon": {"not": ["item 0.19", "item 0.18"]}}), "elf"]),
        "monster": Table(slots={"race": "race", "weapon": "pool 0", "armour": "pool 1"}),
        "squad": [Entry(table="monster", quantity=3)],
        "banner": Table([Entry(table="heroes", chance=five.chance, tags=["five"]), Entry(table="gear")], mode="first"),
        "enemy": ["rat"],
        "heroes": {f"hero {n}": 1 + n % 3 for n in range(40)},
        "gear": {f"gear {n}": 1 + n % 7 for n in range(160)},
    }
    return lw.Deck(tables | pools | scaled, {"level": 1})


def race(language, peer, target, lines):
    found = {name: [float(each) for each in rest] for name, *rest in map(str.split, lines)}
    garbage = {name: f", {figures[1]:.0f} bytes" if figures[1:] else "" for name, figures in found.items()}
    ratio = found["peer"][0] / found["nested"][0]
    name = f"{language}: 3 picks over nothing and three tables of 20{garbage['nested']}"
    beside = f"{peer} {duration(found['peer'][0])}{garbage['peer']}"
    report(name, found["nested"][0], beside, f"{ratio:.1f}×", f"{target:g}×", ratio >= target)
    for key, words in OTHER_WORK.items():
        report(f"{language}: {words}{garbage[key]}", found[key][0])


def weigh(run, module, name, target):
    bare = re.sub(r"const PACKED = .*?;\n", "const PACKED = [];\n", module.read_text(), flags=re.S)
    module.with_name("bare.mjs").write_text(bare)
    size = len(gzip.compress(run("node_modules/.bin/esbuild", "--minify", "--format=esm", "bare.mjs").encode())) / 1000
    print(f"| {name} | {size:.1f} kB |  |  | at most {target} kB{', **missed**' * (size > target)} |")


def digging(run, folder):
    for name in "dungeons.mjs", "Dungeons.cs":
        lw.export_code(lw.load("lootwright:fantasy"), folder / name, dungeons=True)
    weigh(run, folder / "dungeons.mjs", "the same, with dungeons", 70)
    found = {name: float(seconds) for name, seconds in map(str.split, run("node", "digging.mjs").splitlines())}
    for size in "80x50", "200x200":
        for style, peer, target in ("rooms", "Digger", 2), ("stocked", "Digger", 0), ("caves", "Cellular", 5):
            ours, theirs = found[f"{style}_{size}"], found[f"{peer}_{size}"]
            name = f"JavaScript: dig {size.replace('x', '×')}, {style}, 3 locks"
            against = f"rot.js {peer} {duration(theirs)}", f"{theirs / ours:.1f}×", f"{target}×", theirs / ours > target
            report(name, ours, *(against if target else ()))
        slowest = max(found[f"{style}_{size}"] for style in ("maze", "halls", "cycles"))
        report("JavaScript: the slowest of the other styles", slowest)
    report("JavaScript: a field of view of radius 10", found["view"])
    report("JavaScript: the path from the start to the goal", found["path"])
    run("mcs", "-optimize+", "-r:System.Numerics", "Digging.cs", "Dungeons.cs")
    for size, seconds in map(str.split, run("mono", "Digging.exe").splitlines()):
        report(f"C#: dig {size.replace('x', '×')}, stocked, 3 locks", float(seconds))


def in_lua(run, folder):
    """On each runtime that is installed."""
    for name in "game.lua", "luau/game.luau":
        (folder / name).parent.mkdir(exist_ok=True)
        lw.export_code(deck(), folder / name, dungeons=True)
    shutil.copy(folder / "race.lua", folder / "luau")
    for program, (name, target) in LUAS.items():
        if not shutil.which(program):
            continue
        within, suffix = ("luau/", "luau") if program == "luau" else ("", "lua")
        found = {it: float(seconds) for it, seconds in map(str.split, run(program, f"{within}race.lua").splitlines())}
        ratio, peer = found["peer"] / found["nested"], f"`math.random` {duration(found['peer'])}"
        report(f"{name}: those 3 picks", found["nested"], peer, f"{ratio:.2f}×", f"{target}×", ratio >= target)
        words = {"pity": "a pity pull", "pull_chances": "`chances`", "fork": "a fork", "dig": "an empty dig of 80×50"}
        report(
            f"{name}: " + ", ".join(f"{words[it]} {duration(found[it])}" for it in words) + "; a save", found["save"]
        )
        for tables in 50, 500:
            (module,) = lw.export_code(wide_deck(tables), folder / f"{within}large.{suffix}")
            loading = f"local t = os.clock() require('{'./' * bool(within)}large').Dealer.new(1) print(os.clock() - t)"
            module.with_name("loading.lua").write_text(loading)
            size = f"{20 * tables:,} entries, {module.stat().st_size / 1e6:.2f} MB"
            report(f"{name} loads {size}", float(run(program, f"{within}loading.lua")))


def wide_deck(tables):
    entries = [[Entry(f"item {n}.{k}", k + 1, quantity="1..3") for k in range(20)] for n in range(tables)]
    return lw.Deck({f"table {n}": each for n, each in enumerate(entries)})


def exports():
    with TemporaryDirectory() as name:
        folder = Path(name)

        def run(*words):
            return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

        shutil.copytree(HERE / "exported", folder, dirs_exist_ok=True)
        lw.export_code(deck(), folder / "game.mjs")
        lw.export_code(deck(), folder / "Game.cs")
        run("npm", "install", "--silent", "--prefix", ".", "chance", "esbuild", "rot-js")
        race("JavaScript", "chance.js", 2, run("node", "race.mjs").splitlines())
        run("mcs", "-optimize+", "-r:System.Numerics", "Race.cs", "Game.cs")
        race("C#", "`System.Random`", 1.5, run("mono", "Race.exe").splitlines())
        weigh(run, folder / "game.mjs", "the JavaScript runtime", 35)
        digging(run, folder)
        in_lua(run, folder)
        for tables in (50, 500, 5_000):
            large = wide_deck(tables)
            gc.collect()  # or this would pay for the translations above
            start = perf_counter()
            module, _ = lw.export_code(large, folder / "large.mjs")
            seconds = perf_counter() - start
            report(f"export {20 * tables:,} entries, as {module.stat().st_size / 1e6:.1f} MB of JavaScript", seconds)
            loading = (
                "const t = performance.now(); import('./large.mjs')"
                ".then((it) => new it.Dealer(1) && console.log(performance.now() - t))"
            )
            report("Node loads that", float(run("node", "-e", loading)) / 1000)
            lw.export_code(large, folder / "large.pack.json")
            loading = (
                "import('./game.mjs').then(({ Deck }) => { const text = fs.readFileSync('large.pack.json', 'utf8');"
                "const t = performance.now(); Deck.load(text); console.log(performance.now() - t); })"
            )
            report("or its pack", float(run("node", "-e", loading)) / 1000)


if __name__ == "__main__":
    heading()
    exports()
