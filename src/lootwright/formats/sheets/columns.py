"""Gives each column of a block its role. Where that is in doubt and would change the odds, it asks."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ROLES, ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.blocks import Block
from lootwright.formats.sheets.grid import letter
from lootwright.formats.sheets.headings import CHANCES, ODDS, meaning, words

TABLE_TYPES = ("table", "subtable", "sub table", "loot table", "pool", "reference", "ref")
NOTHING_TYPES = ("nothing", "empty", "none")
_SINGLE = ("table", "subtable", "type", "picks", "quantity", "min", "max", "keep", "from", "to", "tags")
_SWITCHES = ("enabled", "disabled", "active", "is enabled", "is active")
_NUMBER = ("number", "no", "nr", "#")
_DICE = re.compile(r"[0-9]*d[0-9]+(?: ?[-+*x] ?[0-9][0-9,.d]*)*(?: \([0-9,. ]+\))?")
_NAMING = ("item", "item id", "owner", "text", "place")  # the better a name for an item, the earlier


@dataclass
class Column:
    index: int
    name: str  # its heading, or else its letter
    cells: list[str]  # those that are not blank
    role: str = ""
    is_given: bool = False  # by the user

    @property
    def is_numeric(self) -> bool:
        sample = self.cells[:1000]
        return sum(map(cells.is_numeric, sample)) * 2 > len(sample)

    def option(self, role: str) -> str:
        """What the user would type to give it this role."""
        return f"--column {shlex.quote(f'{self.name}={role}')}"

    def doubt(self, cause: str, **cases: str) -> Unreadable:
        """`cases` are the roles that it may have, each with when it would."""
        return Unreadable(cause, " ".join(f"If {case}, use {self.option(role)}." for role, case in cases.items()))


class Columns:
    def __init__(self, block: Block, options: ReaderOptions) -> None:
        self.block = block
        self.all: list[Column] = []
        self.matched: set[str] = set()  # keys of `options.columns`
        names: set[str] = set()
        for index in block.columns:
            name = block.heading(index) or letter(index)
            name = f"{name} ({letter(index)})" if name in names else name
            names.add(name)
            filled = [cell for row in block.rows if not cells.is_blank(cell := row.cell(index))]
            self.all.append(Column(index, name, filled))
        self._take_given(options.columns)
        self.options = options

    def settle(self) -> None:
        self._check_widths()
        for column in self.all:
            if not column.is_given:
                column.role = meaning(self.block.heading(column.index))
        self._check_meanings()
        self._find_ranges()
        self._find_item()
        self._find_tables()
        self._ask_about_the_rest()

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.all if column.role in roles]

    def one(self, role: str) -> Column | None:
        return next(iter(self.having(role)), None)

    def _take_given(self, given: Mapping[str, str]) -> None:
        """A column is named by its heading, or else by its letter. * is all that have no other role."""
        for key, role in given.items():
            named = [each for each in self.all if each.name == key or words(each.name) == words(key) != ""]
            for column in named or [each for each in self.all if letter(each.index) == key.strip().upper()]:
                column.role, column.is_given = role, True
                self.matched.add(key)
        for column in self.all if "*" in given else ():
            self.matched.add("*")
            is_range = column is self.all[0] and column.is_numeric
            if not column.is_given and meaning(column.name) not in ODDS and not is_range:
                column.role, column.is_given = given["*"], True

    def _check_widths(self) -> None:
        """A row that is too long has a separator in one of its cells, and every cell after it is misplaced."""
        block, separator = self.block, self.block.sheet.separator
        models = [block.header] if block.header else [row for row in block.rows if len(row.filled) > 1]
        if not separator or not models or block.stop is not None:
            return
        model = min(models, key=lambda row: len(row.cells))
        width = len(model.cells)
        for row in block.rows if any(each.index >= width and not each.is_given for each in self.all) else ():
            if any(row.cells[width:]):
                cause = f"row {row.number} has {len(row.cells)} cells, but row {model.number} has {width}"
                fix = f"Put quotes around a cell that has {separator!r} in it, or name the separator with --separator."
                raise Unreadable(cause, fix, block.sheet.place(row))

    def _check_meanings(self) -> None:
        """Takes back what a heading suggests, where the cells say otherwise."""
        for column in (each for each in self.all if not each.is_given):
            kinds = {words(cell) for cell in column.cells} if column.role == "type" else set()
            if column.role == "type" and not (kinds <= {"item", *TABLE_TYPES, *NOTHING_TYPES} and kinds):
                column.role = "" if kinds.isdisjoint(TABLE_TYPES) else "type"
            elif column.role == "item" and column is self.all[0] and any(map(cells.is_span, column.cells)):
                column.role = "range" if column.is_numeric else "item"  # as under "Result"
            elif column.role == "id" and self._holds_counts(column):
                column.role = "quantity"
            elif column.role in ODDS and not column.cells and any(each.cells for each in self.having(*ODDS)):
                column.role = "ignore"
            elif column.role == "picks" and any(map(cells.is_span, column.cells)) and not self.having(*ODDS):
                column.role = "range" if len(set(column.cells)) == len(column.cells) else "picks"
        low, high = self.one("from"), self.one("to")
        if bool(low) != bool(high):
            lone = low or high
            if lone and lone.is_given:
                raise Unreadable(f'column "{lone.name}" is only one end of a range', 'Give both "from" and "to".')
            for column in self.having("from", "to"):
                column.role = ""

    def _holds_counts(self, column: Column) -> bool:
        """Under "Number", serial numbers differ from each other, and ranges of a die follow on."""
        if any(_DICE.fullmatch(cells.plain(cell)) for cell in column.cells):
            return True
        if words(column.name) not in _NUMBER or column is self.all[0] or self.having("quantity", "min", "max"):
            return False
        if any(map(cells.is_span, column.cells)):
            return bool(self.having(*ODDS)) or not _follow_on(column.cells, column.cells)
        is_after_item = any(each.index < column.index for each in self.having("item", "owner"))
        is_one_table = not self.having("table") and len(self.having("item", "owner")) == 1
        repeats = len(set(column.cells)) < len(column.cells)
        return is_after_item and is_one_table and repeats and column.is_numeric and bool(self.having(*ODDS))

    def _find_ranges(self) -> None:
        if self.having(*ODDS) or self.options.even:
            return
        low, high = self.one("min"), self.one("max")
        if low and high and not low.is_given and _follow_on(low.cells, high.cells):
            low.role, high.role = "from", "to"
            return
        free = self.having("", "id", "unclear")
        numeric = [column for column in free if column.is_numeric]
        for column in numeric:
            is_first = column is self.all[0]
            has_spans = any(map(cells.is_span, column.cells)) and (is_first or not self.block.header)
            is_count = is_first and len(numeric) == 1 and _follow_on(column.cells, column.cells)
            if has_spans or (is_first and self.options.die) or (is_count and column.role != "id"):
                column.role = "range"
                return
        if len(numeric) == 1 and all(cell.endswith("%") for cell in numeric[0].cells) and len(self.all) == 2:
            numeric[0].role = "percent"
        elif not self.block.header and len(self.all) == 2 and numeric == self.all[1:]:
            numeric[0].role = "chance" if all("/" in cell for cell in numeric[0].cells) else "weight"

    def _find_item(self) -> None:
        chosen = [column for column in self.having("item") if column.is_given] or self._likely_item()
        for column in self.having("item"):
            column.role = ""
        for column in chosen:
            column.role = "item"

    def _likely_item(self) -> list[Column]:
        """None of them, if each row of a die table is one result that is made of all its cells."""
        texts = [each for each in self.having("", "unclear", "id", *_NAMING) if each.cells and not each.is_numeric]
        named = sorted(self.having(*_NAMING), key=lambda column: _NAMING.index(column.role))
        if named and named[0].role in ("text", "place") and texts and texts[0].role == "":
            named = []
        if not (found := named or texts or self.having("", "id", "type", "tags")):
            if not self.one("subtable"):
                raise Unreadable("there is no column of items", "Add one, or name it with --column NAME=item.")
            return []
        if not named and len(texts) == len(self.all) > 1 and not self.options.even:
            fix = f"Name it, as in {texts[0].option('item')}. For a list in each column, use --column '*=item'."
            raise Unreadable("no heading says which column holds the items", fix)
        is_spread = len(self.having("", *_NAMING)) > 1 and not (named and texts[:1] == named[:1])
        if self.having("range", "from") and is_spread and len(found[0].cells) < len(self.block.rows):
            return []
        return found[:1]

    def _find_tables(self) -> None:
        item, rows = self.one("item"), self.block.rows
        if item is None:
            return
        for column in self.having("table"):
            if not column.is_given and column.index > item.index and len(column.cells) < len(rows):
                if any(row.cell(column.index) and row.cell(item.index) for row in rows):
                    cause = f'column "{column.name}" names a table on some rows only'
                    raise column.doubt(cause, table="rows belong to that table", subtable="they roll it")
                column.role = "subtable"
        if self.one("table") or not self.having("weight", *CHANCES):
            return
        others = [
            each for each in self.having("owner", "place", "") if each.cells and (each.role or each.index < item.index)
        ]
        for column in others:
            if column.role and column.index < item.index and len(others) == 1:
                column.role = "table"
            elif len(set(column.cells)) < len(rows):
                cause = f'column "{column.name}" may divide the rows into tables'
                raise column.doubt(cause, table="each value is a table", data="they are all one table")

    def _ask_about_the_rest(self) -> None:
        numeric = [each for each in self.having("", "unclear") if each.is_numeric or _hints_at_odds(each)]
        if numeric and not self.having(*ODDS) and not self.options.even:
            names = ", ".join(f'"{each.name}"' for each in numeric[:8])
            fix = f"If all rows are equally likely, use --even. Or use --column NAME=weight, with one of {names}."
            if ranged := [each for each in numeric[:8] if _are_ranges(each)]:
                fix += f" For the ranges of a die, use {' '.join(each.option('range') for each in ranged)}."
            raise Unreadable("no column is headed as weights, chances or a die", fix)
        for column in self.having("unclear") if not self.options.even else ():
            if column.is_numeric or (column.cells and re.search("guarantee|always", words(column.name))):
                cause = f'column "{column.name}" may change the odds'
                raise column.doubt(cause, data="it does not", chance="it holds each row's chance")
        for column in self.having(""):
            if words(column.name) in _SWITCHES and len({row.cell(column.index) for row in self.block.rows}) > 1:
                cause = f'column "{column.name}" may switch rows off, which only a weight of 0 does here'
                raise column.doubt(cause, data="every row may drop")
        for column in self.all:
            column.role = column.role if column.role in ROLES else "data"
        for roles in [*((role,) for role in _SINGLE), ("quantity", "min"), ("quantity", "max")]:
            if len(same := self.having(*roles)) > 1:
                cause = f'columns "{same[0].name}" and "{same[1].name}" both give the {roles[0]}'
                raise Unreadable(cause, f"Keep one: use {same[0].option('data')} or {same[1].option('data')}.")


def _hints_at_odds(column: Column) -> bool:
    has_shares = any(cells.is_amount(cell) and re.search("[%/]", cell) for cell in column.cells[:1000])
    return has_shares or (words(column.name) == "rarity" and len(set(column.cells)) > 1)


def _are_ranges(column: Column) -> bool:
    return any(map(cells.is_span, column.cells)) and _follow_on(column.cells, column.cells)


def _follow_on(lows: list[str], highs: list[str]) -> bool:
    """Whether each range starts just after the last one ends."""
    ends = [(cells.die_range(low), cells.die_range(high)) for low, high in zip(lows, highs, strict=False)]
    spans = [(low[0], high[1]) for low, high in ends if low and high]
    return len(spans) == len(lows) > 1 and all(after[0] == before[1] + 1 for before, after in pairwise(spans))
