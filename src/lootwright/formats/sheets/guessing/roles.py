"""Gives each column of a block its role. Where that is in doubt and would change the odds, it asks."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from lootwright.advice import Advice, SetOption, joined
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ROLES
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import CHANCES, ITEM_COLUMNS, NOTHING_TYPES, ODDS, RANGES, TABLE_TYPES
from lootwright.formats.sheets.grid import Row, letter
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.headings import TOTAL, describes, meaning
from lootwright.formats.sheets.guessing.owners import Division

Proposals = Iterator[tuple[Column, str]]
_SINGLE = ("subtable", "type", "picks", "quantity", "min", "max", "keep", "test", "from", "to", "tags")
_SWITCHES = ("enabled", "disabled", "active", "is enabled", "is active")
_SORTS = ("type", "kind", "category", "rarity", "tier")  # which say what sort of item it is, and not which
_NUMBER = ("number", "no", "nr", "#")
_DICE = re.compile(r"[0-9]*d[0-9]+(?: ?[-+*x] ?[0-9][0-9,.d]*)*(?: \([0-9,. ]+\))?")
_ABOUT_DROPS = re.compile(r"\b(?:num|count|cnt|qty|quantity|amount|amt|stack|drop (?:min|max))")
_STARTS_WITH_SHARE = re.compile(r"[0-9.,]+ ?%")
_MOST_DIVIDERS = 20  # each one is tried against every row
_MOST_SEARCHED = 30  # columns of numbers, of which only some may be shares
_NAMING = ("item", "item id", "owner", "text", "place")  # the better a name for an item, the earlier
_SHARES = ("weight", *CHANCES)


class Roles:
    """Until it is settled, a column's role may be a hint at one, as `meaning` gives it."""

    def __init__(self, block: Block) -> None:
        self.block, self.region, self.all = block, block.region, block.columns
        self.having, self.one = block.having, block.one
        self.matched: set[str] = set()  # keys of the region's `columns`
        self.given = self._given(self.region.columns)

    def settle(self) -> None:
        """Each rule sees what those before it proposed. None overrules the user."""
        self.block.groups()  # which asks for rows, if there are none
        rules = self._by_headings, self._against_headings, self._items_in_headings, self._odds_by_shape, self._items
        for rule in (*rules, self._tables, self._repeated_odds, self._the_rest):
            for column, role in rule():
                column.role = self.given.get(column, role)

    def is_guess(self, column: Column) -> bool:
        """Whether its role rests on anything but the user's word or its heading's, and could bear on the odds."""
        meant, item = self._meaning(column), self.one("item", "packed")
        if column in self.given or column.role == meant or not column.cells:
            return False
        if column.role == "data":
            repeats = len(set(column.cells)) < len(column.cells)
            may_divide = repeats and (meant == "id" or (item is not None and column.index < item.index))
            return may_divide or not (describes(column.name) or meant in ("id", "item id"))
        if column.role == "item":
            texts = [each for each in self.having("item", "data") if each.cells and not each.is_numeric]
            return meant != "item id" and (texts != [column] or words(column.name) in _SORTS)
        return not (column.role == "table" and meant in ("owner", "place") and item and column.index < item.index)

    def alternative(self, column: Column) -> str | None:
        """The role that a column of data may well have."""
        if (
            column.role != "data"
            or column in self.given
            or self.having("quantity", "min", "max")
            or not self.one("item")
        ):
            return None
        is_said = column.is_numeric and (not self.block.header or _ABOUT_DROPS.search(words(column.name)))
        return "quantity" if is_said or any(cells.is_span(it) or _is_dice(it) for it in column.cells[:100]) else None

    def is_total(self, row: Row) -> bool:
        names = [row.cell(each.index) for each in self.having("item", "subtable")]
        is_named = any(map(TOTAL.fullmatch, names)) or (TOTAL.fullmatch(row.cell(self.all[0].index)) and not any(names))
        return bool(is_named and self.all[1:]) and not any(row.cell(it.index) for it in self.having("range", "type"))

    @cached_property
    def _entries(self) -> list[Row]:
        """The rows that are evidence: not totals, nor stray lines."""
        rows = [row for row in self.block.rows if len(row.filled) > 1]
        return [row for row in rows if not any(TOTAL.fullmatch(cell) for cell in row.filled[:3])]

    def _values(self, column: Column) -> list[str]:
        return [cell for row in self._entries if (cell := row.cell(column.index))]

    def _meaning(self, column: Column) -> str:
        return meaning(self.block.heading(column.index))

    def _given(self, roles: Mapping[str, str]) -> dict[Column, str]:
        """A column is named by its heading, or else by its letter. * is all that have no other role."""
        given, by_name = {}, {each.name: [each] for each in self.all}
        for key, role in roles.items():
            named = by_name.get(key) or [each for each in self.all if words(each.name) == words(key) != ""]
            for column in named or [each for each in self.all if letter(each.index) == key.strip().upper()]:
                given[column] = role
                self.matched.add(key)
        for column in self.all if "*" in roles else ():
            self.matched.add("*")
            if meaning(column.name) not in ODDS and not (column is self.all[0] and column.is_numeric):
                given.setdefault(column, roles["*"])
        return given

    def _by_headings(self) -> Proposals:
        """A row that is too long has a separator in one of its cells, and every cell after it is misplaced."""
        block, sheet = self.block, self.block.sheet
        models = [block.header] if block.header else [row for row in block.rows if len(row.filled) > 1]
        if sheet.separator and models and not self.region.span:
            model = min(models, key=lambda row: len(row.cells))
            width = len(model.cells)
            for row in block.rows if any(each.index >= width and each not in self.given for each in self.all) else ():
                if any(row.cells[width:]):
                    cause = f"row {row.number} has {len(row.cells)} cells, but row {model.number} has {width}"
                    fix = f"Put quotes around a cell that has {sheet.separator!r} in it, or name the separator with "
                    raise Unreadable(cause, Advice(fix, SetOption("separator"), "."), sheet.place(row))
        yield from ((column, sheet.roles.get(column.name) or self._meaning(column)) for column in self.all)
        yield from [(self.all[0], "table")] if self.region.slots else ()

    def _against_headings(self) -> Proposals:
        """Takes back what a heading suggests, where the cells say otherwise."""
        for column in self.all:
            kinds = {words(cell) for cell in column.cells} if column.role == "type" else set()
            if column.role == "type" and not (kinds <= {"item", *TABLE_TYPES, *NOTHING_TYPES} and kinds):
                yield column, "" if kinds.isdisjoint(TABLE_TYPES) else "type"
            elif column.role == "item" and column is self.all[0] and any(map(cells.is_span, column.cells)):
                yield column, "range" if column.is_numeric else "item"  # as under "Result"
            elif column.role == "id" and (self._holds_ranges(column) or self._holds_counts(column)):
                yield column, "range" if self._holds_ranges(column) else "quantity"
            elif column.role in ODDS and not column.cells and any(each.cells for each in self.having(*ODDS)):
                yield column, "ignore"
            elif column.role == "picks" and any(map(cells.is_span, column.cells)) and not self.having(*ODDS):
                yield column, "range" if len(set(column.cells)) == len(column.cells) else "picks"
        if bool(self.one("from")) != bool(self.one("to")):
            for column in self.having("from", "to"):
                if column in self.given:
                    raise Unreadable(f'column "{column.name}" is only one end of a range', 'Give both "from" and "to".')
                yield column, ""

    def _holds_ranges(self, column: Column) -> bool:
        """Counts such as 1-2 and 3-4 may follow on too, but then the odds are elsewhere."""
        if self.region.even or self.having(*RANGES) or not shapes.are_ranges(column.cells):
            return False
        return not self.having(*ODDS) or shapes.are_percentile(column.cells)

    def _holds_counts(self, column: Column) -> bool:
        """Under "Number", serial numbers differ from each other."""
        if any(map(_is_dice, column.cells)):
            return True
        if words(column.name) not in _NUMBER or column is self.all[0] or self.having("quantity", "min", "max"):
            return False
        is_after_item = any(each.index < column.index for each in self.having("item", "owner"))
        is_one_table = not self.having("table") and len(self.having("item", "owner")) == 1
        repeats = len(set(column.cells)) < len(column.cells) and column.is_numeric and bool(self.having(*ODDS))
        return any(map(cells.is_span, column.cells)) or (is_after_item and is_one_table and repeats)

    def _items_in_headings(self) -> Proposals:
        """A table in each row: under "common, rare" with the same total in each, or "gem chance, key chance"."""
        (first, *others), rows = self.all, self.block.rows
        if self.block.header and rows[1:] and not (self.given or self.having(*ODDS)):
            numeric = [it for it in others if all(cells.is_numeric(row.cell(it.index) or "0") for row in rows[:50])]
            counts = [each for each in numeric if any(map(cells.is_span, each.cells))]
            chances = [each for each in numeric if each.role == "unclear" and each not in counts]
            if shares := _adding_up([each for each in numeric if not each.role and each not in counts], rows):
                yield from ((each, "item-weight" if each in shares else "ignore") for each in others)
            elif chances[1:] and numeric == others and first.role in ("owner", "place", "table", "id"):
                for each in others:
                    yield each, "item-chance" if each in chances else "item-quantity" if each in counts else "ignore"
        if self.having("item-weight", "item-chance") and not self.having("table", *ODDS):
            yield first, "table"

    def _odds_by_shape(self) -> Proposals:
        """Where no heading gives them."""
        if self.having(*_SHARES, "item-weight", "item-chance") or self.region.even:
            return
        numeric = [column for column in self.having("", "id", "unclear") if column.is_numeric]
        # Prices may add up to 100, and levels may run to it. That is evidence only where no heading was understood.
        is_foreign = not any(map(self._meaning, self.all))
        low, high = self.one("min"), self.one("max")
        if self.having(*ODDS):
            numeric = [column for column in numeric if column.role == "unclear"]
        elif low and high and low not in self.given and shapes.follow_on(low.cells, high.cells):
            yield from ((low, "from"), (high, "to"))
            return
        elif ranged := [each for each in numeric if self._is_die(each, len(numeric) == 1, is_foreign)]:
            yield from ((each, "range") for each in ranged if each is ranged[0] or shapes.are_percentile(each.cells))
            return
        elif len(numeric) == 1 and len(self.all) == 2:
            texts, is_second = numeric[0].cells, not self.block.header and numeric == self.all[1:]
            if all(cell.endswith("%") for cell in texts) or (is_second and not any(map(cells.is_span, texts))):
                marks = (role for mark, role in (("%", "percent"), ("/", "chance")) if all(mark in it for it in texts))
                yield numeric[0], next(marks, "weight")
                return
        shares = [each for each in numeric if (is_foreign or each.role == "unclear") and not _is_flag(each)]
        chances = [] if self.having(*ODDS) else [each for each in numeric if _are_chances(each, is_foreign)]
        if len(shares := [each for each in shares if shapes.add_up([self._values(each)])]) == 1:
            yield shares[0], "weight"
        elif len(chances) == 1:
            yield chances[0], "chance"

    def _is_die(self, column: Column, is_only_number: bool, is_foreign: bool) -> bool:
        has_spans = any(map(cells.is_span, column.cells))
        if column is self.all[0]:
            is_count = is_only_number and column.role != "id" and shapes.follow_on(self._values(column))
            return has_spans or is_count or bool(self.region.die)
        if self.block.header:
            return is_foreign and is_only_number and has_spans and shapes.are_percentile(column.cells)
        is_told = self.region.die or self.region.gaps or self.region.overlaps
        return shapes.are_ranges(column.cells) or (has_spans and bool(is_told))

    def _items(self) -> Proposals:
        if (table := self.one("table")) and self._rolls_tables(table):
            yield table, "subtable"
        is_given = any(role in ("item", "packed") for role in self.given.values()) or len(self.given) == len(self.all)
        is_in_headings = self.having(*ITEM_COLUMNS) and not self.having(*_NAMING)
        chosen = [] if is_given or is_in_headings else self.all if self._are_lists() else self._likely_item()
        for column in [*self.having("item"), *chosen]:
            is_packed = column.says_item and column.cells and all(map(_is_packed, column.cells))
            yield column, "" if column not in chosen else "packed" if is_packed else "item"

    def _are_lists(self) -> bool:
        """Columns of text that end at different rows are a list each. Notes beside items are never the longer."""
        if self.having(*ODDS, "table") or self.given or any(each.is_numeric for each in self.all):
            return False
        lengths = [len(column.cells) for column in self.all]
        are_unbroken = all(row.cell(it.index) for it in self.all for row in self.block.rows[: len(it.cells)])
        return bool(self.block.header) and are_unbroken and min(lengths) > 1 and lengths[0] < max(lengths)

    def _rolls_tables(self, column: Column) -> bool:
        """Whether each row has either a name in it, or an item."""
        named = self.having(*_NAMING) or [each for each in self.having("", "id", "type") if not each.is_numeric]
        has_item = [not all(cells.is_blank(row.cell(each.index)) for each in named) for row in self._entries]
        has_table = [not cells.is_blank(row.cell(column.index)) for row in self._entries]
        is_possible = any(has_table) and self.having(*ODDS) and (any(has_item) or not (named or self.having("", "id")))
        return bool(is_possible) and all(item != table for item, table in zip(has_item, has_table, strict=True))

    def _likely_item(self) -> list[Column]:
        """None of them, if each row of a die table is one result that is made of all its cells."""
        rows = len(self.block.rows)
        texts = [each for each in self.having("", "unclear", "id", *_NAMING) if each.cells and not each.is_numeric]
        # Beside an "item id", a "drop id" is a key of something else.
        named = sorted(
            self.having(*_NAMING), key=lambda it: (_NAMING.index(it.role), it.role == "item id" and not it.says_item)
        )
        if any(len(each.cells) * 10 > rows * 9 for each in named if each.role != "place"):
            named = [each for each in named if not _is_ticked(each, rows)]
        texts = sorted(texts, key=lambda each: words(each.name) in _SORTS and self._is_outdone(each, texts))
        if named and named[0].role in ("text", "place") and texts and texts[0].role == "":
            named = []
        if not (found := named or texts or self.having("", "id", "type", "tags")):
            if not self.one("subtable"):
                fix = Advice("Add one, or name it with ", SetOption("columns", example="NAME=item"), ".")
                raise Unreadable("there is no column of items", fix)
            return []
        if not named and len(texts) == len(self.all) > 1 and not self.region.even:
            fix = Advice("Name it, as in ", texts[0].option("item"), ". For a list in each column, use ")
            raise Unreadable(
                "no heading says which column holds the items", Advice(fix, SetOption("columns", "item", "*"), ".")
            )
        is_spread = len(self.having("", *_NAMING)) > 1 and not (named and texts[:1] == named[:1])
        if self.having(*RANGES) and is_spread and len(found[0].cells) < rows:
            return []
        counts = [it for it in self.having("") if any(map(_is_dice, it.cells)) and all(map(_is_count, it.cells))]
        if self.block.header and not named and counts[1:] and found[0] in counts:
            fix = Advice(
                "If their headings are the items, use ", joined(" ", (it.option("item-quantity") for it in counts))
            )
            fix = Advice(fix, ". If not, name the column of items, as in ", found[0].option("item"), ".")
            raise Unreadable(f'column "{found[0].name}" has counts, and no heading says which holds the items', fix)
        return [self._owned_by(found[0]) or found[0]]

    def _is_outdone(self, column: Column, others: list[Column]) -> bool:
        """Whether the next column of text tells more rows apart."""
        after = next((each for each in others if each.index > column.index), None)
        is_next = after and (after.index == column.index + 1 or words(after.name) == "label")
        return bool(is_next and after and len(set(after.cells)) > len(set(column.cells)))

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
        if division.matters and is_mostly_repeats and self.having(*_SHARES):
            if first.role == "owner" and self.having(*CHANCES):
                return second
            cause = f'column "{first.name}" repeats, so the items may be in column "{second.name}"'
            raise first.doubt(cause, {"table": "they are", "item": "it holds the items itself"})
        return None

    def _tables(self) -> Proposals:
        """The columns that say whose drop a row is, or what it rolls."""
        if (item := self.one("item", "packed")) is None:
            return
        for column in self.having("table", "subtable"):
            if column in self.given or column.name in self.block.sheet.roles:
                continue
            both = [row for row in self.block.rows if all(_says(row, each) for each in (column, item))]
            if column.role == "table" and column.index > item.index and len(column.cells) < len(self.block.rows):
                if both:
                    cause = f'column "{column.name}" names a table on some rows only'
                    raise column.doubt(cause, {"table": "rows belong to that table", "subtable": "they roll it"})
                yield column, "subtable"
            elif column.role == "subtable" and not self.one("type"):
                for row in (row for row in both if words(row.cell(item.index)) != words(row.cell(column.index))):
                    cause = f'row {row.number} has both an item and a table in column "{column.name}"'
                    raise column.doubt(cause, {"extra-table": "it gives both", "subtable": "the item is only a label"})
        others = [each for each in self.having("owner", "place", "item id", "id", "") if each.cells]
        others = [each for each in others if not (each.role == "item id" and each.says_item)]
        owners = [each for each in others if each.role in ("owner", "place")]
        leading = [each for each in others if each.index < item.index and each.role != "id"]
        if not self.one("table") and self.having(*_SHARES) and len(owners) == 1 and leading == owners:
            yield owners[0], "table"
        is_settled = bool(self.one("table"))
        is_titled = bool(self.block.sheet.captions)  # its file marks it as one table
        for column in [each for each in others if each.role != "table"][:_MOST_DIVIDERS]:
            division = self._division(column, item)
            if division.is_proven or (division.is_likely and not is_settled):
                yield column, "table"
            elif division.is_doubtful and not is_settled and not (is_titled and words(column.name) in _SORTS):
                cause = f'column "{column.name}" may divide the rows into tables'
                dividers = joined(" ", (each.option("table") for each in [*self.having("table"), column]))
                fix = Advice("If each value is a table, use ", dividers, ". If not, use ", column.option("data"), ".")
                raise Unreadable(cause, fix)

    def _division(self, column: Column, item: Column) -> Division:
        drop = [item, *self.having("quantity", "min", "max")]
        return Division(column, self._entries, self.having("table"), self.one(*ODDS), drop)

    def _repeated_odds(self) -> Proposals:
        """Two kinds of odds must agree, or take turns."""
        if not (found := self.having(*ODDS)):
            return
        main, *same = self.block.odds
        if self.region.even:
            fix = Advice("Use ", main.option("data"), " with ", SetOption("even", True), ".")
            raise Unreadable(f'column "{main.name}" gives odds, so the rows are not even', fix)
        for other in [each for each in found if each not in (main, *same)]:
            groups = [[row for row in rows if not self.is_total(row)] for rows in self.block.groups().values()]
            both = [row for rows in groups for row in rows if _says(row, main) and _says(row, other)]
            if not both and len(found) == 2 and main.role == "weight":
                continue
            if not same and all(_agree(main, other, rows) for rows in groups if rows):
                self.given.pop(other, None)
                yield other, "data"
                continue
            fix = Advice("Choose one, with ", other.option("data"), " or ", main.option("data"), ".")
            if other.role in CHANCES:
                fix = Advice(fix, " If a row that is picked then drops with that chance, use ", other.option("keep"))
                fix = Advice(fix, ". If the pick is among the rows that pass it, use ", other.option("test"), ".")
            place = self.block.sheet.place((both or self.block.rows)[0])
            raise Unreadable(
                f'columns "{main.name}" and "{other.name}" both give the odds of row {place.line}', fix, place
            )

    def _the_rest(self) -> Proposals:
        """They are data, unless one may well change the odds."""
        even = SetOption("even", True)
        if not (self.block.has_odds or self.region.even or self.region.pick == "all"):
            if numeric := [each for each in self.having("", "unclear") if each.is_numeric or _hints_at_odds(each)][:8]:
                roles = {it: ["range"] if shapes.are_ranges(it.cells) else ["weight", "chance"] for it in numeric}
                named = Advice(
                    "If one has them, use ", joined(", ", (it.option(at) for it in roles for at in roles[it])), "."
                )
                others = Advice(
                    "If all rows are equally likely, use ", even, "; if all drop, ", SetOption("pick", "all"), "."
                )
                are_prices = all(re.search("price|cost", words(each.name)) for each in numeric)
                fix = joined(" ", (others, named) if are_prices else (named, others))
                if self.all[0].role in ("id", "owner", "place"):
                    fix = Advice(fix, " If each row is a table of its own, add ", self.all[0].option("table"), ".")
                raise Unreadable("no column is headed as weights, chances or a die", fix)
            for column in self.having("item"):
                if sum(_STARTS_WITH_SHARE.match(cell) is not None for cell in column.cells) * 3 > len(column.cells):
                    fix = Advice("Put each in a column of its own. If all rows are equally likely, use ", even, ".")
                    raise Unreadable("many items start with a percentage, which may be their chance", fix)
        for column in self.having("unclear") if not self.region.even else ():
            is_certain = {*column.cells} <= {"1", "1.0", "100%"} and self.having(*ODDS)
            if not is_certain and (column.is_numeric or re.search("guarantee|always", words(column.name))):
                cause = f'column "{column.name}" may change the odds'
                raise column.doubt(cause, {"data": "it does not", "chance": "it holds each row's chance"})
        for column in self.having(""):
            if words(column.name) in _SWITCHES and len({row.cell(column.index) for row in self.block.rows}) > 1:
                cause = f'column "{column.name}" may switch rows off, which only a weight of 0 does here'
                raise column.doubt(cause, {"data": "every row may drop"})
        yield from ((column, "data") for column in self.all if column.role not in ROLES)
        for alike in [*((role,) for role in _SINGLE), ("quantity", "min"), ("quantity", "max")]:
            if len(same := self.having(*alike)) > 1:
                fix = Advice("Keep one: use ", same[0].option("data"), " or ", same[1].option("data"), ".")
                raise Unreadable(f'columns "{same[0].name}" and "{same[1].name}" both give the {alike[0]}', fix)


def _says(row: Row, column: Column) -> bool:
    return not cells.is_blank(row.cell(column.index))


def _is_dice(cell: str) -> bool:
    return _DICE.fullmatch(cells.plain(cell)) is not None


def _is_count(cell: str) -> bool:
    return _is_dice(cell) or cells.is_numeric(cell)


def _is_packed(cell: str) -> bool:
    return ":" in cell and not cells.PACKED.sub("", cell).strip(",;| ")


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


def _adding_up(columns: list[Column], rows: list[Row]) -> list[Column]:
    """The most neighbours among them that make the same whole in every row."""
    for count in range(len(columns), 1, -1) if len(columns) <= _MOST_SEARCHED else [len(columns)]:
        for start in range(len(columns) - count + 1):
            run = columns[start : start + count]
            if shapes.add_up([row.cell(each.index) for each in run] for row in rows):
                return run
    return []


def _agree(main: Column, other: Column, rows: list[Row]) -> bool:
    """Whether the second column only shows the first one's odds, as a percentage or in proportion."""
    sizes = [(first, second) for row in rows if (first := _size(main, row)) and (second := _size(other, row))]
    total, other_total = (sum(pair[side].value for pair in sizes) for side in (0, 1))
    if len(sizes) < len(rows) or not total or not other_total:
        return False
    return any(
        all(
            abs(first.value / total * whole - second.value) <= min(second.precision, whole / 200) + Fraction(1, 10**12)
            for first, second in sizes
        )
        for whole in ([other_total] if other.role == "weight" else [Fraction(1), Fraction(100)])
    )


def _size(column: Column, row: Row) -> cells.Amount | None:
    cell = row.cell(column.index)
    if column.role != "range":
        return cells.any_amount(cell)
    low, high = cells.die_range(cell) or (0, cells.OPEN)
    return cells.Amount(Fraction(high - low + 1), False, Fraction(0)) if high - low < cells.OPEN else None
