import lootwright as lw
from tests.frozen_decks import INPUTS, frozen_case
from tests.test_frozen_decks import LATER, NUMBERS, REMEMBERING, later_game, variable_game


def game(number):
    tables, seed, calls = frozen_case(number)
    asked = [(method, [name], {}) for name in tables for method in ("left", "misses")]
    return lw.Deck(tables, INPUTS), seed, calls + asked


def test_every_drop_and_every_save_is_pythons(agree):
    results = [given for results in agree(*map(game, NUMBERS)) for given in results]
    assert sum(len(given) for given in results if isinstance(given, list)) > 30_000
    assert {"error": "RollError"} in results


def test_with_the_later_keys_too(agree):
    results = [given for results in agree(*[later_game(int(number)) for number in LATER]) for given in results]
    drops = [drop for given in results if isinstance(given, list) for drop in given if isinstance(drop, list)]
    assert sum(name != text for name, *_, text in drops) > 3_000


def test_with_variables(agree):
    assert len(agree(*[variable_game(int(number)) for number in REMEMBERING])) > 80
