"""A zip that overrides the changed tables of a pack which must not be touched: a zip, a jar or a base."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lootwright.advice import Advice, SetOption, joined
from lootwright.errors import UsageError
from lootwright.formats.bundles import ZipBundle, parse_json
from lootwright.formats.drafts import Rewrite
from lootwright.formats.minecraft.layout import METADATA, File
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.packaging import era_of, mark_of, metadata, versions_of, zipped


def override(pack: Pack, path: str, bases: Sequence[str], files: Mapping[File, bytes]) -> Rewrite:
    """It lies beside the pack. One that is there from before keeps its tables."""
    top = pack.top
    if isinstance(top.bundle, ZipBundle) and "overrides" in mark_of(top.bundle):  # that zip itself is being changed
        target, members = path, _members(top.bundle)
    else:
        original = Path(top.location)
        target = str(original.with_name(f"{original.stem if top.is_zip else original.name}-tuned.zip"))
        members = _earlier(target, original.name)
        bases = [*bases, path]
        for file, data in files.items():
            earlier = members.get(top.path_of(file))
            if earlier and _is_lost(pack.document(file), parse_json(earlier, target), parse_json(data, target)):
                given = joined(" ", [SetOption("base", example=each) for each in bases])
                source = Advice(f"read from: {target} ", given, page=f"open {target} with this pack under it.")
                cause = f"{target} holds an earlier change to {top.path_of(file)}, which these odds leave out"
                raise UsageError(cause, Advice("Nothing was written. To keep that change, ", source))
        versions = versions_of(pack, era_of(pack, next(iter(files))))
        description = f"Tuned loot tables for {original.name}"
        members.setdefault(METADATA, metadata(versions, description, overrides=original.name))
    members |= {top.path_of(file): data for file, data in files.items()}
    note = (
        f"{Path(target).name} overrides the changed tables. Put it in a world's datapacks folder, above their own pack."
    )
    return Rewrite({target: zipped(members)}, target, {"base": list(bases)}, [note])


def _earlier(target: str, original: str) -> dict[str, bytes]:
    if not os.path.lexists(target) or (os.path.isfile(target) and not os.path.getsize(target)):
        return {}
    with suppress(UsageError):
        if mark_of(bundle := ZipBundle(target)).get("overrides") == original:
            return _members(bundle)
    raise UsageError(f"{target} holds something other than changes to {original}", "Nothing was written. Move it away.")


def _members(bundle: ZipBundle) -> dict[str, bytes]:
    return {name: bundle.read(name) for name in bundle.members if not name.endswith("/")}


def _is_lost(original: Any, earlier: Any, new: Any) -> bool:
    """Whether the earlier version changed something that the new one neither keeps nor sets again."""
    if earlier in (original, new):
        return False
    if isinstance(earlier, dict) and isinstance(new, dict):
        before = original if isinstance(original, dict) else {}
        return any(_is_lost(before.get(key), earlier.get(key), new.get(key)) for key in earlier | new | before)
    if isinstance(earlier, list) and isinstance(new, list):
        if len(earlier) != len(new):
            return True
        is_aligned = isinstance(original, list) and len(original) == len(new)
        return any(map(_is_lost, original if is_aligned else [None] * len(new), earlier, new))
    return bool(new == original)
