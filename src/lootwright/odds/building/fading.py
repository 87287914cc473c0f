"""Stock that no roll brings back, and that the long run can do without.

In the end such an entry is spent, or else is never hit again. Both come to the same, if no rule asks whether it is live
and no counter can remember when it ran out.
"""

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.building.slicing import TableGraph


def fading_stock(graph: TableGraph) -> set[CompiledEntry]:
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
