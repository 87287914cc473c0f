"""A changed weight is seen, however its entry is hidden."""

import pytest

import lootwright as lw
from lootwright.balance.equivalence import odds_difference

INPUTS = {"level": 1, "luck": 0, "tier": 0, "biome": "plains", **{f"flag{n}": False for n in range(20)}}
CONDITIONS = [
    *("level * 2 == 60", "level / 4 + 1 == 100", "level ** 2 == 900", "level // 10 == 37", "abs(level - 300) < 1"),
    *("mod(level * 7, 50) == 3", "level + luck == 77", "level * 3 == 99 and luck - 2 == 5 and biome == 'cave'"),
    *("half == 21", "flag19 and level * 2 == 60"),
]


def deck(weight, inner, outer="true", handed=None):
    flags = [lw.Entry(f"i{n}", when=f"flag{n}") for n in range(20)]
    below = lw.Table([lw.Entry("gem", weight, when=inner), "dust"], let={"half": "level / 2"})
    return lw.Deck({"t": [*flags, lw.Entry(table="u", when=outer, with_=handed)], "u": below}, INPUTS)


@pytest.mark.slow
@pytest.mark.parametrize(
    "way",
    [
        *[(each,) for each in CONDITIONS],
        ("luck * 5 == 35", "level * 2 == 60"),
        ("tier * 2 == 8", "luck > 3", {"tier": "level // 100"}),
    ],
)
def test_a_weight_behind_any_condition_is_compared(way):
    old, new = deck(1, *way), deck(2, *way)
    assert odds_difference(old, "t", deck(1, *way), "t") is None
    assert "would be" in odds_difference(old, "t", new, "t")
    assert "gem" in [change.name for change in lw.diff(old, new, "t").changes]


def test_a_condition_that_only_the_twin_has_is_tried():
    assert "level=700" in odds_difference(deck(1, "true"), "t", deck(1, "level * 2 != 1400"), "t")
