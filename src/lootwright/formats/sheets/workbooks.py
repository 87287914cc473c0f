"""XLSX and ODS."""

import io
import re
from itertools import pairwise
from pathlib import Path
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook

from lootwright.errors import UsageError, did_you_mean
from lootwright.files import read_bytes
from lootwright.formats.bundles import check_size, damaged, open_zip, unzip
from lootwright.formats.sheets.blocks import is_header
from lootwright.formats.sheets.cells import is_numeric
from lootwright.formats.sheets.grid import Budget, Sheet, rows_of

_PERCENT_STYLE = re.compile(rb'<(?:\w+:)?xf [^<>]*numFmtId="(?:9|10)"|formatCode="[^"]*%|value-type="percentage"')
_NOTES = re.compile(r"(?i)read ?me|notes?|about|info|instructions|change ?log|credits|licen[cs]e")
_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuille?|hoja|foglio|planilha|blad|лист) ?1?")


def read_workbook(path: str, only: str | None) -> list[Sheet]:
    data = read_bytes(path)
    archive, extent, has_percents, is_stale = open_zip(data, path), _Extent(path), False, False
    for member in archive.infolist():
        part = unzip(archive, member, path)
        extent.measure(part)
        has_percents = has_percents or _PERCENT_STYLE.search(part) is not None
        is_stale = is_stale or b'fullCalcOnLoad="1"' in part
    extent.check_text()
    for cell, value in extent.formulas:
        if not value or (is_stale and value == "0"):  # as the libraries that write workbooks leave it
            fix = "Open the file in a spreadsheet and save it, or write the value in its place."
            raise UsageError(f"{path}: the formula in cell {cell:.20} has never been calculated\n{fix}")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [name for name in workbook.sheet_names if only is None or name.lower() == only.lower()]
        if only is not None and not names:
            raise UsageError(
                f'{path}: there is no sheet "{only}"\n{did_you_mean(only, workbook.sheet_names, "sheets")}'
            )
        sheets, budget = [], Budget(path)
        for name in names:
            found = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = found.to_python(skip_empty_area=False, preserve_errors=True)
            budget.spend(sum(map(len, values)))
            if rows := rows_of(enumerate(values, 1), path):
                sheets.append(Sheet(name.strip(), f"{path}[{name}]", rows, hides_percents=has_percents))
    except BaseException as error:  # a panic in the library is not an Exception
        if not isinstance(error, CalamineError | OSError) and type(error).__name__ != "PanicException":
            raise
        raise damaged(path) from None
    sheets = [sheet for sheet in sheets if not _is_notes(sheet)] or sheets
    if len(sheets) == 1 and _UNNAMED.fullmatch(sheets[0].name):
        return [sheets[0]._replace(name=Path(path).stem)]
    return sheets


def _is_notes(sheet: Sheet) -> bool:
    has_table = (is_header(row) and any(map(is_numeric, below.filled)) for row, below in pairwise(sheet.rows))
    return _NOTES.fullmatch(sheet.name) is not None and not any(has_table)


class _Extent:
    """Measures a workbook before the library opens it.

    The library fills the whole rectangle up to the farthest cell, and copies a shared text into each cell that
    uses it. So a file of a few kilobytes could take all the memory there is.
    """

    def __init__(self, path: str) -> None:
        self.path = path
        self.budget = Budget(path)
        self.shared: list[int] = []  # the length of each shared text
        self.uses: list[str] = []  # the index of one, for each cell that has one
        self.characters = 0
        self.formulas: list[list[str]] = []  # the cell and the saved value of each that should give a number
        self.cell = ""  # its name, if it may have such a formula
        self.has_formula = False
        self._start_sheet()
        self.inside = ""
        self.repeats = (1, 1)  # of the row and of the cell
        self.is_shared = False

    def measure(self, part: bytes) -> None:
        if not re.search(rb"<(?:[\w.-]+:)?(?:sheetData|sst|table)\b", part):
            return
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._element, self._text
        try:
            parser.Parse(part, True)
        except UsageError:
            raise
        except (expat.ExpatError, ValueError, LookupError):
            raise damaged(self.path) from None

    def check_text(self) -> None:
        lengths = {str(index): length for index, length in enumerate(self.shared)}
        copied = sum(lengths.get(use.strip().lstrip("0") or "0", 0) for use in self.uses)
        check_size(self.path, self.characters + copied)

    def _start_sheet(self) -> None:
        self.row = self.column = self.height = self.width = 0

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column, self.is_shared = self.column + 1, attributes.get("t") == "s"
            self.cell, self.has_formula = attributes.get("r", "") * (attributes.get("t", "n") == "n"), False
            if spot := re.fullmatch(r"([A-Za-z]{1,9})(\d{1,15})", attributes.get("r", "")):
                self.row, self.column = int(spot[2]), 0
                for each in spot[1].upper():
                    self.column = self.column * 26 + ord(each) - ord("A") + 1
        elif tag == "f" and self.inside == "c" and self.cell:
            self.formulas.append([self.cell, ""])
            self.has_formula = True
        elif tag in ("v", "is"):
            self._reach()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.shared.append(0)
        elif tag == "table-row":
            self.repeats = max(1, int(attributes.get("table:number-rows-repeated", 1))), 1
            self.row, self.column = self.row + self.repeats[0], 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.repeats = self.repeats[0], max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.repeats[1]
            if any(key.startswith("office:") for key in attributes):
                self._reach()
                self._count(len(attributes.get("office:string-value", "")))
        elif tag == "s":  # so many spaces
            self._count(max(1, int(attributes.get("text:c", 1))))
        elif tag in ("sheetData", "table"):
            self._start_sheet()
        if tag in ("si", "v", "c", "row", "table-cell", "sheetData"):
            self.inside = tag

    def _text(self, text: str) -> None:
        if self.inside == "si":
            self.shared[-1] += len(text)
        elif self.inside == "v" and self.is_shared:
            self.uses.append(text)
            self.inside = ""
        else:
            self._count(len(text))
            if self.inside == "v" and self.has_formula:
                self.formulas[-1][1] += text.strip()

    def _count(self, characters: int) -> None:
        self.characters += characters * self.repeats[0] * self.repeats[1]

    def _reach(self) -> None:
        before = self.height * self.width
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        self.budget.spend(self.height * self.width - before)
