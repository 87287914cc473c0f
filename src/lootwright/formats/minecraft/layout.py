"""Where one data pack keeps its files: in a folder, a zip or a mod's checkout, with or without overlays."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lootwright.errors import UsageError
from lootwright.formats.bundles import Bundle, ZipBundle
from lootwright.formats.minecraft.overlays import Version, overlays

METADATA = "pack.mcmeta"
_FILE = r"(?P<root>(?:.*?/)??)data/(?P<space>[^/]+)/KIND(?P<plural>s?)/(?P<path>.+)\.json"
_TABLE_FILE = re.compile(_FILE.replace("KIND", "loot_table"))
_ANY_FILE = re.compile(_FILE.replace("KIND", "[^/]+?"))
_BUILT_TOGETHER = ("src/main/resources/", "src/generated/resources/", "src/main/generated/")  # into a mod's jar
_CHECKOUT = re.compile(rf"((?:.*/)?)(?:{'|'.join(_BUILT_TOGETHER)})")
_ID = re.compile(r"[\w.-]+:[\w.-]+(?:/[\w.-]+)*")


class File(NamedTuple):
    layout: "Layout"
    name: str  # in the bundle

    @property
    def label(self) -> str:
        return self.layout.bundle.label(self.name)


class Layout:
    """`tables` are those under the path that was given. Other files are looked for in the whole pack."""

    def __init__(self, path: str, version: Version | None = None) -> None:
        if Path(path).suffix.lower() in (".zip", ".jar") and not os.path.isdir(path):
            self.bundle: Bundle = ZipBundle(path)
            self._given = self.bundle.names()
        else:
            self.bundle, self._given = _on_disk(path)
        found = [match for name in self._given if (match := _TABLE_FILE.fullmatch(name))]
        self.has_data = bool(found) or any(map(_ANY_FILE.fullmatch, self._given))
        self.roots = self._roots(path, found or filter(None, map(_ANY_FILE.fullmatch, self._given)))
        self.layers = [it for root in self.roots for it in (*overlays(self.bundle, root, version), root)]  # first wins
        self.tables = self._by_id(found)
        self.loose = {} if found else {name.removesuffix(".json"): File(self, name) for name in self._given}
        place = self.bundle.label(self.roots[0].removesuffix(_BUILT_TOGETHER[0]))
        self.location = os.path.abspath(path if self.is_zip else place)
        self.is_whole = self.is_zip or not any(
            Path(os.path.abspath(path)).is_relative_to(os.path.abspath(self.bundle.label(f"{layer}data")))
            for layer in self.layers
        )

    @property
    def is_zip(self) -> bool:
        return isinstance(self.bundle, ZipBundle)

    def file(self, kind: str, name: str) -> File | None:
        """Folders had plural names before 1.21."""
        if not _ID.fullmatch(name) or ".." in name:
            return None
        space, _, path = name.partition(":")
        files = (f"{layer}data/{space}/{kind}{plural}/{path}.json" for layer in self.layers for plural in ("", "s"))
        return next((File(self, each) for each in files if self.bundle.has(each)), None)

    def files(self, kind: str, *, anywhere: bool = True) -> dict[str, File]:
        """All of one kind, by id: in the whole pack, or else only under the path that was given."""
        pattern = re.compile(_FILE.replace("KIND", kind))
        names = self._everything if anywhere else self._given
        return self._by_id(match for name in names if kind in name and (match := pattern.fullmatch(name)))

    def root_file(self, name: str) -> File | None:
        return next((File(self, root + name) for root in self.roots if self.bundle.has(root + name)), None)

    def path_of(self, file: File) -> str:
        """Where a file belongs in a pack that has this one's overlays."""
        if file.layout is self:
            return next(file.name.removeprefix(root) for root in self.roots if file.name.startswith(root))
        return next(file.name.removeprefix(each) for each in file.layout.layers if file.name.startswith(each))

    @cached_property
    def _everything(self) -> list[str]:
        if self.is_zip or not self.has_data:
            return self._given
        folders = [f"{layer}data/" for layer in self.layers]
        return [folder + name for folder in folders for name in Bundle(self.bundle.label(folder)).names()]

    def _roots(self, path: str, files: Iterable[re.Match[str]]) -> list[str]:
        roots = sorted({match["root"] for match in files}, key=lambda root: (root.count("/"), root)) or [""]
        outer = re.sub("[^/]+/$", "", roots[0])
        if outer != roots[0] and overlays(self.bundle, outer):  # only its overlays have tables
            return [outer]
        nearest = [root for root in roots if root.count("/") == roots[0].count("/")]
        checkouts = {match[1] for root in nearest if (match := _CHECKOUT.fullmatch(root))}
        if len(checkouts or nearest) > 1:
            raise UsageError.at(path, f"holds several data packs: {', '.join(roots[:10])}", "Give one of them.")
        return [checkout + each for checkout in checkouts for each in _BUILT_TOGETHER] or nearest

    def _by_id(self, files: Iterable[re.Match[str]]) -> dict[str, File]:
        """Within a layer, the newer folder's name wins."""
        ranks = {layer: rank for rank, layer in enumerate(reversed(self.layers))}
        held = [each for each in files if each["root"] in ranks]
        held.sort(key=lambda each: (ranks[each["root"]], not each["plural"]))
        return {f"{each['space']}:{each['path']}": File(self, each[0]) for each in held}


def _on_disk(path: str) -> tuple[Bundle, list[str]]:
    """A path inside a pack gives the whole pack, and the names of the files under that path."""
    target = Path(os.path.abspath(path))
    names = [f"{target.as_posix()}/{each}" for each in Bundle(path).names()] if target.is_dir() else [target.as_posix()]
    root = target if target.is_dir() else target.parent
    if match := next(filter(None, map(_TABLE_FILE.fullmatch, names)), None):
        checkout = _CHECKOUT.fullmatch(match["root"])
        root = min(root, Path(checkout[1] if checkout else match["root"]), key=lambda each: len(each.parts))
    shown = os.path.normpath(os.path.join(path, os.path.relpath(root, target)))
    start = len(root.as_posix())
    return Bundle(shown), [name[start:].lstrip("/") for name in names]
