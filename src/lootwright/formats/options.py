"""What a user can tell a reader, where a file does not say it."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lootwright.errors import UsageError, did_you_mean
from lootwright.files import file_name

ROLES = (
    *("item", "packed", "subtable", "extra-table", "type", "table", "picks"),
    *("weight", "chance", "percent", "fraction", "separate", "one-in", "range", "from", "to", "keep", "test"),
    *("item-weight", "item-chance", "item-quantity", "quantity", "min", "max", "tags", "data", "ignore"),
)
ROW_KINDS = ("entry", "header", "more", "lead", "title", "note", "comment", "types", "total", "ignore")
CHOICES = {
    "pick": ("one", "whole", "each", "one-or-none", "first", "rarest", "all"),
    "gaps": ("nothing", "reroll", "above", "below"),
    "overlaps": ("all",),
    "decimal": ("point", "comma"),
    "separator": ("comma", "semicolon", "tab", "pipe", "none"),
}
_REGION_CHOICES = {**CHOICES, "decimal": (*CHOICES["decimal"], "none"), "links": ("names", "marked", "none")}
_REGION_CHOICES["layout"] = ("list", "numbered", "pairs")
_FORMS = {  # of a text, with an example
    "row": (r"(?:.+!)?\d{1,9}(?:-\d{0,9})?", "7, 2-9 or 12-; or with its sheet, Orc!7"),
    "span": (r"(?:[A-Z]{1,3}:[A-Z]{1,3} ?){1,50}", "A:C"),
}


class Region(NamedTuple):
    """A part of a sheet that has one header, and all that is known of it. docs/sheets.md explains each key."""

    sheet: str | None = None
    name: str | None = None
    rows: Mapping[str, str] = {}
    span: str | None = None
    layout: str | None = None
    slots: Sequence[str] = ()
    columns: Mapping[str, str] = {}
    decimal: str | Mapping[str, str] | None = None  # a map is by column
    out_of: float | Mapping[str, float] | None = None
    die: str | Mapping[str, str] | None = None  # a map is by table
    pick: str | Mapping[str, str] | None = None
    even: bool | None = None
    blank: float | None = None
    gaps: str | None = None
    overlaps: str | None = None
    links: str | None = None

    @property
    def is_laid_out(self) -> bool:
        return "entry" in self.rows.values()


class ReaderOptions(NamedTuple):
    """docs/sheets.md explains each, and docs/minecraft.md `base`. The command has an option for all but `regions`."""

    columns: Mapping[str, str] = {}
    die: str | None = None
    gaps: str | None = None
    overlaps: str | None = None
    blank: float | None = None
    even: bool = False
    header: bool | None = None
    links: bool | None = None
    decimal: str | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    query: str | None = None
    base: Sequence[str] = ()
    out_of: float | None = None
    pick: str | None = None
    rows: Mapping[str, str] = {}
    regions: Sequence[Region] = ()

    def given(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value != self._field_defaults[key]}


def reader_options(given: Mapping[str, Any]) -> ReaderOptions:
    return ReaderOptions(**_checked(given, ReaderOptions._fields, "option", lambda key, it: _value(key, it, CHOICES)))


def _checked(given: Any, known: Sequence[str], noun: str, read: Callable[[str, Any], Any]) -> dict[str, Any]:
    for key in (given := _map(f"each {noun}", given, "{columns: {Odds: weight}}")):
        if key not in known:
            raise UsageError(f'there is no {noun} "{key}"', did_you_mean(key, known, f"{noun}s"))
    return {key: read(key, value) for key, value in given.items() if value is not None}


def _region(given: Any) -> Region:
    region = Region(**_checked(given, Region._fields, "key of a region", _region_value))
    if (region.span or region.layout or region.slots) and not region.is_laid_out:
        raise UsageError("a region with a span, a layout or slots must list its rows", "Add rows: {2-: entry}.")
    if any("!" in span for span in region.rows):
        raise UsageError("the rows of a region name no sheet", 'Give its "sheet".')
    return region


def _region_value(key: str, value: Any) -> Any:
    if key in ("decimal", "out_of", "die", "pick") and isinstance(value, Mapping):
        return {str(name): _value(key, each, _REGION_CHOICES) for name, each in value.items()}
    return _value(key, value, _REGION_CHOICES)


def _value(key: str, value: Any, choices: Mapping[str, Sequence[str]]) -> Any:
    listed = value if isinstance(value, list | tuple) and not isinstance(value, Region) else [value]
    if key in choices:
        return _choice(f"{key} cannot be", value, choices[key], "choices")
    if key == "columns":
        roles = _map(key, value, '{"Odds": "weight"}').items()
        return {str(name): _choice("a column cannot have the role", role, ROLES, "roles") for name, role in roles}
    if key == "rows":
        kinds = _map(key, value, '{7: "ignore"}').items()
        return {_formed("row", span): _choice("a row cannot be", kind, ROW_KINDS, "kinds") for span, kind in kinds}
    if key == "regions":
        maps = (each._asdict() if isinstance(each, Region) else each for each in listed)
        return tuple(map(_region, maps))
    if key in ("blank", "out_of"):
        if type(value) is bool or not (
            isinstance(value, int | float) and 0 <= value < 1e300 and (value or key == "blank")
        ):
            fix = "Give a number from 0 up." if key == "blank" else "Give a number above 0, such as 10000."
            raise UsageError(f"{key} cannot be {value!r:.40}", fix)
        return value
    if key in ("even", "header", "links"):
        if value not in (True, False):
            raise UsageError(f"{key} cannot be {value!r:.40}", "Give true or false.")
        return bool(value)
    if key == "slots" and len(listed) not in (0, 2, 3):
        raise UsageError("slots are the headings of an item and its odds", "Write it as in [Item, Chance].")
    if key in ("base", "slots"):
        return tuple(map(file_name if key == "base" else str, listed))
    try:
        "".encode(value if key == "encoding" else "utf-8")
    except (LookupError, TypeError, ValueError):
        raise UsageError(f'there is no encoding "{value}"', "Name one such as cp1252 or shift_jis.") from None
    return _formed(key, value) if key in _FORMS else str(value)


def _map(key: str, value: Any, example: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise UsageError(f"{key} must be in a map, and not {value!r:.40}", f"Write it as in {example}.")
    return value


def _choice(cause: str, value: Any, choices: Sequence[str], noun: str) -> str:
    if (said := str(value).strip().lower()) not in choices:
        raise UsageError(f'{cause} "{value}"', did_you_mean(value, choices, noun))
    return said


def _formed(key: str, value: Any) -> str:
    form, example = _FORMS[key]
    if not re.fullmatch(form, text := str(value).strip(), re.ASCII | re.IGNORECASE):
        raise UsageError(f'a {key} cannot be "{value}"', f"Write it as in {example}.")
    return text
