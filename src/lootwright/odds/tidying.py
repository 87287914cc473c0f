"""Forgets the differences between parts of a card that no limit can tell, so that they lead to one state."""

from collections.abc import Hashable
from functools import cached_property

from lootwright.dealing.guards import Part, Taken
from lootwright.odds.relevance import Survey
from lootwright.tables.entry import Limit


class Tidier:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._stand_ins: dict[Part, Part | None] = {}
        self._by_effect: dict[Hashable, Part] = {}

    def tidy(self, taken: Taken) -> Taken:
        if not taken.parts and not taken.bans:
            return taken
        parts = sorted({self._stand_in(part) for part in taken.parts} - {None}, key=id)
        return Taken(taken.seen, tuple(parts), tuple(sorted(taken.bans)))  # type: ignore[arg-type]

    def _stand_in(self, part: Part) -> Part | None:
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
        for rule in self._survey.rules:
            for slot, limit in rule.limits:
                limits.setdefault(slot, {})[limit] = None
        return limits
