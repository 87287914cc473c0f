import base64
import io
import json
import os
import random
import re
import subprocess
from itertools import pairwise
from pathlib import Path
from unittest.mock import ANY
from xml.etree import ElementTree

import numpy
import pytest
import pytmx
from PIL import Image

import lootwright as lw
from lootwright.dungeon import DungeonError
from lootwright.dungeon.exports import EXTENSIONS
from tests.dungeon.walker import judge

HOSTILE = '<b>"x"</b> & [y](z) |*\x1b[31m'
DECK = lw.Deck(
    {
        "enemy": [lw.Entry("orc", quantity="1..3", data={"hp": 7}, tags=["green", "loud"])],
        "boss": [HOSTILE],
        "treasure": lw.Table(slots={"base": lw.Table(["sword"]), "affix": lw.Table(["keen"])}),
        "trap": ["pit"],
    }
)


@pytest.fixture(scope="module")
def dungeon():
    return lw.dig(HOSTILE, size=(48, 32), rooms=20, floors=2, locks=2, loops=2, deck=DECK)


def saved(dungeon, path, **options):
    dungeon.save(path, **options)
    return path


def test_json_loads_back(dungeon, tmp_path):
    path = saved(dungeon, tmp_path / "map.JSON")
    loaded = lw.Dungeon.load(path)
    assert loaded.to_json() == dungeon.to_json()
    assert json.loads(path.read_text()) == dungeon.to_json() | {"$comment": ANY}
    tags = [[each.drop.tags for room in it.rooms for each in room.contents] for it in (dungeon, loaded)]
    assert (tags[0], any(tags[0])) == (tags[1], True)
    assert loaded.to_svg() == dungeon.to_svg()
    assert [room.contents for room in loaded.rooms] == [room.contents for room in dungeon.rooms]
    loaded.verify()


def test_a_file_of_the_first_release_loads():
    dungeon = lw.Dungeon.load(Path(__file__).with_name("format_1.json"))
    judge(dungeon.to_json(), size=(40, 24), rooms=10, floors=2, locks=2, loops=1)
    assert dungeon.room_at(dungeon.goal).contents[0].pool == "boss"


def test_hallways_are_traced_if_a_file_has_none(dungeon):
    data = dungeon.to_json()
    del data["hallways"]
    judge(lw.Dungeon.from_json(data).to_json(), size=(48, 32), rooms=20, floors=2, locks=2, loops=2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 3', "format 3, not 1 or 2"),
        ('"format": 1,', '"format": 1', r"map.json:4:2: not JSON"),
        ('"width": 48', '"width": 47', r"floors\[0\] has a row 0"),
        ('"height": 32', '"height": 33', "32 rows, not 33"),
        ('"width": 48', '"width": 99999999999', "past the limit"),
        ('"id": 3,', '"id": 4,', r'rooms\[3\] needs the "id" 3'),
        ('"start": {"floor": 0', '"start": {"floor": 7', "start is outside the map"),
        ('"key": "red"', '"key": 5', r'locks\[0\] needs "key", text'),
    ],
)
def test_a_damaged_file_gives_its_name_and_the_place(dungeon, tmp_path, old, new, message):
    path = saved(dungeon, tmp_path / "map.json")
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(DungeonError, match=message) as error:
        lw.Dungeon.load(path)
    assert str(error.value).startswith(str(path))


def test_whatever_value_is_damaged_there_is_only_our_own_error(dungeon):
    text, chance = json.dumps(dungeon.to_json()), random.Random(1)
    refused = 0
    for _ in range(300):
        data = holder = json.loads(text)
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.15:
                break
            holder = holder[key]
        holder[key] = chance.choice([None, -1, 0, 1, 5, 10**30, 1.5, "", "x", [], [[]], {}, True])
        try:
            loaded = lw.Dungeon.from_json(data)
            loaded.to_text()
            loaded.verify()
        except DungeonError:
            refused += 1
    assert refused > 200


def test_text_shows_everything_in_its_place(dungeon):
    lines = dungeon.to_text(floor=0).splitlines()
    rows = lines[lines.index("Floor 0") + 1 :]
    glyphs = {dungeon.start: "@", dungeon.stairs[0].top: ">"} | {flight.cell: "=" for flight in dungeon.flights}
    for letter, lock, key in zip("AB", dungeon.locks, dungeon.keys, strict=True):
        glyphs |= {lock.cell: letter, key.cell: letter.lower()}
    assert all(rows[y][x] == glyph for (floor, x, y), glyph in glyphs.items() if floor == 0)
    assert sorted(map(int, re.findall(r"\d+", "\n".join(rows[:32])))) == sorted(dungeon.numbers[:10])
    assert "# hallway   + door" in rows[32]
    assert "\x1b" not in lines[0]


@pytest.mark.slow
def test_a_players_version_is_the_same_whatever_is_hidden(dungeon, tmp_path):
    bare = lw.Dungeon.from_json(dungeon.to_json())
    bare.locks, bare.keys, bare.goal = [], [], bare.start
    for room in bare.rooms:
        room.contents = []
    for extension in (".txt", ".svg", ".png", ".html", ".tmx", ".dd2vtt", ".foundry.json"):
        path = tmp_path / f"map{extension}"
        versions = [saved(each, path, player=True, scale=8).read_bytes() for each in (dungeon, bare)]
        assert versions[0] == versions[1]
        assert b"seed" not in versions[0][:2000]
        assert extension == ".dd2vtt" or saved(dungeon, path, scale=8).read_bytes() != versions[0]


def test_svg_has_each_rooms_number_and_users_text_stays_text(dungeon):
    root = ElementTree.fromstring(dungeon.to_svg())
    texts = [each.text for each in root.iter("{http://www.w3.org/2000/svg}text")]
    assert set(texts) > {*map(str, range(1, 21)), "A", "B", "boss", "stairs down"}
    assert '<b>"x"</b> &' in texts[0]
    assert {each.tag.partition("}")[2] for each in root.iter()} == {"svg", "rect", "path", "text"}


def test_png_shows_open_cells_light_and_walls_dark():
    dungeon = lw.dig(3, size=(50, 30), loops=3, shapes={"rectangle": 1, "pillared": 1})
    image = Image.open(io.BytesIO(dungeon.to_png(player=True, scale=20))).convert("L")
    left, top = 30, 55
    for y, row in enumerate(dungeon.grid()):
        for x in range(1, 50):
            on_edge = image.getpixel((left + 20 * x, top + 20 * y + 10))
            if abs(x - dungeon.start.x) + abs(y - dungeon.start.y) > 2 and "#" not in row[x - 1 : x + 1]:
                assert (on_edge < 100) == ((row[x - 1] == " ") != (row[x] == " ")), (x, y)


def test_the_markdown_key(dungeon, tmp_path):
    text = saved(dungeon, tmp_path / "key.md").read_text()
    numbers = dungeon.numbers
    sections = dict(re.findall(r"### Room (\d+)([^#]+)", text))
    for room in dungeon.rooms:
        section = sections[str(numbers[room.id])]
        assert list(map(int, re.findall(r"to room (\d+)", section))) == sorted(
            numbers[each] for each in room.neighbours
        )
        assert section.count("**Enemy:** orc") == sum(each.pool == "enemy" for each in room.contents)
    assert "the red key (A)" in sections[str(numbers[dungeon.room_at(dungeon.keys[0].cell).id])]
    assert text.count(" is locked, and needs the ") == 4
    assert "(hp: 7)" in text
    assert "treasure (base: sword, affix: keen)" in text
    assert r'\<b\>"x"\</b\> \& \[y\](z) \|\*?' in text
    assert "<b>" not in text


def test_pytmx_reads_the_grid_and_the_objects(dungeon, tmp_path):
    tiled = pytmx.TiledMap(str(saved(dungeon, tmp_path / "map.tmx")))
    glyphs = {"rock": " ", "wall": " ", "floor": ".", "hallway": "#", "steps": "#", "door": "+"}
    for floor in range(2):
        layer = tiled.get_layer_by_name(f"floor {floor}")
        kinds = [[tiled.get_tile_properties_by_gid(gid)["type"] for gid in row] for row in layer.data]
        assert ["".join(glyphs[kind.split()[0]] for kind in row) for row in kinds] == dungeon.grid(floor)
    found = {
        (floor, each.x // 32, each.y // 32, each.type): each
        for floor in range(2)
        for each in tiled.get_layer_by_name(f"objects {floor}")
    }
    assert (*dungeon.start, "start") in found
    assert [found[(*lock.cell, "lock")].name for lock in dungeon.locks] == ["red", "blue"]
    for room in dungeon.rooms:
        assert found[room.floor, room.x, room.y, "room"].properties["depth"] == room.depth
        for cell, pool, drop in room.contents:
            assert json.loads(found[(*cell, pool)].properties["drop"]) == drop.to_json()


@pytest.mark.parametrize("floor", [None, 1])
def test_tiled_draws_the_pixels_that_pytmx_reads(dungeon, tmp_path, program, floor):
    path = saved(dungeon, tmp_path / "my map.tmx", floor=floor, player=True, scale=16)
    command = [program("tmxrasterizer"), "--no-smoothing", path, tmp_path / "drawn.png"]
    subprocess.run(command, env={**os.environ, "QT_QPA_PLATFORM": "offscreen"}, check=True, capture_output=True)

    def loader(name, colour_key, **_):
        image = Image.open(name)
        return lambda box, flags: image.crop((box[0], box[1], box[0] + box[2], box[1] + box[3]))

    tiled = pytmx.TiledMap(str(path), image_loader=loader)
    expected = Image.new("RGBA", (48 * 16, 32 * 16))
    layer, objects = tiled.visible_layers
    for x, y, tile in layer.tiles():
        expected.paste(tile, (16 * x, 16 * y))
    for each in objects:
        expected.alpha_composite(each.image, (int(each.x), int(each.y)))
    drawn = numpy.asarray(Image.open(tmp_path / "drawn.png").convert("RGBA"), int)
    assert numpy.abs(drawn - numpy.asarray(expected)).max() <= 2  # the two round differently when they blend
    assert (drawn[..., 3] == 255).all()
    for _, x, y in set(dungeon.room_cells(dungeon.rooms[10 if floor else 0])) - dungeon.occupied():
        assert drawn[16 * y + 8, 16 * x + 8].tolist() == [255] * 4


def crosses(first, second):
    def side(a, b, point):
        return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])

    return all(side(*one, other[0]) * side(*one, other[1]) < 0 for one, other in ((first, second), (second, first)))


@pytest.mark.parametrize("seed", range(3))
def test_vtt_walls_and_doors_stop_exactly_what_the_grid_stops(seed, tmp_path):
    dungeon = lw.dig(seed, size=(36, 26), floors=2, loops=1, shapes={"round": 1, "cave": 1, "pillared": 1})
    data = json.loads(saved(dungeon, tmp_path / "map.dd2vtt", scale=10).read_text())
    assert data["format"] == 0.3
    assert data["resolution"] == {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 36, "y": 52}, "pixels_per_grid": 10}
    assert Image.open(io.BytesIO(base64.b64decode(data["image"]))).size == (360, 520)
    assert all(line[0] == line[-1] for line in data["line_of_sight"])
    walls = [[(end["x"], end["y"]) for end in ends] for line in data["line_of_sight"] for ends in pairwise(line)]
    rows = dungeon.grid(0) + dungeon.grid(1)
    for y in range(51):
        near = [wall for wall in walls if min(wall[0][1], wall[1][1]) < y + 3 and max(wall[0][1], wall[1][1]) > y - 1]
        for x, (dx, dy) in ((x, move) for x in range(35) for move in ((1, 0), (0, 1))):
            move = (x + 0.5001, y + 0.5002), (x + dx + 0.5001, y + dy + 0.5002)
            pair = rows[y][x] + rows[y + dy][x + dx]
            room = dungeon.room_at((y // 26, x, y % 26)) or dungeon.room_at(((y + dy) // 26, x + dx, (y + dy) % 26))
            if " " in pair and room and room.shape == "round":  # its wall may cut across the rock cell's far half
                out = 1 if pair[1] == " " else -1
                move = move[out < 0], (move[out > 0][0] + out * dx, move[out > 0][1] + out * dy)
            if pair != "  ":
                assert any(crosses(move, wall) for wall in near) == (" " in pair), (x, y, dx, dy)
    assert len(data["portals"]) == "".join(rows).count("+")
    for portal in data["portals"]:
        x, y = portal["position"]["x"], portal["position"]["y"]
        assert (rows[int(y)][int(x)], portal["closed"]) == ("+", True)
        assert [rows[int(2 * end["y"] - y)][int(2 * end["x"] - x)] for end in portal["bounds"]] == [" ", " "]


@pytest.mark.slow
def test_every_format_can_show_every_step(tmp_path):
    stages = {}
    lw.dig(1, size=(20, 14), floors=2, locks=1, watch=stages.__setitem__)
    for extension in EXTENSIONS:
        files = {
            saved(stages[name], tmp_path / f"map{extension}").read_bytes() for name in ("rooms", "hallways", "stairs")
        }
        assert len(files) == 3 - (extension == ".foundry.json")  # whose stairs are in the picture beside it


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("map.gif", {}, "Use one of .json"),
        ("map.json", {"player": True}, "no player's version"),
        ("map.json", {"floor": 0}, "every floor"),
        ("map.svg", {"floor": 2}, "from 0 to 1"),
        ("map.png", {"scale": 0}, "scale must be"),
        ("map.png", {"scale": 5000}, r"a scale of \d+ at most"),
        ("missing/map.tmx", {}, "cannot be written"),
    ],
)
def test_bad_saves_write_nothing(dungeon, tmp_path, name, options, message):
    with pytest.raises(lw.LootwrightError, match=message):
        dungeon.save(tmp_path / name, **options)
    assert list(tmp_path.iterdir()) == []


def test_a_saved_dungeon_keeps_its_rooms_numbers():
    for seed in range(40):
        dug = lw.dig(seed, style="cycles", size=(44, 30), floors=2, secrets=2, loops=1)
        assert lw.Dungeon.from_json(dug.to_json()).numbers == dug.numbers
