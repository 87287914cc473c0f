"""Fixes and their remedies, in terms of the page's controls."""

from collections.abc import Mapping

from lootwright.advice import Advice, Remedy, SetOption, remedies, worded
from lootwright.errors import LootwrightError, Problem
from lootwright.formats.options import ReaderOptions

MAPS = [name for name, default in ReaderOptions._field_defaults.items() if isinstance(default, Mapping)]
_LABELS = {
    "columns": "Column roles",
    "pick": "How rows are picked",
    "die": "Dice",
    "gaps": "Gaps in the ranges",
    "overlaps": "Overlapping ranges",
    "blank": "A blank counts as",
    "out_of": "Chances are out of",
    "even": "Equal odds",
    "header": "Headings",
    "links": "Names roll tables",
    "decimal": "Decimal mark",
    "sheet": "Only this sheet",
    "query": "SQL query",
    "base": "Packs under it",
}


def for_page(text: str) -> str:
    return worded(Advice(*Advice(text).page_parts), _in_quotes).strip()


def in_words(error: LootwrightError | Problem) -> str:
    """Its cause and fix, as sentences."""
    begins_with_file = error.reason != error.cause and not error.table
    return f"{error.cause if begins_with_file else capitalized(error.cause)}. {for_page(error.fix)}".strip()


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def options_named(*texts: str) -> list[SetOption]:
    """The reader options among their remedies, each once."""
    found = dict.fromkeys(each for text in texts for each in remedies(text))
    return [each for each in found if isinstance(each, SetOption) and each.name in ReaderOptions._fields]


def offers(fix: str) -> dict[str, SetOption]:
    """Those that a click can apply, by their labels. Examples are left out: only the user knows their dice."""
    return {_setting(each): each for each in options_named(fix) if each.value is not None}


def option_label(name: str) -> str:
    return _LABELS.get(name) or name.replace("_", " ").capitalize()


def _in_quotes(remedy: Remedy) -> str:
    return f"“{_setting(remedy)}”" if isinstance(remedy, SetOption) else str(remedy)


def _setting(option: SetOption) -> str:
    label = option_label(option.name)
    if option.value is None:
        is_a_placeholder = option.name in MAPS or option.example.isupper()
        return f"{label}: {option.example}" if option.example and not is_a_placeholder else label
    if option.key is None:
        return label if option.value is True else f"{label}: {'no' if option.value is False else option.value}"
    if option.name != "columns":
        return f"{label.removesuffix('s')} {option.key} as {option.value}"
    return f"{'Every column' if option.key == '*' else option.key} as {option.value}"
