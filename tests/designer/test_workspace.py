import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from lootwright.designer.listings import listing_of
from lootwright.designer.merging import merge, with_line_endings
from lootwright.designer.reading import Change
from lootwright.designer.renaming import rename_table
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError

MAIN = """\
include: [common.yaml]
tables:
  chest:  # café
    entries:
      - {table: gems, weight: 3}
      - {item: dust, weight: 1}
"""
COMMON = "tables:\n  gems:\n    entries:\n      ruby: 1  # red\n      opal: 2\n"


@pytest.fixture
def files(write):
    return write(MAIN), write(COMMON, "common.yaml")


def weigh(workspace, table, index, weight):
    change = Change(workspace.reading)
    listing_of(workspace.reading, table).set(change, index, "weight", str(weight))
    workspace.apply("the edit", change)


def test_an_edit_goes_to_its_own_file_and_only_when_saved(files):
    main, common = files
    workspace = Workspace(str(main))
    weigh(workspace, "gems", 0, 6)
    assert workspace.reading.deck.odds("gems")["ruby"].chance == 0.75
    assert workspace.saved_deck.odds("gems")["ruby"].chance == pytest.approx(1 / 3)
    assert common.read_text() == COMMON
    assert workspace.save() == [str(common)]
    assert (main.read_text("utf-8"), common.read_text()) == (MAIN, COMMON.replace("ruby: 1", "ruby: 6"))
    assert workspace.saved_deck is workspace.reading.deck
    assert sorted(os.listdir(main.parent)) == ["common.yaml", "deck.yaml"]


def test_undo_and_redo_cross_files_and_saves(files):
    workspace = Workspace(str(files[0]))
    weigh(workspace, "gems", 0, 6)
    workspace.save()
    weigh(workspace, "chest", 1, 9)
    workspace.undo()
    assert workspace.unsaved == []
    workspace.undo()
    assert workspace.reading.texts == {str(files[0]): MAIN, str(files[1]): COMMON}
    assert workspace.unsaved == [str(files[1])]
    workspace.redo()
    weigh(workspace, "chest", 1, 5)
    assert (len(workspace.history.done), workspace.history.undone) == (2, [])


def test_a_run_of_typing_is_one_step_until_a_save(files):
    workspace, name = Workspace(str(files[0])), str(files[0])
    for text, run in (("#", 1), ("# a", 1), ("# ab", 2)):
        workspace.write("typing", name, MAIN + text, run)
    workspace.save()
    workspace.write("typing", name, MAIN + "# abc", 2)
    assert [step.before[name] for step in workspace.history.done] == [MAIN, MAIN + "# a", MAIN + "# ab"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_keeps_its_encoding_and_line_endings(files, encoding):
    text = MAIN.replace("\n", "\r\n")
    files[0].write_bytes(text.encode(encoding))
    workspace = Workspace(str(files[0]))
    weigh(workspace, "chest", 1, 7)
    workspace.save()
    assert files[0].read_bytes() == text.replace("weight: 1", "weight: 7").encode(encoding)


def test_a_change_on_disk_is_taken_in_and_cannot_be_undone_by_accident(files):
    workspace = Workspace(str(files[0]))
    weigh(workspace, "gems", 0, 6)
    workspace.save()
    files[1].write_text(COMMON.replace("ruby: 1", "ruby: 8"))
    assert workspace.look_at_disk() == [str(files[1])]
    with pytest.raises(UsageError, match="cannot be undone"):
        workspace.undo()
    assert (workspace.unsaved, workspace.history.done) == ([], [])


@pytest.mark.parametrize("way", ["saved first", "both kept", "theirs taken"])
def test_undo_and_redo_leave_a_change_from_the_disk_in_place(files, way):
    common = files[1]
    workspace = Workspace(str(files[0]))
    weigh(workspace, "gems", 0, 6)
    if way == "saved first":
        workspace.save()
    common.write_text(common.read_text().replace("opal", "jade"))
    workspace.look_at_disk()
    workspace.settle(str(common), keep_mine=way == "both kept")
    for step, weight in ((workspace.undo, 1), (workspace.redo, 1 if way == "theirs taken" else 6)):
        for _ in range(3):
            step()
            workspace.save()
            assert "jade" in common.read_text()
        assert common.read_text() == COMMON.replace("opal", "jade").replace("ruby: 1", f"ruby: {weight}")


def test_a_conflict_stops_every_file_being_saved_until_it_is_settled(files):
    main, common = files
    workspace = Workspace(str(main))
    weigh(workspace, "chest", 1, 9)
    weigh(workspace, "gems", 0, 6)
    stamp, theirs = common.stat(), COMMON.replace("opal: 2", "opal: 4")
    common.write_text(theirs)
    os.utime(common, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    with pytest.raises(UsageError, match=r"common\.yaml changed on disk"):
        workspace.save()
    assert (main.read_text("utf-8"), common.read_text()) == (MAIN, theirs)
    assert workspace.settle(str(common), keep_mine=True) == 0
    workspace.save()
    assert common.read_text() == theirs.replace("ruby: 1", "ruby: 6")


def test_taking_the_disks_version_can_be_undone(files):
    workspace = Workspace(str(files[0]))
    weigh(workspace, "gems", 0, 6)
    files[1].write_text(COMMON.replace("ruby: 1", "ruby: 8"))
    workspace.look_at_disk()
    workspace.settle(str(files[1]), keep_mine=False)
    assert (workspace.unsaved, workspace.conflicts) == ([], {})
    workspace.undo()
    assert "ruby: 6" in workspace.reading.texts[str(files[1])]


def test_a_deleted_file_can_be_saved_again(files):
    workspace = Workspace(str(files[0]))
    files[1].unlink()
    workspace.save()
    assert files[1].read_text() == COMMON


def test_a_new_deck_does_not_replace_a_file_that_appeared_meanwhile(tmp_path):
    workspace = Workspace(str(tmp_path / "new.yaml"))
    assert workspace.save() == []
    workspace.write("typing", workspace.name, COMMON)
    (tmp_path / "new.yaml").write_text("# theirs\n")
    with pytest.raises(UsageError, match="changed on disk"):
        workspace.save()
    assert (tmp_path / "new.yaml").read_text() == "# theirs\n"


@pytest.mark.parametrize("name", ["loot-2.yaml", "loot.json", "loot.toml"])
def test_a_sheet_is_saved_as_a_new_deck(write, name):
    sheet, taken = write("item,weight\naxe,3\nbow,1\n", "loot.csv"), write("# taken\n", "loot.yaml")
    workspace = Workspace(str(sheet))
    assert workspace.name == str(sheet.with_name("loot-2.yaml"))
    for refused in ("loot.yaml", "loot.csv", "../out.yaml", str(sheet.with_name("whole.yaml")), "run.py", ""):
        with pytest.raises(UsageError):
            workspace.save_as(refused)
    workspace.save_as(name)
    assert lw.load(sheet.with_name(name)).odds()["axe"].chance == 0.75
    assert (taken.read_text(), len(os.listdir(sheet.parent)), workspace.unsaved) == ("# taken\n", 3, [])


def rename(workspace, old, new):
    rename_table(change := Change(workspace.reading), old, new)
    workspace.apply("the renaming", change)


@pytest.mark.parametrize(("name", "others"), [("new.yaml", ["common.new.yaml"]), ("new.json", [])])
def test_save_as_holds_all_the_work_and_leaves_the_old_deck_alone(files, name, others):
    main, common = files
    workspace = Workspace(str(main))
    rename(workspace, "gems", "jewels")
    workspace.save_as(name)
    assert list(lw.load(main.with_name(name)).tables) == ["jewels", "chest"]
    assert workspace.unsaved == []
    weigh(workspace, "jewels", 0, 6)
    workspace.save()
    assert lw.load(main.with_name(name)).odds("jewels")["ruby"].chance == 0.75
    assert (main.read_text("utf-8"), common.read_text()) == (MAIN, COMMON)
    assert sorted(os.listdir(main.parent)) == sorted(["common.yaml", "deck.yaml", name, *others])


def test_save_as_copies_only_the_includes_that_lead_to_an_edit(write, tmp_path):
    write(COMMON, "parts/common.yaml"), write("include: common.yaml  # all\n", "parts/all.yaml")
    write("tables: {junk: {entries: [rag]}}", "junk.yaml")
    workspace = Workspace(str(write(MAIN.replace("common.yaml", "junk.yaml, parts/all.yaml"))))
    weigh(workspace, "gems", 0, 6)
    taken = write("# taken", "parts/common.a.yaml")
    with pytest.raises(UsageError, match=r"common\.a\.yaml is already there"):
        workspace.save_as("a.yaml")
    assert (taken.read_text(), list(tmp_path.rglob("*a.yaml"))) == ("# taken", [taken])
    assert {os.path.basename(it): Path(it).read_text("utf-8") for it in workspace.save_as("b.yaml")} == {
        "b.yaml": MAIN.replace("common.yaml", "junk.yaml, parts/all.b.yaml"),
        "all.b.yaml": "include: common.b.yaml  # all\n",
        "common.b.yaml": COMMON.replace("ruby: 1", "ruby: 6"),
    }


def test_save_as_writes_nothing_that_would_not_load(files):
    main, common = files
    workspace = Workspace(str(main))
    common.write_text("tables: {stones: {entries: [flint]}}")
    with pytest.raises(UsageError, match=r'would not load.*no table "gems"'):
        workspace.save_as("new.yaml")
    assert not main.with_name("new.yaml").exists()


def test_a_file_that_is_no_longer_included_is_not_saved(files):
    workspace = Workspace(str(files[0]))
    weigh(workspace, "gems", 0, 6)
    workspace.write("typing", workspace.name, "tables: {chest: {entries: [dust]}}")
    assert workspace.save() == [workspace.name]
    workspace.undo()
    assert len(workspace.unsaved) == 2


def test_a_built_in_deck_is_never_among_the_files(write):
    workspace = Workspace(str(write("include: [lootwright:fantasy]\n")))
    assert list(workspace.reading.texts) == [workspace.name]
    with pytest.raises(UsageError, match="cannot be edited"):
        weigh(workspace, "vermin", 0, 2)


def test_a_deck_with_mistakes_opens(write):
    workspace = Workspace(str(write("tables:\n  a: {entries: [{item: x, chance: 25}]}\n")))
    listing = listing_of(workspace.reading, "a")
    assert listing.mistakes(listing.rows[0]) == {"chance": "Chance 25 is more than 1. Write 25% or 0.25."}


def test_a_clash_keeps_both_sides():
    merged = merge("a\nb\nc\n", "a\nmine\nc\n", "a\ntheirs\nc\nd\n")
    assert merged == ("a\n<<<<<<< yours\nmine\n=======\ntheirs\n>>>>>>> theirs\nc\nd\n", 1)


EDITS = st.dictionaries(st.integers(0, 7), st.sampled_from(["change", "add", "drop"]), max_size=4)


@given(EDITS, EDITS)
def test_a_merge_loses_no_new_line(mine, theirs):
    def edited(edits, who):
        ways = {"change": "{who} {at}\n", "add": "old {at}\n{who} {at}\n", "drop": "", None: "old {at}\n"}
        return "".join(ways[edits.get(at)].format(who=who, at=at) for at in range(8))

    base, ours, others = edited({}, ""), edited(mine, "me"), edited(theirs, "you")
    lines = merge(base, ours, others)[0].splitlines()
    assert {line for line in (ours + others).splitlines() if not line.startswith("old")} <= set(lines)
    assert all(lines.count(f"old {at}") == 1 for at in range(8) if at not in {*mine, *theirs})
    assert merge(base, ours, base) == merge(base, base, ours) == merge(base, ours, ours) == (ours, 0)


def test_lines_keep_their_own_endings_through_the_source_view():
    assert with_line_endings("a\nb\nnew\nc\n", like="a\r\nb\nc\r\n") == "a\r\nb\nnew\r\nc\r\n"


@pytest.mark.parametrize("locked", ["main", "common", "folder"])
def test_nothing_is_saved_while_one_file_is_read_only(files, monkeypatch, locked):
    main, common = files
    workspace = Workspace(str(main))
    weigh(workspace, "chest", 0, 9)
    weigh(workspace, "gems", 0, 6)
    path = {"main": main, "common": common, "folder": main.parent}[locked].resolve()
    with monkeypatch.context() as patch:  # permissions alone would not stop root
        patch.setattr(os, "access", lambda name, _: os.fspath(name) != str(path))
        with pytest.raises(UsageError, match="read-only, so nothing was saved"):
            workspace.save()
    assert (main.read_text(), common.read_text()) == (MAIN, COMMON)
    workspace.save()
    assert main.read_text() == MAIN.replace("weight: 3", "weight: 9")
    assert common.read_text() == COMMON.replace("ruby: 1", "ruby: 6")
