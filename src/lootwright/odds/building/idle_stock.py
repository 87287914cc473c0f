"""Stock that a question about roll after roll can do without."""

from math import comb, inf, log
from typing import Any

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.building.never_empty import never_empty
from lootwright.odds.building.observables import Observable
from lootwright.odds.building.slicing import TableGraph

_NEVER_SEEN = 1e-20


def fading_stock(graph: TableGraph) -> set[CompiledEntry]:
    """That which makes no difference in the long run.

    In the end such an entry is spent, or else is never hit again. Both come to the same, if no rule asks whether it is
    live and no counter or variable can remember when it ran out.
    """

    def is_idle_hit(entry: CompiledEntry) -> bool:
        """Whether to hit it, when its table has run out, would be the same as not to."""
        is_apart = entry.way == "chance" and not (entry.owner.takes_first or entry.owner.card or entry.needs_guard)
        has_state = entry.stock >= 0 or entry.counter >= 0 or entry.cooldown
        return is_apart and not has_state and _is_unasked(graph, entry.owner)

    settling: set[CompiledTable] = set()  # those whose state, with all below, comes to rest in one way
    for table in graph.tables if graph.stateful and not (graph.is_guarded or graph.setters) else ():
        has_rest = not table.keeps_state or (
            not (table.once or table.refills_when_empty or table.cooling or table in graph.overlooked)
            and table not in graph.kept
            and (graph.is_surely_live(table) or all(map(is_idle_hit, graph.users.get(table, ()))))
            and all(entry.stock >= 0 for entry in table.counters)
        )
        if has_rest and settling.issuperset(graph.children[table]):
            settling.add(table)
    return {entry for table in settling for entry in table.stocked}


def draining_stock(graph: TableGraph) -> set[CompiledEntry]:
    """That of tables which hold nothing else, and so are rolled until they run out, if at all.

    When that happens is a matter of chance, and a counter above or beside such a table may remember it.
    """

    def drains(table: CompiledTable) -> bool:
        if (
            table in graph.kept
            or table in graph.overlooked
            or table.refills_when_empty
            or table.cooling
            or table.counters
        ):
            return False
        picked = [it for it in table.stocked if it.way == "weight" and it.cost <= table.fixed_picks and not it.child]
        return len(picked) == len(table.entries) and not table.let and all(map(rolls_it, graph.users.get(table, ())))

    def rolls_it(entry: CompiledEntry) -> bool:
        is_plain = not (entry.owner.card or entry.needs_guard) and _is_unasked(graph, entry.owner)
        return is_plain and (entry.fixed_quantity or 0) > 0

    return {entry for table in filter(drains, [] if graph.setters else graph.stateful) for entry in table.stocked}


def _is_unasked(graph: TableGraph, table: CompiledTable) -> bool:
    """Whether it makes no difference to its being live that one of its entries is not."""
    return (table is graph.top and table not in graph.looping) or graph.is_surely_live(table)


def unseen_stock(graph: TableGraph, observable: Observable) -> set[CompiledEntry]:
    """For the first drop under a mark: that of tables which give a drop in any case, as a hero or else its shards."""
    fading = fading_stock(graph)
    tables = never_empty(graph).intersection([entry.owner for entry in fading]) if fading else set()
    alike = {table for table in tables if not any(it.child or observable.may_mark(it) for it in table.entries)}
    return {entry for entry in fading if entry.owner in alike}


def outlasting_stock(graph: TableGraph, observable: Observable, copies: int) -> set[CompiledEntry]:
    """That which is picked beside what is waited for, and is too unlikely to run out first to show in any digit."""
    found = set()
    for sought in ample_stock(graph, observable, copies):
        table = sought.owner
        rivals = {it: weight for it in table.entries if (weight := _fixed_weight(it)) and it.cost >= sought.cost}
        is_open = sought in rivals and not (sought.when or sought.unique or table.distinct or table.refills_when_empty)
        if is_open and any(
            it.stock < 0 and not it.when for it in rivals if it is not sought
        ):  # so there is no worst case
            for entry in rivals.keys() & table.stocked:
                left, share = graph.left(entry), rivals[entry] / (rivals[entry] + rivals[sought])
                if left > 0 and log(comb(left + copies - 1, left)) + left * log(share) < log(_NEVER_SEEN):
                    found.add(entry)
    return found - {*graph.noticed(observable)}


def _fixed_weight(entry: CompiledEntry) -> Any:
    is_plain = entry.way == "weight" and not (entry.child or entry.reads_left or entry.gives_by_state or entry.cooldown)
    return is_plain and entry.source.weight.constant


def ample_stock(graph: TableGraph, observable: Observable, copies: int) -> set[CompiledEntry]:
    """That which cannot run out before a wait for so many copies ends, since each hit is one."""
    return {
        entry
        for entry in graph.noticed(observable)
        if entry.serial >= 0 and (entry.fixed_quantity or 0) > 0 and not 0 <= graph.left(entry) < copies
        if not (entry.reads_left or entry.gives_by_state or entry.counter >= 0 or entry.cooldown)
        if entry.owner not in graph.overlooked and entry.owner not in graph.kept
    }


def most_ever(graph: TableGraph, observable: Observable) -> float:
    """That can count in all rolls together, as far as stock tells."""
    entries = graph.noticed(observable)
    for entry in entries:
        is_bounded = entry.stock >= 0 and entry.serial >= 0 and not (entry.child or entry.owner.refills_when_empty)
        if not is_bounded or entry.fixed_quantity is None or entry in graph.lasting:
            return inf
    return sum([graph.left(entry) * max(0, entry.fixed_quantity) for entry in entries]) if entries else inf
