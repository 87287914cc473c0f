import pytest

import lootwright as lw
from lootwright.designer import figures, tuning
from lootwright.designer.figures import FlowNode, Question


def ask(tables, inputs=None):
    return Question(lw.Deck(tables, inputs), next(iter(tables)), {})


def test_the_flow_has_no_circle_and_gives_each_item_its_chance():
    question = ask({"hoard": [{"table": "hoard"}, {"table": "gems", "weight": 5}, "ruby"], "gems": ["ruby", "opal"]})
    flow = figures.flow(question)
    assert all(end.kind != "table" or end.depth == start.depth + 1 for start, end in flow.links)
    for item, amount in question.odds().items():
        arriving = sum(width for (_, end), width in flow.links.items() if end == FlowNode("item", item))
        assert arriving == pytest.approx(amount.chance, rel=1e-4)


def test_lesser_items_flow_together():
    flow = figures.flow(ask({"bag": {f"gem {at}": at for at in range(1, 31)}}))
    assert flow.more[FlowNode("more", "bag")] == 30 - (len(flow.links) - 1) > 1
    assert sum(flow.links.values()) == pytest.approx(1)


@pytest.mark.parametrize(("quantity", "first", "count"), [("10 * 2d6", "20", 11), ("1..1000", "1–25", 40)])
def test_quantities_are_put_in_ranges_only_when_there_are_many(quantity, first, count):
    bars = figures.item_figures(ask({"purse": [{"item": "gold", "quantity": quantity}]}), "gold").quantities
    assert (bars[0][0], len(bars), sum(chance for _, chance in bars)) == (first, count, pytest.approx(1))


def test_a_curve_follows_an_input():
    curve = figures.curve(ask({"bag": {"gem": "luck", "dust": 1}}, {"luck": 1}), "gem", "luck", 0, 3)
    assert {luck: chance for luck, chance, _ in curve} == pytest.approx({0: 0, 1: 1 / 2, 2: 2 / 3, 3: 3 / 4})


def test_a_curve_leaves_out_a_value_that_has_no_odds():
    curve = figures.curve(ask({"bag": {"gem": "1 / luck", "dust": 1}}, {"luck": 1}), "gem", "luck", 0, 3)
    assert [luck for luck, _, _ in curve] == [1, 2, 3]


def test_any_entry_on_the_way_to_an_item_can_be_tuned():
    question = ask({"chest": ["dust", {"table": "gems"}], "gems": ["opal", "ruby"]})
    knobs = tuning.knobs(question, "ruby")
    assert knobs == [("gems", 1), ("chest", 1)]
    assert [tuning.solve(question, "ruby", knob, {"chance": "40%"}).new for knob in knobs] == ["4", "4"]


def test_routes_past_the_largest_are_counted_together():
    bags = {f"bag {at}": ["gem"] for at in range(20)}
    question = ask({"cart": [{"table": name} for name in bags], **bags})
    routes = figures.item_figures(question, "gem").routes
    assert (len(routes), routes[-1]) == (13, ("all other paths", pytest.approx(8 / 20)))
    assert sum(width for (_, end), width in figures.flow(question).links.items() if end.name == "gem") == pytest.approx(
        1
    )


def test_an_entry_that_tables_share_is_offered_once_under_its_own_table(write):
    text = "tables: {day: {entries: [{table: patrol}, {table: camp}]}, camp: {entries: [boss, rat]}, patrol: {extend: camp}}"
    question = Question(deck := lw.load(write(text)), "day", {})
    knobs = tuning.knobs(question, "boss")
    assert [tuning.label(deck, knob) for knob in knobs] == ["boss in camp", "patrol in day", "camp in day"]
    assert "patrol" in tuning.solve(question, "boss", knobs[0], {"chance": "25%"}).also_moves
