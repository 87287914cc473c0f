"""Which columns hold the odds, where headings do not tell."""

from fractions import Fraction

from lootwright.advice import SetOption, advise
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.description import CHANCES, ODDS
from lootwright.formats.sheets.grid import Row
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.evidence import Evidence, Proposals

_MOST_SEARCHED = 30  # columns of numbers, of which only some may be shares


def items_in_headings(known: Evidence) -> Proposals:
    """A table in each row: under "common, rare" with the same total in each, or "gem chance, key chance"."""
    (first, *others), rows = known.all, known.block.rows
    if known.block.header and rows[1:] and not (known.given or known.having(*ODDS)):
        numeric = [it for it in others if all(cells.is_numeric(row.cell(it.index) or "0") for row in rows[:50])]
        counts = [each for each in numeric if any(map(cells.is_span, each.cells))]
        chances = [each for each in numeric if each.role == "unclear" and each not in counts]
        if shares := _adding_up([each for each in numeric if not each.role and each not in counts], rows):
            yield from ((each, "item-weight" if each in shares else "ignore") for each in others)
        elif chances[1:] and numeric == others and first.role in ("owner", "place", "table", "id"):
            for each in others:
                yield each, "item-chance" if each in chances else "item-quantity" if each in counts else "ignore"
    if known.having("item-weight", "item-chance") and not known.having("table", *ODDS):
        yield first, "table"


def odds_by_shape(known: Evidence) -> Proposals:
    """Where no heading gives them."""
    if known.having("weight", *CHANCES, "item-weight", "item-chance") or known.region.even:
        return
    numeric = [column for column in known.having("", "id", "unclear") if column.is_numeric]
    # Prices may add up to 100, and levels may run to it. That is evidence only where no heading was understood.
    is_foreign = not any(map(known.meaning, known.all))
    low, high = known.one("min"), known.one("max")
    if known.having(*ODDS):
        numeric = [column for column in numeric if column.role == "unclear"]
    elif low and high and low not in known.given and shapes.follow_on(low.cells, high.cells):
        yield from ((low, "from"), (high, "to"))
        return
    elif ranged := [each for each in numeric if _is_die(known, each, len(numeric) == 1, is_foreign)]:
        yield from ((each, "range") for each in ranged if each is ranged[0] or shapes.are_percentile(each.cells))
        return
    elif len(numeric) == 1 and len(known.all) == 2:
        texts, is_second = numeric[0].cells, not known.block.header and numeric == known.all[1:]
        if all(cell.endswith("%") for cell in texts) or (is_second and not any(map(cells.is_span, texts))):
            marks = (role for mark, role in (("%", "percent"), ("/", "chance")) if all(mark in it for it in texts))
            yield numeric[0], next(marks, "weight")
            return
    shares = [each for each in numeric if (is_foreign or each.role == "unclear") and not _is_flag(each)]
    chances = [] if known.having(*ODDS) else [each for each in numeric if _are_chances(each, is_foreign)]
    if len(shares := [each for each in shares if shapes.add_up([known.values(each)])]) == 1:
        yield shares[0], "weight"
    elif len(chances) == 1:
        yield chances[0], "chance"


def repeated_odds(known: Evidence) -> Proposals:
    """Two kinds of odds must agree, or take turns."""
    if not (found := known.having(*ODDS)):
        return
    main, *same = known.block.odds
    if known.region.even:
        fix = advise("Use {} with {}.", main.option("data"), SetOption("even", True))
        raise Unreadable(f'column "{main.name}" gives odds, so the rows are not even', fix)
    for other in [each for each in found if each not in (main, *same)]:
        groups = [[row for row in rows if not known.is_total(row)] for rows in known.block.groups().values()]
        both = [row for rows in groups for row in rows if main.says(row) and other.says(row)]
        if not both and len(found) == 2 and main.role == "weight":
            continue
        if not same and all(_agree(main, other, rows) for rows in groups if rows):
            known.given.pop(other, None)
            yield other, "data"
            continue
        fix = advise("Choose one, with {} or {}.", other.option("data"), main.option("data"))
        if other.role in CHANCES:
            more = "{} If a picked row then drops with that chance, use {}; if the pick is among those that pass, {}."
            fix = advise(more, fix, other.option("keep"), other.option("test"))
        place = known.block.sheet.place((both or known.block.rows)[0])
        raise Unreadable(f'columns "{main.name}" and "{other.name}" both give the odds of row {place.line}', fix, place)


def _is_die(known: Evidence, column: Column, is_only_number: bool, is_foreign: bool) -> bool:
    has_spans = any(map(cells.is_span, column.cells))
    if column is known.all[0]:
        is_count = is_only_number and column.role != "id" and shapes.follow_on(known.values(column))
        return has_spans or is_count or bool(known.region.die)
    if known.block.header:
        return is_foreign and is_only_number and has_spans and shapes.are_percentile(column.cells)
    is_told = known.region.die or known.region.gaps or known.region.overlaps
    return shapes.are_ranges(column.cells) or (has_spans and bool(is_told))


def _are_chances(column: Column, is_foreign: bool) -> bool:
    """Percentages; or, where no heading is understood, decimals up to 1."""
    amounts = [cells.any_amount(cell) for cell in column.cells]
    if not all(each and 0 <= each.value <= 1 for each in amounts):
        return False
    is_decimal = any(each and each.value % 1 for each in amounts)
    return all(cell.endswith("%") for cell in column.cells) or (is_foreign and is_decimal)


def _is_flag(column: Column) -> bool:
    """A lone 1 among zeros adds up to 1, and shows nothing by it. Nor do two halves."""
    counted = [cell for cell in column.cells if cell.strip("0.,")]
    return len(counted) < 3 and len(set(counted)) < 2


def _adding_up(columns: list[Column], rows: list[Row]) -> list[Column]:
    """The most neighbours among them that make the same whole in every row."""
    for count in range(len(columns), 1, -1) if len(columns) <= _MOST_SEARCHED else [len(columns)]:
        for start in range(len(columns) - count + 1):
            run = columns[start : start + count]
            if shapes.add_up([row.cell(each.index) for each in run] for row in rows):
                return run
    return []


def _agree(main: Column, other: Column, rows: list[Row]) -> bool:
    """Whether the second column only shows the first one's odds, as a percentage or in proportion."""
    sizes = [(first, second) for row in rows if (first := _size(main, row)) and (second := _size(other, row))]
    total, other_total = (sum(pair[side].value for pair in sizes) for side in (0, 1))
    if len(sizes) < len(rows) or not total or not other_total:
        return False
    return any(
        all(
            abs(first.value / total * whole - second.value) <= min(second.precision, whole / 200) + Fraction(1, 10**12)
            for first, second in sizes
        )
        for whole in ([other_total] if other.role == "weight" else [Fraction(1), Fraction(100)])
    )


def _size(column: Column, row: Row) -> cells.Amount | None:
    cell = row.cell(column.index)
    if column.role != "range":
        return cells.any_amount(cell)
    low, high = cells.die_range(cell) or (0, cells.OPEN)
    return cells.Amount(Fraction(high - low + 1), False, Fraction(0)) if high - low < cells.OPEN else None
