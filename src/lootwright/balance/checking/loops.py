"""Tables that reach themselves and do not end, where loading could not tell."""

from collections.abc import Iterator
from itertools import product

from lootwright.balance.checking.remarks import Draft, draft
from lootwright.errors import EndlessRoll, LootwrightError
from lootwright.tables import Deck
from lootwright.tables.graph import components, is_cycle

_DEALERS = 20
_ROLLS = 10  # of each, since stock may be all that ends the first
_TABLES = 10  # of one loop


def endless_rolls(deck: Deck) -> Iterator[Draft]:
    for group in components(deck.tables, deck.children):
        if is_cycle(group, deck.children):
            try:
                for name, seed in product(group[:_TABLES], range(_DEALERS)):
                    dealer = deck.dealer(seed)
                    for _ in range(_ROLLS):
                        dealer.roll(name)
            except EndlessRoll as error:
                cause = f"a trial roll did not end: {error.reason}"
                yield draft("error", "endless", deck.tables[name].origin, cause, "Make it less likely to reach itself.")
            except LootwrightError:
                continue  # a formula that has no value for the default inputs may have one for the game's
