"""Stores as earlier releases left them. The files of SQL are never edited."""

from datetime import UTC, datetime

import pytest
import sqlalchemy as sql

import lootwright as lw
from lootwright.formats.database.connection import transaction
from lootwright.store import patching
from lootwright.store.decks import Edition
from lootwright.store.schema import DECKS, LOG, STORE
from tests.store.servers import GAME
from tests.store.tools import patched, run_sql


@pytest.fixture
def version_1(database):
    script = GAME.with_name("version_1.sql").read_text()
    script = script.replace("DATETIME", "TIMESTAMPTZ") if "://" in database else script
    with transaction(database, writing=True) as connection:
        for statement in script.split(";\n")[1:-2]:
            connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
    return database


def test_a_store_of_version_1_opens_whole_and_its_players_keep_their_luck(version_1):
    assert lw.audit(GAME, version_1).rolls == 11
    with lw.Store(GAME, version_1) as store:
        assert (store.peek("ann").left("daily"), store.peek().left("relic")) == ({"gem": 2}, {"crown": 96})
        pulls = [store.rolls("ann", "pull", 3, key=key, inputs={"level": 99}) for key in ("first", None)]
        assert [[drops[0].quantity for drops in each] for each in pulls] == [[29, 76, 1], [17, 67, 43]]
    result = lw.audit(GAME, version_1)
    assert (result.passed, result.rolls, run_sql(version_1, sql.select(STORE.c.version))) == (True, 14, [(2,)])
    run_sql(version_1, LOG.delete().where(LOG.c.number == 1))
    result = lw.audit(GAME, version_1)
    assert (result.rolls, "2 rolls whose state was in rows that have been deleted" in result.notes[0]) == (9, True)


def test_a_migration_that_is_interrupted_changes_nothing(version_1, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(patching, "opened", interrupt)
        with pytest.raises(KeyboardInterrupt):
            lw.Store(GAME, version_1)
    assert run_sql(version_1, sql.text("SELECT version, p.deck FROM lootwright_store, lootwright_players p")) == [
        (1, "70addfc16048")
    ]
    with lw.Store(GAME, version_1) as store:
        assert len(store.history("ann")) == 3


@pytest.mark.parametrize("how", ["by a patch that has made no roll", "by a restart"])
def test_the_deck_that_version_1_last_put_live_stays_live(version_1, write, how):
    new = Edition(patched("stock: 100", "stock: 4", write))
    run_sql(version_1, DECKS.insert().values(id=new.id, document=new.document))
    if how == "by a restart":
        run_sql(
            version_1,
            LOG.insert().values(
                player="bob", number=1, deck=new.id, rolled_at=datetime.max.replace(year=3000, tzinfo=UTC)
            ),
        )
    run_sql(version_1, STORE.update().values(patches=1, deck="70addfc16048" if how == "by a restart" else new.id))
    with pytest.warns(UserWarning, match="has been replaced"), lw.Store(GAME, version_1) as store:
        assert store.peek().left("relic") == {"crown": 0}
