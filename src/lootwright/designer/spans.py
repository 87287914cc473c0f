"""The values of each input that are worth a look: those around the points at which a formula changes its course."""

from fractions import Fraction
from math import floor, log10
from typing import Any, NamedTuple

_MARGIN = 1.5
_LEAST_WHOLE_END = 20


class Span(NamedTuple):
    low: float
    high: float
    step: float

    def taking_in(self, value: float) -> "Span":
        low = self.low if value >= self.low else -_round_up(-_MARGIN * value)
        return Span(low, self.high if value <= self.high else _round_up(_MARGIN * value), self.step)


def span_of(turns: list[Any], default: Any, is_decimal: bool = False) -> Span:
    """With room on the far side of each turn, where an item that starts there drops."""
    numbers = [default, *turns]
    low, high = min(0, *numbers), max(numbers)
    is_share = low == 0 and high <= 1 and any(0 < each < 1 for each in numbers)
    if is_share or (is_decimal and low == high == 0):
        return Span(0, 1, 0.01)
    if is_decimal or isinstance(default, Fraction):
        low, high = -_round_up(-_MARGIN * low), _round_up(max(_MARGIN * high, 2 * default, 2))
        return Span(low, high, 10.0 ** (floor(log10(high - low)) - 2))
    return Span(-_round_up(-_MARGIN * low), _round_up(max(_MARGIN * high, 2 * default, _LEAST_WHOLE_END)), 1)


def _round_up(value: float) -> float:
    """To a round whole number, such as 3, 50 or 150."""
    unit: int = 10 ** max(0, floor(log10(value))) if value > 0 else 1
    unit //= 2 if 1 < unit < value < 2 * unit else 1
    return int(-(-value // unit) * unit)
