"""Every figure is for what its heading and the controls say."""

import json

import lootwright as lw

CAMP = """\
inputs: {level: 1}
tables:
  patrol: {extend: camp, entries: [{table: loot, weight: 2}]}
  camp: {entries: {boss: level, grunt: 7}}
  loot:
    entries:
      - {item: gold, weight: 10}
      - {item: gem, weight: 7}
      - {item: crown, chance: "1% + misses / 50"}
"""


def test_nothing_of_the_last_deck_stays_after_open(visit, expect, write):
    write(CAMP.replace("grunt: 7", "grunt: 2"), "next.yaml"), write("tables: [", "broken.yaml")
    app = visit(write(CAMP))
    app.field("level").fill("15")
    expect(app.odds("boss")).to_have_text("62.5%")
    app.open("next.yaml")
    expect(app.odds("boss")).to_have_text("20%")
    expect(app.field("level")).to_have_value("1")
    app.open("broken.yaml")
    expect(app.page.locator(".mistakes")).to_contain_text("broken.yaml")
    expect(app.page.get_by_role("treeitem")).to_have_count(0)


def test_marks_follow_renamed_rows_and_show_every_kind_of_change(visit, expect, write):
    app = visit(write(CAMP))
    app.choose("loot")
    app.select("Odds from", "loot")
    app.type(0, "name", "coin")
    expect(app.odds("coin")).to_have_text("58.82%")
    app.cell(0, "name").click()
    app.page.keyboard.press("Alt+ArrowDown")
    expect(app.cell(1, "odds")).to_have_text("58.82%")
    expect(app.odds("coin", "change")).to_be_empty()
    expect(app.odds("gold")).to_have_count(0)
    app.type(0, "quantity", "2")
    expect(app.odds("gem", "change")).to_have_text("mean +0.412")
    app.type(2, "chance", "1% + misses / 10")
    expect(app.odds("crown", "change")).to_have_text("edited")
    expect(app.cell(2, "odds")).to_have_text("edited1%")
    app.save()
    app.type(0, "quantity", "3")
    expect(app.cell(2, "odds")).to_have_text("1%")
    expect(app.odds("gem")).to_have_text("41.18%")
    expect(app.odds("gem", "change")).to_have_text("mean +0.412")
    app.field("Rolls").fill("2")
    expect(app.odds("gem", "change")).to_have_text("mean +0.824")


def test_the_chart_the_tuner_and_the_totals_name_their_tables(visit, expect, write):
    file = write(CAMP)
    app = visit(file)
    app.choose("loot")
    expect(app.page.locator(".flow .caption")).to_have_text("From patrol to its items")
    expect(app.page.locator(".ribbons").get_by_role("button", name="gold")).to_contain_text("11.76%")
    app.odds("boss").click()
    app.field("Wanted").fill("25%")
    expect(app.page.locator(".tuned")).to_contain_text("boss in camp: level → 3 * level. It moves the odds of camp too")

    app.click("Try", "tab")
    app.click("Roll 100 times")
    dealer = lw.load(file).dealer("1")
    grunts = str(sum(drop.item == "grunt" for _ in range(100) for drop in dealer.roll("patrol")))
    expect(app.page.locator(".totals")).to_contain_text(f"In 100 rollsrolls with itquantitygrunt{grunts}{grunts}")
    expect(app.page.locator(".log")).to_contain_text("The last 20 of 100 rolls")

    app.click("Study", "tab")
    app.type(0, "weight", "-1")
    expect(app.page.locator(".mistakes")).to_contain_text("negative")
    app.choose("camp")
    expect(app.page.locator(".flow .caption")).to_have_text("From camp to its items")
    expect(app.page.locator(".ribbons svg")).to_be_hidden()
    expect(app.page.locator(".routes")).to_be_hidden()


def test_an_estimated_item_has_its_figures_and_charts(visit, expect, write):
    entries = [{"item": "gem", "quantity": "100d100kh50", "weight": 1}, {"item": "dust", "weight": 1}]
    app = visit(write(json.dumps({"tables": {"hoard": {"entries": entries}}}), "deck.json"))
    app.odds("dust").click()
    expect(app.page.locator(".facts")).to_contain_text("~")
    expect(app.page.locator(".routes")).to_contain_text("They cannot be calculated")
    expect(app.page.locator(".study .chart svg", has_text="%")).to_have_count(2)
