from fractions import Fraction

import pytest

import lootwright as lw


@pytest.fixture
def sheet(write):
    """Loads a sheet from its text, in which " / " is a line break."""

    def load(text, name="loot.csv", **options):
        return lw.load(write(text.replace(" / ", "\n") if isinstance(text, str) else text, name), **options)

    return load


@pytest.fixture(scope="session")
def shares():
    """Each entry's exact chance in one pick, straight from the table. Tables are marked with @."""

    def of(deck, table=None):
        entries = deck.tables[deck.table_name(table)].entries
        total = sum(each.weight.constant for each in entries if each.is_weighted)
        found = {}
        for each in entries:
            name = f"@{each.table}" if each.table else None if each.nothing else each.item
            share = Fraction(each.weight.constant, total) if each.is_weighted else each.chance.constant
            found[name] = found.get(name, 0) + share
        return found

    return of
