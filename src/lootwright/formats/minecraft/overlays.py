"""Overlays: folders in a data pack whose files take the place of its own, in some versions of the game."""

import re
from math import inf
from typing import Any

from lootwright.errors import DeckError, Place, Problem
from lootwright.formats.bundles import Bundle, parse_json
from lootwright.formats.harvest import Unreadable, field

Version = tuple[float, float]  # a pack format's major and minor numbers

_FOLDER = re.compile(r"[\w-][\w.-]*", re.ASCII)


def overlays(bundle: Bundle, root: str) -> list[str]:
    """Those that hold in the newest version that the pack supports. The one that wins comes first."""
    name = root + "pack.mcmeta"
    data = bundle.read(name) if bundle.has(name) else b""
    if b'"overlays"' not in data:  # the rest of the file has no bearing on the odds
        return []
    meta = parse_json(data, bundle.label(name))
    try:
        entries = field(field(meta, "overlays", dict, {}), "entries", list, [])
        newest = newest_supported(meta)
        folders = []
        for entry in entries:
            first, last = _span(entry, "formats")
            if not _FOLDER.fullmatch(folder := field(entry, "directory", str)):
                raise Unreadable(f'an overlay\'s "directory" cannot be {folder!r:.40}', "Name a folder of the pack.")
            if first <= newest <= last:
                folders.append(f"{root}{folder}/")
    except Unreadable as error:
        raise DeckError([Problem(error.cause, error.fix, Place(bundle.label(name)))]) from None
    return folders[::-1]


def newest_supported(meta: Any) -> Version:
    return _span(field(meta, "pack", dict), "supported_formats", "pack_format")[1]


def _span(holder: Any, *older_keys: str) -> tuple[Version, Version]:
    """The first and last version. `min_format` and `max_format` have taken over from the older keys."""
    if field(holder, "max_format", int | list, None) is not None:
        return _version(field(holder, "min_format", int | list), 0), _version(holder["max_format"], inf)
    key = next((key for key in older_keys if key in holder), older_keys[-1])
    match field(holder, key, int | list | dict):
        case [first, last] | {"min_inclusive": first, "max_inclusive": last}:
            return _version(first, 0), _version(last, inf)
        case only:
            return _version(only, 0), _version(only, inf)


def _version(given: Any, unstated_minor: float) -> Version:
    match given:
        case int(major) | [int(major)]:
            return major, unstated_minor
        case [int(major), int(minor)]:
            return major, minor
    raise Unreadable(f"a pack format cannot be {given!r:.40}", "Correct the file.")
