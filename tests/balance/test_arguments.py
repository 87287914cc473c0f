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
