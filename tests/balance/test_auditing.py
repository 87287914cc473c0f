import json
from collections import Counter

import pytest

import lootwright as lw
from lootwright.balance import Comparison
from lootwright.balance.auditing import circuits
from lootwright.balance.auditing.comparisons import corrected
from lootwright.errors import UsageError
from tests.balance import audit_study as study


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


def test_p_values_are_corrected_for_the_number_of_tests():
    tests = [Comparison("t", "item", str(p_value), "rate", 1, 1, p_value) for p_value in (0.3, 0.004, 0.003)]
    assert [each[-2:] for each in corrected(tests, 0.01)] == [(pytest.approx(0.009), False)] * 2 + [(0.3, True)]


@pytest.mark.slow
@pytest.mark.parametrize("name", study.DECKS)
@pytest.mark.parametrize("stop", study.STOPS)
def test_a_fair_log_passes_whenever_its_players_stop(name, stop):
    assert lw.audit(study.DECKS[name], study.played(study.DECKS[name], study.STOPS[stop], 15), "t").passed


@pytest.mark.slow
def test_players_who_stop_at_the_prize_were_due_as_many_as_they_got():
    result = lw.audit(study.banner(), study.played(study.banner(), study.STOPS["at the prize"], 200), "t")
    assert result.passed
    (prize,) = (each for each in result.comparisons if each.name == "prize")
    assert (prize.observed, prize.expected) == (200, pytest.approx(200, rel=0.15))


@pytest.mark.parametrize("chance", ["11%", "(11 - level) * 2%"])
def test_an_input_that_is_ignored_or_inverted_is_caught(chance):
    result = lw.audit(study.chest("level * 2%"), study.played(study.chest(chance), study.rolls(3_000), 1))
    (failure,) = (each for each in result.failures if each.name == "prize")
    assert failure.test == "rate when rarer"
    assert failure.observed > 1.5 * failure.expected


@pytest.mark.slow
def test_pity_that_starts_late_is_caught():
    result = lw.audit(study.banner(), study.played(study.banner(soft=75), study.STOPS["at the prize"], 100), "t")
    assert ("five", "rate when likelier") in failed(result)


@pytest.mark.parametrize(
    "drops", [["a", "b"], ["a", "a"], [lw.Drop("gold", 2), lw.Drop("gold", 3)], [lw.Drop("gold", 7)], []]
)
def test_one_roll_that_one_pick_cannot_give_fails(drops):
    deck = lw.Deck({"t": ["a", "b", lw.Entry("gold", quantity="1d6")]})
    result = lw.audit(deck, [*rolled(deck, 300), drops])
    assert [(each.test, each.observed, each.p_value) for each in result.failures] == [("roll", 1, 0)]
    assert result.notes[0].startswith("the log, record 301: ")


def orc(left, right):
    return lw.Drop("orc", parts={"left": [lw.Drop(left)], "right": [lw.Drop(right)]})


@pytest.mark.parametrize("cards", [[orc("axe", "bow")], [orc("axe", "bow"), orc("bow", "axe")]])
def test_a_card_that_breaks_a_limit_fails_though_its_parts_would_fit_otherwise(write, cards):
    deck = study.DECKS["cards"]
    assert lw.audit(deck, [[orc("bow", "axe")], [orc("axe", "axe"), orc("bow", "bow")]], "t").passed
    rows = [f"1,orc,\n1,{card.part('left')},left\n1,{card.part('right')},right\n" for card in cards]
    sheet = write("roll,item,slot\n" + "".join(rows), "log.csv")
    for log in ([cards], [[card.to_json() | {"tags": ["foe"]} for card in cards]], sheet):
        assert failed(lw.audit(deck, log, "t")) == {("orc", "roll")}


@pytest.mark.slow
def test_rolls_too_many_to_lay_out_are_still_followed():
    deck = lw.Deck({"t": lw.Table([lw.Entry(f"card {number}", stock=1) for number in range(40)], picks=5)})
    log = rolled(deck, 8)
    result = lw.audit(deck, log)
    assert result.passed
    assert "estimates" in result.notes[0]
    assert failed(lw.audit(deck, [*log[:3], [*log[3][:4], log[0][0]]])) == {("", "roll")}


@pytest.mark.slow
def test_a_python_function_is_tested_against_the_dealer():
    fair = study.DECKS["function"]
    game = study.deck(lw.Entry("prize", chance="3% * (1 + misses)"), "dust", mode="first")
    assert ("prize", "rate") in failed(lw.audit(fair, study.played(game, study.rolls(50), 40)))


def test_a_ten_pull_is_ten_pulls_and_shares_their_pity(gacha):
    dealer = gacha.dealer(1)
    log = [{"table": table, "drops": dealer.roll(table)} for table in ["ten pull", "pull", "pull"] * 40]
    result = lw.audit(gacha, log, "pull")
    assert (result.passed, result.rolls) == (True, 120)
    for short_or_dry in (log[0]["drops"][:9], ["iron blade"] * 10):
        assert lw.audit(gacha, [*log, {"table": "ten pull", "drops": short_or_dry}]).failures[0].p_value == 0


def test_a_batch_whose_drops_are_sorted_is_not_held_to_their_order():
    one = lw.Table([lw.Entry("rare", chance="100% if misses >= 2 else 20%"), "junk"], mode="first")
    deck = lw.Deck({"four": [lw.Entry(table="one", quantity=4)], "one": one})
    log = [sorted(drop.name for drop in drops) for drops in rolled(deck, 60)]
    assert lw.audit(deck, log, "four").passed
    assert not lw.audit(deck, [*log, ["junk"] * 4], "four").passed


def test_a_counter_runs_while_its_entry_is_switched_off():
    deck = study.deck(lw.Entry("rare", chance="100% if misses >= 2 else 0%", when="level > 1"), "junk", mode="first")
    assert lw.audit(deck, [{"item": "junk"}, {"item": "junk"}, {"item": "rare", "level": 2}]).passed


@pytest.mark.parametrize("chance", ["100%", "100% if misses < 9 else 0%"])
def test_a_log_can_show_a_refill(write, chance):
    deck = lw.Deck({"t": lw.Table([lw.Entry("key", chance=chance, stock=1), "dust"], mode="first", refill="zone")})
    text = "item,refill\nkey,\ndust,\nkey,%s\n"
    result = lw.audit(deck, write(text % "zone", "log.csv"))
    assert result.passed
    assert not any("not tested" in note for note in result.notes)
    result = lw.audit(deck, write(text % "", "log.csv"))
    assert failed(result) == {("key", "roll")}
    assert any('"refill" column' in note for note in result.notes)
    with pytest.raises(UsageError, match='csv:4: no table refills on "zoen"'):
        lw.audit(deck, write(text % "zoen", "log.csv"))


IN_TURN = lw.Deck({"t": lw.Table([lw.Entry(name, stock=1) for name in "abc"], mode="first")})


@pytest.mark.parametrize(
    "rows",
    [
        "time,item\n2025-01-02 09:00,b\n2025-01-02T10:00:00Z,c\n2025-01-02T09:30+02:00,a",
        "timestamp,item\n1700000100,c\n1700000100,b\n999999999,a",
        "date,time,item\n1/13/2025,1:05 PM,b\n2/1/2025,9:00 AM,c\n1/13/2025,11:05 AM,a",
        "date,item\n01.02.2025,c\n02.01.2025,b\n01.01.2025,a",
        'date,item\n"Feb 1, 2025 09:00",b\n2-Mar-25,c\n31 January 2025 10:00,a',
    ],
    ids=["zones", "newest first", "two columns", "only one reading runs one way", "named months"],
)
def test_rolls_are_taken_in_the_order_of_their_times(write, rows):
    assert lw.audit(IN_TURN, write(rows, "log.csv")).passed
    assert not lw.audit(IN_TURN, write(rows.replace("time", "x").replace("date", "y"), "log.csv")).passed


@pytest.mark.parametrize(
    ("times", "words"),
    [
        (("1/2/2025", "1/1/2025", "2/1/2025"), "the day or the month first"),
        (("1", "2", "noon"), '"noon" is not a time'),
        (("23:58", "23:59", "0:01"), "no date"),
    ],
)
def test_doubtful_times_are_refused_where_order_matters(times, words):
    log = [{"time": time, "item": item} for time, item in zip(times, "abc", strict=True)]
    with pytest.raises(UsageError, match=words):
        lw.audit(IN_TURN, log)
    assert lw.audit(lw.Deck({"t": list("abc")}), log).passed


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


def test_quantities_too_large_for_a_machine_integer():
    deck = boss(gold="1d6 * 10 ** 25")
    assert lw.audit(deck, rolled(deck, 200)).passed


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


@pytest.mark.slow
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
    result = lw.audit(pity(), log)
    assert [each.p_value for each in result.failures] == [0]
    assert result.notes[0].startswith("the log, record 231: junk is impossible")


def test_roll_numbers_place_the_empty_rolls_that_were_left_out():
    deck = lw.Deck({"t": [lw.Entry("rare", chance="100% if misses >= 9 else 10%")]})
    log = [{"roll": number, "item": "rare"} for number in (4, 14, 17, 28)]
    result = lw.audit(deck, log, rolls=30)
    assert failed(result) == {("rare", "roll")}
    assert any('"rare" was certain' in note for note in result.notes)
    assert failed(lw.audit(deck, log)) == {("rare", "roll")}
    with pytest.raises(UsageError, match="numbers reach 28"):
        lw.audit(deck, log, rolls=3)


def test_a_log_that_hides_the_misses_is_refused():
    deck = lw.Deck({"t": [lw.Entry("rare", chance="prd(5%)"), lw.Entry("junk", chance="20%")]})
    log = [{"player": at % 2, "roll": at, "drops": drops} for at, drops in enumerate(rolled(deck, 400)) if drops]
    with pytest.raises(UsageError, match="number each player's rolls"):
        lw.audit(deck, log)
    own = [(who, at, drops) for who in range(60) for at, drops in enumerate(rolled(deck, 12, who), 1)]
    assert lw.audit(deck, [{"player": who, "roll": at, "drops": drops} for who, at, drops in own if drops]).passed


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
        "\ufefflevel\titem\tamount\troll\r\n1.5\tcrown\t1\t3\r\n2\tgold\t14\t1\r\n2\t-\t\t2\r\n2\tsword\t\t1",
        *(
            CLEAN.replace("level\n", f"level\n{units}\n")
            for units in ("id,name,pcs,lv", "no.,,pcs,", "#,-,(pcs),-", "-,,-,-")
        ),
        "roll,item,quantity,level\n1,gold,14,2\n,sword,1,2\n2,,0,2\nroll,item,quantity,level\n1,crown,1,1.5\n",
        '{"level": 2, "drops": [{"item": "gold", "qty": 14}, "sword"]}\n\n{"level": 2, "drops": []}\n'
        '{"inputs": {"level": 1.5}, "drops": ["crown"]}',
        json.dumps([dict(zip(CLEAN.split()[0].split(","), row.split(","), strict=True)) for row in CLEAN.split()[1:]]),
    ],
    ids=["typed", "shuffled", "units", "some units", "signs", "dashes", "joined", "json lines", "json"],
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
        ("roll,item\n1,gold\nn/a,gold\n3,gold\n", "log.csv:3: this roll has no number"),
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
    assert (failure.name, failure.test, failure.p_value) == ("knight", "roll", 0)


def test_a_nested_guarantee_is_not_held_to_items_that_come_another_way():
    assert lw.audit(banner("knight"), rolled(banner("knight"), 300)).passed


def test_a_nested_guarantee_is_not_held_to_other_inputs_than_its_own():
    five = lw.Table([lw.Entry("queen", chance="100% if misses >= pity else 20%"), "knight"], mode="first")
    deck = lw.Deck({"pull": [lw.Entry(table="five", with_={"pity": 5})], "five": five}, {"pity": 1})
    assert lw.audit(deck, rolled(deck, 300)).passed


def test_players_who_may_be_one_are_pointed_out():
    result = lw.audit(IN_TURN, [{"player": "ann", "item": "a"}, {"player": "Ann", "item": "a"}])
    assert any('"ann" and "Ann" were taken as two players' in note for note in result.notes)


def test_a_player_may_be_an_object():
    deck = lw.Deck({"t": [lw.Entry("crown", stock=1)]})
    log = [{"player": {"id": who, "gems": 90 - at}, "item": "crown"} for at, who in enumerate("aba")]
    assert lw.audit(deck, log[:2]).passed
    assert failed(lw.audit(deck, log)) == {("crown", "roll")}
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


@pytest.mark.slow
def test_the_work_on_much_stock_is_bounded_and_a_fault_still_shows(monkeypatch):
    def shop(first):
        return lw.Deck(
            {"shop": [lw.Entry(f"card {at}", first if at == 0 else 1 + at % 5, stock=500) for at in range(200)]}
        )

    spent, spend = [], circuits._Meter.spend
    monkeypatch.setattr(circuits._Meter, "spend", lambda self, steps: spent.append(steps) or spend(self, steps))
    assert lw.audit(shop(3), rolled(shop(3), 2000)).passed
    assert sum(spent) < 700_000
    assert ("card 0", "rate") in failed(lw.audit(shop(3), rolled(shop(40), 2000)))


def test_the_verdict_counts_only_the_rolls_that_were_tested():
    log = [[{"item": "junk"}]] * 200  # the thirtieth misses the guarantee
    result = lw.audit(pity(), log)
    assert (result.passed, result.rolls) == (False, 30)
