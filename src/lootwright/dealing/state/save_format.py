"""The shape of a save, and the check that a file has it."""

import re
from collections.abc import Mapping
from typing import Any

from lootwright import limits
from lootwright.errors import SaveError

FORMAT = 3
PLAIN_FORMAT = 2  # of a save that needs no key of a later one
BY_ID = ("hits", "misses", "waits", "overrides", "variables")  # the keys of a table that hold state by name
OF_DECK = "(deck)"  # stands among the tables, and has the variables
LARGEST_PLAIN = 9_007_199_254_740_991  # whole number that every reader of JSON keeps. A larger one is saved as text

# A dict has these keys: "?" marks one that may be absent, and "*" stands for any. A list of one shape holds any number
# of that, and a longer one exactly these. A word names another shape, a pattern, or a kind that _is_of_kind knows.
_SHAPES: dict[str, Any] = {
    "save": {
        "format": "format",
        "seed": "seed",
        "fork": ["text"],
        "tables": {"*": "table"},
        "world?": "switch",
        "forks?": {"*": "fork"},
    },
    "fork": {"streams": {"*": "stream"}, "forks?": {"*": "fork"}},
    "table": {
        "stream?": "stream",
        "sketch?": ["hash"],
        "hits?": {"*": "count"},
        "misses?": {"*": "count"},
        "waits?": {"*": "count"},
        "variables?": {"*": "variable"},
        "kept?": ["drop"],
        "overrides?": {"*": "override"},
        "forced?": "place",
    },
    "override": {"weight?": "rate", "chance?": "rate", "enabled?": "switch", "always?": "switch", "entries?": "count"},
    "drop": {
        "item": "text",
        "quantity": "quantity",
        "text?": "text",
        "data?": "anything",
        "typed_data?": "anything",
        "added?": "switch",
        "entry?": "place",
        "tags?": ["text"],
        "limits?": [["text", ["text"], "switch"]],
        "parts?": [["text", ["drop"]]],
    },
    "place": {"table": "text", "id": "text"},
}
_PATTERNS = {
    "stream": "[0-9a-f]{48}00[01][0-9a-f]{13}",  # its last word counts the draws
    "hash": "[0-9a-f]{8}",
    "rate": "[0-9]{1,1000}/[1-9][0-9]{0,999}",
    "quantity": "[1-9][0-9]{0,999}",
}


def damaged(where: str, part: str) -> SaveError:
    return SaveError(f"{where}the save is damaged at {part}", "Restore it from a backup, or start a new one.")


def not_json(where: str) -> SaveError:
    fix = "Restore it from a backup, or start a new one."
    return SaveError(f"{where}the save is damaged: it is not whole JSON", fix)


def check_save(state: Any, where: str) -> None:
    if not isinstance(state, Mapping) or "format" not in state or "seed" not in state:
        raise SaveError(f"{where}this is not a dealer's save", "Name a file that lootwright saved, or a new one.")
    if type(state["format"]) is int and state["format"] > FORMAT:
        raise SaveError(f"{where}the save has format {state['format']}, newer than {FORMAT}", "Upgrade lootwright.")
    waiting: list[tuple[str, Any, Any]] = [("", state, "save")]
    for path, value, named in waiting:
        shape = _SHAPES.get(named, named) if isinstance(named, str) else named
        if not _fits(value, shape) or path.count("/parts/") > limits.CARD_NESTING:
            raise damaged(where, path[:200] or "/")
        if isinstance(shape, dict):
            waiting += [(f"{path}/{key}", each, _shape_at(shape, key)) for key, each in value.items()]
        elif isinstance(shape, list):
            waiting += [(f"{path}/{index}", each, shape[index % len(shape)]) for index, each in enumerate(value)]


def _fits(value: Any, shape: Any) -> bool:
    """Whatever the values inside it are."""
    if isinstance(shape, dict):
        needed = [key for key in shape if key != "*" and not key.endswith("?")]
        return isinstance(value, Mapping) and all(isinstance(key, str) for key in value) and set(needed) <= value.keys()
    if isinstance(shape, list):
        return isinstance(value, list) and len(shape) in (1, len(value))
    return _is_of_kind(value, shape)


def _shape_at(shape: dict[str, Any], key: str) -> Any:
    return shape.get("*") or (None if key.endswith("?") else shape.get(key)) or shape.get(f"{key}?", "unknown")


def _is_of_kind(value: Any, kind: str) -> bool:
    if kind == "anything":
        return True
    if isinstance(value, str):
        return kind in ("text", "seed") or (kind in _PATTERNS and bool(re.fullmatch(_PATTERNS[kind], value)))
    if type(value) is not int:
        return kind == "switch" and type(value) is bool
    if kind == "variable":
        return -limits.VARIABLE <= value <= limits.VARIABLE
    if kind == "count":
        return 0 <= value <= LARGEST_PLAIN
    return (
        kind == "seed" or (kind == "format" and value >= 1) or (kind == "quantity" and 1 <= value < 10**limits.DIGITS)
    )
