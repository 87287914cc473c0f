"""What the odds know of a deck's keys. Everything here allows by name, so a new key or effect is never passed over."""

from lootwright.dealing.program.table import CompiledEntry, CompiledTable
from lootwright.odds.budget import Inexact
from lootwright.tables.keys import Effect

# With only these, each hit stands on its own.
INDEPENDENT = Effect.SETS_RATES | Effect.SETS_COUNTS | Effect.CHANGES_INPUTS | Effect.HOLDS_PARTS
# With only these, a roll need remember nothing of which entries it has hit.
FORGETFUL = INDEPENDENT | Effect.ORDERS_HITS | Effect.CAPS_DROPS
# With only these, each roll is like the last.
TIMELESS = FORGETFUL | Effect.RULES_OUT

_FOLLOWED_KEYS = {"weight", "chance", "always", "cost", "quantity", "unique", "stock", "when", "with", "limits"}
_FOLLOWED_KEYS |= {"mode", "let", "picks", "on_repeat", "distinct", "max_drops", "once", "slots", "cooldown", "scope"}
_FOLLOWED_KEYS |= {"slot inputs", "set"}


def check_followed(table: CompiledTable) -> None:
    """A key with an effect gives estimates until the builder follows it."""
    if unknown := table.facts.keys - _FOLLOWED_KEYS:
        raise Inexact(f'"{min(unknown)}" can only be simulated')


def has_only(allowed: Effect, entry: CompiledEntry) -> bool:
    """Of an entry and its table's own keys. A counter is state too."""
    if entry.owner.facts.own_effects in allowed:
        return True
    return entry.counter < 0 and entry.source.effects in allowed and entry.owner.source.effects in allowed
