import json
import shutil
from importlib import import_module

import pytest
import yaml

import lootwright as lw
from lootwright import extras
from lootwright.balance.amending import write_back
from lootwright.formats.foundry.packs import PLYVEL
from tests.conftest import lacking


def table(name, *items, identity=None, **keys):
    results = [
        {"_id": f"r{at}", "range": [at, at], **({"type": 0, "text": each} if isinstance(each, str) else each)}
        for at, each in enumerate(items, 1)
    ]
    return {"_id": identity or name, "name": name, "formula": f"1d{len(items)}", "results": results, **keys}


def lines(*documents):
    return "".join(json.dumps(each) + "\n" for each in documents)


def apart(document):
    """As LevelDB has it."""
    results = {f"!tables.results!{document['_id']}.{each['_id']}": each for each in document["results"]}
    return {f"!tables!{document['_id']}": {**document, "results": [it["_id"] for it in results.values()]}, **results}


def manifest(**types):
    packs = [{"name": name, "path": f"./packs/{name}.db", "type": kind} for name, kind in types.items()]
    return json.dumps({"id": "my", "packs": packs})


def contents(path):
    deck = lw.load(path)
    return {name: sorted(deck.odds(name)) for name in deck.tables}


@pytest.fixture
def leveldb(tmp_path):
    try:
        plyvel = import_module(PLYVEL)
    except ImportError:
        lacking("the leveldb extra")

    def make(name, records, deleted=()):
        (tmp_path / name).mkdir(parents=True)
        with plyvel.DB(str(tmp_path / name), create_if_missing=True) as database:
            for key, value in records.items():
                database.put(key.encode(), json.dumps(value).encode())
            database.compact_range(start=b"!", stop=b"~")
            for key in deleted:
                database.delete(key.encode())
        return tmp_path / name

    return make


def test_later_lines_of_a_nedb_pack_replace_and_delete(write):
    index, gone = {"$$indexCreated": {"fieldName": "name"}}, {"$$deleted": True, "_id": "B"}
    text = lines(table("A", "old"), table("B", "b"), index, table("A", "new"), gone)
    assert contents(write("\ufeff" + text.replace("\n", "\r\n"), "tables.db")) == {"A": ["new"]}


def test_a_broken_line_is_named(write):
    path = write(lines(table("A", "a")) + '{"_id": "B", "res\n' + lines(table("C", "c")), "tables.db")
    assert list(contents(path)) == ["A", "C"]
    assert f"Could not read {path}:2" in lw.load(path).source.remarks[0]


def test_a_database_is_not_a_pack_and_does_not_replace_one(write, tmp_path):
    deck, pack = lw.Deck({"t": {"x": 1}}), write(lines(table("A", "a")), "tables.db")
    lw.save(deck, tmp_path / "deck.db")
    assert contents(tmp_path / "deck.db") == {"t": ["x"]}
    with pytest.raises(lw.LootwrightError):
        lw.save(deck, pack)
    assert contents(pack) == {"A": ["a"]}


def test_one_yaml_file(write):
    assert contents(write(yaml.safe_dump(table("A", "no", "007")), "a.yml")) == {"A": ["007", "no"]}


@pytest.mark.parametrize("zipped", [False, True])
def test_a_module_of_several_packs_and_other_files(write, tmp_path, zipped):
    link = {"type": 2, "collection": "my.more", "resultId": "B", "text": "Renamed"}
    write(manifest(loot="RollTable", more="RollTable", gear="Item"), "my/module.json")
    write(lines(table("A", link, "@UUID[Compendium.my.gear.Item.i1]")), "my/packs/loot.db")
    write(lines({"_id": "i1", "name": "Rope"}), "my/packs/gear.db")
    write(yaml.safe_dump(table("B", "b")), "my/src/more/b.yml")
    write(json.dumps({"name": "Quest", "tables": [table("C", "c")]}), "my/src/quest.json")
    write(json.dumps(table("D", "d")).encode("utf-16"), "my/src/wide.json")
    write('{"results": [1, 2]}', "my/report.json")
    write("{ broken", "my/lang/en.json")
    write(b"\xd0\xcf\x11\xe0 results:", "my/art/Thumbs.db")
    write(json.dumps(table("Other", "x")), "my/node_modules/other/a.json")
    path = shutil.make_archive(tmp_path / "my", "zip", tmp_path, "my") if zipped else tmp_path / "my"
    assert contents(path) == {"A": ["Rope", "b"], "B": ["b"], "C": ["c"], "D": ["d"]}
    assert lw.load(path).source.remarks == []


def test_a_module_that_is_partly_readable_says_so(write, tmp_path):
    write(manifest(loot="RollTable", absent="RollTable"), "my/module.json")
    write(lines(table("A", "a")), "my/packs/loot.db")
    broken = write('{"name": "B", "results": [', "my/b.json")
    unread, absent = lw.load(tmp_path / "my").source.remarks
    assert unread.startswith(f"Could not read {broken}:1: not valid JSON")
    assert absent == "The manifest lists packs of tables that are not here: my.absent."


def test_the_manifest_says_what_an_old_link_leads_to(write, tmp_path):
    write(manifest(loot="RollTable", more="RollTable", tables="Item"), "my/module.json")
    links = [{"type": 2, "collection": f"my.{pack}", "resultId": "x", "text": "Oak"} for pack in ("tables", "more")]
    write(lines(table("Furniture", links[0]), table("Trees", links[1])), "my/packs/loot.db")
    assert contents(tmp_path / "my") == {"Furniture": ["Oak"]}
    assert "not here" in lw.load(tmp_path / "my").unreadable["Trees"].cause


def test_a_shared_id_is_looked_for_in_the_pack_that_the_link_names(write, tmp_path):
    def link(pack):
        return {"type": "document", "documentUuid": f"Compendium.my.{pack}.RollTable.same"}

    write(lines(table("A", link("red")), table("B", link("blue")), table("C", link("other"))), "my/a.db")
    write(lines(table("Red", "r", identity="same")), "my/red.db")
    write(lines(table("Blue", "b", identity="same")), "my/blue.db")
    assert contents(tmp_path / "my") == {"A": ["r"], "B": ["b"], "Red": ["r"], "Blue": ["b"]}
    assert "several tables" in lw.load(tmp_path / "my").unreadable["C"].cause


def test_sources_with_a_file_for_each_result(write, tmp_path):
    for key, document in apart(table("A", "a", "b")).items():
        last = write(json.dumps({**document, "_key": key}), f"my/{key}.json")
    assert contents(tmp_path / "my") == {"A": ["a", "b"]}
    last.unlink()
    with pytest.raises(lw.DeckError, match='its result "r2" is not here'):
        lw.load(tmp_path / "my")


def test_sources_outrank_the_pack_that_was_built_from_them(write, tmp_path):
    write(lines(table("A", "old"), table("B", "b")), "my/packs/loot.db")
    write(json.dumps([table("A", "new"), table("B", "b")]), "my/src/a.json")
    assert contents(tmp_path / "my") == {"A": ["new"], "B": ["b"]}
    assert lw.load(tmp_path / "my").source.remarks == ["Took the sources of A, though a pack has other versions."]


def test_leveldb_is_read_and_left_as_it_was(leveldb, write, tmp_path):
    records = (
        apart(table("A", "a", "@UUID[Item.i1]")) | apart(table("B", "b")) | {"!items!i1": {"_id": "i1", "name": "Rope"}}
    )
    pack = leveldb("my/packs/loot", records, deleted=apart(table("B", "b")))
    write(lines(table("Stale", "s")), "my/packs/loot.db")
    write((pack / "CURRENT").read_text().replace("\n", "\r\n"), "my/packs/loot/CURRENT")
    write("junk", "my/packs/loot/lost/MANIFEST-000001")
    before = {each: each.read_bytes() for each in pack.iterdir() if each.is_file()}
    for path in (pack, tmp_path / "my", shutil.make_archive(tmp_path / "my", "zip", tmp_path / "my")):
        assert contents(path) == {"A": ["Rope", "a"]}
        assert lw.load(path).source.remarks == []
    deck = lw.load(pack)
    with pytest.raises(lw.UsageError, match=r"(?s)in a LevelDB pack.*fvtt package unpack"):
        write_back(
            deck,
            lw.Deck({"A": deck.tables["A"].replace(entries=[it.replace(weight=2) for it in deck.tables["A"].entries])}),
        )
    assert before == {each: each.read_bytes() for each in pack.iterdir() if each.is_file()}


def test_a_damaged_leveldb_is_refused(leveldb):
    pack = leveldb("loot", apart(table("A", "a")))
    [data] = pack.glob("*.ldb")
    data.write_bytes(b"\1\2\3\4" + data.read_bytes()[4:])
    with pytest.raises(lw.DeckError, match="loot: it is damaged"):
        lw.load(pack)


def test_without_the_extra_the_message_says_how_to_unpack(write, tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    write(manifest(loot="RollTable", gear="Item"), "my/module.json")
    for pack in ("loot", "gear"):
        write("MANIFEST-000002\n", f"my/packs/{pack}/CURRENT")
    with pytest.raises(lw.DeckError, match=r"lootwright\[leveldb\]") as error:
        lw.load(tmp_path / "my")
    assert f'fvtt package unpack -n "loot" --in "{tmp_path / "my/packs"}"' in str(error.value)
    assert "gear" not in str(error.value)
    write(lines(table("A", "a")), "my/packs/loot.db")
    assert "which may be newer" in lw.load(tmp_path / "my").source.remarks[1]
