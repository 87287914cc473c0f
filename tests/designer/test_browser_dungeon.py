import io
import json
import os
import re
import zipfile
from unittest.mock import ANY

import lootwright as lw

LAIR = """\
inputs: {level: 1, depth: 1}
tables:
  boss:
    entries:
      - {item: rat, when: level < 5}
      - {item: dragon, when: level >= 5, quantity: depth}
"""


def test_a_dungeon_is_explored_and_downloaded(visit, expect, write, tmp_path):
    app = visit(write("include: [lootwright:fantasy]\n"))
    app.click("Dungeon", "tab")
    for label, value in {"Seed": "crypt", "Width": "50", "Height": "30", "Rooms": "12", "Floors": "2"}.items():
        app.field(label).fill(value)
    dungeon = lw.dig("crypt", size=(50, 30), rooms=12, floors=2, loops=2, locks=1, deck="lootwright:fantasy")
    upstairs = [room for room in dungeon.rooms if room.floor == 0]
    expect(app.page.locator(".room")).to_contain_text("Rooms: 12.")
    expect(app.page.locator(".map path")).to_have_count(len(upstairs))
    room = max(upstairs, key=lambda room: len(room.contents))
    app.click(f"Room {dungeon.numbers[room.id]}")
    expect(app.page.locator(".room")).to_contain_text(str(room.contents[-1].drop))
    [lock] = dungeon.locks
    gated = next(each for each in dungeon.hallways if lock.cell in each.cells)
    app.select("Floor shown", str(lock.cell.floor))
    app.click(f"Room {dungeon.numbers[gated.first]}")
    expect(app.page.locator(".ways")).to_contain_text(f"is locked, and needs the {lock.key} key")
    app.select("Floor shown", "1")
    app.click(f"Room {dungeon.numbers[dungeon.stairs[0].second]}")
    expect(app.page.locator(".ways")).to_contain_text(
        f"Upstairs lead to room {dungeon.numbers[dungeon.stairs[0].first]}, on floor 0"
    )

    def download(name):
        return app.download(name)[1]

    app.click("Every floor", "checkbox")

    assert json.loads(download("JSON")) == dungeon.to_json() | {"$comment": ANY}
    assert download("PNG").startswith(dungeon.to_png()[:-12])  # the seal comes before its last chunk
    assert download("SVG").decode().startswith(dungeon.to_svg())
    assert download("Text").decode().startswith(dungeon.to_text())
    assert f"### Room {dungeon.numbers[room.id]}" in download("Markdown").decode()
    assert json.loads(download("Universal VTT"))["portals"]
    tiled = zipfile.ZipFile(io.BytesIO(download("Tiled"))).namelist()
    assert tiled == [f"dungeon-seed-crypt-all-floors{ending}" for ending in (".tiles.png", ".tmx")]
    assert download("Web page").lower().startswith(b"<!doctype html")
    scene, picture = sorted((foundry := zipfile.ZipFile(io.BytesIO(download("Foundry")))).namelist(), key=len)[::-1]
    assert picture in foundry.read(scene).decode()
    assert os.listdir(tmp_path) == ["deck.yaml"]

    app.select("Style", "caves")
    for label, value in {"Rooms": "", "Secrets": "1", "Water": "90", "Difficulty": "2..6"}.items():
        app.field(label).fill(value)
    request = {"size": (50, 30), "floors": 2, "loops": 2, "locks": 1, "deck": "lootwright:fantasy"}
    caves = lw.dig("crypt", style="caves", secrets=1, options={"water": 0.9}, difficulty=(2, 6), **request)
    app.wait_until(lambda: json.loads(download("JSON")) == caves.to_json() | {"$comment": ANY})
    app.field("Rooms").fill("900")
    expect(app.page.locator(".picture").get_by_role("alert")).to_contain_text("900")


def test_the_players_map_keeps_its_secrets_and_each_tab_its_own_dungeon(visit, expect, write):
    app = visit(write(LAIR))
    app.click("Dungeon", "tab")
    app.field("Seed").fill("crypt")
    app.field("Floors").fill("2")
    app.select("Floor shown", "1")
    dungeon = lw.dig("crypt", size=(64, 40), floors=2, loops=2, locks=1, deck=write(LAIR))
    name, picture = app.download("SVG")
    assert (name, picture.startswith(dungeon.to_svg(floor=1).encode())) == ("dungeon-seed-crypt-floor-1.svg", True)
    app.click("The players' map", "checkbox")
    expect(app.page.locator(".room")).to_have_text("Rooms keep their secrets")
    picture = app.page.locator(".map image").get_attribute("href")

    other = visit(app.link)
    other.click("The players' map", "checkbox")
    other.field("Seed").fill("tomb")
    expect(other.page.locator(".map image")).to_have_attribute("href", re.compile("tomb"))
    app.page.evaluate("new Promise((done) => socket.once('connect', done).io.engine.close())")
    expect(app.page.get_by_role("checkbox", name="The players' map")).to_be_checked()
    app.reload()
    expect(app.page.locator(".map image")).to_have_attribute("href", picture)
    expect(app.page.locator(".map path")).to_have_count(0)
    expect(app.field("Seed")).to_have_value("crypt")
    expect(app.page.get_by_role("button", name="Markdown")).to_be_disabled()
    name, picture = app.download("SVG")
    assert name == "dungeon-players-floor-1.svg"
    assert picture.decode().startswith(dungeon.to_svg(floor=1, player=True))


def test_the_dungeon_follows_the_open_deck_its_inputs_and_its_mistakes(visit, expect, write):
    lair = write(LAIR, "lair.yaml")
    app = visit(write("tables: {chest: {entries: [axe]}}"))
    app.click("Dungeon", "tab")
    expect(app.page.locator(".dungeon .q-select", has_text="Stock it")).to_contain_text("lootwright:fantasy")
    app.open("lair.yaml")
    app.field("level").fill("9")
    dungeon = lw.dig("7", size=(64, 40), loops=2, locks=1, deck=lair, inputs={"level": 9})
    assert json.loads(app.download("JSON")[1]) == dungeon.to_json() | {"$comment": ANY}
    assert "dragon" in json.dumps(dungeon.to_json())
    expect(app.field("depth")).to_have_count(0)
    expect(app.page.locator(".map image")).to_be_visible()
    lair.write_text(LAIR.replace("level < 5", "lvl < 5"))
    expect(app.page.locator(".picture")).to_contain_text("Your deck has a mistake")
    expect(app.page.locator(".map image")).to_be_hidden()
    app.click("Tables", "tab")
    expect(app.field("level")).to_have_value("9")
