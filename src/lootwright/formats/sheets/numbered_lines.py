"""Die tables that were pasted from a book, as lines such as "6–7 Onyx dog"; and lines such as "Rope: 3"."""

import re
from itertools import pairwise

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.headings import die_in
from lootwright.formats.sheets.shapes import Span

_NUMBERED_LINE = re.compile(r"([0-9]{1,9}(?: ?[-–—] ?[0-9]{1,9})?)[.:)]?\s+(\S.*)", re.DOTALL)
_WITH_AMOUNT = re.compile(r"(.{0,200}?\S) ?([:=!~@]{1,2}|[-=]>| [-–—] ) ?([0-9][0-9.]{0,20} ?%?)")
_STOPS = (".", "!", "?")
_MOST_LINES = 20  # of one result


def numbered_line(text: str) -> tuple[str, str] | None:
    """Its range and its result."""
    match = _NUMBERED_LINE.fullmatch(text)
    return (match[1], match[2]) if match else None


def are_numbered(rows: list[Row]) -> bool:
    """As against a list that has "10 arrows" in it."""
    spans = list(_spans(rows).values())
    steps = sum(after[0] == before[1] + 1 for before, after in pairwise(spans))
    if len(spans) * 2 <= len(rows):  # the other lines may be the wrapped ends of these
        return len(spans) > 2 and spans[0][0] == 1 and steps >= len(spans) - 1 - len(spans) // 10
    return len(spans) > 1 and steps * 3 >= 2 * (len(spans) - 1)


def split_lines(rows: list[Row]) -> list[Row]:
    """Each as a range and a result, with the lines that it was wrapped onto."""
    joined: list[Row] = []
    spans = _spans(rows)
    for index, row in enumerate(rows):
        follows = joined and row.number == rows[index - 1].number + 1 <= joined[-1].number + _MOST_LINES
        if follows and _goes_on(joined[-1], rows[index : index + _MOST_LINES], spans):
            joined[-1] = Row(joined[-1].number, [f"{joined[-1].filled[0]} {row.filled[0]}"])
        else:
            joined.append(row)
    return [Row(row.number, _split(row.filled[0])) for row in joined]


def split_amounts(rows: list[Row]) -> list[Row]:
    """Each as a name and a number, if all but the titles end with a number after the same mark."""
    matches = [_WITH_AMOUNT.fullmatch(row.filled[0]) for row in rows]
    marks = [match[2] for match in matches if match]
    if len(set(marks)) != 1 or len(marks) < max(2, len(rows) * 0.75):
        return rows
    return [Row(row.number, [match[1], match[3]]) if match else row for row, match in zip(rows, matches, strict=True)]


def _goes_on(before: Row, coming: list[Row], spans: dict[int, Span]) -> bool:
    """Whether the next line is the rest of a sentence, and not a title or a result that lost its number."""
    span, text = spans.get(before.number), coming[0].filled[0]
    if not span or coming[0].number in spans or cells.is_numeric(text):
        return False
    after = next((spans[row.number] for row in coming if row.number in spans), None)
    if after and after[0] != span[1] + 1:
        return text[0].islower() and not die_in(text.split()[0])
    ends_sentence = text.endswith(_STOPS) and not before.filled[0].endswith(_STOPS)
    return text[0].islower() or ends_sentence or (after is not None and len(text.split()) > 3)


def _split(text: str) -> list[str]:
    first, _, rest = text.partition(" ")
    return list(numbered_line(text) or ([first, rest] if die_in(first) and rest else [text]))


def _spans(rows: list[Row]) -> dict[int, Span]:
    """By row. A number between two that follow on, as in a wrapped "24 hours", is none."""
    lines = ((row.number, numbered_line(row.filled[0])) for row in rows)
    found = [(number, span) for number, line in lines if line and (span := cells.die_range(line[0]))]
    strays = {
        number
        for (_, before), (number, span), (_, after) in zip(found, found[1:], found[2:], strict=False)
        if after[0] == before[1] + 1 and span not in (before, after)
    }
    return {number: span for number, span in found if number not in strays}
