"""XLSX and ODS."""

import io
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from lootwright.advice import SetOption, remark
from lootwright.errors import UsageError, did_you_mean
from lootwright.files import read_bytes
from lootwright.formats.bundles import damaged, open_zip, unzip
from lootwright.formats.harvest import LeftOut, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.cells import is_numeric
from lootwright.formats.sheets.files.survey import Survey
from lootwright.formats.sheets.grid import Budget, Number, Sheet, rows_of
from lootwright.formats.sheets.guessing.rows import is_header
from lootwright.formats.sheets.reader import read_sheets
from lootwright.tables import Deck

_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # what a number format shows without acting on it
_NOTES = re.compile(r"(?i)read ?me|notes?|about|info|instructions|change ?log|credits|licen[cs]e")
_UNNAMED = re.compile(r"(?i)(sheet|tabelle|feuille?|hoja|foglio|planilha|blad|лист) ?1?")


def read(path: str, options: ReaderOptions) -> Deck:
    return read_sheets(path, read_workbook(path, options.sheet), options)


def read_workbook(path: str, only: str | None) -> list[Sheet]:
    data = read_bytes(path)
    archive, survey, is_stale = open_zip(data, path), Survey(path), False
    for member in archive.infolist():
        part = unzip(archive, member, path)
        survey.measure(member.filename, part)
        is_stale = is_stale or b'fullCalcOnLoad="1"' in part
    survey.check_text()
    for cell, value in survey.formulas:
        if not value or (is_stale and value == "0"):  # as the libraries that write workbooks leave it
            fix = "Open the file in a spreadsheet and save it, or write the value in its place."
            raise UsageError.at(path, f"the formula in cell {cell:.20} has never been calculated", fix)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [name for name in workbook.sheet_names if only is None or name.lower() == only.lower()]
        if only is not None and not names:
            raise UsageError.at(path, f'there is no sheet "{only}"', did_you_mean(only, workbook.sheet_names, "sheets"))
        sheets, budget = [], Budget(path)
        for name in names:
            found = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = found.to_python(skip_empty_area=False, preserve_errors=True)
            budget.spend(sum(map(len, values)))
            if (sheet := _sheet(name, path, values, survey, budget)).rows:
                sheets.append(sheet)
    except BaseException as error:  # a panic in the library is not an Exception
        if not isinstance(error, CalamineError | OSError) and type(error).__name__ != "PanicException":
            raise
        raise damaged(path) from None
    notes = [sheet.name for sheet in sheets if _is_notes(sheet)]
    if 0 < len(notes) < len(sheets):
        first, *rest = (sheet for sheet in sheets if sheet.name not in notes)
        said = remark(f"Skipped {some_of(notes)} as notes", SetOption("sheet"))
        left_out = [LeftOut(f"sheet {name}", "", "notes", may_matter=False) for name in notes]
        sheets = [first._replace(remarks=[*first.remarks, said], left_out=left_out), *rest]
    if len(sheets) == 1 and _UNNAMED.fullmatch(sheets[0].name):
        return [sheets[0]._replace(name=Path(path).stem)]
    return sheets


def _is_notes(sheet: Sheet) -> bool:
    has_table = (is_header(row) and any(map(is_numeric, below.filled)) for row, below in pairwise(sheet.rows))
    return _NOTES.fullmatch(sheet.name) is not None and not any(has_table)


def _sheet(name: str, path: str, values: list[list[Any]], survey: Survey, budget: Budget) -> Sheet:
    """With its cells as they are shown."""
    layout = survey.layout(name)
    for (row, column), style in layout.styles.items():
        code = survey.number_format(style)
        if "%" in code and _has(values, row, column) and type(value := values[row - 1][column - 1]) in (int, float):
            is_scaled = "%" in _LITERAL.sub("", code)
            values[row - 1][column - 1] = Number(f"{value * 100:.15g}%") if is_scaled else f"{value:.15g}%"
    used = [any(cell != "" for cell in row) for row in values]  # a merged cell alone makes no second row
    merged = set()
    for (top, column), bottom in layout.merged.items():
        below = range(top + 1, min(bottom, len(values)) + 1) if _has(values, top, column) else range(0)
        budget.spend(len(below))
        for row in below:
            if used[row - 1]:
                values[row - 1][column - 1] = values[top - 1][column - 1]
                merged.add((row, column - 1))
    rows = rows_of(enumerate(values, 1), path)
    hidden = [row.number for row in rows if row.number in layout.hidden]
    remarks = [f'Hidden rows count like the others: {some_of(hidden)} of "{name}".'] if hidden else []
    return Sheet(name.strip(), f"{path}[{name}]", rows, merged=merged, is_named=True, remarks=remarks)


def _has(values: list[list[Any]], row: int, column: int) -> bool:
    return 0 < row <= len(values) and 0 < column <= len(values[row - 1])
