"""A formula with a stream of its own."""

from typing import Any

from lootwright.errors import UsageError, did_you_mean
from lootwright.formulas import arithmetic
from lootwright.formulas.formula import Formula, as_formula
from lootwright.formulas.nodes import Node
from lootwright.formulas.values import Value
from lootwright.sampling.stream import Seed, Stream


class Dice:
    """Any formula, ready to roll. Keywords give the inputs that it reads.

    >>> 5 <= Dice("3d6+2").roll() <= 20
    True
    >>> Dice("(level)d1", level=4).roll()
    4
    """

    def __init__(self, text: str | Formula, /, seed: Seed | Stream | None = None, **inputs: object) -> None:
        self.formula = as_formula(text)
        self.stream = seed if isinstance(seed, Stream) else Stream(seed)
        self._root: Node = self.formula.root
        self._inputs = {}
        for name, value in inputs.items():
            if name not in self.formula.names:
                fix = did_you_mean(name, sorted(self.formula.names), "inputs")
                raise UsageError(f'"{text}" does not read "{name}"', fix)
            try:
                self._inputs[name] = arithmetic.exact(value)
            except arithmetic.NoValue as error:
                raise self.formula.error(error) from None

    def roll(self) -> Any:
        """An int, or a float where the formula does not give a whole number."""
        try:
            return arithmetic.plain(self._root._evaluate(self._inputs, self.stream))
        except arithmetic.NoValue as error:
            raise self.formula.error(error) from None

    def __repr__(self) -> str:
        return f"Dice({self.formula.text!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self.formula, self.stream, self._inputs)


def _restore(formula: Formula, stream: Stream, inputs: dict[str, Value]) -> Dice:
    return Dice(formula, stream, **inputs)
