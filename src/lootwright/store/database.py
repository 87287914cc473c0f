"""A store's connections and transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import inf
from time import monotonic
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite

from lootwright import limits
from lootwright.errors import StoreError, UsageError
from lootwright.formats.addresses import shown_name
from lootwright.formats.database.connection import cause_of, engine_for, sqlite_file, url_of

_CONNECTIONS, _MORE_CONNECTIONS = 16, 24  # that stay open, and that are opened under load
_IDLE_SECONDS = 0.05
_RETRY = "Try again. With the same key, a roll that was committed is not made twice."


class Database:
    """Rows are locked in one order: a player's or the store's, and then the world's by name."""

    def __init__(self, address: str) -> None:
        self.name, self._address = shown_name(address), address
        url = url_of(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        options: dict[str, Any] = {"pool_size": _CONNECTIONS, "max_overflow": _MORE_CONNECTIONS, "hide_parameters": True}
        if self.is_sqlite:
            _create_privately(sqlite_file(url))
            options |= {"connect_args": {"timeout": limits.LOCK_SECONDS, "isolation_level": None}}
        elif url.get_backend_name() == "postgresql":
            options |= {"isolation_level": "READ COMMITTED", "pool_use_lifo": True}
        else:
            raise UsageError(
                f"{self.name}: a store is kept in SQLite or PostgreSQL", "Give a file, or a postgresql:// URL."
            )
        self._engine = engine_for(address, pool_timeout=limits.LOCK_SECONDS, **options)
        sql.event.listen(self._engine, "connect", self._prepare)
        if not self.is_sqlite:
            sql.event.listen(self._engine, "checkout", self._ping_if_idle)
        self._turn = threading.Lock()  # SQLite has one writer, and would have the others sleep and try again
        self._inside = threading.local()

    def insert_if_absent(self, table: sql.Table) -> Any:
        return (sqlite if self.is_sqlite else postgresql).insert(table).on_conflict_do_nothing()

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sql.Connection]:
        """It is committed if the block ends well."""
        with ExitStack() as stack:
            if writing:
                stack.enter_context(self._writer())
            connection = None
            try:
                connection = stack.enter_context(self._engine.connect())
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield connection
                connection.commit()
            except sql.exc.SQLAlchemyError as error:
                fix = "Check the address, and that the database is running." if connection is None else _RETRY
                raise StoreError(cause_of(error, self._address), fix) from None

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _writer(self) -> Iterator[None]:
        if getattr(self._inside, "is_writing", False):  # it could wait for itself
            raise UsageError(
                "the store was called inside its own `with` block", "Use the block's dealer, or end it first."
            )
        if self.is_sqlite and not self._turn.acquire(timeout=limits.LOCK_SECONDS):
            raise StoreError(f"{self.name}: another call has held it for {limits.LOCK_SECONDS} seconds", _RETRY)
        self._inside.is_writing = True
        try:
            yield
        finally:
            self._inside.is_writing = False
            if self.is_sqlite:
                self._turn.release()

    def _ping_if_idle(self, connection: Any, record: Any, _: Any) -> None:
        """So that a call after a restart of the database succeeds. To ping every time would cost a tenth of a roll."""
        last_used, record.info["used"] = record.info.get("used", inf), monotonic()
        if monotonic() - last_used > _IDLE_SECONDS:
            try:
                self._engine.dialect.do_ping(connection)
            except self._engine.dialect.loaded_dbapi.Error:
                raise sql.exc.InvalidatePoolError from None

    def _prepare(self, connection: Any, _: Any) -> None:
        if self.is_sqlite:
            with suppress(connection.OperationalError):  # another process is doing the same, and the file keeps it
                connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")
        else:
            connection.cursor().execute(f"SET lock_timeout = '{limits.LOCK_SECONDS}s'")
            connection.commit()


def _create_privately(path: str) -> None:
    """It will hold the secret. SQLite gives its side files the same mode."""
    if path in ("", ":memory:"):
        raise UsageError("a store needs a file", 'Name one, such as "players.db".')
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        pass
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}", "Keep it in a folder that you can write to.") from None
