import contextlib
import copy
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lootwright as lw
from lootwright import Entry, Table

STORED = Path(__file__).parent / "stored"
DECK = lw.load(STORED / "deck.yaml")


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
    assert dealer.save() == json.loads((STORED / "save-1.json").read_text())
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
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade"),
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


@pytest.mark.filterwarnings("ignore:.*does not use")
@settings(max_examples=600)
@given(
    st.data(),
    st.sampled_from([None, True, -1, 0, 7, 2**61, 2**80, 1.5, "", "x", "chest", "1/0", [], ["x"], {}, {"x": 1}]),
)
def test_any_change_to_a_save_is_refused_or_rolls(data, value):
    saved = json.loads((STORED / "save-1.json").read_text())
    holder, key = data.draw(st.sampled_from(list(spots(saved))))
    holder[key] = value
    with contextlib.suppress(lw.SaveError):
        dealer = DECK.dealer(saved=saved)
        assert future(DECK.dealer(saved=dealer.save())) == future(dealer)
