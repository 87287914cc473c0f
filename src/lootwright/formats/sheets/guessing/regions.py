"""Finds the regions of a sheet, one below another or side by side, and the kind of each row."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from lootwright.formats.options import Region
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import ODDS, row_spans, rows_by_kind
from lootwright.formats.sheets.grid import Row, Sheet, letter
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.headings import die_in, meaning
from lootwright.formats.sheets.guessing.lines import are_numbered, are_pairs, other_lines
from lootwright.formats.sheets.guessing.rows import FOOTNOTE, comments, has_numbers, is_header, slots_of, subheads
from lootwright.formats.sheets.layouts import split

_PREAMBLE = 12  # rows that may stand above a header


@dataclass
class _Stack:
    """The rows of one region, or of several that stand side by side."""

    above: list[Row]  # titles and notes
    header: Row | None
    rows: list[Row] = field(default_factory=list)

    def columns(self, start: int = 0, stop: int | None = None) -> list[int]:
        """Those that are used."""
        rows = [*self.rows, self.header or self.rows[0]]
        indexes = range(start, stop or max(len(row.cells) for row in rows))
        return [index for index in indexes if any(row.cell(index) for row in rows)]

    def heading(self, index: int) -> str:
        return self.header.cell(index) if self.header else ""


def find_regions(sheet: Sheet, given: Region, has_header: bool | None, may_split: bool) -> list[Region]:
    """Every row is in one, at least. `may_split` allows lines such as "Rope: 3" to be taken apart."""
    said = {row.number: kind for row, kind in rows_by_kind(sheet, given.rows)}
    is_marked = bool(sheet.has_header) and has_header is not False and "header" not in said.values()
    kinds = ({} if is_marked else comments(sheet.rows)) | said
    rows = [row for row in sheet.rows if kinds.get(row.number, "entry") in ("entry", "header")]
    if not rows:
        return []
    top = next((row for row in rows if len(row.filled) > 1), None)
    layout = (
        None if top or is_marked else "numbered" if are_numbered(rows) else "pairs" * (may_split and are_pairs(rows))
    )
    if layout:
        kinds = (other_lines(rows) if layout == "numbered" else {}) | kinds
        rows = [row for row in rows if kinds.get(row.number, "entry") in ("entry", "header")]
        rows = [split(row, layout, layout == "numbered" and bool(die_in(row.filled[0].split()[0]))) for row in rows]
    if has_header is None and top and not has_numbers(top):  # an option may speak of its headings
        is_named = not set(_headings(top)).isdisjoint(words(key) for key in given.columns if len(key) > 2)
        has_header = is_named or given.columns.get("*") == "item" or None
    header = next((at for at, row in enumerate(rows) if said.get(row.number) == "header"), None)
    if is_marked:  # its format marks the header, and it has no titles
        stacks = [_Stack([], rows[0], rows[1:])]
    elif _is_one_column(rows):
        stacks, layout = list(_lists(rows, has_header, header)), "list"
    else:
        stacks = list(_stacked(rows, has_header, header))
    if not (stacks := [stack for stack in stacks if stack.rows]):
        return []
    starts = [min(row.number for row in [*stack.above, stack.rows[0]]) for stack in stacks]
    own = [_kinds(stack, is_marked) for stack in stacks]
    placed = {number for each in own for number in each}
    for row in sheet.rows:
        at = max(0, bisect_right(starts, row.number) - 1)
        if row.number not in placed or row.number in said:
            is_repeat = stacks[at].header and _headings(row) == _headings(stacks[at].header or row)
            own[at][row.number] = kinds.get(row.number) or ("header" if is_repeat else "note")
    region = given._replace(layout=layout or None)
    return [part for stack, each in zip(stacks, own, strict=True) for part in _regions(sheet, stack, each, region)]


def is_prose(sheet: Sheet) -> bool:
    """A list in which lines happen to have commas, or numbered lines of which any may."""
    if sheet.separator not in (",", ";"):
        return False
    aside = comments(sheet.rows)
    rows = [row for row in sheet.rows if aside.get(row.number) != "comment"]
    wide = [row for row in rows if len(row.cells) > 1]
    numbered = sum(any(cells.is_numeric(cell) and cell[0] != "+" for cell in row.filled) for row in wide)
    has_columns = numbered * 20 > len(wide)
    is_ragged = len({len(row.cells) for row in rows}) > 2
    if has_columns or not any(row.cells[0] for row in wide) or any(map(is_header, wide)):
        return False
    return (sheet.separator == "," and (is_ragged or len(wide) * 2 <= len(rows))) or are_numbered(rows)


def _kinds(stack: _Stack, is_marked: bool) -> dict[int, str]:
    above = [row for row in stack.above if row.number < stack.rows[0].number]
    kinds = {row.number: "note" for row in stack.above} | {row.number: "entry" for row in stack.rows}
    kinds |= {row.number: "title" for row in [row for row in above if len(row.filled) == 1][-1:]}
    if len(above) > 2 and not above[-2].cell(0) and above[-1].cell(0):  # a table of one row, such as a hoard's coins
        kinds |= {row.number: "lead" for row in above[-2:] if len(above[-1].filled) > 1}
    if stack.header:
        kinds |= {stack.header.number: "header"} | ({} if is_marked else subheads(stack.header, stack.rows))
        stack.rows = [row for row in stack.rows if kinds[row.number] == "entry"]
    return kinds


def _regions(sheet: Sheet, stack: _Stack, kinds: dict[int, str], region: Region) -> list[Region]:
    """An entry that the user names alone stays so, lest it be taken for a row of totals."""
    slots = slots_of(stack.header) if stack.header else ()
    if spans := [] if slots else _side_by_side(stack):
        kinds |= {row.number: "note" for row in stack.above} | {row.number: "title" for row in stack.above[-1:]}
    said = {
        span: kind for span, kind in region.rows.items() if span.isdigit() and kinds.get(int(span)) == kind == "entry"
    }
    region = region._replace(rows=row_spans(sheet, kinds) | said, slots=slots)
    return [region._replace(span=span) for span in spans] or [region]


def _is_one_column(rows: list[Row]) -> bool:
    return all(len(row.filled) == 1 for row in rows) and not any(cells.is_span(row.filled[0]) for row in rows)


def _lists(rows: list[Row], has_header: bool | None, header: int | None) -> Iterator[_Stack]:
    """One item to a row. A line that ends with a colon is a title."""
    rows = [Row(row.number, row.filled) for row in rows]
    known = (
        index for index, row in enumerate(rows[:_PREAMBLE]) if meaning(row.cells[0]) in ("item", "weight", "percent")
    )
    top = next((index for index in known if index == 0 or _follows_gap(rows, index)), None)
    top = header if header is not None else (top or 0) if has_header else None if has_header is False else top
    stack = _Stack([], None) if top is None else _Stack(rows[:top], rows[top])
    rows = rows[0 if top is None else top + 1 :]
    titles = _paragraph_titles(rows)
    for row in rows:
        if row.cells[0].endswith(":") or row.number in titles:
            yield stack
            stack = _Stack([row], None)
        else:
            stack.rows.append(row)
    yield stack


def _paragraph_titles(rows: list[Row]) -> set[int]:
    """The first lines of a list's paragraphs, if each has far fewer words than every line below it."""
    starts = [index for index in range(len(rows)) if index == 0 or _follows_gap(rows, index)]
    sizes = [len(row.cells[0].split()) for row in rows]
    are_titles = (
        stop - start > 2 and sizes[start] * 2 < min(sizes[start + 1 : stop])
        for start, stop in pairwise([*starts, len(rows)])
    )
    return {rows[index].number for index in starts} if len(starts) > 1 and all(are_titles) else set()


def _stacked(rows: list[Row], has_header: bool | None, header_at: int | None) -> Iterator[_Stack]:
    top = header_at if header_at is not None or has_header is False else _first_header(rows, bool(has_header))
    index = next((at for at, row in enumerate(rows) if len(row.filled) > 1), 0) if top is None else top + 1
    if top is None and index > 1 and not _starts_with_range(rows[index]):
        index = 0  # these are more likely rows that lack a cell
    stack = first = _Stack(rows[: index if top is None else top], None if top is None else rows[top])
    while index < len(rows):
        after = _next_start(rows, index, stack, has_header is not False, titled=bool(first.above))
        if after is None:
            stack.rows.append(rows[index])
            index += 1
            continue
        header = rows[after] if after < len(rows) and has_header is not False and is_header(rows[after]) else None
        if after == len(rows):
            stack.above = [*rows[index:], *stack.above]  # a footnote
        elif not (header and after == index and _continues(stack, rows, index)):
            yield stack
            stack = _Stack(rows[index:after], header or stack.header)
        index = after + (header is not None)
    yield stack


def _first_header(rows: list[Row], is_certain: bool) -> int | None:
    wide = [index for index, row in enumerate(rows[:_PREAMBLE]) if len(row.filled) > 1]
    for index in wide:
        if _starts_with_range(rows[index]):
            break
        meant = [meaning(cell) for cell in rows[index].filled]
        if is_header(rows[index]) or ("item" in meant and index == wide[0] and not has_numbers(rows[index])):
            is_data_above = sum(has_numbers(rows[each]) for each in wide if each < index) > 3
            return index if is_certain or not is_data_above else None
    if not wide or is_certain:
        return wide[0] if wide else 0
    below = [row for row in rows[wide[0] + 1 : wide[0] + 4] if len(row.filled) > 1]
    is_known = any(map(meaning, rows[wide[0]].filled))
    return wide[0] if not has_numbers(rows[wide[0]]) and (is_known or any(map(has_numbers, below))) else None


def _next_start(rows: list[Row], index: int, stack: _Stack, may_have_header: bool, titled: bool) -> int | None:
    """If the stack ends before this row: where the next one's header or first row is.

    A lone cell is a title only with good reason, since it may as well be an item whose weight was forgotten.
    """
    row, stands_apart = rows[index], _follows_gap(rows, index)
    if has_numbers(row) and (len(row.filled) > 1 or not stands_apart):
        return None
    is_die_table = bool(stack.rows) and _starts_with_range(stack.rows[0]) and not _has_role(stack.header, "weight")
    is_lone = len(row.filled) == 1 and (stands_apart or bool(row.cell(0)))
    for at in range(index, min(len(rows), index + _PREAMBLE)):
        has_rows = any(map(has_numbers, rows[at + 1 : at + 3]))
        if may_have_header and has_rows and _is_later_header(rows[at], stack, at > index or stands_apart):
            is_title = is_lone and (is_die_table or at == index + 1)
            return at if at == index or is_title or stands_apart else None
        if len(rows[at].filled) > 1 and (_starts_with_range(rows[at]) if is_die_table else has_numbers(rows[at])):
            if not is_lone or _has_role(stack.header, "table"):
                return None
            starts_anew = _low(rows[at]) <= _low(stack.rows[-1]) if is_die_table else titled and stands_apart
            return at if starts_anew else None
    is_end = is_lone and index + _PREAMBLE >= len(rows) and all(len(each.filled) == 1 for each in rows[index:])
    return len(rows) if is_end and (is_die_table or FOOTNOTE.match(row.filled[0])) else None


def _is_later_header(row: Row, stack: _Stack, stands_apart: bool) -> bool:
    if len(row.filled) < 2 or not is_header(row):
        return False
    if stack.header and _headings(row) == _headings(stack.header):
        return True
    if die_in(row.filled[0]):
        return not (stack.header and meaning(stack.header.filled[0]) == "quantity")
    names_odds = any(meaning(cell) in ODDS and not die_in(cell) for cell in row.filled)
    return _has_role(row, *ODDS) if stands_apart else names_odds and sum(bool(meaning(cell)) for cell in row.filled) > 1


def _continues(stack: _Stack, rows: list[Row], index: int) -> bool:
    """Whether a header is only the last one again, as at the top of a page."""
    if not stack.header or _headings(rows[index]) != _headings(stack.header):
        return False
    if stack.rows and index + 1 < len(rows) and _has_role(stack.header, "range") and _starts_with_range(stack.rows[-1]):
        return _low(rows[index + 1]) > _low(stack.rows[-1])
    return _has_role(stack.header, "table") or not _follows_gap(rows, index)


def _side_by_side(stack: _Stack) -> list[str]:
    """The span of each, if there are several tables, or one long one that is printed in halves."""
    columns = stack.columns()
    first = words(stack.heading(columns[0]))
    starts = [
        after
        for before, after in pairwise(columns)
        if after > before + 1 or words(stack.heading(after)) == first != "" or _goes_on(stack, columns[0], after)
    ]
    spans: list[str] = []
    last = 0.0
    for start, stop in pairwise([columns[0], *starts, columns[-1] + 1]) if starts else ():
        rows, used = [row for row in stack.rows if any(row.cells[start:stop])], stack.columns(start, stop)
        has_odds = any(meaning(stack.heading(each)) in ODDS for each in used)
        if not (rows and used[1:] and (has_odds or any(cells.is_span(row.cell(start)) for row in rows))):
            return []
        is_titled = any(any(row.cells[start:stop]) for row in stack.above[-1:])
        before = [spans.pop()] if not is_titled and _low(rows[0], start) > last > 0 else []
        spans.append(" ".join([*before, f"{letter(start)}:{letter(stop - 1)}"]))
        last = _low(rows[-1], start)
    return spans


def _goes_on(stack: _Stack, first: int, later: int) -> bool:
    """Whether the ranges of a later column take up where those of the first end."""
    end, start = cells.die_range(stack.rows[-1].cell(first)), cells.die_range(stack.rows[0].cell(later))
    if not (end and start and later > first + 1 and start[0] == end[1] + 1 and len(stack.rows) > 2):
        return False
    return shapes.follow_on([cell for index in (first, later) for row in stack.rows if (cell := row.cell(index))])


def _has_role(header: Row | None, *roles: str) -> bool:
    return header is not None and any(meaning(cell) in roles for cell in header.filled)


def _headings(row: Row) -> list[str]:
    return [words(cell) for cell in row.filled]


def _starts_with_range(row: Row) -> bool:
    return cells.die_range(row.filled[0]) is not None


def _low(row: Row, start: int | None = None) -> float:
    return (cells.die_range(row.filled[0] if start is None else row.cell(start)) or (0, 0))[0]


def _follows_gap(rows: list[Row], index: int) -> bool:
    lines = sum(cell.count("\n") for cell in rows[index - 1].cells)
    return index > 0 and rows[index].number > rows[index - 1].number + 1 + lines
