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
KINDS = {
    **dict.fromkeys(SYNTAXES, "deck"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt"), "text"),
    **dict.fromkeys((".xlsx", ".xlsm", ".ods"), "workbook"),
    **dict.fromkeys((".zip", ".jar"), "minecraft"),
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), "database"),
}
_DECK_KEYS = {"tables", "include", "inputs", "expect"}
_CONNECTION = re.compile(r"(?i)^\s*jdbc:|(^|[\s;])(host|server|data source|driver|dsn|dbname|password|pwd)\s*=")
_SECRETS = [
    re.compile(pattern, re.DOTALL | re.IGNORECASE)
    for pattern in (
        r"^\s*(?:[\w+]{2,}:)+/+[^:/]*:(.+)(?=@)",  # scheme://user:password@
        r"^\s*jdbc:oracle:\w+:[^/@]+/(.+)(?=@)",
        r"^[^\s:/\\@]{2,}:(?!/)([^@]+)(?=@(?:tcp\(|unix\(|[\w.-]*[:/]))",  # with no scheme
        # A value may have spaces or separators of its own, so it runs to the next key.
        r"(?:^|[\s;?&:(,])\w{0,20}(?:pass|pwd|secret|token|odbc_connect)\w{0,20}\s*=\s*"
        r"""((?:'(?:\\.|[^'\\])*'|"[^"]*"|\{(?:\}\}|[^}])*\})?.*?)(?=[\s;&]\w[\w ]{0,30}=|\Z)""",
    )
]
_IN_PACK = re.compile(r"/data/[^/]+/loot_tables?/")


def kind_of(name: str) -> str:
    """One of deck, text, workbook, minecraft, foundry and database."""
    if name.startswith(GENRE_PREFIX):
        return "deck"
    if is_url(name):
        if re.match(r"(?i)https?:|ftp:|file:", name):
            raise UsageError(f"{shown_name(name)}: lootwright fetches no files\nDownload it, and give its path.")
        return "database"
    if is_connection(name):
        fix = "Write it as postgresql://user:password@host/game, or mysql://user:password@host/game."
        raise UsageError(f"{shown_name(name)}: lootwright takes a database's address as a URL\n{fix}")
    if os.path.isdir(name):
        return _folder_kind(name)
    suffix = Path(name).suffix.lower()
    if suffix not in KINDS:
        cause = (
            "not a kind of file that lootwright reads" if suffix or os.path.exists(name) else "there is no such file"
        )
        raise UsageError(f"{shown_name(name)}: {cause}\nGive a folder, a database URL, or one of: {' '.join(KINDS)}")
    return _json_kind(name) if suffix == ".json" and os.path.isfile(name) else KINDS[suffix]


def is_deck_file(path: FilePath) -> bool:
    """Whether this is a YAML, JSON or TOML deck that can be edited in place. It need not exist yet."""
    name = os.fspath(path)
    return Path(name).suffix.lower() in SYNTAXES and not name.startswith(GENRE_PREFIX) and kind_of(name) == "deck"


def is_url(name: str) -> bool:
    return re.match(r"[A-Za-z][\w+]+://", name) is not None


def is_connection(name: str) -> bool:
    """Whether it is a database's address in any form, and not a file's name."""
    return is_url(name) or (not os.path.exists(name) and _CONNECTION.search(name) is not None)


def secrets_in(name: str) -> list[str]:
    """Whatever in an address may be a password, even if the address is malformed."""
    return [found[1] for pattern in _SECRETS for found in pattern.finditer(name) if found[1]]


def shown_name(path: FilePath) -> str:
    """The path or address, fit for a message: without its password."""
    name = os.fspath(path)
    for pattern in _SECRETS:
        name = pattern.sub(lambda found: found.string[found.start() : found.start(1)] + "***", name)
    return name


def is_loot_table(document: Any) -> bool:
    """Minecraft's. One that drops nothing may have only a type."""
    if not isinstance(document, dict):
        return False
    return (
        "pools" in document
        or "random_sequence" in document
        or (str(document.get("type")).startswith("minecraft:") and len(document) == 1)
    )


def is_roll_table(document: Any) -> bool:
    """Foundry's."""
    return isinstance(document, dict) and isinstance(document.get("results"), list)


def _json_kind(name: str) -> str:
    try:
        document = json.loads(read_text(name))
    except (ValueError, RecursionError):  # the reader will say what is wrong
        document = None
    if isinstance(document, dict) and document.keys() & _DECK_KEYS:
        return "deck"
    if is_roll_table(document[0] if isinstance(document, list) and document else document):
        return "foundry"
    return "minecraft" if is_loot_table(document) or _is_in_pack(name) else "deck"


def _folder_kind(path: str) -> str:
    from lootwright.formats.bundles import Bundle

    files = [os.path.join(path, name) for name in Bundle(path).names()]
    kinds = ["minecraft"] if any(map(_is_in_pack, files)) else map(_json_kind, files)
    if kind := next((each for each in kinds if each != "deck"), None):
        return kind
    raise UsageError(f"{path}: holds no Minecraft loot tables and no Foundry roll tables\nGive one of its files.")


def _is_in_pack(name: str) -> bool:
    return _IN_PACK.search(os.path.abspath(name).replace(os.sep, "/")) is not None
