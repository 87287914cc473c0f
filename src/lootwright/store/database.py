"""A store's connections and transactions. No call waits without a bound."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import takewhile
from time import monotonic
from typing import Any
from weakref import WeakSet

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite

from lootwright import limits
from lootwright.errors import StoreError, UsageError
from lootwright.formats.addresses import is_mistyped, shown_name
from lootwright.formats.database.connection import cause_of, engine_for, sqlite_file, url_of
from lootwright.store import privacy

_CONNECTIONS, _MORE_CONNECTIONS = 16, 24  # that stay open, and that are opened under load
_BRIEF_SECONDS, _NO_SECONDS = 1, 0.02  # that a call waits for a lock, past the limit of PATIENT_CALLS
_UNTRANSLATABLE = "22P05"  # PostgreSQL's code
_RETRY = "Try again. A roll that has a key is not made twice."
_OPEN: "WeakSet[Database]" = WeakSet()


def insert_if_absent(connection: sql.Connection, table: sql.Table) -> Any:
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table).on_conflict_do_nothing()


class Database:
    """Rows are locked in one order: a player's or the store's, and then the world's by name."""

    def __init__(self, address: str) -> None:
        self.name, self._address = shown_name(address), address
        if is_mistyped(address):  # it may hold a password, so it is not shown
            raise UsageError(
                "the database's address is neither a URL nor a plain file name",
                "Write postgresql://user:password@host/game, with nothing before it; or a file such as players.db.",
            )
        url = url_of(address)
        self._is_sqlite = url.get_backend_name() == "sqlite"
        options: dict[str, Any] = {"pool_size": _CONNECTIONS, "max_overflow": _MORE_CONNECTIONS}
        if self._is_sqlite:
            privacy.create(sqlite_file(url))
            options |= {"connect_args": {"timeout": limits.LOCK_SECONDS, "isolation_level": None}}
        elif url.drivername == "postgresql+psycopg":
            options |= {"pool_use_lifo": True}
        else:
            raise UsageError(
                f"{self.name}: a store is kept in SQLite or PostgreSQL", "Give a file, or a postgresql:// URL."
            )
        self._engine = engine_for(address, pool_timeout=limits.LOCK_SECONDS, hide_parameters=True, **options)
        sql.event.listen(self._engine, "handle_error", self._failed)
        if self._is_sqlite:
            sql.event.listen(self._engine, "connect", partial(_prepare_sqlite, sqlite_file(url)))
        else:
            from lootwright.store.postgres import connect

            sql.event.listen(self._engine, "do_connect", connect)
        self._turn = threading.Lock()  # SQLite has one writer, and would have the others sleep and try again
        self._writers: dict[int, float] = {}  # when each thread's transaction began, the oldest first
        _OPEN.add(self)

    @contextmanager
    def transaction(
        self, *, writing: bool = True, is_lent: bool = False, is_long: bool = False
    ) -> Iterator[sql.Connection]:
        """It is committed if the block ends well.

        The game's own code runs in one that `is_lent`, and one that `is_long` may read every row. Those take any time.
        """
        with ExitStack() as stack:
            if writing:
                stack.enter_context(self._writer())
            try:
                connection = stack.enter_context(self._engine.connect())
                if self._is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                else:
                    self._begin(connection, is_lent or is_long)
                    driver: Any = connection.connection.driver_connection
                    driver.silent_seconds = limits.LONG_SILENT_SECONDS if is_long else limits.SILENT_SECONDS
            except sql.exc.SQLAlchemyError as error:  # all the connections are in use
                raise StoreError(cause_of(error, self._address), _RETRY) from None
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def begin_anew(self) -> None:
        """In a forked process, where what another thread had in hand is the parent's."""
        self._engine.dispose(close=False)
        self._turn, self._writers = threading.Lock(), {}

    def _begin(self, connection: sql.Connection, may_idle: bool) -> None:
        """In one trip. The settings end with the transaction, since a pooler hands the connection on to others."""
        begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '{self._patience()}s'"
        if not may_idle:  # so that a process which has frozen lets its rows go
            begin += f"; SET LOCAL idle_in_transaction_session_timeout = '{limits.LOCK_SECONDS}s'"
        started = monotonic()
        try:
            connection.exec_driver_sql(begin)
        except StoreError:
            if not connection.invalidated or monotonic() - started > _BRIEF_SECONDS:
                raise
            connection.rollback()  # the database has been restarted since this connection was last used
            connection.exec_driver_sql(begin)

    def _patience(self) -> float:
        """How long to wait for a lock. Those who wait behind a stalled call must not take every thread there is."""
        writers = self._writers.copy()
        begun = [writers[thread] for thread in takewhile(threading.get_ident().__ne__, writers)]  # before this one
        if len(begun) < limits.PATIENT_CALLS:
            return limits.LOCK_SECONDS
        is_stalled = monotonic() - begun[limits.PATIENT_CALLS // 2] > _BRIEF_SECONDS
        return _NO_SECONDS if is_stalled else _BRIEF_SECONDS

    def _failed(self, context: Any) -> None:
        """Only this engine's errors become ours, not those of the game's own SQL inside a block."""
        error = context.original_exception
        if getattr(error, "sqlstate", None) == _UNTRANSLATABLE:
            raise UsageError(cause_of(error, self._address), "Use other names, or a database in UTF8.") from None
        if isinstance(error, self._engine.dialect.loaded_dbapi.Error):
            fix = "Check the address, and that the database is running." if context.connection is None else _RETRY
            raise StoreError(cause_of(error, self._address), fix) from None

    @contextmanager
    def _writer(self) -> Iterator[None]:
        if (thread := threading.get_ident()) in self._writers:  # it could wait for itself
            raise UsageError(
                "the store was called inside its own `with` block", "Use the block's dealer, or end it first."
            )
        if self._is_sqlite and not self._turn.acquire(timeout=limits.LOCK_SECONDS):
            raise StoreError(f"{self.name}: another call has held it for {limits.LOCK_SECONDS} seconds", _RETRY)
        self._writers[thread] = monotonic()
        try:
            yield
        finally:
            self._writers.pop(thread, None)
            if self._is_sqlite:
                self._turn.release()


def _prepare_sqlite(path: str, connection: Any, _: Any) -> None:
    with suppress(connection.OperationalError):  # another process is doing the same, and the file keeps it
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA schema_version")  # a read, which makes the side files
    connection.execute("PRAGMA synchronous = FULL")
    privacy.extend_to_side_files(path)


def _for_all(action: Callable[[Database], None]) -> None:
    for database in list(_OPEN):
        action(database)


if hasattr(os, "register_at_fork"):  # two processes on one connection would get each other's answers
    os.register_at_fork(before=partial(_for_all, Database.close), after_in_child=partial(_for_all, Database.begin_anew))
