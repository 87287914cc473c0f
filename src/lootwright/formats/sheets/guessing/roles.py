"""Gives each column of a block its role. Where that is in doubt and would change the odds, it asks."""

import re

from lootwright.advice import Advice, SetOption, advise, joined
from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import ROLES
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import NOTHING_TYPES, ODDS, RANGES, TABLE_TYPES
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.evidence import Evidence, Proposals
from lootwright.formats.sheets.guessing.headings import SORTS, describes
from lootwright.formats.sheets.guessing.items import items
from lootwright.formats.sheets.guessing.odds_columns import items_in_headings, odds_by_shape, repeated_odds
from lootwright.formats.sheets.guessing.owners import tables

_SINGLE = ("subtable", "type", "picks", "quantity", "min", "max", "keep", "test", "from", "to", "tags")
_SWITCHES = ("enabled", "disabled", "active", "is enabled", "is active")
_EVEN = SetOption("even", True)
_NUMBER = ("number", "no", "nr", "#")
_ABOUT_DROPS = re.compile(r"\b(?:num|count|cnt|qty|quantity|amount|amt|stack|drop (?:min|max))")
_STARTS_WITH_SHARE = re.compile(r"[0-9.,]+ ?%")


def settle(known: Evidence) -> None:
    """Each rule sees what those before it proposed. None overrules the user."""
    known.block.groups()  # which asks for rows, if there are none
    for rule in (
        _by_headings,
        _against_headings,
        items_in_headings,
        odds_by_shape,
        items,
        tables,
        repeated_odds,
        _rest,
    ):
        for column, role in rule(known):
            column.role = known.given.get(column, role)


def is_guess(known: Evidence, column: Column) -> bool:
    """Whether its role rests on anything but the user's word or its heading's, and could bear on the odds."""
    meant, item = known.meaning(column), known.one("item", "packed")
    if column in known.given or column.role == meant or not column.cells:
        return False
    if column.role == "data":
        repeats = len(set(column.cells)) < len(column.cells)
        may_divide = repeats and (meant == "id" or (item is not None and column.index < item.index))
        return may_divide or not (describes(column.name) or meant in ("id", "item id"))
    if column.role == "item":
        texts = [each for each in known.having("item", "data") if each.cells and not each.is_numeric]
        return meant != "item id" and (texts != [column] or words(column.name) in SORTS)
    return not (column.role == "table" and meant in ("owner", "place") and item and column.index < item.index)


def alternative(known: Evidence, column: Column) -> str | None:
    """The role that a column of data may well have."""
    if column.role != "data" or column in known.given or known.having("quantity", "min") or not known.one("item"):
        return None
    is_said = column.is_numeric and (not known.block.header or _ABOUT_DROPS.search(words(column.name)))
    return "quantity" if is_said or any(cells.is_span(it) or cells.is_dice(it) for it in column.cells[:100]) else None


def _by_headings(known: Evidence) -> Proposals:
    """A row that is too long has a separator in one of its cells, and every cell after it is misplaced."""
    block, sheet = known.block, known.block.sheet
    models = [block.header] if block.header else [row for row in block.rows if len(row.filled) > 1]
    if sheet.separator and models and not known.region.span:
        model = min(models, key=lambda row: len(row.cells))
        width = len(model.cells)
        for row in block.rows if any(each.index >= width and each not in known.given for each in known.all) else ():
            if any(row.cells[width:]):
                cause = f"row {row.number} has {len(row.cells)} cells, but row {model.number} has {width}"
                fix = f"Put quotes around a cell that has {sheet.separator!r} in it, or name the separator with "
                raise Unreadable(cause, advise("{}{}.", fix, SetOption("separator")), sheet.place(row))
    yield from ((column, sheet.roles.get(column.name) or known.meaning(column)) for column in known.all)
    yield from [(known.all[0], "table")] if known.region.slots else ()


def _against_headings(known: Evidence) -> Proposals:
    """Takes back what a heading suggests, where the cells say otherwise."""
    for column in known.all:
        kinds = {words(cell) for cell in column.cells} if column.role == "type" else set()
        if column.role == "type" and not (kinds <= {"item", *TABLE_TYPES, *NOTHING_TYPES} and kinds):
            yield column, "" if kinds.isdisjoint(TABLE_TYPES) else "type"
        elif column.role == "item" and column is known.all[0] and any(map(cells.is_span, column.cells)):
            yield column, "range" if column.is_numeric else "item"  # as under "Result"
        elif column.role == "id" and (_holds_ranges(known, column) or _holds_counts(known, column)):
            yield column, "range" if _holds_ranges(known, column) else "quantity"
        elif column.role in ODDS and not column.cells and any(each.cells for each in known.having(*ODDS)):
            yield column, "ignore"
        elif column.role == "picks" and any(map(cells.is_span, column.cells)) and not known.having(*ODDS):
            yield column, "range" if len(set(column.cells)) == len(column.cells) else "picks"
    if bool(known.one("from")) != bool(known.one("to")):
        for column in known.having("from", "to"):
            if column in known.given:
                raise Unreadable(f'column "{column.name}" is only one end of a range', 'Give both "from" and "to".')
            yield column, ""


def _holds_ranges(known: Evidence, column: Column) -> bool:
    """Counts such as 1-2 and 3-4 may follow on too, but then the odds are elsewhere."""
    if known.region.even or known.having(*RANGES) or not shapes.are_ranges(column.cells):
        return False
    return not known.having(*ODDS) or shapes.are_percentile(column.cells)


def _holds_counts(known: Evidence, column: Column) -> bool:
    """Under "Number", serial numbers differ from each other."""
    if any(map(cells.is_dice, column.cells)):
        return True
    if words(column.name) not in _NUMBER or column is known.all[0] or known.having("quantity", "min", "max"):
        return False
    is_after_item = any(each.index < column.index for each in known.having("item", "owner"))
    is_one_table = not known.having("table") and len(known.having("item", "owner")) == 1
    repeats = len(set(column.cells)) < len(column.cells) and column.is_numeric and bool(known.having(*ODDS))
    return any(map(cells.is_span, column.cells)) or (is_after_item and is_one_table and repeats)


def _rest(known: Evidence) -> Proposals:
    """They are data, unless one may well change the odds."""
    if not (known.block.has_odds or known.region.even or known.region.pick == "all"):
        _ask_for_odds(known)
    unclear = [each for each in known.having("unclear") if each.cells and not known.region.even]
    unclear = [each for each in unclear if not ({*each.cells} <= {"1", "1.0", "100%"} and known.having(*ODDS))]
    for column in (each for each in unclear if each.is_numeric or re.search("guarantee|always", words(each.name))):
        cause = f'column "{column.name}" may change the odds'
        raise column.doubt(cause, {"data": "it does not", "chance": "it holds each row's chance"})
    for column in known.having(""):
        if words(column.name) in _SWITCHES and len({row.cell(column.index) for row in known.block.rows}) > 1:
            cause = f'column "{column.name}" may switch rows off, which only a weight of 0 does here'
            raise column.doubt(cause, {"data": "every row may drop"})
    yield from ((column, "data") for column in known.all if column.role not in ROLES)
    for alike in [*((role,) for role in _SINGLE), ("quantity", "min"), ("quantity", "max")]:
        if len(same := known.having(*alike)) > 1:
            fix = advise("Keep one: use {} or {}.", same[0].option("data"), same[1].option("data"))
            raise Unreadable(f'columns "{same[0].name}" and "{same[1].name}" both give the {alike[0]}', fix)


def _ask_for_odds(known: Evidence) -> None:
    """Unless nothing could hold them."""
    even = advise("If all rows are equally likely, use {}; if all drop, {}.", _EVEN, SetOption("pick", "all"))
    if numeric := [each for each in known.having("", "unclear") if each.is_numeric or _hints_at_odds(each)][:8]:
        roles = {it: ["range"] if shapes.are_ranges(it.cells) else ["weight", "chance"] for it in numeric}
        named = advise("If one has them, use {}.", joined(", ", (it.option(at) for it in roles for at in roles[it])))
        ways = [even, named] if all(re.search("price|cost", words(it.name)) for it in numeric) else [named, even]
        if known.all[0].role in ("id", "owner", "place"):
            ways.append(advise("If each row is a table of its own, add {}.", known.all[0].option("table")))
        raise Unreadable("no column is headed as weights, chances or a die", joined(" ", ways))
    for column in known.having("item"):
        if sum(_STARTS_WITH_SHARE.match(cell) is not None for cell in column.cells) * 3 > len(column.cells):
            fix = Advice("Put each in a column of its own. ", even)
            raise Unreadable("many items start with a percentage, which may be their chance", fix)


def _hints_at_odds(column: Column) -> bool:
    has_shares = any(cells.is_amount(cell) and re.search("[%/]", cell) for cell in column.cells[:1000])
    return has_shares or (words(column.name) == "rarity" and len(set(column.cells)) > 1)
