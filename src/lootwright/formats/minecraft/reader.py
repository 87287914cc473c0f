"""From the files of a pack to a deck."""

import os
import re

from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.formats.bundles import Bundle
from lootwright.formats.harvest import Harvest, never_empty, some_of
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.pools import LOAD_CONDITIONS, TableReader, reaches_itself
from lootwright.formats.minecraft.world import World
from lootwright.formats.options import ReaderOptions
from lootwright.tables import Deck
from lootwright.tables.graph import components, is_cycle

_IN_PACK = re.compile(r"/data/[^/]+/loot_tables?/")


def claims(path: str, document: object) -> bool:
    if os.path.isdir(path):
        folder = Bundle(path)
        names = folder.names()
        return any(claims(folder.label(name), None) for name in names) or any(folder.holds(names, is_loot_table))
    return is_loot_table(document) or _IN_PACK.search(os.path.abspath(path).replace(os.sep, "/")) is not None


def is_loot_table(document: object) -> bool:
    """One that drops nothing may have only a type."""
    if not isinstance(document, dict):
        return False
    is_bare = str(document.get("type")).startswith("minecraft:") and len(document) == 1
    return is_bare or "pools" in document or "random_sequence" in document


def read(path: str, options: ReaderOptions) -> Deck:
    pack, harvest = Pack(path), Harvest(path)
    world = World(pack, harvest.inputs)
    waiting = [name for name, file in pack.asked.items() if ":" in name or is_loot_table(pack.document(file))]
    if not waiting:
        raise UsageError(f"{path}: holds no loot tables", "A data pack has them in data/NAMESPACE/loot_table/.")
    places: dict[str, Place] = {}
    references: dict[str, list[str]] = {}
    conditional = []
    for name in waiting:
        if name not in places:
            file = pack.table_file(name) or ""
            places[name] = Place(pack.bundle.label(file))
            with harvest.reading(name, places[name]):
                reader = TableReader(name, world, harvest.tables)
                reader.read(pack.document(file))
                if pack.document(file).keys() & LOAD_CONDITIONS:
                    conditional.append(name)
                references[name] = reader.references
                waiting += reader.references

    def children(name: str) -> list[str]:
        return references.get(name, [])

    for group in components(references, children):
        if is_cycle(group, children):
            for name in group:
                del harvest.tables[name]
                harvest.refuse(name, Problem(reaches_itself().cause, reaches_itself().fix, places[name]))
    for name in {name for names in references.values() for name in names} & harvest.tables.keys():
        harvest.tables[name] = never_empty(harvest.tables[name])
    harvest.inputs = dict(sorted(harvest.inputs.items()))
    if pack.has_loot_modifiers:
        harvest.remarks.append("The pack has global loot modifiers, which are not in these odds.")
    if conditional:
        harvest.remarks.append(f"Took the load conditions of {some_of(conditional)} to hold.")
    if world.switches:
        harvest.remarks.append(f"Tags that are not all here are inputs, false unless set: {some_of(world.switches)}.")
    if pack.tags.assumed:
        harvest.remarks.append(f"Took {some_of(pack.tags.assumed)} to have only the members that the pack lists.")
    deck = harvest.deck()
    if not any(name in deck.tables for name in pack.asked):
        raise DeckError(list(dict.fromkeys(deck.unreadable.values())))
    return deck
