"""Cells that were copied in a spreadsheet, and what each column seems to hold."""

import csv
import io
import re
from itertools import pairwise
from typing import NamedTuple

from lootwright.designer.listings import Entries
from lootwright.errors import UsageError
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.headings import meaning

ROLES = {
    **{key: key for key in Entries.columns},
    "percent": "chance, in percent",
    "range": "range of a die",
    "min": "least quantity",
    "max": "greatest quantity",
    "field": "data, under its heading",
    "ignore": "leave out",
}
_SHEET_ROLES = {"item": "name", "item id": "name", "type": "kind", "separate": "chance"}
_NUMBERED_LINE = re.compile(r"(\d+(?: ?[-–] ?\d+)?)[.:)]?\s+(\S.*)")


class Block(NamedTuple):
    """Rows of one width, with a role for each column. A role of "" is still to be chosen."""

    rows: list[list[str]]
    roles: list[str]
    has_headings: bool = False
    is_certain: bool = True

    @property
    def body(self) -> list[list[str]]:
        return self.rows[self.has_headings :]


def read_rows(text: str) -> list[list[str]]:
    """Blank rows count, since they keep the others in their places."""
    if not text:
        raise UsageError("there is nothing to paste", "Copy some cells first.")
    rows = _split(text, "\t")
    width = max(1, *map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows]


def read_entries(text: str, key: str, is_alone: bool) -> Block:
    """Cells for a table's entries, from the column `key` on. `is_alone` tells that they will be all that it has.

    It is certain only of one column, or of headings that all name a role. Anything else is a suggestion.
    """
    rows = read_rows(text)
    split = _columns_in(text) if len(rows[0]) == 1 and key == "name" else None
    rows = split or rows
    headed = [_role_of(cell) for cell in rows[0]]
    has_numbers = any(cells.is_numeric(cell) for cell in rows[0])
    if len(rows) > 1 and any(headed) and not has_numbers:
        roles = [role or ("field" if heading else "ignore") for role, heading in zip(headed, rows[0], strict=True)]
        if "name" not in roles and "field" in roles and key == "name":
            roles[roles.index("field")] = "name"
        columns = list(zip(*rows[1:], strict=True))
        meant = [
            _share_role(it, is_alone) if role == "chance" else role for role, it in zip(roles, columns, strict=True)
        ]
        is_plain = meant == headed and len(set(meant)) == len(meant) > 1 and not split
        shares = [it for role, it in zip(roles, columns, strict=True) if role in ("chance", "percent")]
        return Block(rows, meant, True, is_plain and not any(map(_is_whole, shares)))
    if len(rows[0]) == 1:
        return Block(rows, [key])
    roles = [] if key == "name" else [key]
    has_headings = not has_numbers and all(rows[0]) and any(map(cells.is_numeric, rows[-1]))
    for column in list(zip(*rows[has_headings:], strict=True))[len(roles) :]:
        roles.append(next((role for role in _roles_by_look(column, not roles, is_alone) if role not in roles), ""))
    return Block(rows, roles, has_headings, is_certain=False)


def _split(text: str, separator: str) -> list[list[str]]:
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))
    except csv.Error:  # its quotes are part of the text, as in "Lucky" coin
        rows = [line.split(separator) for line in text.splitlines()]
    return [[cell.strip() for cell in row] for row in rows]


def _columns_in(text: str) -> list[list[str]] | None:
    """Of lines that have no tabs: as in a CSV file, or as in a book's table for a die."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) < 2:
        return None
    for separator in ";,":
        rows = _split("\n".join(lines), separator)
        if {len(row) for row in rows} == {len(rows[0])} != {1} and any(map(cells.is_numeric, rows[-1])):
            return rows
    rows = [list(found.groups()) for found in map(_NUMBERED_LINE.fullmatch, lines) if found]
    return rows if len(rows) == len(lines) and _follow_on([row[0] for row in rows]) else None


def _role_of(heading: str) -> str:
    if heading.lower() in Entries.columns:
        return heading.lower()
    role = _SHEET_ROLES.get(meaning(heading), meaning(heading))
    return role if role in ROLES and role != "id" else ""


def _roles_by_look(column: tuple[str, ...], is_first: bool, is_alone: bool) -> list[str]:
    """The likeliest first."""
    filled = [cell for cell in column if cell]
    if not filled:
        return ["ignore"]
    if is_first and _follow_on(filled):
        return ["range"]
    if all(cells.is_amount(cell) and not cell.isdigit() and re.search("[%/n]", cell) for cell in filled):
        return [_share_role(column, is_alone)]
    if all(map(cells.is_amount, filled)):
        return ["weight", "quantity"]
    return ["quantity"] if all(re.fullmatch(r"[\d\sdx×*+.–-]+", cell) for cell in filled) else ["name"]


def _share_role(column: tuple[str, ...], is_alone: bool) -> str:
    """Of a column of chances. Those that make up the whole of a table most likely share one pick."""
    if is_alone and _is_whole(column):
        return "weight"
    amounts = map(cells.any_amount, column)
    return "percent" if any(each and each.value > 1 for each in amounts) else "chance"


def _is_whole(column: tuple[str, ...]) -> bool:
    amounts = [each for cell in column if (each := cells.any_amount(cell))]
    total = sum(float(each.value) for each in amounts)
    return len(amounts) > 1 and any(abs(total / whole - 1) <= 0.02 for whole in (1, 100))


def _follow_on(column: list[str]) -> bool:
    spans = [span for cell in column if (span := cells.die_range(cell))]
    return len(spans) == len(column) > 1 and all(after[0] == before[1] + 1 for before, after in pairwise(spans))
