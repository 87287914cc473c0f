"""Nothing that the user did is lost, and nothing that they did not do is saved."""

import json

import lootwright as lw

CHEST = "tables:\n  chest:\n    entries:\n      axe: 1\n      bow: 1\n      cap: 2\n"


def test_delete_takes_the_outlined_row_and_a_merge_is_asked_about(visit, expect, write):
    app = visit(write(CHEST + "      die: 1\n      elf: 1\n"))
    app.cell(0, "name").click()
    app.page.keyboard.press("ArrowDown")
    expect(app.page.locator('.entries .ag-row-selected [col-id="name"]')).to_have_text("bow")
    app.click("Delete entry")
    expect(app.names()).to_have_text(["axe", "cap", "die", "elf"])
    app.cell(1, "name").click()
    app.cell(2, "name").click(modifiers=["Shift"])
    app.click("Delete entry")
    expect(app.names()).to_have_text(["axe", "elf"])

    app.type(1, "name", "axe")
    expect(app.page.get_by_role("dialog")).to_contain_text('There is already an item "axe"')
    app.click("Cancel")
    expect(app.page.get_by_role("dialog")).to_have_count(0)
    expect(app.names()).to_have_text(["axe", "elf"])
    app.type(1, "name", "axe")
    app.click("Yes")
    expect(app.odds("axe")).to_have_text("100%")


def test_only_typed_rows_are_saved_and_a_cell_need_not_be_finished(visit, expect, write):
    file = write(CHEST + "  gems: {entries: [ruby]}\n")
    app = visit(file)
    editor = app.page.locator(".ag-cell-inline-editing input")
    for button in ("Add table entry", "Add item"):
        app.click(button)
        editor.press("Escape")
    app.cell(0, "weight").dblclick()
    editor.fill("5")
    app.click("Save")
    expect(app.odds("axe")).to_have_text("62.5%")
    app.click("Add table entry")
    app.finish("gems")
    app.page.keyboard.press("d")
    editor.fill("die")
    app.click("Add item")
    expect(app.cell(5, "name").locator("input")).to_be_visible()
    app.paste("elf\nfly")
    expect(app.odds("elf")).to_be_visible()
    app.field("picks").fill("2")
    app.save()
    table = lw.load(file).tables["chest"]
    assert [entry.name for entry in table.entries] == ["axe", "bow", "cap", "gems", "die", "elf", "fly"]
    assert (table.entries[3].table, table.picks.constant) == ("gems", 2)


def test_save_is_offered_while_the_first_edit_is_being_typed(visit, expect, write):
    file = write(CHEST)
    app = visit(file)
    app.cell(0, "weight").dblclick()
    app.page.locator(".ag-cell-inline-editing input").fill("-5")
    app.click("Save")
    expect(app.page.get_by_role("dialog")).to_contain_text("Save with mistakes?")
    app.click("Cancel")
    app.click("Save as")
    app.field("File name").fill("copy.yaml")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text("Save with mistakes?")).to_be_visible()
    assert not file.with_name("copy.yaml").exists()
    app.click("Save")
    expect(app.state).to_have_text("Saved, but does not load")
    assert (file.read_text(), file.with_name("copy.yaml").read_text()) == (CHEST, CHEST.replace("axe: 1", "axe: -5"))


def test_pasted_columns_are_shown_with_roles_to_choose(visit, expect, write):
    file = write(CHEST)
    app = visit(file)
    app.cell(2, "name").click()
    app.paste("Gold\t10\t1-3\nArrow\t5\t2-6")
    expect(app.page.locator(".pasted .q-select")).to_contain_text(["name", "weight", "quantity"])
    expect(app.state).to_have_text("Saved")
    app.select("Column B", "stock")
    app.click("Paste")
    app.save()
    assert file.read_text().endswith(
        "- {item: Gold, weight: 2, quantity: 1..3, stock: 10}\n      - {item: Arrow, stock: 5, quantity: 2..6}\n"
    )


def test_unsaved_work_outlives_a_killed_command(visit, serve, expect, write, drafts):
    file = write(CHEST)
    first = serve(file)
    app = visit(first.link)
    app.type(0, "weight", "5")
    expect(app.odds("axe")).to_have_text("62.5%")
    app.wait_until(lambda: any("axe: 5" in json.loads(it.read_text())[""][1] for it in drafts.glob("*.json")))
    app.page.close()
    first.kill(), first.wait()
    assert file.read_text() == CHEST

    app = visit(file)
    expect(app.page.locator(".banner")).to_contain_text("Your unsaved work from last time is back")
    app.save()
    assert file.read_text() == CHEST.replace("axe: 1", "axe: 5")
    app.wait_until(lambda: not list(drafts.iterdir()))


def test_a_double_click_on_a_folder_opens_no_file(visit, expect, write):
    write(CHEST, "more/trap.yaml")
    app = visit(write(CHEST))
    app.click("Open")
    app.page.get_by_role("button", name="more").click()
    trap = app.page.get_by_role("button", name="trap.yaml")
    trap.dispatch_event("click", {"detail": 2})  # as the second click of two arrives, once the list has changed
    app.click("Up")
    expect(app.page.get_by_role("button", name="more")).to_be_visible()
    app.click("Cancel")
    app.type(0, "weight", "5")
    expect(app.state).to_have_text("Unsaved")
    expect(app.page.locator(".header .file")).to_have_text("deck.yaml")


def test_a_sheet_is_written_back(visit, expect, write):
    path = write("d4;Find\r\n1-3;axe\r\n4;bow\r\n", "chest.csv")
    app = visit(path)
    app.type(1, "weight", "1.5")
    expect(app.odds("bow")).to_have_text("33.33%")
    app.click("Write back")
    app.click("Round each to the nearest", "radio")
    app.click("Write back")
    expect(app.state).to_have_text("Saved")
    expect(app.odds("bow")).to_have_text("40%")
    assert path.read_bytes() == b"d5;Find\r\n1-3;axe\r\n4-5;bow\r\n"

    app.type(2, "name", "cap")
    expect(app.state).to_have_text("Unsaved")
    app.click("Write back")
    expect(app.page.get_by_role("alert").filter(has_text="cannot be written back")).to_be_visible()
    assert [each.name for each in path.parent.iterdir()] == ["chest.csv"]


def test_pastes_deletions_and_save_as_leave_other_things_alone(visit, expect, write):
    common = write(
        shared := "[tables.gems.entries]\nruby = 1\n# dull\nopal = 1\n\n# The end\n[tables.dust]\nentries = ['ash']\n",
        "common.toml",
    )
    file = write(
        text := "include: [common.toml]\n"
        + CHEST.replace("      bow", "      # long\n      bow")
        + "  bag: {entries: [{table: gems}]}\n"
    )
    app = visit(file)
    app.cell(0, "weight").click()
    app.paste("\n\n7\n")
    expect(app.cell(2, "weight")).to_have_text("7")
    app.cell(1, "name").click()
    app.paste("elf\nfly\n")
    expect(app.names()).to_have_text(["axe", "elf", "fly"])
    app.click("Delete entry")
    expect(app.names()).to_have_text(["axe", "fly"])
    app.choose("gems")
    app.cell(1, "name").click()
    app.click("Delete entry")
    app.click("Rename the table")
    app.answer("Name", "jewels", "Rename")
    app.click("Save as")
    app.answer("File name", "hard.yaml", "Save")
    assert lw.load(hard := file.with_name("hard.yaml")).odds("bag")["ruby"].chance == 1
    assert "# long" not in hard.read_text()
    assert "# dull" not in (copy := file.with_name("common.hard.toml").read_text())
    assert "# The end" in copy
    app.click("Save as")
    app.answer("File name", "flat.json", "Save")
    app.type(0, "weight", "2")
    app.save()
    assert (file.read_text(), common.read_text(), file.with_name("common.hard.toml").read_text()) == (
        text,
        shared,
        copy,
    )
