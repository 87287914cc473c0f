"""The odds of every item: together if that is cheap, or else a few at a time, each with only its own state."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from lootwright.dealing.program.table import CompiledEntry
from lootwright.odds.budget import Budget, OverBudget
from lootwright.odds.building.counters import is_off_for_good
from lootwright.odds.building.effects import FORGETFUL, has_only
from lootwright.odds.building.observables import Items, Observable
from lootwright.odds.building.pools import may_race
from lootwright.odds.building.slicing import Slice
from lootwright.odds.circuit.distributions import KeyDistributions, Shares
from lootwright.odds.circuit.nodes import Node
from lootwright.odds.memo import with_kept_work
from lootwright.odds.question import Figures, Question, figures
from lootwright.tables.graph import reachable

_FIRST_TRY = 2_000  # states, beyond one for each entry


class Found:
    """The figures of some keys, and the circuit that holds all their drops."""

    def __init__(self, root: Node, figures: Figures) -> None:
        self.root = root
        self.figures = figures

    def shares(self, key: Hashable, budget: Budget) -> Shares:
        return self._sums.of(key, budget)

    @cached_property
    def _sums(self) -> KeyDistributions:
        return KeyDistributions(self.root)


class Plan(NamedTuple):
    """The `groups` of items that are calculated together. Any other item has the odds of one of them, its twin."""

    groups: dict[Hashable, frozenset[Hashable]]  # by each item in it
    twins: dict[Hashable, Hashable]


def look(question: Question, observable: Observable, fractions: bool, budget: Budget) -> Found:
    root = question.circuit(observable, fractions, budget)
    return Found(root, figures(root, fractions, budget))


def all_at_once(question: Question, fractions: bool) -> Found | None:
    """None if it is better to take a few items at a time."""
    try:
        if kept := with_kept_work(question, _FIRST_TRY):
            return Found(*kept)
        entries = sum(len(table.entries) for table in question.graph.tables)
        return look(question, Items(), fractions, Budget(min(question.max_states, _FIRST_TRY + entries)))
    except OverBudget:
        pass
    has_state = any(map(_has_state, question.graph.entries))
    return None if has_state else look(question, Items(), fractions, question.budget())


def plan(question: Question, budget: Budget) -> Plan:
    """Items that need the same state go together. One that has twins goes alone, so that they can share states."""
    by_state: dict[frozenset[CompiledEntry], set[Hashable]] = defaultdict(set)
    firsts: dict[Hashable, Hashable] = {}  # by kind
    twins: dict[Hashable, Hashable] = {}
    for place, items, needed in _neighbours(question, budget):
        kinds = _kinds(question, needed, items) if _pays_to_part(question, needed, items) else {}
        if not kinds:
            by_state[frozenset(filter(_has_state, needed.entries))].update(items)
        for key, kind in kinds.items():
            if (first := firsts.setdefault((place, kind), key)) is not key:
                twins[key] = first
    groups = [*map(frozenset, by_state.values()), *(frozenset([key]) for key in firsts.values())]
    return Plan({key: group for group in groups for key in group}, twins)


def figures_of(question: Question, observable: Observable) -> Figures:
    """For a question that is put to table after table, so that those which they share are worked out once."""
    with suppress(OverBudget):
        if kept := with_kept_work(question, _FIRST_TRY, observable):
            return kept[1]
    return look(question, observable, False, question.budget()).figures


def stand_ins(question: Question) -> dict[Hashable, Hashable]:
    """For each item that is sure to have the same odds as an earlier one, that one."""
    firsts: dict[Hashable, Hashable] = {}  # by kind
    found = {}
    with suppress(OverBudget):
        for place, items, needed in () if question.has_hooks else _neighbours(question, question.budget()):
            for key, kind in _kinds(question, needed, items).items():
                if (first := firsts.setdefault((place, kind), key)) is not key:
                    found[key] = first
    return found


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


def _pays_to_part(question: Question, needed: Slice, items: dict[Hashable, list[CompiledEntry]]) -> bool:
    """Whether taking these items one by one leaves far fewer states."""
    table = next(iter(items.values()))[0].owner
    if not question.fractions and may_race(question.graph, table, question.rolls):
        return True
    if not any(map(_has_state, table.entries)) and not any(each.distinct is True for each in needed.tables):
        return False
    twins = needed.twins(table, Observable())
    return 2 * (len(set(twins.values())) + len(table.entries) - len(twins)) <= len(table.entries)


def _kinds(question: Question, needed: Slice, items: dict[Hashable, list[CompiledEntry]]) -> dict[Hashable, Hashable]:
    """Equal for items that have the same odds."""
    table = next(iter(items.values()))[0].owner
    twins = needed.twins(table, Observable(), at_the_start=True)
    table_state = question.dealer_state.tables.get(table)
    return {
        key: (
            twins[entry],
            entry.source.quantity,
            table_state and (table_state.left(entry), table_state.waits.get(entry.index)),
        )
        if entry in twins and not others
        else entry
        for key, (entry, *others) in items.items()
    }


def _has_state(entry: CompiledEntry) -> bool:
    return not has_only(FORGETFUL, entry)
