"""Dungeons that can always be won: the model, the steps that dig one, sight, tile maps and exports."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lootwright.dungeon.digging.dig import dig
    from lootwright.dungeon.digging.steps import STEPS
    from lootwright.dungeon.digging.styles import STYLES
    from lootwright.dungeon.grid.model import (
        Cell,
        Content,
        DungeonError,
        Flight,
        Hallway,
        Key,
        Lock,
        NoFit,
        Room,
        Stairs,
    )
    from lootwright.dungeon.level import Dungeon
    from lootwright.dungeon.planning.request import Request
    from lootwright.dungeon.planning.style import Style
    from lootwright.dungeon.planning.vaults import Vault
    from lootwright.dungeon.queries.streaming import RoomStreamer
else:

    def __getattr__(name):
        """Each name loads its module on first use, so that a command pays only for what it calls."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'grid.model')}"), name)
        return value

    def __dir__():
        return __all__


_HOMES = {
    "STEPS": "digging.steps",
    "STYLES": "digging.styles",
    "Dungeon": "level",
    "Request": "planning.request",
    "RoomStreamer": "queries.streaming",
    "Style": "planning.style",
    "Vault": "planning.vaults",
    "dig": "digging.dig",
}

__all__ = [
    "STEPS",
    "STYLES",
    "Cell",
    "Content",
    "Dungeon",
    "DungeonError",
    "Flight",
    "Hallway",
    "Key",
    "Lock",
    "NoFit",
    "Request",
    "Room",
    "RoomStreamer",
    "Stairs",
    "Style",
    "Vault",
    "dig",
]
