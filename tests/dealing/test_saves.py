import contextlib
import copy
import json
import pickle
from collections import Counter
from http import HTTPStatus
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright import Entry, Table
from lootwright.dungeon import Cell

STORED = Path(__file__).parent / "stored"
DECK = lw.load(STORED / "deck.yaml")
NESTED = lw.Deck(
    {
        "vault": [Entry(table=Table([Entry("crown", stock=2), "dust"]), chance="100%"), Entry(table="relic")],
        "relic": Table([Entry("idol", data={1: (2, [3]), "map": {"tuple": []}})], once=True),
    },
    include=[DECK],
)


def played(rolls, seed="stored"):
    dealer = DECK.dealer(seed).fork("player 1")
    dealer.override("chest", "gold", weight=2.5)
    dealer.override("weapons", "axe", enabled=False)
    dealer.force("shop", "rope")
    for _ in range(rolls):
        dealer.roll("chest")
    return dealer


def future(dealer):
    return [str(drop) for table in ("chest", "hero", "shop", "cards") * 8 for drop in dealer.roll(table, level=2)]


@pytest.mark.parametrize(
    "duplicate",
    [
        lambda dealer: DECK.dealer(saved=json.loads(json.dumps(dealer.save()))),
        lambda dealer: pickle.loads(pickle.dumps(dealer)),
        copy.copy,
        copy.deepcopy,
    ],
)
@given(rolls=st.integers(0, 15), seed=st.integers(0, 2**70))
@settings(max_examples=25)
def test_it_goes_on_as_if_it_had_never_stopped(duplicate, rolls, seed):
    twin = duplicate(dealer := played(rolls, seed))
    assert future(twin) == future(dealer) == future(played(rolls, seed))
    assert future(twin.fork(2)) == future(dealer.fork(2))
    assert twin.save() == dealer.save()


def test_a_save_of_format_1_opens_whole():
    dealer = DECK.dealer(saved=STORED / "save-1.json")
    assert dealer.save() == json.loads((STORED / "save-1.json").read_text()) | {"format": 2}
    assert future(dealer) == json.loads((STORED / "save-1-future.json").read_text())


def test_a_save_holds_only_what_was_touched():
    dealer = lw.Deck({"t": [Entry(f"card {n}", stock=1) for n in range(5_000)], "u": ["a"]}).dealer(1)
    card = dealer.pick("t")
    dealer.left("u")
    assert dealer.save()["tables"].keys() == {"t"}
    assert dealer.save()["tables"]["t"]["hits"] == {card: 1}


def test_a_save_outlives_a_patch(deck):
    old = deck("t: {entries: [{item: a, always: true, stock: 2}, {item: b, chance: misses > 9}]}").dealer(1)
    for _ in range(3):
        old.roll("t")
    patched = deck(
        "t: {entries: [{item: new, chance: prd(1%), stock: 1}, {item: b, weight: misses}, {item: a, stock: 5}]}"
    )
    dealer = patched.dealer(saved=old.save())
    assert (dealer.left("t"), dealer.misses("t")) == ({"new": 1, "a": 3}, {"new": 0, "b": 3})


def test_state_for_what_is_gone_is_reported_and_kept(deck):
    saved = played(9).save()
    patched = deck("chest: {entries: [{item: sceptre, stock: 3}]}")
    with pytest.warns(UserWarning, match='"crown" of table "chest"'):
        dealer = patched.dealer(saved=saved)
    assert dealer.left("chest") == {"sceptre": 3}
    assert dealer.orphans["chest"]["hits"] == saved["tables"]["chest"]["hits"]
    assert dealer.save() == saved
    dealer.roll("chest")
    with pytest.warns(UserWarning, match="sceptre"):
        assert DECK.dealer(saved=dealer.save()).left("chest") == played(9).left("chest")


def test_a_pool_that_a_patch_left_empty_refills(deck):
    old = deck("t: {refill: empty, entries: [{item: a, stock: 2}]}").dealer(1)
    old.roll("t")
    assert deck("t: {refill: empty, entries: [{item: a, stock: 1}]}").dealer(saved=old.save()).pick("t") == "a"


class Nameless:
    pass


def test_objects_need_an_id_to_be_saved_but_not_to_be_pickled():
    things = [Nameless(), Nameless()]
    dealer = lw.Deck({"t": Table([Entry(thing, stock=1) for thing in things], once=True)}).dealer(1)
    dealer.roll("t")
    with pytest.raises(lw.SaveError, match='id="crown"'):
        dealer.save()
    assert pickle.loads(pickle.dumps(dealer)).left("t") == dealer.left("t")

    game = lw.Deck({"t": Table([Entry(thing, id=str(n)) for n, thing in enumerate(things)], once=True)})
    dealer = game.dealer(1)
    assert dealer.pick("t") is game.dealer(saved=dealer.save()).pick("t")


def test_a_kept_object_is_never_taken_for_its_namesake():
    things = [{"name": "sword", "damage": damage} for damage in range(9)]
    dealer = lw.Deck({"t": Table(things, once=True)}).dealer(1)
    assert dealer.pick(table="t") == pickle.loads(pickle.dumps(dealer)).pick("t") != things[0]
    with pytest.raises(lw.SaveError, match="no name of its own"):
        dealer.save()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:50], "not whole JSON"),
        (lambda text: "", "not whole JSON"),
        (lambda text: "[" * 100_000, "not whole JSON"),
        (lambda text: "{}", "not a dealer's save"),
        (lambda text: text.replace('"format": 1', '"format": 4'), "Upgrade"),
        (lambda text: text.replace('"crown": ', '"crown": -'), "damaged at /tables/chest/hits/crown"),
        (lambda text: text.replace('"hits"', '"hats"'), "damaged at /tables/cards/hats"),
    ],
)
def test_a_damaged_or_newer_save_is_refused(write, change, words):
    path = write(change((STORED / "save-1.json").read_text()), "save.json")
    with pytest.raises(lw.SaveError, match=f"save.json: .*{words}|{words}"):
        DECK.dealer(saved=path)


def test_another_seed_is_refused():
    with pytest.raises(lw.SaveError, match="has the seed stored, not 5"):
        DECK.dealer(5, saved=STORED / "save-1.json")


def spots(value):
    for key, each in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from spots(each)


@pytest.mark.filterwarnings("ignore:the save has")
@settings(max_examples=1000)
@given(
    st.data(),
    st.sampled_from([None, True, -1, 0, 7, 2**61, 2**80, 1.5, "", "x", "chest", "1/0", [], ["x"], {}, {"x": 1}]),
)
def test_any_change_to_a_save_is_refused_or_rolls(data, value):
    name, game = data.draw(st.sampled_from([("save-1.json", DECK), ("save-2.json", NESTED)]))
    saved = json.loads((STORED / name).read_text())
    holder, key = data.draw(st.sampled_from(list(spots(saved))))
    holder[key] = value
    with contextlib.suppress(lw.SaveError):
        dealer = game.dealer(saved=saved)
        assert future(game.dealer(saved=dealer.save())) == future(dealer)


def test_a_save_of_format_2_opens_whole():
    dealer = NESTED.dealer(saved=STORED / "save-2.json")
    assert dealer.save() == json.loads((STORED / "save-2.json").read_text())
    assert dealer.left("vault/1") == {"crown": 1}
    assert dealer.roll("relic")[0].data == {1: (2, [3]), "map": {"tuple": []}}
    assert future(dealer.forks["north"].forks["1"]) == json.loads((STORED / "save-2-future.json").read_text())


CROWN = lw.Deck({"t": [Entry("crown", chance="100%", stock=1), Entry("gold", quantity="1..1000000")]})


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
@pytest.mark.parametrize("keep", [False, True])
def test_forks_that_are_copied_together_still_share_their_stock(duplicate, keep):
    parent = CROWN.dealer(1)
    family = [parent.fork(1, keep=keep), parent, parent.fork(2, keep=keep).fork(3)]
    family[0].roll("t", exclude="crown")
    twins = duplicate(family)
    rolled = [dealer.roll("t") for dealer in twins]
    assert [drop.item for drops in rolled for drop in drops].count("crown") == 1
    assert rolled == [dealer.roll("t") for dealer in family]
    assert (twins[1].fork(1, keep=True) is twins[0]) == keep


def test_a_fork_that_is_copied_alone_shares_nothing():
    parent = CROWN.dealer(1)
    for duplicate in (copy.copy, copy.deepcopy):
        duplicate(parent.fork(1)).roll("t")
    assert parent.left("t") == {"crown": 1}


def test_kept_forks_are_saved_with_their_parent():
    def zones(dealer):
        return [dealer, dealer.fork("north", keep=True), dealer.fork(7, keep=True).fork("cave", keep=True)]

    dealer = CROWN.dealer(1)
    assert dealer.fork("north", keep=True).roll("t", only="gold") == dealer.fork("north").roll("t", only="gold")
    for zone in zones(dealer):
        zone.roll("t", only="gold")
    with pytest.warns(UserWarning, match='table "t"'):
        patched = lw.Deck({"other": ["x"]}).dealer(saved=json.loads(json.dumps(dealer.save())))
    later = CROWN.dealer(saved=patched.save())
    assert [zone.roll("t") for zone in zones(later)] == [zone.roll("t") for zone in zones(dealer)]
    del later.forks["7"]
    assert list(later.save()["forks"]) == ["north"]


def test_a_kept_fork_has_one_key_as_a_number_and_as_text():
    dealer = DECK.dealer(1)
    fork = dealer.fork(7, keep=True)
    assert 7 in dealer.forks
    assert dealer.forks[7] is dealer.forks["7"] is fork
    del dealer.forks[7]
    assert (dealer.forks, "forks" in dealer.save()) == ({}, False)


@pytest.mark.parametrize(
    "data",
    [
        *({1: 10}, {"a": (1, 2)}, [{None: {(1, "b"): [True]}}], {"map": [[1, 2]]}, (), 5),
        *({"rank": HTTPStatus.OK, HTTPStatus.GONE: 200}, [Cell(0, 1, 2)], Counter(ore=2)),
    ],
)
def test_kept_data_comes_back_as_it_was(data):
    game = lw.Deck({"t": Table([Entry("a", data=data)], once=True)})
    dealer = game.dealer(1)
    dealer.roll("t")
    assert repr(game.dealer(saved=json.loads(json.dumps(dealer.save()))).roll("t")[0].data) == repr(data)


@pytest.mark.parametrize("table", ["t: {once: true, entries: [{table: u}]}", "t: {once: true, slots: {part: u}}"])
def test_a_kept_item_that_a_patch_removed_is_set_aside(deck, table):
    game, patched = deck(table, "u: {entries: [old]}"), deck(table, "u: {entries: [new]}", "v: {entries: [old]}")
    dealer = game.dealer(1)
    first = dealer.roll("t")
    with pytest.warns(UserWarning, match='does not use.*"old" of table "t"'):
        later = patched.dealer(saved=dealer.save())
    assert game.dealer(saved=later.save()).roll("t") == first
    assert "new" in str(later.roll("t"))


def test_a_kept_item_that_a_hook_added_stays(deck):
    game = deck("t: {once: true, entries: [{table: u}]}", "u: {entries: [a]}")
    dealer = game.dealer(1)
    dealer.after_roll(lambda _, __, drops: drops.append(lw.Drop("bonus")), "u")
    first, saved = dealer.roll("t"), dealer.save()
    assert game.dealer(saved=saved).roll("t") == first
    del saved["tables"]["t"]["kept"][1]["added"]
    with pytest.warns(UserWarning, match='given until a refill: "bonus"'):
        assert game.dealer(saved=saved | {"format": 1}).roll("t") == first


def test_a_refill_reaches_stock_that_is_set_aside(deck):
    game = deck("t: {refill: zone, entries: [{item: a, stock: 1}]}")
    dealer = game.dealer(1)
    dealer.roll("t")
    with pytest.warns(UserWarning, match="does not use"):
        patched = deck("t: {refill: zone, entries: [b]}").dealer(saved=dealer.save())
    patched.refill("zone")
    assert game.dealer(saved=patched.save()).left("t") == {"a": 1}
