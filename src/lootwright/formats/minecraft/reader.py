"""From the files of a pack to a deck."""

import os
import re
from collections.abc import Iterator, Sequence

from lootwright import limits
from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.files import read_bytes
from lootwright.formats.bundles import Bundle
from lootwright.formats.harvest import Harvest, never_empty, some_of
from lootwright.formats.minecraft.layout import METADATA
from lootwright.formats.minecraft.overlays import Version
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.pools import LOAD_CONDITIONS, Provenance, TableReader, reaches_itself
from lootwright.formats.minecraft.world import World
from lootwright.formats.options import ReaderOptions
from lootwright.tables import Deck, Entry
from lootwright.tables.deck import Layer
from lootwright.tables.graph import components, is_cycle
from lootwright.tables.origin import Source

_IN_PACK = re.compile(r"/data/[^/]+/loot_tables?/")
_IN_ZIP = re.compile(rb"data/[\w.-]+/loot_tables?/")
_CLUE = re.compile(rb"pools|random_sequence|minecraft:")


def claims(path: str, document: object) -> bool:
    if os.path.isdir(path):
        folder = Bundle(path)
        names = folder.names()
        is_pack = folder.has(METADATA) or any(claims(folder.label(name), None) for name in names)
        return is_pack or any(folder.holds(names, is_loot_table, clue=_CLUE))
    if path.lower().endswith(".zip"):  # its members' names are in it as plain text
        return _IN_ZIP.search(read_bytes(path, limits.ZIP_BYTES)) is not None
    return is_loot_table(document) or _IN_PACK.search(os.path.abspath(path).replace(os.sep, "/")) is not None


def is_loot_table(document: object) -> bool:
    """One that drops nothing may have only a type."""
    if not isinstance(document, dict):
        return False
    is_bare = str(document.get("type")).startswith("minecraft:") and len(document) == 1
    pools = document.get("pools")  # a gacha's own file has them too, but not with entries of a type
    has_pools = isinstance(pools, list) and (not pools or any(map(_is_pool, pools)))
    return is_bare or has_pools or "random_sequence" in document


def _is_pool(pool: object) -> bool:
    entries = pool.get("entries") if isinstance(pool, dict) else None
    return isinstance(entries, list) and all(isinstance(each, dict) and "type" in each for each in entries[:1])


def read(path: str, options: ReaderOptions) -> Deck:
    return Reading(path, options.base).deck


class PackHarvest(Harvest):
    """The source of a deck that was read from a pack."""


class Reading:
    """A pack's deck, with what a writer needs to know of where it came from. The deck itself keeps none of that."""

    def __init__(self, path: str, bases: Sequence[str], version: Version | None = None) -> None:
        self.pack = pack = Pack(path, bases, version)
        self.harvest = harvest = PackHarvest(path)
        self.world = World(pack, harvest.inputs)
        self.provenance: dict[Entry, Provenance] = {}
        self.references: dict[str, list[str]] = {}
        self.conditional: list[str] = []
        own = [name for name, file in pack.asked.items() if ":" in name or is_loot_table(pack.document(file))]
        if not (wanted := own + pack.tables_beneath):
            raise UsageError.at(path, "holds no loot tables", "A data pack has them in data/NAMESPACE/loot_table/.")
        self._read_tables(list(wanted))
        harvest.whole_weights = set(harvest.tables) - self._shares()
        harvest.inputs = dict(sorted(harvest.inputs.items()))
        harvest.remarks += self._remarks()
        self.deck = deck = harvest.deck()
        if not any(name in deck.tables for name in own or wanted):
            raise DeckError(list(dict.fromkeys(deck.unreadable.values())))
        if bases:  # their tables are not on top, and their files are among the deck's
            beneath = [Layer({}, {}, {}, Source(each)) for each in bases]
            on_top = {name: deck.tables[name] for name in own if name in deck.tables}
            self.deck = Deck(on_top, include=[*beneath, deck], source=harvest)

    def _read_tables(self, waiting: list[str]) -> None:
        harvest, places = self.harvest, dict[str, Place]()
        for name in waiting:
            if name not in places and (file := self.pack.table_file(name)):
                places[name] = Place(file.label)
                with harvest.reading(name, places[name]):
                    reader = TableReader(name, self.world, harvest.tables)
                    reader.read(self.pack.document(file))
                    if self.pack.document(file).keys() & LOAD_CONDITIONS:
                        self.conditional.append(name)
                    self.provenance |= reader.provenance
                    self.references[name] = reader.references
                    waiting += reader.references

        def children(name: str) -> list[str]:
            return self.references.get(name, [])

        for group in components(self.references, children):
            if is_cycle(group, children):
                for name in group:
                    del harvest.tables[name]
                    harvest.refuse(name, Problem(reaches_itself().cause, reaches_itself().fix, places[name]))
        for name in {name for names in self.references.values() for name in names} & harvest.tables.keys():
            harvest.tables[name] = never_empty(harvest.tables[name])

    def _shares(self) -> set[str]:
        """The helpers whose weights are the chances of functions, and not weights in the file."""
        helpers = ((name, table.entries[0]) for name, table in self.harvest.tables.items() if "#" in name)
        return {name for name, first in helpers if self.provenance.get(first) == Provenance()}

    def _remarks(self) -> Iterator[str]:
        pack, world = self.pack, self.world
        if pack.has_loot_modifiers:
            yield "The pack has global loot modifiers, which are not in these odds."
        if self.conditional:
            yield f"Took the load conditions of {some_of(self.conditional)} to hold."
        if world.switches:
            yield f"Some tables test tags not fully in the pack. These are false unless set: {some_of(world.switches)}."
        if world.mods_switches:
            yield f"Took mods' conditions for switches, false unless set: {some_of(world.mods_switches)}."
        if pack.tags.assumed:
            yield f"Took {some_of(pack.tags.assumed)} to have only the members that the pack lists."
