"""From sheets to a deck: guess a description, read by it, and tell what was guessed and what was left out."""

from collections.abc import Iterable, Iterator, Sequence

from lootwright.advice import SetOption, remark
from lootwright.formats.harvest import LeftOut, some_of
from lootwright.formats.options import ReaderOptions
from lootwright.formats.sheets.description import as_plain_data
from lootwright.formats.sheets.diablo import is_treasure_classes, read_diablo
from lootwright.formats.sheets.grid import Sheet
from lootwright.formats.sheets.guessing import guess_description
from lootwright.formats.sheets.reading import Reading
from lootwright.tables import Deck


def read_sheets(name: str, sheets: Sequence[Sheet], options: ReaderOptions) -> Deck:
    if len(sheets) == 1 and is_treasure_classes(sheets[0]):
        return read_diablo(name, sheets[0])
    description = guess_description(name, sheets, options)
    reading = Reading(name, sheets, description)
    harvest, is_one = reading.harvest, len(sheets) == 1
    found = (it if is_one else it._replace(place=f"{it.place} of {sheet.name}") for sheet, it in reading.left_out())
    harvest.left_out = [*sheets[0].left_out, *found]
    harvest.description = {key: it for key, it in options.given().items() if key in ("sheet", "query")}
    harvest.description |= {**sheets[0].options, "regions": [*as_plain_data(description)]}
    is_loose = options.links is None and not options.regions
    harvest.remarks = [
        *(each for sheet in sheets for each in sheet.remarks),
        *description.guesses,
        *_cells_told(reading, is_loose, bool(description.guesses or sheets[0].captions)),
        *_left_out_told([each for each in harvest.left_out if each.may_matter]),
    ]
    return harvest.deck()


def _cells_told(reading: Reading, is_loose: bool, tells_links: bool) -> Iterator[str]:
    readers = dict.fromkeys(each.reader for each in reading.readers.values())
    option = SetOption("links", False)
    if is_loose and tells_links and (linked := [table for each in readers for table in each.linked]):
        yield remark(f"Took {some_of(linked)} for tables to roll", option)
    if is_loose and (counted := _quoted(cell for each in readers for cell in each.counted)):
        yield remark(f"Took the count in {counted} for the quantity", option)
    if kept := _quoted(cell for each in readers for cell in each.unfollowed):
        yield f"Rolls no table for {kept}, but gives the words as an item."


def _quoted(cells: Iterable[str]) -> str:
    return some_of((f'"{cell:.60}"' for cell in cells), 1)


def _left_out_told(found: list[LeftOut]) -> Iterator[str]:
    said = some_of((f'{each.place} ("{each.text:.30}")' if each.text else each.place for each in found), 6)
    if found:
        yield remark(f"Left out {said}", *[each.way for each in found if each.way][:2])
