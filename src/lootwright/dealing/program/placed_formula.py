"""A formula in its place in a deck, so that a failure during a roll can be shown there."""

from collections.abc import Callable, Collection
from typing import Any

from lootwright.errors import EndlessRoll, RollError
from lootwright.formulas import Formula, arithmetic
from lootwright.formulas.nodes import Node
from lootwright.portable import IN_PYTHON
from lootwright.sampling.stream import Stream
from lootwright.tables.origin import Invalid, Origin, deck_error


class PlacedFormula:
    """`read` turns the formula's value into what its key needs: a number, a count or a condition."""

    def __init__(self, formula: Formula, origin: Origin, read: Callable[[Any], Any] | None = None) -> None:
        self.formula = formula
        self.origin = origin
        self._root: Node = formula.root
        self._read = read
        self.reads_only_inputs = False  # so its value is known before its table is rolled
        self.variables: tuple[str, ...] = ()  # that it reads
        self.reads_only_variables = False

    def among(self, variables: Collection[str]) -> "PlacedFormula":
        """Note which of a deck's variables it reads."""
        if variables:
            self.variables = tuple(sorted([name for name in self.formula.names if name in variables]))
            self.reads_only_variables = len(self.variables) == len(self.formula.names)
        return self

    def is_settled(self, scope: dict[str, Any]) -> bool:
        """False in a look ahead, where it reads a variable that may yet be set."""
        return not self.variables or all(scope[name] is not None for name in self.variables)

    def value(self, scope: dict[str, Any], stream: Stream | None) -> Any:
        """`stream` may be None if the formula has no dice."""
        try:
            value = self._root._evaluate(scope, stream)  # type: ignore[arg-type]
            return value if self._read is None else self._read(value)
        except arithmetic.NoValue as error:
            read = [f"{name} = {arithmetic.plain(scope[name])!r:.40}" for name in sorted(self.formula.names)]
            cause = f"{error.cause}, with {', '.join(read)}" if read else error.cause
            if IN_PYTHON:
                invalid = Invalid(cause, error.fix, offset=error.offset, place=self.formula.place(error.offset))
                raise placed_error(self.origin, invalid) from None
            raise roll_error(self.origin, cause, error.fix) from None


def roll_error(origin: Origin, cause: str, fix: str, is_endless: bool = False) -> RollError:
    """Exported code has no files to show, so it names only the table."""
    if IN_PYTHON:
        return placed_error(origin, Invalid(cause, fix), EndlessRoll if is_endless else RollError)
    cause = f'table "{origin.table}": {cause}' if origin.table else cause
    return EndlessRoll(cause, fix) if is_endless else RollError(cause, fix)


def placed_error(origin: Origin, invalid: Invalid, kind: type[RollError] = RollError) -> RollError:
    placed = deck_error([origin.finding(invalid)])
    error = kind(placed.cause, placed.fix).placed_as(placed.problems[0])
    error.args = (str(placed),)  # its text has the place too
    return error
