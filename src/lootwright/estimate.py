"""A simulated number, and how far it may be from the truth."""

from math import sqrt
from typing import Literal

Method = Literal["exact", "estimated"]
Interval = tuple[float, float]
Z = 1.959964


class Estimate(float):
    """A number that was simulated, not calculated. The true one is in its `interval` 95 times in 100."""

    interval: Interval

    def __new__(cls, value: float, interval: Interval = (0, 0)) -> "Estimate":
        estimate = super().__new__(cls, value)
        estimate.interval = interval
        return estimate

    def __repr__(self) -> str:
        return f"Estimate({float(self):.6g}, interval=({self.interval[0]:.6g}, {self.interval[1]:.6g}))"

    __str__ = float.__repr__


def method_of(*numbers: object) -> Method:
    return "estimated" if any(isinstance(number, Estimate) for number in numbers) else "exact"


def interval_of(number: float) -> Interval:
    """That of an exact number has no width."""
    return number.interval if isinstance(number, Estimate) else (number, number)


def proportion(hits: int, trials: int) -> Estimate:
    """With Wilson's interval, which holds for rare hits too."""
    middle = (hits + Z**2 / 2) / (trials + Z**2)
    margin = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return Estimate(hits / trials, (middle - margin if hits else 0.0, middle + margin if hits < trials else 1.0))


def mean_interval(total: float, squares: float, trials: int) -> Interval:
    mean = total / trials
    margin = Z * sqrt(max(0.0, squares / trials - mean * mean) / (trials - 1))
    return mean - margin if mean < 0 else max(0.0, mean - margin), mean + margin
