"""The five tools take their arguments alike."""

import pytest

import lootwright as lw
from lootwright.errors import UsageError

DECK = lw.Deck({"chest": {"dust": 9, "crown": 1}})


@pytest.mark.parametrize("bad", [0, 2.5, "2", True])
@pytest.mark.parametrize(
    "call",
    [
        lambda bad: lw.simulate(DECK, rolls=bad),
        lambda bad: lw.diff(DECK, DECK, rolls=bad),
        lambda bad: lw.audit(DECK, [["dust"]], rolls=bad),
        lambda bad: lw.tune(DECK, item="crown", chance="5%", digits=bad),
    ],
)
def test_a_count_is_a_whole_number(call, bad):
    with pytest.raises(UsageError, match="whole number from 1"):
        call(bad)


@pytest.mark.parametrize(
    "call",
    [
        lambda deck: lw.simulate(deck, trials=100, seed=1)["crown"].chance,
        lambda deck: lw.check(deck),
        lambda deck: lw.diff(deck, deck),
        lambda deck: lw.audit(deck, [["dust"]] * 9 + [["crown"]]),
        lambda deck: lw.tune(deck, item="crown", chance="5%").new,
    ],
)
def test_a_deck_may_be_given_by_its_path(call, write):
    assert call(write("tables: {chest: {entries: {dust: 9, crown: 1}}}")) == call(DECK)
    with pytest.raises(UsageError, match="not this Table"):
        call(DECK.tables["chest"])
