"""A mix of activities, such as ten goblins and a boss, as one table that rolls them."""

from collections.abc import Mapping

from lootwright.dealing.program.table import CompiledTable
from lootwright.dealing.rules import program_of
from lootwright.tables import Deck, Entry, Table
from lootwright.tables.analysis import Facts
from lootwright.tables.keys import Effect
from lootwright.tables.mixes import mix_name


def mix_table(deck: Deck, mix: Mapping[str, int]) -> CompiledTable:
    """Unlike a deck's own, it rolls a table that has no live entry, whose counters and cooldowns then move."""
    program = program_of(deck)
    below = Facts.joined([program.table(name).facts for name in mix])
    own = Effect.SETS_RATES | Effect.SETS_COUNTS
    facts = below._replace(own_effects=own, effects=own | below.effects, is_surely_live=True)
    entries = [Entry(table=name, chance="100%", quantity=times) for name, times in mix.items()]
    table = CompiledTable(mix_name(mix), Table(entries), facts, program.names)
    table.link(deck, program.tables, program.serial)
    return table
