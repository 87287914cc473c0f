"""Secrets, numbers, the key, the page and the scenes, in every style."""

import io
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from PIL import Image, ImageChops

import lootwright as lw
from lootwright.dungeon import STYLES, Cell, DungeonError
from lootwright.dungeon.exports import EXTENSIONS
from lootwright.dungeon.exports.fonts import can_print
from lootwright.dungeon.exports.marks import INWARD
from tests.dungeon.any_style import BRIDGE, judge
from tests.dungeon.test_exports import HOSTILE, crosses, saved
from tests.dungeon.walker import Map

REQUEST = {"size": (44, 30), "locks": 2, "loops": 1, "secrets": 3}


@pytest.fixture(scope="module", params=STYLES)
def dungeon(request):
    return lw.dig(3, style=request.param, vaults=[BRIDGE], deck="lootwright:fantasy", **REQUEST)


@pytest.mark.slow
def test_players_files_are_those_of_a_dungeon_that_never_had_the_secrets(dungeon, tmp_path):
    data = dungeon.to_json()
    known = Map(data | {"rooms": []}).reach(set(dungeon.secrets))
    shown = dungeon.without_secrets()
    blind = {cell for cell in known if shown[cell] == " "}
    assert all(dungeon[cell] != "." or dungeon.room_at(cell).shape == "maze" for cell in blind)
    known -= blind
    rooms = [room for room in dungeon.rooms if room.role == "secret"]
    bare = lw.Dungeon.from_json(data)
    for index in range(44 * 30):
        cell = bare.cell(index)
        if cell not in known:
            bare._bytes[index], bare._ids[index] = ord(" "), -1
        if (
            any(0 <= cell.x - room.x < room.width and 0 <= cell.y - room.y < room.height for room in rooms)
            and cell not in known
        ):
            bare._terrain.pop(index, None)
    bare.secrets = []
    assert rooms
    for extension in (".txt", ".svg", ".html", ".tmx", ".dd2vtt", ".foundry.json"):
        versions = [
            saved(each, tmp_path / f"map{extension}", player=True, scale=4).read_bytes() for each in (dungeon, bare)
        ]
        assert versions[0] == versions[1], extension
        assert b"secret door<" not in versions[0]
    assert dungeon.to_png(player=True, scale=4) == bare.to_png(player=True, scale=4)
    assert dungeon.to_json() == data


@pytest.mark.parametrize("style", STYLES)
def test_no_way_on_the_players_map_ends_blind_at_a_secret_door(style):
    options = {"dead_ends": 0} if style == "maze" else None
    for seed in range(8):
        dungeon = lw.dig(seed, style=style, options=options, size=(60, 40), loops=4, locks=1, secrets=6)
        known, kept = dungeon.without_secrets(), dungeon.occupied()

        def beside(cell, grid):
            return [it for dx, dy in INWARD.values() if (it := cell._replace(x=cell.x + dx, y=cell.y + dy)) in grid and grid[it] != " "]  # fmt: skip

        for cell in (Cell(0, x, y) for x in range(60) for y in range(40) if known[x, y] != " "):
            if len(ways := beside(cell, known)) < len(beside(cell, dungeon)):  # the map has rock where there is a way
                room = known.room_at(cell)
                assert room is not None, (seed, cell)
                assert room.shape != "maze" or len(ways) > 1 or cell in kept, (seed, cell)
        assert all(known.path(known.start, cell) for cell in (known.goal, *[key.cell for key in known.keys]))


def test_a_secret_stretch_of_a_maze_hides_no_chasm_of_a_known_room():
    for seed in range(40):
        maze = lw.dig(seed, style="maze", size=(31, 21), secrets=3, vaults=[BRIDGE])
        if next(room for room in maze.rooms if room.shape == "vault").role != "secret":
            assert maze.without_secrets().terrain() == maze.terrain()


def test_rock_that_hallways_enclose_is_not_as_white_as_a_room(tmp_path):
    def ring(dungeon, *_):
        for corner in (1, 1), (20, 1), (1, 14), (20, 14):
            dungeon.add_room(corner, (5, 5))

    saved(lw.dig(1, size=(26, 20), loops=1, replace={"rooms": ring}), tmp_path / "map.foundry.json", scale=10)
    picture = Image.open(tmp_path / "map.foundry.png").convert("RGB")
    assert picture.getpixel((35, 35)) == (255, 255, 255) != picture.getpixel((135, 105))


def test_the_key_keeps_the_users_capitals_and_stops(tmp_path):
    words = {"NPC": ["ほら！"], "room look": ['A sign says "Go back."'], "secret door look": ["the salt stirs"]}
    dungeon = lw.dig(1, secrets=1, deck=lw.Deck(words), pools={"NPC": 1})
    text = saved(dungeon, tmp_path / "key.md").read_text("utf-8").replace("\\", "")
    assert "**NPC:** ほら！\n" in text
    assert '"Go back."\n' in text
    assert "a secret door (the salt stirs) leads" in text


def test_a_title_in_wide_letters_fits_the_map():
    svg = lw.dig(1, size=(30, 20), deck=lw.Deck({"enemy": ["orc"], "dungeon name": ["塩" * 40]})).to_svg(player=True)
    assert 40 * int(re.search(r'font-size="(\d+)"[^>]*>塩', svg)[1]) <= 3000


def test_a_secret_door_stops_sight_until_it_is_found():
    dungeon = lw.dig(1, secrets=1)
    [door] = dungeon.secrets
    here, there = Map(dungeon.to_json()).beside(door)
    assert not dungeon.line_of_sight(here, there)
    dungeon.secrets.remove(door)
    assert dungeon.line_of_sight(here, there)


def test_verify_finds_a_secret_that_is_needed():
    dungeon = lw.dig(1, locks=1)
    dungeon.secrets = [dungeon.room_at(dungeon.start).links[0].cells[0]]
    with pytest.raises(DungeonError, match="the goal cannot be reached without a secret"):
        dungeon.verify()
    dungeon.secrets = [dungeon.start]
    with pytest.raises(DungeonError, match="is not on a door"):
        dungeon.verify()


def test_rooms_are_numbered_as_they_are_met(dungeon):
    numbers = dungeon.numbers
    assert sorted(numbers) == list(range(1, len(numbers) + 1))
    assert numbers[dungeon.room_at(dungeon.start).id] == 1
    assert all(
        min(numbers[each] for each in room.neighbours) < numbers[room.id]
        for room in dungeon.rooms
        if room.role not in ("start", "secret")
    )
    secret = [room.role == "secret" for room in sorted(dungeon.rooms, key=lambda room: numbers[room.id])]
    assert secret == sorted(secret)
    for lock, key in zip(dungeon.locks, dungeon.keys, strict=True):
        [way] = [hallway for hallway in dungeon.hallways if lock.cell in hallway.cells]
        assert numbers[dungeon.room_at(key.cell).id] < max(numbers[way.first], numbers[way.second])


def test_the_key_has_the_decks_words(dungeon, tmp_path):
    text = saved(dungeon, tmp_path / "key.md").read_text()
    assert re.match(r"# The \w[\w ]+ of [\w' ]+, seed 3\n", text)
    assert all(room.text in text for room in dungeon.rooms)
    assert len({room.text for room in dungeon.rooms}) == len(dungeon.rooms)
    assert len(re.findall(r":\*\* a secret door", text)) >= 3
    assert list(map(int, re.findall(r"### Room (\d+)", text))) == sorted(dungeon.numbers)


@pytest.mark.parametrize("style", STYLES)
def test_the_users_own_words_come_before_those_of_a_built_in_deck(style, write):
    tables = "{dungeon name: {entries: [Mine]}, room look: {entries: [Salt]}, round look: {entries: [Dome]}}"
    dungeon = lw.dig(1, style=style, deck=write(f"include: [lootwright:fantasy]\ntables: {tables}"))
    assert dungeon.name == "Mine"
    assert [room.text for room in dungeon.rooms] == [
        "Dome" if room.shape == "round" else "Salt" for room in dungeon.rooms
    ]


def test_the_page_is_whole_and_users_text_stays_text(tmp_path):
    tables = {name: [HOSTILE] for name in ("enemy", "dungeon name", "room look", "door look")}
    dungeon = lw.dig(HOSTILE, floors=2, size=(30, 20), locks=1, deck=lw.Deck(tables))
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page := saved(dungeon, tmp_path / "map.html").read_text())
    assert [tag for tag, _ in tags].count("svg") == 2
    assert [each["id"] for tag, each in tags if tag == "section"] == [f"room-{n}" for n in sorted(dungeon.numbers)]
    assert not any("src" in each or "href" in each for _, each in tags)
    assert '<b>"x"' not in page
    assert "&lt;b&gt;&quot;x&quot;" in page
    assert "<section" not in dungeon.to_html(player=True)


def test_a_foundry_scene_keeps_to_the_schema_and_stops_what_the_grid_stops(dungeon, tmp_path):
    """The fields and their values are those of Scene, Wall and Note in version 13."""
    scene = json.loads(saved(dungeon, tmp_path / "my map.foundry.json", scale=5).read_text())
    assert (scene["width"], scene["height"], scene["padding"], scene["grid"]["size"]) == (4400, 3000, 0, 100)
    assert (scene["name"], scene["background"]) == (dungeon.name, {"src": "my%20map.foundry.png"})
    assert Image.open(tmp_path / "my map.foundry.png").size == (220, 150)
    for wall in scene["walls"]:
        assert wall.keys() == {"c", "light", "sight", "sound", "move", "door", "ds"}
        assert [type(each) for each in wall["c"]] == [int] * 4
        assert (wall["move"], wall["light"] == wall["sight"] == wall["sound"] in (0, 20)) == (20, True)
    assert sum((wall["door"], wall["ds"]) == (1, 2) for wall in scene["walls"]) == 2 + len(dungeon.barred)
    assert 3 <= sum((wall["door"], wall["ds"]) == (2, 0) for wall in scene["walls"]) <= 6
    for note in scene["notes"]:
        room = dungeon.room_at((note["x"] // 100, note["y"] // 100))
        assert note["text"].startswith(f"{dungeon.numbers[room.id]}. ")
        assert not any(str(each.drop) in note["text"] for each in room.contents)
    assert len(scene["notes"]) == len(dungeon.rooms)

    nearby = {}
    for wall in (wall for wall in scene["walls"] if wall["door"] != 1):
        x, y, far_x, far_y = wall["c"]
        for column in range(min(x, far_x) // 100 - 2, max(x, far_x) // 100 + 2):
            for row in range(min(y, far_y) // 100 - 2, max(y, far_y) // 100 + 2):
                nearby.setdefault((column, row), []).append((((x, y), (far_x, far_y)), wall))
    for _, x, y in (cell for cell in Map(dungeon.to_json() | {"rooms": []}).cells if cell not in dungeon.secrets):
        for to in (Cell(0, x + dx, y + dy) for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))):
            room = dungeon.room_at((x, y))
            if to == dungeon.entrance or (room and room.shape == "round" and dungeon[to] == " "):
                continue
            move = [(100 * each_x + 50.1, 100 * each_y + 50.2) for each_x, each_y in ((x, y), to[1:])]
            met = [wall for line, wall in nearby.get((x, y), []) if crosses(move, line)]
            if to in dungeon.secrets:
                assert [wall["door"] for wall in met] == [2] or not room or room.role == "secret"
            else:
                assert bool(met) == (dungeon[to] == " "), (x, y, to)
                assert any(wall["sight"] for wall in met) == (dungeon[to] == " " and not dungeon.terrain_at(to))


@pytest.mark.parametrize("extension", [".dd2vtt", ".foundry.json"])
def test_a_tabletops_picture_has_no_start(extension, tmp_path):
    dungeon = lw.dig(1, size=(30, 20))
    picture = tmp_path / ("map.dd2vtt" if extension == ".dd2vtt" else "map.foundry.png")
    saved(dungeon, tmp_path / f"map{extension}", scale=8)
    before, dungeon.start = picture.read_bytes(), dungeon.goal
    saved(dungeon, tmp_path / f"map{extension}", scale=8)
    assert picture.read_bytes() == before


@pytest.mark.parametrize("seed", ["地下城", "Подземелье", "زنزانة", "\U00013000"])
def test_a_title_is_printed_in_its_script_or_left_out(seed):
    def heading(seed):
        return Image.open(io.BytesIO(lw.dig(seed, size=(24, 8)).to_png(scale=10))).crop((0, 0, 270, 20))

    other = "".join(chr(ord(letter) + 1) for letter in seed)
    assert not can_print("\U0010fffd")
    if can_print(seed) and can_print(other):  # boxes would be the same for both
        assert ImageChops.difference(heading(seed), heading(other)).getbbox()
    elif not can_print(seed):
        assert not ImageChops.difference(heading(seed), heading(seed * 3)).getbbox()


@pytest.mark.slow
def test_each_file_is_known_again_until_it_is_edited(dungeon, tmp_path):
    for extension in EXTENSIONS * 2:
        saved(dungeon, tmp_path / f"map{extension}", scale=2)
    for name, old in ("map.html", "Room 1"), ("map.md", "Room 1"), ("map.foundry.json", '"ft"'):
        (path := tmp_path / name).write_text(path.read_text().replace(old, '"mine"', 1))
        with pytest.raises(lw.LootwrightError, match="holds something other"):
            dungeon.save(path)


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_every_step_can_be_shown(style):
    stages = {}
    lw.dig(1, style=style, size=(40, 25), secrets=1, vaults=[BRIDGE], watch=stages.__setitem__)
    assert {"vaults", "secrets"} < stages.keys()
    for stage in stages.values():
        assert "<svg" in stage.to_html()
        assert "secret" not in stage.to_text(player=True)


def test_a_stored_file_of_format_2_loads():
    path = Path(__file__).with_name("format_2.json")
    dungeon = lw.Dungeon.load(path)
    dungeon.verify()
    assert dungeon.to_json() == json.loads(path.read_text())
    judge(path.read_text(), size=(41, 25), floors=2, locks=2, secrets=2, vaults=[BRIDGE])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"chasm"', '"mist"', "none of water"),
        ('"chasm"', '"water"', "where the grid needs floor"),
        ('"chasm": [[', '"chasm": [[1, ', "each \\[x, y\\]"),
        ('"runs": [[', '"runs": [[0, 0, 999], [', "outside its box"),
        ('"rough": false', '"rough": 0', "true or false"),
    ],
)
def test_a_damaged_file_of_format_2(old, new, message):
    text = Path(__file__).with_name("format_2.json").read_text()
    with pytest.raises(DungeonError, match=message):
        lw.Dungeon.from_json(json.loads(text.replace(old, new, 1)))
