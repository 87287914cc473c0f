"""Databases as they are really set up, and as they fail."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sql

import lootwright as lw
from tests.store.servers import GAME
from tests.store.tools import run_sql


def test_behind_a_pooler_no_call_fails_and_no_setting_is_left_behind(postgres, program):
    with postgres.pooled(program("pgbouncer", ["/usr/sbin"])) as database, lw.Store(GAME, database) as store:
        with ThreadPoolExecutor(8) as pool:
            crowns = sum(map(len, pool.map(lambda n: store.roll(f"p{n % 40}", "relic", key=n), range(400))))
        assert (crowns, lw.audit(GAME, database, alpha=1e-6).rolls) == (100, 400)
        assert [run_sql(database, sql.text("SHOW lock_timeout")) for _ in range(4)] == [[("0",)]] * 4
        for _ in range(3):
            lw.save(lw.load("lootwright:fantasy"), database)
            assert "hoard" in lw.load(database).tables


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "WIN1252"])
def test_a_database_in_another_encoding(postgres, encoding):
    with lw.Store(GAME, database := postgres.new_database(encoding)) as store:
        assert store.roll("Zoë", "daily", key="é") == store.roll("Zoë", "daily", key="é") == [lw.Drop("gem", 1)]
        assert store.history("Zoë")[0].key == "é"
        if encoding == "SQL_ASCII":
            assert store.roll("勇者", "daily") == [lw.Drop("gem", 1)]
        else:
            with pytest.raises(lw.UsageError, match="a database in UTF8"):
                store.roll("勇者", "daily")
        assert lw.audit(GAME, database).passed
    lw.save(lw.Deck({"t": ["épée"]}), database)
    assert list(lw.load(database).item_names) == ["épée"]


@pytest.mark.parametrize("is_in_a_block", [False, True])
def test_a_database_that_goes_silent_is_given_up(postgres, monkeypatch, is_in_a_block):
    monkeypatch.setattr(lw.limits, "SILENT_SECONDS", 1.5)
    others = sql.text("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()")
    with lw.Store(GAME, database := postgres.new_database()) as store:
        store.roll("ann", "daily")
        ((session,),) = run_sql(database, others)

        def roll():
            if not is_in_a_block:
                os.kill(session, signal.SIGSTOP)
            with store.dealer("ann") as dealer:
                dealer.roll("daily")
                os.kill(session, signal.SIGSTOP)

        try:
            with pytest.raises(lw.StoreError, match="stopped answering"):
                roll()
        finally:
            os.kill(session, signal.SIGCONT)
        assert [len(store.roll("ann", "daily")) for _ in range(2)] == [1, 0]
