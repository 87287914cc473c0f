"""How a file is to be read, as plain data. A user may give any of it, and guessing fills in the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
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
TABLE_TYPES = ("table", "subtable", "sub table", "loot table", "pool", "reference", "ref")
NOTHING_TYPES = ("nothing", "empty", "none")
_NUMBER = attrgetter("number")
T = TypeVar("T")


class Description(NamedTuple):
    regions: list[Region]
    guesses: list[str]  # in words, each with the option that would settle it
    questions: dict[tuple[int, str | None], Unreadable]  # by the region's index, and a table's label or None for all


def setting(value: T | Mapping[str, T] | None, key: str) -> T | None:
    """A region gives one value for all its columns or tables, or else one for each."""
    return value.get(key) if isinstance(value, Mapping) else value


def compact(values: Mapping[str, T], wanted: int) -> T | Mapping[str, T]:
    """What `setting` reads these from: one value, if all of the `wanted` have it."""
    return next(iter(values.values())) if len({*values.values()}) == 1 and len(values) >= wanted else dict(values)


def rows_by_kind(sheet: Sheet, spans: Mapping[str, str]) -> list[tuple[Row, str]]:
    """From spans such as 3, 4-9 or 12-, in the sheet's order. A later span outranks an earlier one."""
    kinds: dict[int, str] = {}
    for span, kind in spans.items():
        first, dash, last = span.partition("-")
        end = bisect_right(sheet.rows, int(last or first), key=_NUMBER) if last or not dash else len(sheet.rows)
        kinds |= dict.fromkeys(range(bisect_left(sheet.rows, int(first), key=_NUMBER), end), kind)
    return [(sheet.rows[at], kinds[at]) for at in sorted(kinds)]


def spans_of(sheet: Sheet, kinds: Mapping[int, str]) -> dict[str, str]:
    """From each row's kind. The entries that end a sheet are left open, so that rows can be added to it."""
    spans, numbers = {}, sorted(kinds)
    start = bisect_left(sheet.rows, numbers[0], key=_NUMBER)
    is_unbroken = [row.number for row in sheet.rows[start : start + len(numbers)]] == numbers
    places = range(len(numbers)) if is_unbroken else [bisect_left(sheet.rows, it, key=_NUMBER) for it in numbers]
    for (kind, _), run in groupby(range(len(numbers)), lambda at: (kinds[numbers[at]], places[at] - at)):
        own = [numbers[at] for at in run]
        is_open = kind == "entry" and own[-1] == sheet.rows[-1].number
        spans[f"{own[0]}-" if is_open else f"{own[0]}-{own[-1]}" if own[1:] else str(own[0])] = kind
    return spans


def as_plain_data(region: Region) -> dict[str, Any]:
    keys = region._replace(slots=[*region.slots])._asdict()
    return {key: value for key, value in keys.items() if value not in (None, {}, [])}
