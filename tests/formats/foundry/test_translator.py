import json
import random
import re
from collections import Counter
from fractions import Fraction
from html.parser import HTMLParser

import jsonschema
import pytest

import lootwright as lw
from lootwright.balance.converting import convert
from lootwright.formats.foundry.dice import from_foundry

ID = {"type": "string", "pattern": "^[a-zA-Z0-9]{16}$"}
TEXT, SWITCH, FLAGS = {"type": "string"}, {"type": "boolean"}, {"additionalProperties": {"type": "object"}}
IMAGE = {"type": "string", "pattern": r"\.(svg|png|webp|jpg)$"}
RESULT = {  # the fields of version 13
    "properties": {
        "_id": ID,
        "type": {"enum": ["text", "document"]},
        "name": TEXT,
        "img": IMAGE,
        "description": TEXT,
        "documentUuid": TEXT,
        "weight": {"type": "integer", "minimum": 1},
        "range": {"items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
        "drawn": SWITCH,
        "flags": FLAGS,
    },
    "required": ["_id", "type", "name", "weight", "range"],
    "additionalProperties": False,
}
TABLE = jsonschema.Draft202012Validator(
    {
        "properties": {
            "_id": ID,
            "name": {"type": "string", "minLength": 1},
            "img": IMAGE,
            "description": TEXT,
            "results": {"items": RESULT},
            "formula": TEXT,
            "replacement": SWITCH,
            "displayRoll": SWITCH,
            "flags": FLAGS,
            "_stats": {"type": "object"},
        },
        "required": ["_id", "name", "results", "formula"],
        "additionalProperties": False,
    }
)


@pytest.fixture
def converted(tmp_path):
    """The documents, by name."""

    def run(deck, **inputs):
        convert(lw.Deck(deck, inputs) if isinstance(deck, dict) else deck, tmp_path / "out.json", to="foundry")
        documents = json.loads((tmp_path / "out.json").read_text("utf-8"))
        documents = documents if isinstance(documents, list) else [documents]
        for each in documents:
            TABLE.validate(each)
            assert len({result["_id"] for result in each["results"]}) == len(each["results"])
            assert all(result["range"] == sorted(result["range"]) for result in each["results"])
        return {each["name"]: each for each in documents}

    return run


def draws(documents, table, item, depth=0):
    """The chance of each number of one item in a draw, by Foundry's rules, with none of the reader."""
    assert depth <= 5
    by_uuid, faces = {f"RollTable.{each['_id']}": each for each in documents.values()}, int(table["formula"][2:])
    edges = sorted({1, faces + 1, *(end + at for each in table["results"] for at, end in enumerate(each["range"]))})
    chances = Counter()
    for low, after in zip(edges, edges[1:], strict=False):  # noqa: RUF007
        given = [each for each in table["results"] if each["range"][0] <= low <= each["range"][1]]
        assert given
        sums = {0: Fraction(after - low, faces)}
        for result in given:
            link, more = result.get("documentUuid"), Counter()
            part = draws(documents, by_uuid[link], item, depth + 1) if link else {int(result["name"] == item): 1}
            for have, chance in sums.items():
                more.update({have + count: chance * each for count, each in part.items()})
            sums = more
        chances.update(sums)
    return chances


def random_table(rng, below):
    entries, is_first = [], rng.random() < 0.2
    for _ in range(rng.randint(1, 4)):
        gives = [{"item": "a"}, {"item": "b"}, {"nothing": True}]
        gives += [{"table": each, "quantity": rng.choice([1, 2, "0..2"])} for each in below]
        ways = [{"chance": rng.choice(["1/3", "15%", "100%"])}, {"always": True}]
        ways += [] if is_first else [{"weight": rng.choice([1, 3, 0.25, "2/7"])}] * 4
        entries.append(rng.choice(gives) | rng.choice(ways))
    picks = f"{rng.choice([1, 1, 2, '(0..2)', '1d3'])} + {sum('always' in each for each in entries)}"
    return {"entries": entries, **({"mode": "first"} if is_first else {"picks": picks})}


@pytest.mark.parametrize("seed", range(40))
def test_foundry_would_draw_as_the_deck_does(converted, seed):
    rng = random.Random(seed)
    deck = lw.Deck({"top": random_table(rng, ["low"]), "low": random_table(rng, []), "spare": ["a"]})
    documents, odds = converted(deck), deck.odds("top")
    wanted = {count: chance for count, chance in odds["a"].distribution.items() if chance} if "a" in odds else {0: 1}
    assert draws(documents, documents["top"], "a") == pytest.approx(wanted)


def test_a_plain_table_is_one_document_that_normalize_would_keep(converted, tmp_path):
    [table] = converted({"t": {"entries": [{"item": "a", "weight": "1/3"}, {"nothing": True, "weight": 0.5}]}}).values()
    assert table["formula"] == "1d5"
    assert [(it["name"], it["range"], it["weight"]) for it in table["results"]] == [
        ("a", [1, 2], 2),
        ("Nothing", [3, 5], 3),
    ]
    assert (tmp_path / "out.json").read_text().startswith("{")


@pytest.mark.parametrize(
    ("quantity", "line"),
    [
        (3.5, "3"),
        ("2..5", "[[1d4+1]]"),
        ("(0..2) * d%", "[[(1d3-1) * d100]]"),
        ("3d6 / 2", "[[floor(3d6 / 2)]]"),
        ("1d6!", "[[1d6x]]"),
        ("4d6r1kh3", "[[4d6r1kh3]]"),
    ],
)
def test_a_count_is_an_inline_roll(converted, quantity, line):
    [result] = converted({"t": {"entries": [{"item": "Potion (2 doses)", "quantity": quantity}]}})["t"]["results"]
    assert (result["name"], result["description"]) == ("Potion (2 doses)", f"<p>× {line}</p>")


def test_stock_is_drawing_without_replacement(converted):
    bag = {"entries": [{"item": "a", "weight": "2 * left", "stock": 2}, {"nothing": True, "stock": 1}]}
    boss = {"entries": ["gold", {"item": "crown", "chance": "1/200", "stock": 1}]}
    documents = converted({"bag": bag, "boss": boss})
    assert {name: each["replacement"] for name, each in documents.items()} == {
        "bag": False,
        "boss": True,
        "boss (crown)": False,
    }
    assert [each["range"] for each in documents["bag"]["results"]] == [[1, 2], [3, 4], [5, 5]]


def test_ids_outlive_an_edit(converted):
    old, new = converted({"t": {"a": 1, "b": 1}})["t"], converted({"u": ["x"], "t": {"c": 1, "b": 5}})["t"]
    assert (old["_id"], old["results"][1]["_id"]) == (new["_id"], new["results"][1]["_id"])


@pytest.mark.parametrize(
    "text",
    ["<img src=x onerror=go()>", "[[2d4]] rats", "@UUID[Macro.a]{Run}", "a &amp; b", "<p>a</p><script>go()</script>"],
)
def test_text_stays_text(converted, text):
    entries = [{"item": text}, {"item": "plain", "data": {"description": text}}]
    for result in converted({"t": {"entries": entries}})["t"]["results"]:
        parser, tags, pieces = HTMLParser(), [], []
        parser.handle_starttag, parser.handle_data = (lambda tag, _, tags=tags: tags.append(tag)), pieces.append
        parser.feed(result["description"])
        assert "".join(pieces) == text
        assert set(tags) <= {"p", "span"}
        assert not any(re.search(r".\[|\[.", each) for each in pieces)  # Foundry enriches each piece by itself
        assert result["name"] in ("", "plain")


def test_what_has_no_field_is_kept_and_told(tmp_path):
    entries = [{"item": "a", "tags": ["rare"], "data": {"price": 5, "img": "sword"}}, {"item": "b", "weight": 0}]
    notes = convert(lw.Deck({"t": {"entries": entries}}), tmp_path / "out.json", to="foundry")
    [result] = json.loads((tmp_path / "out.json").read_text())["results"]
    assert result["flags"] == {"lootwright": {"tags": ["rare"], "data": {"price": 5, "img": "sword"}}}
    assert "never drop: b" in notes[1]
    assert "flags.lootwright" in notes[2]


@pytest.fixture
def module(write, tmp_path):
    again = {"type": 2, "collection": "my.tables", "resultId": "t" * 16, "text": "Again", "range": [12, 12]}
    results = [
        {"type": 0, "text": '<p class="x">[[2d4]] @UUID[Actor.a1]{rats}</p>', "range": [2, 6], "img": "rat.png"},
        {"type": 2, "collection": "my.gear", "resultId": "i" * 16, "text": "Rope", "range": [7, 8]},
        {"type": 0, "text": "@UUID[Item.i2]", "range": [9, 11]},
        again,
        {**again, "range": [13, 99]},
    ]
    table = {"_id": "t" * 16, "name": "T", "formula": "2d6", "img": "t.svg", "description": "<p>Ours</p>"}
    write(json.dumps({**table, "results": results}), "my/t.json")
    write('{"_id": "i2", "name": "Lamp"}', "my/lamp.json")
    return lw.load(tmp_path / "my")


def test_a_table_from_foundry_goes_back_whole(converted, module):
    table = converted(module)["T"]
    assert [table[key] for key in ("_id", "formula", "img", "description")] == ["t" * 16, "2d6", "t.svg", "<p>Ours</p>"]
    assert [(it["name"], it["description"], it.get("documentUuid"), it.get("img")) for it in table["results"]] == [
        ("", '<p class="x">[[2d4]] @UUID[Actor.a1]{rats}</p>', None, "rat.png"),
        ("Rope", "", f"Compendium.my.gear.{'i' * 16}", None),
        ("", "@UUID[Item.i2]{Lamp}", None, None),
        *[("Again", "", f"RollTable.{'t' * 16}", None)] * 2,
    ]


def test_an_edited_one_keeps_images_links_and_descriptions(converted, module):
    rats, rope, lamp, _ = module.tables["T"].entries
    table = converted(lw.Deck({"T": [rats.replace(quantity="3d4"), rope, lamp]}, include=[module]))["T"]
    assert (table["formula"], table["img"]) == ("1d35", "t.svg")
    assert [(it["name"], it["description"], it.get("documentUuid"), it.get("img")) for it in table["results"]] == [
        ("", '<p class="x">[[3d4]] @UUID[Actor.a1]{rats}</p>', None, "rat.png"),
        ("Rope", "", f"Compendium.my.gear.{'i' * 16}", None),
        ("Lamp", "@UUID[Item.i2]", None, None),
    ]


def chain(depth):
    return {f"t{at}": {"entries": ["x", {"table": f"t{at + 1}"}]} for at in range(1, depth)} | {f"t{depth}": ["x"]}


def test_six_tables_deep_fit_and_seven_do_not(converted):
    assert len(converted(chain(6))) == 6
    with pytest.raises(lw.UsageError, match=r'table "t1", entry 2 \("t2"\): "table" does not fit.*6 deep'):
        converted(chain(7))


@pytest.mark.parametrize(
    ("keys", "entry", "key"),
    [
        ({}, {"item": "b", "when": "level > 1"}, "when"),
        ({}, {"item": "b", "weight": "level"}, "weight"),
        ({}, {"item": "b", "weight": 1e-12}, "weight"),
        ({}, {"item": "b", "chance": "prd(5%)"}, "chance"),
        ({}, {"item": "b", "quantity": "level"}, "quantity"),
        ({}, {"item": "b", "quantity": "binomial(3, 0.5)"}, "quantity"),
        ({}, {"item": "b", "values": {"hp": "2d6"}}, "values"),
        ({}, {"item": "b", "text": "a {2d6} b"}, "text"),
        ({}, {"item": "b", "cost": 2}, "cost"),
        ({}, {"item": "b", "data": {"kind": int}}, "data"),
        ({}, {"item": "b", "chance": "5%", "stock": 2}, "stock"),
        ({"picks": 2}, {"item": "b", "unique": True}, "unique"),
        ({}, {"table": "t"}, "table"),
        ({}, {"table": "spent"}, "table"),
        ({}, {"table": "spent", "chance": "5%", "quantity": 2}, "table"),
        ({}, {"table": "spent", "chance": "5%", "quantity": 500}, "quantity"),
        ({"picks": "level"}, None, "picks"),
        ({"max_drops": 1}, None, "max_drops"),
        ({"once": True}, None, "once"),
    ],
)
def test_what_does_not_fit_is_named(converted, tmp_path, keys, entry, key):
    tables = {"t": {"entries": ["a", entry or "b"], **keys}, "spent": {"entries": [{"item": "x", "stock": 1}]}}
    with pytest.raises(lw.UsageError, match=rf'^table "t"{", entry 2 [^:]*" if entry else ""}: "{key}" does not fit'):
        converted(tables, level=1)
    assert not (tmp_path / "out.json").exists()


def test_only_its_own_roll_tables_are_replaced_and_never_an_input(module, write, tmp_path):
    table = (tmp_path / "my/t.json").read_text()
    for _ in range(2):
        convert(module, tmp_path / "ours.json", to="foundry")
    for path in (
        write(table, "theirs.json"),
        write(f'[{table}, {{"name": "Actor"}}]', "mixed.json"),
        tmp_path / "my/t.json",
    ):
        before = path.read_bytes()
        with pytest.raises(lw.UsageError, match="--force"):
            convert(module, path, to="foundry")
        assert path.read_bytes() == before
    convert(module, tmp_path / "mixed.json", to="foundry", force=True)
    assert list(lw.load(tmp_path / "mixed.json").tables) == ["T"]


@pytest.mark.parametrize(
    ("quantity", "written"),
    [
        ("3d6!cs=6", "3d6x6cs=6"),  # Foundry takes letters that follow each other for one modifier
        ("3d6r1!cs>=5 + 1d4!", "3d6r1x6cs&gt;=5 + 1d4x"),
        ("6d10cs>=8", "6d10cs&gt;=8"),
        ("3d6r<3", "3d6r&lt;3"),
        ("4d6r1kh3", "4d6r1kh3"),
        ("4d6kh0 + 1", None),
        ("4dFcs>0", None),
        ("1000d2", None),
    ],
)
def test_dice_are_written_as_foundry_reads_them(tmp_path, quantity, written):
    deck, path = lw.Deck({"t": [lw.Entry("gem", quantity=quantity)]}), tmp_path / "out.json"
    if written is None:
        with pytest.raises(lw.UsageError, match='"quantity" does not fit'):
            convert(deck, path, to="foundry")
    else:
        convert(deck, path, to="foundry")
        assert f"<p>× [[{written}]]</p>" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("2d6x6", "2d6!"), ("2d6x>=6 + 1", "2d6! + 1"), ("4d6kh0", "4d6kh1"), ("4d6r1dl", "4d6r1kh3"), ("2d20kl", "2d20kl1"),
     ("2d6x5", "2d6x5"), ("2d6x6=6", "2d6x6=6"), ("2d6x66", "2d6x66"), ("3d6xcs=6", "3d6xcs=6")],
)  # fmt: skip
def test_dice_are_read_as_foundry_rolls_them_or_left_to_be_refused(theirs, ours):
    assert from_foundry(theirs) == ours


@pytest.mark.parametrize(
    "text", ["[[6d10cs>=8]] gems", "<p>[[/r 6d10cs&gt;=8]] gems</p>", "gems<p>× [[6d10cs>=8]]</p>"]
)
def test_a_pool_of_dice_counts_a_result(write, text):
    table = {"name": "t", "formula": "1d1", "results": [{"type": "text", "description": text, "range": [1, 1]}]}
    assert lw.load(write(json.dumps(table), "t.json")).odds()["gems"].mean == pytest.approx(1.8)
