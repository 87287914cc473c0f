"""Whether a column says whose drop each row is, and so divides the rows into tables."""

from collections.abc import Sequence
from itertools import pairwise

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.description import CHANCES, RANGES
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing import shapes


class Division:
    """The rows as a column would group them, within the `tables` that they are already in.

    `drop` are the columns that say what a row gives, with the item first.
    """

    def __init__(
        self, column: Column, rows: Sequence[Row], tables: Sequence[Column], odds: Column | None, drop: Sequence[Column]
    ) -> None:
        self.column, self.odds = column, odds
        outer, inner = _keys(rows, tables), _keys(rows, [*tables, column])
        self._outer, self._inner = _grouped(rows, outer), _grouped(rows, inner)
        item = drop[0]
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
