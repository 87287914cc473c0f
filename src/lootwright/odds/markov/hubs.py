"""How roll after roll falls into parts that need smaller chains.

Only the hub needs a chain: the lowest table through which every way to the state goes. Above it, a roll is no more
than a random number of the hub's rolls. The hub's entries fall into strands that share no state, each with its chain.
"""

import operator
from collections.abc import Hashable, Set
from copy import copy
from functools import reduce
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.budget import Budget
from lootwright.odds.building.observables import HUB, Observable
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.circuit.distributions import Distributions, Shares
from lootwright.odds.circuit.nodes import Leaf, Node
from lootwright.odds.question import Question
from lootwright.tables.graph import reachable
from lootwright.tables.keys import Effect

DIRECT = -1  # in place of a number of visits: a roll that gains with no need of the hub
_PLAIN = Effect.SETS_RATES | Effect.SETS_COUNTS


def above_hub(question: Question, sought: Observable, hub: CompiledTable, fractions: bool, budget: Budget) -> Node:
    """One roll, with a leaf for each roll of the hub."""
    if hub is question.table:
        return Leaf(HUB, {1: 1}, 1)
    return question.circuit(_with(sought, hub=hub), fractions, budget, rolls=1)


def visits_in(above: Node, budget: Budget) -> Shares:
    """The chance of each number of the hub's rolls."""

    def add(first: int, second: int) -> int:
        return DIRECT if DIRECT in (first, second) else first + second

    return Distributions(lambda leaf: {1 if leaf.key is HUB else DIRECT: 1}, budget, add).of(above)


def hub_of(graph: TableGraph, needed: Slice, sought: Observable) -> CompiledTable:
    remembering = {entry.owner for entry in needed.memory}
    if not remembering or graph.looping or graph.dealer_state.is_overridden:
        return graph.top

    def is_plain(entry: CompiledEntry) -> bool:
        has_plain_keys = entry.owner.source.effects in _PLAIN | Effect.ORDERS_HITS | Effect.CHANGES_INPUTS
        return has_plain_keys and graph.leads_on(entry) and not (entry.inputs or sought.may_mark(entry))

    first = next(table for table in graph.tables if table in remembering)
    candidates = {first, *[entry.owner for entry in graph.above(first)]} - graph.overlooked
    for hub in filter(candidates.__contains__, graph.tables):
        outside = reachable([graph.top], lambda table: () if table is hub else graph.children[table])  # noqa: B023
        if remembering.intersection(outside) <= {hub} and all(map(is_plain, graph.above(hub))):
            return hub
    return graph.top


def strands_of(
    graph: TableGraph, needed: Slice, sought: Observable, hub: CompiledTable, ample: Set[CompiledEntry] = frozenset()
) -> list[Observable]:
    """Each sees the drops of some of the hub's entries. They may share stock that is `ample`."""
    if hub.source.effects not in _PLAIN or hub.card or graph.looping or graph.is_guarded or hub.has_limits:
        return [sought]
    if hub.refills_when_empty or len(needed.memory) < 2:
        return [sought]
    strands: list[tuple[set[Hashable], list[CompiledEntry]]] = []  # what each remembers, and its entries
    entries = needed.entries_of(hub)
    remembering = {entry.owner for entry in needed.memory - ample}
    picked = [entry for entry in entries if entry.way != "chance"]
    for members in [picked, *[[entry] for entry in entries if entry.way == "chance"]]:
        below = graph.under([entry.child for entry in members if entry.child], set())
        memory: set[Hashable] = {*needed.memory.intersection(members), *remembering.intersection(below)}
        joined = [each for each in strands if not (memory and each[0] and memory.isdisjoint(each[0]))]
        joined = joined[:1] if not memory else joined
        strands = [each for each in strands if each not in joined]
        strands.append(
            (memory.union(*[it for it, _ in joined]), reduce(operator.add, [it for _, it in joined], members))
        )
    return [_with(sought, blind_to={*entries} - {*members}) for _, members in strands] if strands[1:] else [sought]


def _with(observable: Observable, **changes: Any) -> Observable:
    changed = copy(observable)
    vars(changed).update(changes)
    return changed
