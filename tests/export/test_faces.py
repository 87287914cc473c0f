"""The exported files as a game uses them: by their public names, through each language's compiler."""

import json
import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from shutil import copy
from threading import Thread

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.export.packing import pack
from tests.designer.conftest import need
from tests.export.players import printed

ROOT = Path(__file__).parents[2]
GACHA = lw.load(ROOT / "examples" / "gacha.yaml")
GAME = lw.Deck(
    {
        "goblin king": [
            Entry(
                "gold",
                quantity="floor(100 * luck) + sizes[0]",
                when="is_boss and biome == 'cave'",
                tags=["coin"],
                data={"at": [1, 0.5]},
            )
        ],
        "hero": Table(slots={"hand": "weapons"}),
        "weapons": Table([Entry("axe", stock=9), Entry("bow", stock=9)], refill="new day"),
        "pool": [Entry("card", stock=100_000)],
    },
    {"luck": 1, "is_boss": False, "biome": "sea", "sizes": [0]},
)
ODD = ['"; throw 1; //', "</script><!--", "${x}`\\u0041", "a\nb\u2028c\x85*/", "__proto__", "constructor", "class", "Tables", "tables", "to string", "ToString", "1", "剑", "😀", "é", "ß", "ǅ", "{0}"]  # fmt: skip
ODD_DECK = lw.Deck(
    {name: Table([Entry(name, tags=[name], stock=2, data={name: name})], refill=name) for name in ODD},
    dict.fromkeys(["get", "set", "inputs", "given", "outward", "a_b", "aB", "__proto__", "Dealer", "number"], 1),
)


def test_javascript(node):
    script = """
        import { Dealer, UsageError, SaveError, LootwrightError } from "./game.mjs";
        const dealer = new Dealer(42n), failure = (call) => { try { call(); } catch (error) { return error; } };
        const gold = () => dealer.roll("goblin king", { luck: 0.29, is_boss: true, biome: "cave", sizes: [1n], other: undefined })[0];
        gold().data.at.push("mine");
        const kept = dealer.fork(7, { keep: true }), stray = failure(() => dealer.roll("hero", {}, { without: ["axe"] }));
        console.log(JSON.stringify([
          gold(), dealer.roll("hero", null, { exclude: "bow" }), dealer.pick("goblin king"), dealer.seed,
          kept === dealer.fork("7", { keep: true }), dealer.forks, dealer.deleteFork(7), dealer.forks,
          stray instanceof UsageError && stray instanceof LootwrightError, stray.message,
          ["{", "[".repeat(99999), null, { format: 3, seed: 1 }].map((saved) => failure(() => Dealer.restore(saved)) instanceof SaveError),
          [() => new Dealer(0.5), () => dealer.roll("hero", 5), () => dealer.roll("hero", { luck: NaN }), () => dealer.roll("hero", { luck: {} })].map((call) => failure(call).name),
          new Dealer().seed !== new Dealer().seed, Dealer.restore("\\ufeff" + JSON.stringify(new Proxy(dealer, {}))).left("weapons"),
          dealer.pick("goblin king", new (class { is_boss = true; get biome() { return "cave"; } })()),
        ]));
    """
    axe = {"item": "axe", "quantity": 1, "data": {}, "tags": [], "text": "axe", "parts": {}}
    assert json.loads(node(GAME, script)) == [
        axe | {"item": "gold", "quantity": 30, "data": {"at": [1, 0.5]}, "tags": ["coin"], "text": "gold"},
        [axe | {"item": "hero", "text": "hero", "parts": {"hand": [axe]}}],
        *[None, 42, True, ["7"], True, []],
        *[True, "without is not among the filters\nGive an object with any of: only, exclude."],
        *[[True] * 4, ["UsageError"] * 4, True, {"axe": 8, "bow": 9}, "gold"],
    ]


def test_csharp(mono):
    body = """
        System.Globalization.CultureInfo.CurrentCulture = new System.Globalization.CultureInfo("de-DE");
        var dealer = new Game.Dealer(42);
        var inputs = new Game.Inputs { Luck = 0.29f, IsBoss = true, Biome = "cave", Sizes = new[] { 1 } };
        var gold = dealer.Roll(Game.Tables.GoblinKing, inputs).Single();
        Console.WriteLine($"{gold} {gold.Tags[0]} {((System.Collections.IList)gold.Data["at"])[0]} {inputs.Luck} {new Game.Inputs().Biome}");
        inputs.Luck = 0.57;
        Console.WriteLine(dealer.Roll(Game.Tables.GoblinKing, inputs)[0].Quantity);
        inputs.Luck = 1.15m;
        Console.WriteLine(dealer.Roll(Game.Tables.GoblinKing, inputs, only: new[] { Game.Tags.Coin })[0].Quantity);
        Console.WriteLine(dealer.Roll(Game.Tables.Hero, exclude: new[] { "bow" })[0].Parts["hand"][0].Item);
        dealer.Refill(Game.Events.NewDay);
        Console.WriteLine($"{dealer.Left("weapons")["axe"]} {dealer.Pick("goblin king") == null} {dealer.Seed} {new Game.Dealer().Seed == new Game.Dealer().Seed}");
        Console.WriteLine($"{dealer.Fork(7, keep: true) == dealer.Fork("7", keep: true)} {dealer.Forks[0]} {dealer.DeleteFork("7")} {dealer.Forks.Count}");
        Parallel.For(0, 40000, at => dealer.Fork(at).Roll("pool"));
        Console.WriteLine(Game.Dealer.Restore(dealer.Save()).Left("pool")["card"]);
        dealer.Override("weapons", "axe", weight: 0.25m);
        dealer.Override("weapons", "bow", weight: 1f / 3);
        Console.WriteLine(FormattableString.Invariant($"{dealer.Weight("weapons", "axe")} {dealer.Weight("weapons", "bow")}"));
        var forked = new Game.Dealer(1);
        for (int key = 0; key < 300; key++) { forked.Fork(key, keep: true); forked.Save(); }
        string saved = dealer.Save();
        foreach (string text in Enumerable.Range(0, saved.Length).Select(at => saved.Substring(0, at)).Concat(new[] { saved + "}", new string('[', 99999), null, "\\"\\\\uzzzz\\"" })) {
          try { Game.Dealer.Restore(text); Console.WriteLine(text); } catch (Game.SaveError) { }
        }
        try { dealer.Roll("goblin"); } catch (Game.UsageError error) { Console.WriteLine(error.Message); }
    """
    beside = "namespace Game { class Set { } } namespace Game.System { class Input { } } class Dictionary { } class Regex { }"
    assert mono(GAME, body, beside).splitlines() == [
        *[
            "gold x30 coin 1 0.29 sea",
            "58",
            "116",
            "axe",
            "9 True 42 False",
            "True 7 True 0",
            "60000",
            "0.25 0.33333334",
        ],
        *['there is no table "goblin"', "The tables are: goblin king, hero, weapons, pool."],
    ]


@pytest.mark.slow
def test_the_csharp_needs_no_more_than_unity_has(tmp_path):
    (file,) = lw.export_code(GAME, tmp_path / "Game.cs")
    code = re.sub(r'//.*|"(\\.|[^"\\])*"', "", file.read_text())
    assert not re.search(r"\b(Reflection|dynamic|typeof|GetType|unsafe|Activator)\b", code)
    assert {name.split(".")[0] for name in re.findall(r"^using global::([\w.]+);", code, re.MULTILINE)} == {"System"}


def test_names_stay_text(node, mono, tmp_path):
    dealer = ODD_DECK.dealer(1)
    drops = [[drop.name, *drop.tags, drop.data[name]] for name in ODD for drop in dealer.roll(name)]
    script = f"""
        import {{ Dealer }} from "./game.mjs";
        const dealer = new Dealer(1), drops = {json.dumps(ODD)}.flatMap((name) => dealer.roll(name));
        console.log(JSON.stringify([drops.map((drop) => [drop.item, ...drop.tags, drop.data[drop.item]]), Dealer.restore(dealer.save()).save()]));
    """
    assert json.loads(node(ODD_DECK, script)) == [drops, dealer.save()]
    assert not re.search("</script|<!--", (tmp_path / "game.mjs").read_text())
    body = """
        var dealer = new Game.Dealer(1);
        foreach (var field in typeof(Game.Tables).GetFields()) dealer.Roll((string)field.GetValue(null), new Game.Inputs { Get = 2, AB_2 = 3 });
        Console.WriteLine(dealer.Save());
    """
    assert json.loads(mono(ODD_DECK, body)) == dealer.save()


def test_typescript_stops_at_a_misspelt_name(program, tmp_path):
    for name, deck in ("game.mjs", GAME), ("odd.mjs", ODD_DECK), ("bare.js", lw.Deck({"a:t": ["x"]})):
        lw.export_code(deck, tmp_path / name)
    wrong = [
        'roll("goblin")',
        'roll("hero", { lcuk: 1 })',
        'roll("hero", { luck: "1" })',
        'roll("hero", {}, { only: ["coins"] })',
        'refill("day")',
    ]
    (tmp_path / "main.mts").write_text(
        """
        import { Dealer, RollError, type Drop } from "./game.mjs";
        import { Dealer as Odd } from "./odd.mjs";
        import { Dealer as Bare } from "./bare.js";
        const dealer: Dealer = Dealer.restore(new Dealer("a").fork(1, { keep: true }).save());
        const drops: Drop[] = dealer.roll("goblin king", { luck: 2, is_boss: true, sizes: [1] }, { exclude: ["coin", "axe"] });
        export const used = [drops[0].quantity + 1, drops[0].parts["hand"], new Odd().roll("剑"), new Bare().roll("t", {}), RollError];
        // @ts-expect-error
        new Bare().roll("t", { level: 1 });
        """
        + "".join(f"// @ts-expect-error\ndealer.{call};\n" for call in wrong),
        "utf-8",
    )
    assert (
        printed(
            program("tsc"),
            "--strict",
            "--noEmit",
            "--module",
            "nodenext",
            "--target",
            "es2022",
            "main.mts",
            cwd=tmp_path,
        )
        == ""
    )


def test_the_types_name_all_that_the_module_has(node, tmp_path):
    script = 'import * as game from "./game.mjs"; console.log(...Object.keys(game), ...Object.getOwnPropertyNames(game.Dealer.prototype));'
    names = set(node(GAME, script).split())
    types = (tmp_path / "game.d.mts").read_text()
    members = re.findall(
        r"^  (?:readonly )?(\w+)[(:]", types.partition("class Dealer")[2].partition("\n}")[0], re.MULTILINE
    )
    assert {*re.findall(r"^export class (\w+)", types, re.MULTILINE), *members} == names | {"warnings"}


def test_the_manual(node, mono, write):
    blocks = re.findall(
        r"^```(\w+)\n(.*?)^```$", (ROOT / "docs" / "export.md").read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    (text,), (script, modding), (body, mod, unity, godot) = (
        [code for kind, code in blocks if kind == each] for each in ("yaml", "js", "csharp")
    )
    deck = lw.load(write(text))
    shown = ", ".join(map(str, deck.dealer(42).roll("goblin", level=20, exclude="cursed")))
    assert f"// {shown}\n" in script
    assert f"// {shown}\n" in body
    engines = """
        namespace UnityEngine {
          public class MonoBehaviour { }
          static class Debug { public static void Log(object message) { } }
          static class PlayerPrefs { public static bool HasKey(string key) => false; public static string GetString(string key) => ""; public static void SetString(string key, string value) { } }
        }
        namespace Godot { public class Node { } static class GD { public static void Print(params object[] what) { } } }
    """
    loading = f"const text = {json.dumps(pack(deck))};"
    scripts = f"{engines} namespace A {{ {unity} }} namespace B {{ {godot} }}"
    assert node(deck, script) == mono(deck, body, scripts) == f"{shown}\n"
    assert node(deck, loading + modding) == mono(deck, loading.replace("const", "var", 1) + mod) == "exact 0.75\n"
    assert not re.search(r"class (Loot|Game|Drops|Deck)\b", unity + godot)  # or a file of that name would collide


def test_the_csharp_example_keeps_its_pity_and_python_goes_on(compile_csharp, tmp_path):
    command = compile_csharp(*lw.export_code(GACHA, tmp_path / "Gacha.cs"), ROOT / "examples" / "csharp" / "Banner.cs")
    dealer = GACHA.dealer(42)
    for _ in range(2):
        lines = [f"{drop.name} ({', '.join(sorted(drop.tags))})" for drop in dealer.roll("ten pull")]
        assert printed(*command, cwd=tmp_path).splitlines() == [*lines, f"Pity {dealer.misses('pull')['five star']}"]
        assert GACHA.dealer(saved=tmp_path / "player.json").save() == dealer.save()


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def browsing(program, folder, address):
    """A page of Chromium, at this address of a server of the folder."""
    need("playwright")
    from playwright.sync_api import sync_playwright

    from tests.designer.driver import launch

    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server,
        sync_playwright() as playwright,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        page = launch(playwright, program("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/{address}")
        yield page
        server.shutdown()


def test_the_page_keeps_its_pity_in_the_browser(program, tmp_path):
    need("playwright")
    from playwright.sync_api import expect

    lw.export_code(GACHA, tmp_path / "gacha.js")
    copy(ROOT / "examples" / "browser" / "index.html", tmp_path)
    with browsing(program, tmp_path, "") as page:
        expect(page.locator("#pity")).to_contain_text("Pity 0. The next pull has a 0.6% chance")
        dealer, seen = GACHA.dealer(saved=json.loads(page.evaluate("Object.values(localStorage)[0]"))), set()
        for _ in range(9):
            page.click("#ten")
            drops = dealer.roll("ten pull")
            seen.update(*[drop.tags for drop in drops])
            expect(page.locator("#drops li")).to_have_text([drop.name for drop in drops])
            page.reload()
            expect(page.locator("#pity")).to_contain_text(f"Pity {dealer.misses('pull')['five star']}.")
        assert "five star" in seen

        page.evaluate("localStorage.setItem(localStorage.key(0), '{')")
        page.click("#one")
        expect(page.locator("#problem")).to_contain_text("the save is damaged")
        assert page.evaluate("Object.values(localStorage)") == ["{"]
