"""The entries that the page offers for tuning, and the library's answer for one of them."""

from contextlib import suppress
from typing import Any, NamedTuple

from lootwright.balance import tune
from lootwright.balance.tuning.knobs import find_knob, gives
from lootwright.designer.naming import entry_name, last_part
from lootwright.designer.question import Question
from lootwright.designer.reading import file_of
from lootwright.designer.study import Topic
from lootwright.errors import LootwrightError, UsageError
from lootwright.tables import Deck, Entry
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


def knobs(question: Question, topic: Topic) -> list[tuple[str, int]]:
    """The table and position of each entry on the way to a topic: the library's choice first, then the nearest.

    An entry that several tables share through `extend` comes once.
    """
    deck, names = question.deck, question.tables
    try:
        subject = topic.subject(deck)
    except LootwrightError:  # it is no topic that can be tuned, or the panel tells what is wrong with it
        return []
    places = [(name, at, entry) for name in names for at, entry in enumerate(deck.tables[name].entries)]
    found = [(name, at) for name, at, entry in places if gives(entry, subject)]
    cards = [name for name in names if deck.tables[name].slots and gives(Entry(name), subject)]
    above = reachable([name for name, _ in found] + cards, parents(names, deck.children).__getitem__)
    found += [(name, at) for child in above for name, at, entry in places if entry.table == child]
    with suppress(UsageError):
        best = find_knob(deck, list(question.mix), subject, None, None, None)
        found.insert(0, (best.table, best.position))
    once: dict[Origin, tuple[str, int]] = {}
    for name, at in found:
        once.setdefault(deck.tables[name].entry_origin(at), (name, at))
    return list(once.values())[:_KNOBS]


def label(deck: Deck, knob: tuple[str, int]) -> str:
    """An entry by the table that it is written in, which is not always the one that rolls it."""
    return f"{entry_name(deck, *knob)} in {last_part(_written_in(deck, knob))}"


def solve(question: Question, topic: Topic, knob: tuple[str, int], target: dict[str, Any]) -> Answer:
    rolls = question.rolls if target.keys() & {"chance", "mean"} else 1
    settings: dict[str, Any] = {
        "rolls": rolls,
        "inputs": question.inputs,
        "within": knob[0],
        "entry": knob[1],
        "digits": _DIGITS,
    }
    found = tune(question.deck, question.mix, **topic.arguments, **settings, **target)
    return Answer(found.key, found.old, found.new, file_of(found.origin), found.origin.path, found.also_moves)


def _written_in(deck: Deck, knob: tuple[str, int]) -> str:
    path = deck.tables[knob[0]].entry_origin(knob[1]).path
    return str(path[1]) if path[:1] == ("tables",) else knob[0]
