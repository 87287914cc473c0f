"""What a deck holds can be found and read, and a message comes with its control."""

import json
import re

import lootwright as lw

CHEST = """\
inputs: {level: 1, luck: 1.0, spare: 1}
tables:
  chest:
    entries:
      - {item: gold, weight: 4 * luck}
      - {item: relic, weight: "max(0, level - 30)"}
      - {item: ghost, when: level > 10 and level < 5, tags: [a long list of tags, that needs the grid to scroll]}
"""
OUTSIDE = """() => [...document.querySelectorAll(".header > .q-btn, .editor .q-btn, .right .q-btn")].filter((it) => {
    const [own, room] = [it, it.closest(".header, .editor, .right")].map((each) => each.getBoundingClientRect());
    return own.width && own.right > Math.min(room.right, innerWidth);
}).map((it) => it.ariaLabel ?? it.textContent)"""


def pack_table(*entries):
    return json.dumps({"pools": [{"rolls": 1, "entries": [*entries]}]})


def test_a_search_leads_to_an_item_and_its_sources(visit, expect, write):
    tables = {
        "game:blocks/diamond_block": ["game:diamond_block"],
        "game:chests/igloo": {"game:golden_apple": 1, "game:diamond": 3},
        "game:chests/ship": {"game:diamond": 1, "game:rope": 9},
    }
    app = visit(write(json.dumps({"tables": {name: {"entries": it} for name, it in tables.items()}}), "deck.json"))
    search, sources = app.field("Find a table or item"), app.page.locator(".sources button")
    search.fill("diamond")
    expect(app.page.locator(".tree .name")).to_have_text(["diamond", "diamond_block", "blocks/diamond_block"])
    search.press("Enter")
    expect(sources).to_have_text(["chests/igloo75%", "chests/ship10%"])
    sources.last.click()
    expect(app.names()).to_have_text(["diamond", "rope"])
    expect(app.page.locator(".facts")).to_contain_text("1 in 10")
    expect(app.page.locator(".captions", has_text="Paths")).to_contain_text("share of all that drops")
    search.fill("Golden apple")
    app.click("game:golden_apple", "treeitem")
    expect(sources).to_have_text(["chests/igloo25%"])
    expect(app.page.locator(".facts")).to_be_hidden()


def test_findings_ranges_and_missing_names_in_a_narrow_window(visit, expect, write):
    app = visit(write(CHEST))
    page, sliders = app.page, app.page.get_by_role("slider")
    expect(page.locator(".verdict")).to_contain_text("1 error, 1 warning")
    for width in (1100, 950, 768):
        page.set_viewport_size({"width": width, "height": 810})
        app.wait_until(lambda: page.evaluate(OUTSIDE) == [])
    expect(app.cell(2, "name")).to_have_class(re.compile("flagged"))
    expect(page.locator(".mistake")).to_have_text([re.compile('"ghost" can never drop')])
    page.locator(".mistake").click()
    expect(app.cell(2, "when")).to_be_in_viewport()
    expect(app.cell(2, "when")).to_have_class(re.compile("found"))
    expect(app.cell(2, "name")).to_be_in_viewport(ratio=0.9)
    app.click("Findings")
    expect(page.locator(".mistakes")).to_contain_text('input "spare" is unused')

    expect(sliders.first).to_have_attribute("aria-valuemax", "50")
    expect(sliders.last).to_have_attribute("data-step", "0.01")
    app.field("level").fill("90")
    expect(sliders.first).to_have_attribute("aria-valuemax", "150")
    app.odds("relic").click()
    expect(app.field("To")).to_have_value("150")

    app.type(2, "when", "biome == 'cave'")
    expect(page.locator(".mistakes")).not_to_contain_text("inputs:")
    app.click("Make the input")
    expect(app.field("biome")).to_have_value("cave")
    expect(page.locator(".verdict")).to_have_text(re.compile("^warning1 warning"))
    app.click("Add table entry")
    app.finish("gems")
    app.click("Make the table")
    expect(app.names()).to_have_count(0)
    app.type(0, "name", "ruby")
    app.click("Show the tables")
    app.choose("chest")
    expect(page.locator(".tree")).to_be_hidden()
    expect(app.cell(3, "odds")).to_contain_text("1.515%")


def test_a_misspelt_name_is_corrected_by_a_click(visit, expect, write):
    app = visit(write("tables: {a: {entries: [b, {table: gems --evn}]}, gems --even: {entries: [ruby]}}"))
    expect(app.page.locator(".mistake")).to_contain_text('Did you mean "gems --even"?')
    app.click('Write "gems --even"')
    expect(app.odds("ruby")).to_have_text("50%")


def test_open_offers_what_the_reader_asks_for_and_shows_what_it_guessed(visit, expect, write):
    write("Herb,Commonness\n2d6 nettles,3\nYarrow,1\n", "herbs.csv")
    gem, inner = {"type": "item", "name": "emerald"}, {"type": "loot_table", "value": "low:gems"}
    write(pack_table(gem), "low/data/low/loot_table/gems.json")
    write(pack_table(inner), "top/data/top/loot_table/chest.json")
    app = visit(write(CHEST))
    dialog = app.page.get_by_role("dialog")
    app.click("Open")
    app.click("herbs.csv")
    expect(dialog).to_contain_text("no column is headed as weights")
    expect(dialog).not_to_contain_text("--")
    with app.reloading():
        app.click("Commonness as weight")
    expect(app.odds("nettles")).to_have_text("75%")
    expect(app.page.locator(".banner")).to_contain_text('Took the count in "2d6 nettles" for the quantity.')
    app.click("Reader options")
    app.select("Names roll tables", "no")
    with app.reloading():
        app.click("Open")
    expect(app.odds("2d6 nettles")).to_have_text("75%")

    app.click("Open")
    app.click("top")
    expect(app.field("Path")).to_have_value(re.compile("top.$"))
    app.click("Open")
    expect(dialog).to_contain_text("low:gems")
    app.page.locator(".q-select", has_text="Packs under it").click()
    app.click("low", "option")
    app.page.keyboard.press("Tab")
    with app.reloading():
        app.click("Open")
    expect(app.odds("minecraft:emerald")).to_have_text("100%")


def test_the_commands_reader_options_reach_an_included_sheet(visit, serve, expect, write):
    write("Herb,Commonness\nNettle,3\nYarrow,1\n", "herbs.csv")
    file = write("include: [herbs.csv]\n")
    app = visit(serve(file, "--no-browser", "--column", "Commonness=weight").link)
    expect(app.odds("Nettle")).to_have_text(
        f"{lw.load(file, columns={'Commonness': 'weight'}).odds()['Nettle'].chance:.0%}"
    )
    expect(app.page.locator(".verdict")).to_contain_text("Check passed")
