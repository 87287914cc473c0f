"""Dealers to and from the rows of a store. A row holds a save's tables and forks, but never its seed."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import sqlalchemy as sql

from lootwright.dealing import Dealer
from lootwright.dealing.rules import owner_of, state_of
from lootwright.dealing.state.save_format import OF_DECK, PLAIN_FORMAT, check_save, not_json
from lootwright.dealing.state.saves import as_saved, forget, resume
from lootwright.errors import SaveError, StoreError, UsageError
from lootwright.store.schema import STORE, WORLD
from lootwright.tables import Deck

_ENCODER = json.JSONEncoder(separators=(",", ":"), allow_nan=False)
PATCHES = sql.select(STORE.c.patches)
_NAMED = WORLD.c.name.in_(sql.bindparam("names", expanding=True))
_READ = sql.select(WORLD.c.name, WORLD.c.state).where(_NAMED).order_by(WORLD.c.name)
_LOCK = _READ.with_for_update()
_WRITE = WORLD.update().where(WORLD.c.name == sql.bindparam("row"))


def parsed(text: str | None, whose: str) -> dict[str, Any]:
    """As a save with no seed."""
    try:
        state = {"format": PLAIN_FORMAT, "fork": [], "tables": {}, **json.loads(text or "{}"), "seed": 0}
    except (ValueError, TypeError):
        raise not_json(f"{whose}: ") from None
    check_save(state, f"{whose}: ")
    return state


def written(dealer: Dealer) -> dict[str, Any]:
    saved = as_saved(dealer, lasting=True)
    return {key: value for key, value in saved.items() if key in ("tables", "forks")} | {"format": PLAIN_FORMAT}


def as_text(state: Any) -> str:
    try:
        return _ENCODER.encode(state)
    except (TypeError, ValueError) as error:
        raise SaveError(f"a drop has data that JSON cannot hold: {error}", "Keep its data plain.") from None


def without_streams(tables: Mapping[str, Any]) -> dict[str, Any]:
    """What can be shown: a stream would tell every drop to come."""
    kept = {name: {key: each for key, each in table.items() if key != "stream"} for name, table in tables.items()}
    return {name: table for name, table in kept.items() if table}


class Loan:
    """A dealer that is lent for a `with` block tells it of each call. After the block, the call would not be kept."""

    is_open = True

    def before_change(self) -> None:
        if not self.is_open:
            raise UsageError("this dealer's `with` block has ended, so the call would be lost", "Open another.")

    def before_assignment(self) -> None:
        self.before_change()


class _WorldLoan(Loan):
    def before_roll(self, *_: object) -> None:
        """The world has no luck of its own."""
        raise UsageError("the world's dealer does not roll", 'Roll for a player, such as one called "world".')

    def before_assignment(self) -> None:
        raise UsageError("each player has their own variables, and the world has none", "Assign a player's.")


class World:
    """The world's dealer in one transaction, with the state of these rows. They are read with no lock until held."""

    def __init__(self, connection: sql.Connection, deck: Deck, patches: int, names: list[str]) -> None:
        """`deck` was live when there had been so many `patches`."""
        self.dealer = deck.dealer(0)
        self.loan = state_of(self.dealer).recorder = _WorldLoan()
        self._connection, self._patches = connection, patches
        self._held: set[str] = set()
        self._homes: dict[str, str] = {}  # the row of each saved table, which a patch may have removed
        self._read = self._rows(_READ, names)
        self._load(self._read)

    def hold(self, names: Iterable[str]) -> None:
        """Lock them, and take up what others have done to them since they were read."""
        if new := [name for name in names if name not in self._held]:
            rows, now = self._rows(_LOCK, new), self._now()
            self._held.update(new)
            if self._is_patched():
                raise StoreError("the deck was patched during the call", "Try again.")
            if stale := {name: text for name, text in rows.items() if text != self._read[name]}:
                if any(now[name] != self._loaded[name] for name in stale):
                    raise StoreError("another call changed the world's tables at the same time", "Try again.")
                self._read |= stale
                self._load(now | stale, stale)

    def try_to_hold_changed(self) -> bool:
        """False if others have changed the rows or the deck first. The rows are held then, too, for another try."""
        if not self._changed():
            return True
        rows = self._rows(_LOCK, list(self._read))
        self._held.update(rows)
        return rows == self._read and not self._is_patched()

    def write(self) -> None:
        self.hold(changed := self._changed())
        for name, text in changed.items():
            self._connection.execute(_WRITE, {"row": name, "state": text})

    def _is_patched(self) -> bool:
        """A patch holds the world's rows while it looks for what it would strand, so none may be added behind it."""
        return bool(self._connection.scalar(PATCHES) != self._patches)

    def _changed(self) -> dict[str, str]:
        return {name: text for name, text in self._now().items() if text != self._loaded[name]}

    def _rows(self, query: Any, names: list[str]) -> dict[str, str]:
        rows = {name: text for name, text in self._connection.execute(query, {"names": names})} if names else {}  # noqa: C416
        if len(rows) < len(names):  # a lock on no row would hold nothing
            raise StoreError(f"{WORLD.name} has lost the row of a table", "Restore it, or open the store again.")
        return rows

    def _now(self) -> dict[str, str]:
        rows: dict[str, dict[str, Any]] = {name: {} for name in self._read}
        for name, table in without_streams(written(self.dealer)["tables"]).items() if rows else ():
            if name == OF_DECK and table == {"variables": self.dealer.deck.variables}:
                continue
            owner = self._homes.get(name) or owner_of(name, self.dealer.deck)
            if owner not in rows:
                raise SaveError(f'table "{name}" is not the world\'s', "Only a table with scope: world is kept there.")
            rows[owner][name] = table
        return {name: as_text({"format": PLAIN_FORMAT, "tables": tables}) for name, tables in rows.items()}

    def _load(self, rows: Mapping[str, str], new: Iterable[str] | None = None) -> None:
        """`_loaded` has each row as it would be written with no change, which a patch can make differ from `_read`."""
        if rows:
            states = [parsed(text, f'the world\'s table "{name}"') for name, text in rows.items()]
            self._homes |= {table: name for name, it in zip(rows, states, strict=True) for table in it["tables"]}
            forget(self.dealer)
            resume(self.dealer, states[0] | {"tables": {k: v for it in states for k, v in it["tables"].items()}}, "")
        now = self._now()
        self._loaded: dict[str, str] = now if new is None else self._loaded | {name: now[name] for name in new}
