"""Packs, mods and live chances, on Node and on Mono."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from random import Random

import pytest

import lootwright as lw
from lootwright import Entry, Table, limits
from lootwright.export.packing import pack, pack_version
from lootwright.export.packs import checksum
from tests.export.players import extended, in_python, printed
from tests.export.test_dealers import USAGE_ERROR, call, rolls
from tests.export.test_frozen_decks import game
from tests.test_frozen_decks import LATER, NUMBERS, REMEMBERING, later_game, variable_game

DECK = lw.Deck(
    {
        "rare": [
            Entry("star", 3, stock=2, data={"price": 5, "kind": "gem"}, values={"hp": "1d1", "big": "1 > 0"}),
            "moon",
        ]
    }
)


def games(count):
    makers = (game, NUMBERS), (later_game, LATER), (variable_game, REMEMBERING)
    return [make(int(number)) for make, numbers in makers for number in list(numbers)[:count]]


def random_entry(random, deck):
    entry = (
        {"table": random.choice(list(deck.tables))}
        if random.random() < 0.4
        else {"item": random.choice(["comet", "axe", "gem"])}
    )
    entry |= random.choice([{}, {"weight": 3}, {"weight": "5/2"}, {"weight": 0}, {"chance": 0.25}, {"chance": "100%"}])
    more = {
        "quantity": [0, 2],
        "stock": [0, 1, 3],
        "unique": [True],
        "tags": [["new"], sorted(deck.tags)],
        "data": [{"a": 2}],
    }
    return entry | {key: random.choice(values) for key, values in more.items() if random.random() < 0.25}


def test_an_extended_deck_rolls_as_the_file_would(agree):
    played, random = [], Random(1)
    for deck, seed, calls in games(60):
        now, calls = deck, [each for each in calls if each[0] not in ("join", "fork")]
        for at in (0, 1, 20):
            table, entries = (
                random.choice(list(deck.tables)),
                [random_entry(random, deck) for _ in range(random.randint(1, 2))],
            )
            with suppress(lw.DeckError):
                later = extended(now, table, entries)
                changed = {table, *deck._heirs.get(table, ())}
                if all(changed.isdisjoint(now.tables_under(it["table"])) for it in entries if "table" in it):
                    now, calls = later, [*calls[:at], call("extend", table, entries), *calls[at:]]
        played.append((deck, seed, calls))
    results = agree(*played)
    assert sum(each[0] == "extend" for *_, calls in played for each in calls) > 200
    assert repr(results).count("comet") > 300


@pytest.mark.parametrize(
    "entry",
    [
        *[
            {},
            {"item": "a", "table": "rare"},
            {"item": " "},
            {"item": 5},
            {"table": "rair"},
            {"item": "a", "when": True},
        ],
        *[{"item": "a", key: value} for key, value in [("weight", -1), ("weight", "level"), ("chance", 25)]],
        *[
            {"item": "a", key: value}
            for key, value in [("quantity", "2d6"), ("stock", 0.5), ("unique", 1), ("tags", "a")]
        ],
        *[{"item": "a", "weight": 1, "chance": 0.5}, {"item": "star", "stock": 1}, {"table": "rare", "data": 5}],
    ],
)
def test_a_bad_entry_is_refused_and_adds_none(player, entry):
    calls = [call("extend", "rare", [{"item": "comet", "weight": 1e9}, entry]), *rolls("rare", 5)]
    (steps,) = player.play([(DECK, 1, calls)])
    assert steps[0][0] == USAGE_ERROR
    assert "comet" not in repr(steps)


def test_tables_that_extend_it_gain_the_entries_too(player):
    base = lw.Deck(
        {
            "goblin": [Entry("gold", stock=9)],
            "elite": Table([Entry("gem", stock=3), Entry("pet", chance="10% * misses")], extend="goblin"),
            "king": Table(["crown"], extend="elite", picks=2, cooldown=1),
        }
    )
    more = [{"item": "comet", "stock": 4}, {"item": "dust", "weight": 2}]
    calls = [each for table in base.tables for each in rolls(table, 12)]
    written = {"goblin": Table([Entry("gold", stock=9), *[Entry(**each) for each in more]])}
    written["elite"] = Table([Entry("gem", stock=3), Entry("pet", chance="10% * misses")], extend="goblin")
    written["king"] = Table(["crown"], extend="elite", picks=2, cooldown=1)
    (steps,) = player.play([(base, 1, [call("extend", "goblin", more), *calls])])
    assert steps[1:] == in_python(lw.Deck(written), 1, calls)
    assert "comet" in repr([given for given, _ in steps[-12:]])


def test_slips_in_javascript(node):
    script = """
        import { Deck, Dealer } from "./game.mjs";
        const loop = {}, adding = (keys) => () => new Deck().extend("rare", [{ item: "x", ...keys }]);
        loop.up = loop;
        for (const slip of [() => new Deck("{}"), ...[loop, { f() {} }, [NaN]].map((data) => adding({ data }))]) {
          try { slip(); } catch (error) { console.log(error.name); }
        }
        console.log(new Dealer(1, { deck: adding({ chance: 1 })() }).chances().items.x);
    """
    assert node(DECK, script).split() == [*["UsageError"] * 4, "1"]


def test_data_that_holds_itself_in_csharp(mono):
    body = """
        var loop = new System.Collections.Generic.Dictionary<string, object>();
        loop["up"] = loop;
        try { Game.Deck.Own.Extend("rare", new Game.Entry { Item = "x", Data = loop }); } catch (Game.UsageError error) { Console.Write(error.Cause); }
    """
    assert "holds itself" in mono(DECK, body)


def test_chances_are_pythons_to_the_last_digit(agree):
    played = []
    for deck, seed, calls in games(14):
        asked = [
            call("chances", *each[1], **each[2]) if each[0] == "roll" and at % 8 == 0 else each
            for at, each in enumerate(calls)
        ]
        played.append((deck, seed, asked))
    methods = [given[0] for results in agree(*played) for given in results if isinstance(given, list) and given]
    assert methods.count("exact") > 50
    assert methods.count("estimated") > 5


def forged(text):
    return json.dumps({"lootwright pack": pack_version(), "check": checksum(text), "deck": text})


def bad_packs():
    good = pack(DECK)
    deck = json.loads(good)["deck"]
    damaged = [good[: len(good) // 2], good.replace("star", "stir"), "", "[]", "{}", "null", "[" * 100_000]
    damaged += map(forged, ["5", "[[]]", deck[:-9], '[["a"],[1,[[[7000]]]]]'.replace("[1,", "[0,")])
    return [
        *[(text, "damaged or cut short") for text in damaged],
        (good.replace(pack_version(), "0.1"), f'version "0.1", and this code loads "{pack_version()}"'),
        (forged("[[],[9000000000,[]]]"), "limit of 50,000,000 cells"),
        (forged('[[],[1,[[["*",9000000000,1]]]]]'), "limit of 50,000,000 cells"),
    ]


def test_javascript(node, program, tmp_path):
    lw.export_code(lw.Deck({"rare": Table([Entry("sun"), Entry("star", 0, stock=9)])}), tmp_path / "patch.pack.json")
    patch = (tmp_path / "patch.pack.json").read_text()
    script = f"""
        import {{ Deck, Dealer, UsageError }} from "./game.mjs";
        const dealer = new Dealer(1), [star] = dealer.roll("rare", {{}}, {{ only: "star" }});
        const price: number | undefined = star.data.price, kind: string | undefined = star.data.kind;
        // @ts-expect-error
        const wrong: string | undefined = star.data.hp;
        const patched = Dealer.restore(dealer.save(), {{ deck: Deck.load({json.dumps(patch.replace(chr(10), chr(13) + chr(10)))}) }});
        const own = new Deck(), modded = own.extend("rare", [{{ item: "comet", weight: 4, tags: ["sky"] }}]);
        const chances = [modded.extend("rare", ["dust"]), modded, own].map((deck) => new Dealer(1, {{ deck }}).chances("rare"));
        const said = [...{json.dumps([text for text, _ in bad_packs()])}, " ".repeat({limits.PACK_LETTERS + 1})].map((text) => {{
          try {{ Deck.load(text); }} catch (error) {{ return error instanceof UsageError && error.cause; }}
        }});
        console.log(JSON.stringify([price, kind, patched.pick("rare"), patched.left("rare"), chances, said]));
    """
    (tmp_path / "typed.mts").write_text(script)
    *found, chances, said = json.loads(
        node(DECK, script.replace(": number | undefined", "").replace(": string | undefined", ""))
    )
    assert found == [5, "gem", "sun", {"star": 8}]
    assert [len(each["items"]) for each in chances] == [4, 3, 2]
    assert chances[1] == {
        "method": "exact",
        "items": {"comet": 0.5, "star": 0.375, "moon": 0.125},
        "tags": {"sky": 0.5},
    }
    assert [words in cause for (_, words), cause in zip([*bad_packs(), (0, "letters")], said, strict=True)] == [
        True
    ] * 15
    options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"]
    assert printed(program("tsc"), *options, "typed.mts", cwd=tmp_path) == ""


def test_csharp(mono):
    texts = ", ".join(json.dumps(text) for text, _ in bad_packs())
    body = f"""
        var dealer = new Game.Dealer(1);
        Game.Values star = dealer.Roll("rare", only: new[] {{ Game.Items.Star }})[0].Values, moon = dealer.Roll("rare", exclude: new[] {{ "star" }})[0].Values;
        Console.WriteLine($"{{star.Price + star.Hp}} {{star.Kind.ToUpper()}} {{star.Big}} {{moon.Price == null}}");
        var modded = Game.Deck.Load({json.dumps(pack(DECK))}).Extend("rare", new Game.Entry {{ Item = "comet", Weight = 4, Tags = new[] {{ "sky" }} }});
        Game.Chances chances = Game.Dealer.Restore(dealer.Save(), deck: modded).Chances("rare");
        Console.WriteLine($"{{chances.Method}} {{chances.Items["comet"] * 8}} {{chances.Tags["sky"] * 8}}");
        foreach (string text in new[] {{ {texts}, null, new string(' ', {limits.PACK_LETTERS + 1}) }}) {{
          try {{ Game.Deck.Load(text); Console.WriteLine(); }} catch (Game.UsageError error) {{ Console.WriteLine(error.Cause); }}
        }}
    """
    first, second, *said = mono(DECK, body).splitlines()
    assert (first, second) == ("6 GEM True True", "exact 4 4")
    expected = [*[words for _, words in bad_packs()], "damaged", "letters"]
    assert [words in cause for words, cause in zip(expected, said, strict=True)] == [True] * 16


@pytest.mark.slow
def test_watch_follows_includes_and_keeps_the_last_good_output(write, tmp_path):
    deck, target = write("include: base.yaml\n"), tmp_path / "game.pack.json"
    base = write("tables: {t: {entries: [axe]}}", "base.yaml")
    command = [sys.executable, "-m", "lootwright", "export", deck, "-o", target, "--watch"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:

        def after(text, words, file=base):
            time.sleep(0.05)  # a disk may keep times no finer
            file.write_text(text) if text else None
            assert any(words in line for line in process.stderr)
            return target.read_text()

        try:
            assert "axe" in after(None, "Wrote")
            assert "bow" in after("tables: {t: {entries: [bow]}}", "Wrote")
            assert "bow" in after("tables: {t: {entries: [{table: gone}]}}", 'no table "gone"')
            assert "club" in after("tables: {t: {entries: [club]}}", "Wrote")
            assert "club" in after("include: later.yaml\n", "later.yaml", deck)
            assert "dart" in after("tables: {t: {entries: [dart]}}", "Wrote", tmp_path / "later.yaml")
        finally:
            process.kill()


def test_a_pack_is_not_taken_for_a_deck(run, tmp_path):
    (file,) = lw.export_code(DECK, tmp_path / "mod.pack.json")
    result = run("roll", file)
    assert (result.exit_code, "this is a pack" in result.stderr) == (2, True)
