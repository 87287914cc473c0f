"""Arithmetic on a number that is spread evenly over an interval, as that of uniform() is.

Between the points where an operation bends or jumps it is a straight line, which keeps the spread even.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lootwright.formulas import arithmetic

_STRAIGHT = (arithmetic.add, arithmetic.subtract, arithmetic.multiply, arithmetic.negate, arithmetic.number)
_BENT = (arithmetic.smallest, arithmetic.largest, arithmetic.clamp, arithmetic.compare)
_BENT_AT_ZERO = (arithmetic.absolute, arithmetic.truth, arithmetic.invert)


class TooManyOutcomes(Exception):
    """Listing them would take more steps than the budget allows."""


@dataclass(frozen=True)
class Spread:
    low: Any
    high: Any

    @property
    def middle(self) -> Fraction:
        return Fraction(self.low + self.high, 2)


def apply(function: Callable[..., Any], values: list[Any], budget: int) -> list[tuple[Any, Fraction]]:
    """The results, numbers or Spreads, with their chances. One of the values is a Spread."""
    places = [place for place, value in enumerate(values) if type(value) is Spread]
    if len(places) > 1:
        raise TooManyOutcomes  # their sum, say, is not spread evenly
    place, spread = places[0], values[places[0]]
    inside = {point for point in _breaks(function, values, place, budget) if spread.low < point < spread.high}
    pieces = []
    for low, high in pairwise([spread.low, *sorted(inside), spread.high]):
        third = Fraction(high - low, 3)
        a, b = (function(*values[:place], point, *values[place + 1 :]) for point in (low + third, high - third))
        result = a if a == b else Spread(*sorted((2 * a - b, 2 * b - a)))
        pieces.append((result, Fraction(high - low, spread.high - spread.low)))
    return pieces


def _breaks(function: Callable[..., Any], values: list[Any], place: int, budget: int) -> Iterable[Any]:
    function = getattr(function, "func", function)  # a comparison holds its operators
    if function in _STRAIGHT or (function is arithmetic.divide and place == 0):
        return ()
    if function in _BENT:
        listed = [each for value in values for each in (value if isinstance(value, tuple) else [value])]  # after "in"
        return [value for value in listed if isinstance(value, int | Fraction)]
    if function in _BENT_AT_ZERO:
        return [0]
    if function in (arithmetic.floor, arithmetic.ceil):
        return _steps(values[0], 1, 0, budget)
    if function is arithmetic.round_half_up and place == 0:
        step = arithmetic.power(10, -arithmetic.floor(values[1]) if values[1:] else 0)
        return _steps(values[0], step, Fraction(step, 2), budget)
    if function in (arithmetic.floor_divide, arithmetic.mod) and place == 0:
        return _steps(values[0], abs(arithmetic.number(values[1])) or 1, 0, budget)
    raise TooManyOutcomes


def _steps(spread: Spread, step: Any, offset: Any, budget: int) -> list[Any]:
    first, last = (spread.low - offset) // step, (spread.high - offset) // step
    if (last - first) * 10 > budget:
        raise TooManyOutcomes
    return [offset + step * index for index in range(first, last + 1)]
