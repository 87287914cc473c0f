"""What the numbers of a region mean: their decimal mark, their units, the dice, and how rows are picked."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from math import fsum
from typing import NamedTuple

from lootwright.advice import Advice, SetOption, advise
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Block, Column
from lootwright.formats.sheets.cells import Amount
from lootwright.formats.sheets.description import COUNTS, MOST_SLIP
from lootwright.formats.sheets.grid import Row, Sheet
from lootwright.formats.sheets.guessing.headings import alters_dice, dice_in
from lootwright.formats.sheets.reading.ranges import Written, read_ranges, totals_of

_WHOLES = 100, 1000, 10_000, 1_000_000
_MOST_ROUNDING = 0.01
_LEAST_APART = 0.1  # from 100%, for a total that was surely not meant to be that
_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20)
Group = list[Amount]  # the chances of one table


class Chances(NamedTuple):
    name: str
    total: float
    is_lone: bool  # it has one row
    has_certain_row: bool
    adds_up: bool  # to 100%, but for rounding
    is_one_in: bool


class Pick(NamedTuple):
    """Where another is likely too, it has the `table` to tell of, why it was chosen, and the `others`."""

    pick: str
    table: str = ""
    why: str = ""
    others: Sequence[str] = ()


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


def chances_of(names: Sequence[str], groups: Sequence[Group], whole: float, is_one_in: bool) -> Iterator[Chances]:
    """Of the tables of one column. Among tables that do not add up, one that comes to 99% is not rounded."""
    do_all = all(_fills(group, whole) for group in groups if group)
    for name, group in zip(names, groups, strict=True):
        summed, has_certain_row = total(group, whole), any(total([each], whole) == 1 for each in group)
        adds_up = do_all or (len(group) > 1 and abs(summed - 1) <= _MOST_ROUNDING / 2 and _fills(group, whole))
        yield Chances(name, summed, len(group) < 2, has_certain_row, adds_up, is_one_in)


def picks(kin: Sequence[Chances]) -> Iterator[Pick]:
    """For the tables under one heading. Among those that add up, one of 98% has slipped."""
    others = [each for each in kin if not (each.adds_up or each.is_lone)]
    have_slipped = all(abs(each.total - 1) <= MOST_SLIP and not each.has_certain_row for each in others)
    have_slipped &= any(each.adds_up and not each.is_lone for each in kin)
    # A row that is certain shows that the others are tried beside it.
    are_apart = any(each.has_certain_row for each in others)
    for table in kin:
        miss, summed = abs(table.total - 1), f"{table.name} ({table.total * 100:.6g}%)"
        if table.is_lone:
            yield Pick("whole" if table.adds_up else "each")
        elif (table.adds_up or have_slipped) and miss > 1e-9:
            yield Pick("whole", summed, "do not add up to 100%, but were scaled to share one pick", ["each"])
        elif table.adds_up:
            is_mixed = others and not have_slipped
            yield Pick("whole", table.name if is_mixed else "", "add up to 100%, so they share one pick", ["each"])
        elif table.has_certain_row or (are_apart and miss > _LEAST_APART):
            yield Pick("each")
        else:
            ways = ["one", *(["one-or-none"] if table.total < 1 else []), "rarest" if table.is_one_in else "first"]
            yield Pick("each", summed, "do not add up to 100%, so each is tried on its own", ways)


def total(group: Iterable[Amount], whole: float) -> float:
    return fsum(_share(each.value, 1 if each.is_share else whole) for each in group)


def dice(block: Block, written: Written, column: Column) -> tuple[str, bool]:
    """Those that its heading or a title names, or else those that its ranges are for; and whether they are named."""
    titles = block.captions
    named = dice_in(column.name)
    for text in [column.name] if named else [column.name, *titles]:
        if alters_dice(text):
            fix = advise("Name them, as in {}.", SetOption("die", example="4d6kh3"))
            raise Unreadable(f'"{text:.60}" does not tell exactly what dice to roll', fix)
    spans = read_ranges(written, block.sheet)
    top = max(high for _, high in spans)
    for each in [each for title in titles for each in dice_in(title)][:5]:
        with suppress(Unreadable):  # a title may mention dice for other reasons, so they must end where the ranges do
            named += [each] if not named and top in (totals_of(each)[-1].high, cells.OPEN) else []
    die = named[0] if named else _dice_for(spans)
    if past := past_the_dice(written, die, block.sheet):
        ways = "Mend the range, or name the dice with {}. With {}, what they cannot roll is left out."
        cause = f"row {past[0].number} has {past[1]}, which is past what {die} can roll"
        raise Unreadable(cause, advise(ways, SetOption("die"), SetOption("die", die)), block.sheet.place(past[0]))
    return die, bool(named)


def past_the_dice(written: Written, die: str, sheet: Sheet) -> tuple[Row, str] | None:
    """The first range with a total that they cannot roll."""
    spans = read_ranges(written, sheet)
    least, most = (found := totals_of(die, spans))[0].low, found[-1].high
    for each, (low, high) in zip(written, spans, strict=True):
        if -cells.OPEN < low < least or most < high < cells.OPEN or low > most or high < least:
            return each
    return None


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
