"""Players' variables in a store, and in its log."""

import pytest

import lootwright as lw
from lootwright import Entry, Table


def deck_of(name="gems", chance="10% * dry", **more):
    pull = Table([Entry("queen", chance=chance, set={"dry": 0}), "dust"], set={name: f"{name} - 1", "dry": "dry + 1"})
    shop = [Entry("potion", when=f"{name} > 0"), Entry("air", when=f"{name} <= 0")]
    relic = Table([Entry("crown", stock=5)], scope="world")
    return lw.Deck({"pull": pull, "shop": shop, "relic": relic}, variables={name: 0, "dry": 0, **more})


def test_each_player_keeps_their_own(database):
    with lw.Store(deck_of(), database) as store:
        with store.dealer("ann") as dealer:
            dealer.variables["gems"] = 10
        with pytest.raises(lw.UsageError, match="has ended"):
            dealer.variables["gems"] = 99
        with store.world() as world, pytest.raises(lw.UsageError, match="the world has none"):
            world.variables["gems"] = 99
        for table in ("pull", "relic", "pull"):
            store.roll("ann", table, key=table)
    with lw.Store(deck_of(), database) as store:
        assert [store.peek(player).variables["gems"] for player in ("ann", "bob", None)] == [9, 0, 0]
        assert store.peek("ann").odds("shop")["potion"].chance == 1
        assert '"gems": 9' in repr(store.export("ann")).replace("'", '"')


def test_a_patch_may_not_strand_one(database):
    with lw.Store(deck_of(unused=3), database) as store:
        store.roll("ann", "pull")
        with pytest.raises(lw.StrandedState, match='no place for variable "gems", so'):
            store.patch(deck_of("coins"))
        store.patch(deck_of(new=7))
        assert {name: store.peek("ann").variables[name] for name in ("gems", "new")} == {"gems": -1, "new": 7}
        store.patch(deck_of("coins"), force=True)
        store.roll("ann", "pull")
        store.patch(deck_of(), force=True)
        assert store.peek("ann").variables["gems"] == -1


def test_an_audit_follows_what_the_game_assigned(tmp_path):
    database = str(tmp_path / "players.db")
    with lw.Store(deck_of(), database) as store:
        for player in map(str, range(12)):
            store.rolls(player, "pull", 30)
            store.roll(player, "shop")
            with store.dealer(player) as dealer:
                dealer.variables.update(gems=5, dry=9)
            store.roll(player, "shop")
            assert "queen" in [drop.item for drop in store.roll(player, "pull")]
    audit = lw.audit(deck_of(), database)
    assert (audit.passed, audit.rolls) == (True, 12 * 33)
    assert not lw.audit(deck_of(chance="2% * dry"), database).passed
