"""Gives each column of a block its role. Where that is in doubt and would change the odds, it asks."""

import re
from collections.abc import Mapping
from functools import cached_property

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ROLES, ReaderOptions
from lootwright.formats.sheets import cells, shapes
from lootwright.formats.sheets.blocks import Block
from lootwright.formats.sheets.column import Column
from lootwright.formats.sheets.grid import Row, letter
from lootwright.formats.sheets.headings import CHANCES, ODDS, TOTAL, meaning, words
from lootwright.formats.sheets.owners import Division

TABLE_TYPES = ("table", "subtable", "sub table", "loot table", "pool", "reference", "ref")
NOTHING_TYPES = ("nothing", "empty", "none")
_SINGLE = ("subtable", "type", "picks", "quantity", "min", "max", "keep", "from", "to", "tags")
_SWITCHES = ("enabled", "disabled", "active", "is enabled", "is active")
_SORTS = ("type", "kind", "category", "rarity", "tier")  # which say what sort of item it is, and not which
_NUMBER = ("number", "no", "nr", "#")
_DICE = re.compile(r"[0-9]*d[0-9]+(?: ?[-+*x] ?[0-9][0-9,.d]*)*(?: \([0-9,. ]+\))?")
_ABOUT_DROPS = re.compile(r"\b(?:min|max|num|count|cnt|qty|quantity|amount|amt|stack|group|pity)")
_STARTS_WITH_SHARE = re.compile(r"[0-9.,]+ ?%")
_MOST_DIVIDERS = 20  # each one is tried against every row
_NAMING = ("item", "item id", "owner", "text", "place")  # the better a name for an item, the earlier


class Columns:
    def __init__(self, block: Block, options: ReaderOptions) -> None:
        self.block = block
        self.all: list[Column] = []
        self.matched: set[str] = set()  # keys of `options.columns`
        self.is_guessed = False  # a role rests on the look of the cells, or on a default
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
                if role := self.block.sheet.roles.get(column.name):
                    self._guess(column, role)
        self._check_meanings()
        self._find_odds()
        self._find_lists()
        self._find_item()
        self._find_tables()
        self._ask_about_the_rest()

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.all if column.role in roles]

    def one(self, role: str) -> Column | None:
        return next(iter(self.having(role)), None)

    def _guess(self, column: Column, role: str) -> None:
        column.role, self.is_guessed = role, True

    @cached_property
    def _entries(self) -> list[Row]:
        """The rows that are evidence: not totals, nor stray lines."""
        rows = [row for row in self.block.rows if len(row.filled) > 1]
        return [row for row in rows if not any(TOTAL.fullmatch(cell) for cell in row.filled[:3])]

    def _values(self, column: Column) -> list[str]:
        return [cell for row in self._entries if (cell := row.cell(column.index))]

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
            elif column.role == "id" and self._holds_ranges(column):
                self._guess(column, "range")
            elif column.role == "id" and self._holds_counts(column):
                self._guess(column, "quantity")
            elif column.role in ODDS and not column.cells and any(each.cells for each in self.having(*ODDS)):
                column.role = "ignore"
            elif column.role == "picks" and any(map(cells.is_span, column.cells)) and not self.having(*ODDS):
                self._guess(column, "range" if len(set(column.cells)) == len(column.cells) else "picks")
        low, high = self.one("from"), self.one("to")
        if bool(low) != bool(high):
            lone = low or high
            if lone and lone.is_given:
                raise Unreadable(f'column "{lone.name}" is only one end of a range', 'Give both "from" and "to".')
            for column in self.having("from", "to"):
                column.role = ""

    def _holds_ranges(self, column: Column) -> bool:
        """Counts such as 1-2 and 3-4 may follow on too, but then the odds are elsewhere."""
        if self.options.even or self.having("range", "from") or not shapes.are_ranges(column.cells):
            return False
        return not self.having(*ODDS) or shapes.are_percentile(column.cells)

    def _holds_counts(self, column: Column) -> bool:
        """Under "Number", serial numbers differ from each other."""
        if any(_DICE.fullmatch(cells.plain(cell)) for cell in column.cells):
            return True
        if words(column.name) not in _NUMBER or column is self.all[0] or self.having("quantity", "min", "max"):
            return False
        if any(map(cells.is_span, column.cells)):
            return True
        is_after_item = any(each.index < column.index for each in self.having("item", "owner"))
        is_one_table = not self.having("table") and len(self.having("item", "owner")) == 1
        repeats = len(set(column.cells)) < len(column.cells)
        return is_after_item and is_one_table and repeats and column.is_numeric and bool(self.having(*ODDS))

    def _find_odds(self) -> None:
        """By their shape, where no heading gives them."""
        if self.having("weight", *CHANCES) or self.options.even:
            return
        numeric = [column for column in self.having("", "id", "unclear") if column.is_numeric]
        # Prices may add up to 100, and levels may run to it. That is evidence only where no heading was understood.
        is_foreign = not any(meaning(self.block.heading(each.index)) for each in self.all)
        low, high = self.one("min"), self.one("max")
        if self.having(*ODDS):
            numeric = [column for column in numeric if column.role == "unclear"]
        elif low and high and not low.is_given and shapes.follow_on(low.cells, high.cells):
            self._guess(low, "from")
            return self._guess(high, "to")
        elif ranged := [each for each in numeric if self._is_die(each, len(numeric) == 1, is_foreign)]:
            for each in ranged:
                if each is ranged[0] or shapes.are_percentile(each.cells):
                    self._guess(each, "range")
            return None
        elif len(numeric) == 1 and len(self.all) == 2:
            if all(cell.endswith("%") for cell in numeric[0].cells):
                return self._guess(numeric[0], "percent")
            if not self.block.header and numeric == self.all[1:] and not any(map(cells.is_span, numeric[0].cells)):
                return self._guess(numeric[0], "chance" if all("/" in cell for cell in numeric[0].cells) else "weight")
        shares = [each for each in numeric if (is_foreign or each.role == "unclear") and not _is_flag(each)]
        if len(shares := [each for each in shares if shapes.add_up([self._values(each)])]) == 1:
            self._guess(shares[0], "weight")
        elif (
            not self.having(*ODDS) and len(chances := [each for each in numeric if _are_chances(each, is_foreign)]) == 1
        ):
            self._guess(chances[0], "chance")

    def _is_die(self, column: Column, is_only_number: bool, is_foreign: bool) -> bool:
        has_spans = any(map(cells.is_span, column.cells))
        if column is self.all[0]:
            is_count = is_only_number and column.role != "id" and shapes.follow_on(self._values(column))
            return has_spans or is_count or bool(self.options.die)
        if self.block.header:
            return is_foreign and is_only_number and has_spans and shapes.are_percentile(column.cells)
        is_told = self.options.die or self.options.gaps or self.options.overlaps
        return shapes.are_ranges(column.cells) or (has_spans and bool(is_told))

    def _find_lists(self) -> None:
        """Columns of text that end at different rows are a list each. Notes beside items are never the longer."""
        lengths = [len(column.cells) for column in self.all]
        if self.having(*ODDS, "table") or any(each.is_given or each.is_numeric for each in self.all):
            return
        are_unbroken = all(row.cell(it.index) for it in self.all for row in self.block.rows[: len(it.cells)])
        if self.block.header and are_unbroken and min(lengths) > 1 and lengths[0] < max(lengths):
            for column in self.all:
                self._guess(column, "item")
                column.is_given = True

    def _find_item(self) -> None:
        if (table := self.one("table")) and not table.is_given and self._rolls_tables(table):
            table.role = "subtable"
        chosen = [column for column in self.having("item") if column.is_given] or self._likely_item()
        for column in self.having("item"):
            column.role = ""
        for column in chosen:
            column.role = "item"

    def _rolls_tables(self, column: Column) -> bool:
        """Whether each row has either a name in it, or an item."""
        named = self.having(*_NAMING) or [each for each in self.having("", "id", "type") if not each.is_numeric]
        has_item = [not all(cells.is_blank(row.cell(each.index)) for each in named) for row in self._entries]
        has_table = [not cells.is_blank(row.cell(column.index)) for row in self._entries]
        may_be_ids = not named and self.having("", "id")  # of items
        is_possible = any(has_table) and bool(self.having(*ODDS)) and not may_be_ids
        return is_possible and all(item != table for item, table in zip(has_item, has_table, strict=True))

    def _likely_item(self) -> list[Column]:
        """None of them, if each row of a die table is one result that is made of all its cells."""
        texts = [each for each in self.having("", "unclear", "id", *_NAMING) if each.cells and not each.is_numeric]
        named = sorted(self.having(*_NAMING), key=_item_rank)
        if any(len(each.cells) * 10 > len(self.block.rows) * 9 for each in named if each.role != "place"):
            named = [each for each in named if not _is_ticked(each, len(self.block.rows))]
        texts = sorted(texts, key=lambda each: words(each.name) in _SORTS and self._is_outdone(each, texts))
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
        self.is_guessed |= len(self.having("item")) > 1 or (found[0].role not in _NAMING[:2] and len(texts) > 1)
        return [self._owned_by(found[0]) or found[0]]

    def _is_outdone(self, column: Column, others: list[Column]) -> bool:
        """Whether the next column of text tells more rows apart."""
        after = next((each for each in others if each.index == column.index + 1), None)
        return after is not None and len(set(after.cells)) > len(set(column.cells))

    def _owned_by(self, first: Column) -> Column | None:
        """The column of items, if the one that seemed to hold them says whose they are: it repeats, and they differ."""
        if first.says_item or self.one("table") or len(self._entries) < 2:
            return None
        later = [each for each in self.having("item", "item id", "") if each.index > first.index]
        later = [each for each in later if each.role or (first.role != "item" and (each.is_id or not each.is_numeric))]
        second = min(later, key=lambda each: not each.role, default=None)
        if second is None or len(self._values(second)) < len(self._entries):
            return None
        owners = len(set(self._values(first)))
        if owners == len({(row.cell(first.index), row.cell(second.index)) for row in self._entries}):
            return None
        division, is_mostly_repeats = self._division(first, second), owners * 3 <= len(self._entries) * 2
        if division.is_proven or (division.is_likely and division.repeats and (first.role or first.is_id)):
            return second
        if division.matters and is_mostly_repeats and self.having("weight", *CHANCES):
            if first.role == "owner" and self.having(*CHANCES):
                return second
            cause = f'column "{first.name}" repeats, so the items may be in column "{second.name}"'
            raise first.doubt(cause, table="they are", item="it holds the items itself")
        return None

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
        self._divide(item)

    def _divide(self, item: Column) -> None:
        """Finds the columns that say whose drop a row is."""
        others = [each for each in self.having("owner", "place", "item id", "id", "") if each.cells]
        others = [each for each in others if not (each.role == "item id" and each.says_item)]
        owners = [each for each in others if each.role in ("owner", "place")]
        leading = [each for each in others if each.index < item.index and each.role != "id"]
        if not self.one("table") and self.having("weight", *CHANCES) and len(owners) == 1 and leading == owners:
            owners[0].role = "table"
        is_settled = bool(self.one("table"))
        is_titled = bool(self.block.sheet.captions)  # its file marks it as one table
        for column in [each for each in others if each.role != "table"][:_MOST_DIVIDERS]:
            division = self._division(column, item)
            if division.is_proven or (division.is_likely and not is_settled):
                self._guess(column, "table")
            elif division.is_doubtful and not is_settled and not (is_titled and words(column.name) in _SORTS):
                cause = f'column "{column.name}" may divide the rows into tables'
                raise column.doubt(cause, table="each value is a table", data="they are all one table")
            else:
                self.is_guessed |= division.is_possible and (division.repeats or not is_settled)

    def _division(self, column: Column, item: Column) -> Division:
        drop = [item, *self.having("quantity", "min", "max")]
        return Division(column, self._entries, self.having("table"), next(iter(self.having(*ODDS)), None), drop)

    def _ask_about_the_rest(self) -> None:
        numeric = [each for each in self.having("", "unclear") if each.is_numeric or _hints_at_odds(each)]
        if numeric and not self.having(*ODDS) and not self.options.even:
            names = ", ".join(f'"{each.name}"' for each in numeric[:8])
            fix = "If all rows are equally likely, use --even."
            fix += f" Or use --column NAME=weight or NAME=chance, with one of {names}."
            if ranged := [each for each in numeric[:8] if shapes.are_ranges(each.cells)]:
                fix += f" For the ranges of a die, use {' '.join(each.option('range') for each in ranged)}."
            raise Unreadable("no column is headed as weights, chances or a die", fix)
        for column in self.having("item") if not (self.having(*ODDS) or self.options.even) else ():
            if sum(_STARTS_WITH_SHARE.match(cell) is not None for cell in column.cells) * 3 > len(column.cells):
                fix = "Put each in a column of its own. If all rows are equally likely, use --even."
                raise Unreadable("many items start with a percentage, which may be their chance", fix)
        for column in self.having("unclear") if not self.options.even else ():
            if column.cells and {*column.cells} <= {"1", "1.0", "100%"} and self.having(*ODDS):
                self.is_guessed = True
            elif column.is_numeric or (column.cells and re.search("guarantee|always", words(column.name))):
                cause = f'column "{column.name}" may change the odds'
                raise column.doubt(cause, data="it does not", chance="it holds each row's chance")
        for column in self.having(""):
            if words(column.name) in _SWITCHES and len({row.cell(column.index) for row in self.block.rows}) > 1:
                cause = f'column "{column.name}" may switch rows off, which only a weight of 0 does here'
                raise column.doubt(cause, data="every row may drop")
        self.is_guessed |= any(map(_may_count, self.having("")))
        self.is_guessed |= not (self.having(*ODDS) or self.options.even) and len(self.all) > len(self.having("item"))
        self.is_guessed |= not self.block.header and self.options.header is None and not self.options.columns
        for column in self.all:
            column.role = column.role if column.role in ROLES else "data"
        for roles in [*((role,) for role in _SINGLE), ("quantity", "min"), ("quantity", "max")]:
            if len(same := self.having(*roles)) > 1:
                cause = f'columns "{same[0].name}" and "{same[1].name}" both give the {roles[0]}'
                raise Unreadable(cause, f"Keep one: use {same[0].option('data')} or {same[1].option('data')}.")


def _hints_at_odds(column: Column) -> bool:
    has_shares = any(cells.is_amount(cell) and re.search("[%/]", cell) for cell in column.cells[:1000])
    return has_shares or (words(column.name) == "rarity" and len(set(column.cells)) > 1)


def _are_chances(column: Column, is_foreign: bool) -> bool:
    """Percentages; or, where no heading is understood, decimals up to 1."""
    amounts = [cells.any_amount(cell) for cell in column.cells]
    if not all(each and 0 <= each.value <= 1 for each in amounts):
        return False
    is_decimal = any(each and each.value % 1 for each in amounts)
    return all(cell.endswith("%") for cell in column.cells) or (is_foreign and is_decimal)


def _is_ticked(column: Column, rows: int) -> bool:
    """As with an X on the rows that are of its kind."""
    return len(column.cells) < rows and all(len(cell) == 1 for cell in column.cells)


def _is_flag(column: Column) -> bool:
    """A lone 1 among zeros adds up to 1, and shows nothing by it. Nor do two halves."""
    counted = [cell for cell in column.cells if cell.strip("0.,")]
    return len(counted) < 3 and len(set(counted)) < 2


def _may_count(column: Column) -> bool:
    """Whether a column that is kept as data could be about how many drop."""
    if column.name.lower().startswith("data."):
        return False
    has_dice = any(cells.is_span(cell) or _DICE.fullmatch(cells.plain(cell)) for cell in column.cells[:100])
    return has_dice or (column.is_numeric and _ABOUT_DROPS.search(words(column.name)) is not None)


def _item_rank(column: Column) -> tuple[int, bool]:
    """Beside an "item id", a "drop id" is a key of something else."""
    return _NAMING.index(column.role), column.role == "item id" and not column.says_item
