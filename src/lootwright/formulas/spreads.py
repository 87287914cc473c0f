"""Arithmetic on a number that is spread evenly over an interval, as that of uniform() is. It stays so along a line."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from lootwright.formulas.changes import Changes, Line, Piece, Unknown
from lootwright.formulas.nodes import Apply, Constant, Name
from lootwright.formulas.values import Number, Value


class TooManyOutcomes(Exception):
    """Listing them would take more steps than the budget allows."""


@dataclass(frozen=True)
class Spread:
    low: Number
    high: Number

    @property
    def middle(self) -> Fraction:
        return Fraction(self.low + self.high, 2)


def apply(
    function: Callable[..., Value], values: list[Value | Spread], budget: int
) -> Iterator[tuple[Value | Spread, Fraction]]:
    """The results with their chances. One of the values is a Spread."""
    spread, *others = [value for value in values if isinstance(value, Spread)]
    if others:
        raise TooManyOutcomes  # their sum, say, is not spread evenly
    node = Apply(0, function, *[Name(0, "x") if isinstance(it, Spread) else Constant(0, it) for it in values])
    changes = Changes(node, "x", {}, Piece(spread.low, spread.high), budget // 10)
    for (low, high), piece in zip(pairwise([spread.low, *changes.turns, spread.high]), changes.pieces, strict=True):
        if isinstance(shape := piece.shape, Unknown):
            point = max(piece.inside(), key=bool)  # to show a mistake; but 0 alone may fail, and is never drawn
            function(*[point if isinstance(it, Spread) else it for it in values])
            raise TooManyOutcomes
        result = Spread(*sorted((shape.at(low), shape.at(high)))) if isinstance(shape, Line) else shape
        yield result, Fraction(high - low, spread.high - spread.low)
