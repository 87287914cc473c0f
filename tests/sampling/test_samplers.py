import math
import pickle
from bisect import bisect_right
from fractions import Fraction
from itertools import accumulate

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from tests.chances import assert_follows

every_sampler = pytest.mark.parametrize("kind", [lw.AliasTable, lw.SumArray, lw.SumTree])
some_weights = st.lists(
    st.just(0.0) | st.floats(1e-9, 1e9) | st.sampled_from([1, 0.1]), min_size=1, max_size=80
).filter(any)


def draw_with_bits(sampler, bits):
    sampler.stream.state = (bits, 0, 0, 0)  # the next output is the sum of the first, second and fourth
    return sampler.draw()


@every_sampler
@pytest.mark.parametrize("container", [list, tuple, iter, numpy.array, lambda w: numpy.repeat(w, 2).astype("f4")[::2]])
def test_draws_follow_the_weights(kind, container):
    sampler = kind(container([500, 200, 0, 100]), seed=1)
    assert [sampler.probability(index) for index in range(4)] == [0.625, 0.25, 0, 0.125]
    assert_follows(sampler.draws(8_000).tolist(), {0: 5, 1: 2, 3: 1})


@every_sampler
def test_a_batch_is_the_same_as_single_draws(kind):
    single = kind(range(5_000), seed=2)
    assert kind(range(5_000), seed=2).draws(2_500).tolist() == [single.draw() for _ in range(2_500)]


@every_sampler
@given(weights=some_weights, bits=st.sampled_from([0, 2**64 - 1, 2**63]) | st.integers(0, 2**64 - 1))
def test_a_weight_of_zero_never_wins(kind, weights, bits):
    weights = [0, *weights, 0]
    assert weights[draw_with_bits(kind(weights), bits)] > 0


@pytest.mark.parametrize("kind", [lw.SumArray, lw.SumTree])
@given(weights=st.lists(st.integers(0, 9), max_size=600).filter(any), bits=st.integers(0, 2**20 - 1))
def test_sums_agree_with_a_plain_search(kind, weights, bits):
    expected = bisect_right(list(accumulate(weights)), Fraction(bits, 2**20) * sum(weights))
    assert draw_with_bits(kind(weights), bits << 44) == expected


def chances_in_cells(table):
    chances = [0.0] * len(table)
    for column, (keep, alias) in enumerate(table.cells()):
        chances[column] += keep / len(table)
        chances[alias] += (1 - keep) / len(table)
    return chances


@given(some_weights)
def test_alias_cells_hold_the_weights(weights):
    expected = [weight / math.fsum(weights) for weight in weights]
    assert chances_in_cells(lw.AliasTable(weights)) == pytest.approx(expected, rel=1e-9, abs=1e-16)


def test_alias_cells_keep_a_tiny_weight():
    assert chances_in_cells(lw.AliasTable([1e8, 1]))[1] == pytest.approx(1 / (1e8 + 1), rel=1e-10, abs=0)


def test_a_sum_tree_does_not_drift():
    tree = lw.SumTree([1e16, 1], seed=1)
    tree[0] = 0
    assert tree.total == 1
    for weight in numpy.random.default_rng(1).uniform(0, 1e16, 2_000_000 if lw.COMPILED else 20_000).tolist():
        tree[0] = weight
    tree[0] = 0
    assert (tree.total, tree.draw()) == (1, 1)


@every_sampler
@pytest.mark.parametrize("weight", [1e308, 5e-324])
def test_extreme_weights(kind, weight):
    sampler = kind([1, 1, 1], seed=3)
    sampler[0] = sampler[1] = sampler[2] = weight
    for each in (sampler, kind([weight] * 3, seed=3)):
        assert each.probability(0) == pytest.approx(1 / 3)
        assert_follows(each.draws(3_000).tolist(), {0: 1, 1: 1, 2: 1})
    sampler[0], sampler[1], sampler[2] = 0, 1e-300, 0
    assert (sampler.total, sampler.draw()) == (1e-300, 1)


@every_sampler
def test_a_changed_sampler_draws_like_a_new_one(kind):
    sampler, weights = kind([1] * 100, seed=4), [index % 7 for index in range(100)]
    for index, weight in enumerate(weights):
        sampler[index - 100] = weight
    assert (list(sampler), sampler.total) == (weights, sum(weights))
    assert pickle.loads(pickle.dumps(sampler)).draws(50).tolist() == kind(weights, seed=4).draws(50).tolist()


@every_sampler
def test_without_replacement(kind):
    sampler = kind([7, 2, 1, 0], seed=5)
    pairs = [tuple(sampler.draws(2, replace=False).tolist()) for _ in range(3_000)]
    assert_follows(
        pairs, {(a, b): sampler[a] * sampler[b] / (10 - sampler[a]) for a in range(3) for b in range(3) if a != b}
    )
    with pytest.raises(lw.LootwrightError, match="3 weights are above 0"):
        sampler.draws(4, replace=False)


@every_sampler
@pytest.mark.parametrize("weight", [-1, math.inf, math.nan, "3", None, 10**400], ids=lambda w: repr(w)[:5])
def test_bad_weights(kind, weight):
    with pytest.raises(lw.LootwrightError, match="finite number"):
        kind([1, weight])
    with pytest.raises(lw.LootwrightError, match="finite number"):
        kind([1, 1])[0] = weight


@every_sampler
@pytest.mark.parametrize("weights", [[], [0, 0], numpy.array([1, -1]), numpy.ones((2, 2)), {1: 2}])
def test_nothing_to_draw_from(kind, weights):
    with pytest.raises(lw.LootwrightError):
        kind(weights).draw()


@every_sampler
def test_an_index_outside_the_weights(kind):
    with pytest.raises(IndexError):
        kind([1, 2])[2] = 1
