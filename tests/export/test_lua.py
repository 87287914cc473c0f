"""The Lua module as a game uses it: by its public names, in the manual and in the examples."""

import json
import os
import re
import shutil
import subprocess
from fractions import Fraction
from random import Random

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.export import lua
from lootwright.export.lua.printer import quoted
from lootwright.export.packing import pack
from tests.export.players import LUAS, printed
from tests.export.test_dungeon_faces import DEPTHS
from tests.export.test_faces import GAME, ODD, ODD_DECK, ROOT

EGG = lw.load(ROOT / "examples" / "roblox" / "egg.yaml")


@pytest.fixture(params=LUAS)
def in_lua(request, lua_program, tmp_path):
    """Runs a script, in which `game` is the deck's module, and gives the lines that it prints."""

    def run(deck, script, dungeons=False):
        is_luau = request.param == "luau"
        lw.export_code(deck, tmp_path / ("game.luau" if is_luau else "game.lua"), dungeons=dungeons)
        script = script if "require(" in script else f'local game = require("game")\n{script}'
        (tmp_path / "main.lua").write_text(script.replace('require("', 'require("./') if is_luau else script, "utf-8")
        return printed(lua_program(request.param), "main.lua", cwd=tmp_path).split("\n")[:-1]

    return run


def test_the_manual(in_lua, write):
    manual = (ROOT / "docs" / "lua.md").read_text("utf-8")
    (text,), (script,) = (re.findall(rf"^```{it}\n(.*?)^```$", manual, re.S | re.M) for it in ("yaml", "lua"))
    assert in_lua(lw.load(write(text)), script) == ["gold x40", "gold x160", "0.75"]
    assert re.findall("-- (.*)", script) == ["gold x40, then gold x160", "0.75"]


def test_tables_go_in_and_come_out(in_lua):
    script = """
        local dealer = game.Dealer.new(42)
        local inputs = { luck = 0.29, is_boss = true, biome = "cave", sizes = { 1 } }
        dealer:roll("goblin king", inputs)[1].data.at[1] = "mine"
        local gold = dealer:roll("goblin king", setmetatable({}, { __index = inputs }))[1]
        print(gold.item, gold.quantity, gold.data.at[1], gold.data.at[2], gold.tags[1], next(gold.parts))
        print(dealer:roll("hero", {}, { exclude = "bow" })[1].parts.hand[1].item, dealer:pick("goblin king"), dealer.seed)
        local kept = dealer:fork(7, { keep = true })
        print(kept == dealer:fork("7", { keep = true }), dealer:forks()[1], dealer:delete_fork(7), #dealer:forks(), dealer:delete_fork(7))
        print(game.Dealer.restore("\\239\\187\\191" .. dealer:save()):left("weapons").axe, #dealer.warnings, next(dealer:orphans()))
        local modded = game.Deck.own():extend("pool", { { item = "comet", chance = 1, data = {}, tags = {} } })
        print(game.Dealer.new(1, { deck = modded }):chances("pool", nil, { only = { "comet" } }).items.comet)
    """
    assert in_lua(GAME, script) == [
        *["gold\t30\t1\t0.5\tcoin\tnil", "axe\tnil\t42", "true\t7\ttrue\t0\tfalse", "8\t0\tnil", "1"]
    ]


def test_large_numbers_nulls_maps_and_variables(in_lua):
    entry = Entry("x", quantity="10 ** 20 + levels['whip']", data={"gone": None, "row": [None, 2]})
    deck = lw.Deck({"t": Table([entry], set={"n": "n + 1"})}, {"levels": {}}, variables={"n": 5})
    script = """
        local dealer = game.Dealer.new(1)
        dealer.variables.n = dealer.variables.n + 2
        local drop = dealer:roll("t", { levels = { whip = 3 } })[1]
        print(drop.quantity, drop.data.gone, drop.data.row[1] == game.null, #drop.data.row, dealer.variables.n)
        print(dealer:roll("t", { levels = {} })[1].quantity)
    """
    assert in_lua(deck, script) == [f"{10**20 + 3}\tnil\ttrue\t2\t8", str(10**20)]


def test_a_game_may_change_what_it_is_given(in_lua):
    script = """
        local dealer = game.Dealer.new(1)
        local level, other = game.dig(1, { locks = 1 }), game.dig(2, { empty = true })
        table.insert(level.secrets, level.locks[1])
        local drop = dealer:roll("enemy")[1]
        table.insert(drop.tags, "mine")
        print(#other.secrets, #level.barred, #dealer:roll("enemy")[1].tags, #drop.tags)
        drop.floor, drop.x, drop.y, drop.pool, level.turn, level.rooms[1].visited = 0, level.start.x, level.start.y, "bag", 7, true
        level.rooms[1].contents = { drop }
        local later = game.Dungeon.load(level:save())
        print(later.turn, later.rooms[1].visited, later.rooms[1].contents[1].tags[1], #later.secrets)
    """
    assert in_lua(lw.Deck({"enemy": ["rat"]}), script, dungeons=True) == ["0\t0\t0\t1", "7\ttrue\tmine\t1"]


def test_a_saved_dungeon_keeps_nulls_and_long_numbers(in_lua):
    data = {"id": 2**60, "gone": None, "text": str(2**60), "row": [2**60, None, False], "inner": {"gone": None}}
    deck = lw.Deck({"enemy": [Entry("rat", quantity=2**60, data=data)]})
    (saved,) = in_lua(deck, "print(game.Dungeon.load(game.dig(1):save()):save())", dungeons=True)
    assert json.loads(saved) == lw.dig(1, deck=deck).to_json()


def test_keys_doors_and_options_may_be_a_game_s_own_tables(in_lua):
    script = """
        local function heir(parent) return setmetatable({}, { __index = parent }) end
        local level = game.dig(7, heir({ locks = 2, inputs = heir({ level = 9 }) }))
        for _, keys in ipairs({ {}, { red = true }, { red = true, blue = false }, { red = true, blue = 1 }, level.keys }) do
            print(level:path(level.start, level.goal, { keys = keys }) ~= nil)
        end
        local door = heir(level.locks[1])
        door.itself, door.draw = door, print
        local beside = level:path(door, level.start)[2]
        local beyond = { 2 * door.x - beside.x, 2 * door.y - beside.y }
        print(level:line_of_sight(beside, beyond, { closed = {} }), level:line_of_sight(beside, beyond, { closed = { door } }))
        for _, room in ipairs(level.rooms) do
            if room.contents[1] then return print(room.contents[1].quantity) end
        end
    """
    deck = lw.Deck({"enemy": [Entry("rat", quantity="level")]}, {"level": 1})
    assert in_lua(deck, script, dungeons=True) == [*["false"] * 3, "true", "true", "true\tfalse", "9"]


def test_a_mistake_is_named(in_lua):
    mistakes = {
        "game.Dealer.new()": "UsageError: Lua has no source of fresh seeds",
        "game.Dealer.new(0.5)": "UsageError: a seed or key is a whole number or text",
        "game.Dealer.new('caf\\233')": "not in UTF-8",
        "game.Dealer.new(1, { deck = dealer })": "deck is not a Deck",
        "dealer.roll('hero')": "Call it with a colon",
        "dealer:roll('goblin')": 'UsageError: there is no table "goblin" The tables are: goblin king,',
        "dealer:roll(5)": "a table's name is text",
        "dealer:roll('hero', { lcuk = 1 })": 'no input "lcuk"',
        "dealer:roll('hero', { luck = 0 / 0 })": "not a finite number",
        "dealer:roll('hero', { luck = print })": "cannot use a function",
        "dealer:roll('hero', { sizes = circle })": "holds itself",
        "dealer:roll('hero', 5)": "5 is not among the inputs",
        "dealer:roll('hero', nil, { 'axe' })": "not among the filters",
        "dealer:roll('hero', nil, { without = 'axe' })": "without is not among the filters",
        "dealer.variables = { gems = 1 }": "Assign each",
        "game.Dealer:new(42)": "Call it with a dot",
        "game.Dealer:restore(dealer:save())": "Call it with a dot",
        "game.Deck:load('{}')": "Call it with a dot",
        "game:dig(1)": "Call it with a dot",
        "level:field_of_view(level.start, { closed = level.goal })": "closed is not a list",
        "level:field_of_view(level.start, { closed = { [level.goal] = true } })": "closed is not a list",
        "level:field_of_view(level.start, { closed = {}, range = 1 })": "range is not among the options",
        "level.dealer = dealer level:save()": "is not plain data",
        "level.locks[1] = nil level:path(level.start, level.goal)": "locks is not a list, or has a hole",
        "dealer.variables.gems = 1": 'no variable "gems"',
        "game.Dealer.restore(nil)": "SaveError",
        "game.Dealer.restore(('['):rep(99999))": "SaveError",
        "game.Deck.load('{}')": "this is not a pack",
        "game.dig(1, { lock = 1 })": "not among the options of dig",
        "game.dig(1)": "no table to stock rooms from",
        "game.dig(1, { empty = true }):at({ x = 80, y = 0 })": "outside the map",
        "game.dig(1, { empty = true }).at({ 1, 1 })": "Call it with a colon",
        "game.Dungeon.load('{')": "not JSON",
    }
    script = f"""
        local dealer, circle, level = game.Dealer.new(1), {{}}, game.dig(1, {{ locks = 2, empty = true }})
        circle[1] = circle
        for _, call in ipairs({{ {", ".join(f"function() {each} end" for each in mistakes)} }}) do
            print((select(2, pcall(call)):gsub("\\n", " ")))
        end
        dealer:roll("hero")
        local saved = dealer:save()
        for length = 0, #saved - 1 do assert(select(2, pcall(game.Dealer.restore, saved:sub(1, length))):find("^SaveError")) end
    """
    for line, words in zip(in_lua(GAME, script, dungeons=True), mistakes.values(), strict=True):
        assert words in line


def test_names_stay_text(in_lua):
    names = [*ODD, "]=]", "]==]", "end", "\0", "\r\n"]
    deck = lw.Deck({name: [Entry("x" + name.replace("\n", ""), stock=2, data={name: name})] for name in names})
    dealer = deck.dealer(1)
    for name in names:
        dealer.roll(name)
    script = f"""
        local dealer = game.Dealer.new(1)
        for _, name in ipairs({{ {", ".join(map(quoted, names))} }}) do assert(dealer:roll(name)[1].data[name] == name) end
        print(dealer:save())
    """
    assert [json.loads(line) for line in in_lua(deck, script)] == [dealer.save()]


def test_a_pack_and_a_sandbox(lua_program, tmp_path):
    """Any other global that it reads, and any that it sets, is an error."""
    lw.export_code(DEPTHS, tmp_path / "game.lua", dungeons=True)
    allowed = (
        "assert error getmetatable ipairs pairs pcall rawget rawset select setmetatable tonumber tostring type unpack"
    )
    (tmp_path / "main.lua").write_text(f"""
        local known, optional = {{ math = math, string = string, table = table }}, {{ bit = 1, bit32 = 1, jit = 1 }}
        for name in ("{allowed}"):gmatch("%a+") do known[name] = _G[name] end
        local function read(_, name) return known[name] or not optional[name] and error(name) or nil end
        local game = setfenv(loadfile("game.lua"), setmetatable({{}}, {{ __index = read, __newindex = error }}))()
        local dealer = game.Dealer.new(1, {{ deck = game.Deck.load({quoted(pack(lw.load("lootwright:scifi")))}) }})
        print(game.dig(1, {{ style = "caves", dealer = dealer, shapes = {{ round = 1, cave = 3 }} }}):save())
    """)
    dug = lw.dig(1, style="caves", deck=lw.load("lootwright:scifi").dealer(1), shapes={"cave": 3, "round": 1})
    assert json.loads(printed(lua_program("lua5.1"), "main.lua", cwd=tmp_path)) == dug.to_json()


@pytest.mark.parametrize("name", LUAS)
def test_whole_numbers_of_any_size(name, lua_program, tmp_path):
    random, lines, expected = Random(1), [], []

    def number():
        bits = random.choice([0, 5, 24, 48, 53, 54, 72, 96, 200, 700])
        return random.choice([1, -1]) * random.choice([random.getrandbits(bits), 2**bits, 2**bits - 1])

    for _ in range(1500):
        shared = number() or 1
        a, b = number() * shared + random.choice([0, 0, 1]), (number() or 1) * shared
        lines.append(f'{{"{a}", "{b}"}}')
        exact = [a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, Fraction(a, b), (a > b) - (a < b)]
        expected.append(" ".join([*map(str, exact), str(Fraction(a / b))]))
    script = f"""
        for _, pair in ipairs({{{", ".join(lines)}}}) do
            local a, b, found = py.whole(pair[1]), py.whole(pair[2]), {{}}
            for at, name in ipairs(py.split("add subtract multiply floor_divide modulo and_ or_ xor fraction", " ")) do found[at] = py[name](a, b) end
            found[10], found[11] = max(-1, min(1, py.compare(a, b))), py.fraction(py.float(found[9]))
            print(concat(py.mapped(found, py.repr), " "))
        end
    """
    (tmp_path / "main.lua").write_text("\n".join([*map(lua.part, lua.PRELUDE), script]))
    assert printed(lua_program(name), tmp_path / "main.lua").splitlines() == expected


@pytest.mark.parametrize("solver", ["new", "old"])
def test_luau_stops_at_a_misspelt_name(lua_program, tmp_path, solver):
    decks = {"game": DEPTHS, "odd": ODD_DECK, "egg": EGG, "wide": lw.Deck({"t": [f"item {n}" for n in range(500)]})}
    for name, deck in decks.items():
        lw.export_code(deck, tmp_path / f"{name}.luau", dungeons=name == "game")
    right = """--!strict
        --!nolint
        local game, odd, egg, wide = require("./game"), require("./odd"), require("./egg"), require("./wide")
        local dealer = game.Dealer.restore(game.Dealer.new("a"):fork(1, { keep = true }):save())
        local drops: {game.Drop} = dealer:roll("enemy", { depth = 2 }, { exclude = { "rat" } })
        local inputs: game.Inputs = { depth = 2 }
        for _, drop in ipairs(dealer:roll("enemy", inputs, { exclude = { "rat" } })) do print(table.find(drop.tags, "a")) end
        game.dig(1, { options = { water = 0.5 } })
        local health: number? = drops[1].data.health
        local level = game.dig(1, { style = "caves", size = { 40, 30 }, dealer = dealer })
        local walk: {game.Cell}? = level:path(level.start, level.goal, { keys = level.keys })
        local coins: number = egg.Dealer.new(1).variables.coins + (wide.Dealer.new(1):chances("t").items["item 7"] or 0)
        odd.Dealer.new(1):roll("剑")
    """
    wrong = ['dealer:roll("enmy")', 'dealer:roll("enemy", { depth = "2" })', "game.dig(1, { style = 'cave' })"]
    wrong += ["print(egg.Dealer.new(1).variables.gems)", "print(drops[1].data.helth)", "game.Dealer.new()"]
    (tmp_path / "main.luau").write_text(right + "\n".join(wrong), "utf-8")
    command = [lua_program("luau-analyze"), f"--solver={solver}", "main.luau"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    places = set(re.findall(r"(\w+)\.luau\((\d+),", done.stdout + done.stderr))
    assert places == {("main", str(right.count("\n") + at)) for at in range(1, len(wrong) + 1)}, done.stderr[:2000]


def test_the_annotations_name_all_that_the_module_has(lua_program, tmp_path):
    (file,) = lw.export_code(DEPTHS, tmp_path / "game.lua", dungeons=True)
    kinds = re.findall(r"^---@class game\.(\w+)\n((?:---@field .*\n)*)", file.read_text(), re.M)
    called = {kind: set(re.findall(r"@field (\w+) fun\(", fields)) for kind, fields in kinds}
    for kind, holder in ("Dealer", "Dealers"), ("Deck", "Decks"), ("Dungeon", "Dungeons"):
        script = f"for name, it in pairs(require('game').{kind}) do if type(it) == 'function' then print(name) end end"
        found = set(printed(lua_program("lua5.4"), "-e", script, cwd=tmp_path).split())
        assert found - {"__index", "__newindex"} == called[kind] | called[holder]
    assert "---@field left fun(self: game.Dealer, name: game.TableName): table<string, number> #" in file.read_text()


def test_the_roblox_script_shows_true_odds_and_keeps_its_state(lua_program, tmp_path):
    lw.export_code(EGG, tmp_path / "Eggs.luau")
    server = (ROOT / "examples" / "roblox" / "Egg.server.luau").read_text()
    (tmp_path / "main.luau").write_text((ROOT / "tests/export/roblox.luau").read_text().replace("SERVER", server))
    first, *hatched, poor, down, barred, saved = printed(lua_program("luau"), "main.luau", cwd=tmp_path).splitlines()
    assert first == "\tdog 49.7500%, cat 39.8000%, unicorn 9.9500%, dragon 0.50000%"
    dealer = EGG.dealer("a guid")
    for line in hatched:
        assert line.partition("\t")[0] == dealer.pick("egg", luck=2.5)
        shown = {pet: float(percent) / 100 for pet, percent in re.findall(r"(\w+) ([\d.]+)%", line)}
        assert shown == pytest.approx({pet: dealer.odds("egg", luck=2.5)[pet].chance for pet in shown}, abs=1e-6)
        assert sum(shown.values()) == pytest.approx(1, abs=1e-5)
    assert (len(hatched), json.loads(saved)) == (10, dealer.save())
    assert [it.split()[:3] for it in (poor, down, barred)] == [
        *[["You", "need", "more"], ["The", "egg", "could"], ["Eggs", "are", "not"]]
    ]


def test_the_love_game_can_be_played_with_no_display(program, tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "love", tmp_path / "game")
    lw.export_code(DEPTHS, folder / "depths.lua", dungeons=True)
    (folder / "conf.lua").write_text("""
        function love.conf(it) for _, name in ipairs({ "window", "graphics", "audio", "sound", "joystick" }) do it.modules[name] = false end end
        function love.errorhandler(problem) io.stderr:write(debug.traceback(problem)) os.exit(1) end
        function love.run()
            local hero, news = nil, nil
            love.graphics = {
                setColor = function() end,
                rectangle = function(_, x, y) hero = { x = math.floor(x / 14), y = math.floor(y / 14) } end, -- it is drawn last
                print = function(text) if text ~= news then print(text) end news = text end,
            }
            love.load({ "1" })
            love.draw()
            for _ = 1, 600 do
                local level = require("depths").Dungeon.load((love.filesystem.read("level.json")))
                local step = level:path(hero, level.keys[1] or level.goal)[2]
                love.keypressed(step.x < hero.x and "left" or step.x > hero.x and "right" or step.y < hero.y and "up" or "down")
                love.draw()
                if news:find("Level 2") then return function() return 0 end end
            end
            error("lost")
        end
    """)
    own = {"XDG_DATA_HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "SDL_VIDEODRIVER": "dummy"}
    done = subprocess.run([program("love"), folder], env=os.environ | own, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert all(words in done.stdout for words in ("You kill the", "You get", "Level 2"))
    (saved,) = tmp_path.rglob("dealer.json")
    second = lw.dig("1 2", style="caves", size=(55, 37), locks=1)
    assert (DEPTHS.dealer(saved=saved).seed, lw.Dungeon.load(saved.with_name("level.json")).grid()) == (
        "1",
        second.grid(),
    )
