"""Puts copied cells into a listing from a chosen row down, as a spreadsheet does. Rows past the end are added."""

from contextlib import suppress
from typing import Any

from lootwright.designer.cells import cell_text, cell_value
from lootwright.designer.clipboard import ROLES, Block, read_entries, read_rows
from lootwright.designer.listings import WAYS, Entries, Listing
from lootwright.designer.reading import Change
from lootwright.errors import FormulaError, LootwrightError, UsageError
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.files.text import text_sheet
from lootwright.formats.sheets.grid import letter
from lootwright.formats.sheets.guessing.headings import die_in
from lootwright.formats.sheets.reader import read_sheets
from lootwright.formats.sheets.reading.entries import NOTHING, from_json
from lootwright.formats.sheets.reading.links import Links
from lootwright.formulas import as_formula

_COLUMN_OF = {"percent": "chance", "range": "weight"}


def read_block(listing: Listing, text: str, key: str) -> Block:
    """What the text is, if it is pasted from this column on."""
    if key not in listing.columns:
        raise UsageError("this column is calculated", "Click a cell of another, and paste again.")
    if isinstance(listing, Entries):
        return read_entries(text, key, is_alone=not listing.rows)
    rows, keys = read_rows(text), list(listing.columns)
    roles = keys[keys.index(key) :][: len(rows[0])]
    if len(roles) < len(rows[0]):
        raise UsageError(f"{len(rows[0])} columns do not fit here", "Copy fewer, or start further left.")
    return Block(rows, roles)


def paste(change: Change, listing: Listing, block: Block, index: int) -> None:
    if isinstance(listing, Entries):
        rows = _entry_cells(block, listing)
    else:
        rows = [dict(zip(block.roles, row, strict=True)) for row in block.body]
    room = max(0, len(listing.rows) - index)
    for at, row in enumerate(rows[:room], index):
        listing.fill(change, at, row)
    if listing.first_column not in block.roles and any(any(row.values()) for row in rows[room:]):
        raise UsageError(f"{len(rows)} rows do not fit from this one down", "Add rows first, or start higher up.")
    listing.add(change, rows[room:])


def _entry_cells(block: Block, listing: Entries) -> list[dict[str, str]]:
    """Each row as it would be typed."""
    _check_roles(block.roles)
    if not block.body:
        raise UsageError("there are no rows under the headings", "Copy those too.")
    rows: list[dict[str, str]] = [{} for _ in block.body]
    data: list[dict[str, Any]] = [{} for _ in block.body]
    for at, (role, column) in enumerate(zip(block.roles, zip(*block.body, strict=True), strict=True)):
        heading = block.rows[0][at] if block.has_headings else ""
        if role == "field":
            for keys, cell in zip(data, column, strict=True):
                keys.update({heading or letter(at): from_json(cell)} if cell else {})
        elif role != "ignore":
            texts = _die_weights(column, heading) if role == "range" else _as_typed(role, column)
            for row, text in zip(rows, texts, strict=True):
                row[_COLUMN_OF.get(role, role)] = text
    links, kinds = (
        Links(),
        {str(each.values["name"]): each.values["kind"] for each in listing.rows if each.values["name"]},
    )
    for table in listing.reading.homes:
        links.add(table)
    for number, (row, keys) in enumerate(zip(rows, data, strict=True), 1):
        if len(ways := [key for key in WAYS if cell_value(key, row.get(key, "")) is not None]) > 1:
            raise UsageError(f"row {number} has both {ways[0]} and {ways[1]}", "Leave one of those columns out.")
        if keys:
            row["data"] = cell_text("data", keys)
        if "min" in row or "max" in row:
            low, high = row.pop("min", ""), row.pop("max", "")
            row["quantity"] = f"{low or 1}..{high}" if high not in ("", low) else low
        if row.get("kind"):
            row["kind"] = row["kind"].lower()
        elif row.get("name") in kinds:  # so pasting a table's own names back changes nothing
            row["kind"] = kinds[row["name"]]
        elif row.get("name"):
            row.update(_named(row, links, str(listing.path[1])))
    return rows


def _check_roles(roles: list[str]) -> None:
    if "" in roles:
        raise UsageError(f"column {letter(roles.index(''))} has no role", "Choose one, or leave it out.")
    filled = {"min": "quantity", "max": "quantity", "field": "data", **_COLUMN_OF}
    for at, role in enumerate(roles):
        for other in roles[:at]:
            is_pair = {role, other} in ({"min", "max"}, {"field"}, {"ignore"})
            if filled.get(role, role) == filled.get(other, other) and not is_pair:
                raise UsageError(f"two columns give the {ROLES[filled.get(role, role)]}", "Leave one out.")


def _as_typed(role: str, column: tuple[str, ...]) -> list[str]:
    """A spreadsheet's 1-3, 2,5 and 1 in 8 as a deck has them. What is unclear stays, and shows as a mistake."""
    mark = cells.decimal_mark(filter(None, column), "\t")
    if role in ("quantity", "min", "max"):
        return [_quantity(cell, mark or ".") for cell in column]
    if role not in ("weight", "chance", "percent"):
        return list(column)
    all_percent = all(cell.endswith("%") for cell in column if cell)
    texts = []
    for cell in column:
        amount = cells.amount(cell, mark) if mark else None
        if amount is None:
            texts.append("" if cells.is_blank(cell) else cell)
        elif cell.endswith("%"):
            texts.append(f"{cells.written(amount.value * 100)}{'' if role == 'weight' and all_percent else '%'}")
        elif amount.is_share:
            texts.append(str(amount.value))
        else:
            texts.append(f"{cells.written(amount.value)}{'%' if role == 'percent' else ''}")
    return texts


def _quantity(cell: str, mark: str) -> str:
    if cells.is_blank(cell):
        return ""
    if cells.is_date(cell):  # which would read as a subtraction
        raise UsageError(f'the quantity "{cell}" is a date', "A spreadsheet turns 1-3 into one. Type it there as 1..3.")
    with suppress(FormulaError):
        if not as_formula(formula := cells.quantity(cell, mark)).names:
            return formula
    return cell


def _named(row: dict[str, str], links: Links, own: str) -> dict[str, str]:
    """What a name gives, as in a sheet: nothing, a roll of a table, or else an item."""
    if NOTHING.fullmatch(row["name"]) or cells.is_blank(row["name"]):
        return {"kind": "nothing"}
    try:
        link = links.find(row["name"], own)
    except Unreadable as error:
        raise UsageError(error.cause, error.fix) from None
    if link is None:
        return {"kind": "item"}
    times = f"({link.times}) * ({row['quantity']})" if row.get("quantity") else link.times
    return {"kind": "table", "name": link.table} | ({} if link.times == "1" else {"quantity": times})


def _die_weights(ranges: tuple[str, ...], heading: str) -> list[str]:
    """From the sheet reader, which is told every role, and sees only the ranges."""
    lines = "".join(f"{cell}\trow {at}\n" for at, cell in enumerate(ranges) if cell)
    options = ReaderOptions({"A": "range", "B": "item"}, die_in(heading), header=True, links=False, separator="tab")
    try:
        (table,) = read_sheets(
            "ranges", [text_sheet(f"Roll\tItem\n{lines}", "ranges", options)], options
        ).tables.values()
    except (LootwrightError, ValueError):
        fix = "Each total needs one row. Mend the ranges, or give their column another role."
        raise UsageError("these are not the ranges of a die", fix) from None
    weights = {entry.name: entry.weight.text for entry in table.entries}
    return [weights.get(f"row {at}", "0") if cell else "" for at, cell in enumerate(ranges)]
