"""From sheets to tables, as their description says. Nothing here guesses, and every cell is accounted for."""

from collections.abc import Sequence

from lootwright import limits
from lootwright.errors import Place, Problem, UsageError
from lootwright.formats.harvest import Harvest, LeftOut, Names, Unreadable
from lootwright.formats.sheets.block import Block
from lootwright.formats.sheets.description import Description, rows_by_kind
from lootwright.formats.sheets.grid import Sheet
from lootwright.formats.sheets.reading.entries import RowReader
from lootwright.formats.sheets.reading.ledger import Ledger
from lootwright.formats.sheets.reading.links import Links
from lootwright.formats.sheets.reading.tables import TableReader


class Reading:
    """Every table is named before any is read, so that a row may refer to a later one."""

    def __init__(self, name: str, sheets: Sequence[Sheet], description: Description) -> None:
        self.harvest, self.questions = Harvest(name), description.questions
        self.readers: dict[str, TableReader] = {}  # of the tables that could be read
        self._ledgers = {sheet.name: Ledger(sheet) for sheet in sheets}
        self._links, self._names, self._entries = Links(), Names(), 0
        self._links.by_name = all(region.links != "marked" for region in description.regions)
        self._is_alone = len(description.regions) == 1
        planned = []
        for index, region in enumerate(description.regions):
            ledger = self._ledgers[sheets[0].name if region.sheet is None else region.sheet]
            kinds = rows_by_kind(ledger.sheet, region.rows)
            top = next((ledger.sheet.place(row) for row, kind in kinds if kind in ("header", "entry")), Place(name))
            for row, kind in kinds:
                if kind not in ("entry", "more"):
                    ledger.excuse([row], kind)
            try:
                if question := self.questions.get((index, None)):
                    raise question
                planned += [(index, top, each) for each in self._plan(Block(ledger.sheet, region), ledger)]
            except Unreadable as error:
                self._links.add(title := self._names.fresh(region.name or ""))
                self.harvest.refuse(title, Problem(error.cause, error.fix, error.place or top))
                ledger.excuse((row for row, _ in kinds), "unreadable")
        for index, top, reader in planned:
            self._read(reader, self.questions.get((index, reader.part.label)), top)

    def left_out(self) -> list[tuple[Sheet, LeftOut]]:
        return [(ledger.sheet, each) for ledger in self._ledgers.values() for each in ledger.left_out()]

    def _plan(self, block: Block, ledger: Ledger) -> list[TableReader]:
        rows, readers = RowReader(block, self._links, ledger), []
        for part in block.parts():
            self._entries += len(part.rows) * max(1, len(rows.extras))
            if self._entries > limits.SHEET_ENTRIES:
                cause = f"has more than the limit of {limits.SHEET_ENTRIES:,} entries"
                raise UsageError.at(self.harvest.name, cause, "Split it.")
            stands_alone = part.label and (self._is_alone or block.one("table"))
            name = self._names.fresh(part.label if stands_alone else f"{block.region.name} {part.label}")
            self._links.add(name, *(() if part.label else (block.title, *block.sheet.captions[:1])))
            readers.append(TableReader(name, part, rows))
        for row in [*block.of_kind("header")[:1], *block.of_kind("more")]:
            ledger.take_row(row)
        for column in block.having("table"):
            for row in block.rows:
                ledger.take(row, column.index)
        ledger.excuse(block.spare, "empty slot")
        if ignored := [column.index for column in block.having("ignore")]:
            ledger.excuse(block.rows, "ignore", ignored)
        return readers

    def _read(self, reader: TableReader, question: Unreadable | None, top: Place) -> None:
        with self.harvest.reading(reader.name, top):
            if question:
                raise question.with_traceback(None)
            self.harvest.tables.update(reader.tables())
            self.readers[reader.name] = reader
        if reader.name not in self.readers:
            reader.ledger.excuse(reader.part.rows, "unreadable")
        if reader.die:
            self.harvest.whole_weights.add(reader.name)
