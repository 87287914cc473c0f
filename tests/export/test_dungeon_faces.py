"""Dungeons as a game uses them: by their public names, in the manual and in the examples."""

import json
import re
from shutil import copy

import pytest

import lootwright as lw
from tests.export.players import printed
from tests.export.test_faces import ROOT, browsing

DEPTHS = lw.load(ROOT / "examples" / "depths.yaml")
UNITY = """
namespace UnityEngine {
  public class MonoBehaviour { public T GetComponent<T>() where T : new() => new T(); }
  public struct Vector3Int { public int x, y; public Vector3Int(int x, int y, int z) { this.x = x; this.y = y; } }
}
namespace UnityEngine.Tilemaps {
  public class TileBase { public char glyph; }
  public class Tilemap {
    public static char[] tiles = new char[80 * 50];
    public void ClearAllTiles() { }
    public void SetTile(Vector3Int at, TileBase tile) { tiles[at.x - 80 * at.y] = tile.glyph; }
  }
}
"""


def test_the_manual(node, mono):
    manual = (ROOT / "docs" / "digging-in-games.md").read_text("utf-8")
    (script,), (body, painter) = (re.findall(rf"^```{it}\n(.*?)^```$", manual, re.S | re.M) for it in ("js", "csharp"))
    level = lw.dig(7, style="caves", locks=2, deck=DEPTHS.dealer(42))
    shown = f"{len(level.path(level.start, level.goal))} {level.room_at(level.goal).contents[0].drop.item}"
    assert manual.count(f"// {shown}\n") == 2
    assert node(DEPTHS, script, dungeons=True) == f"{shown}\n"
    body += """
        Func<char, UnityEngine.Tilemaps.TileBase> tile = glyph => new UnityEngine.Tilemaps.TileBase { glyph = glyph };
        new A.LevelPainter { rock = tile(' '), floor = tile('.'), door = tile('+'), water = tile('w'), chasm = tile('c') }.Paint(later, 0);
        Console.WriteLine(UnityEngine.Tilemaps.Tilemap.tiles);
    """
    tiles = [(level.terrain_at((x, y)) or level[x, y].replace("#", "."))[0] for y in range(50) for x in range(80)]
    assert mono(DEPTHS, body, f"{UNITY} namespace A {{ {painter} }}", dungeons=True) == f"{shown}\n{''.join(tiles)}\n"


def test_what_a_game_takes_away_is_gone_from_paths_and_the_file(node, mono):
    level = lw.dig(3, locks=1, secrets=1, deck=DEPTHS)
    hidden = next(room for room in level.rooms if room.role == "secret")
    assert level.path(level.start, hidden.contents[0].cell, keys=[]) is None
    level.secrets.clear()
    level.locks.clear()
    expected = [len(level.path(level.start, hidden.contents.pop(0).cell, keys=[])), level.to_json()["rooms"]]
    script = """
        import { Dungeon, dig } from "./game.mjs";
        const level = dig(3, { locks: 1, secrets: 1 }), prize = level.rooms.find((room) => room.role === "secret").contents.shift();
        if (level.path(level.start, prize, { keys: [] })) throw new Error("open");
        level.secrets.pop();
        level.locks = [];
        console.log(JSON.stringify([level.path(level.start, prize, { keys: new Set() }).length, Dungeon.load(JSON.stringify(level)).rooms]));
    """
    body = """
        var level = Game.Dungeon.Dig(3, new Game.DigOptions { Locks = 1, Secrets = 1, Size = new[] { 80, 50 } });
        var room = level.Rooms.First(each => each.Role == "secret");
        var prize = room.Contents[0];
        if (level.Path(level.Start, prize.Cell, new string[0]) != null) throw new Exception("open");
        if (!room.Contents.Remove(prize) || room.Contents.Remove(prize)) throw new Exception("twice");
        foreach (var door in level.Secrets) level.Secrets.Remove(door);
        level.Locks.Remove(level.Locks[0]);
        Console.WriteLine($"[{level.Path(level.Start, prize.Cell, new string[0]).Length}, {level.Save()}]");
    """
    assert json.loads(node(DEPTHS, script, dungeons=True)) == expected
    length, saved = json.loads(mono(DEPTHS, body, dungeons=True))
    assert [length, saved["rooms"]] == expected


def test_keys_doors_and_options_may_be_a_game_s_own_objects(node):
    script = """
        import { Dungeon, dig } from "./game.mjs";
        class Hero { get level() { return 9; } }
        class Plan { inputs = new Hero(); get locks() { return 2; } }
        const level = dig(7, new Plan()), { x, y } = level.locks[0];
        const bags = [{}, new Map(), { red: true, blue: false }, { red: true, blue: 1 }, new Set(level.keys)];
        const door = new (class { itself = this; get x() { return x; } get y() { return y; } })();
        const beside = level.path(door, level.start)[1], beyond = [2 * x - beside.x, 2 * y - beside.y];
        console.log(...bags.map((keys) => level.path(level.start, level.goal, { keys }) !== null));
        console.log(...[[], new Set([door])].map((closed) => level.lineOfSight(beside, beyond, { closed })));
        const rat = (it) => it.rooms.flatMap((room) => room.contents)[0];
        [level.turn, rat(level).wounds] = [7, [1, 2]];
        const later = Dungeon.load(JSON.stringify(level)), { quantity, wounds } = rat(later);
        console.log(quantity, later.turn, ...wounds);
    """
    deck = lw.Deck({"enemy": [lw.Entry("rat", quantity="level")]}, {"level": 1})
    assert node(deck, script, dungeons=True) == "false false false true true\ntrue false\n9 7 1 2\n"


def test_a_mistake_in_javascript_is_named(node):
    mistakes = {
        "dig(1, 'caves')": "given by name",
        "dig(1, { lock: 2 })": '"lock" is not among the options of dig',
        "dig(1, { locks: '2' })": "locks must be a whole number",
        "dig(1, { floors: 1.5 })": "floors must be a whole number",
        "dig(1, { style: 'maze', locks: 1e12 })": "more locks, loops and secrets",
        "dig(1, { dealer: new Deck() })": "dealer a Dealer",
        "dig(1, { dealer: new Dealer(), empty: true })": "Give one of them",
        "dig(1, { sides: '4d6kh3' })": "a game cannot roll the sides",
        "dig(1, { vaults: [{ plot: '' }] })": "not among the keys of a vault",
        "dig(1, { vaults: [{}] })": "its plan is not text",
        "dig(1, { inputs: { dpeth: 1 } })": 'no input "dpeth"',
        "dig(1, { inputs: circle })": "holds itself",
        "dig({ style: 'caves' })": "a seed or key is a whole number or text",
        "Dungeon.load('{')": "not JSON",
        "new Dungeon()": "Write dig",
        "level.at({ x: 80, y: 0 })": "outside the map",
        "level.at({ x: 0.5, y: 0 })": "is not a cell",
        "level.roomAt()": "is not a cell",
        "level.fieldOfView(level.start, 8)": "not among the options",
        "level.fieldOfView(level.start, { radius: 2.5 })": "a radius is a whole number",
        "level.path(level.start, level.goal, { keys: [1] })": "is not a key",
    }
    script = f"""
        import {{ Deck, Dealer, Dungeon, UsageError, dig }} from "./game.mjs";
        const level = dig(1), circle = {{}};
        circle.inside = circle;
        for (const call of [{", ".join(f"() => {each}" for each in mistakes)}]) {{
          try {{ call(); }} catch (error) {{ console.log(error instanceof UsageError && error.message.replace("\\n", " ")); }}
        }}
        try {{ level.floors[0].grid[0] = ""; }} catch (error) {{ console.log(error.name); }}
    """
    lines = node(DEPTHS, script, dungeons=True).splitlines()
    for line, words in zip(lines, [*mistakes.values(), "TypeError"], strict=True):
        assert words in line


def test_the_types(program, tmp_path):
    lw.export_code(DEPTHS, tmp_path / "game.mjs", dungeons=True)
    wrong = ["dig(1, { style: 'cave' })", "dig(1, { lock: 1 })", "level.roomAt(level.goal).id", "level.at(5)"]
    (tmp_path / "main.mts").write_text(
        """
        import { Dealer, Dungeon, DungeonError, dig, type Cell } from "./game.mjs";
        const level: Dungeon = Dungeon.load(dig("a", { dealer: new Dealer(), size: [9, 9], inputs: { depth: 1 } }));
        const walk: Cell[] | null = level.path(level.rooms[0].contents[0], [1, 2], { keys: level.keys });
        export const used = [walk, level.fieldOfView(level.start, { closed: level.locks })[0], DungeonError];
        """
        + "".join(f"// @ts-expect-error\n{call};\n" for call in wrong)
    )
    assert printed(program("tsc"), "--strict", "--noEmit", "--module", "nodenext", "main.mts", cwd=tmp_path) == ""


@pytest.mark.slow
def test_only_who_asks_gets_the_code(tmp_path):
    for name in "game.mjs", "Game.cs":
        for dungeons in False, True:
            texts = [path.read_text() for path in lw.export_code(DEPTHS, tmp_path / name, dungeons=dungeons)]
            assert {bool(re.search("(?i)dungeon|hallway", text)) for text in texts} == {dungeons}


@pytest.mark.slow
def test_what_would_stop_a_dig_is_told_at_the_export(run, write, tmp_path):
    unstocked = run("export", ROOT / "examples" / "gacha.yaml", "--dungeons", "-o", tmp_path / "game.mjs")
    assert (unstocked.exit_code, "no table to stock rooms from" in unstocked.stderr) == (0, True)
    deck = write("tables: {enemy: {entries: [rat]}, vaults: {entries: [{item: cell, data: {plan: '..?'}}]}}")
    assert "its legend has no '?'" in run("export", deck, "--dungeons", "-o", tmp_path / "Game.cs").stderr
    assert "a pack has no code" in run("export", deck, "--dungeons", "-o", tmp_path / "mod.pack.json").stderr


def test_the_csharp_example_walks_a_level(compile_csharp, tmp_path):
    code = lw.export_code(DEPTHS, tmp_path / "Depths.cs", dungeons=True)
    lines = printed(*compile_csharp(*code, ROOT / "examples" / "csharp" / "Walk.cs"), cwd=tmp_path).splitlines()
    level = lw.dig(7, style="caves", size=(60, 30), locks=2, deck=DEPTHS.dealer(42))
    keys = [f"The {key.name} key lies in room {level.room_at(key.cell).id}." for key in level.keys]
    assert [line for line in lines if "key" in line] == keys
    assert lines[-1] == f"From the goal, {level.field_of_view(level.goal, 8).sum()} cells show."
    left = lw.Dungeon.load(tmp_path / "level.json")
    taken = sum(len(room.contents) - len(left.rooms[room.id].contents) for room in level.rooms)
    assert (left.grid(), left.keys, taken) == (level.grid(), [], len(lines) - 3)
    assert taken > 0


def test_the_roguelike_can_be_played_down_two_levels(program, tmp_path):
    lw.export_code(DEPTHS, tmp_path / "depths.js", dungeons=True)
    copy(ROOT / "examples" / "browser" / "roguelike.html", tmp_path)
    arrows = {(-1, 0): "ArrowLeft", (1, 0): "ArrowRight", (0, -1): "ArrowUp", (0, 1): "ArrowDown"}
    with browsing(program, tmp_path, "roguelike.html?seed=1") as page:
        for turn in range(700):
            saved = json.loads(page.evaluate("localStorage['the depths']"))
            hero, level = saved["hero"], lw.Dungeon.from_json(saved["dungeon"])
            here = hero["x"], hero["y"]
            if hero["level"] == 3:
                break
            if turn % 40 == 0:
                page.reload()
                view = level.field_of_view(here, 8, closed=[*[it.cell for it in level.locks], *level.barred])
                assert page.locator("#map b").count() == view.sum()
            _, x, y = level.path(here, level.keys[0].cell if level.keys else level.goal, keys=hero["keys"])[1]
            page.keyboard.press(arrows[x - here[0], y - here[1]])
        assert (hero["level"], level.style, hero["gold"] > 0) == (3, "halls", True)
        assert page.inner_text("#status").startswith("Level 3.")
