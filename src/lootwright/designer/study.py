"""All about one topic: an item, a tag, a number in data, an event or a full set."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from lootwright.balance.measures import Compound, Subject, figure, subject_of
from lootwright.designer.figures import largest_routes
from lootwright.designer.naming import route_name
from lootwright.designer.question import Question, part_of
from lootwright.designer.spans import Span
from lootwright.errors import DeckError, RollError, UsageError
from lootwright.estimate import Estimate, method_of
from lootwright.formulas import Template
from lootwright.odds import ItemSource, Odds, Wait, sources
from lootwright.odds.figures import quantiles
from lootwright.purse import one_purse
from lootwright.tables import Deck
from lootwright.tables.graph import parents, reachable
from lootwright.tables.parts import data_of
from lootwright.wording import rounded

_BARS = 40
_CURVE_POINTS = 60


class Topic(NamedTuple):
    """`kind` is "item", "tag", "total", "event" or "set". An event's `name` is its condition.

    A set with no `members` is that of every item.
    """

    kind: str
    name: str = ""
    card: str | None = None
    given: str | None = None
    members: tuple[str, ...] = ()

    @property
    def is_drop(self) -> bool:
        return self.kind in ("item", "tag")

    @property
    def arguments(self) -> dict[str, Any]:
        """As tune() takes it."""
        named = {kind: self.name if kind == self.kind else None for kind in ("item", "tag", "event")}
        return {**named, "card": self.card, "given": self.given, "collect": self.members}

    def subject(self, deck: Deck) -> Subject | Compound:
        return subject_of(deck, **self.arguments)


class Figures(NamedTuple):
    """Those that do not apply to the topic are None, or empty."""

    chance: float | None
    mean: float | None = None
    bars: list[tuple[str, float]] | None = None
    percentiles: list[tuple[int, float]] | None = None
    routes: list[tuple[str, float]] | None = None  # the last may stand for all that are not listed
    why_no_routes: str = ""


class Waiting(NamedTuple):
    mean: float
    marks: dict[str, int | None]
    curve: list[tuple[int, float]]
    long_run: float | None


def topics(question: Question) -> list[Topic]:
    """The items, tags and numbers that it can reach. A tag with an item's name would be taken for that item."""
    deck, tables = question.deck, [question.deck.tables[name] for name in question.tables]
    items = sorted({item for name in question.mix for item in deck.items_under(name)})
    tags = sorted({tag for table in tables for entry in table.entries for tag in entry.tags} - deck.item_names.keys())
    numbers = set()
    for piece in (piece for table in tables for piece in table.pieces):
        numbers |= {key for key, value in data_of(piece).items() if type(value) in (int, float)}
        numbers |= {key for key, it in piece.values.items() if not isinstance(it.constant or it, str | Template)}
    kinds = {"total": sorted(map(str, numbers)), "tag": tags, "item": items}
    return [Topic(kind, name) for kind, names in kinds.items() for name in names]


def figures(question: Question, topic: Topic) -> Figures:
    found = question.odds()
    if topic.kind == "total":
        shares = found.distribution_of(topic.name)
        marks = [(round(100 * share), total) for share, total in quantiles(shares, (0.1, 0.5, 0.9)).items()]
        if method_of(*shares.values()) == "estimated":
            marks = [(mark, Estimate(total, (total, total))) for mark, total in marks]
        return Figures(None, found.mean_of(topic.name), _bars(shares), marks)
    if not topic.is_drop:
        return Figures(_chance_and_mean(question, found, topic)[0])
    amount = found.amount(topic.name)
    known = Figures(amount.chance, amount.mean, _bars({size: it for size, it in amount.distribution.items() if size}))
    if topic.kind == "tag":
        return known
    try:
        routes = [] if found.reason else largest_routes(found, topic.name)
    except UsageError:
        return known._replace(why_no_routes="there are too many")
    named = [(route_name(question.deck, route) if route else "all other paths", share) for route, share in routes]
    return known._replace(routes=named, why_no_routes=found.reason)


def waiting(question: Question, topic: Topic, copies: int = 1) -> Waiting:
    found = question._replace(rolls=1).odds()
    long_run = None
    if topic.kind == "set":
        wait = _collecting(found, topic)
    else:
        sought = found.event(topic.name, card=topic.card, given=topic.given) if topic.kind == "event" else topic.name
        wait = found.until(sought, copies)
        long_run = found.long_run_beside_wait(sought)
    last = max(wait.p99 or 2 * (wait.p90 or wait.median or 50), 4)
    rolls = sorted({round(last * point / _CURVE_POINTS) for point in range(_CURVE_POINTS + 1)})
    marks = {"half": wait.median, "90%": wait.p90, "99%": wait.p99}
    return Waiting(wait.mean, marks, [(count, wait.chance_by(count)) for count in rolls], long_run)


def curve(question: Question, topic: Topic, name: str, span: Span) -> list[tuple[float, float | None, float | None]]:
    """The chance and the mean, over a range of one input."""
    values = [round(span.low + (span.high - span.low) * at / _CURVE_POINTS, 9) for at in range(_CURVE_POINTS + 1)]
    if span.step == 1 and span.high - span.low > 1:
        values = sorted({round(value) for value in values})
    points = []
    with one_purse(question.max_states):
        for value in values:
            with suppress(RollError, DeckError):  # such as a division by zero, at one end of the range
                asked = question._replace(inputs={**question.inputs, name: value})
                points.append((value, *_chance_and_mean(asked, asked.odds(), topic)))
    return points


def question_of_sources(deck: Deck, topic: Topic, inputs: Mapping[str, Any]) -> Question | None:
    """Its mix has the tables with an entry for the topic, and its deck all that lead to those."""
    holders = [name for name, table in deck.tables.items() if table.slots and Topic("item", name) == topic]
    for name, table in deck.tables.items():
        if any(topic.name in (it.tags if topic.kind == "tag" else [it.name] * it.is_item) for it in table.entries):
            holders.append(name)
    above = reachable(holders, parents(deck.tables, deck.children).__getitem__)
    return Question(part_of(deck, *above), tuple((name, 1) for name in holders), inputs) if holders else None


def item_sources(question: Question, topic: Topic) -> list[ItemSource]:
    """After the library's come the tables that have it, but give none with these inputs."""
    found = sources(question.deck, topic.name, inputs=question.inputs, max_states=question.max_states)
    listed = {each.table for each in found}
    return found + [ItemSource(name, 0.0, 0.0) for name in question.mix if name not in listed]


def _chance_and_mean(question: Question, found: Odds, topic: Topic) -> tuple[float | None, float | None]:
    if topic.kind == "total":
        return None, found.mean_of(topic.name)
    if topic.kind == "set":
        return _collecting(found, topic).chance_by(question.rolls), None
    subject = topic.subject(question.deck)
    chance = figure(question.deck, found, subject, "chance")
    return chance, figure(question.deck, found, subject, "mean") if topic.is_drop else None


def _collecting(found: Odds, topic: Topic) -> Wait:
    return found.collect(topic.members or None)


def _bars(shares: Mapping[Any, float]) -> list[tuple[str, float]]:
    """Many totals are put in ranges of one width. A tail too thin to see is left off."""
    least = max(shares.values(), default=0) / 10_000
    seen = [total for total, chance in shares.items() if chance > least]
    if len(seen) <= _BARS:
        return [(rounded(total, 6), shares[total]) for total in seen]
    low, high = min(seen), max(seen)
    is_whole = all(isinstance(total, int) for total in seen)
    width = (high - low) // _BARS + 1 if is_whole else (high - low) / (_BARS - 1)
    bars = [0.0] * (int((high - low) // width) + 1)
    for total, chance in shares.items():
        if 0 <= (index := int((total - low) // width)) < len(bars):
            bars[index] += chance
    starts = [low + index * width for index in range(len(bars))]
    return [(f"{rounded(it)}–{rounded(it + width - is_whole)}", bar) for it, bar in zip(starts, bars, strict=True)]
