"""The shape of a save, and the check that a file has it."""

import json
import re
from collections.abc import Mapping
from typing import Any

from lootwright import limits
from lootwright.errors import SaveError

FORMAT = 2


class _Map:
    """Any names, each with a value of one shape."""

    def __init__(self, shape: Any) -> None:
        self.shape = shape


# A dict has these keys ("?" marks those that may be absent), a list holds any number of its one shape, and a
# tuple is a list of exactly these.
_COUNT = range(2**62)
_PLACE = {"table": str, "id": str}
_RATE = re.compile(r"[0-9]{1,1000}/[1-9][0-9]{0,999}")
_DROP: dict[str, Any] = {
    "item": str,
    "quantity": range(1, 10**limits.DIGITS),
    "data?": object,
    "typed_data?": object,
    "added?": bool,
    "entry?": _PLACE,
    "tags?": [str],
    "limits?": [(str, [str], bool)],
}
_DROP["parts?"] = [(str, [_DROP])]
_STREAM = re.compile("[0-9a-f]{64}")
_TABLE = {
    "stream?": _STREAM,
    "sketch?": [re.compile("[0-9a-f]{8}")],
    "hits?": _Map(_COUNT),
    "misses?": _Map(_COUNT),
    "kept?": [_DROP],
    "overrides?": _Map({"weight?": _RATE, "chance?": _RATE, "enabled?": bool, "always?": bool, "entries?": _COUNT}),
    "forced?": _PLACE,
}
_SAVE = {"format": range(1, FORMAT + 1), "seed": int | str, "fork": [str], "tables": _Map(_TABLE)}
_FORK: dict[str, Any] = {"streams": _Map(_STREAM)}
_SAVE["forks?"] = _FORK["forks?"] = _Map(_FORK)
_START = re.compile(rb'\{"format": [1-%d], "seed": .*?, "fork": \[' % FORMAT)


def is_save(data: bytes) -> bool:
    """Whether a new save may take its place: it is one, whole or cut short, and not of a later release."""
    try:
        state = json.loads(data)
    except ValueError:
        return _START.match(data) is not None
    check_save(state, "")
    return True


def damaged(where: str, part: str) -> SaveError:
    return SaveError(f"{where}the save is damaged at {part}", "Restore it from a backup, or start a new one.")


def check_save(state: Any, where: str) -> None:
    if not isinstance(state, Mapping) or "format" not in state or "seed" not in state:
        raise SaveError(f"{where}this is not a dealer's save", "Name a file that lootwright saved, or a new one.")
    if type(state["format"]) is int and state["format"] > FORMAT:
        raise SaveError(f"{where}the save has format {state['format']}, newer than {FORMAT}", "Upgrade lootwright.")
    waiting = [("", state, _SAVE)]
    for path, value, shape in waiting:
        inner = _inner(value, shape)
        if inner is None or path.count("/parts/") > limits.CARD_NESTING:
            raise damaged(where, path[:200] or "/")
        waiting += [(f"{path}/{key}", each, inner_shape) for key, each, inner_shape in inner]


def _inner(value: Any, shape: Any) -> list[tuple[Any, Any, Any]] | None:
    """The values in this one, each with its key and its shape. None if it does not have its own shape."""
    inner: list[tuple[Any, Any, Any]] = []
    if isinstance(shape, _Map):
        fits = isinstance(value, Mapping) and all(isinstance(key, str) for key in value)
        inner = [(key, each, shape.shape) for key, each in value.items()] if fits else []
    elif isinstance(shape, dict):
        fits = isinstance(value, Mapping) and all(key in value for key in shape if not key.endswith("?"))
        known = {key.rstrip("?"): each for key, each in shape.items()}
        inner = [(key, each, known.get(key, range(0))) for key, each in value.items()] if fits else []
    elif isinstance(shape, list | tuple):
        fits = isinstance(value, list) and (isinstance(shape, list) or len(value) == len(shape))
        inner = [(index, each, shape[index % len(shape)]) for index, each in enumerate(value)] if fits else []
    elif isinstance(shape, re.Pattern):
        fits = isinstance(value, str) and shape.fullmatch(value) is not None
    else:
        fits = type(value) is int and value in shape if isinstance(shape, range) else isinstance(value, shape)
    return inner if fits else None
