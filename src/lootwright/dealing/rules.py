"""The rules that the dealer shares with the odds. They use nothing else of `dealing`, but the compiled tables."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from lootwright.dealing.dealer import Dealer
from lootwright.dealing.engine import cards, handing
from lootwright.dealing.engine.liveness import Liveness
from lootwright.dealing.program import guards
from lootwright.dealing.program.deck import program_of
from lootwright.dealing.program.guards import Guard, Taken
from lootwright.dealing.program.override import NO_OVERRIDE
from lootwright.dealing.program.placed_formula import PlacedFormula, placed_error
from lootwright.dealing.program.table import CompiledEntry, CompiledTable, Scope
from lootwright.dealing.program.weights import exact_rate, value_key
from lootwright.dealing.state.dealer_state import DealerState
from lootwright.dealing.state.sketches import owner_of
from lootwright.dealing.tally import Count, Measure, Tally
from lootwright.sampling import Seed
from lootwright.tables import Deck, Drop

__all__ = [
    "NO_OVERRIDE",
    "Count",
    "Dealer",
    "DealerState",
    "Measure",
    "PlacedFormula",
    "Supposition",
    "Tally",
    "cards",
    "dealer_with",
    "exact_rate",
    "guards",
    "handing",
    "owner_of",
    "placed_error",
    "program_of",
    "stand_in",
    "state_of",
    "trial_dealer",
    "value_key",
]


def stand_in(dealer: Dealer, with_hooks: bool) -> Dealer:
    """A copy that makes none of the game's objects, and whose hooks cannot reach the original."""
    twin = copy(dealer)
    hooks = twin._state.hooks
    twin._state.maker = None
    twin._state.hooks = hooks.kept_from(dealer._state) if hooks is not None and with_hooks else None
    return twin


def trial_dealer(dealer: Dealer, key: Seed) -> Dealer:
    """A copy whose streams follow from the key alone."""
    twin = copy(dealer)
    twin.seed = 0
    return twin.fork(key)


def dealer_with(deck: Deck, tables: dict[str, Any]) -> Dealer:
    """With these tables of a save, which have no streams."""
    from lootwright.dealing.state.save_format import FORMAT
    from lootwright.dealing.state.saves import resume

    dealer = Dealer(deck, 0)
    resume(dealer, {"format": FORMAT, "seed": 0, "fork": [], "tables": tables}, "")
    return dealer


def state_of(dealer: Dealer) -> DealerState:
    """To read, and not to change."""
    return dealer._state


class Supposition:
    """Tells what would be live, were a dealer with these overrides to have some other stock and counters."""

    def __init__(self, start: DealerState) -> None:
        self._state = DealerState(start.variables)
        self._state.is_overridden = start.is_overridden
        for table, table_state in start.tables.items():
            if table_state.overrides or table_state.forced is not None:
                own = self._state.of(table)
                own.overrides, own.forced = table_state.overrides, table_state.forced

    def suppose(
        self,
        table: CompiledTable,
        stock: Sequence[int],
        misses: Sequence[int],
        waits: dict[int, int],
        kept: list[Drop] | None,
    ) -> None:
        table_state = self._state.of(table)
        stocked = zip(table.stocked, stock, strict=True)
        table_state.hits = {entry.index: entry.stock - left for entry, left in stocked if left < entry.stock}
        table_state.spent, table_state.misses, table_state.kept = stock.count(0), list(misses), kept
        table_state.waits = waits

    def suppose_variables(self, variables: Scope) -> None:
        self._state.variables = variables

    def can_give(self, entry: CompiledEntry, inputs: Scope, scope: Scope, guard: Guard | None, taken: Taken) -> bool:
        """Whether nothing rules out what a switched-on entry gives."""
        return Liveness(self._state).entry(entry, inputs, scope, guard, taken, ())

    def must_fit(self, card: CompiledTable, seat: cards.Seat, taken: Taken) -> None:
        Liveness(self._state).must_fit(card, seat, taken)
