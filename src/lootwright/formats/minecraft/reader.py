"""From the files of a pack to a deck."""

from lootwright.errors import DeckError, Place, Problem, UsageError
from lootwright.formats.harvest import Harvest, never_empty
from lootwright.formats.kinds import is_loot_table
from lootwright.formats.minecraft.pack import Pack
from lootwright.formats.minecraft.pools import TableReader, reaches_itself
from lootwright.formats.minecraft.world import World
from lootwright.tables import Deck
from lootwright.tables.graph import components


def read_minecraft(path: str) -> Deck:
    pack, harvest = Pack(path), Harvest(path)
    world = World(pack, harvest.inputs)
    waiting = [name for name, file in pack.asked.items() if ":" in name or is_loot_table(pack.document(file))]
    if not waiting:
        raise UsageError(f"{path}: holds no loot tables\nA data pack has them in data/NAMESPACE/loot_table/.")
    places: dict[str, Place] = {}
    references: dict[str, list[str]] = {}
    for name in waiting:
        if name not in places:
            file = pack.table_file(name) or ""
            places[name] = Place(pack.bundle.label(file))
            with harvest.reading(name, places[name]):
                reader = TableReader(name, world, harvest.tables)
                reader.read(pack.document(file))
                references[name] = reader.references
                waiting += reader.references
    for group in components(references, lambda name: references.get(name, ())):
        if len(group) > 1 or group[0] in references.get(group[0], ()):
            for name in group:
                del harvest.tables[name]
                harvest.refuse(name, Problem(reaches_itself().cause, reaches_itself().fix, places[name]))
    for name in {name for names in references.values() for name in names} & harvest.tables.keys():
        harvest.tables[name] = never_empty(harvest.tables[name])
    harvest.inputs = dict(sorted(harvest.inputs.items()))
    deck = harvest.deck()
    if not any(name in deck.tables for name in pack.asked):
        raise DeckError(list(dict.fromkeys(deck.unreadable.values())))
    return deck
