"""Maps, dates and `item` in the other languages."""

import json
from pathlib import Path

import lootwright as lw
from lootwright import Entry
from tests.export.players import printed

LEVEL_UP = lw.load(Path(__file__).parents[2] / "examples" / "level_up.yaml")
GAME = lw.Deck(
    {"t": [Entry(name, "levels[item]", text="{item} {now}") for name in ("whip", "axe")]},
    {"levels": {"whip": 1}, "now": "2027-01-01"},
)
SHOWN = ["whip 2027-01-01", "whip 2027-03-01", "axe 2027-03-01T03:00", "axe 2027-03-01T03:00:10.25", "axe 2027-03-01"]


def test_level_ups(agree):
    weapons = [entry.name for entry in LEVEL_UP.tables["weapon"].entries]
    held = [(), (5, 1), (5, 0), (1, 2, 3, 4, 5, 0), (5, 5, 5, 5, 4, 4), (5,) * 6] * 4
    calls = [("roll", ["level up"], {"levels": dict(zip(weapons, each, strict=False))}) for each in held]
    (given,) = agree((LEVEL_UP, 1, calls))
    assert [len(drops) for drops in given] == [3, 3, 3, 3, 3, 2] * 4


def test_maps(agree):
    texts = ["m['a']", "m[7]", "m['deep']['k']", "7 in m", "len(m)", "len(m['a'])", "m == same", "m == 0", "m", "m + 1"]
    texts += ["not m", "m[0.5]", "a(m)"]
    tables = {text: [Entry("x", when="on", values={"v": text})] for text in texts}
    tables["handing"] = [Entry(table="m", with_={"m": "same"})]
    deck = lw.Deck(tables, {"m": {}, "same": {"7": 0.5, "a": [1]}, "on": False})
    maps = [{}, [], {"a": [1], "7": 0.5}, {"deep": {"k": 0.1}, "__proto__": 1}, {"a": None}, 3, ["a"]]
    (given,) = agree((deck, 1, [("roll", [table], {"m": each, "on": True}) for table in tables for each in maps]))
    assert given[2][0][2] == {"v": [1]}


def test_dates(agree):
    texts = [
        "now - 2027-03-01",
        "now < 2027-03-01T12:00+09:00",
        "now == 2027-03-01T03:00",
        "now in [2028-02-29]",
        "now",
    ]
    texts += ["now < 20270301", "now == 1", "now + 1", "now < 'soon'"]
    tables = {text: [Entry("x", when="on", values={"v": text})] for text in texts}
    moments = ["2027-03-01", "2028-02-29T00:00Z", "2027-02-28 22:00-05:00", "1900-03-01T23:59:08.123456789+00:30"]
    moments += ["0001-01-01T00:00+23:59", "9999-12-31T23:59", "2000-02-29", "2100-02-29", "2027-03-01T24:00", "", 5]
    calls = [("roll", [table], {"now": each, "on": True}) for table in tables for each in moments]
    (given,) = agree((lw.Deck(tables, {"now": "2027-01-01", "on": False}), 1, calls))
    assert [each[0][2]["v"] for each in given[:3]] == [0, 365, 0.125]
    assert given[7:11] == [{"error": "UsageError"}] * 4


def test_javascript(node, program, tmp_path):
    script = """
        import { Dealer } from "./game.mjs";
        const dealer = new Dealer(1), levels = { whip: 1, axe: 0 }, texts = [dealer.roll("t")[0].text];
        texts.push(dealer.roll("t", { levels, now: new Date("2027-03-01") })[0].text);
        Object.assign(levels, { whip: 0, axe: 1 });
        texts.push(dealer.roll("t", { levels, now: new Date("2027-03-01T12:00+09:00") })[0].text);
        texts.push(dealer.roll("t", { levels: new Map([["axe", 2]]), now: new Date("2027-03-01T03:00:10.250Z") })[0].text);
        texts.push(dealer.roll("t", { levels, now: "2027-03-01" })[0].text);
        try { dealer.roll("t", { now: new Date("soon") }); } catch (error) { texts.push(String(error).split("\\n")[0]); }
        console.log(JSON.stringify(texts));
    """
    assert json.loads(node(GAME, script)) == [*SHOWN, 'UsageError: input "now": "Invalid Date" is not a date']
    wrong = "".join(f'// @ts-expect-error\ndealer.roll("t", {{ {each} }});\n' for each in ("now: 5", "levels: 5"))
    (tmp_path / "typed.mts").write_text(script + wrong)
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    assert printed(program("tsc"), *options, "typed.mts", cwd=tmp_path) == ""


def test_csharp(mono, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    body = """
        System.Globalization.CultureInfo.CurrentCulture = new System.Globalization.CultureInfo("th-TH");
        var dealer = new Game.Dealer(1);
        var inputs = new Game.Inputs();
        Action show = () => Console.WriteLine(dealer.Roll("t", inputs)[0].Text);
        show();
        var levels = new System.Collections.Generic.Dictionary<string, int> { ["whip"] = 1 };
        inputs = new Game.Inputs { Levels = levels, Now = new DateTime(2027, 3, 1) };
        show();
        levels["whip"] = 0;
        levels["axe"] = 1;
        inputs.Now = new DateTimeOffset(2027, 3, 1, 12, 0, 0, TimeSpan.FromHours(9));
        show();
        inputs.Now = new DateTime(2027, 3, 1, 3, 0, 10, 250, DateTimeKind.Utc).ToLocalTime();
        show();
        inputs.Now = "2027-03-01";
        show();
        levels["axe"] = 7;
        Console.WriteLine($"{dealer.Weight("t", "axe", inputs)} {inputs.Levels["axe"]} {new Game.Inputs().Levels["whip"]} {inputs.Now}");
    """
    assert mono(GAME, body).splitlines() == [*SHOWN, "7 7 1 2027-03-01"]
