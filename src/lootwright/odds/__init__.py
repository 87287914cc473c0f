"""Exact odds, from the same deck that is rolled."""

from lootwright.estimate import Estimate
from lootwright.odds.entries import entry_odds
from lootwright.odds.figures import Amount, Event, Route, Wait
from lootwright.odds.item_sources import ItemSource, sources
from lootwright.odds.query import odds, sweep
from lootwright.odds.result import Odds

__all__ = [
    "Amount",
    "Estimate",
    "Event",
    "ItemSource",
    "Odds",
    "Route",
    "Wait",
    "entry_odds",
    "odds",
    "sources",
    "sweep",
]
