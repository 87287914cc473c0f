"""Die tables that were pasted from a book, as lines such as "6–7 Onyx dog"; and lines such as "Rope: 3"."""

from itertools import pairwise

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing.headings import die_in
from lootwright.formats.sheets.guessing.shapes import Span
from lootwright.formats.sheets.layouts import NUMBERED_LINE, PAIR

_STOPS = (".", "!", "?")
_MOST_LINES = 20  # of one result


def are_numbered(rows: list[Row]) -> bool:
    """As against a list that has "10 arrows" in it."""
    spans = list(_spans(rows).values())
    steps = sum(after[0] == before[1] + 1 for before, after in pairwise(spans))
    if len(spans) * 2 <= len(rows):  # the other lines may be the wrapped ends of these
        return len(spans) > 2 and spans[0][0] == 1 and steps >= len(spans) - 1 - len(spans) // 10
    return len(spans) > 1 and steps * 3 >= 2 * (len(spans) - 1)


def are_pairs(rows: list[Row]) -> bool:
    """Whether all but the titles end with a number, after the same mark."""
    marks = [match[2] for row in rows if (match := PAIR.fullmatch(row.filled[0]))]
    return len(set(marks)) == 1 and len(marks) >= max(2, len(rows) * 0.75)


def other_lines(rows: list[Row]) -> dict[int, str]:
    """The kinds of the lines that are the wrapped end of a result, or a page's number between two that follow on."""
    kinds, spans, result = {}, _spans(rows), rows[0]
    for index, row in enumerate(rows[1:], 1):
        follows = row.number == rows[index - 1].number + 1 <= result.number + _MOST_LINES
        before, after = (spans.get(each.number) for each in (result, rows[min(index + 1, len(rows) - 1)]))
        if row.filled[0].isdigit() and before and after and after[0] == before[1] + 1:
            kinds[row.number] = "note"
        elif follows and _goes_on(result, rows[index : index + _MOST_LINES], spans):
            kinds[row.number], result = "more", result.continued(row)
        else:
            result = row
    return kinds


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


def _spans(rows: list[Row]) -> dict[int, Span]:
    """By row. A number between two that follow on, as in a wrapped "24 hours", is none."""
    lines = ((row.number, NUMBERED_LINE.fullmatch(row.filled[0])) for row in rows)
    found = [(number, span) for number, line in lines if line and (span := cells.die_range(line[1]))]
    strays = {
        number
        for (_, before), (number, span), (_, after) in zip(found, found[1:], found[2:], strict=False)
        if after[0] == before[1] + 1 and span not in (before, after)
    }
    return {number: span for number, span in found if number not in strays}
