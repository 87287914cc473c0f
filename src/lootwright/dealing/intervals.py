"""How far a tally's figures may be from the truth. Each interval holds it 95 times in 100."""

from math import sqrt

Z = 1.959964


def chance_interval(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's, which holds for rare hits too."""
    middle = (hits + Z**2 / 2) / (trials + Z**2)
    margin = Z * sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return middle - margin if hits else 0.0, middle + margin if hits < trials else 1.0


def mean_interval(total: float, squares: float, trials: int) -> tuple[float, float]:
    mean = total / trials
    margin = Z * sqrt(max(0.0, squares / trials - mean * mean) / (trials - 1))
    return mean - margin if mean < 0 else max(0.0, mean - margin), mean + margin
