import lootwright as lw
from lootwright.formats.database.connection import transaction
from tests.store.servers import GAME


def run_sql(database, statement):
    with transaction(database, writing=True) as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def patched(old, new, write):
    assert old in GAME.read_text()
    return lw.load(write(GAME.read_text().replace(old, new)))
