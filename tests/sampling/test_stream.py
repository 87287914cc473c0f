import copy
import hashlib
import pickle
from itertools import permutations

import numpy
import pytest

import lootwright as lw
from tests.chances import assert_follows, assert_rate


def numpy_twin(state):
    twin = numpy.random.SFC64()
    twin.state = twin.state | {"state": {"state": numpy.array(state, dtype=numpy.uint64)}}
    return twin


@pytest.mark.parametrize("state", [(0, 0, 0, 0), (1, 2, 3, 4), (2**64 - 1,) * 4, lw.Stream("x").state])
def test_the_generator_is_numpys_sfc64(state):
    stream = lw.Stream()
    stream.state = state
    assert [stream.bits() for _ in range(1000)] == numpy_twin(state).random_raw(1000).tolist()


def test_floats_are_numpys():
    stream = lw.Stream(5)
    expected = numpy.random.Generator(numpy_twin(stream.state)).random(100).tolist()
    assert [stream.random() for _ in range(100)] == expected


def test_seeding_is_as_documented():
    digest = hashlib.blake2b(b"\2\0\0\0" + b"42" + b"\4\0\0\0" + b"boss", digest_size=24).digest()
    twin = numpy_twin([*numpy.frombuffer(digest, "<u8"), 1])
    assert lw.Stream(42, "boss").bits() == twin.random_raw(13)[-1]


def test_seeds_and_keys_are_compared_as_text():
    assert lw.Stream(42, 7).state == lw.Stream("42").fork("7").state == lw.Stream(numpy.int8(42), 7).state
    assert len({lw.Stream(*name).state for name in [("ab", "c"), ("a", "bc"), ("abc",), ("abc", "")]}) == 4


@pytest.mark.parametrize("seed", [1.5, b"x", (1, 2), 10**5000], ids=type)
def test_other_seeds_are_refused(seed):
    with pytest.raises(lw.LootwrightError, match="whole number or text"):
        lw.Stream(seed)


def test_a_stream_without_a_seed_tells_the_one_that_it_got():
    stream = lw.Stream()
    assert stream.state == lw.Stream(stream.seed).state != lw.Stream().state


@pytest.mark.parametrize("bound", [3 * 2**30, 2**32, 3 * 2**62, 3 * 2**100])
def test_integers_are_unbiased_where_a_remainder_would_not_be(bound):
    stream = lw.Stream(bound)
    values = [stream.below(bound) for _ in range(6_000)]
    assert_follows(
        [(value * 3 // bound, value % 3) for value in values], {(a, b): 1 for a in range(3) for b in range(3)}
    )


def test_ranges_include_both_ends():
    stream = lw.Stream(1)
    assert_follows([stream.integer(-2, 2) for _ in range(2_000)], dict.fromkeys(range(-2, 3), 1))
    assert all(2 <= stream.uniform(2, 3) < 3 for _ in range(100))


def test_coins():
    stream = lw.Stream(2)
    assert_rate(sum(stream.coin(0.2) for _ in range(5_000)), 5_000, 0.2)
    assert stream.coin(1)
    assert not stream.coin(0)


def test_shuffles_are_even():
    stream, orders = lw.Stream(3), []
    for _ in range(3_000):
        stream.shuffle(order := [0, 1, 2, 3])
        orders.append(tuple(order))
    assert_follows(orders, dict.fromkeys(permutations(range(4)), 1))


def test_shuffling_an_array_loses_no_row():
    rows = numpy.arange(40).reshape(20, 2)
    lw.Stream(1).shuffle(rows)
    assert sorted(rows.tolist()) == numpy.arange(40).reshape(20, 2).tolist() != rows.tolist()


def test_a_bell_of_two_dice_does_not_lean():
    stream = lw.Stream(4)
    assert_follows([stream.bell(1, 3, dice=2) for _ in range(5_000)], {1: 2, 2: 5, 3: 2})


@pytest.mark.parametrize("call", [lambda s: s.integer(2, 1), lambda s: s.choice([]), lambda s: s.coin(25)])
def test_impossible_requests(call):
    with pytest.raises(lw.LootwrightError):
        call(lw.Stream(1))


def test_copies_go_on_alike():
    stream = lw.Stream(1, "key")
    stream.bits()
    twins = [copy.copy(stream), pickle.loads(pickle.dumps(stream))]
    assert [(twin.bits(), twin.fork(1).state) for twin in twins] == [(stream.bits(), stream.fork(1).state)] * 2
