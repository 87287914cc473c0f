"""What one roll of a question is: a roll of one table, or a mix of so many rolls of several, in order."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from lootwright import limits
from lootwright.errors import UsageError, whole_number

if TYPE_CHECKING:
    from lootwright.tables.deck import Deck

Rolled = str | Mapping[str, int] | None


def as_mix(deck: "Deck", rolled: Rolled) -> dict[str, int]:
    """By the tables' full names."""
    if not isinstance(rolled, Mapping):
        return {deck.table_name(rolled): 1}
    mix: dict[str, int] = {}
    for name, times in rolled.items():
        if (table := deck.table_name(name)) in mix:
            raise UsageError(f'table "{table}" is in the mix twice', "Add its rolls together.")
        mix[table] = whole_number(f'the rolls of "{name}"', times, 0, limits.TRIAL_ROLLS)
    if not any(mix.values()):
        raise UsageError("the mix has no rolls", "Give each table its number of rolls, as in goblin=10, boss=1.")
    return {table: times for table, times in mix.items() if times}


def mix_name(mix: Mapping[str, int]) -> str:
    return next(iter(mix)) if sum(mix.values()) == 1 else " + ".join([f"{n:,} × {name}" for name, n in mix.items()])
