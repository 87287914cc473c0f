"""A dungeon as the page shows it, and as files to download."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lootwright.designer.trials import Dropped, describe
from lootwright.dungeon import dig
from lootwright.dungeon.exports.drawing import floor_origin

_ONE_FLOOR = (".dd2vtt",)


class RoomCard(NamedTuple):
    id: int
    box: tuple[float, float, int, int]  # on the picture, in cells
    role: str
    facts: str
    contents: list[tuple[str, Dropped]]  # each with its pool


class Picture(NamedTuple):
    svg: str
    summary: str
    rooms: list[RoomCard]


def draw(request: Mapping[str, Any], floor: int, player: bool) -> Picture:
    """`request` holds the arguments of dig()."""
    dungeon = dig(**request)
    left, top = floor_origin(dungeon)
    cards = []
    for room in dungeon.rooms:
        if room.floor == floor:
            facts = f"{room.shape.capitalize()}, {room.width} × {room.height}, depth {room.depth}"
            exits = ", ".join(map(str, sorted(set(room.neighbours))))
            keys = [key.name for key in dungeon.keys if dungeon.room_at(key.cell) is room]
            contents = [("key", Dropped(f"the {name} key", "", [])) for name in keys]
            contents += [(content.pool, describe(content.drop)) for content in room.contents]
            box = left + room.x, top + room.y, room.width, room.height
            cards.append(RoomCard(room.id, box, room.role, f"{facts}. Leads to {exits or 'no room'}.", contents))
    summary = f"Rooms: {len(dungeon.rooms)}. On the main path: {len(dungeon.main_path)}."
    return Picture(dungeon.to_svg(floor=floor, player=player), summary, cards)


def export(request: Mapping[str, Any], extension: str, floor: int, player: bool) -> tuple[str, bytes]:
    """A file's extension and bytes. A format of several files comes as a zip."""
    dungeon = dig(**request)
    with TemporaryDirectory() as folder:
        only = floor if extension in _ONE_FLOOR else None
        dungeon.save(Path(folder, f"dungeon{extension}"), floor=only, player=player)
        files = sorted(Path(folder).iterdir())
        if len(files) == 1:
            return extension, files[0].read_bytes()
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return f"{extension}.zip", packed.getvalue()
