"""Digs the same dungeons in Python and in a game, and asks the same questions of them.

A trip is a deck, and levels that one dealer may stock. A level is a seed and the options of `dig`, with a `source` that
says what stocks it; or it has a `file` to load. Each gives its file, that file loaded again, and answers; or a refusal.
"""

import json
import re
import warnings
from random import Random

import lootwright as lw
from lootwright.dungeon import STYLES, Vault
from lootwright.export.packing import pack

LEGEND = {"$": {"table": "treasure"}, ":": {"terrain": "chasm"}, "!": {"table": "enemy", "terrain": "rubble"}}
PLANS = [
    "##+##\n#.$.#\n#~~.#\n#..:#\n#####",
    "\n    .......\n    ..!#$..\n    .......\n  ",
    "###+###\r\n#.....#\r\n+..#+##\r\n#..#$.#\r\n#######",
    "\t.....\n\t.::..\n\t.....",
    "..$\n...",
]
BAD_PLANS = ["..\n..", "...#...\n...#...", "..+..\n.....", "..?..\n.....", "#.# #.#"]
TEMPLATE = "##...##\n.......\n..#.#..\n......."


def random_options(random, deck):
    """Most fit, many are tight, and some are mistakes."""
    between, choice = random.randint, random.choice
    style, top = choice(list(STYLES)), choice([24, 45, 45, 80, 80, 130])
    size = [between(top // 3, top), between(top // 4, top)]
    options = {"style": style, "size": choice([size, "{}x{}".format(*size)])}
    options["source"] = choice(["deck", "dealer", "empty"])
    shares = [0, 1, 0.35, "80%", "1/3"]
    more = {
        "rooms": (0.4, lambda: between(0, 3 + size[0] * size[1] // choice([40, 120]))),
        "floors": (0.4, lambda: between(1, 4)),
        "locks": (0.6, lambda: between(0, choice([3, 12]))),
        "loops": (0.4, lambda: between(0, choice([2, 9]))),
        "secrets": (0.4, lambda: between(0, 5)),
        "options": (0.3, lambda: {name: choice(shares) for name in STYLES[style].options}),
        "sides": (0.2 * (style != "halls"), lambda: choice([[3, 12], "2d4+2", "3..9", "d12", 6, "3D6 - 2", [5, 5]])),
        "shapes": (
            0.3 * (style not in ("halls", "maze")),
            lambda: choice(["cave", ["round", "cavern"], {"pillared": 2.5, TEMPLATE: 1, "rectangle": 0}]),
        ),
        "vaults": (0.25, lambda: [random_vault(random) for _ in range(between(1, 3))]),
    }
    if options["source"] != "empty":
        more["pools"] = 0.3, lambda: {choice(["TRAP", "enemy", "boss", choice(list(deck.tables))]): choice(shares)}
        more["difficulty"] = 0.3, lambda: choice([[1, 9], "2..30", "off"])
        more["inputs"] = 0.15, lambda: {"depth": between(0, 9)}
    options |= {name: make() for name, (chance, make) in more.items() if random.random() < chance}
    mistakes = [
        *[{"style": "cave"}, {"size": "wide"}, {"size": [4, 40]}, {"size": [3000, 9]}, {"floors": 0}, {"locks": -1}],
        *[{"options": {"water": 2}}, {"shapes": {"oval": 1}}, {"shapes": {"cave": 0}}, {"sides": [9, 3]}],
        *[{"shapes": {"cave": "many"}}, {"sides": "0"}, {"secrets": 2_000_000_000}, {"loops": 10**9}],
    ]
    return options | (choice(mistakes) if random.random() < 0.06 else {})


def random_vault(random):
    plan = random.choice(BAD_PLANS if random.random() < 0.04 else PLANS)
    keys = {"name": "crypt", "text": "Bones.", "chance": 0.6, "turn": False}
    return {"plan": plan, "legend": LEGEND} | {key: value for key, value in keys.items() if random.random() < 0.4}


def in_python(deck, levels):
    """It gives the levels with questions, and what a game should see."""
    dealer, asked, seen = deck.dealer(1), [], []
    for seed, given in levels:
        options, questions = dict(given), []
        try:
            if "file" in options:
                dungeon = lw.Dungeon.from_json(json.loads(options["file"]))
            else:
                source = {"deck": deck, "dealer": dealer, "empty": None}[options.pop("source")]
                options |= {"vaults": [Vault(**each) for each in options["vaults"]]} if "vaults" in options else {}
                with warnings.catch_warnings(action="ignore"):
                    dungeon = lw.dig(seed, deck=source, **options)
        except lw.LootwrightError as error:
            seen.append(error.cause)
        else:
            questions = [random_question(Random(f"{seed} {number}"), dungeon) for number in range(4)]
            seen.append([dungeon.to_json(), dungeon.to_json(), [answers(dungeon, *each) for each in questions]])
        asked.append([seed, given, questions])
    return asked, json.loads(json.dumps([seen, dealer.save()]))


def random_question(random, dungeon):
    doors = [hallway.door(hallway.first) for hallway in dungeon.hallways]
    odd = [cell for floor in range(dungeon.floors) for cells in dungeon.terrain(floor).values() for cell in cells]
    inside = dungeon.room_cells(random.choice(dungeon.rooms))
    places = [[dungeon.start], [dungeon.goal], [(0, 0, 0)], inside, inside, doors, odd]
    origin, target = (random.choice(random.choice([each for each in places if each])) for _ in range(2))
    keys = random.choice([None, [], [key.name for key in dungeon.keys[: random.randint(0, len(dungeon.keys))]]])
    return [origin, target, random.choice([None, 1, 8]), random.choice([False, True, doors[::2]]), keys]


def answers(dungeon, origin, target, radius, closed, keys):
    room = dungeon.room_at(origin)
    return [
        *[dungeon[origin], dungeon.terrain_at(origin), room and room.id],
        dungeon.field_of_view(origin, radius, closed=closed).ravel().nonzero()[0].tolist(),
        dungeon.line_of_sight(origin, target, radius, closed=closed),
        dungeon.path(origin, target, keys=keys),
    ]


def plain_words(cause):
    """Each language quotes a value in its own way."""
    return re.sub(r"""['"()\[\]]""", "", cause).lower()


def compare(digger, trips):
    """It gives what all the levels gave."""
    expected = [in_python(deck, levels) for deck, levels in trips]
    numbers = digger.share_of(trips)
    lines = [json.dumps([pack(trips[number][0]), expected[number][0]]) for number in numbers]
    for number, (there, saved_there) in zip(numbers, digger.answer(lines), strict=True):
        asked, (seen, saved) = expected[number]
        for level, found, right in zip(asked, there, seen, strict=True):
            if isinstance(right, str) and isinstance(found, str):
                found, right = plain_words(found), plain_words(right)
            assert found == right, str(level[:2])[:600]
        assert saved_there == saved
    return [each for _, (seen, _) in expected for each in seen]
