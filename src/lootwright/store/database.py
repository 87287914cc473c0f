"""A store's connections and transactions."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from math import inf
from time import monotonic
from typing import Any
from weakref import WeakSet

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite

from lootwright import limits
from lootwright.errors import StoreError, UsageError
from lootwright.formats.addresses import is_url, shown_name
from lootwright.formats.database.connection import cause_of, engine_for, sqlite_file, url_of

_CONNECTIONS, _MORE_CONNECTIONS = 16, 24  # that stay open, and that are opened under load
_IDLE_SECONDS = 0.05
_RETRY = "Try again. A roll that has a key is not made twice."
_OPEN: "WeakSet[Database]" = WeakSet()


class Database:
    """Rows are locked in one order: a player's or the store's, and then the world's by name."""

    def __init__(self, address: str) -> None:
        self.name, self._address = shown_name(address), address
        if (
            not is_url(address)
            and not os.path.exists(address)
            and re.search(r"[@=]|://|postgres\w*[:/]/?\w*:", address)
        ):
            fix = (
                "Write postgresql://user:password@host/game, with nothing before it; or name a file such as players.db."
            )
            raise UsageError(
                "the database's address is neither a URL nor a plain file name", fix
            )  # it may hold a password
        url = url_of(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        options: dict[str, Any] = {
            "pool_size": _CONNECTIONS,
            "max_overflow": _MORE_CONNECTIONS,
            "hide_parameters": True,
        }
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
        sql.event.listen(self._engine, "handle_error", self._failed)
        if not self.is_sqlite:
            sql.event.listen(self._engine, "checkout", self._ping_if_idle)
        self._turn = threading.Lock()  # SQLite has one writer, and would have the others sleep and try again
        self._inside = threading.local()
        _OPEN.add(self)

    def insert_if_absent(self, table: sql.Table) -> Any:
        return (sqlite if self.is_sqlite else postgresql).insert(table).on_conflict_do_nothing()

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sql.Connection]:
        """It is committed if the block ends well."""
        with ExitStack() as stack:
            if writing:
                stack.enter_context(self._writer())
            try:
                connection = stack.enter_context(self._engine.connect())
            except sql.exc.SQLAlchemyError as error:  # all the connections are in use
                raise StoreError(cause_of(error, self._address), _RETRY) from None
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def begin_anew(self) -> None:
        """In a forked process, where what another thread had in hand is the parent's."""
        self._engine.dispose(close=False)
        self._turn, self._inside = threading.Lock(), threading.local()

    def _failed(self, context: Any) -> None:
        """Only this engine's errors become ours, not those of the game's own SQL inside a block."""
        if isinstance(context.original_exception, self._engine.dialect.loaded_dbapi.Error):
            fix = "Check the address, and that the database is running." if context.connection is None else _RETRY
            raise StoreError(cause_of(context.original_exception, self._address), fix) from None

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


def _for_all(action: Callable[[Database], None]) -> None:
    for database in list(_OPEN):
        action(database)


if hasattr(os, "register_at_fork"):  # two processes on one connection would get each other's answers
    os.register_at_fork(before=partial(_for_all, Database.close), after_in_child=partial(_for_all, Database.begin_anew))
