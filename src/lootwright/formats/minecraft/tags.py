"""Tags: named sets of ids. The game merges the files of all its packs, so one pack may hold only part of a tag."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from lootwright.advice import Advice, SetOption
from lootwright.formats.harvest import Unreadable, field
from lootwright.formats.minecraft.ids import full_id, listed, missing

_LOADERS = ("c:", "forge:", "neoforge:", "fabric:")  # namespaces that all mods add to


class _Members(NamedTuple):
    ids: dict[str, None]
    absent: dict[str, None]  # the tags among them that have no file here
    shared: dict[str, bool]  # those that other packs may fill too, and whether the file shows that it only adds


class Tags:
    """`documents` gives the files for a kind of tag and an id, from the lowest pack up."""

    def __init__(self, documents: Callable[[str, str], list[Any]]) -> None:
        self._documents = documents
        self._resolved: dict[tuple[str, str], _Members] = {}
        self.assumed: dict[str, None] = {}  # tags that were taken as whole, though the base game may have them too

    def members(self, kind: str, names: Any) -> list[str]:
        """All the ids that an id, a #tag or a list of them stands for."""
        found = self._gather(kind, listed(names))
        if found.absent:
            raise missing(f"{kind} tag", next(iter(found.absent)))
        for name, only_adds in found.shared.items():
            if only_adds:
                listing = ', or list all its members, with "replace": true.'
                fix = Advice("Give the pack that has the rest with ", SetOption("base"), listing)
                raise Unreadable(f'the pack only adds to the {kind} tag "{name}", and the rest is not here', fix)
            self.assumed[name] = None
        return list(found.ids)

    def known(self, kind: str, name: str) -> tuple[list[str], bool]:
        """Those of a tag's members that are here, and whether that is all of them."""
        found = self._gather(kind, [name])
        return list(found.ids), not (found.absent or found.shared)

    def _gather(self, kind: str, values: list[Any]) -> _Members:
        found = _Members({}, {}, {})
        for each in values:
            name = each if isinstance(each, str) else field(each, "id", str)
            if not name.startswith("#"):
                found.ids[full_id(name)] = None
                continue
            tag = full_id(name[1:])
            if documents := self._documents(kind, tag):
                inner = self._resolve(kind, tag, documents)
                found.ids.update(inner.ids)
                found.absent.update(inner.absent)
                found.shared.update(inner.shared)
            elif isinstance(each, str) or field(each, "required", bool, True):
                found.absent[f"#{tag}"] = None
        return found

    def _resolve(self, kind: str, tag: str, documents: list[Any]) -> _Members:
        if (kind, tag) not in self._resolved:
            replacing = [at for at, each in enumerate(documents) if field(each, "replace", bool, False)]
            found = _Members({}, {}, {})
            for document in documents[max(replacing, default=0) :]:
                added = self._gather(kind, field(document, "values", list))
                removed = self._gather(kind, field(document, "remove", list, []))  # Forge's and NeoForge's
                found = _Members(
                    {each: None for each in found.ids | added.ids if each not in removed.ids},
                    found.absent | added.absent | removed.absent,
                    found.shared | added.shared | removed.shared,
                )
            is_shared = tag.startswith(_LOADERS) or (tag.startswith("minecraft:") and not self._has_base_game)
            if is_shared and not replacing:
                is_all_modded = not any(each.startswith("minecraft:") for each in found.ids)
                found.shared[f"#{tag}"] = "replace" in documents[0] or is_all_modded
            self._resolved[kind, tag] = found
        return self._resolved[kind, tag]

    @cached_property
    def _has_base_game(self) -> bool:
        """No pack that lies over the game has a reason to say that oak planks are planks."""
        planks = self._documents("item", "minecraft:planks")
        return any("minecraft:oak_planks" in field(each, "values", list, []) for each in planks)
