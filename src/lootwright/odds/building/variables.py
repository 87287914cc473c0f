"""How little of a variable's value a question needs. Two facts about its formulas keep the states few.

A table that only adds to a variable does the same whatever the value. And values that no formula can tell apart, now
or after any `set`, are one: those past the last that it is compared with, and those with the same remainder.
"""

from collections.abc import Container
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.dealing.rules import PlacedFormula
from lootwright.formulas import Formula, Number, arithmetic, nodes
from lootwright.formulas.changes import TESTS, wholes_near
from lootwright.odds.building.counters import changes_in
from lootwright.tables.fields import STATE_NAMES

_KEEP_SIGNS = (arithmetic.add, arithmetic.multiply, arithmetic.divide, arithmetic.floor_divide, arithmetic.mod)
_KEEP_SIGNS_TOO = (arithmetic.floor, arithmetic.ceil, arithmetic.smallest, arithmetic.clamp)


class Setter(NamedTuple):
    """One formula of a `set`. `entry` is None where it is the table's own."""

    name: str
    placed: PlacedFormula
    table: CompiledTable
    entry: CompiledEntry | None

    @property
    def adds(self) -> bool:
        """Whether it only adds something that does not depend on the variable."""
        return _added(self.placed.formula, self.name) is not None

    @property
    def may_subtract(self) -> bool:
        counts = STATE_NAMES | {"quantity"} if self.entry and self.entry.sets_by_quantity else STATE_NAMES
        return not all(_is_never_negative(each.root, counts) for each in _added(self.placed.formula, self.name) or ())


class Hold(NamedTuple):
    """From `start` on, values that differ by the `period` are alike. With no start, all such values are."""

    start: int | None
    period: int

    def of(self, value: int) -> int:
        if self.start is None:
            return value % self.period
        return value if value < self.start else self.start + (value - self.start) % self.period


def hold_of(name: str, readers: list[tuple[str, Formula]], setters: list[Setter]) -> Hold | None:
    """`readers` are the formulas that read it, each with its key; but not those that only add to it."""
    found = [changes_in(formula, name, key) for key, formula in readers]
    period = lcm(*[changes.period for changes in found])
    start = max(wholes_near([turn for changes in found for turn in changes.turns]), default=None)
    may_come_back = start is not None and any(setter.may_subtract for setter in setters)
    return Hold(start, period) if period and not may_come_back else None


def setters_in(table: CompiledTable) -> list[Setter]:
    entries = [entry for entry in (table.card, *table.entries) if entry is not None and entry.sets]
    own = [Setter(name, placed, table, None) for name, placed in table.sets]
    return own + [Setter(name, placed, table, entry) for entry in entries for name, placed in entry.sets]


def bound_in(table: CompiledTable) -> set[str]:
    """The variables whose values its own formulas depend on or replace, and do not only add to."""
    names = {*table.variables}
    for entry in [entry for entry in table.entries if entry.gives_by_variables]:
        names.update(*[formula.names for path, formula in entry.source.formulas() if path[0] != "set"])
    for setter in setters_in(table):
        read = {*setter.placed.variables}
        names |= read - {setter.name} if setter.adds else read | {setter.name}
    return names


@lru_cache(maxsize=4096)
def _added(formula: Formula, name: str) -> list[Formula] | None:
    summands = formula.summands()
    own = [each for each in summands if name in each.names]
    is_added_to = len(own) == 1 and isinstance(own[0].root, nodes.Name)
    return [each for each in summands if name not in each.names] if is_added_to else None


def _is_never_negative(node: nodes.Node, counts: Container[str]) -> bool:
    if isinstance(node, nodes.Constant):
        return isinstance(node.value, Number) and node.value >= 0
    if isinstance(node, nodes.Name):
        return node.name in counts
    function = getattr(node, "function", None)
    if isinstance(node, nodes.DiceRoll | nodes.Binomial) or getattr(function, "func", function) in TESTS:
        return True
    signs = [_is_never_negative(operand, counts) for operand in node.operands]
    if isinstance(node, nodes.Choice):
        return all(signs[1:])
    if function is arithmetic.largest:
        return any(signs)
    return all(signs) and (isinstance(node, nodes.Range) or function in (*_KEEP_SIGNS, *_KEEP_SIGNS_TOO))
