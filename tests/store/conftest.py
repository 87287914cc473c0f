import pytest

import lootwright as lw
from tests.postgres import FOLDERS, Postgres
from tests.store.servers import GAME


@pytest.fixture(scope="session")
def postgres(program):
    program("initdb", FOLDERS)
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database(request, tmp_path):
    """The address of a new one."""
    if request.param == "sqlite":
        return str(tmp_path / "players.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def store(database):
    with lw.Store(GAME, database) as opened:
        yield opened
