"""The steps that styles share, and the style `rooms`. Each takes the dungeon, the request and a stream."""

from collections.abc import Mapping
from types import MappingProxyType

from lootwright.dungeon.digging.steps.depth import measure_depth
from lootwright.dungeon.digging.steps.elevation import raise_rooms
from lootwright.dungeon.digging.steps.hallways import dig_hallways
from lootwright.dungeon.digging.steps.locks import place_locks
from lootwright.dungeon.digging.steps.loops import dig_loops
from lootwright.dungeon.digging.steps.rooms import dig_rooms
from lootwright.dungeon.digging.steps.stairs import dig_stairs
from lootwright.dungeon.digging.steps.stocking import stock_rooms
from lootwright.dungeon.planning.style import Step, Style

STEPS: Mapping[str, Step] = MappingProxyType(
    {
        "rooms": dig_rooms,
        "hallways": dig_hallways,
        "stairs": dig_stairs,
        "loops": dig_loops,
        "elevation": raise_rooms,
        "depth": measure_depth,
        "locks": place_locks,
        "stocking": stock_rooms,
    }
)
ROOMS = Style("rooms", STEPS)
