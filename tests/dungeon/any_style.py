"""A plain judge of a saved dungeon of any style, and the requests to try it on. `judge` reads only the file.

For the long run: python -m tests.dungeon.any_style STYLE SEEDS
"""

import json
import random
import sys
from collections import Counter

import lootwright as lw
from lootwright.dungeon import DungeonError, NoFit, Vault
from tests.dungeon.walker import Map, place

SHRINE = Vault("##+##\n#.$.#\n#.~.#\n#...#\n#####", {"$": {"table": "treasure"}}, name="shrine")
BRIDGE = Vault(
    """
    ###########
    #..::..#..#
    +......+.!+
    #..::..#..#
    ###########
    """,
    {":": {"terrain": "chasm"}, "!": {"table": "enemy"}},
    name="bridge",
)
CROSS = Vault("##...##\n.......\n..#.#..\n.......\n##...##", name="cross")
DECK = lw.Deck({"enemy": ["orc"], "boss": ["wyrm"], "treasure": ["gold"], "trap": ["pit"]})
SIZES = [(80, 50), (80, 50), (42, 16), (200, 7), (9, 60), (24, 24), (10, 10), (33, 47), (61, 31)]


def mixed_request(style, seed):
    chance = random.Random(f"{style} {seed}")
    size = chance.choice([*SIZES, *[(chance.randint(5, 90), chance.randint(5, 60))] * 4])
    request = {"size": size, "floors": chance.choice([1, 1, 1, 2, 3]), "locks": chance.choice([0, 1, 2, 3, 5])}
    request |= {"loops": chance.choice([0, 0, 1, 2, 4]), "secrets": chance.choice([0, 1, 2, 3, 4])}
    request["vaults"] = chance.choice([[], [], [SHRINE], [BRIDGE], [CROSS], [SHRINE, BRIDGE, CROSS]])
    if chance.random() < 0.3:
        most = ((size[0] + 1) // 6) * ((size[1] + 1) // 6) * request["floors"]
        request["rooms"] = chance.randint(0 if style == "maze" else request["floors"], min(most, 60))
    if chance.random() < 0.3:
        request["options"] = {name: chance.choice([0, 0.5, 1]) for name in lw.dungeon.STYLES[style].options}
    return request


def dig_what_fits(style, seed):
    """A request that is refused asks for less, one thing at a time. Gives the dungeon, the request and the refusals."""
    request = mixed_request(style, seed)
    cuts = [{"rooms": None}, {"loops": 0}, {"vaults": []}, {"secrets": 0}, {"locks": 0}, {"size": (60, 40)}]
    for refusals, cut in enumerate([{}, *cuts]):
        request |= cut
        try:
            return lw.dig(seed, style=style, deck=DECK, **request), request, refusals
        except DungeonError as error:
            assert not isinstance(error, NoFit), (seed, request, error)  # noqa: PT017
    raise AssertionError(f"nothing fits: seed {seed}, {request}")


def judge(text, *, size, floors=1, locks=0, secrets=0, rooms=None, vaults=(), **_):
    """Fails an assertion at the first fault in the text of a dungeon file."""
    data = json.loads(text)
    world = Map(data | {"rooms": []})  # whose boxes may overlap here
    world.data = data
    assert [(len(floor["grid"][0]), len(floor["grid"])) for floor in data["floors"]] == [size] * floors
    assert all(0 < x < size[0] - 1 and 0 < y < size[1] - 1 for _, x, y in world.cells), "no wall at the rim"
    assert world.reach(()) == world.cells.keys(), "not all joined"
    assert (world.start[0], len(data["locks"]), len(data["keys"])) == (0, locks, locks)
    assert rooms is None or sum(room["shape"] != "maze" for room in data["rooms"]) == rooms
    assert Counter(room["name"] for room in data["rooms"] if "name" in room) == Counter(each.name for each in vaults)
    assert all(place(each["to"]) == (each["from"]["floor"] + 1, *place(each["from"])[1:]) for each in data["stairs"])
    hidden = {place(door) for door in data.get("secrets", [])}
    assert len(hidden) == secrets
    _judge_ground(world)
    _judge_graph(world)
    _judge_play(world, hidden | {place(door) for door in data.get("barred", [])})


def _judge_ground(world):
    for cell, glyph in world.cells.items():
        if glyph == "+":
            first, second = world.beside(cell)
            assert first[1] == second[1] or first[2] == second[2], "a door is not in a wall"
            assert "+" not in (world.cells[first], world.cells[second]), "two doors side by side"
    for number, floor in enumerate(world.data["floors"]):
        for name, cells in floor.get("terrain", {}).items():
            assert all(((number, x, y) in world.cells) == (name in ("water", "rubble")) for x, y in cells)
    if entrance := world.data.get("entrance"):
        assert entrance["x"] in (0, world.data["width"] - 1) or entrance["y"] in (0, world.data["height"] - 1)
        assert len(world.beside(place(entrance))) == 1


def _judge_graph(world):
    """Each room is one piece of floor, and the grid joins just the rooms that the file says it does."""
    data, room_of = world.data, {}
    for room in data["rooms"]:
        runs = room.get("runs") or [(room["x"], room["y"] + row, room["width"]) for row in range(room["height"])]
        cells = {(room["floor"], x + step, y) for x, y, length in runs for step in range(length)}
        cells = {cell for cell in cells if world.cells.get(cell) == "."}
        allowed = ".+" if room["shape"] == "vault" else "."
        box = range(room["x"], room["x"] + room["width"]), range(room["y"], room["y"] + room["height"])

        def is_inside(cell, room=room, allowed=allowed, box=box):
            within = world.cells[cell] == "." or (cell[1] in box[0] and cell[2] in box[1])
            return cell[0] == room["floor"] and world.cells[cell] in allowed and within

        piece = {cell for cell in world.distances(min(cells), is_inside) if world.cells[cell] == "."}
        assert piece == cells, "a room is in pieces, or open to another"
        assert room_of.keys().isdisjoint(cells)
        room_of |= dict.fromkeys(cells, room["id"])
        assert all(room_of.get(place(each)) == room["id"] for each in room["contents"])
    assert room_of.keys() == {cell for cell, glyph in world.cells.items() if glyph == "."}
    world.room_of = room_of
    joined = Counter(tuple(sorted(set(ends))) for _, ends in world.hallways() if len(set(ends)) != 1)
    assert joined == Counter(tuple(sorted(hallway["rooms"])) for hallway in data["hallways"]), (
        "the grid and the graph differ"
    )
    things = [data["start"], data["goal"], *data["keys"], *[end for each in data["stairs"] for end in each.values()]]
    assert len({place(thing) for thing in things} & room_of.keys()) == len(things), "two things on one cell"


def _judge_play(world, shut):
    data = world.data
    locks = {lock["key"]: place(lock) for lock in data["locks"]}
    keys = {key["key"]: place(key) for key in data["keys"]}
    assert locks.keys() == keys.keys()
    assert all(world.cells[door] == "+" for door in (*locks.values(), *shut))
    assert shut.isdisjoint(locks.values())
    for name, door in locks.items():
        reached = world.reach({door})
        assert not all(side in reached for side in world.beside(door)), "there is a way round a lock"
        assert keys[name] in reached, "a key is behind its own door"
    assert not locks or world.goal not in world.reach(set(locks.values())), "no lock is on the way to the goal"
    while True:
        reached = world.reach({*locks.values(), *shut})
        still = {name: door for name, door in locks.items() if keys[name] not in reached}
        if still == locks:
            break
        locks = still
    assert not locks, "a key needs a secret"
    assert world.goal in reached, "the goal needs a secret"
    out_of_reach = {room for cell, room in world.room_of.items() if cell not in reached}
    assert out_of_reach == {room["id"] for room in data["rooms"] if room["role"] == "secret"}


def walk(style, seeds):
    """Gives how many requests were met as they stood, and how many dungeons had each thing."""
    counts = Counter()
    for seed in seeds:
        dungeon, request, refusals = dig_what_fits(style, seed)
        try:
            judge(json.dumps(dungeon.to_json()), **request)
            lw.dungeon.STYLES[style].verify(dungeon)
        except (AssertionError, ValueError, DungeonError) as error:
            raise AssertionError(f"{style}, seed {seed}, {request}") from error
        counts.update(name for name in ("locks", "loops", "secrets", "vaults") if request[name])
        counts.update(dungeons=1, unchanged=not refusals, floors=request["floors"] > 1, entrance=bool(dungeon.entrance))
    return counts


if __name__ == "__main__":
    print(sys.argv[1], dict(walk(sys.argv[1], range(int(sys.argv[2])))))
