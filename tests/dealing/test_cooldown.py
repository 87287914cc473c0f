from fractions import Fraction

import pytest

import lootwright as lw
from lootwright import Entry, Table

TUNES = lw.Deck({"t": Table(list("abcde"), cooldown=3)})


def test_not_one_of_the_last_three():
    dealer = TUNES.dealer(1)
    picks = [dealer.pick("t") for _ in range(500)]
    assert all(len(set(picks[at : at + 4])) == 4 for at in range(497))
    assert any(picks[at] == picks[at + 4] for at in range(496))


def test_the_odds_and_a_save_start_from_the_waits():
    dealer = TUNES.dealer(1)
    waiting = {dealer.pick("t") for _ in range(3)}
    later = TUNES.dealer(saved=dealer.save())
    assert {item: each.chance for item, each in later.odds("t").items()} == dict.fromkeys(set("abcde") - waiting, 0.5)
    assert [later.weight("t", item) for item in waiting] == [0, 0, 0]
    assert [later.pick("t") for _ in range(20)] == [dealer.pick("t") for _ in range(20)]


def test_the_long_run_rate_is_that_of_a_renewal_process():
    deck = lw.Deck({"t": [Entry("boss", chance="1/4", cooldown=5)]})
    assert deck.odds("t", fractions=True).long_run("boss") == Fraction(1, 5 + 4)


def test_a_patch_shortens_a_wait_and_a_failed_roll_does_not():
    def deck(cooldown):
        return lw.Deck(
            {
                "t": [Entry("a", chance="100%", cooldown=cooldown), Entry("b", quantity="1 / x")],
                "u": [Entry(table="t", quantity=2)],
            },
            {"x": 1},
        )

    dealer = deck(9).dealer(1)
    dealer.roll("t")
    with pytest.raises(lw.RollError):
        dealer.pick("u")
    assert dealer.save()["tables"]["t"]["waits"] == {"a": 9}
    assert deck(2).dealer(saved=dealer.save()).save()["tables"]["t"]["waits"] == {"a": 2}


def test_a_card_knows_what_will_be_ready_for_its_later_slots():
    dealer = lw.Deck({"t": Table(slots=dict.fromkeys("wxyz", "tune")), "tune": Table(list("abc"), cooldown=2)}).dealer(
        1
    )
    parts = [drop.part(slot) for _ in range(9) for drop in dealer.roll("t") for slot in "wxyz"]
    assert parts == parts[:3] * 12


@pytest.mark.parametrize(
    ("table", "is_emptied"),
    [
        (Table(list("abc"), cooldown=2), False),
        (Table(list("abc"), cooldown=3), True),
        (Table(list("abcd"), cooldown=2, picks=2), True),
        (Table(list("abcde"), cooldown=2, picks=2), False),
        (Table(["a", Entry("b", cooldown=0)], cooldown=9), False),
        (Table([Entry("a", cooldown=1), Entry("b", cooldown=2)]), True),
    ],
)
def test_check_knows_when_a_table_is_left_empty(table, is_emptied):
    deck = lw.Deck({"t": table})
    assert any(not dealer.roll("t") for dealer in map(deck.dealer, range(50)) for _ in range(20)) == is_emptied
    assert [remark.kind for remark in lw.check(deck).warnings] == ["cooldown"] * is_emptied
