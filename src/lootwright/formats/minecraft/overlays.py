"""Overlays: folders in a data pack whose files take the place of its own, in some versions of the game."""

import re
from math import inf
from typing import Any

from lootwright.errors import DeckError, Place, Problem
from lootwright.formats.bundles import Bundle, parse_json
from lootwright.formats.harvest import Unreadable, field

Version = tuple[float, float]  # a pack format's major and minor numbers
Span = tuple[Version, Version]

_FOLDER = re.compile(r"[\w-][\w.-]*", re.ASCII)


def overlays(bundle: Bundle, root: str, version: Version | None = None) -> list[str]:
    """Those that hold in a version, by default the newest that the pack supports. The one that wins comes first."""
    supported, spans = _read(bundle, root)
    return [f"{root}{folder}/" for folder, (first, last) in spans[::-1] if first <= (version or supported[1]) <= last]


def declared(bundle: Bundle, root: str) -> list[str]:
    return [folder for folder, _ in _read(bundle, root)[1]]


def older_versions(bundle: Bundle, root: str) -> list[Version]:
    """One for each other set of overlays that holds in some version which the pack supports."""
    (first, last), spans = _read(bundle, root)
    starts = {first, *(start for _, (start, _) in spans), *((end[0] + 1, 0) for _, (_, end) in spans)}
    sets = {tuple(overlays(bundle, root, each)): each for each in sorted(starts) if first <= each <= last}
    return [version for held, version in sets.items() if list(held) != overlays(bundle, root)]


def _read(bundle: Bundle, root: str) -> tuple[Span, list[tuple[str, Span]]]:
    """The versions of the pack, and of each overlay."""
    name = root + "pack.mcmeta"
    data = bundle.read(name) if bundle.has(name) else b""
    if b'"overlays"' not in data:  # the rest of the file has no bearing on the odds
        return ((0, 0), (0, 0)), []
    meta = parse_json(data, bundle.label(name))
    try:
        entries = field(field(meta, "overlays", dict, {}), "entries", list, [])
        supported, spans = _supported(meta), []
        for entry in entries:
            span = _span(entry, "formats")
            if not _FOLDER.fullmatch(folder := field(entry, "directory", str)):
                raise Unreadable(f'an overlay\'s "directory" cannot be {folder!r:.40}', "Name a folder of the pack.")
            spans.append((folder, span))
    except Unreadable as error:
        raise DeckError([Problem(error.cause, error.fix, Place(bundle.label(name)))]) from None
    return supported, spans


def newest_supported(meta: Any) -> Version:
    return _supported(meta)[1]


def _supported(meta: Any) -> Span:
    return _span(field(meta, "pack", dict), "supported_formats", "pack_format")


def _span(holder: Any, *older_keys: str) -> Span:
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
