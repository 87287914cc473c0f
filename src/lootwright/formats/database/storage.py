"""Reading and writing a deck, and reading the rows of a user's own query."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import sqlalchemy as sql

from lootwright import limits
from lootwright.advice import Advice, SetOption
from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.formats.addresses import shown_name
from lootwright.formats.comparing import first_difference
from lootwright.formats.database import schema
from lootwright.formats.database.connection import is_same_database, transaction
from lootwright.formats.database.updating import Changes
from lootwright.formats.document import read_expectations, read_layer, to_document
from lootwright.formats.loading import refuse_unused
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.grid import Sheet, rows_of
from lootwright.formats.sheets.reader import read_sheets
from lootwright.sealing import seal_of
from lootwright.tables import Deck
from lootwright.tables.origin import Invalid, Path, Source
from lootwright.writing import left_alone, unedited

_ALL = (schema.TABLES, schema.ENTRIES, schema.INPUTS, schema.EXPECTATIONS, schema.VARIABLES)
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*(?!M?!).*?\*/""", re.DOTALL)
_ONE_SELECT = re.compile(r"(?i)[\s(]*(select|with|values|table)\b[^;]*[;\s]*")


def read(name: str, options: ReaderOptions) -> Deck:
    if options.query:
        return read_sheets(shown_name(name), [_queried(name, options.query)], options)
    refuse_unused(name, options, frozenset({"query"}))
    with transaction(name, writing=False) as connection:
        if not sql.inspect(connection).has_table(schema.TABLES.name):
            start = Advice("Write one there with `lootwright convert`, or read", page="Read")
            fix = Advice(start, " your own tables with ", SetOption("query"), ".")
            raise UsageError.at(shown_name(name), f"holds no deck, since it has no table {schema.TABLES.name}", fix)
        return _read(connection, name)


def write(deck: Deck, name: str, force: bool) -> None:
    """Makes the deck that is there into this one. Other tables, and the views and grants on ours, are left alone."""
    if not force and any(is_same_database(name, each) for each in deck.files):
        raise left_alone(shown_name(name), "this would change the database that is being read")
    document = to_document(deck)
    tables = document.get("tables", {})
    rows = (
        [{"name": each, **schema.to_row(_rules(keys), schema.TABLE_COLUMNS)} for each, keys in tables.items()],
        [
            {"table_name": each, **schema.to_row(entry, schema.ENTRY_COLUMNS)}
            for each, keys in tables.items()
            for entry in _entries(keys)
        ],
        [{"name": each, "default_value": json.dumps(value)} for each, value in document.get("inputs", {}).items()],
        [{"expectation": json.dumps(each)} for each in document.get("expect", [])],
        [{"name": each, "first_value": value} for each, value in deck.variables.items()],
    )
    with transaction(name, writing=True) as connection:
        if connection.dialect.name == "postgresql":  # two writers at once would leave a mixture
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('lootwright'))")
        schema.METADATA.create_all(connection)
        present = [_select(connection, table, shown_name(name)) for table in _ALL]
        if not force and any(present) and connection.scalar(sql.select(schema.SEAL)) != _seal(present):
            raise left_alone(shown_name(name), f"it holds something other than {unedited('deck')}")
        changes = list(map(Changes, _ALL, present, rows))
        for step, order in ((Changes.prepare, changes), (Changes.delete, changes[::-1]), (Changes.write, changes)):
            for each in order:
                step(each, connection)
        try:
            place = first_difference(deck, _read(connection, name))
        except DeckError as error:
            place = f"it would not read back ({error.cause}), so the deck"
        if place:
            fix = "Nothing was changed. Write it as YAML or JSON, or check the database's triggers and column types."
            raise UsageError(f"the deck does not fit {shown_name(name)}: {place} would change", fix)
        seal = _seal([_select(connection, table, shown_name(name)) for table in _ALL])
        connection.execute(schema.SEAL.delete())
        connection.execute(schema.SEAL.insert().values(seal=seal))


def _seal(tables: list[list[Mapping[Any, Any]]]) -> str:
    """Of what the rows say. Their ids, and columns that are empty or the user's own, are never lost."""
    unsaid = ("id", schema.ORDER)
    said = [
        [{key: it for key, it in row.items() if it is not None and key not in unsaid} for row in rows]
        for rows in tables
    ]
    return seal_of(json.dumps(said, sort_keys=True, default=str).encode(), "deck")


def _queried(name: str, query: str) -> Sheet:
    label = f"{shown_name(name)}[query]"
    if not _ONE_SELECT.fullmatch(_QUOTED_OR_COMMENT.sub(" ", query)):  # not every database has read-only transactions
        raise UsageError.at(label, "this is not one query that gives rows, so it was not run", "Use a single SELECT.")
    with transaction(name, writing=False) as connection:
        result = connection.exec_driver_sql(query, execution_options={"no_parameters": True, "stream_results": True})
        if not result.returns_rows:
            raise UsageError.at(label, "gives no rows", "Use a SELECT.")
        return Sheet("query", label, rows_of(enumerate(chain([result.keys()], result)), label), has_header=True)


def _read(connection: sql.Connection, name: str) -> Deck:
    source = _Rows(shown_name(name))
    document: dict[str, Any] = {"tables": {}, "inputs": {}, "variables": {}, "expect": []}
    has_variables = sql.inspect(connection).has_table(schema.VARIABLES.name)  # a database may be older than they are
    for table in _ALL if has_variables else _ALL[:-1]:
        for row in _select(connection, table, source.name):
            try:
                source.ids[_add(document, table, row)] = f"{table.name} id {row['id']}"
            except Invalid as invalid:
                place = Place(f"{source.name}, {table.name} id {row['id']}")
                raise DeckError([invalid.problem._replace(place=place)]) from None
    return read_layer(document, source).deck(expect=read_expectations(document, source))


class _Rows(Source):
    """Places a mistake by the id of its row."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.ids: dict[Path, str] = {}

    def places(self, problems: Sequence[Problem]) -> list[Place]:
        rows = [self.ids.get(each.path[:4]) or self.ids.get(each.path[:2]) for each in problems]
        return [
            each.place._replace(file=f"{self.name}, {row}" if row else self.name)
            for each, row in zip(problems, rows, strict=True)
        ]


def _select(connection: sql.Connection, table: sql.Table, name: str) -> list[Mapping[Any, Any]]:
    """Values come as the driver gives them: SQLite lets any column hold anything, and the deck's checks judge it."""
    present = schema.present_columns(connection, table)
    columns = [each.name for each in table.c if each.name in present or not each.nullable]
    columns += [schema.ORDER] * (schema.ORDER in present)
    query = sql.table(table.name, *map(sql.column, columns)).select().order_by(sql.column("id"))
    rows = [dict(zip(columns, row, strict=True)) for row in connection.execute(query.limit(limits.SHEET_ENTRIES + 1))]
    if len(rows) > limits.SHEET_ENTRIES:
        cause = f"{table.name} has more than the limit of {limits.SHEET_ENTRIES:,} rows"
        raise UsageError.at(name, cause, "Split the deck.")
    return sorted(rows, key=schema.place)


def _add(document: dict[str, Any], table: sql.Table, row: Mapping[Any, Any]) -> Path:
    if table is schema.TABLES:
        document["tables"][row["name"]] = schema.from_row(row, schema.TABLE_COLUMNS)
        return "tables", row["name"]
    if table is schema.INPUTS:
        document["inputs"][row["name"]] = schema.parsed("default_value", row["default_value"])
        return "inputs", row["name"]
    if table is schema.VARIABLES:
        document["variables"][row["name"]] = row["first_value"]
        return "variables", row["name"]
    if table is schema.EXPECTATIONS:
        document["expect"].append(schema.parsed("expectation", row["expectation"]))
        return "expect", len(document["expect"]) - 1
    if row["table_name"] not in document["tables"]:  # SQLite does not enforce foreign keys unless asked
        raise Invalid(f'there is no table "{row["table_name"]}"', f"Add it to {schema.TABLES.name}.")
    entries = document["tables"][row["table_name"]].setdefault("entries", [])
    entries.append(schema.from_row(row, schema.ENTRY_COLUMNS))
    return "tables", row["table_name"], "entries", len(entries) - 1


def _rules(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if key != "entries"}


def _entries(keys: dict[str, Any]) -> list[dict[str, Any]]:
    """A weight of 1 is written out, or an UPDATE that doubles weights would miss it."""
    entries = keys.get("entries", [])
    if isinstance(entries, dict):
        return [{"item": item, "weight": weight} for item, weight in entries.items()]
    return [
        each if "mode" in keys or each.get("always") or "chance" in each else {"weight": 1, **each} for each in entries
    ]
