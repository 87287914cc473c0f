"""As later_decks.py, with variables. Nothing here may change, or the record would be of other decks."""

from tests.frozen_decks import entries_of
from tests.later_decks import LaterMaker

VARIABLES = {"dry": 0, "gems": 3}
SETS = [{"dry": "dry + 1"}, {"dry": 0}, {"gems": "gems + 1d4 - 2", "dry": "mod(dry + gems, 5)"}, {"gems": "level / 2"}]
WHEN = ["dry < 4", "mod(gems, 2) == 1", "gems >= dry"]


class VariableMaker(LaterMaker):
    def tables(self):
        tables = super().tables()
        for table in tables.values():
            table |= self.some(set=(0.4, SETS))
        for entry in entries_of(tables):
            entry |= self.some(set=(0.25, [*SETS, {"gems": "mod(gems + quantity, 9)"}]), when=(0.15, WHEN))
            entry |= self.some(quantity=(0.1, ["mod(dry, 3)", "1d(clamp(gems, 1, 3))"]))
        return tables

    def call(self, tables):
        return ("assign", ["gems", self.stream.below(9)], {}) if self.happens(0.04) else super().call(tables)


def variable_case(number):
    maker = VariableMaker(f"variables {number}")
    tables = maker.tables()
    return tables, number, [maker.call(tables) for _ in range(60)]
