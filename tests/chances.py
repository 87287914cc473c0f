"""Statistical assertions. Every test is seeded, so a pass is not luck that can run out."""

from collections import Counter
from statistics import fmean, stdev

from scipy.stats import chisquare


def assert_rate(hits, trials, chance):
    spread = (chance * (1 - chance) / trials) ** 0.5
    assert abs(hits / trials - chance) <= 4.5 * spread, f"{hits / trials} is not {float(chance)}"


def assert_mean(values, mean):
    assert abs(fmean(values) - mean) <= 4.5 * stdev(values) / len(values) ** 0.5, f"{fmean(values)} is not {mean}"


def assert_follows(results, weights):
    """The results are all possible, and fit the weights."""
    counts = Counter(results)
    weights = {result: float(weight) for result, weight in weights.items() if weight}
    assert counts.keys() <= weights.keys()
    scale = counts.total() / sum(weights.values())
    assert chisquare([counts[each] for each in weights], [each * scale for each in weights.values()]).pvalue > 1e-4


def items(drops):
    return [drop.item for drop in drops]
