"""Events, mixes and full sets in `expect`, `tune` and `simulate`."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import lootwright as lw
from tests.odds.test_events import BOTH, DECK

DAY = {"kill": 3, "ring": 1}


def with_checks(*checks):
    return lw.Deck(DECK.tables, DECK.inputs, expect=checks)


@pytest.mark.slow
def test_simulate_agrees_with_the_odds_however_it_is_shared():
    options = {"event": BOTH, "card": "ring", "given": "count('gold')", "trials": 40_000, "seed": 1}
    seen, odds = lw.simulate(DECK, DAY, **options), DECK.odds(DAY)
    assert seen.event.chance == pytest.approx(odds.event(BOTH, card="ring", given="count('gold')").chance, abs=0.01)
    assert seen["gold"].mean == pytest.approx(9, abs=0.1)
    with ThreadPoolExecutor(2) as pool:
        assert lw.simulate(DECK, DAY, executor=pool, **options).event.chance == seen.event.chance


def test_an_event_leaves_a_simulation_as_it_was():
    plain, watched = (lw.simulate(DECK, "kill", trials=500, seed=1, event=event) for event in (None, BOTH))
    assert plain["gold"].mean == watched["gold"].mean
    with pytest.raises(lw.LootwrightError, match="had no event"):
        plain.event  # noqa: B018
    with pytest.raises(lw.LootwrightError, match="card goes with an event"):
        lw.simulate(DECK, "kill", card="ring")


def test_tune_an_event_of_a_mix():
    tuned = lw.tune(DECK, DAY, event=BOTH, card="ring", chance="70%", entry="of fire").deck
    assert tuned.odds(DAY).event(BOTH, card="ring").chance == pytest.approx(0.7)
    with pytest.raises(lw.LootwrightError, match="2 entries could be tuned"):
        lw.tune(DECK, DAY, event=BOTH, chance="70%")


def test_tune_a_full_set():
    tuned = lw.tune(DECK, "kill", collect=["life", "gold"], until=5, entry="of life").deck
    assert tuned.odds("kill").collect(["life", "gold"]).mean == pytest.approx(5)


@pytest.mark.parametrize(
    ("check", "finding"),
    [
        ({"table": "ring", "event": BOTH, "chance": "1/6"}, None),
        ({"table": "kill", "event": BOTH, "card": "ring", "given": "count('ring') == 1", "chance": "1/6"}, None),
        ({"mix": {"ring": 2}, "item": "ring", "mean": 2}, None),
        ({"table": "ring", "collect": ["life", "of fire"], "chance": "1/6"}, None),
        ({"mix": DAY, "event": BOTH, "until": "5..6"}, 'from "3 × kill + 1 × ring" is 1.'),
        ({"table": "ring", "event": "count('lfe')", "chance": "1/6"}, 'no item or tag "lfe"'),
    ],
)
def test_expect(check, finding, tmp_path):
    deck = with_checks(check)
    errors = [str(each) for each in lw.check(deck).remarks if each.kind == "expect"]
    assert [finding in each for each in errors] == [True] * (finding is not None), errors
    for name in ("deck.yaml", "deck.toml", "deck.db"):
        lw.save(deck, tmp_path / name)
        assert lw.load(tmp_path / name).expect[0].given.items() >= deck.expect[0].given.items()


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ({"table": "ring", "event": "count('life') and", "chance": "1/6"}, "ends too soon"),
        ({"table": "ring", "mix": DAY, "item": "gold", "mean": 1}, "a table or a mix"),
        ({"mix": {"kil": 1}, "item": "gold", "mean": 1}, 'no table "kil"'),
        ({"table": "ring", "item": "gold", "card": "ring", "mean": 1}, "card goes with an event"),
        ({"table": "ring", "event": BOTH, "mean": 1}, "only an item or a tag has a mean"),
        ({"table": "ring", "collect": ["lfe"], "until": 1}, 'no item or tag "lfe"'),
    ],
)
def test_mistakes_in_expect(check, message):
    with pytest.raises(lw.DeckError, match=message):
        with_checks(check)
