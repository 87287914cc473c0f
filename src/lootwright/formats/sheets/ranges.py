"""A column of die ranges, as weights."""

import re
from collections.abc import Sequence
from contextlib import suppress

from lootwright.formats.die_tables import Stretch, stretches
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.grid import Row, Sheet
from lootwright.formats.sheets.headings import alters_dice, dice_in

_SIGNED = re.compile(r"([-+]?[0-9]{1,9})(?: ?(?:to|\.\.) ?([-+]?[0-9]{1,9}))?")
_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20)
_DIGIT_DICE = {"d44": "1d4 * 10 + 1d4", "d66": "1d6 * 10 + 1d6", "d88": "1d8 * 10 + 1d8"}
_DIGIT_DICE["d666"] = "1d6 * 100 + 1d6 * 10 + 1d6"


def named_dice(heading: str, titles: Sequence[str], ranges: Sequence[str]) -> str | None:
    """A title may mention dice for other reasons, so there they count only if they end where the ranges do."""
    found = dice_in(heading)
    for text in [heading] if found else [heading, *titles]:
        if alters_dice(text):
            raise Unreadable(f'"{text:.60}" does not tell exactly what dice to roll', "Name them, as in --die 4d6kh3.")
    if found:
        return found[0]
    top = max((span[1] for span in map(cells.die_range, ranges) if span), default=0)
    for dice in [dice for title in titles for dice in dice_in(title)][:5]:
        with suppress(Unreadable):
            if top in (stretches(_formula(dice), [])[-1].high, cells.OPEN):
                return dice
    return None


def range_weights(
    written: Sequence[tuple[Row, str]], die: str | None, sheet: Sheet, options: ReaderOptions
) -> tuple[str, dict[tuple[int, ...], int]]:
    """The dice, and the weight of each set of rows that one total gives. The empty set is a gap."""
    spans = [_span(row, text, sheet) for row, text in written]
    if len(spans) > 1 and spans[0] == (100, 100) and spans[1][0] == 1:
        spans[0] = (0, 0)
    if len(spans) > 1 and spans[-1] == (0, 0) and spans[-2][1] == 9:
        spans[-1] = (10, 10)  # as a d10 shows it
    dice = die or _dice_for(spans)
    formula = _formula(dice)
    if re.fullmatch(r"1?d(?:10{1,3}|%)", dice) and min(spans)[0] == 0:
        formula += " - 1"  # read from 00 to 99
    if options.gaps in ("above", "below"):
        spans = _closed_up(spans, options.gaps)
    found = stretches(formula, spans)
    weights: dict[tuple[int, ...], int] = {}
    for index, stretch in enumerate(found):
        if not stretch.rows and options.gaps is None:
            near = next((each.rows[0] for each in [*found[index:], *found[index::-1]] if each.rows), 0)
            cause = f"no row has {_totals(stretch)} of {dice}, next to row {written[near][0].number}"
            fix = "Mend the ranges, or use --gaps nothing or --gaps reroll. If the dice are others, use --die."
            if all(low == high for low, high in spans):
                fix += " If each number is where its row starts, use --gaps above; where it ends, --gaps below."
            raise Unreadable(cause, fix, sheet.place(written[near][0]))
        if len(stretch.rows) > 1 and options.overlaps is None:
            first, second = (written[row][0] for row in stretch.rows[:2])
            fix = "Mend the ranges, or use --overlaps all to give every row that has the total."
            raise Unreadable(
                f"rows {first.number} and {second.number} both have {_totals(stretch)}", fix, sheet.place(second)
            )
        if stretch.rows or options.gaps == "nothing":
            weights[stretch.rows] = weights.get(stretch.rows, 0) + stretch.ways
    for (row, text), (low, high) in zip(written, spans, strict=True):
        is_outside = -cells.OPEN < low < found[0].low or found[-1].high < high < cells.OPEN
        if (is_outside or low > found[-1].high or high < found[0].low) and options.die is None:
            fix = f"Mend the range, or name the dice with --die. With --die {dice}, what they cannot roll is left out."
            raise Unreadable(f"row {row.number} has {text}, which is past what {dice} can roll", fix, sheet.place(row))
    return dice, weights


def _closed_up(spans: list[tuple[float, float]], taker: str) -> list[tuple[float, float]]:
    """Each gap goes to the row above it, or to the one below."""
    if taker == "above":
        starts = [low for low, _ in spans[1:]] + [cells.OPEN]
        return [(low, max(high, start - 1)) for (low, high), start in zip(spans, starts, strict=True)]
    ends = [-cells.OPEN] + [high for _, high in spans[:-1]]
    return [(min(low, end + 1), high) for (low, high), end in zip(spans, ends, strict=True)]


def _formula(dice: str) -> str:
    """A Fate die shows -1, 0 or 1."""
    return re.sub(r"(?i)\b([0-9]{1,3})df\b", r"(\1d3 - 2 * \1)", _DIGIT_DICE.get(dice.lower(), dice))


def _span(row: Row, text: str, sheet: Sheet) -> tuple[float, float]:
    span = cells.die_range(text)
    if not span and (signed := _SIGNED.fullmatch(cells.plain(text))):
        span = int(signed[1]), int(signed[2] or signed[1])
    if span and span[0] <= span[1]:
        return span
    if cells.is_date(text):
        cause = f'row {row.number} has the date "{text}" for a range: a spreadsheet turns 1-5 into a date'
        raise Unreadable(cause, "Format the column as text, and type the range again.", sheet.place(row))
    cause = f'row {row.number} has "{text:.40}", which is not a range' if text else f"row {row.number} has no range"
    fix = "Write it as 7, 01-05 or 19+. If the column is something else, say so with --column."
    raise Unreadable(cause, fix, sheet.place(row))


def _dice_for(spans: list[tuple[float, float]]) -> str:
    """The dice that a table with these ends is made for."""
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    is_list = all(span[0] == span[1] for span in spans)
    if low == 1 and high < cells.OPEN and (is_list or not 50 < high < 100 or (high % 10 == 0 and high < 90)):
        return f"d{high}"
    if low == 0 and high < cells.OPEN:
        return f"d{high + 1} - 1"
    if (low, high) == (11, 66) and all(1 <= end % 10 <= 6 for span in spans for end in span):
        return "d66"
    if 1 < low <= 5 and high / low in _USUAL_DICE and (low, high) not in ((2, 20), (2, 6)):  # 2-20 is often d12 + d8
        return f"{low}d{int(high // low)}"
    ends = "are open at one end" if cells.OPEN in (-low, high) else f"run from {low} to {high}"
    raise Unreadable(f"the ranges {ends}, which does not tell what dice to roll", "Name them, as in --die 2d10.")


def _totals(stretch: Stretch) -> str:
    return str(stretch.low) if stretch.low == stretch.high else f"{stretch.low}-{stretch.high}"
