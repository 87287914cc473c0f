"""The tables of one block: one for each group of rows, column of odds and column of items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.column import Column
from lootwright.formats.sheets.columns import Columns
from lootwright.formats.sheets.entries import RowReader
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.headings import CHANCES, ODDS, TOTAL
from lootwright.formats.sheets.links import Links
from lootwright.formats.sheets.numbered_lines import numbered_line
from lootwright.formats.sheets.ranges import named_dice, range_weights
from lootwright.formats.sheets.shares import Shares
from lootwright.tables import Entry, Table

_INNER_DIE = re.compile(r"(?i)\(roll (?:a |an )?([0-9]{0,2}d[0-9]{1,3})\)")


class Part(NamedTuple):
    """One table's share of a block. `labels` tell it from the others."""

    labels: tuple[str, ...]
    rows: list[Row]
    odds: Column | None
    item: Column | None


class BlockReader:
    def __init__(self, columns: Columns, links: Links, apart: bool) -> None:
        self.columns, self.links, self.apart = columns, links, apart
        self.sheet, self.options = columns.block.sheet, columns.options
        self.skipped: list[Row] = []
        self.readings: dict[str, str] = {}  # how each column of odds was understood
        self.groups = self._groups()
        self._shares: dict[int, Shares] = {}
        self.beside: Column | None = None  # chances, for the rows that have no weight
        self.odds = self._odds_columns()
        self._doubts: dict[int, Unreadable] = {}  # about a whole column, which each of its tables would raise anew

    @cached_property
    def row_reader(self) -> RowReader:
        return RowReader(self.columns, self.links)

    def parts(self) -> Iterator[Part]:
        items = self.columns.having("item")
        absent: Sequence[Column | None] = [None]
        for group, rows in self.groups.items():
            for odds in self.odds or absent:
                for item in items or absent:
                    labels = [group, odds and len(self.odds) > 1 and odds.name, item and len(items) > 1 and item.name]
                    own = (
                        [row for row in rows if row.cell(item.index)] if item and len(items) > 1 and not odds else rows
                    )
                    yield Part(tuple(str(each) for each in labels if each), own, odds, item)

    def add(self, name: str, part: Part, tables: dict[str, Table]) -> None:
        helpers: dict[str, Table] = {}
        if part.odds is None:
            entries = _merged([(self.row_reader.entry(row, part.item, name), 1) for row in part.rows])
        elif part.odds.role in ("range", "from"):
            entries = self._by_range(name, part, part.odds, helpers)
        else:
            entries = [self._by_share(name, row, part.odds, part.item) for row in part.rows]
        picks = self._picks(part.rows)
        if picks and not any(entry.is_weighted for entry in entries):
            helpers[once := f"{name}#once"] = Table(entries)
            entries = [Entry(table=once)]
        tables[name] = Table(entries, picks=picks)
        tables.update(helpers)

    def _groups(self) -> dict[str, list[Row]]:
        """A blank in a column of tables means the one above. Several such columns make one name."""
        columns = self.columns.having("table")
        groups: dict[str, list[Row]] = {}
        spellings: dict[str, str] = {}
        names = [""] * len(columns)
        for row in self.columns.block.rows:
            if self._is_total(row):
                self.skipped.append(row)
                continue
            self._check_merged(row)
            own = [row.cell(each.index) for each in columns]
            if any(own) and not self.columns.one("type"):
                own = [cell and spellings.setdefault(cells.plain(cell).rstrip("."), cell) for cell in own]
            names = [cell or above for cell, above in zip(own, names, strict=True)]
            if columns and not any(names):
                cause = f'row {row.number} names no table in column "{columns[0].name}"'
                raise Unreadable(cause, "Fill it in.", self.sheet.place(row))
            if not any(own) or len(row.filled) > 1:
                groups.setdefault(" ".join(filter(None, names)), []).append(row)
        if not groups:
            raise Unreadable("there are no rows under the header", "Add one for each item.")
        return groups

    def _is_total(self, row: Row) -> bool:
        names = [row.cell(each.index) for each in self._naming]
        first = row.cell(self.columns.all[0].index)
        if (TOTAL.fullmatch(first) and not any(names)) or any(map(TOTAL.fullmatch, names)):
            return len(self.columns.all) > 1 and not any(
                row.cell(each.index) for each in self.columns.having("range", "type")
            )
        return False

    def _check_merged(self, row: Row) -> None:
        """A row that shares both item and odds with the one above may only hold the rest of its notes."""
        telling = self.columns.having("item", "subtable", *ODDS) if self.sheet.merged else ()
        shared = [(row.number, each.index) in self.sheet.merged for each in telling if row.cell(each.index)]
        if shared and all(shared):
            cause = f"row {row.number} is merged with the one above, so it may or may not be an entry of its own"
            raise Unreadable(cause, "Unmerge the cells, or delete the row.", self.sheet.place(row))

    @cached_property
    def _naming(self) -> list[Column]:
        return self.columns.having("item", "subtable")

    def _odds_columns(self) -> list[Column]:
        """Several of one kind are a table each. Two kinds must agree, or take turns."""
        found = self.columns.having(*ODDS)
        kinds = [kind for roles in (("range", "from"), ("weight",), CHANCES) if (kind := self.columns.having(*roles))]
        if self.options.even and found:
            raise Unreadable(
                f'column "{found[0].name}" gives odds, so the rows are not even',
                f"Use {found[0].option('data')} with --even.",
            )
        if len(kinds) < 2:
            return found
        main, rows = kinds[0][0], [row for rows in self.groups.values() for row in rows]
        for other in (each for kind in kinds[1:] for each in kind):
            both = [row for row in rows if not any(cells.is_blank(row.cell(each.index)) for each in (main, other))]
            if not both and len(found) == 2 and main.role == "weight":
                self.beside = other
            elif len(kinds[0]) == 1 and all(_agree(main, other, rows) for rows in self.groups.values()):
                other.role = "data"
                self.readings[other.name] = f'data, since it only repeats "{main.name}"'
            else:
                fix = f"Choose one, with {other.option('data')} or {main.option('data')}."
                if other.role in CHANCES:
                    fix += f" If a row that is picked then drops with that chance, use {other.option('keep')}."
                place = self.sheet.place((both or rows)[0])
                raise Unreadable(
                    f'columns "{main.name}" and "{other.name}" both give the odds of row {place.line}', fix, place
                )
        return kinds[0]

    def odds_column(self, row: Row, main: Column) -> Column:
        return self.beside if self.beside and not cells.is_blank(row.cell(self.beside.index)) else main

    def shares_of(self, column: Column) -> Shares:
        if column.index in self._doubts:
            raise self._doubts[column.index].with_traceback(None)
        if column.index not in self._shares:
            apart = self.apart or column is self.beside
            try:
                shares = Shares(column, list(self.groups.values()), self.sheet, self.options, apart)
            except Unreadable as doubt:
                self._doubts[column.index] = doubt
                raise
            self._shares[column.index] = shares
            self.readings[column.name] = shares.reading
        return self._shares[column.index]

    @property
    def mixed(self) -> list[str]:
        """The columns whose chances share a pick in some tables only."""
        return [each.column.name for each in self._shares.values() if each.is_mixed]

    def range_text(self, row: Row, column: Column) -> str:
        text, end = row.cell(column.index), self.columns.one("to")
        return f"{text}-{row.cell(end.index)}" if end and row.cell(end.index) else text

    def _by_share(self, name: str, row: Row, column: Column, item: Column | None) -> Entry:
        column = self.odds_column(row, column)
        shares = self.shares_of(column)
        value = shares.value(row)
        if not shares.is_separate(row):
            return self.row_reader.entry(
                row, item, name, weight=cells.written(value if column.role == "weight" else value * 100)
            )
        percent = cells.written(value * 100)
        return self.row_reader.entry(row, item, name, chance=str(value) if isinstance(percent, str) else f"{percent}%")

    def _by_range(self, name: str, part: Part, column: Column, helpers: dict[str, Table]) -> list[Entry]:
        written: list[tuple[Row, str]] = []
        inner: dict[int, list[tuple[Row, str]]] = {}  # the indented rows under "Figurine (roll d8)"
        for row in part.rows:
            text = row.cell(column.index)
            line = numbered_line(row.cell(part.item.index)) if part.item and written and not text else None
            if line and part.item and _INNER_DIE.search(written[-1][0].cell(part.item.index)):
                result = [line[1] if index == part.item.index else cell for index, cell in enumerate(row.cells)]
                inner.setdefault(len(written) - 1, []).append((Row(row.number, result), line[0]))
            elif not cells.is_blank(text) or (not text and len(self.odds) == 1 and self.options.blank != 0):
                written.append((row, self.range_text(row, column)))
        if not written:
            raise Unreadable(f'column "{column.name}" has no ranges', "Fill it in.")
        given = [self.row_reader.entry(row, part.item, name) for row, _ in written]
        for index, rows in inner.items():
            title = written[index][0].cell(part.item.index) if part.item else ""
            entries = [self.row_reader.entry(row, part.item, name) for row, _ in rows]
            helper = f"{name}#{written[index][1]}"
            helpers[helper] = Table(self._rolled(helper, rows, entries, _INNER_DIE.findall(title)[0], helpers)[1])
            given[index] = Entry(table=helper)
        die = self.options.die or named_dice(column.name, self.columns.block.captions, [text for _, text in written])
        dice, entries = self._rolled(name, written, given, die, helpers)
        self.readings[column.name] = f"range of {dice}"
        self.columns.is_guessed |= die is None and dice[0] != "d"  # 2 to 12 could be flat
        return entries

    def _rolled(
        self, name: str, written: list[tuple[Row, str]], given: list[Entry], die: str | None, helpers: dict[str, Table]
    ) -> tuple[str, list[Entry]]:
        dice, weights = range_weights(written, die, self.sheet, self.options)
        weighted = []
        for rows, weight in weights.items():
            if len(rows) > 1:
                helpers[helper := f"{name}#{len(helpers) + 1}"] = Table(
                    [given[row].replace(chance="100%") for row in rows]
                )
                weighted.append((Entry(table=helper), weight))
            else:
                weighted.append((given[rows[0]] if rows else Entry(nothing=True), weight))
        return dice, _merged(weighted)

    def _picks(self, rows: list[Row]) -> str | None:
        found = {count: row for row in reversed(rows) if (count := self.row_reader.count(row, "picks"))}
        if len(found) > 1:
            first, second = sorted(found.values())[:2]
            option = self.columns.having("picks")[0].option("quantity")
            fix = f"A table has one number of picks. If it is a count for each row, use {option}."
            raise Unreadable(
                f"rows {first.number} and {second.number} give different picks", fix, self.sheet.place(second)
            )
        return next((count for count in found if count != "1"), None)


def _merged(weighted: Sequence[tuple[Entry, int]]) -> list[Entry]:
    """Rows that give the same thing become one entry."""
    keys = [repr(entry) for entry, _ in weighted]
    weights: Counter[str] = Counter()
    for key, (_, weight) in zip(keys, weighted, strict=True):
        weights[key] += weight
    entries = {key: entry for key, (entry, _) in zip(keys, weighted, strict=True)}
    return [entry if weights[key] == 1 else entry.replace(weight=weights[key]) for key, entry in entries.items()]


def _agree(main: Column, other: Column, rows: list[Row]) -> bool:
    """Whether the second column only shows the first one's odds, as a percentage or in proportion."""
    pairs = [(_size(main, row), _size(other, row)) for row in rows]
    sizes = [(first, second) for first, second in pairs if first and second]
    total, other_total = (sum(pair[side].value for pair in sizes) for side in (0, 1))
    if len(sizes) < len(rows) or not total or not other_total:
        return False
    wholes = [other_total] if other.role == "weight" else [Fraction(1), Fraction(100)]
    return any(
        all(
            abs(first.value / total * whole - second.value) <= min(second.precision, whole / 200) + Fraction(1, 10**12)
            for first, second in sizes
        )
        for whole in wholes
    )


def _size(column: Column, row: Row) -> cells.Amount | None:
    cell = row.cell(column.index)
    if column.role != "range":
        return cells.any_amount(cell)
    low, high = cells.die_range(cell) or (0, cells.OPEN)
    return cells.Amount(Fraction(high - low + 1), False, Fraction(0)) if high - low < cells.OPEN else None
