"""What a seed gives on random decks, and how many numbers it takes, must be the same in every release and build.

A change to frozen_decks.json breaks users' seeds.
"""

import hashlib
import json
from pathlib import Path

import pytest

import lootwright as lw
from tests.export.players import in_python
from tests.frozen_decks import INPUTS, entries_of, frozen_case
from tests.later_decks import later_case
from tests.variable_decks import VARIABLES, variable_case

pytestmark = pytest.mark.slow

RECORD = json.loads(Path(__file__).with_name("frozen_decks.json").read_text())
NUMBERS = [int(number) for number in RECORD]


LATER = json.loads(Path(__file__).with_name("later_decks.json").read_text())
REMEMBERING = json.loads(Path(__file__).with_name("variable_decks.json").read_text())


def written(drop):
    parts = [[slot, [written(part) for part in parts]] for slot, parts in drop.parts.items()]
    return [drop.name, drop.quantity, drop.data, sorted(drop.tags), parts]


def counters(dealer):
    tables = dealer.save()["tables"]
    return {name: int(table["stream"][-16:], 16) for name, table in tables.items() if "stream" in table}


def played(number):
    """How many drops the calls gave, the last counter of each stream in all, and a digest of every step."""
    tables, seed, calls = frozen_case(number)
    deck = lw.Deck(tables, INPUTS)
    dealer, steps, drops = deck.dealer(seed), [], 0
    for method, arguments, keywords in calls:
        before = dealer.save()
        if method == "restore":
            dealer = deck.dealer(saved=json.loads(json.dumps(before)))
        elif method == "fork":
            dealer = dealer.fork(*arguments)
        else:
            try:
                given = getattr(dealer, method)(*arguments, **keywords) or []
                steps.append([[written(drop) for drop in given], counters(dealer)])
                drops += len(given)
            except lw.LootwrightError as error:
                dealer = deck.dealer(saved=before)  # how far a failed call moves its stream is not frozen
                steps.append([type(error).__name__, counters(dealer)])
    steps.append({name: [dealer.left(name), dealer.misses(name)] for name in tables})
    return [drops, sum(counters(dealer).values()), hashlib.sha256(json.dumps(steps).encode()).hexdigest()[:16]]


@pytest.mark.parametrize("first", range(0, len(NUMBERS), 50))
def test_a_seed_keeps_giving_the_same(first):
    numbers = NUMBERS[first : first + 50]
    assert {number: played(number) for number in numbers} == {number: RECORD[str(number)] for number in numbers}


def later_game(number):
    tables, seed, calls = later_case(number)
    return lw.Deck(tables, INPUTS), seed, calls


def variable_game(number):
    tables, seed, calls = variable_case(number)
    return lw.Deck(tables, INPUTS, variables=VARIABLES), seed, calls


def digest(game):
    drops = [given for given, _ in in_python(*game) if isinstance(given, list)]
    return hashlib.sha256(json.dumps(drops).encode()).hexdigest()[:16]


def test_so_does_one_with_the_later_keys():
    assert {number: digest(later_game(int(number))) for number in LATER} == LATER


def test_and_one_with_variables():
    assert {number: digest(variable_game(int(number))) for number in REMEMBERING} == REMEMBERING


def test_the_decks_have_every_key():
    decks = [case(number)[0] for number in NUMBERS[:100] for case in (frozen_case, later_case, variable_case)]
    assert {key for tables in decks for table in tables.values() for key in table} == set(lw.Table.READERS)
    assert {key for tables in decks for entry in entries_of(tables) for key in entry} == set(lw.Entry.KEYS)
