"""Small seeded decks that mix every rule. The table to roll is "t0"."""

from random import Random

ITEMS = list("abcdefgh")
TAGS = ["x", "y"]
SLOTS = ["head", "hand", "foot"]


def random_case(seed):
    """A deck, and the options to roll it with."""
    random = Random(seed)
    size = random.randint(1, 4)
    has_cards = size > 1 and random.random() < 0.4
    cards = {at for at in range(size - 1) if has_cards and random.random() < 0.6}
    tables = {
        f"t{at}": _card(random, at, size) if at in cards else _table(random, at, size, cards) for at in range(size)
    }
    used = {slot for table in tables.values() for slot in table.get("slots", ())}
    entries = [entry for table in tables.values() for entry in table.get("entries", ())]
    names = sorted({name for entry in entries for name in [*entry.get("tags", ()), entry.get("item")] if name})
    for entry in entries:
        if used and names and random.random() < 0.35:
            listed = random.sample(names, min(len(names), random.randint(1, 3)))
            entry["limits"] = {random.choice(sorted(used)): listed if random.random() < 0.4 else {"not": listed[:2]}}
    options = {"rolls": random.choice([1, 1, 2, 3])}
    for option in ("only", "exclude"):
        if names and random.random() < 0.12:
            options[option] = random.sample(names, min(len(names), 3 if option == "only" else 1))
    if seed >= 700:
        _add_later_keys(Random(-seed), tables)
    return {"inputs": {"level": random.randint(1, 2)}, "tables": tables}, options


def _add_later_keys(random, tables):
    """Cooldowns, stable tables, pools of dice, and parts that are read."""
    has_loop = any(
        each.get("table", "u") <= name for name, table in tables.items() for each in table.get("entries", ())
    )
    for name, table in reversed(tables.items()):
        if "slots" in table:
            _read_parts(random, tables, table)
            continue
        table |= _some(random, stable=(0.4, [True]), cooldown=(0.15, [1, 2]), scope=(0.1, ["world"]))
        for entry in table["entries"]:
            entry |= _some(random, cooldown=(0.15, [0, 1, 2]))
            if "item" in entry:
                entry |= _some(random, quantity=(0.1, ["1d2r1", "2dF + 1", "2d3cs>=3"]))
            later = [each for each in tables if each > name]
            if "item" in entry and later and not has_loop and random.random() < 0.3:
                parts = random.sample(later, min(len(later), random.randint(1, 2)))
                entry["text"] = " ".join(f"{{{each}}}" for each in [*parts, parts[0]])
                if random.random() < 0.5:
                    entry["values"] = {"price": _reading(random, tables, parts[0], parts[0], dice=True)}


def _read_parts(random, tables, card):
    slots = list(card["slots"].items())
    for at, (slot, table) in enumerate(slots):
        if at and random.random() < 0.8:
            card["slots"][slot] = {
                "table": table,
                "with": {"level": _reading(random, tables, *random.choice(slots[:at]))},
            }
            for entry in tables[table].get("entries", [])[:2]:
                entry |= _some(random, when=(0.5, ["level > 1", "level < 3"]))
    if random.random() < 0.5:
        card["values"] = {"price": _reading(random, tables, *random.choice(slots), dice=True)}


def _reading(random, tables, slot, table, dice=False):
    formulas = ["{}.quantity + 1", "1 + 2 * ({}.name in ['a', 'b', 'c'])", "3 if 'x' in {}.tags else 1"]
    if any(each.keys() & {"data", "values"} for each in tables[table].get("entries", [tables[table]])):
        formulas += ["{}.price", "{}.price", "2 * {}.price + 1d2" if dice else "{}.price"]
    return random.choice(formulas).format(slot)


def _card(random, at, size):
    slots = random.sample(SLOTS, random.randint(1, 3))
    card = {"slots": {slot: f"t{random.randint(at + 1, size - 1)}" for slot in slots}}
    return card | _some(random, distinct=(0.25, [True, ["x"]]), once=(0.1, [True]))


def _table(random, at, size, cards):
    table = _some(
        random,
        mode=(0.2, ["first"]),
        let=(0.2, [{"roll": "1d2"}]),
        distinct=(0.2, [True, True, ["x"], TAGS]),
        max_drops=(0.2, [1, 2, 3]),
        refill=(0.3, ["empty"]),
        once=(0.1, [True]),
    )
    rolled = ["roll"] * ("let" in table)
    if "mode" not in table:
        picks = [2, 2, 3, "0..2", "1d2", "level", *rolled]
        table |= _some(random, picks=(0.4 if at else 0.8, picks), on_repeat=(0.3, ["skip"]))
    entries = [_entry(random, table, at, size, cards) for _ in range(random.randint(1, 3))]
    if "item" in entries[0] and random.random() < 0.3:  # entries that differ only in their item
        entries += [{**entries[0], "item": f"twin {at}.{number}"} for number in range(random.randint(2, 3))]
    return table | {"entries": [{**entry, "id": f"e{number}"} for number, entry in enumerate(entries)]}


def _entry(random, table, at, size, cards):
    entry = _some(random, stock=(0.3, [1, 1, 2]), unique=(0.3, [True]), tags=(0.3, [["x"], ["y"], TAGS]))
    rolled, stocked = "let" in table, "stock" in entry
    numbers = ["level", "misses + 1", *["roll", "roll - 1"] * rolled, *["left"] * 2 * stocked]
    entry |= _some(random, when=(0.2, ["level > 1", "level < 3", "misses >= 1", *["roll == 1"] * 3 * rolled]))

    kind = random.random()
    if kind < 0.45 and at < size - 1:
        entry["table"] = f"t{random.randint(at + 1, size - 1)}"
        entry |= _some(random, **{"with": (0.2, [{"level": "level + 1"}, {"level": "level - 1"}])})
    elif kind > 0.93 and not cards:  # a loop, which its stock or the level ends
        entry["table"] = f"t{random.randint(0, at)}"
        ending = {"when": "level < 3", "with": {"level": "level + 1"}}
        entry |= {"stock": 1} if stocked or at else ending
    else:
        entry |= {"nothing": True} if kind > 0.8 else {"item": random.choice(ITEMS)}
    if "nothing" not in entry:
        quantities = [2, "0..1", "1d2", "binomial(2, 1/3)", "uniform(0.5, 2.5)", *numbers]
        prices = [{"price": each} for each in ["1..3", *numbers]]
        entry |= _some(random, quantity=(0.25, quantities), data=(0.3, [{"price": 5}]), values=(0.1, prices))

    way = random.random()
    if way < (0.7 if "mode" in table else 0.25):
        chances = ["1/2", "1/3", "level / 4", "(misses + 1) / 3", "1 if misses >= 2 else 1/4", *["left / 3"] * stocked]
        entry["chance"] = random.choice(chances)
    elif way > 0.88:
        entry["always"] = True
    elif "mode" not in table:
        entry |= _some(random, weight=(0.7, [2, 3, "1/2", *numbers]), cost=(0.15, [2]))
    return entry


def _some(random, **keys):
    return {key: random.choice(values) for key, (chance, values) in keys.items() if random.random() < chance}


def random_pool_case(seed):
    """A deck whose last table is drawn from without replacement, by one rule or another, and is seldom disturbed."""
    random = Random(seed)
    rule = random.choice(["stock", "left", "unique", "distinct", "groups", "costs"])
    pools = {name: _pool(random, name, rule) for name in ["t3", "t4"][: random.randint(1, 2)]}
    groups = [tag for tag in TAGS + SLOTS if f"'{tag}'" in repr(pools["t3"])]
    distinct = {"distinct": True if rule == "distinct" else groups} if rule == "distinct" or groups else {}
    tables = {}
    for at in range(random.choice([0, 1, 1, 2])):
        below = [*pools] if at else [*pools, "t1"]
        if random.random() < 0.3:
            table = {"slots": {slot: random.choice(below) for slot in SLOTS[: random.randint(2, 3)]}}
            for slot, child in list(table["slots"].items())[random.randint(0, 1) :] if random.random() < 0.3 else ():
                table["slots"][slot] = {"table": child, "with": {"level": "level + 1"}}
        else:
            entries = [{"table": random.choice(below), "id": f"e{n}"} for n in range(random.randint(1, 3))]
            entries += [{"item": random.choice(["z", "t3.0"]), "id": "own"}] * (random.random() < 0.2)
            for entry in entries:
                entry |= _some(
                    random, quantity=(0.15, [2, "1d2"]), tags=(0.15, [["x"], ["near"]]), data=(0.1, [{"price": 7}])
                )
                entry |= _some(random, chance=(0.2, ["1/2", "1 if misses >= 2 else 1/4"]))
                entry |= _some(random, **{"with": (0.1, [{"level": "level + 1"}])}) if "table" in entry else {}
            table = {"entries": entries} | _some(random, picks=(0.7, [2, 3, "0..2", "level"]), max_drops=(0.07, [2]))
        tables[f"t{at}"] = (
            table | _some(random, once=(0.04, [True])) | (distinct if random.random() < 0.8 - at / 2 else {})
        )
    if tables and "t1" not in tables:
        tables["t1"] = {"entries": [{"table": "t3", "id": "e0"}]}
    for pool in pools.values():
        pool |= distinct if not tables or random.random() < 0.3 else {}
    if not tables:
        pools = {"t0": pools["t3"] | {"picks": random.choice([2, 3, 4, "1..3"])}}
    options = {"rolls": random.choice([1, 1, 2, 3] if rule in ("stock", "left") else [1, 1, 1, 2])}
    options |= _some(random, exclude=(0.1, [["t3.1"]])) if "t3.1" in repr(pools) else {}
    return {"inputs": {"level": random.randint(1, 2)}, "tables": tables | pools}, options


def _pool(random, name, rule):
    entries = []
    for at in range(random.randint(3, 5)):
        entry = {"item": f"{name}.{at}", "id": f"e{at}", "weight": random.choice([1, 2, 2, 5])}
        entry |= _some(
            random, weight=(0.05, ["level"]), quantity=(0.1, [2, "1d2", "0..1", "level"]), tags=(0.3, [["near"]])
        )
        entry |= _some(
            random, data=(0.4, [{"price": 1}, {"price": 3}]), values=(0.08, [{"price": "1d2"}, {"price": "level"}])
        )
        if random.random() < 0.9:
            entry |= {
                "stock": {"stock": random.randint(1, 3)},
                "left": {"stock": random.randint(1, 3), "weight": random.choice(["left"] * 9 + ["left / 3", 2])},
                "unique": {"unique": True},
                "groups": {"tags": random.sample(TAGS + SLOTS, 1 + (random.random() < 0.03))},
                "costs": {"unique": random.random() < 0.6, "cost": random.randint(1, 2)},
            }.get(rule, {})
        entries.append(entry | _some(random, unique=(0.03, [True]), stock=(0.02, [1])))
    entries += [{"nothing": True, "id": "none"}] * (random.random() < 0.15)
    entries += [{"item": random.choice(["z", f"{name}.0"]), "chance": "1/3", "id": "side"}] * (random.random() < 0.1)
    picks = [3, 4, "1..3"] if rule == "costs" else [2, "1d2"]
    return {"entries": entries} | _some(random, picks=(0.9 if rule == "costs" else 0.3, picks), refill=(0.2, ["empty"]))


def random_routine_case(seed):
    """Plain tables over ones that remember, as a day's rewards are over a banner, a shop and a boss."""
    random, tables = Random(seed), {}
    for at in range(random.randint(1, 2)):
        entries = [{"table": random.choice(["t2", "t3", "t4"])} for _ in range(random.randint(1, 3))]
        entries += [{"table": "t1"}] * (at == 0) + [{"item": random.choice(ITEMS)}] * (random.random() < 0.3)
        for number, entry in enumerate(entries):
            entry |= _some(
                random, chance=(0.6, ["1/1", "1/1", "1/2", "1 if misses >= 2 else 1/4"]), tags=(0.2, [["x"]])
            )
            entry |= _some(random, quantity=(0.3, [2, 2, "1d2"])) | {"id": f"e{number}"}
        tables[f"t{at}"] = {"entries": entries} | _some(random, once=(0.05, [True]))
    tables.setdefault("t1", {"entries": [{"table": "t2", "id": "e0"}]})
    for name in ("t2", "t3", "t4"):
        table = _some(random, mode=(0.25, ["first"]), refill=(0.2, ["empty"]), once=(0.1, [True]))
        table |= _some(random, cooldown=(0.3, [1, 1, 2]), distinct=(0.2, [True]))
        table |= {} if "mode" in table else _some(random, picks=(0.2, [2]))
        entries = [{"item": random.choice(ITEMS), "id": f"e{number}"} for number in range(random.randint(1, 3))]
        for entry in entries:
            entry |= _some(random, stock=(0.25, [1, 2]), tags=(0.3, [["y"]]), when=(0.1, ["misses >= 1"]))
            rates = ["1/2", "1 if misses >= 2 else 1/4"]
            entry |= _some(random, chance=(0.7, rates)) if "mode" in table else _some(random, weight=(0.4, [2]))
        if "mode" not in table and random.random() < 0.25:  # a box
            entries = [entry | {"stock": random.randint(1, 2), "weight": "left"} for entry in entries]
        tables[name] = table | {"entries": entries}
    _disturb(random, tables)
    return {"inputs": {"level": 1}, "tables": tables}, {"rolls": random.randint(1, 2)}


def _disturb(random, tables):
    """A table under those that remember; and here and there a key that keeps a routine from falling into parts."""
    tables["t5"] = {
        "entries": [{"item": "a", "id": "e0", "quantity": "level"}, {"item": "z", "id": "e1", "tags": ["y"]}]
    }
    for name, table in list(tables.items())[:-1]:
        table |= _some(random, max_drops=(0.03, [1]), distinct=(0.03, [True]))
        for entry in table["entries"]:
            if "item" in entry and name > "t1" and random.random() < 0.25:
                entry["table"] = entry.pop("item") and "t5"
            if entry.get("table") in ("t2", "t3") and random.random() < 0.08:
                entry |= {"text": f"{{{entry.pop('table')}}}", "item": "sword"}
            entry |= _some(random, quantity=(0.04, ["0..1", 2]), when=(0.04, ["level > 1"]), unique=(0.03, [True]))
            entry |= _some(random, **{"with": (0.05, [{"level": "level + 1"}])}) if "table" in entry else {}


def random_variable_case(seed):
    """Any of the other kinds of deck, with variables here and there."""
    deck, options = (random_case, random_pool_case, random_case, random_routine_case)[seed % 4](700 + seed)
    random = Random(f"variables {seed}")
    often = random.choice([0.3, 0.6, 1])
    counts = ["clamp((u), 0, 2)", "1 + ((v) > 0)", "mod((v), 3)"]
    conditions = ["(u) >= 2", "(u) < 2", "(v) == 1", "mod((u), 2) == 0", "(u) > (v)"]

    def some(**keys):
        return _some(random, **{key: (chance * often, values) for key, (chance, values) in keys.items()})

    for table in deck["tables"].values():
        table |= some(set=(0.5, _sets(random, [], [])))
        for slot, child in table.get("slots", {}).items():
            if isinstance(child, str) and some(given=(0.2, [True])):
                table["slots"][slot] = {"table": child, "with": {"level": "1 + ((v) > 0)"}}
        if "slots" in table:
            table |= some(values=(0.2, [{"price": each} for each in counts]))
            continue
        table |= {} if "mode" in table else some(picks=(0.15, counts))
        table |= some(let=(0.3, [{"roll": "1 + ((v) > 0)"}])) if "let" in table else {}
        for entry in table["entries"]:
            entry |= some(set=(0.5, _sets(random, ["(u) + quantity"] * 2, ["(v) + 2 * misses"])))
            entry |= some(quantity=(0.15, counts + ["roll * ((v) > 0)"] * 3 * ("let" in table)))
            entry |= {} if "with" in entry else some(when=(0.25, conditions))
            if "chance" in entry:
                entry |= some(chance=(0.3, ["((u) + 1) / 3", "mod((u), 2) == 0"]))
            elif "always" not in entry and "mode" not in table:
                entry |= some(weight=(0.2, counts))
            if "table" in entry and "with" not in entry:
                entry |= some(**{"with": (0.15, [{"level": "1 + ((v) > 0)"}])})
            if "nothing" not in entry and "values" not in entry:
                entry |= some(values=(0.1, [{"price": each} for each in counts]))
    return deck | {"variables": {"u": random.choice([0, 0, 1, -1, 4]), "v": random.choice([0, 0, 1])}}, options


def _sets(random, more_of_u, more_of_v):
    of_u = [
        "(u) + 1",
        "(u) + 1",
        "(u) - 1",
        "(u) + 1d2 - 1",
        "(u) + level",
        "mod((u) + 1, 3)",
        "(u) / 2",
        0,
        *more_of_u,
    ]
    of_v = ["(v) + 1", "(v) + ((u) > 1)", "min((v) + 1, 2)", "1 - (v)", "0..1", 0, *more_of_v]
    u, v = {"u": random.choice(of_u)}, {"v": random.choice(of_v)}
    return [u, u, v, v, u | v, v | u]


def random_schedule_case(seed):
    """Upper tables that count with one variable, over lucky ones that mostly have the other to themselves."""
    random, tables = Random(f"schedule {seed}"), {}
    counts = [{"u": "mod((u) + 1, 3)"}, {"u": "min((u) + 1d2 - 1, 3)"}, {"u": "(u) + 1"}]
    for name, below in (("t0", ["t1", "t2", "t3"]), ("t1", ["t2", "t3"])):
        entries = [{"table": each, "id": each} for each in random.sample(below, random.randint(1, 2))]
        for entry in entries:
            entry |= _some(random, chance=(0.5, ["1/1", "1/2", "mod((u), 2) == 0"]), when=(0.15, ["(u) >= 2"]))
            entry |= _some(random, quantity=(0.3, ["clamp((u), 0, 2)", 2]), set=(0.15, [{"u": "mod((u) + 1, 3)"}]))
        tables[name] = {"entries": entries} | _some(random, set=(0.95 if name == "t0" else 0.3, counts))
    for name in ("t2", "t3"):
        chances = ["1/2", "1 if misses >= 2 else 1/4", "1 if misses >= 2 else 1/4", "1/2 if (v) >= 1 else 1/3"]
        prize = {"item": random.choice("ab"), "id": "e0", "chance": random.choice(chances)}
        gains = [{"v": "min((v) + 1, 2)"}, {"v": "min((v) + 1, 2)"}, {"v": "(v) + 1"}]
        prize |= _some(random, set=(0.6, gains), quantity=(0.2, [2]), stock=(0.1, [2]), tags=(0.3, [["y"]]))
        rest = {"item": random.choice("bz"), "id": "e1"} | _some(random, set=(0.1, [{"v": 0}, {"u": "(u) + 1"}]))
        tables[name] = {"mode": "first", "entries": [prize, rest]}
    variables = {"u": random.choice([0, 0, 2]), "v": random.choice([0, 1])}
    return {"inputs": {"level": 1}, "variables": variables, "tables": tables}, {"rolls": random.randint(1, 2)}
