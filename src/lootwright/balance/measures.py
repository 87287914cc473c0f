"""The figures that the tools are about, read from odds."""

from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.tables import Deck, Entry
from lootwright.tables.keys import Effect

if TYPE_CHECKING:
    from lootwright.odds import Odds

EXACTNESS = 1e-9  # exact odds that are nearer than this, relative to their size, are equal
MEASURE_WORDS = {"chance": "chance", "mean": "mean", "until": "mean wait in rolls", "long_run": "long-run rate"}


class Subject(NamedTuple):
    """`kind` is "item" or "tag"; "table", for any of its items; or "empty", for a roll with no drop."""

    kind: str
    name: str

    @classmethod
    def of(cls, deck: Deck, item: Any, tag: str | None) -> "Subject":
        from lootwright.odds.names import Names

        if (item is None) == (tag is None):
            raise UsageError("name an item or a tag", "Give exactly one of the two.")
        if tag is not None:
            return cls("tag", Names(deck).tag(tag))
        if isinstance(item, str) and item in deck.tags and item not in deck.item_names:
            return cls("tag", item)
        return cls.item(Names(deck).item(item, ()))

    @classmethod
    def item(cls, thing: Any) -> "Subject":
        return cls("item", thing if type(thing) is str else Entry(thing).name)

    def __str__(self) -> str:
        return f'{self.kind} "{self.name}"'


EMPTY = Subject("empty", "")


def figure(deck: Deck, odds: "Odds", subject: Subject, measure: str) -> float:
    """`measure` is one of MEASURE_WORDS."""
    if subject == EMPTY:
        return odds.empty
    if subject.name not in (deck.tags if subject.kind == "tag" else deck.item_names):
        return inf if measure == "until" else 0.0
    if measure in ("chance", "mean"):
        amount = (odds.tags if subject.kind == "tag" else odds)[subject.name]
        return amount.chance if measure == "chance" else amount.mean
    if subject.kind == "tag" and subject.name in deck.item_names:
        raise UsageError(f"{subject} has the name of an item, which a wait or a long-run rate would mean", "Rename it.")
    return odds.until(subject.name).mean if measure == "until" else odds.long_run(subject.name)


def shown(measure: str, value: float, digits: int = 6) -> str:
    """As odds are worded, but to so many digits."""
    from lootwright.wording import percent, rounded

    if measure not in ("chance", "long_run"):
        return rounded(value, digits)
    text = rounded(100 * value, digits)
    return percent(value) if text == "100" else f"{text}%"  # which adds digits if it is not certain


def changes_over_time(deck: Deck, table: str) -> bool:
    """Whether a later roll can differ from the first."""
    return Effect.KEEPS_STATE in deck.analysis.of(deck.table_name(table)).effects
