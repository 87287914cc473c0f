"""A data pack as the game sees it, with the packs that lie under it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from lootwright import limits
from lootwright.errors import UsageError
from lootwright.formats.harvest import field
from lootwright.formats.minecraft.ids import full_id, listed, missing, short_id
from lootwright.formats.minecraft.layout import File, Layout
from lootwright.formats.minecraft.overlays import Version
from lootwright.formats.minecraft.tags import Tags


class Pack:
    """Each of `bases` lies over those before it. `asked` are the tables under the path that was given."""

    def __init__(self, path: str, bases: Sequence[str] = (), version: Version | None = None) -> None:
        self.top = Layout(path, version)
        self.layouts = [self.top, *map(_base, reversed(bases))]  # the first to have a file gives it
        self.asked = self.top.tables or ({} if bases and self.top.has_data else self.top.loose)
        self.documents: dict[File, Any] = {}
        self.consulted: dict[File, None] = {}  # the files that went into the tables, beside their own
        self.tags = Tags(self._tag_documents)
        self._steps = 0

    @property
    def tables_beneath(self) -> list[str]:
        """The bases' other tables. They are in the deck too, unless only a part of the pack was given."""
        layouts = self.layouts[1:] if self.top.is_whole and self.top.has_data else []
        return [name for layout in layouts for name in layout.tables if name not in self.asked]

    def count_step(self) -> None:
        """Files that refer to each other many times over could make work without end."""
        self._steps += 1
        if self._steps > limits.PACK_STEPS:
            cause = f"expands to more than the limit of {limits.PACK_STEPS:,} entries, conditions and functions"
            raise UsageError.at(self.top.bundle.path, cause, "Give a part of the pack.")

    def table_file(self, name: str) -> File | None:
        return self.asked.get(name) or self._file("loot_table", name)

    def table(self, name: str) -> Any:
        """One that is read as a part of another."""
        if not (file := self.table_file(name)):
            raise missing("loot table", name)
        self.consulted[file] = None
        return self.document(file)

    def table_name(self, reference: str) -> str:
        """The deck's name for a table that another refers to."""
        name = full_id(reference)
        if self.table_file(name):
            return name
        if (loose := name.partition(":")[2]) not in self.asked:
            raise missing("loot table", name)
        return loose

    def document(self, file: File) -> Any:
        if file not in self.documents:
            self.documents[file] = file.layout.bundle.document(file.name)
        return self.documents[file]

    def referred(self, name: str, *kinds: str) -> Any:
        """A predicate, an item modifier or a number provider."""
        for kind in kinds:
            if file := self._file(kind, full_id(name)):
                self.consulted[file] = None
                return self.document(file)
        raise missing(kinds[0].replace("_", " "), full_id(name))

    def each_of(self, kind: str, value: Any) -> list[Any]:
        """Since 26.3, one thing or a #tag may stand for a list."""
        return self.tags.members(kind, value) if isinstance(value, str) and value.startswith("#") else listed(value)

    def smelted(self, item: str) -> str | None:
        """What the packs' own furnace recipes make of it."""
        if item not in self._smelting:
            return None
        made, recipe = self._smelting[item]
        self.consulted[recipe] = None
        return made

    @property
    def has_loot_modifiers(self) -> bool:
        """Forge's and NeoForge's, which change drops outside the tables."""
        lists = (self._file("loot_modifier", f"{each}:global_loot_modifiers") for each in ("forge", "neoforge"))
        return any(lists) or any(layout.files("loot_modifier", anywhere=False) for layout in self.layouts)

    @cached_property
    def _smelting(self) -> dict[str, tuple[str, File]]:
        made = {}
        recipes = {name: file for layout in reversed(self.layouts) for name, file in layout.files("recipe").items()}
        for file in recipes.values():
            if b"smelting" not in file.layout.bundle.read(file.name):
                continue
            if short_id(field(recipe := self.document(file), "type", str, "")) == "smelting":
                result = field(recipe, "result", str | dict)
                result = result if isinstance(result, str) else result.get("item") or field(result, "id", str)
                for each in listed(recipe.get("ingredient")):
                    if isinstance(each, dict):
                        each = each.get("item") or ("tag" in each and f"#{each['tag']}")
                    for item in self.tags.known("item", each)[0] if isinstance(each, str) else ():
                        made[item] = full_id(result), file
        return made

    def _tag_documents(self, kind: str, name: str) -> list[Any]:
        self.count_step()
        files = [file for layout in reversed(self.layouts) if (file := layout.file(f"tags/{kind}", name))]
        self.consulted |= dict.fromkeys(files)
        return [self.document(file) for file in files]

    def _file(self, kind: str, name: str) -> File | None:
        return next((file for layout in self.layouts if (file := layout.file(kind, name))), None)


def _base(path: str) -> Layout:
    if not os.path.exists(path):
        raise UsageError.at(path, "there is no such file", "Check the path that was given as a base.")
    if not (layout := Layout(path)).has_data:
        fix = "A base is a folder, zip or jar with data/NAMESPACE/ in it. For the game, take the client's jar."
        raise UsageError.at(path, "not a data pack", fix)
    return layout
