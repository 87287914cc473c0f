"""Known right answers, each from a deck file."""

import csv
from fractions import Fraction as F
from pathlib import Path

import pytest

import lootwright as lw
from lootwright.odds import entry_odds, sweep

GACHA = Path(__file__).parents[2] / "examples" / "gacha.yaml"


@pytest.fixture
def exact(write):
    """The odds, in fractions, of the first table of some YAML."""

    def odds(tables, inputs="{}", fractions=True, **options):
        deck = lw.load(write(f"inputs: {inputs}\ntables:\n  {tables}"))
        found = deck.odds(next(iter(deck.tables)), fractions=fractions, **options)
        assert found.method == "exact"
        return found

    return odds


def chances(odds):
    return {item: amount.chance for item, amount in odds.items()}


def total(odds):
    return sum(amount.mean for amount in odds.values())


def test_two_picks_from_six_and_then_an_override(write):
    dealer = lw.load(write("tables: {t: {picks: 2, entries: [a, b, c, d, e, f]}}")).dealer(1)
    assert chances(dealer.odds(fractions=True)) == dict.fromkeys("abcdef", F(11, 36))
    dealer.override("t", "f", always=True)
    assert chances(dealer.odds(fractions=True)) == {"f": 1} | dict.fromkeys("abcde", F(1, 5))


@pytest.mark.parametrize(("rule", "items"), [("on_repeat: skip,", 7.6493), ("", 10)])
def test_a_unique_subtable(exact, rule, items):
    odds = exact(f"""t: {{picks: 10, {rule} entries: [{{table: x}}, {{table: y, unique: true, tags: [y]}}, {{table: z}}]}}
  x: {{entries: [a, b, c]}}
  y: {{entries: [d, e, f]}}
  z: {{entries: [g, h, i]}}""")
    assert round(float(total(odds)), 4) == items
    assert odds.tags["y"].distribution.keys() == {0, 1}


@pytest.mark.slow
def test_a_growing_weight(exact):
    odds = exact("t: {entries: {a: 100, b: 100, c: 100, d: 100, rare: '1.05 ** (misses + 1)'}}", fractions=False)
    wait = odds.until("rare")
    assert (round(wait.mean, 3), wait.worst, wait.method) == (53.067, None, "exact")
    assert odds.long_run("rare") == pytest.approx(1 / wait.mean, rel=1e-12)


def test_the_goblin_boss(exact):
    kinds = "{entries: {a: 100, b: 200, c: 500, d: 200, e: 100}}"
    odds = exact(f"""t: {{picks: 10, entries: [{{table: kind, weight: 2200}}, {{item: boss, unique: true}}]}}
  kind: {kinds}""")
    assert round(float(odds["boss"].chance) * 100, 5) == 0.45341
    assert odds["boss"].distribution.keys() == {0, 1}


def test_gold_by_levels(exact):
    table = "t: {entries: [{item: gold, quantity: 10*area + (monster-area) + (area-player)}]}"
    assert exact(table, "{area: 20, monster: 22, player: 24}")["gold"].distribution == {198: 1}


def test_lightning(exact):
    odds = exact("t: {entries: {near: 600 - 100, far: 600 - 400, farthest: 600 - 500}}")
    assert chances(odds) == {"near": F(5, 8), "far": F(1, 4), "farthest": F(1, 8)}


def test_room_sides(exact):
    sides = exact("t: {entries: [{item: side, quantity: round(3d10 / 3)}]}")["side"].distribution
    assert list(sides) == list(range(1, 11))
    assert sides[1] == sides[10] == F(4, 1000)
    assert sides[5] == sides[6] == max(sides.values())


def test_an_encounter_spends_its_budget(exact):
    entries = ", ".join(f"{{item: m{cost}, cost: {cost}, data: {{points: {cost}}}}}" for cost in (1, 3, 8))
    assert exact(f"t: {{picks: 12, entries: [{entries}]}}").mean_of("points") == 12


def test_rogue(shared):
    deck = lw.load(shared / "real" / "rogue.yaml")
    thing = deck.odds("thing", fractions=True)
    items = ["potion of healing", "plate mail", "ring of adornment"]
    assert [thing[item].chance * 10_000 for item in items] == [338, 35, 4]
    assert total(deck.odds("level", fractions=True)) == F(324, 100)


def test_gacha():
    odds = lw.load(GACHA).odds("pull")
    wait = odds.until("five star")
    assert (round(wait.mean, 10), wait.worst, wait.method) == (62.2973320396, 90, "exact")
    assert round(100 * odds.long_run("five star"), 7) == 1.6052052
    assert [round(odds.until("storm queen", copies).mean, 6) for copies in (1, 7)] == [93.445998, 654.121986]
    assert odds.until("storm queen", 7).worst == 7 * 180


@pytest.mark.parametrize(("rate", "step"), [(5, 0.003801658303553139), (25, 0.084744091852316990), (75, 2 / 3)])
def test_dota(exact, rate, step):
    odds = exact(f"t: {{entries: [{{item: crit, chance: prd({rate}%)}}]}}", fractions=False)
    assert odds["crit"].chance == pytest.approx(step, rel=1e-9)
    assert odds.long_run("crit") == pytest.approx(rate / 100, rel=1e-9)


def test_fishing(exact):
    weights = {"fish": "85 - luck", "junk": "10 - 2 * luck", "treasure": "5 + 2 * luck"}
    entries = ", ".join(f"{name}: 'max(0, floor({weight}))'" for name, weight in weights.items())
    odds = exact(f"t: {{entries: {{{entries}}}}}", "{luck: 0}", luck=3)
    assert chances(odds) == {"fish": F(82, 97), "junk": F(4, 97), "treasure": F(11, 97)}


def test_no_drop(write):
    no_drop = "{nothing: true, weight: floor(60 / ((160 / 100) ** n - 1))}"
    deck = lw.load(
        write(
            f"inputs: {{n: 1}}\ntables: {{t: {{entries: [{no_drop}, {{item: gold, weight: 21}}, {{item: x, weight: 39}}]}}}}"
        )
    )
    swept = sweep(deck, "t", "n", range(1, 9), fractions=True)
    assert [60 * odds.empty / (1 - odds.empty) for odds in swept.values()] == [100, 38, 19, 10, 6, 3, 2, 1]
    assert [swept[n]["gold"].chance for n in (1, 3)] == [F(21, 160), F(21, 79)]


def test_coupons(exact):
    sums = ", ".join(f"{{item: '{total}', when: roll == {total}}}" for total in range(2, 13))
    assert exact(f"t: {{let: {{roll: 2d6}}, entries: [{sums}]}}").collect().mean == F(769767316159, 12574325400)
    wait = exact(f"t: {{entries: [{', '.join(f'c{n}' for n in range(540))}]}}", fractions=False).collect()
    assert (round(wait.mean, 6), wait.method) == (3709.643640, "exact")
    assert wait.chance_by(539) == 0
    assert wait.chance_by(wait.median - 1) < 0.5 <= wait.chance_by(wait.median)


@pytest.mark.parametrize("fractions", [True, False])
def test_extreme_weights(exact, fractions):
    huge = exact("t: {entries: {a: 1e308, b: 1e308, c: 1e308}}", fractions=fractions)
    assert [float(each) for each in chances(huge).values()] == pytest.approx([1 / 3] * 3, rel=1e-12)
    assert float(exact("t: {entries: {a: 1e8, b: 1}}", fractions=fractions)["b"].chance) == pytest.approx(
        1 / (1e8 + 1), rel=1e-12, abs=0
    )


def test_unique_entries(exact):
    two = "entries: [{item: a, unique: true}, {item: b, unique: true}]"
    assert total(exact(f"t: {{picks: 3, {two}}}")) == total(exact(f"t: {{picks: 2, {two}}}")) == 2
    assert total(exact(f"t: {{picks: 2, on_repeat: skip, {two}}}")) == F(3, 2)
    three = ", ".join(f"{{item: w{weight}, weight: {weight}, unique: true}}" for weight in (7, 2, 1))
    assert list(chances(exact(f"t: {{picks: 2, entries: [{three}]}}")).values()) == [F(343, 360), F(31, 45), F(43, 120)]


def test_empty_rolls(exact):
    odds = exact("t: {entries: [{item: a, chance: 30%}, {item: b, chance: 60%}, {item: c, chance: 25%}]}")
    assert odds.empty == F(21, 100)
    either = exact("t: {entries: [a, {table: u}]}\n  u: {entries: [b]}")
    assert (either.empty, total(either)) == (0, 1)


def test_two_paths(exact):
    odds = exact("""t: {entries: [{item: gem, weight: 1}, {table: rare, weight: 1}, {nothing: true, weight: 50}]}
  rare: {entries: {gem: 1, junk: 255}}""")
    assert odds["gem"].chance == F(257, 13312)
    assert [(str(route), route.mean) for route in odds.paths("gem")] == [
        ("t > gem", F(1, 52)),
        ("t > rare > gem", F(1, 13312)),
    ]


def test_a_table_that_rolls_itself(exact):
    odds = exact("t: {entries: [{item: a, chance: 100%}, {table: t, chance: 1/3}]}")
    assert odds["a"].mean == F(3, 2)
    assert odds["a"].distribution[20] == pytest.approx(2 / 3**20, rel=1e-9, abs=0)
    assert [route.share for route in odds.paths("a", 3)] == [F(2, 3), F(2, 9), F(2, 27)]


def test_hard_pity(exact):
    odds = exact("t: {entries: [{item: a, chance: 100% if misses >= 9 else 10%}]}")
    assert odds.long_run("a") == F(1, 10) / (1 - F(9, 10) ** 10)
    assert round(float(odds.long_run("a")) * 100, 3) == 15.353
    assert odds.until("a").worst == 10


def test_a_doubled_weight(write):
    dealer = lw.load(write("tables: {t: {entries: {a: 99, b: 1}}}")).dealer(1)
    dealer.override("t", "b", weight=2)
    assert dealer.odds(fractions=True)["b"].chance == F(2, 101)


def test_a_ten_pull(exact):
    odds = exact("""t: {entries: [{table: pull, quantity: 10}]}
  pull: {mode: first, entries: [{item: rare, chance: 100% if misses >= 9 else 5%}, common]}""")
    assert odds["rare"].chance == odds.long_run("rare") == 1


@pytest.mark.slow
def test_minecraft(shared):
    deck = lw.load(shared / "real" / "minecraft" / "26.2.zip")
    assert all(deck.odds(name).method == "exact" for name in deck.tables)
    dungeon = deck.odds("chests/simple_dungeon", fractions=True)
    assert round(float(dungeon["enchanted_golden_apple"].chance), 12) == 0.027521469193
    assert (dungeon["minecraft:bone"].chance, dungeon["bone"].mean) == (F(37, 64), F(27, 8))
    diamonds = [deck.odds(f"chests/{name}")["diamond"].chance for name in ("desert_pyramid", "end_city_treasure")]
    assert [round(each, 12) for each in diamonds] == [0.059376595366, 0.203826059748]
    assert deck.odds("entities/zombie", looting=3, fractions=True)["rotten_flesh"].chance == 1 - F(1, 3) * F(1, 6)


def test_diablo(shared):
    folder = shared / "real" / "diablo2"
    deck = lw.load(folder / "treasureclassex.txt")
    files = sorted(folder.glob("*.tsv"))
    assert len(files) == 4
    for path in files:
        players = 7 if "7" in path.stem else 1
        odds = deck.odds(
            "Izual (H)" if "izual" in path.stem.lower() else "Blood Raven (H)", players=players, party=players
        )
        assert odds.method == "exact"
        for item, _, chance in csv.reader(path.read_text().splitlines(), delimiter="\t"):
            assert item == "gld" or odds[item].chance == pytest.approx(float(chance), abs=1e-6), (path.name, item)


def test_foundry(shared):
    deck = lw.load(next((shared / "real" / "foundry").glob("*Character_Goal*")))
    odds = deck.odds("Character Goal", fractions=True)
    assert (odds.method, total(odds)) == ("exact", F(95, 100) / (1 - 2 * F(5, 100)))
    assert sum(each.chance for each in entry_odds(deck, "Character Goal", fractions=True)) == 1
