"""Where a count of misses stops making a difference. Holding it there keeps the number of states finite."""

from collections.abc import Container
from fractions import Fraction
from math import inf
from typing import Any

from lootwright.dealing.program.table import CompiledEntry
from lootwright.formulas import Formula, arithmetic, nodes
from lootwright.tables.fields import STATE_NAMES


def ceiling(entry: CompiledEntry) -> float:
    """A count from which on all the entry's formulas stay the same; infinite if none can be told."""
    return max(ceiling_in(formula, "misses", key == ("when",)) for key, formula in entry.source.formulas())


def ceiling_in(formula: Formula, name: str, is_condition: bool) -> float:
    """The same for one formula, and any name whose value is never below 0."""
    return _ceiling(formula.root, name, is_condition)


def is_off_for_good(entry: CompiledEntry, scope: dict[str, Any], overridden: Container[int]) -> bool:
    """Whether its condition is false, and reads only inputs."""
    if entry.when is None or entry.index in overridden:
        return False
    names = entry.when.formula.names
    return (
        names.isdisjoint(STATE_NAMES) and names.isdisjoint(entry.owner.source.let) and not entry.when.value(scope, None)
    )


def _ceiling(node: nodes.Node, name: str, is_condition: bool) -> float:
    if getattr(node, "name", None) == name:
        return 1 if is_condition else inf
    function = getattr(node, "function", None)
    if getattr(function, "func", function) in (arithmetic.compare, arithmetic.smallest):
        others = [getattr(each, "value", None) for each in node.operands if getattr(each, "name", None) != name]
        if others and all(isinstance(value, int | Fraction) for value in others):
            return max(0, max(others) // 1 + 1)  # type: ignore[type-var,operator]
    tests_first = isinstance(node, nodes.Choice) or function in (arithmetic.truth, arithmetic.invert)
    return max((_ceiling(each, name, tests_first and not at) for at, each in enumerate(node.operands)), default=0)
