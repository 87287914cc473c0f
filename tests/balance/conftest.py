import pytest

import lootwright as lw


@pytest.fixture
def deck(write):
    """Loads a deck from YAML text."""
    return lambda text, name="deck.yaml": lw.load(write(text, name))


@pytest.fixture(scope="session")
def gacha(pytestconfig):
    return lw.load(pytestconfig.rootpath / "examples" / "gacha.yaml")
