"""What these seeds give is frozen: a change here breaks every game that keeps only a seed."""

import json
from hashlib import sha256

import pytest

import lootwright as lw
from lootwright.dungeon import NoFit, Vault

DECK = lw.Deck(
    {"enemy": {"rat": 3, "orc": "depth"}, "boss": ["wyrm"], "treasure": [lw.Entry("gold", quantity="2d6")]},
    inputs={"depth": 0},
)
SCARCE = lw.Table([lw.Entry("┼", 5, stock=3), *"┌┐└┘├┤┬┴─│"])
VAULT = Vault("##+##\n#.$.#\n#~~.#\n#..:#\n#####", {"$": {"table": "treasure"}, ":": {"terrain": "chasm"}})
FULL = {"floors": 2, "locks": 3, "loops": 2, "secrets": 3, "vaults": [VAULT], "deck": DECK, "difficulty": (1, 9)}


def only_a_lattice(dungeon, request, stream):
    if not request.lattice:
        raise NoFit("refused")


CATALOGUE = [
    (lw.dig, 1, {}, "27ddb05414a5"),
    (lw.dig, "crypt", {"rooms": 20, "floors": 2, "locks": 3, "loops": 2}, "d1fd7f6f001f"),
    (lw.dig, 2, {"size": (200, 7), "locks": 2}, "cb1eea2fb564"),
    (lw.dig, 3, {"size": (200, 200), "rooms": 375, "locks": 12, "loops": 30}, "346d64c43525"),
    (lw.dig, 4, {"sides": "2d6+2", "shapes": {"cave": 2, ".....\n.#.#.\n.....": 1}}, "c015dbc6e6a6"),
    (lw.dig, 5, {"floors": 2, "locks": 2, "deck": DECK}, "8bb64b6313ac"),
    (lw.dig, 6, {"floors": 2, "loops": 5, "after": {"rooms": only_a_lattice}}, "1da97bd6bd60"),
    (lw.dig, 7, FULL, "660e10e212e1"),
    (lw.dig, 8, {"style": "caves"}, "cafc4b742424"),
    (lw.dig, 9, {"style": "caves", **FULL}, "7d8a16d3d103"),
    (lw.dig, 10, {"style": "caves", "size": (130, 171), "locks": 9}, "e334a275b0eb"),
    (lw.dig, 11, {"style": "maze"}, "268bab55fa06"),
    (lw.dig, 12, {"style": "maze", **FULL}, "b94b539cccb6"),
    (lw.dig, 13, {"style": "maze", "size": (130, 171), "locks": 9}, "ae6ae77648f5"),
    (lw.dig, 14, {"style": "halls"}, "97ca396497c7"),
    (lw.dig, 15, {"style": "halls", **FULL}, "97aabf350e05"),
    (lw.dig, 16, {"style": "halls", "size": (130, 171), "locks": 9}, "3bd7bfd416df"),
    (lw.dig, 17, {"style": "cycles"}, "2fa3125b2899"),
    (lw.dig, 18, {"style": "cycles", **FULL}, "d7b5f406f89e"),
    (lw.dig, 19, {"style": "cycles", "size": (130, 171), "locks": 9}, "79723d720c42"),
    (lw.dig, 20, {"style": "maze", "rooms": 0, "options": {"dead_ends": 0.2}}, "efe68ecaced4"),
    (
        lw.dig,
        21,
        {"shapes": lw.Table([lw.Entry(("." * 50 + "\n") * 30, always=True, stock=1), "round"])},
        "af2a418738f6",
    ),
    (lw.lay_tiles, 1, {}, "b28d7fa28676"),
    (lw.lay_tiles, 2, {"size": (30, 20), "segments": SCARCE}, "30dc6da324c0"),
    (lw.lay_tiles, 3, {"size": (12, 12), "segments": dict.fromkeys("┌┐└┘─│", 1)}, "caf3bc3a3930"),
]


def digest(made):
    return sha256(json.dumps(made.to_json(), sort_keys=True).encode()).hexdigest()[:12]


@pytest.mark.parametrize(("make", "seed", "request_", "expected"), CATALOGUE)
def test_a_seed_gives_what_it_always_gave(make, seed, request_, expected):
    assert digest(make(seed, **request_)) == expected
