"""The ways in which entries lie on a sheet, each turned into a row for each entry."""

import re
from collections.abc import Sequence

from lootwright.errors import UsageError
from lootwright.formats.options import Region
from lootwright.formats.sheets.grid import NOWHERE, Budget, Row, Sheet, letter_index

NUMBERED_LINE = re.compile(r"(?:d(?=[0-9]+\.))?([0-9]{1,9}(?: ?[-–—] ?[0-9]{1,9})?)[.:)]?\s+(\S.*)", re.DOTALL)
PAIR = re.compile(r"(.{0,200}?\S) ?([:=!~@]{1,2}|[-=]>| [-–—] ) ?([0-9][0-9.]{0,20} ?%?)")
_NUMBERED_HEADING = re.compile(r"(\D*?)[ _.\[]*([0-9]{1,3})[ _.\]]*(\D*)")
_UNUSED = ("", "null", "none", "nil", "0", "-1")  # in the slots that a short table does not fill


def lay_out(sheet: Sheet, region: Region, kinds: list[tuple[Row, str]]) -> tuple[Row | None, list[Row], list[Row]]:
    """The header, the entries, and the spare cells that the layout has no use for."""
    header = next((split(row, region.layout, True) for row, kind in kinds if kind == "header"), None)
    rows: list[Row] = []
    for row, kind in kinds:
        if kind == "entry":
            rows.append(row)
        elif kind == "more" and rows:
            rows[-1] = rows[-1].continued(row)
    rows = [split(row, region.layout) for row in rows] if region.layout else rows
    if region.span:
        spans = column_spans(region)
        ways = [[NOWHERE] * spans[0][0] + [*range(start, stop or start)] for start, stop in spans]
        header = header and header.rearranged(ways[0])
        rows = [part for way in ways for row in rows if (part := row.rearranged(way)).filled]
    return _unfolded(sheet, header, rows, region.slots) if region.slots else (header, rows, [])


def column_spans(region: Region) -> list[tuple[int, int | None]]:
    """Of its columns. One long table may be printed in halves, as in "A:B D:E"."""
    ends = [each.partition(":") for each in (region.span or "").split()]
    return [(letter_index(first), letter_index(last) + 1) for first, _, last in ends] or [(0, None)]


def split(row: Row, layout: str | None, is_header: bool = False) -> Row:
    """A line of a list as its cells: "Rope", "6–7 Onyx dog" or "Rope: 3"."""
    if not layout or len(row.filled) > 1:
        return row
    text = row.filled[0]
    if layout == "numbered":
        match = NUMBERED_LINE.fullmatch(text)
        pieces = [*match.groups()] if match else text.split(" ", 1) if is_header else [text]
    else:
        pieces = [match[1], match[3]] if layout == "pairs" and (match := PAIR.fullmatch(text)) else [text]
    return Row(row.number, pieces, [row.cells.index(text)] * len(pieces))


def slots_in(headings: Sequence[str]) -> list[dict[str, int]]:
    """Of "item1, chance1, item2, chance2": for each number, the index of each heading without it."""
    slots: dict[int, dict[str, int]] = {}
    for index, heading in enumerate(headings):
        if match := _NUMBERED_HEADING.fullmatch(heading[:80]):
            slots.setdefault(int(match[2]), {})[f"{match[1]} {match[3]}".strip()] = index
    return list(slots.values())


def _unfolded(
    sheet: Sheet, header: Row | None, rows: list[Row], named: Sequence[str]
) -> tuple[Row, list[Row], list[Row]]:
    """`named` are the headings of a slot's item and odds, and of any column that has the odds of no drop."""
    slots, (item, odds, *no_drop) = slots_in(header.cells if header else ()), named
    if not (header and slots and {item, odds} <= slots[0].keys() and {*no_drop} <= {*header.cells}):
        raise UsageError.at(
            sheet.label, f"the header lacks the slots of {', '.join(named)}", "Mend it, or the region's slots."
        )
    stems, nothing = list(slots[0]), [header.cells.index(each) for each in no_drop]
    taken = {*nothing, *(index for slot in slots for index in slot.values())}
    kept = [index for index in range(max(len(row.cells) for row in [header, *rows])) if index not in taken]
    kept = [index for index in kept if header.cell(index) or any(row.cell(index) for row in rows)]
    Budget(sheet.label).spend(len(rows) * len(slots) * (len(kept) + len(stems)))
    entries, spare = [], []
    for row in rows:
        for slot in [*slots, *({odds: index} for index in nothing)]:
            places = [slot.get(stem, NOWHERE) for stem in stems]
            if all(row.cell(slot.get(stem, NOWHERE)).lower() in _UNUSED for stem in (item, odds)):
                spare.append(row.rearranged(places))
                continue
            entry = row.rearranged([*kept, *places])
            entries.append(
                entry if item in slot or not nothing else entry.with_cell(len(kept) + stems.index(item), "nothing")
            )
    return Row(header.number, [*map(header.cell, kept), *stems]), entries, spare
