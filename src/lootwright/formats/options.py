"""What a user can tell a reader, where a sheet does not say it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lootwright.errors import UsageError, did_you_mean
from lootwright.files import file_name

ROLES = (
    *("item", "subtable", "type", "table", "picks"),
    *("weight", "chance", "percent", "fraction", "separate", "range", "from", "to", "keep"),
    *("quantity", "min", "max", "tags", "data", "ignore"),
)
CHOICES = {
    "gaps": ("nothing", "reroll", "above", "below"),
    "overlaps": ("all",),
    "decimal": ("point", "comma"),
    "separator": ("comma", "semicolon", "tab", "pipe", "none"),
}


class ReaderOptions(NamedTuple):
    """docs/sheets.md explains each, and docs/minecraft.md `base`. The command has an option of the same name."""

    columns: Mapping[str, str] = {}
    die: str | None = None
    gaps: str | None = None
    overlaps: str | None = None
    blank: float | None = None
    even: bool = False
    header: bool | None = None
    links: bool = True
    decimal: str | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    query: str | None = None
    base: Sequence[str] = ()
    out_of: float | None = None


def reader_options(given: Mapping[str, Any]) -> ReaderOptions:
    for key, value in given.items():
        if key not in ReaderOptions._fields:
            raise UsageError(f'there is no option "{key}"', did_you_mean(key, ReaderOptions._fields, "options"))
        if key in CHOICES and value not in (None, *CHOICES[key]):
            raise UsageError(f'{key} cannot be "{value}"', did_you_mean(value, CHOICES[key], "choices"))
    options = ReaderOptions(**{key: value for key, value in given.items() if value is not None})
    if not isinstance(options.columns, Mapping):
        raise UsageError("columns maps a column to its role", 'Write it as in columns={"Odds": "weight"}.')
    roles = {str(column): str(role).strip().lower() for column, role in options.columns.items()}
    for role in roles.values():
        if role not in ROLES:
            raise UsageError(f'a column cannot have the role "{role}"', did_you_mean(role, ROLES, "roles"))
    try:
        "".encode(options.encoding or "utf-8")
    except (LookupError, TypeError, ValueError):
        raise UsageError(
            f'there is no encoding "{options.encoding}"', "Name one such as cp1252 or shift_jis."
        ) from None
    if options.blank is not None and not (isinstance(options.blank, int | float) and 0 <= options.blank < 1e300):
        raise UsageError(f"blank cannot be {options.blank!r}", "Give a number from 0 up.")
    if options.out_of is not None and not (isinstance(options.out_of, int | float) and 0 < options.out_of < 1e300):
        raise UsageError(f"out_of cannot be {options.out_of!r}", "Give a number above 0, such as 10000.")
    packs = options.base if isinstance(options.base, list | tuple) else [options.base]
    return options._replace(columns=roles, base=tuple(map(file_name, packs)))
