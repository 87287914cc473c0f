"""Maps laid from a table of segments, whose exits meet."""

from lootwright.dungeon.tiles.laying import TileMap, lay_tiles
from lootwright.dungeon.tiles.segments import Segment

__all__ = ["Segment", "TileMap", "lay_tiles"]
