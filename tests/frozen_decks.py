"""Random decks that mix every key, each with the calls of a game. What they give is frozen in frozen_decks.json.

Nothing here may change, or the record would be of other decks. A new key gets decks of its own.
"""

import lootwright as lw

INPUTS = {"level": 1, "biome": "cave", "lucky": False, "prices": [5, 10, 20]}
ITEMS = ["axe", "bow", "cap", "dirk", "épée", "flail", "gem", "helm", "剑", "jug"]
TAGS = ["rare", "metal", "cursed"]
SLOTS = ["head", "hand", "foot"]

NUMBERS = ["level", "level / 3", "1.05 ** level", "level ** 0.7", "prices[mod(level, 3)]", "2 if lucky else 1/3", "floor(100 * 29%)", "clamp(level - 2, 0, 3)"]  # fmt: skip
PITY = ["misses + 1", "1.05 ** (misses + 1)", "max(0, misses - 2)", "level + misses / 7", "(misses + 1) ** 1.5"]
CHANCES = ["1/2", "1/3", "5%", "100%", "0.875", "level / 9", "prd(25%)", "prd(3/4)", "1 if misses >= 3 else 1/5", "0.6% + 6% * max(0, misses - 2)"]  # fmt: skip
CONDITIONS = ["level > 1", "2 <= level < 5", "biome == 'cave'", "biome not in ['sea', 'sky']", "not lucky or level > 3", "misses >= 1"]  # fmt: skip
COUNTS = [2, "0..2", "1d3", "2d2kl1", "binomial(3, 1/3)", "uniform(0.5, 2.5)", "1 + lucky"]
DICE = ["3d6 + 2", "4d6kh3", "d%", "(level)d8", "(-5..5)", "uniform(1, 2)", "round(uniform(0, 9), 2)", "binomial(9, level / 8)", "1d4 / 3", "1..(10 ** 30)", "mod(floor((1d9 + 1) ** 0.7 * 10 ** 48), 1000)"]  # fmt: skip


class Maker:
    """It draws from lootwright's own generator, which unlike Python's is frozen."""

    def __init__(self, number):
        self.stream = lw.Stream(number, "frozen deck")
        self.size = self.stream.integer(1, 6)
        self.cards = {at for at in range(self.size - 1) if self.happens(0.2)}

    def happens(self, chance):
        return self.stream.random() < chance

    def one(self, values):
        return values[self.stream.below(len(values))]

    def several(self, values, most):
        return list(dict.fromkeys(self.one(values) for _ in range(self.stream.integer(1, most))))

    def some(self, **keys):
        return {key.rstrip("_"): self.one(values) for key, (chance, values) in keys.items() if self.happens(chance)}

    def later(self, at):
        return f"t{self.stream.integer(at + 1, self.size - 1)}"

    def tables(self):
        tables = {f"t{at}": self.card(at) if at in self.cards else self.table(at) for at in range(self.size)}
        slots = [slot for table in tables.values() for slot in table.get("slots", ())]
        for entry in entries_of(tables):
            if slots and self.happens(0.2):
                listed = self.several(labels_of(tables), 4)
                entry["limits"] = {self.one(slots): listed if self.happens(0.3) else {"not": listed[:2]}}
        if "entries" in tables["t0"] and self.happens(0.15):
            tables["more"] = {"extend": "t0", "entries": [{"item": "extra", "chance": "1/3"}]}
        return tables

    def card(self, at):
        slots = {slot: self.later(at) for slot in self.several(SLOTS, 3)}
        return {"slots": slots} | self.some(distinct=(0.25, [True]), once=(0.1, [True]), refill=(0.3, ["zone"]))

    def table(self, at):
        table = self.some(
            mode=(0.15, ["first"]),
            let=(0.25, [{"roll": "1d3"}, {"die": "2d4", "roll": "mod(die, 3) + 1"}]),
            distinct=(0.2, [True, True, ["rare"]]),
            max_drops=(0.15, [1, 2, 4]),
            refill=(0.5, ["empty", "zone"]),
            once=(0.06, [True]),
        )
        if "mode" not in table:
            picks = [2, 3, 5, "0..3", "1d4", "level", *["roll"] * ("let" in table)]
            table |= self.some(picks=(0.6, picks), on_repeat=(0.25, ["skip"]))
        count = self.stream.integer(1, 30 if self.happens(0.1) else 6)
        entries = [self.entry(table, at) | {"id": f"e{number}"} for number in range(count)]
        return table | {"entries": [*entries, {"item": "last", "tags": ["rare"], "id": "last", "stock": 9}]}

    def entry(self, table, at):
        entry = self.some(stock=(0.25, [1, 2, 5]), unique=(0.25, [True]), tags=(0.3, [[tag] for tag in TAGS] + [TAGS]))
        rolled, left = ["roll", "roll - 1"] * ("let" in table), ["left", "left / 3"] * ("stock" in entry)
        entry |= self.some(when=(0.2, CONDITIONS + [f"{each} == 1" for each in rolled + left]))

        kind = self.stream.random()
        if kind < 0.4 and at < self.size - 1:
            given = [{"level": "level + 1"}, {"biome": "sea", "lucky": "level > 2"}, {"level": "1 + mod(misses, 4)"}]
            entry |= {"table": self.later(at)} | self.some(with_=(0.25, given))
        elif kind > 0.95 and not self.cards:  # a loop, which its stock ends
            entry |= {"table": f"t{self.stream.integer(0, at)}", "stock": 1}
        else:
            entry |= {"nothing": True} if kind > 0.85 else {"item": self.one(ITEMS)}
        if "nothing" not in entry:
            quantities = COUNTS + rolled + left + (DICE + NUMBERS) * ("item" in entry)
            values = [{"a": self.one(DICE), "b": self.one(DICE + PITY + left), "c": "a + 1d6"}, {"a": self.one(DICE)}]
            data = [{"a": 5}, {"note": ["x", {"y": 1.5}], "b": None}]
            entry |= self.some(quantity=(0.3, quantities), data=(0.2, data), values=(0.25, values))

        way = self.stream.random()
        if way < (0.8 if "mode" in table else 0.25):
            entry["chance"] = self.one(CHANCES + left)
        elif way > 0.94:
            entry["always"] = True
        elif "mode" not in table:
            weights = [2, 7, 0.1, "1/3", 0, 1e-9, *NUMBERS, *PITY, *PITY, *rolled, *left]
            entry |= self.some(weight=(0.8, weights), cost=(0.15, [2, 3]))
        return entry

    def call(self, tables):
        """The name of a dealer's method, its arguments and its keywords; or "restore", or "fork" and its key."""
        name, kind = self.one(list(tables)), self.stream.random()
        entry = self.one(tables[name].get("entries", [{}]))
        if kind < 0.08 and "id" in entry:
            rate = {"chance": "2/3"} if "chance" in entry or "mode" in tables[name] else {"weight": 4.5}
            return "override", [name, entry["id"]], self.one([rate, {"enabled": self.happens(0.5)}, {"always": True}])
        if kind < 0.09 and "id" in entry and "item" in entry:
            return "force", [name, entry["id"]], {}
        if kind < 0.12 and "stock" in entry:
            return "put_back", [name, entry["id"]], {}
        if kind < 0.25:
            return self.one([("lift", [], {}), ("refill", ["zone"], {}), ("refill", [], {"table": name}), ("restore", [], {}), ("fork", [name], {})])  # fmt: skip
        labels = [self.several(labels_of(tables), 3)]
        keywords = self.some(level=(0.7, [2, 3, 4, 7]), biome=(0.2, ["sea"]), lucky=(0.3, [True]), prices=(0.1, [[1, 0, 2.5]]), only=(0.06, labels), exclude=(0.1, labels))  # fmt: skip
        return "explain" if kind > 0.95 else "roll", ["t0" if self.happens(0.7) else name], keywords


def entries_of(tables):
    return [entry for table in tables.values() for entry in table.get("entries", ())]


def labels_of(tables):
    return sorted(
        {name for entry in entries_of(tables) for name in [*entry.get("tags", ()), entry.get("item")] if name}
    )


def frozen_case(number):
    """The tables of a deck, the seed of its dealer, and the calls to make."""
    maker = Maker(number)
    tables = maker.tables()
    return tables, number if number % 3 else f"sëed {number}", [maker.call(tables) for _ in range(60)]
