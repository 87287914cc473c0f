"""Entries that can never drop, whatever the inputs, dice and counters."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial
from math import inf
from typing import NamedTuple

from lootwright.balance.checking.cases import Cases
from lootwright.balance.checking.remarks import Draft, Level, draft
from lootwright.formulas import Formula
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.analysis import used_picks
from lootwright.tables.graph import components, reachable
from lootwright.tables.origin import Origin

_NEVER = {"when": "is never true", "weight": "is never above 0", "chance": "is never above 0"}


class Death(NamedTuple):
    why: str
    fix: str
    key: str = ""  # the one at fault
    level: Level = "error"


class Deaths:
    """`of[table]` maps the index of each dead entry to the reason."""

    def __init__(self, deck: Deck, cases: Mapping[str, Cases]) -> None:
        self.deck = deck
        self.of: dict[str, dict[int, Death]] = {}
        choosy = [
            name
            for name, table in deck.tables.items()
            if table.distinct or (table.slots and deck.analysis.of(name).has_limits)
        ]
        self._thinned = set(reachable(choosy, deck.children))  # here an entry that looks certain may not be live
        for group in components(deck.tables, deck.children):
            for name in group:
                self.of[name] = dict(self._dead_entries(name, deck.tables[name], cases[name]))

    def is_certain(self, name: str, entry: Entry) -> bool:
        is_sure = entry.chance is None or entry.chance.constant == 1
        return is_sure and name not in self._thinned and self.deck.analysis.is_surely_live(name, entry)

    def living(self, name: str) -> list[Entry]:
        return [entry for index, entry in enumerate(self.deck.tables[name].entries) if index not in self.of[name]]

    def children(self, name: str) -> list[str]:
        """The tables that this one can really reach."""
        nested = [table for entry in self.living(name) for table in entry.tables]
        return [*nested, *self.deck.tables[name].slots.values()]

    def drafts(self) -> Iterator[Draft]:
        """An entry that several tables share, through `extend`, must be dead in all of them."""
        dead: dict[Origin, Draft | None] = {}
        for name, table in self.deck.tables.items():
            for index, entry in enumerate(table.entries):
                origin = table.entry_origin(index)
                if (death := self.of[name].get(index)) is None:
                    dead[origin] = None
                elif origin not in dead:
                    cause = f'"{entry.name}" can never {"be hit" if entry.nothing else "drop"}: {death.why}'
                    place = origin.inside(death.key) if death.key else origin
                    dead[origin] = draft(death.level, "never-drops", place, cause, death.fix)
        return (each for each in dead.values() if each is not None)

    def _dead_entries(self, name: str, table: Table, cases: Cases) -> Iterator[tuple[int, Death]]:
        most = max(cases.values(table.picks) or [inf])
        spent = used_picks(table, partial(self.is_certain, name))
        certain = None
        for index, entry in enumerate(table.entries):
            death = _by_its_keys(entry, cases, self.deck.variables) or self._by_its_table(entry)
            if death is None and certain is not None:
                death = Death(
                    f'"{certain.name}" comes before it, and is certain', "Move it up, or give that one a chance."
                )
            elif death is None and table.way_of(entry) == "weight" and entry.cost > most - spent:
                left = max(0, (most - spent) // 1)
                why = f"it costs {entry.cost}, and no roll has more than {left} left to spend"
                death = Death(why if left else "no pick is ever left for it", 'Raise "picks".')
            if death is not None:
                yield index, death
            elif table.mode and self.is_certain(name, entry):
                certain = entry

    def _by_its_table(self, entry: Entry) -> Death | None:
        child = self.deck.tables.get(entry.table)
        if child is not None and child.entries and len(self.of.get(entry.table, ())) == len(child.entries):
            why = f'no entry of table "{entry.table}" can'
            return Death(why, "Mend that table first.", "table", "warning")
        return None


def _by_its_keys(entry: Entry, cases: Cases, variables: Collection[str]) -> Death | None:
    given = entry.given
    # A hit may be there for its `set`, and a quantity may find other variables than the condition did.
    is_any_hit = entry.nothing or entry.set or not entry.quantity.names.isdisjoint(variables)
    keys = ("when", "weight", "chance") if is_any_hit else ("when", "weight", "chance", "quantity")
    needs: tuple[tuple[str, Formula], ...] = tuple((key, given[key]) for key in keys if key in given)
    off = [key for key, formula in needs if formula.constant == 0] + ["stock"] * (entry.stock == 0)
    if off:  # a plain 0 is often meant, so it does not fail a build
        value = "false" if off[0] == "when" else "0"
        return Death(
            f'its "{off[0]}" is {value}', "Remove it, unless it is switched off on purpose.", off[0], "warning"
        )
    if cases.can_all_hold(needs, entry.stock):
        return None
    for key, formula in needs:
        if not cases.can_all_hold(((key, formula),), entry.stock):
            return Death(f'its "{key}" {_NEVER.get(key, "is always below 1")}', "Correct the formula.", key)
    listed = " and ".join(f'"{key}"' for key, formula in needs if formula.constant is None)
    return Death(f"its {listed} never allow it at the same time", "Correct one of them.")
