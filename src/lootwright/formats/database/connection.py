"""One transaction on a database, with errors that never show a password."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import sqlalchemy as sql

from lootwright.errors import UsageError, printable
from lootwright.extras import require
from lootwright.formats.addresses import is_url, secrets_in, shown_name

_POSTGRES_DEFAULTS = {"connect_timeout": "10", "client_encoding": "utf8"}
_READ_ONLY = {
    "sqlite": "PRAGMA query_only = ON",
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
    "mysql": "SET SESSION TRANSACTION READ ONLY",  # of the session, since DROP and the like end a transaction
    "mariadb": "SET SESSION TRANSACTION READ ONLY",
}
_PACKAGES = {  # by SQLAlchemy's name for the driver
    "psycopg2": "psycopg2-binary",
    "mysqldb": "mysqlclient",
    "mysqlconnector": "mysql-connector-python",
    "mariadbconnector": "mariadb",
    **{name: name for name in ("pymysql", "pg8000", "pyodbc", "pymssql", "oracledb", "cx_oracle")},
}


@contextmanager
def transaction(name: str, *, writing: bool) -> Iterator[sql.Connection]:
    """It is committed only if `writing`, and only if the block ends well."""
    url = url_of(name)
    is_sqlite = url.get_backend_name() == "sqlite"
    if is_sqlite and not writing and not os.path.isfile(sqlite_file(url)):
        raise UsageError.at(shown_name(name), "there is no such database", "Check the path.")  # SQLite would make one
    engine = engine_for(name, poolclass=sql.NullPool)
    if is_sqlite:
        _with_real_transactions(engine, writing)
    try:
        with engine.connect() as connection:
            if not writing and engine.name in _READ_ONLY:
                connection.exec_driver_sql(_READ_ONLY[engine.name])
            yield connection
            if writing:
                connection.commit()
    except (sql.exc.SQLAlchemyError, UnicodeError) as error:
        fix = "Nothing was changed." if writing else "Check the address, the password and any query."
        raise UsageError(cause_of(error, name), fix) from None


def engine_for(name: str, **options: Any) -> sql.Engine:
    url = url_of(name)
    if url.drivername == "postgresql+psycopg":
        require("postgres")
        options["connect_args"] = {"prepare_threshold": None}  # a pooler may send each transaction to another session
    try:
        return sql.create_engine(url, **options)
    except ImportError as error:
        package = _PACKAGES.get(url.get_driver_name())
        fix = f"Run: pip install {package}" if package else f'Install the package that has the module "{error.name}".'
        raise UsageError.at(shown_name(name), "its driver is not installed", fix) from None
    except (sql.exc.ArgumentError, ValueError):
        raise _not_a_url(name) from None


def cause_of(error: Exception, name: str) -> str:
    """The driver's first line, after the database's name. Neither shows the password."""
    cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
    for secret in secrets_in(name):
        cause = cause.replace(secret, "***").replace(unquote(secret), "***")
    return f"{shown_name(name)}: {printable(cause[:300])}"


def is_same_database(name: str, other: str) -> bool:
    """`other` may be any file's name, and may have its password hidden."""
    try:
        one, two = url_of(name), url_of(other)
    except UsageError:
        return False
    if one.get_backend_name() == two.get_backend_name() == "sqlite":
        paths = [sqlite_file(one), sqlite_file(two)]
        return all(map(os.path.isfile, paths)) and os.path.samefile(*paths)
    return len({(each.host, each.port, each.database, each.query.get("host")) for each in (one, two)}) == 1


def sqlite_file(url: sql.URL) -> str:
    """SQLite's, which with uri=true is named by a URL of its own."""
    name = url.database or ""
    return url2pathname(urlsplit(name).path) if "uri" in url.query and name.startswith("file:") else name


def url_of(name: str) -> sql.URL:
    if not is_url(name):
        return sql.URL.create("sqlite", database=name)
    try:
        url = sql.make_url(name)
    except (sql.exc.ArgumentError, ValueError):
        raise _not_a_url(name) from None
    if "@" in f"{url.host}{url.database if url.host else ''}":  # part of the password would be taken for the host
        raise _not_a_url(name)
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    if url.drivername.startswith("postgresql+psycopg"):
        url = url.update_query_dict({**_POSTGRES_DEFAULTS, **url.query})
    return url


def _with_real_transactions(engine: sql.Engine, writing: bool) -> None:
    """Python's driver would start one only at the first change of rows, after the tables were made."""

    @sql.event.listens_for(engine, "connect")
    def leave_it_to_us(connection: Any, _: Any) -> None:
        connection.isolation_level = None

    @sql.event.listens_for(engine, "begin")
    def begin(connection: sql.Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")


def _not_a_url(name: str) -> UsageError:
    fix = "Write sqlite:///game.db or postgresql://user:password@host/game, with %40 for an @ in the password."
    return UsageError.at(shown_name(name), "not the URL of a database that SQLAlchemy knows", fix)
