"""The tables of a store. docs/server.md describes them, and a change to them needs a new VERSION."""

import secrets

import sqlalchemy as sql

from lootwright.errors import StoreError

VERSION = 1
_SET_UP_LOCK = 0x6C6F6F74  # PostgreSQL's, so that servers which start together make the tables once
_ALL = sql.MetaData()


def _table(name: str, key: dict[str, type], **columns: object) -> sql.Table:
    keys = [sql.Column(each, kind, primary_key=True, autoincrement=False) for each, kind in key.items()]  # type: ignore[var-annotated]
    others = [sql.Column(each, kind) for each, kind in columns.items()]  # type: ignore[arg-type,var-annotated]
    return sql.Table(f"lootwright_{name}", _ALL, *keys, *others)


# One row. `refills` and `patches` count those so far, and `deck` is the last that was put live.
STORE = _table(
    "store", {"version": sql.Integer}, secret=sql.Text, refills=sql.BigInteger, patches=sql.BigInteger, deck=sql.Text
)
DECKS = _table("decks", {"id": sql.Text}, document=sql.Text)
# `tables` are those that the event refilled when it was fired, whatever later decks say.
REFILLS = _table("refills", {"number": sql.BigInteger}, event=sql.Text, request_key=sql.Text, tables=sql.Text)
# `refills` is how many of them the state has had. `deck` is set while the log tells all that moved the state.
PLAYERS = _table(
    "players", {"player": sql.Text}, state=sql.Text, refills=sql.BigInteger, logged=sql.BigInteger, deck=sql.Text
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


def set_up(connection: sql.Connection) -> None:
    """Only where there is no store yet. Its secret is made then, and never again."""
    if connection.dialect.name == "postgresql":
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_SET_UP_LOCK)))
    if not exists(connection):
        _ALL.create_all(connection, checkfirst=False)
        connection.execute(STORE.insert().values(version=VERSION, secret=secrets.token_hex(32), refills=0, patches=0))


def exists(connection: sql.Connection) -> bool:
    return sql.inspect(connection).has_table(STORE.name)


def check_version(connection: sql.Connection, name: str) -> None:
    versions = connection.scalars(sql.select(STORE.c.version)).all()
    if len(versions) != 1:
        raise StoreError(f"{name}: {STORE.name} has {len(versions)} rows, not one", "Restore it from a backup.")
    if versions[0] != VERSION:
        raise StoreError(f"{name}: the store has version {versions[0]}, not {VERSION}", "Upgrade lootwright.")
