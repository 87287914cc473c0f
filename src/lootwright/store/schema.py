"""The tables of a store. docs/server.md describes them, and a change to them needs a new VERSION."""

import secrets
from collections.abc import Sequence

import sqlalchemy as sql

from lootwright.errors import StoreError

VERSION = 2
_SET_UP_LOCK = 0x6C6F6F74  # PostgreSQL's, so that servers which start together make the tables once
_ALL = sql.MetaData()


def _table(name: str, key: dict[str, type], **columns: object) -> sql.Table:
    keys = [sql.Column(each, kind, primary_key=True, autoincrement=False) for each, kind in key.items()]  # type: ignore[var-annotated]
    others = [sql.Column(each, kind) for each, kind in columns.items()]  # type: ignore[arg-type,var-annotated]
    return sql.Table(f"lootwright_{name}", _ALL, *keys, *others)


# One row. `refills` and `patches` count those so far, and `deck` is the one that is live.
STORE = _table(
    "store", {"version": sql.Integer}, secret=sql.Text, refills=sql.BigInteger, patches=sql.BigInteger, deck=sql.Text
)
DECKS = _table("decks", {"id": sql.Text}, document=sql.Text)
# `tables` are those that the event refilled when it was fired, whatever later decks say.
REFILLS = _table("refills", {"number": sql.BigInteger}, event=sql.Text, request_key=sql.Text, tables=sql.Text)
# `refills` is how many of them the state has had. Players of version 1 have no `salt`. For `trail`, see trail.py.
PLAYERS = _table(
    "players",
    {"player": sql.Text},
    state=sql.Text,
    refills=sql.BigInteger,
    logged=sql.BigInteger,
    trail=sql.Text,
    salt=sql.Text,
)
WORLD = _table("world", {"name": sql.Text}, state=sql.Text)
LOG = _table(
    "log",
    {"player": sql.Text, "number": sql.BigInteger},
    request_key=sql.Text,
    rolled_at=sql.DateTime(timezone=True),
    deck=sql.Text,
    request=sql.Text,
    rolls=sql.Text,
    state_before=sql.Text,
)
_KEYED = LOG.c.request_key.is_not(None)
sql.Index(
    "lootwright_log_keys", LOG.c.player, LOG.c.request_key, unique=True, postgresql_where=_KEYED, sqlite_where=_KEYED
)


def set_up(connection: sql.Connection, name: str) -> None:
    """Make the store, or bring it up to this version. Its secret is made once, and never again."""
    if connection.dialect.name == "postgresql":
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_SET_UP_LOCK)))
    if not exists(connection):
        _ALL.create_all(connection, checkfirst=False)
        connection.execute(STORE.insert().values(version=VERSION, secret=secrets.token_hex(32), refills=0, patches=0))
    if version_of(connection, name) == 1:
        _migrate_version_1(connection)


def exists(connection: sql.Connection) -> bool:
    return sql.inspect(connection).has_table(STORE.name)


def version_of(connection: sql.Connection, name: str) -> int:
    """One that this release knows."""
    versions: Sequence[int] = connection.scalars(sql.select(STORE.c.version)).all()
    if len(versions) != 1:
        raise StoreError(f"{name}: {STORE.name} has {len(versions)} rows, not one", "Restore it from a backup.")
    if versions[0] > VERSION:
        raise StoreError(f"{name}: the store has version {versions[0]}, newer than {VERSION}", "Upgrade lootwright.")
    return versions[0]


def _migrate_version_1(connection: sql.Connection) -> None:
    """There each process rolled its own file until a patch. So the live deck is that of the newest roll, unless the
    last patch has made none yet. All decks with Python in them had one id, so for those the next to be opened is.
    """
    connection.exec_driver_sql(f"ALTER TABLE {PLAYERS.name} RENAME COLUMN deck TO trail")
    connection.exec_driver_sql(f"ALTER TABLE {PLAYERS.name} ADD COLUMN salt TEXT")
    connection.execute(PLAYERS.update().values(trail=None))
    newest = sql.select(LOG.c.deck).group_by(LOG.c.deck).order_by(sql.func.max(LOG.c.rolled_at).desc())
    rolled, patch = connection.scalars(newest).all(), connection.scalar(sql.select(STORE.c.deck))
    live = rolled[0] if rolled and (patch is None or patch in rolled) else patch
    connection.execute(STORE.update().values(version=2, deck=None if live == "python" else live))
