"""Seeds and what they give, which must be the same on every platform, Python version and build.

A change to seed_catalogue.json breaks users' seeds. To add a case, run this file.
"""

import hashlib
import json
from pathlib import Path

import pytest

import lootwright as lw

HERE = Path(__file__).parent
CATALOGUE = HERE / "seed_catalogue.json"
DECK = HERE / "seed_catalogue.yaml"
SEEDS = (42, "ünïcode seed")


def stream(seed):
    each, order = lw.Stream(seed, "key"), list(range(9))
    each.shuffle(order)
    return [
        each.bits(),
        each.random(),
        each.integer(-5, 5),
        each.below(10**30),
        each.bell(1, 10, 4),
        each.coin(),
        order,
    ]


def sampler(kind):
    def results(seed):
        each = kind([1 / (1 + index % 97) for index in range(1_000)], seed)
        first = each.draws(200).tolist()
        each[3] = 40.1
        return [*first, each.draw(), *each.draws(20, replace=False).tolist()]

    return results


def distribution(seed):
    each = lw.Distribution("abcdef", range(6), seed)
    first = each.draws(20)
    each["g"] = 4
    del each["c"]
    return [*first, *each.draws(20), lw.choice("abcdef", range(6), seed)]


def dice(seed):
    each = lw.Dice("[3d6 + 2, 4d6kh3, (-5..5), binomial(9, 1/3), uniform(1, 2), (1d9) ** 0.7]", seed)
    return [each.roll() for _ in range(30)]


def untagged(drop):
    """Tags follow from the item, so the catalogue leaves them out."""
    parts = (
        {"parts": {slot: [untagged(part) for part in parts] for slot, parts in drop["parts"].items()}}
        if "parts" in drop
        else {}
    )
    return {key: value for key, value in drop.items() if key != "tags"} | parts


def table(name):
    def results(seed):
        dealer = lw.load(DECK).dealer(seed)
        rolls = [dealer.roll(name, level=1 + number % 7) for number in range(150)]
        dealer.override("pool", "a", weight=9)
        rolls += [dealer.fork(number).roll(name, exclude="rare") for number in range(20)]
        return [[untagged(drop.to_json()) for drop in drops] for drops in rolls]

    return results


CASES = {
    "stream": stream,
    **{kind.__name__: sampler(kind) for kind in (lw.AliasTable, lw.SumArray, lw.SumTree)},
    "distribution": distribution,
    "dice": dice,
    **{f"table {name}": table(name) for name in lw.load(DECK).tables},
}


def entry(name, seed):
    text = json.dumps(CASES[name](seed))
    return {"starts": text[:100], "sha256": hashlib.sha256(text.encode()).hexdigest()[:16]}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", CASES)
def test_a_seed_keeps_giving_the_same(name, seed):
    assert entry(name, seed) == json.loads(CATALOGUE.read_text())[f"{name}, {seed}"]


if __name__ == "__main__":
    known = json.loads(CATALOGUE.read_text())
    added = {f"{name}, {seed}": entry(name, seed) for name in CASES for seed in SEEDS}
    CATALOGUE.write_text(json.dumps(added | known, indent=1) + "\n")
