"""Whether a column says whose drop each row is, and so divides the rows into tables."""

from collections.abc import Sequence
from itertools import pairwise

from lootwright.advice import advise, joined
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import CHANCES, ODDS, RANGES
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.evidence import Evidence, Proposals
from lootwright.formats.sheets.guessing.headings import SORTS

_MOST_DIVIDERS = 20  # each one is tried against every row


def tables(known: Evidence) -> Proposals:
    """The columns that say whose drop a row is, or what it rolls."""
    if (item := known.one("item", "packed")) is None:
        return
    for column in known.having("table", "subtable"):
        if column in known.given or column.name in known.block.sheet.roles:
            continue
        both = [row for row in known.block.rows if all(each.says(row) for each in (column, item))]
        if column.role == "table" and column.index > item.index and len(column.cells) < len(known.block.rows):
            if both:
                cause = f'column "{column.name}" names a table on some rows only'
                raise column.doubt(cause, {"table": "rows belong to that table", "subtable": "they roll it"})
            yield column, "subtable"
        elif column.role == "subtable" and not known.one("type"):
            for row in (row for row in both if words(row.cell(item.index)) != words(row.cell(column.index))):
                cause = f'row {row.number} has both an item and a table in column "{column.name}"'
                raise column.doubt(cause, {"extra-table": "it gives both", "subtable": "the item is only a label"})
    others = [each for each in known.having("owner", "place", "item id", "id", "") if each.cells]
    others = [each for each in others if not (each.role == "item id" and each.says_item)]
    owners = [each for each in others if each.role in ("owner", "place")]
    leading = [each for each in others if each.index < item.index and each.role != "id"]
    if not known.one("table") and known.having("weight", *CHANCES) and len(owners) == 1 and leading == owners:
        yield owners[0], "table"
    is_settled = bool(known.one("table"))
    is_titled = bool(known.block.sheet.captions)  # its file marks it as one table
    for column in [each for each in others if each.role != "table"][:_MOST_DIVIDERS]:
        division = Division(known, column, item)
        if division.is_proven or (division.is_likely and not is_settled):
            yield column, "table"
        elif division.is_doubtful and not is_settled and not (is_titled and words(column.name) in SORTS):
            cause = f'column "{column.name}" may divide the rows into tables'
            dividers = joined(" ", (each.option("table") for each in [*known.having("table"), column]))
            fix = advise("If each value is a table, use {}. If not, use {}.", dividers, column.option("data"))
            raise Unreadable(cause, fix)


def owned_by(known: Evidence, first: Column) -> Column | None:
    """The column of items, if the one that seemed to hold them says whose they are: it repeats, and they differ."""
    if first.says_item or known.one("table") or len(known.entries) < 2:
        return None
    later = [each for each in known.having("item", "item id", "") if each.index > first.index]
    later = [each for each in later if each.role or (first.role != "item" and (each.is_id or not each.is_numeric))]
    second = min(later, key=lambda each: not each.role, default=None)
    if second is None or len(known.values(second)) < len(known.entries):
        return None
    owners = len(set(known.values(first)))
    if owners == len({(row.cell(first.index), row.cell(second.index)) for row in known.entries}):
        return None
    division, is_mostly_repeats = Division(known, first, second), owners * 3 <= len(known.entries) * 2
    if division.is_proven or (division.is_likely and division.repeats and (first.role or first.is_id)):
        return second
    if division.matters and is_mostly_repeats and known.having("weight", *CHANCES):
        if first.role == "owner" and known.having(*CHANCES):
            return second
        cause = f'column "{first.name}" repeats, so the items may be in column "{second.name}"'
        raise first.doubt(cause, {"table": "they are", "item": "it holds the items itself"})
    return None


class Division:
    """The rows as a column would group them, within the tables that they are already in."""

    def __init__(self, known: Evidence, column: Column, item: Column) -> None:
        rows, tables, odds = known.entries, known.having("table"), known.one(*ODDS)
        self.column, self.odds, drop = column, odds, [item, *known.having("quantity", "min", "max")]
        outer, inner = _keys(rows, tables), _keys(rows, [*tables, column])
        self._outer, self._inner = _grouped(rows, outer), _grouped(rows, inner)
        # An owner stands before the item. Anywhere, a "drop id" beside an "item id" is as good.
        self._leads = column.index < item.index or (column.role == "item id" and item.says_item and item.is_id)
        self._is_owner = column.role in ("owner", "place")
        self._odds_role = odds.role if odds else ""
        self.repeats = len(self._inner) < len(rows)
        drops = list(zip(*([row.cell(each.index) for row in rows] for each in drop), strict=True))
        # One table has no reason to list a drop twice.
        self._drops_recur = len(set(zip(inner, drops, strict=True))) > len(set(zip(outer, drops, strict=True)))
        self._is_repetitive = len(set(zip(outer, drops, strict=True))) * 2 <= len(rows)
        is_item_key = (
            self.repeats
            and not self._drops_recur
            and all(len({row.cell(item.index) for row in group}) == 1 for group in self._inner)
        )
        self._splits = len(self._inner) > len(self._outer) and not is_item_key
        self.matters = self._splits and not self._are_whole(self._outer)

    @property
    def is_proven(self) -> bool:
        """Each part is a whole table, and not by luck: as with a lone 100%, or two prices among weights of 50."""
        if not (self.matters and self.odds and sum(len(group) > 1 for group in self._inner) > 1):
            return False
        is_label = self.column.is_id or not self.column.is_numeric
        return (self._leads or (is_label and len(set(self.odds.cells)) > 1)) and self._are_whole(self._inner)

    @property
    def is_likely(self) -> bool:
        """Weights need more evidence than chances, since dividing the rows changes what each weight is worth."""
        if not (self.matters and self._outer[0][0].cell(self.column.index)):
            return False
        if self._is_owner and self._drops_recur and self._odds_role in ("weight", *CHANCES):
            return True
        if not self._leads:
            return False
        is_foreign_key = self.repeats and self.column.is_id
        if self._odds_role in CHANCES:
            return is_foreign_key or (self._drops_recur and not self._is_row_key)
        if self._odds_role == "weight":
            return is_foreign_key and self._drops_recur
        return not self.odds and self._is_owner and self.repeats

    @property
    def is_doubtful(self) -> bool:
        """Both readings are likely, and their odds differ."""
        if not (self._splits and self._odds_role in ("weight", *CHANCES)):
            return False
        if not self.matters:  # the rows of several owners may add up to 100% by luck
            return self._leads and self.repeats and (self.column.is_id or self._is_owner)
        if not self.repeats:  # an id of something other than the row or its item: each owner may have one drop
            is_key = self.column.is_id and not self.column.role
            is_key |= self._is_repetitive and self._drops_recur and self.column.role != "id"
            return self._leads and is_key and self._odds_role in CHANCES
        return self._leads or self._is_owner or (self._odds_role in CHANCES and self._labels_repeats)

    @property
    def _is_row_key(self) -> bool:
        return not self.repeats and (self.column.role == "id" or self.column.is_numeric)

    @property
    def _labels_repeats(self) -> bool:
        return self._drops_recur and not self.column.is_numeric

    def _are_whole(self, groups: list[list[Row]]) -> bool:
        if self.odds is None:
            return False
        odds = [[row.cell(self.odds.index) for row in group] for group in groups]
        if self.odds.role not in RANGES:
            return shapes.add_up(odds)
        spans = [sorted(filter(None, map(cells.die_range, group))) for group in odds]
        are_apart = all(before[1] < after[0] for group in spans for before, after in pairwise(group))
        return are_apart and len({group[0][0] for group in spans if group}) == 1


def _keys(rows: Sequence[Row], columns: Sequence[Column]) -> list[tuple[str, ...]]:
    """Each row's cells in these columns. A blank stands for the cell above."""
    filled = []
    for column in columns:
        above = ""
        filled.append([above := row.cell(column.index) or above for row in rows])
    return list(zip(*filled, strict=True)) if filled else [()] * len(rows)


def _grouped(rows: Sequence[Row], keys: list[tuple[str, ...]]) -> list[list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row, key in zip(rows, keys, strict=True):
        groups.setdefault(key, []).append(row)
    return list(groups.values())
