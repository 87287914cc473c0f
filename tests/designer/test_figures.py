import io
import zipfile

import pytest

import lootwright as lw
from lootwright.designer import figures, maps, study, tuning
from lootwright.designer.figures import FlowNode
from lootwright.designer.question import Question
from lootwright.designer.spans import Span
from lootwright.designer.study import Topic

GEM, GOLD, RUBY, BOSS = (Topic("item", name) for name in ("gem", "gold", "ruby", "boss"))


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
    bars = study.figures(ask({"purse": [{"item": "gold", "quantity": quantity}]}), GOLD).bars
    assert (bars[0][0], len(bars), sum(chance for _, chance in bars)) == (first, count, pytest.approx(1))


def test_a_curve_follows_an_input():
    curve = study.curve(ask({"bag": {"gem": "luck", "dust": 1}}, {"luck": 1}), GEM, "luck", Span(0, 3, 1))
    assert {luck: chance for luck, chance, _ in curve} == pytest.approx({0: 0, 1: 1 / 2, 2: 2 / 3, 3: 3 / 4})


def test_a_curve_leaves_out_a_value_that_has_no_odds():
    curve = study.curve(ask({"bag": {"gem": "1 / luck", "dust": 1}}, {"luck": 1}), GEM, "luck", Span(0, 3, 1))
    assert [luck for luck, _, _ in curve] == [1, 2, 3]


def test_any_entry_on_the_way_to_an_item_can_be_tuned():
    question = ask({"chest": ["dust", {"table": "gems"}], "gems": ["opal", "ruby"]})
    knobs = tuning.knobs(question, RUBY)
    assert knobs == [("gems", 1), ("chest", 1)]
    assert [tuning.solve(question, RUBY, knob, {"chance": "40%"}).new for knob in knobs] == ["4", "4"]


def test_routes_past_the_largest_are_counted_together():
    bags = {f"bag {at}": ["gem"] for at in range(20)}
    question = ask({"cart": [{"table": name} for name in bags], **bags})
    routes = study.figures(question, GEM).routes
    assert (len(routes), routes[-1]) == (13, ("all other paths", pytest.approx(8 / 20)))
    assert sum(width for (_, end), width in figures.flow(question).links.items() if end.name == "gem") == pytest.approx(
        1
    )


def test_an_entry_that_tables_share_is_offered_once_under_its_own_table(write):
    text = "tables: {day: {entries: [{table: patrol}, {table: camp}]}, camp: {entries: [boss, rat]}, patrol: {extend: camp}}"
    question = Question(deck := lw.load(write(text)), "day", {})
    knobs = tuning.knobs(question, BOSS)
    assert [tuning.label(deck, knob) for knob in knobs] == ["boss in camp", "patrol in day", "camp in day"]
    assert "patrol" in tuning.solve(question, BOSS, knobs[0], {"chance": "25%"}).also_moves


def test_entries_of_one_name_are_told_apart():
    entries = [{"item": "gold", "when": "level > 0"}, "gem", {"item": "gold", "quantity": 3, "id": "purse"}]
    question = ask({"bag": entries}, {"level": 1})
    names = ["gold (row 1, when level > 0)", "gold (row 3, purse)"]
    assert study.figures(question, GOLD).routes == [(f"bag › {names[1]}", 0.75), (f"bag › {names[0]}", 0.25)]
    assert [tuning.label(question.deck, it) for it in tuning.knobs(question, GOLD)] == [f"{it} in bag" for it in names]


def test_every_kind_of_topic_has_its_figures():
    entries = [{"item": "axe", "tags": ["sharp"], "data": {"price": 3}}, {"item": "bow", "data": {"price": 5}}]
    question = ask({"rack": entries})._replace(rolls=2)
    assert study.topics(question)[:3] == [Topic("total", "price"), Topic("tag", "sharp"), Topic("item", "axe")]
    assert study.figures(question, Topic("tag", "sharp"))[:2] == (0.75, 1)
    assert study.figures(question, Topic("set")).chance == pytest.approx(0.5)
    assert study.waiting(question, Topic("set", members=("sharp", "bow"))).mean == pytest.approx(3)
    assert study.waiting(question, Topic("tag", "sharp"), copies=3).mean == pytest.approx(6)
    event = Topic("event", "count('bow')", given="count('axe')")
    assert study.figures(question, event).chance == pytest.approx(2 / 3)
    total = study.figures(question, Topic("total", "price"))
    assert total[1:4] == (8, [("6", 0.25), ("8", 0.5), ("10", 0.25)], [(10, 6), (50, 8), (90, 10)])
    assert (
        tuning.solve(
            question._replace(rolls=1), Topic("event", "total('price') > 4"), ("rack", 1), {"chance": 0.75}
        ).new
        == "3"
    )


def test_a_source_that_gives_none_with_these_inputs_is_still_listed():
    tables = {"day": [{"table": "bag"}, "dust"], "bag": ["gem"], "cave": {"gem": "level", "dust": 1}, "pit": ["dust"]}
    question = study.question_of_sources(lw.Deck(tables, {"level": 0}), GEM, {})
    assert [each[:2] for each in study.item_sources(question, GEM)] == [("bag", 1), ("day", 0.5), ("cave", 0)]


def test_a_room_has_the_data_of_a_card_and_of_its_parts():
    boss = lw.Table(slots={"arm": "arms"}, values={"might": "2 * arm.damage"})
    deck = lw.Deck({"boss": boss, "arms": [{"item": "axe", "data": {"damage": 4}}]})
    [held] = [it for room in maps.draw({"seed": 1, "deck": deck}, 0, False).rooms for it in room.contents]
    assert held == ("Boss", "boss (arm: axe) (might: 8).", ("arm: axe (damage: 4)",))


def test_nothing_in_a_foundry_scene_tells_its_seed():
    download = maps.export({"seed": "hushed", "size": (30, 20)}, ".foundry.json", None, False)
    with zipfile.ZipFile(io.BytesIO(download.data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert (len(files), "hushed" in str(files)) == (2, False)
