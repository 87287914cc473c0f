"""Writes the files of an export."""

import warnings
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.export import csharp, javascript
from lootwright.export.portability import check_portable
from lootwright.files import FilePath, file_name
from lootwright.tables import Deck
from lootwright.writing import write_sealed

_TYPES_BESIDE = {".mjs": ".d.mts", ".js": ".d.ts"}


def export_code(deck: Deck, path: FilePath, *, force: bool = False) -> list[Path]:
    """Write the deck and a dealer for it as one .cs file, or as a .mjs or .js module with its types beside it.

    It returns the files. One that is not an export, or has been edited, is replaced only with `force`.
    """
    target = Path(file_name(path))
    suffix = target.suffix.lower()
    if suffix != ".cs" and suffix not in _TYPES_BESIDE:
        raise UsageError(f"{path}: the name does not say which language to write", "End it in .mjs, .js or .cs.")
    if not deck.tables:
        raise UsageError("none of the deck's tables could be read", "Run lootwright check to see why.")
    check_portable(deck)
    if suffix == ".cs":
        texts = {target: csharp.source(deck, target.stem)}
    else:
        texts = {target: javascript.module(deck), target.with_suffix(_TYPES_BESIDE[suffix]): javascript.types(deck)}
    write_sealed(texts, "export", force, deck.files)
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.2000}", stacklevel=2)
    return list(texts)
