import pytest

import lootwright as lw


@pytest.fixture
def deck(write):
    """A deck from the YAML of its tables, one to an argument. They may read `level` and `biome`."""

    def load(*tables):
        return lw.load(write("inputs: {level: 1, biome: cave}\ntables:\n" + "".join(f"  {each}\n" for each in tables)))

    return load


@pytest.fixture
def rolls(deck):
    """The results of many rolls of table t, each as its items joined by spaces."""

    def roll(*tables, count=3_000, **options):
        dealer = deck(*tables).dealer(1)
        return [" ".join(map(str, dealer.roll("t", **options))) for _ in range(count)]

    return roll
