"""The dealer: rolls, stock, counters, cards and saves."""

from lootwright.dealing.dealer import Dealer, lone_dealer

__all__ = ["Dealer", "lone_dealer"]
