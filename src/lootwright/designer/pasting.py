"""Cells that were copied in a spreadsheet."""

from typing import Any

from lootwright.designer.listings import Entries, Listing
from lootwright.designer.reading import Change
from lootwright.errors import DeckError, UsageError
from lootwright.formats.document import long_entries, written_table
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.reader import gather
from lootwright.formats.sheets.text_files import text_sheet

_NAME = "the pasted rows"


def paste(change: Change, listing: Listing, text: str, index: int | None = None, key: str = "") -> None:
    """One column of cells fills down from the cell in focus. Whole rows are read as any sheet is, and added."""
    if not text.strip():
        raise UsageError("there is nothing to paste\nCopy some cells first.")
    lines = text.strip("\r\n").splitlines()
    is_column = "\t" not in text and not (key == "name" and len(lines) > 1)
    if index is not None and key in listing.columns and is_column:
        if index + len(lines) > len(listing.rows):
            raise UsageError(f"{len(lines)} cells do not fit below this one\nAdd rows first, or start higher up.")
        for offset, line in enumerate(lines):
            listing.set(change, index + offset, key, line)
    elif isinstance(listing, Entries):
        listing.extend(change, _entries(text, listing))
    else:
        raise UsageError("only one column can be pasted here\nClick its first cell, and paste again.")


def _entries(text: str, listing: Entries) -> list[dict[str, Any]]:
    own, deck = str(listing.path[1]), listing.reading.last_deck
    options = ReaderOptions(separator="tab" if "\t" in text else None)
    sheet = text_sheet(text, _NAME, options)._replace(name=own)
    harvest = gather(_NAME, [sheet], options, deck.tables if deck else (), apart=bool(listing.rows))
    if harvest.unreadable:
        raise DeckError(list(harvest.unreadable.values()))
    tables = [written_table(table) for table in harvest.tables.values()]
    if len(tables) > 1 or tables[0].keys() != {"entries"}:
        raise UsageError("these rows are more than one table's entries\nSave them as a sheet, and open that.")
    return long_entries(tables[0]["entries"])
