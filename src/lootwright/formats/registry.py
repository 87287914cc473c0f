"""Every format, and which one a path is in. A new format is a module, and a line here.

A reader is a module with `read(path, options)`. If its files share the extension .json, it also has
`claims(path, document)`. A writer has `write(deck, path, force)`. Each is imported only when it is needed.
"""

import json
import os
import re
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lootwright.errors import UsageError
from lootwright.files import FilePath, read_text
from lootwright.formats.addresses import is_connection, is_url, shown_name
from lootwright.formats.options import ReaderOptions

SYNTAXES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml"}
GENRE_PREFIX = "lootwright:"


class Format(NamedTuple):
    reader: str
    suffixes: tuple[str, ...]
    options: frozenset[str] = frozenset()  # those of ReaderOptions that it has a use for
    writer: str = ""
    written_suffixes: tuple[str, ...] = ()


_ALL = frozenset(ReaderOptions._fields)
_DATABASES = ".db", ".sqlite", ".sqlite3"
FORMATS = {
    "deck": Format("deck_files", (*SYNTAXES,), _ALL, "deck_writer", (*SYNTAXES,)),
    "text": Format(
        "sheets.text_files",
        (".csv", ".tsv", ".tab", ".txt"),
        _ALL - {"sheet", "query"},
        "sheets.writer",
        (".csv", ".tsv"),
    ),
    "workbook": Format(
        "sheets.workbooks",
        (".xlsx", ".xlsm", ".ods"),
        _ALL - {"separator", "encoding", "query"},
        "sheets.writer",
        (".xlsx",),
    ),
    "foundry": Format("foundry", (".json",)),
    "minecraft": Format("minecraft.reader", (".json", ".zip", ".jar")),
    "database": Format(
        "database", _DATABASES, _ALL - {"separator", "encoding", "sheet", "header"}, "database", _DATABASES
    ),
}
SUFFIXES = list(dict.fromkeys(suffix for each in FORMATS.values() for suffix in each.suffixes))


def module(name: str) -> ModuleType:
    return import_module(f"lootwright.formats.{name}")


def format_of(name: str) -> str:
    """Its key in FORMATS."""
    if name.startswith(GENRE_PREFIX):
        return "deck"
    if is_url(name):
        if re.match(r"(?i)https?:|ftp:|file:", name):
            raise UsageError(f"{shown_name(name)}: lootwright fetches no files", "Download it, and give its path.")
        return "database"
    if is_connection(name):
        fix = "Write it as postgresql://user:password@host/game, or mysql://user:password@host/game."
        raise UsageError(f"{shown_name(name)}: lootwright takes a database's address as a URL", fix)
    if os.path.isdir(name):
        return _of_folder(name)
    suffix = Path(name).suffix.lower()
    if suffix not in SUFFIXES:
        is_there = suffix or os.path.exists(name)
        cause = "not a kind of file that lootwright reads" if is_there else "there is no such file"
        raise UsageError(
            f"{shown_name(name)}: {cause}", f"Give a folder, a database URL, or one of: {' '.join(SUFFIXES)}"
        )
    if suffix == ".json" and os.path.isfile(name):
        return _of_json(name)
    return next(key for key, each in FORMATS.items() if suffix in each.suffixes)


def is_deck_file(path: FilePath) -> bool:
    """Whether this is a YAML, JSON or TOML deck that can be edited in place. It need not exist yet."""
    name = os.fspath(path)
    return Path(name).suffix.lower() in SYNTAXES and not name.startswith(GENRE_PREFIX) and format_of(name) == "deck"


def _of_json(name: str) -> str:
    try:
        document = json.loads(read_text(name))
    except (ValueError, RecursionError):  # the reader will say what is wrong
        document = None
    return _claimed(name, document) or "deck"


def _claimed(name: str, document: object) -> str | None:
    sharing = (key for key, each in FORMATS.items() if ".json" in each.suffixes)
    return next((key for key in sharing if module(FORMATS[key].reader).claims(name, document)), None)


def _of_folder(path: str) -> str:
    """By where its files lie, or failing that by what they hold."""
    from lootwright.formats.bundles import Bundle

    files = [os.path.join(path, name) for name in Bundle(path).names()]
    for found in chain((_claimed(name, None) for name in files), map(_of_json, files)):
        if found and found != "deck":
            return found
    raise UsageError(f"{path}: holds no Minecraft loot tables and no Foundry roll tables", "Give one of its files.")
