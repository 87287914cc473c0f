"""The tables whose keys alone show that each roll gives a drop, so that no state need be followed to tell."""

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.building.slicing import TableGraph


def never_empty(graph: TableGraph) -> set[CompiledTable]:
    """A `distinct` or `max_drops` above may keep such a drop out, but only once there has been another."""
    found: set[CompiledTable] = set()

    def gives(entry: CompiledEntry) -> bool:
        is_filled = entry.serial >= 0 if entry.child is None else entry.child in found
        return is_filled and (entry.fixed_quantity or 0) > 0

    def stays_live(entry: CompiledEntry) -> bool:
        is_open = entry.when is None and entry.stock < 0 and not entry.cooldown and bool(entry.source.weight.constant)
        return is_open and (entry.child is None or graph.leads_on(entry))

    def is_certain(entry: CompiledEntry) -> bool:
        chance = entry.source.chance
        return entry.way != "weight" and stays_live(entry) and (chance is None or chance.constant == 1)

    for table in () if graph.is_guarded or graph.top.has_limits else graph.tables:
        sure = [entry for entry in table.entries if is_certain(entry) and gives(entry)]
        if table.card:
            is_sure = graph.is_surely_live(table) and gives(table.card)
        elif table.takes_first:
            is_sure = bool(sure) and all(map(gives, table.entries[: sure[0].index]))
        else:
            picked = [entry for entry in table.entries if entry.way != "chance"]  # by weight, or always
            is_live = any(map(stays_live, picked)) or (picked == table.entries and graph.is_surely_live(table))
            is_sure = bool(sure) or (is_live and all(it.cost <= table.fixed_picks and gives(it) for it in picked))
        found.update([table] if is_sure and not (table.once or table in graph.looping) else ())
    return found
