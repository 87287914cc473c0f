"""How a file is to be read, as plain data. A user may give any of it, and guessing fills in the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from lootwright.formats.harvest import Unreadable
from lootwright.formats.options import Region
from lootwright.formats.sheets.grid import Row, Sheet

CHANCES = ("chance", "percent", "fraction", "separate", "one-in")
RANGES = ("range", "from")
ODDS = ("weight", *CHANCES, *RANGES)
SHARES = ("weight", *CHANCES, "keep", "test", "item-weight", "item-chance")
COUNTS = ("quantity", "min", "max", "picks", "item-quantity")
ITEM_COLUMNS = ("item-weight", "item-chance", "item-quantity")  # whose heading is the item
SHARED_PICKS = ("one", "whole", "one-or-none")
MOST_SLIP = 0.025  # by which chances that were meant to make a whole miss 100%
TABLE_TYPES = ("table", "subtable", "sub table", "loot table", "pool", "reference", "ref")
NOTHING_TYPES = ("nothing", "empty", "none")
_NUMBER = attrgetter("number")
T = TypeVar("T")


class Description(NamedTuple):
    regions: list[Region]
    guesses: list[str]  # in words, each with the option that would settle it
    questions: dict[tuple[int, str | None], Unreadable]  # by the region's index, and a table's label or None for all
    unsettled: set[tuple[int, str]]  # the columns whose numbers are asked about, so that their roles are not final


def setting(value: T | Mapping[str, T] | None, key: str) -> T | None:
    """A region gives one value for all its columns or tables, or else one for each."""
    return value.get(key) if isinstance(value, Mapping) else value


def out_of(region: Region, heading: str, role: str) -> float:
    """The bare number that stands for 100% in a column."""
    given = None if role in ("weight", "item-weight", "fraction") else setting(region.out_of, heading)
    return given or (100 if role == "percent" else 1)


def rows_by_kind(sheet: Sheet, spans: Mapping[str, str]) -> list[tuple[Row, str]]:
    """From spans such as 3, 4-9 or 12-, in the sheet's order. A later span outranks an earlier one."""
    kinds: dict[int, str] = {}
    for span, kind in spans.items():
        first, dash, last = span.partition("-")
        end = bisect_right(sheet.rows, int(last or first), key=_NUMBER) if last or not dash else len(sheet.rows)
        kinds |= dict.fromkeys(range(bisect_left(sheet.rows, int(first), key=_NUMBER), end), kind)
    return [(sheet.rows[at], kinds[at]) for at in sorted(kinds)]


def row_spans(sheet: Sheet, kinds: Mapping[int, str]) -> dict[str, str]:
    """From each row's kind. The entries that end a sheet are left open, so that rows can be added to it."""
    spans, numbers = {}, sorted(kinds)
    places = [bisect_left(sheet.rows, each, key=_NUMBER) for each in numbers]
    for (kind, _), run in groupby(range(len(numbers)), lambda at: (kinds[numbers[at]], places[at] - at)):
        own = [numbers[at] for at in run]
        is_open = kind == "entry" and own[-1] == sheet.rows[-1].number
        spans[f"{own[0]}-" if is_open else f"{own[0]}-{own[-1]}" if own[1:] else str(own[0])] = kind
    return spans


def as_plain_data(description: Description) -> Iterator[dict[str, Any]]:
    for index, region in enumerate(description.regions):
        columns = {name: role for name, role in region.columns.items() if (index, name) not in description.unsettled}
        keys = region._replace(columns=columns, slots=[*region.slots])._asdict()
        yield {key: value for key, value in keys.items() if value not in (None, {}, [])}
