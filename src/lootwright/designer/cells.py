"""A key's value as the text of a cell, and back. Lists and maps are typed as in YAML, without the outer brackets."""

import json
from typing import Any

from lootwright.errors import DeckError, UsageError
from lootwright.formats.document import DECK_KEYS, JSON_LITERAL, Literal
from lootwright.formats.editing import parse
from lootwright.formats.yaml_deck import PunctuationFix, write_yaml
from lootwright.tables import Entry, Table, fields
from lootwright.tables.expectation import Expectation
from lootwright.tables.keys import Shape
from lootwright.tables.origin import Invalid

_PARTS = {"deck": DECK_KEYS, "check": Expectation.KEYS, "table": Table.KEYS, "entry": Entry.KEYS}
_KEYS = {name: key for keys in _PARTS.values() for name, key in keys.items()}


def _shaped(*shapes: Shape) -> list[str]:
    return [name for name, key in _KEYS.items() if key.kind.shape in shapes]


SWITCHES = _shaped("switch")
EXAMPLES = {name: key.example for name, key in _KEYS.items() if key.example}
_MAPS = _shaped("formulas", "map")
_LISTS = _shaped("names")
_NAMES = ["name", "slot", "input", "variable", *_shaped("name", "text")]
_AS_WRITTEN = ["default", *_shaped("data")]


def cell_text(key: str, value: Any) -> str:
    if value is None:
        return ""
    if key in SWITCHES:
        try:
            return "true" if fields.switch(key, value) else ""
        except Invalid:
            return str(value)
    if isinstance(value, str) and key not in _AS_WRITTEN:
        return str(value)
    text = write_yaml([json.loads(json.dumps(value, default=str)) if _has_dates(value) else value], flow=True)
    text = text.strip()[1:-1]
    is_bare = key in _LISTS if isinstance(value, list) else isinstance(value, dict) and key in (*_MAPS, "data")
    return text[1:-1] if is_bare and value else text


def cell_value(key: str, text: str) -> Any:
    """None for an empty cell, which takes the key away."""
    text = text.strip()
    if not text or (key in (*SWITCHES, "distinct") and text.lower() == "false"):
        return None
    if key in (*SWITCHES, "distinct") and text.lower() == "true":
        return True
    if key in _LISTS:
        return _parsed(key, text if text.startswith("[") else f"[{text}]")
    if key in _MAPS or (key == "data" and ": " in text and text[0] not in "['\""):
        return _parsed(key, text if text.startswith("{") else f"{{{text}}}")
    if key in _AS_WRITTEN and text[0] in "[{'\"":
        return _parsed(key, text)
    return Literal(text) if key not in _NAMES and JSON_LITERAL.fullmatch(text) else text


def hints(part: str) -> dict[str, str]:
    """What each key of a "deck", "table", "entry" or "check" means."""
    return {name: key.meaning for name, key in _PARTS[part].items()}


def _parsed(key: str, text: str) -> Any:
    try:
        return parse("cell.yaml", text)
    except DeckError as error:
        problem = error.problems[0]
        example = f"Write it as in {EXAMPLES[key]}" if key in EXAMPLES else ""
        raise UsageError(problem.cause, problem.fix if isinstance(problem.fix, PunctuationFix) else example) from None


def _has_dates(value: Any) -> bool:
    """TOML has them, and YAML's writer does not."""
    if isinstance(value, dict | list):
        return any(map(_has_dates, value.values() if isinstance(value, dict) else value))
    return hasattr(value, "isoformat")
