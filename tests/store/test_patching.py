"""Every process rolls one deck, and a patch loses no state without a word."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

import lootwright as lw
from lootwright import Entry, Table


def relics(stock=1, name="crown", scope="world", **keys):
    return lw.Deck({"relic": Table([Entry(name, stock=stock, **keys)], scope=scope)})


def drops(store, players="abcdef"):
    return [drop.name for player in players for drop in store.roll(player)]


@pytest.mark.parametrize("force", [False, True])
def test_a_restart_does_not_bring_back_a_deck_that_was_replaced(database, force):
    with lw.Store(relics(5), database) as store:
        live = store.patch(relics(1))
    with pytest.warns(UserWarning, match=f"replaced by deck {live}"):
        store = lw.Store(relics(5), database, force=force)
    with store:
        assert (store.deck_id, drops(store)) == (live, ["crown"])
        store.patch(relics(5))
        assert drops(store) == ["crown"] * 4


def test_a_deck_that_is_new_to_the_store_goes_live_for_all(database):
    with lw.Store(relics(5), database) as running, lw.Store(relics(1), database) as restarted:
        assert (drops(running), drops(restarted), running.deck_id) == (["crown"], [], restarted.deck_id)


def test_a_deck_with_python_in_it_stops_the_processes_that_cannot_read_it(database):
    def deck(stock):
        return relics(stock, when=lambda: True)

    with lw.Store(deck(5), database) as old, lw.Store(deck(1), database) as new, lw.Store(deck(1), database) as twin:
        assert drops(new) + drops(twin) == ["crown"]
        for ask in (lambda: old.roll("a"), lambda: lw.Store(deck(5), database)):
            with pytest.raises(lw.StoreError, match="has Python in it"):
                ask()
        with pytest.raises(lw.StrandedState, match='stock of "crown"'):
            lw.Store(relics(1, "Crown"), database)
        with lw.Store(deck(5), database, force=True):
            assert drops(old) == ["crown"] * 4


def test_a_live_deck_that_no_longer_loads_can_be_left(database, monkeypatch):
    with monkeypatch.context() as lenient:
        lenient.setattr("lootwright.tables.checks.chance_slips", lambda *_: [])
        with lw.Store(relics(2), database) as store:
            store.patch(relics(2, chance="20 if left else 5"))
            store.roll("a")
    with pytest.raises(lw.StoreError, match=r"no longer loads .* a chance of 20"):
        lw.Store(relics(2), database)
    with lw.Store(relics(2), database, force=True) as store:
        assert drops(store) == ["crown"]


def pity(name="crown", chance="misses >= 99"):
    return lw.Deck({"t": [Entry(name, chance=chance)]})


def nested(name, *first):
    return lw.Deck({"t": [*first, Entry(table=Table([Entry(name, stock=1), Entry("dust", 0)]), chance="100%")]})


STRANDINGS = [
    (relics(), relics(name="Crown"), 'the stock of "crown" in table "relic"'),
    (relics(), relics(scope=None), 'the stock of "crown" in table "relic"'),
    (relics(scope=None), relics(), 'the stock of "crown" in table "relic"'),
    (relics(), lw.Deck({"Relic": relics().tables["relic"]}), 'the stock of "crown" in table "relic"'),
    (relics(scope=None, name="épée"), relics(scope=None), 'the stock of "épée" in table "relic"'),
    (pity(), pity("Crown"), 'the pity of "crown" in table "t"'),
    (pity(), pity(chance="1%"), 'the pity of "crown" in table "t"'),
    (lw.Deck({"t": Table(["a"], cooldown=3)}), lw.Deck({"t": Table(["A"], cooldown=3)}), 'the cooldown of "a" in table "t"'),
    (lw.Deck({"t": Table([Entry(table="u")], once=True), "u": ["a"]}), lw.Deck({"t": Table([Entry(table="u")], once=True), "u": ["A"]}), 'the kept result of table "t"'),
    (nested("crown"), nested("Crown", Entry(table=Table(["rag"]), chance="100%")), 'the stock of "crown" in table "t/2"'),
]  # fmt: skip


@pytest.mark.parametrize(("old", "new", "lost"), STRANDINGS)
def test_a_patch_that_strands_state_is_refused_unless_forced(database, old, new, lost):
    assert list(map(str, lw.diff(old, new).stranded)) == [lost]
    with lw.Store(old, database) as store:
        first = store.deck_id
        assert store.patch(new) != store.patch(old)  # nobody has any yet
        store.roll("ann")
        with pytest.raises(lw.StrandedState, match=f"no place for {lost}, so") as refusal:
            store.patch(new)
        assert ("its id" in refusal.value.fix, store.peek().deck, store.deck_id) == (True, old, first)
        assert store.patch(new, force=True) != first


def test_a_restart_is_held_to_the_same_and_an_id_keeps_the_state(database):
    with lw.Store(relics(), database) as store:
        assert drops(store) == ["crown"]
        for _ in range(2):
            with pytest.raises(lw.StrandedState):
                lw.Store(relics(name="Crown"), database)
        assert lw.diff(relics(), relics(name="Crown", id="crown")).stranded == []
        with lw.Store(relics(2, "Crown", id="crown"), database):
            assert drops(store) == ["Crown"]


def test_an_override_is_state_too_but_what_is_already_aside_is_not(database):
    with lw.Store(lw.Deck({"t": ["a", "b", "c"]}), database) as store:
        with store.dealer("ann") as dealer:
            dealer.override("t", "a", weight=9)
        with pytest.raises(lw.StrandedState, match='the override of "a"'):
            store.patch(lw.Deck({"t": ["b", "c"]}))
        store.patch(lw.Deck({"t": ["b", "c"]}), force=True)
        store.patch(lw.Deck({"t": ["c"]}))
        assert drops(store, "a") == ["c"]


def test_a_roll_that_began_before_a_patch_does_not_strand_its_crown(postgres):
    is_rolling, is_patched = Event(), Event()

    def slow():
        is_rolling.set()
        return is_patched.wait(30)

    database = postgres.new_database()
    with lw.Store(relics(when=slow), database) as store, ThreadPoolExecutor(1) as pool:
        first = pool.submit(drops, store, "a")
        assert is_rolling.wait(30)
        lw.Store(relics(name="Crown"), database).close()
        is_patched.set()
        assert first.result() + drops(store) == ["Crown"]


def test_diff_says_what_a_patch_strands(run, write):
    text = "tables: {t: {entries: [{item: crown, stock: 1}]}}"
    said = run("diff", write(text, "old.yaml"), write(text.replace("crown", "Crown"), "new.yaml")).stdout
    assert 'this strands the stock of "crown" in table "t".\nTo rename an entry' in said
