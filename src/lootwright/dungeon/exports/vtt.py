"""Universal VTT: a picture, with the walls and doors that a virtual tabletop needs for sight and movement."""

import json
from base64 import b64encode
from math import pi

from lootwright.dungeon.exports.drawing import draw_table, find_doors
from lootwright.dungeon.exports.marks import pick_floors
from lootwright.dungeon.exports.outline import outlines
from lootwright.dungeon.exports.png import encode, paint, pick_scale
from lootwright.dungeon.queries.dungeon_map import DungeonMap

_SCALE = 50


def to_vtt(dungeon: DungeonMap, floor: int | None, scale: int | None) -> str:
    """The floors lie one under another. Players see the picture, so it is always their version."""
    dungeon, floors = dungeon.without_secrets(), pick_floors(dungeon, floor)
    width, height = dungeon.width, dungeon.height * len(floors)
    scale = pick_scale(width * height, scale, _SCALE)
    walls, portals = [], []
    for place, number in enumerate(floors):
        top = place * dungeon.height
        walls += [[_point(x, top + y) for x, y in wall] for wall in outlines(dungeon, number)]
        portals += [_portal(x, top + y, upright) for x, y, upright in find_doors(dungeon, number)]
    return json.dumps(
        {
            "format": 0.3,
            "resolution": {"map_origin": _point(0, 0), "map_size": _point(width, height), "pixels_per_grid": scale},
            "line_of_sight": walls,
            "objects_line_of_sight": [],
            "portals": portals,
            "lights": [],
            "environment": {"baked_lighting": False, "ambient_light": "ffffffff"},
            "image": b64encode(encode(paint(draw_table(dungeon, floors), scale))).decode(),
        }
    )


def _portal(x: float, y: float, upright: bool) -> dict[str, object]:
    across, down = (0, 0.5) if upright else (0.5, 0)
    return {
        "position": _point(x, y),
        "bounds": [_point(x - across, y - down), _point(x + across, y + down)],
        "rotation": round(pi / 2, 6) if upright else 0,
        "closed": True,  # importers take an open one for a window
        "freestanding": False,
    }


def _point(x: float, y: float) -> dict[str, float]:
    return {"x": round(x, 3), "y": round(y, 3)}
