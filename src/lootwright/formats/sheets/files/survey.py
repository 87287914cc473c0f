"""One pass over a workbook's XML, for what the library that reads its values does not tell."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from posixpath import basename
from xml.parsers import expat

from lootwright.errors import UsageError
from lootwright.formats.bundles import check_size, damaged
from lootwright.formats.sheets.grid import Budget, letter_index

Spot = tuple[int, int]  # a row and a column, from 1
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


@dataclass
class Layout:
    """How one sheet shows its values."""

    styles: dict[Spot, str] = field(default_factory=dict)  # of the numbers that have one
    merged: dict[Spot, int] = field(default_factory=dict)  # the last row of each merged cell
    hidden: set[int] = field(default_factory=set)  # rows


class Survey:
    """Finds each sheet's layout, and measures the workbook before the library opens it.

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
        self._layouts: dict[str, Layout] = defaultdict(Layout)  # by the part's name in XLSX, by the sheet's in ODS
        self._layout = Layout()
        self._sheet_ids: dict[str, str] = {}
        self._parts: dict[str, str] = {}  # by the id of a sheet
        self._codes = dict(_BUILT_IN_FORMATS)  # by the id of a number format
        self._styles: dict[str, str] = {}  # the id of each one's number format
        self._style = ""  # of the XLSX cell at hand
        self._kind = ""  # of the value in the ODS cell at hand

    def layout(self, sheet: str) -> Layout:
        return self._layouts[self._parts.get(self._sheet_ids.get(sheet, ""), sheet)]

    def number_format(self, style: str) -> str:
        """An ODS cell's style is noted as a format already."""
        return self._codes.get(self._styles[style], "") if style in self._styles else style

    def measure(self, name: str, part: bytes) -> None:
        if not re.search(rb"<(?:[\w.-]+:)?(?:sheetData|sst|table|sheets|cellXfs|Relationships)\b", part):
            return
        self._layout, self.inside = self._layouts[basename(name)], ""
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
            self.row, self.column = _spot(attributes.get("r", "")) or (self.row, self.column)
            self._style = attributes.get("s", "") * bool(attributes.get("t", "n") == "n")
        elif tag == "f" and self.inside == "c" and self.cell:
            self.formulas.append([self.cell, ""])
            self.has_formula = True
        elif tag in ("v", "is"):
            self._reach()
            if self._style:
                self._layout.styles[self.row, self.column] = self._style
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            if attributes.get("hidden") in ("1", "true"):
                self._layout.hidden.add(self.row)
        elif tag == "si":
            self.shared.append(0)
        elif tag == "table-row":
            self.repeats = max(1, int(attributes.get("table:number-rows-repeated", 1))), 1
            self.row, self.column = self.row + self.repeats[0], 0
            if attributes.get("table:visibility", "visible") != "visible":
                self._layout.hidden.add(self.row)
        elif tag in ("table-cell", "covered-table-cell"):
            self.repeats = self.repeats[0], max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.repeats[1]
            self._kind = attributes.get("office:value-type", "")
            if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                self._layout.merged[self.row, self.column] = self.row + height - 1
            if any(key.startswith("office:") for key in attributes):
                self._reach()
                self._count(len(attributes.get("office:string-value", "")))
                if self._kind == "percentage":
                    self._note_format("0%")
        elif tag == "s":  # so many spaces
            self._count(max(1, int(attributes.get("text:c", 1))))
        elif tag in ("sheetData", "table"):
            self._start_sheet()
            self._layout = self._layouts[attributes["table:name"]] if "table:name" in attributes else self._layout
        else:
            self._describe(tag, attributes)
        if tag in ("si", "v", "c", "row", "table-cell", "sheetData", "cellXfs", "cellStyleXfs", "dxfs"):
            self.inside = tag

    def _describe(self, tag: str, attributes: dict[str, str]) -> None:
        """The elements of XLSX that are not cells."""
        if tag == "mergeCell":
            first, _, last = attributes.get("ref", "").partition(":")
            if (start := _spot(first)) and (end := _spot(last)):
                self._layout.merged[start] = end[0]
        elif tag == "numFmt" and self.inside != "dxfs":
            self._codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif tag == "xf" and self.inside == "cellXfs":
            self._styles[str(len(self._styles))] = attributes.get("numFmtId", "")
        elif tag == "sheet":
            ids = (value for key, value in attributes.items() if key.endswith(":id"))
            self._sheet_ids[attributes.get("name", "")] = next(ids, "")
        elif tag == "Relationship" and attributes.get("Type", "").endswith("/worksheet"):
            self._parts[attributes.get("Id", "")] = basename(attributes.get("Target", ""))

    def _note_format(self, code: str) -> None:
        """For an ODS cell and its repeats."""
        rows, columns = (
            range(self.row, self.row - self.repeats[0], -1),
            range(self.column, self.column - self.repeats[1], -1),
        )
        self._layout.styles.update(dict.fromkeys(product(rows, columns), code))
        self._kind = ""

    def _text(self, text: str) -> None:
        if self.inside == "si":
            self.shared[-1] += len(text)
        elif self.inside == "v" and self.is_shared:
            self.uses.append(text)
            self.inside = ""
        else:
            self._count(len(text))
            if self._kind == "float" and text.rstrip().endswith("%"):
                self._note_format('0"%"')
            if self.inside == "v" and self.has_formula:
                self.formulas[-1][1] += text.strip()

    def _count(self, characters: int) -> None:
        self.characters += characters * self.repeats[0] * self.repeats[1]

    def _reach(self) -> None:
        before = self.height * self.width
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        self.budget.spend(self.height * self.width - before)


def _spot(name: str) -> Spot | None:
    """From a name such as B7."""
    if not (match := re.fullmatch(r"([A-Za-z]{1,9})(\d{1,15})", name)):
        return None
    return int(match[2]), letter_index(match[1]) + 1
