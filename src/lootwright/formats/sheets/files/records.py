"""The rows that a list or map of JSON or YAML amounts to, if it is one table."""

import json
import re
from typing import Any

from lootwright.formats.sheets import cells
from lootwright.formats.sheets.cells import words
from lootwright.formats.sheets.description import ODDS
from lootwright.formats.sheets.grid import Number
from lootwright.formats.sheets.guessing import shapes
from lootwright.formats.sheets.guessing.headings import NO_DROP, meaning

Record = dict[str, Any]
KEY = "key"  # the heading of a map's keys, beside the records that they hold
VALUE = "value"  # that of a map's numbers, where nothing tells what they are
WHOLE_WEIGHT = "weight!"  # where they add up to a whole
GUESSED_WEIGHT = "weight?"  # where only their look tells
_ENDS = (("min", "max"), ("low", "high"), ("from", "to"), ("start", "end"), ("minimum", "maximum"))
_FIELDS = (*ODDS, "to", "quantity", "min", "max", "picks")
_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0)?")
DROPS = re.compile(r"\b(?:drops?|loot|rewards?)\b")


def records_of(value: Any, keys: list[str]) -> list[Record] | None:
    """`keys` are the file's name and those that lead to the value. Rows with no headings have numbers for keys."""
    if isinstance(value, dict):
        value = {key: each for key, each in value.items() if not key.startswith(("_", "$", "//"))}
        return _zipped(value) or _of_pairs(list(value.items()), keys)
    if not isinstance(value, list) or not value:
        return None
    if all(isinstance(each, dict) and len(each) == 1 and not _is_field(*each) for each in value):
        pairs = [pair for each in value for pair in each.items()]
        if len(dict(pairs)) > 1 or not meaning(pairs[0][0]):
            return _of_pairs(pairs, keys)
    if all(isinstance(each, list) and each and all(map(is_cell, each)) for each in value):
        return [{str(at): cell for at, cell in enumerate(each)} for each in value]
    if all(type(each) is float or each == 0 for each in value) and value[1:] and shapes.add_up([[*map(str, value)]]):
        return [{"item": place, GUESSED_WEIGHT: each} for place, each in enumerate(value, 1)]
    if any(isinstance(each, list) or each is None for each in value):
        return None
    first = next((each for each in value if isinstance(each, dict)), {})
    heading = next((key for key in first if meaning(key) in ("item", "item id")), "item")
    return [each if isinstance(each, dict) else {heading: each} for each in value]


def is_cell(value: Any) -> bool:
    return not isinstance(value, (dict, list)) or _span(value) is not None


def flattened(record: Record, prefix: str = "") -> Record:
    """As cells. The keys of a map inside it follow that map's own."""
    flat: Record = {}
    for key, value in record.items():
        heading = f"{prefix} {key}".strip()
        if value is None:
            flat[heading] = "-"  # for an item, no drop
        elif isinstance(value, dict) and not is_cell(value) and not prefix:
            flat |= flattened(value, key)
        elif is_cell(value):
            flat[heading] = Number(value) if type(value) is float and value in (0, 1) else _span(value) or value
        elif isinstance(value, list) and all(map(is_cell, value)):
            flat[heading] = ", ".join(map(str, value))
        else:
            flat[f"data.{heading}"] = json.dumps(value)
    return flat


def odds_key(records: list[Record]) -> str | None:
    """The key under which they have a weight, a chance or a range."""
    for record in records[:20]:
        for key, value in record.items():
            if (
                meaning(key) in (*ODDS, "unclear")
                and not NO_DROP.search(words(key))
                and _is_numeric(_span(value) or value)
            ):
                return key
    return next((key for key, value in records[0].items() if _is_numeric(value) and str(value).endswith("%")), None)


def _is_field(key: str) -> bool:
    return meaning(key) in _FIELDS


def _is_numeric(value: Any) -> bool:
    return cells.is_numeric(value.strip()) if isinstance(value, str) else type(value) in (int, float)


def _span(value: Any) -> str | None:
    """[1, 3] or {min: 1, max: 3}, as a sheet has it."""
    if isinstance(value, dict) and len(value) == 2:
        named = {key.lower(): each for key, each in value.items()}
        value = next(([named[low], named[high]] for low, high in _ENDS if named.keys() == {low, high}), None)
    if not isinstance(value, list) or len(value) != 2 or any(isinstance(each, dict | list) for each in value):
        return None
    low, high = (_WHOLE.fullmatch(str(each)) for each in value)
    return (low[1] if low[1] == high[1] else f"{low[1]}-{high[1]}") if low and high else None


def _zipped(value: Record) -> list[Record] | None:
    """A list of numbers, beside lists as long that hold the rest of each row."""
    lists = {key: each for key, each in value.items() if isinstance(each, list) and all(map(is_cell, each))}
    numbers = {key: each for key, each in lists.items() if all(map(_is_numeric, each))}
    odds = next((each for key, each in numbers.items() if meaning(key) in ODDS or not is_cell(each)), [])
    columns = {key: each for key, each in lists.items() if len(each) == len(odds)}
    if len(columns) < 2 or not any(isinstance(each, str) for column in columns.values() for each in column[:1]):
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _of_pairs(pairs: list[tuple[str, Any]], keys: list[str]) -> list[Record] | None:
    if not pairs or any(_is_field(key) and is_cell(value) for key, value in pairs):
        return None  # it is one record, and not a map of them
    names, values = [key for key, _ in pairs], [value for _, value in pairs]
    are_totals = all(cells.die_range(name) for name in names)
    if (are_totals and all(isinstance(value, str) and not _is_numeric(value) for value in values)) or (
        are_totals and shapes.are_ranges(names)
    ):
        return [{"roll": key, **(value if isinstance(value, dict) else {"result": value})} for key, value in pairs]
    if all(isinstance(value, dict) and not is_cell(value) for value in values):
        return [{KEY: key, **value} for key, value in pairs]
    if not all(is_cell(value) and _is_numeric(_span(value) or value) for value in values):
        return None
    heading = _numbers_heading([str(_span(value) or value) for value in values], keys)
    return [{"item": key, heading: value} for key, value in pairs]


def _numbers_heading(numbers: list[str], keys: list[str]) -> str:
    """By the keys above them, or else by their look. Under "drops" they may as well be percentages, or counts."""
    if any(map(cells.is_span, numbers)):
        return "roll" if shapes.are_ranges(numbers) else VALUE
    for key in reversed(keys):
        for said in (key, words(key).rpartition(" ")[2]):
            if (role := meaning(said)) in ("weight", "chance", "percent"):
                return role
    if all(re.search("[%/]", each) for each in numbers):
        return "chance"
    if len(numbers) > 1 and shapes.add_up([numbers]):
        return WHOLE_WEIGHT
    amounts = [amount.value for each in numbers if (amount := cells.any_amount(each))]
    are_drops = any(DROPS.search(words(key)) for key in keys[1:][-1:])
    if max(amounts, default=2) <= 1 and any(0 < each < 1 for each in amounts):
        return "chance" if are_drops else VALUE
    return VALUE if are_drops and max(amounts, default=0) <= 100 else GUESSED_WEIGHT
