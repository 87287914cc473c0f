"""What the numbers of a region mean: their decimal mark, their units, the dice, and how rows are picked."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import fsum
from typing import NamedTuple

from lootwright.advice import Advice, SetOption, advise
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column, Part
from lootwright.formats.sheets.cells import Amount
from lootwright.formats.sheets.description import COUNTS
from lootwright.formats.sheets.guessing.headings import alters_dice, dice_in
from lootwright.formats.sheets.reading.ranges import spans_of, totals_of
from lootwright.formats.sheets.reading.tables import ranges_of

_WHOLES = 100, 1000, 10_000, 1_000_000
_MOST_ROUNDING = 0.01
_MOST_SLIP = 0.025  # by which a table that was meant to add up misses 100%
_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20)
Group = list[Amount]  # the chances of one table


class Chances(NamedTuple):
    name: str
    group: Group
    out_of: float
    total: float
    is_one_in: bool


def decimal_of(column: Column, separator: str) -> str:
    """Where 1,250 could be either, a count is over a thousand, and data stays text."""
    if mark := cells.decimal_mark(column.cells, separator):
        return "point" if mark == "." else "comma"
    if column.role in ("data", *COUNTS):
        return "none" if column.role == "data" else "point" if any("," in cell for cell in column.cells) else "comma"
    example = next(cell for cell in column.cells if not cells.decimal_mark([cell], separator))
    cause = f'"{example:.40}" in column "{column.name}" may have a decimal mark or a thousands separator'
    marks = SetOption("decimal", "point"), " or ", SetOption("decimal", "comma")
    raise Unreadable(cause, Advice("Say which mark is the decimal one: ", *marks, "."))


def out_of(column: Column, groups: Sequence[Group], has_decimal_kin: bool, is_given: bool) -> int | None:
    """The number that stands for 100%, if any is bare. Its kin are the columns of its heading, in all the file."""
    bare = [each.value for group in groups for each in group if not each.is_share and each.value]
    has_signs = any(cell.endswith("%") for cell in column.cells)
    if column.role == "weight" and bare and has_signs:
        raise Unreadable(f'column "{column.name}" mixes percentages and plain numbers', "Write them all alike.")
    has_no_unit = column.role in ("weight", "item-weight", "fraction", "one-in")
    if not bare or has_no_unit or (column.role == "percent" and is_given):
        return None
    if whole := next((each for each in _WHOLES if all(_fills(group, each) for group in groups if group)), None):
        return whole
    fills, most = all(_fills(group, 1) for group in groups if group), cells.written(highest := max(bare))
    if highest <= 1:
        if column.role == "percent" and not fills:
            return 100
        if column.role != "percent" and (min(bare) < 1 or has_decimal_kin) and (fills or not has_signs):
            return 1
        others = Advice(column.option("fraction"), " if 1 is 100%")
    elif column.role != "chance":
        return 100
    else:
        others = Advice(column.option("weight"), " for weights, or ", column.option("one-in"), f" for 1 in {most}")
    if highest > 100:
        whole_option = SetOption("out_of", example="10000")
        fix = advise("Say what its chances are out of, as in {}, or use {}.", whole_option, others)
        raise Unreadable(f'column "{column.name}" has {most}, which is more than 100%', fix)
    fix = advise("Use {} if it does, or {}.", column.option("percent"), others)
    raise Unreadable(f'{most} in column "{column.name}" may or may not mean {most}%', fix)


def are_decimals(numbers: Sequence[str]) -> bool:
    """Whether 1 is 100% among them, as beside 0.05, or written 1.0."""
    return any("." in cell for cell in numbers) and all(it.value <= 1 for it in map(cells.any_amount, numbers) if it)


def picks(kin: Sequence[Chances]) -> list[str]:
    """For each of the tables under one heading. Its chances share one pick if they add up to 100%.

    Among tables that do not add up, one that comes to 99% is not rounded. Among those that do, one of 98% has slipped.
    """
    fill = [_fills(each.group, each.out_of) for each in kin]
    are_meant = all(fill) or (any(fill) and all(abs(it.total - 1) <= _MOST_SLIP and it.group[1:] for it in kin))
    are_near = (it.group[1:] and abs(it.total - 1) <= _MOST_ROUNDING / 2 for it in kin)
    return [
        "one" if are_meant or (fills and is_near) else "each" for fills, is_near in zip(fill, are_near, strict=True)
    ]


def picks_told(kin: Sequence[Chances], chosen: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Where the other reading is likely too: what is said, the table that it is said of, and the other picks."""
    is_mixed = "each" in chosen
    # A row that is certain shows that the others are tried beside it.
    are_apart = any(total([each], it.out_of) == 1 < it.total for it in kin for each in it.group)
    for table, pick in zip(kin, chosen, strict=True):
        is_whole, summed = abs(table.total - 1) < 1e-9, f"{table.name} ({table.total * 100:.6g}%)"
        if table.group[1:] and pick == "one" and is_whole and is_mixed:
            yield "add up to 100%, so they share one pick", table.name, ["each"]
        elif table.group[1:] and pick == "one" and not is_whole:
            yield "do not add up to 100%, but were scaled to share one pick", summed, ["each"]
        elif table.group[1:] and pick == "each" and not are_apart:
            others = ["one", *["one-or-none"] * (table.total < 1), "rarest" if table.is_one_in else "first"]
            yield "do not add up to 100%, so each is tried on its own", summed, others


def total(group: Iterable[Amount], whole: float) -> float:
    return fsum(_share(each.value, 1 if each.is_share else whole) for each in group)


def dice(block: Block, part: Part, column: Column) -> tuple[str, bool]:
    """Those that its heading or a title names, or else those that its ranges are for; and whether they are named."""
    written = ranges_of(part, column, block)[0]
    above = [row.filled[0] for row in block.of_kind("title", "note") if row.number < block.rows[0].number]
    titles = [block.title, *reversed(above), *block.sheet.captions, block.sheet.name]
    named = dice_in(column.name)
    for text in [column.name] if named else [column.name, *titles]:
        if alters_dice(text):
            fix = advise("Name them, as in {}.", SetOption("die", example="4d6kh3"))
            raise Unreadable(f'"{text:.60}" does not tell exactly what dice to roll', fix)
    spans = spans_of(written, block.sheet)
    top = max(high for _, high in spans)
    for each in [each for title in titles for each in dice_in(title)][:5]:
        with suppress(Unreadable):  # a title may mention dice for other reasons, so they must end where the ranges do
            named += [each] if not named and top in (totals_of(each)[-1].high, cells.OPEN) else []
    die = named[0] if named else _dice_for(spans)
    least, most = (found := totals_of(die, spans))[0].low, found[-1].high
    for (row, text), (low, high) in zip(written, spans, strict=True):
        if -cells.OPEN < low < least or most < high < cells.OPEN or low > most or high < least:
            fix = advise("Mend the range, or name the dice with {}. With {}", SetOption("die"), SetOption("die", die))
            cause = f"row {row.number} has {text}, which is past what {die} can roll"
            raise Unreadable(cause, Advice(fix, ", what they cannot roll is left out."), block.sheet.place(row))
    return die, bool(named)


def _dice_for(spans: list[tuple[float, float]]) -> str:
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
    fix = advise("Name them, as in {}.", SetOption("die", example="2d10"))
    raise Unreadable(f"the ranges {ends}, which does not tell what dice to roll", fix)


def _fills(group: Group, whole: float) -> bool:
    """Whether they add up to 100%, but for rounding."""
    if (miss := abs(total(group, whole) - 1) - 1e-12) <= 0 or miss > _MOST_ROUNDING or len(group) < 3:
        return miss <= 0
    return miss <= fsum(_share(each.precision, 1 if each.is_share else whole) for each in group)


def _share(value: Fraction, whole: float) -> float:
    """In whole numbers, which are quick, and cannot overflow."""
    return min(value.numerator, value.denominator * 10**12) / value.denominator / whole
