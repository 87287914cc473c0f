"""The game's functions that a dealer calls as it rolls."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lootwright.errors import UsageError
from lootwright.tables import Drop


class Hook(NamedTuple):
    moment: str
    table: str | None  # None for every table
    function: Callable[..., object]


class Hooks(tuple[Hook, ...]):
    """Never changed in place, so a hook may add or remove hooks."""

    __slots__ = ()

    def call(self, moment: str, dealer: Any, table: str, *details: Any) -> None:
        for hook in self:
            if hook.moment == moment and hook.table in (None, table):
                hook.function(dealer, table, *details)

    def after_roll(self, dealer: Any, table: str, drops: list[Drop]) -> list[Drop]:
        self.call("after_roll", dealer, table, drops)
        if not all(isinstance(drop, Drop) for drop in drops):
            raise UsageError("a hook added something that is not a Drop\nAdd lw.Drop(item, quantity).")
        return drops
