"""Foundry's two kinds of compendium pack: NeDB, up to version 10, and LevelDB since."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lootwright.errors import UsageError
from lootwright.extras import require
from lootwright.formats.bundles import Bundle

PLYVEL = "plyvel" if sys.version_info < (3, 12) else "plyvel_next"  # no one build of it serves both
NEDB_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
LEVELDB_FILE = re.compile(r"(?:(.*)/)?(CURRENT|MANIFEST-\d+|\d+\.(?:ldb|sst|log))")


def nedb_documents(data: bytes) -> tuple[dict[int, Any], list[int]]:
    """The documents that stand, by their lines, and the lines that are broken. NeDB appends each change."""
    latest: dict[object, tuple[int, Any]] = {}
    broken = []
    for number, line in enumerate(data.split(b"\n"), 1):
        try:
            document = json.loads(line.strip() or b"{}")
            identity = document.get("_id") or number
            latest[identity] = number, document
            if document.get("$$deleted"):
                del latest[identity]
        except (ValueError, RecursionError, AttributeError, TypeError):
            broken.append(number)
    return dict(latest.values()), broken


def leveldb_documents(bundle: Bundle, files: list[str], prefixes: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    """Those whose keys start so, each with its `_key`. Opening a LevelDB writes to it, so a copy is opened."""
    require("leveldb")
    plyvel = import_module(PLYVEL)
    with TemporaryDirectory() as copy:
        for name in files:
            data, base = bundle.read(name), name.rpartition("/")[2]
            # Git on Windows changes the line ending of CURRENT.
            Path(copy, base).write_bytes(data.replace(b"\r", b"") if base == "CURRENT" else data)
        try:
            with closing(plyvel.DB(copy, paranoid_checks=True)) as database:
                for prefix in prefixes:
                    # Plyvel tells of a damaged block only if it finds a record after it.
                    database.put(last := prefix.encode() + b"\xff", b"")
                    with database.iterator(prefix=prefix.encode(), verify_checksums=True) as records:
                        for key, value in records:
                            if key != last:
                                yield {**json.loads(bundle.counted(value)), "_key": key.decode()}
        except UsageError:
            raise
        except (plyvel.Error, ValueError, RecursionError, TypeError):
            raise UsageError("it is damaged, or some of its files are missing", "Copy the whole pack again.") from None


def how_to_unpack(pack: str) -> str:
    """With Foundry's own command."""
    folder, name = os.path.split(os.path.abspath(pack))
    return (
        "npm install -g @foundryvtt/foundryvtt-cli, and then "
        f'fvtt package unpack -n "{name}" --in "{folder}" --out "{name}-source"'
    )
