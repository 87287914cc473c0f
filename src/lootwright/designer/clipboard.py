"""Cells that were copied in a spreadsheet, with each column's role as the sheet reader describes it."""

import csv
import io
from contextlib import suppress
from typing import Any, NamedTuple

from lootwright.advice import SetOption, remedies
from lootwright.designer.listings import Entries
from lootwright.errors import LootwrightError, UsageError
from lootwright.formats.options import ReaderOptions, Region, reader_options
from lootwright.formats.sheets import block
from lootwright.formats.sheets.description import Description, out_of
from lootwright.formats.sheets.files.text import text_sheet
from lootwright.formats.sheets.grid import Sheet, rows_of
from lootwright.formats.sheets.guessing import guess_description

ROLES = {
    **{key: key for key in Entries.columns},
    "percent": "chance, in percent",
    "range": "range of a die",
    "min": "least quantity",
    "max": "greatest quantity",
    "field": "data, under its heading",
    "ignore": "leave out",
}
_SHEET_ROLES = {"item": "name", "type": "kind", "separate": "chance", "fraction": "chance", "data": "field"}
_MOST_QUESTIONS = 3


class Block(NamedTuple):
    """Rows of one width, with a role for each column. A role of "" is still to be chosen."""

    rows: list[list[str]]
    roles: list[str]
    has_headings: bool = False
    is_certain: bool = True
    left_out: tuple[str, ...] = ()  # rows that are no entries, such as a title or a total

    @property
    def body(self) -> list[list[str]]:
        return self.rows[self.has_headings :]


def read_rows(text: str) -> list[list[str]]:
    """Blank rows count, since they keep the others in their places."""
    if not text:
        raise UsageError("there is nothing to paste", "Copy some cells first.")
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:  # its quotes are part of the text, as in "Lucky" coin
        rows = [line.split("\t") for line in text.splitlines()]
    width = max(1, *map(len, rows))
    return [[*map(str.strip, row), *[""] * (width - len(row))] for row in rows]


def read_entries(text: str, key: str, is_alone: bool) -> Block:
    """Cells for a table's entries, from the column `key` on. `is_alone` tells that they will be all that it has.

    It is certain only of one column, or where nothing had to be guessed. Anything else is a suggestion.
    """
    rows = read_rows(text)
    is_column, has_names = len(rows[0]) == 1, key == "name"
    if not (is_column and not (has_names and rows[1:])):
        with suppress(LootwrightError):
            found = _described(text, rows, key, is_alone)
            if found and (found.has_headings or found.roles[1:]):
                return found
    return Block(rows, [key] if is_column else [""] * len(rows[0]), is_certain=is_column)


def _described(text: str, rows: list[list[str]], key: str, is_alone: bool) -> Block | None:
    """None if they are not one table. Columns that start past the names get a stand-in for those."""
    is_text, skipped = len(rows[0]) == 1, int(key != "name")
    lines = enumerate((["?"] * skipped * any(row) + row for row in rows), 1)
    sheet = (
        text_sheet(text, "cells.txt", ReaderOptions()) if is_text else Sheet("cells", "cells", rows_of(lines, "cells"))
    )
    own_keys = {
        cell: "data" for cell in rows[0] if cell.lower() in Entries.columns.keys() - {"name", "weight", "chance"}
    }
    description, is_certain = _suggested(sheet, own_keys | ({"A": "item"} if skipped else {}))
    region, *others = description.regions
    if others or region.span or region.slots or not region.columns:
        return None
    laid = block.Block(sheet, region)
    roles = {column.index: _role(column, region, bool(laid.header), is_alone) for column in laid.columns}
    roles |= {skipped: key} if skipped and not laid.header else {}
    kept = [*filter(None, [laid.header]), *laid.rows]
    left_out = {row.number: " ".join(row.filled) for row in laid.of_kind("title", "note", "comment", "types", "total")}
    width = max(roles) + 1 if is_text else len(rows[0]) + skipped
    if is_text:
        rows = [[row.cell(at) for at in range(width)] for row in kept]
    else:  # blank rows stay, but for those above the header
        rows = [row for at, row in enumerate(rows, 1) if at not in left_out and at >= (laid.header or (0,))[0]]
    listed = [roles.get(at, "ignore") for at in range(skipped, width)]
    is_certain &= not (is_text or left_out or region.pick == "whole" or {"field", ""} & {*listed})
    return Block(rows, listed, laid.header is not None, is_certain and laid.header is not None, (*left_out.values(),))


def _suggested(sheet: Sheet, columns: dict[str, str]) -> tuple[Description, bool]:
    """With the first role that each question or guess offers; and whether there was none."""
    options: dict[str, Any] = {"columns": columns}
    first = description = guess_description("cells", [sheet], reader_options(options))
    for _ in range(_MOST_QUESTIONS):
        advice = [question.fix for question in description.questions.values()] or description.guesses
        offers = [it for each in advice for it in remedies(each) if isinstance(it, SetOption)]
        if offer := next((each for each in offers if each.value and each.name in ("columns", "even")), None):
            options = offer.applied(options)
            description = guess_description("cells", [sheet], reader_options(options))
    return description, not (first.questions or first.guesses)


def _role(column: block.Column, region: Region, has_headings: bool, is_alone: bool) -> str:
    """Chances that share one pick are weights, if they are all that the table will have."""
    if column.role == "data" and (column.name.lower() in Entries.columns or not has_headings):
        return column.name.lower() if has_headings else ""
    role = _SHEET_ROLES.get(column.role, column.role)
    if role in ("chance", "percent"):
        whole = out_of(region, column.name, column.role)
        return "weight" if is_alone and region.pick == "whole" else {1: "chance", 100: "percent"}.get(int(whole), "")
    return role if role in ROLES else ""
