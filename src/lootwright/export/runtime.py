"""The dealer's own source, translated."""

from enum import IntEnum
from functools import cache
from pathlib import Path

from lootwright.export.translator import Boundary, Sources, Tree, translate


class Extent(IntEnum):
    """How much of the product an export holds. Each has all of those before it."""

    DEALER = 0
    DUNGEONS = 1
    MAPS = 2  # a dungeon's drawing and key, for a page


PUBLIC = ("Drop", "LootwrightError", "UsageError", "RollError", "EndlessRoll", "SaveError", "DungeonError")

# What the faces call.
_ROOTS = {
    "export.packs": ["loaded", "GameDeck.__init__", "GameDeck.program", "GameDeck.extended"],
    "export.unpacking": ["damaged"],
    "dealing.dealer": [
        *["Dealer._start", "Dealer._deal", "Dealer.fork", "Dealer._kept_forks", "Dealer.left", "Dealer.misses"],
        *["Dealer.put_back", "Dealer.refill", "Dealer.override", "Dealer.force", "Dealer.lift", "Dealer.weight"],
        *["Dealer._assign", "Dealer._variable", "Dealer._chances"],
    ],
    "dealing.state.saves": ["as_saved", "resume"],
    "dealing.state.save_format": ["check_save", "not_json"],
    "tables.drop": ["Drop.data"],
    "formulas.dates": ["shortest"],
}
_DUNGEON_ROOTS = {
    "export.digging": ["dug", "loaded", "loaded_with_file", "inputs_of", "walk", "shut", "room_id_at"],
    "dungeon.exports.json_file": ["to_json"],
    "dungeon.grid.layout": ["Layout.__getitem__", "Layout.terrain_at"],
    "dungeon.queries.dungeon_map": ["DungeonMap.path", "DungeonMap.__contains__"],
    "dungeon.queries.sight": ["cells_in_view", "line_of_sight"],
}
_MAP_ROOTS = {"dungeon.exports.page": ["to_html"]}
# Only dungeons read these, but any code loads any pack.
_PACKED_FOR_DUNGEONS = {"tables.deck": ["Deck._program", "Deck._built_in"], "tables.entry": ["Entry.table"]}
# What each prelude has in place of Python's: the steps on 64 bits, and what the system gives.
_PRIMITIVES = {
    "sampling.stream": [
        *[
            "Stream._hash",
            "Stream._set",
            "Stream._next",
            "Stream._below",
            "Stream._to_hex",
            "Stream._from_hex",
            "system_seed",
        ],
    ],
    "sampling.alias_table": ["AliasTable._locate"],
    "export.packs": ["parsed", "letters_in"],
    "export.unpacking": ["field_names"],
    "dungeon.exports.outline": ["spans"],
    "dungeon.exports.drawing": ["_letter_widths"],
}
_FROZEN = {"tables.deck": ["Deck"], "tables.entry": ["Entry"], "tables.origin": ["Origin"], "tables.keys": ["Frozen"]}
_READ_BY_HAND = [
    *[
        "_alias_bits",
        "_cells",
        "_counter",
        "_size",
        "_state",
        "_program",
        "_recent_inputs",
        "defaults",
        "seed",
        "cause",
        "fix",
    ],
    *["_data", "_label", "data", "entry", "item", "parts", "quantity", "tags", "text"],
]
_JOURNALED = ["forced", "hits", "is_overridden", "kept", "misses", "orphans", "overrides", "spent", "waits"]
_JOURNALED += ["variables"]


@cache
def runtime(extent: Extent) -> Tree:
    roots = [path for each in (_ROOTS, _DUNGEON_ROOTS, _MAP_ROOTS)[: extent + 1] for path in _paths(each)]
    named, kept = _READ_BY_HAND + _JOURNALED, _paths(_PACKED_FOR_DUNGEONS)
    return translate(
        Sources(Path(__file__).parents[2]), Boundary(roots, _paths(_PRIMITIVES), _paths(_FROZEN), named, kept)
    )


def _paths(names: dict[str, list[str]]) -> list[str]:
    return [f"lootwright.{module}:{name}" for module, listed in names.items() for name in listed]
