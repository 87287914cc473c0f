"""Where a pack's files are found: zips, overlays, checkouts, bases and tags."""

import json
import shutil

import pytest

import lootwright as lw
from lootwright import limits
from lootwright.errors import UsageError
from tests.formats.minecraft.packs import (
    BY_PLAYER,
    chance,
    count,
    item,
    means,
    nested,
    pool,
    table,
    written,
    zipped,
)


def test_one_file_finds_the_rest_of_its_pack(pack, tmp_path, write):
    pack(pool(nested("inner")), files={"loot_table/inner": table(pool(item("a"))), "loot_table/other": table()})
    deck = lw.load(tmp_path / "pack/data/minecraft/loot_table/t.json")
    assert (list(deck.tables), deck.table_name()) == (["minecraft:t", "minecraft:inner"], "minecraft:t")
    assert lw.load(write(json.dumps(table(pool(item("a")))), "loose.json")).dealer(1).pick("loose") == "minecraft:a"


def test_a_zip_of_the_pack_s_folder(tmp_path):
    files = {
        "My Pack/data/my/loot_tables/a.json": json.dumps(table(pool(item("x")))),
        "My Pack/data/my/loot_tables/broken.json": '{"pools": [,]}',
        "__MACOSX/My Pack/data/my/loot_tables/._a.json": b"\0\5",
    }
    deck = lw.load(zipped(tmp_path / "pack.zip", files))
    assert list(deck.tables) == ["my:a"]
    assert "broken.json:1:12" in str(deck.unreadable["my:broken"])


def test_limits(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2**20)
    with pytest.raises(UsageError, match="unpacks to more than the limit of 1 MB"):
        lw.load(zipped(tmp_path / "big.zip", {"data/a/loot_table/a.json": " " * 2**21}))
    monkeypatch.setattr(limits, "PACK_STEPS", 1_000)
    doubling = {f"predicate/p{n}": [f"p{n + 1}"] * 2 for n in range(40)} | {"predicate/p40": []}
    with pytest.raises(UsageError, match="expands to more than the limit of 1,000"):
        pack(pool(item("a"), condition="p0"), files=doubling)


def overlaid(write, supported, *entries, base=True):
    """Each layer has its own "t", and its own "inner", to which the base's "outer" refers."""
    for layer in ["base"] * base + ["old", "new"]:
        for name in ("t", "inner"):
            folder = "" if layer == "base" else layer
            write(json.dumps(table(pool(item(layer)))), f"pack/{folder}/data/minecraft/loot_table/{name}.json")
    if base:
        write(json.dumps(table(pool(nested("inner")))), "pack/data/minecraft/loot_table/outer.json")
    listed = [{"directory": folder, **formats} for folder, formats in zip(("old", "new"), entries, strict=False)]
    return write(json.dumps({"pack": supported, "overlays": {"entries": listed}}), "pack/pack.mcmeta").parent


@pytest.mark.parametrize(
    ("supported", "old", "new", "winner"),
    [
        ({"pack_format": 48}, {"formats": 41}, {"formats": [57, 61]}, "base"),
        ({"pack_format": 41, "supported_formats": [41, 61]}, {"formats": 48}, {"formats": [57, 61]}, "new"),
        ({"pack_format": 48}, {"formats": {"min_inclusive": 41, "max_inclusive": 48}}, {"formats": 57}, "old"),
        ({"pack_format": 48}, {"formats": 48}, {"formats": [1, 99]}, "new"),
        ({"min_format": 88, "max_format": [94, 1]}, {"min_format": 88, "max_format": 94}, {"min_format": [94, 2], "max_format": 99}, "old"),
    ],
)  # fmt: skip
def test_overlays_hold_as_in_the_newest_supported_version(write, supported, old, new, winner):
    folder = overlaid(write, supported, old, new)
    archive = shutil.make_archive(folder, "zip", folder.parent, "pack")
    file = folder / "data/minecraft/loot_table/outer.json"
    for source, name in [(folder, "t"), (folder, "outer"), (archive, "t"), (file, "outer")]:
        assert list(lw.load(source).odds(name)) == [f"minecraft:{winner}"]
    assert list(lw.load(folder / "data").odds("outer")) == ["minecraft:base"]


def test_a_pack_may_have_tables_only_in_its_overlays(write):
    folder = overlaid(write, {"pack_format": 48}, {"formats": 48}, {"formats": 57}, base=False)
    assert list(lw.load(folder).odds("t")) == ["minecraft:old"]


@pytest.mark.parametrize("entry", [{}, {"formats": "48"}, {"formats": [1, 2, 3]}, {"formats": 48, "directory": "../x"}])
def test_an_overlay_that_cannot_be_read_is_named(write, entry):
    with pytest.raises(lw.LootwrightError, match=r"pack\.mcmeta"):
        lw.load(overlaid(write, {"pack_format": 48}, entry))


def test_the_newer_folder_wins_where_a_pack_has_both(pack):
    deck = pack(pool(item("new")), files={"loot_tables/t": table(pool(item("old")))})
    assert list(deck.odds("t")) == ["minecraft:new"]


def test_a_tag_may_remove_members(pack):
    files = {"tags/item/all": {"values": ["a", "b", "c"]}, "tags/item/few": {"values": ["#all"], "remove": ["b"]}}
    assert means(pack(pool({"type": "tag", "name": "few", "expand": True}), files=files)) == {"a": 0.5, "c": 0.5}


def test_a_pack_only_adds_to_the_base_game_s_tag(pack):
    by_axe = pool(item("a"), conditions=[{"condition": "match_tool", "predicate": {"items": "#minecraft:axes"}}])
    deck = pack(by_axe, files={"tags/item/axes": {"values": ["my:axe"]}})
    assert means(deck, tool="my:axe") == {"a": 1}
    assert means(deck, tool="iron_axe", tool_in_axes=True) == {"a": 1}
    assert deck.source.remarks[0].endswith("not fully in the pack. These are false unless set: tool_in_axes.")
    with pytest.raises(lw.DeckError, match='only adds to the item tag "#minecraft:axes"'):
        pack(pool({"type": "tag", "name": "axes"}))
    assert list(pack(by_axe, files={"tags/item/axes": {"replace": True, "values": ["my:axe"]}}).inputs) == ["tool"]
    base = {"tags/item/axes": {"values": ["iron_axe"]}, "tags/item/planks": {"values": ["minecraft:oak_planks"]}}
    assert list(pack(by_axe, files=base).inputs) == ["tool"]


def test_the_empty_table_is_built_in(pack):
    assert means(pack(pool(nested("minecraft:empty", weight=3), item("a")))) == {"a": 0.25}


def test_what_a_mod_loader_adds_is_mentioned(pack, write):
    write('{"entries": ["my:more"]}', "pack/data/neoforge/loot_modifiers/global_loot_modifiers.json")
    modded = table(pool(item("a", entryName="first")), **{"fabric:load_conditions": []})
    deck = pack(files={"loot_table/t": modded})
    assert means(deck) == {"a": 1}
    assert deck.source.remarks == [
        "The pack has global loot modifiers, which are not in these odds.",
        "Took the load conditions of minecraft:t to hold.",
    ]


def stacked(tmp_path, *packs):
    """The last is the one that is read."""
    *bases, top = [written(tmp_path / f"pack{n}", files) for n, files in enumerate(packs)]
    return lw.load(top, base=bases)


def test_a_base_has_what_the_pack_refers_to(tmp_path):
    smelting = {"type": "smelting", "ingredient": {"tag": "sand"}, "result": "glass"}
    base = {
        "loot_table/inner": table(pool(item("a"))),
        "predicate/half": chance(0.5),
        "item_modifier/four": count(4),
        "recipe/glass": smelting,
        "tags/item/sand": {"values": ["sand"]},
    }
    sand = item("sand", {"function": "reference", "name": "four"}, {"function": "furnace_smelt"})
    own = table(pool(nested("inner"), conditions=[{"condition": "reference", "name": "half"}]), pool(sand))
    assert means(stacked(tmp_path, base, {"loot_table/t": own})) == {"a": 0.5, "glass": 4}


def test_later_packs_win_even_inside_a_base_s_tables(tmp_path):
    def giving(name):
        return table(pool(item(name)))

    lowest = {"loot_table/t": table(pool(nested("x")), pool(nested("y"))), "loot_table/x": giving("low")}
    middle = {"loot_table/x": giving("middle"), "loot_table/y": giving("hidden")}
    deck = stacked(tmp_path, lowest, middle, {"loot_table/y": giving("top"), "loot_table/own": giving("b")})
    assert means(deck) == {"middle": 1, "top": 1}
    assert deck.top_tables == ["minecraft:own"]
    assert str(tmp_path / "pack0") in deck.files
    part = lw.load(tmp_path / "pack2/data", base=[tmp_path / "pack0"])
    assert sorted(part.tables) == ["minecraft:own", "minecraft:y"]


@pytest.mark.parametrize(
    ("tag", "members"),
    [
        ({"values": ["my:c"], "replace": False}, ["a", "b", "my:c"]),
        ({"values": ["my:c"], "replace": True}, ["my:c"]),
        ({"values": [], "remove": ["a"]}, ["b"]),
    ],
)
def test_tags_are_merged_unless_replaced(tmp_path, tag, members):
    game = {"tags/item/planks": {"values": ["minecraft:oak_planks"]}, "tags/item/all": {"values": ["a", "b"]}}
    game["loot_table/t"] = table(pool({"type": "tag", "name": "all", "expand": True}))
    deck = stacked(tmp_path, game, {"tags/item/all": tag})
    assert means(deck) == dict.fromkeys(members, 1 / len(members))
    assert not deck.source.remarks


def test_a_base_must_be_a_pack(tmp_path):
    folder = written(tmp_path / "pack", {"loot_table/t": table()})
    with pytest.raises(UsageError, match="gone: there is no such file"):
        lw.load(folder, base=[tmp_path / "gone"])
    with pytest.raises(UsageError, match=r"server\.jar: not a data pack"):
        lw.load(folder, base=[zipped(tmp_path / "server.jar", {"version.json": "{}"})])


@pytest.mark.parametrize("generated", ["src/generated/resources", "src/main/generated"])
def test_a_checkout_is_one_pack(tmp_path, generated):
    own = table(pool(nested("inner")), pool({"type": "tag", "name": "my:gems"}))
    written(tmp_path / "mod" / generated, {"loot_table/t": own}, meta="")
    written(tmp_path / "mod/src/main/resources", {"loot_table/inner": table(pool(item("a")))})
    written(tmp_path / "mod/src/main/resources", {"tags/item/gems": {"values": ["b"]}}, "my")
    written(tmp_path / "mod/build/resources/main", {"loot_table/t": table()})
    archive = shutil.make_archive(tmp_path / "source", "zip", tmp_path, "mod")
    for path in ("mod", "mod/src", f"mod/{generated}", f"mod/{generated}/data/minecraft/loot_table/t.json", archive):
        assert means(lw.load(tmp_path / path)) == {"a": 1, "b": 1}


def test_two_packs_side_by_side_are_not_one(tmp_path):
    for loader in ("fabric", "forge"):
        written(tmp_path / loader / "src/main/resources", {"loot_table/t": table()})
    with pytest.raises(UsageError, match="holds several data packs"):
        lw.load(tmp_path)


def test_a_mod_s_condition_is_a_switch(pack):
    shears, axe = ({"condition": "mod:tool_can", "action": each} for each in ("shear", "chop"))
    deck = pack(pool(item("a", conditions=[shears])), pool(item("b", conditions=[axe])))
    assert means(deck) == {}
    assert means(deck, mod_tool_can_action_shear=True) == {"a": 1}
    assert deck.source.remarks == [
        "Took mods' conditions for switches, false unless set: mod_tool_can_action_shear, mod_tool_can_action_chop."
    ]


@pytest.mark.parametrize(
    "condition",
    [
        {"condition": "mod:random_day"},
        {"condition": "mod:config", "key": "dropChance"},
        {"condition": "mod:one_in", "n": 5},
        {"condition": "mod:one_in", "n": "5"},
        {"condition": "mod:wrapped", "inner": BY_PLAYER},
    ],
)
def test_one_that_may_be_random_is_not(pack, condition):
    with pytest.raises(lw.DeckError, match="it may be random"):
        pack(pool(item("a", conditions=[condition])))


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("sum-const", {}, {"a": 1}),
        ("tag-merge-tool", {"tool": "diamond_pickaxe", "tool_in_pickaxes": True}, {"a": 1}),
        ("tag-remove", {}, {"diamond": 1}),
        ("scores-two", {"score_hp": 1}, {"a": 1}),
        ("smelt-count", {}, {"cooked_beef": 1}),
        ("book-levels", {}, {"enchanted_book": 1}),
        ("empty-ref", {}, {"stone": 0.5}),
        ("neoforge-cond", {}, {"stone": 1}),
        ("match-block", {}, {}),
        ("match-block", {"block_age": 7}, {"wheat": 1}),
        ("list-value", {}, {"stone": 2}),
        ("terms-str", {}, {"stone": 0.5}),
    ],
)
def test_packs_that_are_easy_to_misread(shared, name, inputs, expected):
    assert means(lw.load(shared / "faults/minecraft" / name), "a", **inputs) == expected
