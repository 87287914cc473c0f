"""Stock that a question about roll after roll can do without."""

from math import inf

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph


def fading_stock(graph: TableGraph) -> set[CompiledEntry]:
    """That which makes no difference in the long run.

    In the end such an entry is spent, or else is never hit again. Both come to the same, if no rule asks whether it is
    live and no counter can remember when it ran out.
    """
    settling: set[CompiledTable] = set()  # those whose state, with all below, comes to rest in one way
    for table in graph.tables if graph.stateful else ():
        has_rest = not table.keeps_state or (
            not (table.once or table.refills_when_empty or table.cooling or table in graph.overlooked)
            and table not in graph.kept
            and graph.is_surely_live(table)
            and all(entry.stock >= 0 for entry in table.counters)
        )
        if has_rest and settling.issuperset(graph.children[table]):
            settling.add(table)
    return {entry for table in settling for entry in table.stocked}


def unseen_stock(graph: TableGraph, observable: Observable) -> set[CompiledEntry]:
    """For the first drop under a mark: that of tables which give a drop in any case, as a hero or else its shards."""

    def is_alike(table: CompiledTable) -> bool:
        entries, last = table.entries, table.entries[-1]
        if any(it.serial < 0 or it.child or (it.fixed_quantity or 0) < 1 or observable.may_mark(it) for it in entries):
            return False
        if table.takes_first:
            return last.source.chance is None and last.when is None and last.stock < 0
        return all(it.way == "weight" and it.cost <= table.fixed_picks for it in entries)

    fading = fading_stock(graph)
    tables = set(filter(is_alike, {entry.owner for entry in fading}))
    return {entry for entry in fading if entry.owner in tables}


def ample_stock(graph: TableGraph, observable: Observable, copies: int) -> set[CompiledEntry]:
    """That which cannot run out before a wait for so many copies ends, since each hit is one."""
    return {
        entry
        for entry in graph.noticed(observable)
        if entry.serial >= 0 and (entry.fixed_quantity or 0) > 0 and graph.left(entry) >= copies
        if not (entry.reads_left or entry.gives_by_state or entry.counter >= 0 or entry.cooldown)
        if entry.owner not in graph.overlooked and entry.owner not in graph.kept
    }


def most_ever(graph: TableGraph, observable: Observable) -> float:
    """That can count in all rolls together, as far as stock tells."""
    entries = graph.noticed(observable) if graph.stateful else []
    for entry in entries:
        is_bounded = entry.stock >= 0 and entry.serial >= 0 and not (entry.child or entry.owner.refills_when_empty)
        if not is_bounded or entry.fixed_quantity is None or entry in graph.lasting:
            return inf
    return sum([graph.left(entry) * max(0, entry.fixed_quantity) for entry in entries]) if entries else inf
