import pytest

import lootwright as lw
from lootwright.balance.landmarks import inputs_read
from lootwright.designer import spans


def span_of(entry, default=1, is_decimal=False, **keys):
    tables = {"top": {"entries": [entry, "dust"], **keys}, "gems": [{"item": "gem", "when": "tier >= 8"}]}
    deck = lw.Deck(tables, {"x": default, "tier": 0})
    return deck, spans.span_of(inputs_read(deck, "top")["x"].turns, deck.inputs["x"], is_decimal)


@pytest.mark.parametrize(
    ("entry", "keys"),
    [
        ({"item": "gem", "weight": "max(0, x - 30)"}, {}),
        ({"item": "gem", "weight": "x - 300"}, {}),
        ({"item": "gem", "weight": "x // 70"}, {}),
        ({"item": "gem", "quantity": "floor(x / 45)"}, {}),
        ({"item": "gem", "chance": "clamp((x - 60) / 100, 0, 50%)"}, {}),
        ({"item": "gem", "when": "x / 10 > 9"}, {}),
        ({"item": "gem", "when": "x * x > 5000"}, {}),
        ({"item": "gem", "when": "x in [40, 55]"}, {}),
        ({"item": "gem", "when": "x < -25"}, {}),
        ({"item": "gem", "weight": "-12 - x"}, {}),
        ({"item": "gem", "when": "rank > 6"}, {"let": {"rank": "x / 10"}}),
        ({"table": "gems", "with": {"tier": "x / 10"}}, {}),
    ],
)
def test_a_span_takes_in_where_an_item_drops_and_little_more(entry, keys):
    deck, span = span_of(entry, **keys)
    drops = [x for x in range(span.low, span.high + 1) if deck.odds("top", x=x)["gem"].chance]
    assert drops
    assert span.high - span.low <= 4 * max(map(abs, (drops[0] if drops[0] > 0 else drops[-1], 60)))


@pytest.mark.parametrize(
    ("entry", "default", "is_decimal", "expected"),
    [
        ({"item": "gem", "weight": "5 + x"}, 1, False, (0, 20, 1)),
        ({"item": "gem", "weight": "floor(2 * x)"}, 0, False, (0, 20, 1)),
        ({"item": "gem", "weight": "x"}, 1.5, True, (0, 3, 0.01)),
        ({"item": "gem", "weight": "x"}, 1, True, (0, 2, 0.01)),
        ({"item": "gem", "weight": "x - 30"}, 2.5, True, (0, 50, 0.1)),
        ({"item": "gem", "when": "x > 0.5"}, 0, False, (0, 1, 0.01)),
        ({"item": "gem", "chance": "x"}, 0, False, (0, 1, 0.01)),
    ],
)
def test_steps_are_decimal_where_the_input_is(entry, default, is_decimal, expected):
    assert span_of(entry, default, is_decimal)[1] == pytest.approx(expected)
