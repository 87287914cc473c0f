import pytest

from tests.postgres import FOLDERS, Postgres


@pytest.fixture(scope="session")
def postgres(program):
    program("initdb", FOLDERS)
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path):
    """The address of a new one."""
    if request.param == "sqlite":
        return str(tmp_path / "players.db")
    return request.getfixturevalue("postgres").new_database()
