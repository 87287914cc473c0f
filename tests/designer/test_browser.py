import json
import os
import re
from pathlib import Path

import pytest

import lootwright as lw
from lootwright.formats.deck_files import STARTER

ROGUE = (Path(__file__).parent / "rogue.yaml").read_text()
CHEST = "tables:\n  chest:\n    entries:\n      axe: 1  # sharp\n      bow: 1\n      cap: 2\n"


def test_a_deck_from_nothing(visit, expect, tmp_path):
    app = visit("new.yaml")
    app.click("Make the first table")
    app.answer("Name", "chest", "Create")
    app.type(0, "name", "sword")
    app.click("Add item")
    app.finish("shield")
    app.type(1, "weight", "3")
    expect(app.odds("shield")).to_have_text("75%")
    expect(app.cell(0, "odds")).to_have_text("25%")

    app.cell(2, "name").click()
    app.paste("Name\tWeight\r\nring\t2\r\njunk\t9\r\n")
    expect(app.cell(3, "name")).to_have_text("junk")
    app.cell(3, "name").click()
    app.click("Delete entry")
    expect(app.odds("shield")).to_have_text("50%")
    app.cell(2, "handle").locator(".ag-drag-handle").drag_to(app.cell(0, "name"), steps=8)
    expect(app.cell(0, "odds")).to_have_text("33.33%")
    expect(app.page.locator('.entries .ag-row-selected [col-id="name"]')).to_have_text("ring")

    app.click("Inputs, variables and checks")
    app.click("Add input")
    app.finish("luck")
    expect(app.cell(0, "input", "inputs")).to_have_text("luck")
    app.choose("chest")
    app.field("picks").fill("luck + lick")
    expect(app.page.locator(".field-picks")).to_contain_text('There is no input "lick". Did you mean "luck"?')
    app.field("picks").fill("luck")
    app.page.keyboard.press("Enter")
    app.field("luck").fill("2")
    expect(app.odds("shield")).to_have_text("75%")

    app.click("New card")
    app.answer("Name", "hoard", "Create")
    app.type(0, "slot", "part")
    expect(app.cell(0, "table")).to_have_text("part")
    app.type(0, "table", "chest")
    expect(app.odds("ring")).to_have_text("55.56%")
    app.choose("chest")
    app.click("Rename the table")
    app.answer("Name", "old chest", "Rename")
    assert os.listdir(tmp_path) == []
    app.save()
    assert os.listdir(tmp_path) == ["new.yaml"]
    assert (tmp_path / "new.yaml").read_text() == (
        "inputs:\n  luck: 1\n"
        "tables:\n  old chest:\n    entries:\n"
        "      - {item: ring, weight: 2}\n      - {item: sword}\n      - {item: shield, weight: 3}\n    picks: luck\n"
        "  hoard:\n    slots: {part: old chest}\n"
    )


def test_rules_switches_and_checks_are_edited_without_yaml(visit, expect, write):
    file = write(CHEST)
    app = visit(file)
    app.field("picks").fill("3")
    app.click("Columns")
    app.page.locator(".column-menu").get_by_text("unique", exact=True).click()
    app.cell(2, "unique").locator("input").click()
    expect(app.page.locator(".odds").get_by_role("row", name="cap")).to_contain_text("87.5%1.140.875")
    app.cell(1, "kind").dblclick()
    app.page.get_by_role("option", name="nothing").click()
    expect(app.odds("bow")).to_have_text("0%")
    app.cell(0, "name").click()
    app.page.keyboard.press("Alt+ArrowDown")
    expect(app.cell(1, "name")).to_have_text("axe")
    app.click("All rules")
    app.click("once", "checkbox")
    app.page.locator(".field-on_repeat").click()
    app.click("skip", "option")
    app.click("Inputs, variables and checks")
    app.click("Add check")
    app.finish("chest")
    app.type(0, "item", "axe", "checks")
    app.cell(0, "item", "checks").hover()
    app.page.mouse.wheel(900, 0)
    app.type(0, "chance", "50%..60%", "checks")
    app.save()
    assert file.read_text() == (
        "tables:\n  chest:\n    entries:\n      - {nothing: true, weight: 1}\n"
        "      - {item: axe, weight: 1}  # sharp\n      - {item: cap, weight: 2, unique: true}\n"
        "    picks: 3\n    once: true\n    on_repeat: skip\n"
        "expect:\n  - {table: chest, item: axe, chance: 50%..60%}\n"
    )


def test_rogue_is_edited_undone_reloaded_and_saved(visit, expect, write):
    file = write(ROGUE)
    app = visit(file)
    expect(app.odds("food")).to_have_text(f"{100 * (1 - (1 - 0.36 * 0.16) ** 9):.2f}%")
    app.page.get_by_placeholder("Find a table or item").fill("food")
    expect(app.page.get_by_role("treeitem")).to_contain_text(["food", "scroll of food detection"])
    app.click("food", "treeitem")
    app.page.locator(".sources").get_by_text("thing").click()
    app.select("Odds from", "level")
    app.click("Odds", "tab")

    app.cell(2, "weight").dblclick()
    app.page.locator(".ag-cell-inline-editing input").fill("-3")
    expect(app.page.locator(".cell-mistake")).to_have_text("Weight -3 is negative. A weight is from 0 up.")
    expect(app.state).to_have_text("Saved")
    app.page.keyboard.press("Enter")
    expect(app.cell(2, "weight")).to_have_class(re.compile("mistaken"))
    app.page.keyboard.press("Control+z")
    expect(app.cell(2, "weight")).to_have_text("16")
    expect(app.page.locator(".mistakes")).to_be_hidden()

    app.type(2, "weight", "116")
    expect(app.cell(2, "odds")).to_have_text("+4258%")
    expect(app.odds("food", "change")).to_have_text("+46.5")
    app.click("Undo")
    expect(app.state).to_have_text("Saved")
    app.click("Redo")
    expect(app.state).to_have_text("Unsaved")
    app.reload()
    expect(app.cell(2, "weight")).to_have_text("116")
    assert file.read_text() == ROGUE

    app.cell(3, "weight").dblclick()
    app.page.locator(".ag-cell-inline-editing input").fill("8")
    app.page.keyboard.press("Control+s")
    expect(app.state).to_have_text("Saved")
    assert file.read_text() == ROGUE.replace("weight: 16", "weight: 116").replace(
        "weapon, weight: 7", "weapon, weight: 8"
    )
    expect(app.odds("food", "change")).to_be_empty()


def test_changes_on_disk_and_in_another_tab_are_never_overwritten(visit, expect, write):
    file = write(CHEST)
    app = visit(file)
    file.write_text(text := CHEST.replace("bow: 1", "bow: 5"))
    expect(app.odds("bow")).to_have_text("62.5%")

    app.type(0, "weight", "3")
    expect(app.state).to_have_text("Unsaved")
    file.write_text(text := text.replace("cap: 2", "cap: 12"))
    app.click("Save")
    expect(app.page.get_by_text("changed on disk, so nothing was saved")).to_be_visible()
    assert file.read_text() == text
    app.click("Keep both changes")
    expect(app.odds("cap")).to_have_text("60%")
    app.page.keyboard.press("Control+z")  # takes back my edit, and not theirs
    expect(app.odds("cap")).to_have_text("66.67%")
    app.click("Redo")
    app.save()
    assert file.read_text() == text.replace("axe: 1", "axe: 3")

    other = visit(app.link)
    app.cell(1, "weight").dblclick()
    other.type(1, "weight", "7")
    expect(app.state).to_have_text("Unsaved")
    app.finish("99")
    expect(app.page.get_by_text("changed in another tab")).to_be_visible()
    expect(app.cell(1, "weight")).to_have_text("7")


def test_typing_in_the_source_keeps_line_endings_and_shows_mistakes(visit, expect, write):
    file = write(CHEST.replace("\n", "\r\n"))
    app = visit(file)
    app.click("Source", "tab")
    app.page.locator(".cm-line", has_text="cap: 2").click()
    app.page.keyboard.press("End")
    app.page.keyboard.type("\nwand of many words: -")
    expect(app.page.locator(".cm-line.mistaken")).to_have_text(re.compile("wand of many words: -"))
    app.page.keyboard.press("Backspace")
    app.page.keyboard.type("4 # a comment, typed faster than the server reads it", delay=3)
    app.page.keyboard.press("Control+s")
    expect(app.state).to_have_text("Saved")
    added = "      wand of many words: 4 # a comment, typed faster than the server reads it\n"
    assert file.read_bytes().decode() == (CHEST + added).replace("\n", "\r\n")

    app.page.keyboard.type("!")
    expect(app.state).to_have_text("Unsaved")
    app.page.keyboard.type("\npike: -")
    expect(app.page.locator(".cm-line.mistaken")).to_contain_text("pike: -")
    for _ in range(2):  # a line at a time, and no further than the save
        expect(app.state).to_have_text("Unsaved")
        last = app.page.locator(".cm-content").text_content()
        app.page.keyboard.press("Control+z")
        expect(app.page.locator(".cm-content")).not_to_have_text(last)
    expect(app.state).to_have_text("Saved")


def test_an_item_is_studied_tuned_and_rolled(visit, expect, write):
    file = write(STARTER.read_text())
    app = visit(file)
    app.field("level").fill("12")
    app.odds("crown").click()
    expect(app.page.locator(".facts")).to_contain_text("1 in 200")
    expect(app.page.locator(".routes")).to_have_text("goblin › crown100%")
    expect(app.page.locator(".study")).to_contain_text("200 rolls on average; half by 139, 90% by 460, 99% by 919.")
    expect(app.page.locator(".study .chart svg", has_text="%")).to_have_count(3)
    app.field("Wanted").fill("1 in 2")
    app.click("Apply")
    expect(app.cell(4, "chance")).to_have_text("1/2")

    app.click("Try", "tab")
    expect(app.page.locator(".counters")).to_contain_text("crown1 of 1 left")
    app.field("Seed").fill("42")
    app.click("Roll 10 times")
    app.click("Roll")
    expect(app.page.locator(".roll")).to_have_count(11)
    app.save()
    dealer = lw.load(file).dealer(42)
    rolls = [dealer.explain("goblin", level=12) for _ in range(11)]
    drops = [drop for roll in reversed(rolls) for drop in roll]
    expect(app.page.locator(".drop .name")).to_have_text([str(drop) for drop in drops])
    expect(app.page.locator(".why").first).to_contain_text(str(drops[0].path[0]))
    expect(app.page.locator(".counters")).to_have_text(
        f"crown0 of 1 leftpotion{dealer.misses('goblin')['potion']} missed"
    )


def test_a_slow_calculation_gives_an_estimate_and_holds_up_no_edit(visit, expect, write):
    entries = [{"item": f"gem {at}", "weight": at + 1, "unique": True, "cost": at % 3 + 1} for at in range(60)]
    app = visit(write(json.dumps({"tables": {"hoard": {"picks": 25, "entries": entries}}}), "deck.json"))
    expect(app.page.locator(".footnote")).to_contain_text(re.compile("Working out exact figures|Estimated"))
    expect(app.cell(0, "odds")).to_contain_text("~")
    app.field("picks").fill("1")
    app.page.keyboard.press("Enter")
    expect(app.page.locator(".odds-row .figure").nth(1)).to_have_text(f"{100 * 58 / 590:.3f}%")


def test_another_format_is_opened_and_saved_as_a_deck(visit, expect, write):
    sheet = write("d6;result\n1-4;rat\n5-6;bat\n", "pests.csv")
    app = visit(write(CHEST))
    app.open("pests.csv")
    expect(app.odds("rat")).to_have_text("66.67%")
    app.click("Save")
    app.answer("File name", "pests.toml", "Save")
    expect(app.state).to_have_text("Saved")
    assert lw.load(sheet.with_suffix(".toml")).odds()["bat"].chance == pytest.approx(1 / 3)


def test_names_and_data_stay_text(visit, expect, write):
    name = "<b id=made>{{7*7}}${1}`</script><img id=made>{a|b}"
    entries = [{"item": name, "stock": 9, "data": {name: name}, "tags": [name]}, {"table": name}]
    deck = {"tables": {"enemy": {"entries": entries, "refill": name}, name: {"entries": [name]}}}
    app = visit(write(json.dumps(deck), "&lt;{{7}}.json"))
    page, made = app.page, app.page.locator("#made")
    expect(app.cell(0, "name")).to_have_text(name)
    assert page.title().startswith("&lt;{{7}}.json")
    expect(page.locator(".ribbons g.item title")).to_have_text(name)
    app.cell(0, "handle").locator(".ag-drag-handle").hover()
    page.mouse.down()
    page.mouse.move(500, 240, steps=4)
    expect(page.locator(".ag-dnd-ghost")).to_contain_text(name)
    page.mouse.up()
    app.odds(name).click()
    expect(app.field("Item, tag, number or event")).to_have_value(name)
    expect(page.locator(".routes")).to_contain_text(name)
    app.click("Try", "tab")
    app.click("Roll")
    expect(page.locator(".drop .name")).to_have_text(name)
    app.click("Dungeon", "tab")
    expect(page.locator(".map path").first).to_be_visible()
    app.field("Seed").fill(name)
    expect(page.locator(".map image")).to_have_attribute("href", re.compile("seed%20%26lt%3Bb"))
    app.click("Tables", "tab")
    app.type(1, "name", name + "!")
    expect(page.locator(".mistakes")).to_contain_text(name)
    expect(made).to_have_count(0)


def test_a_card_that_reads_its_parts(visit, expect, write):
    write((Path(__file__).parents[2] / "examples" / "itemisation.yaml").read_text() + "  band: {text: '{2d6} imps'}\n")
    app = visit("deck.yaml")
    app.choose("magic item")
    expect(app.cell(1, "with")).to_have_text("kind: base.kind")
    expect(app.odds("Sturdy")).to_have_text("5.789%")  # of a drop: 2% * 4/9 + 98% * 15% * 4/9 * 3/4
    app.type(1, "with", "kind: armour")
    expect(app.odds("Sturdy")).to_have_text("11.91%")
    app.choose("band")
    expect(app.field("text")).to_have_value("{2d6} imps")
    expect(app.odds("band")).to_have_text("100%")
