"""A pool's live entries as clocks."""

from collections import defaultdict
from collections.abc import Hashable
from math import inf, isclose
from typing import TYPE_CHECKING, Any, NamedTuple

from lootwright.dealing.program.table import CompiledEntry
from lootwright.dealing.rules import guards
from lootwright.odds.building.pools import marks
from lootwright.odds.building.race import Clock
from lootwright.odds.building.states import State
from lootwright.odds.circuit.nodes import Number

if TYPE_CHECKING:
    from lootwright.odds.building.table_roll import TableRoll


class Lot(NamedTuple):
    """Entries that are used up together, with their weights. They are `count` clocks of one kind."""

    members: dict[CompiledEntry, Number]
    clock: Clock
    count: int  # type: ignore[assignment]
    bit: int = 0  # that it sets in what the `distinct` has seen
    kind: Hashable = None  # equal for those whose drops the question cannot tell apart

    @property
    def first(self) -> CompiledEntry:
        return next(iter(self.members))

    @property
    def size(self) -> float:
        return self.clock.rings * self.count or inf


def lots_of(roll: "TableRoll", distinct: Any, place: int | None, most: float) -> list[Lot] | None:
    """For at `most` so many draws. `place` is that of the `distinct` above, if any. None if some entry is no clock."""
    builder, guard = roll.builder, roll.site.guard
    start = State(builder.space.start, None, None, None)
    is_filtered = guard is not None and (guard.exclude or guard.only is not None)
    lots, together = [], defaultdict[Hashable, dict[CompiledEntry, Number]](dict)
    for entry in roll.weighted:
        left = roll.left(entry, start)
        if left < entry.stock and roll.table.refills_when_empty:
            return None
        weight = roll.rate(entry, 0, left, True) if left else None
        if weight is None or (is_filtered and not isinstance(_admitted(guard, entry), guards.Taken)):
            continue
        found = marks(distinct, entry) if distinct else ()
        if found:
            if len(found) > 1 or entry.serial < 0 or builder.hits.counts(entry, roll.scope).none:
                return None
            together[found[0]][entry] = weight
        elif entry in roll.unique:
            if place is not None:
                return None
            lots.append(Lot({entry: weight}, Clock(weight, 1), 1))
        elif entry.stock < 0 or not entry.reads_left:
            can_run_out = entry.stock >= 0 and left <= most and entry not in builder.graph.endless
            lots.append(Lot({entry: weight}, Clock(weight, left * can_run_out), 1))
        elif _follows_stock(roll, entry, left, int(min(left, most))):
            lots.append(Lot({entry: weight}, Clock(roll.rate(entry, 0, 1, True), 1), left))
        else:
            return None
    for members in together.values():
        bit = 0 if place is None else _admitted(guard, next(iter(members))).seen[place]
        lots.append(Lot(members, Clock(sum(members.values()), 1), 1, bit))
    return lots


def _admitted(guard: guards.Guard, entry: CompiledEntry) -> Any:
    """As the first to drop."""
    return guards.admit_entry(guard, guards.Taken((0,) * guard.open), entry)


def _follows_stock(roll: "TableRoll", entry: CompiledEntry, left: int, draws: int) -> bool:
    """Whether its weight is in proportion to what is left, so that each of the stock is a clock."""
    roll.builder.budget.spend(draws // 4)
    unit = roll.rate(entry, 0, 1, True)
    lefts = range(max(1, left - draws), left + 1)
    return bool(unit) and all(isclose((roll.rate(entry, 0, it, True) or 0) / unit, it, rel_tol=1e-15) for it in lefts)
