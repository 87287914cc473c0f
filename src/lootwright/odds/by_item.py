"""The odds of every item: together if that is cheap, or else a few at a time, each with only its own state."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterator
from contextlib import suppress
from functools import cached_property

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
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
from lootwright.purse import purse_for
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


class Plan:
    """Items that need the same state are calculated together. One that has twins, is kept or is in a pool goes alone.

    `found` has each item that is done: where its figures are, and under which key.
    """

    def __init__(self, question: Question, fractions: bool) -> None:
        self.found: dict[Hashable, tuple[Found, Hashable]] = {}
        self._question, self._fractions = question, fractions
        self._groups: dict[Hashable, set[Hashable]] = {}  # by each item
        self._alone: dict[Hashable, Hashable] = {}  # by each item, the first that has the same odds
        self._untried: dict[Hashable, CompiledTable] = {}  # those that are alone in the hope of an urn, with their pool
        by_state: dict[Hashable, set[Hashable]] = defaultdict(set)
        for items, needed in _neighbours(question, question.budget()):
            table = next(iter(items.values()))[0].owner
            is_box = bool(table.stocked) and all(entry.reads_left for entry in table.stocked)  # it needs no integral
            has_twins = table in question.graph.kept or _has_many_twins(needed, table)
            if is_parted := has_twins or (
                (is_box or not fractions) and may_race(question.graph, table, question.rolls)
            ):
                self._alone |= _firsts(question, needed, items)
                self._untried |= {} if has_twins else dict.fromkeys(items, table)
            group = set() if is_parted else by_state[frozenset(filter(_has_state, needed.entries))]
            group.update(items)
            self._groups |= dict.fromkeys(items, group)

    def calculate(self, key: Hashable) -> None:
        twin, budget = self._alone.get(key, key), self._question.budget()
        if twin not in self.found:
            keys = {twin} if key in self._alone else self._groups.get(key, {key})
            found = look(self._question, Items(keys), self._fractions, budget)
            self.found |= {each: (found, each) for each in keys if each not in self.found}
        self.found[key] = self.found[twin]
        if key in self._untried and twin in self.found[key][0].figures:  # one that cannot drop tells nothing
            group, has_urn = self._groups[key], self._untried[key] in self._question.graph.urned
            steps_for_all = budget.spent * len({self._alone[each] for each in group})
            for each in group:
                del self._untried[each]
                if not has_urn or steps_for_all > budget.steps_left:
                    del self._alone[each]


def look(
    question: Question, observable: Observable, fractions: bool, budget: Budget, rolls: int | None = None
) -> Found:
    root = question.circuit(observable, fractions, budget, rolls)
    return Found(root, figures(root, fractions, budget, question.shared(observable, fractions)))


def all_at_once(question: Question, fractions: bool) -> Found | None:
    """None if it is better to take a few items at a time."""
    failures, asked = purse_for(question.max_states).too_much, (question.table.name, question.rolls, fractions)
    try:
        if asked not in failures:  # with other inputs or weights, as in a sweep or a tuning
            if kept := with_kept_work(question, _FIRST_TRY):
                return Found(*kept)
            return look(question, Items(), fractions, question.budget(_FIRST_TRY + len(question.graph.entries)))
    except OverBudget:
        failures[asked] = _FIRST_TRY
    has_state = any(map(_has_state, question.graph.entries))
    return None if has_state else look(question, Items(), fractions, question.budget())


def figures_of(question: Question, observable: Observable) -> Figures:
    """For a question that is put to table after table, so that those which they share are worked out once."""
    with suppress(OverBudget):
        if kept := with_kept_work(question, _FIRST_TRY, observable):
            return kept[1]
    return look(question, observable, False, question.budget()).figures


def stand_ins(question: Question) -> dict[Hashable, Hashable]:
    """For each item that is sure to have the same odds as an earlier one, that one."""
    found: dict[Hashable, Hashable] = {}
    with suppress(OverBudget):
        for items, needed in () if question.has_hooks else _neighbours(question, question.budget()):
            found |= _firsts(question, needed, items)
    return {key: first for key, first in found.items() if first is not key}


def timeless_items(question: Question) -> list[Hashable]:
    """The items whose odds are the same on every roll."""
    budget, found = question.budget(), list[Hashable]()
    with suppress(OverBudget):
        for items, needed in () if question.has_hooks else _neighbours(question, budget):
            found += () if needed.remembers else items
    return found


def affected_items(question: Question, tables: Container[str]) -> list[Hashable]:
    """Those on whose odds any of these tables may bear."""
    with suppress(OverBudget):
        found = _neighbours(question, question.budget())
        return [key for items, needed in found if needed.looks_at(tables) for key in items]
    return list(question.graph.giving)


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


def _neighbours(question: Question, budget: Budget) -> Iterator[tuple[dict[Hashable, list[CompiledEntry]], Slice]]:
    """Items that compete for the same picks, with the entries that give each, and what matters to them."""
    graph = question.graph
    neighbours: dict[Hashable, dict[Hashable, list[CompiledEntry]]] = defaultdict(dict)
    for key, giving in graph.giving.items():
        neighbours[tuple(entry.owner if entry.way == "weight" else entry for entry in giving)][key] = giving
    for items in neighbours.values():
        budget.spend(len(graph.entries) // 8)
        yield items, Slice(graph, Items(items.keys()))


def _has_many_twins(needed: Slice, table: CompiledTable) -> bool:
    """Enough that taking its items one by one leaves far fewer states."""
    if not any(map(_has_state, table.entries)) and not any(each.distinct is True for each in needed.tables):
        return False
    twins = needed.twins(table, Observable())
    return 2 * (len(set(twins.values())) + len(table.entries) - len(twins)) <= len(table.entries)


def _firsts(question: Question, needed: Slice, items: dict[Hashable, list[CompiledEntry]]) -> dict[Hashable, Hashable]:
    """For each of these neighbours, the first that has the same odds."""
    table = next(iter(items.values()))[0].owner
    twins = needed.twins(table, Observable(), at_the_start=True)
    table_state = question.dealer_state.tables.get(table)
    firsts: dict[Hashable, Hashable] = {}  # by kind
    found = {}
    for key, (entry, *others) in items.items():
        now = table_state and (table_state.left(entry), table_state.waits.get(entry.index))
        kind = (twins[entry], entry.source.quantity, now) if entry in twins and not others else entry
        found[key] = firsts.setdefault(kind, key)
    return found


def _has_state(entry: CompiledEntry) -> bool:
    return not has_only(FORGETFUL, entry)
