"""The library's fixes speak of the command's options and of YAML. These put them in terms of the page's controls."""

import re
import shlex
from typing import Any, NamedTuple

from lootwright.errors import Problem
from lootwright.formats.options import CHOICES, ROLES, ReaderOptions

_LABELS = {
    "columns": "Column roles",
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
_OPTION = re.compile(r"(?<![\w-])--(no-)?([a-z]+(?:-[a-z]+)*)(?: ((?:'[^']*'|\"'\")+|[^\s,()]*[^\s,().]))?")
_ROLE = re.compile(r"(?:--column )?\bNAME=(\w+)")
_MISSING = re.compile(r'there is no (table|input|slot, value, input or table) "(.+)"$')
_REWORDINGS = [
    (r"Declare it with a default, as in inputs: \{.*?\}\.", ""),
    (r"If that is not meant, make the entries a list, with \{(\w+):.*", r"If that is not meant, set its kind to \1."),
    (
        r'[Ww]rite "chance: 100%"( or "always: true")? in (its place|place of "always")',
        "give it a chance of 100% instead",
    ),
    (r"Write \w+: \{name: value\}", "Write it as name: value"),
    (r"Write \{table: boss, .*", "Fill in its table, an item, and bounds such as a chance of 0.4%..0.6%."),
    (r"Write \[spear, axe\] or \{not: \[bow\]\}", "Write it as weapon: [spear, axe], or as weapon: {not: [bow]}"),
    (r"as in \w+: (\w+)\.", r"as in \1."),
    (r" For text, write \"('.*')\"\.", r" For text, write \1."),
    (r"\(lootwright tune finds the value\)", "(Study finds the value)"),
    (r", with --entry|: choose another with --number, or --entry|, or raise max_states", ""),
    (r"Write it as YAML, JSON or TOML, or to a database", "Keep it as a deck, or export it as code"),
    (r"by giving: (.*?) --base .*", r"by opening \1 with this pack under it."),
    (r"Raise max_states\.", "Ask for less."),
    (r"ask for --distribution-of (\S+), or", r"study the total of \1, or"),
    (r"use --event or --until-event; or in Python, odds\.event\(\)", "study An event"),
    (r"Write one there with `lootwright convert`, or read", "Read"),
]


class Offer(NamedTuple):
    """A reader option with a value, which a message names as a way out."""

    label: str
    key: str
    value: Any


def option_label(key: str) -> str:
    return _LABELS.get(key) or key.replace("_", " ").capitalize()


def for_page(words: str) -> str:
    for pattern, replacement in _REWORDINGS:
        words = re.sub(pattern, replacement, words)
    words = re.sub(r" \(--[a-z][^()]*\)| or NAME=\w+", "", words)
    words = _OPTION.sub(_reworded, words).strip()
    return words[:1].upper() + words[1:] if words.startswith("give ") else words


def options_named(words: str) -> list[str]:
    return list(dict.fromkeys(key for found in _OPTION.finditer(words) if (key := _key(found))))


def offers(fix: str) -> list[Offer]:
    """Examples are left out: only the user knows their dice."""
    found = []
    for match in _OPTION.finditer(fix):
        key, value = _key(match), _value(match)
        if key == "columns" and value and not value.startswith("NAME="):
            found.append(_role_offer(*value.rpartition("=")[::2]))
        elif key and isinstance(ReaderOptions._field_defaults[key], bool):
            found.append(Offer(f"{option_label(key)}{': no' if match[1] else ''}", key, not match[1]))
        elif value and (key in CHOICES or key == "blank"):
            found.append(Offer(f"{option_label(key)}: {value}", key, float(value) if key == "blank" else value))
    columns = re.findall(r'"([^"]*)"', fix.partition("with one of ")[2])[:4]
    found += [_role_offer(column, role) for column in columns for role in _ROLE.findall(fix)]
    return list({each.label: each for each in found if each.key != "columns" or each.value[1] in ROLES}.values())


def missing_name(problem: Problem) -> tuple[list[str], str]:
    """What could be made to mend a mistake: "table", "input", both or neither; and its name."""
    found = _MISSING.search(problem.cause)
    return ([kind for kind in ("table", "input") if kind in found[1]], found[2]) if found else ([], "")


def _role_offer(column: str, role: str) -> Offer:
    return Offer(f"{'Every column' if column == '*' else column} as {role}", "columns", (column, role))


def _key(found: re.Match[str]) -> str:
    key = "columns" if found[2] == "column" else found[2].replace("-", "_")
    return key if key in ReaderOptions._fields else ""


def _value(found: re.Match[str]) -> str:
    """What follows an option, if that is its value and not the next word."""
    key, word = _key(found), found[3] or ""
    if key == "columns" and "=" in word:
        return shlex.split(word)[0] if word.startswith("'") else word
    is_value = word in CHOICES[key] if key in CHOICES else bool(re.match(r"\d|d\d|[A-Z]+$", word))
    return word if is_value else ""


def _reworded(found: re.Match[str]) -> str:
    key, value = _key(found), _value(found)
    if not key:
        return found[0]
    if key == "columns" and value and not value.startswith("NAME="):
        return f"“{_role_offer(*value.rpartition('=')[::2]).label}”"
    setting = "no" if found[1] else "" if key == "columns" or value.isupper() else value
    return f"“{option_label(key)}{f': {setting}' if setting else ''}”{f' {found[3]}' if found[3] and not value else ''}"
