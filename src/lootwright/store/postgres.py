"""Connections to PostgreSQL that give up on a server which has gone silent.

The system's own timeouts do not notice a server that is frozen, or a proxy that has stopped passing things on.
"""

from typing import Any

import psycopg

from lootwright import limits


class _Connection(psycopg.Connection[Any]):
    silent_seconds: float | None = limits.SILENT_SECONDS

    def wait(self, gen: Any, *args: Any, **options: Any) -> Any:
        try:
            return super().wait(gen, *args, **{"timeout": self.silent_seconds, **options})
        except psycopg.OperationalError:
            if self.info.transaction_status != psycopg.pq.TransactionStatus.ACTIVE:
                raise
            self.close()
            raise psycopg.OperationalError("it has stopped answering") from None


def connect(_dialect: Any, _record: Any, arguments: Any, options: Any) -> _Connection:
    """The store begins each transaction itself."""
    connection = _Connection.connect(*arguments, **options, autocommit=True)
    if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
        connection.prepare_threshold = 5  # no pooler, which would make up a number. This saves a seventh of a roll
    return connection
