"""One player's transaction: their row is locked, their dealer is used, and its state and log are written."""

import hmac
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime
from functools import partial
from math import isfinite
from typing import Any

import sqlalchemy as sql

from lootwright.dealing import Dealer
from lootwright.dealing.rules import owner_of, state_of
from lootwright.dealing.state.saves import as_saved, resume, written_tables
from lootwright.errors import SaveError
from lootwright.formulas import exact, plain
from lootwright.formulas.arithmetic import NoValue
from lootwright.portable import FrozenDict
from lootwright.store.patching import Live
from lootwright.store.schema import LOG, PLAYERS, REFILLS
from lootwright.store.states import Loan, World, as_text, parsed, without_streams, written
from lootwright.store.trail import Tables, Trail
from lootwright.tables import Drop
from lootwright.tables.fields import name_of

_REFILLED_SINCE = (
    sql.select(REFILLS.c.event, REFILLS.c.tables, sql.func.max(REFILLS.c.number))
    .where(REFILLS.c.number > sql.bindparam("seen"))
    .group_by(REFILLS.c.event, REFILLS.c.tables)
)
_WRITE = PLAYERS.update().where(PLAYERS.c.player == sql.bindparam("who"))
_LISTS = list, tuple, set, frozenset
_ADD_TO_LOG = LOG.insert()


def request_of(table: str | None, inputs: Mapping[str, Any], count: int, only: Any, exclude: Any) -> dict[str, Any]:
    """Equal for requests that differ only in how they are written."""
    request: dict[str, Any] = {
        "table": table,
        "inputs": {name: _tidied(inputs[name]) for name in sorted(inputs)},
        "count": count,
    }
    for key, names in (("only", only), ("exclude", exclude)):
        if names is not None:
            request[key] = sorted({name_of(it) or "" for it in (names if isinstance(names, _LISTS) else [names])})
    return request


class Visit:
    """`row` is the player's, with the store's count of `all_refills`. `world_rows` are those that may be touched."""

    def __init__(
        self, connection: sql.Connection, live: Live, secret: bytes, player: str, row: Any, world_rows: list[str]
    ) -> None:
        self.edition = edition = live.edition
        self._connection, self._player, self._row = connection, player, row
        self.world = World(connection, edition.deck, live.patches, world_rows)
        seed = hmac.digest(secret, (player if row.salt is None else f"{player}\0{row.salt}").encode(), "sha256").hex()
        self._state: dict[str, Any] = parsed(row.state, f'player "{player}"') | {"seed": seed}
        self.dealer = edition.deck.dealer(seed, world=self.world.dealer)
        resume(self.dealer, self._state, "")
        self._refills: int = row.refills
        if row.all_refills > row.refills:
            for event, tables, number in connection.execute(_REFILLED_SINCE, {"seen": row.refills}):
                self._refills = max(self._refills, number)
                self._refill(event, json.loads(tables))
        self._trail = Trail(row.trail, edition)
        self._log: list[dict[str, Any]] = []

    def begin(self, table: str, request: dict[str, Any], key: str | None) -> Callable[[list[list[Drop]]], None]:
        """Before the rolls of one row of the log. It gives what to call with their drops."""
        return partial(self._add, table, request, key, written_tables(self.dealer, self.edition.under(table)))

    def tables(self) -> dict[str, Any]:
        """The player's and the world's state as it stands, with no streams."""
        return without_streams(as_saved(self.dealer, lasting=True, with_world=True)["tables"])

    @contextmanager
    def lent(self) -> Iterator[Dealer]:
        """The dealer, for the game to use."""
        recorder = state_of(self.dealer).recorder = _Recorder(self)
        try:
            yield self.dealer
        finally:
            recorder.is_open = False
        if recorder.failure is not None:
            raise recorder.failure

    def write(self) -> None:
        self.world.write()
        self._write_player(written(self.dealer), self._refills, self._row.logged + len(self._log), self._trail.text)
        if self._log:
            self._connection.execute(_ADD_TO_LOG, self._log)

    def write_only_streams(self) -> None:
        """After a roll that failed, so that the next does not meet the same bad luck."""
        tables = {name: dict(table) for name, table in self._state["tables"].items()}
        for name, table in written(self.dealer)["tables"].items():
            if "stream" in table:
                tables.setdefault(name, {})["stream"] = table["stream"]
        state = {key: each for key, each in self._state.items() if key not in ("seed", "fork")} | {"tables": tables}
        self._write_player(state, self._row.refills, self._row.logged, self._row.trail)

    def _refill(self, event: str, names: list[str]) -> None:
        """A table with no name may have moved since, so it is known by the one that holds it, and by its event."""
        deck = self.edition.deck
        holders = {owner_of(name, deck) for name in names if owner_of(name, deck) != name}
        for name in written(self.dealer)["tables"]:
            table, holder = deck.tables.get(name), owner_of(name, deck)
            if table is None or table.scope:
                if name in names:
                    state_of(self.dealer).forget_orphans(name, ("hits", "kept"), None)
            elif name in names if holder == name else holder in holders and table.refill == event:
                self.dealer.refill(table=name)

    def _write_player(self, state: dict[str, Any], refills: int, logged: int, trail: str | None) -> None:
        values = {"state": as_text(state), "refills": refills, "logged": logged, "trail": trail}
        self._connection.execute(_WRITE, {"who": self._player, **values})

    def _add(
        self, table: str, request: dict[str, Any], key: str | None, before: Tables, rolls: list[list[Drop]]
    ) -> None:
        number = self._row.logged + len(self._log) + 1
        listed = as_text({"table": table, "rolls": [[drop.to_json() for drop in drops] for drops in rolls]})
        who = {"player": self._player, "number": number, "rolled_at": datetime.now(UTC), "deck": self.edition.id}
        after = partial(written_tables, self.dealer, self.edition.under(table))
        state = self._trail.state_before(table, number, request, before, after)
        self._log.append(
            who | {"request_key": key, "request": as_text(request), "rolls": listed, "state_before": state}
        )


class _Recorder(Loan):
    """It logs each roll. A hook may make one inside another."""

    def __init__(self, visit: Visit) -> None:
        self.failure: SaveError | None = None
        self._visit = visit
        self._begun: dict[int, Callable[[list[list[Drop]]], None]] = {}

    def before_roll(
        self, call: int, table: str, inputs: Mapping[str, Any], only: Any, exclude: Any, fork: tuple[str, ...]
    ) -> None:
        self.before_change()
        visit = self._visit
        visit.world.hold(visit.edition.world_rows_of(table))
        given = {name: value for name, value in inputs.items() if value is not visit.edition.deck.inputs[name]}
        self._begun[call] = visit.begin(
            table, request_of(table, given, 1, only, exclude) | ({"fork": fork} if fork else {}), None
        )

    def after_roll(self, call: int, drops: list[Drop]) -> None:
        try:
            self._begun.pop(call)([drops])
        except SaveError as error:  # the game may catch it, but a roll that is not logged must not be committed
            self.failure = error
            raise


def _tidied(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_tidied, value))
    if isinstance(value, Mapping | date):
        with suppress(NoValue):  # then it is a Python function's own, or the roll refuses it
            value = exact(value)
    if isinstance(value, FrozenDict):
        return {key: _tidied(value[key]) for key in sorted(value)}
    value = plain(value)
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if isfinite(value) else str(value)
    return value if isinstance(value, str | int | None) else repr(value)
