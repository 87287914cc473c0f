"""Writes the files of an export."""

import warnings
from pathlib import Path

from lootwright.dungeon.planning.pools import POOLS, can_stock
from lootwright.errors import UsageError
from lootwright.export import csharp, javascript, lua, page
from lootwright.export.packing import pack
from lootwright.export.portability import check_portable
from lootwright.export.runtime import Extent
from lootwright.files import FilePath, file_name
from lootwright.tables import Deck
from lootwright.writing import write_sealed

_TYPES_BESIDE = {".mjs": ".d.mts", ".js": ".d.ts"}


def export_code(deck: Deck, path: FilePath, *, dungeons: bool = False, force: bool = False) -> list[Path]:
    """Write the deck with a dealer: as .cs, .lua, .luau, .mjs, .js or an .html page. Or alone, as .pack.json.

    With `dungeons`, the code can dig too. It returns the files. One that is not an export, or has been edited, is
    replaced only with `force`.
    """
    target = Path(file_name(path))
    suffix = target.suffix.lower()
    is_pack = target.name.lower().endswith(".pack.json")
    if not is_pack and suffix not in (".cs", ".lua", ".luau", ".html", *_TYPES_BESIDE):
        fix = "End it in .mjs, .js, .cs, .lua or .luau; in .html; or in .pack.json."
        raise UsageError(f"{path}: the name does not say which language to write", fix)
    if is_pack and dungeons:
        raise UsageError(f"{path}: a pack has no code", "Leave out --dungeons. Code that digs can do so from any pack.")
    if not deck.tables:
        raise UsageError("none of the deck's tables could be read", "Run lootwright check to see why.")
    check_portable(deck)
    is_unstocked = dungeons and not can_stock(deck) and suffix != ".html"
    extent = Extent.DUNGEONS if dungeons else Extent.DEALER
    if is_pack:
        texts = {target: pack(deck)}
    elif suffix == ".html":
        texts = {target: page.source(deck, target.stem, dungeons)}
    elif suffix in (".lua", ".luau"):
        texts = {target: lua.module(deck, target.stem, extent, suffix == ".luau")}
    elif suffix == ".cs":
        texts = {target: csharp.source(deck, target.stem, extent)}
    else:
        types = target.with_suffix(_TYPES_BESIDE[suffix])
        texts = {target: javascript.module(deck, extent), types: javascript.types(deck, extent)}
    write_sealed(texts, "export", force, deck.files)
    if is_unstocked:
        fix = f"Dig with empty or pools, or name a table any of {', '.join(POOLS)}."
        warnings.warn(f"The deck has no table to stock rooms from. {fix}", stacklevel=2)
    if deck.unreadable:
        warnings.warn(f"left out, since they could not be read: {', '.join(deck.unreadable):.2000}", stacklevel=2)
    return list(texts)
