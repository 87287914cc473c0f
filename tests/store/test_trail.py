"""The log can be audited from any row on, and its rows stay small."""

from random import Random

import pytest
import sqlalchemy as sql

import lootwright as lw
from lootwright import Entry, Table
from lootwright.store.schema import LOG
from tests.store.servers import GAME
from tests.store.tools import patched, run_sql


def cards(size):
    return lw.Deck(
        {
            "cards": Table([Entry(f"card {n}", stock=1) for n in range(size)], refill="season"),
            "relic": Table([Entry("crown", stock=500, chance="50%")], scope="world"),
            "pack": [Entry(table="cards")],
            "boss": [Entry(table="cards", chance="100%"), Entry(table="relic", chance="100%")],
            "plain": ["rag", "bone"],
        }
    )


@pytest.mark.slow
def test_every_roll_that_is_left_is_audited_after_old_rows_are_deleted(store, database, write):
    for turn in range(60):
        for player in "abcde":
            store.roll(player, "pull" if turn % 6 else "raid")
    run_sql(database, LOG.delete().where(LOG.c.number <= 13))
    result = lw.audit(GAME, database, alpha=1e-6)
    assert (result.passed, result.rolls, [it for it in result.notes if "Left out" in it]) == (True, 5 * 47, [])
    assert not lw.audit(patched("misses >= 9", "misses >= 2", write), database, alpha=1e-6).passed


@pytest.mark.slow
def test_rows_stay_small_beside_a_large_state(tmp_path):
    with lw.Store(cards(1_500), database := str(tmp_path / "players.db")) as store:
        store.rolls("ann", "cards", 1_000)
        for _ in range(80):
            for table in ("relic", "boss", "pack", "plain"):
                store.roll("ann", table)
            store.roll("bob", "relic")
            with store.dealer("ann") as dealer:
                dealer.roll("relic")
    sizes = [size for (size,) in run_sql(database, sql.select(sql.func.length(LOG.c.state_before)))]
    assert (sum(size > 60 for size in sizes) < 15, sum(sizes) / len(sizes) < 400) == (True, True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_whatever_moves_a_large_state_no_fair_roll_is_impossible(tmp_path, seed):
    random, deck, audited = Random(seed), cards(60), []
    with lw.Store(deck, database := str(tmp_path / "players.db")) as store:
        for _ in range(250):
            player, table, luck = random.choice("ab"), random.choice(list(deck.tables)), random.random()
            if luck < 0.01:
                store.refill("season")
            elif luck < 0.05:
                store.roll(player, table, exclude="card 0")
            elif luck < 0.15:
                with store.dealer(player) as dealer:
                    for spent in [id for id, left in dealer.left("cards").items() if not left][:2]:
                        dealer.put_back("cards", spent)
                    dealer.override("cards", "card 1", weight=50)
                    dealer.roll("pack") if luck < 0.08 else None
                    dealer.lift()
            else:
                audited += store.rolls(player, table, random.choice([1, 1, 4]))
    result = lw.audit(deck, database, alpha=1e-9)
    assert (result.passed, result.rolls) == (True, len(audited)), result.notes
    run_sql(database, LOG.delete().where(LOG.c.number <= 40))
    later = lw.audit(deck, database, alpha=1e-9)
    assert (later.passed, later.rolls > len(audited) / 2) == (True, True), later.notes


def test_an_audit_with_nothing_to_test_says_why(tmp_path):
    with lw.Store(GAME, tmp_path / "players.db") as store:
        store.roll("ann", "pull", exclude="queen")
    with pytest.raises(lw.UsageError, match="Left out: 1 roll with a filter"):
        lw.audit(GAME, tmp_path / "players.db")
