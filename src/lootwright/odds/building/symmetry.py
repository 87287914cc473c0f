"""Symmetry reduction: parts of a card that no limit can tell apart lead to one state."""

from collections.abc import Hashable
from functools import cached_property

from lootwright.dealing.rules import guards
from lootwright.odds.building.slicing import TableGraph
from lootwright.tables.entry import Limit


class Symmetry:
    def __init__(self, graph: TableGraph) -> None:
        self._graph = graph
        self._stand_ins: dict[guards.Part, guards.Part | None] = {}
        self._by_effect: dict[Hashable, guards.Part] = {}

    def canonical(self, taken: guards.Taken) -> guards.Taken:
        if not taken.parts and not taken.bans:
            return taken
        parts = sorted({self._stand_in(part) for part in taken.parts} - {None}, key=id)
        return guards.Taken(taken.seen, tuple(parts), tuple(sorted(taken.bans)), taken.handed)  # type: ignore[arg-type]

    def _stand_in(self, part: guards.Part) -> guards.Part | None:
        """The first part that broke the same limits; None if it breaks none."""
        if part not in self._stand_ins:
            broken = tuple(each for each in self._limits.get(part.slot, ()) if not each.allows(part.name, part.tags))
            self._stand_ins[part] = (
                self._by_effect.setdefault((part.slot, part.inside, broken), part) if broken else None
            )
        return self._stand_ins[part]

    @cached_property
    def _limits(self) -> dict[str, dict[Limit, None]]:
        limits: dict[str, dict[Limit, None]] = {}
        for entry in self._graph.entries:
            for slot, limit in entry.limits:
                limits.setdefault(slot, {})[limit] = None
        return limits
