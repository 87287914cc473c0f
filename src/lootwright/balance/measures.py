"""The figures that the tools are about, read from odds."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.tables import Deck, Entry

if TYPE_CHECKING:
    from lootwright.odds import Odds, Wait

EXACTNESS = 1e-9  # exact odds that are nearer than this, relative to their size, are equal
MEASURE_WORDS = {"chance": "chance", "mean": "mean", "until": "mean wait in rolls", "long_run": "long-run rate"}
MEASURE_WORDS["share"] = "share of players in time"  # done waiting within the rolls


class Subject(NamedTuple):
    """`kind` is "item" or "tag"; "table", for any of its items; or "empty", for a roll with no drop."""

    kind: str
    name: str

    @classmethod
    def of(cls, deck: Deck, item: Any, tag: str | None) -> "Subject":
        from lootwright.odds.names import Names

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


class Compound(NamedTuple):
    """An event with its `condition`, or else a full set. `members` are all that it names."""

    members: tuple[Subject, ...]
    condition: str | None = None
    card: Any = None
    given: str | None = None

    def figure(self, odds: "Odds", measure: str) -> float:
        if measure == "mean" or (measure == "long_run" and self.condition is None):
            raise UsageError(f"{self} has no {MEASURE_WORDS[measure]}", "Ask for its chance, or the rolls until it.")
        if self.condition is None:
            return _of_wait(odds, odds.collect([each.name for each in self.members]), measure)
        event = odds.event(self.condition, card=self.card, given=self.given)
        if measure == "chance":
            return event.chance
        return odds.long_run(event) if measure == "long_run" else _of_wait(odds, odds.until(event), measure)

    def __str__(self) -> str:
        from lootwright.odds.events import described

        if self.condition is None:
            return f"a full set of {', '.join(each.name for each in self.members)}"
        return f'event "{described(self.condition, self.card, self.given)}"'


EMPTY = Subject("empty", "")


def subject_of(
    deck: Deck, item: Any, tag: str | None, event: str | None, card: Any, given: str | None, collect: Sequence[Any]
) -> Subject | Compound:
    from lootwright.odds.events import wanted_if_any

    if sum(each is not None for each in (item, tag, event, collect or None)) != 1:
        raise UsageError("name an item or a tag", "Give exactly one of the two, or an event, or a set to collect.")
    if wanted := wanted_if_any(deck, deck.inputs, event, card, given):
        members = [
            Subject.item(key) if kind == "item" else Subject(kind, key) for kind, key in wanted.test.totals.values()
        ]
        return Compound(tuple(members), event, card, given)
    if collect:
        return Compound(
            tuple([Subject.of(deck, it, None) for it in ([collect] if isinstance(collect, str) else collect)])
        )
    return Subject.of(deck, item, tag)


def figure(deck: Deck, odds: "Odds", subject: Subject | Compound, measure: str) -> float:
    """`measure` is one of MEASURE_WORDS."""
    if isinstance(subject, Compound):
        return subject.figure(odds, measure)
    if subject == EMPTY:
        return odds.empty
    if subject.name not in (deck.tags if subject.kind == "tag" else deck.item_names):
        return inf if measure == "until" else 0.0
    if measure in ("chance", "mean"):
        amount = (odds.tags if subject.kind == "tag" else odds)[subject.name]
        return amount.chance if measure == "chance" else amount.mean
    if subject.kind == "tag" and subject.name in deck.item_names:
        raise UsageError(f"{subject} has the name of an item, which a wait or a long-run rate would mean", "Rename it.")
    return odds.long_run(subject.name) if measure == "long_run" else _of_wait(odds, odds.until(subject.name), measure)


def _of_wait(odds: "Odds", wait: "Wait", measure: str) -> float:
    return wait.mean if measure == "until" else wait.chance_by(odds.rolls)


def shown(measure: str, value: float, digits: int = 6) -> str:
    """As odds are worded, but to so many digits."""
    from lootwright.wording import percent, rounded

    if measure not in ("chance", "long_run", "share"):
        return rounded(value, digits)
    text = rounded(100 * value, digits)
    return percent(value) if text == "100" else f"{text}%"  # which adds digits if it is not certain


def changes_over_time(deck: Deck, table: str) -> bool:
    """Whether a later roll can differ from the first."""
    return deck.analysis.of(deck.table_name(table)).changes_over_time


def has_state(deck: Deck, table: str) -> bool:
    """Whether a roll can depend on earlier ones, or bear on later ones, of any table."""
    return deck.analysis.of(deck.table_name(table)).has_state
