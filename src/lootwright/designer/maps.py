"""A dungeon as the page shows it, and as files to download."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from lootwright.designer.trials import Dropped, describe
from lootwright.dungeon import dig
from lootwright.dungeon.exports.drawing import floor_origin

SECRET_FORMATS = ".json", ".md"  # they have no players' version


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
    """`request` holds the arguments of dig(). The players' picture comes with nothing about its rooms."""
    dungeon = dig(**request)
    if player:
        return Picture(dungeon.to_svg(floor=floor, player=True), "", [])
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
    return Picture(dungeon.to_svg(floor=floor), summary, cards)


def export(request: Mapping[str, Any], extension: str, floor: int | None, player: bool) -> tuple[str, bytes]:
    """A file's name and bytes. With no `floor` it has them all. A format of several files comes as a zip."""
    dungeon = dig(**request)
    floor = None if extension == ".json" else floor
    player = player or extension == ".dd2vtt"  # whose picture is always theirs
    # From the seed, players could make the whole map.
    words = ["dungeon", "players" if player else "seed-" + re.sub(r"\W+", "-", str(request["seed"]))[:40]]
    if dungeon.floors > 1:
        words.append("all-floors" if floor is None else f"floor-{floor}")
    name = "-".join(words) + extension
    with TemporaryDirectory() as folder:
        dungeon.save(Path(folder, name), floor=floor, player=player)
        files = sorted(Path(folder).iterdir())
        if len(files) == 1:
            return name, files[0].read_bytes()
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for file in files:
                archive.write(file, file.name)
    return f"{name}.zip", packed.getvalue()
