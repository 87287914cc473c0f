"""From sheets to a deck, with a note of how each column was read."""

from collections.abc import Iterable, Iterator, Sequence

from lootwright import limits
from lootwright.errors import DeckError, Place, Problem, UsageError, did_you_mean
from lootwright.formats.harvest import Harvest, Names, Unreadable, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.blocks import Block, find_blocks
from lootwright.formats.sheets.columns import Columns
from lootwright.formats.sheets.diablo import is_treasure_classes, read_diablo
from lootwright.formats.sheets.grid import Sheet
from lootwright.formats.sheets.headings import meaning
from lootwright.formats.sheets.links import Links
from lootwright.formats.sheets.tables import BlockReader, Part
from lootwright.tables import Deck


def read_sheets(name: str, sheets: Sequence[Sheet], options: ReaderOptions) -> Deck:
    if len(sheets) == 1 and is_treasure_classes(sheets[0]):
        return read_diablo(name, sheets[0])
    return gather(name, sheets, options).deck()


def gather(
    name: str,
    sheets: Sequence[Sheet],
    options: ReaderOptions,
    others: Iterable[str] = (),
    apart: bool = False,
    parts: dict[str, tuple[BlockReader, Part]] | None = None,
) -> Harvest:
    """Every table is named before any is read, so that a row may refer to a later one, or to one of the `others`.

    With `apart`, chances never share a pick: the rows are not all that their table will have.
    `parts` gets the rows of each table, and their reader.
    """
    harvest, links, names = Harvest(name), Links(), Names()
    for other in others:
        links.add(other)
    found = [find_blocks(sheet, options) for sheet in sheets]
    every = [(Columns(block, options), len(blocks) == 1) for blocks in found for block in blocks]
    if not every:
        raise DeckError([Problem("there are no rows to make a table of", "Add one for each item.", Place(name))])
    _check_named_columns(name, [columns for columns, _ in every], options)
    planned: list[tuple[str, BlockReader, list[tuple[str, Part]]]] = []
    entries = 0
    for columns, is_alone in every:
        block = columns.block
        title = block.sheet.name if is_alone else block.title or _subject(block) or block.sheet.name
        try:
            columns.settle()
            reader = BlockReader(columns, links, apart)
        except Unreadable as error:
            links.add(title := names.fresh(title), block.title)
            harvest.refuse(title, Problem(error.cause, error.fix, error.place or _top(block)))
            continue
        own = []
        for part in reader.parts():
            if (entries := entries + len(part.rows)) > limits.SHEET_ENTRIES:
                raise UsageError(f"{name}: has more than the limit of {limits.SHEET_ENTRIES:,} entries", "Split it.")
            stands_alone = len(every) == 1 or columns.one("table")
            table = names.fresh(" ".join(part.labels if part.labels and stands_alone else (title, *part.labels)))
            links.add(table, *(() if part.labels else (block.title, *block.sheet.captions[:1])))
            own.append((table, part))
        planned.append((title, reader, own))
    if any(_gives_own_name(table, reader, part) for _, reader, own in planned for table, part in own):
        links.by_name = False
    readers = []
    for title, reader, own in planned:
        for table, part in own:
            if parts is not None:
                parts[table] = reader, part
            if part.odds and part.odds.role in ("range", "from"):
                harvest.whole_weights.add(table)
            with harvest.reading(table, _top(reader.columns.block)):
                reader.add(table, part, harvest.tables)
        if any(table in harvest.tables for table, _ in own):
            harvest.notes += _notes(title, reader)
            readers.append(reader)
    harvest.remarks = [*(each for sheet in sheets for each in sheet.remarks), *_remarks(readers)]
    return harvest


def _check_named_columns(name: str, every: list[Columns], options: ReaderOptions) -> None:
    for key in options.columns:
        if not any(key in columns.matched for columns in every):
            known = [column.name for columns in every for column in columns.all]
            raise UsageError(f'{name}: there is no column "{key}"', did_you_mean(key, known, "columns"))


def _gives_own_name(table: str, reader: BlockReader, part: Part) -> bool:
    """A stone that drops stone shows that tables and items are named apart, unless a heading says they are tables."""
    by_owner = any(meaning(each.name) != "table" for each in reader.columns.having("table"))
    names = {each.casefold() for each in (table, *part.labels)}
    items = (row.cell(part.item.index).casefold() for row in part.rows) if part.item else ()
    return (by_owner or bool(reader.sheet.captions)) and not names.isdisjoint(items)


def _subject(block: Block) -> str:
    """For a table with no title: a heading such as "Weather"."""
    return next((block.heading(index) for index in block.columns if not meaning(block.heading(index))), "")


def _top(block: Block) -> Place:
    return block.sheet.place(block.header or block.rows[0])


def _remarks(readers: list[BlockReader]) -> Iterator[str]:
    guessed = [each for each in readers if each.columns.is_guessed]
    if guessed:
        yield f"Read {some_of((phrase for each in guessed for phrase in _reading(each)), 10)} (--column NAME=ROLE)."
    if mixed := [f'"{name}"' for each in readers for name in each.mixed]:
        yield f"Where {some_of(mixed, 2)} adds up to 100%, took it for one pick (--column NAME=separate)."
    loose = [each for each in readers if each.columns.is_guessed or each.sheet.captions]
    if linked := [table for each in loose for table, by_name in each.row_reader.linked.items() if by_name]:
        yield f"Took {some_of(linked)} for tables to roll (--no-links)."
    if counted := [f'"{cell}"' for each in readers for cell in each.row_reader.counted]:
        yield f"Took the dice in {some_of(counted, 1)} for the quantity (--no-links)."
    if kept := [f'"{cell:.60}"' for each in readers for cell in each.row_reader.unfollowed.values()]:
        yield f"Rolls no table for {some_of(kept, 1)}, but gives the words as an item."


def _reading(reader: BlockReader) -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for column in reader.columns.all:
        role = reader.readings.get(column.name, "range") if column.role == "range" else column.role
        names.setdefault(role, []).append(
            f'"{column.name:.40}"' if reader.columns.block.header else f"column {column.name}"
        )
    yield from (f"{some_of(listed, 4)} as {role}" for role, listed in names.items())
    if not reader.odds:
        yield "all rows as equally likely"


def _notes(title: str, reader: BlockReader) -> list[str]:
    block = reader.columns.block
    notes = [f"{title} (rows {block.rows[0].number}-{max(row.number for row in block.rows)}):"]
    for column in reader.columns.all:
        notes.append(f"  {column.name}: {reader.readings.get(column.name, column.role)}")
    if not reader.odds:
        notes.append("  no column gives odds, so every row is equally likely")
    if not reader.columns.having("item", "subtable"):
        notes.append("  each row is one result, named after its cells")
    if reader.row_reader.linked:
        notes.append(
            f"  cells that roll a table: {', '.join(reader.row_reader.linked)} (--no-links keeps them as items)"
        )
    for number, text in reader.row_reader.unfollowed.items():
        notes.append(f"  row {number} is an item, and rolls no table: {text:.60}")
    for row in sorted([*block.above, *reader.skipped]):
        if not (block.title and any(block.title in cell for cell in row.filled)) or row in reader.skipped:
            notes.append(f"  row {row.number} is not an entry: {' | '.join(row.filled):.60}")
    return notes
