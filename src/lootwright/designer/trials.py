"""Trial rolls. The dealer lives in its save between them, so that it outlasts edits of the deck."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from lootwright.designer.cells import cell_text
from lootwright.tables import Deck, Drop

ROLLS_SHOWN = 20
_DROPS_SHOWN = 40  # of one roll


class Dropped(NamedTuple):
    text: str
    data: str
    why: list[str]


class Rolled(NamedTuple):
    table: str
    drops: list[Dropped]
    more: int


class Counter(NamedTuple):
    """An entry's stock, which has a `full` amount; or its misses."""

    table: str
    entry: str
    value: int
    full: int | None


class Trial(NamedTuple):
    saved: dict[str, Any]
    rolls: list[Rolled]  # the last few
    counters: list[Counter]


def try_rolls(
    deck: Deck,
    table: str,
    inputs: Mapping[str, Any],
    seed: str,
    saved: dict[str, Any] | None,
    count: int,
    event: str | None = None,
) -> Trial:
    dealer = deck.dealer(seed) if saved is None else deck.dealer(saved=saved)
    if event is not None:
        dealer.refill(event)
    last = deque((dealer.explain(table, **inputs) for _ in range(count)), ROLLS_SHOWN)
    rolls = [Rolled(table, [*map(describe, it[:_DROPS_SHOWN])], len(it[_DROPS_SHOWN:])) for it in last]
    counters = []
    for name in deck.tables:
        stocks = {entry.lasting_id: entry.stock for entry in deck.tables[name].entries if entry.stock is not None}
        counters += [Counter(name, entry, left, stocks[entry]) for entry, left in dealer.left(name).items()]
        counters += [Counter(name, entry, misses, None) for entry, misses in dealer.misses(name).items()]
    return Trial(dealer.save(), rolls, counters)


def describe(drop: Drop) -> Dropped:
    why = [str(step) for step in drop.path]
    for slot, parts in drop.parts.items():
        why += [f"{slot} ← {part.path[-1]}" for part in parts if part.path]
    return Dropped(str(drop), "" if drop.data == {} else cell_text("data", drop.data), why)
