import pytest

import lootwright as lw


@pytest.fixture
def data(write):
    return lambda text, name="loot.yaml", **options: lw.load(write(text, name), **options)


def chances(deck, table=None):
    return pytest.approx({item: each.chance for item, each in deck.odds(table).items()})


@pytest.mark.parametrize(
    "text",
    [
        "{coin: 3, gem: 1}",
        "{coin: 0.75, gem: 0.25}",
        "{coin: 75%, gem: 25%, _comment: mine}",
        "[{coin: 3}, {gem: 1}]",
        "[[coin, 3], [gem, 1]]",
        "[coin, coin, gem, coin]",
        "{1-3: coin, 4: gem}",
        "{coin: 1-3, gem: 4}",
        "{coin: [1, 3], gem: [4, 4]}",
        "{items: [coin, gem], weights: [3, 1]}",
        "{coin: {weight: 3, price: 1}, gem: {weight: 1, price: 90}}",
        "[{name: coin, roll: [1, 3]}, {name: gem, roll: [4, 4]}]",
        "{die: 4, rows: [{min: 1, max: 3, type: coin}, {min: 4, max: 4, type: gem}]}",
        "[{item: {name: coin}, dropWeight: 3}, {item: {name: gem}, dropWeight: 1}]",
        "[{nom: coin, taux: 75, niveau: 3}, {nom: gem, taux: 25, niveau: 9}]",
        "tables:\n  loot:\n  - {item_id: coin, weight: 3}\n  - {item_id: gem, weight: 1}",
        "{version: 2, tables: [{id: loot, entries: [{item: coin, weight: 3}, {item: gem, weight: 1}]}]}",
        "[{tier: low, weight: 3, items: [coin]}, {tier: high, weight: 1, items: [gem]}]",
        "{name: loot, results: [{item: coin, weight: 3}, {item: gem, weight: 1}]}",
        "{low: {chance: 0.75, variants: [coin]}, high: {chance: 0.25, variants: [gem]}}",
        "{dropitems: [coin, gem], percents: [75, 25]}",
        "!Loot\nitems: [!Drop {item: coin, weight: 3}, !Drop {item: gem, weight: 1}]",
        "[{rarity: a, item: coin, weight: 2}, {rarity: a, item: coin, weight: 1}, {rarity: b, item: gem, weight: 1}]",
        "{rates: {R: 0.75, SSR: 0.25}, pool: {R: [coin], SSR: [gem]}}",
        "{name: imp, stats: {hp: 5, speed: 2}, moves: [bite, flee], loot: [{item: coin, weight: 3}, {item: gem, weight: 1}]}",
    ],
)
def test_shapes_of_one_table(data, text):
    deck = data(text)
    assert chances(deck) == {"coin": 0.75, "gem": 0.25}
    assert deck.source.remarks[0].startswith("Read as plain data")


def test_a_gachas_pools_are_not_minecrafts(data):
    deck = data(
        '{"pools": [{"id": "a", "entries": [{"item": "coin", "weight": 3}, {"item": "gem", "weight": 1}]}]}', "a.json"
    )
    assert chances(deck) == {"coin": 0.75, "gem": 0.25}


def test_maps_of_numbers_are_a_table_each(data):
    assert list(data("{imp: {ash: 3, horn: 1}, elk: {ash: 1, horn: 2}}").tables) == ["imp", "elk"]


def test_owners_name_their_tables(data):
    text = '{"monsters": [{"id": "imp", "hp": 3, "drops": [{"item": "ash", "chance": 0.5, "count": {"min": 1, "max": 3}}]},'
    deck = data(text + '{"id": "elk", "hp": 9, "drops": {"hide": 0.9, "horn": 0.2}}]}', "loot.json")
    assert list(deck.tables) == ["imp", "elk"]
    assert deck.odds("imp")["ash"].mean == 1
    assert chances(deck, "elk") == {"hide": 0.9, "horn": 0.2}


@pytest.mark.parametrize(
    ("keys", "chance"),
    [
        ("rolls: 2", 0.75),
        ("drops: {min: 1, max: 2}", 0.625),
        ("drop_chance: 0.5", 0.25),
        ("chance: 0.5", 0.25),
        ("no_drop_weight: 2", 0.25),
        ("hp: 5", 0.5),
    ],
)
def test_keys_beside_a_table(data, keys, chance):
    deck = data(f"imp: {{{keys}, items: [{{item: ash, weight: 1}}, {{item: horn, weight: 1}}]}}")
    assert deck.odds("imp")["ash"].chance == chance


def test_a_null_item_is_no_drop_and_a_table_key_rolls(data):
    deck = data("{imp: [{item: null, weight: 2}, {table: gems, weight: 2}], gems: [{item: opal, weight: 1}]}")
    assert chances(deck, "imp") == {"opal": 0.5}


def test_two_numbers_under_items_are_no_range(data):
    assert chances(data("[{weight: 1, items: [7, 9]}, {weight: 1, items: [3]}]")) == {"7": 0.25, "9": 0.25, "3": 0.5}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{gold: 1,000, gem: 5}", "has no value"),
        ("gold: 1\ngold: 2", "twice"),
        ("[" * 200 + '"a"' + "]" * 200, "nested"),
    ],
)
def test_yaml_that_would_be_misread_is_refused(data, text, cause):
    with pytest.raises(lw.DeckError, match=cause):
        data(text)


def test_what_always_drops_shares_no_pick(data):
    assert chances(data("imp: {guaranteed: [ash, horn]}")) == {"ash": 1, "horn": 1}


def test_a_result_with_its_own_tables_name_is_no_link(data):
    deck = data("{easy: {Easy: 0.9, Hard: 0.1}, hard: {Easy: 0.2, Hard: 0.8}}")
    assert chances(deck, "easy") == {"Easy": 0.9, "Hard": 0.1}


@pytest.mark.parametrize(
    "text",
    [
        "{imp: {ash: 70, horn: 30}, orc: {axe: 3, gold: 9}}",
        "{pit: {imp: {ash: 70, horn: 30}}, camp: {orc: {axe: 3, gold: 9}}}",
    ],
)
def test_a_map_that_adds_up_does_not_hide_those_that_do_not(data, text):
    deck = data(text)
    assert chances(deck, "imp") == {"ash": 0.7, "horn": 0.3}
    assert chances(deck, "orc") == {"axe": 0.25, "gold": 0.75}


@pytest.mark.parametrize("niveau", [44, 45])
@pytest.mark.parametrize("quote", ["", "'"])
def test_a_record_is_a_row_whether_or_not_its_fields_happen_to_add_up(data, quote, niveau):
    rows = [f"{{beast_id: {quote}{id}{quote}, taux: {rate}, niveau: {niveau}}}" for id, rate in ((41, 15), (92, 85))]
    deck = data(f"{{tour: {{nom: Tour, herbes: [{', '.join(rows)}]}}, lac: {{nom: Lac, herbes: [{rows[0]}]}}}}")
    assert chances(deck, "tour herbes") == {"41": 0.15, "92": 0.85}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{coin: 30, gem: 2}", "Took the numbers of loot for weights"),
        ("pack: {size: 3, pity: 10, weights: {coin: 3, gem: 1}}", 'Left out "size", "pity"'),
        ("{imp: {gives: ash, rate: 0.1}, elk: {gives: ash, rate: 0.2}}", 'Read "key" as item, "gives" as data'),
        ("imp: {drops: [ash, horn]}", "all rows as equally likely"),
        ("{loot: [{item: coin, weight: 1}], colours: [red, blue]}", 'Left out "colours"'),
        ("{loot: {coin: 70, gem: 30}, prices: {coin: 1, gem: 40}}", 'Left out "prices"'),
        ("[{item: coin, weight: 1, unique: true}]", '"unique" as data'),
    ],
)
def test_what_was_guessed_or_left_out_is_told(data, text, said):
    assert said in " ".join(data(text).source.remarks)


@pytest.mark.parametrize("text", ["{coin: 0.5, gem: 0.1}", "imp: {drops: {coin: 50, gem: 10}}"])
def test_numbers_that_may_be_chances_or_weights_get_a_question(data, text):
    with pytest.raises(lw.DeckError, match="value=weight, --column value=chance"):
        data(text, "a.yaml")
    assert data(text, "a.yaml", columns={"value": "weight"}).odds()["gem"].chance == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tables: {imp: {entries: [{item: ash, price: 3}]}}", 'unknown key "price"'),
        ("name: mine\ntables: {imp: {entries: {ash: 1}}}", 'unknown key "name"'),
        ("tables: {imp: {ash: 1}}", 'put them under "entries:"'),
    ],
)
def test_a_deck_with_a_mistake_is_still_a_deck(data, text, cause):
    with pytest.raises(lw.DeckError, match=cause):
        data(text)


@pytest.mark.parametrize(("keys", "mean"), [("rolls: 2", 1), ("drop_chance: 0.5", 0.25)])
def test_what_always_drops_goes_with_the_table_beside_it(data, keys, mean):
    odds = data(f"{{imp: {{{keys}, guaranteed: [gold], items: {{ash: 1, horn: 1}}}}}}").odds("imp")
    assert (odds["gold"].mean, odds["ash"].mean) == (1, mean)


def test_a_table_that_its_neighbour_does_not_roll_is_named(data):
    deck = data("imp: {tier_weights: {poor: 70, fine: 30}, entries: {ash: 60, horn: 40}}")
    assert "imp does not roll tier_weights" in " ".join(deck.source.remarks)
