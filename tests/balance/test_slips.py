"""What can only be a slip is refused, what is likely one is reported, and what is meant passes."""

import pytest

import lootwright as lw

INPUTS = {"level": 1, "luck": 0, "now": 0, "price": 10, "kind": "weapon"}


def deck(*entries, **others):
    return lw.Deck({"t": {"entries": list(entries)}, **others}, INPUTS)


def slips(deck):
    return [each for each in lw.check(deck).remarks if each.kind in ("percent", "misspelt", "decimal-comma", "mistaken-item")]  # fmt: skip


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        *[({"when": f"now < {date}"}, "looks like a date") for date in ("2027-1-5", "15-01-2027", "2027/1/15", "1/15/2027")],
        ({"chance": "20 if level > 5 else 5"}, "a chance of 20 is more than 1.*\n.*\n.*\nWrite 20%"),
        ({"chance": "100% if misses >= 9 else 5"}, "a chance of 5 is more than 1"),
        ({"chance": "[0.5, 10, 20][level]"}, "a chance of 10 is more than 1"),
        ({"chance": "25 * level"}, r"comes to 2,500% with the default inputs\nFor 25%, write \(25 \* level\)%"),
        ({"chance": "25 * level", "when": "level > 9"}, "has no percent sign"),
        ({"chance": "5 + 6 * max(0, misses - 72)"}, "has no percent sign"),
        *[({"values": {"v": text}}, "looks like part of a number") for text in ("round(price * 1,5)", "max(0, price * 0,5)", "min(price, 1,000)", "max(1,05, price)")],
    ],
)  # fmt: skip
def test_what_can_only_be_a_slip_is_refused(keys, message):
    with pytest.raises(lw.DeckError, match=message):
        deck({"item": "a", **keys})


def test_a_percent_weight_that_makes_100_with_plain_ones_is_refused():
    with pytest.raises(lw.DeckError, match=r"weight 30% is 0\.3, beside a weight of 70"):
        lw.Deck({"t": {"a": "30%", "b": 70}})


def test_the_advice_gives_what_was_meant(write):
    assert deck({"item": "a", "chance": "(25 * level)%"}).odds(level=2)["a"].chance == 0.5
    text = "inputs: {price: 10}\ntables: {t: {entries: [{item: a, values: {cost: round(price * 1,5)}}]}}"
    with pytest.raises(lw.DeckError, match=r"part of a number, write 0\.5"):
        lw.load(write(text))
    assert lw.load(write(text.replace("1,5", "1.5"))).dealer(1).roll()[0].data == {"cost": 15}


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ([{"item": "a", "chance": "5 * luck"}], "500% when luck is 1"),
        ([{"item": "a", "chance": "5 * misses"}], "500% when misses is 1"),
        ([{"item": "a", "chance": "2.5 * level"}], "250% with the default inputs"),
        ([{"item": "a", "chance": "price"}], "1,000% with the default inputs"),
        ([{"item": "a", "weight": "30%"}, {"item": "b", "weight": 50}], "30% is 0.3, beside a weight of 50"),
        ([{"item": "a", "weight": "30%"}, {"item": "b", "weight": "20%"}], "add up to 50%, so 30% gives 60%"),
        ([{"item": "nothing"}, "a"], "write {nothing: true} in its place"),
        (["Nothing", "a"], 'an item called "Nothing"'),
        ([{"item": "a", "values": {"v": "round(price * 2,5)"}}], "write 2.5"),
        ([{"item": "a", "when": "kind == 'wepon'"}], 'Did you mean "weapon"'),
        ([{"item": "a", "when": "kind in ['Weapon', 'ring']"}], 'Did you mean "weapon"'),
        ([{"item": "a", "when": f"kind == '{it}'"} for it in ("armour", "armour", "armuor")], 'Did you mean "armour"'),
        ([{"item": it, "data": {key: 1}} for it, key in zip("abc", ("price", "price", "prise"), strict=True)], 'only "c" has the key "prise"'),
        ([{"item": it, "tags": [tag]} for it, tag in zip("abc", ("cursed", "cursed", "curse"), strict=True)], 'only "c" has the tag "curse"'),
    ],
)  # fmt: skip
def test_what_is_likely_a_slip_is_reported(entries, message):
    (found,) = slips(deck(*entries))
    assert (found.level, message in str(found)) == ("warning", True), found


def test_slips_in_the_parts_of_a_card_are_reported():
    bases = [{"item": "axe", "data": {"sort": "sword", "worth": 5}}, {"item": "cap", "data": {"sort": "helm", "wroth": 2}}]  # fmt: skip
    card = {
        "slots": {"base": "bases", "affix": {"table": "t", "with": {"kind": "base.sort"}}},
        "values": {"cost": "base.worth * (2 if base.sort == 'swor' else 1)"},
    }
    found = slips(deck({"item": "keen", "when": "kind == 'halm'"}, "plain", bases=bases, card=card))
    assert sorted(each.problem.fix for each in found) == [f'Did you mean "{it}"?' for it in ("helm", "sword", "worth")]


@pytest.mark.parametrize(
    "keys",
    [
        *[{"chance": text} for text in ("1/8/2048", "5% + 6% * misses", "misses - 8", "misses >= 9", "level / 10", "100 if misses > 8 else 5%")],
        *[{"chance": text} for text in ("150% if luck else 5%", "[5, 10, 20][level] / 100", "(20 if luck else 5)%", "prd(5%)", "min(100%, 2 * luck)")],
        *[{"values": {"v": text}} for text in ("round(price / 3,2)", "max(1,5)", "[0,1,10][level]", "2027 - 1 - 15", "max(level + 1,5)", "clamp(level,0,10)")],
        {"when": "kind in ['tier1', 'tier2', 'light', 'night', 'east', 'west']"},
        {"weight": "50%"},
    ],
)  # fmt: skip
def test_what_is_meant_passes(keys):
    assert slips(deck({"item": "a", **keys}, "b")) == []
