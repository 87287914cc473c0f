"""Finds the tables on a sheet: one, or several under titles or side by side."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells, shapes
from lootwright.formats.sheets.grid import Budget, Row, Sheet
from lootwright.formats.sheets.headings import ODDS, die_in, meaning, words
from lootwright.formats.sheets.numbered_lines import are_numbered, split_amounts, split_lines
from lootwright.formats.sheets.wide import slots_in, unfolded

_PREAMBLE = 12  # rows that may stand above a header
_RULE = re.compile(r"[-=_*:+ ]{3,}|```\w*")
_TYPE = re.compile(r"(?i)(?:u?int\d*|integer|long|float\d*|double|number|str|string|text|bool(?:ean)?|enum)(?:\[\])?")
_FOOTNOTE = re.compile(r"(?i)\*|(?:notes?|source):")


@dataclass
class Block:
    sheet: Sheet
    above: list[Row]  # titles and notes
    header: Row | None
    rows: list[Row] = field(default_factory=list)
    start: int = 0
    stop: int | None = None  # of its columns
    title: str = ""

    @property
    def columns(self) -> list[int]:
        width = max(len(row.cells) for row in [*self.rows, self.header or self.rows[0]])
        return [index for index in range(self.start, min(width, self.stop or width)) if self._is_used(index)]

    def heading(self, index: int) -> str:
        return " ".join(self.header.cell(index).split()) if self.header else ""

    @property
    def lines_above(self) -> list[str]:
        """The rows of one cell that come before it."""
        return [row.filled[0] for row in self.above if len(row.filled) == 1 and row.number < self.rows[0].number]

    @property
    def captions(self) -> list[str]:
        return [self.title, *reversed(self.lines_above), *self.sheet.captions, self.sheet.name]

    @property
    def lead(self) -> dict[str, dict[str, str]]:
        """A one-row table just above the header, such as a hoard's coins: it goes with every result."""
        if len(self.above) < 3 or self.above[-2].cell(0) or not self.above[-1].cell(0):
            return {}
        headings, row = self.above[-2].cells, self.above[-1].cells
        return {
            row[0]: {key: cell for key, cell in zip(headings, row, strict=False) if key and not cells.is_blank(cell)}
        }

    def _is_used(self, index: int) -> bool:
        return bool(self.heading(index)) or any(row.cell(index) for row in self.rows)


def find_blocks(sheet: Sheet, options: ReaderOptions) -> list[Block]:
    if sheet.has_header and options.header is not False:  # its format marks the header, and it has no titles
        return _laid_apart(Block(sheet, [], sheet.rows[0], sheet.rows[1:]), options) if len(sheet.rows) > 1 else []
    rows, has_header = _content(sheet.rows), options.header
    if not rows:
        return []
    top = next((row for row in rows if len(row.filled) > 1), None)
    if has_header is None and top and not _has_numbers(top):  # an option may speak of its headings
        is_named = not set(_headings(top)).isdisjoint(words(key) for key in options.columns if len(key) > 2)
        has_header = is_named or options.columns.get("*") == "item" or None
    if top is None and are_numbered(rows):
        rows = split_lines(rows)
    elif top is None and options.separator is None:
        rows = split_amounts(rows)
    stacked = _lists(sheet, rows, has_header) if _is_one_column(rows) else _stacked(sheet, rows, has_header)
    return [part for block in stacked if block.rows for part in _laid_apart(_without_subheads(block), options)]


def is_prose(sheet: Sheet) -> bool:
    """A list in which lines happen to have commas, or numbered lines of which any may."""
    if sheet.separator not in (",", ";"):
        return False
    rows = _content(sheet.rows)
    wide = [row for row in rows if len(row.cells) > 1]
    numbered = sum(any(cells.is_numeric(cell) and cell[0] != "+" for cell in row.filled) for row in wide)
    has_columns = numbered * 20 > len(wide)
    is_ragged = len({len(row.cells) for row in rows}) > 2
    if has_columns or not any(row.cells[0] for row in wide) or any(map(is_header, wide)):
        return False
    return (sheet.separator == "," and (is_ragged or len(wide) * 2 <= len(rows))) or are_numbered(rows)


def is_header(row: Row) -> bool:
    # "Gold, 2d6" is a row: dice with a count head only the first column.
    said = [cell for index, cell in enumerate(row.filled) if not (index and cell[0].isdigit())]
    meant = [each for cell in said if (each := meaning(cell)) not in ("", "unclear")]
    return (len(meant) > 1 or any(each in ODDS for each in meant) or bool(slots_in(row.cells))) and not _has_numbers(
        row
    )


def _content(rows: list[Row]) -> list[Row]:
    """Without comments and rules. Programs often write their header as a comment, of one word to a column."""
    kept = [row for row in rows if not _is_decoration(row)]
    if not kept or kept[0] is rows[0] or not _has_numbers(kept[0]):
        return kept
    above = rows[rows.index(kept[0]) - 1]
    header = Row(above.number, [above.cells[0].lstrip("#/ "), *above.cells[1:]])
    fits = len(header.cells) == len(kept[0].cells) > 1 and all(map(str.isidentifier, header.cells))
    return [header, *kept] if fits else kept


def _without_subheads(block: Block) -> Block:
    """Under its header, a sheet may have a row of units, or rows of types and descriptions for a program."""
    wordy = list(takewhile(lambda row: not _has_numbers(row), block.rows[:3]))
    if not block.header or not wordy:
        return block
    if any(sum(bool(_TYPE.fullmatch(cell)) for cell in row.filled) > max(1, len(row.filled) // 2) for row in wordy):
        count = len(wordy) if any(map(_has_numbers, block.rows[:4])) else 1
    else:
        naming = [block.columns[0], *(at for at in block.columns if meaning(block.heading(at)) in ("item", "subtable"))]
        is_nameless = all(wordy[0].cell(at) in ("", block.header.cell(at)) for at in naming)
        count = int(is_nameless and any(map(_has_numbers, block.rows[1:3])))
    return replace(block, above=[*block.rows[:count], *block.above], rows=block.rows[count:] or block.rows)


def _is_decoration(row: Row) -> bool:
    first = next(cell for cell in row.cells if cell)
    if first.startswith(("# ", "//")):
        return not (first.startswith("# ") and is_header(row) and len(row.filled) > 1 and len(first) < 16)
    return _RULE.fullmatch(first) is not None and all(_RULE.fullmatch(cell) for cell in row.filled)


def _is_one_column(rows: list[Row]) -> bool:
    return all(len(row.filled) == 1 for row in rows) and not any(cells.is_span(row.filled[0]) for row in rows)


def _lists(sheet: Sheet, rows: list[Row], has_header: bool | None) -> Iterator[Block]:
    """One item to a row. A line that ends with a colon is a title."""
    rows = [Row(row.number, row.filled) for row in rows]
    known = (
        index for index, row in enumerate(rows[:_PREAMBLE]) if meaning(row.cells[0]) in ("item", "weight", "percent")
    )
    top = next((index for index in known if index == 0 or _follows_gap(rows, index)), None)
    top = (top or 0) if has_header else None if has_header is False else top
    block = Block(sheet, [], None) if top is None else Block(sheet, rows[:top], rows[top])
    rows = rows[0 if top is None else top + 1 :]
    titles = _paragraph_titles(rows)
    for row in rows:
        if row.cells[0].endswith(":") or row.number in titles:
            yield block
            block = Block(sheet, [row], None)
        else:
            block.rows.append(row)
    yield block


def _paragraph_titles(rows: list[Row]) -> set[int]:
    """The first lines of a list's paragraphs, if each has far fewer words than every line below it."""
    starts = [index for index in range(len(rows)) if index == 0 or _follows_gap(rows, index)]
    sizes = [len(row.cells[0].split()) for row in rows]
    are_titles = (
        stop - start > 2 and sizes[start] * 2 < min(sizes[start + 1 : stop])
        for start, stop in pairwise([*starts, len(rows)])
    )
    return {rows[index].number for index in starts} if len(starts) > 1 and all(are_titles) else set()


def _stacked(sheet: Sheet, rows: list[Row], has_header: bool | None) -> Iterator[Block]:
    top = None if has_header is False else _first_header(rows, bool(has_header))
    index = next((at for at, row in enumerate(rows) if len(row.filled) > 1), 0) if top is None else top + 1
    if top is None and index > 1 and not _starts_with_range(rows[index]):
        index = 0  # these are more likely rows that lack a cell
    block = first = Block(sheet, rows[: index if top is None else top], None if top is None else rows[top])
    while index < len(rows):
        after = _next_start(rows, index, block, has_header is not False, titled=bool(first.above))
        if after is None:
            block.rows.append(rows[index])
            index += 1
            continue
        header = rows[after] if after < len(rows) and has_header is not False and is_header(rows[after]) else None
        if after == len(rows):
            block.above = [*rows[index:], *block.above]  # a footnote
        elif not (header and after == index and _continues(block, rows, index)):
            yield block
            block = Block(sheet, rows[index:after], header or block.header)
        index = after + (header is not None)
    yield block


def _first_header(rows: list[Row], is_certain: bool) -> int | None:
    wide = [index for index, row in enumerate(rows[:_PREAMBLE]) if len(row.filled) > 1]
    for index in wide:
        if _starts_with_range(rows[index]):
            break
        meant = [meaning(cell) for cell in rows[index].filled]
        if is_header(rows[index]) or ("item" in meant and index == wide[0] and not _has_numbers(rows[index])):
            is_data_above = sum(_has_numbers(rows[each]) for each in wide if each < index) > 3
            return index if is_certain or not is_data_above else None
    if not wide or is_certain:
        return wide[0] if wide else 0
    below = [row for row in rows[wide[0] + 1 : wide[0] + 4] if len(row.filled) > 1]
    is_known = any(map(meaning, rows[wide[0]].filled))
    return wide[0] if not _has_numbers(rows[wide[0]]) and (is_known or any(map(_has_numbers, below))) else None


def _next_start(rows: list[Row], index: int, block: Block, may_have_header: bool, titled: bool) -> int | None:
    """If the block ends before this row: where the next one's header or first row is.

    A lone cell is a title only with good reason, since it may as well be an item whose weight was forgotten.
    """
    row, stands_apart = rows[index], _follows_gap(rows, index)
    if _has_numbers(row) and (len(row.filled) > 1 or not stands_apart):
        return None
    is_die_table = bool(block.rows) and _starts_with_range(block.rows[0]) and not _has_role(block.header, "weight")
    is_lone = len(row.filled) == 1 and (stands_apart or bool(row.cell(0)))
    for at in range(index, min(len(rows), index + _PREAMBLE)):
        has_rows = any(map(_has_numbers, rows[at + 1 : at + 3]))
        if may_have_header and has_rows and _is_later_header(rows[at], block, at > index or stands_apart):
            is_title = is_lone and (is_die_table or at == index + 1)
            return at if at == index or is_title or stands_apart else None
        if len(rows[at].filled) > 1 and (_starts_with_range(rows[at]) if is_die_table else _has_numbers(rows[at])):
            if not is_lone or _has_role(block.header, "table"):
                return None
            starts_anew = _low(rows[at]) <= _low(block.rows[-1]) if is_die_table else titled and stands_apart
            return at if starts_anew else None
    is_end = is_lone and index + _PREAMBLE >= len(rows) and all(len(each.filled) == 1 for each in rows[index:])
    return len(rows) if is_end and (is_die_table or _FOOTNOTE.match(row.filled[0])) else None


def _is_later_header(row: Row, block: Block, stands_apart: bool) -> bool:
    if len(row.filled) < 2 or not is_header(row):
        return False
    if block.header and _headings(row) == _headings(block.header):
        return True
    if die_in(row.filled[0]):
        return not (block.header and meaning(block.header.filled[0]) == "quantity")
    names_odds = any(meaning(cell) in ODDS and not die_in(cell) for cell in row.filled)
    return _has_role(row, *ODDS) if stands_apart else names_odds and sum(bool(meaning(cell)) for cell in row.filled) > 1


def _continues(block: Block, rows: list[Row], index: int) -> bool:
    """Whether a header is only the last one again, as at the top of a page."""
    if not block.header or _headings(rows[index]) != _headings(block.header):
        return False
    if block.rows and index + 1 < len(rows) and _has_role(block.header, "range") and _starts_with_range(block.rows[-1]):
        return _low(rows[index + 1]) > _low(block.rows[-1])
    return _has_role(block.header, "table") or not _follows_gap(rows, index)


def _laid_apart(block: Block, options: ReaderOptions) -> list[Block]:
    """A column that the user names is taken as it stands."""
    is_named = block.header and not set(_headings(block.header)).isdisjoint(map(words, options.columns))
    long = block.header and unfolded(block.header, block.rows, block.columns)
    if not (block.header and long and long.rows) or (is_named and not slots_in(block.header.cells)):
        return _side_by_side(block)
    Budget(block.sheet.label).spend(len(long.rows) * len(long.headings))
    sheet = block.sheet._replace(roles={long.headings[0]: "table"})
    return [Block(sheet, block.above, Row(block.header.number, long.headings), long.rows)]


def _side_by_side(block: Block) -> list[Block]:
    columns = block.columns
    first = words(block.heading(columns[0]))
    starts = [
        after
        for before, after in pairwise(columns)
        if after > before + 1 or words(block.heading(after)) == first != "" or _goes_on(block, columns[0], after)
    ]
    edges = list(pairwise([columns[0], *starts, columns[-1] + 1]))
    parts = [_part(block, start, stop) for start, stop in edges] if starts else []
    if not parts or not all(part.rows and _is_whole(part) for part in parts):
        titles = block.lines_above
        return [replace(block, title=_title(titles[-1]) if titles else "")]
    joined = parts[:1]
    for part in parts[1:]:
        last = joined[-1]
        if not part.title and _low(part.rows[0], part.start) > _low(last.rows[-1], last.start) > 0:
            places = [*range(last.start), *part.columns]  # one long table, printed in two halves
            last.rows += [row.rearranged(places) for row in part.rows]
        else:
            joined.append(part)
    return joined


def _goes_on(block: Block, first: int, later: int) -> bool:
    """Whether the ranges of a later column take up where those of the first end."""
    end, start = cells.die_range(block.rows[-1].cell(first)), cells.die_range(block.rows[0].cell(later))
    if not (end and start and later > first + 1 and start[0] == end[1] + 1 and len(block.rows) > 2):
        return False
    return shapes.follow_on([cell for index in (first, later) for row in block.rows if (cell := row.cell(index))])


def _part(block: Block, start: int, stop: int) -> Block:
    rows = [Row(row.number, row.cells[:stop]) for row in block.rows if any(row.cells[start:stop])]
    titles = [cell for row in block.above[-1:] for cell in row.cells[start:stop] if cell]
    return replace(block, rows=rows, start=start, stop=stop, title=_title(titles[0]) if titles else "")


def _title(cell: str) -> str:
    return re.sub(r"(?i)^table: *", "", cell).rstrip(": ")


def _is_whole(part: Block) -> bool:
    has_odds = any(meaning(part.heading(each)) in ODDS for each in part.columns)
    return len(part.columns) > 1 and (has_odds or any(cells.is_span(row.cell(part.start)) for row in part.rows))


def _has_role(header: Row | None, *roles: str) -> bool:
    return header is not None and any(meaning(cell) in roles for cell in header.filled)


def _headings(row: Row) -> list[str]:
    return [words(cell) for cell in row.filled]


def _has_numbers(row: Row) -> bool:
    return any(map(cells.is_numeric, row.filled))


def _starts_with_range(row: Row) -> bool:
    return cells.die_range(row.filled[0]) is not None


def _low(row: Row, start: int | None = None) -> float:
    return (cells.die_range(row.filled[0] if start is None else row.cell(start)) or (0, 0))[0]


def _follows_gap(rows: list[Row], index: int) -> bool:
    lines = sum(cell.count("\n") for cell in rows[index - 1].cells)
    return index > 0 and rows[index].number > rows[index - 1].number + 1 + lines
