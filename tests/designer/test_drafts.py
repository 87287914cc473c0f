import gc

import pytest

from lootwright.designer.drafts import Draft
from lootwright.designer.workspace import Workspace
from lootwright.errors import UsageError

DECK = "tables:\n  chest:\n    entries:\n      axe: 1\n      bow: 2\n"
EDITS = {"": ("old", "new")}


def leave_draft(folder, source, edits):
    Draft(folder, source).keep(edits)
    gc.collect()  # which frees its lock, as the end of a command does


def test_a_draft_goes_to_the_next_command_on_its_deck_and_to_no_other(drafts):
    leave_draft(drafts, "deck.yaml", EDITS)
    assert Draft(drafts, "other.yaml").recover() == {}
    first, second = Draft(drafts, "deck.yaml"), Draft(drafts, "deck.yaml")
    assert (first.recover(), second.recover()) == (EDITS, {})
    second.keep({"": ("old", "newer")})
    assert len(list(drafts.glob("*.json"))) == 2
    first.keep({}), second.keep({})
    assert list(drafts.iterdir()) == []


@pytest.mark.parametrize("damage", ["", "[1]", '{"": 5}'])
def test_a_damaged_draft_is_left_alone(drafts, damage):
    leave_draft(drafts, "deck.yaml", EDITS)
    (file,) = drafts.glob("*.json")
    file.write_text(damage)
    draft = Draft(drafts, "deck.yaml")
    assert draft.recover() == {}
    draft.keep(EDITS)
    assert file.read_text() == damage


def test_a_folder_that_cannot_be_used_gets_one_message(write):
    draft = Draft(write("", "a file") / "drafts", "deck.yaml")
    assert draft.recover() == {}
    with pytest.raises(UsageError, match="cannot be kept"):
        draft.keep(EDITS)


@pytest.mark.parametrize(("name", "text"), [("deck.yaml", DECK), ("chest.csv", "item,weight\naxe,1\nbow,2\n")])
def test_work_comes_back_beside_a_later_change_and_can_be_discarded(write, name, text):
    file = write(text, name)
    old = Workspace(str(file))
    assert old.edits == {}
    old.write("typing", old.name, "# mine\n" + old.reading.texts[old.name])
    file.write_text(theirs := file.read_text().replace("bow", "sling"))
    new = Workspace(str(file))
    new.recover(old.edits)
    assert new.reading.texts[new.name] == old.reading.texts[old.name].replace("bow", "sling")
    assert file.read_text() == theirs
    new.discard()
    assert new.edits == {}
    assert "sling" in new.reading.deck.item_names


def test_work_on_files_that_are_gone_comes_back_whole(write):
    common, main = write(DECK, "common.yaml"), write("include: [common.yaml]\n")
    old = Workspace(str(main))
    for name, text in old.reading.texts.items():
        old.write("typing", name, text + "# mine\n")
    common.unlink(), main.unlink()
    new = Workspace(str(main))
    new.recover(old.edits)
    new.save()
    assert (main.read_text(), common.read_text()) == ("include: [common.yaml]\n# mine\n", DECK + "# mine\n")
