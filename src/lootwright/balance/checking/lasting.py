"""Cooldowns that leave a table empty, and a world that has nothing to share."""

from collections.abc import Iterator, Mapping

from lootwright.balance.checking.cases import Cases
from lootwright.balance.checking.dead_entries import Deaths
from lootwright.balance.checking.remarks import Draft, draft
from lootwright.tables import Entry, Table


def emptying_cooldowns(deaths: Deaths, cases: Mapping[str, Cases]) -> Iterator[Draft]:
    deck = deaths.deck
    nested = {child for name in deck.tables for child in deaths.children(name)}
    for name, table in deck.tables.items():
        living = deaths.living(name)
        if living and not table.once and _can_all_wait(table, living, cases[name]):
            cause = "all its entries can be on cooldown at once, and a roll then gives nothing"
            if name in nested:
                cause = (
                    "all its entries can be on cooldown at once; it is then not live, so no roll from above ends that"
                )
            place = table.origin.inside("cooldown") if table.cooldown else table.origin
            yield draft("warning", "cooldown", place, cause, "Shorten it, or add entries, or one with cooldown: 0.")


def idle_scopes(tables: Mapping[str, Table]) -> Iterator[Draft]:
    for table in tables.values():
        if table.scope and not (table.once or any(map(table.keeps_state_of, table.entries))):
            cause = "it has no stock, counter, cooldown or kept result for the world to share"
            fix = 'Put "scope" on the table whose own entries have them: it does not reach nested tables.'
            yield draft("warning", "idle-scope", table.origin.inside("scope"), cause, fix)


def _can_all_wait(table: Table, living: list[Entry], cases: Cases) -> bool:
    """The longest cooldowns are hit first, and each roll hits as many entries as it can."""
    picks = max(cases.values(table.picks) or [1]) // 1
    at_once = (
        1
        if table.mode
        else max(1, picks * any(it.is_weighted for it in living) + sum(not it.is_weighted for it in living))
    )
    cooldowns = sorted(map(table.cooldown_of, living))
    return all(cooldown > place // min(at_once, table.max_drops or at_once) for place, cooldown in enumerate(cooldowns))
