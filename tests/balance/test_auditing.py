import json
from collections import Counter

import pytest

import lootwright as lw
from lootwright.errors import UsageError


def boss(crown="2%", gold="2d6 * level", nothing=50):
    entries = [lw.Entry("sword", 20), lw.Entry("gold", 30, quantity=gold), lw.Entry(nothing=True, weight=nothing)]
    return lw.Deck({"boss": lw.Table([*entries, lw.Entry("crown", chance=crown)], picks=2)}, {"level": 1})


def pity(base="2%"):
    return lw.Deck(
        {"t": lw.Table([lw.Entry("rare", chance=f"100% if misses >= 29 else {base}"), "junk"], mode="first")}
    )


def rolled(deck, count, seed=1):
    dealer = deck.dealer(seed)
    return [dealer.roll() for _ in range(count)]


def failed(result):
    return {(each.name, each.test) for each in result.failures}


def test_a_fair_log_passes_and_a_halved_rare_rate_is_caught():
    assert lw.audit(boss(), rolled(boss(), 10_000)).passed
    result = lw.audit(boss(), rolled(boss(crown="1%"), 10_000))
    assert failed(result) == {("crown", "rate")}
    assert result.failures[0].expected == pytest.approx(200)


def test_false_alarms_are_corrected_for_the_number_of_items():
    deck = lw.Deck({"t": {f"item {number}": 1 for number in range(12)}})
    alarms = sum(not lw.audit(deck, rolled(deck, 240, seed), alpha=0.1).passed for seed in range(60))
    assert 1 <= alarms <= 12  # uncorrected, about 40


def test_a_halved_group_shows_though_each_of_its_items_is_too_rare():
    def deck(weight):
        return lw.Deck(
            {"t": [lw.Entry("junk", 98), lw.Entry(table="rares", weight=weight)], "rares": list("abcdefghijklmnop")}
        )

    assert ("rares", "rate") in failed(lw.audit(deck(2), rolled(deck(1), 8_000)))


def test_quantities_and_impossible_drops():
    assert failed(lw.audit(boss(), rolled(boss(gold="2..12"), 3_000))) == {("gold", "quantity")}
    result = lw.audit(boss(), [*rolled(boss(), 100), ["crwon"], [lw.Drop("gold", 1)]])
    assert [(each.name, each.p_value) for each in result.failures] == [("crwon", 0), ("gold", 0)]
    assert any('Did you mean "crown"' in note for note in result.notes)


def test_a_log_that_leaves_out_empty_rolls():
    fair, stingy = ([drops for drops in rolled(deck, 6_000) if drops] for deck in (boss(), boss(nothing=60)))
    result = lw.audit(boss(), fair)
    assert result.passed
    assert "no empty rolls" in result.notes[0]
    assert lw.audit(boss(), fair, rolls=6_000).passed
    assert ("", "rate") in failed(lw.audit(boss(), stingy, rolls=6_000))
    with pytest.raises(UsageError, match="more than --rolls"):
        lw.audit(boss(), fair, rolls=10)


def test_a_log_that_could_show_nothing_does_not_pass():
    with pytest.raises(UsageError, match="nothing to test"):
        lw.audit(lw.Deck({"t": [lw.Entry("crown", chance="1%")]}), [["crown"]] * 50)


@pytest.mark.parametrize("levels", [5, 250])
def test_inputs_that_vary_by_row(levels):
    def log(deck):
        dealer = deck.dealer(1)
        return [
            {"level": level, "drops": dealer.roll(level=level)} for level in list(range(levels)) * (4_000 // levels)
        ]

    deck = boss(crown=f"level / {levels * 5}", gold=1)
    assert lw.audit(deck, log(deck)).passed
    assert ("crown", "rate") in failed(lw.audit(deck, log(boss(crown=f"level / {levels * 10}", gold=1))))


def test_pity_is_judged_by_its_real_rate():
    assert lw.audit(pity(), rolled(pity(), 12_000)).passed
    assert failed(lw.audit(pity(), rolled(pity(base="0.5%"), 12_000))) >= {("rare", "rate")}


def test_one_broken_guarantee_is_caught():
    log = rolled(pity(), 200) + [["rare"]] + [["junk"]] * 30 + [["rare"]]
    (failure,) = lw.audit(pity(), log).failures
    assert (failure.test, failure.observed, failure.expected, failure.p_value) == ("drought", 30, 29, 0)


def test_roll_numbers_place_the_empty_rolls_that_were_left_out():
    deck = lw.Deck({"t": [lw.Entry("rare", chance="100% if misses >= 9 else 10%")]})
    log = [{"roll": number, "item": "rare"} for number in (4, 14, 17, 28)]
    assert [(each.test, each.observed) for each in lw.audit(deck, log, rolls=30).failures] == [("drought", 10)]
    with pytest.raises(UsageError, match="numbers reach 28"):
        lw.audit(deck, log)


def test_each_player_has_a_stock_apart():
    deck = lw.Deck({"t": [lw.Entry("junk", 4), lw.Entry("crown", 1, stock=1)]})
    log = [{"player": player, "drops": drops} for player in range(40) for drops in rolled(deck, 10, player)]
    assert lw.audit(deck, log).passed
    assert lw.audit(deck, log + [{"player": 0, "drops": ["crown"]}] * 2).failures[0].p_value == 0


def test_a_kept_result_counts_once():
    deck = lw.Deck({"t": lw.Table({"red": 30, "blue": 1}, once=True)})
    assert lw.audit(deck, [["blue"]] * 500).passed


def test_totals_alone(write):
    def summary(deck):
        totals = Counter()
        for drop in (drop for drops in rolled(deck, 10_000) for drop in drops):
            totals[drop.item] += drop.quantity
        return write("Item,Count\n" + "".join(f"{item},{total}\n" for item, total in totals.items()), "log.csv")

    assert lw.audit(boss(), summary(boss()), rolls=10_000).passed
    assert failed(lw.audit(boss(), summary(boss("1%", "2d7")), rolls=10_000)) == {("crown", "total"), ("gold", "total")}
    with pytest.raises(UsageError, match="which roll gave each drop"):
        lw.audit(boss(), summary(boss()))
    coin = lw.Deck({"t": ["heads", "tails"]})
    assert lw.audit(coin, write("item,count\nheads,510\ntails,490\nTotal,1000", "log.csv")).rolls == 1_000


CLEAN = "roll,item,quantity,level\n1,gold,14,2\n1,sword,1,2\n2,,0,2\n3,crown,1,1.5\n"


@pytest.mark.parametrize(
    "text",
    [
        "Drops of May\n\nKill ID;Item Name;Qty;LEVEL\n1;Gold;14,0;2\n1; SWORD ;1;2\n;;;\n2;Nothing;;2\n3;crown;1;1,5\n"
        "Exported on 1 June",
        "\ufefflevel\titem\tamount\troll\r\n1.5\tcrown\t1\t3\r\n2\tgold\t7\t1\r\n2\t-\t\t2\r\n2\tsword\t\t1\r\n2\tgold\t7\t1",
        "roll,item,quantity,level\n1,gold,14,2\n,sword,1,2\n2,,0,2\nroll,item,quantity,level\n1,crown,1,1.5\n",
        '{"level": 2, "drops": [{"item": "gold", "qty": 14}, "sword"]}\n\n{"level": 2, "drops": []}\n'
        '{"inputs": {"level": 1.5}, "drops": ["crown"]}',
        json.dumps([dict(zip(CLEAN.split()[0].split(","), row.split(","), strict=True)) for row in CLEAN.split()[1:]]),
    ],
    ids=["typed", "shuffled", "joined", "json lines", "json"],
)
def test_logs_as_people_save_them(write, text):
    clean = lw.audit(boss(), write(CLEAN, "clean.csv"))
    result = lw.audit(boss(), write(text, "log.txt"))
    assert result.rolls == 3
    assert result.passed
    assert {each[:5]: each.expected for each in result.comparisons} == pytest.approx(
        {each[:5]: each.expected for each in clean.comparisons}
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "it has no rolls"),
        ("roll,item\n", "it has no rolls"),
        ("roll,thing\n1,gold\n", "log.csv:1: no column says which item"),
        ("roll,item,drop\n1,gold,gold\n", 'both "item" and "drop"'),
        ("roll,item,quantity\n1,gold,lots\n", "log.csv:2: the quantity 'lots'"),
        ('roll,item,quantity\n1,gold,"1,000"\n', "log.csv:2: the mark in"),
        ("roll,item\n1,gold,sword\n", "log.csv:2: the row has more cells"),
        ("roll,item,level\n1,gold,high\n", 'log.csv:2: input "level" is a number'),
        ("roll,item,table\n1,gold,bos\n", 'Did you mean "boss"'),
        ('[]\n[{"item": "gold"\n', "log.csv:2: not JSON"),
        ('[{"x": 1}]\n', "does not say which item"),
        ("[" * 100_000, "not JSON"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_log_gets_one_clear_error(write, text, words):
    with pytest.raises(UsageError, match=words):
        lw.audit(boss(), write(text, "log.csv"))


def test_columns_can_be_named_and_tables_mixed(write):
    deck = lw.Deck({"rat": ["tail"], "bat": ["wing", "fang"]})
    log = write("mob,got\n" + "rat,tail\nbat,wing\nbat,fang\n" * 5, "log.csv")
    columns = {"Mob": "table", "got": "item"}
    assert lw.audit(deck, log, columns=columns).rolls == 15
    assert lw.audit(deck, log, "bat", columns=columns).rolls == 10
    with pytest.raises(UsageError, match='no column "gto"'):
        lw.audit(deck, log, columns={"gto": "item", "mob": "table"})


def banner(other="junk", **keys):
    five = lw.Table([lw.Entry("queen", chance="100% if misses else 50%"), "knight"], mode="first")
    pull = lw.Table([lw.Entry(table="five", weight=1, **keys), lw.Entry(other, 9)])
    return lw.Deck({"pull": pull, "five": five})


def test_a_second_lost_fifty_fifty_is_caught_though_no_drought_is_long():
    fair = [[drop.item for drop in roll] for roll in rolled(banner(), 300)] + [["queen"]]
    assert lw.audit(banner(), [*fair, ["knight"], ["junk"], ["queen"]]).passed
    (failure,) = lw.audit(banner(), [*fair, ["knight"], ["junk"], ["knight"], ["queen"]]).failures
    assert (failure.table, failure.name, failure.test) == ("five", "queen", "drought")
    assert (failure.observed, failure.expected, failure.p_value) == (2, 1, 0)


def test_a_nested_guarantee_is_not_held_to_items_that_come_another_way():
    assert lw.audit(banner("knight"), rolled(banner("knight"), 300)).passed


def test_a_nested_guarantee_is_not_held_to_other_inputs_than_its_own():
    five = lw.Table([lw.Entry("queen", chance="100% if misses >= pity else 20%"), "knight"], mode="first")
    deck = lw.Deck({"pull": [lw.Entry(table="five", with_={"pity": 5})], "five": five}, {"pity": 1})
    assert lw.audit(deck, rolled(deck, 300)).passed


def test_a_player_may_be_an_object():
    deck = lw.Deck({"t": [lw.Entry("crown", stock=1)]})
    log = [{"player": {"id": who, "gems": 90 - at}, "item": "crown"} for at, who in enumerate("aba")]
    assert lw.audit(deck, log[:2]).passed
    assert failed(lw.audit(deck, log)) == {("crown", "rate")}
    with pytest.raises(UsageError, match='no "id" or "name"'):
        lw.audit(deck, [{"player": {"gems": 90}, "item": "crown"}])


def test_a_column_that_was_mistaken_is_pointed_out():
    deck = lw.Deck({"t": {"dust": 1, "gem": 1}})
    batches = [{"pull_id": at // 10, "item": ("dust", "gem")[at % 2]} for at in range(100)]
    assert any("several in 10 of its rolls" in note for note in lw.audit(deck, batches).notes)
    assert lw.audit(deck, batches, columns={"pull_id": "ignore"}).passed
    statuses = [{"result": "ok", "item_id": "dust"}, {"result": "ok", "item_id": "gem"}]
    assert any("--log-column NAME=item" in note for note in lw.audit(deck, statuses).notes)
    assert lw.audit(deck, statuses, columns={"item_id": "item"}).passed
