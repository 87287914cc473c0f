import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import lootwright as lw
from lootwright import Entry, Table


def game(crowns=1, scope="world"):
    boss = [
        Entry(table="relics", chance="100%"),
        Entry("pity", chance="misses >= 9"),
        Entry("key", chance="100%", stock=5, quantity="1 / x"),
    ]
    return lw.Deck(
        {"boss": Table(boss, refill="day"), "relics": Table([Entry("crown", stock=crowns)], scope=scope, refill="day")},
        {"x": 1},
    )


DECK = game()


def crowns(dealer):
    return sum(drop.item == "crown" for drop in dealer.roll("boss"))


def test_one_crown_on_the_server_and_each_players_own_pity():
    world = DECK.dealer(0)
    ann, bob = DECK.dealer(1, world=world), DECK.dealer(2, world=world)
    assert [crowns(ann.fork("zone")), crowns(bob), crowns(bob), crowns(world), crowns(DECK.dealer(3))] == [
        1,
        0,
        0,
        0,
        1,
    ]
    assert (ann.misses("boss"), bob.misses("boss"), bob.left("relics")) == ({"pity": 1}, {"pity": 2}, {"crown": 0})
    assert ("relics" in ann.save()["tables"], world.save()["tables"]["relics"]) == (False, {"hits": {"crown": 1}})
    later = DECK.dealer(saved=bob.save(), world=DECK.dealer(saved=world.save()))
    assert (crowns(later), later.misses("boss")) == (0, {"pity": 3})


def test_the_odds_see_the_world_and_nothing_that_only_looks_moves_it():
    world = DECK.dealer(0)
    ann = DECK.dealer(1, world=world)
    assert (ann.odds("boss")["crown"].chance, crowns(copy.copy(ann)), crowns(copy.deepcopy(ann))) == (1, 1, 1)
    with pytest.raises(lw.RollError):
        ann.roll("boss", x=0)
    assert crowns(world) == 1
    assert (ann.odds("boss")["crown"].chance, ann.fork(1).odds("boss")["crown"].chance, crowns(copy.copy(ann))) == (
        0,
        0,
        0,
    )


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_players_that_are_copied_together_share_a_world(duplicate):
    world = DECK.dealer(0)
    assert list(map(crowns, duplicate([DECK.dealer(1, world=world), DECK.dealer(2, world=world).fork(1)]))) == [1, 0]
    assert crowns(world) == 1


def test_only_the_world_refills_and_overrides_its_tables():
    world = DECK.dealer(0)
    ann = DECK.dealer(1, world=world)
    crowns(ann)
    ann.refill("day")
    assert (ann.left("boss"), ann.left("relics")) == ({"key": 5}, {"crown": 0})
    for call in (
        lambda: ann.refill(table="relics"),
        lambda: ann.override("relics", "crown", weight=2),
        lambda: ann.force("relics", "crown"),
        lambda: ann.lift("relics"),
    ):
        with pytest.raises(lw.UsageError, match="belongs to the world"):
            call()
    world.refill("day")
    world.override("relics", "crown", enabled=False)
    ann.lift()
    assert crowns(ann) == 0
    world.lift()
    assert crowns(ann) == 1


def test_what_a_player_had_before_the_table_was_the_worlds_is_set_aside():
    alone = game(scope=None).dealer(1)
    crowns(alone)
    with pytest.warns(UserWarning, match='"crown" of table "relics"'):
        ann = DECK.dealer(saved=alone.save(), world=DECK.dealer(0))
    assert (ann.odds("boss")["crown"].chance, crowns(ann), ann.save()["tables"]["relics"]) == (
        1,
        1,
        {"hits": {"crown": 1}},
    )


def test_threads_share_out_the_stock():
    deck = game(5_000)
    world, interval = deck.dealer(0), sys.getswitchinterval()
    players = [deck.dealer(seed, world=world) for seed in range(4)]
    players[0].on_hit(lambda *_: players[1].left("boss"))
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert sum(pool.map(lambda dealer: sum(crowns(dealer) for _ in range(2_000)), players)) == 5_000
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("world", [game().dealer(0), DECK, "earth"])
def test_a_world_is_a_dealer_of_the_same_deck(world):
    with pytest.raises(lw.UsageError, match="another dealer of the same deck"):
        DECK.dealer(1, world=world)


def test_check_knows_a_scope_that_shares_nothing():
    deck = lw.Deck({"t": Table([Entry(table="u")], scope="world"), "u": [Entry("crown", stock=1)]})
    assert ([each.kind for each in lw.check(deck).warnings], lw.check(game()).warnings) == (["idle-scope"], [])


def test_a_players_save_is_refused_without_a_world(tmp_path):
    world = DECK.dealer(0)
    ann = DECK.dealer(1, world=world)
    crowns(ann)
    ann.save(tmp_path / "ann.json")
    for saved in (ann.save(), ann.fork("zone").save(), tmp_path / "ann.json"):
        with pytest.raises(lw.SaveError, match='in a world, and alone would get their own "relics"'):
            DECK.dealer(saved=saved)
    assert (ann.save()["format"], world.save()["format"]) == (3, 2)
    assert crowns(DECK.dealer(saved=copy.copy(ann).save())) == 0  # a copy has the world's state in it
    assert game(scope=None).dealer(saved=ann.save()).misses("boss") == {"pity": 1}
