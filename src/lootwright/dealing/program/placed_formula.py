"""A formula in its place in a deck, so that a failure during a roll can be shown there."""

from collections.abc import Callable
from typing import Any

from lootwright.errors import RollError
from lootwright.formulas import Formula, arithmetic
from lootwright.formulas.nodes import Node
from lootwright.tables.origin import Invalid, Origin, deck_error


class PlacedFormula:
    """`read` turns the formula's value into what its key needs: a number, a count or a condition."""

    def __init__(self, formula: Formula, origin: Origin, read: Callable[[Any], Any] | None = None) -> None:
        self.formula = formula
        self.origin = origin
        self._root: Node = formula.root
        self._read = read

    def value(self, scope: dict[str, Any], stream: Any) -> Any:
        """`stream` may be None if the formula has no dice."""
        try:
            value = self._root._evaluate(scope, stream)
            return value if self._read is None else self._read(value)
        except arithmetic.NoValue as error:
            invalid = Invalid.of(self.formula.error(error))
            read = [f"{name} = {arithmetic.plain(scope[name])!r:.40}" for name in sorted(self.formula.names)]
            if read:
                invalid.problem = invalid.problem._replace(cause=f"{invalid.problem.cause}, with {', '.join(read)}")
            raise roll_error(self.origin, invalid) from None


def roll_error(origin: Origin, invalid: Invalid, kind: type[RollError] = RollError) -> RollError:
    placed = deck_error([origin.finding(invalid)])
    error = kind(placed.cause, placed.fix)
    error.args = (str(placed),)  # its text has the place too
    return error
