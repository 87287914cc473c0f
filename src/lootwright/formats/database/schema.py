"""The SQL tables that hold a deck, and how their rows map to a deck file's keys. docs/databases.md shows them."""

import json
from collections.abc import Hashable, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sqlalchemy as sql

from lootwright.errors import LootwrightError
from lootwright.formats.syntax import TextSource
from lootwright.formulas import as_formula
from lootwright.tables import Entry, Table
from lootwright.tables.keys import Key
from lootwright.tables.origin import Invalid

METADATA = sql.MetaData()
ORDER = "lootwright_order"  # a column that is added once the ids alone no longer give the order
_NAME = sql.String(500).with_variant(sql.Text(), "sqlite", "postgresql")
_TYPES: dict[str, Any] = {"text": sql.Text, "json": sql.Text, "whole": sql.BigInteger, "switch": sql.Boolean}
_STORED_AS = {
    "name": "text",
    "text": "text",
    "formula": "text",
    "whole": "whole",
    "switch": "switch",
}  # any other shape is JSON
Columns = Mapping[str, tuple[str, str]]  # for each column, its key in a deck file and how it is stored


def _columns(keys: Mapping[str, Key]) -> Columns:
    """A written deck extends nothing, and its entries have rows of their own."""
    columns: dict[str, tuple[str, str]] = {}
    for name, key in keys.items():
        if name in ("weight", "chance"):
            columns |= {name: (name, "number"), f"{name}_formula": (name, "text")}
        elif name not in ("extend", "entries"):
            columns[key.column or name] = name, _STORED_AS.get(key.kind.shape, "json")
    return columns


TABLE_COLUMNS, ENTRY_COLUMNS = _columns(Table.KEYS), _columns(Entry.KEYS)


def _table(name: str, *first: sql.Column[Any], columns: Columns | None = None) -> sql.Table:
    rest = [sql.Column(column, _TYPES.get(kind, sql.Double)) for column, (_, kind) in (columns or {}).items()]
    return sql.Table(f"lootwright_{name}", METADATA, sql.Column("id", sql.Integer, primary_key=True), *first, *rest)


TABLES = _table("tables", sql.Column("name", _NAME, nullable=False, unique=True), columns=TABLE_COLUMNS)
ENTRIES = _table(
    "entries",
    sql.Column("table_name", _NAME, sql.ForeignKey(TABLES.c.name, onupdate="CASCADE"), nullable=False, index=True),
    columns=ENTRY_COLUMNS,
)
INPUTS = _table(
    "inputs",
    sql.Column("name", _NAME, nullable=False, unique=True),
    sql.Column("default_value", sql.Text, nullable=False),
)
VARIABLES = _table(
    "variables",
    sql.Column("name", _NAME, nullable=False, unique=True),
    sql.Column("first_value", sql.BigInteger, nullable=False),
)
EXPECTATIONS = _table("expectations", sql.Column("expectation", sql.Text, nullable=False))
SEAL = sql.Table("lootwright_seal", METADATA, sql.Column("seal", sql.String(100), primary_key=True))


def present_columns(connection: sql.Connection, table: sql.Table) -> set[str]:
    return {name.lower() for name in connection.exec_driver_sql(f"SELECT * FROM {table.name} WHERE 1 = 0").keys()}  # noqa: SIM118


def place(row: Mapping[Any, Any]) -> float:
    """Where a row comes in the order."""
    order = row.get(ORDER)
    return float(order if isinstance(order, int | float) else row["id"])


def identity(table: sql.Table, row: Mapping[Any, Any]) -> Hashable:
    """What stays the same when a row is edited. An entry's is the id that a save knows it by."""
    if table is ENTRIES:
        return row["table_name"], row["state_id"] or row["item"] or row["subtable"]
    return str(row["expectation" if table is EXPECTATIONS else "name"])


def as_written(table: sql.Table, row: Mapping[Any, Any]) -> dict[str, Any]:
    """A row as a write would have put what it means, however it was typed."""
    values = {column.name: row.get(column.name) for column in table.c if column.name != "id"}
    columns = ENTRY_COLUMNS if table is ENTRIES else TABLE_COLUMNS if table is TABLES else {}
    with suppress(Invalid, LootwrightError):
        values |= to_row(from_row(row, columns), columns)
    return values


def to_row(keys: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
    """A weight or a chance goes in its column of numbers if that holds it exactly, so that SQL can do sums on it."""
    row: dict[str, Any] = dict.fromkeys(columns)
    left = dict(keys)
    for column, (key, kind) in columns.items():
        if key in left and (kind != "number" or _as_float(left[key]) is not None):
            value = left.pop(key)
            if kind == "json" or (kind == "text" and not isinstance(value, str)):
                value = json.dumps(value, ensure_ascii=False)
            row[column] = _as_float(value) if kind == "number" else value
    assert not left, f"the schema has no column for {left}"
    return row


def from_row(row: Mapping[Any, Any], columns: Columns) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for column, (key, kind) in columns.items():
        value = row.get(column)  # a database may be older than a key
        if value is None or value == "":
            continue
        if isinstance(value, bytes):
            raise Invalid(f"{column} holds bytes", "Store text or a number.")
        if kind == "switch" and value in (0, 1):
            if not value:
                continue
            value = True
        if key in keys:
            raise Invalid(f"both {key} and {column} are set", "Set one of them to NULL.")
        if kind == "number" and isinstance(value, float) and abs(value) < float("inf"):
            value = (
                "100%"
                if key == "chance" and value == 1
                else int(value)
                if value.is_integer() and value < 1e15
                else value
            )
        keys[key] = parsed(column, value) if kind == "json" else value
    return keys


def parsed(column: str, text: Any) -> Any:
    try:
        value = json.loads(text) if isinstance(text, str) else text
    except (ValueError, RecursionError):
        raise Invalid(f"{column} is not JSON: {text:.40}", 'Write it as in "text", ["a", "b"] or {"key": 1}.') from None
    return TextSource(column, "").shallow(value)


def _as_float(value: Any) -> float | None:
    exact = as_formula(value).constant
    return float(exact) if exact is not None and Fraction(repr(float(exact))) == exact else None
