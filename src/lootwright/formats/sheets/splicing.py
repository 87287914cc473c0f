"""Changes cells of text files, and keeps every other byte."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lootwright.errors import UsageError
from lootwright.files import decode_sheet, encoded_like, read_bytes
from lootwright.formats.sheets.files.markdown import cell_spans
from lootwright.formats.sheets.grid import Row, Sheet

_LINE_END = re.compile(r"\r\n?|\n")


class NewCell(NamedTuple):
    sheet: Sheet
    row: Row
    column: int
    text: str


def with_cells(new: Iterable[NewCell], encoding: str | None) -> dict[str, bytes]:
    """The whole of each file that has one of them."""
    by_file: dict[str, list[NewCell]] = {}
    for cell in new:
        if cell.text != cell.row.cell(cell.column):
            by_file.setdefault(cell.sheet.label, []).append(cell)
    return {path: _spliced(path, own, encoding) for path, own in by_file.items()}


def _spliced(path: str, new: list[NewCell], encoding: str | None) -> bytes:
    data = read_bytes(path)
    old, encoding = decode_sheet(data, path, encoding)
    if encoded_like(old, old, data, encoding) != data:
        raise UsageError(f"its other text would not stay as it is, in {encoding}", "Save it as UTF-8 first.")
    starts = [0, *(match.end() for match in _LINE_END.finditer(old))]
    pieces, done = [], 0
    for start, end, text in sorted(_splice(old, starts[cell.row.number - 1], cell) for cell in new):
        pieces += [old[done:start], text]
        done = end
    return encoded_like("".join([*pieces, old[done:]]), old, data, encoding)


def _splice(text: str, line_start: int, cell: NewCell) -> tuple[int, int, str]:
    """Of the old value alone, so that the quotes, padding or emphasis around it stay."""
    separator, old = cell.sheet.separator, cell.row.cell(cell.column)
    index = cell.row.place(cell.column)
    spans = list(_spans(text, line_start, cell.sheet))
    if separator and not cell.sheet.is_markdown and index >= len(spans):  # a row that stops short
        return spans[-1][1], spans[-1][1], separator * (index + 1 - len(spans)) + _quoted(cell.text, separator)
    for start, end in spans[index : index + 1] if separator else spans:
        if (at := text.find(old, start, end)) >= 0 and (old or not text[start:end].strip(' "')):
            is_quoted = text[start:end].lstrip().startswith('"')
            at = text.index('"', start) + 1 if is_quoted and not old else at
            return at, at + len(old), cell.text if is_quoted else _quoted(cell.text, separator)
    raise UsageError(f"row {cell.row.number} is laid out in a way that cannot be edited safely", "Change it by hand.")


def _spans(text: str, start: int, sheet: Sheet) -> Iterator[tuple[int, int]]:
    """Of the cells of the row that starts here. With no separator, the line is one."""
    separator = sheet.separator
    if sheet.is_markdown and separator:
        end = match.start() if (match := _LINE_END.search(text, start)) else len(text)
        yield from ((start + first, start + last) for first, last in cell_spans(text[start:end]))
        return
    field = re.compile(rf'(?: *"(?:[^"]|"")*")?[^{re.escape(separator)}\r\n]*')
    while match := field.match(text, start):
        yield match.span()
        if not separator or not text.startswith(separator, match.end()):
            return
        start = match.end() + 1


def _quoted(text: str, separator: str) -> str:
    return f'"{text}"' if separator and separator in text else text
