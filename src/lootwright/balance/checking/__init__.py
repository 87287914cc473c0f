"""Finds what is wrong with a deck that loads."""

from collections.abc import Iterable
from typing import NamedTuple

from lootwright.balance.checking.cases import Cases
from lootwright.balance.checking.crowding import crowded_out, unfillable_cards
from lootwright.balance.checking.dead_entries import Deaths
from lootwright.balance.checking.expectations import check_expectations
from lootwright.balance.checking.lasting import emptying_cooldowns, idle_scopes
from lootwright.balance.checking.loops import endless_rolls
from lootwright.balance.checking.picks import check_picks
from lootwright.balance.checking.remarks import Remark, remarks
from lootwright.balance.checking.slips import likely_slips
from lootwright.balance.checking.unused import mistaken_items, unused_names, unused_tables
from lootwright.files import FilePath
from lootwright.formats.loading import as_deck
from lootwright.purse import one_purse
from lootwright.tables import Deck


class Report(NamedTuple):
    """`remarks` has the errors, then the warnings, then the notes."""

    remarks: list[Remark]

    @property
    def errors(self) -> list[Remark]:
        return [each for each in self.remarks if each.level == "error"]

    @property
    def warnings(self) -> list[Remark]:
        return [each for each in self.remarks if each.level == "warning"]

    @property
    def passed(self) -> bool:
        """Warnings do not count."""
        return not self.errors

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.remarks))


def check(deck: Deck | FilePath, tables: str | Iterable[str] = (), *, max_states: int | None = None) -> Report:
    """Look for entries that can never drop, picks that cannot be filled and unused names, and test `expect`.

    `tables` are those that the game rolls. Given them, any table that they do not reach is unused. `max_states` is
    the budget of all the odds that it needs.

    >>> deck = Deck({"chest": {"gold": 1, "crown": "1 if 9 < level < 5 else 0"}}, inputs={"level": 1})
    >>> [remark.kind for remark in check(deck).errors]
    ['never-drops']
    """
    deck = as_deck(deck)
    rolled = [deck.table_name(name) for name in ([tables] if isinstance(tables, str) else tables)]
    cases = {name: Cases(table, deck.inputs) for name, table in deck.tables.items()}
    deaths = Deaths(deck, cases)
    with one_purse(max_states):
        failed, crowded = list(check_expectations(deck)), list(crowded_out(deaths, rolled))
    found = remarks(
        [
            *deaths.drafts(),
            *crowded,
            *unfillable_cards(deck),
            *endless_rolls(deck),
            *check_picks(deaths, cases),
            *emptying_cooldowns(deaths, cases),
            *idle_scopes(deck.tables),
            *unused_tables(deaths, rolled),
            *unused_names(deck),
            *mistaken_items(deck),
            *likely_slips(deck),
            *failed,
        ]
    )
    unreadable = [Remark("warning", "unreadable", problem) for problem in dict.fromkeys(deck.unreadable.values())]
    return Report(sorted([*found, *unreadable], key=lambda remark: ("error", "warning", "note").index(remark.level)))
