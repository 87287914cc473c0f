"""Each balance tool, on cooldowns, stable tables, pools of dice and cards that read their parts."""

import pytest

import lootwright as lw
from lootwright import Entry, Table


def tunes(cooldown=2, weight=3):
    return lw.Deck({"t": Table([Entry("a", weight), *"bcd"], cooldown=cooldown)})


def shop(weight=1, dice="1d6!"):
    return lw.Deck({"t": Table([Entry("a", weight, quantity=dice), *"bcd"], picks=2, distinct=True, stable=True)})


def item(kind="base.kind", price="2 * base.price"):
    card = Table(slots={"base": "bases", "mark": {"table": "marks", "with": {"kind": kind}}}, values={"price": price})
    bases = [Entry("axe", data={"kind": "arm", "price": 3}), Entry("cap", data={"kind": "hat", "price": 1})]
    return lw.Deck({"t": card, "bases": bases, "marks": {"keen": "9 if kind == 'arm' else 1", "old": 1}}, {"kind": ""})


def log(deck):
    dealer = deck.dealer(1)
    return [dealer.roll("t") for _ in range(2_000)]


PAIRS = {
    "cooldown": (tunes(), tunes(cooldown=1)),
    "stable": (shop(), shop(weight=2)),
    "dice": (shop(), shop(dice="1d6")),
    "with": (item(), item(kind="base.name")),
}


@pytest.mark.parametrize(("deck", "other"), PAIRS.values(), ids=PAIRS)
def test_an_audit_tells_them_apart(deck, other):
    assert (lw.audit(deck, log(deck), "t").passed, lw.audit(deck, log(other), "t").passed) == (True, False)


@pytest.mark.parametrize(("deck", "other"), PAIRS.values(), ids=PAIRS)
def test_a_diff_finds_a_figure_that_moves(deck, other):
    assert lw.diff(deck, other).changes
    assert not lw.diff(deck, deck).differs


def test_a_diff_does_not_pass_over_a_cards_values():
    assert lw.diff(item(), item(price="3 * base.price")).differs


@pytest.mark.parametrize(("deck", "name"), [(tunes(), "a"), (shop(), "a"), (item(), "keen")])
def test_a_simulation_agrees_with_the_odds(deck, name):
    found = lw.simulate(deck, "t", trials=20_000, rolls=3, seed=1)[name].mean
    assert found == pytest.approx(deck.odds("t", rolls=3)[name].mean, rel=0.03)


def test_a_weight_is_tuned_through_a_slots_inputs():
    assert lw.tune(item(), "t", "old", chance="50%").deck.odds("t")["old"].chance == pytest.approx(0.5, rel=0.01)
