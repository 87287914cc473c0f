"""What can be told of a table without rolling it. The dealer, the odds and the checks all ask here."""

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from lootwright.tables.entry import Entry
from lootwright.tables.graph import components
from lootwright.tables.keys import Effect, all_of
from lootwright.tables.table import Table

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck


class Facts(NamedTuple):
    """Of a table and all that it reaches; but `own_effects` are those of its own keys and entries."""

    own_effects: Effect
    effects: Effect
    keys: frozenset[str]  # those with an effect
    distinct_tags: frozenset[str]  # those that a `distinct` lists
    calls_functions: bool
    is_surely_live: bool = False  # whatever the inputs and the stock, where nothing above it rules items out
    reads: frozenset[str] = frozenset()  # variables
    sets: frozenset[str] = frozenset()

    @property
    def has_limits(self) -> bool:
        return "limits" in self.keys

    @property
    def reads_drops(self) -> bool:
        """Whether a roll may look at drops that it has made, or give them again."""
        return "once" in self.keys or "slot inputs" in self.keys

    @property
    def has_state(self) -> bool:
        """Whether a roll reads or changes anything of its dealer's."""
        return bool(self.effects & (Effect.KEEPS_STATE | Effect.USES_VARIABLES))

    @property
    def changes_over_time(self) -> bool:
        """Whether, with no other table rolled between, a later roll can differ from the first."""
        return Effect.KEEPS_STATE in self.effects or not self.reads.isdisjoint(self.sets)

    @classmethod
    def joined(cls, every: "list[Facts]") -> "Facts":
        """Of all these together. They have no effects of their own."""
        return cls(
            Effect.NONE,
            all_of(tuple({each.effects for each in every})),
            frozenset[str]().union(*[each.keys for each in every]),
            frozenset[str]().union(*[each.distinct_tags for each in every]),
            any(each.calls_functions for each in every),
            reads=frozenset[str]().union(*[each.reads for each in every]),
            sets=frozenset[str]().union(*[each.sets for each in every]),
        )


class Analysis:
    """Each table is looked at when it is first asked about, so a large deck costs only for what is used."""

    def __init__(self, deck: "Deck") -> None:
        self._deck = deck
        self._facts: dict[str, Facts] = {}

    def of(self, name: str) -> Facts:
        if name not in self._facts:
            for group in components([name], self._unknown_children):
                self._facts.update(self._of_group(group))
        return self._facts[name]

    def needs_guard(self, table: str, entry: Entry) -> bool:
        """Whether its limits or tags can rule something out below it."""
        return bool(entry.limits or entry.tags) and _needs_guard(entry, self.of(table))

    def is_surely_live(self, table: str, entry: Entry) -> bool:
        return self._is_surely_live(self._deck.tables[table], entry, self.of(table), {})

    def of_parts(self, table: str, entry: Entry) -> Facts:
        """Of the card that an entry's text makes of it."""
        facts = self.of(table)
        return facts._replace(
            own_effects=Effect.HOLDS_PARTS | facts.own_effects & Effect.USES_VARIABLES,
            is_surely_live=self._can_fill(entry.slots.values(), facts, {}),
            sets=frozenset(entry.set).union(*[self.of(name).sets for name in entry.slots.values()]),
        )

    def _unknown_children(self, name: str) -> list[str]:
        return [child for child in self._deck.children(name) if child not in self._facts]

    def _of_group(self, group: list[str]) -> dict[str, Facts]:
        """Tables that all reach each other."""
        tables = {name: self._deck.tables[name] for name in group}
        own = {name: _own_facts(table, self._deck.variables) for name, table in tables.items()}
        children = {child for name in group for child in self._deck.children(name)}.difference(group)
        shared = Facts.joined([*own.values(), *map(self._facts.__getitem__, children)])
        found = dict.fromkeys(group, shared)
        for name, table in tables.items():
            if table.slots:
                is_live = not table.distinct and self._can_fill(table.slots.values(), shared, found)
            else:
                is_live = any(self._is_surely_live(table, entry, shared, found) for entry in table.entries)
            found[name] = shared._replace(own_effects=own[name].effects, is_surely_live=is_live)
        return found

    def _can_fill(self, tables: Iterable[str], facts: Facts, unfinished: dict[str, Facts]) -> bool:
        return not facts.has_limits and all(
            (unfinished.get(name) or self._facts[name]).is_surely_live for name in tables
        )

    def _is_surely_live(self, table: Table, entry: Entry, facts: Facts, unfinished: dict[str, Facts]) -> bool:
        is_on = entry.when is None or entry.when.constant is True
        if (
            not is_on
            or entry.stock is not None
            or table.cooldown_of(entry)
            or (entry.is_weighted and not entry.weight.constant)
        ):
            return False
        if entry.table is None:
            return not entry.slots or self._can_fill(entry.slots.values(), facts, unfinished)
        below = unfinished.get(entry.table) or self._facts[entry.table]
        return below.is_surely_live and not _needs_guard(entry, facts)


def used_picks(table: Table, is_hit: Callable[[Entry], bool]) -> int:
    """How many picks go to those of the `always` entries that are hit, and so not to the weighted ones."""
    return sum(entry.cost for entry in table.entries if table.way_of(entry) == "always" and is_hit(entry))


def _needs_guard(entry: Entry, facts: Facts) -> bool:
    return entry.table is not None and (bool(entry.limits) or not facts.distinct_tags.isdisjoint(entry.tags))


def _own_facts(table: Table, variables: Collection[str]) -> Facts:
    keys = Table.in_effect([table]) | Entry.in_effect(table.entries)
    if any(entry.slots for entry in table.entries):
        keys["slots"] = Effect.HOLDS_PARTS
    if table.slot_inputs:
        keys["slot inputs"] = Effect.CHANGES_INPUTS
    formulas = [formula for entry in table.entries for _, formula in entry.formulas() if formula.constant is None]
    formulas += [formula for _, formula in table.formulas()]
    counts_misses = any("misses" in formula.names for formula in formulas)
    reads = sets = frozenset[str]()
    if variables:
        reads = frozenset([name for formula in formulas for name in formula.names if name in variables])
        sets = frozenset([name for piece in table.pieces for name in piece.set])
    effects = all_of((*keys.values(), *[Effect.KEEPS_STATE] * counts_misses, *[Effect.USES_VARIABLES] * bool(reads)))
    tags = frozenset(table.distinct if isinstance(table.distinct, tuple) else ())
    calls_functions = any(formula.is_function for formula in formulas)
    return Facts(effects, effects, frozenset(keys), tags, calls_functions, reads=reads, sets=sets)
