"""The tables that an item comes from."""

import warnings
from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

from lootwright.dealing.rules import owner_of, program_of
from lootwright.errors import RollError
from lootwright.estimate import Estimate
from lootwright.odds.building.observables import Observable, Tag
from lootwright.odds.by_item import figures_of, is_switched_off
from lootwright.odds.figures import largest_first
from lootwright.odds.names import Names
from lootwright.odds.question import Question
from lootwright.purse import one_purse
from lootwright.tables import Deck, Entry
from lootwright.tables.graph import parents, reachable


class ItemSource(NamedTuple):
    """The `chance` of at least one in a new dealer's first roll of the table, and the `mean` quantity."""

    table: str
    chance: float
    mean: float


def sources(
    deck: Deck,
    item: Any,
    /,
    *,
    inputs: Mapping[str, Any] | None = None,
    max_states: int | None = None,
    **named_inputs: Any,
) -> list[ItemSource]:
    """Each table that can give an item, or else a tag, itself or through other tables. The likeliest is first.

    One whose first roll cannot give it is listed, at 0, only if stock, pity or a variable could change that.

    >>> deck = Deck({"orc": [Entry(table="gems"), "club"], "gems": {"ruby": 1, "opal": 3}})
    >>> [(each.table, each.chance) for each in sources(deck, "ruby")]
    [('gems', 0.25), ('orc', 0.125)]
    """
    given = {**(inputs or {}), **named_inputs}
    key, observable = Names(deck).subject(item, ())
    found: list[ItemSource] = []
    with one_purse(max_states):
        for table in _tables_above(deck, key, observable):
            found += _source(deck, table, given, key, observable)
    return sorted(found, key=lambda each: (largest_first(each.chance), largest_first(each.mean)))


def _source(
    deck: Deck, table: str, inputs: Mapping[str, Any], key: Hashable, observable: Observable
) -> list[ItemSource]:
    question, is_tag = Question(deck, table, inputs), isinstance(observable, Tag)
    try:
        chance, mean = question.answer(
            partial(_calculated, question, observable, key), partial(_estimated, question, is_tag, key)
        )
    except RollError as error:
        warnings.warn(f'table "{table}" is left out, since a roll of it can fail: {error.cause}', stacklevel=3)
        return []
    facts = question.table.facts
    is_unsure = not chance and (isinstance(chance, Estimate) or facts.changes_over_time or facts.reads)
    is_source = chance or (is_unsure and (is_tag or not is_switched_off(question, key)))
    return [ItemSource(table, chance, mean)] if is_source else []


def _tables_above(deck: Deck, key: Hashable, observable: Observable) -> list[str]:
    """In the deck's order. A table with no name of its own is a part of another."""
    key_of = program_of(deck).names.key

    def gives(entry: Entry) -> bool:
        return key in entry.tags if isinstance(observable, Tag) else entry.is_item and key_of(entry) == key

    giving = [
        name for name, table in deck.tables.items() if any(map(gives, [Entry(name)] if table.slots else table.entries))
    ]
    users = parents(deck.tables, deck.children)
    above = set(reachable(giving, users.__getitem__))
    return [name for name in deck.tables if name in above and owner_of(name, deck) == name]


def _calculated(question: Question, observable: Observable, key: Hashable, _: bool) -> tuple[float, float]:
    chance, mean = figures_of(question, observable).get(key, (0, 0))
    return float(chance), float(mean)


def _estimated(question: Question, is_tag: bool, key: Hashable, _: str) -> tuple[Any, Any]:
    from lootwright.odds.monte_carlo import MonteCarlo

    amount = MonteCarlo(question).amount_of(key, is_tag)
    return amount.chance, amount.mean
