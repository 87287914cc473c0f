"""Dungeons that can always be won: the model, the steps that dig one, sight, tile maps and exports."""

from lootwright.dungeon.digging import dig
from lootwright.dungeon.level import Dungeon
from lootwright.dungeon.model import Cell, Content, DungeonError, Flight, Hallway, Key, Lock, NoFit, Room, Stairs
from lootwright.dungeon.request import Request
from lootwright.dungeon.steps import STEPS
from lootwright.dungeon.streaming import RoomStreamer
from lootwright.dungeon.style import Style
from lootwright.dungeon.styles import STYLES
from lootwright.dungeon.vaults import Vault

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
