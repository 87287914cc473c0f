"""The rows of a store's log, for a player's history and for an audit."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import Any, NamedTuple

import sqlalchemy as sql

from lootwright import limits
from lootwright.balance.auditing.log_files import Record, Stretches
from lootwright.errors import UsageError, counted
from lootwright.formats.addresses import shown_name
from lootwright.formats.database.connection import transaction
from lootwright.store import schema
from lootwright.store.decks import Edition
from lootwright.store.schema import LOG
from lootwright.store.states import as_text
from lootwright.store.trail import Follower
from lootwright.tables import Deck, Drop


class LoggedRolls(NamedTuple):
    """What one request gave. `number` counts a player's from 1, `time` is in UTC, and `deck` is the id of the deck."""

    number: int
    time: str
    key: str | None
    deck: str
    table: str
    inputs: dict[str, Any]
    rolls: list[list[dict[str, Any]]]  # each drop as `roll --json` prints it

    @classmethod
    def of(cls, row: Any) -> "LoggedRolls":
        time = row.rolled_at.astimezone(UTC) if row.rolled_at.tzinfo else row.rolled_at.replace(tzinfo=UTC)
        result, inputs = json.loads(row.rolls), json.loads(row.request)["inputs"]
        return cls(row.number, time.isoformat(), row.request_key, row.deck, result["table"], inputs, result["rolls"])


def as_drop(fields: dict[str, Any]) -> Drop:
    parts = {slot: list(map(as_drop, each)) for slot, each in fields["parts"].items()} if "parts" in fields else None
    return Drop(fields["item"], fields["quantity"], fields["data"], fields.get("tags", ()), parts, fields.get("text"))


class StoreLog(Stretches):
    """The rolls that a deck made; or all of them, if it made none."""

    def __init__(self, address: str, deck: Deck) -> None:
        super().__init__(shown_name(address))
        self._address, self._edition = address, Edition(deck)
        self._rows: list[tuple[str, int]] = []  # the player and number of each that was read

    def __iter__(self) -> Iterator[Record]:
        id = self._edition.id
        with transaction(self._address, writing=False) as connection:
            if not schema.exists(connection):
                raise UsageError(f"{self.name}: it holds no store", "Name the database that the players are kept in.")
            schema.version_of(connection, self.name)
            ids = set(connection.scalars(sql.select(LOG.c.deck).distinct()))
            if others := ", ".join(sorted(ids - {id})):
                how = "are left out" if id in ids else "were all held against it"
                self.notes.append(f"This is deck {id}. The rolls that other decks made ({others}) {how}.")
            query = sql.select(LOG).order_by(LOG.c.player, LOG.c.number).execution_options(yield_per=5_000)
            yield from self._records(connection.execute(query.where(LOG.c.deck == id) if id in ids else query))

    def place(self, line: int) -> str:
        return '{}, player "{}", number {}'.format(self.name, *self._rows[line - 1])

    def _records(self, rows: Iterable[Any]) -> Iterator[Record]:
        size, skipped, last = 0, Counter[str](), None
        for row in rows:
            if (size := size + len(row.rolls) + len(row.state_before or "")) > limits.LOG_BYTES:
                cause = f"{self.name}: its log is larger than the limit of {limits.LOG_BYTES >> 20} MB"
                raise UsageError(cause, "Audit a copy that has only some of the players.")
            request, result = json.loads(row.request), json.loads(row.rolls)
            if last != (row.player, row.number - 1):
                follower = Follower(self._edition)
            last = row.player, row.number
            told = follower.told(result["table"], request, row.state_before)
            if isinstance(told, str):
                skipped[told] += len(result["rolls"])
                continue
            self._rows.append(last)
            if told:
                self.states[len(self._rows)] = sys.intern(as_text(told))
            fields = {("input", name): value for name, value in request["inputs"].items()}
            for drops in result["rolls"]:
                yield Record(len(self._rows), {"table": result["table"], "dealer": row.player, "item": drops, **fields})
        self.notes += [f"Left out: {counted(count, 'roll')} {reason}." for reason, count in skipped.items()]
