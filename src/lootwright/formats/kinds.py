"""Tells which format a path is in, without loading that format's reader."""

import json
import os
import re
from pathlib import Path
from typing import Any

from lootwright.errors import UsageError
from lootwright.files import FilePath, read_text

SYNTAXES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml"}
GENRE_PREFIX = "lootwright:"
_KINDS = {
    **dict.fromkeys(SYNTAXES, "deck"),
    **dict.fromkeys((".zip", ".jar"), "minecraft"),
}
_DECK_KEYS = {"tables", "include", "inputs", "expect"}


def kind_of(name: str) -> str:
    """One of deck, minecraft, foundry, diablo, sheet and database."""
    if name.startswith(GENRE_PREFIX):
        return "deck"
    if os.path.isdir(name):
        return _folder_kind(name)
    suffix = Path(name).suffix.lower()
    if suffix not in _KINDS:
        raise UsageError(f"{name}: not a kind of file that lootwright reads\nUse one of: {' '.join(_KINDS)}")
    return _json_kind(name) if suffix == ".json" and os.path.isfile(name) else _KINDS[suffix]


def is_deck_file(path: FilePath) -> bool:
    """Whether this is a YAML, JSON or TOML deck that can be edited in place. It need not exist yet."""
    name = os.fspath(path)
    return Path(name).suffix.lower() in SYNTAXES and not name.startswith(GENRE_PREFIX) and kind_of(name) == "deck"


def is_loot_table(document: Any) -> bool:
    return isinstance(document, dict) and not document.keys().isdisjoint({"pools", "random_sequence"})


def _json_kind(name: str) -> str:
    in_pack = re.search(r"/data/[^/]+/loot_tables?/", Path(os.path.abspath(name)).as_posix())
    try:
        document = json.loads(read_text(name))
    except (ValueError, RecursionError):  # the reader will say what is wrong
        document = None
    if isinstance(document, dict) and document.keys() & _DECK_KEYS:
        return "deck"
    return "minecraft" if in_pack or is_loot_table(document) else "deck"


def _folder_kind(name: str) -> str:
    return "minecraft"
