"""Writes the files of an export."""

import warnings
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.export import csharp, javascript
from lootwright.export.packing import pack
from lootwright.export.portability import check_portable
from lootwright.files import FilePath, file_name
from lootwright.tables import Deck
from lootwright.writing import write_sealed

_TYPES_BESIDE = {".mjs": ".d.mts", ".js": ".d.ts"}


def export_code(deck: Deck, path: FilePath, *, force: bool = False) -> list[Path]:
    """Write the deck with a dealer, as .cs, or as .mjs or .js with its types; or alone, as .pack.json.

    It returns the files. One that is not an export, or has been edited, is replaced only with `force`.
    """
    target = Path(file_name(path))
    suffix = target.suffix.lower()
    is_pack = target.name.lower().endswith(".pack.json")
    if not is_pack and suffix != ".cs" and suffix not in _TYPES_BESIDE:
        raise UsageError(
            f"{path}: the name does not say which language to write", "End it in .mjs, .js or .cs; or in .pack.json."
        )
    if not deck.tables:
        raise UsageError("none of the deck's tables could be read", "Run lootwright check to see why.")
    check_portable(deck)
    if is_pack:
        texts = {target: pack(deck)}
    elif suffix == ".cs":
        texts = {target: csharp.source(deck, target.stem)}
    else:
        texts = {target: javascript.module(deck), target.with_suffix(_TYPES_BESIDE[suffix]): javascript.types(deck)}
    write_sealed(texts, "export", force, deck.files)
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.2000}", stacklevel=2)
    return list(texts)
