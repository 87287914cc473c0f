"""The entries that the page offers for tuning, and the library's answer for one of them."""

from contextlib import suppress
from typing import Any, NamedTuple

from lootwright.balance import tune
from lootwright.balance.measures import Subject
from lootwright.balance.tuning.knobs import find_knob
from lootwright.designer.figures import Question
from lootwright.designer.reading import file_of
from lootwright.errors import UsageError
from lootwright.tables import Deck
from lootwright.tables.graph import parents, reachable
from lootwright.tables.origin import Origin, Path

_DIGITS = 5
_KNOBS = 50


class Answer(NamedTuple):
    key: str
    old: str
    new: str
    file: str | None
    path: Path
    also_moves: list[str]


def knobs(question: Question, item: str) -> list[tuple[str, int]]:
    """The table and position of each entry on the way to an item: the library's choice first, then the nearest.

    An entry that several tables share through `extend` comes once.
    """
    deck = question.deck
    names = reachable([question.table], deck.children)
    places = [(name, at, entry) for name in names for at, entry in enumerate(deck.tables[name].entries)]
    found = [(name, at) for name, at, entry in places if entry.is_item and entry.name == item]
    holders = [name for name, _ in found] + [item] * (item in names and bool(deck.tables[item].slots))
    above = reachable(holders, parents(names, deck.children).__getitem__)
    found += [(name, at) for child in above for name, at, entry in places if entry.table == child]
    with suppress(UsageError):
        best = find_knob(deck, [question.table], Subject.of(deck, item, None), None, None, None)
        found.insert(0, (best.table, best.position))
    once: dict[Origin, tuple[str, int]] = {}
    for name, at in found:
        once.setdefault(deck.tables[name].entry_origin(at), (name, at))
    return list(once.values())[:_KNOBS]


def label(deck: Deck, knob: tuple[str, int]) -> str:
    """An entry by the table that it is written in, which is not always the one that rolls it."""
    return f"{deck.tables[knob[0]].entries[knob[1]].name} in {_written_in(deck, knob)}"


def solve(question: Question, item: str, knob: tuple[str, int], target: dict[str, Any]) -> Answer:
    deck, table, inputs, rolls, _ = question
    rolls = rolls if target.keys() & {"chance", "mean"} else 1
    found = tune(deck, table, item, rolls=rolls, inputs=inputs, within=knob[0], entry=knob[1], digits=_DIGITS, **target)
    return Answer(found.key, found.old, found.new, file_of(found.origin), found.origin.path, found.also_moves)


def _written_in(deck: Deck, knob: tuple[str, int]) -> str:
    path = deck.tables[knob[0]].entry_origin(knob[1]).path
    return str(path[1]) if path[:1] == ("tables",) else knob[0]
