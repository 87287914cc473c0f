import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lootwright as lw
from tests.chances import assert_follows


@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.none() | st.integers(0, 5)), max_size=60))
def test_it_changes_like_a_dict(changes):
    expected = {"a": 1}
    distribution = lw.Distribution(expected, seed=1)
    for item, weight in changes:
        if weight is not None:
            expected[item] = distribution[item] = weight
        elif item in expected:
            del expected[item], distribution[item]
        assert {each: distribution[each] for each in distribution} == expected
        if total := sum(expected.values()):
            assert distribution.probability(item) == expected.get(item, 0) / total
            assert expected[distribution.draw()] > 0


def test_objects_that_cannot_be_hashed_are_told_apart():
    twins = [{"hp": 3}, {"hp": 3}]
    distribution = lw.Distribution(twins, [1, 3], seed=1)
    assert [distribution.probability(each) for each in twins] == [0.25, 0.75]
    del distribution[twins[1]]
    assert distribution.draw() is twins[0]
    clone = copy.deepcopy(distribution)
    assert clone.probability(clone.draw()) == 1


def test_equal_items_add_up():
    assert lw.Distribution("aab").probability("a") == pytest.approx(2 / 3)


def test_without_replacement():
    assert sorted(lw.Distribution("abc", seed=1).draws(3, replace=False)) == ["a", "b", "c"]


@pytest.mark.parametrize("arguments", [({"a": 3, "b": 1},), ("ab", [3, 1]), ("ab", {"a": 3, "b": 1}.get)])
def test_choice(arguments):
    stream = lw.Stream(1)
    assert_follows([lw.choice(*arguments, seed=stream) for _ in range(2_000)], {"a": 3, "b": 1})


@pytest.mark.parametrize("make", [lw.choice, lw.Distribution])
def test_items_and_weights_of_different_lengths(make):
    with pytest.raises(lw.LootwrightError, match="3 items but 2 weights"):
        make("abc", [1, 2])


def test_a_set_is_refused_since_its_order_varies():
    with pytest.raises(lw.LootwrightError, match="sorted"):
        lw.choice({"a", "b"}, seed=1)
