"""The dealer: rolls, stock, counters, cards and saves."""

from lootwright.dealing.dealer import Dealer

__all__ = ["Dealer"]
