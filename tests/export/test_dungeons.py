"""A game digs what Python digs."""

import json
import os
import re
import subprocess
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

import pytest

import lootwright as lw
from lootwright import Entry, Table
from lootwright.dungeon import STYLES, DungeonError
from lootwright.export import javascript
from lootwright.export.runtime import Extent, runtime
from lootwright.export.unpacking import CLASSES
from tests.dungeon.test_seed_catalogue import CATALOGUE
from tests.export.diggers import LEGEND, PLANS, compare, random_options

HERE = Path(__file__).parent
OWN = lw.Deck(
    {
        "Enemy": Table([Entry("orc", quantity="1 + depth // 4"), Entry("elder", 9, stock=2)], refill="floor"),
        "mod:boss": Table(slots={"race": "Enemy", "hoard": "treasure"}, text="{race} of {hoard}"),
        "treasure": Table(
            [Entry("crown", stock=1, tags=["rare"], data={"worth": 0.5}), Entry("gold", values={"n": "seen + size"})],
            picks="(1..90) if role == 'secret' else 1",
            set={"seen": "seen + 1"},
        ),
        "vaults": [Entry("shrine", chance="50%", data={"plan": PLANS[0], "legend": LEGEND}, text="A shrine.")],
        "cave look": ["Wet.", "Dark 😀."],
    },
    {"depth": 0, "size": 0, "role": ""},
    variables={"seen": 0},
)
MIXED = """
include: [lootwright:fantasy]
tables:
  My:Enemy: {entries: [rat]}
  dungeon name: {entries: [Mine]}
  room look: {entries: [Bare.]}
"""


@pytest.fixture(scope="session")
def digger(start_there):
    return start_there("digger")


def test_random_requests(digger, write):
    decks = [OWN, lw.load("lootwright:fantasy"), OWN, lw.load("lootwright:scifi"), lw.load(write(MIXED))]
    count, trips = int(os.environ.get("LOOTWRIGHT_RANDOM_DUNGEONS", "600")), []
    for first in range(0, count, 15):
        deck = decks[len(trips) % len(decks)]
        trips.append((deck, [(seed, random_options(Random(seed), deck)) for seed in range(first, first + 15)]))
    seen = compare(digger, trips)
    files = [each[0] for each in seen if not isinstance(each, str)]
    assert count / 2 < len(files) < count * 0.9
    assert {each.get("style", "rooms") for each in files} == set(STYLES)
    assert sum(room["shape"] == "vault" for each in files for room in each["rooms"]) > count / 10


def test_released_seeds_keep_their_dungeons(digger):
    plain = [(seed, request) for make, seed, request, _ in CATALOGUE if make is lw.dig and is_plain(request)]
    assert len(plain) > 12
    compare(digger, [(OWN, [(seed, request | {"source": "empty"}) for seed, request in plain])])


def is_plain(request):
    return request.keys().isdisjoint({"deck", "after"}) and not isinstance(request.get("shapes"), Table)


def test_one_crown_in_the_whole_game(digger):
    seen = compare(digger, [(OWN, [(seed, {"source": source}) for source in ("dealer", "deck") for seed in range(4)])])
    crowns = [json.dumps(each[0]).count('"item": "crown"') for each in seen]
    assert (sum(crowns[:4]), crowns[4:]) == (1, [1] * 4)


def test_stored_files_load_and_damaged_ones_are_refused(digger):
    texts = [path.read_text("utf-8") for path in sorted((HERE.parent / "dungeon").glob("format_*.json"))]
    bare = {key: value for key, value in json.loads(texts[0]).items() if key != "hallways"}
    whole = lw.dig(1, style="maze", size=(31, 21), floors=2, locks=1, secrets=1, deck=OWN).to_json()
    texts += [json.dumps(bare), *[json.dumps(damaged(Random(seed), whole) or []) for seed in range(400)]]
    seen = compare(digger, [(OWN, [(0, {"file": text}) for text in texts])])
    assert not any(isinstance(each, str) for each in seen[:3])
    assert 200 < sum(isinstance(each, str) for each in seen) < 400


def test_a_page_draws_what_python_draws(program, tmp_path):
    """Sines differ in the last bit, so a point may be a hundredth of a cell away."""
    dungeons = []
    for seed in range(45):
        deck = lw.load("lootwright:fantasy") if seed % 2 else OWN
        options = {
            "size": (44, 30),
            "floors": 1 + seed % 3 // 2,
            "locks": seed % 4,
            "secrets": seed % 3,
            "loops": seed % 2,
        }
        with suppress(DungeonError):
            dungeons.append(lw.dig(f"<{seed}>\x07", style=list(STYLES)[seed % 5], deck=deck, **options))
    files = json.dumps([json.dumps(each.to_json()) for each in dungeons])
    script = f"for (const file of {files}) for (const player of [false, true])"
    script += " console.log(JSON.stringify(mapPage(Dungeon.load(file), player)));"
    (tmp_path / "page.mjs").write_text(javascript.module(OWN, Extent.MAPS) + script, "utf-8")
    drawn = subprocess.run([program("node"), tmp_path / "page.mjs"], stdout=subprocess.PIPE, check=True).stdout
    assert len(dungeons) > 35
    for line, (dungeon, player) in zip(drawn.splitlines(), product(dungeons, [False, True]), strict=True):
        found, right = (re.split(r' d="([^"]*)"', it) for it in (json.loads(line), dungeon.to_html(player=player)))
        assert found[::2] == right[::2]
        found, right = (list(map(int, re.findall(r"-?\d+", "".join(it[1::2])))) for it in (found, right))
        assert max(abs(one - other) for one, other in zip(found, right, strict=True)) <= 1


def damaged(random, value):
    """With one value in it changed, or left out."""
    if not isinstance(value, dict | list) or not value or random.random() < 0.08:
        return random.choice([None, -1, 0, 7, 10**12, 2**52, 0.5, "", "é.", True, [], {}, [[1]]])
    copy = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = damaged(random, value[key])
    if random.random() < 0.05:
        del copy[key]
    return copy


@pytest.mark.slow
@pytest.mark.parametrize("extent", list(Extent)[1:])
def test_any_code_loads_any_pack(extent):
    for kind in CLASSES:
        fields, usual = ([it.name for it in runtime(each).members(kind.__name__)] for each in (extent, Extent.DEALER))
        assert fields == usual
