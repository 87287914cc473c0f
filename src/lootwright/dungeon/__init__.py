"""Dungeons that can always be won: the model, the steps that dig one, sight, tile maps and exports."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lootwright.dungeon.digging import dig
    from lootwright.dungeon.level import Dungeon
    from lootwright.dungeon.model import Cell, Content, DungeonError, Flight, Hallway, Key, Lock, NoFit, Room, Stairs
    from lootwright.dungeon.request import Request
    from lootwright.dungeon.steps import STEPS
    from lootwright.dungeon.streaming import RoomStreamer
    from lootwright.dungeon.style import Style
    from lootwright.dungeon.styles import STYLES
    from lootwright.dungeon.vaults import Vault
else:

    def __getattr__(name):
        """Each name loads its module on first use, so that a command pays only for what it calls."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES.get(name, 'model')}"), name)
        return value

    def __dir__():
        return __all__


_HOMES = {
    "STEPS": "steps",
    "STYLES": "styles",
    "Dungeon": "level",
    "Request": "request",
    "RoomStreamer": "streaming",
    "Style": "style",
    "Vault": "vaults",
    "dig": "digging",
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
