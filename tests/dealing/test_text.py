"""Text, and cards that read their parts."""

import json
import pickle
from collections import Counter
from fractions import Fraction

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.formulas import Template

ITEM = """
inputs: {kind: any}
tables:
  magic item:
    slots:
      base: bases
      prefix: {table: prefixes, with: {kind: base.kind}}
    values: {price: 2 * base.price + prefix.price}
    text: "{prefix} {base}, worth {price} gp"
  bases:
    entries:
      - {item: Sword, data: {kind: weapon, price: 10}}
      - {item: Helm, data: {kind: armour, price: 4}}
      - {item: Ring, data: {kind: jewel, price: 50}}
  prefixes:
    entries:
      - {item: Keen, when: kind == 'weapon', values: {price: 1d2}}
      - {item: Sturdy, when: kind == 'armour', data: {price: 3}}
      - {nothing: true, when: kind == 'armour'}
"""


def text_of(text, tables=None, **keys):
    (drop,) = lw.Deck({"t": [Entry("x", text=text, **keys)], **(tables or {})}, {"level": 3}).dealer(1).roll("t")
    return drop.text


def test_a_card_reads_its_parts_and_never_takes_one_that_leaves_no_way_on(write):
    deck = lw.load(write(ITEM))
    dealer = deck.dealer(1)
    drops = [dealer.roll("magic item")[0] for _ in range(300)]
    assert {(drop.text, drop.data["price"]) for drop in drops} == {
        ("Keen Sword, worth 21 gp", 21), ("Keen Sword, worth 22 gp", 22), ("Sturdy Helm, worth 11 gp", 11), ("Helm, worth 8 gp", 8)
    }  # fmt: skip
    odds = deck.odds("magic item", fractions=True)
    assert (odds["Keen"].chance, odds["Sturdy"].chance, odds["Ring"].chance) == (Fraction(1, 2), Fraction(1, 4), 0)
    assert odds.mean_of("price") == Fraction(21 + 22 + 11 + 8, 4)


def test_an_estimate_too_counts_a_cards_price_in_place_of_its_parts(write):
    low, high = lw.load(write(ITEM)).odds("magic item", max_states=2).mean_of("price").interval
    assert 14.5 < low < 15.5 < high < 16.5


def test_the_mean_of_a_sum_over_many_slots_is_exact():
    affixes = [Entry(f"affix {at}", values={"price": f"{at} + 1d6"}) for at in range(60)]
    values = {"bonus": "a.price * b.price", "price": "7 - (bonus - c.price) + d.price + 2 * e.price - f.price + 1d2"}
    deck = lw.Deck({"t": Table(slots=dict.fromkeys("abcdef", "affixes"), values=values), "affixes": affixes})
    mean = deck.odds("t").mean_of("price")
    assert (type(mean), mean) == (float, pytest.approx(7 - 33 * 33 + 3 * 33 + 1.5))


def test_several_drops_in_a_slot_and_none():
    gems = [
        Entry("opal", chance="100%", quantity=2, tags=["b", "a"], data={"price": 0.1, "cut": "round", "marks": [1]}),
        Entry("jade", chance="100%", tags=["a", "c"], data={"price": 0.2, "cut": "flat", "marks": [1]}),
        Entry("glass", chance="100%"),
    ]
    values = {key: f"gems.{key}" for key in ("name", "tags", "quantity", "price", "cut", "marks")}
    tables = {
        "t": Table(slots={"gems": "gems"}, values=values),
        "gems": [Entry(table="all", chance="luck")],
        "all": gems,
    }
    dealer = lw.Deck(tables, {"luck": 1}).dealer(1)
    assert dealer.roll("t")[0].data == {
        "name": "opal",
        "tags": ["a", "b", "c"],
        "quantity": 4,
        "price": 0.3,
        "cut": "round",
        "marks": [1, 1],
    }
    assert dealer.roll("t", luck=0)[0].data == {
        "name": "",
        "tags": [],
        "quantity": 0,
        "price": 0,
        "cut": "",
        "marks": [],
    }


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        (
            "{{level}} is {level}, {level / 9} {-level / 2} {level > 1} {[1, 'a']}",
            "{level} is 3, 0.333333 -1.5 true 1 a",
        ),
        ("{'}'} {capital(a('owl'))} {capital('élan')} {capital('ßa')}", "} An owl Élan ßa"),
        ("{none} {none} big {none} axe {none}, {none}! {none}", "big axe,!"),
        ("{two} / {join(two, ', ')} / {join(two, '')} / {a(none)}.", "ka ka / ka, ka / kaka /."),
        ("{first name} the {capital(first name)}", "ann the Ann"),
    ],
)
def test_braces(text, filled):
    assert (
        text_of(text, {"none": [Entry(nothing=True)], "two": Table(["ka"], picks=2), "first name": ["ann"]}) == filled
    )


def test_articles():
    words = "an axe, a sword, a unicorn, an umbrella, an hour, a horn, a European, a one-eyed cat, an onyx, an 8 ft pole, an 11, a 110, an Urn, a utensil, an unidentified ring"
    assert [Template("{a(x)}").evaluate({"x": each.partition(" ")[2]}) for each in words.split(", ")] == words.split(
        ", "
    )


def test_a_name_is_a_value_before_it_is_an_input_and_a_table_last():
    tables = {name: ["table"] for name in ("level", "roll", "quantity", "own", "other")}
    entry = Entry(
        "x",
        quantity=2,
        values={"own": 5},
        data={"size": "big", "other": 1},
        text="{level} {roll} {quantity} {own} {size} {other}",
    )
    deck = lw.Deck({"t": Table([entry], let={"roll": 7}), **tables}, {"level": 3})
    assert deck.dealer(1).roll("t")[0].text == "3 7 2 5 big table"


def test_a_table_in_a_text_is_one_part_and_counts_in_the_odds():
    comb = Entry(
        "art",
        quantity="2 + misses",
        tags=["art"],
        values={"price": "10 * stone.price"},
        text="{stone} on {stone}: {price}",
    )
    deck = lw.Deck(
        {"t": [comb, "dust"], "stone": [Entry("jade", 3, data={"price": 1}), Entry("opal", data={"price": 5})]}
    )
    drops = [drop for seed in range(60) for drop in deck.dealer(seed).roll("t") if drop.item == "art"]
    assert {str(drop) for drop in drops} == {"jade on jade: 10 x2", "opal on opal: 50 x2"}
    assert (drops[0].tags, list(drops[0].parts), drops[0].entry.text) == ({"art"}, ["stone"], comb.text)
    odds = deck.odds("t", fractions=True)
    assert (odds["opal"].chance, odds["art"].mean, odds.mean_of("price")) == (Fraction(1, 8), 1, 20)
    assert deck.top_tables == ["t"]


def test_a_grammar_may_reach_itself_if_it_ends():
    def grammar(weight):
        return lw.Deck({"name": [Entry("more", weight, text="la{name}"), Entry("end", text="n")]})

    dealer = grammar(1).dealer(1)
    assert 250 < Counter(dealer.roll("name")[0].text for _ in range(1200))["lan"] < 350
    assert grammar(1).odds("name")["more"].mean == pytest.approx(1)
    with pytest.raises(lw.DeckError, match="would not end"):
        lw.Deck({"name": [Entry("more", text="la{name}")]})


def test_a_text_cannot_double_without_end():
    tables = {f"t{at}": Table(text=f"{{t{at + 1}}}{{t{at + 1}}}") for at in range(60)}
    with pytest.raises(lw.RollError, match="longer than the limit of 100,000"):
        lw.Deck(tables | {"t60": ["x"]}).dealer(1).roll("t0")


def test_a_text_is_kept_saved_pickled_and_printed(run, write):
    path = write(
        "tables: {t: {once: true, entries: [{item: '{gold}', quantity: 7, text: '{quantity} coins of {1d1000}'}, {item: '{a}', chance: 100%}]}}"
    )
    deck = lw.load(path)
    dealer = deck.dealer(1)
    coins, other = drops = dealer.roll("t")
    assert (
        deck.dealer(saved=json.loads(json.dumps(dealer.save()))).roll("t") == pickle.loads(pickle.dumps(drops)) == drops
    )
    assert (coins.item, other.text, coins == lw.Drop("{gold}", 7)) == ("{gold}", "{a}", False)
    assert run("roll", path, "--seed", 1).stdout == f"{coins.text}, {{a}}\n"
    assert [each.get("text") for each in json.loads(run("roll", path, "--seed", 1, "--json").stdout)] == [
        coins.text,
        None,
    ]
    assert run("roll", path, "--seed", 1, "--csv").stdout.splitlines()[1].endswith(coins.text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "base.kind}",
            "base.knid}",
            ':7:46: table "magic item": no part of slot "base" has "knid"(.|\n)*Did you mean "kind"',
        ),
        ("base.kind}", "prefix.name}", 'slot "prefix" is not filled yet'),
        ("base.kind}", "base.price}", 'input "kind" is text'),
        ("{kind: base", "{knid: base", 'there is no input "knid"'),
        ("base.kind}", "1d6}", "dice and ranges are not allowed"),
        ("with:", "wiht:", 'a slot has a "table", and may have'),
        ("2 * base.price", "2 * bsae.price", 'there is no slot "bsae" to read here(.|\n)*Did you mean "base"'),
        ("{price} gp", "{prise} gp", ':9:36: .* there is no slot, value, input or table "prise"'),
        ("{price} gp", "{price gp", 'this "{" has no partner'),
        ('"{prefix} {base}, worth {price} gp"', "{prefix}", "in quotes"),
        ("{nothing: true,", "{nothing: true, text: x,", "only an item has a text"),
        ("  bases:\n", "  bases:\n    text: x\n", 'only a card or an entry has "text"'),
        ("  bases:\n", "  lone: {text: '{bass}'}\n  bases:\n", ':10:18: table "lone"(.|\n)*Did you mean "bases"'),
        ("base.kind}", "base}", "write base.name"),
        ("2 * base.price", "2 * base", "write base.name"),
        ("{price} gp", "{red|blue} gp", "Make a table of the choices"),
    ],
)
def test_mistakes(write, old, new, message):
    with pytest.raises(lw.DeckError, match=message) as caught:
        lw.load(write(ITEM.replace(old, new)))
    assert len(caught.value.problems) == 1


def test_stacking(run, write):
    drops = [
        lw.Drop("gold", 2),
        lw.Drop("gem", data={"cut": [1]}),
        lw.Drop("gold", 3),
        lw.Drop("gem", data={"cut": [2]}),
        lw.Drop("gem", data={"cut": [1]}),
    ]
    drops += [
        lw.Drop("gold", tags=["cursed"]),
        lw.Drop("gold", text="a coin"),
        *[lw.Drop("kit", parts={"a": [lw.Drop(each)]}) for each in "xyx"],
    ]
    assert [(drop.item, drop.quantity) for drop in lw.stack(drops)] == [
        ("gold", 5),
        ("gem", 2),
        ("gem", 1),
        ("gold", 1),
        ("gold", 1),
        ("kit", 2),
        ("kit", 1),
    ]
    assert drops[0].quantity == 2
    assert run("roll", write("tables: {t: {picks: 4, entries: [gold]}}"), "--stack").stdout == "gold x4\n"


@pytest.mark.parametrize(
    ("price", "sides", "quantity", "mean"),
    [("p.price", 1000, 1, 2002), ("p.price + 1 + p.price", 3, 1, 17), ("1 - p.price", 3, 1, -7), ("p.price", 3, 5, 8)],
)
def test_the_mean_of_parts_that_are_only_added_up(price, sides, quantity, mean):
    parts = Table([Entry(name, quantity=quantity, values={"price": f"1..{sides}"}) for name in "abc"], picks=4)
    deck = lw.Deck({"t": Table(slots={"p": "parts"}, values={"price": price}), "parts": parts})
    assert deck.odds("t", fractions=True).mean_of("price") == mean


def test_the_plain_output_keeps_lines_and_joiners_and_nothing_that_a_terminal_obeys(run, write):
    path = write(json.dumps({"tables": {"t": {"text": "می\u200cخواهم\n{1 + 1}\x1b[2J\n"}}}), "deck.json")
    assert run("roll", path, "--seed", 1, "-n", 2).stdout == "می\u200cخواهم\n2?[2J\n" * 2


def test_a_table_may_be_just_a_text():
    deck = lw.Deck({"band": Table(values={"size": "2 + 1d1"}, text="{size} goblins"), "t": Table(text="See {band}.")})
    assert (deck.dealer(1).roll("t")[0].text, deck.odds("t").mean_of("size")) == ("See 3 goblins.", 3)


@pytest.mark.parametrize("max_states", [None, 1])
def test_an_entrys_own_data_counts_in_place_of_its_parts(max_states):
    metals = [Entry(name, data={"price": 7}) for name in ("gold", "tin")]
    deck = lw.Deck({"t": [Entry("ring", data={"price": 100}, text="{metal} ring")], "metal": metals})
    assert deck.odds("t", **({"max_states": max_states} if max_states else {})).mean_of("price") == 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{quantity} {metal} coins", ["5 tin coins"]),
        ("coins of {1d1}", ["coins of 1 x5"]),
        ("{quantity} coins of {1d1}", ["2 coins of 1", "3 coins of 1"]),
        ("{quantity} coins of {level}", ["2 coins of 1", "3 coins of 1"]),
    ],
)
def test_a_stack_never_tells_a_wrong_quantity(text, expected):
    coins = [Entry("coin", chance="100%", quantity=each, text=text) for each in (2, 3)]
    drops = lw.Deck({"t": coins, "metal": ["tin"]}, {"level": 1}).dealer(1).roll("t")
    assert (list(map(str, lw.stack(drops))), [drop.quantity for drop in drops]) == (expected, [2, 3])


@pytest.mark.parametrize("drops", [None, ["gold"]])
def test_only_drops_stack(drops):
    with pytest.raises(lw.UsageError, match="list of drops"):
        lw.stack(drops)


def test_check_knows_braces_in_an_item():
    deck = lw.Deck({"t": ["a {animal}", "{b}"], "animal": ["fox"]})
    assert [each.kind for each in lw.check(deck).warnings] == ["mistaken-item"]
