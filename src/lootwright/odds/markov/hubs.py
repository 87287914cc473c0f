"""How roll after roll falls into parts that need smaller chains.

Only a hub needs a chain: the lowest table through which every way to some of the state goes. Above the hubs, a roll is
no more than a random number of visits to each. A hub's entries fall into strands that share no state. Below the
state, all that is sought may come through one outlet: a table that needs no memory, whose rolls are only counted too.
"""

import operator
from collections.abc import Hashable, Set
from copy import copy
from functools import reduce
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.budget import Budget
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import Slice, TableGraph
from lootwright.odds.circuit.distributions import Distributions
from lootwright.odds.circuit.nodes import Leaf, Node, Number
from lootwright.odds.question import Question
from lootwright.tables.graph import reachable
from lootwright.tables.keys import Effect

Visits = tuple[int, ...]  # to each hub
DIRECT: Visits = ()  # a roll that gains with no need of a hub
_PLAIN = Effect.SETS_RATES | Effect.SETS_COUNTS


def above_hubs(
    question: Question, sought: Observable, hubs: list[CompiledTable], fractions: bool, budget: Budget
) -> Node:
    """One roll, with a leaf for each visit to a hub."""
    if hubs == [question.table]:
        return Leaf(question.table, {1: 1}, 1)
    return question.circuit(counting(sought, hubs), fractions, budget, rolls=1)


def visits_in(above: Node, hubs: list[CompiledTable], budget: Budget) -> dict[Visits, Number]:
    def read(leaf: Leaf) -> Any:
        return {tuple([int(hub is leaf.key) for hub in hubs]) if leaf.key in hubs else DIRECT: 1}

    def add(first: Any, second: Any) -> Any:
        return second if first == 0 else first if second == 0 else tuple(map(operator.add, first, second))

    shares: dict[Any, Number] = Distributions(read, budget, add).of(above)
    return {(0,) * len(hubs) if visits == 0 else visits: share for visits, share in shares.items()}


def hubs_of(graph: TableGraph, needed: Slice, sought: Observable) -> list[CompiledTable]:
    remembering = {entry.owner for entry in needed.memory}
    if not remembering or graph.looping or graph.dealer_state.is_overridden:
        return [graph.top]

    def is_plain(entry: CompiledEntry) -> bool:
        has_plain_keys = entry.owner.source.effects in _PLAIN | Effect.ORDERS_HITS | Effect.CHANGES_INPUTS
        return (
            has_plain_keys
            and graph.leads_on(entry)
            and not (entry.inputs or entry.leads_to_parts or sought.may_mark(entry))
        )

    def is_hub(hub: CompiledTable) -> bool:
        outside = reachable([graph.top], lambda table: () if table is hub else graph.children[table])
        is_apart = remembering.intersection(outside, graph.under([hub], set())) <= {hub}
        return hub not in graph.overlooked and is_apart and all(map(is_plain, graph.above(hub)))

    hubs: list[CompiledTable] = []
    covered: set[CompiledTable] = set()
    for table in filter(remembering.__contains__, graph.tables):
        if table not in covered:
            candidates = {table, *[entry.owner for entry in graph.above(table)]}
            hub = next((each for each in graph.tables if each in candidates and is_hub(each)), graph.top)
            covered.update(below := set(graph.under([hub], set())))
            hubs = [*[each for each in hubs if each not in below], hub]
    return hubs


def strands_of(
    graph: TableGraph, needed: Slice, sought: Observable, hub: CompiledTable, ample: Set[CompiledEntry] = frozenset()
) -> list[Observable]:
    """Each sees the drops of some of the hub's entries. They may share stock that is `ample`."""
    if hub.source.effects not in _PLAIN or hub.card or graph.looping or graph.is_guarded or hub.has_limits:
        return [sought]
    if hub.refills_when_empty or len(needed.memory) < 2 or needed.changing:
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


def outlet_of(graph: TableGraph, sought: Observable, hub: CompiledTable) -> CompiledTable | None:
    needed = Slice(graph, sought)
    inside = needed.above_memory.intersection(graph.under([hub], set()))
    if graph.looping or not graph.has_fixed_inputs or any(it.card for it in inside):
        return None
    entries = [entry for table in inside for entry in needed.entries_of(table)]
    outlets = {entry.child for entry in entries if entry.child in needed.tables} - inside
    is_plain = len(outlets) == 1 and outlets.isdisjoint(graph.overlooked | graph.kept)
    return outlets.pop() if is_plain and not any(it.leads_to_parts or sought.notices(it) for it in entries) else None


def counting(sought: Observable, tables: list[CompiledTable]) -> Observable:
    """With a leaf in place of each roll of these tables. Its key is that table."""
    return _with(sought, hubs=frozenset(tables))


def _with(observable: Observable, **changes: Any) -> Observable:
    changed = copy(observable)
    vars(changed).update(changes)
    return changed
