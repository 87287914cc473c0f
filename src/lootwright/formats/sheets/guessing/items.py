"""Which columns hold the items."""

from lootwright.advice import SetOption, advise, joined
from lootwright.formats.harvest import Unreadable
from lootwright.formats.sheets import cells
from lootwright.formats.sheets.block import Column
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import ITEM_COLUMNS, ODDS, RANGES
from lootwright.formats.sheets.guessing.evidence import Evidence, Proposals
from lootwright.formats.sheets.guessing.headings import SORTS
from lootwright.formats.sheets.guessing.owners import owned_by

_NAMING = ("item", "item id", "owner", "text", "place")  # the better a name for an item, the earlier


def items(known: Evidence) -> Proposals:
    if (table := known.one("table")) and _rolls_tables(known, table):
        yield table, "subtable"
    is_given = any(role in ("item", "packed") for role in known.given.values()) or len(known.given) == len(known.all)
    is_in_headings = known.having(*ITEM_COLUMNS) and not known.having(*_NAMING)
    chosen = [] if is_given or is_in_headings else known.all if _are_lists(known) else _likely_item(known)
    for column in [*known.having("item"), *chosen]:
        is_packed = column.says_item and column.cells and all(map(cells.is_packed, column.cells))
        yield column, "" if column not in chosen else "packed" if is_packed else "item"


def _are_lists(known: Evidence) -> bool:
    """Columns of text that end at different rows are a list each. Notes beside items are never the longer."""
    if known.having(*ODDS, "table") or known.given or any(each.is_numeric for each in known.all):
        return False
    lengths = [len(column.cells) for column in known.all]
    are_unbroken = all(row.cell(it.index) for it in known.all for row in known.block.rows[: len(it.cells)])
    return bool(known.block.header) and are_unbroken and min(lengths) > 1 and lengths[0] < max(lengths)


def _rolls_tables(known: Evidence, column: Column) -> bool:
    """Whether each row has either a name in it, or an item."""
    named = known.having(*_NAMING) or [each for each in known.having("", "id", "type") if not each.is_numeric]
    has_item = [any(each.says(row) for each in named) for row in known.entries]
    has_table = [*map(column.says, known.entries)]
    is_possible = any(has_table) and known.having(*ODDS) and (any(has_item) or not (named or known.having("", "id")))
    return bool(is_possible) and all(item != table for item, table in zip(has_item, has_table, strict=True))


def _likely_item(known: Evidence) -> list[Column]:
    """None of them, if each row of a die table is one result that is made of all its cells."""
    rows = len(known.block.rows)
    texts = [each for each in known.having("", "unclear", "id", *_NAMING) if each.cells and not each.is_numeric]
    # Beside an "item id", a "drop id" is a key of something else.
    named = sorted(
        known.having(*_NAMING), key=lambda it: (_NAMING.index(it.role), it.role == "item id" and not it.says_item)
    )
    if any(len(each.cells) * 10 > rows * 9 for each in named if each.role != "place"):
        named = [each for each in named if not _is_ticked(each, rows)]
    texts = sorted(texts, key=lambda each: words(each.name) in SORTS and _is_outdone(each, texts))
    if named and named[0].role in ("text", "place") and texts and texts[0].role == "":
        named = []
    if not (found := named or texts or known.having("", "id", "type", "tags")):
        if known.one("subtable"):
            return []
        fix = advise("Add one, or name it with {}.", SetOption("columns", example="NAME=item"))
        raise Unreadable("there is no column of items", fix)
    if not named and len(texts) == len(known.all) > 1 and not known.region.even:
        ways = texts[0].option("item"), SetOption("columns", "item", "*")
        fix = advise("Name it, as in {}. For a list in each column, use {}.", *ways)
        raise Unreadable("no heading says which column holds the items", fix)
    is_spread = len(known.having("", *_NAMING)) > 1 and not (named and texts[:1] == named[:1])
    if known.having(*RANGES) and is_spread and len(found[0].cells) < rows:
        return []
    counts = [it for it in known.having("") if any(map(cells.is_dice, it.cells)) and all(map(_is_count, it.cells))]
    if known.block.header and not named and counts[1:] and found[0] in counts:
        each_one = joined(" ", (it.option("item-quantity") for it in counts))
        fix = advise("If their headings are the items, use {}. If not, use {}.", each_one, found[0].option("item"))
        raise Unreadable(f'column "{found[0].name}" has counts, and no heading says which holds the items', fix)
    return [owned_by(known, found[0]) or found[0]]


def _is_outdone(column: Column, others: list[Column]) -> bool:
    """Whether the next column of text tells more rows apart."""
    after = next((each for each in others if each.index > column.index), None)
    is_next = after and (after.index == column.index + 1 or words(after.name) == "label")
    return bool(is_next and after and len(set(after.cells)) > len(set(column.cells)))


def _is_count(cell: str) -> bool:
    return cells.is_dice(cell) or cells.is_numeric(cell)


def _is_ticked(column: Column, rows: int) -> bool:
    """As with an X on the rows that are of its kind."""
    return len(column.cells) < rows and all(len(cell) == 1 for cell in column.cells)
