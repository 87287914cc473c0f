"""What the command can ask of a deck, and write from it."""

import io
import zipfile
from pathlib import Path

import pytest

import lootwright as lw
from lootwright.wording import percent, rounded

ITEMS = (Path(__file__).parents[2] / "examples" / "itemisation.yaml").read_text()
TOPIC = "Item, tag, number or event"


def test_events_totals_and_mixes(visit, expect, write):
    deck = lw.load(file := write(ITEMS))
    app = visit(file)
    facts, event = app.page.locator(".facts"), "count('life') and count('damage')"
    app.field("level").fill("30")
    app.click("Study", "tab")
    app.select(TOPIC, "An event")
    app.field("Event").fill("count('lief')")
    expect(app.page.locator(".study .error").first).to_contain_text('Did you mean "life"?')
    app.field("Event").fill(event)
    app.select("On a single", "rare item")
    odds = deck.odds("drop", level=30)
    expect(facts).to_contain_text(percent(odds.event(event, card="rare item").chance))
    expect(app.page.get_by_text("112 rolls on average")).to_be_visible()
    app.field("Given").fill("count('Sword')")
    expect(facts).to_contain_text(chance := percent(odds.event(event, card="rare item", given="count('Sword')").chance))
    app.reload()
    expect(facts).to_contain_text(chance)
    expect(app.field("Event")).to_have_value(event)

    app.click("Mix several tables")
    app.field("Times").first.fill("3")
    app.select("Table 2", "rare item")
    app.click("Use it")
    app.select(TOPIC, "Total of price")
    day = deck.odds({"drop": 3, "rare item": 1}, level=30)
    expect(facts).to_contain_text(f"{rounded(day.mean_of('price'), 3)}mean")
    app.click("Odds", "tab")
    expect(app.odds("Axe")).to_have_text(percent(day["Axe"].chance))
    app.click("Try", "tab")
    app.click("Roll")
    expect(app.page.locator(".roll .drop")).to_have_count(4)
    expect(app.page.locator(".roll .parts").last).to_contain_text("base: ")


def test_a_live_sample_the_new_keys_long_runs_and_exports(visit, expect, write, tmp_path):
    file = write("tables:\n  hero: {text: 'Sir {name}'}\n  name: {entries: {Ann: 3, Bo: 1}}\n")
    app = visit(file)
    sample = app.page.locator(".sample .lines > *")
    expect(sample).to_contain_text(["Sir "] * 3)
    names = [each.removeprefix("Sir ") for each in sample.all_text_contents()]
    app.field("text").fill("{name} the Bold")
    expect(sample).to_have_text([f"{name} the Bold" for name in names])
    expect(app.state).to_have_text("Saved")

    app.choose("name")
    app.click("All rules")
    app.field("cooldown").fill("1")
    app.click("stable", "checkbox")
    app.select("scope", "the world")
    expect(app.odds("Ann", "rate")).to_have_text("50%")
    expect(app.odds("Ann")).to_have_text("75%")
    app.save()
    assert lw.load(file).tables["name"].given.keys() >= {"cooldown", "stable", "scope"}

    app.click("Export")
    app.select("Format", "CSV")
    app.click("Download")
    expect(app.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("does not fit a sheet")
    app.select("Format", "C#")
    app.field("Name").fill("Game")
    [code] = lw.export_code(lw.load(file), tmp_path / "Game.cs")
    assert app.download("Download") == ("Game.cs", code.read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("target", ["JavaScript", "Minecraft", "Foundry VTT", "CSV", "Excel"])
def test_each_export_holds_the_deck(target, tmp_path):
    from lootwright.designer.exporting import TARGETS, export

    name, data, _ = export(lw.Deck({"chest": {"stick": 3, "apple": 1}}), TARGETS[target], "loot")
    if target == "JavaScript":
        assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["loot.d.mts", "loot.mjs"]
    else:
        (tmp_path / name).write_bytes(data)
        assert lw.load(tmp_path / name).odds()["stick"].chance == 0.75
