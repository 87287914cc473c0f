"""What kind of row it is, by its own look: a header, a comment, or a second header."""

import re
from collections.abc import Sequence
from itertools import takewhile

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.description import CHANCES, ODDS
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing.headings import NO_DROP, meaning
from lootwright.formats.sheets.layouts import slots_in

FOOTNOTE = re.compile(r"(?i)\*|(?:notes?|source):")
_RULE = re.compile(r"[-=_*:+ ]{3,}|```\w*")
_TYPE = re.compile(r"(?i)(?:u?int\d*|integer|long|float\d*|double|number|str|string|text|bool(?:ean)?|enum)(?:\[\])?")
_NAMING = ("item", "item id", "owner", "")


def has_numbers(row: Row) -> bool:
    return any(map(cells.is_numeric, row.filled))


def is_header(row: Row) -> bool:
    # "Gold, 2d6" is a row: dice with a count head only the first column.
    said = [cell for index, cell in enumerate(row.filled) if not (index and cell[0].isdigit())]
    meant = [each for cell in said if (each := meaning(cell)) not in ("", "unclear")]
    return (len(meant) > 1 or any(each in ODDS for each in meant) or bool(slots_of(row))) and not has_numbers(row)


def slots_of(header: Row) -> tuple[str, ...]:
    """Of "Monster, NoDrop, Item1, Weight1, Item2, Weight2": Item, Weight and NoDrop."""
    slots = slots_in(header.cells)
    stems = list(slots[0]) if slots[1:] and slots[0].keys() == slots[1].keys() else []
    odds = [stem for stem in stems if meaning(stem) in ("weight", *CHANCES)]
    items = [stem for role in _NAMING for stem in stems if meaning(stem) == role]
    if not (odds and items) or any(0 in slot.values() for slot in slots):  # the first column names the tables
        return ()
    return items[0], odds[0], *[cell for cell in header.cells[1:] if NO_DROP.search(cells.words(cell))][:1]


def is_comment(row: Row) -> bool:
    """Or a rule. In "# 1 Fan, 3" the mark is part of a name."""
    first = row.filled[0]
    if first.startswith("# ") and row.filled[1:]:
        return not (is_header(row) and len(first) < 16) and not first[2].isdigit()
    return first.startswith(("# ", "//")) or all(map(_RULE.fullmatch, row.filled))


def comments(rows: Sequence[Row]) -> dict[int, str]:
    """Their kinds. Programs often write their header as the last one, with one word to a column."""
    kinds = {row.number: "comment" for row in rows if is_comment(row)}
    first = next((at for at, row in enumerate(rows) if row.number not in kinds), 0)
    if first and has_numbers(rows[first]):
        above = rows[first - 1]
        headings = [above.cells[0].lstrip("#/ "), *above.cells[1:]]
        if len(headings) == len(rows[first].cells) > 1 and all(map(str.isidentifier, headings)):
            kinds[above.number] = "header"
    return kinds


def subheads(header: Row, rows: Sequence[Row]) -> dict[int, str]:
    """The kinds of the rows that only say more about the columns: their units, types, or other names."""
    wordy = list(takewhile(lambda row: not has_numbers(row), rows[:3]))
    if not wordy or len(rows) < 2:
        return {}
    if any(sum(bool(_TYPE.fullmatch(cell)) for cell in row.filled) > max(1, len(row.filled) // 2) for row in wordy):
        return {row.number: "types" for row in (wordy if any(map(has_numbers, rows[:4])) else wordy[:1])}
    first, below = wordy[0], [row for row in rows[1:5] if row.cells != wordy[0].cells][:3]
    naming = [at for at, it in enumerate(header.cells) if it == header.filled[0] or meaning(it) in ("item", "subtable")]
    is_nameless = all(cells.is_blank(first.cell(at)) or first.cell(at) == header.cell(at) for at in naming)
    unlike = sum(_look(it) not in {_look(row.cell(at)) for row in below} for at, it in enumerate(first.cells) if it)
    is_other_header = unlike > 1 and header.filled[2:] and not any(cells.chance(it, ".") for it in first.filled)
    is_subhead = is_nameless or (is_other_header and all(map(has_numbers, below)))
    return {first.number: "note"} if is_subhead and any(map(has_numbers, below[:2])) else {}


def _look(cell: str) -> tuple[bool, bool]:
    return cell[:1].isdigit(), cell[:1].isupper()
