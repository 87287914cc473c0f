"""Which table a result links to."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from lootwright.formats.foundry.storage import Storage, Stored, odds_keys
from lootwright.formats.harvest import Unreadable, field

_FORMER_IDS = (("flags", "core", "sourceId"), ("_stats", "compendiumSource"), ("_stats", "exportSource", "uuid"))


class Link(NamedTuple):
    """To a document of the world, or of a compendium. Before version 13, the type of the latter is not stated."""

    pack: str
    kind: str
    identity: str

    @property
    def uuid(self) -> str:
        return ".".join(filter(None, (self.pack and f"Compendium.{self.pack}", self.kind, self.identity)))


def link_of(result: Any) -> Link | None:
    """A result that was turned into text keeps its old link, which Foundry does not follow."""
    kind = result.get("type")
    if kind in (0, "0", "text"):
        return None
    if uuid := field(result, "documentUuid", str, ""):
        *path, identity = uuid.split(".")
        pack, path = (".".join(path[1:3]), path[3:]) if path[:1] == ["Compendium"] else ("", path)
        return Link(pack, ".".join(path), identity)
    collection = str(result.get("documentCollection") or result.get("collection") or "")
    identity = str(result.get("documentId") or result.get("resultId") or "")
    if kind is None:
        return None
    return Link(collection, "", identity) if "." in collection else Link("", collection, identity)


class Links:
    """Finds a table by id, or by name, since an export loses its id."""

    def __init__(self, tables: dict[str, Stored], storage: Storage) -> None:
        self.tables, self.storage, self.pack_types = tables, storage, storage.pack_types
        self.by_id, self.by_former_id, self.by_title = (defaultdict[object, list[str]](list) for _ in range(3))
        for name, table in tables.items():
            self.by_id[str(table.document.get("_id"))].append(name)
            self.by_title[title_of(table)].append(name)
            for identity in _former_ids(table.document):
                self.by_former_id[identity].append(name)

    def target(self, result: dict[str, Any], title: str, holder: Stored) -> str | None:
        """None if the result is not a table."""
        if (link := link_of(result)) is None:
            return None
        kind = link.kind or self.pack_types.get(link.pack, "")
        if kind not in ("", "RollTable"):  # ids are unique only within one type of document
            return None
        found = self.by_id.get(link.identity) or self.by_former_id.get(link.identity)
        if not found and not kind and not re.search(r"(?i)(?:\b|_|roll)tables?(?:\b|_)", link.pack.rpartition(".")[2]):
            return None  # only the compendium's name is left to hint at what it holds
        if not (found := found or self.by_title.get(title)):
            fix = "Export that table too, put the files in one folder, and give the folder."
            raise Unreadable(f'it links to the table "{title}" ({link.identity}), which is not here', fix)
        return found[0] if len(found) == 1 else self._nearest(found, link, holder, title)

    def _nearest(self, found: list[str], link: Link, holder: Stored, title: str) -> str:
        """One in the pack that the link names, or else in the holder's own."""
        named = [name for name in found if self.storage.pack_id(self.tables[name].spot) == link.pack.rpartition(".")[2]]
        found = named or found
        found = [name for name in found if self.tables[name].spot.pack == holder.spot.pack] or found
        if any(odds_keys(self.tables[name]) != odds_keys(self.tables[found[0]]) for name in found[1:]):
            raise Unreadable(f'it links to "{title}", and several tables have that name or id', "Rename all but one.")
        return found[0]


def title_of(table: Stored) -> str:
    return str(table.document.get("name") or "").strip() or "table"


def _former_ids(document: dict[str, Any]) -> set[str]:
    found = set()
    for path in _FORMER_IDS:
        value: Any = document
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str):
            found.add(value.rpartition(".")[2])
    return found
