"""Where a count of misses stops making a difference. Holding it there keeps the number of states finite."""

from collections.abc import Container
from functools import lru_cache
from math import inf
from typing import Any

from lootwright.dealing.program.table import CompiledEntry
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.formulas.changes import TESTS, Changes
from lootwright.tables.fields import STATE_NAMES

_CAPS = (*TESTS, arithmetic.smallest)


def ceiling(entry: CompiledEntry) -> float:
    """A count from which on all the entry's formulas stay the same; infinite if none can be told."""
    return max([changes.ceiling for changes in _changes_by_misses(entry)], default=0)


def written_ceiling(entry: CompiledEntry) -> float:
    """The ceiling, if the formulas name that count. Where a slope ends may lie far past any count that is likely."""
    for changes in _changes_by_misses(entry):
        named = [it.at for it in changes.meetings if isinstance(it.one, nodes.Name) and it.function in _CAPS]
        if not changes.turns or changes.turns[-1] not in named:
            return inf
    return ceiling(entry)


@lru_cache(maxsize=4096)
def changes_in(formula: Formula, name: str, key: str = "when") -> Changes:
    """As that key reads it: a condition only holds or does not, and a chance stops at 0 and at 1."""
    if key == "chance":
        return Changes(nodes.Apply(0, arithmetic.clamp, formula.root, nodes.Constant(0, 0), nodes.Constant(0, 1)), name)
    return Changes(nodes.Apply(0, arithmetic.truth, formula.root) if key == "when" else formula.root, name)


def is_off_for_good(entry: CompiledEntry, scope: dict[str, Any], overridden: Container[int]) -> bool:
    """Whether its condition is false, and reads only inputs."""
    if entry.when is None or entry.index in overridden:
        return False
    names = entry.when.formula.names
    return (
        names.isdisjoint(STATE_NAMES) and names.isdisjoint(entry.owner.source.let) and not entry.when.value(scope, None)
    )


def _changes_by_misses(entry: CompiledEntry) -> list[Changes]:
    return [changes_in(it, "misses", key[0]) for key, it in entry.source.formulas() if "misses" in it.names]
