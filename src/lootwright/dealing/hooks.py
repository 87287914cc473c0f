"""The game's functions that a dealer calls as it rolls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.tables import Drop


class Hook(NamedTuple):
    moment: str
    table: str | None  # None for every table
    function: Callable[..., object]
    original: Any = None  # in a copy that estimates odds: the state of the game's dealer, which it must leave alone


class Hooks(tuple[Hook, ...]):
    """Never changed in place, so a hook may add or remove hooks."""

    __slots__ = ()

    def call(self, moment: str, dealer: Any, table: str, *details: Any) -> None:
        for hook in self:
            if hook.moment == moment and hook.table in (None, table):
                if hook.original is None:
                    hook.function(dealer, table, *details)
                else:
                    _call_apart(hook.original, hook.function, dealer, table, *details)

    def kept_from(self, state: Any) -> "Hooks":
        """For a copy of the dealer that has this state. A hook that turns to that dealer fails."""
        return Hooks([hook._replace(original=state) for hook in self])

    def after_roll(self, dealer: Any, table: str, drops: list[Drop]) -> list[Drop]:
        self.call("after_roll", dealer, table, drops)
        if not all(isinstance(drop, Drop) for drop in drops):
            raise UsageError("a hook added something that is not a Drop", "Add lw.Drop(item, quantity).")
        return drops


def _call_apart(state: Any, function: Callable[..., object], *arguments: Any) -> None:
    with state:  # so other threads wait, and do not fail
        state.is_simulated = True
        try:
            function(*arguments)
        finally:
            state.is_simulated = False
