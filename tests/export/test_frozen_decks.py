import lootwright as lw
from tests.frozen_decks import INPUTS, frozen_case
from tests.test_frozen_decks import NUMBERS


def game(number):
    tables, seed, calls = frozen_case(number)
    asked = [(method, [name], {}) for name in tables for method in ("left", "misses")]
    return lw.Deck(tables, INPUTS), seed, calls + asked


def test_every_drop_and_every_save_is_pythons(agree):
    results = [given for results in agree(*map(game, NUMBERS)) for given in results]
    assert sum(len(given) for given in results if isinstance(given, list)) > 30_000
    assert {"error": "RollError"} in results
