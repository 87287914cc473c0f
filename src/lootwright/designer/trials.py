"""Trial rolls. The dealer lives in its save between them, so that it outlasts edits of the deck."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from lootwright.designer.cells import cell_text
from lootwright.designer.question import Question, name_of
from lootwright.errors import UsageError
from lootwright.tables import Drop
from lootwright.tables.drop import quantities_in, with_parts

_SAMPLES = 3
_MOST_ROLLS = 100_000  # at one click
_ROLLS_SHOWN = 20
_DROPS_SHOWN = 40  # of one roll


class Dropped(NamedTuple):
    text: str
    data: str
    why: list[str]
    parts: tuple[str, ...] = ()  # of a card: each that has data


class Rolled(NamedTuple):
    drops: list[Dropped]
    more: int


class Log(NamedTuple):
    """The rolls of one table."""

    rolls: int = 0
    last: tuple[Rolled, ...] = ()
    totals: Mapping[str, tuple[int, int]] = {}  # by item: the rolls that gave it, and its quantity in all


class Counter(NamedTuple):
    """An entry's stock, which has a `full` amount; or its misses; or, with no table, a variable."""

    table: str
    entry: str
    value: int
    full: int | None


class Trial(NamedTuple):
    saved: dict[str, Any]
    log: Log
    counters: list[Counter]


def try_rolls(
    question: Question,
    seed: str,
    saved: dict[str, Any] | None,
    log: Log,
    count: int,
    event: str | None = None,
) -> Trial:
    if count * sum(question.mix.values()) > _MOST_ROLLS:
        raise UsageError(f"that is over {_MOST_ROLLS:,} rolls, which is too many to explain", "Make the mix smaller.")
    deck = question.deck
    dealer = deck.dealer(seed) if saved is None else deck.dealer(saved=saved)
    if event is not None:
        dealer.refill(event)
    totals, recent = dict(log.totals), deque[list[Drop]](maxlen=_ROLLS_SHOWN)
    for _ in range(count):
        tables = (table for table, times in question.mix.items() for _ in range(times))
        recent.append(drops := [drop for table in tables for drop in dealer.explain(table, **question.inputs)])
        for name, quantity in quantities_in(drops).items():
            rolls, total = totals.get(name, (0, 0))
            totals[name] = rolls + 1, total + quantity
    last = (*log.last, *[Rolled([*map(describe, it[:_DROPS_SHOWN])], len(it[_DROPS_SHOWN:])) for it in recent])
    counters = [Counter("", name, value, None) for name, value in dealer.variables.items()]
    for name in deck.tables:
        stocks = {entry.lasting_id: entry.stock for entry in deck.tables[name].entries if entry.stock is not None}
        counters += [Counter(name, entry, left, stocks[entry]) for entry, left in dealer.left(name).items()]
        counters += [Counter(name, entry, misses, None) for entry, misses in dealer.misses(name).items()]
    return Trial(dealer.save(), Log(log.rolls + count, last[-_ROLLS_SHOWN:], totals), counters)


def sample(question: Question, seed: int) -> list[str]:
    """A few rolls, in words. Each is a new dealer's, so that an edit of a text keeps its parts."""
    dealers = (question.deck.dealer(f"{seed}/{at}") for at in range(_SAMPLES))
    rolls = (dealer.roll(name_of(question.top), **question.inputs) for dealer in dealers)
    return [f"{', '.join(map(str, drops[:_DROPS_SHOWN])) or 'nothing':.600}" for drops in rolls]


def describe(drop: Drop) -> Dropped:
    why = [str(step) for step in drop.path]
    for slot, parts in drop.parts.items():
        why += [f"{slot} ← {part.path[-1]}" for part in parts if part.path]
    told = [f"{slot}: {part.name} ({_data(part)})" for slot, part in with_parts([drop]) if slot and part.data != {}]
    return Dropped(str(drop), _data(drop), why, tuple(told))


def _data(drop: Drop) -> str:
    return "" if drop.data == {} else cell_text("data", drop.data)
