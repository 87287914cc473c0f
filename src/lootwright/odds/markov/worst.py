"""The most rolls that a wait can take."""

from lootwright.errors import RollError
from lootwright.odds.budget import Inexact
from lootwright.odds.building.observables import Observable
from lootwright.odds.markov.chain import CUTS, WON, Chain, Goal, Row
from lootwright.odds.question import Question
from lootwright.tables.graph import components

_WORST_STATES = 70_000  # enough to follow prd(1%) until it is certain


def worst_wait(question: Question, observable: Observable, goal: Goal, rows: list[Row]) -> int | None:
    """A counter may make a drop certain long after the wait has become too unlikely to follow."""
    if _longest([{key: chance for key, chance in row.items() if key != CUTS} for row in rows]) is None:
        return None
    if any(CUTS in row for row in rows):
        try:
            rows = Chain(question, observable, goal, False, question.budget(_WORST_STATES), False).rows
        except (Inexact, RollError):
            return None
    return _longest(rows)


def _longest(rows: list[Row]) -> int | None:
    """The most rolls that the chain can take; None if it can go round."""
    longest = {WON: 0}
    for state, *others in components([0], lambda state: [target for target in rows[state] if target >= 0]):
        if others or state in rows[state]:
            return None
        longest[state] = 1 + max([longest[target] for target in rows[state]], default=0)
    return longest[0]
