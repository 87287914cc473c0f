"""How often each entry of one table is hit."""

from collections.abc import Mapping
from typing import Any

from lootwright.dealing.rules import Dealer
from lootwright.errors import UsageError
from lootwright.odds.building.observables import EntryHits
from lootwright.odds.by_item import look
from lootwright.odds.figures import Amount
from lootwright.odds.question import Question
from lootwright.tables import Deck


def entry_odds(
    deck: Deck | Dealer,
    table: str | None,
    inputs: Mapping[str, Any] | None = None,
    *,
    fractions: bool = False,
    max_states: int | None = None,
    call_hooks: bool | None = None,
) -> list[Amount]:
    """For each entry, in order: the chance that one roll hits it, and its mean hits. A card has no entries.

    Where a table reaches itself, the hits of the nested rolls do not count.
    """
    question = Question(deck, table, inputs or {}, fractions=fractions, max_states=max_states, call_hooks=call_hooks)
    if question.is_mix:
        raise UsageError("a mix has no entries of its own", "Name one table.")
    indexes = range(len(question.table.entries))

    def calculate(fractions: bool) -> list[Amount]:
        found = look(question, EntryHits(question.table), fractions, question.budget())

        def amount(index: int) -> Amount:
            if index not in found.figures:
                return Amount(0, 0, lambda: {0: 1})
            return Amount(*found.figures[index], lambda: found.shares(index, question.budget()))

        return [amount(index) for index in indexes]

    def estimate(_: str) -> list[Amount]:
        from lootwright.odds.monte_carlo import MonteCarlo

        return MonteCarlo(question).hits()

    return question.answer(calculate, estimate) if indexes else []
