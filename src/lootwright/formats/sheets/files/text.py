"""CSV, TSV, plain lists and a Markdown note."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from lootwright.advice import Advice, SetOption, advise, remark
from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.files import decode_sheet, read_bytes
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.files import notes
from lootwright.formats.sheets.files.markdown import DELIMITER_ROW, plain_text
from lootwright.formats.sheets.grid import Budget, Row, Sheet, rows_of
from lootwright.formats.sheets.guessing.lines import are_numbered
from lootwright.formats.sheets.guessing.regions import is_prose
from lootwright.formats.sheets.guessing.rows import is_header
from lootwright.formats.sheets.reader import read_sheets
from lootwright.tables import Deck

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "none": ""}
_SAMPLE = 16_000  # characters that the separator is judged by
_END = "\ue000"


def read(path: str, options: ReaderOptions) -> Deck:
    text, encoding = decode_sheet(read_bytes(path), path, options.encoding)
    first, *rest = text_sheets(text, path, options)
    if not (options.encoding or encoding.startswith("utf") or text.isascii()):
        first = first._replace(remarks=[remark(f"Took its encoding for {encoding}", SetOption("encoding"))])
    if not (encoding.startswith("utf") or text.isascii()):
        first = first._replace(options={**first.options, "encoding": encoding})
    return read_sheets(path, [first, *rest], options)


def text_sheets(text: str, path: str, options: ReaderOptions) -> list[Sheet]:
    """Markdown is known by its suffix, or by a table's row of dashes."""
    is_markdown = path.lower().endswith(notes.SUFFIXES) or DELIMITER_ROW.search(text[:_SAMPLE])
    found = notes.note_sheets(text, path, options) if is_markdown and not options.separator else []
    if found or options.separator or not path.lower().endswith(notes.SUFFIXES):
        return found or [text_sheet(text, path, options)]
    lines = rows_of(enumerate(([plain_text(line.rstrip())] for line in text.splitlines()), 1), path)
    if not are_numbered(lines):
        fix = Advice("Write a table with | between its cells. To read each line as an item, use ")
        fix = advise("{}{}.", fix, SetOption("separator", "none"))
        raise UsageError.at(path, "holds no table and no list", fix)
    return [Sheet(Path(path).stem, path, lines)]


def text_sheet(text: str, path: str, options: ReaderOptions) -> Sheet:
    text, separator = _separated(text, path, options.separator)
    Budget(path).spend(text.count("\n") + (text.count(separator) if separator else 0))  # before any is parsed
    sheet = Sheet(Path(path).stem, path, rows_of(_records(text, separator, path), path), separator)
    if not options.separator and is_prose(sheet):
        padding = separator * (Path(path).suffix.lower() != ".txt")  # as a spreadsheet adds it
        lines = ((number, [line.strip(padding) for line in record]) for number, record in _records(text, "", path))
        return sheet._replace(rows=rows_of(lines, path), separator="")
    named = options.separator or next((name for name, each in _SEPARATORS.items() if each == separator != ""), None)
    return sheet._replace(options={"separator": named} if named else {})


def stream_rows(text: str, path: str) -> tuple[Iterator[Row], str]:
    """The rows one at a time, for a file too long to hold as a sheet; and the separator."""
    text, separator = _separated(text, path, None)
    return (row for record in _records(text, separator, path) for row in rows_of([record], path)), separator


def _separated(text: str, path: str, chosen: str | None) -> tuple[str, str]:
    declared = re.match(r'"?sep=([,;|\t])"?[ \t]*(?=[\r\n])', text)  # a hint for Excel
    separator = _SEPARATORS[chosen] if chosen else declared[1] if declared else _separator(text, path)
    return text[declared.end() if declared else 0 :], separator


def _separator(text: str, path: str) -> str:
    sample = text if len(text) < _SAMPLE else text[:_SAMPLE].rpartition("\n")[0] or text[:_SAMPLE]
    found = [each for each in ",;\t|" if each in sample]
    if len(found) < 2 or ("\t" in found and Path(path).suffix.lower() in (".tsv", ".tab")):
        return "\t" if "\t" in found else "".join(found)
    top = sample.replace('"', "").splitlines()[:12]
    headed = [each for each in found if any(each in line and is_header(Row(0, line.split(each))) for line in top)]
    if len(headed) == 1:
        return headed[0]
    from clevercsv import Sniffer

    # Only the separator is in doubt. Left in, these would be tried as quotes and escapes.
    dialect = Sniffer().sniff(re.sub(r"""[^\w\s,;|".]""", "x", sample), delimiters=found)
    return dialect.delimiter if dialect and dialect.delimiter in found else max(found, key=sample.count)


def _records(text: str, separator: str, path: str) -> Iterator[tuple[int, list[str]]]:
    """Each with the line on which it starts."""
    lines = io.StringIO(f"{text}\n{_END}", newline="")
    reader, line = csv.reader(lines, delimiter=separator or "\ue001", skipinitialspace=True), 1
    try:
        for record in reader:
            if record and record[-1].endswith(f"\n{_END}"):
                break
            if record != [_END]:
                yield line, record
            line = reader.line_num + 1
        else:
            return
    except csv.Error:
        pass
    cause = f"a quote is never closed, or a cell is longer than {csv.field_size_limit():,} characters"
    raise DeckError([Problem(cause, 'Close the quote. A quote inside quotes is doubled: "".', Place(path, line))])
