"""What the controls ask of a deck, in a form that can be sent to a worker process."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from lootwright import limits
from lootwright.errors import DeckError
from lootwright.estimate import Estimate
from lootwright.odds import Odds, odds
from lootwright.tables import Deck
from lootwright.tables.graph import reachable
from lootwright.tables.mixes import mix_name

Mix = tuple[tuple[str, int], ...]  # tables in order, each with its number of rolls
Top = str | Mix  # what one roll is

_QUICK_STATES = 20_000


class Question(NamedTuple):
    deck: Deck
    top: Top
    inputs: Mapping[str, Any]
    rolls: int = 1
    max_states: int = limits.ODDS_STATES

    @property
    def mix(self) -> dict[str, int]:
        return mix_of(self.top)

    @property
    def tables(self) -> list[str]:
        """All that it reaches, nearest first."""
        return reachable(self.mix, self.deck.children)

    @property
    def quick(self) -> "Question":
        """The same, but estimated if exact figures would keep the user waiting."""
        return self._replace(max_states=_QUICK_STATES)

    def odds(self) -> Odds:
        return odds(self.deck, self.mix, rolls=self.rolls, inputs=self.inputs, max_states=self.max_states)


def mix_of(top: Top | None) -> dict[str, int]:
    return {top: 1} if isinstance(top, str) else dict(top or ())


def name_of(top: Top | None) -> str:
    return mix_name(mix_of(top))


def renamed(top: Top, names: Mapping[str, str]) -> Top:
    return names.get(top, top) if isinstance(top, str) else tuple((names.get(it, it), times) for it, times in top)


def is_exact(answer: object) -> bool:
    """Whether a larger budget could not improve on it."""
    if getattr(answer, "why_no_routes", ""):
        return False
    return all(map(is_exact, answer)) if isinstance(answer, tuple | list) else not isinstance(answer, Estimate)


@lru_cache(maxsize=8)
def part_of(deck: Deck, *tables: str) -> Deck:
    """Only what the tables reach, which is quick to send; or the whole deck, if the part cannot stand alone."""
    names = reachable(tables, deck.children)
    if len(names) * 2 > len(deck.tables):
        return deck
    try:
        return deck.with_tables({name: deck.tables[name] for name in names})
    except DeckError:
        return deck
