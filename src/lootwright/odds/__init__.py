"""Exact odds, from the same deck that is rolled."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lootwright.odds.asking import odds, sweep
    from lootwright.odds.entries import entry_odds
    from lootwright.odds.figures import Amount, Estimate, Route, Wait
    from lootwright.odds.result import Odds
else:

    def __getattr__(name):
        """Loaded on first use, so that those who only need the `wording` do not wait for NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'lootwright.odds' has no attribute {name!r}")
        home = {"odds": "asking", "sweep": "asking", "entry_odds": "entries", "Odds": "result"}.get(name, "figures")
        value = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
        return value


__all__ = ["Amount", "Estimate", "Odds", "Route", "Wait", "entry_odds", "odds", "sweep"]
