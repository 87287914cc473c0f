"""Writes the files of an export."""

import warnings
from pathlib import Path

from lootwright.errors import UsageError
from lootwright.export import csharp, javascript, page
from lootwright.export.packing import pack
from lootwright.export.portability import check_portable
from lootwright.export.runtime import Extent
from lootwright.files import FilePath, file_name
from lootwright.tables import Deck
from lootwright.writing import write_sealed

_TYPES_BESIDE = {".mjs": ".d.mts", ".js": ".d.ts"}


def export_code(deck: Deck, path: FilePath, *, dungeons: bool = False, force: bool = False) -> list[Path]:
    """Write the deck with a dealer: as .cs, .mjs or .js with its types, or an .html page. Or alone, as .pack.json.

    With `dungeons`, the code can dig too. It returns the files. One that is not an export, or has been edited, is
    replaced only with `force`.
    """
    target = Path(file_name(path))
    suffix = target.suffix.lower()
    is_pack = target.name.lower().endswith(".pack.json")
    if not is_pack and suffix not in (".cs", ".html", *_TYPES_BESIDE):
        fix = "End it in .mjs, .js or .cs; in .html; or in .pack.json."
        raise UsageError(f"{path}: the name does not say which language to write", fix)
    if not deck.tables:
        raise UsageError("none of the deck's tables could be read", "Run lootwright check to see why.")
    check_portable(deck)
    extent = Extent.DUNGEONS if dungeons else Extent.DEALER
    if is_pack:
        texts = {target: pack(deck)}
    elif suffix == ".html":
        texts = {target: page.source(deck, target.stem, dungeons)}
    elif suffix == ".cs":
        texts = {target: csharp.source(deck, target.stem, extent)}
    else:
        types = target.with_suffix(_TYPES_BESIDE[suffix])
        texts = {target: javascript.module(deck, extent), types: javascript.types(deck, extent)}
    write_sealed(texts, "export", force, deck.files)
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.2000}", stacklevel=2)
    return list(texts)
