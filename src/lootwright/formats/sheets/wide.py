"""Sheets with a whole table in each row, turned into ones with an entry in each row."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lootwright.formats.sheets import cells, shapes
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.headings import CHANCES, NO_DROP, meaning, words

_NUMBERED = re.compile(r"(\D*?)[ _.\[]*([0-9]{1,3})[ _.\]]*(\D*)")
_UNUSED = ("", "null", "none", "nil", "0", "-1")  # in the slots that a short table does not fill
_MOST_SEARCHED = 30  # columns of numbers, of which only some may be shares
_SHARES = ("weight", *CHANCES)


class Unfolded(NamedTuple):
    """Its first column names the tables."""

    headings: list[str]
    rows: list[Row]


def slots_in(headings: Sequence[str]) -> list[dict[str, int]]:
    """Of "item1, chance1, item2, chance2": for each number, the index of each heading without it."""
    slots: dict[int, dict[str, int]] = {}
    for index, heading in enumerate(headings):
        if match := _NUMBERED.fullmatch(heading[:80]):
            slots.setdefault(int(match[2]), {})[f"{match[1]} {match[3]}".strip()] = index
    found = list(slots.values())
    roles = [meaning(stem) for stem in found[0]] if len(found) > 1 and found[0].keys() == found[1].keys() else []
    has_odds, has_item = any(role in _SHARES for role in roles), {"item", "item id", "owner", ""} & {*roles}
    return found if has_odds and has_item else []


def unfolded(header: Row, rows: list[Row], columns: list[int]) -> Unfolded | None:
    if slots := slots_in(header.cells):
        in_slots = {index for slot in slots for index in slot.values()}
        fixed = [index for index in columns if index not in in_slots]
        return _of_slots(header, rows, fixed, slots) if fixed and fixed[0] < min(in_slots) else None
    return _of_shares(header, rows, columns)


def _of_slots(header: Row, rows: list[Row], fixed: list[int], slots: list[dict[str, int]]) -> Unfolded:
    stems = list(slots[0])
    odds = next(stem for stem in stems if meaning(stem) in _SHARES)
    item = min(stems, key=lambda stem: ("item", "item id", "owner", "", meaning(stem)).index(meaning(stem)))
    no_drop = next((index for index in fixed[1:] if NO_DROP.search(words(header.cell(index)))), None)
    kept = [index for index in fixed if index != no_drop]
    entries = []
    for row in rows:
        for slot in slots:
            places = [*kept, *(slot.get(stem, len(row.cells)) for stem in stems)]
            is_unused = (row.cell(slot.get(stem, len(row.cells))).lower() in _UNUSED for stem in (item, odds))
            if not all(is_unused):
                entries.append(row.rearranged(places))
        if no_drop is not None and row.cell(no_drop).lower() not in _UNUSED:
            entry = row.rearranged([*kept, *(no_drop if stem == odds else len(row.cells) for stem in stems)])
            entries.append(entry.with_cell(len(kept) + stems.index(item), "nothing"))
    return Unfolded([*map(header.cell, kept), *stems], entries)


def _of_shares(header: Row, rows: list[Row], columns: list[int]) -> Unfolded | None:
    """Headings such as "common, rare, epic" over numbers that add up, in each row, to the same whole.

    Or such as "gem chance, key chance", beside whose drops they are and no item.
    """
    name, *others = columns
    roles = {index: meaning(header.cell(index)) for index in columns}
    if len(rows) < 2 or any(role in (*_SHARES, "range") for role in roles.values()):
        return None
    numeric = [index for index in others if all(cells.is_amount(row.cell(index) or "0") for row in rows[:50])]
    shares, role = _adding_up([index for index in numeric if not roles[index]], rows), "weight"
    if not shares:
        shares, role = [index for index in numeric if roles[index] == "unclear"], "separate chance"
        if len(shares) < 2 or numeric != others or roles[name] not in ("owner", "place", "table"):
            return None
    entries = [row.rearranged([name, name, at]).with_cell(1, header.cell(at)) for row in rows for at in shares]
    return Unfolded([header.cell(name) or "table", "item", role], [row for row in entries if row.cell(2)])


def _adding_up(columns: list[int], rows: list[Row]) -> list[int]:
    """The most neighbours among them that make the same whole in every row."""
    for count in range(len(columns), 1, -1) if len(columns) <= _MOST_SEARCHED else [len(columns)]:
        for start in range(len(columns) - count + 1):
            run = columns[start : start + count]
            if shapes.add_up([row.cell(index) for index in run] for row in rows):
                return run
    return []
