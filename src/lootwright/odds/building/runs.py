"""Roll after roll, as one circuit."""

from collections.abc import Hashable
from math import inf

import numpy as np

from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.odds.budget import Growth
from lootwright.odds.building.builder import Builder
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph
from lootwright.odds.circuit.nodes import BLANK, Mix, Node, Number, is_blank, mix
from lootwright.odds.circuit.walk import Walk
from lootwright.tables.graph import components
from lootwright.tables.keys import Effect

_LONGEST_ROUTINE = 1_000
_ROUNDS_IN_A_STEP = 2


def run(builder: Builder, table: CompiledTable, inputs: Scope, count: int) -> Node:
    """So many rolls, whatever state they end in. Where states come again, each is followed only once."""
    # A Walk does not tell the state that it ends in.
    remembers = builder.space.start and builder.needed.remembers and not builder.observable.variables
    tables = routine(builder.graph, builder.observable, table) if remembers else [table]
    if remembers and count * len(tables) > 1:
        cycle = tables[:1] if len(set(tables)) == 1 else tables
        walk = _walk(builder, cycle, inputs, count * len(tables), len(tables) > 1)
        if walk is not None:
            return walk
    return mix([(1, node, BLANK) for node in builder.rolls(table, inputs, builder.space.start, count).values()])


def routine(graph: TableGraph, observable: Observable, table: CompiledTable) -> list[CompiledTable]:
    """The tables that it rolls, in order, if that is all that it does, as in a ten-pull. Otherwise only itself."""
    is_plain = table.facts.own_effects in Effect.SETS_RATES | Effect.SETS_COUNTS and not table.has_limits
    if not is_plain or table.let or table in graph.looping or observable.traces or table is observable.watched:
        return [table]
    tables: list[CompiledTable] = []
    for entry in sorted(table.entries, key=lambda entry: entry.way == "chance"):
        if entry.child is None or not graph.leads_on(entry) or graph.is_changed(table) or observable.may_mark(entry):
            return [table]
        times, inner = _times(entry), routine(graph, observable, entry.child)
        if len(tables) + times * len(inner) > _LONGEST_ROUTINE:
            return [table]
        tables += inner * int(times)
    return tables or [table]


def _times(entry: CompiledEntry) -> float:
    """How often it rolls its table; infinite if that is not sure."""
    table, source = entry.owner, entry.source
    if entry.when or entry.rate or entry.quantity or entry.values:
        return inf
    if entry.way == "always" or (source.chance is not None and source.chance.constant == 1):
        return int(max(0, entry.fixed_quantity))
    if entry.way == "weight" and len(table.entries) == 1 and table.is_surely_live and table.fixed_picks >= 0:
        return int(table.fixed_picks // entry.cost * max(0, entry.fixed_quantity))
    return inf


def _walk(builder: Builder, cycle: list[CompiledTable], inputs: Scope, count: int, is_routine: bool) -> Walk | None:
    """None if a node for each state will do: the rolls are the top table's, and no state is left and met again."""
    budget = builder.budget
    states = [(0, builder.space.start)]  # each with the place in the cycle
    numbers: dict[Hashable, int] = {states[0]: 0}
    gifts: dict[Node, int] = {}
    rows: list[list[tuple[int, int, Number, int]]] = []
    reached: list[int] = []  # how many states each roll can begin in
    growth = Growth(budget)
    while len(reached) < count and len(rows) < len(states):
        growth.enter(len(states) - len(rows), count - len(reached), len(cycle) * builder.most_states - len(rows))
        reached.append(len(states))
        for place, snapshots in states[len(rows) :]:
            growth.step((len(states) - reached[-1]) * (len(reached) < count))
            row = []
            for end, node in builder.rolls(cycle[place], inputs, snapshots).items():
                after = (place + 1) % len(cycle), end
                target = numbers.setdefault(after, len(states))
                if target == len(states):
                    states.append(after)
                row.append((len(rows), target, node.mass, gifts.setdefault(_bare(node), len(gifts))))
            budget.spend(1 + len(row))
            rows.append(row)

    def targets(state: int) -> list[int]:
        return [move[1] for move in rows[state] if move[1] < len(rows)]

    groups = components([0], targets)
    comes_again = any(len(rows[it]) > 1 and (len(group) > 1 or it in targets(it)) for group in groups for it in group)
    if not comes_again and not (is_routine and count <= _LONGEST_ROUTINE):
        return None
    budget.spend(count // _ROUNDS_IN_A_STEP)
    rounds = np.zeros((count, 2), np.intp)
    rounds[:, 1] = reached[-1]
    rounds[: len(reached), 1] = reached
    columns = zip(*[move for row in rows for move in row], strict=True)
    kinds = np.intp, np.intp, object if builder.numbers.fractions else float, np.intp
    return Walk(list(gifts), [np.array(column, kind) for column, kind in zip(columns, kinds, strict=True)], rounds)


def _bare(node: Node) -> Node:
    """The same drops, without the chance of the way there. So moves share their gifts."""
    while type(node) is Mix and len(node.terms) == 1 and not node.rest and node.terms[0][2] is BLANK:
        node = node.terms[0][1]
    return BLANK if is_blank(node) else node
