"""The odds of every item: together if that is cheap, or else a few at a time, each with only its own state."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.building.counters import is_off_for_good
from lootwright.odds.building.effects import FORGETFUL, INDEPENDENT, has_only
from lootwright.odds.building.observables import Items, Observable
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.circuit.distributions import KeyDistributions, Shares
from lootwright.odds.circuit.nodes import Node
from lootwright.odds.memo import with_kept_work
from lootwright.odds.question import Figures, Question, figures
from lootwright.tables.graph import reachable
from lootwright.tables.keys import Effect

_FIRST_TRY = 5_000  # states, beyond one for each entry


class Circuit:
    """A circuit that holds all the drops of some keys."""

    def __init__(self, root: Node) -> None:
        self.root = root

    @cached_property
    def sums(self) -> KeyDistributions:
        return KeyDistributions(self.root)


class Found(NamedTuple):
    """Figures by key, from one `whole` source or from `parts`. An item may have the odds of its twin."""

    figures: Figures
    whole: Circuit | None
    parts: Mapping[Hashable, Circuit] = {}
    twins: Mapping[Hashable, Hashable] = {}

    def shares(self, key: Hashable, budget: Budget) -> Shares:
        key = self.twins.get(key, key)
        return (self.whole or self.parts[key]).sums.of(key, budget)


def look(question: Question, observable: Observable, fractions: bool, budget: Budget) -> Found:
    root = question.circuit(observable, fractions, budget)
    return Found(figures(root, fractions, budget), Circuit(root))


def every_item(question: Question, fractions: bool) -> Found:
    try:
        if kept := with_kept_work(question, _FIRST_TRY):
            return Found(kept[1], Circuit(kept[0]))
        entries = sum(len(table.entries) for table in question.graph.tables)
        return look(question, Items(), fractions, Budget(min(question.max_states, _FIRST_TRY + entries)))
    except OverBudget:
        pass
    if not any(map(_has_state, question.graph.entries)):
        return look(question, Items(), fractions, question.budget())
    budget = question.budget()
    groups, twins = _groups(question, budget)
    found: Figures = {}
    parts: dict[Hashable, Any] = {}
    for keys in groups:
        part = look(question, Items(keys), fractions, budget)
        found.update(part.figures)
        parts.update(dict.fromkeys(keys, part.whole))
    return Found(found | {key: found[twin] for key, twin in twins.items() if twin in found}, None, parts, twins)


def figures_of(question: Question, observable: Observable) -> Figures:
    """For a question that is put to table after table, so that those which they share are worked out once."""
    with suppress(OverBudget):
        if kept := with_kept_work(question, _FIRST_TRY, observable):
            return kept[1]
    return look(question, observable, False, question.budget()).figures


def stand_ins(question: Question) -> dict[Hashable, Hashable]:
    """For each item that is sure to have the same odds as an earlier one, that one."""
    try:
        return {} if question.has_hooks else _groups(question, question.budget())[1]
    except OverBudget:
        return {}


def timeless_items(question: Question) -> list[Hashable]:
    """The items whose odds are the same on every roll."""
    budget, found = question.budget(), list[Hashable]()
    with suppress(OverBudget):
        for _, items, needed in () if question.has_hooks else _neighbours(question, budget):
            found += () if needed.remembers else items
    return found


def is_switched_off(question: Question, key: Hashable) -> bool:
    """Whether conditions on the inputs alone close every way to an item. False where that cannot be told."""
    graph = question.graph
    if question.has_hooks or question.dealer_state.is_overridden or not graph.has_fixed_inputs:
        return False

    def is_open(entry: CompiledEntry) -> bool:
        is_steady = entry.when is None or entry.when.formula.is_steady(question.inputs)
        return not (is_steady and is_off_for_good(entry, question.inputs, ()))

    def above(entry: CompiledEntry) -> list[CompiledEntry]:
        return list(filter(is_open, graph.users.get(entry.owner, ())))

    return all(entry.owner is not question.table for entry in reachable(filter(is_open, graph.giving[key]), above))


def _neighbours(
    question: Question, budget: Budget
) -> Iterator[tuple[Hashable, dict[Hashable, list[CompiledEntry]], Slice]]:
    """Items that compete for the same picks, with the entries that give each, and what matters to them."""
    graph = question.graph
    neighbours: dict[Hashable, dict[Hashable, list[CompiledEntry]]] = defaultdict(dict)
    for key, giving in graph.giving.items():
        neighbours[tuple(entry.owner if entry.way == "weight" else entry for entry in giving)][key] = giving
    for place, items in neighbours.items():
        budget.spend(len(graph.entries) // 8)
        yield place, items, Slice(graph, Items(items.keys()))


def _groups(question: Question, budget: Budget) -> tuple[list[set[Hashable]], dict[Hashable, Hashable]]:
    """Items that need the same state go together. One that has twins goes alone, so that they can share states."""
    by_state: dict[frozenset[CompiledEntry], set[Hashable]] = defaultdict(set)
    firsts: dict[Hashable, Hashable] = {}  # by kind
    twins: dict[Hashable, Hashable] = {}
    for place, items, needed in _neighbours(question, budget):
        kinds = _kinds(question, needed, items)
        if not kinds:
            by_state[frozenset(filter(_has_state, needed.entries))].update(items)
        for key, kind in kinds.items():
            if (first := firsts.setdefault((place, kind), key)) is not key:
                twins[key] = first
    return [*by_state.values(), *({key} for key in firsts.values())], twins


def _kinds(question: Question, needed: Slice, items: dict[Hashable, list[CompiledEntry]]) -> dict[Hashable, Hashable]:
    """Equal for items that have the same odds. Empty if it would not pay to take the items one by one."""
    table = next(iter(items.values()))[0].owner
    if not any(map(_has_state, table.entries)) and not any(each.distinct is True for each in needed.tables):
        return {}
    twins = needed.twins(table, Observable())
    has_many_twins = 2 * (len(set(twins.values())) + len(table.entries) - len(twins)) <= len(table.entries)
    if not has_many_twins and not _will_race(question, needed, table):
        return {}
    table_state = question.dealer_state.tables.get(table)
    return {
        key: (twins[entry], entry.source.quantity, table_state and table_state.left(entry))
        if entry in twins and not others
        else entry
        for key, (entry, *others) in items.items()
    }


def _will_race(question: Question, needed: Slice, table: CompiledTable) -> bool:
    graph = question.graph
    is_watched = any(each.has_limits or not _is_unwatched(graph, each) for each in needed.tables)
    return graph.can_race(table) and not (is_watched or question.fractions or question.guard)


def _is_unwatched(graph: TableGraph, table: CompiledTable) -> bool:
    allowed = INDEPENDENT | Effect.ORDERS_HITS
    return table.source.effects in (allowed | Effect.RULES_OUT if graph.is_plainly_distinct(table) else allowed)


def _has_state(entry: CompiledEntry) -> bool:
    return not has_only(FORGETFUL, entry)
