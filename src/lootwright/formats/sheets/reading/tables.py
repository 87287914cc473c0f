"""One table from its rows: by ranges, weights or chances, or with all rows equally likely."""

import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from lootwright.advice import SetOption, advise
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column, Part
from lootwright.formats.sheets.description import CHANCES, MOST_SLIP, ODDS, RANGES, SHARED_PICKS, setting
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.layouts import NUMBERED_LINE
from lootwright.formats.sheets.reading.entries import RowReader
from lootwright.formats.sheets.reading.ranges import Written, range_weights
from lootwright.tables import Entry, Table

_INNER_DIE = re.compile(r"(?i)\(roll (?:a |an )?([0-9]{0,2}d[0-9]{1,3})\)")


class Line(NamedTuple):
    """An entry, with the rows that it comes from and the column of its weight or chance."""

    entry: Entry
    rows: list[Row]
    odds: Column | None = None


def ranges_of(part: Part, column: Column, block: Block) -> tuple[Written, dict[int, list[tuple[Row, str]]]]:
    """The rows that a column of ranges rolls; and by their index, those indented under "Figurine (roll d8)"."""
    written: list[tuple[Row, str]] = []
    inner: dict[int, list[tuple[Row, str]]] = {}
    for row in part.rows:
        text = row.cell(column.index)
        is_indented = part.item and written and cells.is_blank(text)
        line = NUMBERED_LINE.fullmatch(row.cell(part.item.index)) if part.item and is_indented else None
        if line and part.item and _INNER_DIE.search(written[-1][0].cell(part.item.index)):
            inner.setdefault(len(written) - 1, []).append((row.with_cell(part.item.index, line[2]), line[1]))
        elif not cells.is_blank(text) or (not text and len(block.odds) == 1 and block.region.blank != 0):
            written.append((row, block.range_text(row, column)))
    if not written:
        raise Unreadable(f'column "{column.name}" has no ranges', "Fill it in.")
    return written, inner


class TableReader:
    """`tables` gets the table, and the helpers that it needs. `lines` are its entries."""

    def __init__(self, name: str, part: Part, reader: RowReader) -> None:
        self.name, self.part, self.reader = name, part, reader
        self.block, self.region, self.ledger = reader.block, reader.region, reader.ledger
        self.pick = setting(self.region.pick, part.label)
        self.die = setting(self.region.die, part.label) or ""
        self.helpers: dict[str, Table] = {}
        self._let: dict[str, str] = {}
        self.lines: list[Line] = []

    def tables(self) -> dict[str, Table]:
        self._check_rows()
        if self.part.odds is None:
            self.lines = self._with_no_odds()
        elif self.part.odds.role in RANGES:
            self.lines = self._by_range(self.part.odds)
        else:
            self.lines = self._by_share(self.part.odds)
        entries, picks = [line.entry for line in self.lines], self._picks()
        rules: dict[str, Any] = {
            "let": self._let or None,
            "mode": "first" if self.pick in ("first", "rarest") else None,
        }
        if picks and not any(entry.is_weighted for entry in entries):
            self.helpers[once := f"{self.name}#once"] = Table(entries, **rules)
            entries, rules = [Entry(table=once)], {}
        return {self.name: Table(entries, picks=picks, **rules), **self.helpers}

    def _check_rows(self) -> None:
        """A row that shares both item and odds with the one above may only hold the rest of its notes."""
        merged = self.block.sheet.merged
        for row in self.part.rows if merged else ():
            telling = [each.index for each in self.block.having("item", "subtable", *ODDS) if row.cell(each.index)]
            if telling and all((row.number, index) in merged for index in telling):
                cause = f"row {row.number} is merged with the one above, so it may or may not be an entry of its own"
                raise self.reader.mistake(row, cause, "Unmerge the cells, or delete the row.")

    def _helper(self, name: str, entries: list[Entry]) -> str:
        while name in self.helpers:  # a range may be named as a number is
            name += "+"
        self.helpers[name] = Table(entries)
        return name

    def _own_odds(self, row: Row, keys: dict[str, Any], column: Column | None) -> Entry:
        """Of one of a row's several gifts."""
        share = self.reader.share(row, column) if column else Fraction(1)
        odds = {"weight": cells.written(share)} if column and column.role == "item-weight" else _chance(share)
        return self.reader.entry(row, keys, **odds)

    def _result(self, row: Row, **odds: Any) -> Entry:
        """All that a row gives, as one entry."""
        if test := self.reader.roles.get("test"):
            name, chance = f"passed_{len(self._let) + 1}", cells.written(self.reader.share(row, test))
            self._let[name] = f"binomial(1, {chance})"
            odds["when"] = f"{name} == 1"
        first, *others = gifts = self.reader.gifts(row, self.part.item, self.name)
        if not (others or first.odds):
            return self.reader.entry(row, first.keys, **odds)
        entries = [self._own_odds(row, *gift) for gift in gifts]
        return Entry(table=self._helper(f"{self.name}#{len(self.helpers) + 1}", entries), **odds)

    def _with_no_odds(self) -> list[Line]:
        if self.block.having("item-weight", "item-chance"):
            gifts = ((row, it) for row in self.part.rows for it in self.reader.gifts(row, self.part.item, self.name))
            return [Line(self._own_odds(row, *gift), [row], gift.odds) for row, gift in gifts]
        if self.pick == "all":
            return [Line(self._result(row, chance="100%"), [row]) for row in self.part.rows]
        return _merged((self._result(row), [row], 1) for row in self.part.rows)

    def _by_share(self, column: Column) -> list[Line]:
        rows, beside = self.part.rows, self.block.one(*CHANCES) if column.role == "weight" else None
        columns = [beside if beside and beside.says(row) else column for row in rows]
        shares = [self.reader.share(row, each) for row, each in zip(rows, columns, strict=True)]
        is_shared = self.pick in SHARED_PICKS
        listed = list(zip(rows, columns, shares, strict=True))
        lines = []
        for row, each, share in sorted(listed, key=lambda it: it[2]) if self.pick == "rarest" else listed:
            weight = share if each.role == "weight" else share * 100 if is_shared else None
            odds = _chance(share) if weight is None else {"weight": cells.written(weight)}
            lines.append(Line(self._result(row, **odds), [row], each))
        rest = 1 - sum(shares, Fraction(0)) if self.pick in ("whole", "one-or-none") else Fraction(0)
        if abs(rest) > MOST_SLIP + 1e-9 if self.pick == "whole" else rest < 0:
            cause = f'its chances add up to {float(1 - rest) * 100:.6g}%, which the pick "{self.pick}" does not allow'
            raise Unreadable(
                cause, advise("Mend them, or use {} or {}.", *(SetOption("pick", it) for it in ("one", "each")))
            )
        is_filled = not rest or self.pick == "whole"
        return lines if is_filled else [*lines, Line(Entry(nothing=True, weight=cells.written(rest * 100)), [])]

    def _by_range(self, column: Column) -> list[Line]:
        written, inner = ranges_of(self.part, column, self.block)
        given = {}
        for index, rows in inner.items():
            title = self.ledger.take(written[index][0], self.part.item.index) if self.part.item else ""
            name, die = f"{self.name}#{written[index][1]}", _INNER_DIE.findall(title)[0]
            given[index] = Entry(table=self._helper(name, [line.entry for line in self._rolled(name, rows, die, {})]))
        return self._rolled(self.name, written, self.die, given, column)

    def _rolled(
        self, name: str, written: Written, die: str, given: dict[int, Entry], column: Column | None = None
    ) -> list[Line]:
        """Rows that the dice cannot roll are never read, and so are left out."""
        weights = range_weights(written, die, self.block.sheet, self.region)
        for index in sorted({index for indexes in weights for index in indexes}):
            row = written[index][0]
            given[index] = given.get(index) or self._result(row)
            for each in [column, *self.block.having("to")] if column else ():
                self.ledger.take(row, each.index)
        weighted = []
        for indexes, weight in weights.items():
            entry = given[indexes[0]] if indexes else Entry(nothing=True)
            if len(indexes) > 1:
                entries = [given[index].replace(chance="100%") for index in indexes]
                entry = Entry(table=self._helper(f"{name}#{len(self.helpers) + 1}", entries))
            weighted.append((entry, [written[indexes[0]][0]] if len(indexes) == 1 else [], weight))
        return _merged(weighted)

    def _picks(self) -> str | None:
        if not (column := self.block.one("picks")):
            return None
        found = {count: row for row in reversed(self.part.rows) if (count := self.reader.count(row, column))}
        if len(found) > 1:
            first, second = sorted(found.values())[:2]
            fix = advise(
                "A table has one number of picks. If it is each row's count, use {}.", column.option("quantity")
            )
            raise self.reader.mistake(second, f"rows {first.number} and {second.number} give different picks", fix)
        return next((count for count in found if count != "1"), None)


def _chance(share: Fraction) -> dict[str, Any]:
    percent = cells.written(share * 100)
    return {"chance": str(share) if isinstance(percent, str) else f"{percent}%"}


def _merged(weighted: Iterable[tuple[Entry, list[Row], int]]) -> list[Line]:
    """Rows that give the same thing become one entry."""
    lines: dict[str, Line] = {}
    weights: dict[str, int] = {}
    for entry, rows, weight in weighted:
        lines.setdefault(key := repr(entry), Line(entry, [])).rows.extend(rows)
        weights[key] = weights.get(key, 0) + weight
    for key in (key for key, weight in weights.items() if weight != 1):
        lines[key] = Line(lines[key].entry.replace(weight=weights[key]), lines[key].rows)
    return [*lines.values()]
