"""Which tables are pools: their picks use entries up, and the rest of a roll can tell only how many were made.

A pool's draws then come in an order that is settled by the weights alone, whenever they are asked for. So `urn.py`
need not follow which entries are gone.
"""

from collections.abc import Hashable, Iterable
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.rules import PlacedFormula
from lootwright.odds.building.effects import TIMELESS
from lootwright.odds.building.numbers import Numbers
from lootwright.odds.building.observables import Observable, key_of
from lootwright.odds.building.slicing import TableGraph, own_entries
from lootwright.tables.graph import reachable


class Pool(NamedTuple):
    """What is used up stays so for one roll of any of the `tops`; or with `has_stock`, for all the rolls."""

    tops: list[CompiledTable]
    has_stock: bool


def pool_of(graph: TableGraph, table: CompiledTable, observable: Observable, rolls: float | None) -> Pool | None:
    """`rolls` is as a Builder's."""
    key = table, bool(observable.data_keys), observable.card, rolls == 1
    if key not in graph.pools:
        graph.pools[key] = _pool(graph, table, observable, rolls == 1)
    pool: Pool | None = graph.pools[key]
    return pool


def may_race(graph: TableGraph, table: CompiledTable, rolls: int) -> bool:
    """Whether a question about one of its items is likely to take it for a pool."""
    if pool_of(graph, table, Observable(), rolls) is None:
        return False
    above = _above(graph, table, stops_at_cards=False)
    is_read = any(dict(card.slots)[reading.slot] in above for card in above for reading in card.handed)
    is_limited = graph.top.has_limits and any(each.card for each in above)
    return not (is_read or is_limited or any(each.max_drops for each in above))


def marks(distinct: Any, entry: CompiledEntry) -> list[Hashable]:
    """What a `distinct` knows an entry by."""
    return [entry.serial] * (entry.serial >= 0) if distinct is True else [tag for tag in entry.tags if tag in distinct]


def is_marked_unevenly(graph: TableGraph, table: CompiledTable, pool: Pool, observable: Observable) -> bool:
    """Whether a draw may count differently for the way that led to it. The order of the draws then matters."""
    between = _between(graph, table, pool.tops)
    return any(
        observable.may_mark(entry) for each in between for entry in graph.users.get(each, ()) if entry.owner in between
    )


def most_rolls(
    graph: TableGraph, table: CompiledTable, tops: list[CompiledTable], inputs: Scope, numbers: Numbers, of_picks: bool
) -> float:
    """Of a table, or of its picks, in one roll of any of the tops. Infinite if there is no telling."""
    between = _between(graph, table, tops)
    least = int(not of_picks)  # a table that is rolled no times is still asked whether it is live
    unsure = {name for each in between if each is not table for name in _names_set(each)} | {"left", "misses"}
    unsure.update(graph.variables)

    def most(fixed: Any, placed: PlacedFormula | None, owner: CompiledTable) -> float:
        if placed is None or placed.formula.constant is not None:
            return int(max(least, fixed))
        is_known = placed.formula.names.isdisjoint({*unsure, *owner.source.let}) and not placed.formula.is_function
        return max(least, *numbers.counts(placed, inputs).every) if is_known else inf

    draws = {table: most(table.fixed_picks, table.picks, table) if of_picks else 1}
    for each in between[1:]:
        picked, others = 0.0, sum([draws.get(child, 0) for _, child in each.slots])
        for entry in each.entries:
            if entry.child is not None and draws.get(entry.child):
                count = _product(draws[entry.child], most(entry.fixed_quantity, entry.quantity, each))
                picked, others = (max(picked, count), others) if entry.way == "weight" else (picked, others + count)
        draws[each] = others + _product(picked, most(each.fixed_picks, each.picks, each))
    return max(draws[top] for top in tops)


def _pool(graph: TableGraph, table: CompiledTable, observable: Observable, is_one_roll: bool) -> Pool | None:
    is_changed = graph.is_changed(table)
    entries = [it for it in table.entries if it.way == "weight" or (is_changed and it.source.chance is None)]
    if (
        len(entries) < 2
        or table in graph.looping
        or table.skips_repeats
        or not all(_is_plain(graph, it) and (is_one_roll or not it.cooldown) for it in entries)
    ):
        return None
    seeing = _above(graph, table, stops_at_cards=True)
    watching = [each for each in seeing if each.distinct is not None]
    openers = [each for each in watching if any(marks(each.distinct, entry) for entry in entries)]
    inherited = [entry for each in seeing if each.card is None for entry in graph.users.get(each, ())]
    if any(marks(each.distinct, entry) for each in watching if each.distinct is not True for entry in inherited):
        return None
    if watching and any(entry.child for entry in entries):
        return None
    is_unique = any(entry.unique for entry in entries)
    has_stock = any(entry.stock >= 0 for entry in entries)
    if has_stock and not (is_one_roll and table is graph.top):
        pool = Pool([graph.top], True)
        return pool if not (openers or is_unique) and _is_undisturbed(graph, table, pool, observable) else None
    if not all(_is_apart(graph, table, entries, opener) for opener in openers):
        return None
    if openers in ([], [table]):
        return Pool([table], False) if openers or is_unique or has_stock else None
    pool = Pool(openers, False)
    return pool if _is_undisturbed(graph, table, pool, observable) else None


def _is_plain(graph: TableGraph, entry: CompiledEntry) -> bool:
    if entry.cost != 1 or entry.counter >= 0 or entry.gives_by_state or entry.gives_by_variables or entry.sets:
        return False
    return entry.child is None or (graph.leads_on(entry) and entry.child.facts.effects in TIMELESS)


def _is_apart(graph: TableGraph, table: CompiledTable, entries: list[CompiledEntry], opener: CompiledTable) -> bool:
    """Whether nothing else that a `distinct` sees can rule the pool's entries out, or be ruled out by them."""

    def seen_below(each: CompiledTable) -> list[CompiledTable]:
        return graph.children[each] if each is opener or each.card is None else []

    ours, own = {mark for entry in entries for mark in marks(opener.distinct, entry)}, set(entries)
    below = reachable([opener], seen_below)
    if any(each.once or (each is not table and graph.is_changed(each)) for each in below if each is not opener):
        return False
    others = [entry for each in below if each is not opener or each.card is None for entry in own_entries(each)]
    return all(entry in own or ours.isdisjoint(marks(opener.distinct, entry)) for entry in others)


def _is_undisturbed(graph: TableGraph, table: CompiledTable, pool: Pool, observable: Observable) -> bool:
    """Whether every roll of it, while its entries stay used up, is made by the same rules."""
    if graph.top.has_limits or graph.dealer_state.is_overridden or table.variables:
        return False
    between, read = _between(graph, table, pool.tops), {*table.rate_names}
    read.update(*[entry.quantity.formula.names for entry in table.entries if entry.quantity])
    read.update(*[it.formula.names for entry in table.entries for _, it in entry.values if observable.data_keys])
    filtered = frozenset() if graph.guard is None else graph.guard.exclude | (graph.guard.only or frozenset())
    for each in between:
        is_top = each in pool.tops and not pool.has_stock
        if each.max_drops or (each.once and not is_top) or each in graph.looping:
            return False
        if each.card and not is_top and (filtered or key_of(each.card) == observable.card):
            return False
        if each.card and not _fills_alike(each, between, read, is_top, observable):
            return False
        for entry in each.entries:
            if entry.child in between and (filtered & entry.tags or any(name in read for name, _ in entry.inputs)):
                return False
        inner = set(pool.tops).intersection(_between(graph, table, [each])) - {each} if is_top else ()
        if any(top is not table or top.distinct != each.distinct for top in inner):
            return False
    return read.isdisjoint(table.source.let)


def _fills_alike(
    card: CompiledTable, between: list[CompiledTable], read: set[str], is_top: bool, observable: Observable
) -> bool:
    """Whether no slot that leads to the pool is read, or gives it other values of what it reads than the rest do."""
    slots = {slot for slot, child in card.slots if child in between}
    if any(reading.slot in slots for reading in (card.readings if observable.data_keys else card.handed)):
        return False
    given = [[(name, placed.formula) for name, placed in card.slot_inputs.get(slot, ())] for slot in slots]
    return (is_top and all(each == given[0] for each in given)) or read.isdisjoint(dict(chain(*given)))


def _above(graph: TableGraph, table: CompiledTable, stops_at_cards: bool) -> list[CompiledTable]:
    """With the table itself. A card's parts are no drops of the tables above it."""

    def owners(each: CompiledTable) -> list[CompiledTable]:
        return [] if each.card and stops_at_cards else [entry.owner for entry in graph.users.get(each, ())]

    return reachable([table], owners)


def _between(graph: TableGraph, table: CompiledTable, tops: list[CompiledTable]) -> list[CompiledTable]:
    """The tables on the ways from these to that, each after those that it reaches."""
    found = set(_above(graph, table, stops_at_cards=False)).intersection(graph.under(tops, set()))
    return [each for each in graph.tables if each in found]


def _names_set(table: CompiledTable) -> Iterable[str]:
    settings = [*table.slot_inputs.values(), *[entry.inputs for entry in table.entries]]
    return [name for each in settings for name, _ in each]


def _product(first: float, second: float) -> float:
    return first * second if first and second else 0
