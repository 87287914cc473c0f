"""Writing weights, chances and quantities back to a pack."""

import json

import pytest

import lootwright as lw
from lootwright.balance.amending import NotWhole, write_back
from lootwright.errors import UsageError
from tests.formats.minecraft.packs import (
    BY_PLAYER,
    between,
    chance,
    contents,
    count,
    item,
    means,
    nested,
    pool,
    table,
    written,
    zipped,
)

FILE = "data/minecraft/loot_table/t.json"
LOOTED = {
    "condition": "random_chance_with_enchanted_bonus",
    "enchantment": "looting",
    "unenchanted_chance": 0.1,
    "enchanted_chance": {"type": "linear", "base": 0.2, "per_level_above_first": 0.1},
}
SURVIVES = {"condition": "survives_explosion"}
DECAY = {"function": "explosion_decay"}


def amend(path, name="t", position=0, base=(), whole=None, **keys):
    deck = lw.load(path, base=base)
    entries = list(deck.tables[name := f"minecraft:{name}"].entries)
    entries[position] = entries[position].replace(**keys)
    edited = lw.Deck({**deck.tables, name: deck.tables[name].replace(entries=entries)}, deck.inputs)
    return write_back(deck, edited, whole=whole)


@pytest.fixture
def amended(tmp_path):
    """The table's file after a change: bytes for bytes, and a document for a document."""

    def change(document, files=None, **keys):
        folder = written(tmp_path / "pack", {"loot_table/t": document, **(files or {})})
        amend(folder, **keys)
        data = (folder / FILE).read_bytes()
        return data if isinstance(document, bytes) else json.loads(data)

    return change


LAYOUTS = {
    "spaces": lambda document: json.dumps(document, indent=2, ensure_ascii=False).encode(),
    "windows": lambda document: json.dumps(document, indent="\t").replace("\n", "\r\n").encode("utf-8-sig") + b"\r\n",
    "one line": lambda document: json.dumps(document).encode(),
    "minified": lambda document: json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode(),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    ("before", "keys", "after"),
    [
        ({"weight": 3}, {"weight": 12}, {"weight": 12}),
        ({"weight": 3.0}, {"weight": 12}, {"weight": 12.0}),
        ({}, {"weight": 12}, {"weight": 12}),
        ({"weight": 3, "quality": 2}, {"weight": "floor(5 - 1 * luck)"}, {"weight": 5, "quality": -1}),
        ({}, {"quantity": "2..4", "weight": 2}, {"weight": 2, "functions": [count(between(2, 4))]}),
        ({"functions": [count(2)]}, {"quantity": "2..4"}, {"functions": [count(between(2, 4))]}),
        ({"functions": [count(between(1, 2))]}, {"quantity": 5}, {"functions": [count(5)]}),
        ({"functions": [count(between(1, 2))]}, {"quantity": "3..5"}, {"functions": [count(between(3, 5))]}),
        (
            {"functions": [DECAY]},
            {"quantity": "binomial(3, 1 / max(1, explosion_radius))"},
            {"functions": [count(3), DECAY]},
        ),
    ],
)
def test_every_other_byte_is_kept(amended, layout, before, keys, after):
    def holding(entry):
        return layout(table(pool({"type": "item", "name": "a", **entry}, item("b")), comment="é 🎲"))

    assert amended(holding(before), **keys) == holding(after)


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ([chance(0.25)], "10%", [chance(0.1)]),
        ([chance(0.25)], "1/3", [chance(1 / 3)]),
        ([chance(0.5), chance(0.5)], "0.4", [chance(0.8), chance(0.5)]),
        ([BY_PLAYER], "1/128", [BY_PLAYER, chance(1 / 128)]),
        ([SURVIVES], "0.3 / max(1, explosion_radius)", [SURVIVES, chance(0.3)]),
        (
            [LOOTED],
            "clamp(0.15 if looting <= 0 else 0.2 + 0.1 * (looting - 1), 0, 1)",
            [LOOTED | {"unenchanted_chance": 0.15}],
        ),
        (
            [{"condition": "random_chance_with_looting", "chance": 0.1, "looting_multiplier": 0.1}],
            "clamp(0.1 + 0.05 * looting, 0, 1)",
            [{"condition": "random_chance_with_looting", "chance": 0.1, "looting_multiplier": 0.05}],
        ),
        (
            [{"condition": "table_bonus", "enchantment": "fortune", "chances": [0.1, 0.1, 1]}],
            "[0.1, 0.5, 1][min(fortune, 2)]",
            [{"condition": "table_bonus", "enchantment": "fortune", "chances": [0.1, 0.5, 1]}],
        ),
    ],
)
def test_chances(amended, before, new, after):
    assert amended(table(pool(item("a"), conditions=before)), chance=new) == table(pool(item("a"), conditions=after))


def test_the_chance_of_one_of_several_alternatives(amended):
    def holding(share):
        return table(pool({"type": "alternatives", "children": [item("a", conditions=[chance(share)]), item("b")]}))

    assert amended(holding(0.5), chance="0.2") == holding(0.2)


def test_tune_varies_the_chance_and_not_the_explosion(tmp_path, run):
    def holding(share):
        apples = {"condition": "table_bonus", "enchantment": "fortune", "chances": [share, 0.5]}
        return table(pool(item("apple"), conditions=[SURVIVES, apples]))

    folder = written(tmp_path / "pack", {"loot_table/t": holding(0.01)})
    assert run("tune", folder, "--item", "apple", "--chance", "2%", "--write").exit_code == 0
    assert json.loads((folder / FILE).read_text()) == holding(0.02)


def test_a_pool_s_rolls(amended):
    def holding(rolls):
        return table(pool(item("a"), item("b"), rolls=rolls, conditions=[BY_PLAYER]))

    assert amended(holding(1), quantity="2..3") == holding(between(2, 3))


def test_dice_are_added_one_by_one(amended):
    dice = [count(between(1, 6)), count(between(1, 6), add=True)]
    assert amended(table(pool(item("a", count(2)))), quantity="2d6") == table(pool(item("a", *dice)))


def test_new_keys_are_in_the_pack_s_own_schema(amended):
    named, player = {"type": "set_name", "name": "x"}, {"type": "killed_by_player"}
    after = amended(
        table(pool({"type": "item", "name": "a", "modifier": named}, condition=player)), chance=0.5, quantity=2
    )
    entry = {"type": "item", "name": "a", "modifier": [named, {"type": "minecraft:set_count", "count": 2}]}
    both = {"type": "minecraft:all_of", "terms": [player, {"type": "minecraft:random_chance", "chance": 0.5}]}
    assert after == table(pool(entry, condition=both))
    bare = amended(table(pool({"type": "item", "name": "a"})), {"loot_table/other": after}, quantity=2)
    assert "modifier" in bare["pools"][0]["entries"][0]


def test_an_item_s_forms_change_together(tmp_path):
    smelt = {"function": "furnace_smelt", "conditions": [BY_PLAYER]}
    folder = written(tmp_path / "pack", {"loot_table/t": table(pool(item("beef", smelt), item("b")))})
    assert "also gives minecraft:beef" in amend(folder, weight=3, quantity=2).notes[0]
    assert means(lw.load(folder)) == {"cooked_beef": 1.5, "b": 0.25}
    assert means(lw.load(folder), killed_by_player=False) == {"beef": 1.5, "b": 0.25}


def test_weights_are_whole(amended):
    document = table(pool(item("a"), item("b", weight=2)))
    with pytest.raises(NotWhole):
        amended(document, weight=1.5)
    assert amended(document, weight=1.5, whole="scale") == table(pool(item("a", weight=15), item("b", weight=20)))


@pytest.mark.parametrize(
    ("document", "keys", "message"),
    [
        (
            table(pool({"type": "tag", "items": ["a", "b"], "expand": True})),
            {"weight": 2},
            "2 entries share it",
        ),
        (table(pool(item("a"), item("b"), rolls=2, conditions=[BY_PLAYER])), {"quantity": 3}, "are the picks of"),
        (table(pool(item("a"), item("b"))), {"weight": 2**31}, "less than 2"),
        (table(pool(item("a", quality=1), item("b"))), {"weight": "floor(1.5 + 1 * luck)"}, "whole numbers"),
        (table(pool(item("a"), condition="half")), {"chance": 0.9}, "a predicate's file"),
        (table(pool(item("a"), conditions=[LOOTED])), {"chance": 0.9}, "only its numbers"),
        (table(pool(item("a", count(2), DECAY))), {"quantity": 5}, "other functions shape it"),
        (table(pool(item("a"), item("b"), functions=[count(2)])), {"quantity": 3}, "other functions shape it"),
    ],
)
def test_what_the_file_cannot_say_is_refused(amended, tmp_path, document, keys, message):
    with pytest.raises(UsageError, match=message):
        amended(document, {"predicate/half": chance(0.5)}, **keys)
    assert json.loads((tmp_path / "pack" / FILE).read_text()) == document


@pytest.fixture
def jar(tmp_path):
    files = {f"data/minecraft/loot_tables/{name}.json": json.dumps(table(pool(item("a"), item("b")))) for name in "tuv"}
    return zipped(tmp_path / "mod.jar", files | {"pack.mcmeta": '{"pack": {"pack_format": 9}, "filter": {}}'})


def test_a_jar_gets_a_pack_that_overrides_it(jar, tmp_path):
    before, tuned = jar.read_bytes(), tmp_path / "mod-tuned.zip"
    result = amend(jar, weight=3)
    assert result.files == [str(tuned)]
    assert "datapacks folder" in result.notes[0]
    assert sorted(contents(tuned)) == ["data/minecraft/loot_tables/t.json", "pack.mcmeta"]
    meta = json.loads(contents(tuned)["pack.mcmeta"])
    assert (meta["pack"]["pack_format"], "filter" in meta) == (9, False)
    amend(jar, "u", weight=4)
    amend(jar, "u", weight=9)
    amend(tuned, "t", 1, base=[jar], weight=2)
    amend(tuned, "v", base=[jar], quantity=2)
    deck = lw.load(tuned, base=[jar])
    assert [deck.odds(name)["minecraft:a"].mean for name in "tuv"] == pytest.approx([0.6, 0.9, 1])
    assert jar.read_bytes() == before


def test_an_earlier_change_to_the_same_table_is_not_lost(jar, tmp_path):
    amend(jar, weight=3)
    before = (tmp_path / "mod-tuned.zip").read_bytes()
    with pytest.raises(UsageError, match="holds an earlier change") as error:
        amend(jar, position=1, weight=2)
    assert f"read from: {jar.with_name('mod-tuned.zip')} --base {jar}" in error.value.fix
    assert (tmp_path / "mod-tuned.zip").read_bytes() == before


@pytest.mark.parametrize("files", [None, {"pack.mcmeta": "{}"}])
def test_another_file_of_that_name_is_left_alone(jar, tmp_path, files):
    other = tmp_path / "mod-tuned.zip"
    zipped(other, files) if files else other.write_text("notes")
    before = other.read_bytes()
    with pytest.raises(UsageError, match="holds something other than"):
        amend(jar, weight=3)
    assert other.read_bytes() == before


def test_a_base_is_never_touched(tmp_path):
    base = written(tmp_path / "base", {"loot_table/inner": table(pool(item("a"), item("b")))})
    folder = written(tmp_path / "mine", {"loot_table/t": table(pool(nested("inner")))})
    before = contents(base), contents(folder)
    amend(folder, "inner", base=[base], weight=3)
    assert (contents(base), contents(folder)) == before
    assert means(lw.load(tmp_path / "mine-tuned.zip", base=[base, folder])) == {"a": 0.75, "b": 0.25}


def test_an_override_keeps_the_overlay(tmp_path):
    meta = {"pack": {"pack_format": 48}, "overlays": {"entries": [{"directory": "new", "formats": 48}]}}
    files = {f"My Pack/{layer}{FILE}": json.dumps(table(pool(item("a"), item("b")))) for layer in ("", "new/")}
    amend(zipped(tmp_path / "pack.zip", files | {"My Pack/pack.mcmeta": json.dumps(meta)}), weight=3)
    assert sorted(contents(tmp_path / "pack-tuned.zip")) == [f"new/{FILE}", "pack.mcmeta"]
