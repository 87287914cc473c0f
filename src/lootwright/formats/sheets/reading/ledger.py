"""The account of a sheet's cells. Each is used, or else named as left out, so no reader can lose one unseen."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from lootwright.formats.harvest import LeftOut
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import NOWHERE, Row, Sheet, letter

_HARMLESS = ("title", "total", "types", "header", "empty slot", "label", "no drop", "unreadable")


class Ledger:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._used: dict[int, int] = defaultdict(int)  # by a row's number: a bit for each of its cells
        self._reasons: dict[tuple[int, int], str] = {}

    def take(self, row: Row, index: int) -> str:
        """A cell, to be used."""
        if (cell := row.cell(index)) and row.place(index) != NOWHERE:
            self._used[row.number] |= 1 << row.place(index)
        return cell

    def take_row(self, row: Row) -> None:
        for index in range(len(row.cells)):
            self.take(row, index)

    def excuse(self, rows: Iterable[Row], reason: str, indexes: Iterable[int] | None = None) -> None:
        """Says why these cells are left out, if nothing uses them."""
        for row in rows:
            for index in range(len(row.cells)) if indexes is None else indexes:
                self._reasons.setdefault((row.number, row.place(index)), reason)

    def left_out(self) -> Iterator[LeftOut]:
        for row in self.sheet.rows:
            used, by_reason = self._used[row.number], defaultdict(list)
            for index, cell in enumerate(row.cells):
                if not (used >> index & 1 or cells.is_blank(cell)):
                    by_reason[self._reasons.get((row.number, index), "unused")].append(index)
            for reason, indexes in by_reason.items():
                is_whole = not used and len(by_reason) == 1
                places = [f"row {row.number}"] if is_whole else [f"{letter(at)}{row.number}" for at in indexes]
                texts = [" | ".join(row.filled)] if is_whole else [row.cells[at] for at in indexes]
                has_number = any(cells.is_numeric(cell) or cells.chance(cell, ".") for cell in row.filled)
                may_matter = has_number and is_whole if reason in ("comment", "ignore") else reason not in _HARMLESS
                way = self.sheet.option(row, "entry") if reason in ("comment", "note") and row.filled[1:] else None
                yield from (LeftOut(*each, reason, may_matter, way) for each in zip(places, texts, strict=True))
