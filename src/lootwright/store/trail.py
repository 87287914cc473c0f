"""The state that each row of the log holds, so that an audit can begin at any row, and rows still stay small.

A row is *whole* if it has the state of every table that its roll can reach. Where that is long, only some rows are
whole, and those between hold the tables that have changed in ways that the rows before do not tell.
"""

import json
from collections.abc import Callable, Mapping
from hashlib import blake2b
from typing import Any

from lootwright.dealing.program.deck import program_of
from lootwright.dealing.state.unnamed import renamed
from lootwright.store.decks import Edition
from lootwright.store.states import as_text

Tables = Mapping[str, Mapping[str, Any]]  # the state of each, as in a save
_ROW_LETTERS = 200  # that whole rows may add to each row of the log, on average


def is_auditable(request: Mapping[str, Any], tables: Tables) -> bool:
    """Whether the deck's own odds hold for a roll. A fork gives the same for the same key."""
    return request.keys().isdisjoint(["only", "exclude", "fork"]) and not any(map(_is_overridden, tables.values()))


class Trail:
    """What a player's rows have told so far. It is kept with the player, and is empty while their state is short."""

    def __init__(self, text: str | None, edition: Edition) -> None:
        kept = json.loads(text or "{}").get(edition.id, {})
        self._edition = edition
        self._whole: dict[str, int] = kept.get("whole", {})  # by rolled table, the number of its last whole row
        self._digests: dict[str, str] = kept.get("digests", {})  # of each table's state, as the rows left it

    @property
    def text(self) -> str | None:
        return as_text({self._edition.id: {"whole": self._whole, "digests": self._digests}}) if self._whole else None

    def state_before(
        self, table: str, number: int, request: Mapping[str, Any], before: Tables, after: Callable[[], Tables]
    ) -> str:
        """For the row of this number. `after` gives the tables as its rolls left them."""
        text, stateful = as_text(["whole", before]), self._edition.stateful_under(table)
        is_long, is_followed = len(text) > _ROW_LETTERS, is_auditable(request, before)
        if not is_long and not self._whole:
            return text
        is_due = table not in self._whole or len(text) <= _ROW_LETTERS * (number - self._whole[table])
        if is_long and is_followed and is_due:
            self._whole[table] = number
        elif is_long:
            moved = [name for name in stateful if _digest(before.get(name)) != self._digests.get(name)]
            listed = moved * is_followed + [name for name in before if _is_overridden(before[name])]
            text = as_text(["changed", {name: before.get(name, {}) for name in listed}])
        if not is_followed:  # an audit loses track of all that these rolls could change
            others = [name for name in self._whole if stateful.isdisjoint(self._edition.stateful_under(name))]
            self._whole = {name: self._whole[name] for name in others}
        self._digests = {name: digest for name, digest in self._digests.items() if name not in stateful}
        self._digests |= {name: _digest(state) or "" for name, state in after().items() if name in stateful}
        return text


class Follower:
    """Reads a run of one player's rows, with none missing."""

    def __init__(self, edition: Edition) -> None:
        self._edition = edition
        self._known: set[str] = set()
        self._unsaid: dict[str, Any] = {}  # what rows have told that no audited roll has yet been given

    def told(self, table: str, request: Mapping[str, Any], state_before: str | None) -> Tables | str:
        """The states to set before a row's rolls; or the reason why they cannot be audited."""
        stateful = self._edition.stateful_under(table)
        written = json.loads(state_before or '["changed", {}]')
        if isinstance(written, dict):  # version 1 wrote all of the player's state, or none
            tables, covered = renamed(program_of(self._edition.deck), written), self._edition.stateful
        else:
            tables, covered = written[1], stateful if written[0] == "whole" else stateful & written[1].keys()
        self._known |= covered
        self._unsaid |= {name: tables.get(name, {}) for name in covered}
        reason = "whose state was in rows that have been deleted" * (not stateful <= self._known)
        if reason := reason if is_auditable(request, tables) else "with a filter, an override or a fork":
            self._known -= stateful
            return reason
        return {name: self._unsaid.pop(name) for name in sorted(stateful & self._unsaid.keys())}


def _is_overridden(state: Mapping[str, Any]) -> bool:
    return "overrides" in state or "forced" in state


def _digest(state: Mapping[str, Any] | None) -> str | None:
    return blake2b(as_text(state).encode(), digest_size=8).hexdigest() if state else None
