"""Turns the rows that a database has into those of a deck, changing only what differs.

A row that stays keeps its id, the columns that users added to it, and whatever refers to it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import floor
from typing import Any

import sqlalchemy as sql

from lootwright.formats.database import schema
from lootwright.tables.matching import matched

Row = Mapping[Any, Any]
_NARROWEST_GAP = 1e-6  # between two places in the order, which are floats


class Changes:
    """To one SQL table. `old` has the rows that are there, in their order, and `new` those that should be."""

    def __init__(self, table: sql.Table, old: Sequence[Row], new: Sequence[Row]) -> None:
        self.table = table
        self._next_id = floor(max((max(row["id"], schema.place(row)) for row in old), default=0)) + 1
        meant = [schema.as_written(table, row) for row in old]
        matches = matched(meant, new, lambda row: tuple(row.values()), lambda row: schema.identity(table, row))
        self.deleted = [old[index]["id"] for index in sorted(set(range(len(old))) - set(matches.values()))]
        self.inserted: list[dict[str, Any]] = []
        self.updated: list[tuple[int, dict[str, Any]]] = []
        groups = defaultdict(list)
        for index, row in enumerate(new):
            groups[row.get("table_name")].append(index)
        places: dict[int, float] = {}
        for group in groups.values():
            known = [schema.place(old[matches[index]]) if index in matches else None for index in group]
            places |= {group[at]: place for at, place in _new_places(known, self._next_id).items()}
        for index, row in enumerate(new):
            moved = {schema.ORDER: places[index]} if index in places else {}
            if index not in matches:
                self.inserted.append({**row, **moved})
                continue
            before, is_same = old[matches[index]], meant[matches[index]] == row
            if values := {key: value for key, value in row.items() if not is_same and before.get(key) != value} | moved:
                self.updated.append((before["id"], values))
        written = [*self.inserted, *(values for _, values in self.updated)]
        self._needed = {name for values in written for name, value in values.items() if value is not None}
        self._columns = [*table.c, sql.Column(schema.ORDER, sql.Double)]

    def prepare(self, connection: sql.Connection) -> None:
        """Add the columns that it lacks and needs: before any row changes, since MySQL then commits."""
        missing = self._needed - schema.present_columns(connection, self.table)
        for column in self._columns:
            if column.name in missing:
                definition = sql.schema.CreateColumn(column).compile(dialect=connection.dialect)
                connection.exec_driver_sql(f"ALTER TABLE {self.table.name} ADD {definition}")

    def delete(self, connection: sql.Connection) -> None:
        if self.deleted:
            statement = self.table.delete().where(self.table.c.id == sql.bindparam("gone"))
            connection.execute(statement, [{"gone": id} for id in self.deleted])

    def write(self, connection: sql.Connection) -> None:
        table = sql.table(self.table.name, *(sql.column(each.name, each.type) for each in self._columns))
        by_columns = defaultdict(list)
        for id, values in self.updated:
            by_columns[tuple(values)].append({**values, "row": id})
        for rows in by_columns.values():
            connection.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)
        rows = [{name: row.get(name) for name in self._needed} for row in self.inserted]
        if connection.dialect.name == "sqlite":  # which would give a new row the id of one that was just deleted
            rows = [{"id": id, **row} for id, row in enumerate(rows, self._next_id)]
        if rows:
            connection.execute(table.insert(), rows)


def _new_places(known: list[float | None], end: int) -> dict[int, float]:
    """Places below `end` for the fewest rows that put all in order. New rows at the end need none: their ids do."""
    count = max((at + 1 for at, place in enumerate(known) if place is not None), default=0)
    fixed: list[tuple[int, float | None]] = [(-1, None), *_longest_rise(known), (count, end)]
    places: dict[int, float] = {}
    for (first, low), (last, high) in pairwise(fixed):
        assert high is not None
        low = high - 1 if low is None else low
        step = (high - low) / (last - first)
        if step < _NARROWEST_GAP and last - first > 1:
            return {at: at - count + end for at in range(count)}
        places |= {at: low + step * (at - first) for at in range(first + 1, last)}
    return places


def _longest_rise(known: list[float | None]) -> list[tuple[int, float]]:
    """A longest increasing subsequence, each value with its index."""
    ends: list[float] = []
    chains: list[Any] = []  # for each length, the last link of the best so far: index, value, and the link before
    for at, value in enumerate(known):
        if value is not None:
            length = bisect_left(ends, value)
            ends[length : length + 1] = [value]
            chains[length : length + 1] = [(at, value, chains[length - 1] if length else None)]
    found, link = [], chains[-1] if chains else None
    while link is not None:
        found.append(link[:2])
        link = link[2]
    return found[::-1]
