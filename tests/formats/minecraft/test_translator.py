"""Writing a deck as a data pack."""

import json
import os
import random
import zipfile
from collections import Counter
from itertools import product

import pytest

import lootwright as lw
from lootwright.balance.converting import convert
from lootwright.errors import UsageError
from lootwright.formats.minecraft.translator.shapes import Unfit
from lootwright.formats.minecraft.translator.upgrading import upgraded
from tests.formats.minecraft.packs import (
    BY_PLAYER,
    between,
    bonus,
    chance,
    contents,
    count,
    item,
    looting,
    means,
    pool,
    table,
    written,
    zipped,
)

INPUTS = {"looting": 0, "fortune": 0, "luck": 0, "raining": False, "tool": "", "score_level": 1, "level": 1}


def deck_of(*entries, others=None, **keys):
    return lw.Deck({"t": {"entries": list(entries), **keys}, **(others or {})}, INPUTS)


def assert_same_odds(deck, again, **values):
    """At more inputs than the conversion itself tries."""
    for chosen in product(*values.values()):
        inputs = dict(zip(values, chosen, strict=True))
        ours = deck.odds("t", inputs=inputs)
        theirs = again.odds("t", inputs={name: each for name, each in inputs.items() if name in again.inputs})
        found = {
            (name.partition(":")[2], n): p for name in theirs for n, p in theirs[name].distribution.items() if n and p
        }
        assert found == pytest.approx(
            {(name, n): p for name in ours for n, p in ours[name].distribution.items() if n and p}
        )


def older(pack, name):
    """The file that 1.21 to 26.2 read."""
    path = f"data/{pack.name}/loot_table/{name}.json"
    return pack / "before_26_3" / path if (pack / "before_26_3" / path).exists() else pack / path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def pools(out):
    def translated(deck):
        convert(deck, out, to="minecraft")
        return json.loads(older(out, "t").read_text().replace("minecraft:", ""))["pools"]

    return translated


def test_a_plain_table(pools):
    entries = {"item": "a", "weight": 0.5}, {"nothing": True, "weight": "1/3"}, {"item": "b", "always": True}
    assert pools(deck_of(*entries, {"item": "c", "chance": "1/4", "quantity": "1d4 + 1"}, picks="2..4")) == [
        pool({"type": "item", "name": "b"}),
        pool({"type": "item", "name": "a", "weight": 3}, {"type": "empty", "weight": 2}, rolls={"type": "uniform", "min": 1, "max": 3}),
        pool(item("c", {"function": "set_count", "count": {"type": "uniform", "min": 2, "max": 5}}), conditions=[{"condition": "random_chance", "chance": 0.25}]),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "quantity",
    [
        *("2.5", "0", "3d6 - 4", "2d4 + 1d6", "2d6 * 10", "4d6kh3", "1d4!", "1d4 - 1d4", "(-2..1) + 1d4", "4dF + 2"),
        *("binomial(3, 0.25)", "min(2d4, 5)", "score_level", "3 if raining else 1d2", "1 if raining else 2d2"),
        *("1d2 + looting", "2 * looting", "1 + (0..fortune)", "2 * max(1, 0..(fortune + 1))"),
    ],
)
def test_quantities(out, quantity):
    convert(deck := deck_of({"item": "a", "quantity": quantity}, "b"), out, to="minecraft")
    assert_same_odds(deck, lw.load(out), looting=[0, 3], fortune=[0, 2], raining=[False, True], score_level=[-1, 4])


WHENS = [
    None,
    None,
    "raining",
    "not raining and fortune > 0",
    "looting >= 2 or tool == 'shears'",
    "2 < score_level <= 4",
]
WHENS += ["tool not in ['shears', 'stick']", "fortune != 2", "looting < 2", "false"]
CHANCES = [
    "30%",
    "100%",
    "0.1 + 0.2 * looting",
    "[0.1, 0.7][min(fortune, 1)]",
    "1 / (2 + looting)",
    "0.2 if raining else 0.6",
]


def random_table(draw, below):
    is_first, has_let = draw.random() < 0.3, draw.random() < 0.2
    entries = []
    for _ in range(draw.randint(1, 4)):
        entry = draw.choice([{"item": draw.choice("abc")}] * 2 + [{"nothing": True}] + [{"table": it} for it in below])
        entry = entry | {"when": draw.choice(WHENS + ["roll > 4"] * 4 * has_let)}
        entry |= {} if "nothing" in entry else {"quantity": draw.choice([1, 1, 2, "0..2", "2d2"])}
        ways = [{"chance": draw.choice(CHANCES)}, {}]
        entries.append(
            entry | draw.choice(ways if is_first else [*ways, {"weight": draw.choice([0.5, 3, "4 if raining else 1"])}])
        )
    if is_first:
        return {"entries": entries, "mode": "first", "let": {"roll": "2d3"} if has_let else None}
    always = [{"item": "d", "always": True}] * draw.randint(0, 1)
    return {
        "entries": entries + always,
        "picks": draw.choice([2, 3, "0..3", "2d2"]),
        "let": {"roll": "2d3"} if has_let else None,
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
def test_random_decks(tmp_path, seed):
    draw = random.Random(seed)
    deck = lw.Deck({"t": random_table(draw, ["u", "u"]), "u": random_table(draw, [])}, INPUTS)
    convert(deck, tmp_path / "out.zip", to="minecraft")
    values = {
        "looting": [0, 3],
        "fortune": [0, 2],
        "raining": [False, True],
        "tool": ["", "shears"],
        "score_level": [3],
    }
    assert_same_odds(deck, lw.load(tmp_path / "out.zip"), **values)


def test_an_entry_whose_table_is_dead_loses_its_weight(out):
    deck = deck_of({"table": "wet"}, "b", others={"wet": {"entries": [{"item": "a", "when": "raining"}]}})
    convert(deck, out, to="minecraft")
    assert means(lw.load(out)) == {"b": 1}
    assert means(lw.load(out), raining=True) == {"a": 0.5, "b": 0.5}


def test_luck_is_a_quality(pools):
    entry = pools(deck_of({"item": "a", "weight": "floor(3 - 2 * luck)"}, "b"))[0]["entries"][0]
    assert (entry["weight"], entry["quality"]) == (3, -2)


def test_the_notes_say_which_inputs_come_from_play(out):
    deck = lw.Deck({"mob": [lw.Entry("bone", quantity="1 + looting")]}, inputs={"looting": 0})
    assert "looting will come from play" in "\n".join(convert(deck, out, to="minecraft"))


def test_names_become_ids(out):
    names = ["Gold Coin", "gold_coin", "Épée d'or", "меч", "щит", "mod:gem"]
    deck = lw.Deck({"../Boss Chest": [lw.Entry(name, tags="rare") for name in names]})
    notes = "\n".join(convert(deck, out, to="minecraft"))
    assert sorted(contents(out)) == ["data/out/loot_table/boss_chest.json", "pack.mcmeta"]
    assert list(means(lw.load(out), None).expected) == [
        "gold_coin_2",
        "gold_coin",
        "epee_dor",
        "item",
        "item_2",
        "mod:gem",
    ]
    for words in ('"Gold Coin" is minecraft:gold_coin_2', "must have each item", "1.21 to 26.3", '"tags"'):
        assert words in notes


@pytest.mark.parametrize(
    ("entry", "keys", "message"),
    [
        ({"stock": 1}, {}, 'table "t", entry 2 ("a"): "stock" does not fit'),
        ({"unique": True}, {"picks": 2}, 'entry 2 ("a"): "unique"'),
        ({"cost": 2}, {}, 'entry 2 ("a"): "cost"'),
        ({"text": "{t}", "chance": "1%"}, {}, "reaches itself"),
        ({"when": "level > 3"}, {}, '"when" does not fit Minecraft: the game has no way to read "level"'),
        ({"weight": "level"}, {}, 'entry 2 ("a"): "weight"'),
        ({"quantity": "level"}, {}, 'entry 2 ("a"): "quantity"'),
        ({"chance": "0.1 * misses"}, {}, '"misses"'),
        ({"chance": lambda level: 0.5}, {}, "a Python function"),
        ({"when": "tool == 'Iron Axe'"}, {}, '"Iron Axe" is not an id'),
        ({"always": True, "when": "raining"}, {}, 'entry 2 ("a"): "always"'),
        ({"weight": 1e-12}, {}, "its weights do not fit"),
        ({"data": {"functions": [{"function": "set_count"}]}}, {}, 'entry 2 ("a"): "data"'),
        ({}, {"max_drops": 1}, 'table "t": "max_drops"'),
        ({}, {"picks": "level"}, 'table "t": "picks"'),
    ],
)
def test_what_does_not_fit_is_named(out, entry, keys, message):
    with pytest.raises(UsageError) as error:
        convert(deck_of("b", {"item": "a", **entry}, **keys), out, to="minecraft")
    assert message in str(error.value)
    assert not out.exists()


def test_unchanged_tables_go_back_as_they_came(tmp_path, out):
    odd = {"condition": "entity_properties", "entity": "this", "predicate": {"nbt": "{Boss:1b}"}}
    own = table(pool({"type": "tag", "name": "my:gems"}, conditions=[odd]), type="minecraft:entity")
    base = written(tmp_path / "base", {"tags/item/gems": {"values": ["a"]}}, "my")
    folder = written(tmp_path / "pack", {"loot_table/t": own, "tags/item/gems": {"values": ["b"]}}, "my")
    convert(lw.load(folder, base=[base]), out, to="minecraft")
    assert contents(out)["data/my/loot_table/t.json"] == contents(folder)["data/my/loot_table/t.json"]
    assert means(lw.load(out), nbt_boss_1b=True) == {"a": 1, "b": 1}


@pytest.mark.slow
def test_a_pack_goes_back_by_way_of_a_deck_file(pack, tmp_path, out):
    enchant = {"function": "minecraft:enchant_randomly"}
    deck = pack(
        pool(item("book", enchant), item("a", count(between(0, 2)), looting(between(0, 1)), conditions=[chance(0.5)]), rolls=2, bonus_rolls=0.5),
        pool(item("b", bonus("ore_drops"), {"function": "explosion_decay"}), conditions=[BY_PLAYER]),
    )  # fmt: skip
    lw.save(deck, tmp_path / "deck.yaml")
    convert(tmp_path / "deck.yaml", out, to="minecraft")
    inputs = {"looting": 2, "luck": 2, "fortune": 3, "explosion_radius": 2}
    assert means(lw.load(out), **inputs) == means(deck, **inputs).expected
    assert json.dumps({"name": "minecraft:book", "modifier": upgraded(enchant)})[1:-1] in json.dumps(
        json.loads(contents(out)["data/minecraft/loot_table/t.json"])
    )


def test_versions_are_not_mixed(tmp_path, write, out):
    written(tmp_path / "old", {"loot_tables/t": table(pool(item("a")))})
    with pytest.raises(UsageError, match=r"the others are for 1\.20 and before"):
        convert(write("include: [old]\ntables: {new: {entries: [b]}}"), out, to="minecraft")


@pytest.mark.parametrize("name", ["out", "out.zip"])
def test_only_our_own_unedited_pack_is_replaced(tmp_path, name):
    out = tmp_path / name
    convert(lw.Deck({"old": ["a"]}), out, to="minecraft")
    convert(deck := lw.Deck({"t": ["b"]}), out, to="minecraft")
    ours = contents(out)
    assert sorted(ours) == ["data/out/loot_table/t.json", "pack.mcmeta"]
    assert list(tmp_path.iterdir()) == [out]
    with pytest.raises(UsageError, match="being read"):
        convert(out, out, to="minecraft")
    retitled = ours["pack.mcmeta"].replace(b"Loot", b"My")
    for edit in ({"pack.mcmeta": retitled}, {"data/out/loot_table/t.json": b"{}"}, {".notes": b"mine"}):
        for file, data in (ours | edit).items():
            (out / file).write_bytes(data) if out.is_dir() else zipped(out, ours | edit)
        with pytest.raises(UsageError, match="holds something other than"):
            convert(deck, out, to="minecraft")
        assert contents(out) == ours | edit
    convert(deck, out, to="minecraft", force=True)
    assert contents(out) == ours | ({".notes": b"mine"} if out.is_dir() else {})


def test_a_failed_swap_leaves_the_old_folder(out, monkeypatch):
    convert(lw.Deck({"t": ["a"]}), out, to="minecraft")
    before, rename = contents(out), os.replace

    def failing(path, target):
        if path.name == "new":
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(UsageError, match="No space left"):
        convert(lw.Deck({"t": ["b"]}), out, to="minecraft")
    assert (contents(out), list(out.parent.iterdir())) == (before, [out])


def test_a_pack_is_a_folder_or_a_zip(tmp_path):
    with pytest.raises(UsageError, match=r"a folder or a \.zip"):
        convert(lw.Deck({"t": ["a"]}), tmp_path / "out.json", to="minecraft")


@pytest.mark.parametrize("name", ["-", ".", "postgresql://ann:secret@host/game"])
def test_what_is_no_place_for_a_pack_is_refused(tmp_path, monkeypatch, name):
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    with pytest.raises(UsageError) as refusal:
        convert(lw.Deck({"t": ["a"]}), name, to="minecraft")
    assert ("secret" in str(refusal.value), list(here.iterdir())) == (False, [])


@pytest.mark.parametrize(("name", "block"), [("blocks/wheat", "minecraft:wheat"), ("mod:blocks/rye", "mod:rye")])
def test_a_block_is_the_games_unless_it_has_a_namespace(out, name, block):
    convert(lw.Deck({name: [lw.Entry("seed", when="block_age == 7")]}, {"block_age": 0}), out, to="minecraft")
    texts = [path.read_text() for path in sorted(out.rglob("*.json"))]
    assert (f'"block": "{block}"' in texts[0], f'"blocks": "{block}"' in texts[1]) == (True, True)


RARE = lw.Deck({"t": [lw.Entry("diamond", chance="1%", quantity="2d4")], "plain": ["stick"]})


def test_each_version_of_the_game_gets_its_own_keys(out):
    convert(RARE, out, to="minecraft")
    newest, old = (out / "data/out/loot_table/t.json").read_text(), older(out, "t").read_text()
    assert [key in newest for key in ('"conditions"', '"functions"', '"modifier"')] == [False, False, True]
    assert [key in old for key in ('"conditions"', '"functions"', '"modifier"')] == [True, True, False]
    meta = json.loads((out / "pack.mcmeta").read_text())
    assert meta["overlays"]["entries"] == [
        {"directory": "before_26_3", "formats": [48, 107], "min_format": 48, "max_format": 107}
    ]
    assert (meta["pack"]["min_format"], meta["pack"]["max_format"], len(list(out.rglob("*.json")))) == (48, 121, 3)
    convert(lw.load(out), again := out.with_name("again"), to="minecraft")
    assert json.loads((again / "pack.mcmeta").read_text())["overlays"] == meta["overlays"]


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_a_change_is_written_back_for_every_version(out, suffix):
    convert(RARE, pack := out.with_suffix(suffix), to="minecraft")
    lw.tune(pack, "t", item="minecraft:diamond", chance=0.25).write()
    if suffix:
        zipfile.ZipFile(out.with_name("out-tuned.zip")).extractall(out)
    assert ["0.25" in path.read_text() for path in out.rglob("t.json")] == [True, True]


def test_the_games_own_tables_are_upgraded_as_its_makers_did(shared):
    old, new = (zipfile.ZipFile(shared / f"real/minecraft/{name}.zip") for name in ("26.2", "26.3-snapshot-9"))
    results = Counter()
    for name in (name for name in old.namelist() if name.endswith(".json") and name in new.namelist()):
        try:
            is_same = upgraded(json.loads(old.read(name))) == json.loads(new.read(name))
        except Unfit:
            results["refused"] += 1
        else:
            results["same" if is_same else "maps" if b"exploration_map" in old.read(name) else name] += 1
    assert results == {"same": 183, "refused": 5, "maps": 3}  # convert writes no explorer's map
