"""What each counter of misses comes to, for a player who rolls one table again and again."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from lootwright.odds.building.observables import Through
from lootwright.odds.figures import Wait
from lootwright.odds.markov.hitting_time import until
from lootwright.odds.markov.long_run import long_run
from lootwright.odds.question import Question
from lootwright.tables import Deck


class Pity(NamedTuple):
    """Of the drops of one entry that reads `misses`. A figure is None if it cannot be calculated."""

    entry: str
    wait: Wait | None
    long_run: float | None


def pities(deck: Deck, table: str, inputs: Mapping[str, Any]) -> list[Pity]:
    question = Question(deck, table, inputs)
    found = []
    for entry in [entry for each in reversed(question.graph.tables) for entry in each.counters]:
        if entry.child is not None or entry.serial >= 0:
            drops = Through(entry.child.card if entry.leads_to_parts and entry.child else entry)
            wait = question.answer(partial(until, question, drops, 1), lambda _: None)
            rate = question.answer(partial(long_run, question, drops, False), lambda _: None)
            found.append(Pity(entry.name, wait, rate))
    return found
