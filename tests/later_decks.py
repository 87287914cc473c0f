"""As frozen_decks.py, for text, parts that are read, cooldowns, stable tables, worlds and pools of dice.

Nothing here may change, or the record in later_decks.json would be of other decks.
"""

from tests.frozen_decks import DICE, Maker

POOLS = ["2d6!", "3d4r1", "4d6r<3kh3", "4dF + 5", "6d10cs>=8", "5d3r1!cs>2", "(level)d2!"]
WORDS = [
    "{a(biome)}",
    "{capital(biome)} {{x}}",
    "{level / 3}",
    "{join(prices, '; ')}",
    "{lucky}",
    "{2d6!}",
    "{''}",
    "of",
    ",",
]
LEVELS = [
    "{}.quantity",
    "1 + mod(floor({}.a), 4)",
    "1 + 2 * ('rare' in {}.tags)",
    "3 if {}.name in ['axe', 'bow', 'gem'] else 1",
]


class LaterMaker(Maker):
    def tables(self):
        tables = super().tables()
        for at in range(self.size):
            table = tables[f"t{at}"]
            table |= self.some(scope=(0.25, ["world"]))
            if "slots" in table:
                self.read_parts(table, tables)
            else:
                table |= self.some(stable=(0.35, [True]), cooldown=(0.2, [1, 3]))
                for entry in table["entries"]:
                    self.add_keys(entry, at)
        return tables

    def read_parts(self, card, tables):
        slots = dict(card["slots"])
        for place, (slot, table) in enumerate(slots.items()):
            if place and self.happens(0.7):
                first = self.one(list(slots)[:place])
                card["slots"][slot] = {
                    "table": table,
                    "with": {"level": f"min(9, max(1, {self.level(first, tables[slots[first]])}))"},
                }
        first = self.one(list(slots))
        card |= self.some(values=(0.6, [{"a": f"{self.level(first, tables[slots[first]])} + 1d4", "b": "a / 3"}]))
        card |= self.some(text=(0.7, [self.text([f"{{{slot}}}" for slot in slots] + [f"{{join({first}, ' & ')}}"])]))

    def level(self, slot, table):
        has_a = any("a" in {**entry.get("data", {}), **entry.get("values", {})} for entry in table.get("entries", ()))
        return self.one([each for each in LEVELS if has_a or ".a" not in each]).format(slot)

    def add_keys(self, entry, at):
        entry |= self.some(cooldown=(0.15, [0, 1, 2]))
        if "item" in entry:
            entry |= self.some(quantity=(0.2, POOLS))
            own = [
                "{quantity}",
                "{misses}",
                f"{{{self.one(DICE)}}}",
                *[f"{{{name}}}" for name in entry.get("values", ())],
            ]
            parts = [f"{{{self.later(at)}}}", f"{{a({self.later(at)})}}"] if at < self.size - 1 else []
            entry |= self.some(text=(0.3, [self.text(own + parts)]))

    def text(self, own):
        return " ".join(self.one(self.one([WORDS, own])) for _ in range(self.stream.integer(1, 5)))

    def call(self, tables):
        return ("join", [self.stream.below(9)], {}) if self.happens(0.04) else super().call(tables)


def later_case(number):
    maker = LaterMaker(f"later {number}")
    tables = maker.tables()
    return tables, number, [maker.call(tables) for _ in range(60)]
