"""Where a data pack keeps its tables, and the files that they refer to."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from lootwright import limits
from lootwright.errors import UsageError
from lootwright.formats.bundles import Bundle, ZipBundle
from lootwright.formats.harvest import field
from lootwright.formats.minecraft.ids import full_id, listed, missing, short_id
from lootwright.formats.minecraft.overlays import overlays
from lootwright.formats.minecraft.tags import Tags

_TABLE_FILE = re.compile(r"(?P<root>(?:.*?/)??)data/(?P<space>[^/]+)/loot_table(?P<plural>s?)/(?P<path>.+)\.json")
_RECIPE_FILE = re.compile(_TABLE_FILE.pattern.replace("loot_table", "recipe"))
_MODIFIER_FILE = re.compile(_TABLE_FILE.pattern.replace("loot_table", "loot_modifier"))
_ID = re.compile(r"[\w.-]+:[\w.-]+(?:/[\w.-]+)*")


class Pack:
    """`asked` are the tables under the path that was given. What they refer to is found in the whole pack."""

    def __init__(self, path: str) -> None:
        self.root = ""  # of the pack, inside the bundle
        self.layers = [""]  # its overlays and its root; the first to have a file gives it
        self.asked: dict[str, str] = {}  # table to file
        self._documents: dict[str, Any] = {}
        self._steps = 0
        self.tags = Tags(self._tag_document)
        if Path(path).suffix.lower() in (".zip", ".jar") and not os.path.isdir(path):
            self.bundle: Bundle = ZipBundle(path)
            names = self.bundle.names()
        else:
            self.bundle, names = _on_disk(path)
        self._names = names
        found = [match for name in names if (match := _TABLE_FILE.fullmatch(name))]
        if not found:  # loose files
            self.asked = {name[: -len(".json")]: name for name in names}
            return
        roots = sorted({match["root"] for match in found}, key=lambda root: (root.count("/"), root))
        self.root = roots[0]
        outer = re.sub("[^/]+/$", "", self.root)
        if outer != self.root and overlays(self.bundle, outer):  # only its overlays have tables
            self.root = outer
        elif len(roots) > 1 and roots[0].count("/") == roots[1].count("/"):
            raise UsageError(f"{path}: holds several data packs: {', '.join(roots[:10])}", "Give one of them.")
        self.layers = [*overlays(self.bundle, self.root), self.root]
        self.asked = {f"{each['space']}:{each['path']}": each[0] for each in self._winners_last(found)}

    def count_step(self) -> None:
        """Files that refer to each other many times over could make work without end."""
        self._steps += 1
        if self._steps > limits.PACK_STEPS:
            cause = f"expands to more than the limit of {limits.PACK_STEPS:,} entries, conditions and functions"
            raise UsageError(f"{self.bundle.path}: {cause}", "Give a part of the pack.")

    def table_file(self, name: str) -> str | None:
        return self.asked.get(name) or self._file("loot_table", name)

    def table_name(self, reference: str) -> str:
        """The deck's name for a table that another refers to."""
        name = full_id(reference)
        loose = name.partition(":")[2]
        if not self.table_file(name) and loose not in self.asked:
            raise missing("loot table", name)
        return name if self.table_file(name) else loose

    def document(self, file: str) -> Any:
        if file not in self._documents:
            self._documents[file] = self.bundle.document(file)
        return self._documents[file]

    def referred(self, kind: str, name: str) -> Any:
        """A predicate or an item modifier."""
        if not (file := self._file(kind, full_id(name))):
            raise missing(kind.replace("_", " "), full_id(name))
        return self.document(file)

    @cached_property
    def smelting(self) -> dict[str, str]:
        """What the pack's own furnace recipes make of each item."""
        made = {}
        names = self.bundle.names() if self.bundle.has(self.root + "pack.mcmeta") else ()
        found = self._winners_last([match for name in names if (match := _RECIPE_FILE.fullmatch(name))])
        for recipe in map(self.document, {each.group("space", "path"): each[0] for each in found}.values()):
            if short_id(field(recipe, "type", str, "")) == "smelting":
                result = field(recipe, "result", str | dict)
                result = result if isinstance(result, str) else result.get("item") or field(result, "id", str)
                for each in listed(recipe.get("ingredient")):
                    given = each if isinstance(each, str) else field(each, "item", str, None)
                    for item in self.tags.members("item", given or "#" + field(each, "tag", str)):
                        made[item] = full_id(result)
        return made

    @property
    def has_loot_modifiers(self) -> bool:
        """Forge's and NeoForge's, which change drops outside the tables."""
        return any(
            self._file("loot_modifier", f"{each}:global_loot_modifiers") for each in ("forge", "neoforge")
        ) or any(_MODIFIER_FILE.match(name) for name in self._names)

    def _tag_document(self, kind: str, name: str) -> Any:
        self.count_step()
        file = self._file(f"tags/{kind}", name)
        return self.document(file) if file else None

    def _winners_last(self, files: list[re.Match[str]]) -> list[re.Match[str]]:
        """Within a layer, the newer folder's name wins."""
        ranks = {layer: rank for rank, layer in enumerate(reversed(self.layers))}
        files = [each for each in files if each["root"] in ranks]
        return sorted(files, key=lambda each: (ranks[each["root"]], not each["plural"]))

    def _file(self, kind: str, name: str) -> str | None:
        """Folders had plural names before 1.21."""
        if not _ID.fullmatch(name) or ".." in name:
            return None
        space, _, path = name.partition(":")
        files = (f"{layer}data/{space}/{kind}{plural}/{path}.json" for layer in self.layers for plural in ("", "s"))
        return next(filter(self.bundle.has, files), None)


def _on_disk(path: str) -> tuple[Bundle, list[str]]:
    """A path inside a pack gives the whole pack, and the names of the files under that path."""
    target = Path(os.path.abspath(path))
    names = [f"{target.as_posix()}/{each}" for each in Bundle(path).names()] if target.is_dir() else [target.as_posix()]
    root = target if target.is_dir() else target.parent
    for name in names:
        if match := _TABLE_FILE.fullmatch(name):
            root = min(root, Path(match["root"]), key=lambda each: len(each.parts))
            break
    shown = os.path.normpath(os.path.join(path, os.path.relpath(root, target)))
    return Bundle(shown), [name[len(root.as_posix()) :].lstrip("/") for name in names]
