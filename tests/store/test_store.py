"""Each test runs on SQLite, and on a PostgreSQL server that is started for it."""

import datetime
import json
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import sqlalchemy as sql

import lootwright as lw
from lootwright import Entry, Table
from lootwright.store.schema import LOG, PLAYERS, STORE
from tests.postgres import PASSWORD
from tests.store.proof import prove, seed_of
from tests.store.servers import GAME
from tests.store.tools import patched, run_sql

DECK = lw.load(GAME)


def test_a_player_has_the_drops_of_one_dealer_however_the_store_is_reopened(database):
    drops = []
    for _ in range(3):
        with lw.Store(DECK, database) as store:
            drops += [store.roll("ann", "hero", inputs={"level": 9}), *store.rolls("ann", "pull", 8)]
            store.roll("bob", "pull")
    dealer = DECK.dealer(seed_of(database, "ann"))
    assert drops == [
        it for _ in range(3) for it in [dealer.roll("hero", level=9), *[dealer.roll("pull") for _ in range(8)]]
    ]


def test_each_store_has_a_secret_of_its_own_in_a_private_file(tmp_path):
    rolled = []
    for name in ("a.db", "b.db"):
        with lw.Store(DECK, tmp_path / name) as store:
            rolled.append(
                store.roll(7, "pull", inputs={"level": 10**9}) + store.roll("7", "hero", inputs={"level": 10**9})
            )
            assert len(store.history(7)) == 2
    assert (rolled[0] != rolled[1], os.stat(tmp_path / "a.db").st_mode & 0o077) == (True, 0)


def test_a_key_again_gives_the_same_and_moves_nothing(store, write):
    first = store.roll("ann", "hero", key="order-17", inputs={"level": 3})
    before = store.export("ann")
    store.patch(patched("  hero:", "  champion:", write))
    again = store.roll("ann", "hero", key="order-17", inputs={"level": 3.0})
    assert (again, again[0].text, again[0].parts["weapon"][0].tags) == (
        first,
        first[0].text,
        first[0].parts["weapon"][0].tags,
    )
    assert store.export("ann") == before
    for other in ({"inputs": {"level": 4}}, {"inputs": {"level": 3}, "exclude": "queen"}):
        with pytest.raises(lw.KeyConflict, match="order-17"):
            store.roll("ann", "hero", key="order-17", **other)
    assert store.roll("bob", "daily", key="order-17")[0].name == "gem"


def test_threads_share_the_worlds_stock_and_a_key(store):
    with ThreadPoolExecutor(8) as pool:
        crowns = sum(map(len, pool.map(lambda n: store.roll(f"p{n % 40}", "relic"), range(400))))
        same = list(pool.map(lambda _: store.roll("new", "hero", key="k"), range(16)))
    assert (crowns, store.peek().left("relic"), len(store.history("new"))) == (100, {"crown": 0}, 1)
    assert same == same[:1] * 16


def test_a_block_is_committed_whole_or_not_at_all(store):
    with pytest.raises(ZeroDivisionError), store.dealer("ann") as dealer:
        lost = dealer.roll("daily"), [dealer.roll("relic") for _ in range(40)], 1 / 0
    assert (store.peek("ann").left("daily"), store.peek().left("relic")) == ({"gem": 2}, {"crown": 100})
    with store.dealer("ann") as dealer:
        dealer.pick("daily")
        lost = dealer.fork("chest 1").roll("pull", inputs={"level": 5})
        crowns = sum(len(dealer.roll("relic")) for _ in range(40))
        with pytest.raises(lw.UsageError, match="inside its own"):
            store.roll("bob", "pull")
    assert (store.peek("ann").left("daily"), store.peek().left("relic")) == ({"gem": 1}, {"crown": 100 - crowns})
    *_, forked, picked = store.history("ann")
    assert (picked.table, forked.inputs, forked.rolls) == ("daily", {"level": 5}, [[lost[0].to_json()]])
    with pytest.raises(lw.UsageError, match="has ended"):
        dealer.roll("daily")


def test_players_wait_only_for_a_world_table_that_both_change(postgres):
    with lw.Store(DECK, postgres.new_database()) as store, ThreadPoolExecutor(2) as pool:

        def in_a_block(table):
            with store.dealer("cat") as dealer:
                return [dealer.roll(table) for _ in range(40)]

        with store.dealer("ann") as dealer:
            mine = sum(len(dealer.roll("relic")) for _ in range(40))
            assert pool.submit(store.roll, "bob", "pull").result(10)
            assert pool.submit(store.roll, "bob", "raid", exclude="crown").result(10)[0].name == "gold"
            assert pool.submit(in_a_block, "pull").result(10)
            waiting = [pool.submit(store.rolls, "bob", "relic", 40), pool.submit(in_a_block, "relic")]
            assert not Event().wait(0.3) and not any(each.done() for each in waiting)  # noqa: PT018
        theirs = sum(len(drops) for each in waiting for drops in each.result(10))
        assert store.peek().left("relic") == {"crown": 100 - mine - theirs}


def test_a_refill_reaches_everyone_once_and_rewrites_no_player(store, database):
    for player in ("ann", "bob"):
        assert sum(map(len, store.rolls(player, "daily", 5))) == 2
    store.rolls("ann", "relic", 50)
    before = run_sql(database, sql.select(PLAYERS))
    store.refill("day", key="monday")
    store.refill("season")
    assert run_sql(database, sql.select(PLAYERS)) == before
    assert (store.peek("bob").left("daily"), store.peek().left("relic")) == ({"gem": 2}, {"crown": 100})
    assert [sum(map(len, store.rolls("ann", "daily", 5))) for _ in range(2)] == [2, 0]
    store.refill("day", key="tuesday")
    assert (store.export("ann")["tables"], len(store.rolls("ann", "daily", 2)[1])) == ({}, 1)
    store.refill("day", key="monday")
    assert store.roll("ann", "daily") == []
    with pytest.raises(lw.UsageError, match='Did you mean "day"'):
        store.refill("dya")


def test_a_patch_reaches_every_open_store_and_keeps_state(store, database, write):
    store.rolls("ann", "daily", 2)
    crowns = sum(map(len, store.rolls("ann", "relic", 60)))
    old = store.deck_id
    with lw.Store(DECK, database) as other:
        new = other.patch(patched("stock: 2", "stock: 3", write))
    assert [len(store.roll("ann", "daily")) for _ in range(2)] == [1, 0]
    assert [each.deck for each in store.history("ann")] == [new, new, old, old]
    store.patch(patched("item: crown", "item: orb", write), force=True)
    store.rolls("ann", "relic", 60)
    assert store.patch(DECK, force=True) == old != new
    assert store.peek().left("relic") == {"crown": 100 - crowns}
    with pytest.raises(lw.UsageError, match="cannot be written down"):
        store.patch(lw.Deck({"t": [Entry("a", lambda: 1)]}))


def test_a_world_table_with_no_name_follows_a_patch(database):
    def deck(*first):
        relics = Table([Entry("crown", stock=3)], scope="world")
        return lw.Deck({"boss": [*first, Entry(table=relics, chance="100%")]})

    with lw.Store(deck(), database) as store:
        assert [len(store.roll(player, "boss")) for player in "ab"] == [1, 1]
    with lw.Store(deck(Entry(table=Table(["dust"]), chance="100%")), database) as store:
        assert [len(store.roll(player, "boss")) for player in "cd"] == [2, 1]


def test_the_world_can_be_overridden(store):
    with store.world() as world:
        world.override("relic", "crown", enabled=False)
    assert not any(store.rolls("ann", "relic", 40))
    with pytest.raises(lw.UsageError, match="does not roll"), store.world() as world:
        world.roll("relic")
    with pytest.raises(lw.SaveError, match="not the world's"), store.world() as world:
        world.override("daily", "gem", enabled=False)


def test_a_roll_that_fails_uses_no_stock_and_does_not_fail_for_ever(database):
    deck = lw.Deck({"t": [Entry("gem", stock=900, quantity="1 / (1d2 - 1 + n)")]}, {"n": 1})
    with lw.Store(deck, database) as store:
        made = 0
        for _ in range(80):
            try:
                made += len(store.rolls("ann", "t", 2, inputs={"n": 0}))
            except lw.RollError:
                continue
        assert (0 < made < 160, store.peek("ann").left("t"), len(store.history("ann"))) == (
            True,
            {"gem": 900 - made},
            made / 2,
        )


def test_history_export_and_delete(store, database):
    drops = [store.roll("ann", "pull", key=n) for n in range(5)]
    store.roll("bob", "pull")
    page = store.history("ann", most=2, before=5)
    assert [(each.number, each.key, each.rolls[0][0]["item"]) for each in page] == [
        (n + 1, str(n), drops[n][0].name) for n in (3, 2)
    ]
    exported = json.dumps([store.export("ann"), store.peek("ann").save(), repr(store)])
    ((secret,),), ((state,),) = (
        run_sql(database, sql.select(STORE.c.secret)),
        run_sql(database, sql.select(PLAYERS.c.state).limit(1)),
    )
    hidden = [secret, seed_of(database, "ann"), json.loads(state)["tables"]["pull"]["stream"], "stream", PASSWORD]
    with store.dealer("ann") as dealer:
        exported += repr([dealer, dealer.fork(1)])
    assert [each for each in hidden if each in exported] == []
    assert (store.delete("ann"), store.delete("ann"), store.history("ann")) == (True, False, [])
    assert run_sql(database, sql.select(LOG.c.player)) == run_sql(database, sql.select(PLAYERS.c.player)) == [("bob",)]
    with pytest.raises(KeyError, match='no player "ann"'):
        store.export("ann")


@pytest.mark.slow
def test_audit_reads_the_log_through_patches_refills_and_the_world(store, database, write):
    new = patched("misses >= 9", "misses >= 4", write)
    for deck in (DECK, new):
        store.patch(deck)
        for player in range(12):
            for table, count in [("pull", 23), ("daily", 3), ("raid", 60), ("hero", 2)]:
                store.rolls(player, table, count, inputs={"level": 1 + player % 3})
            store.rolls(player, "pull", 2, exclude="five star")
            with store.dealer(player) as dealer:
                dealer.refill("day")
                dealer.roll("daily")
                dealer.fork("shop").roll("pull")
            store.rolls(player, "pull", 7)
        store.refill("day")
    with store.dealer("tester") as dealer:
        dealer.force("pull", "queen")
    store.rolls("tester", "pull", 50)
    for deck, skipped in ((DECK, 36), (new, 86)):
        result = lw.audit(deck, database, alpha=1e-6)  # the secret is new each time
        assert (result.passed, result.rolls) == (True, 12 * 96), result.notes
        assert f"Left out: {skipped} rolls" in " ".join(result.notes)
    wrong = lw.audit(patched("misses >= 9", "misses >= 2", write), database, "pull", alpha=1e-6)
    assert (wrong.passed, "were all held against it" in wrong.notes[0]) == (False, True)
    assert any(', player "' in note and "is impossible" in note for note in wrong.notes)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda store: store.roll("ann", "pul"), 'Did you mean "pull"'),
        (lambda store: store.roll("ann", "pull", inputs={"levl": 2}), 'Did you mean "level"'),
        (lambda store: store.roll("ann", "pull", inputs={"level": float("nan")}), 'input "level"'),
        (lambda store: store.roll("ann", "pull", only="quen"), 'Did you mean "queen"'),
        (lambda store: store.roll("ann", "pull", only=5), 'no tag or item "5"'),
        (lambda store: store.roll("ann", "pull", inputs=["level"]), "inputs are a dict"),
        (lambda store: store.roll("", "pull"), "1 to 200 letters"),
        (lambda store: store.roll("a\0b", "pull"), "no control characters"),
        (lambda store: store.roll(None, "pull"), "text or a whole number"),
        (lambda store: store.roll("ann", "pull", key="k" * 201), "a key needs"),
        (lambda store: store.rolls("ann", "pull", 1001), "from 1 to 1,000"),
    ],
)
def test_a_bad_call_leaves_nothing(tmp_path, ask, message):
    with lw.Store(DECK, tmp_path / "players.db") as store, pytest.raises(lw.UsageError, match=message):
        ask(store)
    assert run_sql(str(tmp_path / "players.db"), sql.select(PLAYERS)) == []


def test_what_is_not_a_store_of_this_version_is_left_alone(store, database, write):
    run_sql(database, STORE.update().values(version=3))
    with pytest.raises(lw.StoreError, match="has version 3, newer than 2"):
        lw.Store(DECK, database)
    notes = write("my notes, which are not a database\n" * 9, "notes.db")
    with pytest.raises(lw.StoreError, match="not a database"):
        lw.Store(DECK, notes)
    assert notes.read_text() == "my notes, which are not a database\n" * 9


def test_no_message_shows_the_password(tmp_path):
    with pytest.raises(lw.StoreError, match="Check the address") as caught:
        lw.Store(DECK, f"postgresql://keeper:{PASSWORD}@/game?host={tmp_path}")
    assert PASSWORD not in str(caught.value)


def test_servers_that_are_killed_on_a_database_that_crashes(postgres):
    counts = prove(postgres, 500, 2)
    assert counts["sent again, since the database was down"] and counts["sent again, since no server answered"]  # noqa: PT018


def test_the_first_call_after_a_restart_of_the_database_succeeds(postgres):
    with lw.Store(DECK, postgres.new_database()) as store:
        with ThreadPoolExecutor(8) as pool:  # so that it has several connections
            list(pool.map(lambda player: store.roll(player, "daily"), range(40)))
        postgres.crash()
        postgres.start()
        assert [len(store.roll(0, "daily")) for _ in range(2)] == [1, 0]


def test_a_refill_is_of_the_tables_that_had_its_event_when_it_was_fired(database):
    def deck(gift, daily):
        inner = Table([Entry("ore", stock=1)], refill="day")
        mine = [Entry(table=Table(["dust"]), chance="100%")] * bool(gift) + [Entry(table=inner, chance="100%")]
        stocked = {
            "gift": Table([Entry("sword", stock=1)], refill=gift),
            "daily": Table([Entry("gem", stock=1)], refill=daily),
        }
        return lw.Deck({**stocked, "mine": mine})

    def all_of(store):
        return [drop.name for table in ("gift", "daily", "mine") for drop in store.roll("ann", table)]

    with lw.Store(deck(None, "day"), database) as store:
        assert all_of(store) == ["sword", "gem", "ore"]
        store.refill("day")
        store.patch(deck("day", "week"))
        assert all_of(store) == ["gem", "dust", "ore"]
        store.refill("week")
        store.patch(lw.Deck({"other": ["rag"]}), force=True)
        store.roll("ann")
        store.patch(deck("day", "week"))
        assert all_of(store) == ["gem", "dust"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:This process")
def test_forked_processes_get_their_own_answers(store):
    def play(player):
        drops = [store.roll(player, "pull", key=n, inputs={"level": 10**6})[0].quantity for n in range(40)]
        assert drops == [each.rolls[0][0]["quantity"] for each in reversed(store.history(player))]

    store.roll("parent", "pull")
    children = [multiprocessing.get_context("fork").Process(target=play, args=[n], daemon=True) for n in range(3)]
    for child in children:
        child.start()
    play("beside them")
    assert [child.join(30) or child.exitcode for child in children] == [0, 0, 0]


@pytest.mark.parametrize(
    "address",
    [
        " postgresql://me:{}@/game",
        "DB=postgresql://me:{}@db/game",
        "postgresql//me:{}@db",
        "me:{}@db",
        "user=me password={}",
    ],
)
def test_a_mistyped_address_is_not_shown_or_taken_for_a_file(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lw.UsageError, match="neither a URL nor") as caught:
        lw.Store(DECK, address.format(PASSWORD))
    assert (PASSWORD in str(caught.value), os.listdir()) == (False, [])


def test_the_games_own_errors_leave_a_block_as_they_are(store):
    with pytest.raises(sql.exc.OperationalError), store.dealer("ann"), sql.create_engine("sqlite://").connect() as own:
        own.exec_driver_sql("SELECT * FROM orders")


def test_a_roll_that_cannot_be_logged_is_not_committed(tmp_path):
    deck = lw.Deck({"t": [Entry("gem", stock=1, data={"since": datetime.date.min})]})
    with lw.Store(deck, tmp_path / "players.db") as store:
        with pytest.raises(lw.SaveError), store.dealer("ann") as dealer, pytest.raises(lw.SaveError, match="JSON"):
            dealer.roll()
        assert store.peek("ann").left("t") == {"gem": 1}


@pytest.mark.parametrize("name", ["./me@x.db", "me@x.db", "env=prod/p.db", "host=a/p.db", "a=b.db"])
def test_a_file_may_have_an_at_sign_or_an_equals_sign(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    with lw.Store(DECK, name) as store:
        assert (store.roll("ann", "daily")[0].name, (tmp_path / name).is_file()) == ("gem", True)


def test_a_player_who_is_deleted_and_returns_has_new_luck(store):
    starts = set()
    for _ in range(3):
        starts.add(tuple(it[0].quantity for it in store.rolls("ann", "pull", 12, inputs={"level": 10**9})))
        store.delete("ann")
    assert len(starts) == 3


@pytest.mark.parametrize(
    "change",
    [
        lambda dealer: dealer.refill("season"),
        lambda dealer: dealer.refill(table="relic"),
        lambda dealer: dealer.force("relic", "crown"),
        lambda dealer: dealer.put_back("relic", "crown"),
        lambda dealer: dealer.override("relic", "crown", enabled=False),
        lambda dealer: dealer.lift(),
        lambda dealer: dealer.fork("north", keep=True),
        lambda dealer: dealer.fork("north").refill("day"),
        lambda dealer: dealer.forks.__delitem__("north"),
    ],
)
def test_no_change_seems_to_work_after_its_block(change, tmp_path):
    with lw.Store(DECK, tmp_path / "players.db") as store:
        for block in (store.dealer("ann"), store.world()):
            with block as dealer:
                pass
            with pytest.raises(lw.UsageError, match="has ended"):
                change(dealer)
            assert dealer.left("relic") == {"crown": 100}
