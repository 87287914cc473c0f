"""Every format, and which one a path is in. A new format is a module, and a line here.

A reader has `read(path, options)`. Where formats share a suffix, each is asked `claims(path, document)`, and the first
is the default. The document is that of a JSON or YAML file, or else None. The suffix of a folder is "/".
A writer has `write(deck, path, force)`. An amender has `amend(path, options, amendments)`, which gives a Rewrite.
A translator has `translate(deck, path)`, which gives a Translation, and `write(translation, path, force, inputs)`.
Each is imported only when it is needed.
"""

import os
import re
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lootwright.errors import LootwrightError, UsageError
from lootwright.files import FilePath, read_bytes
from lootwright.formats.addresses import is_connection, is_url, shown_name
from lootwright.formats.options import ReaderOptions

SYNTAXES = {".yaml": "yaml", ".yml": "yaml", ".json": "json", ".toml": "toml"}
GENRE_PREFIX = "lootwright:"
FOLDER = "/"
_DECK_KEY = re.compile(rb"(?m)^(?:tables|include|inputs|expect):")
_OTHER_KEY = re.compile(rb"(?m)^(?!tables:|include:|inputs:|expect:)\w|^tables:\s*(?:[^\n:]+:\s*)?[-\[]")


class Format(NamedTuple):
    reader: str
    suffixes: tuple[str, ...]
    options: frozenset[str] = frozenset()  # those of ReaderOptions that it has a use for
    writer: str = ""
    written_suffixes: tuple[str, ...] = ()
    amender: str = ""
    translator: str = ""


_ALL = frozenset(ReaderOptions._fields)
_ROWS = _ALL - {"separator", "encoding", "sheet", "header", "query", "base"}  # those for any rows under headings
_DATABASES = ".db", ".sqlite", ".sqlite3"
_DOCUMENTS = ".json", ".yaml", ".yml"
FORMATS = {
    "deck": Format("deck_files", (*SYNTAXES,), _ALL, "deck_writer", (*SYNTAXES,)),
    "text": Format(
        "sheets.files.text",
        (".csv", ".tsv", ".tab", ".txt", ".md", ".markdown"),
        _ROWS | {"separator", "encoding", "header"},
        "sheets.writer",
        (".csv", ".tsv"),
        amender="sheets.amender",
    ),
    "workbook": Format(
        "sheets.files.workbooks", (".xlsx", ".xlsm", ".ods"), _ROWS | {"sheet", "header"}, "sheets.writer", (".xlsx",)
    ),
    "database": Format("database", _DATABASES, _ROWS | {"query"}, "database", _DATABASES),
    "minecraft": Format(
        "minecraft.reader",
        (".json", ".zip", ".jar", FOLDER),
        frozenset({"base"}),
        amender="minecraft.amender",
        translator="minecraft.translator",
    ),
    "foundry": Format(
        "foundry.reader",
        (*_DOCUMENTS, ".db", ".zip", FOLDER),
        amender="foundry.amender",
        translator="foundry.translator",
    ),
    "plain data": Format("sheets.files.plain_data", _DOCUMENTS, _ROWS),
    "notes": Format("sheets.files.notes", (FOLDER,), _ROWS | {"encoding"}),
}
SUFFIXES = list(dict.fromkeys(suffix for each in FORMATS.values() for suffix in each.suffixes if suffix != FOLDER))
GAMES = [key for key, each in FORMATS.items() if each.translator]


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
    suffix = FOLDER if os.path.isdir(name) else Path(name).suffix.lower()
    sharing = [key for key, each in FORMATS.items() if suffix in each.suffixes]
    if not sharing:
        is_there = suffix or os.path.exists(name)
        cause = "not a kind of file that lootwright reads" if is_there else "there is no such file"
        raise UsageError(
            f"{shown_name(name)}: {cause}", f"Give a folder, a database URL, or one of: {' '.join(SUFFIXES)}"
        )
    if len(sharing) == 1 or not os.path.exists(name):
        return sharing[0]
    document = _document(name) if suffix in _DOCUMENTS else None
    for key in sharing:
        if key != "database" and module(FORMATS[key].reader).claims(name, document):  # that one needs an extra
            return key
    if suffix == FOLDER:
        raise UsageError(
            f"{name}: holds no Minecraft loot tables, Foundry roll tables or Markdown notes", "Give one of its files."
        )
    return sharing[0]


def is_deck_file(path: FilePath) -> bool:
    """Whether this is a YAML, JSON or TOML deck that can be edited in place. It need not exist yet."""
    name = os.fspath(path)
    return Path(name).suffix.lower() in SYNTAXES and not name.startswith(GENRE_PREFIX) and format_of(name) == "deck"


def _document(name: str) -> object:
    """None if it does not parse: its reader will say what is wrong."""
    try:
        data = read_bytes(name)
        if _DECK_KEY.search(data) and not _OTHER_KEY.search(data):  # so a YAML deck is not parsed twice
            return {"tables": {}}
        return module("bundles").parse_document(data, name)
    except LootwrightError:
        return None
