"""A mix of activities, such as ten goblins and a boss, as one table that rolls them."""

from collections.abc import Mapping

from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import program_of
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.analysis import Facts
from lootwright.tables.keys import Effect, all_of
from lootwright.tables.mixes import mix_name


def mix_table(deck: Deck, mix: Mapping[str, int]) -> CompiledTable:
    """Unlike a deck's own, it rolls a table that has no live entry, whose counters and cooldowns then move."""
    program = program_of(deck)
    children = [program.table(name) for name in mix]
    below = [child.facts for child in children]
    own = Effect.SETS_RATES | Effect.SETS_COUNTS
    facts = Facts(
        own,
        all_of((own, *[each.effects for each in below])),
        frozenset[str]().union(*[each.keys for each in below]),
        frozenset[str]().union(*[each.distinct_tags for each in below]),
        any(each.calls_functions for each in below),
        True,
    )
    entries = [Entry(table=name, chance="100%", quantity=times) for name, times in mix.items()]
    table = CompiledTable(mix_name(mix), Table(entries), facts, program.names)
    table.link(deck, program.tables, program.serial)
    return table
